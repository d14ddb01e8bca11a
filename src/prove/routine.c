// Reads the statements of a routine through its tables.
#include "prove/routine.h"

#include "prove/flow.h"

Routine *routine_new(Side side, Function *function) {
  Routine *routine = g_new(Routine, 1);
  *routine = (Routine){.side = side,
                       .function = function,
                       .variables = g_ptr_array_new(),
                       .parameters = g_ptr_array_new()};
  return routine;
}

void routine_free(Routine *routine) {
  flow_clear(routine);
  function_free(routine->function);
  g_ptr_array_unref(routine->variables);
  g_ptr_array_unref(routine->parameters);
  g_free(routine);
}

// ---- What a statement names

ProgramVariable *routine_variable(const Routine *routine, size_t local) {
  return local == NO_INDEX ? NULL : routine->variables->pdata[local];
}

Rvalue routine_value(const Routine *routine, Operand operand) {
  if (operand.local == NO_INDEX)
    return (Rvalue){NULL, operand.constant};
  g_assert(routine_variable(routine, operand.local));
  return (Rvalue){routine_variable(routine, operand.local), 0};
}

const HeapField *routine_field(const Routine *routine, const Statement *at) {
  if (!at->field)
    return NULL;
  FOR_EACH (const HeapField, field, routine->fields)
    if (field->lowered == at->field && field->side == routine->side)
      return field;
  g_assert_not_reached();
}

Sort routine_sort(const Routine *routine, const Statement *at, const Operand *operand) {
  if (operand->type.kind != TYPE_INT)
    return sort_of(operand->type, false);
  if (at->kind == STATEMENT_RETURN)
    return routine->result_sorts[operand == &at->left ? 0 : 1 + (operand - at->arguments)];
  if (at->kind == STATEMENT_STORE)
    return routine_field(routine, at)->sort;
  const size_t locals[] = {at->target, at->left.local, at->right.local};
  for (size_t i = 0; i < G_N_ELEMENTS(locals); i++)
    if (locals[i] != NO_INDEX)
      return routine_variable(routine, locals[i])->sort;
  return SORT_COUNT;
}

const char *rvalue_predicate(Rvalue term, Sort sort) {
  if (term.variable)
    return term.variable->predicate;
  if (sort == SORT_FLAG)
    return term.constant ? "true" : "false";
  g_assert(sort != SORT_DATA || term.constant == 0); // constants.c has replaced the others
  return "null";
}

const char *routine_predicate(const Routine *routine, const Statement *at, const Operand *operand) {
  return rvalue_predicate(routine_value(routine, *operand), routine_sort(routine, at, operand));
}

bool routine_uses_predicate(const Routine *routine, const Statement *at, const char *predicate) {
  FOR_EACH (const ProgramVariable, variable, routine_facts(routine, at)->live)
    if (g_strcmp0(variable->predicate, predicate) == 0)
      return true;
  return false;
}

bool routine_is_live(const Routine *routine, const Statement *at, const ProgramVariable *variable) {
  return variable->kind != VARIABLE_LOCAL ||
         g_ptr_array_find(routine_facts(routine, at)->live, variable, NULL);
}

Returned routine_returned(const Routine *routine, const Statement *at) {
  const size_t local = at->left.local;
  if (at->kind != STATEMENT_RETURN || !type_is_object(at->left.type) || local == NO_INDEX)
    return RETURNED_NO_OBJECT;
  if (local > routine->function->parameter_count)
    return RETURNED_NEW;
  return local == 0 ? RETURNED_RECEIVER : RETURNED_ARGUMENT;
}

// ---- Kinds of statement

bool routine_has(const Routine *routine, StatementTest *test) {
  if (routine)
    FOR_EACH_STATEMENT (const Statement, at, routine->function)
      if (test(routine, at))
        return true;
  return false;
}

bool statement_heads_loop(const Routine *routine, const Statement *at) {
  return routine_facts(routine, at)->loop != NULL;
}

bool statement_heads_followed_loop(const Routine *routine, const Statement *at) {
  return statement_heads_loop(routine, at) && routine_facts(routine, at)->loop->followed;
}

bool statement_compares_data(const Routine *routine, const Statement *at) {
  return at->kind == STATEMENT_BRANCH && at->left.local != NO_INDEX &&
         at->right.local != NO_INDEX && routine_sort(routine, at, &at->left) == SORT_DATA;
}

bool statement_compares_order(const Routine *routine, const Statement *at) {
  return statement_compares_data(routine, at) && at->op != OPERATOR_EQUAL &&
         at->op != OPERATOR_NOT_EQUAL;
}

bool statement_stores_data(const Routine *routine, const Statement *at) {
  return at->kind == STATEMENT_STORE && routine_field(routine, at)->sort == SORT_DATA;
}

bool statement_writes(const Routine *routine, const Statement *at) {
  const ProgramVariable *target = routine_variable(routine, at->target);
  return (at->kind == STATEMENT_STORE && !at->field->is_ghost) || at->kind == STATEMENT_FREE ||
         (target && target->kind == VARIABLE_ROOT);
}

bool statement_relinks_in_loop(const Routine *routine, const Statement *at) {
  return routine_facts(routine, at)->in_loop &&
         (statement_writes(routine, at) || at->kind == STATEMENT_NEW);
}

bool statement_allocates(G_GNUC_UNUSED const Routine *routine, const Statement *at) {
  return at->kind == STATEMENT_NEW && at->storage != STORAGE_STACK;
}

bool statement_mallocs(G_GNUC_UNUSED const Routine *routine, const Statement *at) {
  return at->kind == STATEMENT_NEW && at->storage == STORAGE_MALLOC;
}

bool statement_manages_node(G_GNUC_UNUSED const Routine *routine, const Statement *at) {
  return (at->kind == STATEMENT_NEW || at->kind == STATEMENT_FREE) && at->storage != STORAGE_STACK;
}

bool statement_uses_stack(G_GNUC_UNUSED const Routine *routine, const Statement *at) {
  return (at->kind == STATEMENT_NEW || at->kind == STATEMENT_FREE) && at->storage == STORAGE_STACK;
}

size_t routine_straight_allocations(const Routine *routine) {
  size_t count = 0;
  if (routine)
    FOR_EACH_STATEMENT (const Statement, at, routine->function)
      count += statement_allocates(routine, at) && !routine_facts(routine, at)->in_loop;
  return count;
}
