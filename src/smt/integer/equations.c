// The linear equations that a set of points satisfies: their affine hull, as in Karr's analysis.
//
// They are only guesses, which Z3 checks. So an equation whose numbers grow too large is dropped.
#include "smt/integer/induction.h"

static const int64_t LARGEST = INT64_C(1) << 62;

static int64_t common_divisor(int64_t a, int64_t b) {
  return b == 0 ? ABS(a) : common_divisor(b, a % b);
}

static size_t first_variable(const int64_t *equation, size_t count) {
  size_t first = 0;
  while (first < count && equation[first] == 0)
    first++;
  return first;
}

static bool add_product(int64_t *sum, int64_t a, int64_t b) {
  int64_t product = 0;
  return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum) &&
         *sum > -LARGEST && *sum < LARGEST;
}

// Takes a multiple of `pivot` from a multiple of `equation`, so that `own` and `other` cancel.
static bool cancel(int64_t *equation, int64_t own, const int64_t *pivot, int64_t other,
                   size_t count) {
  int64_t common = common_divisor(own, other), divisor = 0;
  for (size_t i = 0; i <= count; i++) {
    int64_t sum = 0;
    if (!add_product(&sum, equation[i], other / common) ||
        !add_product(&sum, pivot[i], -own / common))
      return false;
    equation[i] = sum;
    divisor = common_divisor(divisor, sum);
  }
  size_t first = first_variable(equation, count);
  if (first == count)
    return false;
  divisor = equation[first] < 0 ? -divisor : divisor;
  for (size_t i = 0; i <= count; i++)
    equation[i] /= divisor;
  return true;
}

GPtrArray *equations_new(const int64_t *point, size_t count) {
  GPtrArray *equations = g_ptr_array_new_with_free_func(g_free);
  for (size_t i = 0; i < count; i++) {
    if (point[i] <= -LARGEST || point[i] >= LARGEST)
      continue;
    int64_t *equation = g_new0(int64_t, count + 1);
    equation[i] = 1;
    equation[count] = -point[i];
    g_ptr_array_add(equations, equation);
  }
  return equations;
}

static bool evaluate(const int64_t *equation, const int64_t *point, size_t count, int64_t *sum) {
  *sum = equation[count];
  for (size_t i = 0; i < count; i++)
    if (!add_product(sum, equation[i], point[i]))
      return false;
  return true;
}

bool equations_admit(GPtrArray *equations, const int64_t *point, size_t count) {
  size_t known = equations->len;
  g_autofree int64_t *pivot = NULL;
  int64_t pivot_error = 0;
  for (size_t i = equations->len; i-- > 0;) {
    int64_t error = 0;
    bool fits = evaluate(equations->pdata[i], point, count, &error);
    if (fits && error == 0)
      continue;
    if (fits && !pivot) {
      pivot = g_ptr_array_steal_index(equations, i);
      pivot_error = error;
    } else if (!fits || !cancel(equations->pdata[i], error, pivot, pivot_error, count)) {
      g_ptr_array_remove_index(equations, i);
    }
  }
  equations_reduce(equations, count);
  return equations->len < known;
}

void equations_reduce(GPtrArray *equations, size_t count) {
  for (size_t p = 0; p < equations->len; p++) {
    const int64_t *pivot = equations->pdata[p];
    size_t column = first_variable(pivot, count);
    for (size_t i = equations->len; i-- > 0;) {
      int64_t *equation = equations->pdata[i];
      if (equation != pivot && equation[column] != 0 &&
          !cancel(equation, equation[column], pivot, pivot[column], count)) {
        g_ptr_array_remove_index(equations, i);
        p -= i < p;
      }
    }
  }
}

static const Quantity *multiple(Quantities *pool, int64_t factor, const Quantity *variable) {
  const Quantity *constant = quantity_constant(pool, TYPE_INT, factor);
  return variable ? quantity_apply(pool, OPERATOR_MULTIPLY, constant, variable) : constant;
}

const Quantity *equation_quantity(Quantities *pool, const int64_t *equation,
                                  const GPtrArray *variables) {
  size_t count = variables->len, first = first_variable(equation, count);
  const Quantity *sum = quantity_constant(pool, TYPE_INT, 0);
  for (int sign = -1; sign <= 1; sign += 2)
    for (size_t i = first + 1; i <= count; i++)
      if (equation[i] * sign > 0)
        sum = quantity_apply(
            pool, sign < 0 ? OPERATOR_ADD : OPERATOR_SUBTRACT, sum,
            multiple(pool, equation[i] * sign, i < count ? variables->pdata[i] : NULL));
  return quantity_equal(pool, multiple(pool, equation[first], variables->pdata[first]), sum);
}
