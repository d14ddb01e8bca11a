// Finds instances of a rule, by counterexample-guided inductive synthesis (Solar-Lezama).
//
// Z3 fills the holes of a sketch so that the assumptions hold in some sample states. A second
// question looks for a state where they do not hold, which then becomes a sample.
#pragma once

#include "apps/refactor/holes.h"

// An instance that meets the assumptions in every state, or NULL if none was found.
Instance *instance_find(const Z3 *z3, const Rule *rule, SketchSize size, SynthesisGoal goal,
                        Budget *budget);
