// Reads the big-endian numbers of a class file. Past the end it reads zeros, and remembers that.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ByteReader {
  const uint8_t *bytes;
  size_t length;
  size_t position;
  bool has_overrun;
} ByteReader;

// The next so many bytes, as a reader of their own.
static inline ByteReader reader_take(ByteReader *reader, size_t count) {
  reader->has_overrun |= count > reader->length - reader->position;
  if (reader->has_overrun)
    return (ByteReader){.has_overrun = true};
  reader->position += count;
  return (ByteReader){.bytes = reader->bytes + reader->position - count, .length = count};
}

static inline uint64_t reader_number(ByteReader *reader, size_t count) {
  const ByteReader taken = reader_take(reader, count);
  uint64_t number = 0;
  for (size_t i = 0; i < taken.length; i++)
    number = number << 8 | taken.bytes[i];
  return number;
}

static inline uint8_t reader_u1(ByteReader *reader) {
  return (uint8_t)reader_number(reader, 1);
}

static inline uint16_t reader_u2(ByteReader *reader) {
  return (uint16_t)reader_number(reader, 2);
}

static inline uint32_t reader_u4(ByteReader *reader) {
  return (uint32_t)reader_number(reader, 4);
}
