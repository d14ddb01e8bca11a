// The path from a claim to its verdict is `decide`, at the end; its steps come before it, in order.
//
// Each verdict has its own evidence. Refuted comes only from a run that was replayed. Proved comes
// only from a finished proof, and only if no search has left a gap beside it.
#include "decide/decide.h"

#include "base/each.h"
#include "decide/searches.h"
#include "ir/client_main.h"
#include "ir/passes/passes.h"
#include "ir/passes/shared_globals.h"

// Of a proof that is not the only hope, in the units of Proof.effort.
enum { MODEST_EFFORT = 100000 };

const Operation *outcome_operation(const Outcome *outcome, const Operation *operation) {
  if (!operation)
    return NULL;
  const Interface *interface = outcome->problem->interface;
  const GPtrArray *all = operation->constructor ? interface->constructors : interface->methods;
  FOR_EACH (const Operation, constructor, interface->constructors) // see shared_globals.h
    if (operation->index >= all->len && g_str_equal(constructor->name, operation->name))
      return constructor;
  g_assert(operation->index < all->len);
  const Operation *own = all->pdata[operation->index];
  g_assert(g_str_equal(own->name, operation->name));
  return own;
}

// Without searches for a counterexample, a race only stands in the way of a proof.
bool outcome_is_refuted(const Outcome *outcome) {
  return outcome->search &&
         (outcome->search->counterexample || (outcome->races && outcome->races->race));
}

// ---- Gaps

// A claim that holds only because a call can never be made is not worth "proved".
static char *find_vacuity(const SearchResult *result) {
  const Operation *idle = search_idle_operation(result);
  if (idle && result->exhaustion != EXHAUSTED_NOTHING)
    return g_strdup_printf("the search was stopped by %s", exhaustion_describe(result->exhaustion));
  if (!result->constructed)
    return g_strdup("no pair of objects was ever built");
  return idle ? g_strdup_printf("no call of %s was seen to return or throw",
                                idle->constructor ? idle->constructor->text : idle->name)
              : NULL;
}

static char *find_gap_with_threads(const RaceResult *races) {
  if (races->race)
    return g_strdup("two threads can tell the classes apart");
  if (races->exhaustion != EXHAUSTED_NOTHING)
    return g_strdup_printf("the search with threads was stopped by %s",
                           exhaustion_describe(races->exhaustion));
  return race_result_is_void(races) ? g_strdup("no test with threads could be run to its end")
                                    : NULL;
}

// Why a proof would not be enough, or NULL.
static char *find_gap(const Outcome *outcome, const DecideOptions *options) {
  const SearchResult *result = outcome_runs(outcome);
  char *gap = result && !options->may_be_vacuous ? find_vacuity(result) : NULL;
  return gap || !outcome->races ? gap : find_gap_with_threads(outcome->races);
}

// ---- Proving

static bool is_complete(const Proof *proof, const DecideOptions *options) {
  return proof->status == PROOF_COMPLETE ||
         (options->may_be_vacuous && proof->status == PROOF_NO_EXIT &&
          !proof->culprit->operation->constructor);
}

// The provers know nothing of addresses, unset values or widths.
static const SubtypeProblem *lower(Outcome *outcome, const DecideOptions *options) {
  const SubtypeProblem *written = outcome->problem;
  const bool is_dynamic = written->program->is_dynamically_typed;
  if (!program_has_layouts(written->program) && !is_dynamic)
    return written;
  ProgramCopy *copy = outcome->lowered = program_copy_new(written->program, written->claim);
  if (written->interface->is_alone) { // the lines only tell the search where the client can walk
    g_array_set_size(copy->claim->declared->roots, 0);
    g_array_set_size(copy->claim->declared->fields, 0);
  }
  if (!options->passes && !is_dynamic)
    hand_over_shared_globals(copy->program, copy->claim);
  passes_run(options->passes ? options->passes
             : is_dynamic    ? object_passes
                             : memory_passes,
             copy->program, copy->claim);
  return outcome->lowered_problem = problem_new(copy->program, copy->claim, options->prover.budget);
}

// Returns BASIS_NONE if no prover succeeds.
static Basis run_provers(Outcome *outcome, const DecideOptions *options) {
  const SubtypeProblem *problem = lower(outcome, options);
  if (options->provers != PROVERS_SHAPES && integer_claim_applies(problem)) {
    outcome->integers = integer_prove(problem, options->prover.budget, options->prover.interlude);
    if (outcome->integers->proved)
      return BASIS_SMT;
    if (options->provers == PROVERS_FIRST || outcome_is_refuted(outcome))
      return BASIS_NONE;
  }
  outcome->proof = prover_prove(problem, &options->prover);
  return is_complete(outcome->proof, options) ? BASIS_FIXPOINT : BASIS_NONE;
}

// ---- A side that is alone

static bool prove_with_main(Outcome *outcome, const ProverOptions *options) {
  ProgramCopy *copy = outcome->driven =
      program_copy_new(outcome->problem->program, outcome->problem->claim);
  const Function *main = client_write_main(copy->program, copy->claim->interface);
  g_autoptr(SafetyProof) proof = main ? safety_prove(copy->program, main, options) : NULL;
  if (proof && proof->is_complete)
    outcome->program_proof = g_steal_pointer(&proof);
  return outcome->program_proof != NULL;
}

// That the two sides are the same code shows nothing here, and neither does their comparison by Z3.
static Basis prove_alone(Outcome *outcome, const DecideOptions *options) {
  ProverOptions fused = options->prover;
  fused.encoding = ENCODING_FUSED;
  outcome->proof = prover_prove(lower(outcome, options), &fused);
  if (is_complete(outcome->proof, options))
    return BASIS_FIXPOINT;
  if (outcome_is_refuted(outcome) || budget_check(fused.budget) != EXHAUSTED_NOTHING ||
      !prove_with_main(outcome, &fused))
    return BASIS_NONE;
  g_clear_pointer(&outcome->proof, proof_free);
  return BASIS_FIXPOINT;
}

// ---- Code that is the same on both sides

static ProverOptions modest(ProverOptions options) {
  options.max_effort = options.max_effort ? MIN(options.max_effort, MODEST_EFFORT) : MODEST_EFFORT;
  return options;
}

// A remainder asks for more than the claim does, so its failure shows nothing. Takes the remainder,
// which may be NULL.
static bool prove_remainder(Outcome *outcome, Remainder *taken, const DecideOptions *options) {
  g_autoptr(Remainder) remainder = taken;
  if (!remainder || outcome_is_refuted(outcome) ||
      budget_check(options->prover.budget) != EXHAUSTED_NOTHING)
    return false;
  const DecideOptions proving = {.searches = SEARCHES_NONE,
                                 .provers = options->provers,
                                 .prover = modest(options->prover),
                                 .sameness = SAMENESS_IGNORED,
                                 .one_thread = true,
                                 .passes = remainder->passes};
  g_autoptr(Outcome) rest = decide(remainder->copy->program, remainder->copy->claim, &proving);
  if (rest->verdict != VERDICT_PROVED)
    return false;
  outcome->remainder = g_steal_pointer(&remainder);
  outcome->remainder_outcome = g_steal_pointer(&rest);
  return true;
}

// First with the differing operations as they are, in `plain`, which it takes. Then with their
// edits alone, as far as that leaves out more.
static bool prove_some_remainder(Outcome *outcome, Remainder *plain, const DecideOptions *options) {
  if (prove_remainder(outcome, plain, options))
    return true;
  const SubtypeProblem *problem = outcome->problem;
  g_autoptr(Remainder) before = remainder_new(problem->program, problem->claim, STRETCHES_BEFORE);
  g_autoptr(Remainder) around = remainder_new(problem->program, problem->claim, STRETCHES_AROUND);
  if (around && around->stretched > (before ? before->stretched : 0) &&
      prove_remainder(outcome, g_steal_pointer(&around), options))
    return true;
  return prove_remainder(outcome, g_steal_pointer(&before), options);
}

static void illustrate(Outcome *outcome, const DecideOptions *options) {
  const ProverOptions quick = modest(options->prover);
  const SubtypeProblem *problem = lower(outcome, options);
  g_autoptr(Proof) proof = integer_claim_applies(problem) ? NULL : prover_prove(problem, &quick);
  if (proof && proof->status == PROOF_COMPLETE)
    outcome->proof = g_steal_pointer(&proof);
}

// A remainder comes first only if it is much smaller than the claim, and otherwise last. It has
// lines of its own, so it could not show that guessed ones pair every node.
static Basis prove(Outcome *outcome, const DecideOptions *options) {
  if (outcome->problem->interface->is_alone)
    return prove_alone(outcome, options);
  if (options->sameness == SAMENESS_IGNORED || outcome->problem->program->is_dynamically_typed)
    return run_provers(outcome, options);
  const Program *program = outcome->problem->program;
  const SubtypeClaim *claim = outcome->problem->claim;
  const SameCode *same = outcome->same = same_code_find(program, claim);
  const bool may_remain = !same->is_whole && same->is_comparable && !outcome->problem->guessed;
  g_autoptr(Remainder) plain = may_remain ? remainder_new(program, claim, STRETCHES_NONE) : NULL;
  const bool is_small = plain && 2 * plain->size < plain->original_size;
  if (same->is_whole ||
      (is_small && prove_some_remainder(outcome, g_steal_pointer(&plain), options))) {
    if (options->sameness == SAMENESS_ILLUSTRATED)
      illustrate(outcome, options);
    return BASIS_SAME_CODE;
  }
  const Basis basis = run_provers(outcome, options);
  if (basis != BASIS_NONE || !may_remain || is_small ||
      !prove_some_remainder(outcome, g_steal_pointer(&plain), options))
    return basis;
  g_clear_pointer(&outcome->proof, proof_free);
  return BASIS_SAME_CODE;
}

// ---- Concluding

static Verdict verdict_of(const Outcome *outcome, const DecideOptions *options) {
  g_autofree char *gap = find_gap(outcome, options);
  return decide_from_evidence((Evidence){.counterexample = outcome_is_refuted(outcome),
                                         .basis = outcome->basis,
                                         .has_gap = gap != NULL});
}

// Each kind of proof shows that the replacement ends whenever the reference does.
static TerminationStatus termination_of(const Outcome *outcome) {
  if (outcome->problem->interface->is_alone)
    return TERMINATION_UNCHECKED;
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
  if (result && result->counterexample) {
    const GArray *calls = result->counterexample->calls;
    set_cause(outcome, CAUSE_COUNTEREXAMPLE, sequence_at(calls, calls->len - 1)->operation, NULL,
              result->counterexample->summary);
  } else if (outcome_is_refuted(outcome)) {
    g_autofree char *race = find_gap_with_threads(outcome->races);
    set_cause(outcome, CAUSE_RACE, NULL, NULL, race);
  } else if (outcome->basis != BASIS_NONE) {
    g_autofree char *gap = find_gap(outcome, options);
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
  outcome->problem = problem_new_with_prover(program, claim, budget);

  SearchPlan searches = {.outcome = outcome, .options = options};
  DecideOptions sharing = *options;
  sharing.prover.interlude = &(Interlude){searches_during_proof, &searches};
  searches_before_proof(&searches);
  if (!outcome_is_refuted(outcome))
    outcome->basis = options->provers == PROVERS_NONE ? BASIS_TESTS : prove(outcome, &sharing);
  searches_after_proof(&searches, verdict_of(outcome, options) == VERDICT_PROVED);

  outcome->verdict = verdict_of(outcome, options);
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
  safety_proof_free(outcome->program_proof);
  program_copy_free(outcome->driven);
  outcome_free(outcome->remainder_outcome);
  remainder_free(outcome->remainder);
  same_code_free(outcome->same);
  search_result_free(outcome->search);
  search_result_free(outcome->ends);
  race_result_free(outcome->races);
  problem_free(outcome->lowered_problem);
  program_copy_free(outcome->lowered);
  problem_free(outcome->problem);
  g_free(outcome->reason);
  g_free(outcome->summary);
  g_free(outcome);
}
