// Proves that no run of a whole program faults or loses a block (doc/safety.md).
//
//   specialize.h   the program becomes a HeapProgram of steps on heap blocks
//   backbone.h     concrete runs tell which pointers are likely to form trees
//   encode.h       the heap program becomes a classic analysis, which the engine runs
#pragma once

#include "prove/prover.h"
#include "prove/safety/encode.h"
#include "prove/safety/specialize.h"

// The choices that one attempt makes. Every plan is sound.
typedef struct SafetyPlan {
  Specialization specialization;
  Sharpness sharpness;
  bool marks_recent;
  bool is_patient; // it has the higher limit on structures
  BackboneChoice backbone;
} SafetyPlan;

typedef struct SafetyProof {
  bool is_complete;
  SafetyPlan plan;
  // Each is NULL if the attempt did not get so far.
  HeapProgram *code;
  HeapEncoding encoding;
  Analysis *analysis;
  Fixpoint *fixpoint;
  // Unless it is complete:
  AlarmKind alarm; // ALARM_NONE if it grew too large, or was stopped
  char *reason;
  Location location; // or nowhere
} SafetyProof;

// Returns the complete proof, or else the attempt that says most.
SafetyProof *safety_prove(const Program *program, const Function *entry,
                          const ProverOptions *options);
void safety_proof_free(SafetyProof *proof);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SafetyProof, safety_proof_free)
