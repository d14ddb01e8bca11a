// Applies one action at a time, and keeps a snapshot after each stage.
#include "engine/stages.h"

#include "engine/transformer.h"

struct Stepper {
  Code *code;
  Transformer *transformer;
};

static void snapshot_free(void *data) {
  Snapshot *snapshot = data;
  structure_free(snapshot->structure);
  g_ptr_array_unref(snapshot->sharpened_by);
  g_ptr_array_unref(snapshot->messages);
  g_free(snapshot->assignment);
  g_free(snapshot);
}

GPtrArray *snapshots_new(void) {
  return g_ptr_array_new_with_free_func(snapshot_free);
}

Snapshot *snapshots_add(GPtrArray *snapshots, Stage stage, const Snapshot *parent,
                        const Structure *structure) {
  Snapshot *snapshot = g_new(Snapshot, 1);
  *snapshot = (Snapshot){
      .stage = stage,
      .parent = parent,
      .structure = structure_copy(structure),
      .sharpened_by = g_ptr_array_new(),
      .messages = g_ptr_array_new(),
      .precondition = KLEENE_TRUE,
  };
  g_ptr_array_add(snapshots, snapshot);
  return snapshot;
}

Stepper *stepper_new(const Analysis *analysis) {
  Stepper *stepper = g_new(Stepper, 1);
  stepper->code = code_new(analysis);
  static const FixpointOptions unlimited = {0};
  stepper->transformer = transformer_new(stepper->code, &unlimited);
  stepper->transformer->scope = COERCE_ALL;
  return stepper;
}

void stepper_free(Stepper *stepper) {
  if (!stepper)
    return;
  transformer_free(stepper->transformer);
  code_free(stepper->code);
  g_free(stepper);
}

GPtrArray *stepper_apply(Stepper *stepper, const Action *action, const Structure *structure,
                         char **refusal) {
  g_autoptr(GPtrArray) snapshots = snapshots_new();
  Events events = {0};
  stepper->transformer->snapshots = snapshots;
  transformer_apply(stepper->transformer, code_of_action(stepper->code, action), structure,
                    &events);
  for (size_t i = 0; i < events.count; i++)
    if (events.events[i].kind == EVENT_REFUSAL) {
      g_clear_pointer(&snapshots, g_ptr_array_unref);
      if (refusal)
        *refusal = g_steal_pointer(&events.events[i].refusal);
    }
  events_clear(&events);
  return g_steal_pointer(&snapshots);
}

const Constraint *stepper_coerce(Stepper *stepper, Structure *structure) {
  Structure *coerced = structure_copy(structure);
  const Constraint *breached =
      coerce(stepper->code->rules, stepper->transformer->evaluator, coerced, COERCE_ALL, NULL);
  if (breached)
    structure_free(coerced);
  else
    structure_take(structure, coerced);
  return breached;
}

void stepper_blur(Stepper *stepper, Structure *structure) {
  structure_take(structure, blur(stepper->code->join.naming, structure_copy(structure)));
}
