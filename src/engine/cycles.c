// Every concrete run follows a path in the transition graph: the last structure of a state covers
// all its earlier ones, each edge was applied to it, and each result was joined into the state to
// which a step leads. The graph is finite, so an endless run stays in one strongly connected
// component from some time on.
//
// If a rank cannot rise in that component, the run takes the steps on which it falls only finitely
// often. So those can be deleted, which may split the component, and the argument starts again.
// Nested loops thus get a lexicographic order of ranks without anyone choosing it.
#include "engine/cycles.h"

#include "base/each.h"
#include "engine/store.h"

// ---- Strongly connected components, by Tarjan's algorithm with explicit stacks

typedef struct StateMarks {
  size_t next_step; // the first step out of it that is still to follow, plus 1; or 0
  size_t number;    // in the order of discovery, from 1
  size_t low;       // the least number of an unfinished state that it is known to reach
  size_t component; // the number of the component's first state; 0 while it is unfinished
  size_t caller;    // the state from which it was discovered, or NO_STATE
  size_t below;     // the next state on the stack of unfinished ones, or NO_STATE
} StateMarks;

typedef struct ComponentSearch {
  const GraphStep *steps;
  size_t *siblings; // by step: the next one out of the same state, plus 1; or 0
  StateMarks *states;
  size_t discovered;
  size_t unfinished; // the top of that stack
} ComponentSearch;

static void discover(ComponentSearch *search, size_t state, size_t caller) {
  StateMarks *marks = &search->states[state];
  marks->number = marks->low = ++search->discovered;
  marks->caller = caller;
  marks->below = search->unfinished;
  search->unfinished = state;
}

// The first state of a component reaches no earlier unfinished one, and the others lie above it.
static void retreat(ComponentSearch *search, const StateMarks *marks) {
  if (marks->low < marks->number) {
    StateMarks *caller = &search->states[marks->caller];
    caller->low = MIN(caller->low, marks->low);
    return;
  }
  while (!marks->component) {
    StateMarks *member = &search->states[search->unfinished];
    member->component = marks->number;
    search->unfinished = member->below;
  }
}

static void search_from(ComponentSearch *search, size_t state) {
  discover(search, state, NO_STATE);
  while (state != NO_STATE) {
    StateMarks *marks = &search->states[state];
    if (!marks->next_step) {
      retreat(search, marks);
      state = marks->caller;
      continue;
    }
    const size_t to = search->steps[marks->next_step - 1].to;
    marks->next_step = search->siblings[marks->next_step - 1];
    if (!search->states[to].number) {
      discover(search, to, state);
      state = to;
    } else if (!search->states[to].component) {
      marks->low = MIN(marks->low, search->states[to].number);
    }
  }
}

// The marks by state, which the caller frees.
static StateMarks *find_components(const GArray *steps, size_t state_count) {
  g_autofree size_t *siblings = g_new(size_t, steps->len);
  ComponentSearch search = {&g_array_index(steps, GraphStep, 0), siblings,
                            g_new0(StateMarks, state_count), 0, NO_STATE};
  FOR_EACH_VALUE (const GraphStep, step, steps) {
    siblings[step_index] = search.states[step->from].next_step;
    search.states[step->from].next_step = step_index + 1;
  }
  FOR_EACH_VALUE (const GraphStep, step, steps)
    if (!search.states[step->from].number)
      search_from(&search, step->from);
  return search.states;
}

// ---- Ranks

// Deletes the steps between components, and those on which a rank falls that cannot rise in their
// component. Returns whether there was one of the second kind.
static bool delete_transient_steps(GArray *steps, size_t state_count, const EdgeProgress *edges,
                                   size_t rank_count) {
  g_autofree StateMarks *states = find_components(steps, state_count);
  // By component, and then by rank.
  g_autofree bool *may_rise = g_new0(bool, (state_count + 1) * rank_count);
  FOR_EACH_VALUE (const GraphStep, step, steps) {
    const EdgeProgress *edge = &edges[step->edge->index];
    const size_t component = states[step->from].component;
    if (edge->change == RANK_MAY_RISE && states[step->to].component == component)
      may_rise[component * rank_count + edge->rank] = true;
  }
  bool fell = false;
  guint kept = 0;
  FOR_EACH_VALUE (const GraphStep, step, steps) {
    const EdgeProgress *edge = &edges[step->edge->index];
    const size_t component = states[step->from].component;
    if (states[step->to].component != component)
      continue;
    if (edge->change == RANK_FALLS && !may_rise[component * rank_count + edge->rank])
      fell = true;
    else
      g_array_index(steps, GraphStep, kept++) = *step;
  }
  g_array_set_size(steps, kept);
  return fell;
}

bool *cycles_find_recurrent_edges(const Fixpoint *fixpoint, const EdgeProgress *edges) {
  const TransitionGraph *graph = fixpoint->store->transition_graph;
  g_assert(graph && fixpoint->ending == ENDED_AT_FIXPOINT);
  g_autoptr(GArray) steps = g_array_new(false, false, sizeof(GraphStep));
  size_t rank_count = 1;
  for (size_t i = 0; i < transition_graph_step_count(graph); i++) {
    const GraphStep step = transition_graph_step(graph, i);
    if (!step.edge || !edges[step.edge->index].is_watched)
      continue;
    g_array_append_val(steps, step);
    rank_count = MAX(rank_count, edges[step.edge->index].rank + 1);
  }
  for (bool again = true; again && steps->len > 0;)
    again = delete_transient_steps(steps, transition_graph_state_count(graph), edges, rank_count);

  bool *recurrent = g_new0(bool, fixpoint->analysis->edges->len);
  FOR_EACH_VALUE (const GraphStep, step, steps)
    recurrent[step->edge->index] = true;
  return recurrent;
}
