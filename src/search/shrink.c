// Makes a failing sequence short and plain: first fewer calls, then smaller arguments.
#include "search/explorer.h"

enum { MAX_LENGTH_FOR_PAIRS = 32 };

typedef struct Shrinker {
  Pair *pair;
  Budget *budget;
  uint64_t deadline;
  Judgement judgement; // to keep
  GArray *best;
  GArray *candidate;
} Shrinker;

// Cuts the sequence after its first call that is not agreed. To keep long runs cheap, states are
// compared only at the end.
static Judgement run(Pair *pair, GArray *calls) {
  Step step = {0};
  pair_reset(pair);
  for (size_t i = 0; i < calls->len; i++) {
    pair->defers_state = i + 1 < calls->len && calls->len > MAX_LENGTH_FOR_PAIRS;
    if (pair_call(pair, sequence_at(calls, i), &step) != JUDGEMENT_AGREED)
      g_array_set_size(calls, i + 1);
  }
  pair->defers_state = false;
  return step.judgement;
}

static bool is_spent(const Shrinker *shrinker) {
  return shrinker->pair->work >= shrinker->deadline ||
         budget_check(shrinker->budget) != EXHAUSTED_NOTHING;
}

static GArray *new_candidate(Shrinker *shrinker) {
  g_array_set_size(shrinker->candidate, 0);
  shrinker->pair->work += 2 * shrinker->best->len;
  return g_array_append_vals(shrinker->candidate, shrinker->best->data, shrinker->best->len);
}

static bool accept_candidate(Shrinker *shrinker) {
  GArray *candidate = shrinker->candidate;
  if (is_spent(shrinker) || !sequence_at(candidate, 0)->operation->constructor ||
      run(shrinker->pair, candidate) != shrinker->judgement)
    return false;
  g_array_set_size(shrinker->best, 0);
  g_array_append_vals(shrinker->best, candidate->data, candidate->len);
  return true;
}

static bool drop_stretches(Shrinker *shrinker) {
  GArray *best = shrinker->best;
  size_t before = best->len;
  for (size_t size = best->len / 2; size > 0; size /= 2)
    for (size_t start = 1; start + size <= best->len && !is_spent(shrinker);) {
      g_array_remove_range(new_candidate(shrinker), start, size);
      if (!accept_candidate(shrinker))
        start += size;
    }
  return best->len < before;
}

// Two calls that undo each other can go only together.
static bool drop_two(Shrinker *shrinker) {
  size_t length = shrinker->best->len;
  for (size_t a = 1; a < length && length <= MAX_LENGTH_FOR_PAIRS; a++)
    for (size_t b = a + 1; b < length; b++) {
      g_array_remove_index(g_array_remove_index(new_candidate(shrinker), b), a);
      if (accept_candidate(shrinker))
        return true;
    }
  return false;
}

// Rewrites the arguments of one kind from call `start` on. Returns whether any changed.
static bool rewrite(GArray *calls, size_t start, ParameterRole kind, Value (*change)(Value, Value),
                    Value pivot) {
  bool changed = false;
  for (size_t c = start; c < calls->len; c++) {
    Call *call = sequence_at(calls, c);
    Value receiver = kind == PARAMETER_OBJECT ? change((Value)call->receiver, pivot) : 0;
    if (kind == PARAMETER_OBJECT && (size_t)receiver != call->receiver) {
      call->receiver = (size_t)receiver;
      changed = true;
    }
    for (size_t i = 0; i < call->operation->arity; i++)
      if (call->operation->parameters[i] == kind) {
        Value value = change(call->arguments[i], pivot);
        changed |= value != call->arguments[i];
        call->arguments[i] = value;
      }
  }
  return changed;
}

static Value replace_by(Value value, Value pivot) {
  (void)value;
  return pivot;
}

static Value lower_above(Value value, Value pivot) {
  return value > pivot ? value - 1 : value;
}

// Dropping a call may shift the numbers of later nodes, objects or positions.
static bool drop_and_renumber(Shrinker *shrinker) {
  static const ParameterRole kinds[] = {PARAMETER_NODE, PARAMETER_OBJECT, PARAMETER_INT};
  for (size_t at = 1; at < shrinker->best->len && !is_spent(shrinker); at++)
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
      GArray *candidate = g_array_remove_index(new_candidate(shrinker), at);
      if (rewrite(candidate, at, kinds[k], lower_above, 0) && accept_candidate(shrinker))
        return true;
    }
  return false;
}

static int compare_values(gconstpointer a, gconstpointer b) {
  return (*(const Value *)a > *(const Value *)b) - (*(const Value *)a < *(const Value *)b);
}

// Only the order of data values matters, so they can always be renamed to d1, d2, ...
static void close_data_gaps(GArray *calls) {
  g_autoptr(GTree) places = g_tree_new(compare_values);
  g_autoptr(GPtrArray) uses = g_ptr_array_new();
  g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(Value));
  for (size_t c = 0; c < calls->len; c++) {
    Call *call = sequence_at(calls, c);
    for (size_t i = 0; i < call->operation->arity; i++)
      if (call->operation->parameters[i] == PARAMETER_DATA) {
        g_ptr_array_add(uses, &call->arguments[i]);
        if (!g_tree_lookup(places, &call->arguments[i])) {
          g_tree_insert(places, &call->arguments[i], call);
          g_array_append_val(values, call->arguments[i]);
        }
      }
  }
  g_array_sort(values, compare_values);
  for (size_t i = 0; i < uses->len; i++) {
    const Value *rank =
        bsearch(uses->pdata[i], values->data, values->len, sizeof(Value), compare_values);
    *(Value *)uses->pdata[i] = 1 + (rank - (const Value *)(void *)values->data);
  }
}

static bool lower_argument(Shrinker *shrinker, size_t at, size_t index) {
  const Call *call = sequence_at(shrinker->best, at);
  Value least = call->operation->parameters[index] == PARAMETER_DATA;
  Value value = call->arguments[index];
  const Value tries[] = {least, least + 1, value / 2, value > 0 ? value - 1 : value + 1};
  for (size_t i = 0; i < G_N_ELEMENTS(tries); i++) {
    bool is_simpler = value > 0 ? tries[i] >= least && tries[i] < value
                                : value < 0 && tries[i] > value && tries[i] <= 0;
    if (!is_simpler)
      continue;
    sequence_at(new_candidate(shrinker), at)->arguments[index] = tries[i];
    if (accept_candidate(shrinker))
      return true;
  }
  return false;
}

static bool lower_arguments(Shrinker *shrinker) {
  const GArray *best = shrinker->best;
  bool changed = false;
  for (size_t at = 0; at < best->len && !is_spent(shrinker); at++)
    for (size_t i = 0; at < best->len && i < sequence_at(best, at)->operation->arity; i++)
      changed |= lower_argument(shrinker, at, i);
  return changed;
}

static void level_arguments(Shrinker *shrinker) {
  if (rewrite(new_candidate(shrinker), 0, PARAMETER_DATA, replace_by, 1))
    accept_candidate(shrinker);
  if (rewrite(new_candidate(shrinker), 1, PARAMETER_INT, replace_by, 0))
    accept_candidate(shrinker);
}

void shrink_sequence(Pair *pair, GArray *calls, uint64_t work, Budget *budget) {
  g_autoptr(GArray) candidate = sequence_new();
  Shrinker shrinker = {pair, budget, pair->work + work, run(pair, calls), calls, candidate};
  bool changed = shrinker.judgement != JUDGEMENT_AGREED;
  while (changed && !is_spent(&shrinker)) {
    level_arguments(&shrinker);
    changed = drop_stretches(&shrinker) || drop_two(&shrinker) || drop_and_renumber(&shrinker) ||
              lower_arguments(&shrinker);
    close_data_gaps(calls);
  }
}
