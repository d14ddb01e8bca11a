// Notes the calls that are news while the strategies run, and in the end shrinks and replays them.
#include "search/findings.h"

#include "base/each.h"
#include "ir/client.h"

enum { MAX_FAILURES = 8, MAX_LENGTH_FOR_STATES = 32 };

static bool has_ended(const Step *step) {
  for (size_t side = 0; side < SIDE_COUNT; side++)
    if (step->ran[side] && step->ending[side].status != STATUS_RETURNED &&
        step->ending[side].status != STATUS_THREW)
      return false;
  return step->ran[SIDE_SUB];
}

static bool *ended_flag(const SearchResult *result, const Operation *operation) {
  const size_t first = operation->constructor ? result->problem->interface->methods->len : 0;
  return &result->ended[first + operation->index];
}

static bool is_news(const Search *search, const Step *step) {
  if (search->options.only_ends)
    return false;
  if (step->judgement != JUDGEMENT_SUPER_FAILS && step->judgement != JUDGEMENT_STEP_LIMIT)
    return step->judgement == JUDGEMENT_VIOLATED;
  const CallEnd *ending = &step->ending[step->culprit];
  if (search->options.observe || (ending->status == STATUS_LIMIT && step->had_low_limit))
    return false;
  return step->judgement == JUDGEMENT_STEP_LIMIT ||
         (search->failures->len < MAX_FAILURES &&
          !g_ptr_array_find(search->failed_at, ending->statement, NULL));
}

// A guard only bounds the values that are tried, and what the client has left out is no call.
static const Statement *find_unsupported(const Interface *interface, const Operation *operation,
                                         const Step *step) {
  if (interface->client ? operation->signature == &interface->client->left_out
                        : !interface->object_client)
    return NULL;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const Statement *at = step->ran[side] ? step->ending[side].construct : NULL;
    if (at && !at->is_guarded)
      return at;
  }
  return NULL;
}

static RunStatus apply(System *system, const void *move) {
  Search *search = (Search *)system;
  const Operation *operation = ((const Call *)move)->operation;
  SearchResult *result = search->result;
  Step *step = &search->last;
  const Judgement judgement = pair_call(search->calls.pair, move, step);
  result->abandoned |= judgement == JUDGEMENT_ABANDONED;
  if (judgement == JUDGEMENT_ABANDONED && !result->unsupported)
    result->unsupported = find_unsupported(result->problem->interface, operation, step);
  if (operation->constructor)
    result->constructed |= judgement == JUDGEMENT_AGREED;
  if (has_ended(step) && (step->ran[SIDE_SUPER] || operation_is_new(operation)))
    *ended_flag(result, operation) = true;
  if (search->options.only_ends)
    system->is_settled = result->constructed && !search_idle_operation(result);
  if (!result->doubt)
    result->doubt = step->doubt;
  if (judgement == JUDGEMENT_AGREED && search->options.observe)
    search->options.observe(search->options.context, system->state);
  system->has_news = is_news(search, step);
  return judgement == JUDGEMENT_AGREED ? RUN_WAITING : RUN_OVER;
}

static bool passes_huge_int(const GArray *calls) {
  FOR_EACH_VALUE (const Call, call, calls)
    if (call_has_huge_int(call))
      return true;
  return false;
}

void search_set_found(Search *search, GArray *calls) {
  g_clear_pointer(&search->found, g_array_unref);
  search->found = calls;
  search->calls.system.is_settled = calls != NULL;
}

static void record(System *system, const GArray *calls) {
  Search *search = (Search *)system;
  Pair *pair = search->calls.pair;
  const Step *step = &search->last;
  const CallEnd *ending = &step->ending[step->culprit];
  const Call *last = sequence_at(calls, calls->len - 1);
  if (step->judgement == JUDGEMENT_VIOLATED) {
    search_set_found(search, sequence_copy(calls));
  } else if (ending->status == STATUS_LIMIT && passes_huge_int(calls)) {
    // A loop that was asked to count to a million is not suspect for doing so.
    if (call_has_huge_int(last))
      g_ptr_array_add(pair->slow_on_huge_ints, (gpointer)last->operation);
  } else {
    // Once is enough to report, and waiting as long each time would use up all the work.
    pair->has_low_limit[step->culprit] |= ending->status == STATUS_LIMIT;
    g_ptr_array_add(search->failures, sequence_copy(calls));
    g_ptr_array_add(search->failed_at, (gpointer)ending->statement);
  }
}

bool search_check_state(Search *search) {
  System *system = &search->calls.system;
  search->last = (Step){0};
  if (pair_check_state(search->calls.pair, &search->last) == JUDGEMENT_AGREED)
    return true;
  g_assert(search->last.judgement == JUDGEMENT_VIOLATED);
  record(system, system->run);
  return false;
}

// Cuts the sequence after its first call that is not agreed. To keep long runs cheap, their states
// are compared only at the end.
static Judgement judge_sequence(Pair *pair, GArray *calls) {
  Step step = {0};
  pair_reset(pair);
  for (size_t i = 0; i < calls->len; i++) {
    pair->defers_state = i + 1 < calls->len && calls->len > MAX_LENGTH_FOR_STATES;
    if (pair_call(pair, sequence_at(calls, i), &step) != JUDGEMENT_AGREED)
      g_array_set_size(calls, i + 1);
  }
  pair->defers_state = false;
  return step.judgement;
}

static bool reproduces(System *system, GArray *calls) {
  const Search *search = (Search *)system;
  return judge_sequence(search->calls.pair, calls) == search->wanted;
}

static bool has_warning_at(const SearchResult *result, Location place) {
  FOR_EACH (const Replay, warning, result->warnings)
    if (warning->location[SIDE_SUPER].source == place.source &&
        warning->location[SIDE_SUPER].line == place.line)
      return true;
  return false;
}

// Only what a fresh replay shows is reported.
static void confirm(Search *search, GArray *calls, uint64_t shrinking) {
  SearchResult *result = search->result;
  search->wanted = judge_sequence(search->calls.pair, calls);
  if (search->wanted != JUDGEMENT_AGREED)
    shrink_run(&search->calls.system, calls, shrinking);
  g_autoptr(Replay) replay = replay_new(search->problem, calls, search->calls.pair->oracle, NULL);
  const Judgement judgement = replay_last(replay)->judgement;
  if (judgement == JUDGEMENT_VIOLATED && !result->counterexample)
    result->counterexample = g_steal_pointer(&replay);
  else if (judgement == JUDGEMENT_STEP_LIMIT && !result->step_limit)
    result->step_limit = g_steal_pointer(&replay);
  else if (judgement == JUDGEMENT_SUPER_FAILS &&
           !has_warning_at(result, replay->location[SIDE_SUPER]))
    g_ptr_array_add(result->warnings, g_steal_pointer(&replay));
}

Search *search_new(const SubtypeProblem *problem, const SearchOptions *options, Budget *budget) {
  Search *search = g_new(Search, 1);
  *search = (Search){
      .problem = problem,
      .options = *options,
      .result = g_new(SearchResult, 1),
      .steerer = steerer_new(),
      .failures = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
      .failed_at = g_ptr_array_new(),
  };
  *search->result = (SearchResult){
      .problem = problem,
      .warnings = g_ptr_array_new_with_free_func((GDestroyNotify)replay_free),
      .ended =
          g_new0(bool, problem->interface->methods->len + problem->interface->constructors->len),
  };
  Pair *pair = pair_new(problem);
  pair->oracle = options->oracle ? options->oracle : ORACLE_BOTH;
  pair->super_only = options->super_only;
  call_system_init(&search->calls, pair, options->seed, budget);
  search->calls.system.apply = apply;
  search->calls.system.record = record;
  search->calls.system.reproduces = reproduces;
  return search;
}

SearchResult *search_finish(Search *search) {
  Pair *pair = search->calls.pair;
  g_assert(search->result);
  search->result->bounds.calls = pair->calls;
  search->result->exhaustion = search->calls.system.exhaustion;
  pair->has_low_limit[SIDE_SUPER] = pair->has_low_limit[SIDE_SUB] = false;
  if (search->found)
    confirm(search, search->found, search->shrinking);
  FOR_EACH (GArray, calls, search->failures)
    confirm(search, calls, search->shrinking / 4);
  return g_steal_pointer(&search->result);
}

void search_free(Search *search) {
  if (!search)
    return;
  call_system_clear(&search->calls);
  pair_free(search->calls.pair);
  search_result_free(search->result);
  steerer_free(search->steerer);
  g_clear_pointer(&search->found, g_array_unref);
  g_ptr_array_unref(search->failures);
  g_ptr_array_unref(search->failed_at);
  g_free(search);
}

void search_result_free(SearchResult *result) {
  if (!result)
    return;
  replay_free(result->counterexample);
  replay_free(result->step_limit);
  g_ptr_array_unref(result->warnings);
  g_free(result->ended);
  g_free(result);
}

bool search_saw_end(const SearchResult *result, const Operation *operation) {
  return *ended_flag(result, operation);
}

const Operation *search_idle_operation(const SearchResult *result) {
  const Interface *interface = result->problem->interface;
  const GPtrArray *lists[] = {interface->constructors, interface->methods};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    FOR_EACH (const Operation, operation, lists[i])
      if (!operation->may_never_end && !search_saw_end(result, operation))
        return operation;
  return NULL;
}
