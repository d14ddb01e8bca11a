// The C-like preprocessor that classic, paired and TVS files all go through.
//
// `#include "F"` looks in the folder of the main file, the folder of the including file, the search
// path, the current folder and the libraries, in this order. `#include <F>`, and any include in a
// library file, tries the search path and the libraries first.
#pragma once

#include "base/diagnostics.h"

typedef struct PreprocessOptions {
  const char *const *defines;     // "NAME", "NAME=value" or "NAME(value)"; NULL-terminated or NULL
  const char *const *search_path; // NULL-terminated or NULL; the libraries are always searched
  const char *confine_to;         // if set, only this folder and the libraries may be included
  bool current_folder_first;      // TVLA's order: the current folder, the search path, the rest
} PreprocessOptions;

// Text without directives or comments, with macros expanded, that remembers where it came from.
typedef struct Preprocessed Preprocessed;

// Returns NULL after reporting at least one error. `options` may be NULL.
Preprocessed *preprocess(Sources *sources, const Source *source, const PreprocessOptions *options,
                         Diagnostics *diagnostics);
// A further text, which sees the macros that `earlier` has left defined, and must not outlive it.
Preprocessed *preprocess_after(const Preprocessed *earlier, Sources *sources, const Source *source,
                               Diagnostics *diagnostics);
void preprocessed_free(Preprocessed *preprocessed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Preprocessed, preprocessed_free)

const char *preprocessed_text(const Preprocessed *preprocessed);
size_t preprocessed_length(const Preprocessed *preprocessed);

// The main file.
const Source *preprocessed_source(const Preprocessed *preprocessed);

// Where the byte at `offset` was written; for the body of a macro, where the macro was used.
Location preprocessed_locate(const Preprocessed *preprocessed, size_t offset);

// If the byte at `offset` comes from the body of a macro, adds a note that points at the macro.
void preprocessed_note_macro(const Preprocessed *preprocessed, size_t offset,
                             Diagnostics *diagnostics);

// Whether this is a paired file (classes and claims) rather than a classic analysis.
bool preprocessed_is_paired(const Preprocessed *preprocessed);

// Whether `options->confine_to` lets a text name this file.
bool preprocess_may_read(const PreprocessOptions *options, const char *path);

// A file that a comment names with `@properties "FILE"`.
typedef struct PropertiesMention {
  char *path;
  Location location;
} PropertiesMention;

const PropertiesMention *preprocessed_properties(const Preprocessed *preprocessed, size_t *count);

// Warns of each of `options->defines` that neither text tests or expands. `second` may be NULL.
void preprocess_warn_unread_defines(const PreprocessOptions *options, const Preprocessed *first,
                                    const Preprocessed *second, Diagnostics *diagnostics);
