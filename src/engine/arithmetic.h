// The numeric statements of actions.
#pragma once

#include "engine/code.h"

// Runs the statements on the structure that the evaluator has loaded, with the variables of the
// precondition fixed. Returns a copy with the new numbers, which may be empty.
Structure *arithmetic_run(const ActionCode *code, Evaluator *evaluator);

// The bounds that widening tries, as a sorted array of int64_t: the analysis's own, and the numbers
// within 1 of 0 and of each constant that an action compares an int with.
GArray *thresholds_new(const Analysis *analysis);
