#include "report/format.h"

#include <inttypes.h>

enum { GAP = 3, LINE_WIDTH = 100 };

void table_format(const GPtrArray *cells, size_t columns, const char *indent, GString *out) {
  g_autofree glong *widths = g_new0(glong, columns);
  for (size_t i = 0; i < cells->len; i++)
    widths[i % columns] = MAX(widths[i % columns], g_utf8_strlen(cells->pdata[i], -1));
  for (size_t row = 0; row < cells->len; row += columns) {
    g_autoptr(GString) line = g_string_new(indent);
    for (size_t column = 0; column < columns; column++) {
      const char *cell = cells->pdata[row + column];
      int padding = (int)(widths[column] - g_utf8_strlen(cell, -1)) + GAP;
      g_string_append_printf(line, "%s%*s", cell, padding, "");
    }
    g_string_append_printf(out, "%s\n", g_strchomp(line->str));
  }
}

void paragraph_format(const char *text, const char *indent, GString *out) {
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  size_t column = 0;
  for (char **word = words; *word; word++) {
    const bool breaks = column > 0 && column + 1 + strlen(*word) > LINE_WIDTH;
    if (breaks)
      g_string_append_c(out, '\n');
    const char *gap = column == 0 || breaks ? indent : " ";
    g_string_append_printf(out, "%s%s", gap, *word);
    column = (breaks ? 0 : column) + strlen(gap) + strlen(*word);
  }
  g_string_append_c(out, '\n');
}

void source_line_format(Location location, GString *out) {
  g_autofree char *line = location_line_text(location);
  g_string_append_printf(out, "%s:%" PRIu32 ": %s", location.source->name, location.line,
                         g_strstrip(line));
}
