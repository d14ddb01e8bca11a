// Asks Z3 whether terms can hold, within a limit on effort that does not depend on the machine.
#pragma once

#include "base/budget.h"
#include "smt/terms.h"

typedef enum Answer { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } Answer;

typedef struct Solver Solver;

// What the questions are for, which decides how Z3 is tuned and how long each may take.
typedef enum SolverPurpose {
  PURPOSE_PROOF,     // of a refactoring rule
  PURPOSE_SEARCH,    // for an instance of one
  PURPOSE_INVARIANT, // between classes of ints
} SolverPurpose;

// `nonlinear` says that unknowns are multiplied, which Z3 cannot always decide.
Solver *solver_new(const Z3 *z3, SolverPurpose purpose, bool nonlinear, Budget *budget);
void solver_free(Solver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solver, solver_free)

void solver_assert(Solver *solver, Term fact);
// A new constant that is equivalent to the condition, for use as a literal.
Term solver_name(Solver *solver, Term condition);

// Whether the facts can hold together with the literals, which may be NULL.
Answer solver_is_possible(Solver *solver, const GPtrArray *literals);
// The same for any condition, which the solver then forgets.
Answer solver_admits(Solver *solver, Term condition);

// Values in the model of the last question that was answered yes.
bool solver_holds(const Solver *solver, Term condition);
// Of an int, or of a bool as 0 or 1. False if it does not fit.
bool solver_number(const Solver *solver, Term term, int64_t *number);
