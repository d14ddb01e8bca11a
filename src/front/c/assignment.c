// `=`, `+=` and their kin, `++` and `--`.
#include "front/c/body.h"

// C computes in int at least.
static Operand promote(CBody *body, CXCursor where, Operand value) {
  const bool is_narrow =
      value.type.kind == TYPE_BOOL || (value.type.kind == TYPE_INT && value.type.bits < C_INT.bits);
  return is_narrow ? lower_conversion(body, where, value, C_INT) : value;
}

// Returns what the place then holds: a bit-field keeps only the low bits.
static Operand store(CBody *body, CXCursor where, CPlace place, Operand value) {
  place_store(body, where, place, value);
  return place.width ? place_load(body, where, place) : value;
}

// clang has converted the right operand to the type of the computation, unless that is a shift.
static Operand update(CBody *body, CXCursor where, CPlace place, Operand old, Operator op,
                      Operand right) {
  const bool is_narrow = place.width && place.width < C_INT.bits;
  Operand left = is_narrow ? lower_conversion(body, where, old, C_INT) : promote(body, where, old);
  if (left.type.kind == TYPE_INT && op != OPERATOR_SHIFT_LEFT && op != OPERATOR_SHIFT_RIGHT)
    left = lower_conversion(body, where, left, right.type);
  const Operand value =
      lower_conversion(body, where, lower_operation(body, where, left, op, right), old.type);
  return store(body, where, place, value);
}

Operand lower_increment(CBody *body, CXCursor expression, Operator op, bool is_postfix) {
  const CPlace place = lower_place(body, cursor_last_child(expression));
  const Operand current = place_load(body, expression, place);
  const Operand old = build_temporary(&body->builder, current.type);
  build_copy(&body->builder, old, current);
  const bool is_wide = old.type.kind == TYPE_INT && old.type.bits >= C_INT.bits;
  const Operand one =
      lower_conversion(body, expression, operand_constant(C_INT, 1), is_wide ? old.type : C_INT);
  const Operand value = update(body, expression, place, old, op, one);
  return is_postfix ? old : value;
}

// The run goes on only if the other operand has not moved the place.
static CPlace find_place_again(CBody *body, CXCursor lvalue, CPlace place) {
  const CPlace again = lower_place(body, lvalue);
  guard_order(body, place.address, again.address);
  guard_order(body, place.index, again.index);
  return again;
}

static Operand assign_scalar(CBody *body, CXCursor assignment, const CXCursor *operands) {
  Operator op;
  const bool is_compound = operator_of(assignment, &op);
  const Type type = unit_type(body->unit, cursor_type(operands[0]));
  size_t writer = 0;
  const Interference interference = operands_interfere(body, operands, 2, !is_compound, &writer);
  if (interference == INTERFERENCE_WRITES ||
      (writer == 1 && value_may_step_place(body, operands[1], operands[0]))) {
    refuse_order(body, assignment);
    return operand_constant(type, 0);
  }
  const bool right_again = interference == INTERFERENCE_READS && writer == 0;
  Operand right = right_again ? lower_value(body, operands[1]) : operand_none();
  const CPlace place = lower_place(body, operands[0]);
  const Operand old = is_compound ? place_load(body, assignment, place) : operand_none();
  if (right_again)
    guard_order(body, right, lower_value(body, operands[1]));
  else
    right = lower_value(body, operands[1]);
  if (interference == INTERFERENCE_READS && writer == 1 && place.record) {
    const CPlace again = find_place_again(body, operands[0], place);
    if (is_compound)
      guard_order(body, old, place_load(body, assignment, again));
  }
  if (is_compound)
    return update(body, assignment, place, old, op, right);
  right = lower_conversion(body, assignment, right, type);
  return store(body, assignment, place, right);
}

CPlace lower_struct_assignment(CBody *body, CXCursor assignment) {
  g_autoptr(GArray) children = cursor_children(assignment);
  const CXCursor *operands = (const CXCursor *)children->data;
  size_t writer = 0;
  const Interference interference = operands_interfere(body, operands, 2, true, &writer);
  if (interference == INTERFERENCE_WRITES || (interference == INTERFERENCE_READS && writer == 0))
    refuse_order(body, assignment);
  const CPlace place = lower_place(body, operands[0]);
  g_autoptr(GArray) parts = lower_parts(body, operands[1], place.type);
  if (interference == INTERFERENCE_READS && writer == 1)
    find_place_again(body, operands[0], place);
  place_assign(body, assignment, place, parts, false);
  return place;
}

Operand lower_assignment(CBody *body, CXCursor assignment) {
  g_autoptr(GArray) children = cursor_children(assignment);
  const CXCursor *operands = (const CXCursor *)children->data;
  if (unit_type(body->unit, cursor_type(operands[0])).kind != TYPE_VOID)
    return assign_scalar(body, assignment, operands);
  lower_struct_assignment(body, assignment);
  return operand_none();
}
