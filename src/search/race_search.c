// Concurrent tests: one prefix for each state that few calls reach, and all ways to fill the
// threads; then the same at the sizes that the program's constants suggest; then seeded random
// tests with longer prefixes and larger values.
#include "search/race_search.h"

#include "base/each.h"
#include "search/call_system.h"
#include "search/race_shrink.h"
#include "search/strategies.h"

// Work, in statements.
enum {
  TEST_WORK = 8 * 1000 * 1000,
  SHAPE_WORK = 70 * 1000 * 1000,
  LONG_WORK = 30 * 1000 * 1000,
  RANDOM_WORK = 50 * 1000 * 1000,
};

enum {
  DEFAULT_CALLS = 2,
  DEEPEST_PREFIX = 4,
  MAX_PREFIXES = 20000,
  RANDOM_TESTS = 3000,
  RANDOM_PREFIX = 12,
  LONGEST_PREFIX = 1100,
  LOPSIDED_ONE_IN = 3,
};

typedef struct Prefix {
  GArray *calls;
  PairState *state;
} Prefix;

typedef struct RaceSearch {
  CallSystem calls; // makes the prefixes, with the checker's pair
  const RaceOptions *options;
  RaceChecker *checker;
  RaceResult *result;
  GArray *prefixes; // Prefix, by rising length
  size_t listed;    // the prefixes of fewer calls than this are all there
  Scenario *scenario;
  uint64_t deadline;
} RaceSearch;

static bool is_done(RaceSearch *search) {
  return system_is_done(&search->calls.system, search->deadline);
}

static void assign_calls(GArray *calls, const GArray *from) {
  g_array_append_vals(g_array_set_size(calls, 0), from->data, from->len);
}

// Prefixes

static void clear_prefix(gpointer element) {
  Prefix *prefix = element;
  g_array_unref(prefix->calls);
  pair_state_free(prefix->state);
}

// The threads do not care which nodes the prefix has returned.
static Fingerprint canonicalize_prefix(System *system) {
  Pair *pair = ((CallSystem *)system)->pair;
  g_array_set_size(pair->state->kept, 0);
  return pair_canonicalize(pair);
}

static void add_prefix(System *system) {
  GArray *prefixes = ((RaceSearch *)system)->prefixes;
  if (system->run->len > 0)
    g_array_append_vals(prefixes,
                        &(Prefix){sequence_copy(system->run), pair_state_copy(system->state)}, 1);
  system->is_settled = prefixes->len > MAX_PREFIXES;
}

static void list_prefixes(RaceSearch *search) {
  System *system = &search->calls.system;
  const size_t asked = search->options->prefix;
  const BreadthLimits limits = {.most_depth = 1 + (asked ? asked : DEEPEST_PREFIX),
                                .work = asked ? WORK_UNBOUNDED : SHAPE_WORK};
  system->canonicalize = canonicalize_prefix;
  search->calls.domain = search->checker->domain;
  Coverage coverage = explore_breadth_first(system, limits, add_prefix);
  if (search->prefixes->len == 0) {
    domain_widen_constructors(search->checker->domain, search->calls.pair->problem);
    coverage = explore_breadth_first(system, limits, add_prefix);
  }
  search->listed = coverage.closed ? limits.most_depth : coverage.depth;
  system->is_settled = false;
}

// Exhaustive tests

static void run_test(RaceSearch *search, const PairState *start) {
  RaceResult *result = search->result;
  RaceStatus status = race_checker_judge_open(search->checker, search->scenario, start,
                                              RACE_SUFFIX_DEPTH, &result->race);
  search->calls.system.is_settled = result->race != NULL;
  result->tests++;
  result->excused += status == RACE_EXCUSED || status == RACE_STRAY_NODE;
  result->incomplete += status == RACE_INCOMPLETE;
}

// The sequences of 1 to `most` calls are numbered from 0, the shorter first.
static uint64_t count_sequences(const GArray *calls, size_t most) {
  uint64_t count = 0;
  for (size_t length = 0; length < most; length++)
    count = (count + 1) * calls->len;
  return count;
}

static void unrank_sequence(const GArray *calls, uint64_t number, GArray *sequence) {
  g_array_set_size(sequence, 0);
  for (number++; number > 0; number = (number - 1) / calls->len)
    g_array_prepend_vals(sequence, sequence_at(calls, (number - 1) % calls->len), 1);
}

// Threads are alike, so only tuples of falling numbers are needed. The first thread makes exactly
// shape.calls calls, as smaller tests belong to another shape. Returns false if it had to stop.
static bool run_shape_after(RaceSearch *search, RaceCoverage shape, const Prefix *prefix) {
  RaceChecker *checker = search->checker;
  g_autoptr(GArray) calls = sequence_new();
  pair_state_assign(checker->pair->state, prefix->state);
  domain_list_calls(checker->domain, checker->pair, checker->methods, calls);
  assign_calls(search->scenario->prefix, prefix->calls);
  search->scenario->thread_count = shape.threads;
  uint64_t numbers[SCENARIO_MAX_THREADS] = {count_sequences(calls, shape.calls - 1)};
  while (numbers[0] < count_sequences(calls, shape.calls)) {
    if (is_done(search))
      return false;
    for (size_t thread = 0; thread < shape.threads; thread++)
      unrank_sequence(calls, numbers[shape.threads - 1 - thread],
                      search->scenario->threads[thread]);
    run_test(search, prefix->state);
    size_t last = shape.threads - 1;
    for (; last > 0 && numbers[last] == numbers[last - 1]; last--)
      ;
    numbers[last]++;
    memset(numbers + last + 1, 0, (shape.threads - 1 - last) * sizeof *numbers);
  }
  return !search->result->race;
}

static void run_shape(RaceSearch *search, RaceCoverage shape) {
  search->deadline =
      search->options->prefix ? UINT64_MAX : search->checker->pair->work + SHAPE_WORK;
  size_t complete = search->listed; // prefixes with fewer calls than this are done
  for (size_t i = 0; i < search->prefixes->len; i++) {
    const Prefix *prefix = &g_array_index(search->prefixes, Prefix, i);
    if (!run_shape_after(search, shape, prefix)) {
      complete = MIN(complete, prefix->calls->len - 1);
      break;
    }
  }
  shape.prefix = complete - 1;
  if (complete > 0)
    g_array_append_val(search->result->coverage, shape);
}

// Long prefixes

// Repeats one operation, with rising data, and tests the sizes from 2 below `size` up to it.
static void run_tests_near(RaceSearch *search, const Prefix *built, const Operation *operation,
                           size_t size) {
  Pair *pair = search->checker->pair;
  g_autoptr(GArray) calls = sequence_copy(built->calls);
  pair_state_assign(pair->state, built->state);
  for (size_t count = 1; count <= size && !is_done(search); count++) {
    Call call = {.operation = operation};
    for (size_t i = 0; i < operation->arity; i++)
      call.arguments[i] = operation->parameters[i] == PARAMETER_DATA
                              ? (Value)count
                              : operation->parameters[i] == PARAMETER_INT;
    Step step;
    if (pair_call(pair, &call, &step) != JUDGEMENT_AGREED)
      return;
    g_array_append_val(calls, call);
    if (count + 2 < size)
      continue;
    g_autoptr(PairState) state = pair_state_copy(pair->state);
    run_shape_after(search, (RaceCoverage){2, 1, 0}, &(Prefix){calls, state});
    pair_state_assign(pair->state, state);
  }
}

// A race may need a buffer that is nearly full.
static void run_long_tests(RaceSearch *search) {
  const Pair *pair = search->checker->pair;
  if (search->prefixes->len == 0)
    return;
  search->deadline = pair->work + LONG_WORK;
  FOR_EACH_VALUE (const Value, constant, pair->problem->constants)
    FOR_EACH (const Operation, operation, search->checker->methods)
      if (*constant > DEEPEST_PREFIX && *constant <= LONGEST_PREFIX)
        run_tests_near(search, &g_array_index(search->prefixes, Prefix, 0), operation,
                       (size_t)*constant);
}

// Random tests

// In a lopsided test, one thread has time to undo what it did while the others are in one call.
static void draw_threads(RaceSearch *search, const GArray *calls, size_t most_calls) {
  const Sampler *sampler = &search->calls.sampler;
  const bool is_lopsided = sampler_below(sampler, LOPSIDED_ONE_IN) == 0;
  for (size_t thread = 0; thread < search->scenario->thread_count; thread++) {
    GArray *sequence = g_array_set_size(search->scenario->threads[thread], 0);
    size_t count = 1 + sampler_below(sampler, most_calls);
    if (is_lopsided && !search->options->calls)
      count = thread > 0 ? 1 : count + SCENARIO_MAX_CALLS - DEFAULT_CALLS;
    for (; count > 0; count--)
      g_array_append_vals(sequence, sequence_at(calls, sampler_below(sampler, calls->len)), 1);
  }
}

static void run_random_tests(RaceSearch *search, size_t most_calls) {
  System *system = &search->calls.system;
  Pair *pair = search->calls.pair;
  g_autoptr(Domain) domain = domain_new(pair->problem, 4, 6);
  g_autoptr(GArray) calls = sequence_new();
  search->deadline = pair->work + RANDOM_WORK;
  search->scenario->thread_count = search->options->threads;
  for (size_t test = 0; test < RANDOM_TESTS && !is_done(search); test++) {
    walk_start(system, RANDOM_PREFIX);
    walk_on(system, 1 + test % (RANDOM_PREFIX + 1), search->deadline);
    domain_list_calls(domain, pair, search->checker->methods, g_array_set_size(calls, 0));
    pair->work += 4 * calls->len;
    if (calls->len == 0)
      continue;
    assign_calls(search->scenario->prefix, system->run);
    draw_threads(search, calls, most_calls);
    g_autoptr(PairState) start = pair_state_copy(pair->state);
    run_test(search, start);
    search->result->random_tests++;
  }
}

RaceResult *race_search(const SubtypeProblem *problem, const RaceOptions *options, Budget *budget) {
  RaceResult *result = g_new0(RaceResult, 1);
  result->coverage = g_array_new(FALSE, FALSE, sizeof(RaceCoverage));
  g_autoptr(RaceChecker) checker = race_checker_new(problem, options->oracle, TEST_WORK, budget);
  g_autoptr(GArray) prefixes = g_array_new(FALSE, FALSE, sizeof(Prefix));
  g_autoptr(Scenario) scenario = scenario_new();
  g_array_set_clear_func(prefixes, clear_prefix);
  RaceSearch search = {.options = options,
                       .checker = checker,
                       .result = result,
                       .prefixes = prefixes,
                       .scenario = scenario};
  call_system_init(&search.calls, checker->pair, options->seed, budget);
  search.calls.methods = checker->methods;

  size_t most_calls = options->calls ? options->calls : DEFAULT_CALLS;
  list_prefixes(&search);
  for (size_t threads = 2; threads <= options->threads; threads++)
    run_shape(&search, (RaceCoverage){threads, 1, 0});
  for (size_t calls = 2; calls <= most_calls; calls++)
    run_shape(&search, (RaceCoverage){options->calls ? options->threads : 2, calls, 0});
  run_long_tests(&search);
  run_random_tests(&search, most_calls);
  result->states = checker->states;
  result->exhaustion = search.calls.system.exhaustion;
  call_system_clear(&search.calls);

  g_autoptr(Race) found = result->race;
  result->race = found ? race_shrink(checker, found->scenario, budget) : NULL;
  if (found && !result->race)
    result->exhaustion = budget_check(budget);
  return result;
}

void race_result_free(RaceResult *result) {
  if (!result)
    return;
  race_free(result->race);
  g_array_unref(result->coverage);
  g_free(result);
}
