// Text in aligned columns.
#pragma once

#include <glib.h>
#include <stddef.h>

// Appends `cells` (strings, row after row), each line after `indent`.
void table_format(const GPtrArray *cells, size_t columns, const char *indent, GString *out);
