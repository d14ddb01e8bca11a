// Decides whether an instance is one that the rule speaks of.
#include "apps/refactor/verifier.h"

#include "apps/refactor/holes.h"

struct InstanceVerifier {
  Holes holes;
  Budget *budget;
  Term fits_at_start; // the frames, and the assumptions about the start
  Term fits_anywhere; // the assumptions about elements
};

InstanceVerifier *verifier_new(const Z3 *z3, const Sketch *sketch, Budget *budget) {
  InstanceVerifier *verifier = g_new0(InstanceVerifier, 1);
  Holes *holes = &verifier->holes;
  holes_init(holes, z3, sketch);
  verifier->budget = budget;
  verifier->fits_at_start =
      smt_and(z3, holes_respect_frames(holes), holes_meet_assumptions(holes, holes->start, false));
  verifier->fits_anywhere = holes_meet_assumptions(holes, holes->start, true);
  return verifier;
}

void verifier_free(InstanceVerifier *verifier) {
  if (verifier)
    holes_clear(&verifier->holes);
  g_free(verifier);
}

static Term is_within(const InstanceVerifier *verifier, int64_t bound) {
  const Z3 *z3 = verifier->holes.semantics.z3;
  Term within = smt_bool(z3, true);
  for (size_t place = 0; place < verifier->holes.start->count; place++) {
    Term value = verifier->holes.start->slots[place];
    if (sketch_place_type(verifier->holes.sketch, place) == TYPE_INT)
      within = smt_and(z3, within,
                       smt_and(z3, smt_less(z3, smt_int(z3, -bound), value),
                               smt_less(z3, value, smt_int(z3, bound))));
  }
  return within;
}

Answer verifier_find_breach(InstanceVerifier *verifier, const Instance *instance, int64_t *state) {
  static const int64_t bounds[] = {2, 4, 16};
  const Z3 *z3 = verifier->holes.semantics.z3;
  if (verifier->holes.semantics.gave_up)
    return ANSWER_UNKNOWN;
  Term fits = holes_fill(&verifier->holes, instance, verifier->fits_anywhere);
  if (smt_is(z3, fits, true))
    return ANSWER_NO;
  g_autoptr(Solver) solver =
      solver_new(z3, PURPOSE_SEARCH, instance->sketch->rule->nonlinear, verifier->budget);
  solver_assert(solver, smt_not(z3, fits));
  Answer answer = solver_is_possible(solver, NULL);
  g_autoptr(GPtrArray) small = g_ptr_array_new();
  g_ptr_array_set_size(small, 1);
  for (size_t i = 0; i < G_N_ELEMENTS(bounds) && answer == ANSWER_YES; i++) {
    small->pdata[0] = solver_name(solver, is_within(verifier, bounds[i]));
    if (solver_is_possible(solver, small) == ANSWER_YES)
      break;
  }
  for (size_t place = 0; place < verifier->holes.start->count && answer == ANSWER_YES; place++)
    if (!solver_number(solver, verifier->holes.start->slots[place], &state[place]))
      answer = ANSWER_UNKNOWN;
  return answer;
}

bool verifier_accepts(InstanceVerifier *verifier, const Instance *instance) {
  Holes *holes = &verifier->holes;
  const Z3 *z3 = holes->semantics.z3;
  const Store *start = holes_store(holes, instance->start);
  Term fits = smt_substitute(z3, verifier->fits_at_start, start->count,
                             verifier->holes.start->slots, start->slots);
  g_autofree int64_t *state = g_new(int64_t, start->count);
  return smt_is(z3, holes_fill(holes, instance, fits), true) &&
         verifier_find_breach(verifier, instance, state) == ANSWER_NO;
}
