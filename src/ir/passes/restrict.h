// Restricts a program to the *core* of the intermediate form, which is all that the prover reads.
//
// The core has references, bools, data, exceptions, and the mathematical integers with + - * / %.
// Any other statement becomes a STATEMENT_UNSUPPORTED, so it costs only the runs that come to it. A
// division gets a test of its divisor, so that arithmetic never faults.
#pragma once

#include "ir/claim.h"

void restrict_to_core(Program *program, SubtypeClaim *claim);
