// Asks Z3 whether a condition on quantities can hold.
#pragma once

#include "base/interlude.h"
#include "smt/integer/quantity.h"
#include "smt/solver.h"

typedef struct Decider Decider;

// NULL without Z3.
Decider *decider_new(Budget *budget, const Interlude *interlude, GError **error);
void decider_free(Decider *decider);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decider, decider_free)

// ANSWER_UNKNOWN if Z3 gives up, or has done so too often, or the budget or the interlude ends it.
Answer decider_is_possible(Decider *decider, const Quantity *condition);

// A quantity's value in the witness of the last ANSWER_YES. False if it needs over 64 bits.
bool decider_value(Decider *decider, const Quantity *quantity, int64_t *value);

size_t decider_queries(const Decider *decider);
