// Sets of small numbers as arrays of 64-bit words, and a hash function for words.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t bits_words(size_t count) {
  return (count + 63) / 64;
}

static inline bool bits_has(const uint64_t *bits, size_t member) {
  return (bits[member / 64] >> member % 64 & 1) != 0;
}

static inline void bits_add(uint64_t *bits, size_t member) {
  bits[member / 64] |= UINT64_C(1) << member % 64;
}

static inline void bits_remove(uint64_t *bits, size_t member) {
  bits[member / 64] &= ~(UINT64_C(1) << member % 64);
}

// The lowest member of a word that is not empty.
static inline size_t bits_first(uint64_t word) {
  return (size_t)__builtin_ctzll(word);
}

static inline uint64_t hash_step(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 32;
}
