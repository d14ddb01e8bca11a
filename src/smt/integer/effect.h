// What one call can do on one side: its paths, merged where they end alike.
#pragma once

#include "smt/integer/induction.h"

// The objects that take part in a call, as one side has them.
typedef struct CallObjects {
  size_t count;
  const ObjectGraph *graph[MAX_CALL_OBJECTS];
  GPtrArray *values[MAX_CALL_OBJECTS]; // Quantity
} CallObjects;

typedef struct CallEffect {
  PathEnding kind;
  const Quantity *condition;
  const Quantity *value; // the exception, or a result that is not an object; else NULL
  size_t party;          // the object that it returns, or NO_INDEX; a new one is last in `objects`
  CallObjects objects;   // if it returns or throws
  const char *why;
  Location location;
  bool in_callee; // as in EndedPath
} CallEffect;

// The effects (CallEffect) of a call. A receiver or argument i that is an object is parties[i] of
// `objects`; any other is arguments[i].
GArray *effects_of_call(IntegerInduction *induction, const Function *method,
                        const CallObjects *objects, const size_t *parties,
                        const Quantity *const *arguments);
