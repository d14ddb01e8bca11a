// The formulas of %invariant and %brand lines, translated to the fused vocabulary.
#pragma once

#include "prove/lowering.h"

typedef struct FormulaTranslation {
  const Lowering *lowering;
  bool sides[SIDE_COUNT]; // whose nodes the quantifiers range over; with neither, all
} FormulaTranslation;

// The claim's variables get a prefix, so that they cannot meet those of the generated formulas.
const char *formula_variable(Script *script, Variable bound);
// On `v`: the quantifiers range over it.
const Formula *formula_range(const FormulaTranslation *translation, const char *v);
const Formula *formula_translate(const FormulaTranslation *translation, const Formula *formula);

static inline const Formula *formula_on_all_nodes(const Lowering *lowering,
                                                  const Formula *formula) {
  return formula_translate(&(FormulaTranslation){lowering, {false, false}}, formula);
}
