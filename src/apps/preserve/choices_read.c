// Reads the free choices that `--run` gives: values between commas, such as "true, d1, -3".
#include "apps/preserve/choices.h"

enum { MAX_DATA = 1000000 };

static bool read_value(const char *word, TypedValue *typed) {
  gint64 number = 0;
  if (g_str_equal(word, "true") || g_str_equal(word, "false"))
    *typed = (TypedValue){TYPE_BOOL, word[0] == 't'};
  else if (word[0] == 'd' && g_ascii_string_to_signed(word + 1, 10, 1, MAX_DATA, &number, NULL))
    *typed = (TypedValue){TYPE_DATA, number};
  else if (g_ascii_string_to_signed(word, 10, INT64_MIN, INT64_MAX, &number, NULL))
    *typed = (TypedValue){TYPE_INT, number};
  else
    return false;
  return true;
}

GArray *choices_read(const Source *source, GArray *locations, Diagnostics *diagnostics) {
  static const char separators[] = ",; \t\n";
  g_autoptr(GArray) values = g_array_new(false, false, sizeof(TypedValue));
  Location location = {source, 1, 1};
  for (const char *at = source->text; *at;) {
    const size_t length = strcspn(at, separators);
    g_autofree char *word = g_strndup(at, length);
    TypedValue typed;
    if (length > 0 && !read_value(word, &typed)) {
      diagnostics_error(diagnostics, location,
                        "expected a free choice: true, false, an int, or data from d1 to d%d",
                        MAX_DATA);
      return NULL;
    }
    if (length > 0) {
      g_array_append_val(values, typed);
      g_array_append_val(locations, location);
    }
    location.line += *at == '\n';
    location.column = *at == '\n' ? 1 : location.column + (uint32_t)MAX(length, 1);
    at += MAX(length, 1);
  }
  return g_steal_pointer(&values);
}
