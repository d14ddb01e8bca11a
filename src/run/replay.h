// A sequence of calls run from the start, with all that a report or a figure needs to show it.
#pragma once

#include "run/pair.h"

typedef struct ReplayStep {
  Step step;
  char *call;                // such as "add(d1)"
  char *outcome[SIDE_COUNT]; // such as "returns d1" or "throws Empty"; NULL if it did not run
} ReplayStep;

typedef struct Replay {
  const SubtypeProblem *problem;
  Oracle oracle;
  GArray *calls; // Call: the constructor first, and nothing after the first that is not agreed
  GArray *steps; // ReplayStep, one per call
  char *summary; // a sentence on the last step, if it is not agreed; else NULL
  Location location[SIDE_COUNT]; // where each side was when they parted, or nowhere
} Replay;

// `calls` starts with a constructor. If the budget ends, the replay is cut short.
Replay *replay_new(const SubtypeProblem *problem, const GArray *calls, Oracle oracle,
                   Budget *budget);
// Calls that do not start with a constructor are tried after each, and the one that shows most is
// put in front of them. Returns NULL if there is none.
Replay *replay_with_constructor(const SubtypeProblem *problem, GArray *calls, Oracle oracle,
                                Budget *budget);
void replay_free(Replay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_free)

static inline const ReplayStep *replay_step(const Replay *replay, size_t index) {
  return &g_array_index(replay->steps, ReplayStep, index);
}

static inline const Step *replay_last(const Replay *replay) {
  return &replay_step(replay, replay->steps->len - 1)->step;
}

// The state after call `index`, for the caller to free. Garbage stays until the heap is large, so
// a reference names one cell in all the states, and in the Steps. heap_reach gives the cells of a
// side, and pairing_compute their partners under any correspondence.
PairState *replay_state_after(const Replay *replay, size_t index);
