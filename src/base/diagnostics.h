// Errors and warnings about the user's input, collected so that one run can report several.
#pragma once

#include "base/source.h"

typedef enum Severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct Diagnostic {
  Severity severity;
  Location location;
  char *text;
} Diagnostic;

typedef struct Diagnostics Diagnostics;

Diagnostics *diagnostics_new(void);
void diagnostics_free(Diagnostics *diagnostics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnostics, diagnostics_free)

void diagnostics_error(Diagnostics *diagnostics, Location location, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void diagnostics_warning(Diagnostics *diagnostics, Location location, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
// More about the error or warning before it.
void diagnostics_note(Diagnostics *diagnostics, Location location, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

void diagnostics_clear(Diagnostics *diagnostics);

// Adds copies of all that `other` holds.
void diagnostics_append(Diagnostics *diagnostics, const Diagnostics *other);

// A diagnostic that repeats an earlier one, at the same place, is counted but not kept.
size_t diagnostics_error_count(const Diagnostics *diagnostics);
size_t diagnostics_count(const Diagnostics *diagnostics);
const Diagnostic *diagnostics_at(const Diagnostics *diagnostics, size_t index);

// Appends each as "file:line:col: error: text", with the line, a caret and the include chain.
void diagnostics_format(const Diagnostics *diagnostics, bool colour, GString *out);

// Appends an array of {"severity", "file", "line", "column", "message"} under the key.
void diagnostics_format_json(const Diagnostics *diagnostics, const char *key, GString *json);

// Appends the line that holds the location and, below it, a caret at its column.
void diagnostics_format_excerpt(Location location, bool colour, GString *out);

// The candidate that `name` most likely misspells, or NULL if none is close.
const char *diagnostics_nearest_name(const char *name, const char *const *candidates, size_t count);
