// The nodes of a client that cannot walk the structure, as in C with an opaque handle.
//
// It has just those that calls have returned, and two nodes belong together if one call returned
// them. So no %field lines are needed, and none are guessed. A node is the client's to pass for as
// long as the reference has not freed it, and the reference's structure leads to it.
#pragma once

#include "run/pair.h"

// Couple: those that are in the structure of these objects, in the order in which a walk along the
// first links comes to them. The caller frees the array.
GArray *held_nodes_list(const PairState *state, Couple objects);

// Whether the client can tell two results apart: one is null, or is a node that it holds together
// with another.
bool held_nodes_differ(const PairState *state, Couple results);

// After the objects have been kept. Drops the nodes that the client may no longer pass, and keeps
// Sub's partners of the others: one that Sub has freed or lost may still be passed to it.
void held_nodes_collect(PairState *state, Collector *collector);
