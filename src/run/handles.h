// What the client may do with nodes if the claim's %field lines are only a guess.
//
// A run that refutes the claim must then be one that the user would accept under any lines. So the
// guess only numbers the nodes, and these rules say which pairs of them surely belong together.
#pragma once

#include "run/pair.h"

// Whether one call returned the two, or each is the only node of its object that holds some value.
// A sentinel can be such a node too, and the user's lines may leave it out. So where there may be
// one, only the first reason counts.
bool handles_may_pass(const SubtypeProblem *problem, const PairState *state, Couple objects,
                      Couple nodes);

// Whether the client can tell two results apart: one is null, or one is a node of the structure
// that it has got before, together with another.
bool handles_differ(const PairState *state, const Pairing *pairing, Couple nodes);
