// One attempt to prove a rule.
#include "apps/refactor/attempt.h"

#include "apps/refactor/sketch.h"
#include "base/each.h"

enum { FEW_LOOPS = 2, MAX_ALIGNED_LOOPS = 6, MAX_SAMPLES = 40 };

struct Attempt {
  LoopInduction induction;
  LoopGroup *loops;
  Solver *solver;
  Term in_scope; // literals: %before meets its `require`s
  Term both_end;
  Term differ;
  Term faults; // %before does
  const char *obstacle;
};

static Semantics *semantics_of(Attempt *attempt) {
  return &attempt->induction.opaque.semantics;
}

static Attempt *begin(const Z3 *z3, const Rule *rule, Budget *budget) {
  Attempt *attempt = g_new0(Attempt, 1);
  opaque_init(&attempt->induction.opaque, z3, rule);
  semantics_of(attempt)->run_loop = induction_run_loop;
  attempt->solver = solver_new(z3, PURPOSE_PROOF, rule->nonlinear, budget);
  return attempt;
}

Attempt *attempt_new(const Z3 *z3, const Rule *rule, Alignment alignment, Budget *budget) {
  Attempt *attempt = begin(z3, rule, budget);
  Opaque *opaque = &attempt->induction.opaque;
  Semantics *semantics = &opaque->semantics;
  attempt->induction.alignment = alignment;
  attempt->induction.group = attempt->loops = loop_group_new();
  Store *start = opaque_store(opaque, NULL);
  opaque_assume(opaque, start, false);
  MergedState before = execute_version(semantics, VERSION_BEFORE, start);
  MergedState after = execute_version(semantics, VERSION_AFTER, start);

  Solver *solver = attempt->solver;
  Term endless = merged_either_is(z3, before, after, COMPLETION_ENDLESS);
  attempt->in_scope = solver_name(solver, smt_not(z3, before.is[COMPLETION_REQUIRE]));
  attempt->both_end = solver_name(solver, smt_not(z3, endless));
  // Nothing is known of how a run that was cut would have ended.
  Term cut = merged_either_is(z3, before, after, COMPLETION_CUT);
  attempt->differ = solver_name(solver, smt_or(z3, cut, merged_differs(semantics, before, after)));
  attempt->faults = solver_name(solver, before.is[COMPLETION_FAULT]);
  induction_prepare(opaque, attempt->loops, solver);
  opaque_assert_facts(opaque, solver);
  return attempt;
}

void attempt_free(Attempt *attempt) {
  if (!attempt)
    return;
  solver_free(attempt->solver);
  loop_group_free(attempt->loops);
  opaque_clear(&attempt->induction.opaque);
  g_free(attempt);
}

static bool can_rotate(const Rule *rule) {
  FOR_EACH (const Stmt, loop, rule->loops)
    if (loop_middle(loop) > 0)
      return true;
  return false;
}

bool attempt_is_cheap(const Rule *rule) {
  return rule->loops->len <= FEW_LOOPS;
}

bool attempt_alignment(const Rule *rule, size_t index, Alignment *alignment) {
  if (index > 0 && can_rotate(rule) && --index == 0) {
    *alignment = (Alignment){.rotate = true};
    return true;
  }
  size_t loops = MIN(rule->loops->len, MAX_ALIGNED_LOOPS);
  *alignment = (Alignment){.peel = index > 0};
  if (index < 2 || loops == 0)
    return index == 0 || loops > 0;
  index -= 2;
  alignment->loop = rule->loops->pdata[index % loops];
  alignment->peel = index < loops;
  alignment->two_rounds = !alignment->peel;
  return index < 2 * loops;
}

// `terminates` has no literal of its own; it sets *both_end.
static GPtrArray *literals_for(Attempt *attempt, const bool *assumed, bool *both_end) {
  const Rule *rule = semantics_of(attempt)->rule;
  GPtrArray *literals = g_ptr_array_new();
  *both_end = false;
  for (size_t i = 0; i < rule->assumptions->len; i++) {
    if (assumed[i] && rule_assumption(rule, i)->expr)
      g_ptr_array_add(literals, attempt->induction.opaque.assumed[i]);
    else if (assumed[i])
      *both_end = true;
  }
  return literals;
}

ProofProgress attempt_prove(Attempt *attempt, const bool *assumed) {
  static const char too_hard[] = "Z3 could not decide a step of the proof";
  attempt->obstacle = semantics_of(attempt)->gave_up;
  if (attempt->obstacle)
    return PROGRESS_NONE;
  bool both_end;
  g_autoptr(GPtrArray) literals = literals_for(attempt, assumed, &both_end);
  g_autoptr(GPtrArray) failure = g_ptr_array_new();
  g_ptr_array_add(failure, attempt->in_scope);
  g_ptr_array_add(failure, attempt->differ);
  if (both_end)
    g_ptr_array_add(failure, attempt->both_end);
  if (!induction_prove(attempt->loops, attempt->solver, literals, failure)) {
    attempt->obstacle = too_hard;
    return PROGRESS_NONE;
  }
  g_ptr_array_extend(literals, failure, NULL, NULL);
  if (!both_end && solver_is_possible(attempt->solver, literals) == ANSWER_NO)
    return PROGRESS_PROVED;
  g_ptr_array_add(literals, attempt->both_end);
  Answer can_differ = solver_is_possible(attempt->solver, literals);
  attempt->obstacle = can_differ == ANSWER_UNKNOWN ? too_hard : NULL;
  return can_differ != ANSWER_NO ? PROGRESS_NONE
         : both_end              ? PROGRESS_PROVED
                                 : PROGRESS_IF_BOTH_END;
}

const char *attempt_obstacle(const Attempt *attempt) {
  return attempt->obstacle;
}

void attempt_proved_hints(const Attempt *attempt, bool *proved) {
  induction_proved_hints(attempt->loops, proved);
}

static bool is_impossible(Attempt *attempt, const bool *assumed, Term literal) {
  bool both_end;
  g_autoptr(GPtrArray) literals = literals_for(attempt, assumed, &both_end);
  if (!semantics_of(attempt)->gave_up)
    g_ptr_array_add(literals, attempt->in_scope);
  if (literal)
    g_ptr_array_add(literals, literal);
  return solver_is_possible(attempt->solver, literals) == ANSWER_NO;
}

bool attempt_always_faults(Attempt *attempt, const bool *assumed) {
  return is_impossible(attempt, assumed, smt_not(semantics_of(attempt)->z3, attempt->faults));
}

void attempt_minimise(Attempt *attempt, bool *assumed, size_t first) {
  induction_narrow(attempt->loops);
  for (size_t i = first; i < semantics_of(attempt)->rule->assumptions->len; i++) {
    if (!assumed[i])
      continue;
    assumed[i] = false;
    if (attempt_prove(attempt, assumed) == PROGRESS_PROVED)
      induction_narrow(attempt->loops);
    else
      assumed[i] = true;
  }
}

// An assumption may be met in each state but not in all together, as when it makes an element
// depend on a variable that it may not read. So states that differ in one variable are tried.
static void assume_at_samples(Opaque *opaque, const Store *start) {
  Semantics *semantics = &opaque->semantics;
  size_t variables = semantics->rule->variables->len;
  g_autoptr(GArray) values = sketch_constants(semantics->rule);
  for (size_t i = 0; i < values->len * variables && i < MAX_SAMPLES; i++) {
    Store *sample = store_copy(semantics, start, start->count);
    for (size_t j = 0; j < variables; j++)
      sample->slots[j] = semantics_constant(
          semantics, rule_variable(semantics->rule, j)->type,
          j == i % variables ? g_array_index(values, int64_t, i / variables) : 0);
    opaque_assume(opaque, sample, true);
  }
}

Attempt *attempt_new_for_contradictions(const Z3 *z3, const Rule *rule, Budget *budget) {
  Attempt *attempt = begin(z3, rule, budget);
  Opaque *opaque = &attempt->induction.opaque;
  Store *start = opaque_store(opaque, NULL);
  opaque_assume(opaque, start, false);
  opaque_assume(opaque, start, true);
  assume_at_samples(opaque, start);
  opaque_assert_facts(opaque, attempt->solver);
  MergedState before = execute_version(&opaque->semantics, VERSION_BEFORE, start);
  attempt->in_scope = solver_name(attempt->solver, smt_not(z3, before.is[COMPLETION_REQUIRE]));
  return attempt;
}

bool attempt_is_contradictory(Attempt *attempt, const bool *assumed) {
  return is_impossible(attempt, assumed, NULL);
}

Region attempt_empty_sets(Attempt *attempt, const bool *assumed) {
  Semantics *semantics = semantics_of(attempt);
  Region empty = 0;
  for (size_t set = 0; set < semantics->rule->sets->len; set++) {
    Term has_member = smt_bool(semantics->z3, false);
    for (size_t place = 0; place < semantics->place_count; place++)
      has_member = smt_or(semantics->z3, has_member, semantics->is_member(semantics, set, place));
    if (is_impossible(attempt, assumed, solver_name(attempt->solver, has_member)))
      empty |= rule_bit(semantics->rule->variables->len + set);
  }
  return empty;
}
