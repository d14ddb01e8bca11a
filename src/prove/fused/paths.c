#include "prove/fused/paths.h"

#include "prove/abstractions/reachability.h"

// `v` is where the path leads, whether or not that stands for null.
static const Formula *path_end(const Lowering *lowering, Side side, Holder holder, const Path *path,
                               const char *v) {
  Script *script = lowering->script;
  size_t used = 0;
  if (!path->length)
    return script_constant(script, KLEENE_FALSE);
  const ProgramVariable *root = model_path_root(lowering->model, side, holder, path, &used);
  if (!root || root->sort != SORT_NODE || path->length > used + 1)
    return NULL;
  if (used == path->length)
    return FORMULA(script, "$1($2)", root->predicate, v);
  const HeapField *link = model_heap_field(lowering->model, side, path->fields[used]);
  if (!is_link(link))
    return NULL;
  return FORMULA(script, "E(h) $1(h) & ($2(h, $3) | (|/{via[$2, s](h) & s($3) : s in Pin_$4}))",
                 root->predicate, link->predicate, v, side_letter(side));
}

const Formula *fused_stands_for_null(const Lowering *lowering, Side side, Holder holder,
                                     const char *v) {
  const Formula *sentinels = script_constant(lowering->script, KLEENE_FALSE);
  FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots) {
    const Formula *end = path_end(lowering, side, holder, &pair->path[side], v);
    if (end && !pair->path[side_other(side)].length)
      sentinels = script_or(lowering->script, sentinels, end);
  }
  return sentinels;
}

const Formula *fused_path_target(const Lowering *lowering, Side side, Holder holder,
                                 const Path *path, const char *v) {
  const Formula *end = path_end(lowering, side, holder, path, v);
  const Formula *sentinel = fused_stands_for_null(lowering, side, holder, v);
  if (!end || sentinel == script_constant(lowering->script, KLEENE_FALSE))
    return end;
  return FORMULA(lowering->script, "@1 & !@2", end, sentinel);
}

const HeapField *fused_path_hop(const Lowering *lowering, Side side, Holder holder,
                                const Path *path, const ProgramVariable **root) {
  size_t used = 0;
  *root = model_path_root(lowering->model, side, holder, path, &used);
  if (!*root || path->length != used + 1 || !path_end(lowering, side, holder, path, "v"))
    return NULL;
  return model_heap_field(lowering->model, side, path->fields[used]);
}

void fused_focus_paths(const Lowering *lowering, Action *draft, Holder holder) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots) {
      const ProgramVariable *root = NULL;
      const HeapField *link = fused_path_hop(lowering, side, holder, &pair->path[side], &root);
      if (link)
        CLAUSES(lowering->script, draft, "%f { E(u) $1(u) & $2(u, v) }", root->predicate,
                link->predicate);
    }
}

// r says more than t about a summary node, so it is used wherever it can be.
const Formula *fused_path_reach(const Lowering *lowering, Side side, Holder holder,
                                const Path *path, const char *v) {
  Script *script = lowering->script;
  const Formula *target = fused_path_target(lowering, side, holder, path, "g");
  if (!target || !path->length)
    return NULL;
  const ProgramVariable *root = NULL;
  const HeapField *hop = fused_path_hop(lowering, side, holder, path, &root);
  if (!hop)
    return FORMULA(script, "(E(g) @1) & r[$2]($3)", target, root->predicate, v);
  if (hop == list_link(lowering, side))
    return FORMULA(script, "r[$1]($2) & !$1($2)", root->predicate, v);
  return FORMULA(script, "E(g) @1 & t[$2](g, $3)", target, side_letter(side), v);
}

// What the paired roots reach along the backbone. It may be more than the claim's structure, which
// only makes the checks stricter; the checks also make sure that it is not less.
const Formula *fused_live(const Lowering *lowering, Side side, Holder holder, const char *v) {
  Script *script = lowering->script;
  const Formula *live = script_constant(script, KLEENE_FALSE);
  g_autoptr(GPtrArray) loops = ring_pins(lowering, side);
  FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots) {
    const Formula *reach = fused_path_reach(lowering, side, holder, &pair->path[side], v);
    if (!reach || !pair->path[side_other(side)].length)
      continue;
    live = script_or(script, live, reach);
    FOR_EACH (const char, loop, loops)
      live = FORMULA(script, "@1 | (E(k) @2 & via[$3, $4](k)) & r[$4]($5)", live,
                     fused_path_reach(lowering, side, holder, &pair->path[side], "k"),
                     list_link(lowering, side)->predicate, loop, v);
  }
  return live;
}

const Formula *fused_is_sentinel(const Lowering *lowering) {
  return FORMULA(lowering->script, "|/{s(v) : s in Sentinel_a + Sentinel_b}");
}

static bool returns_node(G_GNUC_UNUSED const Routine *routine, const Statement *at) {
  return at->kind == STATEMENT_RETURN && type_is_node(at->left.type);
}

// The nodes that a client holds (run/held_nodes.h) are among these. Each was returned as one
// individual, and stays one. It was no sentinel then, and only a new node becomes one. And if Super
// has not freed it, the check for leaks has shown that the roots of one object lead to it.
//
// If Sub is alone and returns no node, the client walks to its nodes, and so to sentinels too.
const Formula *fused_passable(const Lowering *lowering) {
  if (lowering->model->problem->interface->is_alone)
    return FORMULA(
        lowering->script, "@1 & !freed[b](v) & !@2", holders_reach(lowering, SIDE_SUB, 1),
        model_has(lowering->model, returns_node) ? fused_is_sentinel(lowering)
                                                 : script_constant(lowering->script, KLEENE_FALSE));
  if (!lowering->model->problem->holds_nodes)
    return fused_live(lowering, SIDE_SUPER, HOLDER_RECEIVER, "v");
  return FORMULA(lowering->script, "@1 & !freed[a](v) & !@2",
                 holders_reach(lowering, SIDE_SUPER, 1), fused_is_sentinel(lowering));
}
