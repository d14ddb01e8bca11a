// Polyhedral cones, and the step between their two descriptions.
//
// A cone is the set of sums of multiples of some vectors, its generators: any multiple of a line,
// and a multiple of a ray that is not negative. It is also the set of solutions x of some
// constraints: c.x = 0 for each equality c, and c.x >= 0 for each inequality. The equalities and
// inequalities of a cone are the lines and rays of another, its dual, so one type holds either
// description and one function turns each into the other.
#pragma once

#include "numeric/affine.h"

// Rows of `width` numbers.
typedef struct Cone {
  size_t width;
  GArray *lines; // or equalities
  GArray *rays;  // or inequalities
} Cone;

Cone cone_new(size_t width);
void cone_clear(Cone *cone);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cone, cone_clear)

static inline int64_t *row_at(const GArray *rows, size_t width, size_t index) {
  return (int64_t *)(void *)rows->data + index * width;
}

// Appends a row of zeros, and returns it.
int64_t *row_append(GArray *rows, size_t width);

// The greatest common divisor of the numbers; 0 if all are 0.
int64_t row_divisor(const int64_t *row, size_t width);

// False on overflow.
bool row_product(const int64_t *a, const int64_t *b, size_t width, int64_t *product);

// Adds a multiple of `pivot` to a positive multiple of `row`, so that a linear function which has
// the value `on_row` there, and `on_pivot` on the pivot, becomes 0. On overflow the row becomes all
// zeros, and the result is false.
bool row_cancel(int64_t *row, int64_t on_row, const int64_t *pivot, int64_t on_pivot, size_t width);

// What to do when a number overflows, or there would be too many rays. Either way the set that is
// described can only grow.
typedef enum ConeConversion {
  CONSTRAINTS_TO_GENERATORS, // ignores the constraint that it was working on
  GENERATORS_TO_CONSTRAINTS, // leaves out the constraint that it was making
} ConeConversion;

// The other description, without redundant rows.
Cone cone_dual(const Cone *cone, ConeConversion conversion);
