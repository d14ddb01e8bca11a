// All that the threads of a test can do on one side, under every interleaving.
#pragma once

#include "run/world.h"

// Where the scheduler may switch threads.
typedef enum Granularity {
  GRANULARITY_REDUCED, // only where it can matter, and each state is visited once
  GRANULARITY_PLAIN,   // before every statement that touches the heap, and nothing is hashed
  GRANULARITY_CALLS,   // only between calls
} Granularity;

typedef enum Failure {
  FAILURE_NONE,
  FAILURE_FAULT,
  FAILURE_REQUIRE,
  FAILURE_DEADLOCK,
  FAILURE_ENDLESS, // from some state, no schedule ends the threads
} Failure;

// A stretch of a schedule.
typedef struct Turn {
  size_t thread;
  size_t statements;
} Turn;

// One way for all the threads to end.
typedef struct FinalState {
  World *world;
  Fingerprint state;
  Fingerprint observed;
  GArray *schedule; // Turn
} FinalState;

typedef struct Behaviour {
  GArray *final_states;     // FinalState, all different
  Failure failure;          // the first that was found
  unsigned failures;        // a bit for each kind that was
  GArray *failing_schedule; // Turn, or NULL
  bool is_complete; // false after an overflow, at the limit of work, or when the budget ends
  size_t states;
} Behaviour;

typedef struct Interleaver Interleaver;

// `work` is the most that one exploration may add to Pair.work.
Interleaver *interleaver_new(uint64_t work, Budget *budget);
void interleaver_free(Interleaver *interleaver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Interleaver, interleaver_free)

// `start` is the state after the prefix. Schedules with few preemptions are found first.
Behaviour *interleave(Interleaver *interleaver, const TestSide *test, const PairState *start,
                      Granularity granularity, bool stops_at_failure);
void behaviour_free(Behaviour *behaviour);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Behaviour, behaviour_free)
