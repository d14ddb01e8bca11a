// Files that tvla3 writes, and the libraries that it ships.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

// Writes all of the file or leaves the old one as it was. Devices and pipes are written in place.
// It refuses to replace a file that the run has read. Only one file is written at a time.
bool files_write(const char *path, const char *bytes, size_t length, GError **error);

// Finds out whether files_write would fail from the start, and changes nothing.
bool files_can_write(const char *path, GError **error);

// The same as files_write for a long text, piece by piece. Every failure is kept for
// file_sink_close to report.
typedef struct FileSink FileSink;
FileSink *file_sink_open(const char *path);
// Writes and empties the text once it has grown large. A NULL sink leaves it alone.
void file_sink_drain(FileSink *sink, GString *text);
// Writes the rest, which may be NULL, and frees the sink.
bool file_sink_close(FileSink *sink, const GString *rest, GError **error);

// Opens a file without a name, to write and read, in the folder of `path`. Like open, it returns -1
// and sets errno on failure.
int files_open_scratch(const char *path);

// Removes the temporary file of a write that is under way. A signal handler may call it.
void files_remove_draft(void);

// Goes on after a short write. On failure errno says why.
bool files_write_all(int descriptor, const char *bytes, size_t length);

// The absolute path of the regular file that writing to `path` would make or replace, or NULL if
// there is none. The caller frees it.
char *files_destination(const char *path);

// The absolute path without links, or NULL if there is no such file. The caller frees it.
char *files_real_path(const char *path);

// The folder that holds predicates/ and tvp/: the source tree for a program in its build
// folder, otherwise the installed data folder. The caller frees it.
char *files_library_dir(void);

// Likewise the folder that holds the plug-ins, in the build folder or under the installed libdir.
char *files_plugin_dir(void);
