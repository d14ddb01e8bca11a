// Int constants that the abstraction has no value for become variables that both sides read. That
// covers more runs than there are, and keeps what a proof needs: both sides use the same value.
//
// The ints in nodes are data, and data has no constant but null, which stands for 0. Any other
// constant that meets them is one more argument of the call.
#pragma once

#include "prove/model.h"

// Replaces the constants. An argument joins the parameters of both routines of its call case.
void constants_replace(Model *model);

// The argument that a comparison uses in place of null. Every call case that compares ints as data
// has it.
const ProgramVariable *constants_zero(const Routine *routine);
