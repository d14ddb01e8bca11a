// Copies the statements of one method into the graph of another, with locals of their own.
#pragma once

#include "ir/graph.h"

typedef struct Splice {
  Graph *graph;
  Function *into;
  const Function *from;
  size_t *locals;    // for each local of `from`, the one of `into`
  JumpTarget *marks; // for each statement of `from`; whoever adds it places the mark
} Splice;

// The two share their `this`.
Splice *splice_new(Graph *graph, Function *into, const Function *from);
void splice_free(Splice *splice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Splice, splice_free)

Operand splice_operand(const Splice *splice, Operand operand);

// Appends a copy of a statement of `from`. The pointer is good until the graph grows.
Statement *splice_statement(const Splice *splice, const Statement *statement);

// Appends `target = value`.
void add_assignment(Graph *graph, size_t target, Operand value, Location location);
// Appends `if (value == 0) goto mark`, which tests for null or false.
void add_jump_unless(Graph *graph, Operand value, JumpTarget mark, Location location);
