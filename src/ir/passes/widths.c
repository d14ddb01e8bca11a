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

// The holders are Locals, Fields, and Functions for their results.
typedef struct CounterAnalysis {
  GHashTable *arbitrary; // the holders that are no counters
  GHashTable *idle;      // see find_idle_loops
  bool has_grown;
} CounterAnalysis;

static bool is_sized(Type type) {
  return type.kind == TYPE_INT && type.bits != 0;
}

static bool is_counter(const CounterAnalysis *analysis, const Function *function, Operand operand) {
  if (operand.local == NO_INDEX)
    return operand.constant >= -SMALL_CONSTANT && operand.constant <= SMALL_CONSTANT;
  return !g_hash_table_contains(analysis->arbitrary, &function->locals[operand.local]);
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

static void receive(CounterAnalysis *analysis, const void *holder, bool counter) {
  if (!counter && holder)
    analysis->has_grown |= g_hash_table_add(analysis->arbitrary, (gpointer)holder);
}

static void follow(CounterAnalysis *analysis, const Function *function,
                   const Statement *statement) {
  const Local *target = statement->target == NO_INDEX ? NULL : &function->locals[statement->target];
  const Operand *stepped =
      statement->kind == STATEMENT_ARITHMETIC ? stepped_operand(statement) : NULL;
  if (statement->kind == STATEMENT_COPY || statement->kind == STATEMENT_CONVERT)
    receive(analysis, target, is_counter(analysis, function, statement->left));
  else if (statement->kind == STATEMENT_RETURN)
    receive(analysis, function, is_counter(analysis, function, statement->left));
  else if (statement->kind == STATEMENT_STORE)
    receive(analysis, statement->field, is_counter(analysis, function, statement->right));
  else if (statement->kind == STATEMENT_LOAD)
    receive(analysis, target, !g_hash_table_contains(analysis->arbitrary, statement->field));
  else if (statement->kind == STATEMENT_CALL)
    receive(analysis, target, !g_hash_table_contains(analysis->arbitrary, statement->callee));
  else
    receive(analysis, target, stepped && is_counter(analysis, function, *stepped));
  for (size_t i = 0; statement->kind == STATEMENT_CALL && i < statement->argument_count; i++)
    receive(analysis, &statement->callee->locals[1 + i],
            is_counter(analysis, function, statement->arguments[i]));
}

static void find_counters(CounterAnalysis *analysis, const Program *program) {
  FOR_EACH (const Function, function, program->functions)
    for (size_t i = 1; function->is_driver && i <= function->parameter_count; i++)
      receive(analysis, &function->locals[i], false);
  do {
    analysis->has_grown = false;
    FOR_EACH (const Function, function, program->functions)
      for (size_t i = 0; i < function->statement_count; i++)
        follow(analysis, function, &function->statements[i]);
  } while (analysis->has_grown);
}

// ---- Loops that meet no node. `for (i = 0; i <= n; i++)` counts neither nodes nor calls, and a
// single call with the greatest n makes it overflow.

static bool meets_node(const Statement *statement, G_GNUC_UNUSED const void *context) {
  if (statement->kind == STATEMENT_LOAD)
    return field_node(statement->field) && type_is_node(statement->field->type);
  return statement->kind == STATEMENT_NEW && statement->record->is_node;
}

// Whether the statement can run again before one of `meets` does.
static bool repeats_without_node(const Function *function, const bool *meets, size_t start) {
  g_autofree bool *seen = g_new0(bool, function->statement_count);
  g_autofree size_t *pending = g_new(size_t, function->statement_count + 1);
  size_t count = 0;
  for (pending[count++] = start; count > 0 && !seen[start];) {
    const size_t at = pending[--count];
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    for (size_t i = meets[at] ? 0 : statement_successors(&function->statements[at], successors);
         i-- > 0;)
      if (!seen[successors[i]]) {
        seen[successors[i]] = true;
        pending[count++] = successors[i];
      }
  }
  return seen[start];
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
    if (at->kind == STATEMENT_ARITHMETIC && repeats_without_node(function, meets, i))
      g_hash_table_add(idle, (gpointer)at);
    if (at->kind != STATEMENT_CALL || meets[i])
      continue;
    g_autoptr(GPtrArray) callees = call_graph_from(at->callee);
    if (g_ptr_array_find(callees, function, NULL) || repeats_without_node(function, meets, i))
      FOR_EACH (Function, callee, callees)
        g_hash_table_add(idle, callee);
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

static void rewrite(Rewriter *rewriter, const Statement *statement) {
  Builder *builder = &rewriter->builder;
  const bool counter = ((const bool *)rewriter->context)[rewriter->index];
  bool is_exact = true;
  if (statement->kind == STATEMENT_ARITHMETIC && is_sized(statement->left.type))
    is_exact = guard_arithmetic(rewriter, statement, counter);
  else if (statement->kind == STATEMENT_CONVERT)
    is_exact = guard_conversion(rewriter, statement, counter);
  for (size_t i = 0; i < statement_operand_count(statement); i++) {
    const Operand *operand = statement_operand(statement, i);
    is_exact &= !(operand->type.is_unsigned && operand->constant < 0);
  }
  if (!is_exact || statement->kind == STATEMENT_OUTPUT) {
    build_unsupported(builder, is_exact ? "output" : "arithmetic that may overflow");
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
  CounterAnalysis analysis = {arbitrary, idle, false};
  FOR_EACH (const Function, function, program->functions)
    find_idle_loops(function, idle);
  find_counters(&analysis, program);
  g_autoptr(GPtrArray) counting = g_ptr_array_new_with_free_func(g_free);
  FOR_EACH (const Function, function, program->functions)
    g_ptr_array_add(counting, find_counting(&analysis, function));
  FOR_EACH (Function, function, program->functions) {
    function_rewrite(function, rewrite, counting->pdata[function_index]);
    forget_declared_widths(function);
  }
  FOR_EACH (Field, field, program->fields)
    forget_width(&field->type);
  FOR_EACH (const Operation, operation, claim->interface->constructors)
    for (size_t i = 0; i < operation->method[SIDE_SUB]->parameter_count; i++)
      if (operation->constructor->arguments[i])
        forget_declared_widths(operation->constructor->arguments[i]);
}
