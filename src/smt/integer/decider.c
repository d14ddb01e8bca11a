// Translates quantities to terms, and asks a solver about them.
#include "smt/integer/decider.h"

enum { MAX_UNKNOWNS = 12 };
enum { LINEAR_WORK = 250, NONLINEAR_WORK = 5000, UNKNOWN_WORK = 500000 }; // of one question

struct Decider {
  Z3 *z3;
  Budget *budget;
  const Interlude *interlude;
  GHashTable *terms; // Quantity -> Term
  Solver *linear;
  Solver *nonlinear; // or NULL
  const Solver *witness;
  size_t queries;
  size_t unknowns;
};

Decider *decider_new(Budget *budget, const Interlude *interlude, GError **error) {
  Z3 *z3 = z3_open(error);
  if (!z3)
    return NULL;
  Decider *decider = g_new(Decider, 1);
  *decider = (Decider){.z3 = z3,
                       .budget = budget,
                       .interlude = interlude,
                       .terms = g_hash_table_new(NULL, NULL),
                       .linear = solver_new(z3, PURPOSE_INVARIANT, false, budget)};
  return decider;
}

void decider_free(Decider *decider) {
  if (!decider)
    return;
  solver_free(decider->nonlinear);
  solver_free(decider->linear);
  g_hash_table_unref(decider->terms);
  z3_close(decider->z3);
  g_free(decider);
}

static Term translate_top(const Z3 *z3, const Quantity *quantity, const Term *parts) {
  bool is_bool = quantity->type == TYPE_BOOL;
  switch (quantity->kind) {
  case QUANTITY_CONSTANT:
    return is_bool ? smt_bool(z3, quantity->value) : smt_int(z3, quantity->value);
  case QUANTITY_VARIABLE:
    return smt_fresh(z3, is_bool ? smt_bool_sort(z3) : smt_int_sort(z3));
  case QUANTITY_OPERATION:
    return smt_operate(z3, quantity->op, parts[0], parts[1]);
  case QUANTITY_NOT:
    return smt_not(z3, parts[0]);
  case QUANTITY_AND:
    return smt_and(z3, parts[0], parts[1]);
  case QUANTITY_OR:
    return smt_or(z3, parts[0], parts[1]);
  default:
    return smt_if(z3, parts[0], parts[1], parts[2]);
  }
}

static Term translate(Decider *decider, const Quantity *quantity) {
  Term term = g_hash_table_lookup(decider->terms, quantity);
  if (term)
    return term;
  Term parts[QUANTITY_MAX_PARTS] = {0};
  for (size_t i = 0; i < QUANTITY_MAX_PARTS && quantity->parts[i]; i++)
    parts[i] = translate(decider, quantity->parts[i]);
  term = translate_top(decider->z3, quantity, parts);
  g_hash_table_insert(decider->terms, (gpointer)quantity, term);
  return term;
}

Answer decider_is_possible(Decider *decider, const Quantity *condition) {
  decider->witness = NULL;
  g_clear_pointer(&decider->nonlinear, solver_free);
  if (quantity_is(condition, false))
    return ANSWER_NO;
  if (decider->unknowns >= MAX_UNKNOWNS || budget_check(decider->budget) != EXHAUSTED_NOTHING)
    return ANSWER_UNKNOWN;
  decider->queries++;
  Term term = translate(decider, condition);
  // What Z3 has learnt from other questions tends to lead it astray on products.
  if (!condition->is_linear)
    decider->nonlinear = solver_new(decider->z3, PURPOSE_INVARIANT, true, decider->budget);
  Solver *solver = condition->is_linear ? decider->linear : decider->nonlinear;
  Answer answer = solver_admits(solver, term);
  decider->witness = answer == ANSWER_YES ? solver : NULL;
  decider->unknowns += answer == ANSWER_UNKNOWN;
  if (interlude_ends(decider->interlude, answer == ANSWER_UNKNOWN ? UNKNOWN_WORK
                                         : condition->is_linear   ? LINEAR_WORK
                                                                  : NONLINEAR_WORK))
    decider->unknowns = MAX_UNKNOWNS;
  return answer;
}

bool decider_value(Decider *decider, const Quantity *quantity, int64_t *value) {
  g_assert(decider->witness);
  return solver_number(decider->witness, translate(decider, quantity), value);
}

size_t decider_queries(const Decider *decider) {
  return decider->queries;
}
