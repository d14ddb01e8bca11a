// The meaning of assumptions and hints, as terms.
#pragma once

#include "symbolic/rules/semantics.h"

// The state that a condition speaks of.
typedef struct Scene {
  const Store *store;
  Names names;
  // For the hints of a loop.
  Term running;
  const Store *old;          // where the loop was entered
  const struct Scene *after; // the other loop of a %couple
} Scene;

// NULL if the condition uses a local that the scene lacks.
Term condition_term(Semantics *semantics, const Scene *scene, const Expr *expr);
