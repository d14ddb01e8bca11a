// A backward flow analysis that ignores the order of statements.
#include "apps/adapt/task.h"

#include "base/each.h"

static void add_callees(const Program *program, const Statement *call, GPtrArray *reached) {
  FOR_EACH (const Record, class, program->classes) {
    const Function *callee =
        class_extends(class, call->callee->owner) ? class_dispatch(class, call) : NULL;
    if (callee && !g_ptr_array_find(reached, callee, NULL))
      g_ptr_array_add(reached, (gpointer)callee);
  }
}

GPtrArray *methods_reached(const Program *program, const GPtrArray *methods) {
  GPtrArray *reached = g_ptr_array_new();
  g_ptr_array_extend(reached, (GPtrArray *)methods, NULL, NULL);
  FOR_EACH (const Function, method, reached)
    FOR_EACH_STATEMENT (const Statement, statement, method)
      if (statement->kind == STATEMENT_CALL)
        add_callees(program, statement, reached);
  return reached;
}

static bool mark(bool *matters, const Operand *operand) {
  bool is_novel = operand->local != NO_INDEX && !matters[operand->local];
  if (is_novel)
    matters[operand->local] = true;
  return is_novel;
}

// Adds the fields whose values can reach a test, a call, a result or a field that matters.
static void spread_backwards(const Function *method, GHashTable *fields) {
  g_autofree bool *matters = g_new0(bool, method->local_count);
  for (bool grew = true; grew;) {
    grew = false;
    FOR_EACH_STATEMENT (const Statement, statement, method) {
      StatementKind kind = statement->kind;
      bool computes =
          kind == STATEMENT_COPY || kind == STATEMENT_ARITHMETIC || kind == STATEMENT_LOAD;
      if ((computes && !matters[statement->target]) ||
          (kind == STATEMENT_STORE && !g_hash_table_contains(fields, statement->field)))
        continue;
      if (kind == STATEMENT_LOAD)
        g_hash_table_add(fields, (gpointer)statement->field);
      for (size_t i = 0; i < statement_operand_count(statement); i++)
        grew |= mark(matters, statement_operand(statement, i));
    }
  }
}

GHashTable *relevant_fields(const Program *program, const GPtrArray *methods) {
  g_autoptr(GPtrArray) reached = methods_reached(program, methods);
  GHashTable *fields = g_hash_table_new(NULL, NULL);
  for (size_t known = NO_INDEX; known != g_hash_table_size(fields);) {
    known = g_hash_table_size(fields);
    FOR_EACH (const Function, method, reached)
      spread_backwards(method, fields);
  }
  return fields;
}
