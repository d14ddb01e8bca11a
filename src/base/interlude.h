// Lets a long computation take turns with another one, at points that depend on no clock.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Work is counted, and weighted so that a unit takes about a microsecond.
typedef struct Interlude {
  // Gets the work since the last call. Once it returns true, the result is no longer wanted.
  bool (*play)(void *context, uint64_t work);
  void *context;
} Interlude;

// Reports work, and returns whether to give up. NULL never says so.
static inline bool interlude_ends(const Interlude *interlude, uint64_t work) {
  return interlude && interlude->play(interlude->context, work);
}
