// Asks Z3 whether a condition on quantities can hold.
#pragma once

#include "base/budget.h"
#include "smt/integer/quantity.h"

typedef enum Satisfiability { DECISION_NEVER, DECISION_POSSIBLE, DECISION_OPEN } Satisfiability;

typedef struct Decider Decider;

// NULL without Z3.
Decider *decider_new(Budget *budget, GError **error);
void decider_free(Decider *decider);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decider, decider_free)

// DECISION_OPEN if Z3 gives up, or has done so too often, or the budget is exhausted.
Satisfiability decider_decide(Decider *decider, const Quantity *condition);

// A quantity's value in the witness of the last DECISION_POSSIBLE. False if it needs over 64 bits.
bool decider_value(Decider *decider, const Quantity *quantity, int64_t *value);

size_t decider_queries(const Decider *decider);
