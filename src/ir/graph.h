// Builds the control-flow graph of a function from a list of statements and jump targets.
#pragma once

#include "ir/function.h"

// A place in the list. Until the graph is finished, the jumps of a statement hold these.
typedef size_t JumpTarget;

typedef struct Graph Graph;

Graph *graph_new(void);

JumpTarget graph_mark(Graph *graph);
// Puts the mark before the next statement.
void graph_place(Graph *graph, JumpTarget mark);

// Appends a statement without operands, which goes on to the one after it if its kind allows.
// The pointer is good until the next call.
Statement *graph_add(Graph *graph, StatementKind kind, Location location);
// The statement that was added last.
Statement *graph_last(const Graph *graph);
void graph_jump(Graph *graph, JumpTarget mark, Location location);
size_t graph_size(const Graph *graph);

// Gives the function its statements, and frees the graph. Jumps, unreachable statements and unused
// temporaries disappear; a skip remains only as an empty endless loop.
void graph_finish(Graph *graph, Function *function);

// Tidies a function whose statements were changed in place: skips and unreachable statements
// disappear, and the rest are numbered depth first, `next` before any other successor. The locals
// keep their numbers.
void function_reorder(Function *function);
