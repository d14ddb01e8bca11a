// One step of the secant method for each int and each comparison that depends on it.
#include "search/strategies.h"

#include "base/each.h"

enum {
  MAX_COMPARISONS = 200, // of one run
  RARE = 400,            // an outcome is worth steering to until it has come up this often,
  MAX_AIMS = 400,        // or has been aimed at this often
  MAX_DEPTH = 8,         // of conditions that are met one after the other
};

typedef struct BranchCounts {
  const Statement *branch;
  size_t outcomes[2];
  size_t aims[2];
} BranchCounts;

typedef struct ObservedComparison {
  BranchCounts *counts;
  Value gap; // left - right
  bool holds;
} ObservedComparison;

struct Steerer {
  GPtrArray *branches;   // BranchCounts
  GHashTable *by_branch; // Statement -> BranchCounts
  GArray *comparisons;   // ObservedComparison: the first of the last run
  size_t outcomes;       // how many different ones have come up
};

Steerer *steerer_new(void) {
  Steerer *steerer = g_new(Steerer, 1);
  *steerer = (Steerer){g_ptr_array_new_with_free_func(g_free), g_hash_table_new(NULL, NULL),
                       g_array_new(false, false, sizeof(ObservedComparison)), 0};
  return steerer;
}

void steerer_free(Steerer *steerer) {
  if (!steerer)
    return;
  g_ptr_array_unref(steerer->branches);
  g_hash_table_unref(steerer->by_branch);
  g_array_unref(steerer->comparisons);
  g_free(steerer);
}

bool steerer_watch(void *context, const Statement *branch, Value left, Value right, bool holds) {
  Steerer *steerer = context;
  ObservedComparison comparison = {g_hash_table_lookup(steerer->by_branch, branch), 0, holds};
  if (!comparison.counts) {
    comparison.counts = g_new0(BranchCounts, 1);
    comparison.counts->branch = branch;
    g_ptr_array_add(steerer->branches, comparison.counts);
    g_hash_table_insert(steerer->by_branch, (gpointer)branch, comparison.counts);
  }
  steerer->outcomes += comparison.counts->outcomes[holds]++ == 0;
  if (steerer->comparisons->len < MAX_COMPARISONS &&
      integer_apply(OPERATOR_SUBTRACT, left, right, &comparison.gap))
    g_array_append_val(steerer->comparisons, comparison);
  return holds;
}

typedef struct Steering {
  System *system;
  Steerer *steerer;
  uint64_t deadline;
  size_t length; // of a variation
  GArray *seed;  // the run whose ints are varied
} Steering;

// One int of the seed.
typedef struct SeedInt {
  void *move;
  size_t index;
  MoveValue old;
} SeedInt;

// Runs the seed as it stands, and returns its comparisons. Other ints may lead to other moves than
// the seed has; the run then goes on at random.
static GArray *run_seed(const Steering *steering) {
  System *system = steering->system;
  const GArray *seed = steering->seed;
  g_array_set_size(steering->steerer->comparisons, 0);
  system_restart(system);
  for (size_t i = 0; i < seed->len && system->status == RUN_WAITING; i++)
    if (system_is_done(system, steering->deadline) ||
        !system_extend(system, system_move_at(system, seed, i)))
      break;
  walk_on(system, steering->length - system->run->len, steering->deadline);
  return g_array_copy(steering->steerer->comparisons);
}

static void vary(const Steering *steering, const GArray *base, size_t depth);

// Runs the seed with `step` added to the int. Returns NULL if its type has no such value. A run
// with a new outcome may have got to comparisons that no other has, so it is varied in its turn.
static GArray *run_shifted(const Steering *steering, const SeedInt *place, Value step,
                           size_t depth) {
  System *system = steering->system;
  const size_t known = steering->steerer->outcomes;
  Value value = 0;
  if (!integer_apply(OPERATOR_ADD, place->old.value, step, &value) ||
      type_clamp(place->old.type, value) != value || system_is_done(system, steering->deadline))
    return NULL;
  system->set_value(place->move, place->index, value);
  GArray *comparisons = run_seed(steering);
  if (steering->steerer->outcomes > known && depth < MAX_DEPTH)
    vary(steering, comparisons, depth + 1);
  system->set_value(place->move, place->index, place->old.value);
  return comparisons;
}

// `shifted` is the same comparison as `base` when the int is greater by 1.
static void aim(const Steering *steering, const SeedInt *place, ObservedComparison base,
                ObservedComparison shifted, size_t depth) {
  BranchCounts *counts = base.counts;
  Value descent = 0;
  Value distance = 0;
  if (counts->outcomes[!base.holds] >= RARE || counts->aims[!base.holds] >= MAX_AIMS ||
      !integer_apply(OPERATOR_SUBTRACT, base.gap, shifted.gap, &descent) ||
      !integer_apply(OPERATOR_DIVIDE, base.gap, descent, &distance))
    return;
  counts->aims[!base.holds]++;
  for (Value beside = -1, step = 0; beside <= 1; beside++)
    if (integer_apply(OPERATOR_ADD, distance, beside, &step)) {
      G_GNUC_UNUSED g_autoptr(GArray) seen = run_shifted(steering, place, step, depth);
    }
}

static void vary_int(const Steering *steering, const SeedInt *place, const GArray *base,
                     size_t depth) {
  g_autoptr(GArray) shifted = run_shifted(steering, place, 1, MAX_DEPTH);
  for (guint i = 0; shifted && i < base->len && i < shifted->len; i++) {
    const ObservedComparison a = g_array_index(base, ObservedComparison, i);
    const ObservedComparison b = g_array_index(shifted, ObservedComparison, i);
    if (a.counts != b.counts)
      return;
    aim(steering, place, a, b, depth);
  }
}

static void vary(const Steering *steering, const GArray *base, size_t depth) {
  const System *system = steering->system;
  for (size_t at = 0; at < steering->seed->len; at++) {
    SeedInt place = {.move = system_move_at(system, steering->seed, at)};
    for (; system->get_value(place.move, place.index, &place.old); place.index++)
      if (place.old.role == PARAMETER_INT)
        vary_int(steering, &place, base, depth);
  }
}

void explore_steered(System *system, Steerer *steerer, size_t runs, size_t length, uint64_t work) {
  const uint64_t deadline = *system->work + work;
  g_autofree void *last = g_malloc(system->move_size);
  for (size_t run = 0; run < runs && !system_is_done(system, deadline); run++) {
    walk_start(system, length);
    walk_on(system, run % length, deadline);
    g_autoptr(GArray) seed = g_array_copy(system->run);
    // The last move is not tried first, since a `require` may refuse it until it is steered.
    if (system->status == RUN_WAITING && system->draw_move(system, 0, last))
      g_array_append_vals(seed, last, 1);
    const Steering steering = {system, steerer, deadline, run % length + 1, seed};
    g_autoptr(GArray) base = run_seed(&steering);
    vary(&steering, base, 0);
  }
}
