// What becomes of the unaffected objects after the traces have parted.
//
// Equal traces are enough to keep them alike, but not necessary: one more call of a getter does no
// harm. So it helps to know whether a difference lasts.
#pragma once

#include "apps/preserve/lockstep.h"

typedef enum DivergenceKind {
  DIVERGENCE_UNKNOWN,      // a version does not get to its end
  DIVERGENCE_ALIKE,        // as far as the unaffected cells go
  DIVERGENCE_FIELD,        // one of them differs in a field
  DIVERGENCE_OTHER_OBJECTS // the versions create different ones
} DivergenceKind;

typedef struct Divergence {
  DivergenceKind kind;
  // With DIVERGENCE_FIELD:
  Value cell; // in the version before
  const Field *field;
  Value value[VERSION_COUNT];
} Divergence;

// Runs each version on to its end, with false, 0 and one new data value for any further choice.
// Neither heap may have been collected.
Divergence divergence_of(Lockstep *lockstep);
