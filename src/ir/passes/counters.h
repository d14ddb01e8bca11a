// Which ints are counts of nodes or calls, and so are assumed not to overflow.
//
// A *counter* starts from small constants and only moves in steps of one, with a node or a call of
// the client between two of them. It must not count the same nodes over and over.
#pragma once

#include "ir/program.h"

// For each of the program's functions an array of bools: whether each statement converts a counter,
// or moves one by a step. The caller frees it.
GPtrArray *counters_find(const Program *program);
