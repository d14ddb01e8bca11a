// Decides whether an instance is one that the rule speaks of.
#include "apps/refactor/inspector.h"

#include "apps/refactor/holes.h"

struct Inspector {
  Holes holes;
  Budget *budget;
  Store *state;
  Term fits_at_start; // the frames, and the assumptions about the start
  Term fits_anywhere; // the assumptions about elements
};

Inspector *inspector_new(const Z3 *z3, const Sketch *sketch, Budget *budget) {
  Inspector *inspector = g_new0(Inspector, 1);
  Holes *holes = &inspector->holes;
  holes_init(holes, z3, sketch);
  inspector->budget = budget;
  inspector->state = store_fresh(&holes->semantics, smt_int_sort(z3));
  inspector->fits_at_start = smt_and(z3, holes_respect_frames(holes),
                                     holes_meet_assumptions(holes, inspector->state, false));
  inspector->fits_anywhere = holes_meet_assumptions(holes, inspector->state, true);
  return inspector;
}

void inspector_free(Inspector *inspector) {
  if (inspector)
    holes_clear(&inspector->holes);
  g_free(inspector);
}

static Term is_within(const Inspector *inspector, int64_t bound) {
  const Z3 *z3 = inspector->holes.semantics.z3;
  Term within = smt_bool(z3, true);
  for (size_t place = 0; place < inspector->state->count; place++) {
    Term value = inspector->state->slots[place];
    if (sketch_place_type(inspector->holes.sketch, place) == TYPE_INT)
      within = smt_and(z3, within,
                       smt_and(z3, smt_less(z3, smt_int(z3, -bound), value),
                               smt_less(z3, value, smt_int(z3, bound))));
  }
  return within;
}

Answer inspector_find_breach(Inspector *inspector, const Instance *instance, int64_t *state) {
  static const int64_t bounds[] = {2, 4, 16};
  const Z3 *z3 = inspector->holes.semantics.z3;
  if (inspector->holes.semantics.gave_up)
    return ANSWER_UNKNOWN;
  Term fits = holes_fill(&inspector->holes, instance, inspector->fits_anywhere);
  if (smt_is(z3, fits, true))
    return ANSWER_NO;
  g_autoptr(Solver) solver =
      solver_new(z3, PURPOSE_SEARCH, instance->sketch->rule->nonlinear, inspector->budget);
  solver_assert(solver, smt_not(z3, fits));
  Answer answer = solver_is_possible(solver, NULL);
  g_autoptr(GPtrArray) small = g_ptr_array_new();
  g_ptr_array_set_size(small, 1);
  for (size_t i = 0; i < G_N_ELEMENTS(bounds) && answer == ANSWER_YES; i++) {
    small->pdata[0] = solver_name(solver, is_within(inspector, bounds[i]));
    if (solver_is_possible(solver, small) == ANSWER_YES)
      break;
  }
  for (size_t place = 0; place < inspector->state->count && answer == ANSWER_YES; place++)
    if (!solver_number(solver, inspector->state->slots[place], &state[place]))
      answer = ANSWER_UNKNOWN;
  return answer;
}

bool inspector_accepts(Inspector *inspector, const Instance *instance) {
  Holes *holes = &inspector->holes;
  const Z3 *z3 = holes->semantics.z3;
  const Store *start = holes_store(holes, instance->start);
  Term fits = smt_substitute(z3, inspector->fits_at_start, start->count, inspector->state->slots,
                             start->slots);
  g_autofree int64_t *state = g_new(int64_t, start->count);
  return smt_is(z3, holes_fill(holes, instance, fits), true) &&
         inspector_find_breach(inspector, instance, state) == ANSWER_NO;
}
