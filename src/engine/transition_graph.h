// Which stored structure led to which: the abstract transition graph of a run. A state is one
// member of the set at one location, through all its replacements by joins.
#pragma once

#include "engine/fixpoint.h"

#define NO_STATE SIZE_MAX

typedef struct TransitionGraph TransitionGraph;

TransitionGraph *transition_graph_new(void);
void transition_graph_free(TransitionGraph *graph);

size_t transition_graph_add_state(TransitionGraph *graph);
// Shares the structure.
void transition_graph_set_structure(TransitionGraph *graph, size_t state,
                                    const Structure *structure);
// For an initial structure, `from` is NO_STATE and `edge` is NULL.
void transition_graph_add_step(TransitionGraph *graph, size_t from, const Edge *edge, size_t to);

typedef struct GraphStep {
  size_t from;
  const Edge *edge;
  size_t to;
} GraphStep;

size_t transition_graph_state_count(const TransitionGraph *graph);
size_t transition_graph_step_count(const TransitionGraph *graph);
// As it was added.
GraphStep transition_graph_step(const TransitionGraph *graph, size_t index);

// As fixpoint_path returns it. No step may be added afterwards.
GArray *transition_graph_shortest_path(TransitionGraph *graph, size_t state);
