// The end of a call: the results must agree, and the declared fields must correspond.
//
// Corresponding nodes are one individual, so the one-to-one map of the claim is the idobject, and
// checking it means checking that paired fields have the same values on the nodes of the structure.
#include "prove/fused.h"

#include "run/pairing.h"

// ---- Paths and the nodes of the structure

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

static const char *stands_for_null(const Lowering *lowering, Side side, Holder holder,
                                   const char *v) {
  const char *sentinels = NULL;
  FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots) {
    const char *end = path_end(lowering, side, holder, &pair->path[side], v);
    if (end && !pair->path[side_other(side)].length)
      sentinels = script_or(lowering->script, sentinels, "%s", end);
  }
  return script_any(lowering->script, sentinels);
}

// The same lowering, but with only the lines that the claim declares. It points to `plan`.
static Lowering as_declared(const Lowering *lowering, Plan *plan) {
  Lowering view = *lowering;
  *plan = *lowering->plan;
  plan->correspondence = lowering->model->problem->claim->declared;
  view.plan = plan;
  return view;
}

const char *fused_path_target(const Lowering *lowering, Side side, Holder holder, const Path *path,
                              const char *v) {
  const char *end = path_end(lowering, side, holder, path, v);
  const char *sentinel = stands_for_null(lowering, side, holder, v);
  if (!end || g_str_equal(sentinel, "0"))
    return end;
  return script_text(lowering->script, "(%s & !%s)", end, sentinel);
}

// The root and the field of a path that goes through a node, such as dummy.next.
static const HeapField *hop_of(const Lowering *lowering, Side side, Holder holder, const Path *path,
                               const ProgramVariable **root) {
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
      const HeapField *link = hop_of(lowering, side, holder, &pair->path[side], &root);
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
  const HeapField *hop = hop_of(lowering, side, holder, path, &root);
  if (!hop)
    return script_text(script, "((E(g) %s) & r[%s](%s))", target, root->predicate, v);
  if (hop == fused_list_link(lowering, side))
    return script_text(script, "(r[%s](%s) & !%s(%s))", root->predicate, v, root->predicate, v);
  return script_text(script, "(E(g) %s & t[%s](g, %s))", target, side_letter(side), v);
}

// What the paired roots reach along the backbone. It may be more than the claim's structure, which
// only makes the checks stricter; the checks also make sure that it is not less.
const char *fused_live(const Lowering *lowering, Side side, Holder holder, const char *v) {
  Script *script = lowering->script;
  const char *live = NULL;
  const char *loop = fused_loop_pin(lowering, side);
  FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots) {
    const char *reach = fused_path_reach(lowering, side, holder, &pair->path[side], v);
    if (!reach || !pair->path[side_other(side)].length)
      continue;
    live = script_or(script, live, "%s", reach);
    if (loop)
      live = script_or(script, live, "(E(k) %s & via[%s, %s](k)) & r[%s](%s)",
                       fused_path_reach(lowering, side, holder, &pair->path[side], "k"),
                       fused_list_link(lowering, side)->predicate, loop, loop, v);
  }
  return script_any(script, live);
}

// ---- Results

static const char *equal_terms(const Lowering *lowering, Sort sort, Rvalue a, Rvalue b) {
  switch (sort) {
  case SORT_DATA:
    return fused_equal_data(lowering, a, b);
  case SORT_COUNT:
    return fused_equal_counts(lowering, a, b);
  case SORT_FLAG:
    return script_text(lowering->script, "(%s() <-> %s())", fused_term(a, sort),
                       fused_term(b, sort));
  default:
    return script_text(lowering->script, "(A(v) %s(v) <-> %s(v))", fused_term(a, sort),
                       fused_term(b, sort));
  }
}

// Something other than a local keeps v for this holder. Pins belong to the receiver.
static const char *kept_by(const Lowering *lowering, Holder holder) {
  Script *script = lowering->script;
  const char *kept = holder == HOLDER_RECEIVER ? "(|/{r[s](v) : s in Pin_a + Pin_b})" : NULL;
  static const char *const formats[] = {[SORT_NODE] = "r[", [SORT_DATA] = "", [SORT_COUNT] = "in["};
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->kind == VARIABLE_ROOT && variable->object->holder == holder &&
        variable->sort != SORT_FLAG)
      kept = script_or(script, kept, "%s%s%s(v)", formats[variable->sort], variable->predicate,
                       variable->sort == SORT_DATA ? "" : "]");
  return script_any(script, kept);
}

// Returned nodes may also differ if both are about to be dropped: no later call can reach them. A
// declared sentinel counts as null, so it differs even from a node that is the same individual.
static const char *nodes_agree(const Lowering *lowering, Rvalue a, Rvalue b) {
  const char *x = fused_term(a, SORT_NODE);
  const char *y = fused_term(b, SORT_NODE);
  Plan plan;
  const Lowering declared = as_declared(lowering, &plan);
  return script_text(lowering->script,
                     "(%s & (A(v) %s(v) -> (%s <-> %s))\n"
                     "      | SET(%s) & SET(%s) & !(E(v) (%s(v) | %s(v)) & (%s | %s)))",
                     equal_terms(lowering, SORT_NODE, a, b), x,
                     stands_for_null(&declared, SIDE_SUPER, HOLDER_RECEIVER, "v"),
                     stands_for_null(&declared, SIDE_SUB, HOLDER_RECEIVER, "v"), x, y, x, y,
                     kept_by(lowering, HOLDER_RECEIVER), kept_by(lowering, HOLDER_OTHER));
}

Point fused_compare_results(Lowering *lowering, Point from, Sort sort, Rvalue a, Rvalue b) {
  Script *script = lowering->script;
  const char *agree =
      sort == SORT_NODE ? nodes_agree(lowering, a, b) : equal_terms(lowering, sort, a, b);
  return script_check(script, from, script_text(script, "!%s", agree), "the results may differ");
}

// ---- The correspondence

// The messages of one action, which all look at the same structure.
typedef struct Checks {
  Lowering *lowering;
  Holder holder;
  const char *messages;
} Checks;

static void add_check(Checks *checks, const char *bad, const char *message) {
  checks->messages = script_text(checks->lowering->script, "%s\n  %%message (%s)\n    -> \"%s\"",
                                 checks->messages, bad, message);
}

static const char *describe_roots(Script *script, const RootPair *pair) {
  g_autoptr(GString) text = g_string_new(NULL);
  path_format(&pair->path[SIDE_SUB], text);
  g_string_append(text, " ~ ");
  path_format(&pair->path[SIDE_SUPER], text);
  return script_text(script, "%s may not hold", text->str);
}

// The roots of a pair of paths that end at plain values of the objects, or false.
static bool value_roots(const Checks *checks, const RootPair *pair,
                        ProgramVariable *roots[SIDE_COUNT]) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    size_t used = 0;
    roots[side] =
        model_path_root(checks->lowering->model, side, checks->holder, &pair->path[side], &used);
    if (!roots[side] || roots[side]->sort == SORT_NODE)
      return false;
  }
  return roots[SIDE_SUPER]->sort == roots[SIDE_SUB]->sort;
}

static void check_root_pair(Checks *checks, const RootPair *pair) {
  const Lowering *lowering = checks->lowering;
  Script *script = lowering->script;
  const char *message = describe_roots(script, pair);
  ProgramVariable *roots[SIDE_COUNT];
  if (value_roots(checks, pair, roots)) {
    const char *equal =
        equal_terms(lowering, roots[0]->sort, (Rvalue){roots[0], 0}, (Rvalue){roots[1], 0});
    add_check(checks, script_text(script, "!%s", equal), message);
    return;
  }
  const char *targets[SIDE_COUNT];
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const ProgramVariable *root = NULL;
    const HeapField *link = hop_of(lowering, side, checks->holder, &pair->path[side], &root);
    if (link)
      add_check(checks,
                script_text(script, "!(E(v) %s(v) & !freed[%s](v) & !junk[%s](v))", root->predicate,
                            side_letter(side), link->predicate),
                message);
    targets[side] = fused_path_target(lowering, side, checks->holder, &pair->path[side], "v");
  }
  if (targets[SIDE_SUPER] && targets[SIDE_SUB])
    add_check(checks,
              script_text(script, "E(v) !(%s <-> %s) | %s & !%s", targets[SIDE_SUPER],
                          targets[SIDE_SUB], targets[SIDE_SUPER],
                          fused_live(lowering, SIDE_SUPER, checks->holder, "v")),
              message);
  else
    add_check(checks, "1", UNMODELLED_PREFIX "a %field path of this form");
}

// An edge via a pin must stand for null, or have its like on the other side and stay inside.
static const char *stray_pin_edges(const Checks *checks, const HeapField *link,
                                   const HeapField *partner) {
  const Lowering *lowering = checks->lowering;
  const char *null = stands_for_null(lowering, link->side, checks->holder, "w");
  return script_text(lowering->script,
                     "(E(w) (|/{via[%s, o](v) & o(w) : o in Pin_%s}) & !%s & !(%s & (|/{via[%s, "
                     "o](v) & o(w) : o in Pin_%s})))",
                     link->predicate, side_letter(link->side), null,
                     fused_live(lowering, SIDE_SUPER, checks->holder, "w"), partner->predicate,
                     side_letter(partner->side));
}

// A formula on v: the two fields may differ there.
static const char *fields_differ(const Checks *checks, const HeapField *a, const HeapField *b) {
  const Lowering *lowering = checks->lowering;
  Script *script = lowering->script;
  const char *f = a->predicate;
  const char *g = b->predicate;
  if (a->sort == SORT_FLAG)
    return script_text(script, "!(%s(v) <-> %s(v))", f, g);
  if (a->sort == SORT_DATA && a->data_class == b->data_class)
    return script_text(script, "lost[%s](v) | lost[%s](v) | !(nil[%s](v) <-> nil[%s](v))", f, g, f,
                       g);
  if (a->sort != SORT_NODE)
    return "1";
  const char *differ = script_text(script, "!%s(v) | junk[%s](v) | junk[%s](v) | %s | %s",
                                   fused_same(lowering, a, b), f, g, stray_pin_edges(checks, a, b),
                                   stray_pin_edges(checks, b, a));
  if (plan_tracks(lowering->plan, a))
    return differ;
  return script_or(script, differ, "(E(w) %s(v, w) & !%s)", f,
                   fused_live(lowering, SIDE_SUPER, checks->holder, "w"));
}

static void check_fields(Checks *checks) {
  const Lowering *lowering = checks->lowering;
  Script *script = lowering->script;
  const char *live = fused_live(lowering, SIDE_SUPER, checks->holder, "v");
  add_check(checks, script_text(script, "E(v) %s & !(freed[a](v) <-> freed[b](v))", live),
            "a node of the structure may be freed on one side only");
  add_check(checks,
            script_text(script, "E(v) %s & (%s | %s)", live,
                        stands_for_null(lowering, SIDE_SUPER, checks->holder, "v"),
                        stands_for_null(lowering, SIDE_SUB, checks->holder, "v")),
            "a sentinel may be among the nodes of the structure");
  FOR_EACH_VALUE (const FieldPair, pair, lowering->plan->correspondence->fields) {
    const HeapField *a = model_heap_field(lowering->model, SIDE_SUPER, pair->field[SIDE_SUPER]);
    const HeapField *b = model_heap_field(lowering->model, SIDE_SUB, pair->field[SIDE_SUB]);
    add_check(
        checks,
        script_text(script, "E(v) %s & !freed[a](v) & (%s)", live, fields_differ(checks, a, b)),
        script_text(script, "%s.%s ~ %s.%s may not hold", field_node(b->declared)->name, b->name,
                    field_node(a->declared)->name, a->name));
  }
}

// Data at the roots is compared while the brands still tell what is equal, the rest at the end.
static Point check_correspondence(Lowering *lowering, Point from, Holder holder, bool data_roots) {
  Checks checks = {lowering, holder, ""};
  FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots) {
    ProgramVariable *roots[SIDE_COUNT];
    if ((value_roots(&checks, pair, roots) && roots[0]->sort == SORT_DATA) == data_roots)
      check_root_pair(&checks, pair);
  }
  if (!data_roots && !correspondence_is_empty(lowering->plan->correspondence))
    check_fields(&checks);
  if (!*checks.messages)
    return from;
  return script_action(
      lowering->script, from, "check the correspondence",
      script_text(lowering->script, "%s%s", fused_path_focus(lowering, holder), checks.messages));
}

static size_t sentinel_lines(const Correspondence *correspondence) {
  size_t count = 0;
  FOR_EACH_VALUE (const RootPair, pair, correspondence->roots)
    count += !pair->path[SIDE_SUPER].length || !pair->path[SIDE_SUB].length;
  return count;
}

// An inferred line mostly adds to what the declared ones demand. But one that makes a sentinel
// stand for null weakens them, so they are then checked on their own as well.
static Point check_nodes(Lowering *lowering, Point from, Holder holder) {
  Plan plan;
  Lowering declared = as_declared(lowering, &plan);
  if (sentinel_lines(lowering->plan->correspondence) > sentinel_lines(plan.correspondence))
    from = check_correspondence(&declared, from, holder, false);
  return check_correspondence(lowering, from, holder, false);
}

// ---- The end of a call

static Point end_call(Lowering *lowering, Point from) {
  FOR_EACH (const ProgramVariable, variable, lowering->call_case->routine[SIDE_SUB]->parameters)
    if (variable->sort == SORT_COUNT)
      from = script_update(lowering->script, from, "forget an argument",
                           fused_clear(lowering, variable));
  return script_call(lowering->script, from, "EndCall()");
}

Point fused_leave(Lowering *lowering, Point from, bool two_objects) {
  const CallCase *call_case = lowering->call_case;
  const Holder holders = two_objects ? HOLDER_COUNT : 1;
  // A call that writes nothing leaves a state that has passed the checks before, and has lost any
  // node that it has made.
  if (!call_case->operation->constructor && !two_objects &&
      !call_case_has(call_case, statement_writes))
    return fused_check_leaks(
        lowering, script_call(lowering->script, end_call(lowering, from), "Drop()"), holders);

  if (operation_is_new(call_case->operation) && two_objects)
    script_unmodelled(lowering->script, from, "a new method that takes or returns an object");
  else if (operation_is_new(call_case->operation))
    from = fused_adopt(lowering, from);
  else if (lowering->plan->features.rematch_nodes &&
           call_case_has(call_case, statement_stores_data))
    from = fused_pair_equal_nodes(lowering, from);
  for (Holder holder = HOLDER_RECEIVER; holder < holders; holder++)
    from = check_correspondence(lowering, from, holder, true);
  if (call_case_has(call_case, statement_stores_data))
    from = fused_commit(lowering, from);
  from = end_call(lowering, from);
  from = fused_align_rings(lowering, from);
  from = fused_balance_roots(lowering, from, two_objects);
  from = fused_check_leaks(lowering, fused_drop(lowering, from), holders);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB && lowering->plan->features.rematch_nodes; side++)
    from = script_call(lowering->script, from, "Scrub_%s()", side_letter(side));
  from = fused_focus_brands(lowering, from);
  for (Holder holder = HOLDER_RECEIVER; holder < holders; holder++)
    from = check_nodes(lowering, from, holder);
  if (!two_objects)
    return from;
  // Objects that share no node can be followed one at a time.
  return script_check(lowering->script, from,
                      script_text(lowering->script, "E(v) %s & %s",
                                  kept_by(lowering, HOLDER_RECEIVER),
                                  kept_by(lowering, HOLDER_OTHER)),
                      "two objects may share a node");
}

Point fused_keep_object(Lowering *lowering, Point from, Holder holder) {
  Script *script = lowering->script;
  Model *model = lowering->model;
  const char *updates = "";
  FOR_EACH (ProgramVariable, variable, model->variables) {
    if (variable->kind != VARIABLE_ROOT || variable->object->holder != HOLDER_OTHER)
      continue;
    if (holder == HOLDER_OTHER)
      updates = script_text(
          script, "%s%s\n    ", updates,
          fused_copy(lowering, model_receiver_root(model, variable), (Rvalue){variable, 0}));
    updates =
        script_text(script, "%s%s\n    ", updates, fused_copy(lowering, variable, (Rvalue){0}));
  }
  from = script_update(script, from,
                       holder == HOLDER_OTHER ? "keep the other object" : "keep the receiver",
                       updates);
  return fused_drop(lowering, fused_disown_other(lowering, from));
}
