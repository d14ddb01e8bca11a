// Loops whose code shows that they end, so that they need no rank in an analysis (ranks.h).
#pragma once

#include "prove/plan.h"

// Whether no run comes to this head again and again without leaving its loop. That is so if each
// round brings two ints nearer that must stay apart, or moves a pointer along a backbone that the
// loop does not change. The analysis of the plan must have raised no alarm.
bool loop_is_monotone(const Plan *plan, const Routine *routine, const Statement *head);
