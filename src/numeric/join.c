// Compares and joins the numbers of two structures, and widens them "up to" thresholds (Halbwachs,
// Proy and Roumanoff, "Verification of real-time systems using linear relation analysis", 1997).
#include "numeric/domain.h"

#include "base/each.h"

// Polyhedra are interned, so an address can stand for one among the words of an operation.
static const Polyhedron *polyhedron_at(int64_t word) {
  return (const Polyhedron *)(intptr_t)word;
}

// An operation cannot answer yes or no, so this one keeps its operand for yes, and otherwise gives
// the empty polyhedron.
static Polyhedron *keep_if_containing(const Polyhedron *operand, const int64_t *words,
                                      size_t count) {
  (void)count;
  if (polyhedron_contains(operand, polyhedron_at(words[0])))
    return NULL;
  g_autoptr(GArray) never = linear_system_new();
  linear_system_add(never, (LinearConstraint){affine_constant(-1), false});
  return polyhedron_new(never, NULL, 0);
}

bool numbers_contain(const Structure *general, const Structure *precise) {
  if (general->numbers == precise->numbers || numbers_are_empty(precise))
    return true;
  int64_t inner = (intptr_t)stored_numbers(precise);
  return !polyhedron_is_empty(domain_apply(general->layout->domain, keep_if_containing,
                                           stored_numbers(general), &inner, 1));
}

static Polyhedron *hull(const Polyhedron *operand, const int64_t *words, size_t count) {
  (void)count;
  return polyhedron_hull(operand, polyhedron_at(words[0]));
}

// Adds the strongest of the bounds `expression >= sign * limit` that holds. The limits rise.
static void add_bound(GArray *bounds, const Polyhedron *polyhedron, Affine expression, int sign,
                      const int64_t *limits, size_t count) {
  for (size_t i = 0; i < count; i++) {
    LinearConstraint bound = {
        affine_add(expression, -sign, affine_constant(limits[sign > 0 ? count - 1 - i : i])),
        false};
    if (polyhedron_entails(polyhedron, &bound)) {
      linear_system_add(bounds, bound);
      return;
    }
  }
}

// The words are the larger polyhedron, and then the thresholds of ints. Besides those it tries
// small lower bounds on sizes, and on the differences of ints.
static Polyhedron *widen(const Polyhedron *old, const int64_t *words, size_t count) {
  static const int64_t SIZES[] = {0, 1, 2};
  static const int64_t DIFFERENCES[] = {-1, 0, 1};
  const Polyhedron *larger = polyhedron_at(words[0]);
  g_autoptr(GArray) bounds = linear_system_new();
  FOR_EACH_VALUE (const Dimension, x, polyhedron_dimensions(larger)) {
    Affine negated = affine_add(affine_constant(0), -1, affine_of(*x));
    if (*x >= FIRST_SIZE) {
      add_bound(bounds, larger, affine_of(*x), 1, SIZES, G_N_ELEMENTS(SIZES));
      continue;
    }
    add_bound(bounds, larger, affine_of(*x), 1, words + 1, count - 1);
    add_bound(bounds, larger, negated, -1, words + 1, count - 1);
    FOR_EACH_VALUE (const Dimension, y, polyhedron_dimensions(larger))
      if (*y != *x && *y < FIRST_SIZE)
        add_bound(bounds, larger, affine_add(negated, 1, affine_of(*y)), 1, DIFFERENCES,
                  G_N_ELEMENTS(DIFFERENCES));
  }
  return polyhedron_widen(old, larger, bounds);
}

void numbers_join(Structure *structure, const Structure *other, const GArray *thresholds) {
  if (numbers_contain(structure, other))
    return;
  NumericDomain *domain = structure->layout->domain;
  const Polyhedron *old = stored_numbers(structure);
  int64_t word = (intptr_t)stored_numbers(other);
  structure->numbers = domain_apply(domain, hull, old, &word, 1);
  if (!thresholds)
    return;
  g_autofree int64_t *words = g_new(int64_t, 1 + thresholds->len);
  words[0] = (intptr_t)structure->numbers;
  FOR_EACH_VALUE (const int64_t, threshold, thresholds)
    words[1 + threshold_index] = *threshold;
  structure->numbers = domain_apply(domain, widen, old, words, 1 + thresholds->len);
}
