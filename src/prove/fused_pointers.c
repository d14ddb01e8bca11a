// Statements on pointers.
//
// Reachability can be kept exact only while the backbone has no cycle. So an edge that would close
// one is kept out of it, as a mark on its source that names a *pin*: a variable of the proof that
// points to the target. There are two kinds of pin. A sentinel is a node that the constructor
// allocates; every edge into it goes via its pin. The loop pin takes the one edge that closes a
// ring without a sentinel, or a cycle that exists for a moment, and gives it back to the backbone
// as soon as the cycle is broken elsewhere.
#include "prove/fused.h"

Point fused_pick(Lowering *lowering, Point from, const char *pick, const char *candidates) {
  Script *script = lowering->script;
  from = script_action(
      script, from, "pick any of these nodes",
      script_text(script, "%%p E(v) %s\n  { %s(v) = %s & 1/2 }", candidates, pick, candidates));
  return script_call(script, from, "Choose(%s)", pick);
}

Point fused_load(Lowering *lowering, Point from, const char *x, const char *y,
                 const HeapField *link) {
  Script *script = lowering->script;
  Point loaded = script_call(script, from, "Load_%s(%s, %s)", link->predicate, x, y);
  // Along a list, what x reaches follows from what y does.
  if (link != fused_list_link(lowering, link->side))
    loaded = script_call(script, loaded, "Settle(%s)", x);
  g_autofree const char **pins = fused_pins(lowering, link->side);
  for (size_t i = 0; pins[i]; i++)
    script_link(script,
                script_call(script, from, "LoadVia_%s(%s, %s, %s)", link->predicate, x, y, pins[i]),
                loaded);
  return loaded;
}

static Point store_edge(Lowering *lowering, Point from, const char *x, const HeapField *link,
                        const char *y) {
  return script_call(lowering->script, from, "Store_%s(%s, %s)", link->predicate, x, y);
}

// x.link = null, after which the loop pin may have lost its edge, or its cycle.
static Point open_link(Lowering *lowering, Point from, const char *x, const HeapField *link) {
  Script *script = lowering->script;
  const char *loop = fused_loop_pin(lowering, link->side);
  from = store_edge(lowering, from, x, link, "null");
  if (!loop || !plan_tracks(lowering->plan, link))
    return from;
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

// x.link = y, where y is not a sentinel.
static Point store_plain(Lowering *lowering, Point from, const char *x, const HeapField *link,
                         const char *y) {
  Script *script = lowering->script;
  const char *letter = side_letter(link->side);
  const char *loop = fused_loop_pin(lowering, link->side);
  if (!loop || !plan_tracks(lowering->plan, link))
    return store_edge(lowering, from, x, link, y);

  const char *simple = script_text(script, "!SET(%s) & !AT(%s, r[%s])", loop, x, y);
  const Point acyclic = script_assume(script, from, "no cycle before or after", simple);
  from =
      script_assume(script, from, "a cycle before or after", script_text(script, "!(%s)", simple));
  from = open_link(lowering, from, x, link);
  script_link(script, script_call(script, from, "Misses_%s(%s, %s)", letter, y, x), acyclic);
  const Point done = store_edge(lowering, acyclic, x, link, y);

  Point closing = script_call(script, from, "Reaches_%s(%s, %s)", letter, y, x);
  closing = script_check(script, closing, script_text(script, "SET(%s)", loop),
                         UNMODELLED_PREFIX "two cycles at once");
  closing = script_call(script, closing, "Copy(%s, %s)", loop, y);
  script_link(script, script_call(script, closing, "StoreVia_%s(%s, %s)", link->predicate, x, loop),
              done);
  return done;
}

Point fused_store(Lowering *lowering, Point from, const char *x, const HeapField *link,
                  const char *y) {
  Script *script = lowering->script;
  const size_t sentinels = fused_sentinel_count(lowering, link->side);
  if (g_str_equal(y, "null"))
    return open_link(lowering, from, x, link);
  if (!sentinels)
    return store_plain(lowering, from, x, link, y);

  const Point done = script_meeting(script, from);
  const char *plain = NULL;
  for (size_t i = 0; i < sentinels; i++) {
    const char *sentinel = fused_sentinel(lowering, link->side, i);
    const char *meets = script_text(script, "MEET(%s, %s)", y, sentinel);
    const Point opened =
        open_link(lowering, script_assume(script, from, "to a sentinel", meets), x, link);
    script_link(script,
                script_call(script, opened, "StoreVia_%s(%s, %s)", link->predicate, x, sentinel),
                done);
    plain = script_and(script, plain, "!%s", meets);
  }
  from = script_assume(script, from, "not to a sentinel", plain);
  script_link(script, store_plain(lowering, from, x, link, y), done);
  return done;
}

// The fields of a freed node cannot be read, so they may as well be null.
Point fused_free(Lowering *lowering, Point from, Side side, const char *x) {
  Script *script = lowering->script;
  const Point done = script_call(script, from, "Equal(%s, null)", x);
  FOR_EACH (const HeapField, field, lowering->model->fields)
    if (is_link(field) && field->side == side && field->declared)
      from = open_link(lowering, from, x, field);
  script_link(script, script_call(script, from, "Free_%s(%s)", side_letter(side), x), done);
  return done;
}

Point fused_new(Lowering *lowering, Point from, const Routine *routine,
                const Statement *statement) {
  Script *script = lowering->script;
  const char *x = routine_variable(routine, statement->target)->predicate;
  const char *letter = side_letter(routine->side);
  const Point done = script_call(script, from, "New_%s(%s)", letter, x);
  script_link(script, script_call(script, from, "Claim_%s(%s)", letter, x), done);

  size_t number = 0;
  FOR_EACH_STATEMENT (const Statement, earlier, routine->function)
    number += earlier < statement && statement_allocates(routine, earlier) &&
              !routine_facts(routine, earlier)->in_loop;
  if (!lowering->call_case->operation->constructor || routine_facts(routine, statement)->in_loop ||
      number >= fused_sentinel_count(lowering, routine->side))
    return done;
  // The edges via a pin would change their target with it, so it is set only once.
  const char *sentinel = fused_sentinel(lowering, routine->side, number);
  from = script_check(script, done, script_text(script, "SET(%s)", sentinel),
                      UNMODELLED_PREFIX "a sentinel that is allocated twice");
  return script_call(script, from, "Copy(%s, %s)", sentinel, x);
}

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
  const char *loop = fused_loop_pin(lowering, side);
  const HeapField *link = fused_list_link(lowering, side);
  const char *behind = script_text(script, "behind_%s", side_letter(side));
  const Point done = script_meeting(script, from);
  const char *none = NULL;
  g_autoptr(GPtrArray) roots = roots_in_order(lowering, side);
  FOR_EACH (const ProgramVariable, root, roots) {
    const char *x = root->predicate;
    const char *on_ring = script_text(script, "AT(%s, r[%s])", x, loop);
    Point moving = script_assume(script, from, "first root on the ring",
                                 script_and(script, none, "%s", on_ring));
    moving = fused_load(lowering, moving, behind, x, link);
    moving = fused_store(lowering, moving, x, link, behind);
    script_link(script, script_call(script, moving, "Copy(%s, null)", behind), done);
    none = script_and(script, none, "!%s", on_ring);
  }
  script_link(script, script_assume(script, from, "no root on a ring", script_all(script, none)),
              done);
  return done;
}

Point fused_align_rings(Lowering *lowering, Point from) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (fused_loop_pin(lowering, side))
      from = align_ring(lowering, from, side);
  return from;
}

// The loop pin alone must not keep a ring alive. Its edge then becomes junk like any other that
// leads to a dropped node.
static Point abandon_ring(Lowering *lowering, Point from, Side side) {
  Script *script = lowering->script;
  const char *loop = fused_loop_pin(lowering, side);
  const char *f = fused_list_link(lowering, side)->predicate;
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

Point fused_drop(Lowering *lowering, Point from) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (fused_loop_pin(lowering, side))
      from = abandon_ring(lowering, from, side);
  return script_call(lowering->script, from, "Drop()");
}
