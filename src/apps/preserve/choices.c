// Finitely many values that stand for all: both bools, each place in the order of the data, and,
// for an int that is only compared with constants, each interval between them.
#include "apps/preserve/choices.h"

#include "apps/preserve/canonical.h"
#include "base/each.h"

// The widest range of ints that is listed in full, and how many constants a sample looks at.
enum { MAX_RANGE = 1024, MAX_SAMPLED_CONSTANTS = 6 };

static void add_choice(GArray *choices, TypeKind kind, Value value, bool inserted) {
  const Choice choice = {{kind, value}, inserted};
  g_array_append_val(choices, choice);
}

static void list_data(Lockstep *lockstep, GArray *choices) {
  g_autoptr(GArray) held = canonical_data(lockstep);
  add_choice(choices, TYPE_DATA, lockstep->greatest_data + 1, false);
  for (guint i = 0; i < held->len; i++) {
    add_choice(choices, TYPE_DATA, g_array_index(held, Value, i), false);
    if (lockstep->execution[VERSION_BEFORE]->revision->orders_data)
      add_choice(choices, TYPE_DATA, g_array_index(held, Value, i), true);
  }
}

// ---- Ints

// Two ints from `high` up act alike if they differ by a multiple of `period`, and so do two from
// `low` down.
typedef struct ValueRange {
  Value low;
  Value high;
  Value period;
} ValueRange;

static bool reads_local(const Statement *statement, size_t local) {
  for (size_t i = 0; i < statement_operand_count(statement); i++)
    if (statement_operand(statement, i)->local == local)
      return true;
  return false;
}

// Where a statement that reads the local goes if that holds `extreme`, which is beyond all
// constants. NO_INDEX unless it compares the local with a constant, which then joins the range.
static size_t follow_comparison(const Statement *statement, size_t local, Value extreme,
                                ValueRange *range) {
  const bool on_left = statement->left.local == local;
  const Operand *other = on_left ? &statement->right : &statement->left;
  if (statement->kind != STATEMENT_BRANCH || other->local != NO_INDEX ||
      other->constant < -MAX_RANGE || other->constant > MAX_RANGE)
    return NO_INDEX;
  range->low = MIN(range->low, other->constant - 1);
  range->high = MAX(range->high, other->constant + 1);
  int64_t holds = 0;
  integer_apply(statement->op, on_left ? extreme : other->constant,
                on_left ? other->constant : extreme, &holds);
  return holds ? statement->next : statement->otherwise;
}

// Whether it takes the local's remainder by a constant, which then divides the period.
static bool follow_remainder(const Statement *statement, ValueRange *range) {
  const Value divisor = statement->right.constant;
  if (statement->kind != STATEMENT_ARITHMETIC || statement->op != OPERATOR_REMAINDER ||
      statement->right.local != NO_INDEX || divisor <= 0 || divisor > MAX_RANGE)
    return false;
  if (range->period % divisor != 0)
    range->period *= divisor;
  return range->period <= MAX_RANGE;
}

// Whether the method, from the statement `start` on, does nothing with an extreme value in the
// local but compare it with constants and take remainders. That is so after
// `require(0 <= n && n < 5)`, for one.
static bool only_compares(const Revision *revision, const Function *method, size_t start,
                          size_t local, Value extreme, ValueRange *range) {
  g_autofree bool *seen = g_new0(bool, method->statement_count);
  g_autoptr(GArray) pending = g_array_new(false, false, sizeof(size_t));
  g_array_append_val(pending, start);
  for (guint i = 0; i < pending->len; i++) {
    const size_t index = g_array_index(pending, size_t, i);
    if (seen[index] || !revision_is_live(revision, method, index, local))
      continue;
    seen[index] = true;
    const Statement *statement = &method->statements[index];
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    size_t count = statement_successors(statement, successors);
    if (reads_local(statement, local) && follow_remainder(statement, range)) {
      count = statement->target == local ? 0 : count;
    } else if (reads_local(statement, local)) {
      successors[0] = follow_comparison(statement, local, extreme, range);
      if (successors[0] == NO_INDEX)
        return false;
      count = 1;
    }
    g_array_append_vals(pending, successors, count);
  }
  return true;
}

// Widens the range to suit the choice at which the execution stands, if any range does.
static bool find_range(const Execution *execution, ValueRange *range) {
  const Revision *revision = execution->revision;
  const Machine *machine = execution->machine;
  const Function *method = machine->frames[machine->depth - 1].method;
  const size_t local = machine_next(machine)->target;
  size_t start = machine_next(machine)->next;
  if (method == revision->start) { // an argument, which has the same number in the entry method
    if (revision_changes(revision, revision->claim->driver))
      return false;
    method = revision->claim->entry;
    start = 0;
  }
  return only_compares(revision, method, start, local, INT64_MIN, range) &&
         only_compares(revision, method, start, local, INT64_MAX, range);
}

static void add_int(GArray *choices, Value value) {
  for (guint i = 0; i < choices->len; i++)
    if (g_array_index(choices, Choice, i).typed.value == value)
      return;
  add_choice(choices, TYPE_INT, value, false);
}

static void sample_ints(const Revision *revision, GArray *choices) {
  static const Value small[] = {0, 1, 2, 3, -1};
  for (size_t i = 0; i < G_N_ELEMENTS(small); i++)
    add_int(choices, small[i]);
  for (guint i = 0; i < MIN(revision->constants->len, MAX_SAMPLED_CONSTANTS); i++)
    add_int(choices, g_array_index(revision->constants, Value, i));
}

static bool list_ints(const Lockstep *lockstep, GArray *choices) {
  ValueRange range = {0, 0, 1};
  if (!find_range(lockstep->execution[VERSION_BEFORE], &range) ||
      !find_range(lockstep->execution[VERSION_AFTER], &range)) {
    sample_ints(lockstep->execution[VERSION_BEFORE]->revision, choices);
    return false;
  }
  for (Value value = 0; value < range.high + range.period; value++)
    add_choice(choices, TYPE_INT, value, false);
  for (Value value = -1; value > range.low - range.period; value--)
    add_choice(choices, TYPE_INT, value, false);
  return true;
}

bool choices_list(Lockstep *lockstep, GArray *choices) {
  const TypeKind kind = execution_choice_type(lockstep->execution[VERSION_BEFORE]);
  if (kind == TYPE_INT)
    return list_ints(lockstep, choices);
  if (kind == TYPE_DATA) {
    list_data(lockstep, choices);
  } else {
    add_choice(choices, TYPE_BOOL, false, false);
    add_choice(choices, TYPE_BOOL, true, false);
  }
  return true;
}

void choice_take(Lockstep *lockstep, Choice choice) {
  if (choice.inserted)
    canonical_make_room(lockstep, choice.typed.value);
  lockstep_choose(lockstep, choice.typed.value);
}

GArray *choices_settle(const GArray *run) {
  GArray *settled = g_array_new(false, false, sizeof(Choice));
  FOR_EACH_VALUE (const Choice, choice, run) {
    for (guint i = 0; choice->inserted && i < settled->len; i++) {
      TypedValue *earlier = &g_array_index(settled, Choice, i).typed;
      earlier->value += earlier->kind == TYPE_DATA && earlier->value >= choice->typed.value;
    }
    if (choice->typed.kind != TYPE_VOID)
      add_choice(settled, choice->typed.kind, choice->typed.value, false);
  }
  return settled;
}
