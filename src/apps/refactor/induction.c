// Proves facts about loops by one induction over the rounds of all of them.
#include "apps/refactor/induction.h"

#include "apps/refactor/guesses.h"
#include "base/each.h"

typedef enum InductionPhase { PHASE_BASE, PHASE_STEP } InductionPhase;
enum { PHASE_COUNT = 2 };

// A guess, with the literals by which questions to the solver refer to it.
typedef struct CandidateInvariant {
  Term kept;
  Term dropped;
  Term holds[PHASE_COUNT];
  Term fact; // switches on its truth in the final states
  size_t hint;
  size_t first_pass; // in which it is tried; NO_INDEX for never
  size_t proved_in;  // the pass, or NO_INDEX
  bool alive;        // in this pass
  bool lost;         // it has failed, and will get no other chance
} CandidateInvariant;

struct LoopGroup {
  GArray *loops;      // RuleLoop
  GArray *candidates; // CandidateInvariant
  Term hypothesis;    // switches on the truth of the kept guesses after some rounds
  Term some_fails[PHASE_COUNT];
  LoopGroup *inner; // or NULL
  size_t passes;    // that the last proof took
  bool narrowed;    // each guess is tried in one pass only: the one that proved it before
  bool resumed;     // the next proof has weaker premises than the last, so what failed stays failed
};

static void loop_clear(RuleLoop *loop) {
  g_ptr_array_unref(loop->names.names);
}

LoopGroup *loop_group_new(void) {
  LoopGroup *group = g_new0(LoopGroup, 1);
  group->loops = g_array_new(false, false, sizeof(RuleLoop));
  g_array_set_clear_func(group->loops, (GDestroyNotify)loop_clear);
  group->candidates = g_array_new(false, false, sizeof(CandidateInvariant));
  return group;
}

void loop_group_free(LoopGroup *group) {
  if (!group)
    return;
  loop_group_free(group->inner);
  g_array_unref(group->loops);
  g_array_unref(group->candidates);
  g_free(group);
}

// Executing loops

static MergedState any_state(LoopInduction *induction, const Store *like) {
  Opaque *opaque = &induction->opaque;
  const Z3 *z3 = opaque->semantics.z3;
  MergedState merged = {.store = opaque_store(opaque, like)};
  Term flags[COMPLETION_COUNT - 1];
  // A loop itself takes a continue, and only a rotation cuts a run.
  for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
    bool never = i == COMPLETION_CONTINUE || (i == COMPLETION_CUT && !induction->alignment.rotate);
    flags[i] = never ? smt_bool(z3, false) : smt_fresh_bool(z3);
  }
  opaque_choose(z3, flags, merged.is, COMPLETION_COUNT);
  return merged;
}

static bool is_rotated(const LoopInduction *induction, const Stmt *stmt) {
  return induction->alignment.rotate && loop_middle(stmt) > 0;
}

static MergedState one_round(const LoopInduction *induction, const Executor *executor,
                             const Stmt *stmt, MergedState from) {
  if (!is_rotated(induction, stmt))
    return execute_segment(executor, stmt, SEGMENT_ROUND, from);
  return execute_segment(executor, stmt, SEGMENT_HEAD,
                         execute_segment(executor, stmt, SEGMENT_TAIL, from));
}

static MergedState round_in(LoopInduction *induction, LoopGroup *group, const Executor *executor,
                            const Stmt *stmt, MergedState from) {
  LoopGroup *outer = induction->group;
  UseContext use_context = induction->opaque.use_context;
  induction->group = group;
  induction->opaque.use_context = group ? USED_SOME_ROUND : USED_LAST_ROUND;
  MergedState merged = one_round(induction, executor, stmt, from);
  induction->group = outer;
  induction->opaque.use_context = use_context;
  return merged;
}

// A loop that has ended did so in some round; one that is endless survives its next round too.
static MergedState final_state(LoopInduction *induction, const Executor *executor, const Stmt *stmt,
                               MergedState start) {
  Semantics *semantics = &induction->opaque.semantics;
  MergedState final = any_state(induction, start.store);
  if (induction->group) {
    MergedState last = merged_as(semantics, final.store, COMPLETION_RUNNING);
    MergedState later = round_in(induction, NULL, executor, stmt, last);
    final = merged_select(semantics, later.is[COMPLETION_RUNNING], last, later);
  }
  return merged_select(semantics, start.is[COMPLETION_RUNNING], final, start);
}

MergedState induction_run_loop(Semantics *semantics, Executor *executor, const Stmt *stmt,
                               MergedState start) {
  LoopInduction *induction = (LoopInduction *)semantics;
  const Alignment *alignment = &induction->alignment;
  LoopGroup *group = induction->group;
  bool aligned = !alignment->loop || alignment->loop == stmt;
  if (is_rotated(induction, stmt))
    start = execute_segment(executor, stmt, SEGMENT_HEAD, start);
  if (aligned && alignment->peel)
    start = one_round(induction, executor, stmt, start);
  MergedState final = final_state(induction, executor, stmt, start);
  if (group) {
    group->inner = group->inner ? group->inner : loop_group_new();
    MergedState some = any_state(induction, start.store);
    MergedState next = round_in(induction, group->inner, executor, stmt, some);
    if (aligned && alignment->two_rounds)
      next = round_in(induction, group->inner, executor, stmt, next);
    RuleLoop loop = {
        .stmt = stmt,
        .version = executor->version,
        .names = {g_ptr_array_copy(executor->names.names, NULL, NULL), executor->names.frame},
        .reached = smt_and(semantics->z3, executor->context, executor->now->reached),
        .entry = executor->now,
        .at = {start, some, next, final}};
    g_array_append_val(group->loops, loop);
  }
  merged_rename(semantics, &final, COMPLETION_RUNNING, COMPLETION_ENDLESS);
  return final;
}

// Proving

static CandidateInvariant *candidate_at(const LoopGroup *group, size_t index) {
  return &g_array_index(group->candidates, CandidateInvariant, index);
}

// What is assumed of a guess goes to the facts, which hold of all locations. What must be shown
// goes to the solver as it is: about one location, of which nothing special is known.
static void add_candidate(Opaque *opaque, LoopGroup *group, const Guess *guess, Solver *solver) {
  const Z3 *z3 = opaque->semantics.z3;
  CandidateInvariant candidate = {.kept = smt_fresh_bool(z3),
                                  .holds = {solver_name(solver, guess->at[LOOP_START]),
                                            solver_name(solver, guess->at[LOOP_NEXT])},
                                  .fact = smt_fresh_bool(z3),
                                  .hint = guess->hint,
                                  .proved_in = NO_INDEX};
  candidate.dropped = smt_not(z3, candidate.kept);
  Term supposed = smt_and(z3, group->hypothesis, candidate.kept);
  g_ptr_array_add(opaque->facts, smt_implies(z3, supposed, guess->at[LOOP_SOME]));
  g_ptr_array_add(opaque->facts, smt_implies(z3, candidate.fact, guess->at[LOOP_FINAL]));
  g_array_append_val(group->candidates, candidate);
}

void induction_prepare(Opaque *opaque, LoopGroup *group, Solver *solver) {
  const Z3 *z3 = opaque->semantics.z3;
  for (; group && !opaque->semantics.gave_up; group = group->inner) {
    group->hypothesis = smt_fresh_bool(z3);
    g_autoptr(GArray) guesses = guess_invariants(&opaque->semantics, group->loops);
    FOR_EACH_VALUE (const Guess, guess, guesses)
      add_candidate(opaque, group, guess, solver);
    for (size_t phase = 0; phase < PHASE_COUNT; phase++) {
      g_autoptr(GPtrArray) failures = g_ptr_array_new();
      FOR_EACH_VALUE (const CandidateInvariant, candidate, group->candidates)
        g_ptr_array_add(failures,
                        smt_and(z3, candidate->kept, smt_not(z3, candidate->holds[phase])));
      group->some_fails[phase] = solver_name(solver, smt_any(z3, failures));
    }
  }
}

static GPtrArray *copy_literals(const GPtrArray *literals) {
  return g_ptr_array_copy((GPtrArray *)literals, NULL, NULL);
}

// Whether a guess that is alive can fail in this phase. The step may use what the hypothesis
// lets us prove about inner loops.
static Answer find_failure(LoopGroup *group, Solver *solver, const GPtrArray *given,
                           InductionPhase phase) {
  g_autoptr(GPtrArray) literals = copy_literals(given);
  FOR_EACH_VALUE (const CandidateInvariant, candidate, group->candidates)
    g_ptr_array_add(literals, candidate->alive ? candidate->kept : candidate->dropped);
  if (phase == PHASE_STEP) {
    g_ptr_array_add(literals, group->hypothesis);
    if (!induction_prove(group->inner, solver, literals, NULL))
      return ANSWER_UNKNOWN;
  }
  g_ptr_array_add(literals, group->some_fails[phase]);
  return solver_is_possible(solver, literals);
}

// Whether the goal follows from what is proved and, if `hoping`, from what may yet be.
static bool reaches(const LoopGroup *group, Solver *solver, const GPtrArray *given,
                    const GPtrArray *failure, bool hoping) {
  g_autoptr(GPtrArray) literals = copy_literals(given);
  g_ptr_array_extend(literals, (GPtrArray *)failure, NULL, NULL);
  for (size_t i = 0; hoping && i < group->candidates->len; i++)
    if (!candidate_at(group, i)->lost)
      g_ptr_array_add(literals, candidate_at(group, i)->fact);
  return solver_is_possible(solver, literals) == ANSWER_NO;
}

static bool drop_failures(LoopGroup *group, Solver *solver, const GPtrArray *given,
                          const GPtrArray *failure, InductionPhase phase) {
  Answer answer;
  if (group->inner)
    group->inner->resumed = false;
  while ((answer = find_failure(group, solver, given, phase)) == ANSWER_YES) {
    if (group->inner)
      group->inner->resumed = true;
    bool dropped = false;
    FOR_EACH_VALUE (CandidateInvariant, candidate, group->candidates) {
      if (candidate->alive && !solver_holds(solver, candidate->holds[phase])) {
        candidate->alive = false;
        candidate->lost = group->narrowed;
        dropped = true;
      }
    }
    if (!dropped || (group->narrowed && failure && !reaches(group, solver, given, failure, true)))
      return false;
  }
  return answer == ANSWER_NO;
}

static bool has_loops_in_turn(const LoopGroup *group) {
  const RuleLoop *loops = (const RuleLoop *)group->loops->data;
  for (size_t i = 1; i < group->loops->len; i++)
    if (loops[i].version == loops[i - 1].version)
      return true;
  return false;
}

// Makes facts of the guesses that are still alive. Returns whether any is new.
static bool record_proved(LoopGroup *group, GPtrArray *literals, size_t pass) {
  bool grew = false;
  FOR_EACH_VALUE (CandidateInvariant, candidate, group->candidates) {
    if (candidate->alive && candidate->proved_in == NO_INDEX) {
      candidate->proved_in = pass;
      g_ptr_array_add(literals, candidate->fact);
      grew = true;
    }
  }
  return grew;
}

// A loop starts from the final state of the one before it, so new facts may enable further ones.
bool induction_prove(LoopGroup *group, Solver *solver, GPtrArray *literals,
                     const GPtrArray *failure) {
  if (!group || group->loops->len == 0)
    return true;
  FOR_EACH_VALUE (CandidateInvariant, candidate, group->candidates) {
    candidate->lost =
        candidate->first_pass == NO_INDEX || (group->resumed && candidate->proved_in == NO_INDEX);
    candidate->proved_in = NO_INDEX;
  }
  if (group->narrowed && failure && !reaches(group, solver, literals, failure, true))
    return false;
  for (size_t pass = 0;; pass++) {
    FOR_EACH_VALUE (CandidateInvariant, candidate, group->candidates)
      candidate->alive = !candidate->lost && candidate->first_pass <= pass;
    if (!drop_failures(group, solver, literals, failure, PHASE_BASE) ||
        !drop_failures(group, solver, literals, failure, PHASE_STEP))
      return false;
    bool grew = record_proved(group, literals, pass);
    if (!group->narrowed)
      group->passes = pass + 1;
    bool may_grow = group->narrowed ? pass + 1 < group->passes : grew && has_loops_in_turn(group);
    if (!may_grow || (failure && reaches(group, solver, literals, failure, false)))
      return true;
  }
}

void induction_narrow(LoopGroup *group) {
  for (; group; group = group->inner) {
    group->narrowed = true;
    FOR_EACH_VALUE (CandidateInvariant, candidate, group->candidates)
      candidate->first_pass = candidate->proved_in;
  }
}

void induction_proved_hints(const LoopGroup *group, bool *proved) {
  for (; group; group = group->inner)
    FOR_EACH_VALUE (const CandidateInvariant, candidate, group->candidates)
      if (candidate->proved_in != NO_INDEX && candidate->hint != NO_INDEX)
        proved[candidate->hint] = true;
}
