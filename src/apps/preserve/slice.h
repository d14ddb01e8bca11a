// Both versions of a unit as a program of their own, in the terms that the %subtype provers know.
//
// - Each version gets its own copy of the classes, with the change made in the second.
// - An object from outside becomes data, and a call of it a dialogue with the client (facade.h).
// - Objects that link to each other become nodes, and their methods take the node as a parameter.
// - The provers' client passes no null, so a bool beside each argument says to use null instead.
#pragma once

#include "apps/preserve/unit.h"

typedef struct Slice {
  Program *program; // its names and locations belong to the original
  Record *classes[VERSION_COUNT];
  bool calls_out; // or makes a free choice
} Slice;

// NULL, with the obstacle set, if the unit does more than a slice can show.
Slice *slice_new(const Revision *revision, const Unit *unit, Obstacle *obstacle);
void slice_free(Slice *slice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slice, slice_free)

// The claim that version `sub` can replace the other. NULL if it cannot be stated.
Claim *slice_claim(const Slice *slice, Version sub);
