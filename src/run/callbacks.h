// What the client's callbacks answer in a run, and what its destructors have been given.
#pragma once

#include "run/heap.h"

// The result of a STATEMENT_COMPARE. The items d1 and d2 are a tie, and come before d3 and d4. An
// item is like those of its own parity. By rank, d3 to d6 are a tie, and come before d1 and d2.
Value callback_compare(const Statement *comparison, Value left, Value right);

// One STATEMENT_DESTROY.
typedef struct Destruction {
  const char *destructor;
  Value item;
} Destruction;

// Sorts a list of them, so that equal multisets are equal lists.
void destructions_sort(GArray *destructions);
bool destructions_equal(const GArray *a, const GArray *b);
// Appends such as "destroy(d1), destroy(d2)".
void destructions_format(const GArray *destructions, GString *out);
