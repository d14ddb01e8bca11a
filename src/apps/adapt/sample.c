// Judges a state and a result by a sample.
#include "apps/adapt/sample.h"

static void sample_clear(gpointer sample) {
  heap_free(((Sample *)sample)->heap);
}

void sample_unref(Sample *sample) {
  g_rc_box_release_full(sample, sample_clear);
}

static bool has_view(const MethodGoal *goal, Heap *heap, Value object,
                     const AbstractValue *expected) {
  AbstractValue view;
  coupling_view(goal->task, goal->coupling, heap, object, &view);
  return object != 0 && view_equal(&view, expected);
}

bool sample_is_settled(const MethodGoal *goal, const Sample *sample, Heap *heap,
                       const Value *variables) {
  const Function *method = goal->method;
  if (method->is_constructor && sample->throws)
    return true;
  for (size_t v = 0; v <= method->parameter_count; v++) {
    if (!type_is_object(method->locals[v].type))
      continue;
    // Two adapters must not come to hold one object.
    if ((variables[v] == variables[0]) != (sample->variables[v] == sample->variables[0]) ||
        !has_view(goal, heap, variables[v], &sample->views[v]))
      return false;
  }
  return true;
}

bool sample_returns(const MethodGoal *goal, const Sample *sample, Heap *heap,
                    const Value *variables, size_t variable) {
  const Function *method = goal->method;
  if (variable == NO_INDEX || sample->returned == RETURNS_NULL)
    return variable == NO_INDEX && sample->returned == RETURNS_NULL;
  if (sample->returned != RETURNS_FRESH)
    return variable <= method->parameter_count &&
           variables[variable] == variables[sample->returned];
  for (size_t v = 0; v <= method->parameter_count; v++)
    if (type_is_object(method->locals[v].type) && variables[v] == variables[variable])
      return false;
  return has_view(goal, heap, variables[variable], &sample->fresh);
}

bool sample_passes(const MethodGoal *goal, const Sample *sample, const GArray *body, Heap *heap,
                   Value *variables, CallEnd *end) {
  heap_assign(heap, sample->heap);
  memcpy(variables, sample->variables, sizeof sample->variables);
  size_t returned = NO_INDEX;
  CallEnd own = body_run(goal->task, goal->method, body, heap, variables, &returned);
  if (end)
    *end = own;
  if (own.status != (sample->throws ? STATUS_THREW : STATUS_RETURNED) ||
      !sample_is_settled(goal, sample, heap, variables))
    return false;
  return !sample->throws && type_is_object(goal->method->result)
             ? sample_returns(goal, sample, heap, variables, returned)
             : own.value == sample->value;
}
