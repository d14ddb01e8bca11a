// Sequences of calls, and their notation: `add(d1)*40; remove(#0); size()`.
//
// A sequence is a GArray of Call that starts with a constructor. That call is written only if it
// says something: `Stack(3, ?=2)` passes 3 to Super's constructor and 2 for Sub's `?`. Objects are
// o0, o1, ... as they are built or returned: `Stack(); Stack(); o1.push(d1); append(o1)`.
#pragma once

#include "run/problem.h"

typedef struct Call {
  const Operation *operation;
  size_t receiver; // its number among the objects that the client holds
  Value arguments[OPERATION_MAX_ARITY];
  Location location; // if it was read from text
} Call;

enum { SEQUENCE_MAX_LENGTH = 100000 };

GArray *sequence_new(void);
GArray *sequence_copy(const GArray *calls);

static inline Call *sequence_at(const GArray *calls, size_t index) {
  return &g_array_index(calls, Call, index);
}

bool call_equal(const Call *a, const Call *b);

// Whether it passes an int so large that counting up to it may take long.
bool call_has_huge_int(const Call *call);

// Such as "d1", "#0", "o1" or "-3".
void call_format_argument(const Call *call, size_t index, GString *out);
void call_format(const SubtypeProblem *problem, const Call *call, GString *out);

// Whether the first constructor call goes without saying.
bool call_is_implied(const SubtypeProblem *problem, const Call *constructor);
void sequence_format(const SubtypeProblem *problem, const GArray *calls, GString *out);

// The call with the values that the functions get. A search counts in ints, so for a float it keeps
// a number that stands for 1.1 times as much.
Call call_with_floats(const Call *call);
