// Recognises actions that only add, or only remove, edges of an `acyclic` predicate at one node.
#pragma once

#include "tvp/derive/delta.h"

typedef enum EdgeChange { EDGE_ADDED, EDGE_REMOVED, EDGES_CHANGED_OTHERWISE } EdgeChange;

// With the first two answers, all the edges concerned share their source or their target; usually
// there is just one. `edge` is a binary atom over two variables.
EdgeChange edge_change(Effect *effect, const Formula *edge);
