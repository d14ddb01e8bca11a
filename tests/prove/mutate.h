// Makes small random changes to the text of a class, of the kind that people make by mistake.
#pragma once

#include <glib.h>
#include <stddef.h>

// The offset of a line, counted from 1.
size_t line_start(const char *text, size_t line);

// The text with one change between two lines, counted from 1. It may no longer compile, or may mean
// the same. The caller frees it.
char *mutate(const char *text, size_t first_line, size_t last_line, GRand *random);
