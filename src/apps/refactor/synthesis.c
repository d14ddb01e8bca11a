// Finds instances of a rule.
#include "apps/refactor/synthesis.h"

#include "apps/refactor/verifier.h"

enum {
  MAX_SAMPLES = 60,    // that one search may add
  MAX_CHOICES = 20000, // in a sketch worth searching
  MAX_UNDECIDED = 3,   // questions left open while an instance is made plain
};

typedef struct InstanceSearch {
  Holes holes;
  InstanceVerifier *verifier;
  Solver *solver;
  GPtrArray *literals; // for the next question
  Instance *best;
  Instance *trial;
  size_t undecided;
} InstanceSearch;

static bool read_model(InstanceSearch *search) {
  const Sketch *sketch = search->holes.sketch;
  for (size_t choice = 0; choice < sketch->choices->len; choice++) {
    size_t pick = 0;
    while (pick + 1 < sketch_choice(sketch, choice)->count &&
           !solver_holds(search->solver, search->holes.flags[choice][pick]))
      pick++;
    search->trial->picks[choice] = pick;
  }
  bool fits = true;
  for (size_t place = 0; place < sketch->place_count; place++)
    fits &= solver_number(search->solver, search->holes.start->slots[place],
                          &search->trial->start[place]);
  return fits;
}

// Looks for an instance in which the literals hold, and makes it the best.
static bool solve(InstanceSearch *search) {
  g_autofree int64_t *sample = g_new(int64_t, search->holes.start->count);
  Answer answer = ANSWER_UNKNOWN;
  for (size_t i = 0; i < MAX_SAMPLES; i++) {
    answer = solver_is_possible(search->solver, search->literals);
    if (answer != ANSWER_YES || !read_model(search))
      break;
    Answer breach = verifier_find_breach(search->verifier, search->trial, sample);
    if (breach == ANSWER_NO) {
      instance_assign(search->best, search->trial);
      return true;
    }
    if (breach == ANSWER_UNKNOWN)
      break;
    solver_assert(search->solver, holes_meet_assumptions(
                                      &search->holes, holes_store(&search->holes, sample), true));
  }
  search->undecided += answer != ANSWER_NO;
  return false;
}

// Keeps the condition from now on, if some instance meets it.
static bool try_constraint(InstanceSearch *search, Term condition, bool holds_already) {
  if (!holds_already) {
    if (search->undecided >= MAX_UNDECIDED)
      return false;
    g_ptr_array_add(search->literals, solver_name(search->solver, condition));
    bool is_possible = solve(search);
    g_ptr_array_set_size(search->literals, 0);
    if (!is_possible)
      return false;
  }
  solver_assert(search->solver, condition);
  return true;
}

static void make_plain(InstanceSearch *search) {
  const Z3 *z3 = search->holes.semantics.z3;
  const Sketch *sketch = search->holes.sketch;
  for (size_t choice = 0; choice < sketch->choices->len; choice++) {
    size_t pick = 0;
    while (!try_constraint(search, holes_picks(&search->holes, choice, pick),
                           search->best->picks[choice] == pick))
      pick++;
  }
  for (size_t place = 0; place < sketch->place_count; place++) {
    TypeKind type = sketch_place_type(sketch, place);
    for (size_t i = 0; i < (type == TYPE_BOOL ? 2 : sketch->constants->len); i++) {
      int64_t value = g_array_index(sketch->constants, int64_t, i);
      Term equal = smt_equal(z3, search->holes.start->slots[place],
                             semantics_constant(&search->holes.semantics, type, value));
      if (try_constraint(search, equal, search->best->start[place] == value))
        break;
    }
  }
}

static bool run_search(InstanceSearch *search, SynthesisGoal goal) {
  Holes *holes = &search->holes;
  Term reaches_goal = holes_reach_goal(holes, goal);
  if (holes->semantics.gave_up)
    return false;
  solver_assert(search->solver, holes_respect_frames(holes));
  solver_assert(search->solver, holes_meet_assumptions(holes, holes->start, false));
  solver_assert(search->solver, holes_meet_assumptions(holes, holes->start, true));
  solver_assert(search->solver, holes_are_tidy(holes));
  solver_assert(search->solver, reaches_goal);
  if (!solve(search))
    return false;
  // With loops each question is too costly to ask so many.
  if (goal == GOAL_DIFFERENCE && holes->semantics.rule->loops->len == 0)
    make_plain(search);
  return verifier_accepts(search->verifier, search->best);
}

Instance *instance_find(const Z3 *z3, const Rule *rule, SketchSize size, SynthesisGoal goal,
                        Budget *budget) {
  g_autoptr(Sketch) sketch = sketch_new(rule, size);
  g_autoptr(Instance) best = instance_new(sketch);
  if (sketch->choices->len > MAX_CHOICES || budget_check(budget) != EXHAUSTED_NOTHING)
    return NULL;
  g_autoptr(InstanceVerifier) verifier = verifier_new(z3, sketch, budget);
  g_autoptr(GPtrArray) literals = g_ptr_array_new();
  g_autoptr(Instance) trial = instance_new(sketch);
  InstanceSearch search = {
      .verifier = verifier, .literals = literals, .best = best, .trial = trial};
  holes_init(&search.holes, z3, sketch);
  search.solver = solver_new(z3, PURPOSE_SEARCH, rule->nonlinear, budget);
  bool found = run_search(&search, goal);
  solver_free(search.solver);
  holes_clear(&search.holes);
  return found ? g_steal_pointer(&best) : NULL;
}
