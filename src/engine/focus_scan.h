// Finds the tuples that focus has to decide.
#pragma once

#include "engine/focus_plan.h"

typedef struct FocusTuple {
  size_t nodes[FOCUS_MOST_ARGUMENTS]; // 0 beyond the arity
} FocusTuple;

// A stack of tuples. Focus runs very often and on few tuples, so those need no allocation.
typedef struct FocusTuples {
  FocusTuple *items;
  size_t count;
  size_t capacity;
  FocusTuple few[32];
} FocusTuples;

void focus_tuples_init(FocusTuples *tuples);
void focus_tuples_clear(FocusTuples *tuples);
void focus_tuples_push(FocusTuples *tuples, FocusTuple tuple);

// A tuple of a literal is *reached* if an assignment that makes all earlier literals 1 leads to it.
// It is *open* if its value is 1/2, or if the literal settles activity, is not 0 there, and one of
// its nodes is maybe-active.

// Whether any literal of the disjunct has a tuple that is reached and open.
bool focus_scan_any(const FocusDisjunct *disjunct, const Structure *structure);

// Appends those of one literal to the stack, some perhaps twice.
void focus_scan_literal(const FocusDisjunct *disjunct, size_t literal, const Structure *structure,
                        FocusTuples *tuples);
