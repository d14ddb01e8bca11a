// Rings without a sentinel, and cycles that exist for a moment.
//
// A side has one pin for these (reachability.h). It takes the edge that closes the cycle, and gives
// it back to the backbone as soon as the cycle is broken elsewhere.
#include "prove/abstractions/reachability.h"

const char *ring_pin(const Lowering *lowering, Side side) {
  if (!lowering->plan->features.cycles[side] || !list_link(lowering, side))
    return NULL;
  return side == SIDE_SUPER ? "loop_a" : "loop_b";
}

static void add_pins(const Lowering *lowering, Side side, GPtrArray *pins) {
  if (ring_pin(lowering, side))
    g_ptr_array_add(pins, (gpointer)ring_pin(lowering, side));
}

static void declare(Lowering *lowering) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (ring_pin(lowering, side))
      script_set(lowering->script, side_set(lowering, "Var", side),
                 side_set(lowering, "behind", side));
}

// ---- Stores

// x.link = null, after which the loop pin may have lost its edge, or its cycle.
static Point open_link(Lowering *lowering, Point from, const char *x, const HeapField *link) {
  Script *script = lowering->script;
  const char *loop = ring_pin(lowering, link->side);
  from = store_edge(lowering, from, x, link, "null");
  const char *via = script_text(script, "via[%s, %s]", link->predicate, loop);
  const char *release = script_text(script, "%s(v) = 0  r[%s](v) = 0  pick1(v) = 0", loop, loop);
  const Point done = script_assume(script, from, "still a cycle",
                                   script_text(script, "E(v) %s(v) & r[%s](v)", via, loop));

  const Point unused = script_assume(script, from, "no edge via the loop pin",
                                     script_text(script, "!(E(v) %s(v))", via));
  Point broken = script_action(
      script, from, "cycle broken",
      script_text(script, "%%p E(u) %s(u) & !r[%s](u)\n  { pick1(v) = %s(v) }", via, loop, via));
  script_link(script, store_edge(lowering, broken, "pick1", link, loop), unused);
  script_link(script, script_update(script, unused, "release the loop pin", release), done);
  return done;
}

static Point divert_store(Lowering *lowering, Point from, const LinkStore *store) {
  Script *script = lowering->script;
  const HeapField *link = store->link;
  const char *x = store->x, *y = store->y;
  const char *letter = side_letter(link->side);
  const char *loop = ring_pin(lowering, link->side);
  if (!loop || !plan_tracks(lowering->plan, link))
    return from;
  if (g_str_equal(y, "null")) {
    script_link(script, open_link(lowering, from, x, link), store->done);
    return NO_POINT;
  }

  const char *simple = script_text(script, "!SET(%s) & !AT(%s, r[%s])", loop, x, y);
  const Point acyclic = script_assume(script, from, "no cycle before or after", simple);
  from =
      script_assume(script, from, "a cycle before or after", script_text(script, "!(%s)", simple));
  from = open_link(lowering, from, x, link);
  script_link(script, script_call(script, from, "Misses_%s(%s, %s)", letter, y, x), acyclic);

  Point closing = script_call(script, from, "Reaches_%s(%s, %s)", letter, y, x);
  closing = script_check(script, closing, script_text(script, "SET(%s)", loop), ALARM_UNMODELLED,
                         "two cycles at once");
  closing = script_call(script, closing, "Copy(%s, %s)", loop, y);
  script_link(script, script_call(script, closing, "StoreVia_%s(%s, %s)", link->predicate, x, loop),
              store->done);
  return acyclic;
}

// ---- Between calls

// The pointer roots of one side, those that the correspondence names first and in its order.
static GPtrArray *roots_in_order(const Lowering *lowering, Side side) {
  GPtrArray *roots = g_ptr_array_new();
  FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots) {
    size_t used = 0;
    ProgramVariable *root =
        model_path_root(lowering->model, side, HOLDER_RECEIVER, &pair->path[side], &used);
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
static Point align_ring(Lowering *lowering, Point from, Side side) {
  Script *script = lowering->script;
  const char *loop = ring_pin(lowering, side);
  const HeapField *link = list_link(lowering, side);
  const char *behind = side_set(lowering, "behind", side);
  const Point done = script_meeting(script, from);
  const char *none = NULL;
  g_autoptr(GPtrArray) roots = roots_in_order(lowering, side);
  FOR_EACH (const ProgramVariable, root, roots) {
    const char *x = root->predicate;
    const char *on_ring = script_text(script, "AT(%s, r[%s])", x, loop);
    Point moving = script_assume(script, from, "first root on the ring",
                                 script_and(script, none, "%s", on_ring));
    moving = load_link(lowering, moving, behind, x, link);
    moving = store_link(lowering, moving, x, link, behind);
    script_link(script, script_call(script, moving, "Copy(%s, null)", behind), done);
    none = script_and(script, none, "!%s", on_ring);
  }
  script_link(script, script_assume(script, from, "no root on a ring", script_all(script, none)),
              done);
  return done;
}

// Makes each ring close right behind a root, so that equal rings have equal structures.
static Point align_rings(Lowering *lowering, Point from, ExitStage stage,
                         G_GNUC_UNUSED size_t holders) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (stage == EXIT_NORMALIZING && ring_pin(lowering, side))
      from = align_ring(lowering, from, side);
  return from;
}

// The loop pin alone must not keep a ring alive. Its edge then becomes junk like any other that
// leads to a dropped node.
static Point abandon_ring(Lowering *lowering, Point from, Side side) {
  Script *script = lowering->script;
  const char *loop = ring_pin(lowering, side);
  const char *f = list_link(lowering, side)->predicate;
  const char *held =
      script_text(script, "(E(u) via[%s, %s](u) & (|/{r[z](u) : z in Var_%s - {%s}}))", f, loop,
                  side_letter(side), loop);
  return script_update(
      script, from, "abandon an unreachable ring",
      script_text(script,
                  "junk[%s](v) = junk[%s](v) | via[%s, %s](v) & !%s\n"
                  "    foreach (q in {via[%s, %s], %s, r[%s]}) { q(v) = q(v) & %s }",
                  f, f, f, loop, held, f, loop, loop, loop, held));
}

static Point abandon_rings(Lowering *lowering, Point from) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (ring_pin(lowering, side))
      from = abandon_ring(lowering, from, side);
  return from;
}

// A pin is a variable of the whole structure, and would not move with one of two objects.
static bool allow_cycles(const Setback *setback, Features *features) {
  const Side side = setback->side;
  if (setback->alarm != ALARM_CYCLE || features->cycles[side] ||
      setback->plan->backbone[side].count != 1 ||
      setback->model->problem->interface->passes_objects)
    return false;
  features->cycles[side] = true;
  return true;
}

const Abstraction rings_abstraction = {
    .declare = declare,
    .add_pins = add_pins,
    .divert_store = divert_store,
    .before_drop = abandon_rings,
    .at_exit = align_rings,
    .cure = allow_cycles,
};
