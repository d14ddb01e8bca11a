// The passes that stand between a program as it was written and the prover.
//
// A pass changes a program and its one claim in place, so it is given a copy (ir/copy.h). The
// interpreter can run what it leaves. A sequence of calls then has the outcome that it had before,
// or else comes to a STATEMENT_UNSUPPORTED.
#pragma once

#include "ir/claim.h"

typedef struct Pass {
  const char *name;
  void (*run)(Program *program, SubtypeClaim *claim);
} Pass;

// A table of passes lists them in order, and ends with one that has no name.

// These are for a program whose records have layouts. They leave records, references and integers.
extern const Pass memory_passes[];

// These do the same for a program that is dynamically typed.
extern const Pass object_passes[];

// These make each function that the claim names into one graph over nodes and plain values.
extern const Pass core_passes[];

void passes_run(const Pass *passes, Program *program, SubtypeClaim *claim);

// The functions that the client or a check calls: those of each operation and each %relation. The
// caller frees the array.
GPtrArray *claim_entry_functions(const SubtypeClaim *claim);
