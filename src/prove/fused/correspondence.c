// The checks at the end of a call: the results must agree, and the declared fields must correspond.
//
// Corresponding nodes are one individual, so the one-to-one map of the claim is the identity, and
// checking it means checking that paired fields have the same values on the nodes of the structure.
#include "prove/abstractions/sizes.h"
#include "prove/fused/fused.h"
#include "prove/fused/paths.h"
#include "run/pairing.h"

// The same lowering, but with only the lines that the claim declares. It points to `plan`.
static Lowering as_declared(const Lowering *lowering, Plan *plan) {
  Lowering view = *lowering;
  *plan = *lowering->plan;
  plan->correspondence = lowering->model->problem->claim->declared;
  view.plan = plan;
  return view;
}

// ---- Results

// Something other than a local keeps v for this holder.
static const char *kept_by(const Lowering *lowering, Holder holder) {
  Script *script = lowering->script;
  const char *kept = NULL;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    g_autoptr(GPtrArray) pins = holder_pins(lowering, side, holder);
    FOR_EACH (const char, pin, pins)
      kept = script_or(script, kept, "r[%s](v)", pin);
  }
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->kind == VARIABLE_ROOT && variable->object->holder == holder &&
        representation_of(variable->sort)->keeps)
      kept = script_or(script, kept, "%s",
                       representation_of(variable->sort)->keeps(lowering, variable));
  return script_any(script, kept);
}

// A formula on v: it is no sentinel of an object that the call involves.
static const char *no_sentinel(const Lowering *lowering) {
  const char *none = NULL;
  for (Holder holder = HOLDER_RECEIVER; holder < call_case_holders(lowering->call_case); holder++)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      none = script_and(lowering->script, none, "!%s",
                        fused_stands_for_null(lowering, side, holder, "v"));
  return none;
}

// Returned nodes may also differ if both are about to be dropped: no later call can reach them. A
// declared sentinel counts as null, so it differs even from a node that is the same individual.
// A guessed sentinel must not be returned at all, since the client could not pass it back.
static const char *nodes_agree(const Lowering *lowering, Rvalue a, Rvalue b) {
  const char *x = rvalue_predicate(a, SORT_NODE);
  const char *y = rvalue_predicate(b, SORT_NODE);
  Plan plan;
  const Lowering declared = as_declared(lowering, &plan);
  const char *super_null = fused_stands_for_null(&declared, SIDE_SUPER, HOLDER_RECEIVER, "v");
  const char *sub_null = fused_stands_for_null(&declared, SIDE_SUB, HOLDER_RECEIVER, "v");
  const char *alike = lowering->model->problem->guessed
                          ? no_sentinel(&declared)
                          : script_text(lowering->script, "%s <-> %s", super_null, sub_null);
  return script_text(lowering->script,
                     "(%s & (A(v) %s(v) -> (%s))\n"
                     "      | SET(%s) & SET(%s) & !(E(v) (%s(v) | %s(v)) & (%s | %s)))",
                     node_representation.equal(lowering, a, b), x, alike, x, y, x, y,
                     kept_by(lowering, HOLDER_RECEIVER), kept_by(lowering, HOLDER_OTHER));
}

Point fused_compare_results(Lowering *lowering, Point from, Sort sort, Rvalue a, Rvalue b) {
  Script *script = lowering->script;
  const Alarm alarm = {ALARM_RESULTS, "the results may differ"};
  if (sort == SORT_COUNT) {
    sizes_check_equal(script, from, a, b, alarm);
    return from;
  }
  const char *agree = sort == SORT_NODE ? nodes_agree(lowering, a, b)
                                        : representation_of(sort)->equal(lowering, a, b);
  return script_check(script, from, script_text(script, "!%s", agree), alarm.kind, alarm.text);
}

// ---- The correspondence

// The messages of one action, which all look at the same structure.
typedef struct Checks {
  Lowering *lowering;
  Point from;
  Holder holder;
  GArray *checks; // ScriptCheck
} Checks;

static void add_check(Checks *checks, const char *bad, const char *message) {
  g_array_append_vals(checks->checks, &(ScriptCheck){bad, {ALARM_CORRESPONDENCE, message}}, 1);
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
    const Rvalue a = {roots[SIDE_SUPER], 0}, b = {roots[SIDE_SUB], 0};
    const Representation *values = representation_of(a.variable->sort);
    if (a.variable->sort == SORT_COUNT)
      sizes_check_equal(script, checks->from, a, b, (Alarm){ALARM_CORRESPONDENCE, message});
    else
      add_check(checks, script_text(script, "!%s", values->equal(lowering, a, b)), message);
    return;
  }
  const char *targets[SIDE_COUNT];
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const ProgramVariable *root = NULL;
    const HeapField *link =
        fused_path_hop(lowering, side, checks->holder, &pair->path[side], &root);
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
    g_array_append_vals(checks->checks,
                        &(ScriptCheck){"1", {ALARM_UNMODELLED, "a %field path of this form"}}, 1);
}

// An edge via a pin must stand for null, or have its like on the other side and stay inside.
static const char *stray_pin_edges(const Checks *checks, const HeapField *link,
                                   const HeapField *partner) {
  const Lowering *lowering = checks->lowering;
  const char *null = fused_stands_for_null(lowering, link->side, checks->holder, "w");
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
                                   same_predicate(lowering, a, b), f, g,
                                   stray_pin_edges(checks, a, b), stray_pin_edges(checks, b, a));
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
                        fused_stands_for_null(lowering, SIDE_SUPER, checks->holder, "v"),
                        fused_stands_for_null(lowering, SIDE_SUB, checks->holder, "v")),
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

static Point check_correspondence(Lowering *lowering, Point from, Holder holder, bool data_roots) {
  g_autoptr(GArray) list = g_array_new(false, false, sizeof(ScriptCheck));
  Checks checks = {lowering, from, holder, list};
  FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots) {
    ProgramVariable *roots[SIDE_COUNT];
    if ((value_roots(&checks, pair, roots) && roots[0]->sort == SORT_DATA) == data_roots)
      check_root_pair(&checks, pair);
  }
  if (!data_roots && !correspondence_is_empty(lowering->plan->correspondence))
    check_fields(&checks);
  if (!list->len)
    return from;
  return script_checks(lowering->script, from, "check the correspondence",
                       fused_path_focus(lowering, holder), (const ScriptCheck *)(void *)list->data,
                       list->len);
}

static size_t sentinel_lines(const Correspondence *correspondence) {
  size_t count = 0;
  FOR_EACH_VALUE (const RootPair, pair, correspondence->roots)
    count += !pair->path[SIDE_SUPER].length || !pair->path[SIDE_SUB].length;
  return count;
}

// An inferred line mostly adds to what the declared ones demand. But one that makes a sentinel
// stand for null weakens them, so they are then checked on their own as well.
Point fused_check_nodes(Lowering *lowering, Point from, Holder holder) {
  Plan plan;
  Lowering declared = as_declared(lowering, &plan);
  if (sentinel_lines(lowering->plan->correspondence) > sentinel_lines(plan.correspondence))
    from = check_correspondence(&declared, from, holder, false);
  return check_correspondence(lowering, from, holder, false);
}

Point fused_check_data_roots(Lowering *lowering, Point from, Holder holder) {
  return check_correspondence(lowering, from, holder, true);
}

Point fused_check_apart(Lowering *lowering, Point from) {
  return script_check(lowering->script, from,
                      script_text(lowering->script, "E(v) %s & %s",
                                  kept_by(lowering, HOLDER_RECEIVER),
                                  kept_by(lowering, HOLDER_OTHER)),
                      ALARM_CORRESPONDENCE, "two objects may share a node");
}
