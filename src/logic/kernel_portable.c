// Tiles for any processor: two vectors of eight rows, which the compiler maps to what it has.
#include "logic/evaluator.h"

#define KERNEL_TARGET
#define KERNEL(size) portable_##size

typedef struct Tile {
  Lanes top;
  Lanes bottom;
} Tile;

static inline Tile tile_load(const Lane *rows) {
  return (Tile){*(const Lanes *)rows, *(const Lanes *)(rows + VECTOR_LANES)};
}

static inline void tile_store(Lane *rows, Tile tile) {
  *(Lanes *)rows = tile.top;
  *(Lanes *)(rows + VECTOR_LANES) = tile.bottom;
}

static inline Tile tile_and(Tile a, Tile b) {
  return (Tile){a.top & b.top, a.bottom & b.bottom};
}

static inline Tile tile_or(Tile a, Tile b) {
  return (Tile){a.top | b.top, a.bottom | b.bottom};
}

static inline Tile tile_xor(Tile a, Tile b) {
  return (Tile){a.top ^ b.top, a.bottom ^ b.bottom};
}

static inline bool tile_is_empty(Tile tile) {
  return !lanes_any(tile.top | tile.bottom);
}

// Every row is `row`.
static inline Tile tile_repeat(Lane row) {
  Lanes rows = (Lanes){0} + row;
  return (Tile){rows, rows};
}

static inline Tile tile_identity(void) {
  Lanes top = {1, 2, 4, 8, 16, 32, 64, 128};
  return (Tile){top, top << VECTOR_LANES};
}

// Each row that is not empty becomes full.
static inline Tile tile_fill_rows(Tile tile) {
  return (Tile){(Lanes)(tile.top != 0), (Lanes)(tile.bottom != 0)};
}

// The rows in the set are full, the others empty.
static inline Tile tile_full_rows(Lane rows) {
  return tile_fill_rows(tile_and(tile_repeat(rows), tile_identity()));
}

static inline Lane tile_union_of_rows(Tile tile) {
  Lanes half = tile.top | tile.bottom;
  uint64_t words[2];
  memcpy(words, &half, sizeof words);
  uint64_t word = words[0] | words[1];
  word |= word >> 32;
  return (Lane)(word | word >> 16);
}

// Each row in turn becomes a column.
static inline Tile tile_transpose(Tile tile) {
  Lane rows[LANE_NODES];
  tile_store(rows, tile);
  Tile result = tile_repeat(0);
  for (size_t i = 0; i < LANE_NODES; i++)
    result = tile_or(result, tile_and(tile_full_rows(rows[i]), tile_repeat(lane_bit(i))));
  return result;
}

#include "logic/kernel.h"
