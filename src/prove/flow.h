// The ControlFacts of a routine: what is live, what can follow, and where the loops are.
#pragma once

#include "prove/routine.h"

// The function must not change afterwards.
void flow_describe(Routine *routine);
void flow_clear(Routine *routine);
