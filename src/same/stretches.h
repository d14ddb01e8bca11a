// Finds the stretches of the same code within the operations that differ.
#pragma once

#include "same/same_code.h"

// Which are looked for. Each choice may leave less to prove than the one before it, but asks more
// of the edits.
typedef enum Stretches {
  STRETCHES_NONE,
  STRETCHES_BEFORE, // the steps before an edit (same/edit.h)
  STRETCHES_AROUND, // also those after it (same/checkpoint.h)
} Stretches;

// Adds Edits and operations to `same`. It changes the program, but not what the operations do.
void stretches_find(Program *program, SubtypeClaim *claim, SameCode *same, Stretches stretches);
