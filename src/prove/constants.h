// Int constants that meet the ints in nodes.
//
// Those ints are data, and data has no constants but null, which stands for 0. So any other constant
// becomes one more argument of the call. That covers more runs than there are, and keeps what a
// proof needs: both sides use the same value.
#pragma once

#include "prove/model.h"

// Replaces such constants, and adds them to the parameters of both routines of their scenario.
void constants_pass_as_arguments(Model *model);

// The argument that a comparison uses in place of null. Every scenario that compares ints as data
// has it.
const Slot *constants_zero(const Routine *routine);
