// Compares the unaffected cells of two finished runs, in the order of their creation.
#include "apps/preserve/divergence.h"

enum { MAX_STEPS = 1 << 20 };

static bool run_to_end(Execution *execution, Value data) {
  const uint64_t limit = execution->machine->steps + MAX_STEPS;
  while (execution->machine->steps < limit) {
    const CrossingKind kind = execution_next(execution).kind;
    if (kind > CROSSING_CHOICE)
      return kind == CROSSING_END;
    if (kind == CROSSING_CHOICE)
      machine_choose(execution->machine, execution_choice_type(execution) == TYPE_DATA ? data : 0);
  }
  return false;
}

typedef struct Inventory {
  const Heap *heap;
  GArray *cells;  // Value
  Value *numbers; // by reference: 0 for null, from 1 for `cells`, and -1 for all affected ones
} Inventory;

static Inventory take_inventory(const Heap *heap) {
  Inventory inventory = {heap, g_array_new(false, false, sizeof(Value)),
                         g_new0(Value, heap->length)};
  for (Value at = 1; (size_t)at < heap->length; at = heap_next(heap, at)) {
    if (!cell_is_affected(heap, at))
      g_array_append_val(inventory.cells, at);
    inventory.numbers[at] = cell_is_affected(heap, at) ? -1 : (Value)inventory.cells->len;
  }
  return inventory;
}

static Divergence compare_cells(const Inventory *before, const Inventory *after, guint index) {
  const Value reference = g_array_index(before->cells, Value, index);
  const Cell *old = heap_cell(before->heap, reference);
  const Cell *new = heap_cell(after->heap, g_array_index(after->cells, Value, index));
  if (cell_fields(old) != cell_fields(new) || old->length != new->length ||
      old->freed != new->freed)
    return (Divergence){.kind = DIVERGENCE_OTHER_OBJECTS};
  for (guint slot = 0; slot < old->length; slot++) {
    const Field *field = cell_field(old, slot);
    const Value a = old->fields[slot];
    const Value b = new->fields[slot];
    if (type_is_pointer(field->type) ? before->numbers[a] != after->numbers[b] : a != b)
      return (Divergence){DIVERGENCE_FIELD, reference, field, {a, b}};
  }
  return (Divergence){.kind = DIVERGENCE_ALIKE};
}

// A plain value says more than a link does, so it is preferred.
static Divergence compare(const Inventory *before, const Inventory *after) {
  Divergence found = {.kind = DIVERGENCE_ALIKE};
  if (before->cells->len != after->cells->len)
    return (Divergence){.kind = DIVERGENCE_OTHER_OBJECTS};
  for (guint i = 0; i < before->cells->len; i++) {
    const Divergence next = compare_cells(before, after, i);
    if (next.kind == DIVERGENCE_OTHER_OBJECTS ||
        (next.kind == DIVERGENCE_FIELD && !type_is_pointer(next.field->type)))
      return next;
    found = found.kind == DIVERGENCE_ALIKE ? next : found;
  }
  return found;
}

Divergence divergence_of(Lockstep *lockstep) {
  for (size_t version = 0; version < VERSION_COUNT; version++)
    if (!run_to_end(lockstep->execution[version], lockstep->greatest_data + 1))
      return (Divergence){.kind = DIVERGENCE_UNKNOWN};
  Inventory inventories[VERSION_COUNT];
  for (size_t version = 0; version < VERSION_COUNT; version++)
    inventories[version] = take_inventory(lockstep->execution[version]->heap);
  const Divergence divergence = compare(&inventories[VERSION_BEFORE], &inventories[VERSION_AFTER]);
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    g_array_unref(inventories[version].cells);
    g_free(inventories[version].numbers);
  }
  return divergence;
}
