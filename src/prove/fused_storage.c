// The lives of nodes that C manages by hand: leaks, and local variables whose address is taken.
// predicates/fused/storage.tvp has the predicates. A program without such nodes gets none of this.
#include "prove/fused.h"

bool fused_tracks_leaks(const Lowering *lowering, Side side) {
  return side == SIDE_SUB && model_side_has(lowering->model, side, statement_mallocs);
}

bool fused_tracks_stack(const Lowering *lowering, Side side) {
  return model_side_has(lowering->model, side, statement_uses_stack);
}

Point fused_allocate(Lowering *lowering, Point from, const Routine *routine, const Statement *at) {
  const char *x = routine_variable(routine, at->target)->predicate;
  const char *letter = side_letter(routine->side);
  if (at->storage == STORAGE_STACK)
    return script_call(lowering->script, from, "Automatic_%s(%s)", letter, x);
  from = fused_new(lowering, from, routine, at);
  if (at->storage == STORAGE_MALLOC && fused_tracks_leaks(lowering, routine->side))
    from = script_call(lowering->script, from, "Owe_%s(%s)", letter, x);
  return from;
}

Successors fused_release(Lowering *lowering, Point from, const Routine *routine,
                         const Statement *at, bool faults) {
  Script *script = lowering->script;
  const char *x = fused_operand(routine, at, &at->left);
  const char *letter = side_letter(routine->side);
  Successors after = {fused_free(lowering, from, routine->side, x), NO_POINT, NO_POINT,
                      "a node may be freed twice"};
  if (fused_tracks_leaks(lowering, routine->side))
    after.next = script_call(script, after.next, "Repay_%s(%s)", letter, x);
  if (!faults)
    return after;
  after.fault = script_call(script, from, "Freed_%s(%s)", letter, x);
  if (fused_tracks_stack(lowering, routine->side)) {
    const char *misfits = script_text(script, "E(v) %s(v) & %sautomatic[%s](v)", x,
                                      at->storage == STORAGE_STACK ? "!" : "", letter);
    script_link(script, script_assume(script, from, "freed in the wrong way", misfits),
                after.fault);
    after.fault_text = "a node may be freed twice, or a local variable may be passed to free";
  }
  return after;
}

// A formula on `v` that is 1 only where one of Sub's roots in these holders leads to the node.
static const char *rooted(const Lowering *lowering, size_t holders, const char *v) {
  const char *reach = NULL;
  FOR_EACH (const ProgramVariable, root, lowering->model->variables)
    if (root->kind == VARIABLE_ROOT && root->sort == SORT_NODE && root->side == SIDE_SUB &&
        root->object->holder < holders)
      reach = script_or(lowering->script, reach, "r[%s](%s)", root->predicate, v);
  return script_any(lowering->script, reach);
}

// A pin is no variable of the program, so what it reaches counts only if an edge leads to it.
static const char *reached(const Lowering *lowering, size_t holders) {
  return script_text(
      lowering->script,
      "(%s | (|/{r[s](v) & (E(u) %s & (|/{via[f, s](u) : f in Link_b})) : s in Pin_b}))",
      rooted(lowering, holders, "v"), rooted(lowering, holders, "u"));
}

Point fused_check_leaks(Lowering *lowering, Point from, size_t holders) {
  if (!fused_tracks_leaks(lowering, SIDE_SUB))
    return from;
  Script *script = lowering->script;
  return script_check(script, from,
                      script_text(script, "E(v) unfreed[b](v) & !%s", reached(lowering, holders)),
                      script_text(script, "in %s, " LEAK_TEXT,
                                  lowering->model->problem->interface->classes[SIDE_SUB]->name));
}

// The check has just shown that each such node belongs to one of the two objects.
Point fused_disown_other(Lowering *lowering, Point from) {
  if (!fused_tracks_leaks(lowering, SIDE_SUB))
    return from;
  return script_update(
      lowering->script, from, "leave the other object's nodes to it",
      script_text(lowering->script, "unfreed[b](v) = unfreed[b](v) & %s", reached(lowering, 1)));
}
