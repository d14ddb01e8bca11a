// Arithmetic and conversions. Java's ints wrap, and a shift uses only the low bits of its count.
#include "front/java/body.h"

Operand body_compute(JavaBody *body, Operand left, Operator op, Operand right) {
  Builder *builder = &body->builder;
  Operand result;
  if (left.type.is_float) {
    result =
        build_primitive(builder, PRIMITIVE_FLOAT_OPERATE,
                        operator_compares(op) ? JAVA_INT : left.type, (Operand[]){left, right}, 2);
    graph_last(builder->graph)->op = op;
    return result;
  }
  Statement *statement = build_value(builder, STATEMENT_ARITHMETIC, left.type, &result);
  statement->left = left;
  statement->op = op;
  statement->right = right;
  return result;
}

static Operand convert(JavaBody *body, Operand value, Type type) {
  if (value.type.is_float || type.is_float)
    return build_primitive(&body->builder, PRIMITIVE_FLOAT_CONVERT, type, &value, 1);
  if (value.local == NO_INDEX)
    return operand_constant(type, type_wrap(type, value.constant));
  Operand result;
  build_value(&body->builder, STATEMENT_CONVERT, type, &result)->left = value;
  return result;
}

void body_convert_primitive(JavaBody *body, char from, char to) {
  const Type type = side_type(body->side, &to);
  Operand value = body_pop(body, side_type(body->side, &from));
  if (!type_equal(value.type, type))
    value = convert(body, value, type);
  if (from != to && (to == 'B' || to == 'C' || to == 'S')) {
    Type narrow = JAVA_INT;
    narrow.bits = to == 'B' ? 8 : 16;
    narrow.is_unsigned = to == 'C';
    value = convert(body, convert(body, value, narrow), type);
  }
  body_push(body, value);
}

static Operand pop_shift_count(JavaBody *body, Type type) {
  const Operand count = body_pop(body, JAVA_INT);
  return count.local == NO_INDEX ? java_int(count.constant & (type.bits - 1))
                                 : body_compute(body, count, OPERATOR_AND, java_int(type.bits - 1));
}

static void translate_operator(JavaBody *body, Operator op, Type type) {
  const bool shifts = op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT;
  const Operand right = shifts ? pop_shift_count(body, type) : body_pop(body, type);
  const Operand left = body_pop(body, type);
  if (type.is_float && op == OPERATOR_REMAINDER)
    body_unsupported(body, "the remainder of floating-point numbers");
  else if (!type.is_float && (op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER))
    body_raise_unless(body, right, OPERATOR_NOT_EQUAL, operand_zero_like(right), "divisionByZero");
  body_push_result(body, body_compute(body, left, op, right));
}

static void translate_unsigned_shift(JavaBody *body, Type type) {
  const Operand count = pop_shift_count(body, type);
  Type bits = type;
  bits.is_unsigned = true;
  const Operand value = convert(body, body_pop(body, type), bits);
  body_push(body, convert(body, body_compute(body, value, OPERATOR_SHIFT_RIGHT, count), type));
}

// To subtract from 0.0 would not give -0.0.
static void translate_negation(JavaBody *body, Type type) {
  const Operand value = body_pop(body, type);
  const int64_t zero = !type.is_float ? 0 : type.bits == 32 ? INT32_MIN : INT64_MIN;
  body_push_result(body,
                   body_compute(body, operand_constant(type, zero), OPERATOR_SUBTRACT, value));
}

static void translate_comparison(JavaBody *body, Type type, int32_t if_unordered) {
  static const Operator operators[] = {OPERATOR_LESS, OPERATOR_EQUAL, OPERATOR_GREATER};
  Builder *builder = &body->builder;
  const Operand right = body_pop(body, type), left = body_pop(body, type);
  const Operand result = build_temporary(builder, JAVA_INT);
  const JumpTarget end = graph_mark(builder->graph);
  for (int sign = -1; sign <= 1; sign++) {
    const Operator op = operators[sign + 1];
    const JumpTarget otherwise = graph_mark(builder->graph);
    if (type.is_float)
      build_branch(builder, body_compute(body, left, op, right), OPERATOR_NOT_EQUAL, java_int(0),
                   otherwise);
    else
      build_branch(builder, left, op, right, otherwise);
    build_copy(builder, result, java_int(sign));
    build_jump(builder, end);
    graph_place(builder->graph, otherwise);
  }
  build_copy(builder, result, java_int(if_unordered));
  graph_place(builder->graph, end);
  body_push(body, result);
}

void translate_arithmetic(JavaBody *body, const JvmInstruction *at) {
  const Type type = side_type(body->side, &at->type);
  if (at->operation == JVM_ARITHMETIC)
    translate_operator(body, at->op, type);
  else if (at->operation == JVM_UNSIGNED_SHIFT)
    translate_unsigned_shift(body, type);
  else if (at->operation == JVM_NEGATE)
    translate_negation(body, type);
  else if (at->operation == JVM_COMPARE)
    translate_comparison(body, type, at->count);
  else
    body_convert_primitive(body, at->type, (char)at->count);
}
