// Builds and inspects terms through the Z3 plug-in.
#include "smt/terms.h"

#include "base/plugin.h"
#include "smt/z3_plugin.h"

Z3 *z3_open(GError **error) {
  const Z3Plugin *plugin = plugin_load("z3", "libz3-dev", error);
  if (!plugin) {
    g_prefix_error(error, "this needs Z3, but ");
    return NULL;
  }
  Z3 *z3 = g_new(Z3, 1);
  *z3 = (Z3){.plugin = plugin, .context = plugin->context_new()};
  z3->truth[false] = plugin->operate(z3->context, SMT_FALSE, 0, NULL);
  z3->truth[true] = plugin->operate(z3->context, SMT_TRUE, 0, NULL);
  return z3;
}

void z3_close(Z3 *z3) {
  if (z3)
    z3->plugin->context_free(z3->context);
  g_free(z3);
}

SmtSort smt_bool_sort(const Z3 *z3) {
  return z3->plugin->bool_sort(z3->context);
}

SmtSort smt_int_sort(const Z3 *z3) {
  return z3->plugin->int_sort(z3->context);
}

SmtSort smt_named_sort(const Z3 *z3, const char *name) {
  return z3->plugin->named_sort(z3->context, name);
}

Term smt_bool(const Z3 *z3, bool value) {
  return z3->truth[value];
}

Term smt_int(const Z3 *z3, int64_t value) {
  return z3->plugin->number(z3->context, value);
}

Term smt_fresh(const Z3 *z3, SmtSort sort) {
  return smt_call(z3, smt_fresh_function(z3, 0, NULL, sort), 0, NULL);
}

Term smt_fresh_bool(const Z3 *z3) {
  return smt_fresh(z3, smt_bool_sort(z3));
}

SmtFunction smt_fresh_function(const Z3 *z3, unsigned arity, const SmtSort *domain, SmtSort range) {
  return z3->plugin->fresh_function(z3->context, arity, domain, range);
}

Term smt_call(const Z3 *z3, SmtFunction function, unsigned count, const Term *arguments) {
  return z3->plugin->call(z3->context, function, count, arguments);
}

static Term binary(const Z3 *z3, SmtOperator op, Term a, Term b) {
  return z3->plugin->operate(z3->context, op, 2, (Term[]){a, b});
}

Term smt_not(const Z3 *z3, Term a) {
  if (smt_is(z3, a, true) || smt_is(z3, a, false))
    return smt_bool(z3, smt_is(z3, a, false));
  return z3->plugin->operate(z3->context, SMT_NOT, 1, &a);
}

// `decisive` is the operand that decides the result: false for "and", true for "or".
static Term connect(const Z3 *z3, bool decisive, Term a, Term b) {
  if (a == b || smt_is(z3, a, decisive) || smt_is(z3, b, !decisive))
    return a;
  if (smt_is(z3, b, decisive) || smt_is(z3, a, !decisive))
    return b;
  return binary(z3, decisive ? SMT_OR : SMT_AND, a, b);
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

static Term connect_all(const Z3 *z3, SmtOperator op, const GPtrArray *terms) {
  return terms->len == 0
             ? smt_bool(z3, op == SMT_AND)
             : z3->plugin->operate(z3->context, op, terms->len, (const Term *)terms->pdata);
}

Term smt_all(const Z3 *z3, const GPtrArray *terms) {
  return connect_all(z3, SMT_AND, terms);
}

Term smt_any(const Z3 *z3, const GPtrArray *terms) {
  return connect_all(z3, SMT_OR, terms);
}

Term smt_if(const Z3 *z3, Term condition, Term a, Term b) {
  if (a == b || smt_is(z3, condition, true))
    return a;
  return smt_is(z3, condition, false)
             ? b
             : z3->plugin->operate(z3->context, SMT_IF, 3, (Term[]){condition, a, b});
}

Term smt_equal(const Z3 *z3, Term a, Term b) {
  return a == b ? smt_bool(z3, true) : binary(z3, SMT_EQUAL, a, b);
}

Term smt_less(const Z3 *z3, Term a, Term b) {
  return binary(z3, SMT_LESS, a, b);
}

Term smt_add(const Z3 *z3, Term a, Term b) {
  return binary(z3, SMT_ADD, a, b);
}

Term smt_subtract(const Z3 *z3, Term a, Term b) {
  return binary(z3, SMT_SUBTRACT, a, b);
}

// Euclid's division rounds toward zero when the dividend is not negative.
static Term toward_zero(const Z3 *z3, SmtOperator euclidean, Term a, Term b) {
  Term zero = smt_int(z3, 0);
  Term of_opposite = binary(z3, euclidean, smt_subtract(z3, zero, a), b);
  Term mirrored = smt_subtract(z3, zero, of_opposite);
  return smt_if(z3, smt_less(z3, a, zero), mirrored, binary(z3, euclidean, a, b));
}

Term smt_operate(const Z3 *z3, Operator op, Term a, Term b) {
  switch (op) {
  case OPERATOR_ADD:
    return smt_add(z3, a, b);
  case OPERATOR_SUBTRACT:
    return smt_subtract(z3, a, b);
  case OPERATOR_MULTIPLY:
    return binary(z3, SMT_MULTIPLY, a, b);
  case OPERATOR_DIVIDE:
    return toward_zero(z3, SMT_DIV, a, b);
  case OPERATOR_REMAINDER:
    return toward_zero(z3, SMT_MOD, a, b);
  case OPERATOR_EQUAL:
    return smt_equal(z3, a, b);
  case OPERATOR_NOT_EQUAL:
    return smt_not(z3, smt_equal(z3, a, b));
  case OPERATOR_LESS:
    return smt_less(z3, a, b);
  case OPERATOR_LESS_EQUAL:
    return smt_not(z3, smt_less(z3, b, a));
  case OPERATOR_GREATER:
    return smt_less(z3, b, a);
  case OPERATOR_GREATER_EQUAL:
    return smt_not(z3, smt_less(z3, a, b));
  default:
    g_assert_not_reached();
  }
}

Term smt_substitute(const Z3 *z3, Term term, unsigned count, const Term *from, const Term *to) {
  return z3->plugin->substitute(z3->context, term, count, from, to);
}

Term smt_simplify(const Z3 *z3, Term term) {
  return z3->plugin->simplify(z3->context, term);
}

SmtSort smt_sort_of(const Z3 *z3, Term term) {
  return z3->plugin->sort_of(z3->context, term);
}

SmtOperator smt_operator_of(const Z3 *z3, Term term) {
  return z3->plugin->operator_of(z3->context, term);
}

Term smt_operand(const Z3 *z3, Term term, unsigned index) {
  return z3->plugin->operand(z3->context, term, index);
}

bool smt_is(const Z3 *z3, Term term, bool value) {
  return term == z3->truth[value];
}

bool smt_is_literal(const Z3 *z3, Term term, int64_t *value) {
  *value = smt_is(z3, term, true);
  return *value || smt_is(z3, term, false) || z3->plugin->number_of(z3->context, term, value);
}
