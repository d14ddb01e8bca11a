// Finds the operations of a %subtype claim that are the same code on both sides, up to names.
#pragma once

#include "same/edit.h"

typedef struct SameCode {
  // Its renaming includes the %field lines, so those hold of like states.
  Bisimulation *bisimulation;
  GPtrArray *operations; // Operation: those that are the same
  GPtrArray *edits;      // Edit: of some of the others (same/stretches.h)
  bool is_comparable;    // there are no new methods, and a renaming can include the lines
  bool is_whole;         // the claim follows from that alone
} SameCode;

// The claim must outlive it.
SameCode *same_code_find(const Program *program, const SubtypeClaim *claim);
// The same, for the program just as it is.
SameCode *same_code_compare(const Program *program, const SubtypeClaim *claim);
void same_code_free(SameCode *same);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SameCode, same_code_free)

bool same_code_has(const SameCode *same, const Operation *operation);

// NULL if it has none.
const Edit *same_code_edit(const SameCode *same, const Operation *operation);

// Record: the classes of the parameters and results that are not under test. The caller frees it.
GPtrArray *interface_foreign_classes(const Interface *interface);
