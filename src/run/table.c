// Pads each column to its widest cell.
#include "run/table.h"

enum { GAP = 3 };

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
