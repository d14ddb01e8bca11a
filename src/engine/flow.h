// The control-flow graph, arranged for the fixpoint: the edges out of each location, and the order
// in which locations take their turns.
#pragma once

#include "engine/analysis.h"

#define NO_LABEL SIZE_MAX

typedef struct Vertex {
  const Edge **edges; // those that leave it, in file order
  size_t edge_count;
  size_t rank; // the lowest goes first; NO_LABEL if no path leads here from the entry
  bool is_loop_head;
  bool keeps; // its structures, once they have been processed
} Vertex;

typedef struct FlowGraph {
  size_t entry;     // NO_LABEL if there are no edges
  Vertex *vertices; // by label
  size_t *by_rank;
  size_t ranked;
  const Edge **edges;
  bool *closes_loop; // by edge: it is a back edge
} FlowGraph;

FlowGraph *flow_graph_new(const Analysis *analysis);
void flow_graph_free(FlowGraph *graph);
