// Greedy colouring, in the order of the statements.
#include "prove/registers.h"

// Such as a_first. Two sources of one name get distinct predicates.
static const char *unique_predicate(const Model *model, GHashTable *taken, Side side,
                                    const char *name) {
  g_autofree char *stem = g_strdup_printf("%s_%s", side_letter(side), name);
  g_strcanon(stem, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
  const char *predicate = model_string(model, "%s", stem);
  for (size_t copy = 2; g_hash_table_contains(taken, predicate); copy++)
    predicate = model_string(model, "%s%zu", stem, copy);
  g_hash_table_add(taken, (gpointer)predicate);
  return predicate;
}

// Whether another variable holds a value in that predicate at a time when this one does, or is
// written.
static bool is_occupied(const Routine *routine, const ProgramVariable *variable,
                        const char *predicate) {
  FOR_EACH_STATEMENT (const Statement, at, routine->function) {
    if (routine_is_live(routine, at, variable) && routine_uses_predicate(routine, at, predicate))
      return true;
    const ProgramVariable *target = routine_variable(routine, at->target);
    const Statement *next = routine_statement(routine, at->next);
    if (target == variable ? routine_uses_predicate(routine, next, predicate)
                           : target && routine_is_live(routine, next, variable) &&
                                 g_strcmp0(target->predicate, predicate) == 0)
      return true;
  }
  return false;
}

static void assign_register(const Model *model, const Routine *routine, ProgramVariable *variable) {
  static const char *const stems[] = {
      [SORT_NODE] = "", [SORT_DATA] = "d", [SORT_COUNT] = "i", [SORT_FLAG] = "f"};
  for (size_t number = 1; variable && !variable->predicate; number++) {
    const char *predicate =
        model_string(model, "%s%s%zu", side_letter(routine->side),
                     variable->is_enumeration ? "e" : stems[variable->sort], number);
    if (!is_occupied(routine, variable, predicate))
      variable->predicate = predicate;
  }
}

// A local that simplification has removed gets no predicate.
static void assign_registers(const Model *model, const Routine *routine) {
  FOR_EACH_STATEMENT (const Statement, statement, routine->function) {
    FOR_EACH (ProgramVariable, variable, routine_facts(routine, statement)->live)
      assign_register(model, routine, variable);
    assign_register(model, routine, routine_variable(routine, statement->target));
  }
}

void registers_assign(Model *model) {
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (ProgramVariable, variable, model->variables)
    if (variable->kind == VARIABLE_ROOT)
      variable->predicate = unique_predicate(model, taken, variable->side, variable->name);
  FOR_EACH (HeapField, field, model->fields)
    field->predicate = unique_predicate(model, taken, field->side, field->name);
  FOR_EACH (const Routine, routine, model->routines)
    assign_registers(model, routine);
}
