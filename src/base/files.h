// Files that tvla3 writes, and the libraries that it ships.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

// Writes all of the file or leaves the old one as it was. Devices and pipes are written in place.
bool files_write(const char *path, const char *bytes, size_t length, GError **error);

// The same for a long text, piece by piece. Every failure is kept for file_sink_close to report.
typedef struct FileSink FileSink;
FileSink *file_sink_open(const char *path);
// Writes and empties the text once it has grown large. A NULL sink leaves it alone.
void file_sink_drain(FileSink *sink, GString *text);
// Writes the rest, which may be NULL, and frees the sink.
bool file_sink_close(FileSink *sink, const GString *rest, GError **error);

// Goes on after a short write. On failure errno says why.
bool files_write_all(int descriptor, const char *bytes, size_t length);

// Whether both paths lead to one existing regular file, so that writing one destroys the other.
bool files_same(const char *a, const char *b);

// The absolute path without links, or NULL if there is no such file. The caller frees it.
char *files_real_path(const char *path);

// The folder that holds predicates/ and tvp/: the source tree for a program in its build
// folder, otherwise the installed data folder. The caller frees it.
char *files_library_dir(void);

// Likewise the folder that holds the plug-ins, in the build folder or under the installed libdir.
char *files_plugin_dir(void);
