// The constraints that follow from the properties and the definitions of predicates.
#pragma once

#include "engine/analysis.h"

// Adds them to the analysis, once all its predicates are declared. Without `automatic`, which is
// TVLA's -noautomatic, adds only those that relate `acyclic` and `uniquePerCC` to a closure.
void derive_constraints(Analysis *analysis, bool automatic);

// Where a constraint comes from, such as "the property `function` of n", "the definition of is[n]"
// or "a written rule". The caller frees it.
char *constraint_describe_origin(const Vocabulary *vocabulary, const Constraint *constraint);
