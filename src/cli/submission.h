// A student's file, read together with the teacher's reference classes and claims.
#pragma once

#include "cli/input.h"
#include "front/c/load.h"

// Like input_read. The claims, and every class that the reference defines, come from the reference
// alone. The submission includes only from its own folder and the libraries.
bool submission_read(Input *input, const char *path, const char *reference,
                     const PreprocessOptions *options);

// Whether the file really lies in its folder, and is no link to another; if not, adds an error.
bool submission_stays_home(Input *input, const char *path);

// Source: a C file, or those of a folder. NULL after an error. The caller frees the array.
GPtrArray *submission_read_c_files(Input *input, const char *path, bool is_confined);

// Like submission_read, for two C files or folders.
bool submission_read_c(Input *input, const char *path, const char *reference,
                       const COptions *options);
