// Sets an evaluator up for a structure, and moves its results into structures. The gates themselves
// are computed in kernel.h.
#include "logic/evaluator.h"

#include <stdlib.h>

Kernel kernel_best(void) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && g_strcmp0(g_getenv("TVLA3_KERNEL"), "portable") != 0)
    return KERNEL_AVX2;
#endif
  return KERNEL_PORTABLE;
}

static GateFunction *gate_function(Kernel kernel, size_t blocks) {
#ifdef __x86_64__
  if (kernel == KERNEL_AVX2)
    return blocks == 1 ? avx2_16 : blocks == 2 ? avx2_32 : avx2_any;
#endif
  g_assert(kernel == KERNEL_PORTABLE);
  return blocks == 1 ? portable_16 : blocks == 2 ? portable_32 : portable_any;
}

Evaluator *evaluator_new(const Circuit *circuit, Kernel kernel) {
  Evaluator *evaluator = g_new0(Evaluator, 1);
  evaluator->circuit = circuit;
  evaluator->kernel = kernel;
  return evaluator;
}

void evaluator_free(Evaluator *evaluator) {
  g_free(evaluator->ranges);
  g_free(evaluator->fixed);
  g_free(evaluator->epochs);
  g_free(evaluator->stamps);
  free(evaluator->matrices);
  g_free(evaluator);
}

enum { FEW_BLOCKS = 8 }; // their matrices are small enough for the budget to watch

static size_t lanes_needed(size_t gates, size_t blocks) {
  return (gates + 1) * LANE_NODES * blocks * blocks;
}

// Keeps the old matrices if there is no memory for larger ones.
static bool grow_matrices(Evaluator *evaluator, size_t lanes) {
  if (lanes <= evaluator->matrix_lanes)
    return true;
  Lane *matrices = aligned_alloc(LANE_NODES * sizeof(Lane), lanes * sizeof(Lane));
  if (!matrices)
    return false;
  free(evaluator->matrices);
  evaluator->matrices = matrices;
  evaluator->matrix_lanes = lanes;
  evaluator->blocks = 0; // the next load lays them out anew
  return true;
}

bool evaluator_reserve(Evaluator *evaluator, size_t node_count) {
  size_t blocks = node_count / LANE_NODES + 2; // with room for the nodes that focus adds
  return blocks < FEW_BLOCKS ||
         grow_matrices(evaluator, lanes_needed(2 * (size_t)evaluator->circuit->gates->len, blocks));
}

// Makes room for the circuit as it is now, with matrices of this many blocks.
static void prepare(Evaluator *evaluator, size_t blocks) {
  const Circuit *circuit = evaluator->circuit;
  if (circuit->levels > evaluator->levels) {
    evaluator->levels = circuit->levels;
    evaluator->fixed = g_renew(size_t, evaluator->fixed, circuit->levels);
    evaluator->epochs = g_renew(uint64_t, evaluator->epochs, circuit->levels);
  }
  if (circuit->gates->len > evaluator->stamp_count) {
    evaluator->stamp_count = 2 * (size_t)circuit->gates->len;
    g_free(evaluator->stamps);
    evaluator->stamps = g_new0(uint64_t, evaluator->stamp_count);
  }
  size_t matrix = LANE_NODES * blocks * blocks;
  size_t needed = lanes_needed(evaluator->stamp_count, blocks);
  if (!grow_matrices(evaluator, needed))
    g_error("no memory to evaluate formulas on a structure of this size");
  evaluator->spare = evaluator->matrices + needed - matrix;
  evaluator->ranges = g_realloc_n(evaluator->ranges, blocks, sizeof *evaluator->ranges);
  evaluator->blocks = blocks;
  evaluator->compute = gate_function(evaluator->kernel, blocks);
}

void evaluator_load(Evaluator *evaluator, const Structure *structure) {
  const Circuit *circuit = evaluator->circuit;
  if (structure->blocks != evaluator->blocks || circuit->gates->len > evaluator->stamp_count ||
      circuit->levels > evaluator->levels)
    prepare(evaluator, structure->blocks);
  evaluator->gates = &g_array_index(circuit->gates, Gate, 0);
  evaluator->operands = &g_array_index(circuit->operands, CircuitOperand, 0);
  evaluator->structure = structure;
  evaluator->block_lanes = 2 * structure->half;
  for (Plane plane = PLANE_MUST; plane <= PLANE_MAY; plane++) {
    evaluator->singles[plane] = structure_half(structure, 0, plane);
    evaluator->binaries[plane] = evaluator->singles[plane] + structure->layout->single_rows;
  }
  size_t ac = structure->layout->slots[PREDICATE_AC].position;
  for (size_t block = 0; block < structure->blocks; block++) {
    Lane *ranges = evaluator->ranges[block];
    ranges[RANGE_ALL] = lane_of_nodes(MAX(structure->node_count, 1), block);
    ranges[RANGE_MAY_EXIST] = structure_half(structure, block, PLANE_MAY)[ac];
    ranges[RANGE_EXISTS] = structure_half(structure, block, PLANE_MUST)[ac];
  }
  evaluator_forget(evaluator);
}

void evaluator_gather(const Evaluator *evaluator, const Gate *gate, Lane *out) {
  const Structure *structure = evaluator->structure;
  const int *atom = &g_array_index(evaluator->circuit->atoms, int, gate->second);
  const Place *places = atom + 1;
  size_t arity = structure->layout->slots[atom[0]].arity;
  size_t *tuple = g_newa(size_t, arity);
  size_t height = LANE_NODES * evaluator->blocks;
  Kleene least = gate->parameter == PLANE_MUST ? KLEENE_TRUE : KLEENE_HALF;
  memset(out, 0, height * evaluator->blocks * sizeof(Lane));
  for (size_t row = 0; row < structure->node_count; row++)
    for (size_t column = 0; column < structure->node_count; column++) {
      for (size_t i = 0; i < arity; i++)
        tuple[i] = places[i] > 0            ? evaluator->fixed[places[i]]
                   : places[i] == PLACE_ROW ? row
                                            : column;
      if (structure_get(structure, (size_t)atom[0], tuple) >= least)
        out[height * (column / LANE_NODES) + row] |= lane_bit(column);
    }
}

Kleene evaluator_value(Evaluator *evaluator, Compiled formula, size_t row, size_t column) {
  for (Plane plane = PLANE_MUST; plane <= PLANE_MAY; plane++) {
    const Lane *matrix = evaluator_matrix(evaluator, formula.planes[plane]);
    if (evaluator_lane(evaluator, matrix, row, column / LANE_NODES) & lane_bit(column))
      return plane == PLANE_MUST ? KLEENE_TRUE : KLEENE_HALF;
  }
  return KLEENE_FALSE;
}

void evaluator_values(Evaluator *evaluator, Compiled formula, Kleene *values) {
  for (Plane plane = PLANE_MUST; plane <= PLANE_MAY; plane++) {
    const Lane *matrix = evaluator_matrix(evaluator, formula.planes[plane]);
    for (size_t node = 0; node < evaluator->structure->node_count; node++) {
      bool member = (evaluator_lane(evaluator, matrix, 0, node / LANE_NODES) & lane_bit(node)) != 0;
      values[node] = (Kleene)(plane == PLANE_MUST ? member : values[node] + member);
    }
  }
}

bool evaluator_first_prefix(Evaluator *evaluator, size_t level, size_t arity) {
  for (size_t i = 2; i < arity; i++)
    evaluator_fix(evaluator, level + i - 2, 0);
  return arity == 0 || evaluator->structure->node_count > 0;
}

bool evaluator_next_prefix(Evaluator *evaluator, size_t level, size_t arity) {
  if (arity <= 2 ||
      !tuple_next(evaluator->fixed + level, arity - 2, evaluator->structure->node_count))
    return false;
  for (size_t i = level; i < level + arity - 2; i++)
    evaluator_fix(evaluator, i, evaluator->fixed[i]);
  return true;
}

// The lanes to write to, once a value is known to differ.
static Lane *writable(const Evaluator *evaluator, Structure **target, size_t block, Plane plane) {
  if (!*target)
    *target = structure_copy(evaluator->structure);
  return structure_half(*target, block, plane);
}

static inline void store_row(const Evaluator *evaluator, const Lane *matrix, size_t predicate,
                             Plane plane, Structure **target) {
  PlaneSlot slot = evaluator->structure->layout->slots[predicate];
  for (size_t block = 0; block < evaluator->blocks; block++) {
    Lane before = evaluator->singles[plane][evaluator->block_lanes * block + slot.position];
    Lane after =
        slot.arity == 0 && matrix ? FULL_LANE : evaluator_lane(evaluator, matrix, 0, block);
    if (after == before)
      continue;
    writable(evaluator, target, block, plane)[slot.position] = after;
    structure_note(*target, predicate, plane, (after & ~before) != 0, (before & ~after) != 0);
  }
}

static void store_matrix(const Evaluator *evaluator, const Lane *matrix, size_t predicate,
                         size_t first_row, Plane plane, Structure **target) {
  size_t vectors = evaluator->blocks * LANE_NODES / VECTOR_LANES;
  for (size_t block = 0; block < evaluator->blocks; block++) {
    const Lanes *before =
        (const Lanes *)(structure_half(evaluator->structure, block, plane) + first_row);
    const Lanes *after = matrix ? (const Lanes *)matrix + vectors * block : NULL;
    Lanes gained = {0};
    Lanes lost = {0};
    for (size_t i = 0; i < vectors; i++) {
      Lanes value = after ? after[i] : (Lanes){0};
      gained |= value & ~before[i];
      lost |= before[i] & ~value;
    }
    if (!lanes_any(gained | lost))
      continue;
    Lanes *out = (Lanes *)(writable(evaluator, target, block, plane) + first_row);
    for (size_t i = 0; i < vectors; i++)
      out[i] = after ? after[i] : (Lanes){0};
    structure_note(*target, predicate, plane, lanes_any(gained), lanes_any(lost));
  }
}

// MUST lies within MAY, so it need not be computed if that is empty.
static const Lane *must_matrix(Evaluator *evaluator, Compiled formula, const Lane *may) {
  if (!may || formula.planes[PLANE_MUST] == formula.planes[PLANE_MAY])
    return may;
  return evaluator_matrix(evaluator, formula.planes[PLANE_MUST]);
}

void evaluator_store(Evaluator *evaluator, Compiled formula, size_t fixed_count, size_t predicate,
                     Structure **target) {
  const Structure *structure = evaluator->structure;
  size_t arity = structure->layout->slots[predicate].arity;
  if (arity > 0 && structure->node_count == 0)
    return;
  if (arity < 2) {
    const Lane *may = evaluator_matrix(evaluator, formula.planes[PLANE_MAY]);
    store_row(evaluator, may, predicate, PLANE_MAY, target);
    store_row(evaluator, must_matrix(evaluator, formula, may), predicate, PLANE_MUST, target);
    return;
  }
  size_t level = fixed_count + 1;
  evaluator_first_prefix(evaluator, level, arity);
  do {
    size_t first_row = structure_matrix_row(structure, predicate, evaluator->fixed + level);
    const Lane *may = evaluator_matrix(evaluator, formula.planes[PLANE_MAY]);
    store_matrix(evaluator, may, predicate, first_row, PLANE_MAY, target);
    store_matrix(evaluator, must_matrix(evaluator, formula, may), predicate, first_row, PLANE_MUST,
                 target);
  } while (evaluator_next_prefix(evaluator, level, arity));
}
