// Builds and prints affine expressions.
#include "numeric/affine.h"

#include <inttypes.h>

Affine affine_constant(int64_t constant) {
  return constant == INT64_MIN ? affine_unknown() : (Affine){.constant = constant};
}

Affine affine_of(Dimension dimension) {
  return (Affine){.count = 1, .terms = {{1, dimension}}};
}

Affine affine_unknown(void) {
  return (Affine){.unknown = true};
}

Affine affine_add(Affine a, int64_t factor, Affine b) {
  Affine sum = {0};
  if (a.unknown || b.unknown ||
      !checked_combination(1, a.constant, factor, b.constant, &sum.constant))
    return affine_unknown();
  for (size_t i = 0, k = 0; i < a.count || k < b.count;) {
    Dimension in_a = i < a.count ? a.terms[i].dimension : NO_DIMENSION;
    Dimension in_b = k < b.count ? b.terms[k].dimension : NO_DIMENSION;
    AffineTerm term = {0, MIN(in_a, in_b)};
    int64_t x = in_a == term.dimension ? a.terms[i++].coefficient : 0;
    int64_t y = in_b == term.dimension ? b.terms[k++].coefficient : 0;
    if (!checked_combination(1, x, factor, y, &term.coefficient) ||
        (term.coefficient != 0 && sum.count == MOST_AFFINE_TERMS))
      return affine_unknown();
    if (term.coefficient != 0)
      sum.terms[sum.count++] = term;
  }
  return sum;
}

LinearConstraint linear_at_least(Affine a, Affine b) {
  return (LinearConstraint){affine_add(a, -1, b), false};
}

LinearConstraint linear_greater(Affine a, Affine b) {
  return linear_at_least(affine_add(a, -1, b), affine_constant(1));
}

LinearConstraint linear_equal(Affine a, Affine b) {
  return (LinearConstraint){affine_add(a, -1, b), true};
}

GArray *linear_system_new(void) {
  return g_array_new(false, false, sizeof(LinearConstraint));
}

void linear_system_add(GArray *system, LinearConstraint constraint) {
  if (!constraint.expression.unknown)
    g_array_append_val(system, constraint);
}

static void print_sign(int64_t value, bool first, GString *out) {
  if (first)
    g_string_append(out, value < 0 ? "-" : "");
  else
    g_string_append(out, value < 0 ? " - " : " + ");
}

void affine_print(const Affine *affine, DimensionPrinter *print, const void *data, GString *out) {
  if (affine->unknown) {
    g_string_append_c(out, '?');
    return;
  }
  for (size_t i = 0; i < affine->count; i++) {
    const AffineTerm *term = &affine->terms[i];
    print_sign(term->coefficient, i == 0, out);
    if (ABS(term->coefficient) != 1)
      g_string_append_printf(out, "%" PRId64 "*", ABS(term->coefficient));
    print(term->dimension, data, out);
  }
  if (affine->constant != 0 || affine->count == 0) {
    print_sign(affine->constant, affine->count == 0, out);
    g_string_append_printf(out, "%" PRId64, ABS(affine->constant));
  }
}

void linear_print(const LinearConstraint *constraint, const char *equals_sign,
                  DimensionPrinter *print, const void *data, GString *out) {
  const Affine *expression = &constraint->expression;
  Affine left = {.count = MIN(expression->count, 1), .terms = {expression->terms[0]}};
  int64_t sign = left.count > 0 && left.terms[0].coefficient < 0 ? -1 : 1;
  left.terms[0].coefficient *= sign;
  Affine right = affine_add(left, -sign, *expression);
  affine_print(&left, print, data, out);
  const char *order = sign > 0 ? ">=" : "<=";
  g_string_append_printf(out, " %s ", constraint->is_equality ? equals_sign : order);
  affine_print(&right, print, data, out);
}
