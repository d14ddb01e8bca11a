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
  TransitionGraph *graph = g_new0(TransitionGraph, 1);
  graph->structures = structure_array_new();
  graph->steps = g_array_new(false, false, sizeof(TransitionEdge));
  return graph;
}

void transition_graph_free(TransitionGraph *graph) {
  if (!graph)
    return;
  g_ptr_array_unref(graph->structures);
  g_array_unref(graph->steps);
  g_free(graph->arrivals);
  g_free(graph);
}

size_t transition_graph_add_state(TransitionGraph *graph) {
  g_ptr_array_add(graph->structures, NULL);
  return graph->structures->len - 1;
}

void transition_graph_set_structure(TransitionGraph *graph, size_t state,
                                    const Structure *structure) {
  structure_free(graph->structures->pdata[state]);
  graph->structures->pdata[state] = structure_share(structure);
}

void transition_graph_add_step(TransitionGraph *graph, size_t from, const Edge *edge, size_t to) {
  g_assert(!graph->arrivals);
  TransitionEdge step = {edge, from == NO_STATE ? 0 : from + 1, to + 1};
  g_array_append_val(graph->steps, step);
}

size_t transition_graph_state_count(const TransitionGraph *graph) {
  return graph->structures->len;
}

size_t transition_graph_step_count(const TransitionGraph *graph) {
  return graph->steps->len;
}

GraphStep transition_graph_step(const TransitionGraph *graph, size_t index) {
  const TransitionEdge *step = &g_array_index(graph->steps, TransitionEdge, index);
  return (GraphStep){step->from ? step->from - 1 : NO_STATE, step->edge, step->to - 1};
}

static void search(TransitionGraph *graph) {
  size_t count = graph->structures->len + 1;
  const TransitionEdge *steps = &g_array_index(graph->steps, TransitionEdge, 0);
  // The steps out of each state as a linked list, oldest first. Links are positions plus 1.
  g_autofree size_t *first = g_new0(size_t, count);
  g_autofree size_t *next = g_new(size_t, graph->steps->len);
  for (size_t i = graph->steps->len; i-- > 0;) {
    next[i] = first[steps[i].from];
    first[steps[i].from] = i + 1;
  }
  graph->arrivals = g_new0(const TransitionEdge *, count);
  g_autofree size_t *queue = g_new0(size_t, count);
  for (size_t head = 0, tail = 1; head < tail; head++)
    for (size_t link = first[queue[head]]; link; link = next[link - 1]) {
      const TransitionEdge *step = &steps[link - 1];
      if (!graph->arrivals[step->to]) {
        graph->arrivals[step->to] = step;
        queue[tail++] = step->to;
      }
    }
}

static void clear_path_step(void *step) {
  structure_free(((PathStep *)step)->structure);
}

GArray *transition_graph_shortest_path(TransitionGraph *graph, size_t state) {
  g_assert(state < graph->structures->len);
  if (!graph->arrivals)
    search(graph);
  size_t length = 0;
  for (size_t at = state + 1; at != 0; at = graph->arrivals[at]->from)
    length++;
  GArray *path = g_array_new(false, true, sizeof(PathStep));
  g_array_set_clear_func(path, clear_path_step);
  g_array_set_size(path, length);
  for (size_t at = state + 1; at != 0; at = graph->arrivals[at]->from)
    g_array_index(path, PathStep, --length) =
        (PathStep){graph->arrivals[at]->edge, structure_copy(graph->structures->pdata[at - 1])};
  return path;
}
