// Convex polyhedra as descriptions of sets of integer points (Cousot and Halbwachs, "Automatic
// discovery of linear restraints among variables of a program", POPL 1978).
//
// A polyhedron lists only the dimensions that it constrains, and never changes. Its coefficients
// have 64 bits. Where they would overflow, a result has more points than it should, never fewer,
// and a test says false.
#pragma once

#include "numeric/affine.h"

typedef struct Polyhedron Polyhedron;

// The dimension `from` gets the number `to`; with NO_DIMENSION it is projected away.
typedef struct DimensionChange {
  Dimension from;
  Dimension to;
} DimensionChange;

// The integer solutions of a system of LinearConstraint, after the changes, which all happen at
// once and must not give two dimensions one number.
Polyhedron *polyhedron_new(const GArray *system, const DimensionChange *changes, size_t count);
void polyhedron_free(Polyhedron *polyhedron);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Polyhedron, polyhedron_free)

// A new system of LinearConstraint, with the equalities first.
GArray *polyhedron_constraints(const Polyhedron *polyhedron);

// By their constraints, which are kept in a normal form.
bool polyhedron_equal(const Polyhedron *a, const Polyhedron *b);
uint64_t polyhedron_hash(const Polyhedron *polyhedron);

// An empty set of integer points may go unnoticed, if there are fractions that satisfy all the
// constraints. The same holds for the other two tests.
bool polyhedron_is_empty(const Polyhedron *polyhedron);
bool polyhedron_entails(const Polyhedron *polyhedron, const LinearConstraint *constraint);
bool polyhedron_contains(const Polyhedron *outer, const Polyhedron *inner);

// The array of Dimension, in rising order, that its constraints mention.
const GArray *polyhedron_dimensions(const Polyhedron *polyhedron);
bool polyhedron_constrains(const Polyhedron *polyhedron, Dimension dimension);

// The least polyhedron that contains both.
Polyhedron *polyhedron_hull(const Polyhedron *a, const Polyhedron *b);

// A polyhedron that contains `larger`, which must contain `old`. It satisfies those of the
// `thresholds`, a system of LinearConstraint, that `larger` does. If all thresholds come from one
// finite set, a polyhedron can be widened only finitely often.
Polyhedron *polyhedron_widen(const Polyhedron *old, const Polyhedron *larger,
                             const GArray *thresholds);
