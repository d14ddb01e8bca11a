// Judges one concurrent test: can Sub do anything that Super cannot?
//
// This is inclusion of behaviours, not linearizability (Pradel and Gross, "Automatic testing of
// sequential and concurrent substitutability", ICSE 2013): a racy Super excuses the same race.
#pragma once

#include "run/interleave.h"
#include "search/domain.h"

// A schedule on which Sub does what Super cannot.
typedef struct Race {
  const SubtypeProblem *problem;
  Scenario *scenario;
  GArray *schedule; // Turn
  Failure failure;  // in the threads, or in the last call of the suffix; none for an outcome
  bool throws;      // the outcome has an exception where Super's never have
  Oracle oracle;    // that objects
  Oracle asked;     // those that were looking
} Race;

void race_free(Race *race);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Race, race_free)

// The `reason` of a counterexample in JSON.
const char *race_reason(const Race *race);

typedef enum Ruling {
  RULING_CLEAN,
  RULING_RACE,
  RULING_EXCUSED,    // the prefix fails, or Super does under some schedule
  RULING_STRAY_NODE, // a thread may pass a node that is not in the structure
  RULING_INCOMPLETE, // too many states
} Ruling;

typedef struct Referee {
  Pair *pair; // its oracle is the one that judges
  Interleaver *interleaver;
  Domain *domain;
  GPtrArray *methods;       // Operation: those that a thread may call
  GPtrArray *later_methods; // and the suffix
  FingerprintSet *seen;     // what has been tried after the threads, in any test
  size_t states;
} Referee;

// `work` limits the exploration of one side of one test.
Referee *referee_new(const SubtypeProblem *problem, Oracle oracle, uint64_t work, Budget *budget);
void referee_free(Referee *referee);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Referee, referee_free)

// Leaves the state in referee->pair. False unless the sides agree on every call.
bool referee_run_prefix(Referee *referee, const GArray *prefix);

// Judges the scenario as it stands. `race` gets the finding, for the caller to free.
Ruling referee_judge(Referee *referee, const Scenario *scenario, Race **race);

// Judges a scenario that has no suffix, from the state `start` that its prefix leads to, trying
// every suffix of up to `depth` calls.
Ruling referee_judge_open(Referee *referee, const Scenario *scenario, const PairState *start,
                          size_t depth, Race **race);
