// A prover rarely knows how large an int is, but often that it is at most another. In a real run
// every variable is within its type, so a value that is at most such a *witness* does not exceed
// the type either: after `if (i < size)`, i + 1 fits. The guard therefore tries the witnesses
// first, and the type's bound last. The same goes for lower bounds.
#include "ir/passes/range_guards.h"

#include "base/each.h"

// A wider type gets these bounds, which the provers can still calculate with.
enum { MOST_VALUE_BITS = 48 };

typedef enum RangeEnd { LOWER_END, UPPER_END } RangeEnd;

static int value_bits(Type type) {
  return (int)type.bits - !type.is_unsigned;
}

static bool is_witness(Operand operand, Type type, RangeEnd end) {
  return operand.local != NO_INDEX && operand.type.kind == TYPE_INT && operand.type.bits != 0 &&
         (value_bits(operand.type) <= value_bits(type) ||
          (end == LOWER_END && operand.type.is_unsigned));
}

// Whether every path from the entry to `target` passes `branch`.
static bool dominates(const Statement *statements, size_t count, size_t branch, size_t target) {
  g_autofree bool *reached = g_new0(bool, count);
  g_autofree size_t *stack = g_new0(size_t, count);
  reached[0] = true;
  for (size_t height = 1; height > 0;) {
    const size_t at = stack[--height];
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    for (size_t i = at == branch ? 0 : statement_successors(&statements[at], successors); i-- > 0;)
      if (!reached[successors[i]]) {
        reached[successors[i]] = true;
        stack[height++] = successors[i];
      }
  }
  return !reached[target];
}

// The statement's own operands, and those of the last few comparisons that every run has made
// before it. All of these have been set.
static GArray *find_witnesses(const Rewriter *rewriter, const Statement *statement) {
  enum { MOST_OPERANDS = 8 };
  const Function *function = rewriter->builder.function;
  GArray *witnesses = g_array_new(false, false, sizeof(Operand));
  for (size_t at = rewriter->index + 1; at-- > 0 && witnesses->len < MOST_OPERANDS;) {
    const Statement *earlier = &function->statements[at];
    if (earlier == statement ||
        (earlier->kind == STATEMENT_BRANCH && earlier->left.type.kind == TYPE_INT &&
         earlier->op >= OPERATOR_LESS &&
         dominates(function->statements, function->statement_count, at, rewriter->index)))
      g_array_append_vals(witnesses, (Operand[]){earlier->left, earlier->right}, 2);
  }
  return witnesses;
}

static void guard_end(Rewriter *rewriter, const Statement *statement, Operand value, Type type,
                      RangeEnd end) {
  Builder *builder = &rewriter->builder;
  const JumpTarget fits = graph_mark(builder->graph);
  // A difference can overflow only away from 0, in the direction of its left operand.
  if (statement->kind == STATEMENT_ARITHMETIC && statement->op == OPERATOR_SUBTRACT)
    build_branch(builder, without_width(statement->left),
                 end == UPPER_END ? OPERATOR_GREATER_EQUAL : OPERATOR_LESS,
                 operand_zero_like(value), fits);
  g_autoptr(GArray) witnesses = find_witnesses(rewriter, statement);
  FOR_EACH_VALUE (const Operand, witness, witnesses)
    if (is_witness(*witness, type, end))
      build_branch(builder, value, end == UPPER_END ? OPERATOR_GREATER : OPERATOR_LESS,
                   without_width(*witness), fits);
  const int64_t limit = INT64_C(1) << MIN(value_bits(type), MOST_VALUE_BITS);
  build_guard(builder, value, end == UPPER_END ? OPERATOR_LESS : OPERATOR_GREATER_EQUAL,
              operand_constant(value.type, end == UPPER_END ? limit : -limit),
              "arithmetic that may overflow");
  graph_place(builder->graph, fits);
}

void guard_result_range(Rewriter *rewriter, const Statement *statement) {
  const Type type = statement->left.type;
  Operand result;
  Statement *exact =
      build_value(&rewriter->builder, STATEMENT_ARITHMETIC, (Type){.kind = TYPE_INT}, &result);
  exact->op = statement->op;
  exact->left = without_width(statement->left);
  exact->right = without_width(statement->right);
  const bool is_shift = statement->op != OPERATOR_MULTIPLY && statement->right.local == NO_INDEX;
  const bool rises = (statement->right.constant > 0) == (statement->op == OPERATOR_ADD);
  if (!type.is_unsigned && !(is_shift && rises))
    guard_end(rewriter, statement, result, type, LOWER_END);
  if (!(is_shift && !rises))
    guard_end(rewriter, statement, result, type, UPPER_END);
}

void guard_converted_range(Rewriter *rewriter, const Statement *statement, Type to) {
  const Operand value = without_width(statement->left);
  if (!statement->left.type.is_unsigned && !to.is_unsigned)
    guard_end(rewriter, statement, value, to, LOWER_END);
  guard_end(rewriter, statement, value, to, UPPER_END);
}

void state_bound(Builder *builder, Operand value, Operator op, int64_t bound) {
  const JumpTarget fails = graph_mark(builder->graph), end = graph_mark(builder->graph);
  build_branch(builder, value, op, operand_constant(value.type, bound), fails);
  build_jump(builder, end);
  graph_place(builder->graph, fails);
  build_statement(builder, STATEMENT_FAIL_REQUIRE)->is_guarded = true;
  graph_place(builder->graph, end);
}
