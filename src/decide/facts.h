// Proves facts of a supertype alone, so that a claim can be refuted where a new method breaks one.
#pragma once

#include "search/prepare.h"

// As problem_new, but with a prover for its facts.
SubtypeProblem *problem_new_with_prover(const Program *program, const SubtypeClaim *claim,
                                        Budget *budget);
