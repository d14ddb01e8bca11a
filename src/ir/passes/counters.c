// An int that only takes steps of one is a candidate. Then each kind of loop that can take too many
// of them marks its steps as *idle*, and those are checked like any other arithmetic.
#include "ir/passes/counters.h"

#include "base/each.h"
#include "ir/call_graph.h"

#include <string.h>

enum { SMALL_CONSTANT = 1 << 16 };

// The holders that a kind of value reaches: Locals, Fields, and Functions for their results.
typedef struct ValueFlow {
  GHashTable *holders;
  int64_t largest_constant; // all beyond it are of that kind
  bool has_grown;
} ValueFlow;

typedef struct CounterAnalysis {
  ValueFlow arbitrary;  // what is no counter
  ValueFlow computed;   // the results of arithmetic
  GHashTable *idle;     // see find_idle_loops
  GHashTable *frees;    // the Statements that a counter counts
  GHashTable *removals; // see Counters.is_removing
  ValueFlow driven[2];  // counters that idle steps may have taken far down, and far up
} CounterAnalysis;

static bool reaches(const ValueFlow *flow, const Function *function, Operand operand) {
  if (operand.local == NO_INDEX)
    return operand.constant < -flow->largest_constant || operand.constant > flow->largest_constant;
  return g_hash_table_contains(flow->holders, &function->locals[operand.local]);
}

static bool is_counter(const CounterAnalysis *analysis, const Function *function, Operand operand) {
  return !reaches(&analysis->arbitrary, function, operand);
}

// The operand that a statement moves by one, or NULL.
static const Operand *stepped_operand(const Statement *statement) {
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

// `is_source` says whether a statement that passes no value on makes one of the flow's kind.
static void follow(ValueFlow *flow, const Function *function, const Statement *statement,
                   bool is_source) {
  const Local *target = statement->target == NO_INDEX ? NULL : &function->locals[statement->target];
  if (statement->kind == STATEMENT_COPY || statement->kind == STATEMENT_CONVERT)
    receive(flow, target, reaches(flow, function, statement->left));
  else if (statement->kind == STATEMENT_RETURN)
    receive(flow, function, reaches(flow, function, statement->left));
  else if (statement->kind == STATEMENT_STORE)
    receive(flow, statement->field, reaches(flow, function, statement->right));
  else if (statement->kind == STATEMENT_LOAD)
    receive(flow, target, g_hash_table_contains(flow->holders, statement->field));
  else if (statement->kind == STATEMENT_CALL)
    receive(flow, target, g_hash_table_contains(flow->holders, statement->callee));
  else
    receive(flow, target, is_source);
  for (size_t i = 0; statement->kind == STATEMENT_CALL && i < statement->argument_count; i++)
    receive(flow, &statement->callee->locals[1 + i],
            reaches(flow, function, statement->arguments[i]));
}

static void follow_both(CounterAnalysis *analysis, const Function *function,
                        const Statement *statement) {
  const bool computes = statement->kind == STATEMENT_ARITHMETIC;
  const Operand *stepped = computes ? stepped_operand(statement) : NULL;
  follow(&analysis->arbitrary, function, statement,
         !stepped || !is_counter(analysis, function, *stepped));
  follow(&analysis->computed, function, statement, computes);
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

// By statement, whether it can run after `start` with none of `stops` in between. The caller frees
// it. Nothing runs after a `start` that is a stop itself.
static bool *find_later(const Function *function, const bool *stops, size_t start) {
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

static bool can_follow(const Function *function, const bool *stops, size_t start, size_t end) {
  g_autofree bool *later = find_later(function, stops, start);
  return later[end];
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

// By statement, whether it is sure to make a node. The caller frees it.
static bool *find_allocations(const Function *function, int depth);

static bool always_allocates(const Function *function, int depth) {
  if (depth > MOST_CALL_DEPTH || function->statement_count == 0)
    return false;
  g_autofree bool *allocates = find_allocations(function, depth);
  g_autofree bool *before = find_later(function, allocates, 0);
  for (size_t i = 0; i < function->statement_count; i++)
    if ((i == 0 || before[i]) && function->statements[i].kind == STATEMENT_RETURN)
      return false;
  return true;
}

static bool *find_allocations(const Function *function, int depth) {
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
         (reaches(&analysis->computed, function, at->left) ||
          reaches(&analysis->computed, function, at->right));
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

static void make_idle(const Statement *at, GHashTable *idle) {
  if (at->kind == STATEMENT_ARITHMETIC)
    g_hash_table_add(idle, (gpointer)at);
  if (at->kind != STATEMENT_CALL)
    return;
  g_autoptr(GPtrArray) callees = call_graph_from(at->callee);
  FOR_EACH (Function, callee, callees)
    g_hash_table_add(idle, callee);
}

static void find_loops_on_ints(CounterAnalysis *analysis, const Function *function) {
  for (size_t test = 0; test < function->statement_count; test++) {
    if (!runs_progress_test(analysis, function, &function->statements[test]))
      continue;
    g_autofree bool *stops = find_allocations(function, 0);
    g_autofree bool *later = find_later(function, stops, test);
    for (size_t i = 0; later[test] && i < function->statement_count; i++)
      if (later[i] && can_follow(function, stops, i, test) &&
          !steps_until_equal(function, stops, i, test))
        make_idle(&function->statements[i], analysis->idle);
  }
}

// ---- Recursion that goes as deep as an arbitrary int says. It may go round a ring too.

static bool recurses(const Function *function, const Statement *at) {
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
    for (size_t i = 0; i < function->statement_count; i++) {
      if (!(later[i] || can_follow(function, stops, i, call)) ||
          recurses(function, &function->statements[i]) || passes_until_equal(function, stops, i))
        continue;
      make_idle(&function->statements[i], analysis->idle);
    }
  }
}

// ---- Counts that meet the same nodes again. With 65536 nodes, the number of their pairs
// overflows. So does a total of the nodes that each of so many calls has walked past.

// Adds the holders that the values of these can come to, by any steps.
static void spread_steps(const Program *program, GHashTable *holders) {
  for (ValueFlow flow = {holders, INT64_MAX, true}; flow.has_grown;) {
    flow.has_grown = false;
    FOR_EACH (const Function, function, program->functions)
      FOR_EACH_STATEMENT (const Statement, at, function) {
        const Operand *stepped = at->kind == STATEMENT_ARITHMETIC ? stepped_operand(at) : NULL;
        follow(&flow, function, at, stepped && reaches(&flow, function, *stepped));
      }
  }
}

static bool holds(GHashTable *holders, const Function *function, size_t local) {
  return local != NO_INDEX && g_hash_table_contains(holders, &function->locals[local]);
}

// Whether the function can run from its start to this statement, with none of `stops` before it.
static bool comes_to(const Function *function, const bool *stops, size_t statement) {
  return statement == 0 || can_follow(function, stops, 0, statement);
}

static bool lies_on_way_through(const Function *function, const bool *stops, size_t statement) {
  g_autofree bool *later = find_later(function, stops, statement);
  for (size_t i = 0; i < function->statement_count; i++)
    if (later[i] && function->statements[i].kind == STATEMENT_RETURN)
      return comes_to(function, stops, statement);
  return false;
}

// Whether it can run again and again in one call of the client, with none of `stops` in between.
static bool repeats(GHashTable *repeated, const Function *function, const bool *stops, size_t at) {
  return can_follow(function, stops, at, at) ||
         (g_hash_table_contains(repeated, function) && lies_on_way_through(function, stops, at));
}

// The Functions that can do so without a new node.
static GHashTable *find_repeated(const Program *program) {
  GHashTable *repeated = g_hash_table_new(NULL, NULL);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    FOR_EACH (const Function, function, program->functions) {
      g_autofree bool *stops = find_allocations(function, 0);
      for (size_t i = 0; i < function->statement_count; i++) {
        const Statement *at = &function->statements[i];
        if (at->kind == STATEMENT_CALL && !g_hash_table_contains(repeated, at->callee) &&
            (repeats(repeated, function, stops, i) ||
             (recurses(function, at) && lies_on_way_through(function, stops, i))))
          has_grown |= g_hash_table_add(repeated, (gpointer)at->callee);
      }
    }
  }
  return repeated;
}

// Whether the step's value can come back to it by way of a field, or of another function.
static bool is_carried(const Program *program, const Function *function, const Statement *step,
                       GHashTable *reached) {
  g_autoptr(GHashTable) outside = g_hash_table_new(NULL, NULL);
  g_autoptr(GList) holders = g_hash_table_get_keys(reached);
  for (const GList *holder = holders; holder; holder = holder->next)
    g_hash_table_add(outside, holder->data);
  g_hash_table_remove(outside, function);
  for (size_t i = 0; i < function->local_count; i++)
    g_hash_table_remove(outside, &function->locals[i]);
  spread_steps(program, outside);
  return holds(outside, function, stepped_operand(step)->local);
}

// Adds to `stops` what gives the stepped variable a value that owes nothing to the step.
static void add_resets(const Function *function, const Statement *step, GHashTable *reached,
                       bool *stops) {
  const Statement *next = &function->statements[step->next];
  if (next->left.local != step->target && next->right.local != step->target)
    return;
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    if (at->kind == STATEMENT_COPY && next->kind == STATEMENT_COPY)
      stops[i] |= at->target == next->target && !holds(reached, function, at->left.local);
    else if (at->kind == STATEMENT_STORE && next->kind == STATEMENT_STORE)
      stops[i] |= at->field == next->field &&
                  (at->left.local == next->left.local || at->field->record == function->owner) &&
                  !holds(reached, function, at->right.local);
  }
}

// By statement, whether it lies on a cycle through this one.
static bool *find_loop(const Function *function, const bool *stops, size_t statement) {
  bool *loop = find_later(function, stops, statement);
  for (size_t i = 0; i < function->statement_count; i++)
    loop[i] = loop[i] && can_follow(function, stops, i, statement);
  return loop;
}

// Whether it is still on a cycle without some statement at which the loop is entered.
static bool is_in_inner_loop(const Function *function, bool *stops, const bool *loop, size_t step) {
  for (size_t i = 0; i < function->statement_count; i++) {
    size_t successors[STATEMENT_MAX_SUCCESSORS + 1];
    size_t count = loop[i] ? 0 : statement_successors(&function->statements[i], successors);
    if (i == 0)
      successors[count++] = 0;
    while (count-- > 0) {
      const size_t entry = successors[count];
      if (!loop[entry])
        continue;
      stops[entry] = true;
      const bool is_inner = can_follow(function, stops, step, step);
      stops[entry] = false;
      if (is_inner)
        return true;
    }
  }
  return false;
}

static bool uses_any(const Statement *at, const bool *locals) {
  for (size_t i = 0; i < statement_operand_count(at); i++)
    if (statement_operand(at, i)->local != NO_INDEX && locals[statement_operand(at, i)->local])
      return true;
  return false;
}

// Whether the loop both moves this pointer on from where it is, and sets it to another node. That
// makes two loops, even if they are written as one.
static bool starts_over(const Function *function, const bool *loop, size_t cursor) {
  g_autofree bool *is_derived = g_new0(bool, function->local_count);
  bool advances = false, is_set = false;
  for (bool has_grown = is_derived[cursor] = true; has_grown;) {
    has_grown = advances = is_set = false;
    for (size_t i = 0; i < function->statement_count; i++) {
      const Statement *at = &function->statements[i];
      if (!loop[i] || at->target == NO_INDEX || !type_is_node(function->locals[at->target].type))
        continue;
      const bool derives = uses_any(at, is_derived);
      const bool is_null = at->kind == STATEMENT_COPY && at->left.local == NO_INDEX;
      advances |= at->target == cursor && derives;
      is_set |= at->target == cursor && !derives && !is_null;
      has_grown |= derives && !is_derived[at->target];
      is_derived[at->target] |= derives;
    }
  }
  return advances && is_set;
}

// A step down that always comes with a change of a link is taken to count the node that leaves.
static void add_unlinking(const Function *function, const Statement *step, bool *stops) {
  for (size_t i = 0; step->op == OPERATOR_SUBTRACT && i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    stops[i] |= at->kind == STATEMENT_STORE && type_is_node(at->field->type);
  }
}

// Whether all that the loop assigns to the cursor was loaded from the cursor's node.
static bool only_follows_links(const Function *function, const bool *loop, size_t cursor) {
  g_autofree bool *is_source = g_new0(bool, function->local_count);
  for (bool has_grown = is_source[cursor] = true; has_grown;) {
    has_grown = false;
    for (size_t i = 0; i < function->statement_count; i++) {
      const Statement *at = &function->statements[i];
      const size_t from = at->left.local;
      if (!loop[i] || at->target == NO_INDEX || !is_source[at->target] ||
          (at->kind == STATEMENT_LOAD && from == cursor))
        continue;
      if (at->kind != STATEMENT_COPY || from == NO_INDEX || from == cursor)
        return false;
      has_grown |= !is_source[from];
      is_source[from] = true;
    }
  }
  // One that the loop does not assign holds the same node in each round.
  for (size_t i = 0; i < function->statement_count; i++)
    if (loop[i] && function->statements[i].target != NO_INDEX)
      is_source[function->statements[i].target] = false;
  return !memchr(is_source, true, function->local_count);
}

static bool leaves_at_null(const Statement *at, const bool *loop, size_t cursor) {
  return at->kind == STATEMENT_BRANCH && at->left.local == cursor &&
         operand_is_constant(at->right, 0) &&
         !loop[at->op == OPERATOR_EQUAL ? at->next : at->otherwise];
}

// Whether the cursor walks once to the end of a list, and moves on between any two of these steps.
// It then does not matter what else the loop walks through.
static bool paces(const Function *function, const bool *stops, const bool *loop, size_t cursor,
                  size_t step) {
  g_autofree bool *moves = g_new(bool, function->statement_count);
  bool ends = false;
  for (size_t i = 0; i < function->statement_count; i++) {
    moves[i] = stops[i] || function->statements[i].target == cursor;
    ends |= loop[i] && leaves_at_null(&function->statements[i], loop, cursor);
  }
  return ends && !can_follow(function, moves, step, step) &&
         only_follows_links(function, loop, cursor);
}

// Whether a node is freed between any two of these steps. No node is freed twice, so that is a
// count of nodes however the loop finds them, provided that the pointers are not null. Adds those
// to `frees`.
static bool counts_frees(const Function *function, const bool *loop, size_t step,
                         GHashTable *frees) {
  g_autofree bool *stops = g_new(bool, function->statement_count);
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    stops[i] = !loop[i] || (at->kind == STATEMENT_FREE && at->storage == STORAGE_MALLOC &&
                            type_is_node(at->left.type));
  }
  if (can_follow(function, stops, step, step))
    return false;
  for (size_t i = 0; i < function->statement_count; i++)
    if (loop[i] && stops[i])
      g_hash_table_add(frees, &function->statements[i]);
  return true;
}

static bool counts_again(const Program *program, GHashTable *repeated, const Function *function,
                         size_t index, GHashTable *frees) {
  const Statement *step = &function->statements[index];
  g_autofree bool *stops = find_allocations(function, 0);
  add_unlinking(function, step, stops);
  if (!repeats(repeated, function, stops, index))
    return false;
  g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
  g_hash_table_add(reached, &function->locals[step->target]);
  spread_steps(program, reached);
  add_resets(function, step, reached, stops);
  if (!holds(reached, function, stepped_operand(step)->local))
    return false;
  if (comes_to(function, stops, index) && is_carried(program, function, step, reached))
    return true;
  g_autofree bool *loop = find_loop(function, stops, index);
  if (!loop[index])
    return false;
  FOR_EACH_STATEMENT (const Statement, at, function)
    if (recurses(function, at) && comes_to(function, stops, index) &&
        g_hash_table_contains(reached, function))
      return true;
  for (size_t local = 0; local < function->local_count; local++)
    if (type_is_node(function->locals[local].type) && paces(function, stops, loop, local, index))
      return false;
  bool restarts = is_in_inner_loop(function, stops, loop, index);
  for (size_t local = 0; !restarts && local < function->local_count; local++)
    restarts = type_is_node(function->locals[local].type) && starts_over(function, loop, local);
  return restarts && !counts_frees(function, loop, index, frees);
}

// Whether the step comes with stores to links, and they with the step. Adds them all to `removals`.
// Only where ints wrap is no node ever freed or unset.
static bool counts_removals(const Function *function, size_t step, GHashTable *removals) {
  if (!function->is_driver || function->statements[step].left.type.overflow != OVERFLOW_WRAPS ||
      function->statements[step].left.type.is_unsigned)
    return false;
  g_autofree bool *stops = g_new0(bool, function->statement_count);
  g_autofree bool *stores = find_loop(function, stops, step);
  stops[step] = true;
  bool relinks = false;
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    stores[i] = stores[i] && at->kind == STATEMENT_STORE && type_is_node(at->field->type) &&
                !can_follow(function, stops, i, i);
    relinks |= stores[i] && field_node(at->field);
  }
  if (!relinks || can_follow(function, stores, step, step))
    return false;
  for (size_t i = 0; i < function->statement_count; i++)
    if (stores[i] || i == step)
      g_hash_table_add(removals, &function->statements[i]);
  return true;
}

bool step_walks_nodes(const Function *function, size_t statement) {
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

static void find_repeated_counts(CounterAnalysis *analysis, const Program *program) {
  g_autoptr(GHashTable) repeated = find_repeated(program);
  FOR_EACH (const Function, function, program->functions)
    for (size_t i = 0; i < function->statement_count; i++) {
      const Statement *at = &function->statements[i];
      const Operand *moved = at->kind == STATEMENT_ARITHMETIC ? stepped_operand(at) : NULL;
      if (moved && is_counter(analysis, function, *moved) &&
          counts_again(program, repeated, function, i, analysis->frees) &&
          !counts_removals(function, i, analysis->removals))
        make_idle(at, analysis->idle);
    }
}

// ---- What idle steps leave. After `for (i = 0; i < n; i++)`, i may be as large as n.

static bool is_idle(const CounterAnalysis *analysis, const Function *function,
                    const Statement *at) {
  return at->kind == STATEMENT_ARITHMETIC && (g_hash_table_contains(analysis->idle, at) ||
                                              g_hash_table_contains(analysis->idle, function));
}

// An unsigned int stops at zero.
static void follow_driven(CounterAnalysis *analysis, const Function *function,
                          const Statement *at) {
  const Operand *stepped = at->kind == STATEMENT_ARITHMETIC ? stepped_operand(at) : NULL;
  for (int up = 0; up <= 1; up++) {
    const bool drives = stepped && is_idle(analysis, function, at) &&
                        (at->op == OPERATOR_ADD) == up && (up || !stepped->type.is_unsigned);
    follow(&analysis->driven[up], function, at,
           drives || (stepped && reaches(&analysis->driven[up], function, *stepped)));
  }
}

static void find_driven(CounterAnalysis *analysis, const Program *program) {
  do {
    analysis->driven[0].has_grown = analysis->driven[1].has_grown = false;
    FOR_EACH (const Function, function, program->functions)
      for (size_t i = 0; i < function->statement_count; i++)
        follow_driven(analysis, function, &function->statements[i]);
  } while (analysis->driven[0].has_grown || analysis->driven[1].has_grown);
}

// Whether the assumption, or the type of a counter, says that it fits an int of 32 bits.
static bool is_count(const CounterAnalysis *analysis, const Function *function, Operand operand) {
  return is_counter(analysis, function, operand) &&
         (operand.type.bits + operand.type.is_unsigned <= COUNTER_BITS ||
          !(reaches(&analysis->driven[0], function, operand) ||
            reaches(&analysis->driven[1], function, operand)));
}

// ---- The result

static bool *find_counting(const CounterAnalysis *analysis, const Function *function) {
  bool *counts = g_new0(bool, function->statement_count);
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *statement = &function->statements[i];
    const Operand *stepped = stepped_operand(statement);
    if (statement->kind == STATEMENT_FREE)
      counts[i] = g_hash_table_contains(analysis->frees, statement);
    else if (statement->kind == STATEMENT_CONVERT)
      counts[i] = is_count(analysis, function, statement->left);
    else if (statement->kind == STATEMENT_ARITHMETIC && stepped)
      counts[i] = !is_idle(analysis, function, statement) &&
                  is_counter(analysis, function, *stepped) &&
                  !reaches(&analysis->driven[statement->op == OPERATOR_ADD], function, *stepped);
  }
  return counts;
}

static bool *find_removing(const CounterAnalysis *analysis, const Function *function) {
  bool *removes = g_new(bool, function->statement_count);
  for (size_t i = 0; i < function->statement_count; i++)
    removes[i] = g_hash_table_contains(analysis->removals, &function->statements[i]);
  return removes;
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
  g_free(counters->is_count);
  g_free(counters);
}

GPtrArray *counters_find(const Program *program) {
  g_autoptr(GHashTable) arbitrary = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) idle = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) frees = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) removals = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) computed = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) lowered = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) raised = g_hash_table_new(NULL, NULL);
  CounterAnalysis analysis = {{arbitrary, SMALL_CONSTANT, false},
                              {computed, INT64_MAX, false},
                              idle,
                              frees,
                              removals,
                              {{lowered, INT64_MAX, false}, {raised, INT64_MAX, false}}};
  find_counters(&analysis, program);
  FOR_EACH (const Function, function, program->functions) {
    find_idle_loops(function, idle);
    find_loops_on_ints(&analysis, function);
    find_recursion_on_ints(&analysis, function);
  }
  find_repeated_counts(&analysis, program);
  find_driven(&analysis, program);
  GPtrArray *all = g_ptr_array_new_with_free_func(counters_free);
  FOR_EACH (const Function, function, program->functions) {
    Counters *counters = g_new(Counters, 1);
    *counters = (Counters){find_counting(&analysis, function), find_removing(&analysis, function),
                           find_counts(&analysis, function)};
    g_ptr_array_add(all, counters);
  }
  return all;
}
