#include "prove/abstractions/sizes.h"

#include "prove/constants.h"

static GPtrArray *predicates(const Lowering *lowering, const ProgramVariable *variable) {
  return fused_count_predicates(lowering, variable->predicate);
}

static const char *copy(const Lowering *lowering, const ProgramVariable *variable, Rvalue value) {
  return fused_copy_count(lowering, variable->predicate, value);
}

static const char *clear(const Lowering *lowering, const ProgramVariable *variable) {
  return fused_clear_count(lowering, variable->predicate);
}

static const char *keeps(const Lowering *lowering, const ProgramVariable *variable) {
  return script_text(lowering->script, "in[%s](v)", variable->predicate);
}

static Point pass(Lowering *lowering, Point from, guint position) {
  return fused_count_argument(lowering, from,
                              call_case_parameter(lowering->call_case, position)->predicate);
}

static Successors execute(const Translation *translation) {
  Lowering *lowering = translation->lowering;
  const Routine *routine = translation->routine;
  const Statement *at = translation->at;
  switch (at->kind) {
  case STATEMENT_BRANCH:
    return fused_compare_counts(lowering, translation->from, routine, at);
  case STATEMENT_ARITHMETIC:
    return goes_to(fused_compute(lowering, translation->from, routine, at));
  case STATEMENT_CHOOSE:
    return goes_to(fused_any_count(lowering, translation->from, translation_target(translation)));
  default:
    g_assert(at->kind == STATEMENT_COPY);
    return goes_to(script_update(
        lowering->script, translation->from,
        script_text(lowering->script, "set %s", translation_target(translation)),
        copy(lowering, routine_variable(routine, at->target), routine_value(routine, at->left))));
  }
}

const Representation count_representation = {
    .predicates = predicates,
    .copy = copy,
    .clear = clear,
    .equal = fused_equal_counts,
    .keeps = keeps,
    .pass = pass,
    .execute = execute,
};

// ---- The module

static void declare(Lowering *lowering) {
  Script *script = lowering->script;
  script_set(script, "Token", lowering->plan->features.tokens == TOKENS_NONE ? NULL : "token");
  script_set(script, "Counted", NULL);
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->sort == SORT_COUNT && variable->predicate) {
      g_autoptr(GPtrArray) names = predicates(lowering, variable);
      FOR_EACH (const char, name, names)
        script_set(script, name_index == 0 ? "Counted" : "Flag", name);
    }
}

static Point start(Lowering *lowering, Point from) {
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->kind == VARIABLE_ROOT && variable->sort == SORT_COUNT)
      from = script_update(lowering->script, from, "zero", copy(lowering, variable, (Rvalue){0}));
  return fused_choose_limits(lowering, from);
}

static Point at_loop_head(Lowering *lowering, Point from, const Arrival *arrival) {
  return fused_balance_loop(lowering, from, arrival->loop, arrival->routine->side, arrival->again);
}

static Point at_exit(Lowering *lowering, Point from, ExitStage stage, size_t holders) {
  if (stage == EXIT_FORGETTING)
    FOR_EACH (const ProgramVariable, variable, lowering->call_case->routine[SIDE_SUB]->parameters)
      if (variable->sort == SORT_COUNT)
        from =
            script_update(lowering->script, from, "forget an argument", clear(lowering, variable));
  return stage == EXIT_NORMALIZING ? fused_balance_roots(lowering, from, holders > 1) : from;
}

static bool has_several_counters(const Model *model) {
  FOR_EACH (const ProgramVariable, x, model->variables)
    FOR_EACH (const ProgramVariable, y, model->variables)
      if (x != y && x->kind == VARIABLE_ROOT && x->object == y->object && x->history.computed &&
          y->history.computed)
        return true;
  return false;
}

static bool has_limits(const Model *model) {
  FOR_EACH (const ProgramVariable, variable, model->variables)
    if (variable->kind == VARIABLE_ROOT && variable->history.given)
      return true;
  return model_has(model, constants_has_limit);
}

static bool has_tallies(const Model *model) {
  FOR_EACH (const ProgramVariable, variable, model->variables)
    if (variable->kind == VARIABLE_ROOT && variable_only_rises(variable))
      return true;
  return false;
}

static void suggest(const Setback *setback, GArray *features) {
  const Model *model = setback->model;
  Features limits = setback->plan->features, tallies = limits, lists = limits;
  // A token belongs to the whole structure, and would not move with one of two objects.
  const bool may_add_tokens =
      limits.tokens == TOKENS_NONE && !model->problem->interface->passes_objects;
  limits.tokens = TOKENS_FOR_LIMITS;
  tallies.tokens = TOKENS_FOR_TALLIES;
  lists.own_lists = true;
  if (may_add_tokens && has_limits(model))
    g_array_append_val(features, limits);
  if (may_add_tokens && has_tallies(model))
    g_array_append_val(features, tallies);
  if (has_several_counters(model))
    g_array_append_val(features, lists);
}

const Abstraction sizes_abstraction = {
    .declare = declare,
    .start = start,
    .at_loop_head = at_loop_head,
    .at_exit = at_exit,
    .suggest = suggest,
};
