// The order of the search: exhaustive first, then random and steered sequences, then long runs,
// then runs in phases.
//
// Depths and lengths leave out the first constructor call, so a run has one move more.
#include "search/search.h"

#include "base/each.h"
#include "search/long_runs.h"

#include <time.h>

enum { LEAST_DEPTH = 5, MOST_DEPTH = 1000, RANDOM_LENGTH = 50, STEERED_LENGTH = 8 };
enum { PHASES = 6, LONGEST_PHASE = 48 };
enum { MILLION = 1000 * 1000 };

// What each strategy may spend, in statements.
typedef struct Allowance {
  uint64_t least_depth; // to reach LEAST_DEPTH
  uint64_t breadth;     // for each exhaustive pass
  size_t runs;
  uint64_t random;
  uint64_t long_runs;
} Allowance;

static Allowance allowance_for(Effort effort, uint64_t percent) {
  const uint64_t unit = MILLION * percent / 100;
  return effort == EFFORT_QUICK
             ? (Allowance){60 * unit, unit / 2, percent, 3 * unit / 2, 3 * unit / 2}
             : (Allowance){200 * unit, 12 * unit, 20 * percent, 30 * unit, 100 * unit};
}

static Coverage explore_domain(Search *search, const Domain *domain, BreadthLimits limits) {
  search->calls.domain = domain;
  const Coverage coverage = explore_breadth_first(&search->calls.system, limits, NULL);
  search->calls.domain = NULL;
  return coverage;
}

// A pass with more values, which also looks for a sequence shorter than the one found.
static void explore_wider(Search *search, size_t data_values, size_t more_ints, uint64_t work) {
  g_autoptr(Domain) domain = domain_new(search->problem, data_values, more_ints);
  g_autoptr(GArray) found = g_steal_pointer(&search->found);
  domain->objects = data_values;
  search_set_found(search, NULL);
  explore_domain(
      search, domain,
      (BreadthLimits){.most_depth = found ? found->len - 1 : MOST_DEPTH + 1, .work = work});
  if (!search->found)
    search_set_found(search, g_steal_pointer(&found));
}

static void explore_exhaustively(Search *search, Effort effort, const Allowance *allowance) {
  const SearchOptions *options = &search->options;
  BreadthLimits limits = {LEAST_DEPTH + 1,
                          options->observe ? 4 * allowance->breadth : allowance->least_depth,
                          MOST_DEPTH + 1, allowance->breadth, 0};
  if (options->depth > 0)
    limits = (BreadthLimits){options->depth + 1, WORK_UNBOUNDED, options->depth + 1, 0, 0};
  g_autoptr(Domain) domain = domain_new(search->problem, 2, 0);
  Coverage coverage = explore_domain(search, domain, limits);
  const Operation *idle = search_idle_operation(search->result);
  if ((!search->result->constructed || (idle && idle->constructor)) && !search->found) {
    domain_widen_constructors(domain, search->problem);
    coverage = explore_domain(search, domain, limits);
  }
  SearchBounds *bounds = &search->result->bounds;
  bounds->data_values = domain->data_values;
  bounds->closed |= coverage.closed;
  bounds->depth = MAX(bounds->depth, coverage.closed ? MAX(coverage.depth, limits.least_depth - 1)
                                                     : MAX(coverage.depth, 1) - 1);
  bounds->states = MAX(bounds->states, coverage.states - 1);
  explore_wider(search, 3, 9, allowance->breadth);
  if (effort == EFFORT_DEEP)
    explore_wider(search, 5, 40, allowance->breadth);
}

static void steer_ints(Search *search, const Allowance *allowance) {
  Machine *machine = search->calls.pair->machine;
  const Hooks *usual = machine->hooks;
  const Hooks hooks = {.context = search->steerer, .compare = steerer_watch};
  machine->hooks = &hooks;
  explore_steered(&search->calls.system, search->steerer, allowance->runs / 4, STEERED_LENGTH,
                  allowance->random / 4);
  machine->hooks = usual;
}

// A run of one style only grows a structure, or keeps it small. Two styles in turn also shrink what
// has grown, and grow it again, as an array must before its rarest resizes.
static void explore_in_phases(CallSystem *calls, size_t runs, uint64_t work) {
  System *system = &calls->system;
  const uint64_t deadline = *system->work + work;
  calls->keeps_to_one_object = true;
  for (; runs > 0 && !system_is_done(system, deadline); runs--) {
    system->draw_style(system, LONGEST_PHASE);
    g_autoptr(GPtrArray) waiting = g_ptr_array_copy(calls->urn, NULL, NULL);
    walk_start(system, LONGEST_PHASE);
    const size_t length = LONGEST_PHASE / 4 + sampler_below(&calls->sampler, 3 * LONGEST_PHASE / 4);
    for (size_t phase = 0; phase < PHASES; phase++) {
      walk_on(system, length, deadline);
      GPtrArray *used = calls->urn;
      calls->urn = waiting;
      waiting = used;
    }
  }
  calls->keeps_to_one_object = false;
}

static void explore_freely(Search *search, Effort effort, const Allowance *allowance) {
  const SearchOptions *options = &search->options;
  System *system = &search->calls.system;
  SearchResult *result = search->result;
  const clock_t start = clock();
  const uint64_t calls = search->calls.pair->calls;
  explore_exhaustively(search, effort, allowance);
  const size_t runs = options->runs ? options->runs : allowance->runs;
  const size_t length = options->length ? options->length : RANDOM_LENGTH;
  const bool is_set = options->runs || options->length;
  result->bounds.random_runs +=
      explore_randomly(system, runs, length + 1, is_set ? WORK_UNBOUNDED : allowance->random).runs;
  result->bounds.random_length = result->bounds.random_runs > 0 ? length : 0;
  result->short_calls += search->calls.pair->calls - calls;
  result->short_seconds += (double)(clock() - start) / CLOCKS_PER_SEC;
  if (effort == EFFORT_DEEP && !is_set) // not counted in the bounds, which name one length
    explore_randomly(system, runs / 20, 8 * length + 1, allowance->random);
  if (effort == EFFORT_DEEP && interface_takes(search->problem->interface, PARAMETER_INT))
    steer_ints(search, allowance);
  explore_long_runs(search, effort, allowance->long_runs);
  if (effort == EFFORT_DEEP && !is_set)
    explore_in_phases(&search->calls, runs / 2, allowance->random);
}

// An abstract path says which calls matter, but not how often: a summary node stands for any
// number of nodes, and a state that was joined has other histories too.
static void walk_along(CallSystem *calls, const GPtrArray *path, uint64_t deadline) {
  static const size_t stretches[] = {1, 2, 4, 8, 24, 80};
  System *system = &calls->system;
  const Sampler *sampler = &calls->sampler;
  const size_t stretch = stretches[sampler_below(sampler, G_N_ELEMENTS(stretches))];
  walk_start(system, stretch);
  walk_on(system, 1 + (sampler_below(sampler, 2) ? 0 : sampler_below(sampler, stretch + 2)),
          deadline);
  if (system->run->len == 0)
    return;
  FOR_EACH (const Operation, operation, path)
    for (size_t repeats = sampler_below(sampler, 2) ? 1 : 1 + sampler_below(sampler, stretch);
         repeats > 0 && call_system_has_room(calls) && !system_is_done(system, deadline);
         repeats--) {
      const Call call = call_system_draw(calls, operation);
      system_try(system, &call);
    }
  walk_on(system, 4, deadline);
  system->finish(system);
}

static void explore_along_guide(Search *search, Effort effort, const Allowance *allowance) {
  const SearchOptions *options = &search->options;
  const GPtrArray *all = search->problem->interface->methods;
  g_autoptr(GPtrArray) path = g_ptr_array_new();
  g_autoptr(GPtrArray) methods = g_ptr_array_new();
  for (size_t i = 0; i < options->guide_length; i++)
    FOR_EACH (Operation, operation, all) {
      if (!options->guide[i] || (operation->method[SIDE_SUPER] != options->guide[i] &&
                                 operation->method[SIDE_SUB] != options->guide[i]))
        continue;
      if (!operation->is_destructor) // each run ends with one anyway
        g_ptr_array_add(path, operation);
      if (!g_ptr_array_find(methods, operation, NULL))
        g_ptr_array_add(methods, operation);
    }
  search->calls.methods = methods;
  explore_wider(search, 2, 6, allowance->breadth);
  explore_wider(search, 4, 20, allowance->breadth);
  explore_long_runs(search, effort, allowance->long_runs / 2);
  search->calls.methods = all;
  const uint64_t deadline = search->calls.pair->work + allowance->random;
  for (size_t runs = 10 * allowance->runs;
       runs > 0 && !system_is_done(&search->calls.system, deadline); runs--)
    walk_along(&search->calls, path, deadline);
}

bool search_advance(Search *search, Effort effort, unsigned percent) {
  g_assert(search->result);
  const Allowance allowance = allowance_for(effort, percent);
  search->shrinking = (uint64_t)(effort == EFFORT_QUICK ? 20 : 60) * MILLION;
  if (search->options.guide_length > 0)
    explore_along_guide(search, effort, &allowance);
  else
    explore_freely(search, effort, &allowance);
  return search->found != NULL;
}

SearchResult *search_run(const SubtypeProblem *problem, const SearchOptions *options,
                         Budget *budget) {
  g_autoptr(Search) search = search_new(problem, options, budget);
  search_advance(search, options->effort, 100);
  return search_finish(search);
}
