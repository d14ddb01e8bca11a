// What one call can do on one side: its ways, merged where they end alike.
#pragma once

#include "symbolic/integer/induction.h"

// The objects that take part in a call, as one side has them.
typedef struct Cast {
  size_t count;
  const Outline *outline[MAX_PARTIES];
  GPtrArray *values[MAX_PARTIES]; // Quantity
} Cast;

typedef struct Effect {
  WayKind kind;
  const Quantity *condition;
  const Quantity *value; // the exception, or a result that is not an object; else NULL
  size_t party;          // the object that it returns, or NO_INDEX; a new one is last in `cast`
  Cast cast;             // if it returns or throws
  const char *why;
  Location location;
} Effect;

// The effects (Effect) of a call. A receiver or argument i that is an object is parties[i] of the
// cast; any other is arguments[i].
GArray *effects_of_call(Induction *induction, const Method *method, const Cast *cast,
                        const size_t *parties, const Quantity *const *arguments);
