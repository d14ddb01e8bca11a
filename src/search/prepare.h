// Makes a %subtype claim ready for the search and the provers.
#pragma once

#include "run/problem.h"

// The problem must outlive every sequence, replay and result made from it. If the claim has new
// methods and %field lines, this runs Super for a moment to learn its facts.
SubtypeProblem *problem_new(const Program *program, const SubtypeClaim *claim, Budget *budget);
void problem_free(SubtypeProblem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SubtypeProblem, problem_free)
