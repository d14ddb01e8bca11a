// Small systems of linear equations. Elimination is in floating point, and a solution is then
// checked exactly.
#pragma once

#include "run/heap.h"

enum { FIT_MAX_ROWS = 64, FIT_MAX_COLUMNS = 32 };

typedef struct Matrix {
  size_t rows;
  size_t columns;
  Value at[FIT_MAX_COLUMNS][FIT_MAX_ROWS]; // by column
} Matrix;

// Integer factors with which the columns add up to the target. A column that earlier ones can
// stand for gets 0.
bool fit_solve(const Matrix *matrix, const Value *target, Value *factors);

// Whether no column is a combination of the others.
bool fit_is_independent(const Matrix *matrix);

// Whether integer combinations of the rows give every row of integers. They do not if some column,
// or a sum of columns, is always even, for instance. True if the numbers grow too large to tell.
bool fit_spans_integers(const Matrix *matrix);
