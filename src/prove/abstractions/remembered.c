// Remembered comparisons: how the nodes compare with the data that an object keeps in its fields.
//
// The brands of a pivot (data_comparison.c) go when the call ends. Here each data field of an
// object gets a pivot that stays, so the invariant can say "no node before this one has the cached
// key", or "none is above the cached maximum". predicates/fused/remembered.tvp carries that over to
// the arguments of later calls.
#include "prove/abstractions/data.h"

static bool is_data_root(const ProgramVariable *variable) {
  return variable->kind == VARIABLE_ROOT && variable->sort == SORT_DATA &&
         variable->data_class != DATA_CLASS_MIXED;
}

static bool is_remembered(const Lowering *lowering, const ProgramVariable *variable) {
  return lowering->plan->features.remembered && is_data_root(variable);
}

static bool belongs_to(const ProgramVariable *root, size_t data_class) {
  return root->data_class == data_class || root->data_class == DATA_CLASS_ANY;
}

const char *remembered_pivot(const Lowering *lowering, const ProgramVariable *variable) {
  return is_remembered(lowering, variable)
             ? script_text(lowering->script, "last_%s", variable->predicate)
             : NULL;
}

static void declare(Lowering *lowering) {
  Script *script = lowering->script;
  const Model *model = lowering->model;
  script_set(script, "Remembered", NULL);
  if (!lowering->plan->features.remembered)
    return;
  script_set(script, "Classless", NULL);
  FOR_EACH (const ProgramVariable, root, model->variables) {
    const char *pivot = remembered_pivot(lowering, root);
    if (!pivot)
      continue;
    script_set(script, "Remembered", pivot);
    script_set(script, "DataVar", pivot);
    if (root->data_class == DATA_CLASS_ANY)
      script_set(script, "Classless", pivot);
    for (size_t k = 0; k < model->data_classes; k++)
      if (belongs_to(root, k))
        script_set(script, script_text(script, "Pivot_k%zu", k), pivot);
  }
  for (size_t k = 0; k < model->data_classes; k++)
    script_include(script, LIBRARY_PREDICATES, "fused/remembered",
                   script_text(script, "K=k%zu FIRST_CLASS=%d ORDERED=%d", k, k == 0,
                               class_is_ordered(lowering, k)));
}

// Moves the pivot to the field's value. It takes over the brands of any pivot that is there.
static Point follow_root(Lowering *lowering, Point from, const ProgramVariable *root) {
  Script *script = lowering->script;
  const char *x = root->predicate, *pivot = remembered_pivot(lowering, root);
  Action *draft = script_draft(script, script_text(script, "remember %s", x));
  CLAUSES(script, draft, "{ $1(v) = $2(v)  REBRAND }", pivot, x);
  for (size_t k = 0; k < lowering->model->data_classes; k++)
    if (belongs_to(root, k))
      CLAUSES(script, draft, "{ INHERIT_BRANDS(k$1, $2, $3) }", k, pivot, x);
  return script_take(script, from, draft);
}

static Point at_exit(Lowering *lowering, Point from, ExitStage stage,
                     G_GNUC_UNUSED size_t holders) {
  FOR_EACH (const ProgramVariable, root, lowering->model->variables)
    if (stage == EXIT_FORGETTING && is_remembered(lowering, root))
      from = follow_root(lowering, from, root);
  return from;
}

// ---- Refinement

// Of two objects, each would lack the brands of the other's pivots.
static bool can_remember(const Model *model) {
  for (size_t k = 0; k < model->data_classes; k++)
    if (model_class_is_per_call(model, k))
      return false;
  FOR_EACH (const ProgramVariable, variable, model->variables)
    if (is_data_root(variable) && !variable->field->is_per_call)
      return !model->problem->interface->passes_objects;
  return false;
}

static bool compares_root(const Routine *routine, const Statement *at) {
  return statement_compares_data(routine, at) &&
         (is_data_root(routine_value(routine, at->left).variable) ||
          is_data_root(routine_value(routine, at->right).variable));
}

// If only one side consults such a field, the other can follow its branch only by what is known of
// that field.
static bool cure(const Setback *setback, Features *features) {
  const Model *model = setback->model;
  if (setback->alarm != ALARM_RESULTS || features->remembered || !can_remember(model) ||
      model_side_has(model, SIDE_SUPER, compares_root) ==
          model_side_has(model, SIDE_SUB, compares_root))
    return false;
  features->remembered = true;
  return true;
}

static void suggest(const Setback *setback, GArray *features) {
  Features remembering = setback->plan->features;
  remembering.remembered = true;
  if (can_remember(setback->model))
    g_array_append_val(features, remembering);
}

const Abstraction remembered_abstraction = {
    .declare = declare, .at_exit = at_exit, .cure = cure, .suggest = suggest};
