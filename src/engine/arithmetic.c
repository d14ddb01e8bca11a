// Runs numeric statements, and finds the constants that they compare with.
#include "engine/arithmetic.h"

#include "base/each.h"

static void count_cells(Structure *structure, Dimension variable, const NodeFilter *filter,
                        Evaluator *evaluator) {
  Kleene *members = g_newa(Kleene, structure->node_count + 1);
  if (filter->has_variable)
    evaluator_values(evaluator, filter->value, members);
  for (size_t node = 0; !filter->has_variable && node < structure->node_count; node++)
    members[node] = evaluator_value(evaluator, filter->value, 0, 0);
  numbers_count(structure, variable, members);
}

// An implication is not convex. It is used if its premises are sure, and otherwise ignored.
Structure *arithmetic_run(const ActionCode *code, Evaluator *evaluator) {
  Structure *result = structure_copy(evaluator->structure);
  bool premises_hold = true;
  FOR_EACH_VALUE (const NumericStatement, statement, code->action->statements) {
    switch (statement->kind) {
    case NUMERIC_ASSUME:
      if (premises_hold)
        numbers_assume(result, &statement->condition);
      premises_hold = true;
      break;
    case NUMERIC_PREMISE:
      premises_hold = premises_hold && numbers_entail(result, &statement->condition);
      break;
    case NUMERIC_ASSIGN:
      numbers_assign(result, statement->variable, &statement->value);
      break;
    case NUMERIC_FORGET_SIZES:
      numbers_forget_sizes(result);
      break;
    case NUMERIC_COUNT:
      count_cells(result, statement->variable, &code->counted[statement_index], evaluator);
      break;
    }
  }
  return result;
}

static void add_threshold(GArray *thresholds, int64_t value) {
  guint place = 0;
  while (place < thresholds->len && g_array_index(thresholds, int64_t, place) < value)
    place++;
  if (place == thresholds->len || g_array_index(thresholds, int64_t, place) != value)
    g_array_insert_val(thresholds, place, value);
}

// A huge constant is mostly the bound of a type. As a threshold it would overflow coefficients.
static void add_neighbours(GArray *thresholds, int64_t value) {
  enum { HUGE_CONSTANT = 1 << 24 };
  for (int64_t step = -1; step <= 1 && ABS(value) < HUGE_CONSTANT; step++)
    add_threshold(thresholds, value + step);
}

static void add_compared_constants(GArray *thresholds, const GArray *statements) {
  FOR_EACH_VALUE (const NumericStatement, statement, statements) {
    const Affine *compared = &statement->condition.expression;
    if (statement->kind == NUMERIC_ASSUME && compared->count == 1)
      add_neighbours(thresholds, -compared->constant / compared->terms[0].coefficient);
  }
}

GArray *thresholds_new(const Analysis *analysis) {
  GArray *thresholds = g_array_new(false, false, sizeof(int64_t));
  if (ints_count(analysis->vocabulary) == 0)
    return thresholds;
  add_neighbours(thresholds, 0);
  FOR_EACH_VALUE (const int64_t, threshold, analysis->thresholds)
    add_threshold(thresholds, *threshold);
  FOR_EACH (const Action, action, analysis->actions)
    if (action->statements)
      add_compared_constants(thresholds, action->statements);
  return thresholds;
}
