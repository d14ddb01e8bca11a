// `tvla3 check`: from the command line to its files, and from a file to its claims.
#pragma once

#include "cli/input.h"
#include "cli/job_outputs.h"
#include "report/report.h"

typedef struct CheckOptions {
  InputOptions input;
  const char *encoding;                   // "fused" or "two-heap"
  const char *outputs[OUTPUT_KIND_COUNT]; // NULL, or where the parent is to write each
  const char *const *properties;          // TVLA property files; NULL-terminated or NULL
  const char *join;                       // as TVLA names it, or NULL for the default
  bool prove_only;
  bool stats;
  bool trace;    // a shortest abstract path to each message; the boundary trace of %preserve
  bool suggest;  // look for conditions that repair a wrong %refactoring
  bool progress; // standard error is a terminal that may show progress
  size_t threads;
  size_t max_structures; // 0: the default
} CheckOptions;

typedef struct CheckJob {
  const char *file;
  const char *input; // the .tvs file, or NULL
  double seconds;
  size_t bytes;
} CheckJob;

// Prints and writes nothing: it publishes the result, and then sends the reports.
void check_file(const CheckJob *job, const CheckOptions *options, TaskChannel *channel);

// One claim among those of a file.
typedef struct ClaimTask ClaimTask;

// Decides one claim of the input, reports on it and concludes the task. For NULL it runs the
// classic analysis, from the initial structures in job->input.
void check_claim(const CheckJob *job, const CheckOptions *options, const Input *input,
                 const Claim *claim, Budget *budget, Report *report, ClaimTask *task);

// Between the decision and its report, which takes a while if it has figures or statistics.
void claim_task_begin_report(ClaimTask *task);
// Publishes the verdict with the report as it stands, and may be called again. It comes before all
// work that could still be killed, and even to free a large analysis takes seconds.
void claim_task_conclude(ClaimTask *task, Verdict verdict);
