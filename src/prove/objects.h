// Methods that take another object of the same class.
//
// The client may hold any number of objects. The analysis checks after each call that no two share
// a node, so each evolves on its own and the invariant need describe only one. A method with an
// object parameter must then work for any two states of the invariant, side by side. No action can
// build such a product, so it is made here and given to the analysis as input, and the analysis is
// run again until its invariant stops growing.
#pragma once

#include "prove/lowering.h"

// The invariant of a finished fixpoint, as an array of Structures.
GPtrArray *objects_invariant(const Proof *proof);

// Whether each structure of `invariant` embeds in one of `assumed`.
bool objects_covered(const GPtrArray *invariant, const GPtrArray *assumed);

// Each pair of structures of the invariant as one structure, in which the second is HOLDER_OTHER.
GPtrArray *objects_products(const Proof *proof, const GPtrArray *invariant);
