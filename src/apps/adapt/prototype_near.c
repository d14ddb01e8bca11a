// Finds the method of the new class that almost fits, as one does after a bug fix.
#include "apps/adapt/prototype.h"

#include "base/each.h"

// The recipe that passes the parameters on to the component and returns its result; NULL if their
// signatures differ.
static GArray *forwarding(const AdaptTask *task, const Function *goal, const Component *component) {
  const Function *method = component->method;
  bool fits =
      component->class == task->new && method->is_constructor == goal->is_constructor &&
      method->parameter_count == goal->parameter_count &&type_alike(method->result, goal->result);
  size_t result = goal->parameter_count + 1;
  Move moves[] = {
      {.kind = MOVE_CALL, .component = component, .target = goal->is_constructor ? 0 : result},
      {.kind = MOVE_RETURN,
       .phrase = {.count = goal->result.kind != TYPE_VOID,
                  .clauses = {{.type = goal->result.kind, .left = sum_of_variable(result)}}}}};
  for (size_t i = 0; fits && i < goal->parameter_count; i++) {
    const Record *own = type_object(parameter_type(goal, i));
    fits = parameter_type(goal, i).kind == parameter_type(method, i).kind &&
           type_object(parameter_type(method, i)) == (own == task->old ? task->new : own);
    moves[0].arguments[i] = sum_of_variable(1 + i);
  }
  return fits ? recipe_new(moves, G_N_ELEMENTS(moves)) : NULL;
}

// How many samples of the pool pass. `failure` gets the earliest that does not.
static size_t count_passes(const PrototypePart *part, const GArray *recipe,
                           const Sample **failure) {
  g_autoptr(Heap) heap = heap_new();
  Value variables[RECIPE_MAX_VARIABLES];
  size_t passes = 0;
  FOR_EACH (const Sample, sample, part->pool) {
    if (sample_passes(&part->goal, sample, recipe, heap, variables, NULL))
      passes++;
    else if (!*failure || sample->position < (*failure)->position)
      *failure = sample;
  }
  return passes;
}

GArray *part_near_miss(const PrototypePart *part, const Sample **witness) {
  g_autoptr(GArray) nearest = NULL;
  size_t most = part->pool->len / 2;
  FOR_EACH_VALUE (const Component, component, part->goal.task->components) {
    g_autoptr(GArray) recipe = forwarding(part->goal.task, part->goal.method, component);
    const Sample *failure = NULL;
    size_t passes = recipe ? count_passes(part, recipe, &failure) : 0;
    if (failure && passes > most) {
      most = passes;
      *witness = failure;
      g_clear_pointer(&nearest, g_array_unref);
      nearest = g_steal_pointer(&recipe);
    }
  }
  return g_steal_pointer(&nearest);
}
