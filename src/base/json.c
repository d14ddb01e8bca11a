#include "base/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void append_quoted(GString *json, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_string_append_c(json, '"');
  for (const char *next = valid; *next; next = g_utf8_next_char(next)) {
    gunichar character = g_utf8_get_char(next);
    // "<" could end the <script> element of a page that embeds the JSON.
    bool starts_tag = character == '<' && (next[1] == '/' || next[1] == '!');
    if (character == '"' || character == '\\')
      g_string_append_printf(json, "\\%c", (char)character);
    else if (character == '\n')
      g_string_append(json, "\\n");
    else if (g_unichar_iscntrl(character) || character == 0x2028 || character == 0x2029 ||
             starts_tag)
      g_string_append_printf(json, "\\u%04x", character);
    else
      g_string_append_unichar(json, character);
  }
  g_string_append_c(json, '"');
}

// A comma is due exactly when the text so far ends with a whole value.
static void begin_value(GString *json, const char *key) {
  if (json->len > 0 && !strchr("{[\n", json->str[json->len - 1]))
    g_string_append(json, ", ");
  if (key) {
    append_quoted(json, key);
    g_string_append(json, ": ");
  }
}

void json_raw(GString *json, const char *key, const char *value) {
  begin_value(json, key);
  g_string_append(json, value);
}

void json_begin_object(GString *json, const char *key) {
  json_raw(json, key, "{");
}

void json_end_object(GString *json) {
  g_string_append_c(json, '}');
}

void json_begin_array(GString *json, const char *key) {
  json_raw(json, key, "[");
}

void json_end_array(GString *json) {
  g_string_append_c(json, ']');
}

void json_string(GString *json, const char *key, const char *value) {
  begin_value(json, key);
  if (value)
    append_quoted(json, value);
  else
    g_string_append(json, "null");
}

void json_integer(GString *json, const char *key, int64_t value) {
  begin_value(json, key);
  g_string_append_printf(json, "%" PRId64, value);
}

void json_number(GString *json, const char *key, double value) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  json_raw(json, key,
           isfinite(value) ? g_ascii_formatd(digits, sizeof digits, "%.15g", value) : "null");
}

void json_bool(GString *json, const char *key, bool value) {
  json_raw(json, key, value ? "true" : "false");
}
