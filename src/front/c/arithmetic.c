// Conversions and operators. Constants are folded, unless that would hide a fault.
#include "front/c/body.h"

#include "ir/floats.h"

static Operand compute_float(CBody *body, Operand left, Operator op, Operand right) {
  Operand result = operand_constant(operator_compares(op) ? C_INT : left.type, 0);
  if (left.local == NO_INDEX && right.local == NO_INDEX &&
      float_operate(op, left.type, left.constant, right.constant, &result.constant))
    return result;
  result = build_primitive(&body->builder, PRIMITIVE_FLOAT_OPERATE, result.type,
                           (Operand[]){left, right}, 2);
  graph_last(body->builder.graph)->op = op;
  return result;
}

void lower_test(CBody *body, Operand left, Operator op, Operand right, JumpTarget otherwise) {
  int64_t holds = 0;
  if (left.type.is_float)
    lower_test(body, compute_float(body, left, op, right), OPERATOR_NOT_EQUAL,
               operand_constant(C_INT, 0), otherwise);
  else if (left.local != NO_INDEX || right.local != NO_INDEX || left.type.kind == TYPE_ADDRESS)
    build_branch(&body->builder, left, op, right, otherwise);
  else if (operator_apply(op, left.type, left.constant, right.constant, &holds) == FAULT_NONE &&
           !holds)
    build_jump(&body->builder, otherwise);
}

static Operand truth_as(CBody *body, Operand value, Type type) {
  Builder *builder = &body->builder;
  const Operand result = build_temporary(builder, type);
  const JumpTarget end = graph_mark(builder->graph);
  build_copy(builder, result, operand_constant(type, 0));
  lower_test(body, value, OPERATOR_NOT_EQUAL, operand_zero_like(value), end);
  build_copy(builder, result, operand_constant(type, type.is_float ? float_bits(type, 1) : 1));
  graph_place(builder->graph, end);
  return result;
}

static Operand refuse_conversion(CBody *body, CXCursor where, const char *construct, Type type) {
  body_refuse(body, where, "%s", construct);
  return operand_constant(type, 0);
}

// A number, such as the poison that some lists put into a removed node, is no valid address.
static Operand cast_address(CBody *body, Operand value, Type type) {
  Operand result = operand_constant(type, 0);
  if (value.local == NO_INDEX && type.kind == TYPE_INT)
    return operand_constant(type, type_wrap(type, address_number(value.constant)));
  if (value.local == NO_INDEX && address_from_number(value.constant, &result.constant))
    return result;
  return build_primitive(&body->builder, PRIMITIVE_CAST_ADDRESS, type, &value, 1);
}

static Operand convert_float(CBody *body, CXCursor where, Operand value, Type type) {
  Operand result = operand_constant(type, 0);
  if (value.type.kind == TYPE_ADDRESS || type.kind == TYPE_ADDRESS)
    return refuse_conversion(body, where, "a pointer that is used as a float", type);
  if (value.type.kind == TYPE_BOOL || type.kind == TYPE_BOOL)
    return truth_as(body, value, type);
  if (value.local == NO_INDEX && float_convert(value.type, type, value.constant, &result.constant))
    return result;
  return build_primitive(&body->builder, PRIMITIVE_FLOAT_CONVERT, type, &value, 1);
}

Operand lower_conversion(CBody *body, CXCursor where, Operand value, Type type) {
  const bool is_constant = value.local == NO_INDEX;
  if (type.kind == TYPE_VOID)
    return operand_none();
  if (type_equal(value.type, type))
    return value;
  if (!operand_exists(value))
    return refuse_conversion(body, where, "the value of this expression", type);
  if (type.is_function != value.type.is_function && type.kind != TYPE_BOOL)
    return operand_is_constant(value, 0)
               ? operand_constant(type, 0)
               : refuse_conversion(body, where, "a pointer to a function that is used as data",
                                   type);
  if (type.is_float || value.type.is_float)
    return convert_float(body, where, value, type);
  if (type.kind != TYPE_BOOL && (type.kind == TYPE_ADDRESS) != (value.type.kind == TYPE_ADDRESS))
    return cast_address(body, value, type);
  if (is_constant)
    return operand_constant(type, type.kind == TYPE_BOOL ? value.constant != 0
                                                         : type_wrap(type, value.constant));
  if (type.kind == TYPE_BOOL || value.type.kind == TYPE_BOOL)
    return truth_as(body, value, type);
  Operand result;
  build_value(&body->builder, STATEMENT_CONVERT, type, &result)->left = value;
  return result;
}

static Operand compute(CBody *body, Type type, Operand left, Operator op, Operand right) {
  if (type.is_float)
    return compute_float(body, left, op, right);
  Operand result = operand_constant(type, 0);
  if (left.local == NO_INDEX && right.local == NO_INDEX && left.type.kind == TYPE_INT &&
      operator_apply(op, type, left.constant, right.constant, &result.constant) == FAULT_NONE &&
      result.constant != VALUE_UNSET)
    return result;
  Statement *arithmetic = build_value(&body->builder, STATEMENT_ARITHMETIC, type, &result);
  arithmetic->left = left;
  arithmetic->op = op;
  arithmetic->right = right;
  return result;
}

static Operand lower_pointer_arithmetic(CBody *body, CXCursor where, Operand pointer, Operator op,
                                        Operand right) {
  const bool is_distance = right.type.kind == TYPE_ADDRESS;
  const CXType written = cursor_type(is_distance ? cursor_last_child(where) : where);
  if (!pointer.type.record && written.kind == CXType_Pointer &&
      ctype_pointee(written).kind != CXType_Void)
    return body_refuse(body, where, "arithmetic on a %s", unit_spell_type(body->unit, written));
  // GNU C steps a `void *` by the byte.
  const Record *element = pointer.type.record ? pointer.type.record : unit_bytes(body->unit, 1);
  if (is_distance)
    return compute(body, C_LONG, compute(body, C_LONG, pointer, op, right), OPERATOR_DIVIDE,
                   operand_constant(C_LONG, (int64_t)element->size));
  CPlace place = place_at(cursor_type(where), element, pointer);
  place.index = lower_conversion(body, where, right, C_LONG);
  if (op == OPERATOR_SUBTRACT)
    place.index = compute(body, C_LONG, operand_constant(C_LONG, 0), op, place.index);
  return place_address(body, where, place, pointer.type);
}

Operand lower_operation(CBody *body, CXCursor where, Operand left, Operator op, Operand right) {
  if (left.type.kind == TYPE_ADDRESS)
    return lower_pointer_arithmetic(body, where, left, op, right);
  if (right.type.kind == TYPE_ADDRESS)
    return lower_pointer_arithmetic(body, where, right, op, left);
  const bool shifts = op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT;
  return compute(body, left.type, left, op,
                 shifts ? right : lower_conversion(body, where, right, left.type));
}

bool operator_of(CXCursor expression, Operator *op) {
  static const struct {
    enum CXBinaryOperatorKind plain;
    enum CXBinaryOperatorKind assigning;
  } kinds[] = {
      [OPERATOR_ADD] = {CXBinaryOperator_Add, CXBinaryOperator_AddAssign},
      [OPERATOR_SUBTRACT] = {CXBinaryOperator_Sub, CXBinaryOperator_SubAssign},
      [OPERATOR_MULTIPLY] = {CXBinaryOperator_Mul, CXBinaryOperator_MulAssign},
      [OPERATOR_DIVIDE] = {CXBinaryOperator_Div, CXBinaryOperator_DivAssign},
      [OPERATOR_REMAINDER] = {CXBinaryOperator_Rem, CXBinaryOperator_RemAssign},
      [OPERATOR_AND] = {CXBinaryOperator_And, CXBinaryOperator_AndAssign},
      [OPERATOR_OR] = {CXBinaryOperator_Or, CXBinaryOperator_OrAssign},
      [OPERATOR_XOR] = {CXBinaryOperator_Xor, CXBinaryOperator_XorAssign},
      [OPERATOR_SHIFT_LEFT] = {CXBinaryOperator_Shl, CXBinaryOperator_ShlAssign},
      [OPERATOR_SHIFT_RIGHT] = {CXBinaryOperator_Shr, CXBinaryOperator_ShrAssign},
      [OPERATOR_EQUAL] = {CXBinaryOperator_EQ, CXBinaryOperator_EQ},
      [OPERATOR_NOT_EQUAL] = {CXBinaryOperator_NE, CXBinaryOperator_NE},
      [OPERATOR_LESS] = {CXBinaryOperator_LT, CXBinaryOperator_LT},
      [OPERATOR_LESS_EQUAL] = {CXBinaryOperator_LE, CXBinaryOperator_LE},
      [OPERATOR_GREATER] = {CXBinaryOperator_GT, CXBinaryOperator_GT},
      [OPERATOR_GREATER_EQUAL] = {CXBinaryOperator_GE, CXBinaryOperator_GE},
  };
  const enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(expression);
  for (*op = 0; *op < G_N_ELEMENTS(kinds); ++*op)
    if (kinds[*op].plain == kind || kinds[*op].assigning == kind)
      return true;
  return false;
}
