// How an action changes the value of a formula. Like updates, all the formulas here are read in the
// state before the action, to which %new and %clone have already added their nodes.
#pragma once

#include "engine/analysis.h"
#include "logic/closure.h"
#include "tvp/derive/simplify.h"

typedef struct Delta {
  const Formula *gain; // the formula turns true
  const Formula *loss; // it turns false
} Delta;

// The next value of a predicate, over distinct variables.
typedef struct NextValue {
  Variable *arguments;
  const Formula *value; // NULL if it stays as it is
} NextValue;

// What is known about one action.
typedef struct Effect {
  Simplifier *simplifier;
  const Action *action;
  NextValue *next;      // by predicate
  GHashTable *deltas;   // remembered results, from Formula to Delta
  size_t several_edges; // the last `acyclic` predicate seen to change so, or NO_PREDICATE
} Effect;

Effect *effect_new(Simplifier *simplifier, const Action *action);
void effect_free(Effect *effect);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Effect, effect_free)

// Must come before any question about a formula that mentions the predicate.
void effect_set_next(Effect *effect, size_t predicate, const Variable *arguments,
                     const Formula *value);

// No variable that the formula binds may be free in the action's precondition.
Delta effect_delta(Effect *effect, const Formula *formula);

// Its value after the action.
const Formula *effect_future(Effect *effect, const Formula *formula);

// For the definition of a predicate, over `predicate->parameters`. If it is a quantifier or a
// closure, the gain may hold where it was true already, and the loss where it was false.
Delta effect_definition_delta(Effect *effect, const Predicate *predicate);

// closure_delta.c: how an action changes a transitive closure.

// `defined` is the predicate whose whole definition the closure is, or NULL. The gain may hold
// where there was a path already, and the loss where there was none.
Delta closure_delta(Effect *effect, const Closure *closure, const Predicate *defined);

// edge_change.c: actions that only add, or only remove, edges of an `acyclic` predicate at a node.

typedef enum EdgeChange { EDGE_ADDED, EDGE_REMOVED, EDGES_CHANGED_OTHERWISE } EdgeChange;

// With the first two answers, all the edges concerned share their source or their target; usually
// there is just one. `edge` is a binary atom over two variables.
EdgeChange edge_change(Effect *effect, const Formula *edge);
