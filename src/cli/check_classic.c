// `tvla3 check` on a classic file: runs the analysis, and says what its result is worth.
//
// A message is an alarm. No message is a proof, unless there is a doubt (doubts.h).
#include "cli/check.h"

#include "base/json.h"
#include "cli/classic_report.h"
#include "cli/progress.h"
#include "engine/doubts.h"
#include "engine/statistics.h"
#include "report/figures.h"
#include "tvp/classic/job.h"

static Analysis *load(const CheckOptions *options, const Preprocessed *program, const char *input,
                      Configuration *configuration, const Report *report) {
  const PropertyOverride join = {"--join", "tvla.joinType", options->join};
  ClassicJob job = {.program = preprocessed_source(program)->name,
                    .program_text = program,
                    .input = input,
                    .preprocess = options->preprocess,
                    .property_files = options->properties,
                    .overrides = &join,
                    .override_count = options->join ? 1 : 0,
                    .for_verdict = true};
  return classic_job_load(&job, configuration, report->sources, report->diagnostics);
}

static Fixpoint *run(const CheckOptions *options, const Analysis *analysis,
                     const Configuration *configuration, const Report *report) {
  FixpointOptions limits = configuration_limits(configuration);
  if (options->max_structures > 0) {
    limits.limit_structures = true;
    limits.max_structures = options->max_structures;
  }
  limits.budget = report->budget;
  limits.threads = options->threads;
  limits.record_paths = options->trace;
  limits.time_phases = options->stats;
  return run_showing_progress(analysis, limits, options->progress);
}

Verdict check_classic(const CheckOptions *options, const Preprocessed *program, const char *input,
                      Report *report) {
  json_string(report->json, "termination", "unchecked");
  g_autoptr(Configuration) configuration = configuration_new();
  g_autoptr(Analysis) analysis = load(options, program, input, configuration, report);
  if (!analysis)
    return VERDICT_ERROR;
  g_autoptr(Fixpoint) fixpoint = run(options, analysis, configuration, report);
  g_autoptr(GArray) doubts = doubts_of(fixpoint);
  classic_report_messages(fixpoint, options->trace, report);
  classic_report_doubts(fixpoint, doubts, options->trace, report);
  classic_report_extent(fixpoint, report);
  report_data_add_analysis(report->report_data, fixpoint);
  if (options->stats) {
    statistics_format(fixpoint, report->text);
    statistics_json(fixpoint, report->json, "statistics");
  }
  if (fixpoint->findings->len > 0)
    return VERDICT_ALARM;
  return fixpoint->ending == ENDED_AT_FIXPOINT && doubts->len == 0 ? VERDICT_PROVED
                                                                   : VERDICT_UNKNOWN;
}
