// A %subtype claim made ready for the search and the provers.
#pragma once

#include "base/budget.h"
#include "run/facts.h"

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
  bool holds_nodes;        // the client has just the nodes that calls return (run/held_nodes.h)
  bool super_locks;        // so it is meant for threads
  bool new_methods_write;  // so they may make a state that Super alone does not reach
  bool adoptable;          // the %field lines determine all of Super's state
  GArray *facts;  // Fact: those that held in the tests of Super, which a new method must keep
  Fact *totality; // by Interface.methods: its FACT_TOTAL
  // Whether it can prove the fact of Super (decide/facts.h). While it is NULL, no fact refutes.
  bool (*prove_fact)(const SubtypeProblem *problem, const Fact *fact);
  Budget *budget;   // for that
  const Fact *goal; // in a claim that serves only to prove a fact, that fact; or NULL
};

// Whether a proof may leave out the runs in which Super faults or hangs in this operation.
static inline bool problem_excuses_faults(const SubtypeProblem *problem,
                                          const Operation *operation) {
  if (problem->interface->is_alone)
    return false;
  if (problem->goal)
    return problem->goal->method != operation->method[SIDE_SUPER];
  return operation->constructor || !problem->new_methods_write;
}
