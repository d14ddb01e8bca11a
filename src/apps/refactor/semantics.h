// Symbolic states, and the two readings of a rule's abstract parts.
//
// The executor and the evaluator of conditions know the class language. What an abstract set,
// an abstract element or a loop means they leave to a Semantics. In the semantics of proofs
// (opaque.c) those are unknown functions; in that of instances (holes.c), small programs with
// holes.
#pragma once

#include "apps/refactor/completion.h"
#include "front/paired/rule.h"
#include "smt/solver.h"

// The slots are the rule's variables, then the cells, which stand for all other locations, then
// the locals. Variables and cells are the places: they alone belong to sets.
typedef struct Store {
  Term reached; // when execution is here
  Term payload; // the exception or the result, as an int
  size_t count;
  Term slots[];
} Store;

// All paths through some code as one. Exactly one of `is` holds.
typedef struct MergedState {
  Store *store;
  Term is[COMPLETION_COUNT];
} MergedState;

// What an element does when the places hold given values.
typedef struct ElementEffect {
  Term is[ELEMENT_COMPLETIONS];
  Term result;    // that a statement returns
  Term exception; // an index in Rule.exceptions, or any other number for another one
  Term value;     // of an expression
  Term *writes;   // by place: whether it assigns it
  Term *after;    // by place: the value afterwards
} ElementEffect;

typedef struct Semantics Semantics;
typedef struct Executor Executor;

struct Semantics {
  const Z3 *z3;
  const Rule *rule;
  size_t place_count;
  size_t recursions;   // how often a helper may call itself
  GPtrArray *memory;   // everything that semantics_allocate gave out
  size_t work;         // about the number of terms built
  const char *gave_up; // why the terms are useless, or NULL

  Term (*is_member)(Semantics *semantics, size_t set, size_t place);
  const ElementEffect *(*effect_of)(Semantics *semantics, size_t element, const Term *view);
  // A condition that implies that `claim`, which is about the cells, holds of all locations.
  Term (*everywhere)(Semantics *semantics, Term claim);
  // Runs the loop from `start` until it is no longer COMPLETION_RUNNING.
  MergedState (*run_loop)(Semantics *semantics, Executor *executor, const Stmt *loop,
                          MergedState start);
};

// Zeroed memory that lives as long as the semantics.
void *semantics_allocate(Semantics *semantics, size_t size);
// Counts work, and returns false once the semantics has given up.
bool semantics_spend(Semantics *semantics, size_t work);

SmtSort semantics_sort(const Semantics *semantics, TypeKind type);
// A bool is true if the value is positive.
Term semantics_constant(const Semantics *semantics, TypeKind type, int64_t value);
Term semantics_contains(Semantics *semantics, Region region, size_t place);
ElementEffect *semantics_new_effect(Semantics *semantics);
// An arithmetic operation or a comparison.
Term semantics_operate(const Semantics *semantics, Operator op, Term left, Term right);

Store *store_new(Semantics *semantics, size_t count);
// A copy with `count` slots.
Store *store_copy(Semantics *semantics, const Store *store, size_t count);
// Reached always, with fresh constants for the places.
Store *store_fresh(Semantics *semantics, SmtSort cell_sort);
// `a` if the condition holds, else `b`; with the slots that they have in common.
Store *store_select(Semantics *semantics, Term condition, const Store *a, const Store *b);

MergedState merged_as(Semantics *semantics, Store *store, Completion completion);
MergedState merged_select(Semantics *semantics, Term condition, MergedState a, MergedState b);
// Makes `to` hold where `from` did.
void merged_rename(Semantics *semantics, MergedState *merged, Completion from, Completion to);
Term merged_either_is(const Z3 *z3, MergedState a, MergedState b, Completion completion);
// Whether the two differ in how they end, in result or exception, or in an observed place.
Term merged_differs(Semantics *semantics, MergedState a, MergedState b);

// The locals that are visible: names[i] is in slot place_count + i, for i from `frame` on.
typedef struct Names {
  GPtrArray *names;
  size_t frame;
} Names;

// The slot of a local or, failing that, of a variable; or NO_INDEX.
size_t names_find(const Semantics *semantics, Names names, const char *name);
// The slot in which an element finds a place: a local stands in for the variable of its name.
size_t names_place(const Semantics *semantics, Names names, size_t place);
const ElementEffect *store_effect(Semantics *semantics, const Store *store, Names names,
                                  size_t element);
// Carries out the writes of the effect.
void store_apply(Semantics *semantics, Store *store, Names names, const ElementEffect *effect);
