// To the shrinker a concurrent test is one run, whose calls each say where they belong.
#include "search/race_shrink.h"

#include "base/each.h"
#include "search/call_system.h"
#include "search/strategies.h"

enum { SHRINK_WORK = 100 * 1000 * 1000 };
enum { IN_PREFIX = SCENARIO_MAX_THREADS, IN_SUFFIX };

typedef struct PlacedCall {
  Call call;
  size_t part; // a thread, IN_PREFIX or IN_SUFFIX
} PlacedCall;

typedef struct ScenarioSystem {
  System system;
  RaceChecker *checker;
  Race *race; // of the last run that had one
} ScenarioSystem;

static void place_calls(GArray *run, const GArray *calls, size_t part) {
  FOR_EACH_VALUE (const Call, call, calls)
    g_array_append_vals(run, &(PlacedCall){*call, part}, 1);
}

// The calls of a thread stand together. One that has lost them all is left out.
static bool reproduces(System *system, GArray *run) {
  ScenarioSystem *tests = (ScenarioSystem *)system;
  g_autoptr(Scenario) scenario = scenario_new();
  size_t last = IN_PREFIX;
  FOR_EACH_VALUE (const PlacedCall, placed, run) {
    scenario->thread_count += placed->part < IN_PREFIX && placed->part != last;
    last = placed->part;
    g_array_append_val(last == IN_PREFIX   ? scenario->prefix
                       : last == IN_SUFFIX ? scenario->suffix
                                           : scenario->threads[scenario->thread_count - 1],
                       placed->call);
  }
  Race *race = NULL;
  if (scenario->prefix->len == 0 || scenario->thread_count < 2 ||
      race_checker_judge(tests->checker, scenario, &race) != RACE_FOUND)
    return false;
  race_free(tests->race);
  tests->race = race;
  return true;
}

Race *race_shrink(RaceChecker *checker, const Scenario *scenario, Budget *budget) {
  ScenarioSystem tests = {{.move_size = sizeof(PlacedCall),
                           .work = &checker->pair->work,
                           .budget = budget,
                           .get_value = call_get_value,
                           .set_value = call_set_value,
                           .reproduces = reproduces,
                           .longest_round = 1},
                          checker,
                          NULL};
  g_autoptr(GArray) run = system_new_run(&tests.system);
  place_calls(run, scenario->prefix, IN_PREFIX);
  for (size_t thread = 0; thread < scenario->thread_count; thread++)
    place_calls(run, scenario->threads[thread], thread);
  place_calls(run, scenario->suffix, IN_SUFFIX);
  if (reproduces(&tests.system, run))
    shrink_run(&tests.system, run, SHRINK_WORK);
  return tests.race;
}
