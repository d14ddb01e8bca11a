// Finds instances of a rule, by counterexample-guided inductive synthesis (Solar-Lezama).
//
// Z3 fills the holes of a sketch so that the assumptions hold in some sample states. A second
// question looks for a state where they do not hold, which then becomes a sample.
#pragma once

#include "base/budget.h"
#include "symbolic/rules/sketch.h"
#include "symbolic/z3_loader.h"

// What the start state must lead to. It always passes the `require`s of %before.
typedef enum Goal {
  GOAL_DIFFERENCE, // the programs differ; the instance is then made as plain as possible
  GOAL_END,        // both end within the sketch's rounds
  GOAL_ANY_RUN,
} Goal;

// An instance that meets the assumptions in every state, or NULL if none was found.
Instance *instance_find(const Z3 *z3, const Rule *rule, SketchSize size, Goal goal, Budget *budget);

// Tests many instances of one sketch.
typedef struct Inspector Inspector;

Inspector *inspector_new(const Z3 *z3, const Sketch *sketch);
void inspector_free(Inspector *inspector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inspector, inspector_free)

// Whether the instance, with its start state, keeps to the frames and meets the assumptions.
bool inspector_accepts(Inspector *inspector, const Instance *instance);
