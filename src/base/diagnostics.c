// Collects diagnostics, dropping repetitions: a macro or a loop over a set can make many.
#include "base/diagnostics.h"

#include <string.h>

struct Diagnostics {
  GPtrArray *list;  // Diagnostic
  GHashTable *seen; // the errors and warnings of the list
  size_t error_count;
  bool repeating; // the last error or warning was dropped, so its notes are too
};

static void diagnostic_free(gpointer data) {
  Diagnostic *diagnostic = data;
  g_free(diagnostic->text);
  g_free(diagnostic);
}

static guint diagnostic_hash(gconstpointer data) {
  const Diagnostic *diagnostic = data;
  return (g_str_hash(diagnostic->text) * 31 + diagnostic->location.line) * 8191 +
         diagnostic->location.column;
}

static const char *file_name(Location location) {
  return location.source ? location.source->name : NULL;
}

static gboolean diagnostic_equal(gconstpointer left, gconstpointer right) {
  const Diagnostic *a = left;
  const Diagnostic *b = right;
  return a->severity == b->severity && a->location.line == b->location.line &&
         a->location.column == b->location.column && strcmp(a->text, b->text) == 0 &&
         g_strcmp0(file_name(a->location), file_name(b->location)) == 0;
}

Diagnostics *diagnostics_new(void) {
  Diagnostics *diagnostics = g_new0(Diagnostics, 1);
  diagnostics->list = g_ptr_array_new_with_free_func(diagnostic_free);
  diagnostics->seen = g_hash_table_new(diagnostic_hash, diagnostic_equal);
  return diagnostics;
}

void diagnostics_free(Diagnostics *diagnostics) {
  if (!diagnostics)
    return;
  g_hash_table_unref(diagnostics->seen);
  g_ptr_array_unref(diagnostics->list);
  g_free(diagnostics);
}

void diagnostics_clear(Diagnostics *diagnostics) {
  g_hash_table_remove_all(diagnostics->seen);
  g_ptr_array_set_size(diagnostics->list, 0);
  diagnostics->error_count = 0;
  diagnostics->repeating = false;
}

// Takes the text.
static void add(Diagnostics *diagnostics, Severity severity, Location location, char *text) {
  Diagnostic *diagnostic = g_new(Diagnostic, 1);
  diagnostic->severity = severity;
  diagnostic->location = location;
  diagnostic->text = text;
  diagnostics->error_count += severity == SEVERITY_ERROR;
  if (severity != SEVERITY_NOTE)
    diagnostics->repeating = g_hash_table_contains(diagnostics->seen, diagnostic);
  if (diagnostics->repeating) {
    diagnostic_free(diagnostic);
    return;
  }
  if (severity != SEVERITY_NOTE)
    g_hash_table_add(diagnostics->seen, diagnostic);
  g_ptr_array_add(diagnostics->list, diagnostic);
}

void diagnostics_error(Diagnostics *diagnostics, Location location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add(diagnostics, SEVERITY_ERROR, location, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

void diagnostics_warning(Diagnostics *diagnostics, Location location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add(diagnostics, SEVERITY_WARNING, location, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

void diagnostics_note(Diagnostics *diagnostics, Location location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add(diagnostics, SEVERITY_NOTE, location, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

void diagnostics_append(Diagnostics *diagnostics, const Diagnostics *other) {
  for (size_t i = 0; i < diagnostics_count(other); i++) {
    const Diagnostic *diagnostic = diagnostics_at(other, i);
    add(diagnostics, diagnostic->severity, diagnostic->location, g_strdup(diagnostic->text));
  }
}

size_t diagnostics_error_count(const Diagnostics *diagnostics) {
  return diagnostics->error_count;
}

size_t diagnostics_count(const Diagnostics *diagnostics) {
  return diagnostics->list->len;
}

const Diagnostic *diagnostics_at(const Diagnostics *diagnostics, size_t index) {
  g_assert(index < diagnostics->list->len);
  return g_ptr_array_index(diagnostics->list, index);
}
