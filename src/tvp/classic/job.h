// Gathers what a classic analysis needs from the file system: properties, the program and its
// input. `tvla3 check`, `tvla3 draw` and `tvla3 tvla` share it, so that they run the same analysis.
#pragma once

#include "tvp/classic/configuration.h"

// A property given on the command line, by `option`.
typedef struct PropertyOverride {
  const char *option;
  const char *key;
  const char *value;
} PropertyOverride;

// Later sources of properties override earlier ones: tvla.properties and user.properties in `home`,
// PROGRAM.properties, `property_files`, `overrides`, and @properties in the program.
typedef struct ClassicJob {
  const char *program;               // the path of the .tvp file
  const Preprocessed *program_text;  // NULL, or that file, preprocessed with `preprocess`
  const char *input;                 // the path of the .tvs file; NULL for PROGRAM.tvs
  PreprocessOptions preprocess;      // properties may add macros and folders to these
  const char *home;                  // NULL, or the folder of a TVLA installation
  const char *const *property_files; // NULL-terminated or NULL
  const PropertyOverride *overrides;
  size_t override_count;
  bool for_verdict; // adds the checks without which "no message" would prove nothing
} ClassicJob;

// Sets `configuration`, which should be new, and loads the analysis under it. Returns NULL after
// reporting at least one error.
Analysis *classic_job_load(const ClassicJob *job, Configuration *configuration, Sources *sources,
                           Diagnostics *diagnostics);

// The path without a final ".tvp". The caller frees it.
char *classic_stem(const char *program);
