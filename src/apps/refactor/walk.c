// Finds and simplifies counterexamples by small changes to an instance.
#include "apps/refactor/walk.h"

#include "apps/refactor/inspector.h"
#include "apps/refactor/instance_program.h"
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
  Store *start;
  Batch *batch;
  Inspector *inspector;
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

static bool refutes(Inspector *inspector, const Instance *instance) {
  g_autoptr(InstanceReplay) replay = instance_replay(instance);
  return replay && replay->reason && inspector_accepts(inspector, instance);
}

static void demand(LocalSearch *walk, Term condition) {
  walk->fits = smt_and(walk->holes.semantics.z3, walk->fits, condition);
  walk->fits_gate = batch_add(walk->batch, walk->fits);
}

static void build_batch(LocalSearch *walk) {
  Holes *holes = &walk->holes;
  const Sketch *sketch = holes->sketch;
  for (size_t choice = 0; choice < sketch->choices->len; choice++) {
    walk->flag_gates[choice] = batch_size(walk->batch);
    for (size_t i = 0; i + 1 < sketch_choice(sketch, choice)->count; i++)
      batch_add(walk->batch, holes->flags[choice][i]);
  }
  walk->start_gates = batch_size(walk->batch);
  for (size_t place = 0; place < sketch->place_count; place++)
    batch_add(walk->batch, walk->start->slots[place]);
  walk->fits = holes_respect_frames(holes);
  demand(walk, holes_meet_assumptions(holes, walk->start, false));
  demand(walk, holes_meet_assumptions(holes, walk->start, true));
  walk->differs_gate =
      batch_add(walk->batch, holes_reach_goal(holes, walk->start, GOAL_DIFFERENCE));
  walk->activity_gate = batch_add(walk->batch, holes_activity(holes));
}

// A choice's last value has no flag.
static void set_flag(LocalSearch *walk, size_t lane, size_t choice, size_t pick, bool value) {
  if (pick + 1 < sketch_choice(walk->holes.sketch, choice)->count)
    batch_values(walk->batch)[walk->flag_gates[choice] + pick].lane[lane] = value;
}

// Few picks change, so only their flags are written.
static void propose(LocalSearch *walk, size_t lane) {
  const Sketch *sketch = walk->holes.sketch;
  Instance *next = walk->scratch, *previous = walk->next[lane];
  instance_assign(next, walk->at[lane]);
  for (int i = g_rand_int_range(walk->random, 0, MAX_MUTATIONS); i >= 0; i--)
    instance_mutate(next, walk->random);
  for (size_t choice = 0; choice < sketch->choices->len; choice++) {
    if (next->picks[choice] != previous->picks[choice]) {
      set_flag(walk, lane, choice, previous->picks[choice], false);
      set_flag(walk, lane, choice, next->picks[choice], true);
    }
  }
  walk->next[lane] = next;
  walk->scratch = previous;
  Lanes *values = batch_values(walk->batch);
  for (size_t place = 0; place < sketch->place_count; place++)
    values[walk->start_gates + place].lane[lane] = (int32_t)next->start[place];
}

static int32_t output(LocalSearch *walk, size_t gate, size_t lane) {
  return batch_values(walk->batch)[gate].lane[lane];
}

// The walker may have strayed from the assumptions in a state that no sample covered. That state
// becomes a sample, and all walkers start again.
static void learn_from(LocalSearch *walk, const Instance *false_hit, const Instance *origin) {
  walk->false_hits++;
  g_autofree int64_t *state = g_new(int64_t, walk->start->count);
  if (inspector_find_breach(walk->inspector, false_hit, state) == ANSWER_YES)
    demand(walk, holes_meet_assumptions(&walk->holes, holes_store(&walk->holes, state), true));
  for (size_t lane = 0; lane < BATCH_LANES; lane++) {
    instance_assign(walk->at[lane], origin);
    walk->activity[lane] = 0;
  }
}

// As in the Metropolis algorithm, a step downhill is the less likely the steeper it is.
static bool is_acceptable(LocalSearch *walk, int32_t loss) {
  while (loss > 0 && g_rand_int_range(walk->random, 0, BACKSLIDE_ODDS) == 0)
    loss--;
  return loss <= 0;
}

// Returns a counterexample if a walker stands on one.
static const Instance *step(LocalSearch *walk, const Instance *origin) {
  for (size_t lane = 0; lane < BATCH_LANES; lane++)
    propose(walk, lane);
  batch_evaluate(walk->batch);
  for (size_t lane = 0; lane < BATCH_LANES; lane++) {
    if (!output(walk, walk->fits_gate, lane))
      continue;
    if (output(walk, walk->differs_gate, lane)) {
      if (refutes(walk->inspector, walk->next[lane]))
        return walk->next[lane];
      learn_from(walk, walk->next[lane], origin);
      break;
    }
    int32_t activity = output(walk, walk->activity_gate, lane);
    if (is_acceptable(walk, walk->activity[lane] - activity)) {
      instance_assign(walk->at[lane], walk->next[lane]);
      walk->activity[lane] = activity;
    }
  }
  return NULL;
}

static Instance *run_walk(LocalSearch *walk, const Instance *origin, Budget *budget) {
  build_batch(walk);
  for (size_t lane = 0; lane < BATCH_LANES; lane++)
    for (size_t choice = 0; choice < origin->sketch->choices->len; choice++)
      set_flag(walk, lane, choice, origin->picks[choice], true);
  for (size_t i = 0; i < MAX_STEPS && i * batch_size(walk->batch) < WALK_EFFORT; i++) {
    if (walk->holes.semantics.gave_up || walk->false_hits > MAX_FALSE_HITS ||
        budget_check(budget) != EXHAUSTED_NOTHING)
      break;
    const Instance *found = step(walk, origin);
    if (found)
      return instance_copy(found);
  }
  return NULL;
}

Instance *instance_walk(const Z3 *z3, const Instance *origin, Budget *budget) {
  const Sketch *sketch = origin->sketch;
  g_autoptr(Batch) batch = batch_new(z3);
  g_autoptr(Inspector) inspector = inspector_new(z3, sketch, budget);
  g_autoptr(GRand) random = g_rand_new_with_seed(WALK_SEED);
  g_autofree size_t *flag_gates = g_new(size_t, sketch->choices->len);
  LocalSearch walk = {
      .batch = batch, .inspector = inspector, .random = random, .flag_gates = flag_gates};
  holes_init(&walk.holes, z3, sketch);
  walk.start = store_fresh(&walk.holes.semantics, smt_int_sort(z3));
  for (size_t lane = 0; lane < BATCH_LANES; lane++) {
    walk.at[lane] = instance_copy(origin);
    walk.next[lane] = instance_copy(origin);
  }
  walk.scratch = instance_copy(origin);
  Instance *found = run_walk(&walk, origin, budget);
  instance_free(walk.scratch);
  for (size_t lane = 0; lane < BATCH_LANES; lane++) {
    instance_free(walk.at[lane]);
    instance_free(walk.next[lane]);
  }
  holes_clear(&walk.holes);
  return found;
}

// Keeps the trial if it still refutes. Either way the two are equal afterwards.
static bool try_plainer(Inspector *inspector, Instance *instance, Instance *trial) {
  instance_fit_frames(trial);
  bool differs = false;
  for (size_t choice = 0; choice < trial->sketch->choices->len; choice++)
    differs |= trial->picks[choice] != instance->picks[choice];
  for (size_t place = 0; place < trial->sketch->place_count; place++)
    differs |= trial->start[place] != instance->start[place];
  bool better = differs && refutes(inspector, trial);
  instance_assign(better ? instance : trial, better ? trial : instance);
  return better;
}

// Sets come last among the choices, and first here: leaving one drops its reads and writes.
static bool shrink_once(Inspector *inspector, Instance *instance, Instance *trial) {
  const Sketch *sketch = instance->sketch;
  bool shrunk = false;
  for (size_t i = 0; i < sketch->choices->len; i++) {
    size_t choice = (sketch->members + i) % sketch->choices->len;
    for (size_t pick = 0; pick < instance->picks[choice]; pick++) {
      trial->picks[choice] = pick;
      shrunk |= try_plainer(inspector, instance, trial);
    }
  }
  for (size_t place = 0; place < sketch->place_count; place++) {
    const int64_t *constants = (const int64_t *)sketch->constants->data;
    for (size_t i = 0; i < sketch->constants->len && constants[i] != instance->start[place]; i++) {
      trial->start[place] = constants[i];
      if (try_plainer(inspector, instance, trial)) {
        shrunk = true;
        break;
      }
    }
  }
  return shrunk;
}

bool instance_shrink(const Z3 *z3, Instance *instance, Budget *budget) {
  g_autoptr(Inspector) inspector = inspector_new(z3, instance->sketch, budget);
  if (!refutes(inspector, instance))
    return false;
  g_autoptr(Instance) trial = instance_copy(instance);
  while (budget_check(budget) == EXHAUSTED_NOTHING && shrink_once(inspector, instance, trial))
    continue;
  return true;
}
