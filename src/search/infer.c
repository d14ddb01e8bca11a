// Watches concrete runs, and keeps the guesses that none of their states contradicts.
#include "search/infer.h"

#include "search/fact_candidates.h"
#include "search/propose.h"
#include "search/search.h"

enum {
  FIRST_SAMPLES = 48, // the smallest states, which settle most questions at once
  MAX_SAMPLES = 160,
  MAX_SAMPLE_WORDS = 1500,
  MAX_ROUNDS = 4,
};

static void watch(const SubtypeProblem *problem, SearchOptions options, Budget *budget) {
  options.effort = EFFORT_QUICK;
  search_result_free(search_run(problem, &options, budget));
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

GPtrArray *infer_correspondences(const SubtypeProblem *problem, Budget *budget) {
  g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func((GDestroyNotify)pair_state_free);
  g_autoptr(FingerprintSet) seen = fingerprint_set_new();
  g_autoptr(Pairing) pairing = pairing_new();
  Inference inference = {problem, samples, seen, NULL, pairing, 1};
  watch(problem, (SearchOptions){.observe = gather_sample, .context = &inference}, budget);
  for (size_t round = 0; round < MAX_ROUNDS && inference.contradictions > 0; round++) {
    g_clear_pointer(&inference.candidates, g_ptr_array_unref);
    inference.candidates = propose_correspondences(problem->claim, samples, budget);
    inference.contradictions = 0;
    if (inference.candidates->len > 0)
      watch(problem, (SearchOptions){.observe = test_candidates, .context = &inference}, budget);
  }
  return inference.candidates;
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
