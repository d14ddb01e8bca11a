// The provers know the mathematical integers. This pass guards each operation on ints with a width,
// so that a run goes on only if the mathematical result fits the type.
//
// It makes the one assumption of a proof about C: that a counter (counters.h) of 32 bits or more
// does not overflow. Going below zero is not covered by that, and is checked.
#include "ir/passes/memory.h"

#include "base/each.h"
#include "ir/passes/counters.h"
#include "ir/passes/range_guards.h"
#include "ir/passes/removals.h"
#include "ir/passes/wrapping.h"

static bool is_sized(Type type) {
  return type.kind == TYPE_INT && type.bits != 0;
}

// Each of the next two returns false if the statement may be inexact, whatever it guards.

static bool guard_arithmetic(Rewriter *rewriter, const Statement *statement, bool counter) {
  Builder *builder = &rewriter->builder;
  const Type type = statement->left.type;
  const Operand left = without_width(statement->left), right = without_width(statement->right);
  if (statement->op == OPERATOR_SUBTRACT && type.is_unsigned) {
    const bool is_step = operand_is_constant(right, 1);
    if (is_step)
      state_bound(builder, left, OPERATOR_GREATER_EQUAL, 0);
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

// ---- Bit operators on truth values, as in `i < 0 | i > size`

static bool is_truth(const bool *truths, Operand operand) {
  return operand.local == NO_INDEX ? operand.constant == 0 || operand.constant == 1
                                   : truths[operand.local];
}

static bool combines_truths(const bool *truths, const Statement *at) {
  return at->kind == STATEMENT_ARITHMETIC && at->op >= OPERATOR_AND && at->op <= OPERATOR_XOR &&
         is_truth(truths, at->left) && is_truth(truths, at->right);
}

// By local, whether it is an int that only ever holds 0 or 1. The caller frees it.
static bool *find_truths(const Function *function) {
  bool *truths = g_new(bool, function->local_count);
  for (size_t x = 0; x < function->local_count; x++)
    truths[x] = x > function->parameter_count && is_sized(function->locals[x].type) &&
                !function->locals[x].type.is_float;
  for (bool has_shrunk = true; has_shrunk;) {
    has_shrunk = false;
    FOR_EACH_STATEMENT (const Statement, at, function)
      if (at->target != NO_INDEX && truths[at->target] && !combines_truths(truths, at) &&
          !(at->kind == STATEMENT_COPY && is_truth(truths, at->left))) {
        truths[at->target] = false;
        has_shrunk = true;
      }
  }
  return truths;
}

static void combine_by_cases(Rewriter *rewriter, const Statement *at) {
  Builder *builder = &rewriter->builder;
  const Operand left = without_width(at->left), right = without_width(at->right);
  const Operand target = without_width(operand_local(builder->function, at->target));
  for (int64_t a = 0; a <= 1; a++)
    for (int64_t b = 0; b <= 1; b++) {
      const JumpTarget next_case = graph_mark(builder->graph);
      if (a == 0)
        build_branch(builder, left, OPERATOR_EQUAL, operand_zero_like(left), next_case);
      if (b == 0)
        build_branch(builder, right, OPERATOR_EQUAL, operand_zero_like(right), next_case);
      const int64_t result = at->op == OPERATOR_AND ? a & b : at->op == OPERATOR_OR ? a | b : a ^ b;
      build_copy(builder, target, operand_constant(target.type, result));
      if (a == 1 && b == 1)
        return;
      build_jump(builder, rewriter_target(rewriter, at->next));
      graph_place(builder->graph, next_case);
    }
}

// ---- The pass

typedef struct WidthRemoval {
  const bool *truths;
  const Counters *counters;
  const Wrapping *wrapping;
  const Removals *removals;
} WidthRemoval;

static void rewrite(Rewriter *rewriter, const Statement *statement) {
  Builder *builder = &rewriter->builder;
  const WidthRemoval *removal = rewriter->context;
  if (combines_truths(removal->truths, statement)) {
    combine_by_cases(rewriter, statement);
    return;
  }
  const bool counter = removal->counters->is_counting[rewriter->index];
  const bool needs_guard = !wrapping_is_deferred(removal->wrapping, statement);
  wrapping_divert(removal->wrapping, rewriter, statement);
  removals_note(removal->removals, rewriter, statement);
  if (counter && statement->kind == STATEMENT_FREE)
    build_guard(builder, statement->left, OPERATOR_NOT_EQUAL, operand_zero_like(statement->left),
                "a count of calls of free that may get NULL");
  bool is_exact = true;
  if (needs_guard && statement->kind == STATEMENT_ARITHMETIC && is_sized(statement->left.type))
    is_exact = guard_arithmetic(rewriter, statement, counter);
  else if (needs_guard && statement->kind == STATEMENT_CONVERT)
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
  kept->may_wrap |= removal->counters->may_wrap[rewriter->index];
  kept->kind = kept->kind == STATEMENT_CONVERT ? STATEMENT_COPY : kept->kind;
  for (size_t i = 0; i < statement_operand_count(kept); i++)
    forget_width(&statement_operand(kept, i)->type);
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

// `x >> 1` is `x / 2` unless x is negative, and `x << 1` is `2 * x` wherever that fits.
static void replace_shift(Rewriter *rewriter, const Statement *at) {
  const bool is_right = at->op == OPERATOR_SHIFT_RIGHT;
  const bool is_shift = at->kind == STATEMENT_ARITHMETIC &&
                        (is_right || at->op == OPERATOR_SHIFT_LEFT) &&
                        at->right.local == NO_INDEX && at->right.constant >= 0 &&
                        at->right.constant < MIN(at->left.type.bits, COUNTER_BITS) - 1;
  if (is_shift)
    build_guard(&rewriter->builder, at->left, OPERATOR_GREATER_EQUAL, operand_zero_like(at->left),
                "a shift of a negative int");
  Statement *kept = rewriter_keep(rewriter, at);
  if (is_shift) {
    kept->op = is_right ? OPERATOR_DIVIDE : OPERATOR_MULTIPLY;
    kept->right = operand_constant(at->left.type, INT64_C(1) << at->right.constant);
  }
}

static bool shifts(const Function *function) {
  FOR_EACH_STATEMENT (const Statement, at, function)
    if (at->kind == STATEMENT_ARITHMETIC && at->op >= OPERATOR_SHIFT_LEFT)
      return true;
  return false;
}

void remove_widths(Program *program, SubtypeClaim *claim) {
  FOR_EACH (Function, function, program->functions)
    if (shifts(function))
      function_rewrite(function, replace_shift, NULL);
  g_autoptr(GPtrArray) all = counters_find(program);
  FOR_EACH (Function, function, program->functions) {
    const Counters *counters = all->pdata[function_index];
    g_autofree bool *truths = find_truths(function);
    g_autoptr(Wrapping) wrapping = wrapping_new(function, counters->is_count);
    g_autoptr(Removals) removals = removals_new(program, function, counters);
    function_rewrite(function, rewrite, &(WidthRemoval){truths, counters, wrapping, removals});
    forget_declared_widths(function);
  }
  FOR_EACH (Field, field, program->fields)
    forget_width(&field->type);
  FOR_EACH (const Operation, operation, claim->interface->constructors)
    for (size_t i = 0; i < operation->method[SIDE_SUB]->parameter_count; i++)
      if (operation->constructor->arguments[i])
        forget_declared_widths(operation->constructor->arguments[i]);
}
