// Which ints are counts of nodes or calls, and so are assumed not to overflow.
//
// A *counter* starts from small constants and only moves in steps of one, with a node or a call of
// the client between two of them. It must not count the same nodes over and over.
#pragma once

#include "ir/program.h"

enum { COUNTER_BITS = 32 };

typedef struct Counters {
  // By statement: whether it converts a count, moves one by a step, or frees a node that is
  // counted.
  bool *is_counting;
  bool *is_removing; // by statement: whether it is a step or a store for removals.h
  bool *may_wrap;    // by statement: see Statement.may_wrap
  bool *is_count;    // by local: whether it holds a counter that fits a signed int of COUNTER_BITS
} Counters;

// Whether this step of one runs at most once for each node that a call walks past, provided that
// the call ends.
bool step_walks_nodes(const Program *program, const Function *function, size_t statement);

// Whether the statement can run again in one call, after a test of ints.
bool step_is_in_tested_loop(const Function *function, size_t statement);

// Counters, for each of the program's functions. The caller frees the array.
GPtrArray *counters_find(const Program *program);
