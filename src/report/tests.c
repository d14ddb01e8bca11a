// The report on the tests of a %subtype claim: what each oracle found, and what was covered.
#include "report/parts.h"

#include <inttypes.h>

// Constructors of one signature need not mean the same, so the reader has to see the pairing.
void report_constructors(const Interface *interface, Report *report) {
  json_begin_array(report->json, "constructors");
  FOR_EACH (const Operation, pair, interface->constructors) {
    bool takes_arguments = pair->method[SIDE_SUPER]->parameter_count > 0 ||
                           pair->method[SIDE_SUB]->parameter_count > 0;
    g_string_append_printf(report->text, "  constructors: %s%s\n", pair->constructor->text,
                           pair->constructor->assumed && takes_arguments
                               ? " (assumed; a %construct line can say otherwise)"
                               : "");
    json_begin_object(report->json, NULL);
    json_string(report->json, "pairing", pair->constructor->text);
    json_bool(report->json, "assumed", pair->constructor->assumed);
    json_end_object(report->json);
  }
  json_end_array(report->json);
}

// What one oracle found: at most one of the two.
typedef struct TestFinding {
  const Replay *replay;
  const Race *race;
} TestFinding;

static TestFinding finding_of(const TestOutcome *outcome, Oracle oracle) {
  FOR_EACH (const SearchResult, result, outcome->sequential)
    if (result->counterexample && replay_last(result->counterexample)->oracle == oracle)
      return (TestFinding){.replay = result->counterexample};
  FOR_EACH (const RaceResult, result, outcome->concurrent)
    if (result->race && result->race->oracle == oracle)
      return (TestFinding){.race = result->race};
  return (TestFinding){0};
}

// The first finding, or a shorter sequence after it, is the claim's counterexample.
static void report_findings(const TestOutcome *outcome, Oracle wanted, Report *report) {
  g_autoptr(GString) counterexample = g_string_new(NULL);
  size_t shortest = SIZE_MAX;
  json_begin_array(report->json, "findings");
  for (Oracle oracle = ORACLE_CRASH; oracle < ORACLE_BOTH; oracle++) {
    if (!(wanted & oracle))
      continue;
    const TestFinding finding = finding_of(outcome, oracle);
    g_autofree char *summary = NULL;
    g_autoptr(GString) json = g_string_new(NULL);
    g_string_append_printf(report->text, "  %s oracle:%s\n", oracle_name(oracle),
                           finding.replay || finding.race ? "" : " nothing found");
    if (finding.replay) {
      report_replay(finding.replay, "    ", false, report);
      replay_format_json(finding.replay, NULL, json);
      summary = g_strdup(finding.replay->summary);
    } else if (finding.race) {
      summary = report_race(finding.race, "    ", NULL, json, report);
    } else {
      continue;
    }
    json_raw(report->json, NULL, json->str);
    const size_t length = finding.replay ? finding.replay->calls->len : 0;
    if (length < shortest) {
      shortest = length;
      g_string_assign(counterexample, json->str);
      g_string_assign(report->summary, summary);
    }
  }
  json_end_array(report->json);
  if (counterexample->len > 0)
    json_raw(report->json, "counterexample", counterexample->str);
}

static void report_sequential_bounds(const SearchResult *result, uint32_t seed, Report *report) {
  search_format_bounds(result, g_string_append(report->text, "  tested: "));
  g_string_append_printf(report->text, " (seed %" PRIu32 ")\n", seed);
  search_format_bounds_json(result, "bounds", report->json);
  if (result->abandoned && !result->unsupported)
    g_string_append_printf(report->text, "  some runs were abandoned, because %s\n",
                           result->problem->interface->client ? "they came to what is not supported"
                                                              : "an int left 64 bits");
  if (!report->options.stats)
    return;
  double rate = (double)result->short_calls / MAX(result->short_seconds, 1e-6);
  g_string_append_printf(
      report->text, "  speed: %.1f million calls a second (%" PRIu64 " calls, long runs apart)\n",
      rate / 1e6, result->short_calls);
  json_number(report->json, "calls_per_second", rate);
}

static void report_uncovered_methods(const SearchResult *search, bool has_threads, GString *text) {
  const GPtrArray *methods = search->problem->interface->methods;
  FOR_EACH (const Operation, operation, methods)
    if (has_threads && !scenario_allows(operation, false))
      g_string_append_printf(text, "  not called in threads: %s, which is new\n", operation->name);
  if (!search->constructed || search->exhaustion != EXHAUSTED_NOTHING)
    return;
  FOR_EACH (const Operation, operation, methods)
    if (!search_saw_end(search, operation))
      g_string_append_printf(text, "  no call of %s was seen to end\n", operation->name);
}

void report_tests(const TestOutcome *outcome, const SearchOptions *options, size_t threads,
                  Report *report) {
  const SearchResult *search = outcome->sequential->pdata[outcome->sequential->len - 1];
  const RaceResult *races = outcome->concurrent->len > 0
                                ? outcome->concurrent->pdata[outcome->concurrent->len - 1]
                                : NULL;
  report_findings(outcome, options->oracle, report);
  search_report_warnings(outcome->sequential->pdata[0], report->diagnostics);
  if (!search->counterexample)
    report_sequential_bounds(search, options->seed, report);
  if (races && !races->race)
    report_concurrent_bounds(search->problem, races, report);
  if (threads > 1 && !races)
    g_string_append(report->text, "  no threads were run, since one is enough to refute this\n");
  if (outcome->verdict == VERDICT_REFUTED)
    return;
  report_uncovered_methods(search, races != NULL, report->text);
  if (!outcome->gap)
    return;
  g_string_assign(report->summary, outcome->gap);
  if (search->step_limit)
    report_replay(search->step_limit, "  ", false, report);
  else
    g_string_append_printf(report->text, "  %s\n", outcome->gap);
}

void report_scenario(const ScenarioOutcome *outcome, Report *report) {
  const Replay *replay = outcome->replay;
  if (replay) {
    report_replay(replay, "  ", true, report);
    replay_format_json(replay, outcome->verdict == VERDICT_REFUTED ? "counterexample" : "replay",
                       report->json);
    if (replay_last(replay)->judgement == JUDGEMENT_SUPER_FAILS)
      diagnostics_warning(report->diagnostics, replay->location[SIDE_SUPER], "%s", replay->summary);
  }
  if (outcome->ran_threads)
    json_integer(report->json, "states", (int64_t)outcome->states);
  if (outcome->remark) {
    g_string_append_printf(report->text, "  %s\n", outcome->remark);
    if (outcome->verdict != VERDICT_PASSED)
      g_string_assign(report->summary, outcome->remark);
  } else if (outcome->race) {
    g_autofree char *summary =
        report_race(outcome->race, "  ", "counterexample", report->json, report);
    g_string_assign(report->summary, summary);
  } else if (outcome->ran_threads) {
    g_string_append_printf(report->text, "  tested: all interleavings, %zu states\n",
                           outcome->states);
  } else if (replay && replay->summary) {
    g_string_assign(report->summary, replay->summary);
  }
}
