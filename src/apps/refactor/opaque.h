// The semantics of proofs, in which nothing is known of an element but its frame and footprint.
//
// It has one cell: the contents of `location`, a constant that stands for any location that is
// not a variable of the rule. A fact that mentions it holds of every location. Z3 gets no
// quantifier, only each fact applied to the few locations that a proof can need.
#pragma once

#include "apps/refactor/semantics.h"

// Where an element is used. The state before a loop's last round is known only by what that round
// leaves, so a use there is worth comparing only with those outside loops.
typedef enum UseContext { USED_OUTSIDE, USED_SOME_ROUND, USED_LAST_ROUND } UseContext;

typedef struct Opaque {
  Semantics semantics;
  SmtSort location_sort;
  SmtSort cell_sort;
  Term location;
  Term *assumed;            // by assumption: a literal that switches it on
  Term *membership;         // by set and place
  struct Unknown *unknowns; // by element
  GPtrArray *facts;
  UseContext use_context;
  size_t nesting; // of assumptions being applied
} Opaque;

// The caller supplies run_loop.
void opaque_init(Opaque *opaque, const Z3 *z3, const Rule *rule);
void opaque_clear(Opaque *opaque);

// A store with the slots of `like`, or only the places if that is NULL, and unknown contents.
Store *opaque_store(Opaque *opaque, const Store *like);

// Sets exactly one of is[0] to is[count - 1] for each value of the `count - 1` unknown flags.
void opaque_choose(const Z3 *z3, const Term *flags, Term *is, size_t count);

// Applies to the store the assumptions about elements, or else those about the start.
void opaque_assume(Opaque *opaque, const Store *store, bool about_elements);

// Hands the facts to the solver, once all terms are built.
void opaque_assert_facts(Opaque *opaque, Solver *solver);
