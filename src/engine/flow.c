// Ranks the locations in reverse post-order, so that a location waits for those that feed it. The
// search follows edges last to first, as TVLA does: under the partial join the result can depend on
// the order.
#include "engine/flow.h"

#include "base/each.h"

static void group_edges(FlowGraph *graph, const Analysis *analysis) {
  const GPtrArray *edges = analysis->edges;
  for (size_t i = 0; i < edges->len; i++)
    graph->vertices[((const Edge *)edges->pdata[i])->source].edge_count++;
  for (size_t label = 0, first = 0; label < analysis->labels->len; label++) {
    Vertex *vertex = &graph->vertices[label];
    size_t count = vertex->edge_count;
    *vertex = (Vertex){.edges = graph->edges + first, .rank = NO_LABEL};
    first += count;
  }
  FOR_EACH (const Edge, edge, edges) {
    Vertex *source = &graph->vertices[edge->source];
    source->edges[source->edge_count++] = edge;
  }
}

// Lists the locations in post-order. The target of a back edge keeps its structures, or a loop
// would never end.
static void search(FlowGraph *graph, size_t label_count) {
  enum { UNSEEN, ON_STACK, FINISHED };
  g_autofree guint8 *state = g_new0(guint8, label_count);
  g_autofree size_t *followed = g_new0(size_t, label_count);
  g_autofree size_t *stack = g_new(size_t, label_count);
  size_t height = 0;
  stack[height++] = graph->entry;
  state[graph->entry] = ON_STACK;
  while (height > 0) {
    size_t label = stack[height - 1];
    const Vertex *vertex = &graph->vertices[label];
    if (followed[label] == vertex->edge_count) {
      state[label] = FINISHED;
      graph->by_rank[graph->ranked++] = label;
      height--;
      continue;
    }
    const Edge *edge = vertex->edges[vertex->edge_count - ++followed[label]];
    size_t target = edge->target;
    if (state[target] == ON_STACK) {
      graph->closes_loop[edge->index] = true;
      graph->vertices[target].keeps = graph->vertices[target].is_loop_head = true;
    }
    if (state[target] == UNSEEN) {
      state[target] = ON_STACK;
      stack[height++] = target;
    }
  }
}

static void choose_keepers(FlowGraph *graph, const Analysis *analysis) {
  SaveKind save = analysis->settings.save;
  g_autofree size_t *incoming = g_new0(size_t, analysis->labels->len);
  for (size_t i = 0; i < analysis->edges->len; i++)
    incoming[((const Edge *)analysis->edges->pdata[i])->target]++;
  for (size_t i = 0; i < analysis->labels->len; i++) {
    const Label *label = analysis->labels->pdata[i];
    if (label->printed || save == SAVE_ALL || (save == SAVE_EXTENDED && incoming[i] > 1))
      graph->vertices[i].keeps = true;
  }
}

FlowGraph *flow_graph_new(const Analysis *analysis) {
  size_t label_count = analysis->labels->len;
  FlowGraph *graph = g_new(FlowGraph, 1);
  *graph = (FlowGraph){
      .entry = analysis->edges->len ? ((const Edge *)analysis->edges->pdata[0])->source : NO_LABEL,
      .vertices = g_new0(Vertex, label_count),
      .by_rank = g_new(size_t, label_count),
      .edges = g_new(const Edge *, analysis->edges->len + 1),
      .closes_loop = g_new0(bool, analysis->edges->len),
  };
  group_edges(graph, analysis);
  if (graph->entry != NO_LABEL)
    search(graph, label_count);
  for (size_t i = 0; !analysis->settings.post_order && i < graph->ranked / 2; i++) {
    size_t label = graph->by_rank[i];
    graph->by_rank[i] = graph->by_rank[graph->ranked - 1 - i];
    graph->by_rank[graph->ranked - 1 - i] = label;
  }
  for (size_t rank = 0; rank < graph->ranked; rank++)
    graph->vertices[graph->by_rank[rank]].rank = rank;
  choose_keepers(graph, analysis);
  return graph;
}

void flow_graph_free(FlowGraph *graph) {
  g_free(graph->vertices);
  g_free(graph->by_rank);
  g_free(graph->edges);
  g_free(graph->closes_loop);
  g_free(graph);
}
