// Rings without a sentinel, and cycles that exist for a moment.
//
// Each cycle has a pin (pins.h). It takes the edge that closes the cycle, and gives it back to the
// backbone as soon as the cycle is broken elsewhere. A node has one successor, so no two cycles
// meet, and a pin reaches just the nodes of its own.
#include "prove/abstractions/reachability.h"

enum { MAX_CYCLES = 3 }; // of one object on one side

static size_t cycle_count(const Lowering *lowering, Side side) {
  return list_link(lowering, side) ? lowering->plan->features.cycles[side] : 0;
}

static void add_pins(const Lowering *lowering, Side side, Holder holder, GPtrArray *pins) {
  for (size_t i = 0; i < cycle_count(lowering, side); i++)
    g_ptr_array_add(pins, (gpointer)pin_name(lowering, "loop", side, holder, i));
}

// Those of the first `holders` objects. The caller frees the array.
static GPtrArray *loop_pins(const Lowering *lowering, Side side, size_t holders) {
  GPtrArray *pins = g_ptr_array_new();
  for (Holder holder = HOLDER_RECEIVER; holder < holders; holder++)
    add_pins(lowering, side, holder, pins);
  return pins;
}

GPtrArray *ring_pins(const Lowering *lowering, Side side) {
  return loop_pins(lowering, side, pin_holders(lowering));
}

// During a call, a cycle may take a pin of any object that is involved.
static GPtrArray *pins_at_hand(const Lowering *lowering, Side side) {
  return loop_pins(lowering, side, call_case_holders(lowering->call_case));
}

static void declare(Lowering *lowering) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (cycle_count(lowering, side))
      script_set(lowering->script, side_set(lowering, "Var", side),
                 side_set(lowering, "behind", side));
}

// ---- Stores

// After a link was cleared, the pin may have lost its edge, or its cycle.
static Point review_pin(Lowering *lowering, Point from, const HeapField *link, const char *loop) {
  Script *script = lowering->script;
  const char *f = link->predicate;
  const Point done =
      ACTION(script, from, "still a cycle", "%p E(v) via[$1, $2](v) & r[$2](v)", f, loop);

  const Point unused =
      ACTION(script, from, "no edge via the loop pin", "%p !(E(v) via[$1, $2](v))", f, loop);
  const Point broken =
      ACTION(script, from, "cycle broken",
             "%p E(u) via[$1, $2](u) & !r[$2](u)  { pick1(v) = via[$1, $2](v) }", f, loop);
  script_link(script, store_edge(lowering, broken, "pick1", link, loop), unused);
  script_link(script,
              ACTION(script, unused, "release the loop pin",
                     "{ $1(v) = 0  r[$1](v) = 0  pick1(v) = 0  REBRAND }", loop),
              done);
  return done;
}

// x.link = null.
static Point open_link(Lowering *lowering, Point from, const char *x, const HeapField *link) {
  g_autoptr(GPtrArray) loops = pins_at_hand(lowering, link->side);
  from = store_edge(lowering, from, x, link, "null");
  FOR_EACH (const char, loop, loops)
    from = review_pin(lowering, from, link, loop);
  return from;
}

// The link is null now, and the store closes a cycle. The first pin that is free takes the edge.
static void close_cycle(Lowering *lowering, Point from, const LinkStore *store) {
  Script *script = lowering->script;
  g_autoptr(GPtrArray) loops = pins_at_hand(lowering, store->link->side);
  FOR_EACH (const char, loop, loops) {
    Point closing = ACTION(script, from, "a free loop pin", "%p !SET($1)", loop);
    closing = CALL(script, closing, "Copy($1, $2)", loop, store->y);
    closing = CALL(script, closing, "StoreVia_$1($2, $3)", store->link->predicate, store->x, loop);
    script_link(script, closing, store->done);
    from = ACTION(script, from, "a loop pin in use", "%p SET($1)", loop);
  }
  if (cycle_count(lowering, store->link->side) < MAX_CYCLES)
    script_alarm(script, from, (Alarm){ALARM_CYCLE, "a store may close one more cycle"});
  else
    script_unmodelled(script, from, "so many cycles at once");
}

static Point divert_store(Lowering *lowering, Point from, const LinkStore *store) {
  Script *script = lowering->script;
  const HeapField *link = store->link;
  const char *x = store->x, *y = store->y;
  const char *letter = side_letter(link->side);
  if (!cycle_count(lowering, link->side) || !plan_tracks(lowering->plan, link))
    return from;
  if (g_str_equal(y, "null")) {
    script_link(script, open_link(lowering, from, x, link), store->done);
    return NO_POINT;
  }

  const Formula *simple = FORMULA(script, "!AT($1, r[$2])", x, y);
  g_autoptr(GPtrArray) loops = pins_at_hand(lowering, link->side);
  FOR_EACH (const char, loop, loops)
    simple = FORMULA(script, "@1 & !SET($2)", simple, loop);
  const Point acyclic = script_assume(script, from, "no cycle before or after", simple);
  from = script_assume(script, from, "a cycle before or after", script_not(script, simple));
  from = open_link(lowering, from, x, link);
  script_link(script, CALL(script, from, "Misses_$1($2, $3)", letter, y, x), acyclic);
  close_cycle(lowering, CALL(script, from, "Reaches_$1($2, $3)", letter, y, x), store);
  return acyclic;
}

// ---- Between calls

// The pointer roots of one side, first those that the correspondence names, in its order.
static GPtrArray *roots_in_order(const Lowering *lowering, Side side) {
  GPtrArray *roots = g_ptr_array_new();
  for (Holder holder = HOLDER_RECEIVER; holder < call_case_holders(lowering->call_case); holder++)
    FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots) {
      size_t used = 0;
      ProgramVariable *root =
          model_path_root(lowering->model, side, holder, &pair->path[side], &used);
      if (root && root->sort == SORT_NODE && used == pair->path[side].length)
        g_ptr_array_add(roots, root);
    }
  FOR_EACH (ProgramVariable, variable, lowering->model->variables)
    if (variable->kind == VARIABLE_ROOT && variable->sort == SORT_NODE && variable->side == side &&
        !g_ptr_array_find(roots, variable, NULL))
      g_ptr_array_add(roots, variable);
  return roots;
}

// Storing a pointer of a ring anew moves the loop pin to that edge.
static Point align_ring(Lowering *lowering, Point from, Side side, const char *loop) {
  Script *script = lowering->script;
  const HeapField *link = list_link(lowering, side);
  const char *behind = side_set(lowering, "behind", side);
  const Point done = script_meeting(script, from);
  const Formula *none = script_constant(script, KLEENE_TRUE);
  g_autoptr(GPtrArray) roots = roots_in_order(lowering, side);
  FOR_EACH (const ProgramVariable, root, roots) {
    const char *x = root->predicate;
    const Formula *on_ring = FORMULA(script, "AT($1, r[$2])", x, loop);
    Point moving =
        script_assume(script, from, "first root on the ring", script_and(script, none, on_ring));
    moving = load_link(lowering, moving, behind, x, link);
    moving = store_link(lowering, moving, x, link, behind);
    script_link(script, CALL(script, moving, "Copy($1, null)", behind), done);
    none = script_and(script, none, script_not(script, on_ring));
  }
  script_link(script, script_assume(script, from, "no root on a ring", none), done);
  return done;
}

// Gives each object's cycles the first of that object's pins.
static Point sort_pins(Lowering *lowering, Point from, Side side, const GPtrArray *loops) {
  const size_t count = cycle_count(lowering, side);
  for (size_t own = 0; own < loops->len; own++) {
    const Holder holder = own < count ? HOLDER_RECEIVER : HOLDER_OTHER;
    for (size_t spare = 0; spare < loops->len; spare++)
      if (spare > own || spare / count != own / count)
        from = pin_take_over(lowering, from, side, holder, loops->pdata[own], loops->pdata[spare]);
  }
  return from;
}

// Makes each ring close right behind a root, so that equal rings have equal structures.
static Point align_rings(Lowering *lowering, Point from, ExitStage stage,
                         G_GNUC_UNUSED size_t holders) {
  for (Side side = SIDE_SUPER; stage == EXIT_NORMALIZING && side <= SIDE_SUB; side++) {
    g_autoptr(GPtrArray) loops = pins_at_hand(lowering, side);
    FOR_EACH (const char, loop, loops)
      from = align_ring(lowering, from, side, loop);
    from = sort_pins(lowering, from, side, loops);
  }
  return from;
}

// The loop pin alone must not keep a ring alive. Its edge then becomes junk like any other that
// leads to a dropped node.
static Point abandon_ring(Lowering *lowering, Point from, Side side, const char *loop) {
  Script *script = lowering->script;
  const char *f = list_link(lowering, side)->predicate;
  const Formula *held = FORMULA(script, "E(u) via[$1, $2](u) & (|/{r[z](u) : z in Var_$3 - {$2}})",
                                f, loop, side_letter(side));
  return ACTION(script, from, "abandon an unreachable ring",
                "{ junk[$1](v) = junk[$1](v) | via[$1, $2](v) & !@3"
                "  foreach (q in {via[$1, $2], $2, r[$2]}) { q(v) = q(v) & @3 }  REBRAND }",
                f, loop, held);
}

static Point abandon_rings(Lowering *lowering, Point from) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    g_autoptr(GPtrArray) loops = pins_at_hand(lowering, side);
    FOR_EACH (const char, loop, loops)
      from = abandon_ring(lowering, from, side, loop);
  }
  return from;
}

static bool allow_one_more_cycle(const Setback *setback, Features *features) {
  const Side side = setback->side;
  if (setback->alarm != ALARM_CYCLE || features->cycles[side] == MAX_CYCLES ||
      setback->plan->backbone[side].count != 1)
    return false;
  features->cycles[side]++;
  return true;
}

const Abstraction rings_abstraction = {
    .declare = declare,
    .add_pins = add_pins,
    .divert_store = divert_store,
    .before_drop = abandon_rings,
    .at_exit = align_rings,
    .cure = allow_one_more_cycle,
};
