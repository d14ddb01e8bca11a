#include "run/held_nodes.h"

#include "base/each.h"

// By cell: its number in a depth-first walk from the object and the globals, from 1; or else 0. The
// caller frees it.
static uint32_t *number_cells(const Heap *heap, Value object) {
  uint32_t *numbers = g_new0(uint32_t, heap->length);
  g_autoptr(GArray) stack = g_array_new(false, false, sizeof(Value));
  for (Value global = 1; global < (Value)heap->globals_end; global = heap_next(heap, global))
    g_array_prepend_val(stack, global);
  g_array_append_val(stack, object);
  for (uint32_t count = 0; stack->len > 0;) {
    const Value at = address_cell(g_array_index(stack, Value, stack->len - 1));
    g_array_set_size(stack, stack->len - 1);
    if (at == 0 || numbers[at] != 0 || heap_cell(heap, at)->freed)
      continue;
    numbers[at] = ++count;
    const Cell *cell = heap_cell(heap, at);
    for (size_t slot = cell->length; slot-- > 0;)
      if (type_is_pointer(cell_field(cell, slot)->type))
        g_array_append_vals(stack, &cell->fields[slot], 1);
  }
  return numbers;
}

static int compare_numbers(gconstpointer left, gconstpointer right, gpointer numbers) {
  const uint32_t a = ((const uint32_t *)numbers)[((const Couple *)left)->side[SIDE_SUPER]];
  const uint32_t b = ((const uint32_t *)numbers)[((const Couple *)right)->side[SIDE_SUPER]];
  return (a > b) - (a < b);
}

GArray *held_nodes_list(const PairState *state, Couple objects) {
  GArray *held = g_array_new(false, false, sizeof(Couple));
  g_autofree uint32_t *numbers = number_cells(state->heap, objects.side[SIDE_SUPER]);
  FOR_EACH_VALUE (const Couple, nodes, state->kept)
    if (numbers[nodes->side[SIDE_SUPER]] != 0)
      g_array_append_vals(held, nodes, 1);
  g_array_sort_with_data(held, compare_numbers, numbers);
  return held;
}

static bool is_in_a_structure(const PairState *state, Value node) {
  FOR_EACH_VALUE (const Couple, objects, state->objects) {
    g_autofree uint32_t *numbers = number_cells(state->heap, objects->side[SIDE_SUPER]);
    if (numbers[node] != 0)
      return true;
  }
  return false;
}

bool held_nodes_differ(const PairState *state, Couple results) {
  const Value super = results.side[SIDE_SUPER], sub = results.side[SIDE_SUB];
  if (super == 0 || sub == 0)
    return super != sub;
  FOR_EACH_VALUE (const Couple, nodes, state->kept)
    if ((nodes->side[SIDE_SUPER] == super) != (nodes->side[SIDE_SUB] == sub) &&
        is_in_a_structure(state, nodes->side[SIDE_SUPER]))
      return true;
  return false;
}

void held_nodes_collect(PairState *state, Collector *collector) {
  for (guint i = state->kept->len; i-- > 0;) {
    const Value super = g_array_index(state->kept, Couple, i).side[SIDE_SUPER];
    if (collector_moved(collector, super) == 0 || heap_cell(state->heap, super)->freed)
      g_array_remove_index_fast(state->kept, i);
  }
  FOR_EACH_VALUE (const Couple, nodes, state->kept)
    collector_keep(collector, nodes->side[SIDE_SUB]);
}
