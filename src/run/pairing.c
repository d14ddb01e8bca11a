// Walks both sides in step along the declared fields, which is what "correspond" means.
#include "run/pairing.h"

// Two fields that have to correspond.
typedef struct Obligation {
  const RootPair *root;
  const FieldPair *field;
  Value super_holder;
  Value sub_holder;
  Value super_value;
  Value sub_value;
  bool is_reference;
} Obligation;

// What is known about one cell. It is current if its stamp is the pairing's, so that starting
// afresh costs nothing.
typedef struct PairingEntry {
  uint64_t stamp;
  Value partner; // 0 for a sentinel
  size_t number;
} PairingEntry;

// The arrays are sized for the heap beforehand, since this runs after every call.
struct Pairing {
  uint64_t stamp;
  PairingEntry *entries; // by reference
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

static const PairingEntry *find_entry(const Pairing *pairing, Value node) {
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
  const PairingEntry *entry = find_entry(pairing, node);
  return entry ? entry->number : NO_INDEX;
}

Value pairing_partner(const Pairing *pairing, Value node) {
  const PairingEntry *entry = find_entry(pairing, node);
  return entry ? entry->partner : 0;
}

bool pairing_is_null(const Pairing *pairing, Value node) {
  const PairingEntry *entry = find_entry(pairing, node);
  return node == 0 || (entry && entry->partner == 0);
}

static void start(Pairing *pairing, const Heap *heap) {
  if (pairing->capacity < heap->length) {
    pairing->capacity = 2 * heap->length;
    g_free(pairing->entries);
    pairing->entries = g_new0(PairingEntry, pairing->capacity);
    pairing->nodes = g_renew(Couple, pairing->nodes, pairing->capacity);
  }
  pairing->stamp++;
  pairing->node_count = 0;
}

static Obligation *oblige(Pairing *pairing) {
  if (pairing->pending_count == pairing->pending_capacity) {
    pairing->pending_capacity = 2 * pairing->pending_capacity + 16;
    pairing->pending = g_renew(Obligation, pairing->pending, pairing->pending_capacity);
  }
  return &pairing->pending[pairing->pending_count++];
}

// Values that are equal need no further look.
static void pair_up(Pairing *pairing, const Heap *heap, const Correspondence *correspondence,
                    Value super_cell, Value sub_cell) {
  const Cell *super = heap_cell(heap, super_cell);
  const Cell *sub = heap_cell(heap, sub_cell);
  size_t number = NO_INDEX;
  if (!super->freed && super->record->is_node) {
    number = pairing->node_count++;
    pairing->nodes[number] = (Couple){{super_cell, sub_cell}};
  }
  pairing->entries[super_cell] = (PairingEntry){pairing->stamp, sub_cell, number};
  pairing->entries[sub_cell] = (PairingEntry){pairing->stamp, super_cell, number};
  for (size_t i = correspondence->fields->len; !super->freed && i-- > 0;) {
    const FieldPair *line = &g_array_index(correspondence->fields, FieldPair, i);
    if (!cell_has_field(super, line->field[SIDE_SUPER]) ||
        !cell_has_field(sub, line->field[SIDE_SUB]))
      continue;
    Value a = super->fields[line->field[SIDE_SUPER]->slot];
    Value b = sub->fields[line->field[SIDE_SUB]->slot];
    bool is_reference = type_is_pointer(line->field[SIDE_SUB]->type);
    if (is_reference || a != b)
      *oblige(pairing) = (Obligation){NULL, line, super_cell, sub_cell, a, b, is_reference};
  }
}

static Type obligation_type(const Obligation *obligation) {
  return obligation->root ? path_type(obligation->root->path)
                          : obligation->field->field[SIDE_SUPER]->type;
}

static bool is_followable(const Heap *heap, Value address) {
  return address == 0 || (address_offset(address) == 0 && !heap_cell(heap, address)->freed);
}

// Where Super leaves a value that no client of C could use, Sub may leave any.
static MismatchKind discharge(Pairing *pairing, const Heap *heap,
                              const Correspondence *correspondence, const Obligation *obligation) {
  Value super = obligation->super_value;
  Value sub = obligation->sub_value;
  if (super == VALUE_UNSET && type_may_be_unset(obligation_type(obligation)))
    return MISMATCH_NONE;
  if (!obligation->is_reference)
    return super == sub ? MISMATCH_NONE : MISMATCH_VALUE;
  if (obligation_type(obligation).kind == TYPE_ADDRESS && !is_followable(heap, super))
    return MISMATCH_NONE;
  if (address_offset(sub) != 0)
    return MISMATCH_VALUE;
  bool super_is_null = pairing_is_null(pairing, super);
  bool sub_is_null = pairing_is_null(pairing, sub);
  if (super_is_null || sub_is_null)
    return super_is_null == sub_is_null ? MISMATCH_NONE : MISMATCH_NULL;
  if (find_entry(pairing, super) || find_entry(pairing, sub))
    return pairing_partner(pairing, super) == sub ? MISMATCH_NONE : MISMATCH_PARTNER;
  if (heap_cell(heap, super)->freed != heap_cell(heap, sub)->freed)
    return MISMATCH_FREED;
  pair_up(pairing, heap, correspondence, super, sub);
  return MISMATCH_NONE;
}

static void start_at_root(Pairing *pairing, const Heap *heap, const RootPair *root,
                          Couple objects) {
  if (root->path[SIDE_SUPER].length > 0 && root->path[SIDE_SUB].length > 0) {
    const Path *paths = root->path;
    Value super = objects.side[SIDE_SUPER];
    Value sub = objects.side[SIDE_SUB];
    *oblige(pairing) = (Obligation){root,
                                    NULL,
                                    super,
                                    sub,
                                    heap_follow(heap, super, &paths[SIDE_SUPER]),
                                    heap_follow(heap, sub, &paths[SIDE_SUB]),
                                    type_is_pointer(path_type(paths))};
    return;
  }
  for (size_t side = 0; side < SIDE_COUNT; side++) {
    Value sentinel = heap_follow(heap, objects.side[side], &root->path[side]);
    if (sentinel != 0)
      pairing->entries[sentinel] = (PairingEntry){.stamp = pairing->stamp, .number = NO_INDEX};
  }
}

static bool discharge_all(Pairing *pairing, const Heap *heap, const Correspondence *correspondence,
                          Mismatch *mismatch) {
  bool holds = true;
  while (pairing->pending_count > 0) {
    // An obligation that fails adds none, so it is still in place afterwards.
    const Obligation *next = &pairing->pending[--pairing->pending_count];
    MismatchKind kind = discharge(pairing, heap, correspondence, next);
    if (kind != MISMATCH_NONE && holds && mismatch)
      *mismatch = (Mismatch){kind,
                             next->root,
                             next->field,
                             {{next->super_holder, next->sub_holder}},
                             {{next->super_value, next->sub_value}}};
    holds &= kind == MISMATCH_NONE;
  }
  return holds;
}

bool pairing_compute(Pairing *pairing, const Heap *heap, const Correspondence *correspondence,
                     Couple objects, Mismatch *mismatch) {
  start(pairing, heap);
  for (size_t i = correspondence->roots->len; i-- > 0;)
    start_at_root(pairing, heap, &g_array_index(correspondence->roots, RootPair, i), objects);
  return discharge_all(pairing, heap, correspondence, mismatch);
}

bool pairing_compute_from(Pairing *pairing, const Heap *heap, const Correspondence *correspondence,
                          const GArray *nodes, Mismatch *mismatch) {
  start(pairing, heap);
  for (size_t i = 0; i < nodes->len; i++) {
    const Value *sides = g_array_index(nodes, Couple, i).side;
    if (!find_entry(pairing, sides[SIDE_SUPER]) && !find_entry(pairing, sides[SIDE_SUB]))
      pair_up(pairing, heap, correspondence, sides[SIDE_SUPER], sides[SIDE_SUB]);
  }
  return discharge_all(pairing, heap, correspondence, mismatch);
}
