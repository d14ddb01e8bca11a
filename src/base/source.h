// Source text and places in it.
//
// Text is decoded once, on reading: whatever the file's encoding and line ends, a Source holds
// valid UTF-8 with "\n" line ends, so that no later stage has to care.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Source Source;

// A place in a source. Lines and columns count from 1, columns in characters.
// A zeroed Location means "nowhere".
typedef struct Location {
  const Source *source;
  uint32_t line;
  uint32_t column;
} Location;

struct Source {
  char *name;
  char *text;
  size_t length;
  Location included_from; // nowhere for a file named on the command line
};

// Owns the sources of one job. It must outlive every Location that points into them.
typedef struct Sources Sources;

Sources *sources_new(void);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

// Reads and decodes a file. Fails on a missing, binary or oversized file, and on a directory,
// with a G_FILE_ERROR that reads "cannot read 'PATH': REASON". An empty file is no failure.
// The path "-" is standard input, unless another file names it.
const Source *sources_read(Sources *sources, const char *path, Location included_from,
                           GError **error);

// Adds a copy of text that is already UTF-8.
const Source *sources_add(Sources *sources, const char *name, const char *text);

// The line that holds the location, without its line end. The caller frees it.
char *location_line_text(Location location);
