// `tvla3 test --run`: replays the user's calls, with or without threads.
#include "cli/test.h"

#include "base/json.h"
#include "report/race.h"
#include "report/replay.h"
#include "run/replay.h"

enum { GIVEN_TEST_WORK = 400 * 1000 * 1000 };

static Verdict conclude(Report *report, Verdict verdict, const char *why) {
  g_string_append_printf(report->text, "  %s\n", why);
  if (verdict != VERDICT_PASSED)
    g_string_append(report->summary, why);
  return verdict;
}

static Verdict report_replay(const Replay *replay, size_t length, Report *report) {
  const Step *last = replay_last(replay);
  if (last->judgement == JUDGEMENT_EXCLUDED && !last->ran[SIDE_SUPER] && !last->ran[SIDE_SUB]) {
    diagnostics_error(report->diagnostics,
                      sequence_at(replay->calls, replay->calls->len - 1)->location, "%s",
                      replay->summary);
    return VERDICT_ERROR;
  }
  replay_format(replay, "  ", true, report->text);
  replay_format_json(replay, last->judgement == JUDGEMENT_VIOLATED ? "counterexample" : "replay",
                     report->json);
  switch (last->judgement) {
  case JUDGEMENT_AGREED:
    return replay->calls->len == length
               ? VERDICT_PASSED
               : conclude(report, VERDICT_UNKNOWN, "a limit stopped the replay here");
  case JUDGEMENT_SUPER_FAILS:
    diagnostics_warning(report->diagnostics, replay->location[SIDE_SUPER], "%s", replay->summary);
    // fall through
  case JUDGEMENT_EXCLUDED:
    return conclude(report, VERDICT_PASSED, "That ends the sequence, and refutes nothing.");
  default:
    g_string_append(report->summary, replay->summary);
    return last->judgement == JUDGEMENT_VIOLATED ? VERDICT_REFUTED : VERDICT_UNKNOWN;
  }
}

static bool names_only_held_objects(const GArray *calls, size_t objects, Report *report) {
  for (size_t c = 0; c < calls->len; c++) {
    const Call *call = sequence_at(calls, c);
    size_t highest = call->receiver;
    for (size_t i = 0; i < call->operation->arity; i++)
      if (call->operation->parameters[i] == PARAMETER_OBJECT)
        highest = MAX(highest, (size_t)call->arguments[i]);
    if (highest >= objects) {
      diagnostics_error(report->diagnostics, call->location,
                        "the calls before the threads make no object o%zu", highest);
      return false;
    }
  }
  return true;
}

static Verdict run_threads(const SubtypeProblem *problem, const Scenario *scenario, Oracle oracle,
                           Report *report) {
  g_autoptr(RaceChecker) checker =
      race_checker_new(problem, oracle, GIVEN_TEST_WORK, report->budget);
  race_checker_run_prefix(checker, scenario->prefix);
  size_t objects = checker->pair->state->objects->len;
  for (size_t i = 0; i <= scenario->thread_count; i++)
    if (!names_only_held_objects(
            i < scenario->thread_count ? scenario->threads[i] : scenario->suffix, objects, report))
      return VERDICT_ERROR;
  g_autoptr(Race) race = NULL;
  RaceStatus ruling = race_checker_judge(checker, scenario, &race);
  json_integer(report->json, "states", (int64_t)checker->states);
  if (ruling == RACE_INCOMPLETE)
    return conclude(report, VERDICT_UNKNOWN, "a limit stopped the search of the interleavings");
  if (ruling == RACE_EXCUSED)
    return conclude(report, VERDICT_PASSED,
                    "the supertype can fail here too, which refutes nothing");
  if (ruling == RACE_STRAY_NODE)
    return conclude(report, VERDICT_PASSED,
                    "a node may not be in the structure when it is passed, which refutes nothing");
  if (ruling == RACE_NONE) {
    g_string_append_printf(report->text, "  tested: all interleavings, %zu states\n",
                           checker->states);
    return VERDICT_PASSED;
  }
  g_autoptr(RaceReport) shown = race_report_new(race);
  race_report_format(shown, "  ", report->text);
  race_report_format_json(shown, "counterexample", report->json);
  g_string_append(report->summary, race_report_summary(shown));
  return VERDICT_REFUTED;
}

Verdict test_given(const TestOptions *options, const SubtypeProblem *problem, Report *report) {
  g_autofree char *text = g_utf8_make_valid(options->run, -1);
  const Source *source = sources_add(report->sources, "--run", text);
  g_autoptr(Scenario) scenario = scenario_parse(problem, source, report->diagnostics);
  if (!scenario)
    return VERDICT_ERROR;
  Oracle oracle = test_oracles(options);
  g_autoptr(Replay) replay =
      replay_with_constructor(problem, scenario->prefix, oracle, report->budget);
  if (!replay)
    return conclude(report, VERDICT_UNKNOWN, "no pair of objects could be built");
  if (scenario->thread_count == 0 || replay->summary)
    return report_replay(replay, scenario->prefix->len, report);
  return run_threads(problem, scenario, oracle, report);
}
