// Tables, paragraphs and source lines, as plain text.
#pragma once

#include "base/source.h"

enum { TABLE_GAP = 3, REPORT_WIDTH = 100 };

// Appends `cells` (strings, row after row) in columns `gap` apart, each line after `indent`.
void table_format(const GPtrArray *cells, size_t columns, int gap, const char *indent,
                  GString *out);

// Fills lines that start at column `indent`, beginning on the current one if there is room.
void wrap_text(GString *out, const char *text, size_t indent, size_t width);

// Appends "file:line: text of the line".
void source_line_format(Location location, GString *out);

// Writes the members "file", "line" and maybe "column", unless it is nowhere.
void location_format_json(Location location, bool with_column, GString *json);

// Appends the text as one word of a shell command, quoted if it must be.
void shell_word_format(const char *text, GString *out);
