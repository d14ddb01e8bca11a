#include "report/format.h"

#include "base/json.h"

#include <inttypes.h>
#include <string.h>

void table_format(const GPtrArray *cells, size_t columns, int gap, const char *indent,
                  GString *out) {
  g_autofree glong *widths = g_new0(glong, columns);
  for (size_t i = 0; i < cells->len; i++)
    widths[i % columns] = MAX(widths[i % columns], g_utf8_strlen(cells->pdata[i], -1));
  for (size_t row = 0; row < cells->len; row += columns) {
    g_autoptr(GString) line = g_string_new(indent);
    for (size_t column = 0; column < columns; column++) {
      const char *cell = cells->pdata[row + column];
      int padding = (int)(widths[column] - g_utf8_strlen(cell, -1)) + gap;
      g_string_append_printf(line, "%s%*s", cell, padding, "");
    }
    g_string_append_printf(out, "%s\n", g_strchomp(line->str));
  }
}

static size_t current_column(const GString *out) {
  const char *newline = strrchr(out->str, '\n');
  return strlen(newline ? newline + 1 : out->str);
}

void wrap_text(GString *out, const char *text, size_t indent, size_t width) {
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  for (size_t i = 0; words[i]; i++) {
    size_t column = current_column(out);
    if (i == 0 ? column > 0 && column + 2 > indent : column + 1 + strlen(words[i]) > width) {
      g_string_append_c(out, '\n');
      column = 0;
    }
    size_t gap = column < indent ? indent - column : column > 0;
    g_string_append_printf(out, "%*s%s", (int)gap, "", words[i]);
  }
  g_string_append_c(out, '\n');
}

void source_line_format(Location location, GString *out) {
  g_autofree char *line = location_line_text(location);
  g_string_append_printf(out, "%s:%" PRIu32, location.source->name, location.line);
  if (*g_strstrip(line)) // a library has no text
    g_string_append_printf(out, ": %s", line);
}

void location_format_json(Location location, bool with_column, GString *json) {
  if (!location.source)
    return;
  json_string(json, "file", location.source->name);
  json_integer(json, "line", location.line);
  if (with_column)
    json_integer(json, "column", location.column);
}

void shell_word_format(const char *text, GString *out) {
  static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-./=";
  const bool is_plain = *text != '\0' && text[strspn(text, plain)] == '\0';
  if (g_regex_match_simple("[[:cntrl:]]", text, G_REGEX_RAW, 0)) { // it stays on one line
    g_string_append(out, "$'");
    for (const char *c = text; *c != '\0'; c++)
      g_string_append_printf(out, strchr(plain, *c) ? "%c" : "\\%03o", (unsigned char)*c);
    g_string_append_c(out, '\'');
    return;
  }
  g_autofree char *word = is_plain ? g_strdup(text) : g_shell_quote(text);
  g_string_append(out, word);
}
