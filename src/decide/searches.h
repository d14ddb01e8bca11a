// The searches on a claim, and how they share the effort with its proof.
#pragma once

#include "decide/decide.h"

// While a proof runs, each search starts once the proof has done about as much work as that search
// will. So a proof that is quick never waits, and one that is not delays a finding only a few
// times.
typedef struct SearchPlan {
  Outcome *outcome; // gets the results
  const DecideOptions *options;
  uint64_t proof_work;
  size_t turns; // that were taken
} SearchPlan;

void searches_before_proof(SearchPlan *plan);
// For an Interlude, whose context is the plan.
bool searches_during_proof(void *plan, uint64_t work);
// Those that are still of use. `is_settled`: the claim is proved for one thread.
void searches_after_proof(SearchPlan *plan, bool is_settled);
