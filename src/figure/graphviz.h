// Graphviz. Graphs are built with cgraph; its layout library is large, so it is in a plug-in.
//
// Graphviz keeps global state. Whoever uses these functions from several threads must hold a lock.
#pragma once

#include "figure/geometry.h"

#include <cgraph.h>
#include <glib.h>

typedef struct Graphviz Graphviz;

// Loads nothing yet.
Graphviz *graphviz_new(void);
void graphviz_free(Graphviz *graphviz);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graphviz, graphviz_free)

// Runs `dot`, which sets "pos" on nodes and edges and "lp" on labelled edges. A NULL `graphviz` is
// one that cannot be loaded.
bool graphviz_arrange(Graphviz *graphviz, Agraph_t *graph, GError **error);

Agraph_t *agraph_new(const char *name);
void agraph_free(Agraph_t *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Agraph_t, agraph_free)

// `object` is a graph, a node or an edge.
void agraph_set(void *object, const char *name, const char *value);
void agraph_set_html(void *object, const char *name, const char *html);
void agraph_set_number(void *object, const char *name, double value);
// The empty string if it is not set.
const char *agraph_get(void *object, const char *name);
// Reads "x,y", and turns y to point down.
Vector agraph_read_point(const char *text);

// A box of exactly this size, whatever fonts the machine has.
Agnode_t *agraph_add_blank_node(Agraph_t *graph, double width, double height);

// Appends the graph in the DOT language.
void agraph_write(Agraph_t *graph, GString *out);

// What the plug-in offers. A context is libgvc's GVC_t.
typedef struct GraphvizPlugin {
  struct GVC_s *(*context_new)(void);
  int (*context_free)(struct GVC_s *context);
  bool (*arrange)(struct GVC_s *context, Agraph_t *graph);
} GraphvizPlugin;
