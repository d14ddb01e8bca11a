// Builds the control-flow graph of a method from a list of statements and marks.
#pragma once

#include "program/program.h"

// A place in the list. Until the graph is finished, the jumps of a statement hold marks.
typedef size_t Mark;

typedef struct Graph Graph;

Graph *graph_new(void);

Mark graph_mark(Graph *graph);
// Puts the mark before the next statement.
void graph_place(Graph *graph, Mark mark);

// Appends a statement without operands, which goes on to the one after it if its kind allows.
// The pointer is good until the next call.
Statement *graph_add(Graph *graph, StatementKind kind, Location location);
void graph_jump(Graph *graph, Mark mark, Location location);
size_t graph_size(const Graph *graph);

// Gives the method its statements, and frees the graph. Jumps, unreachable statements and unused
// temporaries disappear; a skip remains only as an empty endless loop.
void graph_finish(Graph *graph, Method *method);

Operand operand_local(const Method *method, size_t local);
Operand operand_constant(Type type, int64_t constant);
