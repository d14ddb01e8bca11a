// Checks all the claims of one file.
#pragma once

#include "cli/check.h"
#include "cli/results.h"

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
