// Makes small random changes to the text of a class, of the kind that people make by mistake.
#pragma once

#include <glib.h>
#include <stddef.h>

// The offset of a line, counted from 1.
size_t line_start(const char *text, size_t line);

// The text with one change between two lines, counted from 1. It may no longer compile, or may mean
// the same. The caller frees it.
char *mutate(const char *text, size_t first_line, size_t last_line, GRand *random);

// A line of a C function, and the first and last lines of that function.
typedef struct MutableLine {
  size_t line;
  size_t first;
  size_t last;
} MutableLine;

// The same for C. What is added comes from elsewhere in the function.
char *mutate_c(const char *text, MutableLine line, GRand *random);
