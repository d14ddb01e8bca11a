// Compares the behaviours of the two sides, then follows them through later calls.
//
// After the threads, a client that has seen some results knows only a set of states that Super may
// be in. Each further call narrows that set to the states that answer as Sub did. If none is left,
// Sub has an outcome that Super cannot have.
#include "run/race.h"

#include "base/each.h"
#include "run/thread_nodes.h"

enum { MAX_SUSPECTS = 2000 };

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

Referee *referee_new(const SubtypeProblem *problem, Oracle oracle, uint64_t work, Budget *budget) {
  Referee *referee = g_new(Referee, 1);
  *referee = (Referee){
      .pair = pair_new(problem),
      .interleaver = interleaver_new(work, budget),
      .domain = domain_new(problem, 2, 0),
      .methods = g_ptr_array_new(),
      .later_methods = g_ptr_array_new(),
      .seen = fingerprint_set_new(),
  };
  referee->pair->oracle = oracle;
  g_array_set_size(referee->domain->ints, 3);
  FOR_EACH (Operation, operation, problem->interface->methods) {
    if (scenario_allows(operation, false))
      g_ptr_array_add(referee->methods, operation);
    if (scenario_allows(operation, true))
      g_ptr_array_add(referee->later_methods, operation);
  }
  return referee;
}

void referee_free(Referee *referee) {
  if (!referee)
    return;
  pair_free(referee->pair);
  interleaver_free(referee->interleaver);
  domain_free(referee->domain);
  g_ptr_array_unref(referee->methods);
  g_ptr_array_unref(referee->later_methods);
  fingerprint_set_free(referee->seen);
  g_free(referee);
}

bool referee_run_prefix(Referee *referee, const GArray *prefix) {
  Step step;
  pair_reset(referee->pair);
  for (size_t i = 0; i < prefix->len; i++)
    if (pair_call(referee->pair, sequence_at(prefix, i), &step) != JUDGEMENT_AGREED)
      return false;
  return referee->pair->state->phase != PHASE_DETACHED;
}

// A state of Sub after the threads and some calls, with the states of Super that look the same.
typedef struct Suspect {
  World *sub;
  GPtrArray *supers; // World
  const Finale *finale;
  GArray *suffix; // Call
} Suspect;

static Suspect *suspect_new(const World *sub, const Finale *finale, const GArray *suffix) {
  Suspect *suspect = g_new(Suspect, 1);
  *suspect = (Suspect){world_copy(sub), g_ptr_array_new_with_free_func((GDestroyNotify)world_free),
                       finale, suffix ? sequence_copy(suffix) : sequence_new()};
  return suspect;
}

static void suspect_free(Suspect *suspect) {
  world_free(suspect->sub);
  g_ptr_array_unref(suspect->supers);
  g_array_unref(suspect->suffix);
  g_free(suspect);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suspect, suspect_free)

typedef struct RaceTrial {
  Referee *referee;
  const Scenario *scenario;
  TestStage stages[SIDE_COUNT];
  bool is_open; // any suffix, rather than the scenario's
  size_t depth;
  GPtrArray *suspects; // Suspect
  const Behaviour *super;
  Race *race;
} RaceTrial;

static void convict(RaceTrial *trial, const GArray *schedule, const GArray *suffix, Failure failure,
                    bool throws) {
  Oracle oracle = failure != FAILURE_NONE || throws ? ORACLE_CRASH : ORACLE_OUTPUT;
  if (trial->race || !(trial->referee->pair->oracle & oracle))
    return;
  trial->race = g_new(Race, 1);
  *trial->race = (Race){trial->referee->pair->problem,
                        scenario_copy(trial->scenario),
                        g_array_copy((GArray *)schedule),
                        failure,
                        throws,
                        oracle,
                        trial->referee->pair->oracle};
  g_array_set_size(trial->race->scenario->suffix, 0);
  if (suffix)
    g_array_append_vals(trial->race->scenario->suffix, suffix->data, suffix->len);
}

// Whether the suspect has not been followed before, with as many calls left.
static bool is_new_suspect(const RaceTrial *trial, const Suspect *suspect) {
  Fingerprint print = world_canonicalize(&trial->stages[SIDE_SUB], suspect->sub);
  fingerprint_add(&print, trial->depth - suspect->suffix->len);
  for (size_t i = 0; i < suspect->supers->len; i++) {
    Fingerprint super = world_canonicalize(&trial->stages[SIDE_SUPER], suspect->supers->pdata[i]);
    print.low += super.low; // a sum, because the order does not matter
    print.high += super.high;
  }
  return fingerprint_set_add(trial->referee->seen, print, NULL);
}

// Takes the suspect over.
static void add_suspect(RaceTrial *trial, Suspect *suspect) {
  if (suspect->suffix->len < trial->depth && (!trial->is_open || is_new_suspect(trial, suspect)))
    g_ptr_array_add(trial->suspects, suspect);
  else
    suspect_free(suspect);
}

static bool has_ended(Status status) {
  return status == STATUS_RETURNED || status == STATUS_THREW;
}

static const Finale *finale_at(const Behaviour *behaviour, size_t index) {
  return &g_array_index(behaviour->finales, Finale, index);
}

// Whether these calls can fail on Super after some schedule, whatever its results.
static bool super_can_fail(const RaceTrial *trial, const GArray *suffix) {
  for (size_t i = 0; i < trial->super->finales->len; i++) {
    g_autoptr(World) world = world_copy(finale_at(trial->super, i)->world);
    for (size_t c = 0; c < suffix->len; c++)
      if (!has_ended(world_call(&trial->stages[SIDE_SUPER], world, sequence_at(suffix, c)).status))
        return true;
  }
  return false;
}

static void try_later_call(RaceTrial *trial, const Suspect *before, const Call *call) {
  g_autoptr(Suspect) after = suspect_new(before->sub, before->finale, before->suffix);
  g_array_append_vals(after->suffix, call, 1);
  CallEnd ending = world_call(&trial->stages[SIDE_SUB], after->sub, call);
  Observation seen = observation_of(&ending, call->operation->method[SIDE_SUB]->result);
  bool super_throws = false;
  for (size_t i = 0; i < before->supers->len; i++) {
    g_autoptr(World) super = world_copy(before->supers->pdata[i]);
    trial->referee->pair->work += 150;
    ending = world_call(&trial->stages[SIDE_SUPER], super, call);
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
    add_suspect(trial, g_steal_pointer(&after));
  else if ((has_ended(seen.status) || failure != FAILURE_NONE) &&
           !super_can_fail(trial, after->suffix))
    convict(trial, after->finale->schedule, after->suffix, failure,
            seen.status == STATUS_THREW && !super_throws);
}

static void follow_suspects(RaceTrial *trial, const PairState *start) {
  const Referee *referee = trial->referee;
  g_autoptr(GArray) calls = sequence_new();
  if (trial->is_open && trial->suspects->len > 0) {
    pair_state_assign(referee->pair->state, start);
    domain_list_calls(referee->domain, referee->pair, referee->later_methods, calls);
  }
  for (size_t i = 0; i < trial->suspects->len && i < MAX_SUSPECTS && !trial->race; i++) {
    const Suspect *suspect = trial->suspects->pdata[i];
    if (!trial->is_open)
      try_later_call(trial, suspect, sequence_at(trial->scenario->suffix, suspect->suffix->len));
    for (size_t c = 0; c < calls->len && !trial->race; c++)
      try_later_call(trial, suspect, sequence_at(calls, c));
  }
}

// Whether some call of the threads threw, although it never does on Super.
static bool throws_anew(const Scenario *scenario, const World *sub, const Behaviour *super) {
  for (size_t thread = 0; thread < scenario->thread_count; thread++)
    for (size_t call = 0; call < scenario->threads[thread]->len; call++) {
      bool is_new = sub->observations[thread][call].status == STATUS_THREW;
      for (size_t i = 0; is_new && i < super->finales->len; i++)
        is_new = finale_at(super, i)->world->observations[thread][call].status != STATUS_THREW;
      if (is_new)
        return true;
    }
  return false;
}

static bool has_finale(const Behaviour *behaviour, const Finale *finale) {
  for (size_t i = 0; i < behaviour->finales->len; i++)
    if (fingerprint_equal(finale_at(behaviour, i)->state, finale->state) &&
        fingerprint_equal(finale_at(behaviour, i)->observed, finale->observed))
      return true;
  return false;
}

// Where the calls of the threads leave Sub as some order of them would, what follows is a
// sequential test. Generated tests leave those to the sequential search, which goes much further.
static void compare_finales(RaceTrial *trial, const PairState *start, const Behaviour *super,
                            const Behaviour *sub) {
  g_autoptr(Behaviour) serial =
      trial->is_open ? interleave(trial->referee->interleaver, &trial->stages[SIDE_SUB], start,
                                  GRANULARITY_CALLS, false)
                     : NULL;
  for (size_t i = 0; i < sub->finales->len && !trial->race; i++) {
    const Finale *finale = finale_at(sub, i);
    if (serial && has_finale(serial, finale))
      continue;
    g_autoptr(Suspect) suspect = suspect_new(finale->world, finale, NULL);
    for (size_t s = 0; s < super->finales->len; s++)
      if (fingerprint_equal(finale_at(super, s)->observed, finale->observed))
        g_ptr_array_add(suspect->supers, world_copy(finale_at(super, s)->world));
    if (suspect->supers->len > 0)
      add_suspect(trial, g_steal_pointer(&suspect));
    else
      convict(trial, finale->schedule, NULL, FAILURE_NONE,
              throws_anew(trial->scenario, finale->world, super));
  }
  follow_suspects(trial, start);
}

static Ruling judge(Referee *referee, const Scenario *scenario, const PairState *start,
                    bool is_open, size_t depth, Race **race) {
  Pair *pair = referee->pair;
  if (!thread_nodes_stay(pair, scenario, start))
    return RULING_STRAY_NODE;
  g_autoptr(GPtrArray) suspects = g_ptr_array_new_with_free_func((GDestroyNotify)suspect_free);
  RaceTrial trial = {referee, scenario, {{pair, scenario, SIDE_SUPER}, {pair, scenario, SIDE_SUB}},
                     is_open, depth,    suspects,
                     NULL,    NULL};
  g_autoptr(Behaviour) super =
      interleave(referee->interleaver, &trial.stages[SIDE_SUPER], start, GRANULARITY_REDUCED, true);
  trial.super = super;
  referee->states += super->states;
  if (super->failure != FAILURE_NONE || !super->is_complete)
    return super->failure != FAILURE_NONE ? RULING_EXCUSED : RULING_INCOMPLETE;
  g_autoptr(Behaviour) sub = interleave(referee->interleaver, &trial.stages[SIDE_SUB], start,
                                        GRANULARITY_REDUCED, pair->oracle & ORACLE_CRASH);
  referee->states += sub->states;
  if (sub->failure != FAILURE_NONE)
    convict(&trial, sub->failing_schedule, NULL, sub->failure, false);
  if (!trial.race)
    compare_finales(&trial, start, super, sub);
  *race = trial.race;
  if (trial.race)
    return RULING_RACE;
  return sub->is_complete && suspects->len <= MAX_SUSPECTS ? RULING_CLEAN : RULING_INCOMPLETE;
}

Ruling referee_judge(Referee *referee, const Scenario *scenario, Race **race) {
  if (!referee_run_prefix(referee, scenario->prefix))
    return RULING_EXCUSED;
  g_autoptr(PairState) start = pair_state_copy(referee->pair->state);
  return judge(referee, scenario, start, false, scenario->suffix->len, race);
}

Ruling referee_judge_open(Referee *referee, const Scenario *scenario, const PairState *start,
                          size_t depth, Race **race) {
  return judge(referee, scenario, start, true, depth, race);
}
