// Finds instances of a rule.
#include "symbolic/rules/synthesis.h"

#include "symbolic/rules/execute.h"
#include "symbolic/rules/holes.h"

enum {
  SEARCH_EFFORT = 4000000,
  MAX_SAMPLES = 60,    // that one search may add
  MAX_CHOICES = 20000, // in a sketch worth searching
  MAX_SETBACKS = 3,    // questions left open while an instance is made plain
};

struct Inspector {
  Holes holes;
  Budget *budget;
  Store *start;
  Store *anywhere;
  Term fits_at_start; // the frames, and the assumptions about the start
  Term fits_anywhere; // the assumptions about elements
};

Inspector *inspector_new(const Z3 *z3, const Sketch *sketch) {
  Inspector *inspector = g_new0(Inspector, 1);
  Holes *holes = &inspector->holes;
  holes_init(holes, z3, sketch);
  inspector->start = store_fresh(&holes->world, smt_int_sort(z3));
  inspector->anywhere = store_fresh(&holes->world, smt_int_sort(z3));
  inspector->fits_at_start = smt_and(z3, holes_respect_frames(holes),
                                     holes_meet_assumptions(holes, inspector->start, false));
  inspector->fits_anywhere = holes_meet_assumptions(holes, inspector->anywhere, true);
  return inspector;
}

void inspector_free(Inspector *inspector) {
  if (inspector)
    holes_clear(&inspector->holes);
  g_free(inspector);
}

static Term with_places(const Inspector *inspector, Term term, const Store *store,
                        const Term *values) {
  return Z3_CALL(inspector->holes.world.z3, substitute, term, store->count, store->slots, values);
}

// Whether the instance breaks an assumption in some state. If so, `lesson` becomes the condition
// on the holes that the assumptions hold in that state.
static Answer find_breach(Inspector *inspector, const Instance *instance, Term *lesson) {
  const Z3 *z3 = inspector->holes.world.z3;
  Term fits = holes_fill(&inspector->holes, instance, inspector->fits_anywhere);
  if (smt_is(z3, fits, true))
    return ANSWER_NO;
  g_autoptr(Solver) solver = solver_new(z3, SEARCH_EFFORT, inspector->budget);
  solver_assert(solver, smt_not(z3, fits));
  Answer answer = solver_is_possible(solver, NULL);
  if (answer == ANSWER_YES) {
    g_autofree Term *values = g_new(Term, inspector->anywhere->count);
    for (size_t place = 0; place < inspector->anywhere->count; place++)
      values[place] = solver_value(solver, inspector->anywhere->slots[place]);
    *lesson = with_places(inspector, inspector->fits_anywhere, inspector->anywhere, values);
  }
  return answer;
}

static Term place_constant(const Z3 *z3, const Sketch *sketch, size_t place, int64_t value) {
  return sketch_place_type(sketch, place) == TYPE_BOOL ? smt_bool(z3, value) : smt_int(z3, value);
}

bool inspector_accepts(Inspector *inspector, const Instance *instance) {
  const Z3 *z3 = inspector->holes.world.z3;
  g_autofree Term *start = g_new(Term, inspector->start->count);
  for (size_t place = 0; place < inspector->start->count; place++)
    start[place] = place_constant(z3, instance->sketch, place, instance->start[place]);
  Term fits = with_places(inspector, inspector->fits_at_start, inspector->start, start);
  Term lesson;
  return !inspector->holes.world.gave_up &&
         smt_is(z3, holes_fill(&inspector->holes, instance, fits), true) &&
         find_breach(inspector, instance, &lesson) == ANSWER_NO;
}

typedef struct Search {
  const Z3 *z3;
  Inspector *inspector;
  Solver *solver;
  GPtrArray *wishes; // literals that are granted so far
  Instance *best;
  Instance trial;
  size_t setbacks;
} Search;

static bool read_model(Search *search) {
  const Holes *holes = &search->inspector->holes;
  const Sketch *sketch = holes->sketch;
  for (size_t choice = 0; choice < sketch->choices->len; choice++) {
    size_t pick = 0;
    while (pick + 1 < sketch_choice(sketch, choice)->count &&
           !solver_holds(search->solver, holes->flags[choice][pick]))
      pick++;
    search->trial.picks[choice] = pick;
  }
  for (size_t place = 0; place < sketch->place_count; place++) {
    Term value = solver_value(search->solver, search->inspector->start->slots[place]);
    int64_t *start = &search->trial.start[place];
    if (sketch_place_type(sketch, place) == TYPE_BOOL)
      *start = smt_is(search->z3, value, true);
    else if (!Z3_CALL(search->z3, get_numeral_int64, value, start))
      return false;
  }
  return true;
}

// Looks for an instance that grants the wishes, and makes it the best.
static bool solve(Search *search) {
  Answer answer = ANSWER_UNKNOWN;
  for (size_t i = 0; i < MAX_SAMPLES; i++) {
    answer = solver_is_possible(search->solver, search->wishes);
    if (answer != ANSWER_YES || !read_model(search))
      break;
    Term lesson = NULL;
    Answer breach = find_breach(search->inspector, &search->trial, &lesson);
    if (breach == ANSWER_NO) {
      Instance found = search->trial;
      search->trial = *search->best;
      *search->best = found;
      return true;
    }
    if (breach == ANSWER_UNKNOWN)
      break;
    solver_assert(search->solver, lesson);
  }
  search->setbacks += answer != ANSWER_NO;
  return false;
}

// Keeps the condition from now on, if some instance meets it.
static bool wish(Search *search, Term condition, bool holds_already) {
  if (!holds_already) {
    if (search->setbacks >= MAX_SETBACKS)
      return false;
    g_ptr_array_add(search->wishes, solver_name(search->solver, condition));
    bool granted = solve(search);
    g_ptr_array_set_size(search->wishes, 0);
    if (!granted)
      return false;
  }
  solver_assert(search->solver, condition);
  return true;
}

static void make_plain(Search *search) {
  const Holes *holes = &search->inspector->holes;
  const Sketch *sketch = holes->sketch;
  for (size_t choice = 0; choice < sketch->choices->len; choice++) {
    size_t pick = 0;
    while (!wish(search, holes_picks(holes, choice, pick), search->best->picks[choice] == pick))
      pick++;
  }
  for (size_t place = 0; place < sketch->place_count; place++) {
    size_t values = sketch_place_type(sketch, place) == TYPE_BOOL ? 2 : sketch->constants->len;
    for (size_t i = 0; i < values; i++) {
      int64_t value = g_array_index(sketch->constants, int64_t, i);
      Term equal = smt_equal(search->z3, search->inspector->start->slots[place],
                             place_constant(search->z3, sketch, place, value));
      if (wish(search, equal, search->best->start[place] == value))
        break;
    }
  }
}

static Term goal_term(World *world, const Store *start, Goal goal) {
  const Z3 *z3 = world->z3;
  Finish before = execute_version(world, VERSION_BEFORE, start);
  Finish after = execute_version(world, VERSION_AFTER, start);
  Term unwanted = before.is[COMPLETION_REQUIRE];
  if (goal != GOAL_ANY_RUN)
    unwanted = smt_or(z3, unwanted, smt_or(z3, before.is[COMPLETION_CUT], after.is[COMPLETION_CUT]));
  if (goal == GOAL_END || rule_assumes_termination(world->rule))
    unwanted = smt_or(z3, unwanted,
                      smt_or(z3, before.is[COMPLETION_ENDLESS], after.is[COMPLETION_ENDLESS]));
  Term wanted = goal == GOAL_DIFFERENCE ? finish_differs(world, before, after) : smt_bool(z3, true);
  return smt_and(z3, wanted, smt_not(z3, unwanted));
}

Instance *instance_find(const Z3 *z3, const Rule *rule, SketchSize size, Goal goal,
                        Budget *budget) {
  g_autoptr(Instance) best = instance_new(sketch_new(rule, size));
  if (best->sketch->choices->len > MAX_CHOICES)
    return NULL;
  g_autoptr(Inspector) inspector = inspector_new(z3, best->sketch);
  inspector->budget = budget;
  Holes *holes = &inspector->holes;
  Term reaches_goal = goal_term(&holes->world, inspector->start, goal);
  if (holes->world.gave_up)
    return NULL;
  g_autoptr(Solver) solver = solver_new(z3, SEARCH_EFFORT, budget);
  solver_assert(solver, inspector->fits_at_start);
  solver_assert(solver, with_places(inspector, inspector->fits_anywhere, inspector->anywhere,
                                    inspector->start->slots));
  solver_assert(solver, holes_are_tidy(holes));
  solver_assert(solver, reaches_goal);

  g_autoptr(GPtrArray) wishes = g_ptr_array_new();
  Instance trial = {best->sketch, g_new(size_t, best->sketch->choices->len),
                    g_new(int64_t, best->sketch->place_count)};
  Search search = {z3, inspector, solver, wishes, best, trial, 0};
  bool found = solve(&search);
  if (found && goal == GOAL_DIFFERENCE)
    make_plain(&search);
  g_free(search.trial.picks);
  g_free(search.trial.start);
  return found && inspector_accepts(inspector, best) ? g_steal_pointer(&best) : NULL;
}
