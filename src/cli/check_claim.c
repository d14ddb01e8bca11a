// Turns the options of `tvla3 check` into those of whatever decides a claim of each kind, and hands
// the outcome to its report.
#include "cli/check.h"
#include "cli/progress.h"
#include "report/refactoring.h"
#include "tvp/classic/job.h"

// The verdict is published before the statistics, so that it does not wait for them.
static void conclude_analysis(ClaimTask *task, Verdict verdict, const Fixpoint *fixpoint,
                              Report *report) {
  claim_task_conclude(task, verdict);
  if (fixpoint && report->options.stats) {
    report_statistics(fixpoint, report);
    claim_task_conclude(task, verdict);
  }
}

static void check_analysis(const CheckJob *job, const CheckOptions *options, const Input *input,
                           Budget *budget, Report *report, ClaimTask *task) {
  const PropertyOverride join = {"--join", "tvla.joinType", options->join};
  const ClassicJob classic = {.program = preprocessed_source(input->text)->name,
                              .program_text = input->text,
                              .input = job->input,
                              .preprocess = options->input.preprocess,
                              .property_files = options->properties,
                              .overrides = &join,
                              .override_count = options->join ? 1 : 0,
                              .for_verdict = true};
  report_termination(TERMINATION_UNCHECKED, report);
  g_autoptr(Configuration) configuration = configuration_new();
  g_autoptr(Analysis) analysis =
      classic_job_load(&classic, configuration, input->sources, report->diagnostics);
  if (!analysis) {
    claim_task_conclude(task, VERDICT_ERROR);
    return;
  }
  FixpointOptions limits = configuration_limits(configuration);
  if (options->max_structures > 0) {
    limits.limit_structures = true;
    limits.max_structures = options->max_structures;
  }
  limits.budget = budget;
  limits.threads = options->threads;
  limits.vet_inputs = true;
  limits.record_paths = options->trace;
  limits.time_phases = options->stats;
  g_autoptr(Fixpoint) fixpoint = run_showing_progress(analysis, limits, options->progress);
  claim_task_begin_report(task);
  report_analysis(fixpoint, report);
  conclude_analysis(task, decide_analysis(fixpoint), fixpoint, report);
}

static void check_rule(const CheckOptions *options, const Claim *claim, Budget *budget,
                       Report *report, ClaimTask *task) {
  g_autoptr(GError) error = NULL;
  g_autoptr(Z3) z3 = z3_open(&error);
  if (!z3) {
    report_rule_unknown(error->message, report);
    claim_task_conclude(task, VERDICT_UNKNOWN);
    return;
  }
  const Rule *rule = claim->refactoring;
  g_autoptr(RuleDecision) decision = rule_decide(z3, rule, options->prove_only, budget);
  report_rule(claim, decision, budget_check(budget), report);
  claim_task_conclude(task, decision->verdict);
  const bool is_open = decision->verdict == VERDICT_REFUTED || decision->verdict == VERDICT_UNKNOWN;
  if (options->suggest && is_open && budget_check(budget) == EXHAUSTED_NOTHING) {
    g_autoptr(GPtrArray) assumptions = rule_suggest(z3, rule, budget);
    report_rule_suggestion(assumptions, report);
    claim_task_conclude(task, decision->verdict);
  }
}

static void check_classes(const CheckOptions *options, const Input *input, const Claim *claim,
                          Budget *budget, Report *report, ClaimTask *task) {
  bool shown = false;
  const DecideOptions deciding = {.searches = options->prove_only ? SEARCHES_NONE : SEARCHES_ALL,
                                  .prover = {.encoding = encoding_named(options->encoding),
                                             .budget = budget,
                                             .max_structures = options->max_structures,
                                             .threads = options->threads,
                                             .time_phases = options->stats,
                                             .progress = options->progress ? progress_show : NULL,
                                             .progress_data = &shown,
                                             .log = report->attempts},
                                  .sameness =
                                      report->figures ? SAMENESS_ILLUSTRATED : SAMENESS_USED};
  if (claim->kind == CLAIM_SUBTYPE) {
    g_autoptr(Outcome) outcome = decide(input->program, claim->subtype, &deciding);
    progress_erase(shown);
    claim_task_begin_report(task);
    report_subtype(outcome, report);
    conclude_analysis(task, outcome->verdict, outcome->proof ? outcome->proof->fixpoint : NULL,
                      report);
    return;
  }
  if (claim->kind == CLAIM_SAFETY) {
    g_autoptr(SafetyOutcome) outcome = decide_safety(input->program, claim->safety, &deciding);
    progress_erase(shown);
    claim_task_begin_report(task);
    report_safety(outcome, report);
    conclude_analysis(task, outcome->verdict, outcome->proof ? outcome->proof->fixpoint : NULL,
                      report);
    return;
  }
  g_autoptr(Revision) revision = revision_new(input->program, claim->preserve);
  g_autoptr(PreserveOutcome) outcome = preserve_decide(revision, &deciding);
  progress_erase(shown);
  claim_task_begin_report(task);
  report_changes(revision, claim, report);
  report_preserve(outcome, report);
  claim_task_conclude(task, outcome->verdict);
}

void check_claim(const CheckJob *job, const CheckOptions *options, const Input *input,
                 const Claim *claim, Budget *budget, Report *report, ClaimTask *task) {
  if (!claim)
    check_analysis(job, options, input, budget, report, task);
  else if (claim->kind == CLAIM_REFACTORING)
    check_rule(options, claim, budget, report, task);
  else
    check_classes(options, input, claim, budget, report, task);
}
