// Concurrent tests: one prefix for each state that few calls reach, and all ways to fill the
// threads; then the same at the sizes that the program's constants suggest; then seeded random
// tests with longer prefixes and larger values.
#include "search/race_search.h"

#include "base/each.h"

// Work, in statements.
enum {
  TEST_WORK = 8 * 1000 * 1000,
  SHAPE_WORK = 70 * 1000 * 1000,
  LONG_WORK = 30 * 1000 * 1000,
  RANDOM_WORK = 50 * 1000 * 1000,
  SHRINK_WORK = 100 * 1000 * 1000,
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
  const RaceOptions *options;
  Budget *budget;
  RaceChecker *checker;
  RaceResult *result;
  GPtrArray *methods; // Operation: those of Super
  GArray *prefixes;   // Prefix, by rising length
  size_t listed;      // the prefixes of up to this many calls are all there
  Scenario *scenario;
  uint64_t deadline;
} RaceSearch;

static bool is_done(const RaceSearch *hunt) {
  RaceResult *result = hunt->result;
  if (!result->race)
    result->exhaustion = budget_check(hunt->budget);
  return result->race || result->exhaustion != EXHAUSTED_NOTHING ||
         hunt->checker->pair->work >= hunt->deadline;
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

static void extend_prefix(RaceSearch *hunt, const Domain *domain, Prefix prefix,
                          FingerprintSet *seen) {
  Pair *pair = hunt->checker->pair;
  g_autoptr(GArray) calls = sequence_new();
  pair_state_assign(pair->state, prefix.state);
  domain_list_next(domain, pair, hunt->methods, calls);
  for (size_t i = 0; i < calls->len; i++) {
    Step step;
    pair_state_assign(pair->state, prefix.state);
    if (pair_call(pair, sequence_at(calls, i), &step) != JUDGEMENT_AGREED)
      continue;
    g_array_set_size(pair->state->kept, 0);
    if (!fingerprint_set_add(seen, pair_canonicalize(pair), NULL))
      continue;
    Prefix longer = {g_array_append_vals(sequence_copy(prefix.calls), sequence_at(calls, i), 1),
                     pair_state_copy(pair->state)};
    g_array_append_val(hunt->prefixes, longer);
  }
}

static void list_prefixes(RaceSearch *hunt) {
  g_autoptr(FingerprintSet) seen = fingerprint_set_new();
  g_autoptr(GArray) nothing = sequence_new();
  g_autoptr(PairState) empty = pair_state_new();
  hunt->listed = hunt->options->prefix ? hunt->options->prefix : DEEPEST_PREFIX;
  hunt->deadline = hunt->options->prefix ? UINT64_MAX : SHAPE_WORK;
  extend_prefix(hunt, hunt->checker->domain, (Prefix){nothing, empty}, seen);
  // A constructor may require a larger argument than any of the small ints.
  g_autoptr(Domain) wider = domain_new(hunt->checker->pair->problem, 2, 9);
  wider->method_ints = hunt->checker->domain->ints->len;
  const Domain *domain = hunt->prefixes->len > 0 ? hunt->checker->domain : wider;
  extend_prefix(hunt, domain, (Prefix){nothing, empty}, seen);
  for (size_t i = 0; i < hunt->prefixes->len; i++) {
    Prefix prefix = g_array_index(hunt->prefixes, Prefix, i);
    size_t length = prefix.calls->len - 1;
    if (length == hunt->listed || hunt->prefixes->len > MAX_PREFIXES || is_done(hunt)) {
      hunt->listed = length;
      return;
    }
    extend_prefix(hunt, domain, prefix, seen);
  }
}

// Exhaustive tests

static void run_test(RaceSearch *hunt, const PairState *start) {
  RaceResult *result = hunt->result;
  RaceStatus status = race_checker_judge_open(hunt->checker, hunt->scenario, start,
                                              RACE_SUFFIX_DEPTH, &result->race);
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
static bool run_shape_after(RaceSearch *hunt, RaceCoverage shape, const Prefix *prefix) {
  RaceChecker *checker = hunt->checker;
  g_autoptr(GArray) calls = sequence_new();
  pair_state_assign(checker->pair->state, prefix->state);
  domain_list_calls(checker->domain, checker->pair, checker->methods, calls);
  assign_calls(hunt->scenario->prefix, prefix->calls);
  hunt->scenario->thread_count = shape.threads;
  uint64_t numbers[SCENARIO_MAX_THREADS] = {count_sequences(calls, shape.calls - 1)};
  while (numbers[0] < count_sequences(calls, shape.calls)) {
    if (is_done(hunt))
      return false;
    for (size_t thread = 0; thread < shape.threads; thread++)
      unrank_sequence(calls, numbers[shape.threads - 1 - thread], hunt->scenario->threads[thread]);
    run_test(hunt, prefix->state);
    size_t last = shape.threads - 1;
    for (; last > 0 && numbers[last] == numbers[last - 1]; last--)
      ;
    numbers[last]++;
    memset(numbers + last + 1, 0, (shape.threads - 1 - last) * sizeof *numbers);
  }
  return !hunt->result->race;
}

static void run_shape(RaceSearch *hunt, RaceCoverage shape) {
  hunt->deadline = hunt->options->prefix ? UINT64_MAX : hunt->checker->pair->work + SHAPE_WORK;
  size_t complete = hunt->listed + 1; // prefixes with fewer calls than this are done
  for (size_t i = 0; i < hunt->prefixes->len; i++) {
    const Prefix *prefix = &g_array_index(hunt->prefixes, Prefix, i);
    if (!run_shape_after(hunt, shape, prefix)) {
      complete = MIN(complete, prefix->calls->len - 1);
      break;
    }
  }
  shape.prefix = complete - 1;
  if (complete > 0)
    g_array_append_val(hunt->result->coverage, shape);
}

// Long prefixes

// Repeats one operation, with rising data, and tests the sizes from 2 below `size` up to it.
static void run_tests_near(RaceSearch *hunt, const Prefix *built, const Operation *operation,
                           size_t size) {
  Pair *pair = hunt->checker->pair;
  g_autoptr(GArray) calls = sequence_copy(built->calls);
  pair_state_assign(pair->state, built->state);
  for (size_t count = 1; count <= size && !is_done(hunt); count++) {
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
    run_shape_after(hunt, (RaceCoverage){2, 1, 0}, &(Prefix){calls, state});
    pair_state_assign(pair->state, state);
  }
}

// A race may need a buffer that is nearly full.
static void run_long_tests(RaceSearch *hunt) {
  const Pair *pair = hunt->checker->pair;
  if (hunt->prefixes->len == 0)
    return;
  hunt->deadline = pair->work + LONG_WORK;
  FOR_EACH_VALUE (const Value, constant, pair->problem->constants)
    FOR_EACH (const Operation, operation, hunt->methods)
      if (*constant > DEEPEST_PREFIX && *constant <= LONGEST_PREFIX)
        run_tests_near(hunt, &g_array_index(hunt->prefixes, Prefix, 0), operation,
                       (size_t)*constant);
}

// Random tests

static void append_random_call(GRand *random, const GArray *calls, GArray *sequence) {
  g_array_append_vals(sequence, sequence_at(calls, g_rand_int_range(random, 0, calls->len)), 1);
}

// Repeating a call now and then makes a structure that is full, or long.
static void draw_prefix(RaceSearch *hunt, GRand *random, const Domain *domain) {
  Pair *pair = hunt->checker->pair;
  GArray *prefix = g_array_set_size(hunt->scenario->prefix, 0);
  g_autoptr(GArray) calls = sequence_new();
  pair_reset(pair);
  for (gint32 count = g_rand_int_range(random, 1, RANDOM_PREFIX + 2); count > 0; count--) {
    Step step;
    if (prefix->len > 1 && g_rand_boolean(random)) {
      Call last = *sequence_at(prefix, prefix->len - 1);
      g_array_append_val(prefix, last);
    } else {
      domain_list_next(domain, pair, hunt->methods, g_array_set_size(calls, 0));
      pair->work += 4 * calls->len;
      if (calls->len == 0)
        return;
      append_random_call(random, calls, prefix);
    }
    if (pair_call(pair, sequence_at(prefix, prefix->len - 1), &step) != JUDGEMENT_AGREED)
      race_checker_run_prefix(hunt->checker, g_array_set_size(prefix, prefix->len - 1));
  }
}

// In a lopsided test, one thread has time to undo what it did while the others are in one call.
static void draw_threads(RaceSearch *hunt, GRand *random, const GArray *calls, size_t most_calls) {
  const bool is_lopsided = g_rand_int_range(random, 0, LOPSIDED_ONE_IN) == 0;
  for (size_t thread = 0; thread < hunt->scenario->thread_count; thread++) {
    GArray *sequence = g_array_set_size(hunt->scenario->threads[thread], 0);
    gint32 count = g_rand_int_range(random, 1, (gint32)most_calls + 1);
    if (is_lopsided && !hunt->options->calls)
      count = thread > 0 ? 1 : count + SCENARIO_MAX_CALLS - DEFAULT_CALLS;
    for (; count > 0; count--)
      append_random_call(random, calls, sequence);
  }
}

static void run_random_tests(RaceSearch *hunt, size_t most_calls) {
  RaceChecker *checker = hunt->checker;
  Scenario *scenario = hunt->scenario;
  g_autoptr(GRand) random = g_rand_new_with_seed(hunt->options->seed);
  g_autoptr(Domain) domain = domain_new(checker->pair->problem, 4, 6);
  g_autoptr(GArray) calls = sequence_new();
  hunt->deadline = checker->pair->work + RANDOM_WORK;
  scenario->thread_count = hunt->options->threads;
  for (size_t test = 0; test < RANDOM_TESTS && !is_done(hunt); test++) {
    draw_prefix(hunt, random, domain);
    domain_list_calls(domain, checker->pair, checker->methods, g_array_set_size(calls, 0));
    if (calls->len == 0)
      continue;
    draw_threads(hunt, random, calls, most_calls);
    g_autoptr(PairState) start = pair_state_copy(checker->pair->state);
    run_test(hunt, start);
    hunt->result->random_tests++;
  }
}

// Shrinking

// The calls of a scenario, but for its first, are numbered through. NULL past the last.
static GArray *locate_call(const Scenario *scenario, size_t *number) {
  ++*number;
  for (size_t part = 0; part < scenario->thread_count + 2; part++) {
    GArray *calls = part == 0                        ? scenario->prefix
                    : part <= scenario->thread_count ? scenario->threads[part - 1]
                                                     : scenario->suffix;
    if (*number < calls->len)
      return calls;
    *number -= calls->len;
  }
  return NULL;
}

static void drop_empty_thread(Scenario *scenario) {
  for (size_t thread = 0; thread < scenario->thread_count; thread++) {
    if (scenario->threads[thread]->len > 0)
      continue;
    assign_calls(scenario->threads[thread], scenario->threads[--scenario->thread_count]);
    return;
  }
}

// Only a race that shows when its scenario is judged afresh is kept.
static Race *shrink(RaceChecker *checker, const Scenario *found) {
  Race *best = NULL;
  race_checker_judge(checker, found, &best);
  const uint64_t deadline = checker->pair->work + SHRINK_WORK;
  for (size_t number = 0; best && checker->pair->work < deadline;) {
    g_autoptr(Scenario) smaller = scenario_copy(best->scenario);
    size_t index = number;
    GArray *calls = locate_call(smaller, &index);
    if (!calls)
      break;
    g_array_remove_index(calls, index);
    drop_empty_thread(smaller);
    Race *race = NULL;
    if (smaller->thread_count < 2 || race_checker_judge(checker, smaller, &race) != RACE_FOUND) {
      number++;
      continue;
    }
    race_free(best);
    best = race;
    number = 0;
  }
  return best;
}

RaceResult *race_search(const SubtypeProblem *problem, const RaceOptions *options, Budget *budget) {
  RaceResult *result = g_new0(RaceResult, 1);
  result->coverage = g_array_new(FALSE, FALSE, sizeof(RaceCoverage));
  g_autoptr(RaceChecker) checker = race_checker_new(problem, options->oracle, TEST_WORK, budget);
  g_autoptr(GPtrArray) methods = g_ptr_array_new();
  g_autoptr(GArray) prefixes = g_array_new(FALSE, FALSE, sizeof(Prefix));
  g_autoptr(Scenario) scenario = scenario_new();
  g_array_set_clear_func(prefixes, clear_prefix);
  for (size_t i = 0; i < problem->interface->methods->len; i++)
    if (!operation_is_new(problem->interface->methods->pdata[i]))
      g_ptr_array_add(methods, problem->interface->methods->pdata[i]);
  RaceSearch hunt = {options, budget, checker, result, methods, prefixes, 0, scenario, 0};

  size_t most_calls = options->calls ? options->calls : DEFAULT_CALLS;
  list_prefixes(&hunt);
  for (size_t threads = 2; threads <= options->threads; threads++)
    run_shape(&hunt, (RaceCoverage){threads, 1, 0});
  for (size_t calls = 2; calls <= most_calls; calls++)
    run_shape(&hunt, (RaceCoverage){options->calls ? options->threads : 2, calls, 0});
  run_long_tests(&hunt);
  run_random_tests(&hunt, most_calls);
  result->states = checker->states;

  g_autoptr(Race) found = result->race;
  result->race = found ? shrink(checker, found->scenario) : NULL;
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
