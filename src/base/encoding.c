// Guesses a file's encoding from its first bytes, and decodes it one character at a time.
#include "base/encoding.h"

#include <stdbool.h>
#include <string.h>

enum { BYTE_ORDER_MARK = 0xFEFF, REPLACEMENT_CHARACTER = 0xFFFD, DOS_END_OF_FILE = 0x1A };

typedef struct Decoder {
  const unsigned char *next;
  const unsigned char *end;
  size_t unit; // bytes in a code unit: 1, 2 or 4
  bool big_endian;
} Decoder;

static size_t bytes_left(const Decoder *decoder) {
  return (size_t)(decoder->end - decoder->next);
}

static bool starts_with(const Decoder *decoder, const char *mark, size_t length) {
  return bytes_left(decoder) >= length && memcmp(decoder->next, mark, length) == 0;
}

// Source text is mostly ASCII, so in UTF-16 most of the high bytes are zero.
static bool mostly_zero_at(const Decoder *decoder, size_t parity) {
  size_t units = MIN(bytes_left(decoder), 4096) / 2;
  size_t zeros = 0;
  for (size_t unit = 0; unit < units; unit++)
    zeros += decoder->next[2 * unit + parity] == 0;
  return 2 * zeros > units;
}

static void guess_encoding(Decoder *decoder) {
  if (starts_with(decoder, "\xFF\xFE\0\0", 4) || starts_with(decoder, "\0\0\xFE\xFF", 4)) {
    decoder->unit = 4;
    decoder->big_endian = decoder->next[0] == 0;
  } else if (starts_with(decoder, "\xFF\xFE", 2) || starts_with(decoder, "\xFE\xFF", 2)) {
    decoder->unit = 2;
    decoder->big_endian = decoder->next[0] == 0xFE;
  } else if (mostly_zero_at(decoder, 0) || mostly_zero_at(decoder, 1)) {
    decoder->unit = 2;
    decoder->big_endian = mostly_zero_at(decoder, 0);
  }
}

// Windows-1252 is Latin-1 with printable characters in place of the controls 0x80 to 0x9F.
static gunichar from_windows_1252(unsigned char byte) {
  static const gunichar printable[] = {
      0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
      0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
      0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178,
  };
  return byte >= 0x80 && byte < 0xA0 ? printable[byte - 0x80] : byte;
}

static gunichar next_narrow_character(Decoder *decoder) {
  if (*decoder->next < 0x80)
    return *decoder->next++;
  const char *text = (const char *)decoder->next;
  gunichar character = g_utf8_get_char_validated(text, (gssize)bytes_left(decoder));
  if (!g_unichar_validate(character))
    return from_windows_1252(*decoder->next++);
  decoder->next = (const unsigned char *)g_utf8_next_char(text);
  return character;
}

static gunichar peek_unit(const Decoder *decoder) {
  if (bytes_left(decoder) < decoder->unit)
    return REPLACEMENT_CHARACTER;
  gunichar value = 0;
  for (size_t i = 0; i < decoder->unit; i++)
    value = value << 8 | decoder->next[decoder->big_endian ? i : decoder->unit - 1 - i];
  return value;
}

static gunichar next_unit(Decoder *decoder) {
  gunichar value = peek_unit(decoder);
  decoder->next += MIN(decoder->unit, bytes_left(decoder));
  return value;
}

static gunichar next_wide_character(Decoder *decoder) {
  gunichar character = next_unit(decoder);
  bool surrogate_pair = (character & ~0x3FFU) == 0xD800 && (peek_unit(decoder) & ~0x3FFU) == 0xDC00;
  if (surrogate_pair)
    return 0x10000 + ((character & 0x3FF) << 10 | (next_unit(decoder) & 0x3FF));
  return g_unichar_validate(character) ? character : REPLACEMENT_CHARACTER;
}

static bool is_stray_control(gunichar character) {
  return character < ' ' && (character < '\t' || character > '\r');
}

GString *encoding_decode(const char *bytes, size_t length) {
  const unsigned char *start = (const unsigned char *)bytes;
  Decoder decoder = {.next = start, .end = start + length, .unit = 1};
  guess_encoding(&decoder);

  g_autoptr(GString) text = g_string_sized_new(length / decoder.unit);
  size_t controls = 0;
  gunichar previous = 0;
  while (bytes_left(&decoder) > 0) {
    gunichar character =
        decoder.unit == 1 ? next_narrow_character(&decoder) : next_wide_character(&decoder);
    if (character == 0)
      return NULL;
    // A mark in the middle comes from joining two files.
    bool skipped = character == BYTE_ORDER_MARK || (character == '\n' && previous == '\r') ||
                   (character == DOS_END_OF_FILE && bytes_left(&decoder) == 0);
    previous = character;
    if (skipped)
      continue;
    controls += is_stray_control(character);
    if (character < 0x80)
      g_string_append_c(text, character == '\r' ? '\n' : (char)character);
    else
      g_string_append_unichar(text, character);
  }
  // A stray control character deserves a located error; many of them mean that this is not text.
  return controls > 3 && controls > text->len / 20 ? NULL : g_steal_pointer(&text);
}
