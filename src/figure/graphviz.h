// Graphviz. Graphs are built with cgraph; its layout and rendering library is large, and is loaded
// only when first needed.
//
// Graphviz keeps global state. Whoever uses these functions from several threads must hold a lock.
#pragma once

#include "figure/geometry.h"

#include <cgraph.h>
#include <glib.h>

#define FIGURE_ERROR (g_quark_from_static_string("tvla3-figure"))

typedef struct Graphviz Graphviz;

// Loads nothing yet.
Graphviz *graphviz_new(void);
void graphviz_free(Graphviz *graphviz);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graphviz, graphviz_free)

// Runs `dot`, which sets "pos" on nodes and edges and "lp" on labelled edges. A NULL `graphviz` is
// one that cannot be loaded.
bool graphviz_arrange(Graphviz *graphviz, Agraph_t *graph, GError **error);

// Paints a graph that has all its positions, in a format such as "pdf", and appends the bytes.
bool graphviz_paint(Graphviz *graphviz, Agraph_t *graph, const char *format, GString *out,
                    GError **error);

// The same on a cairo_t of the caller's.
bool graphviz_paint_on(Graphviz *graphviz, Agraph_t *graph, const char *format, void *cairo,
                       GError **error);

// The first library of a NULL-terminated list that can be loaded, or NULL. It stays loaded: font
// libraries cannot be unloaded safely.
void *library_open(const char *const *names);
// Sets a pointer to a function. Returns false if there is no such function, or no library.
bool library_find(void *library, const char *name, void *function_pointer);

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

// Appends a number with at most `decimals` places, no trailing zeros, and a point in any locale.
void append_number(GString *out, double value, int decimals);
