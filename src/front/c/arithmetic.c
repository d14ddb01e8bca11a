// Conversions and operators. Constants are folded, unless that would hide a fault.
#include "front/c/body.h"

static Operand truth_as(CBody *body, Operand value, Type type) {
  Builder *builder = &body->builder;
  const Operand result = build_temporary(builder, type);
  const JumpTarget end = graph_mark(builder->graph);
  build_copy(builder, result, operand_constant(type, 0));
  build_branch(builder, value, OPERATOR_NOT_EQUAL, operand_zero_like(value), end);
  build_copy(builder, result, operand_constant(type, 1));
  graph_place(builder->graph, end);
  return result;
}

static Operand refuse_conversion(CBody *body, CXCursor where, const char *construct, Type type) {
  body_refuse(body, where, "%s", construct);
  return operand_constant(type, 0);
}

// A small number, such as the poison that some lists put into a removed node, is no valid address.
static Operand int_as_address(CBody *body, CXCursor where, Operand value, Type type) {
  if (value.local == NO_INDEX && value.constant >= 0 && value.constant <= INT32_MAX)
    return operand_constant(type, address_make(0, value.constant));
  return refuse_conversion(body, where, "an int that is used as a pointer", type);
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
  if (type.kind == TYPE_ADDRESS && value.type.kind != TYPE_ADDRESS)
    return int_as_address(body, where, value, type);
  if (type.kind == TYPE_INT && value.type.kind == TYPE_ADDRESS)
    return refuse_conversion(body, where, "a pointer that is used as an int", type);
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

// GNU C steps a `void *` by the byte.
static const Record *stride_of(CBody *body, CXCursor where, Operand pointer) {
  if (pointer.type.record)
    return pointer.type.record;
  Program *program = body->unit->program;
  Record *byte = program_add_record(program, "byte", unit_locate_cursor(body->unit, where));
  byte->size = 1;
  program_add_field(program, byte, "value", (Type){.kind = TYPE_INT, .bits = 8}, byte->location);
  return byte;
}

static Operand lower_pointer_arithmetic(CBody *body, CXCursor where, Operand pointer, Operator op,
                                        Operand right) {
  const Record *element = stride_of(body, where, pointer);
  if (right.type.kind == TYPE_ADDRESS)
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
