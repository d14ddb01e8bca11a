// Ranks (engine/cycles.h) in a generated analysis. They only watch: no action of a rank blocks a
// run, raises a message or changes what the program sees.
#pragma once

#include "prove/lowering.h"

// Declares the predicates for the plan's ranked loops.
void ranks_declare(Lowering *lowering);

// A routine has gone from `done` to `next`; at its start, `done` is NULL. `needs_rank` is false if
// the other side is about to take a turn that vouches for this round.
Point ranks_follow(Lowering *lowering, Point from, const Routine *routine, const Statement *done,
                   const Statement *next, bool needs_rank);
