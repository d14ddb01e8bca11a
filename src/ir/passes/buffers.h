// The client's buffers, for abstract_strings.
//
// A buffer that has been written holds a string, cut off at a length, and maybe a zero there. If
// two agree in these, the client reads the same from both. So they become results of the driver.
#pragma once

#include "ir/passes/rewrite.h"
#include "ir/value_graph.h"

typedef struct Buffers Buffers;

// Those of one function. It adds no local yet, so the graph stays good.
Buffers *buffers_find(Program *program, const ValueGraph *graph, Function *function);
void buffers_free(Buffers *buffers);

// Writes what takes the place of a statement about a buffer, whose strings are data by now. Returns
// false for any other. The block becomes one without characters, so no other use is supported.
bool buffers_rewrite(Buffers *buffers, Rewriter *rewriter, const Statement *statement);
