// The rule that turns evidence into a verdict. Nothing else in tvla3 yields VERDICT_PROVED.
#pragma once

#include "base/verdict.h"
#include "engine/fixpoint.h"

// What speaks for a claim. From BASIS_FIXPOINT on it is a proof.
typedef enum Basis {
  BASIS_NONE,
  BASIS_TESTS,       // only tests were asked for, and they found nothing
  BASIS_FIXPOINT,    // of an abstraction that covers every run
  BASIS_SMT,         // Z3 has shown each step of an argument
  BASIS_STATE_SPACE, // every reachable state was visited
  BASIS_SAME_CODE,   // the sides are the same up to names, and any remainder is proved
  BASIS_PARTS,       // it follows from other claims, and the verdict of each is proved
} Basis;

static inline bool basis_is_proof(Basis basis) {
  return basis >= BASIS_FIXPOINT;
}

// All zeros is no evidence at all, and gives unknown.
typedef struct Evidence {
  bool counterexample; // a run that breaks the claim was replayed on the interpreter
  bool alarm;          // a classic analysis raised a message
  Basis basis;
  bool has_gap; // the basis leaves something open, such as a method that is never called
} Evidence;

Verdict decide_from_evidence(Evidence evidence);

// The verdict on a finished run of a classic analysis.
Verdict decide_analysis(const Fixpoint *fixpoint);

// How much is known of whether the replacement ends whenever the reference does.
typedef enum TerminationStatus {
  TERMINATION_UNCHECKED,
  TERMINATION_TESTED,
  TERMINATION_PROVED,
} TerminationStatus;
