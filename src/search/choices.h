// Which values are worth trying for a free choice of a whole program.
#pragma once

#include "run/heap.h"

typedef struct ChoiceValues {
  GArray *values;   // Value, the plainest first
  bool is_complete; // every other value of the type leads to the same run as one of these
} ChoiceValues;

// `functions` are all that the program may run, and `choice` is a statement of `function`.
ChoiceValues *choice_values_new(const GPtrArray *functions, const Function *function,
                                const Statement *choice);
void choice_values_free(ChoiceValues *choices);
