// Finds the operations of a %subtype claim that are the same code on both sides, up to names.
#pragma once

#include "same/bisimulation.h"

typedef struct SameCode {
  // Its renaming includes the %field lines, so those hold of like states.
  Bisimulation *bisimulation;
  GPtrArray *operations; // Operation: those that are the same
  bool is_whole;         // the claim follows from that alone
} SameCode;

// The claim must outlive it.
SameCode *same_code_find(const Program *program, const SubtypeClaim *claim);
void same_code_free(SameCode *same);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SameCode, same_code_free)

bool same_code_has(const SameCode *same, const Operation *operation);

// Record: the classes of the parameters and results that are not under test. The caller frees it.
GPtrArray *interface_foreign_classes(const Interface *interface);
