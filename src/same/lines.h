// The %field lines that say that two states are alike in the fields that matter.
#pragma once

#include "same/relevance.h"

// Whether lines can describe the states of this claim at all.
bool lines_suffice(const Program *program, const SubtypeClaim *claim);

// NULL if some renamed field that matters can have none. The caller frees them.
Correspondence *lines_find(const Program *program, const SubtypeClaim *claim, const SameCode *same,
                           const Relevance *relevance);
