// The old statements stay in place until the new ones are complete, so a pass may look at them.
#include "ir/passes/rewrite.h"

JumpTarget rewriter_target(const Rewriter *rewriter, size_t statement) {
  return statement == NO_INDEX ? NO_INDEX : rewriter->starts[statement];
}

Statement *rewriter_keep(Rewriter *rewriter, const Statement *statement) {
  Statement *kept = build_statement(&rewriter->builder, statement->kind);
  const JumpTarget next = kept->next;
  *kept = statement_copy(statement);
  kept->next = next;
  kept->otherwise = rewriter_target(rewriter, statement->otherwise);
  kept->handler = rewriter_target(rewriter, statement->handler);
  return kept;
}

void function_rewrite(Function *function, RewriteStatement *rewrite, void *context) {
  const size_t count = function->statement_count;
  g_autofree Statement *old = function->statements;
  g_autofree JumpTarget *starts = g_new(JumpTarget, count);
  Rewriter rewriter = {.builder = builder_start(function), .starts = starts, .context = context};
  for (size_t i = 0; i < count; i++)
    starts[i] = graph_mark(rewriter.builder.graph);
  for (size_t i = 0; i < count; i++) {
    rewriter.index = i;
    rewriter.builder.location = old[i].location;
    graph_place(rewriter.builder.graph, starts[i]);
    rewrite(&rewriter, &old[i]);
    if (old[i].next != NO_INDEX)
      build_jump(&rewriter.builder, starts[old[i].next]);
    else
      build_unsupported(&rewriter.builder, "the end of a function"); // which nothing reaches
  }
  builder_finish(&rewriter.builder);
  for (size_t i = 0; i < count; i++)
    g_free(old[i].arguments);
}
