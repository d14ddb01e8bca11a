// Evaluates the %invariant formulas of a claim on concrete heaps.
#pragma once

#include "run/pairing.h"

typedef struct Invariants Invariants;

Invariants *invariants_new(const SubtypeClaim *claim);
void invariants_free(Invariants *invariants);

// The first that is false of the two objects, or NULL. Adds the cost to `work`. Without a pairing,
// Super's state is not known, and formulas that speak of it are passed over.
const ClaimFormula *invariants_first_broken(Invariants *invariants, const Heap *heap,
                                            Couple objects, const Pairing *pairing, uint64_t *work);
