// Decides whether an instance is one that the rule speaks of.
#pragma once

#include "apps/refactor/sketch.h"
#include "smt/solver.h"

typedef struct Inspector Inspector;

// For any instance of the sketch.
Inspector *inspector_new(const Z3 *z3, const Sketch *sketch, Budget *budget);
void inspector_free(Inspector *inspector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inspector, inspector_free)

// Whether the instance breaks an assumption about elements in some state. If so, `state` gets the
// values of its places, which are small if possible.
Answer inspector_find_breach(Inspector *inspector, const Instance *instance, int64_t *state);

// Whether the instance, with its start state, keeps to the frames and meets all assumptions.
bool inspector_accepts(Inspector *inspector, const Instance *instance);
