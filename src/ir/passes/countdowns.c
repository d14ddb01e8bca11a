// Ints that would wrap only after 2^31 rounds of a loop.
//
// `for (p = first; p != null; p = p.next, i--) if (i == 0) ...` wraps around if i starts far below
// zero. But it would take 2^31 further nodes to come to zero, and a count of nodes is assumed not
// to overflow. So if nothing else looks at i, a negative one may as well stay as it is.
#include "ir/passes/objects.h"

#include "base/each.h"
#include "ir/passes/counters.h"
#include "ir/passes/rewrite.h"
#include "ir/value_graph.h"

static bool steps_down(const Statement *at) {
  return at->kind == STATEMENT_ARITHMETIC && at->op == OPERATOR_SUBTRACT &&
         operand_is_constant(at->right, 1) && at->left.type.overflow == OVERFLOW_WRAPS &&
         !at->left.type.is_unsigned && at->left.type.bits >= COUNTER_BITS;
}

static bool only_tests_for_zero(const Program *program, const ValueGraph *graph,
                                const Function *owner, const Statement *step) {
  g_autoptr(GHashTable) holders = value_graph_reach(graph, &owner->locals[step->target]);
  FOR_EACH (const Function, function, program->functions)
    FOR_EACH_STATEMENT (const Statement, at, function) {
      const bool is_blind = at == step || at->kind == STATEMENT_COPY ||
                            (at->kind == STATEMENT_CALL && at->callee == owner) ||
                            (at->kind == STATEMENT_BRANCH && at->op <= OPERATOR_NOT_EQUAL &&
                             operand_is_constant(at->right, 0));
      for (size_t i = 0; !is_blind && i < statement_operand_count(at); i++)
        if (g_hash_table_contains(holders, holder_of(function, *statement_operand(at, i))))
          return false;
    }
  return true;
}

static void rewrite(Rewriter *rewriter, const Statement *at) {
  Builder *builder = &rewriter->builder;
  if (g_hash_table_contains(rewriter->context, at)) {
    const JumpTarget steps = graph_mark(builder->graph);
    build_branch(builder, at->left, OPERATOR_LESS, operand_zero_like(at->left), steps);
    build_copy(builder, operand_local(builder->function, at->target), at->left);
    build_jump(builder, rewriter_target(rewriter, at->next));
    graph_place(builder->graph, steps);
  }
  rewriter_keep(rewriter, at)->may_wrap |= g_hash_table_contains(rewriter->context, at);
}

void stop_countdowns(Program *program, G_GNUC_UNUSED SubtypeClaim *claim) {
  g_autoptr(ValueGraph) graph = value_graph_new(program->functions);
  g_autoptr(GHashTable) steps = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) changed = g_ptr_array_new();
  FOR_EACH (Function, function, program->functions) {
    const guint before = g_hash_table_size(steps);
    FOR_EACH_STATEMENT (Statement, at, function)
      if (steps_down(at) && only_tests_for_zero(program, graph, function, at) &&
          step_walks_nodes(program, function, (size_t)(at - function->statements)))
        g_hash_table_add(steps, at);
    if (g_hash_table_size(steps) > before)
      g_ptr_array_add(changed, function);
  }
  FOR_EACH (Function, function, changed)
    function_rewrite(function, rewrite, steps);
}

// ---- Loops that never end. There are no 2^31 nodes in a ring of one, but as many steps.

void demand_ends_of_counting_loops(Program *program, G_GNUC_UNUSED SubtypeClaim *claim) {
  FOR_EACH (Function, function, program->functions)
    FOR_EACH_STATEMENT (Statement, at, function)
      at->may_wrap |= at->kind == STATEMENT_ARITHMETIC &&
                      step_is_in_tested_loop(function, (size_t)(at - function->statements));
}
