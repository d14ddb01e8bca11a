#include "prove/constants.h"

#include "prove/flow.h"

static bool has_data_operands(const Instruction *at) {
  if (at->kind == INSTRUCTION_BRANCH || at->kind == INSTRUCTION_RETURN)
    return at->sort == SORT_DATA;
  if (at->kind == INSTRUCTION_STORE)
    return at->column->sort == SORT_DATA;
  return (at->kind == INSTRUCTION_COPY || at->kind == INSTRUCTION_ARITHMETIC) &&
         at->target->sort == SORT_DATA;
}

static bool compares_ints(const Instruction *at) {
  return at->kind == INSTRUCTION_BRANCH && at->is_integer;
}

static bool needs_argument(const Instruction *at, Term operand) {
  return !operand.slot && (operand.constant != 0 || compares_ints(at));
}

static Slot *pass_constant(Model *model, const Scenario *scenario, int64_t value) {
  Slot *slot = model_constant(model, value);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (scenario->routine[side] &&
        !g_ptr_array_find(scenario->routine[side]->parameters, slot, NULL))
      g_ptr_array_add(scenario->routine[side]->parameters, slot);
  return slot;
}

static void pass_constants(Model *model, const Scenario *scenario, const Routine *routine) {
  FOR_EACH (Instruction, at, routine->instructions) {
    if (!has_data_operands(at))
      continue;
    if (compares_ints(at))
      pass_constant(model, scenario, 0);
    Term *operands[] = {&at->left, &at->right};
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++)
      if (needs_argument(at, *operands[i]))
        *operands[i] = (Term){pass_constant(model, scenario, operands[i]->constant), 0};
  }
}

// A relation runs between calls, where there are no arguments.
static void refuse_constants(Routine *relation) {
  FOR_EACH (Instruction, at, relation->instructions)
    if (has_data_operands(at) && (needs_argument(at, at->left) || needs_argument(at, at->right)))
      flow_give_up(at, "a %relation between a constant and the ints in nodes");
  flow_update(relation);
}

void constants_pass_as_arguments(Model *model) {
  FOR_EACH (const Scenario, scenario, model->scenarios)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      if (scenario->routine[side])
        pass_constants(model, scenario, scenario->routine[side]);
  FOR_EACH (Routine, relation, model->relations)
    refuse_constants(relation);
}

const Slot *constants_zero(const Routine *routine) {
  FOR_EACH (const Slot, parameter, routine->parameters)
    if (parameter->is_constant && g_str_equal(parameter->name, "0"))
      return parameter;
  return NULL;
}
