#include "prove/safety/vacuity.h"

#include "base/each.h"

static bool assumes_few_blocks(const HeapProgram *code) {
  FOR_EACH_VALUE (const HeapStep, step, code->steps)
    if (step->kind == HEAP_NUMBERS)
      FOR_EACH_VALUE (const NumericStatement, statement, step->numbers)
        if (statement->kind == NUMERIC_COUNT)
          return true;
  return false;
}

// The part of a heap program that a fixpoint reaches, or without one, all of it.
typedef struct ReachedGraph {
  const HeapEncoding *encoding;
  const Fixpoint *fixpoint;
} ReachedGraph;

// A node without a label only skips to another.
static bool has_step(ReachedGraph graph, const HeapStep *step) {
  const size_t label = script_label(graph.encoding->script, graph.encoding->points[step->from]);
  return !graph.fixpoint || label == NO_INDEX || fixpoint_reached(graph.fixpoint, label);
}

// By node: whether a run ends there, by a return from `main` or, if that counts, by `exit`.
static bool *find_ends(ReachedGraph graph, bool counts_exit) {
  const HeapProgram *code = graph.encoding->code;
  bool *is_end = g_new0(bool, code->nodes->len);
  FOR_EACH_VALUE (const HeapStep, step, code->steps) {
    const HeapNode *node = heap_program_node(code, step->from);
    is_end[step->from] |= step->kind == HEAP_CHECK_LEAKS && !node->heads_loop &&
                          (counts_exit || node->at->kind == STATEMENT_RETURN) &&
                          has_step(graph, step);
  }
  return is_end;
}

// By node: whether an endless path that allocates nothing starts there.
static bool *find_idling(ReachedGraph graph) {
  const HeapProgram *code = graph.encoding->code;
  const size_t size = code->nodes->len * sizeof(bool);
  bool *idles = memset(g_malloc(size), true, size);
  g_autofree bool *goes_on = g_malloc(size);
  for (bool shrinks = true; shrinks; memcpy(idles, goes_on, size)) {
    memset(goes_on, false, size);
    FOR_EACH_VALUE (const HeapStep, step, code->steps)
      goes_on[step->from] |= step->kind != HEAP_NEW && idles[step->to] && has_step(graph, step);
    shrinks = memcmp(idles, goes_on, size) != 0;
  }
  return idles;
}

// Adds the nodes from which a path leads into the set, and returns it.
static bool *add_predecessors(ReachedGraph graph, bool *set) {
  const GArray *steps = graph.encoding->code->steps;
  for (bool grows = true; grows;) {
    grows = false;
    for (size_t i = steps->len; i-- > 0;) {
      const HeapStep *step = &g_array_index(steps, HeapStep, i);
      if (!set[step->from] && set[step->to] && has_step(graph, step))
        grows = set[step->from] = true;
    }
  }
  return set;
}

const Statement *vacuity_find_endless_allocation(const HeapEncoding *encoding,
                                                 const Fixpoint *fixpoint) {
  const HeapProgram *code = encoding->code;
  if (!assumes_few_blocks(code))
    return NULL;
  const ReachedGraph whole = {encoding, NULL}, reached = {encoding, fixpoint};
  g_autofree bool *should_end = add_predecessors(whole, find_ends(whole, false));
  g_autofree bool *may_end = add_predecessors(reached, find_ends(reached, true));
  g_autofree bool *may_idle = add_predecessors(reached, find_idling(reached));
  FOR_EACH_VALUE (const HeapStep, step, code->steps)
    if (step->kind == HEAP_NEW && has_step(reached, step) && !may_end[step->from] &&
        (should_end[step->from] || !may_idle[step->from]))
      return heap_program_node(code, step->to)->at;
  return NULL;
}
