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
static const Formula *kept_by(const Lowering *lowering, Holder holder) {
  Script *script = lowering->script;
  const Formula *kept = script_constant(script, KLEENE_FALSE);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    g_autoptr(GPtrArray) pins = holder_pins(lowering, side, holder);
    FOR_EACH (const char, pin, pins)
      kept = script_or(script, kept, FORMULA(script, "r[$1](v)", pin));
  }
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->kind == VARIABLE_ROOT && variable->object->holder == holder &&
        representation_of(variable->sort)->keeps)
      kept = script_or(script, kept, representation_of(variable->sort)->keeps(lowering, variable));
  return kept;
}

// A formula on v: it is no sentinel of an object that the call involves.
static const Formula *no_sentinel(const Lowering *lowering) {
  Script *script = lowering->script;
  if (lowering->model->problem->holds_nodes)
    return script_not(script, fused_is_sentinel(lowering));
  const Formula *none = script_constant(script, KLEENE_TRUE);
  for (Holder holder = HOLDER_RECEIVER; holder < call_case_holders(lowering->call_case); holder++)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      none = script_and(script, none,
                        script_not(script, fused_stands_for_null(lowering, side, holder, "v")));
  return none;
}

// Returned nodes may also differ if both are about to be dropped: no later call can reach them. A
// declared sentinel counts as null, so it differs even from a node that is the same individual.
// A guessed sentinel must not be returned at all, since the client could not pass it back.
static const Formula *nodes_agree(const Lowering *lowering, Rvalue a, Rvalue b) {
  Script *script = lowering->script;
  Plan plan;
  const Lowering declared = as_declared(lowering, &plan);
  const Formula *alike =
      lowering->model->problem->guessed || lowering->model->problem->holds_nodes
          ? no_sentinel(&declared)
          : FORMULA(script, "@1 <-> @2",
                    fused_stands_for_null(&declared, SIDE_SUPER, HOLDER_RECEIVER, "v"),
                    fused_stands_for_null(&declared, SIDE_SUB, HOLDER_RECEIVER, "v"));
  return FORMULA(
      script, "@3 & (A(v) $1(v) -> @4) | SET($1) & SET($2) & !(E(v) ($1(v) | $2(v)) & (@5 | @6))",
      rvalue_predicate(a, SORT_NODE), rvalue_predicate(b, SORT_NODE),
      node_representation.equal(lowering, a, b), alike, kept_by(lowering, HOLDER_RECEIVER),
      kept_by(lowering, HOLDER_OTHER));
}

Point fused_compare_results(Lowering *lowering, Point from, Sort sort, Rvalue a, Rvalue b,
                            Alarm alarm) {
  Script *script = lowering->script;
  if (sort == SORT_COUNT) {
    sizes_check_equal(script, from, a, b, alarm);
    return from;
  }
  const Formula *agree = sort == SORT_NODE ? nodes_agree(lowering, a, b)
                                           : representation_of(sort)->equal(lowering, a, b);
  return script_check(script, from, script_not(script, agree), alarm);
}

// The client could not pass a sentinel back. What the node leads to outside the structure becomes
// the client's to free. Those nodes are then dropped, so that a pointer left to one is junk.
Point fused_give_node(Lowering *lowering, Point from, Rvalue node) {
  Script *script = lowering->script;
  const char *x = rvalue_predicate(node, SORT_NODE);
  from =
      script_check(script, from, FORMULA(script, "E(v) $1(v) & @2", x, fused_is_sentinel(lowering)),
                   (Alarm){ALARM_RESULTS, "a sentinel may be returned"});
  if (!model_has(lowering->model, statement_mallocs))
    return from;
  return ACTION(script, from, "leave what has left the structure to the client",
                "{ unfreed[b](v) = unfreed[b](v) & (!r[$1](v) | @2 | @3)  REBRAND }", x,
                kept_by(lowering, HOLDER_RECEIVER), kept_by(lowering, HOLDER_OTHER));
}

// ---- The correspondence

// The messages of one action, which all look at the same structure.
typedef struct Checks {
  Lowering *lowering;
  Point from;
  Holder holder;
  Action *draft;
} Checks;

static void add_check(Checks *checks, const Formula *bad, const char *message) {
  script_add_check(checks->lowering->script, checks->draft, bad,
                   (Alarm){ALARM_CORRESPONDENCE, message});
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
      add_check(checks, script_not(script, values->equal(lowering, a, b)), message);
    return;
  }
  const Formula *targets[SIDE_COUNT];
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const ProgramVariable *root = NULL;
    const HeapField *link =
        fused_path_hop(lowering, side, checks->holder, &pair->path[side], &root);
    if (link)
      add_check(checks,
                FORMULA(script, "!(E(v) $1(v) & !freed[$2](v) & !junk[$3](v))", root->predicate,
                        side_letter(side), link->predicate),
                message);
    targets[side] = fused_path_target(lowering, side, checks->holder, &pair->path[side], "v");
  }
  if (targets[SIDE_SUPER] && targets[SIDE_SUB])
    add_check(checks,
              FORMULA(script, "E(v) !(@1 <-> @2) | @1 & !@3", targets[SIDE_SUPER],
                      targets[SIDE_SUB], fused_live(lowering, SIDE_SUPER, checks->holder, "v")),
              message);
  else
    script_add_check(script, checks->draft, script_constant(script, KLEENE_TRUE),
                     (Alarm){ALARM_UNMODELLED, "a %field path of this form"});
}

// An edge via a pin must stand for null, or have its like on the other side and stay inside.
static const Formula *stray_pin_edges(const Checks *checks, const HeapField *link,
                                      const HeapField *partner) {
  const Lowering *lowering = checks->lowering;
  return FORMULA(lowering->script,
                 "E(w) (|/{via[$1, o](v) & o(w) : o in Pin_$2}) & !@3"
                 " & !(@4 & (|/{via[$5, o](v) & o(w) : o in Pin_$6}))",
                 link->predicate, side_letter(link->side),
                 fused_stands_for_null(lowering, link->side, checks->holder, "w"),
                 fused_live(lowering, SIDE_SUPER, checks->holder, "w"), partner->predicate,
                 side_letter(partner->side));
}

// A formula on v: the two fields may differ there.
static const Formula *fields_differ(const Checks *checks, const HeapField *a, const HeapField *b) {
  const Lowering *lowering = checks->lowering;
  Script *script = lowering->script;
  const char *f = a->predicate;
  const char *g = b->predicate;
  if (a->sort == SORT_FLAG)
    return FORMULA(script, "!($1(v) <-> $2(v))", f, g);
  if (a->sort == SORT_DATA && a->data_class == b->data_class)
    return FORMULA(script, "lost[$1](v) | lost[$2](v) | !(nil[$1](v) <-> nil[$2](v))", f, g);
  if (a->sort != SORT_NODE || !same_predicate(lowering, a, b))
    return script_constant(script, KLEENE_TRUE);
  const Formula *differ = FORMULA(script, "!$1(v) | junk[$2](v) | junk[$3](v) | @4 | @5",
                                  same_predicate(lowering, a, b), f, g,
                                  stray_pin_edges(checks, a, b), stray_pin_edges(checks, b, a));
  if (plan_tracks(lowering->plan, a))
    return differ;
  return FORMULA(script, "@1 | (E(w) $2(v, w) & !@3)", differ, f,
                 fused_live(lowering, SIDE_SUPER, checks->holder, "w"));
}

static void check_fields(Checks *checks) {
  const Lowering *lowering = checks->lowering;
  Script *script = lowering->script;
  const Formula *live = fused_live(lowering, SIDE_SUPER, checks->holder, "v");
  add_check(checks, FORMULA(script, "E(v) @1 & !(freed[a](v) <-> freed[b](v))", live),
            "a node of the structure may be freed on one side only");
  add_check(checks,
            FORMULA(script, "E(v) @1 & (@2 | @3)", live,
                    fused_stands_for_null(lowering, SIDE_SUPER, checks->holder, "v"),
                    fused_stands_for_null(lowering, SIDE_SUB, checks->holder, "v")),
            "a sentinel may be among the nodes of the structure");
  FOR_EACH_VALUE (const FieldPair, pair, lowering->plan->correspondence->fields) {
    const HeapField *a = model_heap_field(lowering->model, SIDE_SUPER, pair->field[SIDE_SUPER]);
    const HeapField *b = model_heap_field(lowering->model, SIDE_SUB, pair->field[SIDE_SUB]);
    add_check(checks,
              FORMULA(script, "E(v) @1 & !freed[a](v) & @2", live, fields_differ(checks, a, b)),
              script_text(script, "%s.%s ~ %s.%s may not hold", field_node(b->declared)->name,
                          b->name, field_node(a->declared)->name, a->name));
  }
}

static Point check_correspondence(Lowering *lowering, Point from, Holder holder, bool data_roots) {
  Checks checks = {lowering, from, holder,
                   script_draft(lowering->script, "check the correspondence")};
  FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots) {
    ProgramVariable *roots[SIDE_COUNT];
    if ((value_roots(&checks, pair, roots) && roots[0]->sort == SORT_DATA) == data_roots)
      check_root_pair(&checks, pair);
  }
  if (!data_roots && !correspondence_is_empty(lowering->plan->correspondence))
    check_fields(&checks);
  if (checks.draft->messages->len > 0)
    fused_focus_paths(lowering, checks.draft, holder);
  return script_take(lowering->script, from, checks.draft);
}

static size_t sentinel_lines(const Correspondence *correspondence) {
  size_t count = 0;
  FOR_EACH_VALUE (const RootPair, pair, correspondence->roots)
    count += !pair->path[SIDE_SUPER].length || !pair->path[SIDE_SUB].length;
  return count;
}

// The client can read the nodes that it holds, and walk on from them. So the declared lines must
// hold of all that it may pass, and no sentinel may stand in for null.
static Point check_held_nodes(Lowering *lowering, Point from, Holder holder) {
  Script *script = lowering->script;
  const Formula *unpaired =
      sentinel_lines(lowering->plan->correspondence) > 0
          ? script_constant(script, KLEENE_TRUE)
          : FORMULA(script, "E(v) @1 & !freed[a](v) & !@2 & !@3 & !@4",
                    holders_reach(lowering, SIDE_SUPER, holder + 1), fused_is_sentinel(lowering),
                    fused_live(lowering, SIDE_SUPER, HOLDER_RECEIVER, "v"),
                    fused_live(lowering, SIDE_SUPER, holder, "v"));
  Action *draft = script_draft(script, "are all nodes paired?");
  fused_focus_paths(lowering, draft, holder);
  script_add_check(script, draft, unpaired,
                   (Alarm){ALARM_CORRESPONDENCE, "the client may read a node that has no partner"});
  return script_take(script, from, draft);
}

// An inferred line mostly adds to what the declared ones demand. But one that makes a sentinel
// stand for null weakens them, so they are then checked on their own as well.
Point fused_check_nodes(Lowering *lowering, Point from, Holder holder) {
  Plan plan;
  Lowering declared = as_declared(lowering, &plan);
  if (lowering->model->problem->holds_nodes && plan.correspondence->fields->len > 0)
    from = check_held_nodes(lowering, from, holder);
  if (sentinel_lines(lowering->plan->correspondence) > sentinel_lines(plan.correspondence))
    from = check_correspondence(&declared, from, holder, false);
  return check_correspondence(lowering, from, holder, false);
}

Point fused_check_data_roots(Lowering *lowering, Point from, Holder holder) {
  return check_correspondence(lowering, from, holder, true);
}

Point fused_check_apart(Lowering *lowering, Point from) {
  return script_check(lowering->script, from,
                      FORMULA(lowering->script, "E(v) @1 & @2", kept_by(lowering, HOLDER_RECEIVER),
                              kept_by(lowering, HOLDER_OTHER)),
                      (Alarm){ALARM_CORRESPONDENCE, "two objects may share a node"});
}
