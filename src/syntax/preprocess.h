// The C-like preprocessor that classic, paired and TVS files all go through.
#pragma once

#include "base/diagnostics.h"

typedef struct PreprocessOptions {
  const char *const *defines;     // "NAME", "NAME=value" or "NAME(value)"; NULL-terminated or NULL
  const char *const *search_path; // NULL-terminated or NULL; the libraries are always searched
  const char *confine_to;         // if set, only this folder and the libraries may be included
} PreprocessOptions;

// Text without directives or comments, with macros expanded, that remembers where it came from.
typedef struct Preprocessed Preprocessed;

// Returns NULL after reporting at least one error.
Preprocessed *preprocess(Sources *sources, const Source *source, const PreprocessOptions *options,
                         Diagnostics *diagnostics);
void preprocessed_free(Preprocessed *preprocessed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Preprocessed, preprocessed_free)

const char *preprocessed_text(const Preprocessed *preprocessed);
size_t preprocessed_length(const Preprocessed *preprocessed);

// Where the byte at `offset` was written; for the body of a macro, where the macro was used.
Location preprocessed_locate(const Preprocessed *preprocessed, size_t offset);

// Whether this is a paired file (classes and claims) rather than a classic analysis.
bool preprocessed_is_paired(const Preprocessed *preprocessed);
