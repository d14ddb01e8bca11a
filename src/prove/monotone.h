// Loops whose code shows that they end, so that they need no rank in an analysis (ranks.h).
#pragma once

#include "engine/cycles.h"
#include "prove/plan.h"

// Whether no run comes to this head again and again without leaving its loop. That is so if each
// round brings two ints nearer that must stay apart, or moves a pointer along a backbone that the
// loop does not change. The analysis of the plan must have raised no alarm.
bool loop_is_monotone(const Plan *plan, const Routine *routine, const Statement *head);

// ---- For the other loops, a rank that costs no predicate: how far a pointer is from the end of
// the backbone, at the head.

// Whether some round lowers such a rank, and changes no link of the backbone.
bool loop_may_descend(const Plan *plan, const Routine *routine, const Statement *head);

// What the step from `done` to `next` does to the rank of this local. `done` is in the loop.
RankChange loop_distance_change(const Plan *plan, const Routine *routine, const Statement *head,
                                size_t local, const Statement *done, const Statement *next);
