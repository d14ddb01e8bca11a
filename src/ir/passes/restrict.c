// What lies outside the core. Each function here returns the name of such a construct, or NULL.
#include "ir/passes/restrict.h"

#include "base/each.h"
#include "ir/passes/rewrite.h"

static const char *beyond_type(Type type) {
  if (type.kind == TYPE_ADDRESS)
    return "an address";

  return type.bits ? "an int with a width" : NULL;
}

static const char *beyond_values(const Function *function, const Statement *statement) {
  for (size_t i = 0; i < statement_operand_count(statement); i++) {
    const Operand operand = *statement_operand(statement, i);
    if (operand_is_constant(operand, VALUE_UNSET))
      return "a value that is not set";
    if (beyond_type(operand.type))
      return beyond_type(operand.type);
  }
  return statement->target == NO_INDEX ? NULL
                                       : beyond_type(function->locals[statement->target].type);
}

static const char *beyond_place(const Statement *access) {
  if (operand_exists(access->index))
    return "an array";
  if (access->field->type.kind == TYPE_EXCEPTION)
    return "a field that holds an exception";
  if (field_node(access->field) &&
      (type_is_object(access->field->type) || access->field->type.kind == TYPE_TEXT))
    return "a node that holds an object";
  return beyond_type(access->field->type);
}

static const char *beyond_operator(const Statement *statement) {
  const TypeKind kind = statement->left.type.kind;
  const Operator op = statement->op;
  const bool is_core = statement->kind == STATEMENT_ARITHMETIC
                           ? kind == TYPE_INT && op <= OPERATOR_REMAINDER
                           : op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL || kind == TYPE_INT ||
                                 kind == TYPE_DATA;
  return is_core ? NULL : "this operator";
}

// There is no default, so that a new kind of statement has to be decided on.
static const char *beyond_kind(const Function *function, const Statement *statement) {
  switch (statement->kind) {
  case STATEMENT_LOAD:
  case STATEMENT_STORE:
    return beyond_place(statement);
  case STATEMENT_ARITHMETIC:
  case STATEMENT_BRANCH:
    return beyond_operator(statement);
  case STATEMENT_NEW:
    if (operand_exists(statement->left))
      return "an array";
    return statement->storage == STORAGE_STATIC ? "a global variable" : NULL;
  case STATEMENT_LOCK:
  case STATEMENT_UNLOCK:
    return type_is_object(statement->left.type) ? NULL : "locking a node";
  case STATEMENT_CHOOSE:
    return type_is_pointer(function->locals[statement->target].type)
               ? "a free choice of an object or a node"
               : NULL;
  case STATEMENT_CONVERT:
    return "a conversion";
  case STATEMENT_ADDRESS:
    return "an address";
  case STATEMENT_PRIMITIVE:
    return primitive_name(statement->primitive);
  case STATEMENT_GLOBAL:
    return "a global variable";
  case STATEMENT_OUTPUT:
    return statement->left.type.kind == TYPE_REFERENCE || statement->left.type.kind == TYPE_ADDRESS
               ? "printing a pointer"
               : NULL;
  case STATEMENT_STRING:
    return "a string";
  case STATEMENT_LENGTH:
    return "an array";
  case STATEMENT_BOX:
    return "a box";
  case STATEMENT_COMPARE:
  case STATEMENT_DESTROY:
    return statement->criterion == CRITERION_HASH ? "a hash code" : "this use of a callback";
  case STATEMENT_SKIP:
  case STATEMENT_TEXT: // which stream_texts removes
  case STATEMENT_COPY:
  case STATEMENT_IS_A: // which scalarize_objects decides
  case STATEMENT_FREE:
  case STATEMENT_CHECK_PATH:
  case STATEMENT_CALL:
  case STATEMENT_RETURN:
  case STATEMENT_THROW:
  case STATEMENT_FAULT:
  case STATEMENT_FAIL_REQUIRE:
  case STATEMENT_UNSUPPORTED:
    break;
  }
  return NULL;
}

static const char *beyond_core(const Function *function, const Statement *statement) {
  const char *construct = beyond_kind(function, statement);
  return construct ? construct : beyond_values(function, statement);
}

static void restrict_statement(Rewriter *rewriter, const Statement *statement) {
  const char *construct = beyond_core(rewriter->builder.function, statement);
  if (construct) {
    build_unsupported(&rewriter->builder, construct);
    return;
  }
  if (statement_divides(statement))
    build_check(&rewriter->builder, statement->right, OPERATOR_NOT_EQUAL,
                operand_zero_like(statement->right), FAULT_DIVISION);
  rewriter_keep(rewriter, statement);
}

static void restrict_function(Function *function) {
  FOR_EACH_STATEMENT (const Statement, statement, function)
    if (beyond_core(function, statement) || statement_divides(statement)) {
      function_rewrite(function, restrict_statement, NULL);
      return;
    }
}

void restrict_to_core(Program *program, SubtypeClaim *claim) {
  FOR_EACH (Function, function, program->functions)
    restrict_function(function);
  FOR_EACH_VALUE (const Relation, relation, claim->relations)
    restrict_function((Function *)relation->holds);
}
