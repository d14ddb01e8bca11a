// Runs the same random calls before and after a pass, and fails the test if they do not end alike.
#pragma once

#include "ir/copy.h"
#include "ir/passes/passes.h"
#include "search/prepare.h"

typedef struct RunCounts {
  size_t compared;    // calls
  size_t unsupported; // of those, after a pass
} RunCounts;

// Runs a table of passes on the copy, and compares it with the original after each.
void compare_passes(const char *name, const SubtypeProblem *original, const Pass *passes,
                    const ProgramCopy *copy, RunCounts *counts);
