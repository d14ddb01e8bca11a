// The strategies on a toy system, where the right answers can be worked out by hand.
#include "support/support.h"

#include "search/sampler.h"
#include "search/strategies.h"

// A move adds an int to a sum, modulo `modulus`. The system fails when the sum is `target`.
typedef struct Adder {
  System system;
  Value sum;
  Value modulus;
  Value target;
  Value pauses_below; // while the sum is positive and less than this, it goes up by itself
  bool hides_moves;
  uint64_t work;
  Sampler sampler;
  Steerer *steerer;
  GArray *found;
} Adder;

static const Type INT16 = {.kind = TYPE_INT, .bits = 16};

static bool is_paused(const Adder *adder) {
  return adder->sum > 0 && adder->sum < adder->pauses_below;
}

static RunStatus start(System *system) {
  ((Adder *)system)->sum = 0;
  return RUN_WAITING;
}

static RunStatus apply(System *system, const void *move) {
  static const Statement comparison = {.kind = STATEMENT_BRANCH};
  Adder *adder = (Adder *)system;
  const Value term = *(const Value *)move;
  assert_true(term >= INT16_MIN && term <= INT16_MAX);
  adder->sum = (adder->sum + term) % adder->modulus;
  adder->work++;
  system->has_news = steerer_watch(adder->steerer, &comparison, adder->sum, adder->target,
                                   adder->sum == adder->target);
  return system->has_news ? RUN_OVER : is_paused(adder) ? RUN_PAUSED : RUN_WAITING;
}

static void record(System *system, const GArray *run) {
  assert_false(system->is_settled);
  g_array_append_vals(((Adder *)system)->found, run->data, run->len);
  system->is_settled = true;
}

static void *copy_state(const void *state) {
  Value *copy = g_new(Value, 1);
  *copy = *(const Value *)state;
  return copy;
}

static void assign_state(void *state, const void *from) {
  *(Value *)state = *(const Value *)from;
}

static Fingerprint canonicalize(System *system) {
  Fingerprint print = {0};
  fingerprint_add(&print, (uint64_t)((Adder *)system)->sum);
  return print;
}

static bool list_moves(System *system, GArray *moves) {
  const Adder *adder = (Adder *)system;
  g_array_append_vals(moves, (Value[]){1, 10}, is_paused(adder) ? 1 : 2);
  return !adder->hides_moves;
}

static void draw_style(System *system, G_GNUC_UNUSED size_t length) {
  sampler_draw_style(&((Adder *)system)->sampler);
}

static bool draw_move(System *system, G_GNUC_UNUSED size_t failures, void *move) {
  *(Value *)move = sampler_value(&((Adder *)system)->sampler, INT16);
  return true;
}

static bool get_value(const void *move, size_t index, MoveValue *value) {
  *value = (MoveValue){*(const Value *)move, PARAMETER_INT, INT16};
  return index == 0;
}

static void set_value(void *move, G_GNUC_UNUSED size_t index, Value value) {
  *(Value *)move = value;
}

// Any sum from the target on will do.
static bool reproduces(System *system, GArray *run) {
  Value sum = 0;
  for (guint i = 0; i < run->len; i++)
    sum += g_array_index(run, Value, i);
  return sum >= ((Adder *)system)->target;
}

static Adder *adder_new(Value modulus, Value target) {
  static const GArray no_constants = {0};
  Adder *adder = g_new(Adder, 1);
  *adder = (Adder){
      .system = {.move_size = sizeof(Value),
                 .state = &adder->sum,
                 .work = &adder->work,
                 .start = start,
                 .apply = apply,
                 .record = record,
                 .copy_state = copy_state,
                 .assign_state = assign_state,
                 .free_state = g_free,
                 .canonicalize = canonicalize,
                 .list_moves = list_moves,
                 .draw_style = draw_style,
                 .draw_move = draw_move,
                 .get_value = get_value,
                 .set_value = set_value,
                 .reproduces = reproduces,
                 .longest_round = 1},
      .modulus = modulus,
      .target = target,
      .sampler = sampler_new(0, &no_constants),
      .steerer = steerer_new(),
      .found = g_array_new(false, false, sizeof(Value)),
  };
  system_init(&adder->system);
  return adder;
}

static void adder_free(Adder *adder) {
  system_clear(&adder->system);
  sampler_clear(&adder->sampler);
  steerer_free(adder->steerer);
  g_array_unref(adder->found);
  g_free(adder);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Adder, adder_free)

static Coverage explore(Adder *adder, size_t most_depth, uint64_t work) {
  return explore_breadth_first(&adder->system,
                               (BreadthLimits){.most_depth = most_depth, .work = work}, NULL);
}

static void test_the_first_finding_is_shortest(void **state) {
  (void)state;
  g_autoptr(Adder) adder = adder_new(1000, 32);
  const Coverage coverage = explore(adder, SIZE_MAX, WORK_UNBOUNDED);
  assert_int_equal(adder->found->len, 5);
  assert_memory_equal(adder->found->data, ((Value[]){1, 1, 10, 10, 10}), 5 * sizeof(Value));
  assert_int_equal(coverage.depth, 4);
  assert_false(coverage.closed);
}

static void test_it_closes_only_if_nothing_is_left_out(void **state) {
  (void)state;
  g_autoptr(Adder) adder = adder_new(30, -1);
  const Coverage all = explore(adder, SIZE_MAX, WORK_UNBOUNDED);
  assert_true(all.closed);
  assert_int_equal(all.states, 30);
  assert_int_equal(all.depth, 11);
  assert_false(explore(adder, all.depth, WORK_UNBOUNDED).closed);
  assert_false(explore(adder, SIZE_MAX, 1000).closed);
  adder->hides_moves = true;
  const Coverage partial = explore(adder, SIZE_MAX, WORK_UNBOUNDED);
  assert_false(partial.closed);
  assert_int_equal(partial.depth, 0);
}

static void test_pauses_add_no_depth(void **state) {
  (void)state;
  g_autoptr(Adder) adder = adder_new(1000, 7);
  adder->pauses_below = 8;
  explore(adder, 1, WORK_UNBOUNDED);
  assert_int_equal(adder->found->len, 7);
}

static void test_steering_and_shrinking_keep_to_the_type(void **state) {
  (void)state;
  g_autoptr(Adder) adder = adder_new(INT64_MAX, 45678);
  explore_steered(&adder->system, adder->steerer, 200, 4, WORK_UNBOUNDED);
  assert_true(adder->system.is_settled);
  shrink_run(&adder->system, adder->found, WORK_UNBOUNDED);
  // No move can go, and no value can be lowered.
  Value sum = 0;
  for (guint i = 0; i < adder->found->len; i++) {
    assert_in_range(g_array_index(adder->found, Value, i), 1, INT16_MAX);
    sum += g_array_index(adder->found, Value, i);
  }
  assert_int_equal(sum, 45678);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_the_first_finding_is_shortest),
      cmocka_unit_test(test_it_closes_only_if_nothing_is_left_out),
      cmocka_unit_test(test_pauses_add_no_depth),
      cmocka_unit_test(test_steering_and_shrinking_keep_to_the_type),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
