// Maintains a transitive closure (Reps, Sagiv and Loginov, section 5).
//
// In an acyclic graph, first-order formulas over the old closure suffice when one edge comes or
// goes (Dong and Su, 1995). In all other cases the closure is computed anew, with the old paths
// that lose no edge as short cuts, since these are known even through summary nodes.
#include "tvp/derive/delta.h"

#include "tvp/derive/new_nodes.h"

typedef struct Paths {
  Effect *effect;
  Simplifier *simplifier;
  Vocabulary *vocabulary;
  const Closure *closure;
  const Predicate *stored; // the predicate that holds the closure, or NULL
  Delta steps;             // the change to closure->step
  Variable u, w;           // fresh: the ends of a changed edge
} Paths;

// The closure before the action.
static const Formula *old_path(const Paths *paths, Variable from, Variable to) {
  if (!paths->stored)
    return closure_between(paths->vocabulary, paths->closure, from, to);
  bool forwards = paths->stored->parameters[0] == paths->closure->from;
  const Variable arguments[] = {forwards ? from : to, forwards ? to : from};
  return new_nodes_current_value(paths->simplifier, paths->effect->action, paths->stored,
                                 arguments);
}

// The same, but the path may be empty.
static const Formula *old_walk(const Paths *paths, Variable from, Variable to) {
  const Formula *path = old_path(paths, from, to);
  if (paths->closure->reflexive)
    return path;
  return simple_or(paths->simplifier, path, formula_equal(paths->vocabulary, from, to));
}

static const Formula *step_between(const Paths *paths, const Formula *step, Variable from,
                                   Variable to) {
  return closure_step_between(paths->vocabulary, paths->closure, step, from, to);
}

// One edge of an acyclic predicate

// Old paths lead from `from` to one of the edges, and from there on to `to`. A path without a
// cycle can use only one of several edges that share an end.
static const Formula *path_via(const Paths *paths, const Formula *edges, Variable from,
                               Variable to) {
  Simplifier *simplifier = paths->simplifier;
  const Formula *rest = simple_and(simplifier, step_between(paths, edges, paths->u, paths->w),
                                   old_walk(paths, paths->w, to));
  return simple_exists_pair(simplifier, paths->u, paths->w,
                            simple_and(simplifier, old_walk(paths, from, paths->u), rest));
}

// There surely is a path after the removal: no old one used the edge, or a direct edge remains.
static const Formula *safe_path(const Paths *paths, Variable from, Variable to) {
  Simplifier *simplifier = paths->simplifier;
  const Formula *untouched = simple_unless(simplifier, old_path(paths, from, to),
                                           path_via(paths, paths->steps.loss, from, to));
  const Formula *direct =
      simple_unless(simplifier, step_between(paths, paths->closure->step, from, to),
                    step_between(paths, paths->steps.loss, from, to));
  return simple_or(simplifier, untouched, direct);
}

// Each remaining path is at most three safe ones: as far as the last node that still reached the
// removed edge, one step on, and the rest. Without cycles, the first part cannot cross that edge.
static const Formula *remaining_path(const Paths *paths) {
  Simplifier *simplifier = paths->simplifier;
  Variable from = paths->closure->from, to = paths->closure->to;
  Variable i = variable_fresh(paths->vocabulary), j = variable_fresh(paths->vocabulary);
  const Formula *first = safe_path(paths, from, i);
  const Formula *rest = simple_and(simplifier, safe_path(paths, i, j), safe_path(paths, j, to));
  const Formula *three = simple_exists_pair(simplifier, i, j, simple_and(simplifier, first, rest));
  if (paths->closure->reflexive)
    return three;
  const Formula *two =
      simple_exists(simplifier, i, simple_and(simplifier, first, safe_path(paths, i, to)));
  return simple_or(simplifier, safe_path(paths, from, to), simple_or(simplifier, two, three));
}

// Any change

// Some old path from x to y loses a step. A lost loop matters only to a closure that is not
// reflexive, and only if it is the whole path.
static const Formula *path_is_cut(const Paths *paths, Variable x, Variable y) {
  Simplifier *simplifier = paths->simplifier;
  Vocabulary *vocabulary = paths->vocabulary;
  Variable u = paths->u, w = paths->w;
  const Formula *cut = step_between(paths, paths->steps.loss, u, w);
  cut = simple_and(simplifier, cut, old_walk(paths, x, u));
  cut = simple_and(simplifier, cut, old_walk(paths, w, y));
  const Formula *matters = formula_unequal(vocabulary, u, w);
  if (!paths->closure->reflexive)
    matters = simple_or(
        simplifier, matters,
        simple_and(simplifier, formula_equal(vocabulary, x, u), formula_equal(vocabulary, w, y)));
  return simple_exists_pair(simplifier, u, w, simple_and(simplifier, cut, matters));
}

static const Formula *recomputed_path(const Paths *paths) {
  Simplifier *simplifier = paths->simplifier;
  Vocabulary *vocabulary = paths->vocabulary;
  const Closure *closure = paths->closure;
  Variable x = variable_fresh(vocabulary), y = variable_fresh(vocabulary);
  const Formula *step = step_between(paths, effect_future(paths->effect, closure->step), x, y);
  if (closure->reflexive)
    step = simple_or(simplifier, formula_equal(vocabulary, x, y), step);
  step = simple_or(simplifier, step,
                   simple_unless(simplifier, old_path(paths, x, y), path_is_cut(paths, x, y)));
  const Formula *path = simple_tc(simplifier, closure->from, closure->to, x, y, step);
  if (!closure->reflexive)
    return path;
  return simple_or(simplifier, formula_equal(vocabulary, closure->from, closure->to), path);
}

static Delta general_delta(const Paths *paths) {
  Simplifier *simplifier = paths->simplifier;
  Variable x = paths->closure->step_from, y = paths->closure->step_to;
  const Formula *path = recomputed_path(paths);
  return (Delta){
      simple_and(simplifier, simple_exists_pair(simplifier, x, y, paths->steps.gain), path),
      simple_unless(simplifier, simple_exists_pair(simplifier, x, y, paths->steps.loss), path)};
}

// A predicate holds the closure only if the steps are the same for all its tuples.
static bool stores(const Predicate *defined, const Closure *closure) {
  if (!defined || defined->arity != 2 || closure->from == closure->to)
    return false;
  for (size_t i = 0; i < closure->step->free_count; i++)
    if (closure->step->free[i] != closure->step_from && closure->step->free[i] != closure->step_to)
      return false;
  return true;
}

Delta closure_delta(Effect *effect, const Closure *closure, const Predicate *defined) {
  Simplifier *simplifier = effect->simplifier;
  Delta steps = effect_delta(effect, closure->step);
  if (steps.gain == simplifier->zero && steps.loss == simplifier->zero)
    return steps;
  Paths paths = {.effect = effect,
                 .simplifier = simplifier,
                 .vocabulary = simplifier->vocabulary,
                 .closure = closure,
                 .stored = stores(defined, closure) ? defined : NULL,
                 .steps = steps};
  paths.u = variable_fresh(paths.vocabulary);
  paths.w = variable_fresh(paths.vocabulary);

  size_t edges = closure_edge_predicate(closure);
  bool acyclic = paths.stored && edges != NO_PREDICATE &&
                 predicate_has(vocabulary_at(paths.vocabulary, edges), PROPERTY_ACYCLIC);
  switch (acyclic ? edge_change(effect, closure->step) : EDGES_CHANGED_OTHERWISE) {
  case EDGE_ADDED:
    return (Delta){path_via(&paths, steps.gain, closure->from, closure->to), simplifier->zero};
  case EDGE_REMOVED:
    return (Delta){simplifier->zero, simple_not(simplifier, remaining_path(&paths))};
  default:
    return general_delta(&paths);
  }
}
