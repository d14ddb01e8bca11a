// Sentinels: the nodes that a constructor allocates. Each has a pin (reachability.h), and every
// edge into it goes via that pin. So a ring with a sentinel is a list that ends there.
#include "prove/abstractions/reachability.h"

enum { MAX_SENTINELS = 4 };

static size_t constructor_allocations(const Model *model, Side side) {
  size_t most = 0;
  FOR_EACH (const CallCase, call_case, model->call_cases)
    if (call_case->operation->constructor)
      most = MAX(most, routine_straight_allocations(call_case->routine[side]));
  return most;
}

static size_t sentinel_count(const Lowering *lowering, Side side) {
  const size_t count =
      lowering->plan->features.sentinels ? constructor_allocations(lowering->model, side) : 0;
  return MIN(count, (size_t)MAX_SENTINELS);
}

static const char *sentinel_pin(const Lowering *lowering, Side side, size_t number) {
  return script_text(lowering->script, "sentinel%zu_%s", number + 1, side_letter(side));
}

static void add_pins(const Lowering *lowering, Side side, GPtrArray *pins) {
  for (size_t i = 0; i < sentinel_count(lowering, side); i++)
    g_ptr_array_add(pins, (gpointer)sentinel_pin(lowering, side, i));
}

static void declare(Lowering *lowering) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const char *set = side_set(lowering, "Sentinel", side);
    script_set(lowering->script, set, NULL);
    for (size_t i = 0; i < sentinel_count(lowering, side); i++)
      script_set(lowering->script, set, sentinel_pin(lowering, side, i));
  }
}

// The n-th allocation of a constructor, outside its loops, makes the n-th sentinel.
static Successors pin_new_node(const Translation *translation, Successors after) {
  const Lowering *lowering = translation->lowering;
  const Routine *routine = translation->routine;
  if (!lowering->call_case->operation->constructor ||
      !statement_allocates(routine, translation->at) ||
      routine_facts(routine, translation->at)->in_loop)
    return after;
  size_t number = 0;
  FOR_EACH_STATEMENT (const Statement, earlier, routine->function)
    number += earlier < translation->at && statement_allocates(routine, earlier) &&
              !routine_facts(routine, earlier)->in_loop;
  if (number >= sentinel_count(lowering, routine->side))
    return after;
  // The edges via a pin would change their target with it, so it is set only once.
  Script *script = lowering->script;
  const char *sentinel = sentinel_pin(lowering, routine->side, number);
  after.next = script_check(script, after.next, script_text(script, "SET(%s)", sentinel),
                            ALARM_UNMODELLED, "a sentinel that is allocated twice");
  after.next =
      script_call(script, after.next, "Copy(%s, %s)", sentinel, translation_target(translation));
  return after;
}

static Point divert_store(Lowering *lowering, Point from, const LinkStore *store) {
  Script *script = lowering->script;
  const HeapField *link = store->link;
  const size_t sentinels = sentinel_count(lowering, link->side);
  if (!sentinels || g_str_equal(store->y, "null"))
    return from;
  const char *plain = NULL;
  for (size_t i = 0; i < sentinels; i++) {
    const char *sentinel = sentinel_pin(lowering, link->side, i);
    const char *meets = script_text(script, "MEET(%s, %s)", store->y, sentinel);
    const Point opened = store_link(lowering, script_assume(script, from, "to a sentinel", meets),
                                    store->x, link, "null");
    script_link(
        script,
        script_call(script, opened, "StoreVia_%s(%s, %s)", link->predicate, store->x, sentinel),
        store->done);
    plain = script_and(script, plain, "!%s", meets);
  }
  return script_assume(script, from, "not to a sentinel", plain);
}

// ---- Refinement

// A pin is a variable of the whole structure, and would not move with one of two objects.
static bool may_have_sentinels(const Model *model) {
  return !model->problem->interface->passes_objects &&
         constructor_allocations(model, SIDE_SUPER) + constructor_allocations(model, SIDE_SUB) > 0;
}

// Nodes that only one constructor allocates have no partners, so they are likely to be sentinels.
bool sentinels_are_likely(const Model *model) {
  return may_have_sentinels(model) &&
         constructor_allocations(model, SIDE_SUPER) != constructor_allocations(model, SIDE_SUB);
}

static void suggest(const Setback *setback, GArray *features) {
  Features opposite = setback->plan->features;
  opposite.sentinels = !opposite.sentinels;
  if (may_have_sentinels(setback->model))
    g_array_append_val(features, opposite);
}

const Abstraction sentinels_abstraction = {
    .declare = declare,
    .add_pins = add_pins,
    .after_statement = pin_new_node,
    .divert_store = divert_store,
    .suggest = suggest,
};
