// Z3 terms and solvers, in few words. Constants true and false are folded as terms are built.
#pragma once

#include "base/budget.h"
#include "smt/z3_loader.h"

typedef Z3_ast Term;

Term smt_bool(const Z3 *z3, bool value);
Term smt_int(const Z3 *z3, int64_t value);
bool smt_is(const Z3 *z3, Term term, bool value);

Z3_sort smt_bool_sort(const Z3 *z3);
Z3_sort smt_int_sort(const Z3 *z3);
Z3_sort smt_sort_of(const Z3 *z3, Term term);
Term smt_fresh(const Z3 *z3, Z3_sort sort);
Term smt_fresh_bool(const Z3 *z3);

Term smt_not(const Z3 *z3, Term a);
Term smt_and(const Z3 *z3, Term a, Term b);
Term smt_or(const Z3 *z3, Term a, Term b);
Term smt_implies(const Z3 *z3, Term a, Term b);
Term smt_if(const Z3 *z3, Term condition, Term a, Term b);
Term smt_equal(const Z3 *z3, Term a, Term b);
Term smt_less(const Z3 *z3, Term a, Term b);
Term smt_add(const Z3 *z3, Term a, Term b);
Term smt_subtract(const Z3 *z3, Term a, Term b);
Term smt_multiply(const Z3 *z3, Term a, Term b);
// These round toward zero, as Java does. They yield 0 if `b` is 0.
Term smt_divide(const Z3 *z3, Term a, Term b);
Term smt_remainder(const Z3 *z3, Term a, Term b);
Term smt_all(const Z3 *z3, const GPtrArray *terms);
Term smt_any(const Z3 *z3, const GPtrArray *terms);

typedef enum Answer { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } Answer;

typedef struct Solver Solver;

// What the questions are for, which decides how Z3 is tuned and how long each may take.
typedef enum Purpose { PURPOSE_PROOF, PURPOSE_SEARCH } Purpose;

// `nonlinear` says that unknowns are multiplied, which Z3 cannot always decide.
Solver *solver_new(const Z3 *z3, Purpose purpose, bool nonlinear, Budget *budget);
void solver_free(Solver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solver, solver_free)

void solver_assert(Solver *solver, Term fact);
// A new constant that is equivalent to the condition, for use as a literal.
Term solver_name(Solver *solver, Term condition);

// Whether the facts can hold together with the literals, which may be NULL.
Answer solver_is_possible(Solver *solver, const GPtrArray *literals);

// Values in the model of the last question that was answered yes.
bool solver_holds(const Solver *solver, Term condition);
// Of an int, or of a bool as 0 or 1. False if it does not fit.
bool solver_number(const Solver *solver, Term term, int64_t *number);
