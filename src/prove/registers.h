// Gives every variable and field its predicate.
//
// Locals that are never live together share a predicate, as they would share a register: the
// vocabulary then grows with the largest method and not with the number of methods.
#pragma once

#include "prove/model.h"

void registers_assign(Model *model);
