// The ints of an analysis, and the polyhedra of its structures. For the files of this folder.
//
// Few polyhedra serve many structures, so each exists once, and the result of each operation is
// remembered. Operations are functions of their arguments alone, so it does not matter which thread
// comes first.
#pragma once

#include "logic/planes.h"
#include "numeric/numbers.h"
#include "numeric/polyhedron.h"

// Above the sizes of nodes: the new value in an assignment, and the parts in a reshape.
#define FIRST_TEMPORARY (2 * FIRST_SIZE)

struct NumericDomain {
  GPtrArray *names; // by int
  GHashTable *int_by_name;
  const Polyhedron *unconstrained;
  GMutex lock; // of the two tables
  GHashTable *polyhedra;
  GHashTable *results;
};

// The polyhedron of a structure, as it is stored.
static inline const Polyhedron *stored_numbers(const Structure *structure) {
  return structure->numbers ? structure->numbers : structure->layout->domain->unconstrained;
}

// Takes a polyhedron, and returns the equal one that the domain owns.
const Polyhedron *domain_intern(NumericDomain *domain, Polyhedron *polyhedron);

// An operation returns a new polyhedron, or NULL for its operand. Its other arguments are words.
typedef Polyhedron *PolyhedronOperation(const Polyhedron *operand, const int64_t *words,
                                        size_t count);

const Polyhedron *domain_apply(NumericDomain *domain, PolyhedronOperation *operation,
                               const Polyhedron *operand, const int64_t *words, size_t count);
