// Judges a %subtype claim by tests alone, within bounds that the user sets. The verdict is refuted,
// passed or unknown.
#pragma once

#include "decide/evidence.h"
#include "decide/facts.h"
#include "run/scenario.h"
#include "search/race_search.h"
#include "search/search.h"

// A search looks for all wanted oracles at once. After a finding it starts again for the other one,
// so each result but the last of its list has a finding.
typedef struct TestOutcome {
  Verdict verdict;
  GPtrArray *sequential; // SearchResult; at least one
  GPtrArray *concurrent; // RaceResult; none unless there are threads, and one thread found nothing
  char *gap;             // why tests that found nothing have not passed either; or NULL
} TestOutcome;

// Both options name the same oracles. With fewer than two threads there is no concurrent search.
TestOutcome *decide_by_tests(const SubtypeProblem *problem, SearchOptions sequential,
                             RaceOptions concurrent, Budget *budget);
void test_outcome_free(TestOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestOutcome, test_outcome_free)

// What became of one test that the user wrote.
typedef struct ScenarioOutcome {
  Verdict verdict;
  Replay *replay;     // of the calls, unless threads were run after them; or NULL
  bool ran_threads;   // under all interleavings
  size_t states;      // of those
  Race *race;         // or NULL
  const char *remark; // on why the test shows nothing; or NULL
} ScenarioOutcome;

// Returns NULL after an error: the scenario has a call that the client cannot make.
ScenarioOutcome *decide_by_scenario(const SubtypeProblem *problem, const Scenario *scenario,
                                    Oracle oracle, Budget *budget, Diagnostics *diagnostics);
void scenario_outcome_free(ScenarioOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScenarioOutcome, scenario_outcome_free)
