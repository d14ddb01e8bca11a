// The provers know the mathematical integers. This pass guards each operation on ints with a width,
// so that a run goes on only if the mathematical result fits the type.
//
// It makes the one assumption of a proof about C: that a counter (counters.h) of 32 bits or more
// does not overflow. Going below zero is not covered by that, and is checked.
#include "ir/passes/memory.h"

#include "base/each.h"
#include "ir/passes/counters.h"
#include "ir/passes/range_guards.h"

enum { COUNTER_BITS = 32 };

static bool is_sized(Type type) {
  return type.kind == TYPE_INT && type.bits != 0;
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
  g_autoptr(GPtrArray) counting = counters_find(program);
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
