// Evaluates a circuit on a structure. A gate is computed only when its value is asked for, and is
// then kept until the structure changes or a level on which it depends is fixed anew.
#pragma once

#include "base/budget.h"
#include "logic/compile.h"

// The same code, built for different instruction sets. They give the same results.
typedef enum Kernel { KERNEL_PORTABLE, KERNEL_AVX2 } Kernel;

// The fastest that this processor has, unless the environment says TVLA3_KERNEL=portable.
Kernel kernel_best(void);

// One thread may use it at a time. The circuit may grow, but only before an evaluator_load.
typedef struct Evaluator Evaluator;

// Returns the matrix of a gate, or NULL if that is empty.
typedef const Lane *GateFunction(Evaluator *evaluator, uint32_t gate);

struct Evaluator {
  const Circuit *circuit;
  Kernel kernel;
  GateFunction *compute; // for this kernel and this size of structure
  const Gate *gates;
  const CircuitOperand *operands;

  const Structure *structure;
  size_t blocks;
  size_t block_lanes;
  const Lane *singles[2];  // by plane: the unary and nullary rows of block 0
  const Lane *binaries[2]; // by plane: its binary rows
  // By block and Range. RANGE_ALL has a node even if the structure has none, for closed formulas.
  Lane (*ranges)[RANGES];

  size_t *fixed;    // by level: its node
  uint64_t *epochs; // by level: an even number that changes whenever its gates go out of date
  size_t levels;
  uint64_t clock;

  uint64_t *stamps; // by gate: the epoch of its matrix, plus 1 if that is empty
  size_t stamp_count;
  Lane *matrices; // by gate, and a spare one at the end
  size_t matrix_lanes;
  Lane *spare;

  // Nested loops can take any time. Once this budget, if there is one, runs out they are abandoned,
  // and no result means anything from then on.
  Budget *budget;
  size_t iterations;
  bool abandoned;
};

Evaluator *evaluator_new(const Circuit *circuit, Kernel kernel);
void evaluator_free(Evaluator *evaluator);

// Whether there is memory to evaluate on so many nodes. A structure must be loaded again
// afterwards.
bool evaluator_reserve(Evaluator *evaluator, size_t node_count);

// Evaluates on this structure from now on. The fixed nodes stay.
void evaluator_load(Evaluator *evaluator, const Structure *structure);

// To be called when values of the loaded structure have changed.
static inline void evaluator_forget(Evaluator *evaluator) {
  uint64_t now = evaluator->clock += 2;
  for (size_t level = 0, levels = evaluator->levels; level < levels; level++)
    evaluator->epochs[level] = now;
}

// Higher levels must be fixed again before they are used.
static inline void evaluator_fix(Evaluator *evaluator, size_t level, size_t node) {
  evaluator->fixed[level] = node;
  evaluator->epochs[level] = evaluator->clock += 2;
}

// Lane j of row i is at index 16 * blocks * j + i. NULL if the matrix is empty. It lasts until the
// evaluator is next used.
static inline const Lane *evaluator_matrix(Evaluator *evaluator, Output output) {
  return output == evaluator->circuit->empty ? NULL : evaluator->compute(evaluator, output);
}

static inline Lane evaluator_lane(const Evaluator *evaluator, const Lane *matrix, size_t row,
                                  size_t block) {
  return matrix ? matrix[LANE_NODES * evaluator->blocks * block + row] : 0;
}

// The value at a row and a column; 0 will do for either if the formula has no variable there.
Kleene evaluator_value(Evaluator *evaluator, Compiled formula, size_t row, size_t column);

// The value on each node, for a formula whose one argument is the column.
void evaluator_values(Evaluator *evaluator, Compiled formula, Kleene *values);

// A predicate with more than two arguments has a matrix for each choice of the others. These fix
// the first choice and the next one at the levels from `level` up, and fail if there is none.
bool evaluator_first_prefix(Evaluator *evaluator, size_t level, size_t arity);
bool evaluator_next_prefix(Evaluator *evaluator, size_t level, size_t arity);

// Stores the values of a formula in a predicate, noting the changes. The formula was compiled with
// `fixed_count` fixed variables and the predicate's arguments. `*target` is a copy of the
// loaded structure in which that predicate is untouched; or NULL, to be made once a value differs.
void evaluator_store(Evaluator *evaluator, Compiled formula, size_t fixed_count, size_t predicate,
                     Structure **target);

// For the kernels: counts an iteration of a loop, and says whether to go on.
static inline bool evaluator_may_iterate(Evaluator *evaluator) {
  if (++evaluator->iterations % 4096 == 0 && budget_check(evaluator->budget) != EXHAUSTED_NOTHING)
    evaluator->abandoned = true;
  return !evaluator->abandoned;
}

// For the kernels: computes a GATE_TUPLE.
void evaluator_gather(const Evaluator *evaluator, const Gate *gate, Lane *out);

// The kernels, by the most nodes that they take.
GateFunction portable_16, portable_32, portable_any, avx2_16, avx2_32, avx2_any;
