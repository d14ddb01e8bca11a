// What becomes of the unaffected objects after the traces have parted.
//
// Equal traces are enough to keep them alike, but not necessary: one more call of a getter does no
// harm. So it helps to know whether a difference lasts.
#pragma once

#include "preserve/lockstep.h"

typedef enum AftermathKind {
  AFTERMATH_UNKNOWN,      // a version does not get to its end
  AFTERMATH_ALIKE,        // as far as the unaffected cells go
  AFTERMATH_FIELD,        // one of them differs in a field
  AFTERMATH_OTHER_OBJECTS // the versions create different ones
} AftermathKind;

typedef struct Aftermath {
  AftermathKind kind;
  // With AFTERMATH_FIELD:
  Value cell; // in the version before
  const Field *field;
  Value value[VERSION_COUNT];
} Aftermath;

// Runs each version on to its end, with false, 0 and one new data value for any further choice.
// Neither heap may have been collected.
Aftermath aftermath_of(Lockstep *lockstep);
