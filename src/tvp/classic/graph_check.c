// Warnings about the control-flow graph. A misspelt label is no error, but it silently cuts the
// graph, and the messages behind the cut are never raised.
#include "tvp/classic/elaborate.h"

#include "base/each.h"
#include "tvp/preprocessor/input_limits.h"

#include <string.h>

typedef struct LabelNode {
  const Label *label;
  GSList *successors; // of LabelNode
  size_t incoming;
  bool reached;
  bool explained; // a warning covers it
} LabelNode;

typedef struct LabelGraph {
  LabelNode *nodes;
  size_t count;
  LabelNode *entry;
  Diagnostics *diagnostics;
  size_t warnings_left;
  size_t comparisons;
} LabelGraph;

// The search for typos is quadratic. Only a generated graph is large enough to reach this.
enum { MOST_COMPARISONS = 100000 };

// Marks what can be reached from `start` and is not marked yet, and returns how much that is.
static size_t spread(LabelNode *start, bool reached) {
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  g_ptr_array_add(found, start);
  start->explained = true;
  FOR_EACH (LabelNode, node, found) {
    node->reached = reached;
    for (const GSList *cell = node->successors; cell; cell = cell->next) {
      LabelNode *next = cell->data;
      if (!next->explained)
        g_ptr_array_add(found, next);
      next->explained = true;
    }
  }
  return found->len;
}

static bool is_dead_end(const LabelNode *node) {
  return node->reached && !node->successors;
}

static const char *nearest_dead_end(const LabelGraph *graph, const LabelNode *node) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (const LabelNode *other = graph->nodes; other < graph->nodes + graph->count; other++)
    if (is_dead_end(other))
      g_ptr_array_add(names, other->label->name);
  return diagnostics_nearest_name(node->label->name, (const char *const *)names->pdata, names->len);
}

static void warn_unreachable(LabelGraph *graph, LabelNode *node) {
  size_t behind = spread(node, false) - 1;
  if (graph->warnings_left == 0)
    return;
  graph->warnings_left--;
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "the location '%s' cannot be reached from the entry '%s'",
                  node->label->name, graph->entry->label->name);
  if (behind > 0)
    g_string_append_printf(text, ", nor can %zu location%s behind it", behind, plural_s(behind));
  const char *meant = nearest_dead_end(graph, node);
  if (meant)
    g_string_append_printf(text, "; is it a misspelling of '%s', which no edge leaves?", meant);
  diagnostics_warning(graph->diagnostics, node->label->location, "%s", text->str);
}

// Whether the names differ in case only, or by one letter that is missing, added, wrong or swapped.
// Digits do not count: exit1 and exit2 are two labels on purpose.
static bool differ_by_a_typo(const char *a, const char *b) {
  for (; *a && g_ascii_tolower(*a) == g_ascii_tolower(*b); b++)
    a++;
  if (!*a && !*b)
    return true;
  bool letter_in_a = *a && !g_ascii_isdigit(*a);
  bool letter_in_b = *b && !g_ascii_isdigit(*b);
  return (letter_in_a && strcmp(a + 1, b) == 0) || (letter_in_b && strcmp(a, b + 1) == 0) ||
         (letter_in_a && letter_in_b && strcmp(a + 1, b + 1) == 0) ||
         (*a && *b && (letter_in_a || letter_in_b) && a[0] == b[1] && a[1] == b[0] &&
          strcmp(a + 2, b + 2) == 0);
}

// A location that one edge enters and none leaves may be a typo for one with more edges.
static void check_dead_end(LabelGraph *graph, const LabelNode *node) {
  const char *name = node->label->name;
  bool is_long = strlen(name) > 1; // any two single letters differ by one letter
  graph->comparisons += graph->count;
  for (const LabelNode *other = graph->nodes; other < graph->nodes + graph->count; other++) {
    const char *meant = other->label->name;
    bool is_telling = is_long || g_ascii_strcasecmp(name, meant) == 0;
    if (other->reached && (other->successors || other->incoming > 1) && is_telling &&
        differ_by_a_typo(name, meant)) {
      graph->warnings_left--;
      diagnostics_warning(graph->diagnostics, node->label->location,
                          "no edge leaves the location '%s'; is it a misspelling of '%s'?", name,
                          meant);
      return;
    }
  }
}

static void check_nodes(LabelGraph *graph, bool has_print_list) {
  LabelNode *end = graph->nodes + graph->count;
  spread(graph->entry, true);
  // Where an unreachable part begins is the place to look; only a cycle has no such place.
  for (LabelNode *node = graph->nodes; node < end; node++)
    if (!node->explained && node->incoming == 0)
      warn_unreachable(graph, node);
  for (LabelNode *node = graph->nodes; node < end; node++)
    if (!node->explained)
      warn_unreachable(graph, node);
  for (const LabelNode *node = graph->nodes;
       node < end && graph->warnings_left > 0 && graph->comparisons < MOST_COMPARISONS; node++)
    if (is_dead_end(node) && node->incoming == 1 && !(has_print_list && node->label->printed))
      check_dead_end(graph, node);
}

void check_graph(const Analysis *analysis, bool has_print_list, Diagnostics *diagnostics) {
  g_autofree LabelNode *nodes = g_new0(LabelNode, analysis->labels->len);
  for (guint i = 0; i < analysis->labels->len; i++)
    nodes[i].label = analysis->labels->pdata[i];
  FOR_EACH (const Edge, edge, analysis->edges) {
    LabelNode *source = &nodes[edge->source];
    source->successors = g_slist_prepend(source->successors, &nodes[edge->target]);
    nodes[edge->target].incoming++;
  }
  const Edge *first = analysis->edges->pdata[0];
  LabelGraph graph = {nodes, analysis->labels->len, &nodes[first->source], diagnostics,
                      .warnings_left = LIMIT_READER_ERRORS};
  check_nodes(&graph, has_print_list);
  for (size_t i = 0; i < graph.count; i++)
    g_slist_free(nodes[i].successors);
}
