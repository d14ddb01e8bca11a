// Compares the code of two functions, up to the names of all that it uses.
//
// Each comparison extends `names` and `locals` to suit, and appends to `pairs` the statements that
// stand for each other. Which functions those call, and which classes they create or test for, is
// left to the caller; so is undoing after a failure.
#pragma once

#include "same/renaming.h"

typedef struct StatementPair {
  const Statement *statement[SIDE_COUNT];
} StatementPair;

typedef struct CodeComparison {
  const Function *function[SIDE_COUNT];
  Renaming *names;
  Renaming *locals;
  GArray *pairs; // StatementPair
} CodeComparison;

// Pairs the receivers and the parameters.
bool signatures_match(const CodeComparison *comparison);

// Whether the two statements do the same. Where they jump to is not compared.
bool steps_match(const CodeComparison *comparison, StatementPair steps);

// Whether the functions take the same steps from these statements to their ends.
bool tails_match(const CodeComparison *comparison, StatementPair starts);
