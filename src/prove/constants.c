#include "prove/constants.h"

#include "prove/flow.h"

enum { SMALLEST_LIMIT = 3, MAX_LIMITS = 4 };

static bool has_operands(const Instruction *at, Sort sort) {
  if (at->kind == INSTRUCTION_BRANCH || at->kind == INSTRUCTION_RETURN)
    return at->sort == sort;
  if (at->kind == INSTRUCTION_STORE)
    return at->column->sort == sort;
  return (at->kind == INSTRUCTION_COPY || at->kind == INSTRUCTION_ARITHMETIC) &&
         at->target->sort == sort;
}

// ---- Data

static bool compares_ints(const Instruction *at) {
  return at->kind == INSTRUCTION_BRANCH && at->is_integer;
}

static bool needs_argument(const Instruction *at, FlatOperand operand) {
  return !operand.slot && (operand.constant != 0 || compares_ints(at));
}

static Slot *pass_constant(Model *model, const CallCase *scenario, int64_t value) {
  Slot *slot = model_constant(model, SORT_DATA, value);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (scenario->routine[side] &&
        !g_ptr_array_find(scenario->routine[side]->parameters, slot, NULL))
      g_ptr_array_add(scenario->routine[side]->parameters, slot);
  return slot;
}

static void pass_constants(Model *model, const CallCase *scenario, const Routine *routine) {
  FOR_EACH (Instruction, at, routine->instructions) {
    if (!has_operands(at, SORT_DATA))
      continue;
    if (compares_ints(at))
      pass_constant(model, scenario, 0);
    FlatOperand *operands[] = {&at->left, &at->right};
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++)
      if (needs_argument(at, *operands[i]))
        *operands[i] = (FlatOperand){pass_constant(model, scenario, operands[i]->constant), 0};
  }
}

// A relation runs between calls, where there are no arguments.
static void refuse_constants(Routine *relation) {
  FOR_EACH (Instruction, at, relation->instructions)
    if (has_operands(at, SORT_DATA) &&
        (needs_argument(at, at->left) || needs_argument(at, at->right)))
      flow_give_up(at, "a %relation between a constant and the ints in nodes");
  flow_update(relation);
}

// ---- Counts

static bool is_limit(FlatOperand operand) {
  return !operand.slot && operand.constant >= SMALLEST_LIMIT;
}

bool constants_has_limit(const Instruction *at) {
  return has_operands(at, SORT_COUNT) && (is_limit(at->left) || is_limit(at->right));
}

// Each limit multiplies the structures, so those beyond the first few stay constants.
static void name_limits(Model *model, const Routine *routine, GHashTable *named) {
  FOR_EACH (Instruction, at, routine->instructions) {
    FlatOperand *operands[] = {&at->left, &at->right};
    for (size_t i = 0; i < G_N_ELEMENTS(operands) && has_operands(at, SORT_COUNT); i++)
      if (is_limit(*operands[i]) && (g_hash_table_size(named) < MAX_LIMITS ||
                                     g_hash_table_contains(named, &operands[i]->constant))) {
        Slot *limit = model_constant(model, SORT_COUNT, operands[i]->constant);
        g_hash_table_add(named, &limit->value);
        *operands[i] = (FlatOperand){limit, 0};
      }
  }
}

// ---- Both

void constants_replace(Model *model) {
  g_autoptr(GHashTable) named = g_hash_table_new(g_int64_hash, g_int64_equal);
  FOR_EACH (const Routine, routine, model->routines)
    if (model->modelling.names_limits)
      name_limits(model, routine, named);
  FOR_EACH (const CallCase, scenario, model->scenarios)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      if (scenario->routine[side])
        pass_constants(model, scenario, scenario->routine[side]);
  FOR_EACH (Routine, relation, model->relations)
    refuse_constants(relation);
}

const Slot *constants_zero(const Routine *routine) {
  FOR_EACH (const Slot, parameter, routine->parameters)
    if (parameter->is_constant && parameter->value == 0)
      return parameter;
  return NULL;
}
