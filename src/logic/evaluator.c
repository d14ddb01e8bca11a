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
    return blocks == 1 ? avx2_small : avx2_large;
#endif
  g_assert(kernel == KERNEL_PORTABLE);
  return blocks == 1 ? portable_small : portable_large;
}

Evaluator *evaluator_new(const Circuit *circuit, Kernel kernel) {
  Evaluator *evaluator = g_new0(Evaluator, 1);
  evaluator->circuit = circuit;
  evaluator->kernel = kernel;
  evaluator->first_matrix_row = circuit->layout->single_rows;
  return evaluator;
}

void evaluator_free(Evaluator *evaluator) {
  g_free(evaluator->fixed);
  g_free(evaluator->epochs);
  g_free(evaluator->stamps);
  free(evaluator->matrices);
  g_free(evaluator);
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
  size_t needed = (evaluator->stamp_count + 1) * matrix;
  if (needed > evaluator->matrix_lanes) {
    evaluator->matrix_lanes = needed;
    free(evaluator->matrices);
    evaluator->matrices = aligned_alloc(LANE_NODES * sizeof(Lane), needed * sizeof(Lane));
    if (!evaluator->matrices)
      g_error("no memory to evaluate formulas on a structure of this size");
  }
  evaluator->spare = evaluator->matrices + needed - matrix;
  evaluator->blocks = blocks;
  evaluator->compute = gate_function(evaluator->kernel, blocks);
}

void evaluator_load(Evaluator *evaluator, const Structure *structure) {
  const Circuit *circuit = evaluator->circuit;
  if (structure->blocks != evaluator->blocks || circuit->gates->len > evaluator->stamp_count ||
      circuit->levels > evaluator->levels)
    prepare(evaluator, structure->blocks);
  evaluator->gates = &g_array_index(circuit->gates, Gate, 0);
  evaluator->operands = &g_array_index(circuit->operands, Operand, 0);
  evaluator->structure = structure;
  evaluator->lanes = structure->lanes;
  evaluator->half = structure->half;
  evaluator->extent = MAX(structure->node_count, 1);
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
        tuple[i] = places[i] > 0 ? evaluator->fixed[places[i]] : places[i] == PLACE_ROW ? row : column;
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

// Where the lanes of a store go.
typedef struct Destination {
  Structure **target;
  size_t predicate;
  size_t arity;
  size_t first_row;
} Destination;

static void store_plane(const Evaluator *evaluator, const Lane *matrix, Plane plane,
                        const Destination *to) {
  static const Lane zeros[LANE_NODES] = {0};
  const Structure *current = *to->target ? *to->target : evaluator->structure;
  size_t blocks = evaluator->blocks;
  size_t rows = to->arity < 2 ? 1 : LANE_NODES;
  for (size_t block = 0; block < blocks; block++)
    for (size_t tile = 0; tile < (to->arity < 2 ? 1 : blocks); tile++) {
      const Lane *values = matrix ? matrix + LANE_NODES * (blocks * block + tile) : zeros;
      Lane truth = matrix ? FULL_LANE : 0;
      if (to->arity == 0)
        values = &truth;
      size_t row = to->first_row + LANE_NODES * tile;
      const Lane *old = structure_half(current, block, plane) + row;
      bool gained = (values[0] & ~old[0]) != 0;
      bool lost = (old[0] & ~values[0]) != 0;
      if (rows > 1) {
        const Lanes *after = (const Lanes *)values;
        const Lanes *before = (const Lanes *)old;
        gained = lanes_any((after[0] & ~before[0]) | (after[1] & ~before[1]));
        lost = lanes_any((before[0] & ~after[0]) | (before[1] & ~after[1]));
      }
      if (!gained && !lost)
        continue;
      if (!*to->target)
        *to->target = structure_copy(current);
      Lane *out = structure_half(*to->target, block, plane) + row;
      if (rows > 1)
        memcpy(out, values, LANE_NODES * sizeof(Lane));
      else
        out[0] = values[0];
      structure_note(*to->target, to->predicate, plane, gained, lost);
    }
}

void evaluator_store(Evaluator *evaluator, Compiled formula, size_t fixed_count, size_t predicate,
                     Structure **target) {
  const Structure *structure = evaluator->structure;
  size_t arity = structure->layout->slots[predicate].arity;
  size_t level = fixed_count + 1;
  for (bool more = evaluator_first_prefix(evaluator, level, arity); more;
       more = evaluator_next_prefix(evaluator, level, arity)) {
    Destination to = {target, predicate, arity,
                      arity > 2 ? structure_matrix_row(structure, predicate, evaluator->fixed + level)
                                : structure_first_row(structure, predicate)};
    const Lane *may = evaluator_matrix(evaluator, formula.planes[PLANE_MAY]);
    store_plane(evaluator, may, PLANE_MAY, &to);
    store_plane(evaluator, may ? evaluator_matrix(evaluator, formula.planes[PLANE_MUST]) : NULL,
                PLANE_MUST, &to);
  }
}
