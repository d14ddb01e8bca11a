// Tunes Z3's solver and limits its effort.
#include "smt/solver.h"

#include "base/ticker.h"
#include "smt/z3_plugin.h"

#include <math.h>

struct Solver {
  const Z3 *z3;
  SmtSolver *solver;
  Budget *budget;
  double last_effort; // the context's effort at which it stops answering
  Ticker *ticker;     // watches the budget while Z3 works
};

// Effort is in Z3's resource units. Nonlinear reasoning barely counts them, so it needs the clock.
typedef struct SolverLimits {
  unsigned effort;       // for one question
  double full_questions; // all questions together get this many times as much
  double seconds;        // for one question
} SolverLimits;

// For linear questions, and for nonlinear ones.
static const SolverLimits limits_by_purpose[][2] = {
    [PURPOSE_PROOF] = {{5000000, 3, INFINITY}, {5000000, 3, 4}},
    [PURPOSE_SEARCH] = {{1500000, 3, INFINITY}, {1500000, 3, 4}},
    [PURPOSE_INVARIANT] = {{3000000, INFINITY, 5}, {150000, INFINITY, 5}},
};

static void interrupt_if_exhausted(void *data) {
  const Solver *solver = data;
  if (budget_check(solver->budget) != EXHAUSTED_NOTHING)
    solver->z3->plugin->interrupt(solver->solver);
}

Solver *solver_new(const Z3 *z3, SolverPurpose purpose, bool nonlinear, Budget *budget) {
  SolverLimits limits = limits_by_purpose[purpose][nonlinear];
  const Z3Plugin *plugin = z3->plugin;
  SmtSolver *inner = plugin->solver_new(z3->context);
  plugin->set_parameter(inner, "rlimit", limits.effort);
  if (isfinite(limits.seconds))
    plugin->set_parameter(inner, "timeout", (unsigned)(1000 * limits.seconds));
  // A proof asks many easy questions, where pruning irrelevant terms costs more than it saves.
  if (purpose == PURPOSE_PROOF && !nonlinear)
    plugin->set_parameter(inner, "relevancy", 0);
  Solver *solver = g_new(Solver, 1);
  *solver = (Solver){z3, inner, budget,
                     plugin->effort(inner) + limits.full_questions * limits.effort, NULL};
  solver->ticker = ticker_new(interrupt_if_exhausted, solver);
  return solver;
}

void solver_free(Solver *solver) {
  if (!solver)
    return;
  ticker_free(solver->ticker);
  solver->z3->plugin->solver_free(solver->solver);
  g_free(solver);
}

void solver_assert(Solver *solver, Term fact) {
  solver->z3->plugin->add_fact(solver->solver, fact);
}

Term solver_name(Solver *solver, Term condition) {
  Term name = smt_fresh_bool(solver->z3);
  solver_assert(solver, smt_equal(solver->z3, name, condition));
  return name;
}

Answer solver_is_possible(Solver *solver, const GPtrArray *literals) {
  const Z3Plugin *plugin = solver->z3->plugin;
  if (budget_check(solver->budget) != EXHAUSTED_NOTHING ||
      (isfinite(solver->last_effort) && plugin->effort(solver->solver) > solver->last_effort))
    return ANSWER_UNKNOWN;
  return plugin->check(solver->solver, literals ? literals->len : 0,
                       literals ? (const Term *)literals->pdata : NULL);
}

Answer solver_admits(Solver *solver, Term condition) {
  solver->z3->plugin->push(solver->solver);
  solver_assert(solver, condition);
  Answer answer = solver_is_possible(solver, NULL);
  solver->z3->plugin->pop(solver->solver);
  return answer;
}

bool solver_holds(const Solver *solver, Term condition) {
  return smt_is(solver->z3, solver->z3->plugin->evaluate(solver->solver, condition), true);
}

bool solver_number(const Solver *solver, Term term, int64_t *number) {
  return smt_is_literal(solver->z3, solver->z3->plugin->evaluate(solver->solver, term), number);
}
