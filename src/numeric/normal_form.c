// Gauss-Jordan elimination on integer rows, and rounding (Gomory's cut).
#include "numeric/normal_form.h"

#include <string.h>

// Makes the coefficient positive in one equality, and 0 in every other row.
static void solve_for(Cone *constraints, size_t equality, size_t column) {
  size_t width = constraints->width;
  int64_t *pivot = row_at(constraints->lines, width, equality);
  int64_t sign = pivot[column] < 0 ? -1 : 1;
  for (size_t i = 0; i < width; i++)
    pivot[i] *= sign;
  for (int lines = 0; lines <= 1; lines++) {
    const GArray *rows = lines ? constraints->lines : constraints->rays;
    for (size_t i = 0; i < rows->len; i++) {
      int64_t *row = row_at(rows, width, i);
      if (row != pivot)
        row_cancel(row, row[column], pivot, pivot[column], width);
    }
  }
}

static void swap_rows(int64_t *a, int64_t *b, size_t width) {
  for (size_t i = 0; i < width; i++) {
    int64_t held = a[i];
    a[i] = b[i];
    b[i] = held;
  }
}

static void make_echelon_form(Cone *constraints) {
  const GArray *equalities = constraints->lines;
  size_t width = constraints->width;
  for (size_t column = 1, solved = 0; column < width; column++) {
    size_t found = solved;
    while (found < equalities->len && row_at(equalities, width, found)[column] == 0)
      found++;
    if (found == equalities->len)
      continue;
    swap_rows(row_at(equalities, width, solved), row_at(equalities, width, found), width);
    solve_for(constraints, solved++, column);
  }
}

// With 2q = x, rounding learns more from x >= 1 when that is written 2q >= 1.
static void prefer_unit_pivots(Cone *constraints) {
  for (size_t i = 0; i < constraints->lines->len; i++) {
    const int64_t *row = row_at(constraints->lines, constraints->width, i);
    size_t column = 1;
    while (column < constraints->width && ABS(row[column]) != 1)
      column++;
    if (column < constraints->width)
      solve_for(constraints, i, column);
  }
}

static void remove_constant_rows(GArray *rows, size_t width) {
  for (size_t i = rows->len; i-- > 0;)
    if (row_divisor(row_at(rows, width, i) + 1, width - 1) == 0)
      g_array_remove_index(rows, i);
}

// Rows on earlier columns come first, and lower bounds before upper ones.
static int compare_rows(const void *left, const void *right, void *width) {
  const int64_t *a = left;
  const int64_t *b = right;
  for (size_t i = 1; i < *(size_t *)width; i++)
    if (a[i] != b[i])
      return b[i] == 0 || (a[i] != 0 && a[i] > b[i]) ? -1 : 1;
  return (a[0] > b[0]) - (a[0] < b[0]);
}

void constraints_normalise(Cone *constraints) {
  make_echelon_form(constraints);
  prefer_unit_pivots(constraints);
  remove_constant_rows(constraints->lines, constraints->width);
  remove_constant_rows(constraints->rays, constraints->width);
  g_array_sort_with_data(constraints->rays, compare_rows, &constraints->width);
}

// If d divides all the coefficients, the rest of the row is a multiple of d on integer points.
static bool round_row(int64_t *row, size_t width, bool is_equality) {
  int64_t divisor = row_divisor(row + 1, width - 1);
  if (divisor == 0 || row[0] % divisor == 0)
    return false;
  for (size_t i = 1; i < width; i++)
    row[i] = is_equality ? 0 : row[i] / divisor;
  row[0] = is_equality ? 1 : row[0] / divisor - (row[0] < 0);
  return true;
}

bool constraints_round(Cone *constraints) {
  bool changed = false;
  for (int lines = 0; lines <= 1; lines++) {
    const GArray *rows = lines ? constraints->lines : constraints->rays;
    for (size_t i = 0; i < rows->len; i++)
      changed |= round_row(row_at(rows, constraints->width, i), constraints->width, lines);
  }
  return changed;
}
