// Shrinks a failing run greedily: any edit that still reproduces the failure is kept.
#include "search/strategies.h"

#include "base/each.h"

enum { MAX_LENGTH_FOR_PAIRS = 32 };

typedef struct Shrinker {
  System *system;
  uint64_t deadline;
  GArray *best;
  GArray *candidate;
} Shrinker;

static bool has_time(const Shrinker *shrinker) {
  const System *system = shrinker->system;
  return *system->work < shrinker->deadline && budget_check(system->budget) == EXHAUSTED_NOTHING;
}

static GArray *assign_run(GArray *run, const GArray *from) {
  return g_array_append_vals(g_array_set_size(run, 0), from->data, from->len);
}

static GArray *new_candidate(Shrinker *shrinker) {
  *shrinker->system->work += 2 * shrinker->best->len;
  return assign_run(shrinker->candidate, shrinker->best);
}

static bool accept_candidate(Shrinker *shrinker) {
  const bool fails = shrinker->system->reproduces(shrinker->system, shrinker->candidate);
  if (fails)
    assign_run(shrinker->best, shrinker->candidate);
  return fails;
}

// Long stretches first; then each length of a round, at every place.
static bool drop_stretches(Shrinker *shrinker) {
  const size_t round = shrinker->system->longest_round;
  const size_t before = shrinker->best->len;
  for (size_t size = before / 2; size > 0; size = size > 2 * round ? size / 2 : size - 1)
    for (size_t at = 0; at + size <= shrinker->best->len && has_time(shrinker);) {
      g_array_remove_range(new_candidate(shrinker), at, size);
      if (!accept_candidate(shrinker))
        at += size > round ? size / 2 + 1 : 1;
    }
  return shrinker->best->len < before;
}

// Two moves that undo each other can go only together.
static bool drop_two(Shrinker *shrinker) {
  const size_t length = shrinker->best->len;
  for (size_t a = 0; a < length && length <= MAX_LENGTH_FOR_PAIRS; a++)
    for (size_t b = a + 1; b < length && has_time(shrinker); b++) {
      g_array_remove_index(g_array_remove_index(new_candidate(shrinker), b), a);
      if (accept_candidate(shrinker))
        return true;
    }
  return false;
}

typedef Value ValueMap(Value value, void *context);

// Maps the values with one role, from move `start` on. Returns whether any changed.
static bool rewrite(const System *system, GArray *run, size_t start, ParameterRole role,
                    ValueMap *map, void *context) {
  bool changed = false;
  MoveValue old;
  for (size_t at = start; at < run->len; at++) {
    void *move = system_move_at(system, run, at);
    for (size_t i = 0; system->get_value(move, i, &old); i++) {
      const Value value = old.role == role ? map(old.value, context) : old.value;
      system->set_value(move, i, value);
      changed |= value != old.value;
    }
  }
  return changed;
}

static Value lower_by_one(Value value, G_GNUC_UNUSED void *context) {
  return value - (value > 0);
}

// Dropping a move may shift the numbers of later nodes, objects or positions.
static bool drop_and_renumber(Shrinker *shrinker) {
  static const ParameterRole roles[] = {PARAMETER_NODE, PARAMETER_OBJECT, PARAMETER_INT};
  for (size_t at = 0; at < shrinker->best->len; at++)
    for (size_t r = 0; r < G_N_ELEMENTS(roles) && has_time(shrinker); r++) {
      GArray *candidate = g_array_remove_index(new_candidate(shrinker), at);
      if (rewrite(shrinker->system, candidate, at, roles[r], lower_by_one, NULL) &&
          accept_candidate(shrinker))
        return true;
    }
  return false;
}

static Value replace(G_GNUC_UNUSED Value value, void *by) {
  return *(const Value *)by;
}

// The ints of the first move stay, since they are often the capacity of a structure.
static void level_values(Shrinker *shrinker) {
  const System *system = shrinker->system;
  if (!system->keeps_data_apart &&
      rewrite(system, new_candidate(shrinker), 0, PARAMETER_DATA, replace, &(Value){1}))
    accept_candidate(shrinker);
  if (rewrite(system, new_candidate(shrinker), 1, PARAMETER_INT, replace, &(Value){0}))
    accept_candidate(shrinker);
}

static bool try_value(Shrinker *shrinker, size_t at, size_t index, Value value) {
  const System *system = shrinker->system;
  if (at >= shrinker->best->len || !has_time(shrinker))
    return false;
  system->set_value(system_move_at(system, new_candidate(shrinker), at), index, value);
  return accept_candidate(shrinker);
}

// Tries the two simplest values, and then approaches them in steps that halve. All that it tries
// lies between the old value and the simplest, and so within the type.
static bool lower_value(Shrinker *shrinker, size_t at, size_t index, MoveValue old) {
  const Value least = old.role == PARAMETER_DATA;
  if ((old.value != least && try_value(shrinker, at, index, least)) ||
      (old.value > least + 1 && try_value(shrinker, at, index, least + 1)))
    return true;
  Value value = old.value;
  for (Value step = (value - least) / 2; step != 0;)
    if ((step > 0 ? value - step > least : value - step < least) &&
        try_value(shrinker, at, index, value - step))
      value -= step;
    else
      step /= 2;
  return value != old.value;
}

static bool lower_values(Shrinker *shrinker) {
  const System *system = shrinker->system;
  const GArray *best = shrinker->best;
  bool changed = false;
  MoveValue old;
  for (size_t at = 0; at < best->len; at++)
    for (size_t i = 0;
         at < best->len && system->get_value(system_move_at(system, best, at), i, &old); i++)
      if (old.role != PARAMETER_DATA || !system->keeps_data_apart)
        changed |= lower_value(shrinker, at, i, old);
  return changed;
}

// `ranks` (Value) is indexed by data values, which are small.
static Value mark_rank(Value value, void *ranks) {
  g_array_set_size(ranks, MAX(((GArray *)ranks)->len, (guint)value + 1));
  g_array_index((GArray *)ranks, Value, value) = 1;
  return value;
}

static Value look_up_rank(Value value, void *ranks) {
  return g_array_index((GArray *)ranks, Value, value);
}

bool run_rank_data(const System *system, GArray *run) {
  g_autoptr(GArray) ranks = g_array_new(false, true, sizeof(Value));
  rewrite(system, run, 0, PARAMETER_DATA, mark_rank, ranks);
  Value count = 0;
  FOR_EACH_VALUE (Value, rank, ranks)
    *rank = count += *rank;
  return rewrite(system, run, 0, PARAMETER_DATA, look_up_rank, ranks);
}

void shrink_run(System *system, GArray *run, uint64_t work) {
  g_assert(system->longest_round > 0);
  g_autoptr(GArray) candidate = system_new_run(system);
  Shrinker shrinker = {system, *system->work + work, run, candidate};
  for (bool changed = true; changed && has_time(&shrinker);) {
    level_values(&shrinker);
    changed = drop_stretches(&shrinker) || drop_two(&shrinker) || drop_and_renumber(&shrinker) ||
              lower_values(&shrinker);
    if (run_rank_data(system, new_candidate(&shrinker)))
      accept_candidate(&shrinker);
  }
}
