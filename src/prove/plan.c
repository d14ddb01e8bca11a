#include "prove/plan.h"

bool features_equal(const Features *a, const Features *b) {
  return a->sentinels == b->sentinels && a->cycles[SIDE_SUPER] == b->cycles[SIDE_SUPER] &&
         a->cycles[SIDE_SUB] == b->cycles[SIDE_SUB] && a->rematch_nodes == b->rematch_nodes &&
         a->defer_gc == b->defer_gc && a->suspending == b->suspending &&
         a->lazy_brands == b->lazy_brands && a->order == b->order &&
         a->remembered == b->remembered && a->distinct == b->distinct &&
         a->own_order == b->own_order && a->stale_links == b->stale_links &&
         a->fresh_links == b->fresh_links;
}

bool plan_tracks(const Plan *plan, const HeapField *field) {
  const Backbone *backbone = &plan->backbone[field->side];
  for (size_t i = 0; i < backbone->count; i++)
    if (backbone->fields[i] == field->declared)
      return true;
  return false;
}

Schedule plan_schedule(const Plan *plan, const CallCase *call_case) {
  return g_array_index(plan->schedules, Schedule, call_case->index);
}

bool plan_has_trees(const Plan *plan, Side side) {
  return plan->backbone[side].count > 1;
}

const char *schedule_describe(Schedule schedule) {
  static const char *const phrases[][SIDE_COUNT] = {
      [SWITCH_AT_LOOP] = {"in lock-step", "in lock-step, subtype first"},
      [SWITCH_AT_COMPARISON] = {"comparison by comparison",
                                "comparison by comparison, subtype first"},
      [SWITCH_AT_OUTER_LOOP] = {"outer loops in lock-step",
                                "outer loops in lock-step, subtype first"},
      [SWITCH_AT_ALLOCATION] = {"node by node", "node by node, subtype first"},
      [SWITCH_AT_CALL] = {"one side after the other", "one side after the other, subtype first"},
  };
  return schedule.trailing ? "in lock-step, marking the path"
                           : phrases[schedule.switches][schedule.first];
}

static void describe_backbone(const Backbone *backbone, GString *out) {
  for (size_t i = 0; i < backbone->count; i++)
    g_string_append_printf(out, "%s%s", i ? "+" : "", backbone->fields[i]->name);
  if (!backbone->count)
    g_string_append(out, "none");
}

void plan_describe(const Plan *plan, GString *out) {
  const Features *features = &plan->features;
  const struct {
    bool used;
    const char *name;
  } parts[] = {
      {features->sentinels, "sentinels"},
      {features->cycles[SIDE_SUPER] || features->cycles[SIDE_SUB], "cycles"},
      {features->order == ORDER_ASCENDING, "ascending order"},
      {features->order == ORDER_DESCENDING, "descending order"},
      {features->remembered, "remembered comparisons"},
      {features->distinct, "distinct data"},
      {features->own_order, "an order of its own"},
      {features->stale_links, "stale pointers"},
      {features->rematch_nodes, "changing partners"},
      {features->defer_gc, "late dropping"},
      {features->suspending, "a stack of calls"},
      {features->lazy_brands, "unfocused brands"},
  };
  g_string_append_printf(out, "%u %%field lines, along ",
                         plan->correspondence->roots->len + plan->correspondence->fields->len);
  describe_backbone(&plan->backbone[SIDE_SUB], out);
  g_string_append(out, " and ");
  describe_backbone(&plan->backbone[SIDE_SUPER], out);
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    if (parts[i].used)
      g_string_append_printf(out, ", %s", parts[i].name);
}

EncodingKind encoding_named(const char *name) {
  return g_strcmp0(name, "two-heap") == 0 ? ENCODING_TWO_HEAP : ENCODING_FUSED;
}
