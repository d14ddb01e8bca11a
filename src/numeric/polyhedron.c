// A polyhedron is kept as a cone with one more dimension, in column 0: the point x is the ray
// (1, x), a direction in which it is unbounded is a ray (0, d), and a constraint has its constant
// there. Constraints make intersection easy, and generators make projection and hull easy, so each
// operation converts between the two.
#include "numeric/polyhedron.h"

#include "base/each.h"
#include "logic/bits.h"
#include "numeric/normal_form.h"

#include <string.h>

struct Polyhedron {
  GArray *dimensions; // rising; the one at position i has the column i + 1
  Cone constraints;
  Cone generators; // computed from the constraints, so that equal polyhedra behave alike
};

static GArray *dimensions_new(void) {
  return g_array_new(false, false, sizeof(Dimension));
}

static Dimension dimension_at(const GArray *dimensions, size_t column) {
  return g_array_index(dimensions, Dimension, column - 1);
}

// The first column whose dimension is not less.
static size_t column_for(const GArray *dimensions, Dimension dimension) {
  size_t column = 1;
  while (column <= dimensions->len && dimension_at(dimensions, column) < dimension)
    column++;
  return column;
}

static bool dimensions_have(const GArray *dimensions, Dimension dimension) {
  size_t column = column_for(dimensions, dimension);
  return column <= dimensions->len && dimension_at(dimensions, column) == dimension;
}

static void dimensions_add(GArray *dimensions, Dimension dimension) {
  if (dimension != NO_DIMENSION && !dimensions_have(dimensions, dimension))
    g_array_insert_val(dimensions, column_for(dimensions, dimension) - 1, dimension);
}

// Appends the rows of a cone whose columns stand for `from` to one whose columns stand for `to`.
// Columns without a place are left out, which for generators is projection.
static void move_rows(const Cone *source, const GArray *from, Cone *target, const GArray *to) {
  g_autofree size_t *places = g_new0(size_t, source->width);
  for (size_t column = 1; column < source->width; column++)
    if (dimensions_have(to, dimension_at(from, column)))
      places[column] = column_for(to, dimension_at(from, column));
  for (int lines = 0; lines <= 1; lines++) {
    const GArray *rows = lines ? source->lines : source->rays;
    for (size_t i = 0; i < rows->len; i++) {
      int64_t *row = row_append(lines ? target->lines : target->rays, target->width);
      for (size_t column = source->width; column-- > 0;)
        row[places[column]] = row_at(rows, source->width, i)[column];
    }
  }
}

static bool has_point(const Cone *generators) {
  for (size_t i = 0; i < generators->rays->len; i++)
    if (row_at(generators->rays, generators->width, i)[0] > 0)
      return true;
  return false;
}

// The constraint 1 >= 0 keeps column 0 from being negative. It goes first, so it is never ignored.
static Cone generators_of(Cone *constraints) {
  g_autofree int64_t *positive = g_new0(int64_t, constraints->width);
  positive[0] = 1;
  g_array_prepend_vals(constraints->rays, positive, 1);
  Cone generators = cone_dual(constraints, CONSTRAINTS_TO_GENERATORS);
  g_array_remove_index(constraints->rays, 0);
  if (!has_point(&generators)) {
    g_array_set_size(generators.lines, 0);
    g_array_set_size(generators.rays, 0);
  }
  return generators;
}

// Without a point, the one constraint is -1 >= 0.
static Cone constraints_of(const Cone *generators) {
  Cone constraints;
  if (has_point(generators)) {
    constraints = cone_dual(generators, GENERATORS_TO_CONSTRAINTS);
    constraints_normalise(&constraints);
  } else {
    constraints = cone_new(generators->width);
    row_append(constraints.rays, constraints.width)[0] = -1;
  }
  return constraints;
}

static bool column_is_used(const GArray *rows, size_t width, size_t column) {
  for (size_t i = 0; i < rows->len; i++)
    if (row_at(rows, width, i)[column] != 0)
      return true;
  return false;
}

static Polyhedron *from_generators(const Cone *generators, const GArray *dimensions, bool round) {
  enum { MOST_ROUNDS = 4 };
  g_auto(Cone) constraints = constraints_of(generators);
  for (int i = 0; round && i < MOST_ROUNDS && constraints_round(&constraints); i++) {
    g_auto(Cone) rounded = generators_of(&constraints);
    cone_clear(&constraints);
    constraints = constraints_of(&rounded);
  }
  Polyhedron *polyhedron = g_new(Polyhedron, 1);
  polyhedron->dimensions = dimensions_new();
  for (size_t column = 1; column < constraints.width; column++)
    if (column_is_used(constraints.lines, constraints.width, column) ||
        column_is_used(constraints.rays, constraints.width, column))
      dimensions_add(polyhedron->dimensions, dimension_at(dimensions, column));
  polyhedron->constraints = cone_new(polyhedron->dimensions->len + 1);
  move_rows(&constraints, dimensions, &polyhedron->constraints, polyhedron->dimensions);
  polyhedron->generators = generators_of(&polyhedron->constraints);
  return polyhedron;
}

static void write_row(const Affine *expression, const GArray *dimensions, int64_t *row) {
  row[0] = expression->constant;
  for (size_t i = 0; i < expression->count; i++)
    row[column_for(dimensions, expression->terms[i].dimension)] = expression->terms[i].coefficient;
}

static Polyhedron *solve(const GArray *system, const DimensionChange *changes, size_t count,
                         bool round) {
  g_autoptr(GArray) before = dimensions_new();
  FOR_EACH_VALUE (const LinearConstraint, constraint, system)
    for (size_t i = 0; i < constraint->expression.count; i++)
      dimensions_add(before, constraint->expression.terms[i].dimension);
  g_auto(Cone) constraints = cone_new(before->len + 1);
  FOR_EACH_VALUE (const LinearConstraint, constraint, system)
    write_row(&constraint->expression, before,
              row_append(constraint->is_equality ? constraints.lines : constraints.rays,
                         constraints.width));
  g_auto(Cone) generators = generators_of(&constraints);

  g_autoptr(GArray) after = dimensions_new();
  FOR_EACH_VALUE (Dimension, dimension, before) {
    size_t i = 0;
    while (i < count && changes[i].from != *dimension)
      i++;
    *dimension = i < count ? changes[i].to : *dimension;
    dimensions_add(after, *dimension);
  }
  g_auto(Cone) moved = cone_new(after->len + 1);
  move_rows(&generators, before, &moved, after);
  return from_generators(&moved, after, round);
}

Polyhedron *polyhedron_new(const GArray *system, const DimensionChange *changes, size_t count) {
  return solve(system, changes, count, true);
}

void polyhedron_free(Polyhedron *polyhedron) {
  g_array_unref(polyhedron->dimensions);
  cone_clear(&polyhedron->constraints);
  cone_clear(&polyhedron->generators);
  g_free(polyhedron);
}

GArray *polyhedron_constraints(const Polyhedron *polyhedron) {
  const Cone *cone = &polyhedron->constraints;
  GArray *system = linear_system_new();
  for (int equalities = 1; equalities >= 0; equalities--) {
    const GArray *rows = equalities ? cone->lines : cone->rays;
    for (size_t i = 0; i < rows->len; i++) {
      const int64_t *row = row_at(rows, cone->width, i);
      Affine sum = {.constant = row[0]};
      for (size_t column = 1; column < cone->width; column++)
        if (row[column] != 0 && sum.count == MOST_AFFINE_TERMS)
          sum.unknown = true;
        else if (row[column] != 0)
          sum.terms[sum.count++] =
              (AffineTerm){row[column], dimension_at(polyhedron->dimensions, column)};
      linear_system_add(system, (LinearConstraint){sum, equalities});
    }
  }
  return system;
}

static bool same_elements(GArray *a, GArray *b) {
  return a->len == b->len &&
         (a->len == 0 ||
          memcmp(a->data, b->data, (size_t)a->len * g_array_get_element_size(a)) == 0);
}

bool polyhedron_equal(const Polyhedron *a, const Polyhedron *b) {
  return same_elements(a->dimensions, b->dimensions) &&
         same_elements(a->constraints.lines, b->constraints.lines) &&
         same_elements(a->constraints.rays, b->constraints.rays);
}

uint64_t polyhedron_hash(const Polyhedron *polyhedron) {
  const Cone *cone = &polyhedron->constraints;
  uint64_t hash = cone->lines->len;
  FOR_EACH_VALUE (const Dimension, dimension, polyhedron->dimensions)
    hash = hash_step(hash, *dimension);
  for (size_t i = 0; i < cone->lines->len * cone->width; i++)
    hash = hash_step(hash, (uint64_t)row_at(cone->lines, cone->width, 0)[i]);
  for (size_t i = 0; i < cone->rays->len * cone->width; i++)
    hash = hash_step(hash, (uint64_t)row_at(cone->rays, cone->width, 0)[i]);
  return hash;
}

bool polyhedron_is_empty(const Polyhedron *polyhedron) {
  return polyhedron->generators.rays->len == 0;
}

const GArray *polyhedron_dimensions(const Polyhedron *polyhedron) {
  return polyhedron->dimensions;
}

bool polyhedron_constrains(const Polyhedron *polyhedron, Dimension dimension) {
  return dimensions_have(polyhedron->dimensions, dimension);
}

// A constraint holds in the whole polyhedron if it holds for each generator.
bool polyhedron_entails(const Polyhedron *polyhedron, const LinearConstraint *constraint) {
  const Cone *cone = &polyhedron->generators;
  for (size_t i = 0; i < constraint->expression.count; i++)
    if (!polyhedron_constrains(polyhedron, constraint->expression.terms[i].dimension))
      return polyhedron_is_empty(polyhedron);
  g_autofree int64_t *row = g_new0(int64_t, cone->width);
  write_row(&constraint->expression, polyhedron->dimensions, row);
  for (int lines = 0; lines <= 1; lines++) {
    const GArray *rows = lines ? cone->lines : cone->rays;
    int64_t product = 0;
    for (size_t i = 0; i < rows->len; i++)
      if (!row_product(row, row_at(rows, cone->width, i), cone->width, &product) || product < 0 ||
          (product > 0 && (lines || constraint->is_equality)))
        return false;
  }
  return !constraint->expression.unknown;
}

bool polyhedron_contains(const Polyhedron *outer, const Polyhedron *inner) {
  g_autoptr(GArray) system = polyhedron_constraints(outer);
  FOR_EACH_VALUE (const LinearConstraint, constraint, system)
    if (!polyhedron_entails(inner, constraint))
      return false;
  return system->len == outer->constraints.lines->len + outer->constraints.rays->len;
}

// A dimension that is free on one side is free in the hull. Neither hull nor widening rounds, so
// their results contain their arguments, fractions and all, and a chain of them only grows.
Polyhedron *polyhedron_hull(const Polyhedron *a, const Polyhedron *b) {
  g_autoptr(GArray) shared = dimensions_new();
  a = polyhedron_is_empty(a) ? b : a;
  b = polyhedron_is_empty(b) ? a : b;
  FOR_EACH_VALUE (const Dimension, dimension, a->dimensions)
    if (polyhedron_constrains(b, *dimension))
      dimensions_add(shared, *dimension);
  g_auto(Cone) generators = cone_new(shared->len + 1);
  move_rows(&a->generators, a->dimensions, &generators, shared);
  move_rows(&b->generators, b->dimensions, &generators, shared);
  return from_generators(&generators, shared, false);
}

static size_t equality_count(const Polyhedron *polyhedron) {
  return polyhedron_is_empty(polyhedron) ? SIZE_MAX : polyhedron->constraints.lines->len;
}

static void add_entailed(const Polyhedron *polyhedron, const GArray *candidates, GArray *system) {
  FOR_EACH_VALUE (const LinearConstraint, constraint, candidates)
    if (polyhedron_entails(polyhedron, constraint))
      linear_system_add(system, *constraint);
}

// Equalities can be lost only finitely often, so that needs no help. Otherwise this keeps the old
// constraints that still hold (Halbwachs, 1979). Each step then loses a constraint that is no
// threshold, or makes a threshold false.
Polyhedron *polyhedron_widen(const Polyhedron *old, const Polyhedron *larger,
                             const GArray *thresholds) {
  if (equality_count(larger) < equality_count(old))
    return polyhedron_hull(larger, larger);
  g_autoptr(GArray) constraints = polyhedron_constraints(old);
  g_autoptr(GArray) kept = linear_system_new();
  add_entailed(larger, constraints, kept);
  add_entailed(larger, thresholds, kept);
  return solve(kept, NULL, 0, false);
}
