// Finds and simplifies counterexamples by small changes to an instance.
//
// Z3 drowns in a sketch whose loops run for several rounds. A seeded random walk does not: it
// only evaluates, and it keeps to instances whose loops repeat and end.
#pragma once

#include "apps/refactor/holes.h"

// From an instance that meets the assumptions, reaches one on which the programs differ; or NULL.
Instance *instance_search_locally(const Z3 *z3, const Instance *origin, Budget *budget);

// Whether the instance meets the assumptions and the interpreter sees the programs differ. If so,
// makes each of its choices as plain as it can be for that to stay true.
bool instance_shrink(const Z3 *z3, Instance *instance, Budget *budget);
