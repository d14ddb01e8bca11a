// Distinct data: that no two nodes have the same key, as in a set or a map.
//
// Two searches for a key then end at the same node, in whatever order they go. A node joins the
// distinct ones when a call stores an argument in it that it has found in no other.
#include "prove/abstractions/data.h"
#include "prove/abstractions/reachability.h"

bool class_is_distinct(const Lowering *lowering, size_t data_class) {
  return lowering->plan->features.distinct &&
         !model_class_is_per_call(lowering->model, data_class) &&
         data_class_has_use(lowering, data_class, DATA_COMPARED);
}

static void declare(Lowering *lowering) {
  for (size_t k = 0; k < lowering->model->data_classes; k++)
    if (class_is_distinct(lowering, k))
      script_include(lowering->script, LIBRARY_BOTH, "fused/distinct",
                     script_text(lowering->script, "K=k%zu", k));
}

static Point at_exit(Lowering *lowering, Point from, ExitStage stage,
                     G_GNUC_UNUSED size_t holders) {
  const CallCase *call_case = lowering->call_case;
  if (stage != EXIT_FORGETTING || !call_case_has(call_case, statement_stores_data))
    return from;
  for (size_t k = 0; k < lowering->model->data_classes; k++)
    FOR_EACH (const ProgramVariable, argument, call_case->routine[SIDE_SUB]->parameters)
      if (class_is_distinct(lowering, k) && argument->sort == SORT_DATA)
        from = CALL(lowering->script, from, "Distinguish_k$1($2)", k, argument->predicate);
  return from;
}

// Whether a method compares data and stores some, as one does that looks for a key before it adds
// it. Two objects may well hold the same key, so their sets could not be put side by side.
bool keys_may_be_distinct(const Model *model) {
  FOR_EACH (const CallCase, call_case, model->call_cases)
    if (call_case_has(call_case, statement_compares_data) &&
        call_case_has(call_case, statement_stores_data))
      return !model->problem->interface->passes_objects;
  return false;
}

// Where keys are distinct the order of the nodes may not matter, and comparing the two orders may
// be what has made the structures too many.
static void suggest(const Setback *setback, GArray *features) {
  const Model *model = setback->model;
  if (!keys_may_be_distinct(model))
    return;
  Features distinct = setback->plan->features;
  distinct.distinct = true;
  Features unordered = distinct;
  unordered.own_order = unordered.stale_links = true;
  if (setback->alarm == ALARM_NONE && list_order_is_free(model, setback->plan))
    g_array_append_val(features, unordered);
  g_array_append_val(features, distinct);
}

const Abstraction distinct_abstraction = {
    .declare = declare, .at_exit = at_exit, .suggest = suggest};
