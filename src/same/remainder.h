// What is left to prove of a claim when some of its operations are the same code on both sides.
#pragma once

#include "ir/copy.h"
#include "same/same_code.h"

// A smaller claim that implies this one, or NULL. The program must outlive it.
ProgramCopy *remainder_new(const Program *program, const SubtypeClaim *claim, const SameCode *same);

// How many statements the client can make the two sides run.
size_t claim_code_size(const SubtypeClaim *claim);
