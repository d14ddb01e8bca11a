// Finds and simplifies counterexamples by small changes to an instance.
#include "apps/refactor/local_search.h"

#include "apps/refactor/instance_program.h"
#include "apps/refactor/verifier.h"
#include "smt/batch.h"

enum {
  WALK_SEED = 1,
  WALK_EFFORT = 60000000, // steps times gates
  MAX_STEPS = 15000,
  MAX_FALSE_HITS = 60,
  MAX_MUTATIONS = 3,   // in one step
  BACKSLIDE_ODDS = 25, // against each unit of activity that a step loses
};

// Each lane of the batch is a walker.
typedef struct LocalSearch {
  Holes holes;
  Batch *batch;
  InstanceVerifier *verifier;
  GRand *random;
  Term fits; // the frames, and the assumptions as far as sample states tell
  size_t fits_gate;
  size_t differs_gate;
  size_t activity_gate;
  size_t *flag_gates; // by choice: that of its first flag; the others follow
  size_t start_gates; // that of the first place
  Instance *at[BATCH_LANES];
  Instance *next[BATCH_LANES]; // what the batch's inputs hold
  Instance *scratch;
  int32_t activity[BATCH_LANES];
  size_t false_hits;
} LocalSearch;

static bool refutes(InstanceVerifier *verifier, const Instance *instance) {
  g_autoptr(InstanceReplay) replay = instance_replay(instance);
  return replay && replay->reason && verifier_accepts(verifier, instance);
}

static void demand(LocalSearch *search, Term condition) {
  search->fits = smt_and(search->holes.semantics.z3, search->fits, condition);
  search->fits_gate = batch_add(search->batch, search->fits);
}

static void build_batch(LocalSearch *search) {
  Holes *holes = &search->holes;
  const Sketch *sketch = holes->sketch;
  for (size_t choice = 0; choice < sketch->choices->len; choice++) {
    search->flag_gates[choice] = batch_size(search->batch);
    for (size_t i = 0; i + 1 < sketch_choice(sketch, choice)->count; i++)
      batch_add(search->batch, holes->flags[choice][i]);
  }
  search->start_gates = batch_size(search->batch);
  for (size_t place = 0; place < sketch->place_count; place++)
    batch_add(search->batch, search->holes.start->slots[place]);
  search->fits = holes_respect_frames(holes);
  demand(search, holes_meet_assumptions(holes, holes->start, false));
  demand(search, holes_meet_assumptions(holes, holes->start, true));
  search->differs_gate = batch_add(search->batch, holes_reach_goal(holes, GOAL_DIFFERENCE));
  search->activity_gate = batch_add(search->batch, holes_activity(holes));
}

// A choice's last value has no flag.
static void set_flag(LocalSearch *search, size_t lane, size_t choice, size_t pick, bool value) {
  if (pick + 1 < sketch_choice(search->holes.sketch, choice)->count)
    batch_values(search->batch)[search->flag_gates[choice] + pick].lane[lane] = value;
}

// Few picks change, so only their flags are written.
static void propose(LocalSearch *search, size_t lane) {
  const Sketch *sketch = search->holes.sketch;
  Instance *next = search->scratch, *previous = search->next[lane];
  instance_assign(next, search->at[lane]);
  for (int i = g_rand_int_range(search->random, 0, MAX_MUTATIONS); i >= 0; i--)
    instance_mutate(next, search->random);
  for (size_t choice = 0; choice < sketch->choices->len; choice++) {
    if (next->picks[choice] != previous->picks[choice]) {
      set_flag(search, lane, choice, previous->picks[choice], false);
      set_flag(search, lane, choice, next->picks[choice], true);
    }
  }
  search->next[lane] = next;
  search->scratch = previous;
  BatchValues *values = batch_values(search->batch);
  for (size_t place = 0; place < sketch->place_count; place++)
    values[search->start_gates + place].lane[lane] = (int32_t)next->start[place];
}

static int32_t output(LocalSearch *search, size_t gate, size_t lane) {
  return batch_values(search->batch)[gate].lane[lane];
}

// The walker may have strayed from the assumptions in a state that no sample covered. That state
// becomes a sample, and all walkers start again.
static void learn_from(LocalSearch *search, const Instance *false_hit, const Instance *origin) {
  search->false_hits++;
  g_autofree int64_t *state = g_new(int64_t, search->holes.start->count);
  if (verifier_find_breach(search->verifier, false_hit, state) == ANSWER_YES)
    demand(search,
           holes_meet_assumptions(&search->holes, holes_store(&search->holes, state), true));
  for (size_t lane = 0; lane < BATCH_LANES; lane++) {
    instance_assign(search->at[lane], origin);
    search->activity[lane] = 0;
  }
}

// As in the Metropolis algorithm, a step downhill is the less likely the steeper it is.
static bool is_acceptable(LocalSearch *search, int32_t loss) {
  while (loss > 0 && g_rand_int_range(search->random, 0, BACKSLIDE_ODDS) == 0)
    loss--;
  return loss <= 0;
}

// Returns a counterexample if a walker stands on one.
static const Instance *step(LocalSearch *search, const Instance *origin) {
  for (size_t lane = 0; lane < BATCH_LANES; lane++)
    propose(search, lane);
  batch_evaluate(search->batch);
  for (size_t lane = 0; lane < BATCH_LANES; lane++) {
    if (!output(search, search->fits_gate, lane))
      continue;
    if (output(search, search->differs_gate, lane)) {
      if (refutes(search->verifier, search->next[lane]))
        return search->next[lane];
      learn_from(search, search->next[lane], origin);
      break;
    }
    int32_t activity = output(search, search->activity_gate, lane);
    if (is_acceptable(search, search->activity[lane] - activity)) {
      instance_assign(search->at[lane], search->next[lane]);
      search->activity[lane] = activity;
    }
  }
  return NULL;
}

static Instance *run_walk(LocalSearch *search, const Instance *origin, Budget *budget) {
  build_batch(search);
  for (size_t lane = 0; lane < BATCH_LANES; lane++)
    for (size_t choice = 0; choice < origin->sketch->choices->len; choice++)
      set_flag(search, lane, choice, origin->picks[choice], true);
  for (size_t i = 0; i < MAX_STEPS && i * batch_size(search->batch) < WALK_EFFORT; i++) {
    if (search->holes.semantics.gave_up || search->false_hits > MAX_FALSE_HITS ||
        budget_check(budget) != EXHAUSTED_NOTHING)
      break;
    const Instance *found = step(search, origin);
    if (found)
      return instance_copy(found);
  }
  return NULL;
}

Instance *instance_search_locally(const Z3 *z3, const Instance *origin, Budget *budget) {
  const Sketch *sketch = origin->sketch;
  g_autoptr(Batch) batch = batch_new(z3);
  g_autoptr(InstanceVerifier) verifier = verifier_new(z3, sketch, budget);
  g_autoptr(GRand) random = g_rand_new_with_seed(WALK_SEED);
  g_autofree size_t *flag_gates = g_new(size_t, sketch->choices->len);
  LocalSearch search = {
      .batch = batch, .verifier = verifier, .random = random, .flag_gates = flag_gates};
  holes_init(&search.holes, z3, sketch);
  for (size_t lane = 0; lane < BATCH_LANES; lane++) {
    search.at[lane] = instance_copy(origin);
    search.next[lane] = instance_copy(origin);
  }
  search.scratch = instance_copy(origin);
  Instance *found = run_walk(&search, origin, budget);
  instance_free(search.scratch);
  for (size_t lane = 0; lane < BATCH_LANES; lane++) {
    instance_free(search.at[lane]);
    instance_free(search.next[lane]);
  }
  holes_clear(&search.holes);
  return found;
}

// Keeps the trial if it still refutes. Either way the two are equal afterwards.
static bool try_plainer(InstanceVerifier *verifier, Instance *instance, Instance *trial) {
  instance_fit_frames(trial);
  bool differs = false;
  for (size_t choice = 0; choice < trial->sketch->choices->len; choice++)
    differs |= trial->picks[choice] != instance->picks[choice];
  for (size_t place = 0; place < trial->sketch->place_count; place++)
    differs |= trial->start[place] != instance->start[place];
  bool better = differs && refutes(verifier, trial);
  instance_assign(better ? instance : trial, better ? trial : instance);
  return better;
}

// Sets come last among the choices, and first here: leaving one drops its reads and writes.
static bool shrink_once(InstanceVerifier *verifier, Instance *instance, Instance *trial) {
  const Sketch *sketch = instance->sketch;
  bool shrunk = false;
  for (size_t i = 0; i < sketch->choices->len; i++) {
    size_t choice = (sketch->members + i) % sketch->choices->len;
    for (size_t pick = 0; pick < instance->picks[choice]; pick++) {
      trial->picks[choice] = pick;
      shrunk |= try_plainer(verifier, instance, trial);
    }
  }
  for (size_t place = 0; place < sketch->place_count; place++) {
    const int64_t *constants = (const int64_t *)sketch->constants->data;
    for (size_t i = 0; i < sketch->constants->len && constants[i] != instance->start[place]; i++) {
      trial->start[place] = constants[i];
      if (try_plainer(verifier, instance, trial)) {
        shrunk = true;
        break;
      }
    }
  }
  return shrunk;
}

bool instance_shrink(const Z3 *z3, Instance *instance, Budget *budget) {
  g_autoptr(InstanceVerifier) verifier = verifier_new(z3, instance->sketch, budget);
  if (!refutes(verifier, instance))
    return false;
  g_autoptr(Instance) trial = instance_copy(instance);
  while (budget_check(budget) == EXHAUSTED_NOTHING && shrink_once(verifier, instance, trial))
    continue;
  return true;
}
