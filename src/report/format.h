// Tables, paragraphs and source lines, as plain text.
#pragma once

#include "run/pair.h"

// Appends `cells` (strings, row after row), each line after `indent`.
void table_format(const GPtrArray *cells, size_t columns, const char *indent, GString *out);

// Appends a paragraph, broken into lines.
void paragraph_format(const char *text, const char *indent, GString *out);

// Appends "file:line: text of the line".
void source_line_format(Location location, GString *out);

// Appends "replay: tvla3 test FILE --run 'RUN'", for the file that is or includes `source`.
void describe_run_command(const Source *source, const char *run, const char *indent, GString *out);

// Appends a line with the command that replays `calls` under this oracle.
void describe_replay_command(const SubtypeProblem *problem, const char *calls, Oracle oracle,
                             const char *indent, GString *out);
