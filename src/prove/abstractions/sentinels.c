// Sentinels: the nodes that a constructor allocates. Each has a pin (pins.h), and every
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

static const char *sentinel_pin(const Lowering *lowering, Side side, Holder holder, size_t number) {
  return pin_name(lowering, "sentinel", side, holder, number);
}

static void add_pins(const Lowering *lowering, Side side, Holder holder, GPtrArray *pins) {
  for (size_t i = 0; i < sentinel_count(lowering, side); i++)
    g_ptr_array_add(pins, (gpointer)sentinel_pin(lowering, side, holder, i));
}

// Those of the first `holders` objects. The caller frees the array.
static GPtrArray *sentinel_pins(const Lowering *lowering, Side side, size_t holders) {
  GPtrArray *pins = g_ptr_array_new();
  for (Holder holder = HOLDER_RECEIVER; holder < holders; holder++)
    add_pins(lowering, side, holder, pins);
  return pins;
}

static void declare(Lowering *lowering) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const char *set = side_set(lowering, "Sentinel", side);
    script_set(lowering->script, set, NULL);
    g_autoptr(GPtrArray) pins = sentinel_pins(lowering, side, pin_holders(lowering));
    FOR_EACH (const char, pin, pins)
      script_set(lowering->script, set, pin);
  }
}

// ---- Statements

static bool allocates_once(const Routine *routine, const Statement *at) {
  return statement_allocates(routine, at) && !routine_facts(routine, at)->in_loop;
}

static bool come_from_one_place(const Statement *a, const Statement *b) {
  return a->location.source == b->location.source && a->location.line == b->location.line &&
         a->location.column == b->location.column;
}

// The n-th allocation of a constructor, outside its loops, makes the n-th sentinel. A method that
// builds a new object has a copy of that statement.
static bool makes_sentinel(const Translation *translation, size_t number) {
  const CallCase *current = translation->lowering->call_case;
  FOR_EACH (const CallCase, call_case, translation->lowering->model->call_cases) {
    if (!call_case->operation->constructor)
      continue;
    const Routine *constructor = call_case->routine[translation->routine->side];
    size_t seen = 0;
    FOR_EACH_STATEMENT (const Statement, at, constructor->function)
      if (allocates_once(constructor, at) && seen++ == number &&
          (current->operation->constructor ? at == translation->at
                                           : come_from_one_place(at, translation->at)))
        return true;
  }
  return false;
}

// No edge leads to a new node yet, so any pin may go to it. But the edges via a pin would change
// their target with it, so it must be one that is not in use.
static Successors pin_new_node(const Translation *translation, Successors after) {
  const Lowering *lowering = translation->lowering;
  Script *script = lowering->script;
  const Side side = translation->routine->side;
  const bool constructs = lowering->call_case->operation->constructor != NULL;
  if (!allocates_once(translation->routine, translation->at) ||
      (!constructs && call_case_holders(lowering->call_case) == 1))
    return after;
  Point from = after.next;
  after.next = script_meeting(script, from);
  for (size_t i = 0; i < sentinel_count(lowering, side); i++) {
    if (!makes_sentinel(translation, i))
      continue;
    const char *pin = sentinel_pin(lowering, side, constructs ? HOLDER_RECEIVER : HOLDER_OTHER, i);
    const Point unused = ACTION(script, from, "a new sentinel", "%p !SET($1)", pin);
    script_link(script, CALL(script, unused, "Copy($1, $2)", pin, translation_target(translation)),
                after.next);
    from = ACTION(script, from, "that sentinel exists", "%p SET($1)", pin);
  }
  script_link(script, from, after.next);
  return after;
}

static Point divert_store(Lowering *lowering, Point from, const LinkStore *store) {
  Script *script = lowering->script;
  const HeapField *link = store->link;
  g_autoptr(GPtrArray) sentinels =
      sentinel_pins(lowering, link->side, call_case_holders(lowering->call_case));
  if (!sentinels->len || g_str_equal(store->y, "null"))
    return from;
  const Formula *plain = script_constant(script, KLEENE_TRUE);
  FOR_EACH (const char, sentinel, sentinels) {
    const Formula *meets = FORMULA(script, "MEET($1, $2)", store->y, sentinel);
    const Point opened = store_link(lowering, script_assume(script, from, "to a sentinel", meets),
                                    store->x, link, "null");
    script_link(script,
                CALL(script, opened, "StoreVia_$1($2, $3)", link->predicate, store->x, sentinel),
                store->done);
    plain = script_and(script, plain, script_not(script, meets));
  }
  return script_assume(script, from, "not to a sentinel", plain);
}

// Two objects may have exchanged their sentinels.
static Point follow_sentinels(Lowering *lowering, Point from, ExitStage stage, size_t holders) {
  if (stage != EXIT_NORMALIZING || holders != HOLDER_COUNT)
    return from;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    for (size_t i = 0; i < sentinel_count(lowering, side); i++)
      from = pin_take_over(lowering, from, side, HOLDER_RECEIVER,
                           sentinel_pin(lowering, side, HOLDER_RECEIVER, i),
                           sentinel_pin(lowering, side, HOLDER_OTHER, i));
  return from;
}

// ---- Refinement

static bool may_have_sentinels(const Model *model) {
  return constructor_allocations(model, SIDE_SUPER) + constructor_allocations(model, SIDE_SUB) > 0;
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
    .at_exit = follow_sentinels,
    .suggest = suggest,
};
