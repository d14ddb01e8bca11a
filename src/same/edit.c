#include "same/edit.h"

#include "base/each.h"
#include "ir/call_graph.h"

enum {
  MAX_STATEMENTS = 2000, // of a function in which an edit is looked for
  MAX_END_TRIES = 2000,
};

static size_t index_in(const Edit *edit, Side side, const Statement *statement) {
  return (size_t)(statement - edit->operation->method[side]->statements);
}

// Sets the flag of each statement that can run from `start` on, short of `stop`. It does not go on
// from a flag that is set already. Returns how many it has set.
static size_t flood(const Function *function, size_t start, const Statement *stop, bool *flags) {
  g_autoptr(GArray) pending = g_array_new(false, false, sizeof(size_t));
  g_array_append_val(pending, start);
  size_t count = 0;
  for (guint next = 0; next < pending->len; next++) {
    const size_t at = g_array_index(pending, size_t, next);
    if (flags[at] || &function->statements[at] == stop)
      continue;
    flags[at] = true;
    count++;
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    const size_t ways = statement_successors(&function->statements[at], successors);
    g_array_append_vals(pending, successors, (guint)ways);
  }
  return count;
}

// ---- Where the sides part

// Returns whether the edit has grown.
static bool begin_at(Edit *edit, StatementPair pair, const StatementPair *end) {
  const size_t before = edit->size;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    edit->size += flood(edit->operation->method[side], index_in(edit, side, pair.statement[side]),
                        end ? end->statement[side] : NULL, edit->has[side]);
  return edit->size > before;
}

static bool have_like_jumps(const Statement *a, const Statement *b) {
  return (a->next == NO_INDEX) == (b->next == NO_INDEX) &&
         (a->otherwise == NO_INDEX) == (b->otherwise == NO_INDEX) &&
         (a->handler == NO_INDEX) == (b->handler == NO_INDEX);
}

static bool is_event(const Statement *statement, G_GNUC_UNUSED const void *context) {
  return statement->kind == STATEMENT_OUTPUT || statement->kind == STATEMENT_DESTROY;
}

// A remainder must leave out what a common step prints on both sides, or on neither. A callee that
// one edit needs too would still print on that side, and so could make up for a difference.
static bool calls_for_events(const Statement *statement) {
  return statement->callee && call_graph_find(statement->callee, is_event, NULL);
}

static void add_successors(const Edit *edit, StatementPair pair, GArray *pending) {
  size_t successors[SIDE_COUNT][STATEMENT_MAX_SUCCESSORS], count = 0;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    count = statement_successors(pair.statement[side], successors[side]);
  for (size_t i = 0; i < count; i++) {
    StatementPair next;
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      next.statement[side] = &edit->operation->method[side]->statements[successors[side][i]];
    g_array_append_val(pending, next);
  }
}

// Each statement of Super gets one partner. Where it meets a second one, the sides part.
static void walk_in_step(Bisimulation *bisimulation, Edit *edit, const StatementPair *end) {
  const Function *const *methods = edit->operation->method;
  g_autofree const Statement **partners =
      g_new0(const Statement *, methods[SIDE_SUPER]->statement_count);
  g_autoptr(GArray) pending = g_array_new(false, false, sizeof(StatementPair));
  const StatementPair entries = {{methods[SIDE_SUPER]->statements, methods[SIDE_SUB]->statements}};
  g_array_append_val(pending, entries);
  for (guint next = 0; next < pending->len; next++) {
    const StatementPair pair = g_array_index(pending, StatementPair, next);
    const Statement *super = pair.statement[SIDE_SUPER], *sub = pair.statement[SIDE_SUB];
    const Statement **partner = &partners[index_in(edit, SIDE_SUPER, super)];
    if (*partner == sub)
      continue;
    const bool is_at_end =
        end && (super == end->statement[SIDE_SUPER] || sub == end->statement[SIDE_SUB]);
    if (*partner || is_at_end || !have_like_jumps(super, sub) || calls_for_events(super) ||
        !bisimulation_add_part(bisimulation, methods, edit->locals, steps_match, pair)) {
      begin_at(edit, pair, end);
      continue;
    }
    *partner = sub;
    g_array_append_val(edit->common, pair);
    add_successors(edit, pair, pending);
  }
}

// If a common step may also run within the edit on one side, both sides keep it. Their results
// would otherwise seem to differ.
static void even_out(Edit *edit, const StatementPair *end) {
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    FOR_EACH_VALUE (const StatementPair, pair, edit->common)
      for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
        if (edit->has[side][index_in(edit, side, pair->statement[side])])
          has_grown |= begin_at(edit, *pair, end);
  }
}

static bool match_signatures(const CodeComparison *comparison, G_GNUC_UNUSED StatementPair starts) {
  return signatures_match(comparison);
}

Edit *edit_find(Bisimulation *bisimulation, const Operation *operation, const StatementPair *end) {
  g_autoptr(Edit) edit = g_new(Edit, 1);
  *edit = (Edit){.operation = operation,
                 .locals = renaming_new(),
                 .common = g_array_new(false, false, sizeof(StatementPair))};
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    if (operation->method[side]->statement_count > MAX_STATEMENTS)
      return NULL;
    edit->has[side] = g_new0(bool, operation->method[side]->statement_count);
  }
  if (!bisimulation_add_part(bisimulation, operation->method, edit->locals, match_signatures,
                             (StatementPair){{NULL}}))
    return NULL;
  walk_in_step(bisimulation, edit, end);
  even_out(edit, end);
  return g_steal_pointer(&edit);
}

void edit_free(Edit *edit) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    g_free(edit->has[side]);
  renaming_free(edit->locals);
  g_array_unref(edit->common);
  g_free(edit);
}

// ---- Where they meet again

// A statement of the edit at which it might end.
typedef struct EndCandidate {
  const Statement *statement;
  size_t tail;  // how many statements can run from there on
  size_t saved; // how many of the edit's can run only through it
} EndCandidate;

// The nodes at hand must be alike at the end, and one that was just unlinked often is not. So the
// end comes after the statements that use it up. They would matter to the proof anyway.
static bool handles_nodes(const Statement *statement) {
  return statement->kind == STATEMENT_FREE || statement->kind == STATEMENT_NEW ||
         (statement->kind == STATEMENT_LOAD && field_node(statement->field)) ||
         (statement->field && type_is_pointer(statement->field->type)) ||
         (statement->kind == STATEMENT_COPY && type_is_pointer(statement->left.type));
}

static GArray *list_end_candidates(const Edit *edit, Side side) {
  const Function *method = edit->operation->method[side];
  const size_t count = method->statement_count;
  GArray *candidates = g_array_new(false, false, sizeof(EndCandidate));
  for (size_t i = 0; i < count; i++) {
    const Statement *statement = &method->statements[i];
    if (!edit->has[side][i] || statement_ends(statement) || handles_nodes(statement))
      continue;
    g_autofree bool *after = g_new0(bool, count);
    g_autofree bool *without = g_new0(bool, count);
    const EndCandidate candidate = {statement, flood(method, i, NULL, after),
                                    count - flood(method, 0, statement, without)};
    g_array_append_val(candidates, candidate);
  }
  return candidates;
}

bool edit_find_end(Bisimulation *bisimulation, const Edit *edit, StatementPair *end) {
  g_autoptr(GArray) in_super = list_end_candidates(edit, SIDE_SUPER);
  g_autoptr(GArray) in_sub = list_end_candidates(edit, SIDE_SUB);
  size_t most_saved = 0, tries = 0;
  FOR_EACH_VALUE (const EndCandidate, super, in_super)
    FOR_EACH_VALUE (const EndCandidate, sub, in_sub) {
      const StatementPair pair = {{super->statement, sub->statement}};
      if (super->tail == sub->tail && super->saved + sub->saved > most_saved &&
          tries++ < MAX_END_TRIES &&
          bisimulation_allows_tails(bisimulation, edit->operation->method, pair)) {
        most_saved = super->saved + sub->saved;
        *end = pair;
      }
    }
  return most_saved > 0;
}

// ---- What the parts do

bool edit_assigns(const Edit *edit, Side side, size_t local) {
  FOR_EACH_STATEMENT (const Statement, statement, edit->operation->method[side])
    if (edit->has[side][index_in(edit, side, statement)] &&
        (statement->target == local || statement->caught == local))
      return true;
  return false;
}

// Super's common steps. If one is a call, it is taken to run any function of the bisimulation.
static GPtrArray *common_statements(const Bisimulation *bisimulation, const Edit *edit) {
  GPtrArray *statements = g_ptr_array_new();
  bool calls = false;
  FOR_EACH_VALUE (const StatementPair, pair, edit->common) {
    g_ptr_array_add(statements, (gpointer)pair->statement[SIDE_SUPER]);
    calls |= pair->statement[SIDE_SUPER]->kind == STATEMENT_CALL;
  }
  FOR_EACH_VALUE (const FunctionPair, pair, bisimulation->functions)
    if (calls)
      FOR_EACH_STATEMENT (Statement, statement, pair->function[SIDE_SUPER])
        g_ptr_array_add(statements, statement);
  return statements;
}

GPtrArray *edit_fresh_fields(const Bisimulation *bisimulation, const Edit *edit) {
  g_autoptr(GPtrArray) statements = common_statements(bisimulation, edit);
  g_autoptr(GHashTable) created = g_hash_table_new(NULL, NULL);
  FOR_EACH (const Statement, statement, statements)
    if (statement->kind == STATEMENT_NEW && statement->record->is_node)
      g_hash_table_add(created, (gpointer)statement->record);
  GPtrArray *fields = g_ptr_array_new();
  FOR_EACH (const Statement, statement, statements)
    if (statement->kind == STATEMENT_STORE &&
        g_hash_table_contains(created, statement->field->record))
      g_ptr_array_add(fields, (gpointer)statement->field);
  return fields;
}
