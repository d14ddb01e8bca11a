// Finds arguments that no enumeration would reach, as in `new Rect(x - v, y - v, w + 2 * v, ...)`.
//
// A *plan* is a sequence of calls whose plain arguments are holes. If the views that it leaves are
// a linear function of the holes, a few runs reveal that function. Solving it gives the values that
// each sample needs, and an expression is then fitted to each hole.
#include "apps/adapt/finder.h"

#include "apps/adapt/fit.h"
#include "base/each.h"

enum { MAX_HOLES = 12, FREE_ORDER_LENGTH = 3 };

typedef struct ArgumentSolver {
  Finder *finder;
  const Position *start;
  size_t length;
  Move calls[FINDER_MAX_CALLS];
  Sum *holes[MAX_HOLES];
  TypeKind types[MAX_HOLES];
  size_t hole_count;
  size_t result; // the variable of the last object that the plan makes, or NO_INDEX
} ArgumentSolver;

static void append_view(const AbstractValue *view, Value *values, size_t *count) {
  for (size_t i = 0; i < view->count && *count < FIT_MAX_ROWS; i++)
    values[(*count)++] = view->values[i];
}

// All the views that a sample speaks of, in one row: as it has them, or as they are in `heap`.
static size_t gather_views(const ArgumentSolver *planner, const Sample *sample, Heap *heap,
                           const Value *variables, Value *values) {
  const MethodGoal *goal = planner->finder->goal;
  size_t count = 0, parameters = goal->method->parameter_count;
  for (size_t v = 0; v <= parameters + 1; v++) {
    bool is_result = v > parameters;
    if (is_result ? sample->returned != RETURNS_FRESH : !type_object(goal->method->locals[v].type))
      continue;
    AbstractValue view = is_result ? sample->fresh : sample->views[v];
    if (heap && is_result && planner->result == NO_INDEX)
      return 0;
    if (heap)
      coupling_view(goal->task, goal->coupling, heap, variables[is_result ? planner->result : v],
                    &view);
    append_view(&view, values, &count);
  }
  return count;
}

// Runs the plan with the constants that are in its holes. 0 if it does not return.
static size_t run_plan(const ArgumentSolver *planner, size_t s, Value *views) {
  Finder *finder = planner->finder;
  Heap **heap = &finder->heaps[FINDER_MAX_CALLS + 1][0];
  if (!*heap)
    *heap = heap_new();
  heap_assign(*heap, planner->start->heaps[s]);
  Value variables[RECIPE_MAX_VARIABLES];
  memcpy(variables, finder->values[s], sizeof variables);
  finder->task->work += 20;
  for (size_t i = 0; i < planner->length; i++)
    if (move_run(finder->task, finder->goal->method, &planner->calls[i], *heap, variables).status !=
        STATUS_RETURNED)
      return 0;
  return gather_views(planner, finder->samples[s], *heap, variables, views);
}

typedef enum Solution { SOLUTION_FOUND, SOLUTION_NONE, SOLUTION_UNTESTED } Solution;

// The runs use small, rising arguments, which most preconditions accept.
static Solution solve_sample(ArgumentSolver *planner, size_t s, Value *values) {
  for (size_t h = 0; h < planner->hole_count; h++)
    *planner->holes[h] = sum_of_constant(planner->types[h] == TYPE_BOOL ? 0 : 1 + 2 * (Value)h);
  Value base[FIT_MAX_ROWS], target[FIT_MAX_ROWS];
  Matrix matrix;
  matrix.columns = planner->hole_count;
  matrix.rows = gather_views(planner, planner->finder->samples[s], NULL, NULL, target);
  if (run_plan(planner, s, base) != matrix.rows)
    return SOLUTION_UNTESTED;
  for (size_t row = 0; row < matrix.rows; row++)
    target[row] = (Value)((uint64_t)target[row] - (uint64_t)base[row]);
  for (size_t h = 0; h < planner->hole_count; h++) {
    Value *slope = matrix.at[h], start = planner->holes[h]->constant++;
    size_t rows = run_plan(planner, s, slope);
    planner->holes[h]->constant = start;
    if (rows != matrix.rows)
      return SOLUTION_UNTESTED;
    for (size_t row = 0; row < rows; row++) {
      slope[row] = (Value)((uint64_t)slope[row] - (uint64_t)base[row]);
      target[row] = (Value)((uint64_t)target[row] + (uint64_t)slope[row] * (uint64_t)start);
    }
  }
  return fit_solve(&matrix, target, values) ? SOLUTION_FOUND : SOLUTION_NONE;
}

static bool find_holes(ArgumentSolver *planner) {
  planner->hole_count = 0;
  planner->result = NO_INDEX;
  for (size_t i = 0; i < planner->length; i++) {
    Move *call = &planner->calls[i];
    if (call->target != 0 && type_object(component_result(call->component)))
      planner->result = call->target;
    for (size_t a = 0; a < call->component->method->parameter_count; a++) {
      Type type = parameter_type(call->component->method, a);
      if (type_object(type))
        continue;
      if (planner->hole_count == MAX_HOLES)
        return false;
      planner->types[planner->hole_count] = type.kind;
      planner->holes[planner->hole_count++] = &call->arguments[a];
    }
  }
  return planner->hole_count > 0;
}

static void try_plan(ArgumentSolver *planner) {
  Finder *finder = planner->finder;
  if (!find_holes(planner))
    return;
  Value needed[MAX_HOLES][FINDER_MAX_SAMPLES];
  Mask solved = 0;
  size_t untested = 0;
  FOR_EACH_BIT (s, planner->start->active) {
    if (finder->samples[s]->throws)
      continue;
    Value values[FIT_MAX_COLUMNS];
    Solution solution = solve_sample(planner, s, values);
    untested += solution == SOLUTION_UNTESTED;
    if (solution == SOLUTION_NONE || untested > 4 + 3 * mask_count(solved))
      return;
    solved |= solution == SOLUTION_FOUND ? mask_bit(s) : 0;
    for (size_t h = 0; solution == SOLUTION_FOUND && h < planner->hole_count; h++)
      needed[h][s] = values[h];
  }
  for (size_t h = 0; h < planner->hole_count; h++)
    if (solved == 0 || !terms_find_sum(finder, planner->start, solved, planner->types[h], needed[h],
                                       planner->holes[h]))
      return;
  Position position = *planner->start;
  position.planned = &planner->calls[1];
  position.planned_count = planner->length - 1;
  finder_call(finder, &position, &planner->calls[0]);
}

static void extend(ArgumentSolver *planner, Position position, size_t index);

// Running the plan overwrites the types of its variables with the same ones.
static void choose_objects(ArgumentSolver *planner, Position position, size_t index,
                           size_t argument) {
  Finder *finder = planner->finder;
  Move *call = &planner->calls[index];
  const Function *method = call->component->method;
  while (argument < method->parameter_count && !type_object(parameter_type(method, argument)))
    argument++;
  if (argument < method->parameter_count) {
    FOR_EACH_BIT (
        v, finder_objects(finder, &position, type_object(parameter_type(method, argument)))) {
      call->arguments[argument] = sum_of_variable(v);
      choose_objects(planner, position, index, argument + 1);
    }
    return;
  }
  size_t targets[2], count = finder_targets(finder, &position, call->component, targets);
  for (size_t i = 0; i < count; i++) {
    Position next = position;
    call->target = targets[i];
    finder->types[next.variables++] = component_result(call->component);
    next.visible |= type_object(component_result(call->component)) ? mask_bit(call->target) : 0;
    extend(planner, next, index + 1);
  }
}

// A long plan works on one object. It may start by making it; then come distinct methods, in the
// order in which they are declared.
static bool may_come_next(const ArgumentSolver *planner, size_t index, const Component *component,
                          size_t receiver) {
  if (planner->length <= FREE_ORDER_LENGTH || index == 0)
    return true;
  const Move *first = &planner->calls[0];
  size_t object = type_object(component_result(first->component)) ? first->target : first->receiver;
  return !component->method->is_constructor && receiver == object &&
         (index == 1 || component > planner->calls[index - 1].component);
}

static void extend(ArgumentSolver *planner, Position position, size_t index) {
  Finder *finder = planner->finder;
  if (budget_check(finder->task->budget) != EXHAUSTED_NOTHING)
    finder->limits.deadline = 0;
  if (finder_must_stop(finder))
    return;
  if (index == planner->length) {
    try_plan(planner);
    return;
  }
  FOR_EACH_VALUE (const Component, component, finder->task->components) {
    if (component->is_reader)
      continue;
    Mask receivers =
        component->method->is_constructor ? 1 : finder_objects(finder, &position, component->class);
    FOR_EACH_BIT (receiver, receivers) {
      planner->calls[index].component = component;
      planner->calls[index].receiver = receiver;
      if (may_come_next(planner, index, component, receiver))
        choose_objects(planner, position, index, 0);
    }
  }
}

void plans_try(Finder *finder, const Position *position, size_t length) {
  ArgumentSolver planner = {.finder = finder, .start = position, .length = length};
  extend(&planner, *position, 0);
}
