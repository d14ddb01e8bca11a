// Brands: the user's own instrumentation predicates, from %brand lines. Both encodings have them.
//
// An action that may change what a brand says sets it to 1/2, by the library's macro REBRAND.
// Coerce then derives it again from the two rules that are its definition.
#pragma once

#include "prove/abstractions/abstraction.h"

const char *brand_predicate(const Lowering *lowering, const ClaimFormula *brand);
// Before the library is read, and after.
void brands_declare(Lowering *lowering);
void brands_define(Lowering *lowering);
Point brands_focus(Lowering *lowering, Point from);

// The rules are sound only if no action leaves a stale value behind. Returns one that may, or NULL.
const Action *brands_find_careless_action(const Lowering *lowering, const Analysis *analysis);
