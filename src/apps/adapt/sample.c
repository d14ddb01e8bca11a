// Judges a state and a result by a sample.
#include "apps/adapt/sample.h"

Sample *sample_new(void) {
  return g_rc_box_new0(Sample);
}

Sample *sample_ref(Sample *sample) {
  return g_rc_box_acquire(sample);
}

static void sample_clear(gpointer sample) {
  heap_free(((Sample *)sample)->heap);
}

void sample_unref(Sample *sample) {
  g_rc_box_release_full(sample, sample_clear);
}

static bool has_view(const Quest *quest, Heap *heap, Value object, const AbstractValue *expected) {
  AbstractValue view;
  coupling_view(quest->task, quest->coupling, heap, object, &view);
  return object != 0 && view_equal(&view, expected);
}

bool sample_is_settled(const Quest *quest, const Sample *sample, Heap *heap,
                       const Value *variables) {
  const Function *goal = quest->goal;
  if (goal->is_constructor && sample->throws)
    return true;
  for (size_t v = 0; v <= goal->parameter_count; v++) {
    if (!type_is_object(goal->locals[v].type))
      continue;
    // Two adapters must not come to hold one object.
    if ((variables[v] == variables[0]) != (sample->variables[v] == sample->variables[0]) ||
        !has_view(quest, heap, variables[v], &sample->views[v]))
      return false;
  }
  return true;
}

bool sample_returns(const Quest *quest, const Sample *sample, Heap *heap, const Value *variables,
                    size_t variable) {
  const Function *goal = quest->goal;
  if (variable == NO_INDEX || sample->returned == RETURNS_NULL)
    return variable == NO_INDEX && sample->returned == RETURNS_NULL;
  if (sample->returned != RETURNS_FRESH)
    return variable <= goal->parameter_count && variables[variable] == variables[sample->returned];
  for (size_t v = 0; v <= goal->parameter_count; v++)
    if (type_is_object(goal->locals[v].type) && variables[v] == variables[variable])
      return false;
  return has_view(quest, heap, variables[variable], &sample->fresh);
}

bool sample_passes(const Quest *quest, const Sample *sample, const GArray *recipe, Heap *heap,
                   Value *variables, CallEnd *end) {
  heap_assign(heap, sample->heap);
  memcpy(variables, sample->variables, sizeof sample->variables);
  size_t returned = NO_INDEX;
  CallEnd own = recipe_run(quest->task, quest->goal, recipe, heap, variables, &returned);
  if (end)
    *end = own;
  if (own.status != (sample->throws ? STATUS_THREW : STATUS_RETURNED) ||
      !sample_is_settled(quest, sample, heap, variables))
    return false;
  return !sample->throws && type_is_object(quest->goal->result)
             ? sample_returns(quest, sample, heap, variables, returned)
             : own.value == sample->value;
}
