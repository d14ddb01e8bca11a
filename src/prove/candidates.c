#include "prove/candidates.h"

#include "prove/constants.h"
#include "run/facts.h"

// ---- Backbones

// The pointer fields of a side that the correspondence pairs; if there are none, all of them.
static GPtrArray *links_of(const Model *model, Side side, bool *paired) {
  GPtrArray *links = g_ptr_array_new();
  FOR_EACH_VALUE (const FieldPair, pair, model->correspondence->fields)
    if (type_is_node(pair->field[side]->type))
      g_ptr_array_add(links, (gpointer)pair->field[side]);
  *paired = links->len > 0;
  FOR_EACH (const HeapField, field, model->fields)
    if (!*paired && field->side == side && field->sort == SORT_NODE && field->declared)
      g_ptr_array_add(links, (gpointer)field->declared);
  g_ptr_array_set_size(links, (gint)MIN(links->len, PLAN_MAX_TRACKED));
  return links;
}

// The subsets of `count` fields as bit masks, the larger ones first. A wrong one shows quickly:
// too many fields make a cycle, and too few lose nodes.
static GArray *subsets(guint count) {
  GArray *masks = g_array_new(false, false, sizeof(unsigned));
  for (guint size = count + 1; size-- > MIN(count, 1);)
    for (unsigned mask = 0; mask < 1U << count; mask++)
      if ((guint)__builtin_popcount(mask) == size)
        g_array_append_val(masks, mask);
  return masks;
}

static Backbone backbone_of(const GPtrArray *links, unsigned mask) {
  Backbone backbone = {.count = 0};
  FOR_EACH (const Field, link, links)
    if (mask & 1U << link_index)
      backbone.fields[backbone.count++] = link;
  return backbone;
}

static size_t constructor_allocations(const Model *model, Side side) {
  size_t most = 0;
  FOR_EACH (const CallCase, call_case, model->call_cases)
    if (call_case->operation->constructor)
      most = MAX(most, routine_straight_allocations(call_case->routine[side]));
  return most;
}

// A pin is a variable of the whole structure, and would not move with one of two objects.
static bool may_have_sentinels(const Model *model) {
  return !model->problem->interface->passes_objects &&
         constructor_allocations(model, SIDE_SUPER) + constructor_allocations(model, SIDE_SUB) > 0;
}

// Nodes that only one constructor allocates have no partners, so they are likely to be sentinels.
static bool seems_to_have_sentinels(const Model *model) {
  return may_have_sentinels(model) &&
         constructor_allocations(model, SIDE_SUPER) != constructor_allocations(model, SIDE_SUB);
}

GArray *candidate_backbones(const Model *model, EncodingKind encoding) {
  bool paired = false;
  g_autoptr(GPtrArray) super_links = links_of(model, SIDE_SUPER, &paired);
  g_autoptr(GPtrArray) sub_links = links_of(model, SIDE_SUB, &paired);
  g_autoptr(GArray) super_masks = subsets(super_links->len);
  g_autoptr(GArray) sub_masks = subsets(sub_links->len);
  GArray *plans = g_array_new(false, false, sizeof(Plan));
  FOR_EACH_VALUE (const unsigned, super, super_masks)
    FOR_EACH_VALUE (const unsigned, sub, sub_masks) {
      const Plan plan = {
          .encoding = encoding,
          .correspondence = model->correspondence,
          .backbone = {backbone_of(super_links, *super), backbone_of(sub_links, *sub)},
          .features.sentinels = encoding == ENCODING_FUSED && seems_to_have_sentinels(model)};
      if (paired ? *super == *sub
                 : plan_has_trees(&plan, SIDE_SUPER) == plan_has_trees(&plan, SIDE_SUB))
        g_array_append_val(plans, plan);
    }
  if (!plans->len)
    g_array_append_vals(plans,
                        &(Plan){.encoding = encoding, .correspondence = model->correspondence}, 1);
  return plans;
}

// ---- Features

static bool speaks_of_order(const Model *model, const GArray *facts) {
  const SubtypeClaim *claim = model->problem->claim;
  if (facts)
    FOR_EACH_VALUE (const Fact, fact, facts)
      if (fact->kind == FACT_ASCENDING || fact->kind == FACT_DESCENDING)
        return true;
  if (claim->atoms)
    FOR_EACH_VALUE (const Atom, atom, claim->atoms)
      if (atom->kind != ATOM_FIELD)
        return true;
  return model_has(model, statement_compares_order);
}

// A client that holds nodes can tell when their partners change.
static bool hands_out_nodes(const Model *model) {
  FOR_EACH (const Operation, operation, model->problem->interface->methods)
    if (operation->uses_nodes)
      return true;
  return false;
}

static bool has_several_counters(const Model *model) {
  FOR_EACH (const ProgramVariable, x, model->variables)
    FOR_EACH (const ProgramVariable, y, model->variables)
      if (x != y && x->kind == VARIABLE_ROOT && x->object == y->object && x->history.computed &&
          y->history.computed)
        return true;
  return false;
}

static bool has_limits(const Model *model) {
  FOR_EACH (const ProgramVariable, variable, model->variables)
    if (variable->kind == VARIABLE_ROOT && variable->history.given)
      return true;
  return model_has(model, constants_has_limit);
}

static bool has_tallies(const Model *model) {
  FOR_EACH (const ProgramVariable, variable, model->variables)
    if (variable->kind == VARIABLE_ROOT && variable_only_rises(variable))
      return true;
  return false;
}

static bool checks_path(G_GNUC_UNUSED const Routine *routine, const Statement *at) {
  return at->kind == STATEMENT_CHECK_PATH;
}

// Adds a variation of each of the first `count` entries.
#define VARY(list, count, change)                                                                  \
  for (guint i = 0, end = (count); i < end; i++) {                                                 \
    Features variation = g_array_index(list, Features, i);                                         \
    variation.change;                                                                              \
    g_array_append_val(list, variation);                                                           \
  }

GArray *candidate_features(const Model *model, const GArray *facts, Features base) {
  GArray *list = g_array_new(false, false, sizeof(Features));
  g_array_append_val(list, base);
  if (speaks_of_order(model, facts)) {
    VARY(list, 1, order = ORDER_ASCENDING)
    VARY(list, 1, order = ORDER_DESCENDING)
  }
  // A token belongs to the whole structure, and would not move with one of two objects.
  const guint without_tokens = model->problem->interface->passes_objects ? 0 : list->len;
  if (has_limits(model))
    VARY(list, without_tokens, tokens = TOKENS_FOR_LIMITS)
  if (has_tallies(model))
    VARY(list, without_tokens, tokens = TOKENS_FOR_TALLIES)
  if (has_several_counters(model))
    VARY(list, list->len, own_lists = true)
  if (model_has(model, statement_stores_data) && !hands_out_nodes(model))
    VARY(list, list->len, rematch_nodes = true)
  if (model_has(model, statement_relinks_in_loop))
    VARY(list, 1, defer_gc = true)
  if (model_has(model, checks_path))
    VARY(list, 1, suspending = true)
  if (model->problem->claim->brands->len)
    VARY(list, 1, lazy_brands = true)
  if (may_have_sentinels(model))
    VARY(list, list->len, sentinels = !base.sentinels)
  return list;
}

// ---- Schedules

static bool heads_inner_loop(const Routine *routine, const Statement *at) {
  const Loop *loop = routine_facts(routine, at)->loop;
  return loop && !loop->outermost;
}

static void add(GArray *schedules, SwitchPoint switches, Side first) {
  const Schedule schedule = {switches, first, false};
  g_array_append_val(schedules, schedule);
}

GArray *candidate_schedules(const Plan *plan, const CallCase *call_case) {
  GArray *schedules = g_array_new(false, false, sizeof(Schedule));
  const Routine *super = call_case->routine[SIDE_SUPER];
  const Routine *sub = call_case->routine[SIDE_SUB];
  if (routine_has(super, heads_inner_loop) && routine_has(sub, heads_inner_loop)) {
    add(schedules, SWITCH_AT_OUTER_LOOP, SIDE_SUPER);
    add(schedules, SWITCH_AT_OUTER_LOOP, SIDE_SUB);
  }
  add(schedules, SWITCH_AT_LOOP, SIDE_SUPER);
  if (!super || !call_case_has(call_case, statement_heads_loop))
    return schedules;
  if (routine_has(super, statement_compares_data) && routine_has(sub, statement_compares_data))
    add(schedules, SWITCH_AT_COMPARISON, SIDE_SUPER);
  // In a tree one side cannot find the other's path again, unless it is marked.
  if (plan_has_trees(plan, SIDE_SUPER) && routine_has(super, statement_heads_loop) &&
      routine_has(sub, statement_heads_loop)) {
    if (call_case_has(call_case, statement_heads_followed_loop))
      g_array_append_vals(schedules, &(Schedule){SWITCH_AT_LOOP, SIDE_SUPER, true}, 1);
    return schedules;
  }
  if (routine_has(super, heads_inner_loop) != routine_has(sub, heads_inner_loop))
    add(schedules, SWITCH_AT_OUTER_LOOP, SIDE_SUPER);
  add(schedules, SWITCH_AT_CALL, SIDE_SUPER);
  add(schedules, SWITCH_AT_CALL, SIDE_SUB);
  return schedules;
}
