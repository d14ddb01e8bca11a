#include "ir/passes/removals.h"

#include "base/each.h"

struct Removals {
  Program *program;
  const Counters *counters;
  size_t count;   // of the function's statements
  Operand *spent; // by statement: for such a step, whether it has run since the last mark
};

Removals *removals_new(Program *program, Function *function, const Counters *counters) {
  Removals *removals = g_new(Removals, 1);
  *removals = (Removals){program, counters, function->statement_count,
                         g_new0(Operand, function->statement_count)};
  for (size_t i = 0; i < removals->count; i++)
    if (counters->is_removing[i] && function->statements[i].kind == STATEMENT_ARITHMETIC)
      removals->spent[i] =
          operand_local(function, function_add_local(function, NULL, operand_bool(true).type));
  return removals;
}

void removals_free(Removals *removals) {
  g_free(removals->spent);
  g_free(removals);
}

static const Field *mark_of(Program *program, const Record *node) {
  static const char name[] = "was counted";
  FOR_EACH (const Field, field, node->fields)
    if (field->name == name)
      return field;
  return program_add_field(program, (Record *)node, name, operand_bool(true).type, node->location);
}

// The load faults just where the store would.
static void mark_unlinked(const Removals *removals, Builder *builder, const Statement *store) {
  const Field *mark = mark_of(removals->program, store->field->type.record);
  const Operand node = build_load(builder, store->left, store->field);
  const JumpTarget end = graph_mark(builder->graph);
  build_branch(builder, node, OPERATOR_NOT_EQUAL, operand_zero_like(node), end);
  build_branch(builder, build_load(builder, node, mark), OPERATOR_EQUAL, operand_bool(false), end);
  build_store(builder, node, mark, operand_bool(true));
  for (size_t i = 0; i < removals->count; i++)
    if (operand_exists(removals->spent[i]))
      build_copy(builder, removals->spent[i], operand_bool(false));
  graph_place(builder->graph, end);
}

void removals_note(const Removals *removals, Rewriter *rewriter, const Statement *statement) {
  const Operand spent = removals->spent[rewriter->index];
  if (operand_exists(spent)) {
    build_guard(&rewriter->builder, spent, OPERATOR_EQUAL, operand_bool(false),
                "a total that may count the same nodes again");
    build_copy(&rewriter->builder, spent, operand_bool(true));
  } else if (removals->counters->is_removing[rewriter->index]) {
    mark_unlinked(removals, &rewriter->builder, statement);
  }
}
