// Recognises transitive closures, reflexive or not, and the predicates that store them.
#pragma once

#include "logic/formula.h"

// A path leads from `from` to `to`, and `step` relates the two ends of each of its steps.
typedef struct Closure {
  Variable from;
  Variable to;
  Variable step_from;
  Variable step_to;
  const Formula *step;
  bool reflexive; // the path may be empty
} Closure;

// Whether the formula is a TC, or the | of a TC and an equality between its end points.
bool closure_match(const Formula *formula, Closure *closure);

// The closure between two other variables.
const Formula *closure_between(Vocabulary *vocabulary, const Closure *closure, Variable from,
                               Variable to);

// A formula over the two ends of a step, such as the step itself, between two other variables.
const Formula *closure_step_between(Vocabulary *vocabulary, const Closure *closure,
                                    const Formula *formula, Variable from, Variable to);

// The binary predicate whose edges are the steps, forwards or backwards, or NO_PREDICATE.
size_t closure_edge_predicate(const Closure *closure);
