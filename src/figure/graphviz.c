// Calls the plug-in for layouts, and smooths over cgraph's interface.
#include "figure/graphviz.h"

#include "base/plugin.h"
#include "figure/write.h"

#include <stdio.h>
#include <stdlib.h>

// libgvc and the font libraries never free some of what they allocate, partly on threads
// of their own. The leak checker is told that this is not ours.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define ENTER_LIBRARY() __lsan_disable()
#define LEAVE_LIBRARY() __lsan_enable()
const char *__lsan_default_suppressions(void) {
  return "leak:libfontconfig\n";
}
const char *__lsan_default_options(void) {
  return "print_suppressions=0";
}
#else
#define ENTER_LIBRARY()
#define LEAVE_LIBRARY()
#endif

struct Graphviz {
  const GraphvizPlugin *plugin; // NULL until the first layout
  struct GVC_s *context;
};

Graphviz *graphviz_new(void) {
  return g_new0(Graphviz, 1);
}

void graphviz_free(Graphviz *graphviz) {
  if (graphviz && graphviz->context)
    graphviz->plugin->context_free(graphviz->context);
  g_free(graphviz);
}

bool graphviz_arrange(Graphviz *graphviz, Agraph_t *graph, GError **error) {
  if (!graphviz) {
    g_set_error(error, FIGURE_ERROR, 0, "this figure needs Graphviz");
    return false;
  }
  if (!graphviz->plugin && !(graphviz->plugin = plugin_load("graphviz", "libgraphviz-dev", error)))
    return false;
  // Its warnings are about fonts and overlaps, which the user can do nothing about.
  agerrlevel_t level = agseterr(AGERR);
  ENTER_LIBRARY();
  if (!graphviz->context)
    graphviz->context = graphviz->plugin->context_new();
  bool done = graphviz->plugin->arrange(graphviz->context, graph);
  LEAVE_LIBRARY();
  agseterr(level);
  if (!done)
    g_set_error(error, FIGURE_ERROR, 0, "Graphviz could not lay this figure out");
  return done;
}

// Older versions of cgraph ask for `char *` where they only read.
static char *writable(const char *text) {
  return (char *)text;
}

Agraph_t *agraph_new(const char *name) {
  return agopen(writable(name), Agdirected, NULL);
}

void agraph_free(Agraph_t *graph) {
  agclose(graph);
}

void agraph_set(void *object, const char *name, const char *value) {
  agsafeset(object, writable(name), writable(value), writable(""));
}

void agraph_set_html(void *object, const char *name, const char *html) {
  Agraph_t *graph = agraphof(object);
  agraph_set(object, name, agstrdup_html(graph, writable(html)));
}

void agraph_set_number(void *object, const char *name, double value) {
  g_autoptr(GString) text = g_string_new(NULL);
  append_number(text, value, 3);
  agraph_set(object, name, text->str);
}

const char *agraph_get(void *object, const char *name) {
  const char *text = agget(object, writable(name));
  return text == NULL ? "" : text;
}

Vector agraph_read_point(const char *text) {
  char *rest = NULL;
  double x = g_ascii_strtod(text, &rest);
  return (Vector){x, *rest == ',' ? -g_ascii_strtod(rest + 1, NULL) : 0};
}

Agnode_t *agraph_add_blank_node(Agraph_t *graph, double width, double height) {
  g_autofree char *name = g_strdup_printf("n%d", agnnodes(graph));
  Agnode_t *node = agnode(graph, name, 1);
  agraph_set(node, "shape", "box");
  agraph_set(node, "label", "");
  agraph_set(node, "fixedsize", "true");
  agraph_set_number(node, "width", width / 72);
  agraph_set_number(node, "height", height / 72);
  return node;
}

void agraph_write(Agraph_t *graph, GString *out) {
  char *bytes = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&bytes, &length);
  if (stream == NULL)
    g_error("out of memory");
  agwrite(graph, stream);
  fclose(stream);
  g_string_append_len(out, bytes, (gssize)length);
  free(bytes);
}
