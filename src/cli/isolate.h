// Runs tasks in child processes, so that one that crashes, hangs or fills the memory harms no
// other.
#pragma once

#include "base/budget.h"

typedef struct TaskEnding {
  const GString *output; // NULL if the task did not finish; then one of the next two says why
  Exhaustion exhaustion;
  const char *failure; // such as "Segmentation fault"
  double seconds;
} TaskEnding;

typedef struct Isolation {
  size_t task_count;
  size_t workers; // how many tasks run at once
  double seconds; // a task is killed after this long; 0: never
  size_t bytes;   // or when it holds this much memory; 0: only when the machine runs short
  void *context;
  // Runs in the child.
  GString *(*run)(void *context, size_t task);
  // Runs in the parent, once for each task, in their order.
  void (*finish)(void *context, size_t task, const TaskEnding *ending);
} Isolation;

// The caller must have no other thread. After Ctrl-C, running tasks are interrupted and the
// others end without having started.
void isolation_run(const Isolation *isolation);
