// Makes a run on which the traces differ shorter and plainer, one small edit at a time.
#include "apps/preserve/trace_search.h"

#include "apps/preserve/divergence.h"

// In statements, and in choices.
enum { SHRINK_WORK = 1 << 25, RUN_WORK = 1 << 22, MAX_ROUND = 6 };
enum { VARIATIONS = 40 };

typedef struct ChoiceShrinker {
  TraceSearch *hunt;
  Budget *budget;
  uint64_t work;
} ChoiceShrinker;

static bool has_time(const ChoiceShrinker *shrinker) {
  return shrinker->work < SHRINK_WORK && budget_check(shrinker->budget) == EXHAUSTED_NOTHING;
}

static GArray *copy_of_run(const ChoiceShrinker *shrinker) {
  return g_array_copy(shrinker->hunt->difference);
}

// If the traces differ on the run, returns that state, and drops the choices after it.
static Lockstep *run_to_difference(ChoiceShrinker *shrinker, GArray *values) {
  g_autoptr(Lockstep) lockstep = lockstep_new(shrinker->hunt->revision);
  guint used = 0;
  Stop stop = lockstep_run(lockstep, RUN_WORK);
  for (; stop == STOP_CHOICE && used < values->len && lockstep_steps(lockstep) < SHRINK_WORK;
       used++) {
    const TypedValue value = g_array_index(values, TypedValue, used);
    if (value.kind != execution_choice_type(lockstep->execution[VERSION_BEFORE]))
      break;
    lockstep_choose(lockstep, value.value);
    stop = lockstep_run(lockstep, RUN_WORK);
  }
  shrinker->work += lockstep_steps(lockstep) + values->len;
  g_array_set_size(values, used);
  return stop == STOP_DIFFERENT ? g_steal_pointer(&lockstep) : NULL;
}

static void keep_run(ChoiceShrinker *shrinker, GArray *values) {
  g_array_unref(shrinker->hunt->difference);
  shrinker->hunt->difference = g_array_ref(values);
}

// Takes the run, and keeps it if the traces differ on it too.
static bool try_run(ChoiceShrinker *shrinker, GArray *taken) {
  g_autoptr(GArray) values = taken;
  g_autoptr(Lockstep) lockstep = run_to_difference(shrinker, values);
  if (lockstep)
    keep_run(shrinker, values);
  return lockstep != NULL;
}

// Long pieces first. A round of a driver's loop is a few choices, so each short length is tried at
// every place.
static bool remove_pieces(ChoiceShrinker *shrinker) {
  const guint length = shrinker->hunt->difference->len;
  for (guint size = length / 2; size > 0; size = size > 2 * MAX_ROUND ? size / 2 : size - 1)
    for (guint at = 0; at + size <= shrinker->hunt->difference->len && has_time(shrinker);)
      if (!try_run(shrinker, g_array_remove_range(copy_of_run(shrinker), at, size)))
        at += size > MAX_ROUND ? size / 2 + 1 : 1;
  return shrinker->hunt->difference->len < length;
}

static bool try_value(ChoiceShrinker *shrinker, guint index, Value value) {
  GArray *values = copy_of_run(shrinker);
  g_array_index(values, TypedValue, index).value = value;
  return try_run(shrinker, values);
}

static void lower_ints(ChoiceShrinker *shrinker) {
  for (guint i = 0; i < shrinker->hunt->difference->len; i++) {
    const TypedValue old = g_array_index(shrinker->hunt->difference, TypedValue, i);
    Value value = old.value;
    for (Value step = old.kind == TYPE_INT ? value : 0;
         step != 0 && i < shrinker->hunt->difference->len && has_time(shrinker);)
      if (value / step > 0 && try_value(shrinker, i, value - step))
        value -= step;
      else
        step /= 2;
  }
}

// The run itself, then the same with falling values, then with random ones.
static GArray *vary(const ChoiceShrinker *shrinker, size_t variation, GRand *random) {
  GArray *values = copy_of_run(shrinker);
  for (guint i = 0; variation > 0 && i < values->len; i++) {
    TypedValue *typed = &g_array_index(values, TypedValue, i);
    if (typed->kind != TYPE_BOOL)
      typed->value = variation == 1 ? (Value)(values->len - i)
                                    : g_rand_int_range(random, 1, (gint32)values->len + 3);
  }
  return values;
}

// Sorting a list that is in order already shows less than sorting one that is not.
static void prefer_lasting_harm(ChoiceShrinker *shrinker) {
  g_autoptr(GRand) random = g_rand_new_with_seed(0);
  for (size_t variation = 0; variation < VARIATIONS && has_time(shrinker); variation++) {
    g_autoptr(GArray) values = vary(shrinker, variation, random);
    g_autoptr(Lockstep) lockstep = run_to_difference(shrinker, values);
    if (!lockstep)
      continue;
    const DivergenceKind kind = divergence_of(lockstep).kind;
    shrinker->work += lockstep_steps(lockstep);
    if (kind == DIVERGENCE_UNKNOWN && variation == 0)
      return; // the driver may never end
    if (kind == DIVERGENCE_FIELD || kind == DIVERGENCE_OTHER_OBJECTS) {
      keep_run(shrinker, values);
      return;
    }
  }
}

// Calls the data d1, d2, ... without gaps. Their order stays, so the run does too.
static void close_gaps(GArray *values) {
  Value greatest = 0;
  for (guint i = 0; i < values->len; i++)
    if (g_array_index(values, TypedValue, i).kind == TYPE_DATA)
      greatest = MAX(greatest, g_array_index(values, TypedValue, i).value);
  g_autofree Value *ranks = g_new0(Value, greatest + 1);
  for (guint i = 0; i < values->len; i++)
    if (g_array_index(values, TypedValue, i).kind == TYPE_DATA)
      ranks[g_array_index(values, TypedValue, i).value] = 1;
  for (Value value = 1; value <= greatest; value++)
    ranks[value] += ranks[value - 1];
  for (guint i = 0; i < values->len; i++) {
    TypedValue *typed = &g_array_index(values, TypedValue, i);
    typed->value = typed->kind == TYPE_DATA ? ranks[typed->value] : typed->value;
  }
}

void hunt_shrink(TraceSearch *hunt, Budget *budget) {
  ChoiceShrinker shrinker = {hunt, budget, 0};
  do
    lower_ints(&shrinker);
  while (remove_pieces(&shrinker));
  prefer_lasting_harm(&shrinker);
  close_gaps(hunt->difference);
}
