// Records the steps of a run, and searches them breadth first for shortest paths.
#include "engine/transition_graph.h"

#include "logic/planes.h"

typedef struct TransitionEdge {
  const Edge *edge;
  uint32_t from; // a state plus 1; 0 is the root, which comes before the initial structures
  uint32_t to;
} TransitionEdge;

struct TransitionGraph {
  GPtrArray *structures; // by state
  GArray *steps;
  const TransitionEdge *
      *arrivals; // by state plus 1: the last step of a shortest path; NULL until searched
};

TransitionGraph *transition_graph_new(void) {
  TransitionGraph *transition_graph = g_new0(TransitionGraph, 1);
  transition_graph->structures = structure_array_new();
  transition_graph->steps = g_array_new(false, false, sizeof(TransitionEdge));
  return transition_graph;
}

void transition_graph_free(TransitionGraph *transition_graph) {
  if (!transition_graph)
    return;
  g_ptr_array_unref(transition_graph->structures);
  g_array_unref(transition_graph->steps);
  g_free(transition_graph->arrivals);
  g_free(transition_graph);
}

size_t transition_graph_add_state(TransitionGraph *transition_graph) {
  g_ptr_array_add(transition_graph->structures, NULL);
  return transition_graph->structures->len - 1;
}

void transition_graph_set_structure(TransitionGraph *transition_graph, size_t state,
                                    const Structure *structure) {
  structure_free(transition_graph->structures->pdata[state]);
  transition_graph->structures->pdata[state] = structure_share(structure);
}

void transition_graph_add_step(TransitionGraph *transition_graph, size_t from, const Edge *edge,
                               size_t to) {
  TransitionEdge step = {edge, from == NO_STATE ? 0 : from + 1, to + 1};
  g_array_append_val(transition_graph->steps, step);
}

static void search(TransitionGraph *transition_graph) {
  size_t count = transition_graph->structures->len + 1;
  const TransitionEdge *steps = &g_array_index(transition_graph->steps, TransitionEdge, 0);
  // The steps out of each state as a linked list, oldest first. Links are positions plus 1.
  g_autofree size_t *first = g_new0(size_t, count);
  g_autofree size_t *next = g_new(size_t, transition_graph->steps->len);
  for (size_t i = transition_graph->steps->len; i-- > 0;) {
    next[i] = first[steps[i].from];
    first[steps[i].from] = i + 1;
  }
  transition_graph->arrivals = g_new0(const TransitionEdge *, count);
  g_autofree size_t *queue = g_new0(size_t, count);
  for (size_t head = 0, tail = 1; head < tail; head++)
    for (size_t link = first[queue[head]]; link; link = next[link - 1]) {
      const TransitionEdge *step = &steps[link - 1];
      if (!transition_graph->arrivals[step->to]) {
        transition_graph->arrivals[step->to] = step;
        queue[tail++] = step->to;
      }
    }
}

static void clear_path_step(void *step) {
  structure_free(((PathStep *)step)->structure);
}

GArray *transition_graph_shortest_path(TransitionGraph *transition_graph, size_t state) {
  if (!transition_graph->arrivals)
    search(transition_graph);
  size_t length = 0;
  for (size_t at = state + 1; at != 0; at = transition_graph->arrivals[at]->from)
    length++;
  GArray *path = g_array_new(false, true, sizeof(PathStep));
  g_array_set_clear_func(path, clear_path_step);
  g_array_set_size(path, length);
  for (size_t at = state + 1; at != 0; at = transition_graph->arrivals[at]->from)
    g_array_index(path, PathStep, --length) =
        (PathStep){transition_graph->arrivals[at]->edge,
                   structure_copy(transition_graph->structures->pdata[at - 1])};
  return path;
}
