#include "run/handles.h"

#include "base/each.h"

static bool holds_value(const Cell *cell, TypeKind kind, Value value) {
  for (size_t slot = 0; slot < cell->length; slot++)
    if (cell_field(cell, slot)->type.kind == kind && cell->fields[slot] == value)
      return true;
  return false;
}

// Whether the object reaches no other node of this struct that has the value of this field, in any
// field. With no field: no other node of this struct at all.
static bool is_only_one(const Heap *heap, Value object, Value node, const Field *field) {
  g_autoptr(GArray) cells = g_array_new(false, false, sizeof(Value));
  heap_reach(heap, object, cells);
  FOR_EACH_VALUE (const Value, other, cells) {
    const Cell *cell = heap_cell(heap, *other);
    if (*other != node && !cell->freed && cell->record == heap_cell(heap, node)->record &&
        (!field || holds_value(cell, field->type.kind, heap_get(heap, node, field))))
      return false;
  }
  return true;
}

static bool is_singled_out(const Heap *heap, Couple objects, Couple nodes, const FieldPair *by) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (!is_only_one(heap, objects.side[side], nodes.side[side], by ? by->field[side] : NULL))
      return false;
  return true;
}

static bool share_value(const Heap *heap, Couple nodes, const FieldPair *line) {
  const Field *super = line->field[SIDE_SUPER], *sub = line->field[SIDE_SUB];
  return (super->type.kind == TYPE_DATA || super->type.kind == TYPE_INT) &&
         cell_has_field(heap_cell(heap, nodes.side[SIDE_SUPER]), super) &&
         cell_has_field(heap_cell(heap, nodes.side[SIDE_SUB]), sub) &&
         heap_get(heap, nodes.side[SIDE_SUPER], super) == heap_get(heap, nodes.side[SIDE_SUB], sub);
}

// The pair in which the client has got this node, or NULL.
static const Couple *handed_out(const PairState *state, Side side, Value node) {
  FOR_EACH_VALUE (const Couple, kept, state->kept)
    if (kept->side[side] == node)
      return kept;
  return NULL;
}

bool handles_may_pass(const SubtypeProblem *problem, const PairState *state, Couple objects,
                      Couple nodes) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const Couple *kept = handed_out(state, side, nodes.side[side]);
    if (kept)
      return kept->side[side_other(side)] == nodes.side[side_other(side)];
  }
  if (problem->may_have_sentinels)
    return false;
  FOR_EACH_VALUE (const FieldPair, line, problem->guessed->declared->fields)
    if (share_value(state->heap, nodes, line) && is_singled_out(state->heap, objects, nodes, line))
      return true;
  return is_singled_out(state->heap, objects, nodes, NULL);
}

bool handles_differ(const PairState *state, const Pairing *pairing, Couple nodes) {
  if (nodes.side[SIDE_SUPER] == 0 || nodes.side[SIDE_SUB] == 0)
    return nodes.side[SIDE_SUPER] != nodes.side[SIDE_SUB];
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const Couple *kept = handed_out(state, side, nodes.side[side]);
    if (kept && kept->side[side_other(side)] != nodes.side[side_other(side)] &&
        pairing_number(pairing, nodes.side[side]) != NO_INDEX)
      return true;
  }
  return false;
}
