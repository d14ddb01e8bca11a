// `tvla3 check`: from the command line to its files, and from a file to its claims.
#pragma once

#include "cli/input.h"
#include "report/report.h"

typedef struct CheckOptions {
  PreprocessOptions preprocess;
  const char *encoding;          // "fused" or "two-heap"
  const char *dot;               // NULL, or where to write the structures behind the verdict
  const char *html;              // NULL, or where to write a report to explore
  const char *const *properties; // TVLA property files; NULL-terminated or NULL
  const char *join;              // as TVLA names it, or NULL for the default
  const char *standard;          // of C, or NULL
  const char *const *methods;    // only these form the interface; NULL-terminated or NULL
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
  const char *input;     // the .tvs file, or NULL
  const char *reference; // the teacher's file, or NULL
  bool confine;          // the file may include only from its own folder and the libraries
  double seconds;
  size_t bytes;
} CheckJob;

// Prints nothing, but writes the files that options->dot and options->html name.
FileResult *check_file(const CheckJob *job, const CheckOptions *options);

// Decides one claim of the input and reports on it. For NULL it runs the classic analysis, from the
// initial structures in job->input.
Verdict check_claim(const CheckJob *job, const CheckOptions *options, const Input *input,
                    const Claim *claim, Budget *budget, Report *report);
