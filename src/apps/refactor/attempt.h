// One attempt to prove a rule: both programs, executed once, and a solver that can be asked about
// them under any subset of the assumptions.
//
// A subset is an array with a flag for each of Rule.assumptions.
#pragma once

#include "apps/refactor/induction.h"

typedef struct Attempt Attempt;

Attempt *attempt_new(const Z3 *z3, const Rule *rule, Alignment alignment, Budget *budget);
void attempt_free(Attempt *attempt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attempt, attempt_free)

// The ways to line up the rule's loops, the likeliest first. False past the last.
bool attempt_alignment(const Rule *rule, size_t index, Alignment *alignment);
// Whether trying all of them takes less time than a search for a counterexample.
bool attempt_is_cheap(const Rule *rule);

typedef enum ProofProgress {
  PROGRESS_NONE,
  PROGRESS_IF_BOTH_END, // proved, except that one program might end where the other does not
  PROGRESS_PROVED,
} ProofProgress;

ProofProgress attempt_prove(Attempt *attempt, const bool *assumed);

// Why the last call could not even decide its own question, or NULL.
const char *attempt_obstacle(const Attempt *attempt);
void attempt_proved_hints(const Attempt *attempt, bool *proved);

// Whether every run of %before is sure to fault.
bool attempt_always_faults(Attempt *attempt, const bool *assumed);

// After a proof: clears, from index `first` on and in order, each flag that it can do without.
void attempt_minimise(Attempt *attempt, bool *assumed, size_t first);

// An attempt that only looks for contradictions among the assumptions.
Attempt *attempt_new_for_contradictions(const Z3 *z3, const Rule *rule, Budget *budget);
// Whether no elements and start state meet the assumptions and the `require`s of %before.
bool attempt_is_contradictory(Attempt *attempt, const bool *assumed);
// The abstract sets in which the assumptions allow no location.
Region attempt_empty_sets(Attempt *attempt, const bool *assumed);
