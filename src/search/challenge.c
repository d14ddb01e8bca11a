// A deep search of Super for one fact, and then a look down the ways that the search never took.
//
// No search reaches `if (count == 1000000)`. So each int comparison that always had one outcome is
// now and then given the other by force. Such a run proves nothing, but if it breaks the fact, then
// a real one may too.
#include "search/challenge.h"

#include "base/each.h"
#include "search/findings.h"

enum { FORCED_RUNS = 100, FORCED_LENGTH = 13, FORCED_WORK = 300 * 1000, FORCED_ONE_IN = 4 };
enum { PERCENT_OF_DEEP = 25 };

typedef struct Forcing {
  const Statement *branch;
  GRand *random;
} Forcing;

static bool force(void *context, const Statement *branch, G_GNUC_UNUSED Value left,
                  G_GNUC_UNUSED Value right, bool holds) {
  const Forcing *forcing = context;
  return holds !=
         (branch == forcing->branch && g_rand_int_range(forcing->random, 0, FORCED_ONE_IN) == 0);
}

// A comparison whose other outcome can break the fact, or NULL.
static const Statement *find_loophole(Search *search) {
  g_autoptr(GPtrArray) branches = steerer_one_way(search->steerer);
  FOR_EACH (const Statement, branch, branches) {
    Forcing forcing = {branch, search->calls.sampler.random};
    const Hooks hooks = {.context = &forcing, .compare = force};
    search->calls.pair->machine->hooks = &hooks;
    explore_randomly(&search->calls.system, FORCED_RUNS, FORCED_LENGTH, FORCED_WORK);
    search->calls.pair->machine->hooks = NULL;
    if (search->found)
      return branch;
  }
  return NULL;
}

bool challenge_fact(const SubtypeProblem *problem, size_t index) {
  Fact *fact = &g_array_index(problem->facts, Fact, index);
  if (fact->standing != FACT_UNCHALLENGED)
    return true;
  g_autoptr(Search) search =
      search_new(problem, &(SearchOptions){.super_only = true}, problem->budget);
  const Hooks hooks = {.context = search->steerer, .compare = steerer_watch};
  search->calls.pair->machine->hooks = &hooks;
  search->calls.pair->challenged = fact;
  if (search_advance(search, EFFORT_DEEP, PERCENT_OF_DEEP)) {
    g_array_remove_index(problem->facts, index);
    return false;
  }
  fact->loophole = find_loophole(search);
  fact->standing = fact->loophole || search->calls.system.exhaustion != EXHAUSTED_NOTHING
                       ? FACT_DOUBTFUL
                       : FACT_FIRM;
  return true;
}
