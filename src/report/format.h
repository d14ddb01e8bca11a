// Tables, paragraphs and source lines, as plain text.
#pragma once

#include "base/source.h"

// Appends `cells` (strings, row after row), each line after `indent`.
void table_format(const GPtrArray *cells, size_t columns, const char *indent, GString *out);

// Appends a paragraph, broken into lines.
void paragraph_format(const char *text, const char *indent, GString *out);

// Appends "file:line: text of the line".
void source_line_format(Location location, GString *out);
