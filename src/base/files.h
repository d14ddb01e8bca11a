// Files that tvla3 writes, and the libraries that it ships.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

// Writes all of the file or leaves the old one as it was. Devices and pipes are written in place.
bool files_write(const char *path, const char *bytes, size_t length, GError **error);

// Goes on after a short write. On failure errno says why.
bool files_write_all(int descriptor, const char *bytes, size_t length);

// Whether both paths lead to one existing regular file, so that writing one destroys the other.
bool files_same(const char *a, const char *b);

// The absolute path without links, or NULL if there is no such file. The caller frees it.
char *files_real_path(const char *path);

// The folder that holds predicates/ and tvp/: the source tree for a program in its build
// folder, otherwise the installed data folder. The caller frees it.
char *files_library_dir(void);
