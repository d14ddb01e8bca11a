// Repeats patterns of calls, and probes the states on the way.
//
// While a run grows the structure it stops at some sizes, those beside the program's constants
// among them, to try each method once. At full size each method is also repeated, to drain it.
// Destructors are tried at each power of two as well.
#include "search/long_runs.h"

#include "base/each.h"

enum { MAX_HEAP_WORDS = 1 << 20, LONGEST_RUN = SEQUENCE_MAX_LENGTH / 4, MAX_CONSTRUCTORS = 3 };

// How the arguments change from one repetition to the next.
typedef enum Trend { TREND_SAME, TREND_RISING, TREND_FALLING, TREND_MIXED, TREND_COUNT } Trend;

typedef struct Pattern {
  const Operation *first;
  const Operation *second; // or NULL
  Trend trend;
  size_t length;
} Pattern;

typedef struct LongRuns {
  Search *search;
  System *system;
  Pair *pair;
  uint64_t deadline;     // of the pattern under way
  bool is_thorough;      // probe at every size, and at the last one every position
  FingerprintSet *tried; // the states that have been probed
} LongRuns;

static Value trend_value(const Pattern *pattern, ParameterRole kind, size_t turn, size_t nodes) {
  Value rising = (Value)turn;
  Value falling = (Value)(pattern->length - turn);
  Value mixed = (Value)((turn * 2654435761U >> 7) % (4 * pattern->length));
  Value last = (Value)MAX(nodes, 1) - 1;
  const Value values[][TREND_COUNT] = {
      [PARAMETER_BOOL] = {1, 0, rising % 2, mixed % 2},
      [PARAMETER_INT] = {1, rising, falling, 0},
      [PARAMETER_DATA] = {1, 1 + rising, 1 + falling, 1 + mixed},
      [PARAMETER_NODE] = {0, last, 0, last / 2},
      [PARAMETER_OBJECT] = {0},
      [PARAMETER_FOREIGN] = {0},
  };
  return values[kind][pattern->trend];
}

// If `at_position`, the ints and nodes are `turn` itself.
static Call make_call(Pair *pair, const Pattern *pattern, const Operation *operation, size_t turn,
                      bool at_position) {
  Call call = {.operation = operation};
  size_t nodes = operation->uses_nodes ? pairing_count(pair_pairing(pair, 0)) : 0;
  for (size_t i = 0; i < operation->arity; i++) {
    ParameterRole kind = operation->parameters[i];
    bool is_position = at_position && (kind == PARAMETER_INT || kind == PARAMETER_NODE);
    call.arguments[i] = is_position ? (Value)turn : trend_value(pattern, kind, turn, nodes);
    if (kind == PARAMETER_INT)
      call.arguments[i] = type_clamp(operation_parameter_type(operation, i), call.arguments[i]);
  }
  return call;
}

static void go_back(const LongRuns *runs, const PairState *state, size_t length) {
  system_rewind(runs->system, state, length);
  runs->pair->work += state->heap->length / 8;
}

static bool extend(const LongRuns *runs, const Call *call) {
  return !system_is_done(runs->system, runs->deadline) && system_extend(runs->system, call);
}

// Makes a call and takes it back. `state` is a copy of the current one.
static void try_once(const LongRuns *runs, const PairState *state, const Call *call) {
  const size_t length = runs->system->run->len;
  if (extend(runs, call))
    search_check_state(runs->search);
  go_back(runs, state, length);
}

static void probe_position(const LongRuns *runs, const Pattern *pattern, const PairState *state,
                           size_t position) {
  FOR_EACH (const Operation, operation, runs->search->calls.methods) {
    if (operation->arity == 0 && position > 0)
      continue;
    const Call at_position = make_call(runs->pair, pattern, operation, position, true);
    const Call in_trend = make_call(runs->pair, pattern, operation, position, false);
    try_once(runs, state, &at_position);
    if (!call_equal(&at_position, &in_trend))
      try_once(runs, state, &in_trend);
  }
}

static void probe_destructors(const LongRuns *runs, const Pattern *pattern) {
  FOR_EACH (const Operation, operation, runs->search->calls.methods)
    if (operation->is_destructor) {
      g_autoptr(PairState) state = pair_state_copy(runs->pair->state);
      const Call call = make_call(runs->pair, pattern, operation, 0, false);
      try_once(runs, state, &call);
    }
}

// Tries each method once on the state after `size` turns, at both ends and in the middle.
static void probe(const LongRuns *runs, const Pattern *pattern, size_t size) {
  g_autoptr(PairState) state = pair_state_copy(runs->pair->state);
  bool everywhere = runs->is_thorough && !pattern->second && size == pattern->length;
  for (size_t position = 0; position <= size; position++)
    if (everywhere || position == 0 || position == size / 2 || position + 1 >= size)
      probe_position(runs, pattern, state, position);
}

static bool is_beside_constant(const SubtypeProblem *problem, size_t size) {
  for (size_t i = 0; i < problem->constants->len; i++) {
    Value constant = g_array_index(problem->constants, Value, i);
    if (constant > 3 && constant <= (Value)size + 1 && (Value)size <= constant + 1)
      return true;
  }
  return false;
}

// Repeats the pattern, and returns the number of turns. It ends early if the state stops changing.
static size_t repeat(const LongRuns *runs, const Pattern *pattern, bool probes) {
  Pair *pair = runs->pair;
  Fingerprint earlier = {0};
  for (size_t size = 1; size <= pattern->length; size++) {
    const Operation *operations[] = {pattern->first, pattern->second};
    for (size_t i = 0; i < 2 && operations[i]; i++) {
      Call call = make_call(pair, pattern, operations[i], size - 1, false);
      if (pair->state->heap->length > MAX_HEAP_WORDS || !extend(runs, &call))
        return size - 1;
    }
    bool is_doubling = (size & (size - 1)) == 0;
    bool is_special = size == pattern->length || is_beside_constant(runs->search->problem, size) ||
                      (probes && runs->is_thorough && !pattern->second);
    if (!is_doubling && !is_special)
      continue;
    Fingerprint print = pair_canonicalize(pair);
    if (!search_check_state(runs->search) || (is_doubling && fingerprint_equal(print, earlier)))
      return size - 1;
    if (is_doubling)
      earlier = print;
    if (probes && is_special && fingerprint_set_add(runs->tried, print, NULL))
      probe(runs, pattern, size);
    else if (is_doubling)
      probe_destructors(runs, pattern);
  }
  return pattern->length;
}

static void drain(const LongRuns *runs, const Pattern *grown) {
  g_autoptr(PairState) state = pair_state_copy(runs->pair->state);
  size_t length = runs->system->run->len;
  for (size_t i = 0; i < runs->search->calls.methods->len; i++) {
    Pattern pattern = {runs->search->calls.methods->pdata[i], NULL, grown->trend, grown->length};
    if (pattern.first != grown->first && !pattern.first->is_destructor)
      repeat(runs, &pattern, false);
    go_back(runs, state, length);
  }
}

static void run_pattern(LongRuns *runs, const Call *constructor, const Pattern *pattern) {
  system_restart(runs->system);
  if (!extend(runs, constructor))
    return;
  size_t turns = repeat(runs, pattern, true);
  SearchBounds *bounds = &runs->search->result->bounds;
  bounds->longest_run = MAX(bounds->longest_run, turns);
  if (turns == pattern->length && !pattern->second)
    drain(runs, pattern);
}

// Every pattern of one call, or of two.
static GArray *list_patterns(const GPtrArray *methods, bool of_two, size_t length) {
  GArray *patterns = g_array_new(FALSE, FALSE, sizeof(Pattern));
  static const Trend trends[] = {TREND_RISING, TREND_SAME, TREND_FALLING, TREND_MIXED};
  for (size_t t = 0; t < (of_two ? 2 : G_N_ELEMENTS(trends)); t++)
    for (size_t a = 0; a < methods->len; a++)
      for (size_t b = 0; b < (of_two ? methods->len : 1); b++) {
        Pattern pattern = {methods->pdata[a], of_two ? methods->pdata[b] : NULL, trends[t], length};
        bool has_arguments = pattern.first->arity > 0 || (of_two && pattern.second->arity > 0);
        bool destroys = pattern.first->is_destructor || (of_two && pattern.second->is_destructor);
        if (pattern.first != pattern.second && !destroys && (t == 0 || has_arguments))
          g_array_append_val(patterns, pattern);
      }
  return patterns;
}

// The first constructor call that works, and the last ones, which have the largest arguments.
static GArray *choose_constructors(const LongRuns *runs) {
  g_autoptr(Domain) domain = domain_new(runs->search->problem, 1, 4);
  g_autoptr(GArray) all = sequence_new();
  GArray *chosen = sequence_new();
  uint64_t deadline = runs->pair->work + PAIR_STEP_LIMIT;
  system_restart(runs->system);
  domain_list_calls(domain, runs->pair, runs->search->problem->interface->constructors, all);
  for (size_t i = 0; i < all->len && !system_is_done(runs->system, deadline); i++) {
    system_restart(runs->system);
    if (!system_extend(runs->system, sequence_at(all, i)))
      continue;
    if (chosen->len == MAX_CONSTRUCTORS)
      g_array_remove_index(chosen, 1);
    g_array_append_vals(chosen, sequence_at(all, i), 1);
  }
  return chosen;
}

// No pattern gets more than a third of the work, so that one slow method cannot use it all.
static void run_round(LongRuns *runs, const GArray *constructors, bool of_two, size_t length,
                      uint64_t work) {
  const Pair *pair = runs->pair;
  uint64_t deadline = pair->work + work;
  g_autoptr(GArray) patterns = list_patterns(runs->search->calls.methods, of_two, length);
  for (size_t p = 0; p < patterns->len; p++)
    for (size_t c = 0; c < constructors->len; c++) {
      runs->deadline = MIN(deadline, pair->work + work / 3);
      run_pattern(runs, sequence_at(constructors, c), &g_array_index(patterns, Pattern, p));
    }
}

// A little more than the largest constant below `most`, or `least`.
static size_t length_for_constants(const SubtypeProblem *problem, size_t least, size_t most) {
  size_t length = least;
  for (size_t i = 0; i < problem->constants->len; i++) {
    Value constant = g_array_index(problem->constants, Value, i);
    if (constant > 0 && constant < (Value)most)
      length = MAX(length, (size_t)constant + 3);
  }
  return length;
}

void explore_long_runs(Search *search, Effort effort, uint64_t work) {
  enum { SHORT = 48, SWEPT = 40, THOROUGH = 70, MIDDLE = 330, LONG = 1100 };
  const SubtypeProblem *problem = search->problem;
  g_autoptr(FingerprintSet) tried = fingerprint_set_new();
  LongRuns runs = {.search = search,
                   .system = &search->calls.system,
                   .pair = search->calls.pair,
                   .tried = tried};
  g_autoptr(GArray) constructors = choose_constructors(&runs);
  runs.pair->defers_state = true;
  if (effort == EFFORT_QUICK) {
    size_t length = length_for_constants(problem, SHORT, LONG);
    run_round(&runs, constructors, false, length, length > SHORT ? 3 * work : work * 2 / 3);
    run_round(&runs, constructors, true, length, work / 3);
  } else {
    runs.is_thorough = true;
    run_round(&runs, constructors, false, THOROUGH, work / 5);
    runs.is_thorough = false;
    // Where a ring buffer's ends are when it shrinks depends on how far it had grown.
    for (size_t length = 1; length <= SWEPT; length++)
      run_round(&runs, constructors, false, length, work / 5 / SWEPT);
    run_round(&runs, constructors, false, MIDDLE, work / 5);
    run_round(&runs, constructors, true, length_for_constants(problem, MIDDLE, LONG), work / 5);
    run_round(&runs, constructors, false, LONG, work / 5);
    size_t longest = length_for_constants(problem, 0, LONGEST_RUN);
    if (longest > LONG) {
      run_round(&runs, constructors, false, longest, 2 * work);
      run_round(&runs, constructors, true, longest, work / 5);
    }
  }
  runs.pair->defers_state = false;
}
