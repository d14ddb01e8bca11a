// The words are few, and chosen to differ in little: in their case, their length or their last
// letter. Some are too long for the usual arrays, look like a format, or lie outside ASCII.
#include "ir/words.h"

#include "base/intern.h"

#include <inttypes.h>

static const struct {
  const char *start;
  size_t length; // it goes on with the letter s
} WORDS[] = {{"", 0},       {"Pea", 3},    {"pea", 3},     {"pear", 4}, {"pear %s", 7},
             {"pears", 40}, {"pears", 41}, {"pears", 300}, {"peat", 4}, {"z", 1}};

static const int64_t OTHER_TEXT = INT64_C(1) << 40, UNTERMINATED = INT64_C(1) << 41;

void word_spell(int64_t word, GString *out) {
  const size_t start = out->len;
  if (word & OTHER_TEXT) {
    g_string_append(out, interned_text((uint32_t)word));
  } else if (word > (int64_t)G_N_ELEMENTS(WORDS)) {
    g_string_append_printf(out, "\u00e9%04" PRId64, word);
  } else if (word > 0) {
    g_string_append(out, WORDS[word - 1].start);
    while (out->len - start < WORDS[word - 1].length)
      g_string_append_c(out, 's');
  }
}

int64_t word_of_text(const char *text, bool is_unterminated) {
  return OTHER_TEXT | (is_unterminated ? UNTERMINATED : 0) | intern(text);
}

bool word_is_unterminated(int64_t word) {
  return word & UNTERMINATED;
}

void plain_value_format(Type type, int64_t value, GString *out) {
  if (type.kind != TYPE_DATA) {
    scalar_format(type, value, out);
  } else if (value == 0) {
    g_string_append(out, "NULL");
  } else if (!type.is_string && (value & OTHER_TEXT)) {
    word_spell(value, out);
  } else if (!type.is_string) {
    g_string_append_printf(out, "d%" PRId64, value);
  } else {
    g_autoptr(GString) text = g_string_new(NULL);
    word_spell(value, text);
    g_autofree char *escaped = g_strescape(text->str, NULL);
    g_string_append_printf(out, "\"%s\"%s", escaped,
                           value & UNTERMINATED ? " without a terminator" : "");
  }
}
