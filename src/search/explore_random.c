// Seeded random sequences, free, steered, or along a given path.
//
// Each run first draws a style: which methods it favours, and how its values are spread. Runs that
// leave some methods out reach states that an even mix almost never does (Groce et al., "Swarm
// testing", ISSTA 2012).
#include "search/explorer.h"

#include "base/each.h"

enum {
  MAX_OBJECTS = 3,
  MAX_HEAP_WORDS = 1 << 15, // a run that doubles a list again and again stops here
  ATTEMPTS = 8,             // to find a call that the `require`s accept
  SEED_LENGTH = 7,
};

typedef struct RandomWalk {
  Explorer *explorer;
  uint64_t deadline;
  Domain *domain;
  PairState *before;  // the state before the last call
  GPtrArray *urn;     // Operation, each as often as this run favours it
  size_t data_values; // in this run
  bool likes_constants;
} RandomWalk;

static size_t draw(const RandomWalk *walk, size_t count) {
  return (size_t)g_rand_int_range(walk->explorer->random, 0, (gint32)count);
}

static void walk_start(RandomWalk *walk, Explorer *explorer, uint64_t work) {
  *walk = (RandomWalk){
      .explorer = explorer,
      .deadline = explorer->pair->work + work,
      .domain = domain_new(explorer->problem, 0, 256),
      .before = pair_state_new(),
      .urn = g_ptr_array_new(),
  };
}

static void walk_clear(RandomWalk *walk) {
  domain_free(walk->domain);
  pair_state_free(walk->before);
  g_ptr_array_unref(walk->urn);
}

static void draw_style(RandomWalk *walk) {
  static const size_t spreads[] = {2, 3, 5, 12, 100};
  static const size_t weights[] = {0, 0, 1, 1, 2, 8};
  const GPtrArray *methods = walk->explorer->methods;
  bool is_even = draw(walk, 4) == 0;
  walk->data_values = spreads[draw(walk, G_N_ELEMENTS(spreads))];
  walk->likes_constants = draw(walk, 2);
  g_ptr_array_set_size(walk->urn, 0);
  while (walk->urn->len == 0 && methods->len > 0)
    for (size_t i = 0; i < methods->len; i++)
      for (size_t n = is_even ? 1 : weights[draw(walk, G_N_ELEMENTS(weights))]; n > 0; n--)
        g_ptr_array_add(walk->urn, methods->pdata[i]);
}

// An int argument is a constant of the program, a position, or a key from the run's spread.
static Value draw_int(const RandomWalk *walk) {
  const GArray *ints = walk->domain->ints;
  size_t source = draw(walk, 4);
  if (source == 0 || (source == 1 && walk->likes_constants))
    return g_array_index(ints, Value, draw(walk, ints->len));
  if (source == 2)
    return (Value)draw(walk, walk->explorer->calls->len / 2 + 3) - 1;
  return (Value)draw(walk, walk->data_values) - (Value)(walk->data_values / 8);
}

static Value draw_argument(const RandomWalk *walk, const Call *call, ParameterRole kind) {
  Pair *pair = walk->explorer->pair;
  size_t objects = pair->state->objects->len;
  size_t choices = 1;
  if (kind == PARAMETER_INT)
    return draw_int(walk);
  if (kind == PARAMETER_DATA)
    return 1 + (Value)draw(walk, walk->data_values);
  if (kind == PARAMETER_BOOL)
    choices = 2;
  else if (kind == PARAMETER_OBJECT)
    choices = objects;
  else if (kind == PARAMETER_NODE && objects > 0)
    choices = pairing_count(pair_pairing(pair, call->receiver));
  return choices > 1 ? (Value)draw(walk, choices) : 0;
}

static Call draw_call(const RandomWalk *walk, const Operation *operation) {
  const size_t objects = walk->explorer->pair->state->objects->len;
  Call call = {.operation = operation};
  if (!operation->constructor && objects > 1)
    call.receiver = draw(walk, objects);
  for (size_t i = 0; i < operation->arity; i++)
    call.arguments[i] = draw_argument(walk, &call, operation->parameters[i]);
  return call;
}

// Makes one call with random arguments. One that no client may make is taken back.
static bool try_operation(RandomWalk *walk, const Operation *operation) {
  Explorer *explorer = walk->explorer;
  PairState *state = explorer->pair->state;
  const Call call = draw_call(walk, operation);
  pair_state_assign(walk->before, state);
  explorer->pair->work += 20 + state->heap->length / 16;
  if (explorer_extend(explorer, &call))
    return true;
  pair_state_assign(state, walk->before);
  g_array_set_size(explorer->calls, explorer->calls->len - 1);
  return false;
}

static bool may_go_on(const RandomWalk *walk) {
  Pair *pair = walk->explorer->pair;
  if (pair->state->heap->length > MAX_HEAP_WORDS)
    pair_canonicalize(pair);
  return pair->state->heap->length <= MAX_HEAP_WORDS / 2 &&
         !explorer_is_done(walk->explorer, walk->deadline);
}

static bool call_one_of(RandomWalk *walk, const GPtrArray *operations, size_t attempts) {
  for (; attempts > 0 && operations->len > 0 && may_go_on(walk); attempts--)
    if (try_operation(walk, operations->pdata[draw(walk, operations->len)]))
      return true;
  return false;
}

static bool start_run(RandomWalk *walk) {
  explorer_restart(walk->explorer);
  draw_style(walk);
  return call_one_of(walk, walk->explorer->problem->interface->constructors, 4 * ATTEMPTS);
}

static void make_calls(RandomWalk *walk, size_t count) {
  const Explorer *explorer = walk->explorer;
  const SubtypeProblem *problem = explorer->problem;
  for (; count > 0; count--) {
    bool builds = problem->interface->passes_objects &&
                  explorer->pair->state->objects->len < MAX_OBJECTS && draw(walk, 6) == 0;
    if (!call_one_of(walk, builds ? problem->interface->constructors : walk->urn, ATTEMPTS) &&
        !call_one_of(walk, explorer->methods, 2 * ATTEMPTS))
      return;
  }
}

void explore_random(Explorer *explorer, size_t runs, size_t length, uint64_t work) {
  SearchBounds *bounds = &explorer->result->bounds;
  RandomWalk walk;
  walk_start(&walk, explorer, work);
  for (; runs > 0 && !explorer_is_done(explorer, walk.deadline); runs--) {
    if (start_run(&walk))
      make_calls(&walk, length);
    if (!explorer_is_done(explorer, walk.deadline)) {
      bounds->random_runs++;
      bounds->random_length = MAX(bounds->random_length, length);
    }
  }
  walk_clear(&walk);
}

typedef struct Variation {
  RandomWalk *walk;
  GArray *calls;
} Variation;

static bool run_variation(void *context) {
  const Variation *variation = context;
  Explorer *explorer = variation->walk->explorer;
  explorer_restart(explorer);
  for (size_t i = 0; i < variation->calls->len && may_go_on(variation->walk); i++)
    if (!explorer_extend(explorer, sequence_at(variation->calls, i)))
      break;
  return !explorer_is_done(explorer, variation->walk->deadline);
}

// A short run with one more call, which a `require` may refuse until its ints are steered.
static GArray *draw_seed(RandomWalk *walk) {
  const Explorer *explorer = walk->explorer;
  const bool is_built = start_run(walk) && explorer->methods->len > 0;
  if (is_built)
    make_calls(walk, draw(walk, SEED_LENGTH));
  const GPtrArray *operations =
      is_built ? explorer->methods : explorer->problem->interface->constructors;
  GArray *calls = sequence_copy(explorer->calls);
  if (operations->len > 0) {
    const Call last = draw_call(walk, operations->pdata[draw(walk, operations->len)]);
    g_array_append_val(calls, last);
  }
  return calls;
}

void explore_steered(Explorer *explorer, size_t runs, uint64_t work) {
  Machine *machine = explorer->pair->machine;
  const Hooks *usual = machine->hooks;
  const Hooks hooks = {.context = explorer->steerer, .compare = steerer_watch};
  RandomWalk walk;
  walk_start(&walk, explorer, work);
  machine->hooks = &hooks;
  for (; runs > 0 && !explorer_is_done(explorer, walk.deadline); runs--) {
    g_autoptr(GArray) calls = draw_seed(&walk);
    g_autoptr(GPtrArray) ints = g_ptr_array_new();
    FOR_EACH_VALUE (Call, call, calls)
      for (size_t i = 0; i < call->operation->arity; i++)
        if (call->operation->parameters[i] == PARAMETER_INT)
          g_ptr_array_add(ints, &call->arguments[i]);
    steerer_vary(explorer->steerer, ints, run_variation, &(Variation){&walk, calls});
  }
  machine->hooks = usual;
  walk_clear(&walk);
}

// An abstract path says which calls matter, but not how often: a summary node stands for any
// number of nodes, and a state that was joined has other histories too.
void explore_guided(Explorer *explorer, const GPtrArray *path, size_t runs, uint64_t work) {
  static const size_t stretches[] = {1, 2, 4, 8, 24, 80};
  RandomWalk walk;
  walk_start(&walk, explorer, work);
  for (; runs > 0 && !explorer_is_done(explorer, walk.deadline); runs--) {
    if (!start_run(&walk))
      continue;
    size_t stretch = stretches[draw(&walk, G_N_ELEMENTS(stretches))];
    make_calls(&walk, draw(&walk, 2) ? 0 : draw(&walk, stretch + 2));
    for (size_t i = 0; i < path->len; i++) {
      size_t repeats = draw(&walk, 2) ? 1 : 1 + draw(&walk, stretch);
      for (; repeats > 0 && may_go_on(&walk); repeats--)
        try_operation(&walk, path->pdata[i]);
    }
    make_calls(&walk, 4);
  }
  walk_clear(&walk);
}
