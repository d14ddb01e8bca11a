// `while (n--)` on an unsigned n wraps around just when the loop ends, and nothing reads n then.
// This pass moves such a subtraction behind the test, to the one way on which its result is needed:
//
//   t = n; n = t - 1; if (t != 0) goto body      t = n; if (t != 0) { n = t - 1; goto body }
//
// An unsigned subtraction cannot fault, so no run changes, and remove_widths finds nothing that
// wraps.
#include "ir/passes/memory.h"

#include "base/each.h"
#include "ir/liveness.h"
#include "ir/passes/rewrite.h"

static bool tests(const Statement *branch, size_t local) {
  return branch->left.local == local || branch->right.local == local;
}

// The subtraction goes to a temporary, and `copy` takes it from there.
static bool can_sink(const Statement *subtraction, const Statement *copy, const Statement *branch) {
  return copy->left.local == subtraction->target && branch->kind == STATEMENT_BRANCH &&
         !tests(branch, subtraction->target) && !tests(branch, copy->target);
}

static bool is_needed(const Liveness *liveness, size_t way, const Statement *copy) {
  return liveness_is_live(liveness, way, copy->target) ||
         liveness_is_live(liveness, way, copy->left.local);
}

static bool subtracts_unsigned(const Statement *at) {
  return at->kind == STATEMENT_ARITHMETIC && at->op == OPERATOR_SUBTRACT &&
         at->left.type.is_unsigned;
}

// Returns whether it has written the subtraction, with the copy and the test that follow.
static bool sink(Rewriter *rewriter, const Statement *subtraction) {
  const Liveness *liveness = rewriter->context;
  Builder *builder = &rewriter->builder;
  const Statement *statements = builder->function->statements;
  const Statement *copy = &statements[subtraction->next];
  if (copy->kind != STATEMENT_COPY || !can_sink(subtraction, copy, &statements[copy->next]))
    return false;
  const Statement *branch = &statements[copy->next];
  const bool needs_next = is_needed(liveness, branch->next, copy);
  if (needs_next && is_needed(liveness, branch->otherwise, copy))
    return false;
  const JumpTarget otherwise = graph_mark(builder->graph);
  build_branch(builder, branch->left, branch->op, branch->right, otherwise);
  const size_t ways[] = {branch->next, branch->otherwise};
  for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
    if (i > 0)
      graph_place(builder->graph, otherwise);
    if (is_needed(liveness, ways[i], copy)) {
      rewriter_keep(rewriter, subtraction);
      rewriter_keep(rewriter, copy);
    }
    build_jump(builder, rewriter_target(rewriter, ways[i]));
  }
  return true;
}

static void rewrite(Rewriter *rewriter, const Statement *statement) {
  if (!subtracts_unsigned(statement) || !sink(rewriter, statement))
    rewriter_keep(rewriter, statement);
}

void sink_decrements(Program *program, G_GNUC_UNUSED SubtypeClaim *claim) {
  FOR_EACH (Function, function, program->functions) {
    bool has_subtraction = false;
    FOR_EACH_STATEMENT (const Statement, statement, function)
      has_subtraction |= subtracts_unsigned(statement);
    if (!has_subtraction)
      continue;
    g_autoptr(Liveness) liveness = liveness_new(function);
    function_rewrite(function, rewrite, liveness);
  }
}
