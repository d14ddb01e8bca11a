// Shows that Sub ends whenever Super does. The absence of alarms says nothing of that: a run that
// never ends comes to no check.
#pragma once

#include "prove/proof.h"

// Changes the status of a proof without alarms to PROOF_MAY_NOT_END, unless it can show that. This
// may take further analyses, for which the other arguments are those of proof_attempt. Returns how
// many structures that took.
size_t termination_demand(Proof *proof, const GArray *facts, const FixpointOptions *options);
