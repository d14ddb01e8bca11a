// Finds the strongest invariant of each richness in turn, until one implies the claim.
#include "symbolic/integer_prover.h"

#include "base/each.h"
#include "symbolic/integer/induction.h"

enum { MAX_LAYOUTS = 24, MAX_VALUES = 200, MAX_QUERIES = 12000 };

static const char UNDECIDED[] = "Z3 cannot decide the arithmetic";
static const char TOO_MANY[] = "there are too many cases";

static void reach_classes(const Method *method, GPtrArray *classes) {
  for (size_t i = 0; i < method->local_count; i++) {
    const Class *class = method->locals[i].type.object;
    if (class && !g_ptr_array_find(classes, class, NULL))
      g_ptr_array_add(classes, (gpointer) class);
  }
}

bool integer_claim_applies(const Subject *subject) {
  g_autoptr(GPtrArray) classes = g_ptr_array_new();
  for (size_t side = 0; side < SIDE_COUNT; side++)
    g_ptr_array_add(classes, (gpointer)subject->claim->classes[side]);
  FOR_EACH (const Class, class, classes) {
    if (class->structs->len > 0)
      return false;
    FOR_EACH (const Method, method, class->methods)
      reach_classes(method, classes);
    FOR_EACH (const Method, constructor, class->constructors)
      reach_classes(constructor, classes);
  }
  const Correspondence *lines = subject->claim->declared;
  FOR_EACH_VALUE (const RootPair, line, lines->roots)
    for (size_t side = 0; side < SIDE_COUNT; side++) {
      const Path *path = &line->path[side];
      if (path->length == 0 || type_is_pointer(path->fields[path->length - 1]->type))
        return false;
    }
  return subject->claim->invariants->len == 0 && lines->fields->len == 0;
}

bool induction_fail(Induction *induction, const Operation *culprit, Location location,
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

GPtrArray *induction_keep(Induction *induction, GPtrArray *list) {
  g_ptr_array_add(induction->lists, list);
  return list;
}

// That the transition is taken from a state within the invariant.
static const Quantity *is_taken(Induction *induction, const Transition *transition) {
  const Quantity *taken = transition->condition;
  FOR_EACH_VALUE (const Snapshot, pair, transition->before)
    taken = quantity_and(induction->pool,
                         layout_admits(induction, layout_find(induction, pair), pair), taken);
  return taken;
}

static Decision may_break(Induction *induction, const Quantity *taken, const Quantity *fact) {
  Quantities *pool = induction->pool;
  return decider_decide(induction->decider, quantity_and(pool, taken, quantity_not(pool, fact)));
}

// The declared lines are duties, so only the rest of the invariant is at stake here.
static Decision may_leave(Induction *induction, const Transition *transition,
                          const Snapshot *pair) {
  const Layout *layout = layout_find(induction, pair);
  const Quantity *inside = layout ? quantity_substitute(induction->pool, layout->formula,
                                                        (const GPtrArray *const *)pair->values)
                                  : quantity_truth(induction->pool, false);
  return may_break(induction, is_taken(induction, transition), inside);
}

static Layout *add_layout(Induction *induction, const Snapshot *pair) {
  if (induction->layouts->len == MAX_LAYOUTS ||
      pair->values[SIDE_SUPER]->len + pair->values[SIDE_SUB]->len > MAX_VALUES)
    return NULL;
  Layout *layout = layout_new(induction, pair);
  g_ptr_array_add(induction->layouts, layout);
  size_t first = induction->transitions->len;
  transitions_add_calls(induction);
  guesses_read_code(induction, first);
  layout_reset(induction, layout);
  return layout;
}

// Weakens the invariant until the pair is within it.
static bool admit(Induction *induction, const Transition *transition, const Snapshot *pair) {
  for (;;) {
    Decision decision = may_leave(induction, transition, pair);
    if (decision == DECISION_NEVER)
      return true;
    Layout *layout = layout_find(induction, pair);
    if (!layout && decision == DECISION_POSSIBLE)
      layout = add_layout(induction, pair);
    if (decider_queries(induction->decider) > MAX_QUERIES || induction->is_overwhelmed ||
        (!layout && decision == DECISION_POSSIBLE))
      return induction_fail(induction, transition->operation, (Location){0}, TOO_MANY);
    if (!layout || !((decision == DECISION_POSSIBLE && layout_widen(induction, layout, pair)) ||
                     layout_simplify(induction, layout)))
      return induction_fail(induction, transition->operation, (Location){0}, UNDECIDED);
  }
}

// Changes whenever what the transition may assume does.
static size_t version_before(const Induction *induction, const Transition *transition) {
  size_t version = 1;
  FOR_EACH_VALUE (const Snapshot, pair, transition->before)
    version += layout_find(induction, pair)->version;
  return version;
}

static bool find_invariant(Induction *induction) {
  FOR_EACH (Layout, layout, induction->layouts)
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
      FOR_EACH_VALUE (const Snapshot, pair, transition->after)
        if (!admit(induction, transition, pair))
          return false;
    }
  }
  return !induction->is_overwhelmed || induction_fail(induction, NULL, (Location){0}, TOO_MANY);
}

static bool meets_duties(Induction *induction) {
  FOR_EACH (const Transition, transition, induction->transitions)
    FOR_EACH_VALUE (const Duty, duty, transition->duties) {
      Decision decision = may_break(induction, is_taken(induction, transition), duty->holds);
      if (decision != DECISION_NEVER)
        return induction_fail(induction, transition->operation, duty->location,
                              decision == DECISION_OPEN ? UNDECIDED : duty->otherwise);
    }
  return true;
}

bool induction_holds(Induction *induction) {
  if (!meets_duties(induction))
    return false;
  FOR_EACH (const Transition, transition, induction->transitions)
    FOR_EACH_VALUE (const Snapshot, pair, transition->after)
      if (may_leave(induction, transition, pair) != DECISION_NEVER)
        return false;
  return true;
}

static bool can_end(Induction *induction, const Operation *operation) {
  FOR_EACH (const Transition, transition, induction->transitions)
    if (transition->operation == operation && transition->ends &&
        decider_decide(induction->decider, is_taken(induction, transition)) == DECISION_POSSIBLE)
      return true;
  return false;
}

// A claim that holds only because nothing can be called is not worth "proved".
static bool is_meaningful(Induction *induction) {
  if (induction->layouts->len == 0)
    return induction_fail(induction, NULL, (Location){0}, "no pair of objects can be built");
  FOR_EACH (const Operation, operation, induction->subject->methods)
    if (!can_end(induction, operation))
      return induction_fail(induction, operation, operation->method[SIDE_SUB]->location,
                            "no call returns or throws on both sides");
  return true;
}

static bool adds_splitters(Induction *induction) {
  FOR_EACH (const Layout, layout, induction->layouts) {
    g_autoptr(GPtrArray) splitters = guesses_splitters(induction, layout);
    if (splitters->len != layout->splitters->len)
      return true;
  }
  return false;
}

static bool try_each_richness(Induction *induction) {
  for (size_t richness = 0; richness < RICHNESS_COUNT; richness++) {
    induction->richness = richness;
    if ((richness < RICHNESS_FLAGS || adds_splitters(induction)) && find_invariant(induction) &&
        meets_duties(induction))
      return true;
  }
  return false;
}

static bool prove(Induction *induction) {
  const Subject *subject = induction->subject;
  if (!integer_claim_applies(subject))
    return induction_fail(induction, NULL, (Location){0}, "the claim has nodes or an %invariant");
  transitions_add_constructors(induction);
  size_t constructor_transitions = induction->transitions->len;
  if (!try_each_richness(induction))
    return false;
  if (subject->has_new_methods && induction->layouts->len > 0) {
    g_clear_pointer(&induction->proof->reason, g_free);
    if (!declared_find_adoption(induction))
      return false;
    // The calls are judged again, since from now on a fault of Super counts too.
    g_ptr_array_set_size(induction->transitions, (gint)constructor_transitions);
    transitions_add_calls(induction);
    guesses_read_code(induction, constructor_transitions);
    if (!try_each_richness(induction))
      return false;
  }
  return is_meaningful(induction);
}

IntegerProof *integer_prove(const Subject *subject, Budget *budget) {
  IntegerProof *proof = g_new0(IntegerProof, 1);
  proof->relation = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GError) error = NULL;
  g_autoptr(Decider) decider = decider_new(budget, &error);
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
  Induction induction = {.subject = subject,
                         .budget = budget,
                         .decider = decider,
                         .pool = pool,
                         .outlines = outlines_new(subject->program, subject->claim, pool),
                         .layouts = layouts,
                         .transitions = transitions,
                         .lists = lists,
                         .strings = strings,
                         .proof = proof};
  proof->proved = prove(&induction);
  if (proof->proved) {
    induction_describe(&induction);
    g_free(proof->reason);
    *proof = (IntegerProof){.proved = true, .relation = proof->relation};
  }
  proof->queries = decider_queries(decider);
  outlines_free(induction.outlines);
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
