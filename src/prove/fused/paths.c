#include "prove/fused/paths.h"

#include "prove/abstractions/reachability.h"

// `v` is where the path leads, whether or not that stands for null.
static const char *path_end(const Lowering *lowering, Side side, Holder holder, const Path *path,
                            const char *v) {
  Script *script = lowering->script;
  size_t used = 0;
  if (!path->length)
    return "0";
  const ProgramVariable *root = model_path_root(lowering->model, side, holder, path, &used);
  if (!root || root->sort != SORT_NODE || path->length > used + 1)
    return NULL;
  if (used == path->length)
    return script_text(script, "%s(%s)", root->predicate, v);
  const HeapField *link = model_heap_field(lowering->model, side, path->fields[used]);
  if (!is_link(link))
    return NULL;
  return script_text(script,
                     "(E(h) %s(h) & (%s(h, %s) | (|/{via[%s, s](h) & s(%s) : s in Pin_%s})))",
                     root->predicate, link->predicate, v, link->predicate, v, side_letter(side));
}

const char *fused_stands_for_null(const Lowering *lowering, Side side, Holder holder,
                                  const char *v) {
  const char *sentinels = NULL;
  FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots) {
    const char *end = path_end(lowering, side, holder, &pair->path[side], v);
    if (end && !pair->path[side_other(side)].length)
      sentinels = script_or(lowering->script, sentinels, "%s", end);
  }
  return script_any(lowering->script, sentinels);
}

const char *fused_path_target(const Lowering *lowering, Side side, Holder holder, const Path *path,
                              const char *v) {
  const char *end = path_end(lowering, side, holder, path, v);
  const char *sentinel = fused_stands_for_null(lowering, side, holder, v);
  if (!end || g_str_equal(sentinel, "0"))
    return end;
  return script_text(lowering->script, "(%s & !%s)", end, sentinel);
}

const HeapField *fused_path_hop(const Lowering *lowering, Side side, Holder holder,
                                const Path *path, const ProgramVariable **root) {
  size_t used = 0;
  *root = model_path_root(lowering->model, side, holder, path, &used);
  if (!*root || path->length != used + 1 || !path_end(lowering, side, holder, path, "v"))
    return NULL;
  return model_heap_field(lowering->model, side, path->fields[used]);
}

const char *fused_path_focus(const Lowering *lowering, Holder holder) {
  Script *script = lowering->script;
  const char *formulas = NULL;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots) {
      const ProgramVariable *root = NULL;
      const HeapField *link = fused_path_hop(lowering, side, holder, &pair->path[side], &root);
      if (link)
        formulas = script_list(
            script, formulas,
            script_text(script, "E(u) %s(u) & %s(u, v)", root->predicate, link->predicate));
    }
  return formulas ? script_text(script, "%%f { %s }", formulas) : "";
}

// r says more than t about a summary node, so it is used wherever it can be.
const char *fused_path_reach(const Lowering *lowering, Side side, Holder holder, const Path *path,
                             const char *v) {
  Script *script = lowering->script;
  const char *target = fused_path_target(lowering, side, holder, path, "g");
  if (!target || !path->length)
    return NULL;
  const ProgramVariable *root = NULL;
  const HeapField *hop = fused_path_hop(lowering, side, holder, path, &root);
  if (!hop)
    return script_text(script, "((E(g) %s) & r[%s](%s))", target, root->predicate, v);
  if (hop == list_link(lowering, side))
    return script_text(script, "(r[%s](%s) & !%s(%s))", root->predicate, v, root->predicate, v);
  return script_text(script, "(E(g) %s & t[%s](g, %s))", target, side_letter(side), v);
}

// What the paired roots reach along the backbone. It may be more than the claim's structure, which
// only makes the checks stricter; the checks also make sure that it is not less.
const char *fused_live(const Lowering *lowering, Side side, Holder holder, const char *v) {
  Script *script = lowering->script;
  const char *live = NULL;
  g_autoptr(GPtrArray) loops = ring_pins(lowering, side);
  FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots) {
    const char *reach = fused_path_reach(lowering, side, holder, &pair->path[side], v);
    if (!reach || !pair->path[side_other(side)].length)
      continue;
    live = script_or(script, live, "%s", reach);
    FOR_EACH (const char, loop, loops)
      live = script_or(script, live, "(E(k) %s & via[%s, %s](k)) & r[%s](%s)",
                       fused_path_reach(lowering, side, holder, &pair->path[side], "k"),
                       list_link(lowering, side)->predicate, loop, loop, v);
  }
  return script_any(script, live);
}
