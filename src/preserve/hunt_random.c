// The random stage: long runs, which reach what breadth cannot.
//
// A fair coin would leave `while (choose_bool())` after two rounds, and would keep a queue short.
// So in each run every choice in the program gets a leaning of its own, which now and then changes.
#include "preserve/hunt.h"

enum { QUICK_RUNS = 300, DEEP_RUNS = 20000, QUICK_WORK = 1 << 21, DEEP_WORK = 1 << 26 };
enum { SHORT_LENGTH = 400, LONG_LENGTH = 8000, LONG_EVERY = 16, STEPS_PER_RUN = 1 << 23 };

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
  return operator_apply(OPERATOR_ADD, constant, roll(dice, 5) - 2, &near) ? near : constant;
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

// Returns the statements that it ran.
static uint64_t run_once(Hunt *hunt, Dice *dice, size_t length, uint64_t steps) {
  g_autoptr(Lockstep) lockstep = lockstep_new(hunt->revision);
  g_autoptr(GArray) values = g_array_new(false, false, sizeof(TypedValue));
  Stop stop = lockstep_run(lockstep, steps);
  while (stop == STOP_CHOICE && values->len < length && lockstep_steps(lockstep) < steps) {
    const TypedValue value = draw(dice, lockstep);
    g_array_append_val(values, value);
    lockstep_choose(lockstep, value.value);
    stop = lockstep_run(lockstep, steps - lockstep_steps(lockstep));
  }
  hunt_note(hunt, lockstep, stop);
  hunt->random_runs++;
  hunt->random_length = MAX(hunt->random_length, values->len);
  if (stop == STOP_DIFFERENT)
    hunt->difference = g_steal_pointer(&values);
  return lockstep_steps(lockstep);
}

void hunt_at_random(Hunt *hunt, const HuntOptions *options, Budget *budget) {
  const bool quick = options->effort == EFFORT_QUICK;
  const size_t runs = options->runs ? options->runs : quick ? QUICK_RUNS : DEEP_RUNS;
  const uint64_t allowance = quick ? QUICK_WORK : DEEP_WORK;
  g_autoptr(GRand) random = g_rand_new_with_seed(options->seed);
  g_autoptr(GHashTable) leanings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  Dice dice = {hunt->revision, random, leanings, 0};
  for (uint64_t work = 0; hunt->random_runs < runs && (options->runs || work < allowance);) {
    hunt->exhaustion = budget_check(budget);
    if (hunt_is_conclusive(hunt))
      return;
    const bool is_long = !quick && hunt->random_runs % LONG_EVERY == LONG_EVERY - 1;
    const size_t length = options->length ? options->length : is_long ? LONG_LENGTH : SHORT_LENGTH;
    g_hash_table_remove_all(leanings);
    dice.steadiness = (gint32)(length >> roll(&dice, 4)) + 1;
    work += run_once(hunt, &dice, length, is_long ? STEPS_PER_RUN : allowance / 64);
    if (hunt->random_length == 0)
      return; // no run gets to a choice, so they are all the same
  }
}
