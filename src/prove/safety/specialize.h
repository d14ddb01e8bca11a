// Turns a whole program into a HeapProgram, by polyvariant specialization (Jones, Gomard and
// Sestoft, "Partial Evaluation and Automatic Program Generation"): it runs the program on
// KnownValues, and writes a step wherever only the heap can tell what happens.
#pragma once

#include "base/budget.h"
#include "ir/program.h"
#include "prove/safety/heap_program.h"

typedef struct Specialization {
  size_t unrolling; // an int that has more values than this at the head of a loop may have any
  bool counts;      // such ints are related to each other, and to the numbers of blocks
  bool keeps_dead;  // a variable that is never read again still counts as reaching its block
} Specialization;

// `entry` takes no arguments. NULL if the heap program grows too large, or the budget runs out.
HeapProgram *specialize(const Program *program, const Function *entry, Specialization options,
                        Budget *budget);
