// Steers the ints that a run is given towards the outcomes of comparisons that few runs have had.
//
// No random run passes `if (3 * x + 7 == 37042)`. But two runs, with x and with x + 1, show how the
// gap between the two sides grows with x, and so where it closes if it is linear. (Korel,
// "Automated software test data generation", IEEE TSE 1990.)
#pragma once

#include "search/system.h"

typedef struct Steerer Steerer;

Steerer *steerer_new(void);
void steerer_free(Steerer *steerer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Steerer, steerer_free)

// For Hooks.compare. It changes no outcome.
bool steerer_watch(void *steerer, const Statement *branch, Value left, Value right, bool holds);
