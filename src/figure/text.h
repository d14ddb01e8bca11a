// The size of text, computed from a table so that a layout is the same on every machine.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

// Arial, Helvetica and Liberation Sans have the same widths.
#define FONT_FAMILY "Arial"
#define LINE_SPACING 1.15

typedef struct Font {
  double size;
  bool bold;
  bool italic;
} Font;

// A text may have several lines, which are centred on each other.
double text_width(const char *text, Font font);
double text_height(const char *text, Font font);

// The caller frees the result of each function below.

// Valid UTF-8 with no control characters but line ends.
char *text_clean(const char *text);

// Breaks lines at spaces, and inside words that are wider than a line.
char *text_wrap(const char *text, Font font, double width);

// "u" and 12 give "u₁₂".
char *text_with_subscript(const char *stem, size_t number);

// Appends `item` to a list that is separated by commas.
void text_append_item(GString *list, const char *item);

// Appends a number with at most `decimals` places, no trailing zeros, and a point in any locale.
void append_number(GString *out, double value, int decimals);
