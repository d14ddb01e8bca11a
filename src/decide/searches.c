#include "decide/searches.h"

#include "base/each.h"

// Most proofs that get as far as the first turn succeed, so it costs only a part of their work.
enum { TRIAL_PERCENT = 2 };

// Keeps the result if it is a finding, or else if `is_widest`: the report states its bounds.
static void search(SearchPlan *plan, SearchOptions options, unsigned percent, bool is_widest) {
  Outcome *outcome = plan->outcome;
  g_autoptr(Search) search = search_new(outcome->problem, &options, plan->options->prover.budget);
  search_advance(search, options.effort, percent);
  g_autoptr(SearchResult) result = search_finish(search);
  if (!is_widest && !result->counterexample)
    return;
  search_result_free(outcome->search);
  outcome->search = g_steal_pointer(&result);
}

static void search_briefly(SearchPlan *plan) {
  if (plan->options->searches == SEARCHES_ALL)
    search(plan, (SearchOptions){.effort = EFFORT_DEEP}, TRIAL_PERCENT, false);
}

// This is the very search of `tvla3 test`.
static void search_deeply(SearchPlan *plan) {
  if (plan->options->searches == SEARCHES_ALL)
    search(plan, (SearchOptions){.effort = EFFORT_DEEP}, 100, true);
}

// No proof covers threads, so this search is made whatever the options say of the others.
static void search_with_threads(SearchPlan *plan) {
  Outcome *outcome = plan->outcome;
  if (outcome->problem->super_locks && !plan->options->one_thread && !outcome->races)
    outcome->races =
        race_search(outcome->problem, &(RaceOptions){.threads = 2, .oracle = ORACLE_BOTH},
                    plan->options->prover.budget);
}

static const struct {
  uint64_t proof_work;
  void (*search)(SearchPlan *plan);
} turns[] = {
    {100000, search_briefly},
    {SEARCH_TURN_WORK, search_deeply},
    {2 * SEARCH_TURN_WORK, search_with_threads},
};
enum { DEEP_TURN = 1 };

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

// An alarm may be a real bug, which sequences like its path show.
static void search_along_alarm(SearchPlan *plan) {
  g_autoptr(GPtrArray) guide = calls_before_alarm(plan->outcome);
  if (plan->options->searches == SEARCHES_ALL && guide->len > 0)
    search(plan,
           (SearchOptions){.effort = EFFORT_DEEP,
                           .guide = (const Function *const *)guide->pdata,
                           .guide_length = guide->len},
           100, false);
}

// A proof over-approximates the runs, so only a real one shows that it is about any.
static void search_for_ends(SearchPlan *plan) {
  Outcome *outcome = plan->outcome;
  g_autoptr(Search) search = search_new(outcome->problem, &(SearchOptions){.only_ends = true},
                                        plan->options->prover.budget);
  search_advance(search, EFFORT_QUICK, 100);
  search_advance(search, EFFORT_DEEP, 100);
  outcome->ends = search_finish(search);
}

static bool goes_on(const SearchPlan *plan) {
  return !outcome_is_refuted(plan->outcome) &&
         budget_check(plan->options->prover.budget) == EXHAUSTED_NOTHING;
}

// Most false claims fail within a few calls, and those are cheaper to run than a proof is to try.
void searches_before_proof(SearchPlan *plan) {
  if (plan->options->searches != SEARCHES_NONE)
    search(plan, (SearchOptions){.effort = EFFORT_QUICK}, 100, true);
}

bool searches_during_proof(void *context, uint64_t work) {
  SearchPlan *plan = context;
  plan->proof_work += work;
  while (plan->turns < G_N_ELEMENTS(turns) && plan->proof_work >= turns[plan->turns].proof_work &&
         goes_on(plan))
    turns[plan->turns++].search(plan);
  return outcome_is_refuted(plan->outcome) || interlude_ends(plan->options->prover.interlude, work);
}

void searches_after_proof(SearchPlan *plan, bool is_settled) {
  Outcome *outcome = plan->outcome;
  if (!is_settled && plan->turns <= DEEP_TURN && goes_on(plan))
    search_deeply(plan);
  if (!is_settled && goes_on(plan))
    search_along_alarm(plan);
  if (!outcome->search && basis_is_proof(outcome->basis) && !plan->options->may_be_vacuous)
    search_for_ends(plan);
  if (!outcome_is_refuted(outcome) && (outcome->search || basis_is_proof(outcome->basis)))
    search_with_threads(plan);
}
