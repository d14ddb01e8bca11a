// Compares the behaviours of the two sides, then follows them through later calls.
//
// After the threads, a client that has seen some results knows only a set of states that Super may
// be in. Each further call narrows that set to the states that answer as Sub did. If none is left,
// Sub has an outcome that Super cannot have.
#include "run/race.h"

#include "base/each.h"
#include "run/thread_nodes.h"

enum { MAX_SUFFIX_STATES = 2000 };

void race_free(Race *race) {
  if (!race)
    return;
  scenario_free(race->scenario);
  g_array_unref(race->schedule);
  g_free(race);
}

const char *race_reason(const Race *race) {
  static const char *const reasons[] = {
      [FAILURE_NONE] = "result",       [FAILURE_FAULT] = "fault",     [FAILURE_REQUIRE] = "require",
      [FAILURE_DEADLOCK] = "deadlock", [FAILURE_ENDLESS] = "endless",
  };
  return race->throws ? "exception" : reasons[race->failure];
}

RaceChecker *race_checker_new(const SubtypeProblem *problem, Oracle oracle, uint64_t work,
                              Budget *budget) {
  RaceChecker *checker = g_new(RaceChecker, 1);
  *checker = (RaceChecker){
      .pair = pair_new(problem),
      .interleaver = interleaver_new(work, budget),
      .domain = domain_new(problem, 2, 0),
      .methods = g_ptr_array_new(),
      .later_methods = g_ptr_array_new(),
      .seen = fingerprint_set_new(),
  };
  checker->pair->oracle = oracle;
  g_array_set_size(checker->domain->ints, 3);
  FOR_EACH (Operation, operation, problem->interface->methods) {
    if (scenario_allows(operation, false))
      g_ptr_array_add(checker->methods, operation);
    if (scenario_allows(operation, true))
      g_ptr_array_add(checker->later_methods, operation);
  }
  return checker;
}

void race_checker_free(RaceChecker *checker) {
  if (!checker)
    return;
  pair_free(checker->pair);
  interleaver_free(checker->interleaver);
  domain_free(checker->domain);
  g_ptr_array_unref(checker->methods);
  g_ptr_array_unref(checker->later_methods);
  fingerprint_set_free(checker->seen);
  g_free(checker);
}

bool race_checker_run_prefix(RaceChecker *checker, const GArray *prefix) {
  Step step;
  pair_reset(checker->pair);
  for (size_t i = 0; i < prefix->len; i++)
    if (pair_call(checker->pair, sequence_at(prefix, i), &step) != JUDGEMENT_AGREED)
      return false;
  return checker->pair->state->phase != PHASE_DETACHED;
}

// A state of Sub after the threads and some calls, with the states of Super that look the same.
typedef struct SuffixState {
  World *sub;
  GPtrArray *supers; // World
  const FinalState *final_state;
  GArray *suffix; // Call
} SuffixState;

static SuffixState *suffix_state_new(const World *sub, const FinalState *final_state,
                                     const GArray *suffix) {
  SuffixState *state = g_new(SuffixState, 1);
  *state =
      (SuffixState){world_copy(sub), g_ptr_array_new_with_free_func((GDestroyNotify)world_free),
                    final_state, suffix ? sequence_copy(suffix) : sequence_new()};
  return state;
}

static void suffix_state_free(SuffixState *state) {
  world_free(state->sub);
  g_ptr_array_unref(state->supers);
  g_array_unref(state->suffix);
  g_free(state);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SuffixState, suffix_state_free)

typedef struct RaceCheck {
  RaceChecker *checker;
  const Scenario *scenario;
  TestSide sides[SIDE_COUNT];
  bool is_open; // any suffix, rather than the scenario's
  size_t depth;
  GPtrArray *queue; // SuffixState
  const Behaviour *super;
  Race *race;
} RaceCheck;

static void note_race(RaceCheck *check, const GArray *schedule, const GArray *suffix,
                      Failure failure, bool throws) {
  Oracle oracle = failure != FAILURE_NONE || throws ? ORACLE_CRASH : ORACLE_OUTPUT;
  if (check->race || !(check->checker->pair->oracle & oracle))
    return;
  check->race = g_new(Race, 1);
  *check->race = (Race){check->checker->pair->problem,
                        scenario_copy(check->scenario),
                        g_array_copy((GArray *)schedule),
                        failure,
                        throws,
                        oracle,
                        check->checker->pair->oracle};
  g_array_set_size(check->race->scenario->suffix, 0);
  if (suffix)
    g_array_append_vals(check->race->scenario->suffix, suffix->data, suffix->len);
}

// Whether these states have not been followed before, with as many calls left.
static bool is_unseen(const RaceCheck *check, const SuffixState *state) {
  Fingerprint print = world_canonicalize(&check->sides[SIDE_SUB], state->sub);
  fingerprint_add(&print, check->depth - state->suffix->len);
  for (size_t i = 0; i < state->supers->len; i++) {
    Fingerprint super = world_canonicalize(&check->sides[SIDE_SUPER], state->supers->pdata[i]);
    print.low += super.low; // a sum, because the order does not matter
    print.high += super.high;
  }
  return fingerprint_set_add(check->checker->seen, print, NULL);
}

// Takes the state over.
static void enqueue(RaceCheck *check, SuffixState *state) {
  if (state->suffix->len < check->depth && (!check->is_open || is_unseen(check, state)))
    g_ptr_array_add(check->queue, state);
  else
    suffix_state_free(state);
}

static bool has_ended(Status status) {
  return status == STATUS_RETURNED || status == STATUS_THREW;
}

static const FinalState *final_state_at(const Behaviour *behaviour, size_t index) {
  return &g_array_index(behaviour->final_states, FinalState, index);
}

// Whether these calls can fail on Super after some schedule, whatever its results.
static bool super_can_fail(const RaceCheck *check, const GArray *suffix) {
  for (size_t i = 0; i < check->super->final_states->len; i++) {
    g_autoptr(World) world = world_copy(final_state_at(check->super, i)->world);
    for (size_t c = 0; c < suffix->len; c++)
      if (!has_ended(world_call(&check->sides[SIDE_SUPER], world, sequence_at(suffix, c)).status))
        return true;
  }
  return false;
}

static void try_later_call(RaceCheck *check, const SuffixState *before, const Call *call) {
  g_autoptr(SuffixState) after = suffix_state_new(before->sub, before->final_state, before->suffix);
  g_array_append_vals(after->suffix, call, 1);
  CallEnd ending = world_call(&check->sides[SIDE_SUB], after->sub, call);
  Observation seen = observation_of(&ending, call->operation->method[SIDE_SUB]->result);
  bool super_throws = false;
  for (size_t i = 0; i < before->supers->len; i++) {
    g_autoptr(World) super = world_copy(before->supers->pdata[i]);
    check->checker->pair->work += 150;
    ending = world_call(&check->sides[SIDE_SUPER], super, call);
    if (!has_ended(ending.status))
      return;
    super_throws |= ending.status == STATUS_THREW;
    Observation expected = observation_of(&ending, call->operation->method[SIDE_SUPER]->result);
    if (expected.status == seen.status && expected.value == seen.value)
      g_ptr_array_add(after->supers, g_steal_pointer(&super));
  }
  Failure failure = seen.status == STATUS_FAULTED   ? FAILURE_FAULT
                    : seen.status == STATUS_REQUIRE ? FAILURE_REQUIRE
                    : seen.status == STATUS_ENDLESS ? FAILURE_ENDLESS
                                                    : FAILURE_NONE;
  if (after->supers->len > 0)
    enqueue(check, g_steal_pointer(&after));
  else if ((has_ended(seen.status) || failure != FAILURE_NONE) &&
           !super_can_fail(check, after->suffix))
    note_race(check, after->final_state->schedule, after->suffix, failure,
              seen.status == STATUS_THREW && !super_throws);
}

static void try_later_calls(RaceCheck *check, const PairState *start) {
  const RaceChecker *checker = check->checker;
  g_autoptr(GArray) calls = sequence_new();
  if (check->is_open && check->queue->len > 0) {
    pair_state_assign(checker->pair->state, start);
    domain_list_calls(checker->domain, checker->pair, checker->later_methods, calls);
  }
  for (size_t i = 0; i < check->queue->len && i < MAX_SUFFIX_STATES && !check->race; i++) {
    const SuffixState *state = check->queue->pdata[i];
    if (!check->is_open)
      try_later_call(check, state, sequence_at(check->scenario->suffix, state->suffix->len));
    for (size_t c = 0; c < calls->len && !check->race; c++)
      try_later_call(check, state, sequence_at(calls, c));
  }
}

// Whether some call of the threads threw, although it never does on Super.
static bool throws_anew(const Scenario *scenario, const World *sub, const Behaviour *super) {
  for (size_t thread = 0; thread < scenario->thread_count; thread++)
    for (size_t call = 0; call < scenario->threads[thread]->len; call++) {
      bool is_new = sub->observations[thread][call].status == STATUS_THREW;
      for (size_t i = 0; is_new && i < super->final_states->len; i++)
        is_new = final_state_at(super, i)->world->observations[thread][call].status != STATUS_THREW;
      if (is_new)
        return true;
    }
  return false;
}

static bool has_final_state(const Behaviour *behaviour, const FinalState *final_state) {
  for (size_t i = 0; i < behaviour->final_states->len; i++)
    if (fingerprint_equal(final_state_at(behaviour, i)->state, final_state->state) &&
        fingerprint_equal(final_state_at(behaviour, i)->observed, final_state->observed))
      return true;
  return false;
}

// Where the calls of the threads leave Sub as some order of them would, what follows is a
// sequential test. Generated tests leave those to the sequential search, which goes much further.
static void compare_final_states(RaceCheck *check, const PairState *start, const Behaviour *super,
                                 const Behaviour *sub) {
  g_autoptr(Behaviour) serial =
      check->is_open ? interleave(check->checker->interleaver, &check->sides[SIDE_SUB], start,
                                  GRANULARITY_CALLS, false)
                     : NULL;
  for (size_t i = 0; i < sub->final_states->len && !check->race; i++) {
    const FinalState *final_state = final_state_at(sub, i);
    if (serial && has_final_state(serial, final_state))
      continue;
    g_autoptr(SuffixState) state = suffix_state_new(final_state->world, final_state, NULL);
    for (size_t s = 0; s < super->final_states->len; s++)
      if (fingerprint_equal(final_state_at(super, s)->observed, final_state->observed))
        g_ptr_array_add(state->supers, world_copy(final_state_at(super, s)->world));
    if (state->supers->len > 0)
      enqueue(check, g_steal_pointer(&state));
    else
      note_race(check, final_state->schedule, NULL, FAILURE_NONE,
                throws_anew(check->scenario, final_state->world, super));
  }
  try_later_calls(check, start);
}

static RaceStatus judge(RaceChecker *checker, const Scenario *scenario, const PairState *start,
                        bool is_open, size_t depth, Race **race) {
  Pair *pair = checker->pair;
  if (!thread_nodes_stay(pair, scenario, start))
    return RACE_STRAY_NODE;
  g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func((GDestroyNotify)suffix_state_free);
  RaceCheck check = {checker, scenario, {{pair, scenario, SIDE_SUPER}, {pair, scenario, SIDE_SUB}},
                     is_open, depth,    queue,
                     NULL,    NULL};
  g_autoptr(Behaviour) super =
      interleave(checker->interleaver, &check.sides[SIDE_SUPER], start, GRANULARITY_REDUCED, true);
  check.super = super;
  checker->states += super->states;
  if (super->failure != FAILURE_NONE || !super->is_complete)
    return super->failure != FAILURE_NONE ? RACE_EXCUSED : RACE_INCOMPLETE;
  g_autoptr(Behaviour) sub = interleave(checker->interleaver, &check.sides[SIDE_SUB], start,
                                        GRANULARITY_REDUCED, pair->oracle & ORACLE_CRASH);
  checker->states += sub->states;
  if (sub->failure != FAILURE_NONE)
    note_race(&check, sub->failing_schedule, NULL, sub->failure, false);
  if (!check.race)
    compare_final_states(&check, start, super, sub);
  *race = check.race;
  if (check.race)
    return RACE_FOUND;
  return sub->is_complete && queue->len <= MAX_SUFFIX_STATES ? RACE_NONE : RACE_INCOMPLETE;
}

RaceStatus race_checker_judge(RaceChecker *checker, const Scenario *scenario, Race **race) {
  if (!race_checker_run_prefix(checker, scenario->prefix))
    return RACE_EXCUSED;
  g_autoptr(PairState) start = pair_state_copy(checker->pair->state);
  return judge(checker, scenario, start, false, scenario->suffix->len, race);
}

RaceStatus race_checker_judge_open(RaceChecker *checker, const Scenario *scenario,
                                   const PairState *start, size_t depth, Race **race) {
  return judge(checker, scenario, start, true, depth, race);
}
