#include "apps/preserve/outcome.h"

#include <inttypes.h>

enum { MAX_GIVEN_LENGTH = 1000000 };

static char *find_gap(const TraceSearch *search) {
  if (search->exhaustion != EXHAUSTED_NOTHING)
    return g_strdup_printf("the search was stopped by %s", exhaustion_describe(search->exhaustion));
  if (search->cut_off && trace_search_is_exhaustive(search)) {
    const Location call = search->cut_off->location;
    return g_strdup_printf("runs halt early, and none makes the call at %s:%" PRIu32,
                           call.source->name, call.line);
  }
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
  if (trace_search_is_proof(search))
    return BASIS_STATE_SPACE;
  return equivalence && equivalence->proved && !search->difference ? BASIS_PARTS : BASIS_NONE;
}

// The search, as it takes turns with the proof.
typedef struct DeepeningSearch {
  TraceSearch *result;
  const DecideOptions *options;
  uint64_t proof_work;
  bool is_deep;
} DeepeningSearch;

// A search that has tried only some values of an int can never be a proof.
static void deepen(DeepeningSearch *search) {
  const bool proves_only = search->options->searches == SEARCHES_NONE;
  if (search->is_deep || search->result->difference || trace_search_is_exhaustive(search->result) ||
      (proves_only && search->result->sampled))
    return;
  search->is_deep = true;
  g_autoptr(TraceSearch) quick = search->result;
  search->result = trace_search_run(
      quick->revision, &(TraceSearchOptions){.effort = EFFORT_DEEP, .only_to_prove = proves_only},
      search->options->prover.budget);
}

static bool search_during_proof(void *context, uint64_t work) {
  DeepeningSearch *search = context;
  search->proof_work += work;
  if (search->proof_work >= SEARCH_TURN_WORK)
    deepen(search);
  return search->is_deep && trace_search_is_conclusive(search->result);
}

PreserveOutcome *preserve_decide(const Revision *revision, const DecideOptions *options) {
  const bool proves_only = options->searches == SEARCHES_NONE;
  DeepeningSearch deepening = {trace_search_run(revision,
                                                &(TraceSearchOptions){.effort = EFFORT_QUICK},
                                                options->prover.budget),
                               .options = options};
  DecideOptions sharing = *options;
  sharing.prover.interlude = &(Interlude){search_during_proof, &deepening};
  Equivalence *equivalence =
      !trace_search_is_conclusive(deepening.result) || (proves_only && deepening.result->difference)
          ? equivalence_prove(revision, &sharing)
          : NULL;
  if (equivalence && !equivalence->proved)
    deepen(&deepening);

  TraceSearch *search = deepening.result;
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
