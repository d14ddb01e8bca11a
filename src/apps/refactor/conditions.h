// The meaning of assumptions and hints, as terms.
#pragma once

#include "apps/refactor/semantics.h"

// The state that a condition speaks of.
typedef struct ConditionScope {
  const Store *store;
  Names names;
  // For the hints of a loop.
  Term running;
  const Store *old;                   // where the loop was entered
  const struct ConditionScope *after; // the other loop of a %couple
} ConditionScope;

// NULL if the condition uses a local that the scope lacks.
Term condition_term(Semantics *semantics, const ConditionScope *scope, const Expr *expr);
