// Java's .properties syntax, in which TVLA's settings are written.
#pragma once

#include "base/source.h"

typedef struct PropertyLine {
  char *key;
  char *value; // without blanks at either end
  Location location;
} PropertyLine;

// An array of PropertyLine, in file order. Every text is valid. g_array_unref frees it all.
GArray *properties_parse(const Source *source);
