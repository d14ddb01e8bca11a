// One step of the secant method for each int and each comparison that depends on it.
#include "search/steer.h"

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
  BranchCounts *tally;
  Value gap; // left - right
  bool holds;
} ObservedComparison;

struct Steerer {
  GPtrArray *tallies;    // BranchCounts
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
  g_ptr_array_unref(steerer->tallies);
  g_hash_table_unref(steerer->by_branch);
  g_array_unref(steerer->comparisons);
  g_free(steerer);
}

bool steerer_watch(void *context, const Statement *branch, Value left, Value right, bool holds) {
  Steerer *steerer = context;
  ObservedComparison comparison = {g_hash_table_lookup(steerer->by_branch, branch), 0, holds};
  if (!comparison.tally) {
    comparison.tally = g_new0(BranchCounts, 1);
    comparison.tally->branch = branch;
    g_ptr_array_add(steerer->tallies, comparison.tally);
    g_hash_table_insert(steerer->by_branch, (gpointer)branch, comparison.tally);
  }
  steerer->outcomes += comparison.tally->outcomes[holds]++ == 0;
  if (steerer->comparisons->len < MAX_COMPARISONS &&
      integer_apply(OPERATOR_SUBTRACT, left, right, &comparison.gap))
    g_array_append_val(steerer->comparisons, comparison);
  return holds;
}

GPtrArray *steerer_one_way(const Steerer *steerer) {
  GPtrArray *branches = g_ptr_array_new();
  FOR_EACH (const BranchCounts, tally, steerer->tallies)
    if (tally->outcomes[false] == 0 || tally->outcomes[true] == 0)
      g_ptr_array_add(branches, (gpointer)tally->branch);
  return branches;
}

typedef struct Course {
  Steerer *steerer;
  const GPtrArray *ints;
  Rerun *rerun;
  void *context;
  bool is_over;
} Course;

// Returns the comparisons of the run.
static GArray *run(Course *course) {
  g_array_set_size(course->steerer->comparisons, 0);
  course->is_over = course->is_over || !course->rerun(course->context);
  return g_array_copy(course->steerer->comparisons);
}

static void vary(Course *course, const GArray *base, size_t depth);

// A run with a new outcome may have got to comparisons that no other has.
static void try_value(Course *course, Value *place, Value value, size_t depth) {
  const size_t known = course->steerer->outcomes;
  const Value old = *place;
  *place = value;
  g_autoptr(GArray) comparisons = run(course);
  if (course->steerer->outcomes > known && depth < MAX_DEPTH)
    vary(course, comparisons, depth + 1);
  *place = old;
}

// `shifted` is the same comparison as `base` when the int is greater by 1.
static void aim(Course *course, Value *place, ObservedComparison base, ObservedComparison shifted,
                size_t depth) {
  BranchCounts *tally = base.tally;
  Value slope = 0;
  Value distance = 0;
  if (tally->outcomes[!base.holds] >= RARE || tally->aims[!base.holds] >= MAX_AIMS ||
      !integer_apply(OPERATOR_SUBTRACT, shifted.gap, base.gap, &slope) ||
      !integer_apply(OPERATOR_DIVIDE, base.gap, slope, &distance))
    return;
  tally->aims[!base.holds]++;
  for (Value beside = -1; beside <= 1; beside++) {
    Value value = 0;
    if (integer_apply(OPERATOR_SUBTRACT, *place, distance, &value) &&
        integer_apply(OPERATOR_ADD, value, beside, &value))
      try_value(course, place, value, depth);
  }
}

static void vary(Course *course, const GArray *base, size_t depth) {
  FOR_EACH (Value, place, course->ints) {
    if (*place == INT64_MAX || course->is_over)
      continue;
    ++*place;
    g_autoptr(GArray) shifted = run(course);
    --*place;
    for (guint i = 0; i < base->len && i < shifted->len; i++) {
      const ObservedComparison a = g_array_index(base, ObservedComparison, i);
      const ObservedComparison b = g_array_index(shifted, ObservedComparison, i);
      if (a.tally != b.tally)
        break;
      aim(course, place, a, b, depth);
    }
  }
}

void steerer_vary(Steerer *steerer, const GPtrArray *ints, Rerun *rerun, void *context) {
  Course course = {steerer, ints, rerun, context, false};
  g_autoptr(GArray) base = run(&course);
  vary(&course, base, 0);
}
