// Ranks (engine/cycles.h) in a generated analysis. They only watch: no action of a rank blocks a
// run, raises a message or changes what the program sees.
#pragma once

#include "engine/cycles.h"
#include "prove/lowering.h"

// An edge along which the rank of this name falls or may rise. `body` is as for script_action. No
// other edge may raise the rank.
Point ranks_edge(Script *script, Point from, RankChange change, const char *rank, const char *body);

// What an action does, and in `rank` to which; that is left alone if all of them stay.
RankChange ranks_change(const Action *action, const char **rank);

// Declares the predicates for the plan's ranked loops.
void ranks_declare(Lowering *lowering);

// A routine has gone from `done` to `next`; at its start, `done` is NULL. `needs_rank` is false if
// the other side is about to take a turn that vouches for this round.
Point ranks_follow(Lowering *lowering, Point from, const Routine *routine, const Statement *done,
                   const Statement *next, bool needs_rank);
