// Where the two sides of an operation part, and where they may meet again.
//
// From like states and with like arguments, both sides take the same steps until they come to two
// statements that differ. All that can run from there on is the *edit*. What runs only before it is
// the same code, and needs no more of a proof than a whole operation that is.
#pragma once

#include "same/bisimulation.h"

typedef struct Edit {
  const Operation *operation;
  bool *has[SIDE_COUNT]; // by statement: whether it is part of the edit
  size_t size;           // how many are, on both sides
  Renaming *locals;      // partners are alike when the edit begins
  GArray *common;        // StatementPair: the steps that the sides may take before that
} Edit;

// Extends the bisimulation by the common steps. NULL if the signatures differ. With an `end`, the
// edit is only what can run before a side comes to its statement of that pair.
Edit *edit_find(Bisimulation *bisimulation, const Operation *operation, const StatementPair *end);
void edit_free(Edit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edit, edit_free)

// Finds an end that leaves little of the edit, and from which on the sides are the same code again.
bool edit_find_end(Bisimulation *bisimulation, const Edit *edit, StatementPair *end);

// Whether a statement of the edit assigns this local.
bool edit_assigns(const Edit *edit, Side side, size_t local);

// Field: those of Super that the common steps may set in a node that they have created. The caller
// frees the array.
GPtrArray *edit_fresh_fields(const Bisimulation *bisimulation, const Edit *edit);
