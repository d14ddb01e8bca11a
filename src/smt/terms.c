// Z3 terms and solvers, in few words.
#include "smt/terms.h"

#include <math.h>

Term smt_bool(const Z3 *z3, bool value) {
  return (value ? z3->mk_true : z3->mk_false)(z3->context);
}

Term smt_int(const Z3 *z3, int64_t value) {
  return Z3_CALL(z3, mk_int64, value, smt_int_sort(z3));
}

// Z3 builds each term only once, so pointers compare terms.
bool smt_is(const Z3 *z3, Term term, bool value) {
  return Z3_CALL(z3, get_bool_value, term) == (value ? Z3_L_TRUE : Z3_L_FALSE);
}

Z3_sort smt_bool_sort(const Z3 *z3) {
  return z3->mk_bool_sort(z3->context);
}

Z3_sort smt_int_sort(const Z3 *z3) {
  return z3->mk_int_sort(z3->context);
}

Z3_sort smt_sort_of(const Z3 *z3, Term term) {
  return Z3_CALL(z3, get_sort, term);
}

Term smt_fresh(const Z3 *z3, Z3_sort sort) {
  return Z3_CALL(z3, mk_fresh_const, "k", sort);
}

Term smt_fresh_bool(const Z3 *z3) {
  return smt_fresh(z3, smt_bool_sort(z3));
}

Term smt_not(const Z3 *z3, Term a) {
  if (smt_is(z3, a, true) || smt_is(z3, a, false))
    return smt_bool(z3, smt_is(z3, a, false));
  return Z3_CALL(z3, mk_not, a);
}

// `decisive` is the operand that decides the result: false for "and", true for "or".
static Term connect(const Z3 *z3, bool decisive, Term a, Term b) {
  if (a == b || smt_is(z3, a, decisive) || smt_is(z3, b, !decisive))
    return a;
  if (smt_is(z3, b, decisive) || smt_is(z3, a, !decisive))
    return b;
  return (decisive ? z3->mk_or : z3->mk_and)(z3->context, 2, (Term[]){a, b});
}

Term smt_and(const Z3 *z3, Term a, Term b) {
  return connect(z3, false, a, b);
}

Term smt_or(const Z3 *z3, Term a, Term b) {
  return connect(z3, true, a, b);
}

Term smt_implies(const Z3 *z3, Term a, Term b) {
  return smt_or(z3, smt_not(z3, a), b);
}

Term smt_if(const Z3 *z3, Term condition, Term a, Term b) {
  if (a == b || smt_is(z3, condition, true))
    return a;
  return smt_is(z3, condition, false) ? b : Z3_CALL(z3, mk_ite, condition, a, b);
}

Term smt_equal(const Z3 *z3, Term a, Term b) {
  return a == b ? smt_bool(z3, true) : Z3_CALL(z3, mk_eq, a, b);
}

Term smt_less(const Z3 *z3, Term a, Term b) {
  return Z3_CALL(z3, mk_lt, a, b);
}

Term smt_add(const Z3 *z3, Term a, Term b) {
  return Z3_CALL(z3, mk_add, 2, (Term[]){a, b});
}

Term smt_subtract(const Z3 *z3, Term a, Term b) {
  return Z3_CALL(z3, mk_sub, 2, (Term[]){a, b});
}

Term smt_multiply(const Z3 *z3, Term a, Term b) {
  return Z3_CALL(z3, mk_mul, 2, (Term[]){a, b});
}

// Z3's operators agree with Java's when the dividend is not negative.
static Term toward_zero(const Z3 *z3, Term (*euclidean)(Z3_context, Term, Term), Term a, Term b) {
  Term zero = smt_int(z3, 0);
  Term mirrored = smt_subtract(z3, zero, euclidean(z3->context, smt_subtract(z3, zero, a), b));
  return smt_if(z3, smt_equal(z3, b, zero), zero,
                smt_if(z3, smt_less(z3, a, zero), mirrored, euclidean(z3->context, a, b)));
}

Term smt_divide(const Z3 *z3, Term a, Term b) {
  return toward_zero(z3, z3->mk_div, a, b);
}

Term smt_remainder(const Z3 *z3, Term a, Term b) {
  return toward_zero(z3, z3->mk_mod, a, b);
}

Term smt_all(const Z3 *z3, const GPtrArray *terms) {
  return terms->len == 0 ? smt_bool(z3, true)
                         : Z3_CALL(z3, mk_and, terms->len, (const Term *)terms->pdata);
}

Term smt_any(const Z3 *z3, const GPtrArray *terms) {
  return terms->len == 0 ? smt_bool(z3, false)
                         : Z3_CALL(z3, mk_or, terms->len, (const Term *)terms->pdata);
}

struct Solver {
  const Z3 *z3;
  Z3_solver solver;
  Z3_model model; // or NULL
  Budget *budget;
  double last_effort; // the value of effort_so_far at which it stops answering
};

// For one question, in Z3's resource units, which do not depend on the machine.
enum { PROOF_EFFORT = 5000000, SEARCH_EFFORT = 1500000 };
// All questions to one solver together get this many times as much.
enum { QUESTIONS_OF_FULL_EFFORT = 3 };
// Nonlinear reasoning barely counts those units, so it needs the clock.
enum { NONLINEAR_SECONDS = 4 };

// Of the whole context.
static double effort_so_far(const Solver *solver) {
  const Z3 *z3 = solver->z3;
  Z3_stats statistics = Z3_CALL(z3, solver_get_statistics, solver->solver);
  Z3_CALL(z3, stats_inc_ref, statistics);
  double effort = 0;
  for (unsigned i = 0; i < Z3_CALL(z3, stats_size, statistics); i++)
    if (g_str_equal(Z3_CALL(z3, stats_get_key, statistics, i), "rlimit count"))
      effort = Z3_CALL(z3, stats_is_uint, statistics, i)
                   ? Z3_CALL(z3, stats_get_uint_value, statistics, i)
                   : Z3_CALL(z3, stats_get_double_value, statistics, i);
  Z3_CALL(z3, stats_dec_ref, statistics);
  return effort;
}

Solver *solver_new(const Z3 *z3, Purpose purpose, bool nonlinear, Budget *budget) {
  unsigned effort = purpose == PURPOSE_PROOF ? PROOF_EFFORT : SEARCH_EFFORT;
  double seconds = MIN(budget_seconds_left(budget), nonlinear ? NONLINEAR_SECONDS : INFINITY);
  Solver *solver = g_new(Solver, 1);
  *solver = (Solver){z3, z3_solver_new(z3, effort, seconds), NULL, budget, 0};
  // A proof asks many easy questions, where pruning irrelevant terms costs more than it saves.
  if (purpose == PURPOSE_PROOF && !nonlinear)
    z3_solver_set(z3, solver->solver, "relevancy", 0);
  solver->last_effort = effort_so_far(solver) + (double)QUESTIONS_OF_FULL_EFFORT * effort;
  return solver;
}

static void drop_model(Solver *solver) {
  if (solver->model)
    Z3_CALL(solver->z3, model_dec_ref, solver->model);
}

void solver_free(Solver *solver) {
  if (!solver)
    return;
  drop_model(solver);
  Z3_CALL(solver->z3, solver_dec_ref, solver->solver);
  g_free(solver);
}

void solver_assert(Solver *solver, Term fact) {
  Z3_CALL(solver->z3, solver_assert, solver->solver, fact);
}

Term solver_name(Solver *solver, Term condition) {
  Term name = smt_fresh_bool(solver->z3);
  solver_assert(solver, smt_equal(solver->z3, name, condition));
  return name;
}

Answer solver_is_possible(Solver *solver, const GPtrArray *literals) {
  const Z3 *z3 = solver->z3;
  if (budget_check(solver->budget) != EXHAUSTED_NOTHING ||
      effort_so_far(solver) > solver->last_effort)
    return ANSWER_UNKNOWN;
  Z3_lbool result =
      Z3_CALL(z3, solver_check_assumptions, solver->solver, literals ? literals->len : 0,
              literals ? (const Term *)literals->pdata : NULL);
  if (result != Z3_L_TRUE)
    return result == Z3_L_FALSE ? ANSWER_NO : ANSWER_UNKNOWN;
  Z3_model model = Z3_CALL(z3, solver_get_model, solver->solver);
  if (!model)
    return ANSWER_UNKNOWN;
  Z3_CALL(z3, model_inc_ref, model);
  drop_model(solver);
  solver->model = model;
  return ANSWER_YES;
}

static Term value_of(const Solver *solver, Term term) {
  Term value = term;
  Z3_CALL(solver->z3, model_eval, solver->model, term, true, &value);
  return value;
}

bool solver_holds(const Solver *solver, Term condition) {
  return smt_is(solver->z3, value_of(solver, condition), true);
}

bool solver_number(const Solver *solver, Term term, int64_t *number) {
  const Z3 *z3 = solver->z3;
  Term value = value_of(solver, term);
  *number = smt_is(z3, value, true);
  return smt_sort_of(z3, term) == smt_bool_sort(z3) ||
         Z3_CALL(z3, get_numeral_int64, value, number);
}
