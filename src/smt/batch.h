// Evaluates terms for many values of their constants at once, without Z3.
//
// Ints wrap around at 32 bits, so a result is a hint to be confirmed, never a proof.
#pragma once

#include "smt/terms.h"

enum { BATCH_LANES = 32 };

// The values of one term, side by side. A bool is 0 or 1.
typedef struct BatchValues {
  int32_t lane[BATCH_LANES];
} BatchValues;

typedef struct Batch Batch;

Batch *batch_new(const Z3 *z3);
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

// Returns the gate for a term that the functions of terms.h built. That of a constant is an input.
size_t batch_add(Batch *batch, Term term);
size_t batch_size(const Batch *batch);

// The values of all gates, good until the next batch_add. The caller sets those of the inputs.
BatchValues *batch_values(Batch *batch);
void batch_evaluate(Batch *batch);
