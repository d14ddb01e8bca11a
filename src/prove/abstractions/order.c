// Order: which stretches of a list are sorted by the data of one class.
// predicates/fused/order.tvp has the predicates, which the actions on links and data keep.
#include "prove/abstractions/data.h"
#include "prove/abstractions/reachability.h"
#include "run/facts.h"

size_t sorted_class(const Lowering *lowering) {
  if (lowering->plan->features.order == ORDER_NONE || !list_link(lowering, SIDE_SUPER) ||
      !list_link(lowering, SIDE_SUB))
    return NO_INDEX;
  for (size_t data_class = 0; data_class < lowering->model->data_classes; data_class++)
    if (data_class_has_use(lowering, data_class, DATA_ORDERED))
      return model_class_is_per_call(lowering->model, data_class) ? NO_INDEX : data_class;
  return model_class_is_per_call(lowering->model, 0) ? NO_INDEX : 0;
}

static void declare(Lowering *lowering) {
  Script *script = lowering->script;
  const size_t sorted = sorted_class(lowering);
  script_define(script, "SORTING %d", sorted != NO_INDEX);
  script_define(script, "IN_ORDER(v, w) %s",
                lowering->plan->features.order == ORDER_DESCENDING ? "le(w, v)" : "le(v, w)");
  script_set(script, "Unsorted", NULL);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (lowering->plan->features.own_order &&
        !model_side_has(lowering->model, side, statement_compares_order))
      script_set(script, "Unsorted", side_letter(side));
  if (sorted != NO_INDEX)
    script_include(script, LIBRARY_PREDICATES, "fused/order",
                   script_text(script, "K=k%zu", sorted));
}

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

// A set that only one side keeps sorted has its nodes in two unrelated orders.
static bool is_sorted_on_one_side(const Setback *setback) {
  const Model *model = setback->model;
  return keys_may_be_distinct(model) && list_order_is_free(model, setback->plan) &&
         model_side_has(model, SIDE_SUPER, statement_compares_order) !=
             model_side_has(model, SIDE_SUB, statement_compares_order);
}

static void add_directions(Features sorted, GArray *features) {
  for (sorted.order = ORDER_ASCENDING; sorted.order <= ORDER_DESCENDING; sorted.order++)
    g_array_append_val(features, sorted);
}

// Order is tracked along lists only.
static bool has_only_lists(const Plan *plan) {
  return !plan_has_trees(plan, SIDE_SUPER) && !plan_has_trees(plan, SIDE_SUB);
}

// Both sides order their data, but in this call only one does: it stops a search early, and no
// schedule can make up for that. The direction is a guess.
static bool cure(const Setback *setback, Features *features) {
  const CallCase *call_case = setback->proof->culprit;
  if (setback->alarm != ALARM_RESULTS || features->order != ORDER_NONE ||
      !has_only_lists(setback->plan) || !call_case || !call_case->routine[SIDE_SUPER])
    return false;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (!model_side_has(setback->model, side, statement_compares_order) ||
        !routine_has(call_case->routine[side], statement_compares_data))
      return false;
  if (routine_has(call_case->routine[SIDE_SUPER], statement_compares_order) ==
      routine_has(call_case->routine[SIDE_SUB], statement_compares_order))
    return false;
  features->order = ORDER_ASCENDING;
  return true;
}

static void suggest(const Setback *setback, GArray *features) {
  const Features given = setback->plan->features;
  if (given.order == ORDER_ASCENDING)
    add_directions(given, features);
  if (given.order != ORDER_NONE || !has_only_lists(setback->plan) ||
      !speaks_of_order(setback->model, setback->facts))
    return;
  Features as_set = given;
  as_set.distinct = as_set.own_order = as_set.stale_links = true;
  if (is_sorted_on_one_side(setback))
    add_directions(as_set, features);
  add_directions(given, features);
}

const Abstraction order_abstraction = {.declare = declare, .cure = cure, .suggest = suggest};
