// Collects diagnostics and prints them in the form that compilers use and editors understand.
#include "base/diagnostics.h"

#include "base/terminal.h"

#include <string.h>

enum {
  SHOWN_PER_SEVERITY = 25, // after these, further errors (or warnings) are only counted
  SHOWN_INCLUDES = 10,
  EXCERPT_WIDTH = 160,
};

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

// "file:line:col", or as much of it as is known.
static char *describe_place(Location location) {
  if (!location.source)
    return g_strdup("tvla3");
  if (location.line == 0)
    return g_strdup(location.source->name);
  return g_strdup_printf("%s:%u:%u", location.source->name, location.line, MAX(location.column, 1));
}

// Tabs are repeated, so that the caret lines up whatever their width.
static void append_indentation(GString *out, const char *line, size_t characters) {
  for (; *line && characters > 0; line = g_utf8_next_char(line), characters--) {
    if (*line == '\t')
      g_string_append_c(out, '\t');
    else
      g_string_append_len(out, "  ", (gssize)terminal_character_width(g_utf8_get_char(line)));
  }
}

void diagnostics_format_excerpt(Location location, bool colour, GString *out) {
  g_autofree char *line = location_line_text(location);
  size_t length = (size_t)g_utf8_strlen(line, -1);
  if (length == 0)
    return;
  size_t caret = MIN(MAX(location.column, 1) - 1, length);
  size_t first =
      length > EXCERPT_WIDTH && caret > EXCERPT_WIDTH / 2 ? caret - EXCERPT_WIDTH / 2 : 0;
  size_t last = MIN(length, first + EXCERPT_WIDTH);
  g_autofree char *shown = g_utf8_substring(line, (glong)first, (glong)last);
  g_autofree char *number = g_strdup_printf("%5u", location.line);

  g_string_append_printf(out, "%s | %s", number, first > 0 ? "..." : "");
  terminal_append(out, shown, STYLE_PLAIN, colour);
  g_string_append_printf(out, "%s\n%*s | %s", last < length ? "..." : "", (int)strlen(number), "",
                         first > 0 ? "   " : "");
  append_indentation(out, shown, caret - first);
  terminal_append(out, "^", STYLE_GREEN, colour);
  g_string_append_c(out, '\n');
}

static void format_include_chain(const Source *source, GString *out) {
  for (size_t depth = 0; source && source->included_from.source; depth++) {
    Location from = source->included_from;
    source = from.source;
    if (depth < SHOWN_INCLUDES || !source->included_from.source) {
      g_autofree char *place = describe_place(from);
      g_string_append(out, "  included from ");
      terminal_append(out, place, STYLE_PLAIN, false);
      g_string_append_c(out, '\n');
    } else if (depth == SHOWN_INCLUDES) {
      g_string_append(out, "  ...\n");
    }
  }
}

static void format_one(const Diagnostic *diagnostic, bool colour, GString *out) {
  static const struct {
    const char *label;
    Style style;
  } severities[] = {
      [SEVERITY_NOTE] = {"note:", STYLE_CYAN},
      [SEVERITY_WARNING] = {"warning:", STYLE_YELLOW},
      [SEVERITY_ERROR] = {"error:", STYLE_RED},
  };
  g_autofree char *place = describe_place(diagnostic->location);
  terminal_append(out, place, STYLE_BOLD, colour);
  g_string_append(out, ": ");
  terminal_append(out, severities[diagnostic->severity].label,
                  severities[diagnostic->severity].style, colour);
  g_string_append_c(out, ' ');
  terminal_append(out, diagnostic->text, STYLE_PLAIN, colour);
  g_string_append_c(out, '\n');
  diagnostics_format_excerpt(diagnostic->location, colour, out);
  if (diagnostic->severity != SEVERITY_NOTE)
    format_include_chain(diagnostic->location.source, out);
}

static void format_omitted(size_t count, const char *what, GString *out) {
  if (count > SHOWN_PER_SEVERITY)
    g_string_append_printf(out, "tvla3: note: only the first %d of %zu %s are shown\n",
                           SHOWN_PER_SEVERITY, count, what);
}

void diagnostics_format(const Diagnostics *diagnostics, bool colour, GString *out) {
  size_t counts[SEVERITY_ERROR + 1] = {0};
  bool shown = true;
  for (size_t i = 0; i < diagnostics_count(diagnostics); i++) {
    const Diagnostic *diagnostic = diagnostics_at(diagnostics, i);
    if (diagnostic->severity != SEVERITY_NOTE)
      shown = ++counts[diagnostic->severity] <= SHOWN_PER_SEVERITY;
    if (shown)
      format_one(diagnostic, colour, out);
  }
  format_omitted(counts[SEVERITY_WARNING], "warnings", out);
  format_omitted(counts[SEVERITY_ERROR], "errors", out);
}
