// `tvla3 test` without --run: the sequential search, then the concurrent one, for each oracle.
#include "cli/test.h"

#include "base/json.h"
#include "report/race.h"
#include "report/replay.h"
#include "report/search.h"
#include "search/race_search.h"
#include "search/search.h"

#include <inttypes.h>

// What one oracle found: at most one of the two.
typedef struct TestFinding {
  const Replay *replay;
  RaceReport *race;
} TestFinding;

typedef struct Campaign {
  const TestOptions *options;
  const SubtypeProblem *problem;
  Report *report;
  TestFinding findings[ORACLE_BOTH]; // by Oracle
  GPtrArray *searches;               // SearchResult
  GPtrArray *hunts;                  // RaceResult
} Campaign;

// Runs look for all wanted oracles at once. After a finding, they start again for the other one.
// Returns the oracles that found nothing.
static Oracle search_sequentially(Campaign *campaign, Oracle wanted) {
  const TestOptions *options = campaign->options;
  while (wanted != 0) {
    SearchResult *result = search_run(campaign->problem,
                                      &(SearchOptions){.effort = EFFORT_DEEP,
                                                       .oracle = wanted,
                                                       .seed = (uint32_t)options->seed,
                                                       .depth = options->depth,
                                                       .runs = options->runs,
                                                       .length = options->length},
                                      campaign->report->budget);
    g_ptr_array_add(campaign->searches, result);
    if (!result->counterexample)
      break;
    Oracle oracle = replay_last(result->counterexample)->oracle;
    campaign->findings[oracle].replay = result->counterexample;
    wanted &= ~oracle;
  }
  return wanted;
}

static void search_concurrently(Campaign *campaign, Oracle wanted) {
  const TestOptions *options = campaign->options;
  while (wanted != 0) {
    RaceOptions settings = {options->threads, options->thread_calls, options->prefix, wanted,
                            (uint32_t)options->seed};
    RaceResult *result = race_search(campaign->problem, &settings, campaign->report->budget);
    g_ptr_array_add(campaign->hunts, result);
    if (!result->race)
      break;
    campaign->findings[result->race->oracle].race = race_report_new(result->race);
    wanted &= ~result->race->oracle;
  }
}

static void format_finding_json(const TestFinding *finding, const char *key, GString *json) {
  if (finding->replay)
    replay_format_json(finding->replay, key, json);
  else
    race_report_format_json(finding->race, key, json);
}

// Returns whether there is any.
static bool report_findings(const Campaign *campaign) {
  Report *report = campaign->report;
  const TestFinding *first = NULL;
  json_begin_array(report->json, "findings");
  for (Oracle oracle = ORACLE_CRASH; oracle < ORACLE_BOTH; oracle++) {
    const TestFinding *finding = &campaign->findings[oracle];
    if (!(test_oracles(campaign->options) & oracle))
      continue;
    g_string_append_printf(report->text, "  %s oracle:%s\n", oracle_name(oracle),
                           finding->replay || finding->race ? "" : " nothing found");
    if (finding->replay)
      replay_format(finding->replay, "    ", false, report->text);
    else if (finding->race)
      race_report_format(finding->race, "    ", report->text);
    else
      continue;
    format_finding_json(finding, NULL, report->json);
    if (!first || (finding->replay && finding->replay->calls->len < first->replay->calls->len))
      first = finding;
  }
  json_end_array(report->json);
  if (!first)
    return false;
  format_finding_json(first, "counterexample", report->json);
  g_string_append(report->summary,
                  first->replay ? first->replay->summary : race_report_summary(first->race));
  return true;
}

static void report_sequential_bounds(const Campaign *campaign, const SearchResult *result) {
  Report *report = campaign->report;
  search_format_bounds(result, g_string_append(report->text, "  tested: "));
  g_string_append_printf(report->text, " (seed %zu)\n", campaign->options->seed);
  search_format_bounds_json(result, "bounds", report->json);
  if (result->abandoned)
    g_string_append(report->text, "  some runs were abandoned, because an int left 64 bits\n");
  if (!campaign->options->stats)
    return;
  double rate = (double)result->short_calls / MAX(result->short_seconds, 1e-6);
  g_string_append_printf(
      report->text, "  speed: %.1f million calls a second (%" PRIu64 " calls, long runs apart)\n",
      rate / 1e6, result->short_calls);
  json_number(report->json, "calls_per_second", rate);
}

static void report_concurrent_bounds(Report *report, const SubtypeProblem *problem,
                                     const RaceResult *result) {
  json_begin_object(report->json, "concurrent_bounds");
  json_begin_array(report->json, "exhaustive");
  for (size_t i = 0; i < result->coverage->len; i++) {
    RaceCoverage shape = g_array_index(result->coverage, RaceCoverage, i);
    g_string_append_printf(
        report->text, "  tested: %zu threads of %s%zu call%s, after all prefixes of %zu call%s\n",
        shape.threads, shape.calls > 1 ? "up to " : "", shape.calls, shape.calls > 1 ? "s" : "",
        shape.prefix, shape.prefix == 1 ? "" : "s");
    json_begin_object(report->json, NULL);
    json_integer(report->json, "threads", (int64_t)shape.threads);
    json_integer(report->json, "calls", (int64_t)shape.calls);
    json_integer(report->json, "prefix", (int64_t)shape.prefix);
    json_end_object(report->json);
  }
  json_end_array(report->json);
  g_string_append_printf(report->text,
                         "  tested: %zu concurrent tests (%zu random) with all interleavings and "
                         "%d calls afterwards, %zu states\n",
                         result->tests, result->random_tests, RACE_SUFFIX_DEPTH, result->states);
  if (result->excused > 0)
    g_string_append_printf(
        report->text, "  %zu of them show nothing, as the supertype can fail%s\n", result->excused,
        interface_takes(problem->interface, PARAMETER_NODE) ? " or a node can leave it" : "");
  if (result->incomplete > 0)
    g_string_append_printf(report->text, "  %zu of them had too many states, and were cut short\n",
                           result->incomplete);
  json_integer(report->json, "tests", (int64_t)result->tests);
  json_integer(report->json, "random_tests", (int64_t)result->random_tests);
  json_integer(report->json, "excused", (int64_t)result->excused);
  json_integer(report->json, "incomplete", (int64_t)result->incomplete);
  json_integer(report->json, "states", (int64_t)result->states);
  json_end_object(report->json);
}

static void report_gaps(const Campaign *campaign, const SearchResult *result) {
  const SubtypeProblem *problem = campaign->problem;
  GString *text = campaign->report->text;
  for (size_t i = 0; campaign->hunts->len > 0 && i < problem->interface->methods->len; i++) {
    const Operation *operation = problem->interface->methods->pdata[i];
    if (!scenario_allows(operation, false))
      g_string_append_printf(text, "  not called in threads: %s, which is new\n", operation->name);
  }
  for (size_t i = 0; result->constructed && i < problem->claim->interface->methods->len; i++) {
    const Function *const *pair =
        ((const Operation *)problem->claim->interface->methods->pdata[i])->method;
    if (!result->ended[i] && result->exhaustion == EXHAUSTED_NOTHING)
      g_string_append_printf(text, "  no call of %s was seen to end\n",
                             pair[pair[SIDE_SUPER] ? SIDE_SUPER : SIDE_SUB]->name);
  }
}

// Why tests that found nothing have not passed either. Returns false if they have.
static bool report_doubt(const Campaign *campaign, const SearchResult *search,
                         const RaceResult *hunt) {
  Report *report = campaign->report;
  Exhaustion exhaustion = hunt && hunt->exhaustion ? hunt->exhaustion : search->exhaustion;
  if (search->step_limit) {
    g_string_append(report->summary, search->step_limit->summary);
    replay_format(search->step_limit, "  ", false, report->text);
    return true;
  }
  if (exhaustion != EXHAUSTED_NOTHING)
    g_string_printf(report->summary, "stopped by %s", exhaustion_describe(exhaustion));
  else if (!search->constructed)
    g_string_append(report->summary, "no pair of objects could be built");
  else if (search_doubts_a_fact(search))
    g_string_append(report->summary, "a new method breaks a fact that the supertype may not have");
  else if (hunt && hunt->incomplete > 0 && hunt->incomplete + hunt->excused == hunt->tests)
    g_string_append(report->summary, "no concurrent test could be run to its end");
  else
    return false;
  g_string_append_printf(report->text, "  %s\n", report->summary->str);
  return true;
}

Verdict test_generated(const TestOptions *options, const SubtypeProblem *problem, Report *report) {
  g_autoptr(GPtrArray) searches =
      g_ptr_array_new_with_free_func((GDestroyNotify)search_result_free);
  g_autoptr(GPtrArray) hunts = g_ptr_array_new_with_free_func((GDestroyNotify)race_result_free);
  Campaign campaign = {options, problem, report, .searches = searches, .hunts = hunts};
  bool is_clean = search_sequentially(&campaign, test_oracles(options)) == test_oracles(options);
  if (options->threads > 1 && is_clean)
    search_concurrently(&campaign, test_oracles(options));

  const SearchResult *search = searches->pdata[searches->len - 1];
  const RaceResult *hunt = hunts->len > 0 ? hunts->pdata[hunts->len - 1] : NULL;
  bool is_refuted = report_findings(&campaign);
  search_report_warnings(searches->pdata[0], report->diagnostics);
  if (!search->counterexample)
    report_sequential_bounds(&campaign, search);
  if (hunt && !hunt->race)
    report_concurrent_bounds(report, problem, hunt);
  if (options->threads > 1 && !is_clean)
    g_string_append(report->text, "  no threads were run, since one is enough to refute this\n");
  for (Oracle oracle = ORACLE_CRASH; oracle < ORACLE_BOTH; oracle++)
    race_report_free(campaign.findings[oracle].race);
  if (is_refuted)
    return VERDICT_REFUTED;
  report_gaps(&campaign, search);
  return report_doubt(&campaign, search, hunt) ? VERDICT_UNKNOWN : VERDICT_PASSED;
}
