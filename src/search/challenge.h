// Puts a fact to a hard test, before a claim is refuted because a new method breaks it.
#pragma once

#include "run/facts.h"
#include "run/problem.h"

// Looks for a run of Super alone that breaks problem->facts[index], unless that has been done. If
// there is one, the fact is removed and the result is false. Otherwise its standing is set.
bool challenge_fact(const SubtypeProblem *problem, size_t index);
