// Seeded random tests of polyhedra, against the enumeration of integer points.
#include "support/support.h"

#include "base/each.h"
#include "numeric/polyhedron.h"

// Points are taken from a cube that reaches this far from 0.
enum { DIMENSIONS = 3, RADIUS = 4, SIDE = 2 * RADIUS + 1, POINTS = SIDE * SIDE * SIDE };

typedef struct LatticePoint {
  int64_t at[DIMENSIONS];
} LatticePoint;

static LatticePoint point_at(int index) {
  return (LatticePoint){
      {index % SIDE - RADIUS, index / SIDE % SIDE - RADIUS, index / SIDE / SIDE - RADIUS}};
}

static bool satisfies(LatticePoint point, const GArray *system) {
  FOR_EACH_VALUE (const LinearConstraint, constraint, system) {
    const Affine *sum = &constraint->expression;
    __int128 value = sum->constant;
    for (size_t i = 0; i < sum->count; i++)
      value += (__int128)sum->terms[i].coefficient * point.at[sum->terms[i].dimension];
    if (constraint->is_equality ? value != 0 : value < 0)
      return false;
  }
  return true;
}

static int64_t random_number(GRand *random, int small, bool huge) {
  int64_t number = g_rand_int_range(random, -small, small + 1);
  return huge ? number * (INT64_C(1) << g_rand_int_range(random, 20, 60)) + g_rand_int(random)
              : number;
}

static GArray *random_system(GRand *random, bool huge) {
  GArray *system = linear_system_new();
  for (int i = g_rand_int_range(random, 0, 7); i > 0; i--) {
    Affine sum = affine_constant(random_number(random, 6, huge) + 2);
    for (Dimension x = 0; x < DIMENSIONS; x++)
      sum = affine_add(sum, random_number(random, 2, huge), affine_of(x));
    linear_system_add(system, (LinearConstraint){sum, g_rand_int_range(random, 0, 8) == 0});
  }
  return system;
}

static Polyhedron *random_polyhedron(GRand *random, bool huge) {
  g_autoptr(GArray) system = random_system(random, huge);
  return polyhedron_new(system, NULL, 0);
}

static void assert_points_within(const Polyhedron *inner, const Polyhedron *outer) {
  g_autoptr(GArray) strong = polyhedron_constraints(inner);
  g_autoptr(GArray) weak = polyhedron_constraints(outer);
  for (int i = 0; i < POINTS; i++)
    assert_true(!satisfies(point_at(i), strong) || satisfies(point_at(i), weak));
}

// With huge coefficients it may have more.
static void a_polyhedron_has_the_points_of_its_system(void **state G_GNUC_UNUSED) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (size_t round = 0; round < test_rounds(1000); round++) {
    bool huge = round % 3 == 0;
    g_autoptr(GArray) system = random_system(random, huge);
    g_autoptr(Polyhedron) polyhedron = polyhedron_new(system, NULL, 0);
    g_autoptr(GArray) normal = polyhedron_constraints(polyhedron);
    for (int i = 0; i < POINTS; i++)
      if (satisfies(point_at(i), system))
        assert_true(satisfies(point_at(i), normal) && !polyhedron_is_empty(polyhedron));
      else
        assert_true(huge || !satisfies(point_at(i), normal));
  }
}

static void the_order_of_constraints_does_not_matter(void **state G_GNUC_UNUSED) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (size_t round = 0; round < test_rounds(1000); round++) {
    g_autoptr(GArray) system = random_system(random, false);
    g_autoptr(GArray) reversed = linear_system_new();
    FOR_EACH_VALUE (const LinearConstraint, constraint, system)
      g_array_prepend_vals(reversed, constraint, 1);
    g_autoptr(Polyhedron) a = polyhedron_new(system, NULL, 0);
    g_autoptr(Polyhedron) b = polyhedron_new(reversed, NULL, 0);
    assert_true(polyhedron_equal(a, b));
    assert_true(polyhedron_hash(a) == polyhedron_hash(b));
  }
}

static void projection_and_renaming_lose_no_point(void **state G_GNUC_UNUSED) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (size_t round = 0; round < test_rounds(1000); round++) {
    g_autoptr(GArray) system = random_system(random, round % 3 == 0);
    g_autoptr(Polyhedron) image =
        polyhedron_new(system, (DimensionChange[]){{0, NO_DIMENSION}, {2, 0}}, 2);
    g_autoptr(GArray) after = polyhedron_constraints(image);
    assert_false(polyhedron_constrains(image, 2));
    for (int i = 0; i < POINTS; i++) {
      LatticePoint point = point_at(i);
      assert_true(!satisfies(point, system) ||
                  satisfies((LatticePoint){{point.at[2], point.at[1]}}, after));
    }
  }
}

static void the_hull_is_the_least_upper_bound(void **state G_GNUC_UNUSED) {
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  for (size_t round = 0; round < test_rounds(1000); round++) {
    bool huge = round % 3 == 0;
    g_autoptr(Polyhedron) a = random_polyhedron(random, huge);
    g_autoptr(Polyhedron) b = random_polyhedron(random, huge);
    g_autoptr(Polyhedron) hull = polyhedron_hull(a, b);
    assert_points_within(a, hull);
    assert_points_within(b, hull);
    if (polyhedron_contains(a, b))
      assert_points_within(b, a);
    assert_true(huge || (polyhedron_contains(hull, a) && polyhedron_contains(hull, b)));
    g_autoptr(GArray) bounds = random_system(random, false);
    FOR_EACH_VALUE (const LinearConstraint, bound, bounds)
      assert_true(huge || polyhedron_entails(hull, bound) ==
                              (polyhedron_entails(a, bound) && polyhedron_entails(b, bound)));
  }
}

static Polyhedron *only_point(int64_t x, int64_t y, int64_t z) {
  g_autoptr(GArray) system = linear_system_new();
  const int64_t at[] = {x, y, z};
  for (Dimension i = 0; i < DIMENSIONS; i++)
    linear_system_add(system, linear_equal(affine_of(i), affine_constant(at[i])));
  return polyhedron_new(system, NULL, 0);
}

// Each point of a parabola is a new corner of the hull.
static void widening_ends_and_keeps_thresholds(void **state G_GNUC_UNUSED) {
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  for (size_t round = 0; round < test_rounds(100); round++) {
    g_autoptr(GArray) thresholds = random_system(random, false);
    Polyhedron *chain = only_point(0, 0, 0);
    size_t steps = 0;
    for (int64_t t = 1; t < 100; t++) {
      g_autoptr(Polyhedron) point = only_point(t, t * t, random_number(random, 3, false));
      if (polyhedron_contains(chain, point))
        continue;
      g_autoptr(Polyhedron) old = chain;
      g_autoptr(Polyhedron) hull = polyhedron_hull(old, point);
      chain = polyhedron_widen(old, hull, thresholds);
      assert_true(polyhedron_contains(chain, hull));
      FOR_EACH_VALUE (const LinearConstraint, bound, thresholds)
        assert_int_equal(polyhedron_entails(chain, bound), polyhedron_entails(hull, bound));
      steps++;
    }
    assert_in_range(steps, 1, 30);
    polyhedron_free(chain);
  }
}

static void rounding_finds_that_no_integer_fits(void **state G_GNUC_UNUSED) {
  g_autoptr(GArray) system = linear_system_new();
  Affine twice = affine_add(affine_of(0), 1, affine_of(0));
  linear_system_add(system, linear_equal(affine_of(1), twice));
  linear_system_add(system, linear_at_least(affine_of(1), affine_constant(3)));
  g_autoptr(Polyhedron) even = polyhedron_new(system, NULL, 0);
  LinearConstraint four = linear_at_least(affine_of(1), affine_constant(4));
  assert_true(polyhedron_entails(even, &four));
  linear_system_add(system, linear_greater(affine_constant(4), affine_of(1)));
  g_autoptr(Polyhedron) none = polyhedron_new(system, NULL, 0);
  assert_true(polyhedron_is_empty(none));
}

// It has a million corners.
static void a_large_box_loses_only_precision(void **state G_GNUC_UNUSED) {
  g_autoptr(GArray) system = linear_system_new();
  for (Dimension x = 0; x < 20; x++) {
    linear_system_add(system, linear_at_least(affine_of(x), affine_constant(0)));
    linear_system_add(system, linear_at_least(affine_constant(1), affine_of(x)));
  }
  g_autoptr(Polyhedron) box = polyhedron_new(system, NULL, 0);
  g_autoptr(GArray) kept = polyhedron_constraints(box);
  assert_in_range(kept->len, 20, 40);
  FOR_EACH_VALUE (const LinearConstraint, constraint, kept) {
    int64_t least = constraint->expression.constant;
    for (size_t i = 0; i < constraint->expression.count; i++)
      least += MIN(0, constraint->expression.terms[i].coefficient);
    assert_true(least >= 0 && !constraint->is_equality);
  }
}

static void a_sum_that_overflows_is_unknown(void **state G_GNUC_UNUSED) {
  assert_true(affine_add(affine_constant(INT64_MAX), 1, affine_constant(1)).unknown);
  assert_true(affine_add(affine_of(0), INT64_MAX, affine_of(0)).unknown);
  Affine sum = {0};
  for (Dimension x = 0; x <= MOST_AFFINE_TERMS; x++) {
    assert_false(sum.unknown);
    sum = affine_add(sum, 1, affine_of(x));
  }
  assert_true(sum.unknown);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_polyhedron_has_the_points_of_its_system),
      cmocka_unit_test(the_order_of_constraints_does_not_matter),
      cmocka_unit_test(projection_and_renaming_lose_no_point),
      cmocka_unit_test(the_hull_is_the_least_upper_bound),
      cmocka_unit_test(widening_ends_and_keeps_thresholds),
      cmocka_unit_test(rounding_finds_that_no_integer_fits),
      cmocka_unit_test(a_large_box_loses_only_precision),
      cmocka_unit_test(a_sum_that_overflows_is_unknown),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
