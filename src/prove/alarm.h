// What a message of a generated analysis warns of. The kind decides what the prover tries next.
#pragma once

#include <stdbool.h>

typedef enum AlarmKind {
  ALARM_NONE,
  ALARM_UNMODELLED,     // a run reaches a construct that the prover does not model
  ALARM_BAD_POINTER,    // a null or freed node is used
  ALARM_OVERFLOW,       // an int may leave its type
  ALARM_FAULT,          // any other fault
  ALARM_LEAK,           // a block can no longer be freed
  ALARM_RESULTS,        // the sides return or throw different things
  ALARM_CORRESPONDENCE, // a %field line fails
  ALARM_INVARIANT,      // an %invariant or a %relation fails, or a fact that a new method must keep
  ALARM_CYCLE,          // a store closes a cycle in the backbone
  ALARM_SHARING,        // a store makes a second path to a node of a tree
  ALARM_STALE,          // a field is read that the plan takes to be stale
  ALARM_LOST_TRACK,     // the program needs something that the abstraction has let go
} AlarmKind;

typedef struct Alarm {
  AlarmKind kind;
  const char *text; // a phrase, such as "the results may differ"; or the unmodelled construct
} Alarm;

// What a store does to its own side's shape does not depend on how the sides are matched.
static inline bool alarm_is_about_one_shape(AlarmKind kind) {
  return kind == ALARM_CYCLE || kind == ALARM_SHARING;
}
