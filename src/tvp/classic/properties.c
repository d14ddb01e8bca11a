// Reads `key = value` lines as java.util.Properties does: # and ! start comments, a colon or a
// blank may stand for the =, and a backslash escapes a character or continues the line.
#include "tvp/classic/properties.h"

#include <string.h>

static const char BLANKS[] = " \t\f";

typedef struct PropertiesReader {
  const char *next;
  uint32_t line;
} PropertiesReader;

static void skip_blanks(PropertiesReader *reader) {
  reader->next += strspn(reader->next, BLANKS);
}

static bool read_code_point(PropertiesReader *reader, GString *out) {
  gunichar character = 0;
  for (size_t i = 0; i < 4; i++) {
    if (!g_ascii_isxdigit(reader->next[i]))
      return false;
    character = 16 * character + (gunichar)g_ascii_xdigit_value(reader->next[i]);
  }
  reader->next += 4;
  g_string_append_unichar(out, character && g_unichar_validate(character) ? character : 0xFFFD);
  return true;
}

static void read_escape(PropertiesReader *reader, GString *out) {
  static const char LETTERS[] = "tnrf";
  char escaped = *reader->next;
  if (escaped == '\0')
    return;
  reader->next++;
  const char *letter = strchr(LETTERS, escaped);
  if (escaped == '\n') {
    reader->line++;
    skip_blanks(reader);
  } else if (letter) {
    g_string_append_c(out, "\t\n\r\f"[letter - LETTERS]);
  } else if (escaped != 'u' || !read_code_point(reader, out)) {
    g_string_append_c(out, escaped);
  }
}

static char *read_until(PropertiesReader *reader, const char *stops) {
  GString *text = g_string_new(NULL);
  while (!strchr(stops, *reader->next)) {
    char character = *reader->next++;
    if (character == '\\')
      read_escape(reader, text);
    else
      g_string_append_c(text, character);
  }
  return g_strstrip(g_string_free(text, false));
}

static void clear_line(void *data) {
  PropertyLine *line = data;
  g_free(line->key);
  g_free(line->value);
}

GArray *properties_parse(const Source *source) {
  GArray *lines = g_array_new(false, false, sizeof(PropertyLine));
  g_array_set_clear_func(lines, clear_line);
  // Text copied from a web page has no-break spaces, which would silently become part of a key.
  g_auto(GStrv) pieces = g_strsplit(source->text, "\u00a0", -1);
  g_autofree char *text = g_strjoinv(" ", pieces);
  for (PropertiesReader reader = {text, 1}; *reader.next; reader.line++) {
    const char *start = reader.next;
    skip_blanks(&reader);
    if (!strchr("#!\n", *reader.next)) {
      PropertyLine line = {.location = {source, reader.line, (uint32_t)(reader.next - start) + 1}};
      line.key = read_until(&reader, " \t\f=:\n");
      skip_blanks(&reader);
      reader.next += *reader.next == '=' || *reader.next == ':';
      line.value = read_until(&reader, "\n");
      g_array_append_val(lines, line);
    }
    reader.next += strcspn(reader.next, "\n");
    reader.next += *reader.next == '\n';
  }
  return lines;
}
