// Compares the bodies of two functions, up to the names of all that they use.
#pragma once

#include "same/renaming.h"

typedef struct StatementPair {
  const Statement *statement[SIDE_COUNT];
} StatementPair;

// Whether the two take the same steps, once `names` has been extended to suit. It appends to
// `pairs` (StatementPair) the statements that stand for each other. Which functions those call, and
// which classes they create or test for, is left to the caller; so is undoing after a failure.
bool bodies_match(Renaming *names, const Function *super, const Function *sub, GArray *pairs);
