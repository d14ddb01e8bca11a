// The random stages: long runs, which reach what breadth cannot, and short ones with steered ints.
//
// A fair coin would leave `while (choose_bool())` after two rounds, and would keep a queue short.
// So in each run every choice in the program gets a leaning of its own, which now and then changes.
#include "apps/preserve/trace_search.h"

#include "base/each.h"

enum { QUICK_RUNS = 300, DEEP_RUNS = 20000, QUICK_WORK = 1 << 21, DEEP_WORK = 1 << 26 };
enum { SHORT_LENGTH = 400, LONG_LENGTH = 8000, LONG_EVERY = 16, STEPS_PER_RUN = 1 << 23 };
enum { SEED_LENGTH = 24, STEERED_SHARE = 8, STEERED_STEPS = 1 << 16, RUN_COST = 256 };

typedef struct Leaning {
  double truth;  // the chance of true, or of a new value instead of `usual`
  gint32 spread; // of ints and data
  Value usual;
} Leaning;

typedef struct Dice {
  const Revision *revision;
  GRand *random;
  GHashTable *leanings; // Statement -> Leaning
  gint32 steadiness;    // a leaning lasts for about this many of its choices
  Steerer *steerer;     // or NULL
} Dice;

static gint32 roll(const Dice *dice, size_t sides) {
  return g_rand_int_range(dice->random, 0, (gint32)sides);
}

static Value any_int(const Dice *dice, gint32 spread) {
  const GArray *constants = dice->revision->constants;
  if (constants->len == 0 || roll(dice, 3) > 0)
    return roll(dice, 8) == 0 ? -roll(dice, spread) : roll(dice, spread);
  const Value constant = g_array_index(constants, Value, roll(dice, constants->len));
  Value near = constant;
  return integer_apply(OPERATOR_ADD, constant, roll(dice, 5) - 2, &near) ? near : constant;
}

static const Leaning *leaning_of(Dice *dice, const Statement *statement) {
  static const double truths[] = {0, 0.005, 0.02, 0.2, 0.5, 0.5, 0.8, 0.98, 0.995, 1};
  static const gint32 spreads[] = {2, 3, 5, 12, 100, 1000};
  Leaning *leaning = g_hash_table_lookup(dice->leanings, statement);
  if (leaning && roll(dice, dice->steadiness) > 0)
    return leaning;
  leaning = g_new(Leaning, 1);
  leaning->truth = truths[roll(dice, G_N_ELEMENTS(truths))];
  leaning->spread = spreads[roll(dice, G_N_ELEMENTS(spreads))];
  leaning->usual = any_int(dice, leaning->spread);
  g_hash_table_insert(dice->leanings, (gpointer)statement, leaning);
  return leaning;
}

static TypedValue draw(Dice *dice, const Lockstep *lockstep) {
  const TypeKind kind = execution_choice_type(lockstep->execution[VERSION_BEFORE]);
  const Leaning *leaning = leaning_of(dice, lockstep->last[VERSION_BEFORE].statement);
  const bool truth = g_rand_double(dice->random) < leaning->truth;
  if (kind == TYPE_BOOL)
    return (TypedValue){kind, truth};
  if (kind == TYPE_INT)
    return (TypedValue){kind, truth ? any_int(dice, leaning->spread) : leaning->usual};
  return (TypedValue){kind, truth ? 1 + roll(dice, leaning->spread) : lockstep->greatest_data + 1};
}

// Makes the choices in `values` for as long as they fit, and then draws more, up to `length` in
// all. `values` becomes those that were made. Returns the statements that it ran.
static uint64_t run_once(TraceSearch *hunt, Dice *dice, GArray *values, size_t length,
                         uint64_t steps) {
  g_autoptr(Lockstep) lockstep = lockstep_new(hunt->revision);
  for (size_t version = 0; version < VERSION_COUNT; version++)
    lockstep->execution[version]->steerer = dice->steerer;
  Stop stop = lockstep_run(lockstep, steps);
  guint made = 0;
  for (; stop == STOP_CHOICE && made < length && lockstep_steps(lockstep) < steps; made++) {
    if (made < values->len && g_array_index(values, TypedValue, made).kind !=
                                  execution_choice_type(lockstep->execution[VERSION_BEFORE]))
      g_array_set_size(values, made);
    if (made == values->len) {
      const TypedValue value = draw(dice, lockstep);
      g_array_append_val(values, value);
    }
    lockstep_choose(lockstep, g_array_index(values, TypedValue, made).value);
    stop = lockstep_run(lockstep, steps - lockstep_steps(lockstep));
  }
  g_array_set_size(values, made);
  // A loop that was steered to count to a billion is not suspect for doing so.
  if (!dice->steerer || stop != STOP_LIMIT)
    hunt_note(hunt, lockstep, stop);
  if (stop == STOP_DIFFERENT)
    hunt->difference = g_array_ref(values);
  return lockstep_steps(lockstep);
}

static void lean_anew(Dice *dice, size_t length) {
  g_hash_table_remove_all(dice->leanings);
  dice->steadiness = (gint32)(length >> roll(dice, 4)) + 1;
}

typedef struct Steering {
  TraceSearch *hunt;
  Budget *budget;
  Dice *dice;
  GArray *seed; // TypedValue
  int64_t work; // that is left
} Steering;

static bool may_steer(const Steering *steering) {
  steering->hunt->exhaustion = budget_check(steering->budget);
  return steering->work > 0 && !trace_search_is_conclusive(steering->hunt);
}

static bool run_variation(void *context) {
  Steering *steering = context;
  g_autoptr(GArray) values = g_array_copy(steering->seed);
  if (may_steer(steering))
    steering->work -= RUN_COST + (int64_t)run_once(steering->hunt, steering->dice, values,
                                                   SEED_LENGTH, STEERED_STEPS);
  return may_steer(steering);
}

void hunt_steered(TraceSearch *hunt, const TraceSearchOptions *options, Budget *budget) {
  const bool quick = options->effort == EFFORT_QUICK;
  g_autoptr(GRand) random = g_rand_new_with_seed(options->seed);
  g_autoptr(GHashTable) leanings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autoptr(Steerer) steerer = steerer_new();
  g_autoptr(GArray) seed = g_array_new(false, false, sizeof(TypedValue));
  Dice dice = {hunt->revision, random, leanings, 0, steerer};
  Steering steering = {hunt, budget, &dice, seed, (quick ? QUICK_WORK : DEEP_WORK) / STEERED_SHARE};
  for (size_t seeds = (quick ? QUICK_RUNS : DEEP_RUNS) / STEERED_SHARE;
       seeds > 0 && may_steer(&steering); seeds--) {
    lean_anew(&dice, SEED_LENGTH);
    steering.work -= RUN_COST + (int64_t)run_once(hunt, &dice, g_array_set_size(seed, 0),
                                                  SEED_LENGTH, STEERED_STEPS);
    g_autoptr(GPtrArray) ints = g_ptr_array_new();
    FOR_EACH_VALUE (TypedValue, typed, seed)
      if (typed->kind == TYPE_INT)
        g_ptr_array_add(ints, &typed->value);
    steerer_vary(steerer, ints, run_variation, &steering);
  }
}

void hunt_at_random(TraceSearch *hunt, const TraceSearchOptions *options, Budget *budget) {
  const bool quick = options->effort == EFFORT_QUICK;
  const size_t runs = options->runs ? options->runs : quick ? QUICK_RUNS : DEEP_RUNS;
  const uint64_t allowance = quick ? QUICK_WORK : DEEP_WORK;
  g_autoptr(GRand) random = g_rand_new_with_seed(options->seed);
  g_autoptr(GHashTable) leanings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  Dice dice = {hunt->revision, random, leanings, 0, NULL};
  for (uint64_t work = 0; hunt->random_runs < runs && (options->runs || work < allowance);) {
    hunt->exhaustion = budget_check(budget);
    if (trace_search_is_conclusive(hunt))
      return;
    const bool is_long = !quick && hunt->random_runs % LONG_EVERY == LONG_EVERY - 1;
    const size_t length = options->length ? options->length : is_long ? LONG_LENGTH : SHORT_LENGTH;
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(TypedValue));
    lean_anew(&dice, length);
    work += run_once(hunt, &dice, values, length, is_long ? STEPS_PER_RUN : allowance / 64);
    hunt->random_runs++;
    hunt->random_length = MAX(hunt->random_length, values->len);
    if (hunt->random_length == 0)
      return; // no run gets to a choice, so they are all the same
  }
}
