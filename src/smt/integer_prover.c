// Finds the strongest invariant of each template in turn, until one implies the claim.
#include "smt/integer_prover.h"

#include "base/each.h"
#include "smt/integer/induction.h"

enum { MAX_LAYOUTS = 24, MAX_VALUES = 200, MAX_QUERIES = 12000 };

static const char UNDECIDED[] = "Z3 cannot decide the arithmetic";
static const char TOO_MANY[] = "there are too many cases";

static void reach_classes(const Function *method, GPtrArray *classes) {
  for (size_t i = 0; i < method->local_count; i++) {
    const Record *class = type_object(method->locals[i].type);
    if (class && !g_ptr_array_find(classes, class, NULL))
      g_ptr_array_add(classes, (gpointer) class);
  }
}

// It knows nothing of blocks that are freed or lost.
bool integer_claim_applies(const SubtypeProblem *problem) {
  if (program_has_layouts(problem->program))
    return false;
  g_autoptr(GPtrArray) classes = g_ptr_array_new();
  for (size_t side = 0; side < SIDE_COUNT; side++)
    g_ptr_array_add(classes, (gpointer)problem->interface->classes[side]);
  FOR_EACH (const Record, class, classes) {
    if (class->nested->len > 0)
      return false;
    FOR_EACH (const Function, method, class->methods)
      reach_classes(method, classes);
    FOR_EACH (const Function, constructor, class->constructors)
      reach_classes(constructor, classes);
  }
  const Correspondence *lines = problem->claim->declared;
  FOR_EACH_VALUE (const RootPair, line, lines->roots)
    for (size_t side = 0; side < SIDE_COUNT; side++) {
      const Path *path = &line->path[side];
      if (path->length == 0 || type_is_pointer(path->fields[path->length - 1]->type))
        return false;
    }
  return problem->claim->invariants->len == 0 && lines->fields->len == 0;
}

bool induction_fail(IntegerInduction *induction, const Operation *culprit, Location location,
                    const char *reason) {
  IntegerProof *proof = induction->proof;
  Exhaustion exhaustion = budget_check(induction->budget);
  // Why a plainer invariant failed says more than that a richer one was out of reach.
  if (proof->reason && exhaustion == EXHAUSTED_NOTHING &&
      (reason == UNDECIDED || reason == TOO_MANY))
    return false;
  g_free(proof->reason);
  proof->reason = exhaustion == EXHAUSTED_NOTHING
                      ? g_strdup(reason)
                      : g_strdup_printf("stopped by %s", exhaustion_describe(exhaustion));
  proof->culprit = culprit;
  proof->location = location;
  return false;
}

GPtrArray *induction_keep(IntegerInduction *induction, GPtrArray *list) {
  g_ptr_array_add(induction->lists, list);
  return list;
}

// That the transition is taken from a state within the invariant.
static const Quantity *is_taken(IntegerInduction *induction, const Transition *transition) {
  const Quantity *taken = transition->condition;
  FOR_EACH_VALUE (const SymbolicPair, pair, transition->before)
    taken = quantity_and(induction->pool,
                         layout_admits(induction, layout_find(induction, pair), pair), taken);
  return taken;
}

static Answer may_break(IntegerInduction *induction, const Quantity *taken, const Quantity *fact) {
  Quantities *pool = induction->pool;
  return decider_is_possible(induction->decider,
                             quantity_and(pool, taken, quantity_not(pool, fact)));
}

// The declared lines are proof obligations, so only the rest of the invariant is at stake here.
static Answer may_leave(IntegerInduction *induction, const Transition *transition,
                        const SymbolicPair *pair) {
  const ObjectLayout *layout = layout_find(induction, pair);
  const Quantity *inside = layout ? quantity_substitute(induction->pool, layout->formula,
                                                        (const GPtrArray *const *)pair->values)
                                  : quantity_truth(induction->pool, false);
  return may_break(induction, is_taken(induction, transition), inside);
}

static ObjectLayout *add_layout(IntegerInduction *induction, const SymbolicPair *pair) {
  if (induction->layouts->len == MAX_LAYOUTS ||
      pair->values[SIDE_SUPER]->len + pair->values[SIDE_SUB]->len > MAX_VALUES)
    return NULL;
  ObjectLayout *layout = layout_new(induction, pair);
  g_ptr_array_add(induction->layouts, layout);
  size_t first = induction->transitions->len;
  transitions_add_calls(induction);
  guesses_read_code(induction, first);
  layout_reset(induction, layout);
  return layout;
}

// Weakens the invariant until the pair is within it.
static bool admit(IntegerInduction *induction, const Transition *transition,
                  const SymbolicPair *pair) {
  for (;;) {
    Answer answer = may_leave(induction, transition, pair);
    if (answer == ANSWER_NO)
      return true;
    ObjectLayout *layout = layout_find(induction, pair);
    if (!layout && answer == ANSWER_YES)
      layout = add_layout(induction, pair);
    if (decider_queries(induction->decider) > MAX_QUERIES || induction->is_incomplete ||
        (!layout && answer == ANSWER_YES))
      return induction_fail(induction, transition->operation, (Location){0}, TOO_MANY);
    if (!layout || !((answer == ANSWER_YES && layout_widen(induction, layout, pair)) ||
                     layout_simplify(induction, layout)))
      return induction_fail(induction, transition->operation, (Location){0}, UNDECIDED);
  }
}

// Changes whenever what the transition may assume does.
static size_t version_before(const IntegerInduction *induction, const Transition *transition) {
  size_t version = 1;
  FOR_EACH_VALUE (const SymbolicPair, pair, transition->before)
    version += layout_find(induction, pair)->version;
  return version;
}

static bool find_invariant(IntegerInduction *induction) {
  FOR_EACH (ObjectLayout, layout, induction->layouts)
    layout_reset(induction, layout);
  FOR_EACH (Transition, transition, induction->transitions)
    transition->checked = 0;
  for (bool is_stable = false; !is_stable;) {
    is_stable = true;
    FOR_EACH (Transition, transition, induction->transitions) {
      size_t version = version_before(induction, transition);
      if (transition->checked == version)
        continue;
      is_stable = false;
      transition->checked = version;
      FOR_EACH_VALUE (const SymbolicPair, pair, transition->after)
        if (!admit(induction, transition, pair))
          return false;
    }
  }
  return !induction->is_incomplete || induction_fail(induction, NULL, (Location){0}, TOO_MANY);
}

static bool meets_obligations(IntegerInduction *induction) {
  FOR_EACH (const Transition, transition, induction->transitions)
    FOR_EACH_VALUE (const ProofObligation, obligation, transition->obligations) {
      Answer answer = may_break(induction, is_taken(induction, transition), obligation->holds);
      if (answer != ANSWER_NO)
        return induction_fail(induction, transition->operation, obligation->location,
                              answer == ANSWER_UNKNOWN ? UNDECIDED : obligation->otherwise);
    }
  return true;
}

bool induction_holds(IntegerInduction *induction) {
  if (!meets_obligations(induction))
    return false;
  FOR_EACH (const Transition, transition, induction->transitions)
    FOR_EACH_VALUE (const SymbolicPair, pair, transition->after)
      if (may_leave(induction, transition, pair) != ANSWER_NO)
        return false;
  return true;
}

static bool can_end(IntegerInduction *induction, const Operation *operation) {
  FOR_EACH (const Transition, transition, induction->transitions)
    if (transition->operation == operation && transition->ends &&
        decider_is_possible(induction->decider, is_taken(induction, transition)) == ANSWER_YES)
      return true;
  return false;
}

// A claim that holds only because nothing can be called is not worth "proved".
static bool is_meaningful(IntegerInduction *induction) {
  if (induction->layouts->len == 0)
    return induction_fail(induction, NULL, (Location){0}, "no pair of objects can be built");
  FOR_EACH (const Operation, operation, induction->problem->interface->methods)
    if (!can_end(induction, operation))
      return induction_fail(induction, operation, operation->method[SIDE_SUB]->location,
                            "no call returns or throws on both sides");
  return true;
}

static bool adds_splitters(IntegerInduction *induction) {
  FOR_EACH (const ObjectLayout, layout, induction->layouts) {
    g_autoptr(GPtrArray) splitters = guesses_splitters(induction, layout);
    if (splitters->len != layout->splitters->len)
      return true;
  }
  return false;
}

static bool try_each_template(IntegerInduction *induction) {
  for (size_t template = 0; template <TEMPLATE_COUNT; template ++) {
    induction->template = template;
    if ((template <TEMPLATE_FLAGS || adds_splitters(induction)) && find_invariant(induction) &&
         meets_obligations(induction))
      return true;
  }
  return false;
}

static bool prove(IntegerInduction *induction) {
  const SubtypeProblem *problem = induction->problem;
  if (!integer_claim_applies(problem))
    return induction_fail(induction, NULL, (Location){0}, "the claim has nodes or an %invariant");
  transitions_add_constructors(induction);
  size_t constructor_transitions = induction->transitions->len;
  if (!try_each_template(induction))
    return false;
  if (problem->interface->has_new_methods && induction->layouts->len > 0) {
    g_clear_pointer(&induction->proof->reason, g_free);
    if (!declared_find_adoption(induction))
      return false;
    // The calls are judged again, since from now on a fault of Super counts too.
    g_ptr_array_set_size(induction->transitions, (gint)constructor_transitions);
    transitions_add_calls(induction);
    guesses_read_code(induction, constructor_transitions);
    if (!try_each_template(induction))
      return false;
  }
  return is_meaningful(induction);
}

IntegerProof *integer_prove(const SubtypeProblem *problem, Budget *budget,
                            const Interlude *interlude) {
  IntegerProof *proof = g_new0(IntegerProof, 1);
  proof->relation = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GError) error = NULL;
  g_autoptr(Decider) decider = decider_new(budget, interlude, &error);
  if (!decider) {
    proof->reason = g_strdup(error->message);
    return proof;
  }
  g_autoptr(Quantities) pool = quantities_new();
  g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  g_autoptr(GPtrArray) layouts = g_ptr_array_new_with_free_func((GDestroyNotify)layout_free);
  g_autoptr(GPtrArray) transitions =
      g_ptr_array_new_with_free_func((GDestroyNotify)transition_free);
  g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
  IntegerInduction induction = {.problem = problem,
                                .budget = budget,
                                .decider = decider,
                                .pool = pool,
                                .graphs = object_graphs_new(problem->program, problem->claim, pool),
                                .layouts = layouts,
                                .transitions = transitions,
                                .lists = lists,
                                .strings = strings,
                                .proof = proof};
  proof->proved = prove(&induction);
  if (proof->proved) {
    g_assert(!induction.is_incomplete);
    induction_describe(&induction);
    g_free(proof->reason);
    *proof = (IntegerProof){.proved = true, .relation = proof->relation};
  }
  proof->queries = decider_queries(decider);
  object_graphs_free(induction.graphs);
  return proof;
}

void integer_proof_free(IntegerProof *proof) {
  if (!proof)
    return;
  g_ptr_array_unref(proof->relation);
  g_free(proof->reason);
  g_free(proof);
}

void integer_proof_format_relation(const IntegerProof *proof, const char *indent, GString *out) {
  FOR_EACH (const char, line, proof->relation)
    g_string_append_printf(out, "%s%%relation %s\n", indent, line);
}
