#include "ir/c_like.h"

#include "base/each.h"
#include "ir/builder.h"

static bool is_marked(const Statement *statement, const char *mark) {
  g_autofree char *line =
      statement->location.source ? location_line_text(statement->location) : NULL;
  return line && strstr(line, mark);
}

static void edit_statement(Statement *statement) {
  const Statement old = *statement;
  if (old.kind == STATEMENT_CALL && g_str_equal(old.callee->name, "release")) {
    *statement = statement_make(STATEMENT_FREE, old.location);
    statement->left = old.left;
    statement->next = old.next;
  } else if (old.kind == STATEMENT_CALL && g_str_has_prefix(old.callee->name, "fn_")) {
    statement->left = operand_none();
    statement->dispatch = false;
  } else if (old.kind == STATEMENT_COPY && old.left.local == NO_INDEX &&
             is_marked(statement, "/*skip*/")) {
    *statement = statement_make(STATEMENT_SKIP, old.location);
    statement->next = old.next;
  }
  if (statement->kind == STATEMENT_NEW || statement->kind == STATEMENT_FREE)
    statement->storage = is_marked(statement, "/*stack*/") ? STORAGE_STACK : STORAGE_MALLOC;
}

static void add_further_results(Function *function) {
  Operand results[FUNCTION_MAX_FURTHER_RESULTS];
  size_t count = 0;
  for (size_t i = function->parameter_count + 1; i < function->local_count; i++)
    if (function->locals[i].name && g_str_has_prefix(function->locals[i].name, "out")) {
      function->further_results[count] = function->locals[i];
      results[count++] = operand_local(function, i);
    }
  function->further_result_count = count;
  FOR_EACH_STATEMENT (Statement, statement, function)
    if (statement->kind == STATEMENT_RETURN && count > 0)
      memcpy(statement_new_arguments(statement, count), results, count * sizeof(Operand));
}

void make_c_like(Program *program, SubtypeClaim *claim) {
  FOR_EACH (Function, function, program->functions) {
    FOR_EACH_STATEMENT (Statement, statement, function)
      edit_statement(statement);
    add_further_results(function);
    if (g_str_has_prefix(function->name, "fn_")) {
      function->owner = NULL;
      function->locals[0].type = (Type){.kind = TYPE_VOID};
    }
  }
  FOR_EACH (Record, record, program->records) {
    record->owner = NULL;
    g_ptr_array_set_size(record->nested, 0);
  }
  FOR_EACH (Field, field, program->fields)
    field->owner = field->record;
  FOR_EACH_VALUE (Exception, exception, program->exceptions)
    exception->is_final = g_strcmp0(exception->name, "Exit") == 0;
  FOR_EACH (Operation, operation, claim->interface->methods)
    operation->is_destructor = g_str_equal(operation->name, "destroy");
}
