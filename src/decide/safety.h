// Decides whether a whole program is memory safe.
#pragma once

#include "decide/decide.h"
#include "prove/safety/safety_prover.h"
#include "search/program_search.h"

// It owns all that it points to, and must not outlive the program.
typedef struct SafetyOutcome {
  const SafetyClaim *claim;
  Verdict verdict;
  Basis basis;
  Exhaustion exhaustion;
  ProgramSearch *search; // the widest one, or the one that refutes; NULL if there was none
  SafetyProof *proof;    // NULL unless the prover ran
} SafetyOutcome;

SafetyOutcome *decide_safety(const Program *program, const SafetyClaim *claim,
                             const DecideOptions *options);
// The same for the one run that makes these choices (Value), each wrapped to its type.
SafetyOutcome *decide_safety_by_run(const Program *program, const SafetyClaim *claim,
                                    const GArray *choices);
void safety_outcome_free(SafetyOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SafetyOutcome, safety_outcome_free)
