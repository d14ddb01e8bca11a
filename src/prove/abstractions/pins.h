// Pins: variables of the proof that stand for the targets of some edges.
//
// Reachability can be kept exact only while the backbone has no cycle. So an edge that would close
// one is kept out of it, as a mark on its source that names a pin. sentinels.c and rings.c supply
// the pins. Each of the client's objects has its own, which go where its roots go.
#pragma once

#include "prove/abstractions/abstraction.h"

// How many objects have pins: two if the client passes objects or gets them back.
size_t pin_holders(const Lowering *lowering);
// Such as sentinel1_b, or other_sentinel1_b.
const char *pin_name(const Lowering *lowering, const char *stem, Side side, Holder holder,
                     size_t number);

// Each returns names, in an array that the caller frees.
// One object's pins on a side, in the same order for either object.
GPtrArray *holder_pins(const Lowering *lowering, Side side, Holder holder);
GPtrArray *side_pins(const Lowering *lowering, Side side);
// Those that mark where a cycle closes, the receiver's first (rings.c).
GPtrArray *ring_pins(const Lowering *lowering, Side side);
// The predicates that describe one object's pins, in the same order for either object.
GPtrArray *pin_predicates(const Lowering *lowering, Holder holder);

bool side_has_pins(const Lowering *lowering, Side side);
// Whether the plan's first choice is to have sentinels (sentinels.c).
bool sentinels_are_likely(const Model *model);

// Exchanges two pins, if the roots of `holder` lead to the node of `spare` but not to that of
// `own`.
Point pin_take_over(Lowering *lowering, Point from, Side side, Holder holder, const char *own,
                    const char *spare);
// Makes the pins of `holder` those of the receiver, and releases the others.
Point pins_keep(Lowering *lowering, Point from, Holder holder);
