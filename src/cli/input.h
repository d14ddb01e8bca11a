// A file as it has been read: preprocessed and, if it has claims, loaded.
#pragma once

#include "cli/command.h"
#include "ir/claim.h"

typedef struct Input {
  Sources *sources;
  Diagnostics *diagnostics;
  const Source *source;
  Preprocessed *text; // NULL for C
  Program *program;   // NULL for a classic analysis
} Input;

Input *input_new(void);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

// The paths of the C files in a folder, sorted; none for a file. The caller frees the array.
GPtrArray *input_list_c_files(const char *path);
// By its name, or those in a folder.
bool input_is_c(const char *path);
// Whether its name is that of a .tvs file.
bool input_is_structures(const char *path);

// Reads one file into the input's sources. Returns NULL after an error.
const Source *input_read_source(Input *input, const char *path);

// Reads and preprocesses one file into the input's sources. Returns NULL after an error, which is
// added to its diagnostics. The caller frees the result.
Preprocessed *input_preprocess(Input *input, const char *path, const PreprocessOptions *options);

// Fills a new input from the file, and prints nothing. Returns false after an error.
bool input_read(Input *input, const char *path, const PreprocessOptions *options);

// Leaves only the named methods in the %subtype claims; with no names, all. Returns false after an
// error.
bool input_keep_methods(Input *input, const char *const *names);

// The free choices (Value) of a whole program that --run lists. Returns NULL after an error.
GArray *input_read_choices(const Input *input, const char *text, Diagnostics *diagnostics);

// Tells the result which functions a C file without a reference has.
void input_note_exports(const Input *input, FileResult *result);

// Prints the diagnostics that have gathered since they were last printed, and forgets them.
void input_print_diagnostics(const Invocation *invocation, Input *input);
