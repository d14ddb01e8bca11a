// A constant operand becomes a new local, which the routine's table maps to the shared variable.
#include "prove/constants.h"

#include "ir/graph.h"

static void replace(Routine *routine, Operand *operand, ProgramVariable *variable) {
  g_assert(routine->variables->len == routine->function->local_count);
  g_ptr_array_add(routine->variables, variable);
  *operand = operand_local(routine->function,
                           function_add_local(routine->function, variable->name, operand->type));
}

static bool compares_ints(const Routine *routine, const Statement *at) {
  return at->kind == STATEMENT_BRANCH && at->left.type.kind == TYPE_INT &&
         routine_sort(routine, at, &at->left) == SORT_DATA;
}

static bool needs_argument(const Routine *routine, const Statement *at, const Operand *operand) {
  return operand->type.kind == TYPE_INT && operand->local == NO_INDEX &&
         routine_sort(routine, at, operand) == SORT_DATA &&
         (operand->constant != 0 || at->kind == STATEMENT_BRANCH);
}

// ---- Thresholds

// If the branch asks whether an int of the nodes is above a constant, finds that constant: it is 0
// for `x > 0`, `x >= 1`, `x < 1` and `0 < x` alike. NULL otherwise, or else the operand that says
// so.
static Operand *find_threshold(const Routine *routine, Statement *at, int64_t *threshold) {
  if (!compares_ints(routine, at) || at->op < OPERATOR_LESS ||
      (at->left.local == NO_INDEX) == (at->right.local == NO_INDEX))
    return NULL;
  const bool is_right = at->right.local == NO_INDEX;
  Operand *constant = is_right ? &at->right : &at->left;
  const bool is_above = is_right == (at->op == OPERATOR_LESS || at->op == OPERATOR_GREATER_EQUAL);
  return __builtin_sub_overflow(constant->constant, is_above, threshold) ? NULL : constant;
}

static bool names_threshold(const CallCase *call_case, int64_t wanted) {
  int64_t threshold = 0;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (call_case->routine[side])
      FOR_EACH_STATEMENT (Statement, at, call_case->routine[side]->function) {
        const Operand *constant = find_threshold(call_case->routine[side], at, &threshold);
        if (constant && threshold == wanted && constant->constant == wanted)
          return true;
      }
  return false;
}

// Nothing relates the arguments for 0 and 1. So beside a test `x > 0`, `x >= 1` becomes that too.
static void unify_thresholds(const CallCase *call_case, Routine *routine) {
  static const Operator shifted[] = {[OPERATOR_LESS] = OPERATOR_LESS_EQUAL,
                                     [OPERATOR_LESS_EQUAL] = OPERATOR_LESS,
                                     [OPERATOR_GREATER] = OPERATOR_GREATER_EQUAL,
                                     [OPERATOR_GREATER_EQUAL] = OPERATOR_GREATER};
  int64_t threshold = 0;
  FOR_EACH_STATEMENT (Statement, at, routine->function) {
    Operand *constant = find_threshold(routine, at, &threshold);
    if (constant && constant->constant != threshold && names_threshold(call_case, threshold)) {
      constant->constant = threshold;
      at->op = shifted[at->op];
    }
  }
}

// ---- Arguments

static ProgramVariable *pass_constant(Model *model, const CallCase *call_case, int64_t value) {
  ProgramVariable *variable = model_constant(model, value);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (call_case->routine[side] &&
        !g_ptr_array_find(call_case->routine[side]->parameters, variable, NULL))
      g_ptr_array_add(call_case->routine[side]->parameters, variable);
  return variable;
}

static void pass_constants(Model *model, const CallCase *call_case, Routine *routine) {
  FOR_EACH_STATEMENT (const Statement, at, routine->function) {
    if (compares_ints(routine, at))
      pass_constant(model, call_case, 0);
    for (size_t i = 0; i < statement_operand_count(at); i++) {
      Operand *operand = statement_operand(at, i);
      if (needs_argument(routine, at, operand))
        replace(routine, operand, pass_constant(model, call_case, operand->constant));
    }
  }
}

// A relation runs between calls, where there are no arguments.
static void refuse_constants(Routine *relation) {
  FOR_EACH_STATEMENT (Statement, at, relation->function)
    if (needs_argument(relation, at, &at->left) || needs_argument(relation, at, &at->right))
      statement_give_up(at, "a %relation between a constant and the ints in nodes");
  function_reorder(relation->function);
}

void constants_replace(Model *model) {
  FOR_EACH (const CallCase, call_case, model->call_cases)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      if (call_case->routine[side])
        unify_thresholds(call_case, call_case->routine[side]);
  FOR_EACH (const CallCase, call_case, model->call_cases)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      if (call_case->routine[side])
        pass_constants(model, call_case, call_case->routine[side]);
  FOR_EACH (Routine, relation, model->relations)
    refuse_constants(relation);
}

const ProgramVariable *constants_zero(const Routine *routine) {
  FOR_EACH (const ProgramVariable, parameter, routine->parameters)
    if (parameter->is_constant && parameter->value == 0)
      return parameter;
  return NULL;
}
