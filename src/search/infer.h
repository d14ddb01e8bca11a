// Guesses from types and concrete runs. They are means of proof, and have to be proved.
#pragma once

#include "run/facts.h"
#include "run/problem.h"

// Correspondences (freed with the array) that held after every call of every run, best first.
// Each is maximal: no line can be added to it. Declared %field lines are part of each.
GPtrArray *infer_correspondences(const SubtypeProblem *problem, Budget *budget);

// Gives problem->guessed, which has no lines yet, the best that pair the nodes in the signatures.
// If there are none, it stays without.
void infer_lines_for_nodes(SubtypeProblem *problem, Budget *budget);

// The facts (Fact) that held in every state that Super was seen to reach alone.
GArray *infer_facts(const SubtypeProblem *problem, Budget *budget);
