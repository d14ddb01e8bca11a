#include "ir/retype.h"

#include "base/each.h"

void retype_holders(Program *program, guint first_field, const GPtrArray *functions,
                    ValueGraph *graph, GHashTable *holders, Type type) {
  // The holder of a field depends on its type, so all are looked up first.
  g_autoptr(GPtrArray) fields = g_ptr_array_new();
  FOR_EACH (Field, field, program->fields)
    if (field_index >= first_field && g_hash_table_contains(holders, holder_of_field(graph, field)))
      g_ptr_array_add(fields, field);
  FOR_EACH (Field, field, fields)
    field->type = type;
  FOR_EACH (Function, function, functions) {
    if (g_hash_table_contains(holders, function))
      function->result = type;
    for (size_t i = 0; i < function->local_count; i++)
      if (g_hash_table_contains(holders, &function->locals[i]))
        function->locals[i].type = type;
  }
}

static bool agree(Type a, Type b) {
  return (a.kind != TYPE_DATA && b.kind != TYPE_DATA) || type_alike(a, b);
}

static bool meets(Operand *operand, Type type) {
  const bool is_null = operand->type.kind == TYPE_ADDRESS && operand_is_constant(*operand, 0);
  if (type.kind == TYPE_DATA && (is_null || operand_is_constant(*operand, VALUE_UNSET)))
    operand->type = type;
  return agree(operand->type, type);
}

static bool call_agrees(Statement *call, Type target) {
  bool agrees = call->target == NO_INDEX || agree(target, call->callee->result);
  for (size_t i = 0; i < call->argument_count; i++)
    agrees &= meets(&call->arguments[i], call->callee->locals[1 + i].type);
  return agrees;
}

bool retype_statement(const Function *function, Statement *statement) {
  const Type target = statement->target == NO_INDEX ? (Type){.kind = TYPE_VOID}
                                                    : function->locals[statement->target].type;
  bool has_data = target.kind == TYPE_DATA;
  for (size_t i = 0; i < statement_operand_count(statement); i++) {
    Operand *operand = statement_operand(statement, i);
    if (operand->local != NO_INDEX && function->locals[operand->local].type.kind == TYPE_DATA)
      operand->type = function->locals[operand->local].type;
    has_data |= operand->type.kind == TYPE_DATA;
  }
  const bool has_place =
      statement->left.type.kind != TYPE_DATA && statement->index.type.kind != TYPE_DATA;
  if (statement->kind == STATEMENT_CONVERT && target.kind == TYPE_DATA)
    statement->kind = STATEMENT_COPY;
  switch (statement->kind) {
  case STATEMENT_COPY:
    return meets(&statement->left, target);
  case STATEMENT_LOAD:
    return has_place && agree(target, statement->field->type);
  case STATEMENT_STORE:
    return has_place && meets(&statement->right, statement->field->type);
  case STATEMENT_BRANCH:
    meets(&statement->left, statement->right.type);
    return meets(&statement->right, statement->left.type) &&
           (!has_data || statement->op < OPERATOR_LESS);
  case STATEMENT_CALL:
    return call_agrees(statement, target);
  case STATEMENT_RETURN:
    return meets(&statement->left, function->result);
  default:
    return !has_data;
  }
}
