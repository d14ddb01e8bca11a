// Divides the time of one thread among the phases of the engine.
#pragma once

#include "engine/fixpoint.h"

#include <time.h>

// Time that belongs to no phase, such as waiting for another thread.
#define PHASE_NONE PHASE_COUNT

typedef struct Stopwatch {
  bool running;
  Phase phase;
  double since;
  double seconds[PHASE_COUNT + 1];
} Stopwatch;

static inline double clock_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline Stopwatch stopwatch_new(bool running) {
  return (Stopwatch){.running = running, .phase = PHASE_NONE};
}

static inline void stopwatch_enter(Stopwatch *stopwatch, Phase phase) {
  if (!stopwatch->running || phase == stopwatch->phase)
    return;
  double now = clock_seconds();
  stopwatch->seconds[stopwatch->phase] += now - stopwatch->since;
  stopwatch->phase = phase;
  stopwatch->since = now;
}
