// From two sets of C files to a Program with the claim that one can replace the other.
#pragma once

#include "base/diagnostics.h"
#include "ir/claim.h"

// Each list ends with NULL, or is NULL.
typedef struct COptions {
  const char *const *defines;     // as after the compiler's -D
  const char *const *search_path; // -I
  const char *standard;           // as after -std=, or NULL
  const char *const *operations;  // only these functions form the interface
  const char *const *roles;       // as after --role
  const char *const *with;        // the paths of further files, for each side
  bool malloc_fails;              // the client also meets failing allocations
  bool confine; // a file that is checked alone may include only what a replacement may, and from -I
} COptions;

static inline bool c_options_name_operations(const COptions *options) {
  return options->operations && options->operations[0];
}

// Each side is a list of at least one Source. With NULL for the reference, the claim is of safety.
// Returns NULL after reporting at least one error. No code of either side is run. The replacement
// may include only what lies in its folder, what the reference includes, and the system's headers.
typedef Program *LoadC(Sources *sources, const GPtrArray *reference, const GPtrArray *replacement,
                       const COptions *options, Diagnostics *diagnostics);

// Loads the plug-in, which holds all the rest of this folder.
LoadC program_load_c;

// What the plug-in exports.
typedef struct CFrontEnd {
  LoadC *load;
} CFrontEnd;
