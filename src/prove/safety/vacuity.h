// A proof may assume that a count of blocks does not overflow. A loop such as
//
//   for (int i = 1; i; i++) list = push(list);
//
// breaks that assumption in every run. The analysis then finds that the loop never ends, and checks
// nothing behind it, so its proof says nothing.
#pragma once

#include "engine/fixpoint.h"
#include "prove/safety/encode.h"

// If the analysis makes that assumption: an allocation after which it finds no end of the run,
// although `main` has a return there, or every path goes on allocating. Otherwise NULL.
const Statement *vacuity_find_endless_allocation(const HeapEncoding *encoding,
                                                 const Fixpoint *fixpoint);
