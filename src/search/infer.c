// Watches concrete runs, and keeps the guesses that none of their states contradicts.
#include "search/infer.h"

#include "base/each.h"
#include "search/fact_candidates.h"
#include "search/propose.h"
#include "search/search.h"

enum {
  FIRST_SAMPLES = 48, // the smallest states, which settle most questions at once
  MAX_SAMPLES = 160,
  MAX_SAMPLE_WORDS = 1500,
  MAX_ROUNDS = 4,
};

// Returns whether the runs refuted the claim.
static bool watch(const SubtypeProblem *problem, SearchOptions options, Budget *budget) {
  options.effort = EFFORT_QUICK;
  g_autoptr(SearchResult) result = search_run(problem, &options, budget);
  return result->counterexample != NULL;
}

// Correspondences

typedef struct Inference {
  const SubtypeProblem *problem;
  GPtrArray *samples; // PairState
  FingerprintSet *seen;
  GPtrArray *candidates; // Correspondence; NULL while the first samples are gathered
  Pairing *pairing;
  size_t contradictions;
} Inference;

// Whether the state is one that Super's own methods lead to, and has not been looked at.
static bool is_news(FingerprintSet *seen, const PairState *state) {
  if (state->phase != PHASE_PLAIN)
    return false;
  Fingerprint print = {0};
  heap_fingerprint(state->heap, &print);
  return fingerprint_set_add(seen, print, NULL);
}

static void gather_sample(void *context, const PairState *state) {
  Inference *inference = context;
  if (state->heap->length > MAX_SAMPLE_WORDS || !is_news(inference->seen, state))
    return;
  size_t number = fingerprint_set_size(inference->seen);
  if (inference->samples->len < MAX_SAMPLES && (number <= FIRST_SAMPLES || number % 61 == 0))
    g_ptr_array_add(inference->samples, pair_state_copy(state));
}

// A state that contradicts a candidate becomes a sample for the next round.
static void test_candidates(void *context, const PairState *state) {
  Inference *inference = context;
  if (state->phase != PHASE_PLAIN)
    return;
  for (size_t i = inference->candidates->len; i-- > 0;)
    if (!proposal_holds(inference->problem->claim, inference->candidates->pdata[i], state,
                        inference->pairing)) {
      g_ptr_array_add(inference->samples, pair_state_copy(state));
      g_ptr_array_remove_index(inference->candidates, i);
      inference->contradictions++;
    }
}

// The runs are those of the problem, and each proposal extends the lines of `base`.
static GPtrArray *extend_lines(const SubtypeProblem *problem, const SubtypeClaim *base,
                               Budget *budget) {
  g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func((GDestroyNotify)pair_state_free);
  g_autoptr(FingerprintSet) seen = fingerprint_set_new();
  g_autoptr(Pairing) pairing = pairing_new();
  Inference inference = {problem, samples, seen, NULL, pairing, 1};
  watch(problem, (SearchOptions){.observe = gather_sample, .context = &inference}, budget);
  for (size_t round = 0; round < MAX_ROUNDS && inference.contradictions > 0; round++) {
    g_clear_pointer(&inference.candidates, g_ptr_array_unref);
    inference.candidates = propose_correspondences(base, samples, budget);
    inference.contradictions = 0;
    if (inference.candidates->len > 0)
      watch(problem, (SearchOptions){.observe = test_candidates, .context = &inference}, budget);
  }
  return inference.candidates;
}

GPtrArray *infer_correspondences(const SubtypeProblem *problem, Budget *budget) {
  return extend_lines(problem, problem->claim, budget);
}

// Lines for the nodes that the client passes or gets

static bool pairs_types(const Correspondence *lines, Type super, Type sub) {
  return !type_is_node(super) || proposal_pairs_structs(lines, type_node(super), type_node(sub));
}

static bool pairs_signatures(const Interface *interface, const Correspondence *lines) {
  FOR_EACH (const Operation, operation, interface->methods) {
    const Function *super = operation->method[SIDE_SUPER], *sub = operation->method[SIDE_SUB];
    if (super && !pairs_types(lines, super->result, sub->result))
      return false;
    for (size_t i = 1; super && i <= super->parameter_count; i++)
      if (!pairs_types(lines, super->locals[i].type, sub->locals[i].type))
        return false;
  }
  return true;
}

// Replaces the guess by the best that fits the runs that it allows. False if none does.
static bool guess_again(SubtypeProblem *problem, Budget *budget) {
  g_autoptr(Correspondence) none = correspondence_new();
  SubtypeClaim base = *problem->claim;
  base.declared = none;
  g_autoptr(GPtrArray) guesses = extend_lines(problem, &base, budget);
  FOR_EACH (const Correspondence, guess, guesses)
    if (pairs_signatures(problem->interface, guess)) {
      correspondence_free(problem->guessed->declared);
      problem->guessed->declared = g_ptr_array_steal_index(guesses, guess_index);
      return true;
    }
  return false;
}

typedef struct GuessTest {
  const SubtypeClaim *claim;
  Pairing *pairing;
  bool fails;
} GuessTest;

static void test_guess(void *context, const PairState *state) {
  GuessTest *test = context;
  if (state->phase == PHASE_PLAIN && !test->fails)
    test->fails = !proposal_holds(test->claim, test->claim->declared, state, test->pairing);
}

// The first guess comes from runs that pass no nodes. It allows more runs, which may correct it.
// If they refute the claim instead, it has served.
void infer_lines_for_nodes(SubtypeProblem *problem, Budget *budget) {
  g_autoptr(Pairing) pairing = pairing_new();
  for (size_t round = 0; round < MAX_ROUNDS && guess_again(problem, budget); round++) {
    GuessTest test = {problem->claim, pairing, false};
    if (watch(problem, (SearchOptions){.observe = test_guess, .context = &test}, budget) ||
        !test.fails)
      return;
  }
}

// Facts

typedef struct CandidateFilter {
  GArray *facts;
  FingerprintSet *seen;
} CandidateFilter;

static void filter_facts(void *context, const PairState *state) {
  const CandidateFilter *filter = context;
  if (filter->facts->len == 0 || !is_news(filter->seen, state))
    return;
  for (size_t i = 0; i < state->objects->len; i++) {
    Value object = pair_state_object(state, i).side[SIDE_SUPER];
    size_t broken = 0;
    while ((broken = facts_first_broken(filter->facts, broken, state->heap, object)) != NO_INDEX)
      g_array_remove_index(filter->facts, broken);
  }
}

GArray *infer_facts(const SubtypeProblem *problem, Budget *budget) {
  g_autoptr(FingerprintSet) seen = fingerprint_set_new();
  CandidateFilter filter = {fact_candidates_new(problem->interface->classes[SIDE_SUPER]), seen};
  watch(problem, (SearchOptions){.observe = filter_facts, .context = &filter, .super_only = true},
        budget);
  return filter.facts;
}
