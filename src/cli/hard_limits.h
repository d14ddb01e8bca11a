// Work that passes a limit ends by itself, with what it knows. But Z3 and Graphviz can go for
// minutes without looking up, so work that is well beyond a limit is stopped from outside.
#pragma once

#include "cli/command.h"

typedef struct HardLimits {
  double seconds; // 0: none
  size_t bytes;   // 0: none
} HardLimits;

// Somewhat more than --timeout and --memory.
HardLimits hard_limits_of(const Invocation *invocation);

// One piece of work under those limits.
typedef struct Supervision {
  HardLimits limits;
  gint64 started;
  gint64 interrupted;   // when Ctrl-C was first seen, or 0
  double extra_seconds; // beyond the limit, or after Ctrl-C
} Supervision;

Supervision supervision_start(HardLimits limits);
double supervision_seconds(const Supervision *supervision);
// Why work that holds so much memory must be stopped now, if it must.
Exhaustion supervision_check(Supervision *supervision, size_t bytes);

// Supervises this process: at a hard limit it says so, and exits with the status of unknown.
typedef struct Watchdog Watchdog;

// It starts armed. The process must not fork while it exists.
Watchdog *watchdog_new(const Invocation *invocation);
void watchdog_free(Watchdog *watchdog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watchdog, watchdog_free)

// Disarm it before writing an output, which it would otherwise leave unfinished.
void watchdog_set_armed(Watchdog *watchdog, bool armed);
