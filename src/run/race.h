// Judges one concurrent test: can Sub do anything that Super cannot?
//
// This is inclusion of behaviours, not linearizability (Pradel and Gross, "Automatic testing of
// sequential and concurrent substitutability", ICSE 2013): a racy Super excuses the same race.
#pragma once

#include "run/domain.h"
#include "run/interleave.h"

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

typedef enum RaceStatus {
  RACE_NONE,
  RACE_FOUND,
  RACE_EXCUSED,    // the prefix fails, or Super does under some schedule
  RACE_STRAY_NODE, // a thread may pass a node that is not in the structure
  RACE_INCOMPLETE, // too many states
} RaceStatus;

typedef struct RaceChecker {
  Pair *pair; // its oracle is the one that judges
  Interleaver *interleaver;
  Domain *domain;
  GPtrArray *methods;       // Operation: those that a thread may call
  GPtrArray *later_methods; // and the suffix
  FingerprintSet *seen;     // what has been tried after the threads, in any test
  size_t states;
} RaceChecker;

// `work` limits the exploration of one side of one test.
RaceChecker *race_checker_new(const SubtypeProblem *problem, Oracle oracle, uint64_t work,
                              Budget *budget);
void race_checker_free(RaceChecker *checker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RaceChecker, race_checker_free)

// Leaves the state in checker->pair. False unless the sides agree on every call.
bool race_checker_run_prefix(RaceChecker *checker, const GArray *prefix);

// Judges the scenario as it stands. `race` gets the finding, for the caller to free.
RaceStatus race_checker_judge(RaceChecker *checker, const Scenario *scenario, Race **race);

// Judges a scenario that has no suffix, from the state `start` that its prefix leads to, trying
// every suffix of up to `depth` calls.
RaceStatus race_checker_judge_open(RaceChecker *checker, const Scenario *scenario,
                                   const PairState *start, size_t depth, Race **race);
