// What `check` and `test` share: each file is a job in a process of its own, which publishes its
// result claim by claim. The last result that it published stands, however the job ends.
#pragma once

#include "cli/isolate.h"

typedef struct FileJobs {
  const Invocation *invocation;
  GPtrArray *results; // FileResult, by job; each starts new, and is replaced by the job's own
  void *context;
  // Runs in the child, and may use so many threads.
  void (*run)(void *context, size_t job, size_t threads, TaskChannel *channel);
  // These run in the parent. The first takes what a job sends under a kind
  // other than MESSAGE_RESULT. The second is called for the jobs in order.
  void (*receive)(void *context, size_t job, int kind, const GString *bytes);
  void (*finish)(void *context, size_t job, const TaskEnding *ending);
} FileJobs;

enum { MESSAGE_RESULT };

void file_job_publish(TaskChannel *channel, const FileResult *result);

// Comes first. `paths` has each file once for each job that will read it, and ends with NULL.
void file_jobs_plan_reads(const Invocation *invocation, const char *const *paths);

// From here on SIGTERM waits for the results to be printed.
void file_jobs_run(const FileJobs *jobs);

// Runs a command that has one operand, and returns its status. For C that happens in a child, so
// that a file which kills the parser is an error like any other.
int file_job_run_alone(const Invocation *invocation, CommandRun *run_command, const void *settings);
