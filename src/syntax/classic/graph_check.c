// Warnings about the control-flow graph. A misspelt label is no error, but it silently cuts the
// graph, and the messages behind the cut are never raised.
#include "syntax/classic/elaborate.h"

#include "syntax/input_limits.h"

#include <string.h>

typedef struct Node {
  const Label *label;
  GSList *successors; // of Node
  size_t incoming;
  bool reached;
  bool explained; // a warning covers it
} Node;

typedef struct Graph {
  Node *nodes;
  size_t count;
  Node *entry;
  Diagnostics *diagnostics;
  size_t warnings_left;
} Graph;

// Marks what can be reached from `start` and is not marked yet, and returns how much that is.
static size_t spread(Node *start, bool reached) {
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  g_ptr_array_add(found, start);
  start->explained = true;
  for (guint i = 0; i < found->len; i++) {
    Node *node = found->pdata[i];
    node->reached = reached;
    for (const GSList *cell = node->successors; cell; cell = cell->next) {
      Node *next = cell->data;
      if (!next->explained)
        g_ptr_array_add(found, next);
      next->explained = true;
    }
  }
  return found->len;
}

static char *without_digits(const char *name) {
  GString *rest = g_string_new(NULL);
  for (; *name; name++)
    if (!g_ascii_isdigit(*name))
      g_string_append_c(rest, *name);
  return g_string_free(rest, false);
}

// exit1 and exit2 are two labels on purpose.
static bool differ_in_numbers_only(const char *a, const char *b) {
  g_autofree char *rest_of_a = without_digits(a);
  g_autofree char *rest_of_b = without_digits(b);
  return strcmp(rest_of_a, rest_of_b) == 0;
}

// The label most like that of `node`, among those that `qualifies`.
static const char *lookalike(const Graph *graph, const Node *node,
                             bool (*qualifies)(const Node *other, const Node *node)) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (const Node *other = graph->nodes; other < graph->nodes + graph->count; other++)
    if (other != node && qualifies(other, node))
      g_ptr_array_add(names, other->label->name);
  return diagnostics_nearest_name(node->label->name, (const char *const *)names->pdata, names->len);
}

static bool is_dead_end(const Node *other, const Node *node) {
  (void)node;
  return other->reached && !other->successors;
}

static void warn_unreachable(Graph *graph, Node *node) {
  size_t behind = spread(node, false) - 1;
  if (graph->warnings_left == 0)
    return;
  graph->warnings_left--;
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "the location '%s' cannot be reached from the entry '%s'",
                  node->label->name, graph->entry->label->name);
  if (behind > 0)
    g_string_append_printf(text, ", nor can %zu location%s behind it", behind, plural_s(behind));
  const char *meant = lookalike(graph, node, is_dead_end);
  if (meant)
    g_string_append_printf(text, "; is it a misspelling of '%s', which no edge leaves?", meant);
  diagnostics_warning(graph->diagnostics, node->label->location, "%s", text->str);
}

static bool is_better_established(const Node *other, const Node *node) {
  return other->reached && (other->successors || other->incoming > node->incoming) &&
         !differ_in_numbers_only(other->label->name, node->label->name);
}

// A location that one edge enters and none leaves may be a slip for a similar one.
static void check_dead_end(Graph *graph, const Node *node) {
  const char *meant = lookalike(graph, node, is_better_established);
  graph->warnings_left--;
  if (meant)
    diagnostics_warning(graph->diagnostics, node->label->location,
                        "no edge leaves the location '%s'; is it a misspelling of '%s'?",
                        node->label->name, meant);
}

static void check_nodes(Graph *graph, bool has_print_list) {
  Node *end = graph->nodes + graph->count;
  spread(graph->entry, true);
  // Where an unreachable part begins is the place to look; only a cycle has no such place.
  for (Node *node = graph->nodes; node < end; node++)
    if (!node->explained && node->incoming == 0)
      warn_unreachable(graph, node);
  for (Node *node = graph->nodes; node < end; node++)
    if (!node->explained)
      warn_unreachable(graph, node);
  for (const Node *node = graph->nodes; node < end && graph->warnings_left > 0; node++)
    if (is_dead_end(node, NULL) && node->incoming == 1 && !(has_print_list && node->label->printed))
      check_dead_end(graph, node);
}

void check_graph(const Analysis *analysis, bool has_print_list, Diagnostics *diagnostics) {
  g_autofree Node *nodes = g_new0(Node, analysis->labels->len);
  for (guint i = 0; i < analysis->labels->len; i++)
    nodes[i].label = analysis->labels->pdata[i];
  for (guint i = 0; i < analysis->edges->len; i++) {
    const Edge *edge = analysis->edges->pdata[i];
    Node *source = &nodes[edge->source];
    source->successors = g_slist_prepend(source->successors, &nodes[edge->target]);
    nodes[edge->target].incoming++;
  }
  const Edge *first = analysis->edges->pdata[0];
  Graph graph = {nodes, analysis->labels->len, &nodes[first->source], diagnostics,
                 4 * LIMIT_READER_ERRORS};
  check_nodes(&graph, has_print_list);
  for (size_t i = 0; i < graph.count; i++)
    g_slist_free(nodes[i].successors);
}
