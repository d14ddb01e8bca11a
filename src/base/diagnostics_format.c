// Prints diagnostics in the form that compilers use and editors understand, or as JSON.
#include "base/diagnostics.h"

#include "base/json.h"
#include "base/terminal.h"

#include <string.h>

enum {
  SHOWN_PER_SEVERITY = 25, // after these, further errors (or warnings) are only counted
  SHOWN_INCLUDES = 10,
  EXCERPT_WIDTH = 160,
};

static const struct {
  const char *name;
  Style style;
} severities[] = {
    [SEVERITY_NOTE] = {"note", STYLE_CYAN},
    [SEVERITY_WARNING] = {"warning", STYLE_YELLOW},
    [SEVERITY_ERROR] = {"error", STYLE_RED},
};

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
  g_autofree char *place = describe_place(diagnostic->location);
  terminal_append(out, place, STYLE_BOLD, colour);
  g_string_append(out, ": ");
  terminal_append(out, severities[diagnostic->severity].name,
                  severities[diagnostic->severity].style, colour);
  g_string_append(out, ": ");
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

void diagnostics_format_json(const Diagnostics *diagnostics, const char *key, GString *json) {
  json_begin_array(json, key);
  for (size_t i = 0; i < diagnostics_count(diagnostics); i++) {
    const Diagnostic *diagnostic = diagnostics_at(diagnostics, i);
    json_begin_object(json, NULL);
    json_string(json, "severity", severities[diagnostic->severity].name);
    if (diagnostic->location.source) {
      json_string(json, "file", diagnostic->location.source->name);
      json_integer(json, "line", diagnostic->location.line);
      json_integer(json, "column", diagnostic->location.column);
    }
    json_string(json, "message", diagnostic->text);
    json_end_object(json);
  }
  json_end_array(json);
}
