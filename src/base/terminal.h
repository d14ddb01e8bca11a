// Text for a terminal: colour, and keeping the input's control characters away from it.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum Style {
  STYLE_PLAIN,
  STYLE_BOLD,
  STYLE_RED,
  STYLE_GREEN,
  STYLE_YELLOW,
  STYLE_CYAN,
} Style;

// Appends the text, in the style if `colour` is set. Bytes that are not UTF-8, U+FFFE, U+FFFF,
// and control characters other than tab and newline become U+FFFD.
void terminal_append(GString *out, const char *text, Style style, bool colour);

// Whether the descriptor is a terminal that shows colour, and NO_COLOR does not forbid it.
bool terminal_wants_colour(int descriptor);

// The number of columns that valid UTF-8 takes.
size_t terminal_width(const char *text);
size_t terminal_character_width(gunichar character);
