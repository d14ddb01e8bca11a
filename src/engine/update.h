// The effect of an action on a structure: %new, %clone, the updates and %retain, in that order.
#pragma once

#include "engine/code.h"

// Works on the structure that the evaluator has loaded, with the variables of the precondition
// fixed. Returns a new structure with its changes noted, or NULL if it would be the same. The
// evaluator must be loaded again afterwards.
Structure *update_structure(const ActionCode *code, Evaluator *evaluator);

// The most nodes that a structure can have while the action updates it.
size_t update_most_nodes(const ActionCode *code, size_t node_count);

// Copying can double a structure at each step, which is too fast for the budget to notice. Returns
// NULL, or why the result might be too large; the caller frees it.
char *update_refusal(const ActionCode *code, const Structure *structure);
