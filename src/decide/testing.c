#include "decide/testing.h"

#include "base/each.h"

static const char DOUBT[] = "a new method breaks a fact that the supertype may not have";

enum { SCENARIO_WORK = 400 * 1000 * 1000 };

static Verdict verdict_of_tests(bool refuted, bool has_gap) {
  return decide_from_evidence(
      (Evidence){.counterexample = refuted, .basis = BASIS_TESTS, .has_gap = has_gap});
}

// ---- Generated tests

// Each returns whether it found anything.
static bool search_sequentially(const SubtypeProblem *problem, SearchOptions options,
                                Budget *budget, GPtrArray *results) {
  const Oracle wanted = options.oracle;
  while (options.oracle != 0) {
    SearchResult *result = search_run(problem, &options, budget);
    g_ptr_array_add(results, result);
    if (!result->counterexample)
      break;
    options.oracle &= ~replay_last(result->counterexample)->oracle;
  }
  return options.oracle != wanted;
}

static bool search_concurrently(const SubtypeProblem *problem, RaceOptions options, Budget *budget,
                                GPtrArray *results) {
  const Oracle wanted = options.oracle;
  while (options.oracle != 0) {
    RaceResult *result = race_search(problem, &options, budget);
    g_ptr_array_add(results, result);
    if (!result->race)
      break;
    options.oracle &= ~result->race->oracle;
  }
  return options.oracle != wanted;
}

// `races` may be NULL.
static char *find_gap(const SearchResult *search, const RaceResult *races) {
  const Exhaustion exhaustion = races && races->exhaustion ? races->exhaustion : search->exhaustion;
  if (search->step_limit)
    return g_strdup(search->step_limit->summary);
  if (exhaustion != EXHAUSTED_NOTHING)
    return g_strdup_printf("stopped by %s", exhaustion_describe(exhaustion));
  if (search->unsupported)
    return g_strdup_printf("no run was followed past %s", search->unsupported->text);
  if (!search->constructed)
    return g_strdup("no pair of objects could be built");
  const Operation *idle = search_idle_operation(search);
  if (idle && idle->constructor)
    return g_strdup_printf("no call of %s was seen to return or throw", idle->constructor->text);
  if (search->doubt)
    return g_strdup(DOUBT);
  if (races && race_result_is_void(races))
    return g_strdup("no concurrent test could be run to its end");
  return NULL;
}

TestOutcome *decide_by_tests(const SubtypeProblem *problem, SearchOptions sequential,
                             RaceOptions concurrent, Budget *budget) {
  g_assert(sequential.oracle != 0 && sequential.oracle == concurrent.oracle);
  GPtrArray *searches = g_ptr_array_new_with_free_func((GDestroyNotify)search_result_free);
  GPtrArray *races = g_ptr_array_new_with_free_func((GDestroyNotify)race_result_free);
  const bool refuted =
      search_sequentially(problem, sequential, budget, searches) ||
      (concurrent.threads > 1 && search_concurrently(problem, concurrent, budget, races));
  char *gap = refuted ? NULL : find_gap(searches->pdata[0], races->len ? races->pdata[0] : NULL);
  TestOutcome *outcome = g_new(TestOutcome, 1);
  *outcome = (TestOutcome){verdict_of_tests(refuted, gap != NULL), searches, races, gap};
  return outcome;
}

void test_outcome_free(TestOutcome *outcome) {
  g_ptr_array_unref(outcome->sequential);
  g_ptr_array_unref(outcome->concurrent);
  g_free(outcome->gap);
  g_free(outcome);
}

// ---- A given test

// This and judge_threads return false after an error.
static bool judge_calls(ScenarioOutcome *outcome, size_t length, Diagnostics *diagnostics) {
  const Replay *replay = outcome->replay;
  const Step *last = replay_last(replay);
  if (last->judgement == JUDGEMENT_EXCLUDED && !last->ran[SIDE_SUPER] && !last->ran[SIDE_SUB]) {
    diagnostics_error(diagnostics, sequence_at(replay->calls, replay->calls->len - 1)->location,
                      "%s", replay->summary);
    return false;
  }
  const bool is_cut_short = last->judgement == JUDGEMENT_AGREED && replay->calls->len < length;
  const bool is_outside_claim =
      last->judgement == JUDGEMENT_SUPER_FAILS || last->judgement == JUDGEMENT_EXCLUDED;
  bool has_doubt = false;
  FOR_EACH_VALUE (const ReplayStep, done, replay->steps)
    has_doubt |= done->step.doubt && last->judgement != JUDGEMENT_VIOLATED;
  if (is_cut_short)
    outcome->remark = "a limit stopped the replay here";
  else if (has_doubt)
    outcome->remark = DOUBT;
  else if (is_outside_claim)
    outcome->remark = "That ends the sequence, and refutes nothing.";
  outcome->verdict = verdict_of_tests(
      last->judgement == JUDGEMENT_VIOLATED,
      is_cut_short || has_doubt || (last->judgement != JUDGEMENT_AGREED && !is_outside_claim));
  return true;
}

static bool names_only_held_objects(const GArray *calls, size_t objects, Diagnostics *diagnostics) {
  for (size_t c = 0; c < calls->len; c++) {
    const Call *call = sequence_at(calls, c);
    size_t highest = call->receiver;
    for (size_t i = 0; i < call->operation->arity; i++)
      if (call->operation->parameters[i] == PARAMETER_OBJECT)
        highest = MAX(highest, (size_t)call->arguments[i]);
    if (highest >= objects) {
      diagnostics_error(diagnostics, call->location,
                        "the calls before the threads make no object o%zu", highest);
      return false;
    }
  }
  return true;
}

static bool judge_threads(ScenarioOutcome *outcome, RaceChecker *checker, const Scenario *scenario,
                          Diagnostics *diagnostics) {
  race_checker_run_prefix(checker, scenario->prefix);
  const size_t objects = checker->pair->state->objects->len;
  for (size_t i = 0; i <= scenario->thread_count; i++)
    if (!names_only_held_objects(i < scenario->thread_count ? scenario->threads[i]
                                                            : scenario->suffix,
                                 objects, diagnostics))
      return false;
  const RaceStatus status = race_checker_judge(checker, scenario, &outcome->race);
  outcome->ran_threads = true;
  outcome->states = checker->states;
  if (status == RACE_INCOMPLETE)
    outcome->remark = "a limit stopped the search of the interleavings";
  else if (status == RACE_EXCUSED)
    outcome->remark = "the supertype can fail here too, which refutes nothing";
  else if (status == RACE_STRAY_NODE)
    outcome->remark = "a node may not be in the structure when it is passed, which refutes nothing";
  outcome->verdict = verdict_of_tests(status == RACE_FOUND, status == RACE_INCOMPLETE);
  return true;
}

ScenarioOutcome *decide_by_scenario(const SubtypeProblem *problem, const Scenario *scenario,
                                    Oracle oracle, Budget *budget, Diagnostics *diagnostics) {
  g_autoptr(ScenarioOutcome) outcome = g_new0(ScenarioOutcome, 1);
  outcome->replay = replay_with_constructor(problem, scenario->prefix, oracle, budget);
  bool is_valid = true;
  if (!outcome->replay) {
    outcome->verdict = VERDICT_UNKNOWN;
    outcome->remark = "no pair of objects could be built";
  } else if (scenario->thread_count == 0 || outcome->replay->summary) {
    is_valid = judge_calls(outcome, scenario->prefix->len, diagnostics);
  } else {
    g_clear_pointer(&outcome->replay, replay_free);
    g_autoptr(RaceChecker) checker = race_checker_new(problem, oracle, SCENARIO_WORK, budget);
    is_valid = judge_threads(outcome, checker, scenario, diagnostics);
  }
  return is_valid ? g_steal_pointer(&outcome) : NULL;
}

void scenario_outcome_free(ScenarioOutcome *outcome) {
  replay_free(outcome->replay);
  race_free(outcome->race);
  g_free(outcome);
}
