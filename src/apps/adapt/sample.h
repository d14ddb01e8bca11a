// One call that an adapter's method has to get right.
#pragma once

#include "apps/adapt/coupling.h"

// Instead of a variable, for the object that a method returns.
#define RETURNS_NULL NO_INDEX
#define RETURNS_FRESH (NO_INDEX - 1)

// Samples are shared, so they are allocated with g_rc_box_new0.
typedef struct Sample {
  Heap *heap; // of the new class, before the call
  Value variables[1 + ADAPT_MAX_PARAMETERS];

  // What the old class did:
  bool throws;
  Value value;                                   // the exception, or a result that is no object
  size_t returned;                               // the variable that holds an object result
  AbstractValue views[1 + ADAPT_MAX_PARAMETERS]; // afterwards, of the variables with objects
  AbstractValue fresh;

  size_t script; // which one leads here, and in how many calls
  size_t position;
} Sample;

void sample_unref(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_unref)

// A method of the old class, under one coupling.
typedef struct MethodGoal {
  AdaptTask *task;
  const Coupling *coupling;
  const Function *method;
} MethodGoal;

// Whether the client's objects are in the states that the call must leave them in.
bool sample_is_settled(const MethodGoal *goal, const Sample *sample, Heap *heap,
                       const Value *variables);

// Whether a variable, or null for NO_INDEX, is the object to return.
bool sample_returns(const MethodGoal *goal, const Sample *sample, Heap *heap,
                    const Value *variables, size_t variable);

// Runs the body on a copy of the sample's state in `heap` and `variables`. `end` may be NULL.
bool sample_passes(const MethodGoal *goal, const Sample *sample, const GArray *body, Heap *heap,
                   Value *variables, CallEnd *end);
