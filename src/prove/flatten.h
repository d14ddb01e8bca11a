// Inlines a method and all that it calls into one Routine.
#pragma once

#include "prove/model.h"

// The model owns the result. Constructors must be flattened before methods.
Routine *flatten_scenario(Model *model, const CallCase *scenario, Side side);
Routine *flatten_relation(Model *model, const Relation *relation);
