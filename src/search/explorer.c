// Keeps the records of a search while its strategies make calls.
#include "search/explorer.h"

enum { MAX_FAILURES = 8 };

Explorer *explorer_new(const SearchOptions *options, Budget *budget, SearchResult *result) {
  Explorer *explorer = g_new(Explorer, 1);
  *explorer = (Explorer){
      .problem = result->problem,
      .options = options,
      .budget = budget,
      .result = result,
      .pair = pair_new(result->problem),
      .random = g_rand_new_with_seed(options->seed),
      .methods = result->problem->interface->methods,
      .calls = sequence_new(),
      .failures = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
      .failed_at = g_ptr_array_new(),
      .steerer = steerer_new(),
  };
  explorer->pair->oracle = options->oracle ? options->oracle : ORACLE_BOTH;
  explorer->pair->super_only = options->super_only;
  return explorer;
}

void explorer_free(Explorer *explorer) {
  if (!explorer)
    return;
  pair_free(explorer->pair);
  g_rand_free(explorer->random);
  g_array_unref(explorer->calls);
  g_clear_pointer(&explorer->found, g_array_unref);
  g_ptr_array_unref(explorer->failures);
  g_ptr_array_unref(explorer->failed_at);
  steerer_free(explorer->steerer);
  g_free(explorer);
}

bool explorer_is_done(Explorer *explorer, uint64_t deadline) {
  if (explorer->found || explorer->pair->work >= deadline)
    return true;
  explorer->result->exhaustion = budget_check(explorer->budget);
  return explorer->result->exhaustion != EXHAUSTED_NOTHING;
}

static bool has_ended(const Step *step) {
  for (size_t side = 0; side < SIDE_COUNT; side++)
    if (step->ran[side] && step->ending[side].status != STATUS_RETURNED &&
        step->ending[side].status != STATUS_THREW)
      return false;
  return step->ran[SIDE_SUB];
}

Judgement explorer_call(Explorer *explorer, const Call *call, Step *step) {
  const Operation *operation = call->operation;
  SearchResult *result = explorer->result;
  Judgement judgement = pair_call(explorer->pair, call, step);
  result->abandoned |= judgement == JUDGEMENT_ABANDONED;
  if (operation->constructor)
    result->constructed |= judgement == JUDGEMENT_AGREED;
  else if (has_ended(step) && (step->ran[SIDE_SUPER] || operation_is_new(operation)))
    result->ended[operation->index] = true;
  if (judgement == JUDGEMENT_AGREED && explorer->options->observe)
    explorer->options->observe(explorer->options->context, explorer->pair->state);
  return judgement;
}

bool explorer_wants(const Explorer *explorer, const Step *step) {
  if (step->judgement != JUDGEMENT_SUPER_FAILS && step->judgement != JUDGEMENT_STEP_LIMIT)
    return step->judgement == JUDGEMENT_VIOLATED;
  const CallEnd *ending = &step->ending[step->culprit];
  if (explorer->options->observe || (ending->status == STATUS_LIMIT && step->had_low_limit))
    return false;
  return step->judgement == JUDGEMENT_STEP_LIMIT ||
         (explorer->failures->len < MAX_FAILURES &&
          !g_ptr_array_find(explorer->failed_at, ending->statement, NULL));
}

static bool passes_huge_int(const GArray *calls) {
  for (size_t i = 0; i < calls->len; i++)
    if (call_has_huge_int(sequence_at(calls, i)))
      return true;
  return false;
}

void explorer_record(Explorer *explorer, const Step *step) {
  if (step->judgement == JUDGEMENT_VIOLATED) {
    g_clear_pointer(&explorer->found, g_array_unref);
    explorer->found = sequence_copy(explorer->calls);
    return;
  }
  // A loop that was asked to count to a million is not suspect for doing so.
  const CallEnd *ending = &step->ending[step->culprit];
  if (ending->status == STATUS_LIMIT && passes_huge_int(explorer->calls)) {
    const Call *last = sequence_at(explorer->calls, explorer->calls->len - 1);
    if (call_has_huge_int(last))
      g_ptr_array_add(explorer->pair->slow_on_huge_ints, (gpointer)last->operation);
    return;
  }
  // Once is enough to report, and waiting as long each time would use up all the work.
  explorer->pair->has_low_limit[step->culprit] |= ending->status == STATUS_LIMIT;
  g_ptr_array_add(explorer->failures, sequence_copy(explorer->calls));
  g_ptr_array_add(explorer->failed_at, (gpointer)ending->statement);
}

void explorer_restart(Explorer *explorer) {
  pair_reset(explorer->pair);
  g_array_set_size(explorer->calls, 0);
}

bool explorer_extend(Explorer *explorer, const Call *call) {
  Step step;
  g_array_append_vals(explorer->calls, call, 1);
  if (explorer_call(explorer, call, &step) == JUDGEMENT_AGREED)
    return true;
  if (explorer_wants(explorer, &step))
    explorer_record(explorer, &step);
  return false;
}
