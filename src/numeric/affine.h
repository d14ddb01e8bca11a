// Affine expressions over the integers, such as 2x - y + 3, and the constraints made of them.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// The number of an unknown. numeric/numbers.h says what each stands for.
typedef uint32_t Dimension;
#define NO_DIMENSION UINT32_MAX

typedef struct AffineTerm {
  int64_t coefficient; // never 0
  Dimension dimension;
} AffineTerm;

enum { MOST_AFFINE_TERMS = 32 };

// A value: it is copied, and never freed. All zero is the constant 0.
typedef struct Affine {
  int64_t constant;
  bool unknown; // it may be any integer; so is whatever overflows, or has too many terms
  size_t count;
  AffineTerm terms[MOST_AFFINE_TERMS]; // by rising dimension
} Affine;

// `expression` >= 0, or == 0. With an unknown expression it says nothing.
typedef struct LinearConstraint {
  Affine expression;
  bool is_equality;
} LinearConstraint;

Affine affine_constant(int64_t constant);
Affine affine_of(Dimension dimension);
Affine affine_unknown(void);

// a + factor * b
Affine affine_add(Affine a, int64_t factor, Affine b);

// a >= b, a > b and a == b
LinearConstraint linear_at_least(Affine a, Affine b);
LinearConstraint linear_greater(Affine a, Affine b);
LinearConstraint linear_equal(Affine a, Affine b);

// An empty array of LinearConstraint, and one more at its end.
GArray *linear_system_new(void);
void linear_system_add(GArray *system, LinearConstraint constraint);

// Appends the name of a dimension.
typedef void DimensionPrinter(Dimension dimension, const void *data, GString *out);

// Append "2*x - y + 3", and a constraint solved for its first term, as in "x <= y + 1".
void affine_print(const Affine *affine, DimensionPrinter *print, const void *data, GString *out);
void linear_print(const LinearConstraint *constraint, const char *equals_sign,
                  DimensionPrinter *print, const void *data, GString *out);

// *result = a * x + b * y. False on overflow. INT64_MIN counts as one, so results can be negated.
static inline bool checked_combination(int64_t a, int64_t x, int64_t b, int64_t y,
                                       int64_t *result) {
  return !__builtin_mul_overflow(a, x, &x) && !__builtin_mul_overflow(b, y, &y) &&
         !__builtin_add_overflow(x, y, result) && *result != INT64_MIN;
}
