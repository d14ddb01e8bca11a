// Coerce: sharpens a structure by the constraints, or finds that it stands for no heap at all
// (Sagiv, Reps and Wilhelm, TOPLAS 2002).
#pragma once

#include "engine/analysis.h"
#include "logic/evaluator.h"

// The compiled constraints of an analysis. Immutable, so threads may share them.
typedef struct Rules Rules;

Rules *rules_new(Compiler *compiler, const GPtrArray *constraints);
void rules_free(Rules *rules);

typedef enum CoerceScope {
  COERCE_ALL,
  COERCE_CHANGES, // the structure was coerced before the changes that it has noted
} CoerceScope;

// Returns a constraint that the structure breaches, or NULL. Forgets the structure's changes. Adds
// the constraints that changed a value to `sharpened_by`, unless that is NULL.
const Constraint *coerce(const Rules *rules, Evaluator *evaluator, Structure *structure,
                         CoerceScope scope, GPtrArray *sharpened_by);
