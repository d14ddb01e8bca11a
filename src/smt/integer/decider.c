// Translates quantities to Z3's terms.
#include "smt/integer/decider.h"

#include "smt/z3_loader.h"

struct Decider {
  Z3 *z3;
  Budget *budget;
  GHashTable *terms; // Quantity -> Z3_ast
  size_t queries;
  size_t defeats;
#ifdef HAVE_Z3_H
  Z3_solver solver;
  Z3_model witness;
#endif
};

size_t decider_queries(const Decider *decider) {
  return decider->queries;
}

#ifdef HAVE_Z3_H

// Effort is in Z3's resource units. The clock is only a last resort, since not all of Z3 counts.
enum { LINEAR_EFFORT = 3000000, NONLINEAR_EFFORT = 150000, LAST_RESORT_SECONDS = 5 };
enum { MAX_DEFEATS = 12 };

static Z3_solver new_solver(const Decider *decider, unsigned effort) {
  return z3_solver_new(decider->z3, effort,
                       MIN(budget_seconds_left(decider->budget), LAST_RESORT_SECONDS));
}

Decider *decider_new(Budget *budget, GError **error) {
  Z3 *z3 = z3_open(error);
  if (!z3)
    return NULL;
  Decider *decider = g_new(Decider, 1);
  *decider = (Decider){.z3 = z3, .budget = budget, .terms = g_hash_table_new(NULL, NULL)};
  decider->solver = new_solver(decider, LINEAR_EFFORT);
  return decider;
}

static void forget_witness(Decider *decider) {
  if (decider->witness)
    Z3_CALL(decider->z3, model_dec_ref, decider->witness);
  decider->witness = NULL;
}

void decider_free(Decider *decider) {
  if (!decider)
    return;
  forget_witness(decider);
  Z3_CALL(decider->z3, solver_dec_ref, decider->solver);
  g_hash_table_unref(decider->terms);
  z3_close(decider->z3);
  g_free(decider);
}

// Z3's remainder is never negative. Ours has the sign of the dividend, and they agree where that
// is not negative.
static Z3_ast toward_zero(const Z3 *z3, __typeof__(Z3_mk_div) *divide, Z3_ast a, Z3_ast b) {
  Z3_ast zero = Z3_CALL(z3, mk_int64, 0, z3->mk_int_sort(z3->context));
  Z3_ast of_opposite = divide(z3->context, Z3_CALL(z3, mk_unary_minus, a), b);
  return Z3_CALL(z3, mk_ite, Z3_CALL(z3, mk_ge, a, zero), divide(z3->context, a, b),
                 Z3_CALL(z3, mk_unary_minus, of_opposite));
}

static Z3_ast translate_operation(const Z3 *z3, Operator op, const Z3_ast *parts) {
  switch (op) {
  case OPERATOR_ADD:
    return Z3_CALL(z3, mk_add, 2, parts);
  case OPERATOR_SUBTRACT:
    return Z3_CALL(z3, mk_sub, 2, parts);
  case OPERATOR_MULTIPLY:
    return Z3_CALL(z3, mk_mul, 2, parts);
  case OPERATOR_DIVIDE:
    return toward_zero(z3, z3->mk_div, parts[0], parts[1]);
  case OPERATOR_REMAINDER:
    return toward_zero(z3, z3->mk_mod, parts[0], parts[1]);
  case OPERATOR_EQUAL:
    return Z3_CALL(z3, mk_eq, parts[0], parts[1]);
  case OPERATOR_NOT_EQUAL:
    return Z3_CALL(z3, mk_not, Z3_CALL(z3, mk_eq, parts[0], parts[1]));
  case OPERATOR_LESS:
    return Z3_CALL(z3, mk_lt, parts[0], parts[1]);
  case OPERATOR_LESS_EQUAL:
    return Z3_CALL(z3, mk_le, parts[0], parts[1]);
  case OPERATOR_GREATER:
    return Z3_CALL(z3, mk_gt, parts[0], parts[1]);
  default:
    return Z3_CALL(z3, mk_ge, parts[0], parts[1]);
  }
}

static Z3_ast translate_top(const Z3 *z3, const Quantity *quantity, const Z3_ast *parts) {
  bool is_bool = quantity->type == TYPE_BOOL;
  Z3_sort sort = (is_bool ? z3->mk_bool_sort : z3->mk_int_sort)(z3->context);
  switch (quantity->kind) {
  case QUANTITY_CONSTANT:
    return is_bool ? (quantity->value ? z3->mk_true : z3->mk_false)(z3->context)
                   : Z3_CALL(z3, mk_int64, quantity->value, sort);
  case QUANTITY_VARIABLE:
    return Z3_CALL(z3, mk_fresh_const, "v", sort);
  case QUANTITY_OPERATION:
    return translate_operation(z3, quantity->op, parts);
  case QUANTITY_NOT:
    return Z3_CALL(z3, mk_not, parts[0]);
  case QUANTITY_AND:
    return Z3_CALL(z3, mk_and, 2, parts);
  case QUANTITY_OR:
    return Z3_CALL(z3, mk_or, 2, parts);
  default:
    return Z3_CALL(z3, mk_ite, parts[0], parts[1], parts[2]);
  }
}

static Z3_ast translate(Decider *decider, const Quantity *quantity) {
  Z3_ast term = g_hash_table_lookup(decider->terms, quantity);
  if (term)
    return term;
  Z3_ast parts[QUANTITY_MAX_PARTS] = {0};
  for (size_t i = 0; i < QUANTITY_MAX_PARTS && quantity->parts[i]; i++)
    parts[i] = translate(decider, quantity->parts[i]);
  term = translate_top(decider->z3, quantity, parts);
  g_hash_table_insert(decider->terms, (gpointer)quantity, term);
  return term;
}

static Satisfiability ask(Decider *decider, Z3_solver solver, Z3_ast condition) {
  const Z3 *z3 = decider->z3;
  Z3_CALL(z3, solver_push, solver);
  Z3_CALL(z3, solver_assert, solver, condition);
  Z3_lbool answer = Z3_CALL(z3, solver_check, solver);
  if (answer == Z3_L_TRUE)
    decider->witness = Z3_CALL(z3, solver_get_model, solver);
  if (decider->witness)
    Z3_CALL(z3, model_inc_ref, decider->witness);
  Z3_CALL(z3, solver_pop, solver, 1);
  return answer == Z3_L_FALSE ? DECISION_NEVER
         : decider->witness   ? DECISION_POSSIBLE
                              : DECISION_OPEN;
}

// What Z3 has learnt from other questions tends to lead it astray on products.
static Satisfiability ask_afresh(Decider *decider, Z3_ast condition) {
  Z3_solver solver = new_solver(decider, NONLINEAR_EFFORT);
  Satisfiability decision = ask(decider, solver, condition);
  Z3_CALL(decider->z3, solver_dec_ref, solver);
  return decision;
}

Satisfiability decider_decide(Decider *decider, const Quantity *condition) {
  forget_witness(decider);
  if (quantity_is(condition, false))
    return DECISION_NEVER;
  if (decider->defeats >= MAX_DEFEATS || budget_check(decider->budget) != EXHAUSTED_NOTHING)
    return DECISION_OPEN;
  decider->queries++;
  Z3_ast term = translate(decider, condition);
  Satisfiability decision =
      condition->is_linear ? ask(decider, decider->solver, term) : ask_afresh(decider, term);
  decider->defeats += decision == DECISION_OPEN;
  return decision;
}

bool decider_value(Decider *decider, const Quantity *quantity, int64_t *value) {
  const Z3 *z3 = decider->z3;
  Z3_ast result = NULL;
  *value = 0;
  if (!Z3_CALL(z3, model_eval, decider->witness, translate(decider, quantity), true, &result))
    return false;
  if (quantity->type != TYPE_BOOL)
    return Z3_CALL(z3, is_numeral_ast, result) && Z3_CALL(z3, get_numeral_int64, result, value);
  *value = Z3_CALL(z3, get_bool_value, result) == Z3_L_TRUE;
  return true;
}

#else

Decider *decider_new(Budget *budget, GError **error) {
  (void)budget;
  z3_close(z3_open(error));
  return NULL;
}

void decider_free(Decider *decider) {
  g_free(decider);
}

Satisfiability decider_decide(Decider *decider, const Quantity *condition) {
  (void)decider;
  (void)condition;
  return DECISION_OPEN;
}

bool decider_value(Decider *decider, const Quantity *quantity, int64_t *value) {
  (void)decider;
  (void)quantity;
  *value = 0;
  return false;
}

#endif
