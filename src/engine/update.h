// The effect of an action on a structure: %new, %clone, the updates and %retain, in that order.
#pragma once

#include "engine/code.h"

// Works on the structure that the evaluator has loaded, with the variables of the precondition
// fixed. Returns a new structure with its changes noted, or NULL if it would be the same. The
// evaluator must be loaded again afterwards.
Structure *update_structure(const ActionCode *code, Evaluator *evaluator);
