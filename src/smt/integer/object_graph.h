// The graph of an object: the objects that it holds and their links, without their values.
#pragma once

#include "ir/claim.h"
#include "smt/integer/symbolic_execution.h"

// Objects are numbered from 1 in breadth-first order, and so are their int, bool and data fields,
// from 0. Graphs are interned, so == compares them.
typedef struct ObjectGraph {
  GPtrArray *classes; // Record, by object
  GArray *links;      // size_t: for each field that holds an object, its number or 0
  GPtrArray *fields;  // Field, by value
  GPtrArray *names;   // by value: a path such as "rect.x", or NULL if no relation can name it
  GPtrArray *nulls;   // for each link that has a name, a test such as "rect != null"
} ObjectGraph;

typedef struct ObjectGraphs ObjectGraphs;

ObjectGraphs *object_graphs_new(const Program *program, const SubtypeClaim *claim,
                                Quantities *pool);
void object_graphs_free(ObjectGraphs *graphs);

// Whether nobody can tell an object of this class from a copy: no field changes after its
// constructor, and no code compares two references to it. Such an object may be shared freely.
bool object_graphs_is_plain_value(const ObjectGraphs *graphs, const Record *class);

// The graph of an object, with its values (Quantity) appended to `values`. `taken` holds the
// objects of other object graphs, and receives this one's. NULL, with a reason, if they overlap or
// the object graph is too large.
const ObjectGraph *object_graphs_capture(ObjectGraphs *graphs, SymbolicHeap heap,
                                         const Quantity *object, GHashTable *taken,
                                         GPtrArray *values, const char **why);

// A variable of the group for each value.
GPtrArray *object_graph_variables(const ObjectGraph *graph, Quantities *pool, size_t group);

// Adds such objects to the heap, and returns the first.
const Quantity *object_graph_build(const ObjectGraph *graph, Quantities *pool,
                                   const GPtrArray *values, SymbolicHeap heap);
