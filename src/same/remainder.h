// What is left to prove of a claim when some of its code is the same on both sides.
#pragma once

#include "ir/copy.h"
#include "ir/passes/passes.h"
#include "same/stretches.h"

typedef struct Remainder {
  ProgramCopy *prepared; // the whole program, in the form in which its sides were compared
  ProgramCopy *copy;     // with a claim that implies the original one
  const Pass *passes;    // those of the memory passes that it has yet to go through
  size_t size;           // how many statements the client can make the two sides run
  size_t original_size;  // the same of the whole
  size_t stretched;      // how many statements it leaves out of the operations that differ
} Remainder;

// NULL if there is none that leaves anything out. The program must outlive it.
Remainder *remainder_new(const Program *program, const SubtypeClaim *claim, Stretches stretches);
void remainder_free(Remainder *remainder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Remainder, remainder_free)
