// What ends a long computation from outside: the clock, memory, or Ctrl-C.
//
// Running out never yields a verdict other than unknown. Every function accepts NULL, which is
// a budget without limits, and may be called from several threads.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef enum Exhaustion {
  EXHAUSTED_NOTHING,
  EXHAUSTED_TIME,
  EXHAUSTED_MEMORY,
  EXHAUSTED_INTERRUPT,
} Exhaustion;

typedef struct Budget Budget;

// Zero seconds: no deadline. Zero bytes: most of what the machine and the process limits allow.
Budget *budget_new(double seconds, size_t bytes);
void budget_free(Budget *budget);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Budget, budget_free)

// Cheap enough to call once per structure or per call. Once exhausted, a budget stays so.
Exhaustion budget_check(Budget *budget);

// Such as "the time limit".
const char *exhaustion_describe(Exhaustion exhaustion);

// The memory limit of a budget of zero bytes.
size_t budget_default_bytes(void);

// The memory that a process holds now, or 0 where the system does not tell.
size_t budget_process_bytes(pid_t process);
