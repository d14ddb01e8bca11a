// To the JVM a boolean is an int, so the translation puts a conversion wherever the two meet. An
// int would cost a proof a dimension, and would look odd in a figure. So each variable that can
// only be 0 or 1 becomes a bool, and the conversions that remain become branches.
#include "front/java/body.h"

#include "ir/passes/rewrite.h"

static bool converts_bool(const Function *function, const Statement *at) {
  return at->kind == STATEMENT_CONVERT &&
         (at->left.type.kind == TYPE_BOOL || function->locals[at->target].type.kind == TYPE_BOOL);
}

// Whether the statement would mean the same if all its ints were bools.
static bool suits_bools(const Function *function, const Statement *at) {
  if (at->kind == STATEMENT_ARITHMETIC)
    return at->op >= OPERATOR_AND && at->op <= OPERATOR_XOR;
  return at->kind == STATEMENT_COPY || converts_bool(function, at) ||
         (at->kind == STATEMENT_BRANCH && at->op < OPERATOR_LESS);
}

// Rules out the ints of a statement together. Returns whether that is news.
static bool rule_out(const Function *function, const Statement *at, bool *may_be) {
  bool all_may_be = suits_bools(function, at);
  bool some_may_be = at->target != NO_INDEX && may_be[at->target];
  if (at->target != NO_INDEX && function->locals[at->target].type.kind != TYPE_BOOL)
    all_may_be &= may_be[at->target];
  for (size_t i = 0; i < statement_operand_count(at); i++) {
    const Operand *operand = statement_operand(at, i);
    if (operand->local != NO_INDEX && operand->type.kind != TYPE_BOOL)
      all_may_be &= may_be[operand->local], some_may_be |= may_be[operand->local];
    else if (operand->local == NO_INDEX)
      all_may_be &= operand->constant == 0 || operand->constant == 1;
  }
  if (all_may_be || !some_may_be)
    return false;
  if (at->target != NO_INDEX)
    may_be[at->target] = false;
  for (size_t i = 0; i < statement_operand_count(at); i++)
    if (statement_operand(at, i)->local != NO_INDEX)
      may_be[statement_operand(at, i)->local] = false;
  return true;
}

static void retype(Function *function, Statement *at) {
  bool has_bool = at->target != NO_INDEX && function->locals[at->target].type.kind == TYPE_BOOL;
  for (size_t i = 0; i < statement_operand_count(at); i++) {
    Operand *operand = statement_operand(at, i);
    if (operand->local != NO_INDEX)
      operand->type = function->locals[operand->local].type;
    has_bool |= operand->type.kind == TYPE_BOOL;
  }
  if (at->kind == STATEMENT_CONVERT && type_equal(at->left.type, function->locals[at->target].type))
    at->kind = STATEMENT_COPY;
  else if (has_bool && at->kind != STATEMENT_CONVERT && suits_bools(function, at))
    for (size_t i = 0; i < 2; i++)
      if (operand_exists(*statement_operand(at, i)))
        statement_operand(at, i)->type = JAVA_BOOLEAN;
}

// target = left op right ? if_so : if_not
static void write_choice(Builder *builder, const Statement *at, Operator op, Operand right,
                         Operand if_so, Operand if_not) {
  const Operand target = operand_local(builder->function, at->target);
  const JumpTarget otherwise = graph_mark(builder->graph), end = graph_mark(builder->graph);
  build_branch(builder, at->left, op, right, otherwise);
  build_copy(builder, target, if_so);
  build_jump(builder, end);
  graph_place(builder->graph, otherwise);
  build_copy(builder, target, if_not);
  graph_place(builder->graph, end);
}

static void rewrite(Rewriter *rewriter, const Statement *at) {
  Builder *builder = &rewriter->builder;
  const Operand yes = operand_bool(true), no = operand_bool(false);
  if (converts_bool(builder->function, at)) {
    const Type type = builder->function->locals[at->target].type;
    write_choice(builder, at, OPERATOR_NOT_EQUAL, operand_zero_like(at->left),
                 operand_constant(type, 1), operand_constant(type, 0));
  } else if (at->kind != STATEMENT_ARITHMETIC || at->left.type.kind != TYPE_BOOL) {
    rewriter_keep(rewriter, at);
  } else if (at->op == OPERATOR_XOR) {
    write_choice(builder, at, OPERATOR_NOT_EQUAL, at->right, yes, no);
  } else {
    write_choice(builder, at, OPERATOR_EQUAL, yes, at->op == OPERATOR_AND ? at->right : yes,
                 at->op == OPERATOR_AND ? no : at->right);
  }
}

void function_find_booleans(Function *function) {
  g_autofree bool *may_be = g_new0(bool, function->local_count);
  for (size_t local = function->parameter_count + 1; local < function->local_count; local++)
    may_be[local] = type_equal(function->locals[local].type, JAVA_INT);
  for (bool has_news = true; has_news;) {
    has_news = false;
    FOR_EACH_STATEMENT (const Statement, at, function)
      has_news |= rule_out(function, at, may_be);
  }
  for (size_t local = 0; local < function->local_count; local++)
    if (may_be[local])
      function->locals[local].type = JAVA_BOOLEAN;
  FOR_EACH_STATEMENT (Statement, at, function)
    retype(function, at);
  function_rewrite(function, rewrite, NULL);
}
