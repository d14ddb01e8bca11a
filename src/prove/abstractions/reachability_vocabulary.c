// Which predicates on pointers a claim gets, and what they mean.
#include "prove/abstractions/reachability.h"

enum { MAX_SPARES = 8 };

const HeapField *list_link(const Lowering *lowering, Side side) {
  if (lowering->plan->backbone[side].count == 1)
    FOR_EACH (const HeapField, field, lowering->model->fields)
      if (field->side == side && plan_tracks(lowering->plan, field))
        return field;
  return NULL;
}

static bool is_pointer_root(const ProgramVariable *variable, Side side) {
  return variable->kind == VARIABLE_ROOT && variable->sort == SORT_NODE && variable->side == side;
}

static const Formula *along_backbone(const Lowering *lowering, Side side, Holder holder,
                                     const StaticObject *object, const char *v) {
  Script *script = lowering->script;
  const Formula *reach = script_constant(script, KLEENE_FALSE);
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (is_pointer_root(variable, side) && variable->object->holder == holder &&
        (!object || variable->object == object))
      reach = script_or(script, reach, FORMULA(script, "r[$1]($2)", variable->predicate, v));
  return reach;
}

// A path that comes to the edge that closes a ring goes on through all of that ring.
const Formula *roots_reach(const Lowering *lowering, Side side, Holder holder,
                           const StaticObject *object, const char *v) {
  Script *script = lowering->script;
  const Formula *reach = along_backbone(lowering, side, holder, object, v);
  g_autoptr(GPtrArray) loops = ring_pins(lowering, side);
  FOR_EACH (const char, loop, loops)
    reach = FORMULA(script, "@1 | (E(closer) @2 & via[$3, $4](closer)) & r[$4]($5)", reach,
                    along_backbone(lowering, side, holder, object, "closer"),
                    list_link(lowering, side)->predicate, loop, v);
  return reach;
}

static const Formula *rooted(const Lowering *lowering, Side side, size_t holders, const char *v) {
  const Formula *reach = script_constant(lowering->script, KLEENE_FALSE);
  for (Holder holder = HOLDER_RECEIVER; holder < holders; holder++)
    reach = script_or(lowering->script, reach, along_backbone(lowering, side, holder, NULL, v));
  return reach;
}

// A pin is no variable of the program, so what it reaches counts only if an edge leads to it.
const Formula *holders_reach(const Lowering *lowering, Side side, size_t holders) {
  return FORMULA(lowering->script,
                 "@1 | (|/{r[s](v) & (E(u) @2 & (|/{via[f, s](u) : f in Link_$3})) : s in Pin_$3})",
                 rooted(lowering, side, holders, "v"), rooted(lowering, side, holders, "u"),
                 side_letter(side));
}

// ---- Which pointer fields are related
//
// In lists, all are: a field that goes stale must not let its node melt into a summary. In trees
// that would tell left children from right ones, and multiply the structures. So it would where
// Sub's list has an order of its own, and agrees with another field here and there by chance.

static bool has_trees(const Lowering *lowering) {
  return plan_has_trees(lowering->plan, SIDE_SUPER) || plan_has_trees(lowering->plan, SIDE_SUB);
}

bool list_order_is_free(const Model *model, const Plan *plan) {
  const Backbone *backbone = &plan->backbone[SIDE_SUB];
  if (backbone->count != 1 || model->problem->interface->has_new_methods)
    return false;
  FOR_EACH_VALUE (const FieldPair, pair, plan->correspondence->fields)
    if (pair->field[SIDE_SUB] == backbone->fields[0])
      return false;
  return true;
}

// Sub's link, if its list has an order of its own; otherwise NULL.
static const HeapField *unordered_link(const Lowering *lowering) {
  return lowering->plan->features.own_order && list_order_is_free(lowering->model, lowering->plan)
             ? list_link(lowering, SIDE_SUB)
             : NULL;
}

static bool is_related(const Lowering *lowering, const HeapField *f) {
  return is_link(f) && f != unordered_link(lowering);
}

static guint position_of(const Lowering *lowering, const HeapField *field) {
  guint position = 0;
  g_ptr_array_find(lowering->model->fields, field, &position);
  return position;
}

static bool are_partners(const Plan *plan, const HeapField *super, const HeapField *sub) {
  FOR_EACH_VALUE (const FieldPair, pair, plan->correspondence->fields)
    if (pair->field[SIDE_SUPER] == super->declared && pair->field[SIDE_SUB] == sub->declared)
      return true;
  const Backbone *backbone = plan->backbone;
  for (size_t i = 0; i < MIN(backbone[SIDE_SUPER].count, backbone[SIDE_SUB].count); i++)
    if (backbone[SIDE_SUPER].fields[i] == super->declared &&
        backbone[SIDE_SUB].fields[i] == sub->declared)
      return true;
  return false;
}

// Of two fields, that of Super or else the earlier one comes first in same[f,g].
static bool declares_same(const Lowering *lowering, const HeapField *f, const HeapField *g) {
  if (!is_related(lowering, f) || !is_related(lowering, g) || f->side > g->side)
    return false;
  if (f->side == g->side)
    return !has_trees(lowering) && position_of(lowering, f) < position_of(lowering, g);
  return !has_trees(lowering) || are_partners(lowering->plan, f, g);
}

const char *same_predicate(const Lowering *lowering, const HeapField *f, const HeapField *g) {
  if (declares_same(lowering, f, g))
    return script_text(lowering->script, "same[%s,%s]", f->predicate, g->predicate);
  return declares_same(lowering, g, f) ? same_predicate(lowering, g, f) : NULL;
}

const char *inverse_predicate(const Lowering *lowering, const HeapField *f, const HeapField *g) {
  if (!is_related(lowering, f) || !is_related(lowering, g) || f == g)
    return NULL;
  const Plan *plan = lowering->plan;
  const bool down_then_up = plan_tracks(plan, f) && !plan_tracks(plan, g) && g->declared;
  const bool stack_then_down = !f->declared && plan_tracks(plan, g);
  if (has_trees(lowering) && (f->side != g->side || !(down_then_up || stack_then_down)))
    return NULL;
  return script_text(lowering->script, "inv[%s,%s]", f->predicate, g->predicate);
}

bool points_upward(const Lowering *lowering, const HeapField *f) {
  return is_link(f) && f->declared && plan_has_trees(lowering->plan, f->side) &&
         !plan_tracks(lowering->plan, f);
}

// ---- The sets that the library ranges over

static void declare_side_sets(const Lowering *lowering, Side side) {
  Script *script = lowering->script;
  const char *variables = side_set(lowering, "Var", side),
             *pinned = side_set(lowering, "Pin", side);
  declare_variables(lowering, variables, SORT_NODE, ROOTS | LOCALS, &side);
  declare_variables(lowering, side_set(lowering, "Root", side), SORT_NODE, ROOTS, &side);
  declare_fields(lowering, side_set(lowering, "Link", side), SORT_NODE, &side);
  script_set(script, pinned, NULL);
  g_autoptr(GPtrArray) pins = side_pins(lowering, side);
  FOR_EACH (const char, pin, pins) {
    script_set(script, variables, pin);
    script_set(script, pinned, pin);
  }
  script_set(script, side_set(lowering, "Tracked", side), NULL);
  script_set(script, side_set(lowering, "Upward", side), NULL);
}

// Adds the field to the set STEM_SUFFIX if `belongs`. The set exists either way.
static void sort_into(const Lowering *lowering, const char *stem, const char *suffix,
                      const HeapField *field, bool belongs) {
  script_set(lowering->script, script_text(lowering->script, "%s_%s", stem, suffix),
             belongs ? field->predicate : NULL);
}

static void declare_link(const Lowering *lowering, const HeapField *f) {
  const bool tracked = plan_tracks(lowering->plan, f), upward = points_upward(lowering, f);
  sort_into(lowering, "Tracked", side_letter(f->side), f, tracked);
  sort_into(lowering, "Upward", side_letter(f->side), f, upward);
  FOR_EACH (const HeapField, g, lowering->model->fields) {
    sort_into(lowering, "Same", f->predicate, g, declares_same(lowering, f, g));
    sort_into(lowering, "SameAs", f->predicate, g, declares_same(lowering, g, f));
    sort_into(lowering, "Inv", f->predicate, g, inverse_predicate(lowering, f, g));
    sort_into(lowering, "InvOf", f->predicate, g, inverse_predicate(lowering, g, f));
    sort_into(lowering, "Across", f->predicate, g, is_link(g) && g->side != f->side);
  }
  script_include(
      lowering->script, LIBRARY_BOTH, "fused/link",
      script_text(lowering->script, "F=%s TRACKED=%d UPWARD=%d", f->predicate, tracked, upward));
}

// The queue of spares is as long as the most allocations that a side has in one call.
static void declare_ranks(const Lowering *lowering) {
  Script *script = lowering->script;
  size_t most = 0;
  FOR_EACH (const Routine, routine, lowering->model->routines)
    most = MAX(most, routine_straight_allocations(routine));
  const char *pairs = "";
  script_set(script, "Rank", "n1");
  for (size_t rank = 2; rank <= CLAMP(most, 2, MAX_SPARES); rank++) {
    script_set(script, "Rank", script_text(script, "n%zu", rank));
    pairs = script_text(script, "%s EACH(n%zu, n%zu)", pairs, rank - 1, rank);
  }
  script_define(script, "EACH_RANK(EACH)%s", pairs);
}

static void declare_unordered(const Lowering *lowering) {
  const HeapField *link = unordered_link(lowering);
  if (!link)
    return;
  script_set(lowering->script, "Unordered", link->predicate);
  declare_variables(lowering, "Unordered", SORT_NODE, ROOTS | LOCALS, &link->side);
}

static void define_switches(const Lowering *lowering) {
  Script *script = lowering->script;
  const char *links = "";
  FOR_EACH (const HeapField, field, lowering->model->fields)
    if (is_link(field))
      links = script_text(script, "%s EACH(%s)", links, field->predicate);
  script_define(script, "EACH_LINK(EACH)%s", links);
  bool trailing = false;
  FOR_EACH_VALUE (const Schedule, schedule, lowering->plan->schedules)
    trailing |= schedule->trailing;
  script_define(script, "TRAILING %d", trailing);
}

void reachability_declare(Lowering *lowering) {
  Script *script = lowering->script;
  declare_fields(lowering, "Link", SORT_NODE, NULL);
  declare_variables(lowering, "Local", SORT_NODE, LOCALS, NULL);
  declare_ranks(lowering);
  declare_unordered(lowering);
  define_switches(lowering);
  script_include(script, LIBRARY_BOTH, "fused/common",
                 script_text(script, "FOREST=%d", has_trees(lowering)));
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    declare_side_sets(lowering, side);
    script_include(script, LIBRARY_BOTH, "fused/side",
                   script_text(script, "S=%s OTHER=%s TREES=%d LINKED=%d", side_letter(side),
                               side_letter(side_other(side)), plan_has_trees(lowering->plan, side),
                               lowering->plan->backbone[side].count > 0));
    FOR_EACH (const HeapField, field, lowering->model->fields)
      if (is_link(field) && field->side == side)
        declare_link(lowering, field);
  }
}

// ---- Meanings

static void explain_pointer(const Legend *legend, const ProgramVariable *variable) {
  const PredicateRole role = variable->kind == VARIABLE_ROOT ? ROLE_ROOT : ROLE_LOCAL;
  if (variable->name)
    legend_add(legend, variable->predicate,
               (PredicateMeaning){.role = role, .side = variable->side, .name = variable->name});
  legend_add(legend, script_text(legend->lowering->script, "r[%s]", variable->predicate),
             (PredicateMeaning){.role = ROLE_REACH,
                                .side = variable->side,
                                .name = variable->name ? variable->name : "temporary"});
}

static void explain_link(const Legend *legend, const HeapField *link) {
  const Lowering *lowering = legend->lowering;
  PredicateMeaning meaning = {.role = ROLE_LINK,
                              .side = link->side,
                              .name = link->name,
                              .backbone = plan_tracks(lowering->plan, link)};
  legend_add(legend, link->predicate, meaning);
  g_autoptr(GPtrArray) pins = side_pins(lowering, link->side);
  FOR_EACH (const char, pin, pins) {
    meaning.role = ROLE_PIN_LINK;
    meaning.target = vocabulary_find(legend->vocabulary, pin);
    legend_add(legend, script_text(lowering->script, "via[%s,%s]", link->predicate, pin), meaning);
  }
}

void reachability_explain(const Legend *legend) {
  const Lowering *lowering = legend->lowering;
  const ProgramPoint *place = legend->place;
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->kind == VARIABLE_ROOT && variable->sort == SORT_NODE)
      explain_pointer(legend, variable);
  FOR_EACH (const HeapField, field, lowering->model->fields)
    if (field->declared && is_link(field))
      explain_link(legend, field);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    legend_add(legend, script_text(lowering->script, "freed[%s]", side_letter(side)),
               (PredicateMeaning){.role = ROLE_FREED, .side = side, .name = "freed"});
    g_autoptr(GPtrArray) pins = side_pins(lowering, side);
    FOR_EACH (const char, pin, pins)
      legend_add(legend, script_text(lowering->script, "r[%s]", pin),
                 (PredicateMeaning){.role = ROLE_REACH, .side = side, .name = "ring"});
    if (place->at[side])
      FOR_EACH (const ProgramVariable, variable,
                routine_facts(place->routine[side], place->at[side])->live)
        if (variable->sort == SORT_NODE)
          explain_pointer(legend, variable);
  }
}
