// Located errors for the classic readers, with notes on the macro and the call they come from.
#include "tvp/classic/reporter.h"

#include "tvp/preprocessor/input_limits.h"

#include <string.h>

// A mistake in an action repeats for every call of it. Those repetitions are not shown, but they
// cost time, so they are limited too.
enum { MOST_REPEATED_ERRORS = 1000 };

Location reporter_locate(const Reporter *reporter, size_t offset) {
  return preprocessed_locate(reporter->text, offset);
}

G_GNUC_PRINTF(3, 0)
static void report(Reporter *reporter, size_t offset, const char *format, va_list arguments) {
  if (reporter->stopped)
    return;
  Diagnostics *diagnostics = reporter->diagnostics;
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  size_t before = diagnostics_count(diagnostics);
  diagnostics_error(diagnostics, reporter_locate(reporter, offset), "%s", text);
  if (diagnostics_count(diagnostics) == before) {
    reporter->stopped = ++reporter->repeated_errors == MOST_REPEATED_ERRORS;
    reporter->errors = MAX(reporter->errors, 1);
    return;
  }
  preprocessed_note_macro(reporter->text, offset, diagnostics);
  if (reporter->call)
    diagnostics_note(diagnostics, reporter_locate(reporter, reporter->call_offset),
                     "in the call %s", reporter->call);
  if (++reporter->errors == LIMIT_READER_ERRORS) {
    diagnostics_note(diagnostics, (Location){0}, "too many errors; the rest is not read");
    reporter->stopped = true;
  }
}

void reporter_error(Reporter *reporter, size_t offset, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(reporter, offset, format, arguments);
  va_end(arguments);
}

void reporter_fatal(Reporter *reporter, size_t offset, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(reporter, offset, format, arguments);
  va_end(arguments);
  reporter->stopped = true;
}

void reporter_warning(Reporter *reporter, size_t offset, const char *format, ...) {
  if (reporter->stopped || reporter->warnings >= LIMIT_READER_ERRORS)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  size_t before = diagnostics_count(reporter->diagnostics);
  diagnostics_warning(reporter->diagnostics, reporter_locate(reporter, offset), "%s", text);
  reporter->warnings += diagnostics_count(reporter->diagnostics) - before;
}

void reporter_unknown(Reporter *reporter, size_t offset, const char *kind, const char *name,
                      const GPtrArray *candidates) {
  if (reporter->stopped)
    return;
  const char *nearest =
      diagnostics_nearest_name(name, (const char *const *)candidates->pdata, candidates->len);
  if (nearest)
    reporter_error(reporter, offset, "unknown %s '%s'; did you mean '%s'?", kind, name, nearest);
  else
    reporter_error(reporter, offset, "unknown %s '%s'", kind, name);
}

static int compare_strings(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *sorted_keys(GHashTable *table) {
  GPtrArray *keys = g_ptr_array_new();
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, table);
  for (void *key; g_hash_table_iter_next(&iterator, &key, NULL);)
    g_ptr_array_add(keys, key);
  g_ptr_array_sort(keys, compare_strings);
  return keys;
}

const char *plural_s(size_t count) {
  return count == 1 ? "" : "s";
}
