// A deep search of Super for one fact, and then a look down the ways that the search never took.
//
// No search reaches `if (count == 1000000)`. So each int comparison that always had one outcome is
// now and then given the other by force. Such a run proves nothing, but if it breaks the fact, then
// a real one may too.
#include "search/challenge.h"

#include "base/each.h"
#include "search/explorer.h"

enum { FORCED_RUNS = 100, FORCED_LENGTH = 12, FORCED_WORK = 300 * 1000, FORCED_ONE_IN = 4 };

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
static const Statement *find_loophole(Explorer *explorer) {
  g_autoptr(GPtrArray) branches = steerer_one_way(explorer->steerer);
  FOR_EACH (const Statement, branch, branches) {
    Forcing forcing = {branch, explorer->random};
    const Hooks hooks = {.context = &forcing, .compare = force};
    explorer->pair->machine->hooks = &hooks;
    explore_random(explorer, FORCED_RUNS, FORCED_LENGTH, FORCED_WORK);
    explorer->pair->machine->hooks = NULL;
    if (explorer->found)
      return branch;
  }
  return NULL;
}

bool challenge_fact(const SubtypeProblem *problem, size_t index) {
  Fact *fact = &g_array_index(problem->facts, Fact, index);
  if (fact->standing != FACT_UNCHALLENGED)
    return true;
  const SearchOptions options = {.effort = EFFORT_DEEP, .super_only = true};
  g_autoptr(SearchResult) result = search_result_new(problem);
  g_autoptr(Explorer) explorer = explorer_new(&options, problem->budget, result);
  const Hooks hooks = {.context = explorer->steerer, .compare = steerer_watch};
  explorer->pair->machine->hooks = &hooks;
  explorer->pair->challenged = fact;
  explore_super_alone(explorer);
  if (explorer->found) {
    g_array_remove_index(problem->facts, index);
    return false;
  }
  fact->loophole = find_loophole(explorer);
  fact->standing =
      fact->loophole || result->exhaustion != EXHAUSTED_NOTHING ? FACT_DOUBTFUL : FACT_FIRM;
  return true;
}
