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
  Instruction calls[FINDER_MAX_CALLS];
  Sum *holes[MAX_HOLES];
  TypeKind types[MAX_HOLES];
  size_t hole_count;
  size_t result; // the variable of the last object that the plan makes, or NO_INDEX
} ArgumentSolver;

// All the views that a sample speaks of, in one row: as it has them, or as they are in `heap`.
static size_t gather_views(const ArgumentSolver *solver, const Sample *sample, Heap *heap,
                           const Value *variables, Value *values) {
  const MethodGoal *goal = solver->finder->goal;
  size_t count = 0, parameters = goal->method->parameter_count;
  for (size_t v = 0; v <= parameters + 1; v++) {
    bool is_result = v > parameters;
    if (is_result ? sample->returned != RETURNS_FRESH : !type_object(goal->method->locals[v].type))
      continue;
    AbstractValue view = is_result ? sample->fresh : sample->views[v];
    if (heap && is_result && solver->result == NO_INDEX)
      return 0;
    if (heap)
      coupling_view(goal->task, goal->coupling, heap, variables[is_result ? solver->result : v],
                    &view);
    for (size_t i = 0; i < view.count && count < FIT_MAX_ROWS; i++)
      values[count++] = view.values[i];
  }
  return count;
}

// Runs the plan with the constants that are in its holes. 0 if it does not return.
static size_t run_plan(const ArgumentSolver *solver, size_t s, Value *views) {
  Finder *finder = solver->finder;
  Heap **heap = &finder->heaps[FINDER_MAX_CALLS + 1][0];
  if (!*heap)
    *heap = heap_new();
  heap_assign(*heap, solver->start->heaps[s]);
  Value variables[BODY_MAX_VARIABLES];
  memcpy(variables, finder->values[s], sizeof variables);
  finder->task->work += 20;
  for (size_t i = 0; i < solver->length; i++)
    if (instruction_run(finder->task, finder->goal->method, &solver->calls[i], *heap, variables)
            .status != STATUS_RETURNED)
      return 0;
  return gather_views(solver, finder->samples[s], *heap, variables, views);
}

typedef enum Solution { SOLUTION_FOUND, SOLUTION_NONE, SOLUTION_UNTESTED } Solution;

// The runs use small, rising arguments, which most preconditions accept.
static Solution solve_sample(ArgumentSolver *solver, size_t s, Value *values) {
  for (size_t h = 0; h < solver->hole_count; h++)
    *solver->holes[h] = sum_of_constant(solver->types[h] == TYPE_BOOL ? 0 : 1 + 2 * (Value)h);
  Value base[FIT_MAX_ROWS], target[FIT_MAX_ROWS];
  Matrix matrix;
  matrix.columns = solver->hole_count;
  matrix.rows = gather_views(solver, solver->finder->samples[s], NULL, NULL, target);
  if (run_plan(solver, s, base) != matrix.rows)
    return SOLUTION_UNTESTED;
  for (size_t row = 0; row < matrix.rows; row++)
    target[row] = (Value)((uint64_t)target[row] - (uint64_t)base[row]);
  for (size_t h = 0; h < solver->hole_count; h++) {
    Value *slope = matrix.at[h], start = solver->holes[h]->constant++;
    size_t rows = run_plan(solver, s, slope);
    solver->holes[h]->constant = start;
    if (rows != matrix.rows)
      return SOLUTION_UNTESTED;
    for (size_t row = 0; row < rows; row++) {
      slope[row] = (Value)((uint64_t)slope[row] - (uint64_t)base[row]);
      target[row] = (Value)((uint64_t)target[row] + (uint64_t)slope[row] * (uint64_t)start);
    }
  }
  return fit_solve(&matrix, target, values) ? SOLUTION_FOUND : SOLUTION_NONE;
}

static bool find_holes(ArgumentSolver *solver) {
  solver->hole_count = 0;
  solver->result = NO_INDEX;
  for (size_t i = 0; i < solver->length; i++) {
    Instruction *call = &solver->calls[i];
    if (call->target != 0 && type_object(component_result(call->component)))
      solver->result = call->target;
    for (size_t a = 0; a < call->component->method->parameter_count; a++) {
      Type type = parameter_type(call->component->method, a);
      if (type_object(type))
        continue;
      if (solver->hole_count == MAX_HOLES)
        return false;
      solver->types[solver->hole_count] = type.kind;
      solver->holes[solver->hole_count++] = &call->arguments[a];
    }
  }
  return solver->hole_count > 0;
}

static void try_plan(ArgumentSolver *solver) {
  Finder *finder = solver->finder;
  if (!find_holes(solver))
    return;
  Value needed[MAX_HOLES][FINDER_MAX_SAMPLES];
  Mask solved = 0;
  size_t untested = 0;
  FOR_EACH_BIT (s, solver->start->active) {
    if (finder->samples[s]->throws)
      continue;
    Value values[FIT_MAX_COLUMNS];
    Solution solution = solve_sample(solver, s, values);
    untested += solution == SOLUTION_UNTESTED;
    if (solution == SOLUTION_NONE || untested > 4 + 3 * mask_count(solved))
      return;
    solved |= solution == SOLUTION_FOUND ? mask_bit(s) : 0;
    for (size_t h = 0; solution == SOLUTION_FOUND && h < solver->hole_count; h++)
      needed[h][s] = values[h];
  }
  for (size_t h = 0; h < solver->hole_count; h++)
    if (solved == 0 || !terms_find_sum(finder, solver->start, solved, solver->types[h], needed[h],
                                       solver->holes[h]))
      return;
  Position position = *solver->start;
  position.planned = &solver->calls[1];
  position.planned_count = solver->length - 1;
  finder_call(finder, &position, &solver->calls[0]);
}

static void extend(ArgumentSolver *solver, Position position, size_t index);

// Running the plan overwrites the types of its variables with the same ones.
static void choose_objects(ArgumentSolver *solver, Position position, size_t index,
                           size_t argument) {
  Finder *finder = solver->finder;
  Instruction *call = &solver->calls[index];
  const Function *method = call->component->method;
  while (argument < method->parameter_count && !type_object(parameter_type(method, argument)))
    argument++;
  if (argument < method->parameter_count) {
    FOR_EACH_BIT (
        v, finder_objects(finder, &position, type_object(parameter_type(method, argument)))) {
      call->arguments[argument] = sum_of_variable(v);
      choose_objects(solver, position, index, argument + 1);
    }
    return;
  }
  size_t targets[2], count = finder_targets(finder, &position, call->component, targets);
  for (size_t i = 0; i < count; i++) {
    Position next = position;
    call->target = targets[i];
    finder->types[next.variables++] = component_result(call->component);
    next.visible |= type_object(component_result(call->component)) ? mask_bit(call->target) : 0;
    extend(solver, next, index + 1);
  }
}

// A long plan works on one object. It may start by making it; then come distinct methods, in the
// order in which they are declared.
static bool may_come_next(const ArgumentSolver *solver, size_t index, const Component *component,
                          size_t receiver) {
  if (solver->length <= FREE_ORDER_LENGTH || index == 0)
    return true;
  const Instruction *first = &solver->calls[0];
  size_t object = type_object(component_result(first->component)) ? first->target : first->receiver;
  return !component->method->is_constructor && receiver == object &&
         (index == 1 || component > solver->calls[index - 1].component);
}

static void extend(ArgumentSolver *solver, Position position, size_t index) {
  Finder *finder = solver->finder;
  if (budget_check(finder->task->budget) != EXHAUSTED_NOTHING)
    finder->limits.deadline = 0;
  if (finder_must_stop(finder))
    return;
  if (index == solver->length) {
    try_plan(solver);
    return;
  }
  FOR_EACH_VALUE (const Component, component, finder->task->components) {
    if (component->is_reader)
      continue;
    Mask receivers =
        component->method->is_constructor ? 1 : finder_objects(finder, &position, component->class);
    FOR_EACH_BIT (receiver, receivers) {
      solver->calls[index].component = component;
      solver->calls[index].receiver = receiver;
      if (may_come_next(solver, index, component, receiver))
        choose_objects(solver, position, index, 0);
    }
  }
}

void plans_try(Finder *finder, const Position *position, size_t length) {
  ArgumentSolver solver = {.finder = finder, .start = position, .length = length};
  extend(&solver, *position, 0);
}
