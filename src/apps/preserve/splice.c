// The renaming of locals and jumps in a copied statement.
#include "apps/preserve/splice.h"

#include "front/paired/front.h"

Splice *splice_new(Graph *graph, Function *into, const Function *from) {
  Splice *splice = g_new(Splice, 1);
  *splice = (Splice){.graph = graph,
                     .into = into,
                     .from = from,
                     .locals = g_new(size_t, from->local_count),
                     .marks = g_new(JumpTarget, from->statement_count)};
  splice->locals[0] = 0;
  for (size_t i = 1; i < from->local_count; i++)
    splice->locals[i] = function_add_local(into, from->locals[i].name, from->locals[i].type);
  for (size_t i = 0; i < from->statement_count; i++)
    splice->marks[i] = graph_mark(graph);
  return splice;
}

void splice_free(Splice *splice) {
  if (!splice)
    return;
  g_free(splice->locals);
  g_free(splice->marks);
  g_free(splice);
}

static size_t splice_local(const Splice *splice, size_t local) {
  return local == NO_INDEX ? NO_INDEX : splice->locals[local];
}

Operand splice_operand(const Splice *splice, Operand operand) {
  return operand.local == NO_INDEX ? operand
                                   : operand_local(splice->into, splice->locals[operand.local]);
}

static JumpTarget splice_jump(const Splice *splice, size_t statement) {
  return statement == NO_INDEX ? NO_INDEX : splice->marks[statement];
}

Statement *splice_statement(const Splice *splice, const Statement *statement) {
  Statement *copy = graph_add(splice->graph, statement->kind, statement->location);
  *copy = statement_copy(statement);
  for (size_t i = 0; i < statement_operand_count(copy); i++)
    *statement_operand(copy, i) = splice_operand(splice, *statement_operand(statement, i));
  copy->target = splice_local(splice, statement->target);
  copy->caught = splice_local(splice, statement->caught);
  copy->next = splice_jump(splice, statement->next);
  copy->otherwise = splice_jump(splice, statement->otherwise);
  copy->handler = splice_jump(splice, statement->handler);
  return copy;
}

void add_assignment(Graph *graph, size_t target, Operand value, Location location) {
  Statement *assignment = graph_add(graph, STATEMENT_COPY, location);
  assignment->target = target;
  assignment->left = value;
}

void add_jump_unless(Graph *graph, Operand value, JumpTarget mark, Location location) {
  Statement *test = graph_add(graph, STATEMENT_BRANCH, location);
  test->left = value;
  test->op = OPERATOR_NOT_EQUAL;
  test->right = operand_constant(value.type, 0);
  test->otherwise = mark;
}
