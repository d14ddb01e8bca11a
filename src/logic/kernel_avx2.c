// Tiles as AVX2 registers: row i is the 16-bit element i.
#include "logic/evaluator.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL_TARGET __attribute__((target("avx2")))
#define KERNEL(size) avx2_##size

typedef __m256i Tile;

KERNEL_TARGET static inline Tile tile_load(const Lane *rows) {
  return _mm256_loadu_si256((const Tile *)rows);
}

KERNEL_TARGET static inline void tile_store(Lane *rows, Tile tile) {
  _mm256_storeu_si256((Tile *)rows, tile);
}

KERNEL_TARGET static inline Tile tile_and(Tile a, Tile b) {
  return _mm256_and_si256(a, b);
}

KERNEL_TARGET static inline Tile tile_or(Tile a, Tile b) {
  return _mm256_or_si256(a, b);
}

KERNEL_TARGET static inline Tile tile_xor(Tile a, Tile b) {
  return _mm256_xor_si256(a, b);
}

KERNEL_TARGET static inline bool tile_is_empty(Tile tile) {
  return _mm256_testz_si256(tile, tile) != 0;
}

KERNEL_TARGET static inline Tile tile_repeat(Lane row) {
  return _mm256_set1_epi16((short)row);
}

KERNEL_TARGET static inline Tile tile_identity(void) {
  return _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384,
                           INT16_MIN);
}

KERNEL_TARGET static inline Tile tile_fill_rows(Tile tile) {
  return tile_xor(_mm256_cmpeq_epi16(tile, tile_repeat(0)), tile_repeat(FULL_LANE));
}

KERNEL_TARGET static inline Tile tile_full_rows(Lane rows) {
  return _mm256_cmpeq_epi16(tile_and(tile_repeat(rows), tile_identity()), tile_identity());
}

KERNEL_TARGET static inline Lane tile_union_of_rows(Tile tile) {
  __m128i half = _mm_or_si128(_mm256_castsi256_si128(tile), _mm256_extracti128_si256(tile, 1));
  uint64_t word = (uint64_t)_mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half)));
  word |= word >> 32;
  return (Lane)(word | word >> 16);
}

// In each 64-bit word, exchanges the bits of `mask` with those `distance` above them.
KERNEL_TARGET static inline Tile swap_bits(Tile words, long long mask, int distance) {
  Tile differing =
      tile_and(tile_xor(words, _mm256_srli_epi64(words, distance)), _mm256_set1_epi64x(mask));
  return tile_xor(words, tile_xor(differing, _mm256_slli_epi64(differing, distance)));
}

// Gathers each 8x8 quarter in a word, transposes the quarters, and puts them back crosswise.
KERNEL_TARGET static inline Tile tile_transpose(Tile tile) {
  __m128i gather = _mm_setr_epi8(0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15);
  __m128i scatter = _mm_setr_epi8(0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15);
  Tile quarters = _mm256_shuffle_epi8(tile, _mm256_broadcastsi128_si256(gather));
  quarters = swap_bits(quarters, 0x00aa00aa00aa00aa, 7);
  quarters = swap_bits(quarters, 0x0000cccc0000cccc, 14);
  quarters = swap_bits(quarters, 0x00000000f0f0f0f0, 28);
  quarters = _mm256_permute4x64_epi64(quarters, _MM_SHUFFLE(3, 1, 2, 0));
  return _mm256_shuffle_epi8(quarters, _mm256_broadcastsi128_si256(scatter));
}

#include "logic/kernel.h"
#endif
