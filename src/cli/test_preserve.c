// `tvla3 test` on a %preserve claim: the concrete runs alone, generated or given.
#include "cli/test.h"

#include "apps/preserve/choices.h"
#include "cli/preserve_report.h"

enum { MAX_GIVEN_LENGTH = 1000000 };

static GArray *read_run(const char *run, Sources *sources, GArray *locations,
                        Diagnostics *diagnostics) {
  g_autofree char *text = g_utf8_make_valid(run, -1);
  return choices_read(sources_add(sources, "--run", text), locations, diagnostics);
}

bool test_preserve_reads(const char *run, Sources *sources) {
  g_autoptr(GArray) locations = g_array_new(false, false, sizeof(Location));
  g_autoptr(Diagnostics) ignored = diagnostics_new();
  g_autoptr(GArray) choices = read_run(run, sources, locations, ignored);
  return choices != NULL;
}

static Verdict test_given_choices(const Revision *revision, const char *run, Report *report) {
  g_autoptr(GArray) locations = g_array_new(false, false, sizeof(Location));
  g_autoptr(GArray) choices = read_run(run, report->sources, locations, report->diagnostics);
  if (!choices)
    return VERDICT_ERROR;
  g_autoptr(Transcript) transcript = transcript_new(revision, choices, MAX_GIVEN_LENGTH);
  const guint used = transcript->choices->len;
  if (used < choices->len && transcript->stop == STOP_CHOICE) {
    diagnostics_error(report->diagnostics, g_array_index(locations, Location, used),
                      "the program's next choice is of type %s",
                      type_name((Type){.kind = transcript->wanted}));
    return VERDICT_ERROR;
  }
  if (used < choices->len && transcript->stop == STOP_ENDED)
    diagnostics_warning(report->diagnostics, g_array_index(locations, Location, used),
                        "the run ends before it makes this choice");
  const Verdict verdict = preserve_report_run(transcript, true, report);
  if (transcript->stop == STOP_CHOICE)
    g_string_append_printf(report->text, "  The run waits for another choice, of type %s.\n",
                           type_name((Type){.kind = transcript->wanted}));
  if (transcript->stop != STOP_LIMIT)
    return verdict;
  g_string_assign(report->summary, "the run overflows or exceeds the step limit");
  return VERDICT_UNKNOWN;
}

static Verdict test_generated_choices(const Revision *revision, const TestOptions *options,
                                      Report *report) {
  const TraceSearchOptions bounds = {.effort = EFFORT_DEEP,
                                     .seed = (uint32_t)options->seed,
                                     .depth = options->depth,
                                     .runs = options->runs,
                                     .length = options->length};
  g_autoptr(TraceSearch) hunt = trace_search_run(revision, &bounds, report->budget);
  const Verdict verdict = preserve_report_findings(hunt, false, report);
  if (verdict != VERDICT_PASSED)
    return verdict;
  preserve_report_bounds(hunt, "tested: ", report);
  g_autofree char *doubt = preserve_doubt(hunt);
  if (!doubt)
    return VERDICT_PASSED;
  g_string_assign(report->summary, doubt);
  g_string_append_printf(report->text, "  but %s\n", doubt);
  return VERDICT_UNKNOWN;
}

Verdict test_preserve(const TestOptions *options, const Program *program, const Claim *claim,
                      Report *report) {
  if (options->threads > 1 || options->oracle)
    diagnostics_warning(report->diagnostics, claim->location,
                        "--threads and --oracle do not apply to a %%preserve claim");
  g_autoptr(Revision) revision = revision_new(program, claim->preserve);
  preserve_report_claim(revision, claim, report);
  return options->run ? test_given_choices(revision, options->run, report)
                      : test_generated_choices(revision, options, report);
}
