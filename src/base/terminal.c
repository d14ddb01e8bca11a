#include "base/terminal.h"

#include <unistd.h>

void terminal_append(GString *out, const char *text, Style style, bool colour) {
  static const char *const escapes[] = {
      [STYLE_PLAIN] = "\033[0m",    [STYLE_BOLD] = "\033[1m",      [STYLE_RED] = "\033[1;31m",
      [STYLE_GREEN] = "\033[1;32m", [STYLE_YELLOW] = "\033[1;33m", [STYLE_CYAN] = "\033[1;36m",
  };
  bool styled = colour && style != STYLE_PLAIN;
  if (styled)
    g_string_append(out, escapes[style]);
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  for (const char *next = valid; *next; next = g_utf8_next_char(next)) {
    gunichar character = g_utf8_get_char(next);
    bool harmful = (g_unichar_iscntrl(character) && character != '\t' && character != '\n') ||
                   character == 0xFFFE || character == 0xFFFF;
    g_string_append_unichar(out, harmful ? 0xFFFD : character);
  }
  if (styled)
    g_string_append(out, escapes[STYLE_PLAIN]);
}

bool terminal_wants_colour(int descriptor) {
  const char *refusal = g_getenv("NO_COLOR");
  return !(refusal && *refusal) && g_strcmp0(g_getenv("TERM"), "dumb") != 0 && isatty(descriptor);
}

size_t terminal_character_width(gunichar character) {
  if (g_unichar_iszerowidth(character))
    return 0;
  return g_unichar_iswide(character) ? 2 : 1;
}

size_t terminal_width(const char *text) {
  size_t width = 0;
  for (; *text; text = g_utf8_next_char(text))
    width += terminal_character_width(g_utf8_get_char(text));
  return width;
}
