// Decodes with iconv. No library that detects encodings knows UTF-16 without a byte order mark, or
// UTF-8 mixed with Windows-1252, so the first bytes choose the encoding.
#include "base/encoding.h"

#include <stdbool.h>
#include <string.h>

#define BYTE_ORDER_MARK "\uFEFF"
#define REPLACEMENT_CHARACTER "\uFFFD"
enum { DOS_END_OF_FILE = 0x1A };

typedef struct WideEncoding {
  const char *name;
  size_t unit; // bytes in a code unit, and in the mark
  const char *mark;
} WideEncoding;

static const WideEncoding wide_encodings[] = {{"UTF-32LE", 4, "\xFF\xFE\0\0"},
                                              {"UTF-32BE", 4, "\0\0\xFE\xFF"},
                                              {"UTF-16LE", 2, "\xFF\xFE"},
                                              {"UTF-16BE", 2, "\xFE\xFF"}};
enum { UTF_16LE = 2, UTF_16BE = 3 };

// NULL for text whose units are bytes.
static const WideEncoding *wide_encoding_of(const char *bytes, size_t length) {
  for (size_t i = 0; i < G_N_ELEMENTS(wide_encodings); i++) {
    const WideEncoding *wide = &wide_encodings[i];
    if (length >= wide->unit && memcmp(bytes, wide->mark, wide->unit) == 0)
      return wide;
  }
  // Source text is mostly ASCII, so in UTF-16 most of the high bytes are zero.
  size_t units = MIN(length, 4096) / 2;
  size_t zeros[2] = {0, 0};
  for (size_t i = 0; i < 2 * units; i++)
    zeros[i % 2] += bytes[i] == 0;
  if (2 * MAX(zeros[0], zeros[1]) <= units)
    return NULL;
  return &wide_encodings[2 * zeros[0] > units ? UTF_16BE : UTF_16LE];
}

// The text in UTF-8, or NULL if the system lacks the encoding. A unit that has no meaning becomes
// the replacement character. For NULL `wide`, what is UTF-8 stays, and other bytes are
// Windows-1252.
static GString *to_utf8(const char *bytes, size_t length, const WideEncoding *wide) {
  if (!wide && g_utf8_validate_len(bytes, length, NULL))
    return g_string_new_len(bytes, (gssize)length);
  GIConv converter = g_iconv_open("UTF-8", wide ? wide->name : "WINDOWS-1252");
  if ((gintptr)converter == -1)
    return NULL;
  GString *text = g_string_sized_new(length);
  for (const char *end = bytes + length; bytes < end;) {
    const char *rest = bytes;
    if (!wide)
      g_utf8_validate_len(bytes, (size_t)(end - bytes), &rest);
    g_string_append_len(text, bytes, rest - bytes);
    char piece[1024], *in = (char *)rest, *out = piece;
    gsize in_left = wide ? (size_t)(end - rest) : rest < end, out_left = sizeof piece;
    g_iconv(converter, &in, &in_left, &out, &out_left);
    g_string_append_len(text, piece, out - piece);
    bytes = in;
    if (in == rest && rest < end) {
      g_string_append(text, REPLACEMENT_CHARACTER);
      bytes += MIN(wide ? wide->unit : 1, (size_t)(end - bytes));
    }
  }
  g_iconv_close(converter);
  return text;
}

GString *encoding_decode(const char *bytes, size_t length) {
  g_autoptr(GString) text = to_utf8(bytes, length, wide_encoding_of(bytes, length));
  if (!text || strlen(text->str) < text->len)
    return NULL;
  char *out = text->str;
  size_t controls = 0;
  for (const char *in = text->str; *in; in++) {
    // A mark in the middle comes from joining two files.
    if (strncmp(in, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
      in += strlen(BYTE_ORDER_MARK) - 1;
    } else if (!(in[0] == '\r' && in[1] == '\n') && !(in[0] == DOS_END_OF_FILE && !in[1])) {
      controls += (guchar)*in < ' ' && (*in < '\t' || *in > '\r');
      *out++ = (char)(*in == '\r' ? '\n' : *in);
    }
  }
  g_string_truncate(text, (size_t)(out - text->str));
  // A stray control character deserves a located error; many of them mean that this is not text.
  return controls > 3 && controls > text->len / 20 ? NULL : g_steal_pointer(&text);
}
