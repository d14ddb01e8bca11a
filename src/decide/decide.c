// The path from a claim to its verdict is `decide`, at the end; its steps come before it, in order.
//
// Each verdict has its own evidence. Refuted comes only from a run that was replayed. Proved comes
// only from a finished proof, and only if no search has left a gap beside it.
#include "decide/decide.h"

#include "base/each.h"
#include "ir/passes/passes.h"
#include "search/prepare.h"

const Operation *outcome_operation(const Outcome *outcome, const Operation *operation) {
  if (!operation)
    return NULL;
  const Interface *interface = outcome->problem->interface;
  const GPtrArray *all = operation->constructor ? interface->constructors : interface->methods;
  g_assert(operation->index < all->len);
  const Operation *own = all->pdata[operation->index];
  g_assert(g_str_equal(own->name, operation->name));
  return own;
}

// ---- Searching

// Replaces the last search.
static void search(Outcome *outcome, SearchOptions options, Budget *budget) {
  search_result_free(outcome->search);
  outcome->search = search_run(outcome->problem, &options, budget);
}

static bool is_refuted(const Outcome *outcome) {
  return outcome->search && outcome->search->counterexample;
}

// The methods on the abstract path to the proof's alarm, in the order of the calls.
static GPtrArray *calls_before_alarm(const Outcome *outcome) {
  const Proof *proof = outcome->proof;
  GPtrArray *methods = g_ptr_array_new();
  if (!proof || !proof->alarm)
    return methods;
  g_autoptr(GArray) path = fixpoint_path(proof->fixpoint, proof->alarm);
  const CallCase *current = NULL;
  FOR_EACH_VALUE (const PathStep, step, path) {
    const CallCase *call = step->edge ? proof_place(proof, step->edge->target).call_case : NULL;
    if (call && call != current && !call->operation->constructor)
      g_ptr_array_add(methods,
                      (gpointer)outcome_operation(outcome, call->operation)->method[SIDE_SUB]);
    current = call;
  }
  return methods;
}

// An alarm may be a real bug, so sequences like its path come first.
static void search_deeply(Outcome *outcome, Budget *budget) {
  g_autoptr(GPtrArray) guide = calls_before_alarm(outcome);
  if (guide->len > 0)
    search(outcome,
           (SearchOptions){.effort = EFFORT_DEEP,
                           .guide = (const Function *const *)guide->pdata,
                           .guide_length = guide->len},
           budget);
  if (!is_refuted(outcome))
    search(outcome, (SearchOptions){.effort = EFFORT_DEEP}, budget);
}

// Why a proof would not be enough, or NULL.
static char *find_gap(const SearchResult *result, const DecideOptions *options) {
  if (!result || options->may_be_vacuous)
    return NULL;
  if (!result->constructed)
    return g_strdup("no pair of objects was ever built");
  FOR_EACH (const Operation, operation, result->problem->interface->methods)
    if (!result->ended[operation->index])
      return g_strdup_printf("no call of %s was seen to return or throw", operation->name);
  return NULL;
}

// ---- Proving

static bool is_complete(const Proof *proof, const DecideOptions *options) {
  return proof->status == PROOF_COMPLETE ||
         (options->may_be_vacuous && proof->status == PROOF_NO_EXIT &&
          !proof->culprit->operation->constructor);
}

// The provers know nothing of addresses, unset values or widths.
static const SubtypeProblem *lower(Outcome *outcome, Budget *budget) {
  const SubtypeProblem *written = outcome->problem;
  if (!program_has_layouts(written->program))
    return written;
  ProgramCopy *copy = outcome->lowered = program_copy_new(written->program, written->claim);
  passes_run(memory_passes, copy->program, copy->claim);
  return outcome->lowered_problem = problem_new(copy->program, copy->claim, budget);
}

// Returns BASIS_NONE if no prover succeeds.
static Basis prove(Outcome *outcome, const DecideOptions *options) {
  const SubtypeProblem *problem = lower(outcome, options->prover.budget);
  if (options->provers != PROVERS_SHAPES && integer_claim_applies(problem)) {
    outcome->integers = integer_prove(problem, options->prover.budget);
    if (outcome->integers->proved)
      return BASIS_SMT;
    if (options->provers == PROVERS_FIRST)
      return BASIS_NONE;
  }
  outcome->proof = prover_prove(problem, &options->prover);
  return is_complete(outcome->proof, options) ? BASIS_FIXPOINT : BASIS_NONE;
}

// ---- Concluding

static Evidence evidence_of(const Outcome *outcome, const DecideOptions *options) {
  g_autofree char *gap = find_gap(outcome->search, options);
  return (Evidence){
      .counterexample = is_refuted(outcome), .basis = outcome->basis, .has_gap = gap != NULL};
}

static bool is_open(const Outcome *outcome, const DecideOptions *options) {
  const Verdict verdict = decide_from_evidence(evidence_of(outcome, options));
  return verdict != VERDICT_PROVED && verdict != VERDICT_REFUTED;
}

// Both provers show that the replacement ends whenever the reference does.
static TerminationStatus termination_of(const Outcome *outcome) {
  if (outcome->verdict == VERDICT_PROVED)
    return TERMINATION_PROVED;
  return outcome->search ? TERMINATION_TESTED : TERMINATION_UNCHECKED;
}

// `where` may be NULL.
static void set_cause(Outcome *outcome, Cause cause, const Operation *culprit, const char *where,
                      const char *reason) {
  outcome->cause = cause;
  outcome->culprit = outcome_operation(outcome, culprit);
  outcome->reason = g_strdup(reason);
  outcome->summary = g_strdup_printf("%s%s%.*s", where ? where : "", where ? ": " : "",
                                     (int)strcspn(reason, "\n"), reason);
}

static bool only_termination_is_open(const Outcome *outcome) {
  return outcome->proof && outcome->proof->status == PROOF_MAY_NOT_END;
}

static void find_cause(Outcome *outcome, const DecideOptions *options) {
  const SearchResult *result = outcome->search;
  if (is_refuted(outcome)) {
    const GArray *calls = result->counterexample->calls;
    set_cause(outcome, CAUSE_COUNTEREXAMPLE, sequence_at(calls, calls->len - 1)->operation, NULL,
              result->counterexample->summary);
  } else if (outcome->basis != BASIS_NONE) {
    g_autofree char *gap = find_gap(result, options);
    set_cause(outcome, CAUSE_GAP, NULL, NULL, gap);
  } else if (outcome->integers && !only_termination_is_open(outcome)) {
    const Operation *culprit = outcome->integers->culprit;
    set_cause(outcome, CAUSE_INTEGERS, culprit, culprit ? culprit->name : NULL,
              outcome->integers->reason);
    outcome->location = outcome->integers->location;
  } else {
    const CallCase *culprit = outcome->proof->culprit;
    set_cause(outcome, CAUSE_SHAPES, culprit ? culprit->operation : NULL,
              culprit ? culprit->name : NULL, outcome->proof->reason);
    outcome->location = outcome->proof->loop;
  }
}

Outcome *decide(const Program *program, const SubtypeClaim *claim, const DecideOptions *options) {
  g_assert(options->searches != SEARCHES_NONE || options->provers != PROVERS_NONE);
  Budget *budget = options->prover.budget;
  Outcome *outcome = g_new0(Outcome, 1);
  outcome->problem = problem_new(program, claim, budget);

  // Most false claims fail within a few calls, and those are cheaper to run than a proof is to try.
  if (options->searches != SEARCHES_NONE)
    search(outcome, (SearchOptions){.effort = EFFORT_QUICK}, budget);
  if (!is_refuted(outcome))
    outcome->basis = options->provers == PROVERS_NONE ? BASIS_TESTS : prove(outcome, options);
  if (options->searches == SEARCHES_ALL && is_open(outcome, options) &&
      budget_check(budget) == EXHAUSTED_NOTHING)
    search_deeply(outcome, budget);

  outcome->verdict = decide_from_evidence(evidence_of(outcome, options));
  outcome->termination = termination_of(outcome);
  outcome->exhaustion = budget_check(budget);
  if (outcome->verdict == VERDICT_REFUTED || outcome->verdict == VERDICT_UNKNOWN)
    find_cause(outcome, options);
  return outcome;
}

void outcome_free(Outcome *outcome) {
  if (!outcome)
    return;
  g_clear_pointer(&outcome->proof, proof_free);
  g_clear_pointer(&outcome->integers, integer_proof_free);
  search_result_free(outcome->search);
  problem_free(outcome->lowered_problem);
  program_copy_free(outcome->lowered);
  problem_free(outcome->problem);
  g_free(outcome->reason);
  g_free(outcome->summary);
  g_free(outcome);
}
