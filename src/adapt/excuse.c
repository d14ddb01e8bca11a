// Where the new class has a method that almost fits, as after a bug fix, shows where they differ.
#include "adapt/excuse.h"

#include "base/each.h"

// The recipe that passes the parameters on to the tool and returns its result; NULL if their
// signatures differ.
static GArray *forwarding(const Task *task, const Method *goal, const Tool *tool) {
  const Method *method = tool->method;
  bool fits = tool->class == task->new && method->is_constructor == goal->is_constructor &&
              method->parameter_count == goal->parameter_count &&
              method->result.kind == goal->result.kind;
  size_t result = goal->parameter_count + 1;
  Move moves[] = {{.kind = MOVE_CALL, .tool = tool, .target = goal->is_constructor ? 0 : result},
                  {.kind = MOVE_RETURN,
                   .phrase = {.count = goal->result.kind != TYPE_VOID,
                              .clauses = {{goal->result.kind, sum_of_variable(result)}}}}};
  for (size_t i = 0; fits && i < goal->parameter_count; i++) {
    const Class *own = parameter_type(goal, i).object;
    fits = parameter_type(goal, i).kind == parameter_type(method, i).kind &&
           parameter_type(method, i).object == (own == task->old ? task->new : own);
    moves[0].arguments[i] = sum_of_variable(1 + i);
  }
  return fits ? recipe_new(moves, G_N_ELEMENTS(moves)) : NULL;
}

// How many samples of the pool pass. `failure` gets the earliest that does not.
static size_t count_passes(const Part *part, const GArray *recipe, const Sample **failure) {
  g_autoptr(Heap) heap = heap_new();
  Value variables[RECIPE_MAX_VARIABLES];
  size_t passes = 0;
  FOR_EACH (const Sample, sample, part->pool) {
    if (sample_passes(&part->quest, sample, recipe, heap, variables, NULL))
      passes++;
    else if (!*failure || sample->position < (*failure)->position)
      *failure = sample;
  }
  return passes;
}

static char *near_miss(Prototype *prototype, const Part *part) {
  const Tool *nearest = NULL;
  const Sample *witness = NULL;
  size_t most = part->pool->len / 2;
  FOR_EACH_VALUE (const Tool, tool, prototype->task->tools) {
    g_autoptr(GArray) recipe = forwarding(prototype->task, part->quest.goal, tool);
    const Sample *failure = NULL;
    size_t passes = recipe ? count_passes(part, recipe, &failure) : 0;
    if (failure && passes > most) {
      most = passes;
      nearest = tool;
      witness = failure;
    }
  }
  if (!nearest)
    return NULL;
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s.%s comes closest, but differs at the end of: ", nearest->class->name,
                  nearest->method->name);
  prototype_format_calls(prototype, witness, text);
  return g_string_free(text, false);
}

static const Field *field_without_room(const Prototype *prototype, const Method *goal) {
  for (size_t i = 0; i < goal->statement_count; i++)
    for (size_t p = 0; p < prototype->part_count; p++) {
      const Part *part = &prototype->parts[p];
      const Field *field = goal->statements[i].field;
      if (field && part->unkept == field && part->recipe && !prototype_has(prototype, p))
        return field;
    }
  return NULL;
}

char *excuse_for(Prototype *prototype, size_t part) {
  const Task *task = prototype->task;
  const Part *own = &prototype->parts[part];
  const Method *goal = own->quest.goal;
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
  char *near = near_miss(prototype, own);
  return near ? near : g_strdup_printf("no short sequence of %s's methods fits", task->new->name);
}
