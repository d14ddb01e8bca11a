// Decides whether an instance is one that the rule speaks of.
#pragma once

#include "apps/refactor/sketch.h"
#include "smt/solver.h"

typedef struct InstanceVerifier InstanceVerifier;

// For any instance of the sketch.
InstanceVerifier *verifier_new(const Z3 *z3, const Sketch *sketch, Budget *budget);
void verifier_free(InstanceVerifier *verifier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InstanceVerifier, verifier_free)

// Whether the instance breaks an assumption about elements in some state. If so, `state` gets the
// values of its places, which are small if possible.
Answer verifier_find_breach(InstanceVerifier *verifier, const Instance *instance, int64_t *state);

// Whether the instance, with its start state, keeps to the frames and meets all assumptions.
bool verifier_accepts(InstanceVerifier *verifier, const Instance *instance);
