// Says why a method was not found. Often one method of the new class almost fits, as it does after
// a bug fix.
#include "apps/adapt/prototype.h"
#include "base/each.h"

// The body that passes the parameters on to the component and returns its result; NULL if their
// signatures differ.
static GArray *forwarding(const AdaptTask *task, const Function *goal, const Component *component) {
  const Function *method = component->method;
  bool fits =
      component->class == task->new && method->is_constructor == goal->is_constructor &&
      method->parameter_count == goal->parameter_count &&type_alike(method->result, goal->result);
  size_t result = goal->parameter_count + 1;
  Instruction instructions[] = {
      {.kind = INSTRUCTION_CALL,
       .component = component,
       .target = goal->is_constructor ? 0 : result},
      {.kind = INSTRUCTION_RETURN,
       .expression = {.count = goal->result.kind != TYPE_VOID,
                      .clauses = {{.type = goal->result.kind, .left = sum_of_variable(result)}}}}};
  for (size_t i = 0; fits && i < goal->parameter_count; i++) {
    const Record *own = type_object(parameter_type(goal, i));
    fits = parameter_type(goal, i).kind == parameter_type(method, i).kind &&
           type_object(parameter_type(method, i)) == (own == task->old ? task->new : own);
    instructions[0].arguments[i] = sum_of_variable(1 + i);
  }
  return fits ? body_new(instructions, G_N_ELEMENTS(instructions)) : NULL;
}

// How many samples of the pool pass. `failure` gets the earliest that does not.
static size_t count_passes(const PrototypePart *part, const GArray *body, const Sample **failure) {
  g_autoptr(Heap) heap = heap_new();
  Value variables[BODY_MAX_VARIABLES];
  size_t passes = 0;
  FOR_EACH (const Sample, sample, part->pool) {
    if (sample_passes(&part->goal, sample, body, heap, variables, NULL))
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
    g_autoptr(GArray) body = forwarding(part->goal.task, part->goal.method, component);
    const Sample *failure = NULL;
    size_t passes = body ? count_passes(part, body, &failure) : 0;
    if (failure && passes > most) {
      most = passes;
      *witness = failure;
      g_clear_pointer(&nearest, g_array_unref);
      nearest = g_steal_pointer(&body);
    }
  }
  return g_steal_pointer(&nearest);
}

static char *describe_near_miss(Prototype *prototype, const PrototypePart *part) {
  const Sample *witness = NULL;
  g_autoptr(GArray) body = part_near_miss(part, &witness);
  if (!body)
    return NULL;
  const Component *nearest = g_array_index(body, Instruction, 0).component;
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s.%s comes closest, but differs at the end of: ", nearest->class->name,
                  nearest->method->name);
  prototype_format_calls(prototype, witness, text);
  return g_string_free(text, false);
}

static const Field *field_without_room(const Prototype *prototype, const Function *goal) {
  FOR_EACH_STATEMENT (const Statement, statement, goal)
    for (size_t p = 0; p < prototype->part_count; p++) {
      const PrototypePart *part = &prototype->parts[p];
      const Field *field = statement->field;
      if (field && part->unkept == field && part->body && !prototype_has(prototype, p))
        return field;
    }
  return NULL;
}

char *failure_reason_for(Prototype *prototype, size_t part) {
  const AdaptTask *task = prototype->task;
  const PrototypePart *own = &prototype->parts[part];
  const Function *goal = own->goal.method;
  Exhaustion exhaustion = budget_check(task->budget);
  if (task_obstacle(task, goal))
    return g_strdup(task_obstacle(task, goal));
  if (exhaustion != EXHAUSTED_NOTHING)
    return g_strdup_printf("the search was stopped by %s", exhaustion_describe(exhaustion));
  const Field *field = own->body && own->unkept ? own->unkept : field_without_room(prototype, goal);
  if (field)
    return g_strdup_printf("no place for '%s' was found in %s", field->name, task->new->name);
  if (own->body)
    return g_strdup("it cannot be tested without the other methods that were not found");
  if (own->pool->len == 0)
    return g_strdup("no test got as far as a call of it that returns or throws");
  char *near = describe_near_miss(prototype, own);
  return near ? near : g_strdup_printf("no short sequence of %s's methods fits", task->new->name);
}
