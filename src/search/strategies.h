// The ways to explore a System, and to shrink what they find.
//
// Each spends the `work` that it is given by the system's own clock, so its result is the same on
// every machine, and a caller can come back with more.
#pragma once

#include "search/steer.h"

typedef struct BreadthLimits {
  size_t least_depth;
  uint64_t least_work; // to spend on getting that far
  size_t most_depth;
  uint64_t work; // to spend, in all, on going further
  size_t room;   // for the words of the states that then wait in the queue; 0 for any number
} BreadthLimits;

typedef struct Coverage {
  size_t depth; // every run of this many moves was made,
  bool closed;  // and longer ones reach no new state
  size_t states;
} Coverage;

// Sees each new state, with the first run to it in system->run.
typedef void StateVisitor(System *system);

// Visits each state once, by rising depth, so that the first finding has the fewest moves. `visit`
// may be NULL.
Coverage explore_breadth_first(System *system, BreadthLimits limits, StateVisitor *visit);

typedef struct WalkCounts {
  size_t runs;    // that were completed
  size_t longest; // in moves
} WalkCounts;

// Makes seeded random runs of up to `length` moves.
WalkCounts explore_randomly(System *system, size_t runs, size_t length, uint64_t work);

// The parts of one such run: a new style and the initial state; then `count` more moves.
void walk_start(System *system, size_t length);
void walk_on(System *system, size_t count, uint64_t deadline);

// Draws short runs, and varies their ints. The system must show its comparisons to the steerer.
void explore_steered(System *system, Steerer *steerer, size_t runs, size_t length, uint64_t work);

// Makes a run that reproduces a failure short and plain: fewer moves, then smaller values.
void shrink_run(System *system, GArray *run, uint64_t work);

// Renames the data values of a run to d1, d2, ..., in their order. Returns whether any changed.
bool run_rank_data(const System *system, GArray *run);
