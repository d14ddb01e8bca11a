// The order of the search: exhaustive first, then random and steered sequences, then long runs.
#include "search/search.h"

#include "base/each.h"
#include "search/explorer.h"

#include <time.h>

enum { LEAST_DEPTH = 5, MOST_DEPTH = 1000, RANDOM_LENGTH = 50, MILLION = 1000 * 1000 };

// Work that no search reaches: where the user has set a bound, only the Budget ends it early.
static const uint64_t UNBOUNDED = UINT64_MAX / 4;

// What each stage may spend, in statements.
typedef struct Allowance {
  uint64_t least_depth; // to reach LEAST_DEPTH
  uint64_t breadth;     // for each exhaustive pass
  size_t runs;
  uint64_t random;
  uint64_t long_runs;
  uint64_t shrinking;
} Allowance;

static const Allowance ALLOWANCES[] = {
    [EFFORT_QUICK] = {60 * MILLION, MILLION / 2, 100, 3 * MILLION / 2, 3 * MILLION / 2,
                      20 * MILLION},
    [EFFORT_DEEP] = {200 * MILLION, 12 * MILLION, 2000, 30 * MILLION, 100 * MILLION, 60 * MILLION},
};

static const Allowance CHALLENGE = {10 * MILLION, 2 * MILLION, 500, 5 * MILLION, 25 * MILLION, 0};

// A pass with more values, which also looks for a sequence shorter than the one found.
static void explore_wider(Explorer *explorer, size_t data_values, size_t more_ints, uint64_t work) {
  g_autoptr(Domain) domain = domain_new(explorer->problem, data_values, more_ints);
  g_autoptr(GArray) found = g_steal_pointer(&explorer->found);
  domain->objects = data_values;
  if (!found || found->len > 1) {
    size_t depth = found ? found->len - 2 : MOST_DEPTH;
    explore_breadth(explorer, domain, (BreadthLimits){0, depth, work, work});
  }
  if (!explorer->found)
    explorer->found = g_steal_pointer(&found);
}

static void explore_exhaustively(Explorer *explorer, const Allowance *allowance) {
  const SearchOptions *options = explorer->options;
  BreadthLimits limits = {LEAST_DEPTH, MOST_DEPTH, allowance->breadth,
                          options->observe ? 4 * allowance->breadth : allowance->least_depth};
  if (options->depth > 0)
    limits = (BreadthLimits){options->depth, options->depth, UNBOUNDED, UNBOUNDED};
  g_autoptr(Domain) domain = domain_new(explorer->problem, 2, 0);
  explorer->result->bounds = explore_breadth(explorer, domain, limits);
  // A constructor may require a larger argument than any of the small ints.
  if (!explorer->result->constructed && !explorer->found) {
    g_autoptr(Domain) wider = domain_new(explorer->problem, 2, 9);
    wider->method_ints = domain->ints->len;
    explorer->result->bounds = explore_breadth(explorer, wider, limits);
  }
  explore_wider(explorer, 3, 9, allowance->breadth);
  if (options->effort == EFFORT_DEEP)
    explore_wider(explorer, 5, 40, allowance->breadth);
}

static void explore_freely(Explorer *explorer, const Allowance *allowance) {
  const SearchOptions *options = explorer->options;
  clock_t start = clock();
  explore_exhaustively(explorer, allowance);
  size_t runs = options->runs ? options->runs : allowance->runs;
  size_t length = options->length ? options->length : RANDOM_LENGTH;
  bool is_set = options->runs || options->length;
  explore_random(explorer, runs, length, is_set ? UNBOUNDED : allowance->random);
  explorer->result->short_calls = explorer->pair->calls;
  explorer->result->short_seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
  if (options->effort == EFFORT_DEEP && !is_set) {
    // These are not counted in the bounds, which name one length.
    SearchBounds bounds = explorer->result->bounds;
    explore_random(explorer, runs / 20, 8 * length, allowance->random);
    explorer->result->bounds = bounds;
  }
  if (options->effort == EFFORT_DEEP &&
      interface_takes(explorer->problem->interface, PARAMETER_INT))
    explore_steered(explorer, allowance->runs / 4, allowance->random / 4);
  explore_long_runs(explorer, options->effort, allowance->long_runs);
}

void explore_super_alone(Explorer *explorer) {
  explore_freely(explorer, &CHALLENGE);
}

static void explore_along_guide(Explorer *explorer, const Allowance *allowance) {
  const SearchOptions *options = explorer->options;
  const GPtrArray *all = explorer->problem->interface->methods;
  g_autoptr(GPtrArray) path = g_ptr_array_new();
  g_autoptr(GPtrArray) methods = g_ptr_array_new();
  for (size_t i = 0; i < options->guide_length; i++)
    for (size_t m = 0; m < all->len && options->guide[i]; m++) {
      Operation *operation = all->pdata[m];
      if (operation->method[SIDE_SUPER] != options->guide[i] &&
          operation->method[SIDE_SUB] != options->guide[i])
        continue;
      g_ptr_array_add(path, operation);
      if (!g_ptr_array_find(methods, operation, NULL))
        g_ptr_array_add(methods, operation);
    }
  explorer->methods = methods;
  explore_wider(explorer, 2, 6, allowance->breadth);
  explore_wider(explorer, 4, 20, allowance->breadth);
  explore_long_runs(explorer, options->effort, allowance->long_runs / 2);
  explorer->methods = explorer->problem->interface->methods;
  explore_guided(explorer, path, 10 * allowance->runs, allowance->random);
}

// Only what a fresh replay shows is reported.
static void confirm(Explorer *explorer, GArray *calls, uint64_t shrinking) {
  SearchResult *result = explorer->result;
  shrink_sequence(explorer->pair, calls, shrinking, explorer->budget);
  g_autoptr(Replay) replay = replay_new(explorer->problem, calls, explorer->pair->oracle, NULL);
  Judgement judgement = replay_last(replay)->judgement;
  if (judgement == JUDGEMENT_VIOLATED && !result->counterexample)
    result->counterexample = g_steal_pointer(&replay);
  else if (judgement == JUDGEMENT_STEP_LIMIT && !result->step_limit)
    result->step_limit = g_steal_pointer(&replay);
  if (judgement != JUDGEMENT_SUPER_FAILS)
    return;
  Location place = replay->location[SIDE_SUPER];
  for (size_t i = 0; i < result->warnings->len; i++) {
    Location other = ((const Replay *)result->warnings->pdata[i])->location[SIDE_SUPER];
    if (other.source == place.source && other.line == place.line)
      return;
  }
  g_ptr_array_add(result->warnings, g_steal_pointer(&replay));
}

SearchResult *search_result_new(const SubtypeProblem *problem) {
  SearchResult *result = g_new0(SearchResult, 1);
  result->problem = problem;
  result->warnings = g_ptr_array_new_with_free_func((GDestroyNotify)replay_free);
  result->ended = g_new0(bool, problem->claim->interface->methods->len + 1);
  return result;
}

SearchResult *search_run(const SubtypeProblem *problem, const SearchOptions *options,
                         Budget *budget) {
  SearchResult *result = search_result_new(problem);
  g_autoptr(Explorer) explorer = explorer_new(options, budget, result);
  Pair *pair = explorer->pair;
  const Allowance *allowance = &ALLOWANCES[options->effort];
  if (options->guide_length > 0)
    explore_along_guide(explorer, allowance);
  else
    explore_freely(explorer, allowance);
  result->bounds.calls = pair->calls;

  pair->has_low_limit[SIDE_SUPER] = pair->has_low_limit[SIDE_SUB] = false;
  if (explorer->found)
    confirm(explorer, explorer->found, allowance->shrinking);
  for (size_t i = 0; i < explorer->failures->len; i++)
    confirm(explorer, explorer->failures->pdata[i], allowance->shrinking / 4);
  return result;
}

void search_result_free(SearchResult *result) {
  if (!result)
    return;
  replay_free(result->counterexample);
  replay_free(result->step_limit);
  g_ptr_array_unref(result->warnings);
  g_free(result->ended);
  g_free(result);
}

bool search_doubts_a_fact(const SearchResult *result) {
  FOR_EACH_VALUE (const Fact, fact, result->problem->facts)
    if (fact->loophole)
      return true;
  return false;
}
