// To the collector, a constant looks like an address that leads to no block.
#include "ir/texts.h"

#include "base/intern.h"
#include "ir/function.h"

#include <inttypes.h>

const char *text_function_name(TextFunction function) {
  static const char *const names[] = {
      [TEXT_OF] = "text",     [TEXT_CHARACTER] = "character", [TEXT_SPELLING] = "spelling",
      [TEXT_JOIN] = "join",   [TEXT_LENGTH] = "length",       [TEXT_CHARACTER_AT] = "character_at",
      [TEXT_DATUM] = "datum",
  };
  return names[function];
}

int64_t text_constant(const char *characters) {
  return *characters ? address_make(0, intern(characters)) : 0;
}

int64_t text_of_character(int64_t code) {
  char bytes[8] = "\xc0\x80";
  if ((uint16_t)code != 0)
    bytes[g_unichar_to_utf8((uint16_t)code, bytes)] = '\0';
  return text_constant(bytes);
}

const char *text_constant_characters(int64_t constant) {
  return constant ? interned_text((uint32_t)address_offset(constant)) : "";
}

// In modified UTF-8 a zero takes two bytes, so g_utf8_get_char would refuse it.
uint32_t text_next_character(const char **text) {
  const unsigned char *bytes = (const unsigned char *)*text;
  const int count = (unsigned char)g_utf8_skip[bytes[0]];
  uint32_t code = count == 1 ? bytes[0] : bytes[0] & (0xffU >> (count + 1));
  int i = 1;
  for (; i < count && bytes[i] != '\0'; i++)
    code = code << 6 | (bytes[i] & 0x3fU);
  *text += i;
  return code;
}

// The first ones differ in little: in their case, their length, or a space. Two have one hash code.
char *item_spelling(int64_t item) {
  static const char *const words[] = {"a", "c", "A", "ab", "", "b", " a", "Aa", "BB"};
  const int64_t key = item_key(item);
  return key <= (int64_t)G_N_ELEMENTS(words) ? g_strdup(words[key - 1])
                                             : g_strdup_printf("w%" PRId64, key);
}
