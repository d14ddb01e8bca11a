// Finds and reads the files that #include names.
#pragma once

#include "tvp/preprocessor/preprocess.h"

typedef struct Includes Includes;

Includes *includes_new(Sources *sources, const Source *main_file, const PreprocessOptions *options,
                       Diagnostics *diagnostics);
void includes_free(Includes *includes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Includes, includes_free)

// Reads the file that the directive at `location` names, in angle brackets if `angled`. Returns
// NULL after an error, and for a file that is to be read only once and has been.
const Source *includes_open(Includes *includes, const char *name, bool angled, Location location);

// #pragma once
void includes_only_once(Includes *includes, const Source *source);
