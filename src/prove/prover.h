// Proves a %subtype claim by trying plans in a fixed order. Effort is counted in structures, so the
// outcome does not depend on the speed of the machine.
#pragma once

#include "prove/proof.h"

typedef struct ProverOptions {
  EncodingKind encoding;
  Budget *budget;
  const Interlude *interlude; // or NULL
  size_t max_structures;      // for one attempt; 0: the default
  size_t max_effort;          // for all attempts, in the units of Proof.effort; 0: the default
  size_t threads;
  bool time_phases;
  void (*progress)(const Progress *progress, void *data);
  void *progress_data;
  GString *log; // if not NULL, gets a line on each attempt
} ProverOptions;

// Returns the first complete proof, or else the attempt that got furthest. The problem must
// outlive it.
Proof *prover_prove(const SubtypeProblem *problem, const ProverOptions *options);
