// Reads the files of a run, and remembers which they were, so that no output replaces one.
//
// A file is known by its device and inode, so links and other spellings of its path count. Any
// thread may call these functions.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FILE_MAX_MEBIBYTES 64
#define FILE_MAX_BYTES ((size_t)FILE_MAX_MEBIBYTES << 20)

// The path "-" is standard input. That, or a pipe, is read only once, and gives the same bytes
// every time. On failure it returns NULL and sets errno, to EFBIG beyond FILE_MAX_BYTES.
GBytes *files_read(const char *path);

// Records a file that a library reads by itself.
void files_note_read(const char *path);

// A parent calls this for each time that a child which it has yet to fork will read the file. A
// pipe that is wanted twice is read now, since the first child would leave nothing for the second.
// Parent and children then also share their record of all files that any of them reads.
void files_plan_read(const char *path);

// Whether the path leads to a regular file that was read, noted or planned.
bool files_was_read(const char *path);
