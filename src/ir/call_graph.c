// Bacon and Sweeney's rapid type analysis: a call may go to the method of any class that is
// created.
#include "ir/call_graph.h"

#include "base/each.h"

static void add_once(GPtrArray *array, GHashTable *members, const void *member) {
  if (member && g_hash_table_add(members, (gpointer)member))
    g_ptr_array_add(array, (gpointer)member);
}

void call_graph_close_over(GPtrArray *classes, GPtrArray *functions) {
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  FOR_EACH (Function, function, functions)
    g_hash_table_add(known, function);
  FOR_EACH (Record, class, classes)
    g_hash_table_add(known, class);
  guint class_count = 0;
  do {
    class_count = classes->len;
    FOR_EACH (const Function, function, functions)
      for (size_t i = 0; i < function->statement_count; i++) {
        const Statement *statement = &function->statements[i];
        if ((statement->kind == STATEMENT_NEW || statement->kind == STATEMENT_BOX) &&
            statement->record->methods->len > 0)
          add_once(classes, known, statement->record);
        add_once(functions, known, statement->callee);
        if (statement->dispatch)
          FOR_EACH (const Record, receiver, classes)
            if (class_extends(receiver, statement->callee->owner))
              add_once(functions, known, class_dispatch(receiver, statement));
      }
  } while (class_count < classes->len);
}

void call_graph_close(const Record *class, GPtrArray *functions) {
  g_autoptr(GPtrArray) classes = g_ptr_array_new();
  if (class)
    g_ptr_array_add(classes, (gpointer) class);
  call_graph_close_over(classes, functions);
}

void call_graph_close_for_any_class(const Program *program, GPtrArray *functions) {
  g_autoptr(GPtrArray) classes = g_ptr_array_new();
  g_ptr_array_extend(classes, program->classes, NULL, NULL);
  call_graph_close_over(classes, functions);
}

GPtrArray *call_graph_from(const Function *function) {
  GPtrArray *functions = g_ptr_array_new();
  g_ptr_array_add(functions, (gpointer)function);
  call_graph_close(NULL, functions);
  return functions;
}

GPtrArray *call_graph_of_class(const Record *class) {
  GPtrArray *functions = g_ptr_array_new();
  g_ptr_array_extend(functions, class->constructors, NULL, NULL);
  g_ptr_array_extend(functions, class->methods, NULL, NULL);
  call_graph_close(class, functions);
  return functions;
}

const Statement *call_graph_find(const Function *function, StatementQuery *test,
                                 const void *context) {
  g_autoptr(GPtrArray) functions = call_graph_from(function);
  FOR_EACH (const Function, called, functions)
    for (size_t i = 0; i < called->statement_count; i++)
      if (test(&called->statements[i], context))
        return &called->statements[i];
  return NULL;
}

bool class_locks(const Record *class) {
  g_autoptr(GPtrArray) functions = call_graph_of_class(class);
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, statement, function)
      if (statement->kind == STATEMENT_LOCK)
        return true;
  return false;
}
