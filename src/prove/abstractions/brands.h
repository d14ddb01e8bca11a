// Brands: the user's own instrumentation predicates, from %brand lines. Both encodings have them.
#pragma once

#include "prove/abstractions/abstraction.h"

// The predicate of a %brand is its name after this.
#define BRAND_PREFIX "brand_"

const char *brand_predicate(const Lowering *lowering, const ClaimFormula *brand);
void brands_declare(Lowering *lowering);
Point brands_focus(Lowering *lowering, Point from);
