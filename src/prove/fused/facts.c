// The facts that Super's state must keep when a new method has made it (see run/facts.h).
//
// Concrete runs of Super have ruled out the facts that it does not have itself. Each of the others
// is proved here, through a condition that is sufficient for it.
#include "run/facts.h"
#include "prove/abstractions/data.h"
#include "prove/abstractions/sizes.h"
#include "prove/fused/fused.h"
#include "prove/fused/paths.h"

// The condition of a fact that cannot be shown.
static const Formula *never(const Lowering *lowering) {
  return script_constant(lowering->script, KLEENE_FALSE);
}

static const Formula *always(const Lowering *lowering) {
  return script_constant(lowering->script, KLEENE_TRUE);
}

static const Formula *inside(const Lowering *lowering, const char *v) {
  return roots_reach(lowering, SIDE_SUPER, HOLDER_RECEIVER, NULL, v);
}

// NULL for a field that no method touches, which is null in every node.
static const HeapField *field_of(const Lowering *lowering, const Field *declared) {
  FOR_EACH (const HeapField, field, lowering->model->fields)
    if (declared && field->side == SIDE_SUPER && field->declared == declared)
      return field;
  return NULL;
}

static const Formula *everywhere(const Lowering *lowering, const char *predicate) {
  if (!predicate)
    return never(lowering);
  return FORMULA(lowering->script, "A(n) @1 -> $2(n)", inside(lowering, "n"), predicate);
}

static const Formula *never_set(const Lowering *lowering, const HeapField *link) {
  return link ? everywhere(lowering, script_text(lowering->script, "null[%s]", link->predicate))
              : always(lowering);
}

// Whether the links of the fact are in the backbone, and with `all` whether they are all of it.
static bool along_backbone(const Lowering *lowering, const Fact *fact, bool all) {
  size_t tracked = 0;
  const Field *const fields[] = {fact->link, fact->second};
  for (size_t i = 0; i < 2; i++) {
    const HeapField *link = field_of(lowering, fields[i]);
    if (link && !plan_tracks(lowering->plan, link))
      return false;
    tracked += link != NULL;
  }
  return !all || tracked == lowering->plan->backbone[SIDE_SUPER].count;
}

// Each edge of the link goes against an edge of the list. It then has no cycle, since the list has
// none, and no two of its edges have one target, since the list's link is a function.
static const Formula *points_back(const Lowering *lowering, const Fact *fact) {
  const HeapField *link = field_of(lowering, fact->link);
  const HeapField *list = list_link(lowering, SIDE_SUPER);
  if (fact->second)
    return never(lowering);
  if (fact->kind == FACT_ACYCLIC && points_upward(lowering, link))
    return everywhere(lowering, script_text(lowering->script, "parent[%s]", link->predicate));
  return list ? everywhere(lowering, inverse_predicate(lowering, link, list)) : never(lowering);
}

// Below one root paths are unique, so nothing is shared if the roots' lists do not run together.
static const Formula *roots_do_not_merge(const Lowering *lowering) {
  Script *script = lowering->script;
  const Formula *apart = always(lowering);
  FOR_EACH (const ProgramVariable, x, lowering->model->variables)
    FOR_EACH (const ProgramVariable, y, lowering->model->variables)
      if (x->kind == VARIABLE_ROOT && y->kind == VARIABLE_ROOT && x->sort == SORT_NODE &&
          y->sort == SORT_NODE && x->side == SIDE_SUPER && y->side == SIDE_SUPER &&
          x->index < y->index)
        apart = script_and(script, apart,
                           FORMULA(script,
                                   "!(E(v) r[$1](v) & r[$2](v)) | AT($1, r[$2]) | AT($2, r[$1])",
                                   x->predicate, y->predicate));
  return apart;
}

static const Formula *target(const Lowering *lowering, const Path *path, const char *v) {
  size_t used = 0;
  const ProgramVariable *root =
      model_path_root(lowering->model, SIDE_SUPER, HOLDER_RECEIVER, path, &used);
  return root && root->sort == SORT_NODE && used == path->length
             ? FORMULA(lowering->script, "$1($2)", root->predicate, v)
             : NULL;
}

static const Formula *is_last(const Lowering *lowering, const Fact *fact) {
  Script *script = lowering->script;
  const HeapField *link = field_of(lowering, fact->link);
  const HeapField *list = list_link(lowering, SIDE_SUPER);
  const Formula *root = target(lowering, &fact->root, "u");
  const Formula *last = target(lowering, &fact->other, "v");
  if (!root || !last)
    return never(lowering);
  const Formula *leads = FORMULA(script, "u == v");
  if (link && list)
    leads = link == list ? FORMULA(script, "t[a](u, v)")
                         : FORMULA(script, "t[a](v, u) & @1",
                                   everywhere(lowering, inverse_predicate(lowering, list, link)));
  const Formula *ends = link ? FORMULA(script, "null[$1](v)", link->predicate) : always(lowering);
  return FORMULA(script, "!(E(u) @1) | (E(u, v) @1 & @2 & @3 & @4)", root, last, leads, ends);
}

// No edge that closes a ring leads out of what the root reaches along the backbone.
static const Formula *keeps_pin_edges(const Lowering *lowering, const ProgramVariable *root) {
  Script *script = lowering->script;
  const Formula *kept = always(lowering);
  FOR_EACH (const HeapField, link, lowering->model->fields)
    if (link->side == SIDE_SUPER && plan_tracks(lowering->plan, link))
      kept = script_and(
          script, kept,
          FORMULA(script, "A(v, w) r[$1](v) & (|/{via[$2, s](v) & s(w) : s in Pin_a}) -> r[$1](w)",
                  root->predicate, link->predicate));
  return kept;
}

// Checks the number on a branch from `from`. Returns the condition under which that is enough.
static const Formula *check_count(const Lowering *lowering, Point from, const Fact *fact,
                                  Alarm alarm) {
  size_t used[2] = {0, 0};
  const ProgramVariable *root =
      model_path_root(lowering->model, SIDE_SUPER, HOLDER_RECEIVER, &fact->root, &used[0]);
  ProgramVariable *counter =
      model_path_root(lowering->model, SIDE_SUPER, HOLDER_RECEIVER, &fact->other, &used[1]);
  if (!target(lowering, &fact->root, "v") || !counter || counter->sort != SORT_COUNT)
    return never(lowering);
  Script *script = lowering->script;
  const HeapField *link = field_of(lowering, fact->link);
  const HeapField *list = list_link(lowering, SIDE_SUPER);
  const Rvalue count = {counter, 0};
  if (along_backbone(lowering, fact, true)) {
    sizes_check_count(script, from, count, fact->offset,
                      FORMULA(script, "r[$1](v)", root->predicate), alarm);
    return keeps_pin_edges(lowering, root);
  }
  if (!link || !list || fact->second || side_has_pins(lowering, SIDE_SUPER))
    return never(lowering);
  // Back from the one end of the list, through inverse pointers, is the whole list.
  sizes_check_count(script, from, count, fact->offset, inside(lowering, "v"), alarm);
  return FORMULA(script, "@1 & @2 & (A(v) @3 -> (E(u) $4(u) & t[a](v, u)))",
                 points_back(lowering, fact),
                 everywhere(lowering, inverse_predicate(lowering, list, link)),
                 inside(lowering, "v"), root->predicate);
}

// A closed formula that implies the fact, which is no FACT_COUNT.
static const Formula *sufficient(const Lowering *lowering, const Fact *fact) {
  const HeapField *link = field_of(lowering, fact->link);
  const HeapField *second = field_of(lowering, fact->second);
  switch (fact->kind) {
  case FACT_ACYCLIC:
    return along_backbone(lowering, fact, false) ? always(lowering) : points_back(lowering, fact);
  case FACT_UNSHARED:
    return along_backbone(lowering, fact, false) ? roots_do_not_merge(lowering)
                                                 : points_back(lowering, fact);
  case FACT_LAST:
    return is_last(lowering, fact);
  case FACT_NULL_TOGETHER:
    if (!target(lowering, &fact->root, "v") || !target(lowering, &fact->other, "v"))
      return never(lowering);
    return FORMULA(lowering->script, "(E(v) @1) <-> (E(v) @2)", target(lowering, &fact->root, "v"),
                   target(lowering, &fact->other, "v"));
  case FACT_INVERSE:
    return link && second ? everywhere(lowering, inverse_predicate(lowering, link, second))
                          : never_set(lowering, link);
  default: // an order that is not tracked holds at least where no node has a successor
    return FORMULA(lowering->script, "@1 & @2", never_set(lowering, link),
                   never_set(lowering, second));
  }
}

static void check_fact(Lowering *lowering, Point from, const Fact *fact) {
  Script *script = lowering->script;
  g_autoptr(GString) message = g_string_new("after this new method it may no longer hold that ");
  fact_format(fact, message);
  const HeapField *link = field_of(lowering, fact->link);
  const HeapField *value = field_of(lowering, fact->value);
  // An edge to a pin is no part of the backbone, and only the condition for a count looks at it.
  if (side_has_pins(lowering, SIDE_SUPER) && fact->kind != FACT_COUNT &&
      fact->kind != FACT_NULL_TOGETHER) {
    script_alarm(script, from, (Alarm){ALARM_INVARIANT, message->str});
    return;
  }
  const bool orders = fact->kind == FACT_ASCENDING || fact->kind == FACT_DESCENDING;
  if (!orders || !link || !value || value->sort != SORT_DATA ||
      value->data_class != sorted_class(lowering)) {
    const Alarm alarm = {ALARM_INVARIANT, message->str};
    const Formula *holds = fact->kind == FACT_COUNT ? check_count(lowering, from, fact, alarm)
                                                    : sufficient(lowering, fact);
    script_check(script, from, script_not(script, holds), alarm);
    return;
  }
  static const char *const variables[] = {"v", "w"};
  const Formula *in_order = FORMULA(script, fact->kind == FACT_ASCENDING ? "le(v, w)" : "le(w, v)");
  const Formula *bad = FORMULA(script, "@1 & $2(v, w) & (nil[$3](v) | nil[$3](w) | !@4)",
                               inside(lowering, "v"), link->predicate, value->predicate, in_order);
  fused_check_pairs(lowering, from, variables, bad, message->str);
}

void fused_check_facts(Lowering *lowering, Point from) {
  fused_check_closed(lowering, from, SIDE_SUPER);
  FOR_EACH_VALUE (const Fact, fact, lowering->facts)
    check_fact(lowering, from, fact);
}
