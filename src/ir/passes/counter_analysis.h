// What counters.c and repeated_counts.c share.
#pragma once

#include "ir/program.h"

// The holders that a kind of value reaches: Locals, Fields, and Functions for their results.
typedef struct ValueFlow {
  GHashTable *holders;
  int64_t largest_constant; // all beyond it are of that kind
  bool has_grown;
} ValueFlow;

typedef struct CounterAnalysis {
  ValueFlow arbitrary;  // what is no counter
  ValueFlow computed;   // the results of arithmetic
  GHashTable *idle;     // see find_idle_loops
  GHashTable *aimed;    // the steps towards an arbitrary int, which end where they meet it
  GHashTable *frees;    // the Statements that a counter counts
  GHashTable *removals; // see Counters.is_removing
  ValueFlow driven[2];  // counters that idle steps may have taken far down, and far up
  ValueFlow far[2];     // the same for steps that are idle or aimed
} CounterAnalysis;

bool flow_reaches(const ValueFlow *flow, const Function *function, Operand operand);
bool is_counter(const CounterAnalysis *analysis, const Function *function, Operand operand);
// The operand that a statement moves by one, or NULL.
const Operand *stepped_operand(const Statement *statement);
// `is_source` says whether a statement that passes no value on makes one of the flow's kind.
void flow_follow(ValueFlow *flow, const Function *function, const Statement *statement,
                 bool is_source);

// By statement, whether it can run after `start` with none of `stops` in between. The caller frees
// it. Nothing runs after a `start` that is a stop itself.
bool *find_later(const Function *function, const bool *stops, size_t start);
// Whether `end` is among those.
bool can_follow(const Function *function, const bool *stops, size_t start, size_t end);
// By statement, whether it lies on a cycle through this one. The caller frees it.
bool *find_loop(const Function *function, const bool *stops, size_t statement);
// Whether the function can run from its start to this statement, with none of `stops` before it.
bool comes_to(const Function *function, const bool *stops, size_t statement);

// Whether the function may end here: by a return, or by an exception that it does not catch.
bool may_leave(const Statement *at);
// By statement, whether it is sure to make a node. `depth` starts at 0. The caller frees it.
bool *find_allocations(const Function *function, int depth);
// Whether it is a call that may lead back to the function.
bool recurses(const Function *function, const Statement *at);
// Adds the arithmetic, or all that the call runs, to CounterAnalysis.idle.
void make_idle(const Statement *at, GHashTable *idle);

// Whether a step of one may count the same nodes again. The counters must be known.
bool step_counts_again(const CounterAnalysis *analysis, const Program *program,
                       const Function *function, size_t step);
// Makes all such steps idle.
void find_repeated_counts(CounterAnalysis *analysis, const Program *program);
