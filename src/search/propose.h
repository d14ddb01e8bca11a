// Builds correspondences, line by line, that fit some sample states.
#pragma once

#include "run/pair.h"

// Whether the lines hold of each pair of objects in the state. `pairing` is scratch space.
bool proposal_holds(const SubtypeClaim *claim, const Correspondence *lines, const PairState *state,
                    Pairing *pairing);

// Whether some line pairs nodes of these two structs.
bool proposal_pairs_structs(const Correspondence *lines, const Record *super, const Record *sub);

// Maximal Correspondences that hold in all `samples` (PairState), best first.
GPtrArray *propose_correspondences(const SubtypeClaim *claim, const GPtrArray *samples,
                                   Budget *budget);
