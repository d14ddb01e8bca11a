// Walks both sides in step along the declared fields, which is what "correspond" means.
#include "run/pairing.h"

// Two fields that have to correspond.
typedef struct Obligation {
  const RootPair *root;
  const FieldPair *field;
  Couple holders;
} Obligation;

// What is known about one cell. It is current if its stamp is the pairing's, so that starting
// afresh costs nothing.
typedef struct Entry {
  uint64_t stamp;
  Value partner; // 0 for a sentinel
  size_t number;
} Entry;

// The arrays are sized for the heap beforehand, since this runs after every call.
struct Pairing {
  uint64_t stamp;
  Entry *entries; // by reference
  Couple *nodes;
  size_t node_count;
  size_t capacity; // of both
  Obligation *pending;
  size_t pending_count;
  size_t pending_capacity;
};

Pairing *pairing_new(void) {
  return g_new0(Pairing, 1);
}

void pairing_free(Pairing *pairing) {
  if (!pairing)
    return;
  g_free(pairing->entries);
  g_free(pairing->nodes);
  g_free(pairing->pending);
  g_free(pairing);
}

static const Entry *find_entry(const Pairing *pairing, Value node) {
  bool known = (size_t)node < pairing->capacity && pairing->entries[node].stamp == pairing->stamp;
  return known ? &pairing->entries[node] : NULL;
}

size_t pairing_count(const Pairing *pairing) {
  return pairing->node_count;
}

Couple pairing_node(const Pairing *pairing, size_t number) {
  return pairing->nodes[number];
}

size_t pairing_number(const Pairing *pairing, Value node) {
  const Entry *entry = find_entry(pairing, node);
  return entry ? entry->number : NO_INDEX;
}

Value pairing_partner(const Pairing *pairing, Value node) {
  const Entry *entry = find_entry(pairing, node);
  return entry ? entry->partner : 0;
}

bool pairing_is_null(const Pairing *pairing, Value node) {
  const Entry *entry = find_entry(pairing, node);
  return node == 0 || (entry && entry->partner == 0);
}

static void start(Pairing *pairing, const Heap *heap) {
  if (pairing->capacity < heap->length) {
    pairing->capacity = 2 * heap->length;
    g_free(pairing->entries);
    pairing->entries = g_new0(Entry, pairing->capacity);
    pairing->nodes = g_renew(Couple, pairing->nodes, pairing->capacity);
  }
  pairing->stamp++;
  pairing->node_count = 0;
}

static void oblige(Pairing *pairing, Obligation obligation) {
  if (pairing->pending_count == pairing->pending_capacity) {
    pairing->pending_capacity = 2 * pairing->pending_capacity + 16;
    pairing->pending = g_renew(Obligation, pairing->pending, pairing->pending_capacity);
  }
  pairing->pending[pairing->pending_count++] = obligation;
}

static void pair_up(Pairing *pairing, const Heap *heap, const Correspondence *correspondence,
                    Couple cells) {
  const Cell *super = heap_cell(heap, cells.side[SIDE_SUPER]);
  const Cell *sub = heap_cell(heap, cells.side[SIDE_SUB]);
  size_t number = NO_INDEX;
  if (!super->freed && !super->is_object) {
    number = pairing->node_count++;
    pairing->nodes[number] = cells;
  }
  for (size_t side = 0; side < SIDE_COUNT; side++)
    pairing->entries[cells.side[side]] =
        (Entry){pairing->stamp, cells.side[side_other(side)], number};
  for (size_t i = correspondence->fields->len; !super->freed && i-- > 0;) {
    const FieldPair *line = &g_array_index(correspondence->fields, FieldPair, i);
    if (cell_has_field(super, line->field[SIDE_SUPER]) &&
        cell_has_field(sub, line->field[SIDE_SUB]))
      oblige(pairing, (Obligation){.field = line, .holders = cells});
  }
}

static MismatchKind match_references(Pairing *pairing, const Heap *heap,
                                     const Correspondence *correspondence, Couple cells) {
  Value super = cells.side[SIDE_SUPER];
  Value sub = cells.side[SIDE_SUB];
  bool super_is_null = pairing_is_null(pairing, super);
  bool sub_is_null = pairing_is_null(pairing, sub);
  if (super_is_null || sub_is_null)
    return super_is_null == sub_is_null ? MISMATCH_NONE : MISMATCH_NULL;
  if (find_entry(pairing, super) || find_entry(pairing, sub))
    return pairing_partner(pairing, super) == sub ? MISMATCH_NONE : MISMATCH_PARTNER;
  if (heap_cell(heap, super)->freed != heap_cell(heap, sub)->freed)
    return MISMATCH_FREED;
  pair_up(pairing, heap, correspondence, cells);
  return MISMATCH_NONE;
}

static Mismatch discharge(Pairing *pairing, const Heap *heap, const Correspondence *correspondence,
                          Obligation obligation) {
  Mismatch found = {
      .root = obligation.root, .field = obligation.field, .holders = obligation.holders};
  const Field *field = NULL;
  for (size_t side = 0; side < SIDE_COUNT; side++) {
    Value holder = obligation.holders.side[side];
    const Path *path = obligation.root ? &obligation.root->path[side] : NULL;
    field = path ? path->fields[path->length - 1] : obligation.field->field[side];
    found.values.side[side] =
        path ? heap_follow(heap, holder, path) : heap_get(heap, holder, field);
  }
  if (type_is_reference(field->type))
    found.kind = match_references(pairing, heap, correspondence, found.values);
  else if (found.values.side[SIDE_SUPER] != found.values.side[SIDE_SUB])
    found.kind = MISMATCH_VALUE;
  return found;
}

static void start_at_root(Pairing *pairing, const Heap *heap, const RootPair *root,
                          Couple objects) {
  if (root->path[SIDE_SUPER].length > 0 && root->path[SIDE_SUB].length > 0) {
    oblige(pairing, (Obligation){.root = root, .holders = objects});
    return;
  }
  for (size_t side = 0; side < SIDE_COUNT; side++) {
    Value sentinel = heap_follow(heap, objects.side[side], &root->path[side]);
    if (sentinel != 0)
      pairing->entries[sentinel] = (Entry){.stamp = pairing->stamp, .number = NO_INDEX};
  }
}

bool pairing_compute(Pairing *pairing, const Heap *heap, const Correspondence *correspondence,
                     Couple objects, Mismatch *mismatch) {
  start(pairing, heap);
  for (size_t i = correspondence->roots->len; i-- > 0;)
    start_at_root(pairing, heap, &g_array_index(correspondence->roots, RootPair, i), objects);
  bool holds = true;
  while (pairing->pending_count > 0) {
    Obligation next = pairing->pending[--pairing->pending_count];
    Mismatch found = discharge(pairing, heap, correspondence, next);
    if (found.kind != MISMATCH_NONE && holds) {
      holds = false;
      if (mismatch)
        *mismatch = found;
    }
  }
  return holds;
}
