// Measures and wraps the labels of figures.
#include "figure/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_PRINTABLE = ' ', PRINTABLE_COUNT = 95, SUBSCRIPT_ZERO = 0x2080 };
enum { WIDEST_LIST = 10 }; // in font sizes; wider text is prose
enum { ARROW_UP = 0x2191, ARROW_DOWN = 0x2193 };

// Widths of the printable ASCII characters, in thousandths of the font size.
static const short regular_widths[PRINTABLE_COUNT] = {
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333,  278, 278, 556, 556, 556,
    556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667,
    611, 778, 722, 278, 500, 667, 556, 833, 722, 778, 667, 778, 722, 667,  611, 722, 667, 944, 667,
    667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278,  556, 556, 222, 222, 500,
    222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500,  500, 334, 260, 334, 584};
static const short bold_widths[PRINTABLE_COUNT] = {
    278, 333, 474, 556, 556, 889, 722, 238, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556,
    556, 556, 556, 556, 556, 556, 556, 333, 333, 584, 584, 584, 611, 975, 722, 722, 722, 722, 667,
    611, 778, 722, 278, 556, 722, 611, 833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667,
    667, 611, 333, 278, 333, 584, 556, 333, 556, 611, 556, 611, 556, 333, 611, 611, 278, 278, 556,
    278, 889, 611, 611, 611, 611, 389, 556, 333, 611, 556, 778, 556, 556, 500, 389, 280, 389, 584};

// Outside ASCII the widths are generous guesses.
static double character_width(gunichar character, Font font) {
  const short *widths = font.bold ? bold_widths : regular_widths;
  int thousandths = 1000;
  if (character >= FIRST_PRINTABLE && character < FIRST_PRINTABLE + PRINTABLE_COUNT)
    thousandths = widths[character - FIRST_PRINTABLE];
  else if (character >= SUBSCRIPT_ZERO && character <= SUBSCRIPT_ZERO + 9)
    thousandths = 420;
  else if (character == ARROW_UP || character == ARROW_DOWN)
    thousandths = 500;
  else if (g_unichar_islower(character) && character < 0x250)
    thousandths = 620;
  else if (character < 0x530)
    thousandths = 840;
  return thousandths * font.size / 1000;
}

double text_width(const char *text, Font font) {
  double widest = 0;
  double line = 0;
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
    line = *at == '\n' ? 0 : line + character_width(g_utf8_get_char(at), font);
    widest = MAX(widest, line);
  }
  return widest;
}

double text_height(const char *text, Font font) {
  size_t breaks = 0;
  for (const char *at = text; *at != '\0'; at++)
    breaks += *at == '\n';
  return font.size * (1 + LINE_SPACING * (double)breaks);
}

char *text_clean(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GString *clean = g_string_sized_new(strlen(valid));
  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    bool printable = character == '\n' || g_unichar_isprint(character);
    g_string_append_unichar(clean, printable ? character : ' ');
  }
  return g_string_free(clean, FALSE);
}

// Where the line that starts at `line` ends. It holds at least one character.
static const char *line_end(const char *line, Font font, double width) {
  bool is_list = width < WIDEST_LIST * font.size;
  const char *last_space = NULL;
  double used = 0;
  const char *at = line;
  for (; *at != '\0' && *at != '\n'; at = g_utf8_next_char(at)) {
    // In a list, an item stays in one piece if it can.
    bool ends_item = *at == ' ' && at > line && at[-1] == ',';
    if (ends_item ||
        (*at == ' ' && at > line && !(is_list && last_space != NULL && last_space[-1] == ',')))
      last_space = at;
    used += character_width(g_utf8_get_char(at), font);
    if (used > width && at > line)
      return last_space != NULL ? last_space : at;
  }
  return at;
}

char *text_wrap(const char *text, Font font, double width) {
  g_autofree char *clean = text_clean(text);
  GString *wrapped = g_string_new(NULL);
  for (const char *line = clean; *line != '\0';) {
    const char *end = line_end(line, font, width);
    if (wrapped->len > 0)
      g_string_append_c(wrapped, '\n');
    g_string_append_len(wrapped, line, end - line);
    line = *end == ' ' || *end == '\n' ? end + 1 : end;
  }
  return g_string_free(wrapped, FALSE);
}

char *text_with_subscript(const char *stem, size_t number) {
  g_autofree char *digits = g_strdup_printf("%zu", number);
  GString *text = g_string_new(stem);
  for (const char *digit = digits; *digit != '\0'; digit++)
    g_string_append_unichar(text, SUBSCRIPT_ZERO + (gunichar)(*digit - '0'));
  return g_string_free(text, FALSE);
}

void text_append_item(GString *list, const char *item) {
  if (list->len > 0)
    g_string_append(list, ", ");
  g_string_append(list, item);
}

void append_number(GString *out, double value, int decimals) {
  long long scale = 1;
  for (int i = 0; i < decimals; i++)
    scale *= 10;
  long long scaled = llround(value * (double)scale);
  g_string_append_printf(out, "%s%lld", scaled < 0 ? "-" : "", llabs(scaled) / scale);
  long long fraction = llabs(scaled) % scale;
  if (fraction != 0)
    g_string_append_c(out, '.');
  for (scale /= 10; fraction != 0; scale /= 10) {
    g_string_append_c(out, (char)('0' + fraction / scale));
    fraction %= scale;
  }
}
