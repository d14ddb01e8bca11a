#include "ir/passes/wrapping.h"

#include "base/each.h"
#include "ir/passes/counters.h"
#include "ir/passes/range_guards.h"

// What all the assignments of a local have in common.
typedef enum Unsigning {
  UNSIGNING_UNASSIGNED,
  UNSIGNING_CONVERSION, // of a signed int to an unsigned type that is wide enough
  UNSIGNING_DECREMENT,  // of an unsigned int
  UNSIGNING_OTHER,
} Unsigning;

struct Wrapping {
  const bool *is_count;
  Unsigning *deferred; // by local; UNSIGNING_OTHER if it holds its true value
  // A bool that tells whether the function has turned a negative int into a large unsigned one, or
  // none if it never does. Only then does it help to know that a count is less than that.
  Operand has_wrapped;
};

static bool is_signed(Type type) {
  return type.kind == TYPE_INT && type.bits != 0 && !type.is_unsigned && !type.is_float;
}

static bool is_unsigned(Type type) {
  return type.kind == TYPE_INT && type.is_unsigned && !type.is_float;
}

// ---- Values that stay negative

static Unsigning unsigning_of(const Function *function, const Statement *at) {
  const Type from = at->left.type, to = function->locals[at->target].type;
  if (at->left.local == NO_INDEX || !is_unsigned(to))
    return UNSIGNING_OTHER;
  if (at->kind == STATEMENT_CONVERT && is_signed(from) && to.bits >= MAX(from.bits, COUNTER_BITS))
    return UNSIGNING_CONVERSION;
  return at->kind == STATEMENT_ARITHMETIC && at->op == OPERATOR_SUBTRACT &&
                 operand_is_constant(at->right, 1)
             ? UNSIGNING_DECREMENT
             : UNSIGNING_OTHER;
}

// The caller frees the array.
static Unsigning *classify_assignments(const Function *function) {
  Unsigning *kinds = g_new(Unsigning, function->local_count);
  for (size_t x = 0; x < function->local_count; x++)
    kinds[x] = x <= function->parameter_count ? UNSIGNING_OTHER : UNSIGNING_UNASSIGNED;
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    if (at->target == NO_INDEX)
      continue;
    const Unsigning kind = unsigning_of(function, at), known = kinds[at->target];
    kinds[at->target] = known == UNSIGNING_UNASSIGNED || known == kind ? kind : UNSIGNING_OTHER;
  }
  return kinds;
}

// At most one operand of a comparison may stay negative.
static bool compares_with_count(const Wrapping *wrapping, const Unsigning *kinds, size_t local,
                                const Statement *use) {
  const Operand other = use->left.local == local ? use->right : use->left;
  if (use->kind != STATEMENT_BRANCH || other.local == local)
    return false;
  if (other.local == NO_INDEX)
    return other.constant >= 0 && other.constant <= INT32_MAX;
  return wrapping->is_count[other.local] &&
         (kinds[other.local] != UNSIGNING_CONVERSION || !wrapping->is_count[local]);
}

static bool restores_sign(const Function *function, const Statement *use) {
  return use->kind == STATEMENT_CONVERT && is_signed(function->locals[use->target].type) &&
         function->locals[use->target].type.bits <= use->left.type.bits;
}

static void find_deferred(Wrapping *wrapping, const Function *function) {
  g_autofree Unsigning *kinds = classify_assignments(function);
  wrapping->deferred = classify_assignments(function);
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *use = &function->statements[i];
    for (size_t j = 0; j < statement_operand_count(use); j++) {
      const size_t x = statement_operand(use, j)->local;
      if (x != NO_INDEX &&
          !(kinds[x] == UNSIGNING_CONVERSION && compares_with_count(wrapping, kinds, x, use)) &&
          !(kinds[x] == UNSIGNING_DECREMENT && restores_sign(function, use)))
        wrapping->deferred[x] = UNSIGNING_OTHER;
    }
  }
}

// These are not within their type, so they must be no witnesses (range_guards.c).
static void forget_deferred_widths(const Wrapping *wrapping, Function *function) {
  FOR_EACH_STATEMENT (Statement, at, function)
    for (size_t i = 0; at->kind == STATEMENT_BRANCH && i < statement_operand_count(at); i++) {
      Operand *operand = statement_operand(at, i);
      if (operand->local != NO_INDEX && wrapping->deferred[operand->local] == UNSIGNING_CONVERSION)
        forget_width(&operand->type);
    }
}

bool wrapping_is_deferred(const Wrapping *wrapping, const Statement *statement) {
  return statement->target != NO_INDEX && wrapping->deferred[statement->target] != UNSIGNING_OTHER;
}

static void compare_negative(const Wrapping *wrapping, Rewriter *rewriter, const Statement *test) {
  Builder *builder = &rewriter->builder;
  const Operand operands[] = {test->left, test->right};
  for (size_t i = 0; i < G_N_ELEMENTS(operands); i++) {
    if (operands[i].local == NO_INDEX ||
        wrapping->deferred[operands[i].local] != UNSIGNING_CONVERSION)
      continue;
    const Operand value = without_width(operands[i]);
    const bool holds = comparison_holds(test->op, i == 0, i == 1); // this one is the greater
    build_branch(builder, value, OPERATOR_GREATER_EQUAL, operand_zero_like(value),
                 rewriter_target(rewriter, holds ? test->next : test->otherwise));
  }
}

// ---- Values that wrap

static bool drops_sign(const Wrapping *wrapping, const Function *function, const Statement *at) {
  if (at->kind != STATEMENT_CONVERT || wrapping_is_deferred(wrapping, at))
    return false;
  const Type from = at->left.type, to = function->locals[at->target].type;
  return is_signed(from) && is_unsigned(to) && to.bits == from.bits && to.bits <= COUNTER_BITS;
}

static bool converts_count(const Wrapping *wrapping, const Statement *conversion) {
  return conversion->left.local == NO_INDEX || wrapping->is_count[conversion->left.local];
}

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

static void bound_count(Builder *builder, Operand count, Operand has_wrapped) {
  const JumpTarget end = graph_mark(builder->graph);
  build_branch(builder, has_wrapped, OPERATOR_EQUAL, operand_bool(true), end);
  state_bound(builder, without_width(count), OPERATOR_LESS_EQUAL, type_greatest(count.type));
  graph_place(builder->graph, end);
}

// ---- Both

Wrapping *wrapping_new(Function *function, const bool *is_count) {
  Wrapping *wrapping = g_new(Wrapping, 1);
  *wrapping = (Wrapping){.is_count = is_count, .has_wrapped = operand_none()};
  find_deferred(wrapping, function);
  forget_deferred_widths(wrapping, function);
  for (size_t i = 0; i < function->statement_count && !operand_exists(wrapping->has_wrapped); i++)
    if (drops_sign(wrapping, function, &function->statements[i]) &&
        !converts_count(wrapping, &function->statements[i]))
      wrapping->has_wrapped =
          operand_local(function, function_add_local(function, NULL, operand_bool(true).type));
  return wrapping;
}

void wrapping_free(Wrapping *wrapping) {

  g_free(wrapping->deferred);
  g_free(wrapping);
}

void wrapping_divert(const Wrapping *wrapping, Rewriter *rewriter, const Statement *statement) {
  if (statement->kind == STATEMENT_BRANCH)
    compare_negative(wrapping, rewriter, statement);
  if (!operand_exists(wrapping->has_wrapped) ||
      !drops_sign(wrapping, rewriter->builder.function, statement))
    return;
  if (converts_count(wrapping, statement))
    bound_count(&rewriter->builder, statement->left, wrapping->has_wrapped);
  else
    convert_negative(rewriter, statement, wrapping->has_wrapped);
}
