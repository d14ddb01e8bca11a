// Builds the state of Super that corresponds to a given state of Sub.
#include "run/adopt.h"

static const Path *super_path(const Correspondence *correspondence, size_t index) {
  return &g_array_index(correspondence->roots, RootPair, index).path[SIDE_SUPER];
}

static const Field *paired_field(const Correspondence *correspondence, size_t index) {
  return g_array_index(correspondence->fields, FieldPair, index).field[SIDE_SUPER];
}

static const GPtrArray *fields_of_type(Type type) {
  return type_is_node(type) ? type_node(type)->fields : type_object(type)->fields;
}

static bool is_paired(const Correspondence *correspondence, const Field *field) {
  for (size_t i = 0; i < correspondence->fields->len; i++)
    if (paired_field(correspondence, i) == field)
      return true;
  return false;
}

// Whether each field of the cells that `holder` points to has a line of its own.
static bool cells_are_determined(const Correspondence *correspondence, const Record *super,
                                 const Field *holder) {
  if (!type_is_pointer(holder->type))
    return true;
  const GPtrArray *fields = fields_of_type(holder->type);
  const Record *user = class_extends(super, holder->owner) ? super : holder->owner;
  for (size_t i = 0; i < fields->len; i++) {
    const Field *field = fields->pdata[i];
    if ((!field_node(field) || class_sees(user, field)) && !is_paired(correspondence, field))
      return false;
  }
  return true;
}

// Whether the lines determine the place at the end of `path`. A line may go on through it: then it
// holds a sentinel or an object that stays, and the question moves on to that one's fields.
static bool place_is_determined(const Correspondence *correspondence, const Record *super,
                                Path path) {
  const Field *last = path.fields[path.length - 1];
  bool is_passed = false;
  for (size_t i = 0; i < correspondence->roots->len; i++) {
    const RootPair *root = &g_array_index(correspondence->roots, RootPair, i);
    const Path *line = &root->path[SIDE_SUPER];
    if (line->length < path.length ||
        memcmp(line->fields, path.fields, path.length * sizeof(Field *)) != 0)
      continue;
    if (line->length == path.length && root->path[SIDE_SUB].length > 0)
      return cells_are_determined(correspondence, super, last);
    is_passed |= line->length > path.length;
  }
  if (!is_passed)
    return field_node(last) && !type_is_pointer(last->type); // a sentinel's value means nothing
  const GPtrArray *fields = fields_of_type(last->type);
  path.length++;
  for (size_t i = 0; i < fields->len; i++) {
    const Field *field = path.fields[path.length - 1] = fields->pdata[i];
    bool is_foreign =
        field_node(field) && !class_sees(super, field) && !class_sees(last->owner, field);
    if (!is_foreign && !place_is_determined(correspondence, super, path))
      return false;
  }
  return true;
}

bool adopt_is_possible(const Record *super, const Correspondence *correspondence) {
  for (size_t i = 0; i < super->fields->len; i++)
    if (!place_is_determined(correspondence, super, (Path){{super->fields->pdata[i]}, 1}))
      return false;
  for (size_t i = 0; i < correspondence->fields->len; i++)
    if (!cells_are_determined(correspondence, super, paired_field(correspondence, i)))
      return false;
  return true;
}

typedef struct Adoption {
  Heap *heap;
  const Correspondence *correspondence;
  Couple objects;
  GArray *partners;
  Value *partner; // by reference of Sub's cell
  bool *queued;   // likewise
  GArray *queue;  // Couple
} Adoption;

static bool is_sentinel_line(const RootPair *root, Side side) {
  return root->path[side].length > 0 && root->path[side_other(side)].length == 0;
}

// What Super has in a field where Sub has null: its sentinel of that type, if it has one.
static Value super_null(const Adoption *adoption, Type type) {
  for (size_t i = 0; i < adoption->correspondence->roots->len; i++) {
    const Path *path = super_path(adoption->correspondence, i);
    if (is_sentinel_line(&g_array_index(adoption->correspondence->roots, RootPair, i),
                         SIDE_SUPER) &&
        type_equal(path->fields[path->length - 1]->type, type))
      return heap_follow(adoption->heap, adoption->objects.side[SIDE_SUPER], path);
  }
  return 0;
}

static bool sub_is_null(const Adoption *adoption, Value value) {
  for (size_t i = 0; i < adoption->correspondence->roots->len; i++) {
    const RootPair *root = &g_array_index(adoption->correspondence->roots, RootPair, i);
    if (is_sentinel_line(root, SIDE_SUB) &&
        heap_follow(adoption->heap, adoption->objects.side[SIDE_SUB], &root->path[SIDE_SUB]) ==
            value)
      return true;
  }
  return value == 0;
}

// Super's value, of this type, for a value of Sub.
static Value translate(Adoption *adoption, Type type, Value value) {
  if (!type_is_pointer(type))
    return value;
  if (sub_is_null(adoption, value))
    return super_null(adoption, type);
  if (adoption->partner[value] == 0) {
    adoption->partner[value] = type_is_node(type)
                                   ? heap_allocate(adoption->heap, type_node(type))
                                   : heap_allocate(adoption->heap, type_object(type));
    Couple couple = {{[SIDE_SUPER] = adoption->partner[value], [SIDE_SUB] = value}};
    g_array_append_val(adoption->partners, couple);
  }
  if (!adoption->queued[value]) {
    adoption->queued[value] = true;
    Couple couple = {{[SIDE_SUPER] = adoption->partner[value], [SIDE_SUB] = value}};
    g_array_append_val(adoption->queue, couple);
  }
  return adoption->partner[value];
}

static void adopt_root(Adoption *adoption, const RootPair *root) {
  Path way = root->path[SIDE_SUPER];
  if (way.length == 0 || root->path[SIDE_SUB].length == 0)
    return;
  const Field *field = way.fields[--way.length];
  Value holder = adoption->objects.side[SIDE_SUPER];
  if (way.length > 0)
    holder = heap_follow(adoption->heap, holder, &way);
  Value value =
      heap_follow(adoption->heap, adoption->objects.side[SIDE_SUB], &root->path[SIDE_SUB]);
  value = translate(adoption, field->type, value);
  if (holder != 0 && cell_has_field(heap_cell(adoption->heap, holder), field))
    heap_set(adoption->heap, holder, field, value);
}

static void adopt_cell(Adoption *adoption, Couple cells) {
  Heap *heap = adoption->heap;
  if (heap_cell(heap, cells.side[SIDE_SUB])->freed) {
    heap_release(heap, cells.side[SIDE_SUPER]);
    return;
  }
  heap_cell(heap, cells.side[SIDE_SUPER])->freed = false;
  for (size_t i = 0; i < adoption->correspondence->fields->len; i++) {
    const Field *const *line = g_array_index(adoption->correspondence->fields, FieldPair, i).field;
    if (!cell_has_field(heap_cell(heap, cells.side[SIDE_SUPER]), line[SIDE_SUPER]) ||
        !cell_has_field(heap_cell(heap, cells.side[SIDE_SUB]), line[SIDE_SUB]))
      continue;
    Value value = heap_get(heap, cells.side[SIDE_SUB], line[SIDE_SUB]);
    value = translate(adoption, line[SIDE_SUPER]->type, value);
    heap_set(heap, cells.side[SIDE_SUPER], line[SIDE_SUPER], value);
  }
}

void adopt_state(Heap *heap, const Correspondence *correspondence, Couple objects,
                 GArray *partners) {
  g_autofree Value *partner = g_new0(Value, heap->length);
  g_autofree bool *queued = g_new0(bool, heap->length);
  g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(Couple));
  for (size_t i = 0; i < partners->len; i++) {
    Couple couple = g_array_index(partners, Couple, i);
    partner[couple.side[SIDE_SUB]] = couple.side[SIDE_SUPER];
  }
  Adoption adoption = {heap, correspondence, objects, partners, partner, queued, queue};
  for (size_t i = 0; i < correspondence->roots->len; i++)
    adopt_root(&adoption, &g_array_index(correspondence->roots, RootPair, i));
  for (size_t i = 0; i < queue->len; i++)
    adopt_cell(&adoption, g_array_index(queue, Couple, i));
}
