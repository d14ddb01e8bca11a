// Runs tasks in child processes, so that one that crashes, hangs or fills the memory harms no
// other. A task sends what it finds as it goes, so nothing that it has sent is lost with it.
#pragma once

#include "cli/hard_limits.h"

// A task's way to its parent. Any of its threads may use it.
typedef struct TaskChannel TaskChannel;

// `kind` is for the receiver, and is not negative.
void task_send(TaskChannel *channel, int kind, const GString *bytes);
// From now on the task may run so much longer after the time limit, or after Ctrl-C.
void task_ask_for_time(TaskChannel *channel, double seconds);

// If the task did not finish, one of the first two says why.
typedef struct TaskEnding {
  Exhaustion exhaustion;
  const char *failure; // such as "Segmentation fault", or NULL
  int signal;          // the one that caused the failure, or 0
  int exit_status;     // otherwise this did
  double seconds;
} TaskEnding;

typedef struct Isolation {
  size_t task_count;
  size_t workers;    // how many tasks run at once
  HardLimits limits; // for each task; the largest is also killed when the machine runs short
  void *context;
  // Runs in the child.
  void (*run)(void *context, size_t task, TaskChannel *channel);
  // These run in the parent: for each whole message, and then once for each task, in their order.
  void (*receive)(void *context, size_t task, int kind, const GString *bytes);
  void (*finish)(void *context, size_t task, const TaskEnding *ending);
} Isolation;

// The caller must have no other thread. After Ctrl-C running tasks are interrupted, and after a
// deferred SIGTERM they are killed; the others end without having started.
void isolation_run(const Isolation *isolation);
