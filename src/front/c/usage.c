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

static bool is_link(const Field *field) {
  return field->type.record == field->record || (field->type.record && strchr(field->name, '.') &&
                                                 record_is_recursive(field->type.record));
}

bool record_has_links(const Record *record) {
  FOR_EACH (const Field, field, record->fields)
    if (is_link(field))
      return true;
  return false;
}

static bool is_allocation(const Statement *statement, const void *record) {
  return statement->kind == STATEMENT_NEW && statement->storage == STORAGE_MALLOC &&
         (!record || statement->record == record);
}

static bool is_free(const Statement *statement, G_GNUC_UNUSED const void *context) {
  return statement->kind == STATEMENT_FREE && statement->storage == STORAGE_MALLOC;
}

static bool is_store(const Statement *statement, G_GNUC_UNUSED const void *context) {
  return statement->kind == STATEMENT_STORE || statement_writes_first_argument(statement);
}

static bool is_write(const Statement *statement, const void *context) {
  return is_store(statement, context) || is_free(statement, context);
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

bool function_only_frees(const Function *function) {
  return function_frees(function) && !call_graph_find(function, is_store, NULL);
}

bool function_allocates(const Function *function, const Record *record) {
  return call_graph_find(function, is_allocation, record) != NULL;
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

enum { MAX_DEPTH = 4 };

typedef struct PointerQuestion {
  PathTest *test;
  size_t depth;       // of the calls that have been followed
  const Field *field; // that the question is about, or NULL
} PointerQuestion;

// Whether all paths pass in a callee that is given the pointer. `otherwise` if it is given to none.
static bool ask_callee(AliasPoint point, const Statement *call, PointerQuestion question,
                       bool otherwise) {
  for (size_t i = 0;
       call->kind == STATEMENT_CALL && question.depth < MAX_DEPTH && i < call->argument_count; i++)
    if (alias_held_by(point, call->arguments[i])) {
      question.depth++;
      return aliases_all_paths_from(call->callee, 0, 1 + i, question.test, &question);
    }
  return otherwise;
}

// Whether a statement that passes the test can be reached, in the function or in a callee.
typedef struct UseQuestion {
  bool (*is_use)(AliasPoint point, const Statement *statement);
  size_t depth; // of the calls that have been followed
} UseQuestion;

static bool may_use(const Function *function, size_t parameter, UseQuestion question);

static PathVerdict avoids_use(AliasPoint point, const Statement *statement, void *context) {
  UseQuestion question = *(const UseQuestion *)context;
  bool uses = question.is_use(point, statement);
  const bool descends = statement->kind == STATEMENT_CALL && question.depth++ < MAX_DEPTH;
  for (size_t i = 0; descends && !uses && i < statement->argument_count; i++)
    uses = alias_held_by(point, statement->arguments[i]) &&
           may_use(statement->callee, 1 + i, question);
  return uses ? PATH_FAILS : PATH_GOES_ON;
}

static bool may_use(const Function *function, size_t parameter, UseQuestion question) {
  return !aliases_all_paths_from(function, 0, parameter, avoids_use, &question);
}

static bool tests_for_null(AliasPoint point, const Statement *statement) {
  return statement->kind == STATEMENT_BRANCH &&
         ((alias_held_by(point, statement->left) && operand_is_constant(statement->right, 0)) ||
          (alias_held_by(point, statement->right) && operand_is_constant(statement->left, 0)));
}

static bool compares_with_its_like(AliasPoint point, const Statement *statement) {
  return statement->kind == STATEMENT_BRANCH && statement->left.local != NO_INDEX &&
         statement->right.local != NO_INDEX &&
         alias_held_by(point, statement->left) != alias_held_by(point, statement->right);
}

static bool reads_link(AliasPoint point, const Statement *statement) {
  return statement->kind == STATEMENT_LOAD && alias_held_by(point, statement->left) &&
         is_link(statement->field);
}

// The address of a link may be used for either.
static bool links_in(AliasPoint point, const Statement *statement) {
  if (statement->kind == STATEMENT_STORE && alias_held_by(point, statement->right))
    return true;
  return (statement->kind == STATEMENT_STORE || statement->kind == STATEMENT_ADDRESS) &&
         alias_held_by(point, statement->left) && is_link(statement->field);
}

static bool is_freed(AliasPoint point, const Statement *statement) {
  return statement->kind == STATEMENT_FREE && alias_held_by(point, statement->left);
}

bool function_tests_for_null(const Function *function, size_t parameter) {
  return may_use(function, parameter, (UseQuestion){tests_for_null, 0});
}

static bool may_survive_null(const Function *function, size_t statement, size_t local,
                             size_t depth);

static PathVerdict faults_on_null(AliasPoint point, const Statement *statement, void *context) {
  const size_t depth = *(const size_t *)context;
  bool faults = statement->kind == STATEMENT_FAULT ||
                (statement->field && alias_held_by(point, statement->left));
  for (size_t i = 0; statement->kind == STATEMENT_CALL && i < statement->argument_count; i++)
    faults |= depth < MAX_DEPTH && alias_held_by(point, statement->arguments[i]) &&
              !may_survive_null(statement->callee, 0, 1 + i, depth + 1);
  if (faults)
    return PATH_PASSES;
  return statement_ends(statement) ? PATH_FAILS : PATH_GOES_ON;
}

static bool may_survive_null(const Function *function, size_t statement, size_t local,
                             size_t depth) {
  g_autofree bool *holds = g_new0(bool, function->local_count);
  holds[local] = true;
  return !aliases_all_paths((AliasPoint){function, statement, holds, true}, faults_on_null, &depth);
}

static bool expects_null(AliasPoint point, const Statement *statement) {
  return tests_for_null(point, statement) || is_freed(point, statement);
}

// Of the pointer that a local holds before this statement.
static bool allows_null(const Function *function, size_t statement, size_t local) {
  return !aliases_all_paths_from(function, statement, local, avoids_use,
                                 &(UseQuestion){expects_null, 0}) &&
         may_survive_null(function, statement, local, 0);
}

bool function_allows_null(const Function *function, size_t parameter) {
  return allows_null(function, 0, parameter);
}

// The pointer is loaded anew for each use, so only the first load on each path is judged.
static PathVerdict loads_what_must_not_be_null(AliasPoint point, const Statement *statement,
                                               G_GNUC_UNUSED void *context) {
  if (statement->kind != STATEMENT_LOAD || !alias_held_by(point, statement->left))
    return PATH_GOES_ON;
  return allows_null(point.function, statement->next, statement->target) ? PATH_FAILS : PATH_PASSES;
}

bool function_allows_null_behind(const Function *function, size_t parameter) {
  return !aliases_all_paths_from(function, 0, parameter, loads_what_must_not_be_null, NULL);
}

static bool stores_null(AliasPoint point, const Statement *statement) {
  return statement->kind == STATEMENT_STORE && alias_held_by(point, statement->left) &&
         operand_is_constant(statement->right, 0);
}

bool function_clears(const Function *function, size_t parameter) {
  return may_use(function, parameter, (UseQuestion){stores_null, 0});
}

bool function_compares_with_its_like(const Function *function, size_t parameter) {
  return may_use(function, parameter, (UseQuestion){compares_with_its_like, 0});
}

bool function_may_destroy(const Function *function, size_t parameter) {
  return may_use(function, parameter, (UseQuestion){is_freed, 0});
}

bool function_adopts(const Function *function, size_t parameter) {
  return may_use(function, parameter, (UseQuestion){links_in, 0}) &&
         !may_use(function, parameter, (UseQuestion){reads_link, 0}) &&
         !function_compares_with_its_like(function, parameter) &&
         !function_may_destroy(function, parameter);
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

// No call follows one that exits, or that comes to what is not supported.
static PathVerdict frees(AliasPoint point, const Statement *statement, void *question) {
  if ((statement->kind == STATEMENT_FREE && alias_held_by(point, statement->left)) ||
      ask_callee(point, statement, *(PointerQuestion *)question, false))
    return PATH_PASSES;
  return statement->kind == STATEMENT_RETURN ? PATH_FAILS : PATH_GOES_ON;
}

// The pointer is loaded anew for each use, so it cannot be followed. It is enough that one of those
// loads may be freed.
static bool loads_what_is_freed(AliasPoint point, const Statement *statement) {
  return statement->kind == STATEMENT_LOAD && alias_held_by(point, statement->left) &&
         !aliases_all_paths_from(point.function, statement->next, statement->target, avoids_use,
                                 &(UseQuestion){is_freed, 0});
}

bool function_destroys(const Function *function, size_t parameter, bool is_indirect) {
  if (is_indirect)
    return may_use(function, parameter, (UseQuestion){loads_what_is_freed, MAX_DEPTH});
  return function_may_destroy(function, parameter) &&
         aliases_all_paths_from(function, 0, parameter, frees, &(PointerQuestion){.test = frees});
}
