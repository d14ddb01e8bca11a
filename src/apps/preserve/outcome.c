#include "apps/preserve/outcome.h"

#include <inttypes.h>

enum { MAX_GIVEN_LENGTH = 1000000 };

static char *find_gap(const TraceSearch *search) {
  if (search->exhaustion != EXHAUSTED_NOTHING)
    return g_strdup_printf("the search was stopped by %s", exhaustion_describe(search->exhaustion));
  if (!search->step_limit)
    return NULL;
  const Location location = search->step_limit->location;
  return g_strdup_printf("a call exceeds the step limit at %s:%" PRIu32 ", and may never end",
                         location.source->name, location.line);
}

// A difference refutes the claim only if a fresh run shows it.
static void confirm_findings(PreserveOutcome *outcome) {
  const TraceSearch *search = outcome->search;
  outcome->misfit = search->misfit;
  if (search->misfit || !search->difference)
    return;
  outcome->transcript = transcript_new(search->revision, search->difference, SIZE_MAX);
  if (outcome->transcript->stop == STOP_DIFFERENT)
    outcome->misfit = outcome->transcript->misfit;
}

static PreserveOutcome *conclude(PreserveOutcome *outcome) {
  const Transcript *transcript = outcome->transcript;
  const Evidence evidence = {.counterexample = transcript && transcript->stop == STOP_DIFFERENT,
                             .basis = outcome->basis,
                             .has_gap = outcome->gap != NULL};
  outcome->verdict = outcome->misfit ? VERDICT_ERROR : decide_from_evidence(evidence);
  return outcome;
}

static Basis basis_of(const TraceSearch *search, const Equivalence *equivalence) {
  if (trace_search_is_exhaustive(search))
    return BASIS_STATE_SPACE;
  return equivalence && equivalence->proved && !search->difference ? BASIS_PARTS : BASIS_NONE;
}

PreserveOutcome *preserve_decide(const Revision *revision, const DecideOptions *options) {
  Budget *budget = options->prover.budget;
  const bool proves_only = options->searches == SEARCHES_NONE;
  TraceSearch *search =
      trace_search_run(revision, &(TraceSearchOptions){.effort = EFFORT_QUICK}, budget);
  Equivalence *equivalence =
      !trace_search_is_conclusive(search) || (proves_only && search->difference)
          ? equivalence_prove(revision, options)
          : NULL;
  // A search that has tried only some values of an int can never be a proof.
  if (equivalence && !equivalence->proved && !search->difference &&
      !(proves_only && search->sampled)) {
    trace_search_free(search);
    search = trace_search_run(
        revision, &(TraceSearchOptions){.effort = EFFORT_DEEP, .only_to_prove = proves_only},
        budget);
  }

  PreserveOutcome *outcome = g_new(PreserveOutcome, 1);
  *outcome =
      (PreserveOutcome){.basis = basis_of(search, equivalence),
                        .termination = proves_only ? TERMINATION_UNCHECKED : TERMINATION_TESTED,
                        .proves_only = proves_only,
                        .search = search,
                        .equivalence = equivalence};
  if (basis_is_proof(outcome->basis))
    outcome->termination = TERMINATION_PROVED;
  if (!proves_only || !search->difference)
    confirm_findings(outcome);
  if (outcome->basis == BASIS_NONE)
    outcome->gap = find_gap(search);
  return conclude(outcome);
}

PreserveOutcome *preserve_test(const Revision *revision, const TraceSearchOptions *options,
                               Budget *budget) {
  PreserveOutcome *outcome = g_new0(PreserveOutcome, 1);
  outcome->search = trace_search_run(revision, options, budget);
  outcome->basis = outcome->search->difference ? BASIS_NONE : BASIS_TESTS;
  outcome->termination = TERMINATION_TESTED;
  outcome->gap = find_gap(outcome->search);
  confirm_findings(outcome);
  return conclude(outcome);
}

PreserveOutcome *preserve_replay(const Revision *revision, const GArray *choices) {
  PreserveOutcome *outcome = g_new0(PreserveOutcome, 1);
  outcome->transcript = transcript_new(revision, choices, MAX_GIVEN_LENGTH);
  outcome->basis = BASIS_TESTS;
  outcome->termination = TERMINATION_TESTED;
  outcome->misfit = outcome->transcript->misfit;
  if (outcome->transcript->stop == STOP_LIMIT)
    outcome->gap = g_strdup("the run overflows or exceeds the step limit");
  return conclude(outcome);
}

void preserve_outcome_free(PreserveOutcome *outcome) {
  g_clear_pointer(&outcome->transcript, transcript_free);
  equivalence_free(outcome->equivalence);
  trace_search_free(outcome->search);
  g_free(outcome->gap);
  g_free(outcome);
}
