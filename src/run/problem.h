// A %subtype claim made ready for the search and the provers.
#pragma once

#include "base/budget.h"
#include "run/heap.h"

typedef struct SubtypeProblem {
  const Program *program;
  const SubtypeClaim *claim;
  const Interface *interface; // the claim's
  bool *super_may_require;    // by Interface.methods: Super's method can reach a `require`
  GArray *constants;          // Value: the ints that the classes mention, by rising magnitude
  bool orders_data;
  bool adoptable; // the %field lines determine all of Super's state
  // Fact (run/facts.h): what a new method must keep; empty if there is none. A search may remove
  // one that turns out not to hold of Super (search/challenge.h).
  GArray *facts;
  Budget *budget; // for that
} SubtypeProblem;

// The problem must outlive every sequence, replay and result made from it. If the claim has new
// methods and %field lines, this runs Super for a moment to learn its facts.
SubtypeProblem *problem_new(const Program *program, const SubtypeClaim *claim, Budget *budget);
void problem_free(SubtypeProblem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SubtypeProblem, problem_free)
