#include "prove/candidates.h"

#include "prove/abstractions/data.h"
#include "prove/abstractions/reachability.h"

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
          .features.sentinels = encoding == ENCODING_FUSED && sentinels_are_likely(model)};
      if (paired ? *super == *sub
                 : !model_has_reference(model) ||
                       plan_has_trees(&plan, SIDE_SUPER) == plan_has_trees(&plan, SIDE_SUB))
        g_array_append_val(plans, plan);
    }
  if (!plans->len)
    g_array_append_vals(plans,
                        &(Plan){.encoding = encoding, .correspondence = model->correspondence}, 1);
  return plans;
}

// ---- Indexes

// Whether some loop follows the link, and compares data on its way.
static bool searches_along(const Routine *routine, const HeapField *link) {
  FOR_EACH_STATEMENT (const Statement, head, routine->function) {
    const Loop *loop = routine_facts(routine, head)->loop;
    if (!loop)
      continue;
    bool compares = false, follows = false;
    FOR_EACH_STATEMENT (const Statement, at, routine->function)
      if (loop->contains[routine_index(routine, at)]) {
        compares |= statement_compares_data(routine, at);
        follows |= at->kind == STATEMENT_LOAD && routine_field(routine, at) == link;
      }
    if (compares && follows)
      return true;
  }
  return false;
}

static bool is_searched(const Model *model, const HeapField *link) {
  FOR_EACH (const Routine, routine, model->routines)
    if (is_link(link) && link->declared && searches_along(routine, link))
      return true;
  return false;
}

GArray *candidate_indexes(const Model *model) {
  GArray *plans = g_array_new(false, false, sizeof(Plan));
  if (correspondence_is_empty(model->correspondence) || !keys_may_be_distinct(model))
    return plans;
  g_autoptr(GPtrArray) searched = g_ptr_array_new();
  FOR_EACH (HeapField, link, model->fields)
    if (is_searched(model, link))
      g_ptr_array_add(searched, link);
  FOR_EACH (const HeapField, super, searched)
    FOR_EACH (const HeapField, sub, searched) {
      const Plan plan = {.correspondence = model->correspondence,
                         .backbone = {{{super->declared}, 1}, {{sub->declared}, 1}},
                         .features = {.sentinels = sentinels_are_likely(model),
                                      .distinct = true,
                                      .own_order = true,
                                      .stale_links = true}};
      if (super->side == SIDE_SUPER && sub->side == SIDE_SUB && list_order_is_free(model, &plan))
        g_array_append_val(plans, plan);
    }
  return plans;
}

// ---- Schedules

static bool heads_inner_loop(const Routine *routine, const Statement *at) {
  const Loop *loop = routine_facts(routine, at)->loop;
  return loop && !loop->outermost;
}

static bool manages_node_in_loop(const Routine *routine, const Statement *at) {
  return routine_facts(routine, at)->in_loop && statement_manages_node(routine, at);
}

static void add(GArray *schedules, SwitchPoint switches, Side first) {
  const Schedule schedule = {switches, first, false};
  g_array_append_val(schedules, schedule);
}

GArray *candidate_schedules(const Plan *plan, const CallCase *call_case) {
  GArray *schedules = g_array_new(false, false, sizeof(Schedule));
  const Routine *super = call_case->routine[SIDE_SUPER];
  const Routine *sub = call_case->routine[SIDE_SUB];
  // Two lists in unrelated orders have no steps in common.
  if (plan->features.own_order) {
    add(schedules, SWITCH_AT_CALL, SIDE_SUPER);
    return schedules;
  }
  // A side that searches anew from the start for each node keeps no step with a single pass.
  const bool both_manage =
      routine_has(super, manages_node_in_loop) && routine_has(sub, manages_node_in_loop);
  const bool nests = call_case_has(call_case, heads_inner_loop);
  if (both_manage && nests)
    add(schedules, SWITCH_AT_ALLOCATION, SIDE_SUPER);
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
  if (both_manage && !nests)
    add(schedules, SWITCH_AT_ALLOCATION, SIDE_SUPER);
  if (routine_has(super, heads_inner_loop) != routine_has(sub, heads_inner_loop))
    add(schedules, SWITCH_AT_OUTER_LOOP, SIDE_SUPER);
  add(schedules, SWITCH_AT_CALL, SIDE_SUPER);
  add(schedules, SWITCH_AT_CALL, SIDE_SUB);
  return schedules;
}
