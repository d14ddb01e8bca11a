// Loads paired files for the prover's tests.
#pragma once

#include "prove/prover.h"
#include "support/support.h"

// A paired text whose first claim is a %subtype.
typedef struct Loaded {
  Sources *sources;
  Program *program;
  SubtypeProblem *problem;
} Loaded;

// NULL if the text has an error.
Loaded *loaded_new(const char *text);
void loaded_free(Loaded *loaded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loaded, loaded_free)

// As `check --prove-only`, on one thread. Zero effort is the default.
Proof *loaded_prove(const Loaded *loaded, EncodingKind encoding, size_t max_effort);

// The paths of the examples and test cases whose first line is exactly `// expect: VERDICT`,
// sorted.
GPtrArray *files_that_expect(const char *verdict);

// The caller frees it.
char *file_text(const char *path);
