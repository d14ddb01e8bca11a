// Gauss-Jordan elimination with partial pivoting, and its twin over the integers.
#include "apps/adapt/fit.h"

static const double NEGLIGIBLE = 1e-7;
static const double LARGEST_FACTOR = 1e12;

typedef struct Tableau {
  size_t rows;
  size_t columns; // the target comes after them
  double at[FIT_MAX_ROWS][FIT_MAX_COLUMNS + 1];
  size_t pivot_column[FIT_MAX_ROWS];
  size_t rank;
} Tableau;

static void eliminate_column(Tableau *tableau, size_t column) {
  size_t top = tableau->rank, best = top;
  for (size_t row = top; row < tableau->rows; row++)
    if (ABS(tableau->at[row][column]) > ABS(tableau->at[best][column]))
      best = row;
  double pivot = tableau->at[best][column];
  if (ABS(pivot) < NEGLIGIBLE)
    return;
  for (size_t c = column; c <= tableau->columns; c++) {
    double scaled = tableau->at[best][c] / pivot;
    tableau->at[best][c] = tableau->at[top][c];
    tableau->at[top][c] = scaled;
  }
  for (size_t row = 0; row < tableau->rows; row++) {
    double factor = row == top ? 0 : tableau->at[row][column];
    for (size_t c = column; factor != 0 && c <= tableau->columns; c++)
      tableau->at[row][c] -= factor * tableau->at[top][c];
  }
  tableau->pivot_column[tableau->rank++] = column;
}

static void eliminate(const Matrix *matrix, const Value *target, Tableau *tableau) {
  tableau->rows = matrix->rows;
  tableau->columns = matrix->columns;
  tableau->rank = 0;
  for (size_t row = 0; row < matrix->rows; row++) {
    for (size_t column = 0; column < matrix->columns; column++)
      tableau->at[row][column] = (double)matrix->at[column][row];
    tableau->at[row][matrix->columns] = target ? (double)target[row] : 0;
  }
  for (size_t column = 0; column < matrix->columns && tableau->rank < matrix->rows; column++)
    eliminate_column(tableau, column);
}

bool fit_solve(const Matrix *matrix, const Value *target, Value *factors) {
  Tableau tableau;
  eliminate(matrix, target, &tableau);
  memset(factors, 0, matrix->columns * sizeof *factors);
  for (size_t row = 0; row < tableau.rank; row++) {
    double factor = tableau.at[row][matrix->columns];
    if (!(ABS(factor) < LARGEST_FACTOR))
      return false;
    factors[tableau.pivot_column[row]] = (Value)(factor + (factor < 0 ? -0.5 : 0.5));
  }
  for (size_t row = 0; row < matrix->rows; row++) {
    uint64_t sum = 0;
    for (size_t column = 0; column < matrix->columns; column++)
      sum += (uint64_t)factors[column] * (uint64_t)matrix->at[column][row];
    if (sum != (uint64_t)target[row])
      return false;
  }
  return true;
}

bool fit_is_independent(const Matrix *matrix) {
  Tableau tableau;
  eliminate(matrix, NULL, &tableau);
  return tableau.rank == matrix->columns;
}

// One step of Euclid's algorithm on two rows, by their entries in the column: row a is reduced by
// row b, and they change places.
static bool reduce_rows(Matrix *matrix, size_t column, size_t a, size_t b) {
  if (matrix->at[column][a] == INT64_MIN)
    return false;
  Value times = matrix->at[column][a] / matrix->at[column][b];
  for (size_t c = column; c < matrix->columns; c++) {
    Value *at = matrix->at[c], rest = 0;
    if (__builtin_mul_overflow(times, at[b], &rest) || __builtin_sub_overflow(at[a], rest, &rest))
      return false;
    at[a] = at[b];
    at[b] = rest;
  }
  return true;
}

bool fit_spans_integers(const Matrix *matrix) {
  Matrix rest = *matrix;
  for (size_t column = 0; column < MIN(rest.columns, rest.rows); column++) {
    for (size_t row = column + 1; row < rest.rows; row++)
      while (rest.at[column][row] != 0)
        if (!reduce_rows(&rest, column, column, row))
          return true;
    if (rest.at[column][column] != 1 && rest.at[column][column] != -1)
      return false;
  }
  return rest.columns <= rest.rows;
}
