// A normal form for the constraints of a polyhedron. Column 0 of a row is its constant.
#pragma once

#include "numeric/cone.h"

// Takes constraints that have a solution and of which none is redundant. Solves each equality for
// one column, removes that column from all other rows, and sorts the inequalities. Barring
// overflow, which loses a row, the outcome depends only on the set of solutions.
void constraints_normalise(Cone *constraints);

// Tightens constraints without losing an integer solution: 2x >= 1 becomes x >= 1, and 2x = 1
// becomes false. Returns whether any changed.
bool constraints_round(Cone *constraints);
