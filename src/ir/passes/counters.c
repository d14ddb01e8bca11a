// An int that only takes steps of one is a candidate. Then each kind of loop that can take too many
// of them marks its steps as *idle*, and those are checked like any other arithmetic.
#include "ir/passes/counters.h"

#include "base/each.h"
#include "ir/call_graph.h"
#include "ir/passes/counter_analysis.h"

enum { SMALL_CONSTANT = 1 << 16 };

bool flow_reaches(const ValueFlow *flow, const Function *function, Operand operand) {
  if (operand.local == NO_INDEX)
    return operand.constant < -flow->largest_constant || operand.constant > flow->largest_constant;
  return g_hash_table_contains(flow->holders, &function->locals[operand.local]);
}

bool is_counter(const CounterAnalysis *analysis, const Function *function, Operand operand) {
  return !flow_reaches(&analysis->arbitrary, function, operand);
}

const Operand *stepped_operand(const Statement *statement) {
  if (statement->op == OPERATOR_ADD && operand_is_constant(statement->left, 1))
    return &statement->right;
  return statement->op <= OPERATOR_SUBTRACT && operand_is_constant(statement->right, 1)
             ? &statement->left
             : NULL;
}

// ---- Which ints are counters

static void receive(ValueFlow *flow, const void *holder, bool is_reached) {
  if (is_reached && holder)
    flow->has_grown |= g_hash_table_add(flow->holders, (gpointer)holder);
}

void flow_follow(ValueFlow *flow, const Function *function, const Statement *statement,
                 bool is_source) {
  const Local *target = statement->target == NO_INDEX ? NULL : &function->locals[statement->target];
  if (statement->kind == STATEMENT_COPY || statement->kind == STATEMENT_CONVERT)
    receive(flow, target, flow_reaches(flow, function, statement->left));
  else if (statement->kind == STATEMENT_RETURN)
    receive(flow, function, flow_reaches(flow, function, statement->left));
  else if (statement->kind == STATEMENT_STORE)
    receive(flow, statement->field, flow_reaches(flow, function, statement->right));
  else if (statement->kind == STATEMENT_LOAD)
    receive(flow, target, g_hash_table_contains(flow->holders, statement->field));
  else if (statement->kind == STATEMENT_CALL)
    receive(flow, target, g_hash_table_contains(flow->holders, statement->callee));
  else
    receive(flow, target, is_source);
  for (size_t i = 0; statement->kind == STATEMENT_CALL && i < statement->argument_count; i++)
    receive(flow, &statement->callee->locals[1 + i],
            flow_reaches(flow, function, statement->arguments[i]));
}

static void follow_both(CounterAnalysis *analysis, const Function *function,
                        const Statement *statement) {
  const bool computes = statement->kind == STATEMENT_ARITHMETIC;
  const Operand *stepped = computes ? stepped_operand(statement) : NULL;
  flow_follow(&analysis->arbitrary, function, statement,
              !stepped || !is_counter(analysis, function, *stepped));
  flow_follow(&analysis->computed, function, statement, computes);
}

static void find_counters(CounterAnalysis *analysis, const Program *program) {
  FOR_EACH (const Function, function, program->functions)
    for (size_t i = 1; function->is_driver && i <= function->parameter_count; i++)
      receive(&analysis->arbitrary, &function->locals[i], true);
  do {
    analysis->arbitrary.has_grown = analysis->computed.has_grown = false;
    FOR_EACH (const Function, function, program->functions)
      for (size_t i = 0; i < function->statement_count; i++)
        follow_both(analysis, function, &function->statements[i]);
  } while (analysis->arbitrary.has_grown || analysis->computed.has_grown);
}

// ---- Loops that meet no node. `for (i = 0; i <= n; i++)` counts neither nodes nor calls, and a
// single call with the greatest n makes it overflow.

static bool meets_node(const Statement *statement, G_GNUC_UNUSED const void *context) {
  if (statement->kind == STATEMENT_LOAD)
    return field_node(statement->field) && type_is_node(statement->field->type);
  return statement->kind == STATEMENT_NEW && statement->record->is_node;
}

bool *find_later(const Function *function, const bool *stops, size_t start) {
  bool *seen = g_new0(bool, function->statement_count);
  g_autofree size_t *pending = g_new(size_t, function->statement_count + 1);
  size_t count = 0;
  for (pending[count++] = start; count > 0;) {
    const size_t at = pending[--count];
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    for (size_t i = stops[at] ? 0 : statement_successors(&function->statements[at], successors);
         i-- > 0;)
      if (!seen[successors[i]]) {
        seen[successors[i]] = true;
        pending[count++] = successors[i];
      }
  }
  return seen;
}

bool can_follow(const Function *function, const bool *stops, size_t start, size_t end) {
  g_autofree bool *later = find_later(function, stops, start);
  return later[end];
}

bool comes_to(const Function *function, const bool *stops, size_t statement) {
  return statement == 0 || can_follow(function, stops, 0, statement);
}

// Whether between two runs of the statement in one call there is always a step along a link, and a
// test of a node that may end the walk.
static bool follows_links(const Function *function, size_t statement) {
  g_autofree bool *tests = g_new(bool, function->statement_count);
  g_autofree bool *moves = g_new(bool, function->statement_count);
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    tests[i] = at->kind == STATEMENT_BRANCH && type_is_node(at->left.type) &&
               function->statements[at->next].kind != STATEMENT_FAULT &&
               function->statements[at->otherwise].kind != STATEMENT_FAULT;
    moves[i] = meets_node(at, NULL);
  }
  if (can_follow(function, tests, statement, statement) ||
      can_follow(function, moves, statement, statement))
    return false;
  return function->is_driver ||
         (!comes_to(function, tests, statement) && !comes_to(function, moves, statement));
}

// By statement, whether it can run between two runs of this one. A function that is no driver may
// be recursive. The caller frees the array.
static bool *find_round(const Function *function, size_t statement) {
  g_autofree bool *stops = g_new0(bool, function->statement_count);
  bool *round = find_loop(function, stops, statement);
  for (size_t i = 0; !function->is_driver && i < function->statement_count; i++)
    round[i] = true;
  return round;
}

// Another int that moves could keep the loop going round a ring.
bool step_walks_nodes(const Program *program, const Function *function, size_t statement) {
  g_autofree bool *round = find_round(function, statement);
  for (size_t i = 0; i < function->statement_count; i++)
    if (round[i] && i != statement && function->statements[i].kind == STATEMENT_ARITHMETIC)
      return false;
  g_autoptr(GHashTable) arbitrary = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) computed = g_hash_table_new(NULL, NULL);
  CounterAnalysis analysis = {.arbitrary = {arbitrary, SMALL_CONSTANT, false},
                              .computed = {computed, INT64_MAX, false}};
  find_counters(&analysis, program);
  return follows_links(function, statement) &&
         !step_counts_again(&analysis, program, function, statement);
}

bool step_is_in_tested_loop(const Function *function, size_t statement) {
  g_autofree bool *round = find_round(function, statement);
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    if (round[i] && (at->kind == STATEMENT_CALL ||
                     (at->kind == STATEMENT_BRANCH && at->left.type.kind == TYPE_INT)))
      return true;
  }
  return false;
}

// Adds to `idle` the arithmetic Statements, and the Functions, that such a loop or recursion runs.
static void find_idle_loops(const Function *function, GHashTable *idle) {
  g_autofree bool *meets = g_new(bool, function->statement_count);
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    meets[i] = at->kind == STATEMENT_CALL ? call_graph_find(at->callee, meets_node, NULL) != NULL
                                          : meets_node(at, NULL);
  }
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    if (at->kind == STATEMENT_ARITHMETIC && can_follow(function, meets, i, i))
      g_hash_table_add(idle, (gpointer)at);
    if (at->kind != STATEMENT_CALL || meets[i])
      continue;
    g_autoptr(GPtrArray) callees = call_graph_from(at->callee);
    if (g_ptr_array_find(callees, function, NULL) || can_follow(function, meets, i, i))
      FOR_EACH (Function, callee, callees)
        g_hash_table_add(idle, callee);
  }
}

// ---- Loops that run as often as an arbitrary int says. `for (i = 0; i <= n; i++) p = p->next`
// overflows on a ring of one node. In such a loop, only a new node is sure to be another one.

enum { MOST_CALL_DEPTH = 4 };

static bool is_throw(const Statement *at, G_GNUC_UNUSED const void *context) {
  return at->kind == STATEMENT_THROW;
}

bool may_leave(const Statement *at) {
  if (at->kind != STATEMENT_CALL)
    return at->kind == STATEMENT_RETURN || at->kind == STATEMENT_THROW;
  return at->handler == NO_INDEX && call_graph_find(at->callee, is_throw, NULL);
}

static bool always_allocates(const Function *function, int depth) {
  if (depth > MOST_CALL_DEPTH || function->statement_count == 0)
    return false;
  g_autofree bool *allocates = find_allocations(function, depth);
  g_autofree bool *before = find_later(function, allocates, 0);
  for (size_t i = 0; i < function->statement_count; i++)
    if ((i == 0 || before[i]) && !allocates[i] && may_leave(&function->statements[i]))
      return false;
  return true;
}

bool *find_allocations(const Function *function, int depth) {
  bool *allocates = g_new(bool, function->statement_count);
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    allocates[i] = at->kind == STATEMENT_CALL ? always_allocates(at->callee, depth + 1)
                                              : at->kind == STATEMENT_NEW && at->record->is_node;
  }
  return allocates;
}

// Whether it compares an int that moves, and not just counters.
static bool tests_progress(const CounterAnalysis *analysis, const Function *function,
                           const Statement *at) {
  return at->kind == STATEMENT_BRANCH && at->left.type.kind == TYPE_INT &&
         !(is_counter(analysis, function, at->left) && is_counter(analysis, function, at->right)) &&
         (flow_reaches(&analysis->computed, function, at->left) ||
          flow_reaches(&analysis->computed, function, at->right));
}

static bool runs_progress_test(const CounterAnalysis *analysis, const Function *function,
                               const Statement *at) {
  if (at->kind != STATEMENT_CALL)
    return tests_progress(analysis, function, at);
  g_autoptr(GPtrArray) callees = call_graph_from(at->callee);
  FOR_EACH (const Function, callee, callees)
    for (size_t i = 0; i < callee->statement_count; i++)
      if (tests_progress(analysis, callee, &callee->statements[i]))
        return true;
  return false;
}

static bool wraps_soon(Type type) {
  return type.overflow == OVERFLOW_WRAPS && type.bits <= COUNTER_BITS;
}

// An int that wraps comes round to any goal, so only a test of a pointer can end its loop sooner.
static bool may_wrap_to_goal(const Function *function, const bool *stops, size_t step) {
  if (!wraps_soon(function->statements[step].left.type))
    return false;
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    if (at->kind == STATEMENT_BRANCH && type_is_node(at->left.type) &&
        can_follow(function, stops, i, step) &&
        (can_follow(function, stops, step, i) || !can_follow(function, stops, step, step)))
      return false;
  }
  return true;
}

// In a loop with `if (i == index) break`, i++ can overflow only if i has missed the index, and then
// it is something else that ends the loop.
static bool steps_until_equal(const Function *function, const bool *stops, size_t step,
                              size_t test) {
  const Statement *at = &function->statements[step], *branch = &function->statements[test];
  if (at->kind != STATEMENT_ARITHMETIC || branch->kind != STATEMENT_BRANCH ||
      branch->op >= OPERATOR_LESS)
    return false;
  const Statement *next = &function->statements[at->next];
  const size_t moved =
      next->kind == STATEMENT_COPY && next->left.local == at->target ? next->target : at->target;
  const size_t if_equal = branch->op == OPERATOR_EQUAL ? branch->next : branch->otherwise;
  return (moved == branch->left.local || moved == branch->right.local) && if_equal != step &&
         !can_follow(function, stops, if_equal, step);
}

void make_idle(const Statement *at, GHashTable *idle) {
  if (at->kind == STATEMENT_ARITHMETIC)
    g_hash_table_add(idle, (gpointer)at);
  if (at->kind != STATEMENT_CALL)
    return;
  g_autoptr(GPtrArray) callees = call_graph_from(at->callee);
  FOR_EACH (Function, callee, callees)
    g_hash_table_add(idle, callee);
}

static void note_step_on_int(CounterAnalysis *analysis, const Function *function, const bool *stops,
                             size_t step, bool ends_if_equal) {
  if (ends_if_equal && !may_wrap_to_goal(function, stops, step))
    g_hash_table_add(analysis->aimed, &function->statements[step]);
  else
    make_idle(&function->statements[step], analysis->idle);
}

static void find_loops_on_ints(CounterAnalysis *analysis, const Function *function) {
  for (size_t test = 0; test < function->statement_count; test++) {
    if (!runs_progress_test(analysis, function, &function->statements[test]))
      continue;
    g_autofree bool *stops = find_allocations(function, 0);
    g_autofree bool *later = find_later(function, stops, test);
    for (size_t i = 0; later[test] && i < function->statement_count; i++)
      if (later[i] && can_follow(function, stops, i, test))
        note_step_on_int(analysis, function, stops, i, steps_until_equal(function, stops, i, test));
  }
}

// ---- Recursion that goes as deep as an arbitrary int says. It may go round a ring too.

bool recurses(const Function *function, const Statement *at) {
  g_autoptr(GPtrArray) callees = at->kind == STATEMENT_CALL ? call_graph_from(at->callee) : NULL;
  return callees && g_ptr_array_find(callees, function, NULL);
}

// As steps_until_equal, for `get(p->next, i + 1, index)`.
static bool passes_until_equal(const Function *function, const bool *stops, size_t step) {
  const Statement *at = &function->statements[step];
  const Operand *moved = at->kind == STATEMENT_ARITHMETIC ? stepped_operand(at) : NULL;
  FOR_EACH_STATEMENT (const Statement, test, function) {
    if (!moved || test->kind != STATEMENT_BRANCH || test->op >= OPERATOR_LESS ||
        (moved->local != test->left.local && moved->local != test->right.local))
      continue;
    const size_t if_equal = test->op == OPERATOR_EQUAL ? test->next : test->otherwise;
    if (test->left.local != NO_INDEX && test->right.local != NO_INDEX && if_equal != step &&
        moved->local <= function->parameter_count &&
        can_follow(function, stops, (size_t)(test - function->statements), step) &&
        !can_follow(function, stops, if_equal, step))
      return true;
  }
  return false;
}

// What runs at each level is what comes before or after the call, and not the base case.
static void find_recursion_on_ints(CounterAnalysis *analysis, const Function *function) {
  for (size_t call = 0; call < function->statement_count; call++) {
    const Statement *at = &function->statements[call];
    if (!recurses(function, at) || !runs_progress_test(analysis, function, at))
      continue;
    g_autofree bool *stops = find_allocations(function, 0);
    stops[call] = false;
    g_autofree bool *later = find_later(function, stops, call);
    for (size_t i = 0; i < function->statement_count; i++)
      if ((later[i] || can_follow(function, stops, i, call)) &&
          !recurses(function, &function->statements[i]))
        note_step_on_int(analysis, function, stops, i, passes_until_equal(function, stops, i));
  }
}

// ---- What idle steps leave. After `for (i = 0; i < n; i++)`, i may be as large as n.

static bool is_idle(const CounterAnalysis *analysis, const Function *function,
                    const Statement *at) {
  return at->kind == STATEMENT_ARITHMETIC && (g_hash_table_contains(analysis->idle, at) ||
                                              g_hash_table_contains(analysis->idle, function));
}

// An unsigned int stops at zero.
static void follow_driven(ValueFlow flows[2], const Function *function, const Statement *at,
                          bool drives) {
  const Operand *stepped = at->kind == STATEMENT_ARITHMETIC ? stepped_operand(at) : NULL;
  for (int up = 0; up <= 1; up++)
    flow_follow(&flows[up], function, at,
                stepped && ((drives && (at->op == OPERATOR_ADD) == up &&
                             (up || !stepped->type.is_unsigned)) ||
                            flow_reaches(&flows[up], function, *stepped)));
}

static void find_driven(const CounterAnalysis *analysis, const Program *program, ValueFlow flows[2],
                        bool by_aimed_steps) {
  do {
    flows[0].has_grown = flows[1].has_grown = false;
    FOR_EACH (const Function, function, program->functions)
      FOR_EACH_STATEMENT (const Statement, at, function)
        follow_driven(flows, function, at,
                      is_idle(analysis, function, at) ||
                          (by_aimed_steps && g_hash_table_contains(analysis->aimed, at)));
  } while (flows[0].has_grown || flows[1].has_grown);
}

// Whether the assumption, or the type of a counter, says that it fits an int of 32 bits.
static bool is_count(const CounterAnalysis *analysis, const Function *function, Operand operand) {
  return is_counter(analysis, function, operand) &&
         (operand.type.bits + operand.type.is_unsigned <= COUNTER_BITS ||
          !(flow_reaches(&analysis->far[0], function, operand) ||
            flow_reaches(&analysis->far[1], function, operand)));
}

// ---- The result

static bool *find_counting(const CounterAnalysis *analysis, const Function *function) {
  bool *counts = g_new0(bool, function->statement_count);
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *statement = &function->statements[i];
    const Operand *stepped = stepped_operand(statement);
    const ValueFlow *too_far =
        g_hash_table_contains(analysis->aimed, statement) ? analysis->driven : analysis->far;
    if (statement->kind == STATEMENT_FREE)
      counts[i] = g_hash_table_contains(analysis->frees, statement);
    else if (statement->kind == STATEMENT_CONVERT)
      counts[i] = is_count(analysis, function, statement->left);
    else if (statement->kind == STATEMENT_ARITHMETIC && stepped)
      counts[i] = !is_idle(analysis, function, statement) &&
                  is_counter(analysis, function, *stepped) &&
                  !flow_reaches(&too_far[statement->op == OPERATOR_ADD], function, *stepped);
  }
  return counts;
}

static bool *find_removing(const CounterAnalysis *analysis, const Function *function) {
  bool *removes = g_new(bool, function->statement_count);
  for (size_t i = 0; i < function->statement_count; i++)
    removes[i] = g_hash_table_contains(analysis->removals, &function->statements[i]);
  return removes;
}

static bool *find_wrapping(const CounterAnalysis *analysis, const Function *function) {
  bool *wraps = g_new(bool, function->statement_count);
  FOR_EACH_STATEMENT (const Statement, at, function)
    wraps[at - function->statements] =
        g_hash_table_contains(analysis->aimed, at) && wraps_soon(at->left.type);
  return wraps;
}

static bool *find_counts(const CounterAnalysis *analysis, const Function *function) {
  bool *counts = g_new(bool, function->local_count);
  for (size_t x = 0; x < function->local_count; x++)
    counts[x] = is_count(analysis, function, operand_local(function, x));
  return counts;
}

static void counters_free(gpointer data) {
  Counters *counters = data;
  g_free(counters->is_counting);
  g_free(counters->is_removing);
  g_free(counters->may_wrap);
  g_free(counters->is_count);
  g_free(counters);
}

static GHashTable *add_set(GPtrArray *owner) {
  GHashTable *set = g_hash_table_new(NULL, NULL);
  g_ptr_array_add(owner, set);
  return set;
}

GPtrArray *counters_find(const Program *program) {
  g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
  CounterAnalysis analysis = {.arbitrary = {add_set(sets), SMALL_CONSTANT, false},
                              .computed = {add_set(sets), INT64_MAX, false},
                              .idle = add_set(sets),
                              .aimed = add_set(sets),
                              .frees = add_set(sets),
                              .removals = add_set(sets)};
  for (int up = 0; up <= 1; up++) {
    analysis.driven[up] = (ValueFlow){add_set(sets), INT64_MAX, false};
    analysis.far[up] = (ValueFlow){add_set(sets), INT64_MAX, false};
  }
  find_counters(&analysis, program);
  FOR_EACH (const Function, function, program->functions) {
    find_idle_loops(function, analysis.idle);
    find_loops_on_ints(&analysis, function);
    find_recursion_on_ints(&analysis, function);
  }
  find_repeated_counts(&analysis, program);
  find_driven(&analysis, program, analysis.driven, false);
  find_driven(&analysis, program, analysis.far, true);
  GPtrArray *all = g_ptr_array_new_with_free_func(counters_free);
  FOR_EACH (const Function, function, program->functions) {
    Counters *counters = g_new(Counters, 1);
    *counters = (Counters){find_counting(&analysis, function), find_removing(&analysis, function),
                           find_wrapping(&analysis, function), find_counts(&analysis, function)};
    g_ptr_array_add(all, counters);
  }
  return all;
}
