// Generates concurrent tests, the smallest first, and looks for a race.
#pragma once

#include "run/race.h"

typedef struct RaceOptions {
  size_t threads; // 2 to SCENARIO_MAX_THREADS
  size_t calls;   // at most, in each thread; 0: two
  size_t prefix;  // every prefix of this many calls, whatever it costs; 0: while it is cheap
  Oracle oracle;
  uint32_t seed;
} RaceOptions;

// All tests of one shape were run, after every prefix of up to `prefix` calls.
typedef struct RaceCoverage {
  size_t threads;
  size_t calls;
  size_t prefix;
} RaceCoverage;

enum { RACE_SUFFIX_DEPTH = 4 };

typedef struct RaceResult {
  Race *race;       // shrunk and judged again; NULL if none was found
  GArray *coverage; // RaceCoverage
  size_t tests;
  size_t random_tests; // among them
  size_t excused;      // because Super can fail on them, or a node can leave it
  size_t incomplete;
  size_t states;
  Exhaustion exhaustion;
} RaceResult;

RaceResult *race_search(const SubtypeProblem *problem, const RaceOptions *options, Budget *budget);
// Whether some tests were cut short, and no other one showed anything.
static inline bool race_result_is_void(const RaceResult *result) {
  return result->incomplete > 0 && result->incomplete + result->excused == result->tests;
}
void race_result_free(RaceResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RaceResult, race_result_free)
