// Expressions as simple statements. clang has made every conversion explicit.
#include "front/c/body.h"

#include "ir/floats.h"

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

// ---- Addresses as ints

// The operand of a cast between types of 64 bits, which changes no bit; or else the cursor itself.
static CXCursor without_wide_cast(const CBody *body, CXCursor cursor) {
  for (;;) {
    cursor = cursor_without_parentheses(cursor);
    const Type type = type_of(body, cursor);
    if (type.bits != 64 || type.is_float || type.is_function ||
        (cursor.kind != CXCursor_CStyleCastExpr && !cursor_is_implicit_cast(cursor)))
      return cursor;
    cursor = cursor_last_child(cursor);
  }
}

// Whether it is a pointer, or an int that is one plus some bytes, as `(uintptr_t)p - 8` is. Such an
// int is computed as an address, since that of a block has no number.
static bool is_address(const CBody *body, CXCursor cursor) {
  enum { MAX_TERMS = 8 };
  for (size_t terms = 0; terms < MAX_TERMS; terms++) {
    cursor = without_wide_cast(body, cursor);
    const Type type = type_of(body, cursor);
    if (type.kind == TYPE_ADDRESS)
      return true;
    if (type.bits != 64 || type.is_float || type.is_function ||
        (!is_binary(cursor, CXBinaryOperator_Add) && !is_binary(cursor, CXBinaryOperator_Sub)))
      return false;
    g_autoptr(GArray) operands = cursor_children(cursor);
    cursor = cursor_at(operands, 0);
    if (type_of(body, cursor).kind == TYPE_ADDRESS) // the distance between two pointers
      return false;
  }
  return false;
}

static bool have_one_order(CBody *body, const GArray *operands) {
  size_t writer = 0;
  return operands_interfere(body, (const CXCursor *)operands->data, operands->len, false,
                            &writer) == INTERFERENCE_NONE;
}

// A sum with null is that of two numbers, and must not fault as a step from null would.
static Operand lower_as_address(CBody *body, CXCursor cursor) {
  const Type type = type_address_of(NULL);
  cursor = without_wide_cast(body, cursor);
  g_autoptr(GArray) operands = cursor_children(cursor);
  Operator op;
  if (type_of(body, cursor).kind == TYPE_ADDRESS || !operator_of(cursor, &op) ||
      !have_one_order(body, operands))
    return lower_conversion(body, cursor, lower_value(body, cursor), type);
  const Operand base = lower_as_address(body, cursor_at(operands, 0));
  build_guard(&body->builder, base, OPERATOR_NOT_EQUAL, operand_zero_like(base),
              "arithmetic on null as an int");
  return lower_operation(body, cursor, base, op, lower_value(body, cursor_at(operands, 1)));
}

// Whether both operands are ints that stand for addresses. If so, gives their values.
static bool lower_address_pair(CBody *body, const GArray *operands, Operand values[2]) {
  if (type_of(body, cursor_at(operands, 0)).kind != TYPE_INT ||
      !is_address(body, cursor_at(operands, 0)) ||
      !(is_address(body, cursor_at(operands, 1)) || cursor_is_zero(cursor_at(operands, 1))) ||
      !have_one_order(body, operands))
    return false;
  for (size_t i = 0; i < 2; i++)
    values[i] = lower_as_address(body, cursor_at(operands, i));
  return true;
}

// ---- Conditions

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
    if (!lower_address_pair(body, operands, values))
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
  build_copy(builder, truth, lower_conversion(body, condition, operand_constant(C_INT, 1), type));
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

// GNU C's `a ?: b`. libclang shows `a` three times.
static bool is_short_choice(CXCursor expression) {
  g_autoptr(GArray) parts = cursor_children(expression);
  return expression.kind == CXCursor_UnexposedExpr && parts->len == 4 &&
         clang_equalRanges(clang_getCursorExtent(cursor_at(parts, 0)),
                           clang_getCursorExtent(cursor_at(parts, 2)));
}

static Operand lower_short_choice(CBody *body, CXCursor expression, Type type) {
  Builder *builder = &body->builder;
  g_autoptr(GArray) parts = cursor_children(expression);
  const Operand first = lower_value(body, cursor_at(parts, 0));
  const Operand value = build_temporary(builder, type);
  const JumpTarget end = graph_mark(builder->graph);
  build_copy(builder, value, lower_conversion(body, expression, first, type));
  lower_test(body, first, OPERATOR_EQUAL, operand_zero_like(first), end);
  build_copy(builder, value,
             lower_conversion(body, expression, lower_value(body, cursor_at(parts, 3)), type));
  graph_place(builder->graph, end);
  return value;
}

// ---- Values

static Operand lower_constant(CBody *body, CXCursor expression, Type type) {
  int64_t value = 0;
  double real = 0;
  if (type.is_float && cursor_evaluate_float(expression, &real) &&
      float_bits(type, real) != VALUE_UNSET)
    return operand_constant(type, float_bits(type, real));
  if (type.kind == TYPE_ADDRESS || !cursor_evaluate(expression, &value) || value == VALUE_UNSET)
    return body_refuse(body, expression, "this expression");
  return operand_constant(type, type_wrap(type, value));
}

// sizeof and _Alignof
static Operand lower_size(CBody *body, CXCursor expression, Type type) {
  const CXCursor operand = cursor_bare(cursor_last_child(expression));
  const CPlace *variable =
      operand.kind == CXCursor_DeclRefExpr
          ? declaration_table_find(body->variables, clang_getCursorReferenced(operand))
          : NULL;
  int64_t size = 0;
  return variable && operand_exists(variable->bytes) && !cursor_evaluate(expression, &size)
             ? variable->bytes
             : lower_constant(body, expression, type);
}

static bool is_constant_global(CXCursor lvalue) {
  const CXCursor variable = clang_getCursorReferenced(lvalue);
  return lvalue.kind == CXCursor_DeclRefExpr &&
         clang_Cursor_hasVarDeclGlobalStorage(variable) == 1 && cursor_is_const(variable);
}

// An array stands for the address of its first element.
static Operand lower_read(CBody *body, CXCursor lvalue, Type type) {
  int64_t constant = 0;
  if (type.kind == TYPE_INT && !type.is_function && is_constant_global(lvalue) &&
      cursor_evaluate(lvalue, &constant))
    return lower_constant(body, lvalue, type);
  const Operand *known =
      lvalue.kind == CXCursor_DeclRefExpr
          ? declaration_table_find(body->known, clang_getCursorReferenced(lvalue))
          : NULL;
  if (known)
    return *known;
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
  if (type.kind == TYPE_ADDRESS && type_of(body, operand).kind == TYPE_INT &&
      is_address(body, operand))
    return lower_as_address(body, operand);
  if (is_logical(operand) && type.kind != TYPE_ADDRESS && !type.is_function)
    return lower_truth(body, operand, type);
  // What the system's own macros do, as TAILQ_LAST does, has to work with the system's compiler.
  if (cast.kind == CXCursor_CStyleCastExpr && type.record &&
      unit_is_spelled_by_system(body->unit, cast))
    ((Record *)type.record)->may_alias = true;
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
    return lower_operation(body, expression,
                           operand_constant(type, type.is_float ? float_bits(type, -0.0) : 0),
                           OPERATOR_SUBTRACT, lower_value(body, operand));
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
  if (op != OPERATOR_SUBTRACT || cursor_is_zero(cursor_at(operands, 1)) ||
      !lower_address_pair(body, operands, values))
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
  if (cursor_is_va_arg(expression))
    return lower_va_arg(body, expression, type);
  if (names_function(expression))
    return lower_function_address(body, expression);
  if (type.kind != TYPE_VOID && is_short_choice(expression))
    return lower_short_choice(body, expression, type);
  switch (expression.kind) {
  case CXCursor_IntegerLiteral:
  case CXCursor_CharacterLiteral:
  case CXCursor_CXXBoolLiteralExpr:
  case CXCursor_FloatingLiteral:
    return lower_constant(body, expression, type);
  case CXCursor_UnaryExpr:
    return lower_size(body, expression, type);
  case CXCursor_CompoundLiteralExpr:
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
  } else if (is_unary(cursor_bare(expression), CXUnaryOperator_Deref) &&
             cursor_type(expression).kind == CXType_Void) {
    lower_effect(body, cursor_last_child(cursor_bare(expression))); // nothing is read
  } else if (cursor_bare(expression).kind == CXCursor_DeclRefExpr) {
    // as in `(void)unused`
  } else if (cursor_type(expression).kind == CXType_Record) {
    g_array_unref(lower_parts(body, expression, cursor_type(expression)));
  } else {
    lower_value(body, expression);
  }
  body->depth--;
}
