// A %subtype claim made ready for the search and the provers.
#pragma once

#include "base/budget.h"
#include "run/heap.h"

typedef struct SubtypeProblem SubtypeProblem;

// search/prepare.h makes one.
struct SubtypeProblem {
  const Program *program;
  const SubtypeClaim *claim;
  const Interface *interface; // the claim's
  bool *super_may_require;    // by Interface.methods: Super's method can reach a `require`
  GArray *constants;          // Value: the ints that the classes mention, by rising magnitude
  bool orders_data;
  // Not NULL if the client passes or gets nodes, and the user gave no %field lines. It is then
  // `claim`: a shallow copy of the user's, with lines that concrete runs suggest. A proof is of
  // that claim, but a refutation does not rest on the lines (run/handles.h).
  SubtypeClaim *guessed;
  bool may_have_sentinels; // there is such a guess, and a constructor allocates nodes
  bool adoptable;          // the %field lines determine all of Super's state
  GArray *facts;           // Fact (run/facts.h): what a new method must keep
  // Called before facts[index] refutes anything. It sets the fact's standing, or it finds that the
  // fact does not hold of Super, removes it, and returns false.
  bool (*challenge)(const SubtypeProblem *problem, size_t index);
  Budget *budget; // for that
};
