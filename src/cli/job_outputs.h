// The files that jobs write beside their results. A job sends the text, and the parent writes it.
#pragma once

#include "cli/file_jobs.h"

// The structures behind the verdict, a report to explore, and a counterexample as a C program.
typedef enum OutputKind { OUTPUT_DOT, OUTPUT_HTML, OUTPUT_TEST, OUTPUT_KIND_COUNT } OutputKind;

// The row of an option table for OUTPUT_TEST.
#define OPTION_EMIT_TEST(Settings, field)                                                          \
  {                                                                                                \
    OPTION("emit-test", OPTION_PATH, Settings, field), "OUT",                                      \
        "write a counterexample as a C or Java program that shows it with the usual compiler"      \
  }

typedef struct JobOutputs JobOutputs;

// `wanted` has a path or NULL for each kind. With several jobs, "out.html" becomes
// "out-LABEL.html", where the labels come from `job_paths`, which tell the jobs apart. `summary` is
// one more file that the command will write, or NULL. Returns NULL after printing an error.
JobOutputs *job_outputs_plan(const Invocation *invocation, const GPtrArray *job_paths,
                             const char *const wanted[OUTPUT_KIND_COUNT], const char *summary);
void job_outputs_free(JobOutputs *outputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JobOutputs, job_outputs_free)

// NULL if it is not wanted.
const char *job_outputs_path(const JobOutputs *outputs, size_t job, OutputKind kind);

// In the child.
void job_output_send(TaskChannel *channel, OutputKind kind, const GString *text);

// In the parent, for FileJobs.receive and FileJobs.finish.
void job_outputs_receive(JobOutputs *outputs, size_t job, int message, const GString *bytes);
void job_outputs_finish(JobOutputs *outputs, size_t job, const TaskEnding *ending);

// After all jobs. Returns `status`, or a worse one if an output is missing.
int job_outputs_close(JobOutputs *outputs, int status);
