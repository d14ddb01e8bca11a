// Where values may go by being copied, whatever the order of the statements.
//
// A *holder* is a Local, a member of a struct, or a Function for its result. The graph can miss a
// flow through memory that is used as another type. So no proof may rest on the absence of an edge:
// whoever specializes code by it must stop the runs in which another value arrives.
#pragma once

#include "ir/program.h"

typedef struct ValueGraph ValueGraph;

// `functions` must include all that they call. The graph is good until one of them changes.
ValueGraph *value_graph_new(const GPtrArray *functions);
void value_graph_free(ValueGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ValueGraph, value_graph_free)

// A struct has a record for each of its variables, and is spelled out in the structs around it. All
// those fields have one holder, unless the functions use no addresses.
const void *holder_of_field(ValueGraph *graph, const Field *field);

// NULL for a constant.
static inline const void *holder_of(const Function *function, Operand operand) {
  return operand.local == NO_INDEX ? NULL : &function->locals[operand.local];
}

// One copy, conversion, load, store, argument or result.
typedef struct ValueEdge {
  const void *source; // NULL for a constant
  const void *target;
  Type type; // of the source
  int64_t constant;
  const Statement *statement;
} ValueEdge;

// ValueEdge
const GArray *value_graph_edges(const ValueGraph *graph);

// Adds to a set of holders all that their values may reach.
void value_graph_spread(const ValueGraph *graph, GHashTable *holders);
// Or all whose values may reach them.
void value_graph_spread_back(const ValueGraph *graph, GHashTable *holders);
// A new such set, from one holder.
GHashTable *value_graph_reach(const ValueGraph *graph, const void *holder);
