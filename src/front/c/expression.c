// Expressions as simple statements. clang has made every conversion explicit.
#include "front/c/body.h"

static Type type_of(const CBody *body, CXCursor expression) {
  return unit_type(body->unit, cursor_type(expression));
}

static bool is_unary(CXCursor cursor, enum CXUnaryOperatorKind kind) {
  return cursor.kind == CXCursor_UnaryOperator && clang_getCursorUnaryOperatorKind(cursor) == kind;
}

static bool is_binary(CXCursor cursor, enum CXBinaryOperatorKind kind) {
  return cursor.kind == CXCursor_BinaryOperator &&
         clang_getCursorBinaryOperatorKind(cursor) == kind;
}

static bool is_comparison(CXCursor cursor, Operator *op) {
  return cursor.kind == CXCursor_BinaryOperator && operator_of(cursor, op) &&
         operator_compares(*op);
}

static bool is_logical(CXCursor cursor) {
  Operator op;
  return is_unary(cursor, CXUnaryOperator_LNot) || is_binary(cursor, CXBinaryOperator_LAnd) ||
         is_binary(cursor, CXBinaryOperator_LOr) || is_comparison(cursor, &op);
}

static bool names_function(CXCursor cursor) {
  return cursor.kind == CXCursor_DeclRefExpr &&
         clang_getCursorReferenced(cursor).kind == CXCursor_FunctionDecl;
}

// ---- Conditions

static void lower_test(CBody *body, Operand left, Operator op, Operand right,
                       JumpTarget otherwise) {
  int64_t holds = 0;
  if (left.local != NO_INDEX || right.local != NO_INDEX || left.type.kind == TYPE_ADDRESS)
    build_branch(&body->builder, left, op, right, otherwise);
  else if (operator_apply(op, left.type, left.constant, right.constant, &holds) == FAULT_NONE &&
           !holds)
    build_jump(&body->builder, otherwise);
}

// The operand of a cast that keeps whether a value is zero, or else the cursor itself.
static CXCursor without_harmless_cast(const CBody *body, CXCursor cursor) {
  for (;;) {
    cursor = cursor_without_parentheses(cursor);
    if (!cursor_is_implicit_cast(cursor))
      return cursor;
    const CXCursor operand = cursor_without_parentheses(cursor_last_child(cursor));
    const TypeKind from = type_of(body, operand).kind, to = type_of(body, cursor).kind;
    if (!(to == TYPE_BOOL || (to == TYPE_INT && (from == TYPE_BOOL || is_logical(operand)))))
      return cursor;
    cursor = operand;
  }
}

// Goes on if the condition is false.
static void lower_negation(CBody *body, CXCursor condition, JumpTarget otherwise) {
  const JumpTarget is_false = graph_mark(body->builder.graph);
  lower_condition(body, condition, is_false);
  build_jump(&body->builder, otherwise);
  graph_place(body->builder.graph, is_false);
}

static void lower_logic(CBody *body, CXCursor condition, JumpTarget otherwise) {
  g_autoptr(GArray) operands = cursor_children(condition);
  Operator op;
  if (is_comparison(condition, &op)) {
    Operand values[2];
    lower_operands(body, (const CXCursor *)operands->data, 2, values);
    if (values[0].type.is_function && op >= OPERATOR_LESS)
      body_refuse(body, condition, "the order of two functions");
    lower_test(body, values[0], op, lower_conversion(body, condition, values[1], values[0].type),
               otherwise);
  } else if (is_unary(condition, CXUnaryOperator_LNot)) {
    lower_negation(body, cursor_at(operands, 0), otherwise);
  } else if (is_binary(condition, CXBinaryOperator_LAnd)) {
    lower_condition(body, cursor_at(operands, 0), otherwise);
    lower_condition(body, cursor_at(operands, 1), otherwise);
  } else {
    const JumpTarget is_true = graph_mark(body->builder.graph);
    lower_negation(body, cursor_at(operands, 0), is_true);
    lower_condition(body, cursor_at(operands, 1), otherwise);
    graph_place(body->builder.graph, is_true);
  }
}

void lower_condition(CBody *body, CXCursor expression, JumpTarget otherwise) {
  if (!body_descend(body, expression))
    return;
  const CXCursor condition = without_harmless_cast(body, expression);
  if (is_logical(condition)) {
    lower_logic(body, condition, otherwise);
  } else {
    const Operand value = lower_value(body, condition);
    lower_test(body, value, OPERATOR_NOT_EQUAL, operand_zero_like(value), otherwise);
  }
  body->depth--;
}

// 1 or 0.
static Operand lower_truth(CBody *body, CXCursor condition, Type type) {
  Builder *builder = &body->builder;
  const Operand truth = build_temporary(builder, type);
  const JumpTarget is_false = graph_mark(builder->graph), end = graph_mark(builder->graph);
  lower_condition(body, condition, is_false);
  build_copy(builder, truth, operand_constant(type, 1));
  build_jump(builder, end);
  graph_place(builder->graph, is_false);
  build_copy(builder, truth, operand_constant(type, 0));
  graph_place(builder->graph, end);
  return truth;
}

// condition ? a : b
static Operand lower_choice(CBody *body, CXCursor expression, Type type) {
  Builder *builder = &body->builder;
  g_autoptr(GArray) parts = cursor_children(expression);
  const Operand value = type.kind == TYPE_VOID ? operand_none() : build_temporary(builder, type);
  const JumpTarget targets[] = {graph_mark(builder->graph), graph_mark(builder->graph)};
  lower_condition(body, cursor_at(parts, 0), targets[0]);
  for (size_t i = 0; i < 2; i++) {
    const CXCursor branch = cursor_at(parts, 1 + i);
    if (operand_exists(value))
      build_copy(builder, value, lower_conversion(body, branch, lower_value(body, branch), type));
    else
      lower_effect(body, branch);
    build_jump(builder, targets[1]);
    graph_place(builder->graph, targets[i]);
  }
  return value;
}

// ---- Values

static Operand lower_constant(CBody *body, CXCursor expression, Type type) {
  int64_t value = 0;
  if (type.kind == TYPE_ADDRESS || !cursor_evaluate(expression, &value) || value == VALUE_UNSET)
    return body_refuse(body, expression, "this expression");
  return operand_constant(type, type_wrap(type, value));
}

static bool is_constant_global(CXCursor lvalue) {
  const CXCursor variable = clang_getCursorReferenced(lvalue);
  return lvalue.kind == CXCursor_DeclRefExpr &&
         clang_Cursor_hasVarDeclGlobalStorage(variable) == 1 &&
         clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(variable)));
}

// An array stands for the address of its first element.
static Operand lower_read(CBody *body, CXCursor lvalue, Type type) {
  int64_t constant = 0;
  if (type.kind == TYPE_INT && !type.is_function && is_constant_global(lvalue) &&
      cursor_evaluate(lvalue, &constant))
    return lower_constant(body, lvalue, type);
  const CPlace place = lower_place(body, lvalue);
  if (place.is_array)
    return place_decay(body, lvalue, place, type);
  body->unit->global_changes -= place.is_global;
  return place_load(body, lvalue, place);
}

static Operand lower_cast(CBody *body, CXCursor cast, Type type) {
  const CXCursor operand = cursor_without_parentheses(cursor_last_child(cast));
  if (type.kind == TYPE_VOID) {
    lower_effect(body, operand);
    return operand_none();
  }
  if (type.kind == TYPE_INT && !type.is_function && type_of(body, operand).kind == TYPE_ADDRESS)
    return body_refuse(body, cast, "a pointer that is used as an int");
  if (is_logical(operand) && type.kind != TYPE_ADDRESS && !type.is_function)
    return lower_truth(body, operand, type);
  const bool types_block = operand.kind == CXCursor_CallExpr && type.kind == TYPE_ADDRESS;
  const Operand value =
      types_block ? lower_call(body, operand, type.record, true) : lower_value(body, operand);
  return lower_conversion(body, cast, value, type);
}

static Operand lower_unary(CBody *body, CXCursor expression, Type type) {
  const CXCursor operand = cursor_last_child(expression);
  switch (clang_getCursorUnaryOperatorKind(expression)) {
  case CXUnaryOperator_PostInc:
    return lower_increment(body, expression, OPERATOR_ADD, true);
  case CXUnaryOperator_PostDec:
    return lower_increment(body, expression, OPERATOR_SUBTRACT, true);
  case CXUnaryOperator_PreInc:
    return lower_increment(body, expression, OPERATOR_ADD, false);
  case CXUnaryOperator_PreDec:
    return lower_increment(body, expression, OPERATOR_SUBTRACT, false);
  case CXUnaryOperator_AddrOf:
    return type.is_function ? lower_value(body, operand) : lower_address(body, operand, type);
  case CXUnaryOperator_Deref:
    return type_of(body, operand).is_function ? lower_value(body, operand)
                                              : lower_read(body, expression, type);
  case CXUnaryOperator_Plus:
    return lower_value(body, operand);
  case CXUnaryOperator_Minus:
    return lower_operation(body, expression, operand_constant(type, 0), OPERATOR_SUBTRACT,
                           lower_value(body, operand));
  case CXUnaryOperator_Not:
    return lower_operation(body, expression, operand_constant(type, type_wrap(type, -1)),
                           OPERATOR_XOR, lower_value(body, operand));
  default:
    return body_refuse(body, expression, "this operator");
  }
}

static Operand lower_binary(CBody *body, CXCursor expression) {
  g_autoptr(GArray) operands = cursor_children(expression);
  Operator op;
  if (is_binary(expression, CXBinaryOperator_Comma)) {
    lower_effect(body, cursor_at(operands, 0));
    return lower_value(body, cursor_at(operands, 1));
  }
  if (is_binary(expression, CXBinaryOperator_Assign) || !operator_of(expression, &op))
    return lower_assignment(body, expression);
  Operand values[2];
  lower_operands(body, (const CXCursor *)operands->data, 2, values);
  return lower_operation(body, expression, values[0], op, values[1]);
}

// It is the only unexposed expression that starts with a type and goes on with members.
static bool is_offsetof(CXCursor expression) {
  return expression.kind == CXCursor_UnexposedExpr &&
         cursor_last_child(expression).kind == CXCursor_MemberRef;
}

static Operand lower_by_kind(CBody *body, CXCursor expression, Type type) {
  if (is_logical(expression))
    return lower_truth(body, expression, type);
  if (cursor_is_implicit_cast(expression))
    return lower_cast(body, expression, type);
  if (is_offsetof(expression) ||
      (expression.kind == CXCursor_DeclRefExpr &&
       clang_getCursorReferenced(expression).kind == CXCursor_EnumConstantDecl))
    return lower_constant(body, expression, type);
  if (names_function(expression))
    return lower_function_address(body, expression);
  switch (expression.kind) {
  case CXCursor_IntegerLiteral:
  case CXCursor_CharacterLiteral:
  case CXCursor_CXXBoolLiteralExpr:
  case CXCursor_UnaryExpr: // sizeof and _Alignof
    return lower_constant(body, expression, type);
  case CXCursor_DeclRefExpr:
  case CXCursor_MemberRefExpr:
  case CXCursor_ArraySubscriptExpr:
    return lower_read(body, expression, type);
  case CXCursor_CStyleCastExpr:
    return lower_cast(body, expression, type);
  case CXCursor_UnaryOperator:
    return lower_unary(body, expression, type);
  case CXCursor_BinaryOperator:
    return lower_binary(body, expression);
  case CXCursor_CompoundAssignOperator:
    return lower_assignment(body, expression);
  case CXCursor_ConditionalOperator:
    return lower_choice(body, expression, type);
  case CXCursor_CallExpr:
    return lower_call(body, expression, NULL, true);
  case CXCursor_StmtExpr:
    return lower_statement_expression(body, expression);
  case CXCursor_StringLiteral:
    return lower_string_literal(body, expression, type);
  default:
    return body_refuse(body, expression, "this expression");
  }
}

Operand lower_value(CBody *body, CXCursor expression) {
  expression = cursor_without_parentheses(expression);
  const CXType written = cursor_type(expression);
  const Type type = unit_type(body->unit, written);
  if (type.kind == TYPE_VOID && written.kind != CXType_Void)
    return body_refuse(body, expression, "a value of type %s",
                       unit_spell_type(body->unit, written));
  if (!body_descend(body, expression))
    return operand_constant(type, 0);
  const Operand value =
      lower_conversion(body, expression, lower_by_kind(body, expression, type), type);
  body->depth--;
  return value;
}

void lower_effect(CBody *body, CXCursor expression) {
  expression = cursor_without_parentheses(expression);
  if (!body_descend(body, expression))
    return;
  if (expression.kind == CXCursor_CallExpr) {
    lower_call(body, expression, NULL, false);
  } else if (is_binary(expression, CXBinaryOperator_Assign)) {
    lower_assignment(body, expression);
  } else if (expression.kind == CXCursor_ConditionalOperator) {
    lower_choice(body, expression, (Type){.kind = TYPE_VOID});
  } else if (is_binary(expression, CXBinaryOperator_Comma)) {
    g_autoptr(GArray) operands = cursor_children(expression);
    lower_effect(body, cursor_at(operands, 0));
    lower_effect(body, cursor_at(operands, 1));
  } else if (cursor_bare(expression).kind != CXCursor_DeclRefExpr) { // as in `(void)unused`
    lower_value(body, expression);
  }
  body->depth--;
}
