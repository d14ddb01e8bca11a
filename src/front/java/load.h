// From two Java files or classes to a Program with the claim that one can replace the other.
#pragma once

#include "base/diagnostics.h"
#include "ir/claim.h"

// Each list ends with NULL, or is NULL.
typedef struct JavaOptions {
  const char *const *source_roots; // -I
  const char *const *operations;   // only these methods form the interface
  const char *class_path;          // jars and folders, with colons between them; or NULL
  bool nulls;                      // the client passes null elements too
} JavaOptions;

// A source file, or else the name of a class, such as java.util.LinkedList.
typedef struct JavaInput {
  const Source *source;
  const char *name;
} JavaInput;

// Returns NULL after reporting at least one error. No code of either side is run.
typedef Program *LoadJava(Sources *sources, const JavaInput inputs[SIDE_COUNT],
                          const JavaOptions *options, Diagnostics *diagnostics);

// Loads the plug-in, which holds all the rest of this folder.
LoadJava program_load_java;

// What the plug-in exports.
typedef struct JavaFrontEnd {
  LoadJava *load;
} JavaFrontEnd;
