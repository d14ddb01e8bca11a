// The alternatives among which the prover searches for a plan. Each list is in the order of trying.
#pragma once

#include "prove/plan.h"

// Plans with this correspondence that differ in their backbones, and have only the features that
// nearly every such claim needs. They have no schedules yet.
GArray *candidate_backbones(const Model *model, EncodingKind encoding);

// The Plans for a Sub that looks its keys up in an *index*: a list that the correspondence does not
// pair with any of Super's. They are for the fused encoding.
GArray *candidate_indexes(const Model *model);

// Schedules: at least one.
GArray *candidate_schedules(const Plan *plan, const CallCase *call_case);
