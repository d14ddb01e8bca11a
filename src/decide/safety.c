// A quick search comes first. It finds most bugs, and visits all states of a small program. Then
// comes the prover, and a deep search if that fails or takes long.
#include "decide/safety.h"

typedef struct SafetyDecision {
  const Program *program;
  const DecideOptions *options;
  SafetyOutcome *outcome;
  uint64_t proof_work;
  bool has_searched_deeply;
} SafetyDecision;

static bool is_settled(const SafetyOutcome *outcome) {
  return outcome->search && (outcome->search->failure || outcome->search->is_exhaustive);
}

static void search(SafetyDecision *decision, Effort effort) {
  const DecideOptions *options = decision->options;
  SafetyOutcome *outcome = decision->outcome;
  if (options->searches == SEARCHES_NONE || is_settled(outcome) || decision->has_searched_deeply ||
      (effort == EFFORT_DEEP && (options->searches == SEARCHES_QUICK ||
                                 budget_check(options->prover.budget) != EXHAUSTED_NOTHING)))
    return;
  decision->has_searched_deeply = effort == EFFORT_DEEP;
  program_search_free(outcome->search);
  outcome->search =
      program_search_run(decision->program, outcome->claim->entry, effort, options->prover.budget);
}

static bool search_during_proof(void *context, uint64_t work) {
  SafetyDecision *decision = context;
  decision->proof_work += work;
  if (decision->proof_work >= SEARCH_TURN_WORK)
    search(decision, EFFORT_DEEP);
  return is_settled(decision->outcome);
}

static bool has_taken_long(void *so_far, uint64_t work) {
  return (*(uint64_t *)so_far += work) >= SEARCH_TURN_WORK;
}

// A search that has visited every state leaves nothing to draw. Returns NULL unless a quick proof
// succeeds too.
static SafetyProof *illustrate(const Program *program, const SafetyClaim *claim,
                               ProverOptions options) {
  uint64_t work = 0;
  options.interlude = &(Interlude){has_taken_long, &work};
  g_autoptr(SafetyProof) proof = safety_prove(program, claim->entry, &options);
  return proof->is_complete ? g_steal_pointer(&proof) : NULL;
}

static Basis find_basis(const SafetyOutcome *outcome, const DecideOptions *options) {
  if (outcome->search && outcome->search->is_exhaustive && options->provers != PROVERS_NONE)
    return BASIS_STATE_SPACE;
  if (outcome->proof && outcome->proof->is_complete)
    return BASIS_FIXPOINT;
  return options->provers == PROVERS_NONE && !outcome->search->abandoned &&
                 (outcome->search->is_exhaustive || outcome->exhaustion == EXHAUSTED_NOTHING)
             ? BASIS_TESTS
             : BASIS_NONE;
}

SafetyOutcome *decide_safety(const Program *program, const SafetyClaim *claim,
                             const DecideOptions *options) {
  g_assert(options->searches != SEARCHES_NONE || options->provers != PROVERS_NONE);
  SafetyOutcome *outcome = g_new0(SafetyOutcome, 1);
  outcome->claim = claim;
  SafetyDecision decision = {program, options, .outcome = outcome};
  search(&decision, EFFORT_QUICK);
  if (!is_settled(outcome) && options->provers != PROVERS_NONE && !claim->obstacle) {
    ProverOptions sharing = options->prover;
    sharing.interlude = &(Interlude){search_during_proof, &decision};
    outcome->proof = safety_prove(program, claim->entry, &sharing);
  }
  if (!outcome->proof || !outcome->proof->is_complete)
    search(&decision, EFFORT_DEEP);
  outcome->exhaustion = budget_check(options->prover.budget);
  if (options->sameness == SAMENESS_ILLUSTRATED && !outcome->proof && outcome->search &&
      outcome->search->is_exhaustive)
    outcome->proof = illustrate(program, claim, options->prover);
  outcome->basis = find_basis(outcome, options);
  outcome->verdict = decide_from_evidence(
      (Evidence){.counterexample = outcome->search && outcome->search->failure,
                 .basis = outcome->basis,
                 .has_gap = (claim->obstacle || (outcome->search && outcome->search->type_pun)) &&
                            basis_is_proof(outcome->basis)});
  return outcome;
}

SafetyOutcome *decide_safety_by_run(const Program *program, const SafetyClaim *claim,
                                    const GArray *choices) {
  SafetyOutcome *outcome = g_new0(SafetyOutcome, 1);
  outcome->claim = claim;
  outcome->search = program_search_follow(program, claim->entry, choices);
  outcome->basis = outcome->search->abandoned ? BASIS_NONE : BASIS_TESTS;
  outcome->verdict = decide_from_evidence(
      (Evidence){.counterexample = outcome->search->failure != NULL, .basis = outcome->basis});
  return outcome;
}

void safety_outcome_free(SafetyOutcome *outcome) {
  if (!outcome)
    return;
  program_search_free(outcome->search);
  safety_proof_free(outcome->proof);
  g_free(outcome);
}
