// Keeps the offsets of counts small, by moving nodes into and out of their sets. Each move keeps
// the value (see counts.c), so the choices here matter only to precision.
#include "prove/abstractions/sizes.h"

// Moves the node at pick1 into z's set, or out of it, and keeps the sum.
static Point move_node(Lowering *lowering, Point from, const char *z, bool into) {
  Script *script = lowering->script;
  const char *offsets = fused_shift_offset(lowering, z, into ? -1 : 1, "1");
  return script_update(script, from,
                       script_text(script, "%s a node in %s", into ? "count" : "uncount", z),
                       script_text(script, "in[%s](v) = in[%s](v) %spick1(v)  pick1(v) = 0%s", z, z,
                                   into ? "| " : "& !", offsets));
}

static bool counts_nodes(const Lowering *lowering, const ProgramVariable *variable) {
  return variable->kind == VARIABLE_ROOT && variable->history.computed &&
         !fused_counts_tokens(lowering, variable);
}

static bool is_sibling(const ProgramVariable *variable, const ProgramVariable *counter, Sort sort) {
  return variable->kind == VARIABLE_ROOT && variable->sort == sort &&
         variable->object == counter->object;
}

// The nodes that a counter is taken to count: those of its own object. With `own_lists`, the
// pointers of the object are dealt out to its counters in the order of their declarations.
const char *fused_counted_nodes(const Lowering *lowering, const ProgramVariable *counter) {
  Script *script = lowering->script;
  size_t counters = 0;
  size_t rank = 0;
  g_autoptr(GPtrArray) roots = g_ptr_array_new();
  FOR_EACH (ProgramVariable, variable, lowering->model->variables) {
    rank = variable == counter ? counters : rank;
    counters += is_sibling(variable, counter, SORT_COUNT) && counts_nodes(lowering, variable);
    if (is_sibling(variable, counter, SORT_NODE))
      g_ptr_array_add(roots, variable);
  }
  const char *reach = roots_reach(lowering, counter->side,
                                  counter->object ? counter->object->holder : HOLDER_RECEIVER,
                                  roots->len ? counter->object : NULL, "v");
  if (lowering->plan->features.own_lists && counts_nodes(lowering, counter) && counters > 1 &&
      roots->len >= counters) {
    const char *own = NULL;
    FOR_EACH (const ProgramVariable, root, roots)
      if (root_index * counters / roots->len == rank)
        own = script_or(script, own, "r[%s](v)", root->predicate);
    reach = script_any(script, own);
  }
  const char *letter = side_letter(counter->side);
  return script_text(script, "(%s & !freed[%s](v) & !(|/{s(v) : s in Sentinel_%s}))", reach, letter,
                     letter);
}

// Uncounts the nodes that have left the structure, and counts those that have come.
static Point balance_root(Lowering *lowering, Point from, const ProgramVariable *counter,
                          bool in_call) {
  Script *script = lowering->script;
  const char *z = counter->predicate;
  const char *set = script_text(script, "in[%s](v)", z);
  const char *nodes = fused_counted_nodes(lowering, counter);
  const char *gone = script_text(script, "%s & !%s", set, nodes);
  const char *come =
      script_text(script, "%s & !%s & %s", fused_offset_leans(lowering, z, 1), set, nodes);
  // During a call a node may be out of the structure for a while.
  if (in_call)
    gone = script_text(script, "%s & %s", fused_offset_leans(lowering, z, -1), gone);

  const Point again = script_meeting(script, from);
  script_link(script, from, again);
  script_link(script, move_node(lowering, pick_node(lowering, again, "pick1", gone), z, false),
              again);
  script_link(script, move_node(lowering, pick_node(lowering, again, "pick1", come), z, true),
              again);
  return script_assume(script, again, "balanced",
                       script_text(script, "!(E(v) %s | %s)", gone, come));
}

Point fused_balance_loop(Lowering *lowering, Point from, const Loop *loop, Side side, bool again) {
  bool counts = false;
  FOR_EACH (const ProgramVariable, counter, loop->counters) {
    counts |= counter->kind == VARIABLE_LOCAL;
    if (again && counts_nodes(lowering, counter))
      from = balance_root(lowering, from, counter, true);
  }
  if (counts && loop->cursor)
    from = script_call(lowering->script, from, "Point(%s, %s)", fused_passing(side),
                       loop->cursor->predicate);
  return from;
}

Point fused_balance_roots(Lowering *lowering, Point from, bool two_objects) {
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (counts_nodes(lowering, variable) &&
        (two_objects || variable->object->holder == HOLDER_RECEIVER))
      from = balance_root(lowering, from, variable, false);
  return fused_balance_tokens(lowering, from);
}
