// Says why a method was not found.
#include "apps/adapt/failure_reason.h"

static char *describe_near_miss(Prototype *prototype, const PrototypePart *part) {
  const Sample *witness = NULL;
  g_autoptr(GArray) recipe = part_near_miss(part, &witness);
  if (!recipe)
    return NULL;
  const Component *nearest = g_array_index(recipe, Move, 0).component;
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
      if (field && part->unkept == field && part->recipe && !prototype_has(prototype, p))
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
  const Field *field =
      own->recipe && own->unkept ? own->unkept : field_without_room(prototype, goal);
  if (field)
    return g_strdup_printf("no place for '%s' was found in %s", field->name, task->new->name);
  if (own->recipe)
    return g_strdup("it cannot be tested without the other methods that were not found");
  if (own->pool->len == 0)
    return g_strdup("no test got as far as a call of it that returns or throws");
  char *near = describe_near_miss(prototype, own);
  return near ? near : g_strdup_printf("no short sequence of %s's methods fits", task->new->name);
}
