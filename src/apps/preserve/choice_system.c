// Lists, draws and applies free choices, and notes how runs stop.
#include "apps/preserve/choice_system.h"

#include "apps/preserve/canonical.h"

enum {
  STRETCH = 1024, // statements between two pauses
  MOVE_COST = 16, // in statements
  SAMPLE_LENGTH = 10,
  LONGEST_ROUND = 6, // the choices in one round of a driver's loop
  // A short call can hit a limit too, in a run that has filled the heap. That does not make it
  // endless.
  LONG_SILENCE = 1 << 16,
};

static TypeKind wanted_kind(const Lockstep *lockstep) {
  return execution_choice_type(lockstep->execution[VERSION_BEFORE]);
}

// Running

static RunStatus run_to_stop(ChoiceSystem *choices) {
  Lockstep *lockstep = choices->system.state;
  const uint64_t before = lockstep_steps(lockstep);
  const uint64_t limit = choices->step_limit;
  choices->stop =
      lockstep_run(lockstep, limit ? limit - before : STRETCH + 4 * lockstep_size(lockstep));
  choices->work += MOVE_COST + lockstep_steps(lockstep) - before;
  if (limit && lockstep_steps(lockstep) >= limit)
    return RUN_OVER;
  return choices->stop == STOP_CHOICE   ? RUN_WAITING
         : choices->stop == STOP_PAUSED ? RUN_PAUSED
                                        : RUN_OVER;
}

static void note_halted_methods(ChoiceSystem *choices, const Execution *execution) {
  const Machine *machine = execution->machine;
  for (size_t frame = 0; frame < machine->depth; frame++) {
    const Function *method = machine->frames[frame].method;
    if (!cell_is_affected(execution->heap, machine_locals(machine, frame)[0]) &&
        !g_ptr_array_find(choices->halted, method, NULL))
      g_ptr_array_add(choices->halted, (gpointer)method);
  }
}

static void note_stop(ChoiceSystem *choices, const Lockstep *lockstep, Stop stop) {
  TraceSearch *result = choices->result;
  if (stop == STOP_ENDED && lockstep->last[VERSION_BEFORE].kind == CROSSING_HALT)
    note_halted_methods(choices, lockstep->execution[VERSION_BEFORE]);
  result->abandoned |= stop == STOP_LIMIT;
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    const Crossing *last = &lockstep->last[version];
    const CallEnd *ending = &lockstep->execution[version]->machine->ending;
    if (last->kind == CROSSING_MISFIT)
      result->misfit = last->statement;
    if (last->kind == CROSSING_LIMIT && ending->status == STATUS_LIMIT && last->by_affected &&
        lockstep->execution[version]->silence >= LONG_SILENCE && !result->step_limit)
      result->step_limit = last->statement;
    if (stop == STOP_ENDED && last->kind == CROSSING_HALT && ending->status != STATUS_REQUIRE &&
        !result->halt.statement)
      result->halt = *ending;
  }
}

// The sample is the first run of the exhaustive stage that is long enough to show something, and by
// preference one that ends.
static bool is_better_sample(const ChoiceSystem *choices, const Lockstep *lockstep) {
  const size_t known = choices->result->sample_length;
  const bool ends = lockstep->last[VERSION_BEFORE].kind == CROSSING_END;
  if (choices->step_limit || !choices->sample)
    return !choices->step_limit;
  return ends == choices->sample_ends ? known < SAMPLE_LENGTH && lockstep->length > known
                                      : ends && lockstep->length > 0;
}

static RunStatus advance(ChoiceSystem *choices) {
  System *system = &choices->system;
  const Lockstep *lockstep = system->state;
  const RunStatus status = run_to_stop(choices);
  // A loop that was steered to count to a billion is not suspect for doing so.
  if (!lockstep->execution[VERSION_BEFORE]->steerer || choices->stop != STOP_LIMIT)
    note_stop(choices, lockstep, choices->stop);
  system->is_settled |= choices->stop == STOP_DIFFERENT || choices->stop == STOP_MISFIT;
  system->has_news = choices->stop == STOP_DIFFERENT || is_better_sample(choices, lockstep);
  return status;
}

static void record(System *system, const GArray *run) {
  ChoiceSystem *choices = (ChoiceSystem *)system;
  const Lockstep *lockstep = system->state;
  if (choices->stop == STOP_DIFFERENT && !choices->difference) {
    choices->difference = choices_settle(run);
    choices->difference_steps = lockstep_steps(lockstep);
  }
  if (is_better_sample(choices, lockstep)) {
    g_clear_pointer(&choices->sample, g_array_unref);
    choices->sample = choices_settle(run);
    choices->sample_ends =
        lockstep->last[VERSION_BEFORE].kind == CROSSING_END && lockstep->length > 0;
    choices->result->sample_length = lockstep->length;
  }
}

static RunStatus start(System *system) {
  ChoiceSystem *choices = (ChoiceSystem *)system;
  lockstep_assign(system->state, choices->initial);
  return advance(choices);
}

static RunStatus apply(System *system, const void *move) {
  const Choice *choice = move;
  if (choice->typed.kind != TYPE_VOID) {
    if (choice->typed.kind != wanted_kind(system->state))
      return RUN_REFUSED;
    choice_take(system->state, *choice);
  }
  return advance((ChoiceSystem *)system);
}

// It notes nothing, and leaves the state where the traces part.
static bool reproduces(System *system, GArray *run) {
  ChoiceSystem *choices = (ChoiceSystem *)system;
  guint used = 0;
  lockstep_assign(system->state, choices->initial);
  while (run_to_stop(choices) == RUN_WAITING && used < run->len &&
         g_array_index(run, Choice, used).typed.kind == wanted_kind(system->state))
    choice_take(system->state, g_array_index(run, Choice, used++));
  g_array_set_size(run, used);
  return choices->stop == STOP_DIFFERENT;
}

// The exhaustive stage

static Fingerprint canonicalize(System *system) {
  canonical_tidy(system->state, ((ChoiceSystem *)system)->collector);
  return canonical_fingerprint(system->state);
}

// A sample of the ints counts as a whole list here. TraceSearch.sampled keeps it from being a
// proof.
static bool list_moves(System *system, GArray *moves) {
  ChoiceSystem *choices = (ChoiceSystem *)system;
  Lockstep *lockstep = system->state;
  if (lockstep->last[VERSION_BEFORE].kind != CROSSING_CHOICE)
    g_array_append_vals(moves, &(Choice){.typed.kind = TYPE_VOID}, 1);
  else if (!choices_list(lockstep, moves) && !choices->result->sampled)
    choices->result->sampled = lockstep->last[VERSION_BEFORE].statement;
  choices->work += moves->len * (lockstep_size(lockstep) + (uint64_t)lockstep->greatest_data / 8);
  return true;
}

// Random choices

// A fair coin would leave `while (choose_bool())` after two rounds, and would keep a queue short.
// So in each run every choice in the program gets a bias of its own, which now and then changes.
typedef struct ChoiceBias {
  double chance; // of true, or of a new value instead of `usual`
  Sampler style;
  Value usual;
} ChoiceBias;

static void draw_style(System *system, size_t length) {
  ChoiceSystem *choices = (ChoiceSystem *)system;
  g_hash_table_remove_all(choices->biases);
  choices->steadiness = (length >> sampler_below(&choices->sampler, 4)) + 1;
}

static const ChoiceBias *bias_of(ChoiceSystem *choices, const Statement *statement) {
  static const double chances[] = {0, 0.005, 0.02, 0.2, 0.5, 0.5, 0.8, 0.98, 0.995, 1};
  Sampler *sampler = &choices->sampler;
  ChoiceBias *bias = g_hash_table_lookup(choices->biases, statement);
  if (bias && sampler_below(sampler, choices->steadiness) > 0)
    return bias;
  bias = g_new(ChoiceBias, 1);
  sampler_draw_style(sampler);
  bias->style = *sampler;
  bias->chance = chances[sampler_below(sampler, G_N_ELEMENTS(chances))];
  bias->usual = sampler_value(sampler, (Type){.kind = TYPE_INT});
  g_hash_table_insert(choices->biases, (gpointer)statement, bias);
  return bias;
}

static bool draw_move(System *system, G_GNUC_UNUSED size_t failures, void *move) {
  const Lockstep *lockstep = system->state;
  const TypeKind kind = wanted_kind(lockstep);
  const ChoiceBias *bias =
      bias_of((ChoiceSystem *)system, lockstep->last[VERSION_BEFORE].statement);
  const bool comes_up = g_rand_double(bias->style.random) < bias->chance;
  const Value value = kind == TYPE_BOOL  ? comes_up
                      : comes_up         ? sampler_value(&bias->style, (Type){.kind = kind})
                      : kind == TYPE_INT ? bias->usual
                                         : lockstep->greatest_data + 1;
  *(Choice *)move = (Choice){{kind, value}, false};
  return true;
}

static bool get_value(const void *move, size_t index, MoveValue *value) {
  const TypedValue typed = ((const Choice *)move)->typed;
  const ParameterRole role = typed.kind == TYPE_INT    ? PARAMETER_INT
                             : typed.kind == TYPE_DATA ? PARAMETER_DATA
                                                       : PARAMETER_BOOL;
  *value = (MoveValue){typed.value, role, {.kind = typed.kind}};
  return index == 0;
}

static void set_value(void *move, G_GNUC_UNUSED size_t index, Value value) {
  ((Choice *)move)->typed.value = value;
}

static void *copy_state(const void *state) {
  return lockstep_copy(state);
}

static void assign_state(void *state, const void *from) {
  lockstep_assign(state, from);
}

static size_t state_size(const void *state) {
  return lockstep_size(state);
}

void choice_system_init(ChoiceSystem *choices, TraceSearch *result, uint32_t seed, Budget *budget) {
  *choices = (ChoiceSystem){
      .system = {.move_size = sizeof(Choice),
                 .state = lockstep_new(result->revision),
                 .work = &choices->work,
                 .budget = budget,
                 .start = start,
                 .apply = apply,
                 .record = record,
                 .copy_state = copy_state,
                 .assign_state = assign_state,
                 .free_state = (GDestroyNotify)lockstep_free,
                 .canonicalize = canonicalize,
                 .list_moves = list_moves,
                 .state_size = state_size,
                 .draw_style = draw_style,
                 .draw_move = draw_move,
                 .get_value = get_value,
                 .set_value = set_value,
                 .reproduces = reproduces,
                 .longest_round = LONGEST_ROUND,
                 .keeps_data_apart = true},
      .result = result,
      .initial = lockstep_new(result->revision),
      .collector = collector_new(),
      .sampler = sampler_new(seed, result->revision->constants),
      .biases = g_hash_table_new_full(NULL, NULL, NULL, g_free),
      .calls = g_hash_table_new(NULL, NULL),
      .halted = g_ptr_array_new(),
  };
  ((Lockstep *)choices->system.state)->execution[VERSION_BEFORE]->calls = choices->calls;
  system_init(&choices->system);
}

void choice_system_clear(ChoiceSystem *choices) {
  system_clear(&choices->system);
  lockstep_free(choices->system.state);
  lockstep_free(choices->initial);
  collector_free(choices->collector);
  sampler_clear(&choices->sampler);
  g_hash_table_unref(choices->biases);
  g_hash_table_unref(choices->calls);
  g_ptr_array_unref(choices->halted);
  g_clear_pointer(&choices->difference, g_array_unref);
  g_clear_pointer(&choices->sample, g_array_unref);
}

void choice_system_watch(ChoiceSystem *choices, Steerer *steerer) {
  for (size_t version = 0; version < VERSION_COUNT; version++)
    ((Lockstep *)choices->system.state)->execution[version]->steerer = steerer;
}
