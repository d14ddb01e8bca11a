// A forward data-flow analysis in each function, repeated until no more fields are found.
#include "ir/passes/unset_analysis.h"

#include "base/each.h"
#include "ir/aliases.h"

#include <string.h>

// ---- New blocks. Most are filled at once, and those need no flags.

typedef struct FieldWatch {
  const Field *field;
  bool has_escaped; // the block's address has been stored, so any pointer may lead there
} FieldWatch;

static PathVerdict fills_field(AliasPoint point, const Statement *statement, void *context) {
  const FieldWatch *watch = context;
  const bool is_here = alias_held_by(point, statement->left);
  if (statement->kind == STATEMENT_STORE && is_here && statement->field == watch->field)
    return PATH_PASSES;
  if (statement->kind == STATEMENT_STORE && alias_held_by(point, statement->right) &&
      !watch->has_escaped)
    return aliases_all_paths(point, fills_field, &(FieldWatch){watch->field, true}) ? PATH_PASSES
                                                                                    : PATH_FAILS;
  bool is_exposed = is_here || watch->has_escaped;
  for (size_t i = 0; i < statement->argument_count; i++)
    is_exposed |= alias_held_by(point, statement->arguments[i]);
  const bool may_load = (statement->kind == STATEMENT_LOAD && statement->field == watch->field) ||
                        statement->kind == STATEMENT_CALL || statement->kind == STATEMENT_RETURN ||
                        statement->kind == STATEMENT_THROW;
  return is_exposed && may_load ? PATH_FAILS : PATH_GOES_ON;
}

bool creation_leaves_unset(const Function *function, const Statement *creation,
                           const Field *field) {
  return operand_is_constant(creation->right, VALUE_UNSET) &&
         !aliases_all_paths_from(function, creation->next, creation->target, fills_field,
                                 &(FieldWatch){field, false});
}

// ---- Locals

bool statement_tests_unset(const Statement *statement) {
  return statement->kind == STATEMENT_BRANCH && operand_is_constant(statement->right, VALUE_UNSET);
}

bool operand_may_be_unset(Operand operand, const bool *row) {
  return operand.local == NO_INDEX ? operand_is_constant(operand, VALUE_UNSET) : row[operand.local];
}

bool result_may_be_unset(const Statement *statement, const bool *row, GHashTable *fields) {
  if (statement->kind == STATEMENT_COPY)
    return operand_may_be_unset(statement->left, row);
  return statement->kind == STATEMENT_LOAD && g_hash_table_contains(fields, statement->field);
}

// Whether this way out of the statement is taken just if its left operand is unset, or set.
static bool leaves_test(const Statement *statement, size_t to, bool if_unset) {
  return statement_tests_unset(statement) && statement->next != statement->otherwise &&
         (to == statement->next) == ((statement->op == OPERATOR_EQUAL) == if_unset);
}

// Returns whether the successor's row grew, or it is now reached.
static bool flow_to(const Function *function, bool *rows, bool *reached, size_t from, size_t to,
                    GHashTable *fields) {
  const Statement *statement = &function->statements[from];
  const bool *before = &rows[from * function->local_count];
  bool *after = &rows[to * function->local_count];
  if (leaves_test(statement, to, true) && !operand_may_be_unset(statement->left, before))
    return false;
  const bool shows_set = leaves_test(statement, to, false);
  bool has_grown = !reached[to];
  reached[to] = true;
  for (size_t local = 0; local < function->local_count; local++) {
    const bool is_unset = local == statement->target && to != statement->handler
                              ? result_may_be_unset(statement, before, fields)
                              : before[local] && !(shows_set && local == statement->left.local);
    has_grown |= is_unset && !after[local];
    after[local] |= is_unset;
  }
  return has_grown;
}

// What only an unset value leads to must not count, or a copy of a pointer would make one.
bool *unset_locals(const Function *function, GHashTable *fields) {
  bool *rows = g_new0(bool, function->statement_count * function->local_count);
  g_autofree bool *reached = g_new0(bool, function->statement_count);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (size_t i = 0; i < function->statement_count; i++) {
      size_t successors[STATEMENT_MAX_SUCCESSORS];
      size_t j =
          i == 0 || reached[i] ? statement_successors(&function->statements[i], successors) : 0;
      while (j-- > 0)
        has_grown |=
            flow_to(function, rows, reached, i, successors[j], fields) && successors[j] <= i;
    }
  }
  return rows;
}

// ---- Fields

static void add_fields_of_new_blocks(const Function *function, GHashTable *fields) {
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *statement = &function->statements[i];
    if (statement->kind == STATEMENT_NEW)
      FOR_EACH (Field, field, statement->record->fields)
        if (!g_hash_table_contains(fields, field) &&
            creation_leaves_unset(function, statement, field))
          g_hash_table_add(fields, field);
  }
}

static void add_stored_fields(const Function *function, GHashTable *fields) {
  g_autofree bool *rows = unset_locals(function, fields);
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *statement = &function->statements[i];
    if (statement->kind == STATEMENT_STORE &&
        operand_may_be_unset(statement->right, &rows[i * function->local_count]))
      g_hash_table_add(fields, (gpointer)statement->field);
  }
}

GHashTable *unset_fields(const Program *program) {
  GHashTable *fields = g_hash_table_new(NULL, NULL);
  FOR_EACH (const Function, function, program->functions)
    add_fields_of_new_blocks(function, fields);
  guint known = 0;
  do {
    known = g_hash_table_size(fields);
    FOR_EACH (const Function, function, program->functions)
      add_stored_fields(function, fields);
  } while (known < g_hash_table_size(fields));
  return fields;
}
