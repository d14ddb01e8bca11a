// Judges a mutant of real code. The provers run without the search, which would find most flaws
// first and so hide theirs. What they prove is held against a deep search.
#pragma once

#include "ir/claim.h"

typedef struct MutantTally {
  size_t proved;
  size_t refuted;
  size_t unknown;
} MutantTally;

static inline const SubtypeClaim *first_subtype_claim(const Program *program) {
  return ((const Claim *)program->claims->pdata[0])->subtype;
}

// The effort that the mutants of this original get: enough to reach the plan that proves it. It is
// 0 if the original is not proved, with `max_effort` or, if that is 0, the default.
size_t mutant_effort(const Program *original, size_t max_effort);

// Returns what has gone wrong, for the caller to free; or NULL.
char *mutant_judge(const Program *mutant, size_t effort, MutantTally *tally);

// Prints the tallies, by the side that was changed. The test would mean nothing if the mutants were
// all harmless, or the prover proved none.
void assert_mutants_vary(const MutantTally tallies[SIDE_COUNT], size_t originals, size_t wanted);
