// When unreachable nodes are dropped. A loop that relinks nodes can leave garbage in each round,
// which multiplies the structures unless it goes at the loop's head. But a node that is out of the
// structure for a few rounds may still be needed, so a plan can wait for the end of the call.
#include "prove/abstractions/reachability.h"

static Point at_loop_head(Lowering *lowering, Point from, const Arrival *arrival) {
  const bool is_due = arrival->in_step && !lowering->plan->features.defer_gc &&
                      call_case_has(lowering->call_case, statement_relinks_in_loop);
  return is_due ? drop_unreachable(lowering, from) : from;
}

static void suggest(const Setback *setback, GArray *features) {
  Features late = setback->plan->features;
  late.defer_gc = true;
  if (model_has(setback->model, statement_relinks_in_loop))
    g_array_append_val(features, late);
}

const Abstraction garbage_abstraction = {.at_loop_head = at_loop_head, .suggest = suggest};
