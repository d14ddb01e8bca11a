// Computes gates, a 16x16 tile of bits at a time.
//
// This file is a template. kernel_portable.c and kernel_avx2.c each define the type Tile, its
// operations, and these macros, and then include it:
//
//   KERNEL_TARGET   the attributes that select an instruction set
//   KERNEL(size)    the names of the GateFunctions
//
// The functions for up to 16 nodes, up to 32 and any number come from the same code. In the first
// the number of blocks is the constant 1, so its loops vanish and a matrix is one register.
//
// A conjunction starts from the square of existing nodes. Other operations may leave stray bits
// outside that square, which the next conjunction removes.
#pragma once

#include "logic/evaluator.h"

#define KERNEL_INLINE static inline __attribute__((always_inline)) KERNEL_TARGET

// What is constant in each of the functions.
typedef struct Size {
  size_t blocks;
  GateFunction *compute;
  bool (*operate)(Evaluator *evaluator, const Gate *gate, Lane *out);
} Size;

KERNEL_INLINE size_t tile_count(Size size) {
  return size.blocks * size.blocks;
}

KERNEL_INLINE size_t tile_at(Size size, size_t row_block, size_t column_block) {
  return LANE_NODES * (size.blocks * column_block + row_block);
}

KERNEL_INLINE Lane *matrix_of(const Evaluator *evaluator, Size size, size_t gate) {
  return evaluator->matrices + LANE_NODES * tile_count(size) * gate;
}

KERNEL_INLINE const Lane *value_of(Evaluator *evaluator, Size size, uint32_t gate) {
  uint64_t age = evaluator->stamps[gate] ^ evaluator->epochs[evaluator->gates[gate].level];
  if (age > 1)
    return size.compute(evaluator, gate);
  return age ? NULL : matrix_of(evaluator, size, gate);
}

// The nodes of a block that pass the unary operands for the columns, or for the rows.
KERNEL_INLINE Lane passing_nodes(const Evaluator *evaluator, const Gate *gate,
                                 CircuitOperandKind kind, size_t block) {
  Lane nodes = evaluator->ranges[block][gate->ranges[kind]];
  for (size_t i = kind == OPERAND_COLUMNS ? gate->first : gate->ends[OPERAND_COLUMNS];
       i < gate->ends[kind]; i++) {
    const CircuitOperand *operand = &evaluator->operands[i];
    nodes &= evaluator->singles[operand->plane][evaluator->block_lanes * block + operand->index] ^
             operand->flip;
  }
  return nodes;
}

// Conjoins the operands that are planes of the structure. False if nothing is left.
KERNEL_INLINE bool conjoin_planes(const Evaluator *evaluator, Size size, const Gate *gate,
                                  Lane *out) {
  Tile any = tile_repeat(0);
  for (size_t j = 0; j < size.blocks; j++) {
    Tile columns = tile_repeat(passing_nodes(evaluator, gate, OPERAND_COLUMNS, j));
    for (size_t i = 0; i < size.blocks; i++) {
      Tile tile =
          tile_and(columns, tile_full_rows(passing_nodes(evaluator, gate, OPERAND_ROWS, i)));
      for (size_t k = gate->ends[OPERAND_ROWS]; k < gate->ends[OPERAND_MATRIX]; k++) {
        const CircuitOperand *operand = &evaluator->operands[k];
        const Lane *plane = evaluator->binaries[operand->plane] + evaluator->block_lanes * j +
                            LANE_NODES * (size.blocks * operand->index + i);
        tile = tile_and(tile, tile_xor(tile_load(plane), tile_repeat(operand->flip)));
      }
      tile_store(out + tile_at(size, i, j), tile);
      any = tile_or(any, tile);
    }
  }
  return !tile_is_empty(any);
}

// Stops as soon as nothing is left, so most gates of a large formula are never computed.
KERNEL_INLINE bool conjoin_gates(Evaluator *evaluator, Size size, const Gate *gate, Lane *out) {
  for (size_t k = gate->ends[OPERAND_MATRIX]; k < gate->ends[OPERAND_GATE]; k++) {
    const CircuitOperand *operand = &evaluator->operands[k];
    const Lane *value = value_of(evaluator, size, operand->index);
    if (!value && operand->flip)
      continue;
    if (!value)
      return false;
    Tile flip = tile_repeat(operand->flip);
    Tile any = tile_repeat(0);
    for (size_t t = 0; t < LANE_NODES * tile_count(size); t += LANE_NODES) {
      Tile tile = tile_and(tile_load(out + t), tile_xor(tile_load(value + t), flip));
      tile_store(out + t, tile);
      any = tile_or(any, tile);
    }
    if (tile_is_empty(any))
      return false;
  }
  return true;
}

KERNEL_INLINE void keep_diagonal(Size size, Lane *out) {
  for (size_t j = 0; j < size.blocks; j++)
    for (size_t i = 0; i < size.blocks; i++) {
      Lane *tile = out + tile_at(size, i, j);
      tile_store(tile, i == j ? tile_and(tile_load(tile), tile_identity()) : tile_repeat(0));
    }
}

KERNEL_INLINE void transpose(Size size, Lane *out) {
  for (size_t j = 0; j < size.blocks; j++)
    for (size_t i = 0; i <= j; i++) {
      Tile upper = tile_transpose(tile_load(out + tile_at(size, i, j)));
      if (i != j)
        tile_store(out + tile_at(size, i, j), tile_transpose(tile_load(out + tile_at(size, j, i))));
      tile_store(out + tile_at(size, j, i), upper);
    }
}

KERNEL_INLINE void fill_row_block(Size size, Lane *out, size_t i, Tile tile) {
  for (size_t j = 0; j < size.blocks; j++)
    tile_store(out + tile_at(size, i, j), tile);
}

KERNEL_INLINE void fill_column_block(Size size, Lane *out, size_t j, Lane columns) {
  for (size_t i = 0; i < size.blocks; i++)
    tile_store(out + tile_at(size, i, j), tile_repeat(columns));
}

// The columns of block j that are not empty.
KERNEL_INLINE Lane occupied_columns(Size size, const Lane *matrix, size_t j) {
  Tile any = tile_repeat(0);
  for (size_t i = 0; i < size.blocks; i++)
    any = tile_or(any, tile_load(matrix + tile_at(size, i, j)));
  return tile_union_of_rows(any);
}

KERNEL_INLINE void any_in_row(Size size, Lane *out) {
  for (size_t i = 0; i < size.blocks; i++) {
    Tile any = tile_repeat(0);
    for (size_t j = 0; j < size.blocks; j++)
      any = tile_or(any, tile_load(out + tile_at(size, i, j)));
    fill_row_block(size, out, i, tile_fill_rows(any));
  }
}

KERNEL_INLINE void any_in_column(Size size, Lane *out) {
  for (size_t j = 0; j < size.blocks; j++)
    fill_column_block(size, out, j, occupied_columns(size, out, j));
}

KERNEL_INLINE bool repeat_row(Size size, Lane *out, size_t node) {
  Lane any = 0;
  for (size_t j = 0; j < size.blocks; j++) {
    Lane row = out[tile_at(size, 0, j) + node];
    fill_column_block(size, out, j, row);
    any |= row;
  }
  return any != 0;
}

KERNEL_INLINE Tile rows_with_column(Size size, const Lane *matrix, size_t i, size_t node) {
  size_t j = size.blocks == 1 ? 0 : node / LANE_NODES;
  return tile_fill_rows(
      tile_and(tile_load(matrix + tile_at(size, i, j)), tile_repeat(lane_bit(node))));
}

KERNEL_INLINE bool repeat_column(Size size, Lane *out, size_t node) {
  Tile any = tile_repeat(0);
  for (size_t i = 0; i < size.blocks; i++) {
    Tile rows = rows_with_column(size, out, i, node);
    fill_row_block(size, out, i, rows);
    any = tile_or(any, rows);
  }
  return !tile_is_empty(any);
}

// Adds to `out` the pairs that `left` and then `right` connect through one node.
KERNEL_INLINE void add_paths_through(Size size, Lane *out, const Lane *left, const Lane *right,
                                     size_t node) {
  for (size_t i = 0; i < size.blocks; i++) {
    Tile rows = rows_with_column(size, left, i, node);
    if (size.blocks > 2 && tile_is_empty(rows))
      continue;
    for (size_t j = 0; j < size.blocks; j++) {
      Lane *tile = out + tile_at(size, i, j);
      Tile onward = tile_repeat(right[tile_at(size, 0, j) + node]);
      tile_store(tile, tile_or(tile_load(tile), tile_and(rows, onward)));
    }
  }
}

KERNEL_INLINE void clear(Size size, Lane *out) {
  for (size_t j = 0; j < size.blocks; j++)
    fill_column_block(size, out, j, 0);
}

KERNEL_INLINE bool compose(Evaluator *evaluator, Size size, const Gate *gate, Lane *out) {
  const Lane *right = value_of(evaluator, size, gate->second);
  if (!right)
    return false;
  Lane one_tile[LANE_NODES];
  Lane *product = size.blocks == 1 ? one_tile : evaluator->spare;
  clear(size, product);
  for (size_t j = 0; j < size.blocks; j++)
    for (unsigned middle = occupied_columns(size, out, j); middle; middle &= middle - 1)
      add_paths_through(size, product, out, right, LANE_NODES * j + bits_first(middle));
  for (size_t t = 0; t < LANE_NODES * tile_count(size); t += LANE_NODES)
    tile_store(out + t, tile_load(product + t));
  return true;
}

// Warshall's algorithm.
KERNEL_INLINE void close_transitively(const Evaluator *evaluator, Size size, Plane inner,
                                      Lane *out) {
  for (size_t j = 0; j < size.blocks; j++)
    for (unsigned nodes = evaluator->ranges[j][RANGE_EXISTS - inner]; nodes; nodes &= nodes - 1)
      add_paths_through(size, out, out, out, LANE_NODES * j + bits_first(nodes));
}

KERNEL_INLINE bool loop(Evaluator *evaluator, Size size, const Gate *gate, Lane *out) {
  Lane *candidates = g_newa(Lane, size.blocks);
  for (size_t j = 0; j < size.blocks; j++)
    candidates[j] = out[tile_at(size, 0, j)];
  clear(size, out);
  // A loop further out may use the same level, if this one does not depend on it.
  size_t level = gate->parameter;
  size_t outer_node = evaluator->fixed[level];
  uint64_t outer_epoch = evaluator->epochs[level];
  bool any = false;
  for (size_t j = 0; j < size.blocks; j++)
    for (unsigned nodes = candidates[j]; nodes && evaluator_may_iterate(evaluator);
         nodes &= nodes - 1) {
      evaluator_fix(evaluator, level, LANE_NODES * j + bits_first(nodes));
      const Lane *body = value_of(evaluator, size, gate->second);
      for (size_t t = 0; body && t < LANE_NODES * tile_count(size); t += LANE_NODES)
        tile_store(out + t, tile_or(tile_load(out + t), tile_load(body + t)));
      any = any || body;
    }
  evaluator->fixed[level] = outer_node;
  evaluator->epochs[level] = outer_epoch;
  return any;
}

// Applies the operation of a gate to its conjunction. False if the result is surely empty.
KERNEL_INLINE bool operate(Evaluator *evaluator, Size size, const Gate *gate, Lane *out) {
  switch (gate->operation) {
  case GATE_AND:
    break;
  case GATE_IDENTITY:
    keep_diagonal(size, out);
    break;
  case GATE_TRANSPOSE:
    transpose(size, out);
    break;
  case GATE_ANY_IN_ROW:
    any_in_row(size, out);
    break;
  case GATE_ANY_IN_COLUMN:
    any_in_column(size, out);
    break;
  case GATE_ROW_AT:
    return repeat_row(size, out, evaluator->fixed[gate->parameter]);
  case GATE_COLUMN_AT:
    return repeat_column(size, out, evaluator->fixed[gate->parameter]);
  case GATE_COMPOSE:
    return compose(evaluator, size, gate, out);
  case GATE_CLOSURE:
    close_transitively(evaluator, size, gate->parameter, out);
    break;
  case GATE_LOOP:
    return loop(evaluator, size, gate, out);
  case GATE_TUPLE:
    evaluator_gather(evaluator, gate, out);
    break;
  }
  return true;
}

KERNEL_INLINE const Lane *compute(Evaluator *evaluator, Size size, uint32_t index) {
  const Gate *gate = &evaluator->gates[index];
  Lane *out = matrix_of(evaluator, size, index);
  bool occupied = conjoin_planes(evaluator, size, gate, out) &&
                  conjoin_gates(evaluator, size, gate, out) &&
                  (gate->operation == GATE_AND || size.operate(evaluator, gate, out));
  evaluator->stamps[index] = evaluator->epochs[gate->level] + !occupied;
  return occupied ? out : NULL;
}

// The operations stay out of line, so that a plain conjunction does not pay for their registers.
#define KERNEL_DEFINE(name, blocks)                                                                \
  static __attribute__((noinline)) KERNEL_TARGET bool G_PASTE(name, _operate)(                     \
      Evaluator * evaluator, const Gate *gate, Lane *out) {                                        \
    return operate(evaluator, (Size){blocks, name, NULL}, gate, out);                              \
  }                                                                                                \
  KERNEL_TARGET const Lane *name(Evaluator *evaluator, uint32_t gate) {                            \
    return compute(evaluator, (Size){blocks, name, G_PASTE(name, _operate)}, gate);                \
  }

KERNEL_DEFINE(KERNEL(16), 1)
KERNEL_DEFINE(KERNEL(32), 2)
KERNEL_DEFINE(KERNEL(any), evaluator->blocks)
