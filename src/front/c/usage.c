// These answers only choose the interface, which the report states. No proof rests on them.
#include "front/c/usage.h"

#include "base/each.h"
#include "ir/aliases.h"
#include "ir/call_graph.h"

bool record_leads_to(const Record *from, const Record *to) {
  g_autoptr(GPtrArray) reached = g_ptr_array_new();
  g_ptr_array_add(reached, (gpointer)from);
  FOR_EACH (const Record, record, reached)
    FOR_EACH (const Field, field, record->fields) {
      if (field->type.record == to)
        return true;
      if (field->type.record && !g_ptr_array_find(reached, field->type.record, NULL))
        g_ptr_array_add(reached, (gpointer)field->type.record);
    }
  return false;
}

bool record_is_recursive(const Record *record) {
  FOR_EACH (const Field, field, record->fields)
    if (field->type.record == record)
      return true;
  return false;
}

static bool is_free(const Statement *statement, G_GNUC_UNUSED const void *context) {
  return statement->kind == STATEMENT_FREE && statement->storage == STORAGE_MALLOC;
}

static bool is_write(const Statement *statement, const void *context) {
  return statement->kind == STATEMENT_STORE || is_free(statement, context);
}

static bool is_load_from(const Statement *statement, const void *record) {
  return statement->kind == STATEMENT_LOAD && statement->field->record == record;
}

static bool is_load_of(const Statement *statement, const void *field) {
  return statement->kind == STATEMENT_LOAD && statement->field == field;
}

static bool is_store_to(const Statement *statement, const void *field) {
  return statement->kind == STATEMENT_STORE && statement->field == field;
}

static bool keeps_or_indexes(const Statement *statement, const void *record) {
  if (statement->kind == STATEMENT_STORE && statement->right.type.record == record)
    return true;
  return statement->left.type.record == record &&
         (statement->kind == STATEMENT_CONVERT || statement->kind == STATEMENT_FREE ||
          operand_exists(statement->index));
}

bool function_writes_heap(const Function *function) {
  return call_graph_find(function, is_write, NULL) != NULL;
}

bool function_frees(const Function *function) {
  return call_graph_find(function, is_free, NULL) != NULL;
}

bool function_loads_from(const Function *function, const Record *record) {
  return call_graph_find(function, is_load_from, record) != NULL;
}

bool function_loads(const Function *function, const Field *field) {
  return call_graph_find(function, is_load_of, field) != NULL;
}

bool function_stores_to(const Function *function, const Field *field) {
  return call_graph_find(function, is_store_to, field) != NULL;
}

bool function_only_fills(const Function *function, const Record *record) {
  return function_writes_heap(function) && !function_loads_from(function, record);
}

bool function_keeps_or_indexes(const Function *function, const Record *record) {
  return call_graph_find(function, keeps_or_indexes, record) != NULL;
}

// What is not supported may hide one.
bool function_returns_value(const Function *function) {
  for (size_t i = 0; function->result.kind != TYPE_VOID && i < function->statement_count; i++) {
    const Statement *statement = &function->statements[i];
    if (statement->kind == STATEMENT_UNSUPPORTED ||
        (statement->kind == STATEMENT_RETURN && !operand_is_constant(statement->left, VALUE_UNSET)))
      return true;
  }
  return false;
}

// ---- Questions about one pointer

typedef struct PointerQuestion {
  PathTest *test;
  size_t depth;       // of the calls that have been followed
  const Field *field; // that the question is about, or NULL
} PointerQuestion;

// Whether all paths pass in a callee that is given the pointer. `otherwise` if it is given to none.
static bool ask_callee(AliasPoint point, const Statement *call, PointerQuestion question,
                       bool otherwise) {
  enum { MAX_DEPTH = 4 };
  for (size_t i = 0;
       call->kind == STATEMENT_CALL && question.depth < MAX_DEPTH && i < call->argument_count; i++)
    if (alias_held_by(point, call->arguments[i])) {
      question.depth++;
      return aliases_all_paths_from(call->callee, 0, 1 + i, question.test, &question);
    }
  return otherwise;
}

static PathVerdict never_tests(AliasPoint point, const Statement *statement, void *question) {
  const bool tests =
      statement->kind == STATEMENT_BRANCH &&
      ((alias_held_by(point, statement->left) && operand_is_constant(statement->right, 0)) ||
       (alias_held_by(point, statement->right) && operand_is_constant(statement->left, 0)));
  return tests || !ask_callee(point, statement, *(PointerQuestion *)question, true) ? PATH_FAILS
                                                                                    : PATH_GOES_ON;
}

bool function_tests_for_null(const Function *function, size_t parameter) {
  return !aliases_all_paths_from(function, 0, parameter, never_tests,
                                 &(PointerQuestion){.test = never_tests});
}

// A callee, or the address of a member, may set the field in a way that is not followed.
static PathVerdict sets_first(AliasPoint point, const Statement *statement, void *context) {
  const PointerQuestion *question = context;
  if (statement->kind == STATEMENT_CALL) {
    if (!ask_callee(point, statement, *question, true))
      return PATH_FAILS;
    return ask_callee(point, statement, *question, false) ? PATH_PASSES : PATH_GOES_ON;
  }
  if (!alias_held_by(point, statement->left) || !statement->field)
    return PATH_GOES_ON;
  if (is_load_of(statement, question->field))
    return PATH_FAILS;
  const bool may_set = statement->field == question->field ||
                       statement->kind == STATEMENT_ADDRESS ||
                       statement->field->record != question->field->record;
  return may_set ? PATH_PASSES : PATH_GOES_ON;
}

bool function_reads_first(const Function *function, size_t parameter, const Record *record) {
  FOR_EACH (const Field, field, record->fields)
    if (function_loads(function, field) &&
        !aliases_all_paths_from(function, 0, parameter, sets_first,
                                &(PointerQuestion){.test = sets_first, .field = field}))
      return true;
  return false;
}

static bool leaves_alive(const Statement *statement) {
  return statement->kind == STATEMENT_RETURN || statement->kind == STATEMENT_UNSUPPORTED ||
         statement->kind == STATEMENT_THROW;
}

static PathVerdict frees(AliasPoint point, const Statement *statement, void *question) {
  if ((statement->kind == STATEMENT_FREE && alias_held_by(point, statement->left)) ||
      ask_callee(point, statement, *(PointerQuestion *)question, false))
    return PATH_PASSES;
  return leaves_alive(statement) ? PATH_FAILS : PATH_GOES_ON;
}

static PathVerdict never_frees(AliasPoint point, const Statement *statement, void *question) {
  return frees(point, statement, question) == PATH_PASSES ? PATH_FAILS : PATH_GOES_ON;
}

// The pointer is loaded anew for each use, so it cannot be followed. It is enough that one of those
// loads may be freed.
static PathVerdict never_frees_pointee(AliasPoint point, const Statement *statement,
                                       void *question) {
  const bool loads = statement->kind == STATEMENT_LOAD && alias_held_by(point, statement->left);
  return loads && !aliases_all_paths_from(point.function, statement->next, statement->target,
                                          never_frees, question)
             ? PATH_FAILS
             : PATH_GOES_ON;
}

bool function_destroys(const Function *function, size_t parameter, bool is_indirect) {
  PointerQuestion question = {.test = frees};
  if (is_indirect)
    return !aliases_all_paths_from(function, 0, parameter, never_frees_pointee, &question);
  return !aliases_all_paths_from(function, 0, parameter, never_frees, &question) &&
         aliases_all_paths_from(function, 0, parameter, frees, &question);
}
