// Words for values, endings and violations.
#pragma once

#include "run/pair.h"

// Such as "returns d1", "throws Empty" or "faults: null dereference". The caller frees it. A node
// is named by its number in `pairing`, and an object by its place in `objects` (Couple).
char *describe_ending(const Program *program, const CallEnd *ending, Type result,
                      const Pairing *pairing, const GArray *objects);

// A sentence on a step that was not agreed. The pair must be as the step left it.
char *describe_step(Pair *pair, const Call *call, const Step *step,
                    char *const outcomes[SIDE_COUNT]);

// All that the client sees of one side in the call that the pair has just made.
char *describe_side(Pair *pair, const Call *call, const Step *step, Side side);
