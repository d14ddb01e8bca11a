// Symbolic states, and the two readings of a rule's abstract parts.
//
// The executor and the evaluator of conditions know the class language. What an abstract set,
// an abstract element or a loop means they leave to a World. In the world of proofs (opaque.c)
// those are unknown functions; in that of instances (synthesis.c), small programs with holes.
#pragma once

#include "program/rule.h"
#include "symbolic/rules/completion.h"
#include "symbolic/terms.h"

// The slots are the rule's variables, then the cells, which stand for all other locations, then
// the locals. Variables and cells are the places: they alone belong to sets.
typedef struct Store {
  Term reached; // when execution is here
  Term payload; // the exception or the result, as an int
  size_t count;
  Term slots[];
} Store;

// All paths through some code as one. Exactly one of `is` holds.
typedef struct Finish {
  Store *store;
  Term is[COMPLETION_COUNT];
} Finish;

// What an element does when the places hold given values.
typedef struct Effect {
  Term is[ELEMENT_COMPLETIONS];
  Term result;    // that a statement returns
  Term exception; // an index in Rule.exceptions, or any other number for another one
  Term value;     // of an expression
  Term *writes;   // by place: whether it assigns it
  Term *after;    // by place: the value afterwards
} Effect;

typedef struct World World;
typedef struct Executor Executor;

struct World {
  const Z3 *z3;
  const Rule *rule;
  size_t place_count;
  size_t recursions;   // how often a helper may call itself
  GPtrArray *memory;   // everything that world_allocate gave out
  size_t work;         // about the number of terms built
  const char *gave_up; // why the terms are useless, or NULL

  Term (*is_member)(World *world, size_t set, size_t place);
  const Effect *(*effect_of)(World *world, size_t element, const Term *view);
  // A condition that implies that `claim`, which is about the cells, holds of all locations.
  Term (*everywhere)(World *world, Term claim);
  // Runs the loop from `start` until it is no longer COMPLETION_RUNNING.
  Finish (*run_loop)(World *world, Executor *executor, const Stmt *loop, Finish start);
};

// Zeroed memory that lives as long as the world.
void *world_allocate(World *world, size_t size);
// Counts work, and returns false once the world has given up.
bool world_spend(World *world, size_t work);

Z3_sort world_sort(const World *world, TypeKind type);
Term world_zero(const World *world, TypeKind type);
Term world_contains(World *world, Region region, size_t place);
Effect *world_new_effect(World *world);
// An arithmetic operation or a comparison.
Term world_operate(const World *world, Symbol symbol, Term left, Term right);

// A copy with `count` slots.
Store *store_copy(World *world, const Store *store, size_t count);
// Reached always, with fresh constants for the places.
Store *store_fresh(World *world, Z3_sort cell_sort);
// `a` if the condition holds, else `b`; with the slots that they have in common.
Store *store_select(World *world, Term condition, const Store *a, const Store *b);

Finish finish_as(World *world, Store *store, Completion completion);
Finish finish_select(World *world, Term condition, Finish a, Finish b);
// Makes `to` hold where `from` did.
void finish_rename(World *world, Finish *finish, Completion from, Completion to);
// Whether the two differ in how they end, in result or exception, or in an observed place.
Term finish_differs(World *world, Finish a, Finish b);

// The locals that are visible: names[i] is in slot place_count + i, for i from `frame` on.
typedef struct Names {
  GPtrArray *names;
  size_t frame;
} Names;

// The slot of a local or, failing that, of a variable; or NO_INDEX.
size_t names_find(const World *world, Names names, const char *name);
// The slot in which an element finds a place: a local stands in for the variable of its name.
size_t names_place(const World *world, Names names, size_t place);
const Effect *store_effect(World *world, const Store *store, Names names, size_t element);
// Carries out the writes of the effect.
void store_apply(World *world, Store *store, Names names, const Effect *effect);
