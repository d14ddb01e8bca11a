// The provers know the mathematical integers. This pass guards each operation on ints with a width,
// so that a run goes on only if the mathematical result fits the type.
//
// It makes the one assumption of a proof about C: that a *counter* of 32 bits or more does not
// overflow. A counter is an int that starts from small constants and only moves in steps of one,
// with a node or a call of the client between two of them. Going below zero is not covered by that,
// and is checked.
#include "ir/passes/memory.h"

#include "base/each.h"
#include "ir/call_graph.h"
#include "ir/passes/range_guards.h"

enum { SMALL_CONSTANT = 1 << 16, COUNTER_BITS = 32 };

// The holders that a kind of value reaches: Locals, Fields, and Functions for their results.
typedef struct ValueFlow {
  GHashTable *holders;
  int64_t largest_constant; // all beyond it are of that kind
  bool has_grown;
} ValueFlow;

typedef struct CounterAnalysis {
  ValueFlow arbitrary; // what is no counter
  ValueFlow computed;  // the results of arithmetic
  GHashTable *idle;    // see find_idle_loops
} CounterAnalysis;

static bool is_sized(Type type) {
  return type.kind == TYPE_INT && type.bits != 0;
}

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

// ---- Statements

// Each of the next two returns false if the statement may be inexact, whatever it guards.

static bool guard_arithmetic(Rewriter *rewriter, const Statement *statement, bool counter) {
  Builder *builder = &rewriter->builder;
  const Type type = statement->left.type;
  const Operand left = without_width(statement->left), right = without_width(statement->right);
  if (statement->op == OPERATOR_SUBTRACT && type.is_unsigned) {
    const bool is_step = operand_is_constant(right, 1);
    build_guard(builder, left, is_step ? OPERATOR_NOT_EQUAL : OPERATOR_GREATER_EQUAL,
                is_step ? operand_zero_like(left) : right,
                "an unsigned int that may go below zero");
  } else if (statement_divides(statement)) {
    if (!type.is_unsigned)
      build_guard(builder, right, OPERATOR_NOT_EQUAL, operand_constant(right.type, -1),
                  "a division that may overflow");
  } else if (statement->op > OPERATOR_MULTIPLY) {
    return false;
  } else if (!counter || type.bits < COUNTER_BITS) {
    guard_result_range(rewriter, statement);
  }
  return true;
}

static bool guard_conversion(Rewriter *rewriter, const Statement *statement, bool counter) {
  Builder *builder = &rewriter->builder;
  const Type from = statement->left.type, to = builder->function->locals[statement->target].type;
  const Operand value = without_width(statement->left);
  if (!is_sized(to))
    return false;
  if (!from.is_unsigned && to.is_unsigned)
    build_guard(builder, value, OPERATOR_GREATER_EQUAL, operand_zero_like(value),
                "a negative int that is used as unsigned");
  if (to.bits < from.bits + (from.is_unsigned && !to.is_unsigned) &&
      !(counter && to.bits >= COUNTER_BITS))
    guard_converted_range(rewriter, statement, to);
  return true;
}

typedef struct WidthRemoval {
  const bool *counts; // see find_counting
  // A bool that tells whether the function has turned a negative int into a large unsigned one, or
  // none if it never does. Only then does it help to know that a counter is less than that.
  Operand has_wrapped;
} WidthRemoval;

static bool drops_sign(const Function *function, const Statement *statement) {
  if (statement->kind != STATEMENT_CONVERT)
    return false;
  const Type from = statement->left.type, to = function->locals[statement->target].type;
  return is_sized(from) && !from.is_unsigned && to.is_unsigned && to.bits == from.bits &&
         to.bits <= 32;
}

static bool may_wrap(const Function *function, const bool *counts) {
  for (size_t i = 0; i < function->statement_count; i++)
    if (!counts[i] && drops_sign(function, &function->statements[i]))
      return true;
  return false;
}

// The provers do not know that an int lies within its type.
static void state_bound(Builder *builder, Operand value, Operator op, int64_t bound) {
  const JumpTarget fails = graph_mark(builder->graph), end = graph_mark(builder->graph);
  build_branch(builder, value, op, operand_constant(value.type, bound), fails);
  build_jump(builder, end);
  graph_place(builder->graph, fails);
  build_statement(builder, STATEMENT_FAIL_REQUIRE)->is_guarded = true;
  graph_place(builder->graph, end);
}

// The client's ints may well be negative, as where `position > size` is meant to reject those too.
static void convert_negative(Rewriter *rewriter, const Statement *conversion, Operand has_wrapped) {
  Builder *builder = &rewriter->builder;
  const Operand value = without_width(conversion->left);
  const JumpTarget is_natural = graph_mark(builder->graph);
  build_branch(builder, value, OPERATOR_LESS, operand_zero_like(value), is_natural);
  state_bound(builder, value, OPERATOR_GREATER_EQUAL, type_least(conversion->left.type));
  build_copy(builder, has_wrapped, operand_bool(true));
  Statement *sum = build_statement(builder, STATEMENT_ARITHMETIC);
  sum->target = conversion->target;
  sum->op = OPERATOR_ADD;
  sum->left = value;
  sum->right = operand_constant(value.type, INT64_C(1) << conversion->left.type.bits);
  build_jump(builder, rewriter_target(rewriter, conversion->next));
  graph_place(builder->graph, is_natural);
}

static void bound_counter(Builder *builder, Operand counter, Operand has_wrapped) {
  const JumpTarget end = graph_mark(builder->graph);
  build_branch(builder, has_wrapped, OPERATOR_EQUAL, operand_bool(true), end);
  state_bound(builder, without_width(counter), OPERATOR_LESS_EQUAL, type_greatest(counter.type));
  graph_place(builder->graph, end);
}

static void rewrite(Rewriter *rewriter, const Statement *statement) {
  Builder *builder = &rewriter->builder;
  const WidthRemoval *removal = rewriter->context;
  const bool counter = removal->counts[rewriter->index];
  if (operand_exists(removal->has_wrapped) && drops_sign(builder->function, statement)) {
    if (counter)
      bound_counter(builder, statement->left, removal->has_wrapped);
    else
      convert_negative(rewriter, statement, removal->has_wrapped);
  }
  bool is_exact = true;
  if (statement->kind == STATEMENT_ARITHMETIC && is_sized(statement->left.type))
    is_exact = guard_arithmetic(rewriter, statement, counter);
  else if (statement->kind == STATEMENT_CONVERT)
    is_exact = guard_conversion(rewriter, statement, counter);
  for (size_t i = 0; i < statement_operand_count(statement); i++) {
    const Operand *operand = statement_operand(statement, i);
    is_exact &= !(operand->type.is_unsigned && operand->constant < 0);
  }
  if (!is_exact) {
    build_unsupported(builder, "arithmetic that may overflow");
    return;
  }
  Statement *kept = rewriter_keep(rewriter, statement);
  kept->kind = kept->kind == STATEMENT_CONVERT ? STATEMENT_COPY : kept->kind;
  for (size_t i = 0; i < statement_operand_count(kept); i++)
    forget_width(&statement_operand(kept, i)->type);
}

// For each statement, whether it converts a counter or moves one by a step.
static bool *find_counting(const CounterAnalysis *analysis, const Function *function) {
  bool *counts = g_new0(bool, function->statement_count);
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *statement = &function->statements[i];
    const Operand *moved =
        statement->kind == STATEMENT_CONVERT ? &statement->left : stepped_operand(statement);
    const bool is_idle = statement->kind == STATEMENT_ARITHMETIC &&
                         (g_hash_table_contains(analysis->idle, statement) ||
                          g_hash_table_contains(analysis->idle, function));
    counts[i] = moved && !is_idle && is_counter(analysis, function, *moved);
  }
  return counts;
}

static void forget_declared_widths(Function *function) {
  forget_width(&function->result);
  for (size_t i = 0; i < function->further_result_count; i++)
    forget_width(&function->further_results[i].type);
  for (size_t i = 0; i < function->local_count; i++)
    forget_width(&function->locals[i].type);
  for (size_t i = 0; i < function->statement_count; i++)
    forget_width(&function->statements[i].left.type);
}

void remove_widths(Program *program, SubtypeClaim *claim) {
  g_autoptr(GHashTable) arbitrary = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) idle = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) computed = g_hash_table_new(NULL, NULL);
  CounterAnalysis analysis = {
      {arbitrary, SMALL_CONSTANT, false}, {computed, INT64_MAX, false}, idle};
  find_counters(&analysis, program);
  FOR_EACH (const Function, function, program->functions) {
    find_idle_loops(function, idle);
    find_loops_on_ints(&analysis, function);
  }
  g_autoptr(GPtrArray) counting = g_ptr_array_new_with_free_func(g_free);
  FOR_EACH (const Function, function, program->functions)
    g_ptr_array_add(counting, find_counting(&analysis, function));
  FOR_EACH (Function, function, program->functions) {
    const bool *counts = counting->pdata[function_index];
    WidthRemoval removal = {counts, operand_none()};
    if (may_wrap(function, counts))
      removal.has_wrapped =
          operand_local(function, function_add_local(function, NULL, operand_bool(true).type));
    function_rewrite(function, rewrite, &removal);
    forget_declared_widths(function);
  }
  FOR_EACH (Field, field, program->fields)
    forget_width(&field->type);
  FOR_EACH (const Operation, operation, claim->interface->constructors)
    for (size_t i = 0; i < operation->method[SIDE_SUB]->parameter_count; i++)
      if (operation->constructor->arguments[i])
        forget_declared_widths(operation->constructor->arguments[i]);
}
