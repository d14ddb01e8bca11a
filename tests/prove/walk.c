#include "prove/walk.h"

#include "engine/stages.h"
#include "prove/objects.h"
#include "support/support.h"

// A walk starts anew beyond this size.
enum { MAX_NODES = 12 };

typedef struct Walk {
  const Proof *proof;
  Stepper *stepper;
  GPtrArray **leaving; // by label: its Edges
  GPtrArray **stored;  // by label: its Structures, read on demand
  GRand *random;
} Walk;

static void fail_at(const Walk *walk, size_t label, const Structure *heap, const char *problem) {
  g_autofree char *text = structure_to_string(heap);
  const Label *named = walk->proof->analysis->labels->pdata[label];
  g_autofree char *numbers = numbers_to_string(heap, (NumbersStyle){"=", .node_prefix = ""});
  fail_msg("at %s: %s\n%s\n%s", named->name, problem, text, numbers ? numbers : "");
}

// An action leaves 1/2 where any value will do, as for the brands of an argument. This picks values
// that the rules allow. A pick is left to the next action.
static void make_definite(const Walk *walk, size_t label, Structure *heap) {
  const Vocabulary *vocabulary = structure_vocabulary(heap);
  const size_t count = structure_node_count(heap);
  for (size_t p = BUILT_IN_PREDICATES; count && p < vocabulary_count(vocabulary); p++) {
    const Predicate *predicate = vocabulary_at(vocabulary, p);
    size_t tuple[2] = {0, 0};
    for (bool more = predicate->arity > 0 && !g_str_has_prefix(predicate->name, "pick"); more;
         more = tuple_next(tuple, predicate->arity, count)) {
      if (structure_get(heap, p, tuple) != KLEENE_HALF)
        continue;
      const Kleene guess = kleene_from_bool(g_rand_boolean(walk->random));
      structure_set(heap, p, tuple, guess);
      if (!stepper_coerce(walk->stepper, heap))
        continue;
      structure_set(heap, p, tuple, kleene_not(guess));
      if (stepper_coerce(walk->stepper, heap))
        fail_at(walk, label, heap, "the rules allow neither value");
    }
  }
}

// Gives each int of the program that has no value yet, such as an argument, a small one.
static void choose_ints(const Walk *walk, Structure **heap) {
  FOR_EACH (const ProgramVariable, variable, walk->proof->model->variables) {
    if (variable->sort != SORT_COUNT || !variable->predicate)
      continue;
    const Dimension x = ints_find(structure_vocabulary(*heap), variable->predicate);
    const LinearConstraint guess =
        linear_equal(affine_of(x), affine_constant(g_rand_int_range(walk->random, -2, 8)));
    Structure *chosen = structure_copy(*heap);
    numbers_assume(chosen, &guess);
    const bool fits = !numbers_are_empty(chosen);
    structure_free(fits ? *heap : chosen);
    *heap = fits ? chosen : *heap;
  }
}

static void check_embedding(const Walk *walk, size_t label, const Structure *heap) {
  const Fixpoint *fixpoint = walk->proof->fixpoint;
  if (!walk->stored[label]) {
    walk->stored[label] = structure_array_new();
    for (size_t i = 0; i < fixpoint_structure_count(fixpoint, label); i++)
      g_ptr_array_add(walk->stored[label], fixpoint_structure(fixpoint, label, i));
  }
  FOR_EACH (const Structure, general, walk->stored[label])
    if (numbers_embed(heap, general))
      return;
  fail_at(walk, label, heap, "the heap embeds in no structure of the fixpoint");
}

// Appends the results of one edge, and their labels. Returns whether there was one.
static bool take(const Walk *walk, const Edge *edge, const Structure *heap, GPtrArray *results,
                 GArray *labels) {
  g_autofree char *refusal = NULL;
  g_autoptr(GPtrArray) snapshots = stepper_apply(walk->stepper, edge->action, heap, &refusal);
  assert_null(refusal);
  bool taken = false;
  FOR_EACH (const Snapshot, snapshot, snapshots) {
    if (snapshot->messages && snapshot->messages->len)
      fail_at(walk, edge->source, heap, ((const Message *)snapshot->messages->pdata[0])->text);
    if (snapshot->stage != STAGE_COERCE_UPDATED)
      continue;
    if (snapshot->dropped)
      fail_at(walk, edge->source, heap,
              constraint_to_string(structure_vocabulary(heap), snapshot->breached));
    taken = true;
    if (walk->leaving[edge->target]->len) {
      g_ptr_array_add(results, structure_copy(snapshot->structure));
      g_array_append_val(labels, edge->target);
    }
  }
  return taken;
}

// A run may end where Super follows a pointer, or where the client finds no node to pass.
static bool may_be_stuck(const Walk *walk, size_t label) {
  const ProgramPoint place = proof_place(walk->proof, label);
  const Statement *at =
      place.kind == POINT_BODY && place.turn == SIDE_SUPER ? place.at[SIDE_SUPER] : NULL;
  if (place.kind == POINT_ENTRY)
    return place.call_case->operation->uses_nodes;
  return at && (at->field || at->kind == STATEMENT_FREE);
}

// Moves on, and returns false if the walk has ended.
static bool step(const Walk *walk, size_t *label, Structure **heap) {
  g_autoptr(GPtrArray) results = structure_array_new();
  g_autoptr(GArray) labels = g_array_new(false, false, sizeof(size_t));
  bool moved = false;
  FOR_EACH (const Edge, edge, walk->leaving[*label])
    moved |= take(walk, edge, *heap, results, labels);
  if (!moved && !may_be_stuck(walk, *label))
    fail_at(walk, *label, *heap, "no edge can be taken");
  if (!results->len)
    return false;
  const guint choice = (guint)g_rand_int_range(walk->random, 0, (gint32)results->len);
  structure_free(*heap);
  *heap = g_ptr_array_steal_index(results, choice);
  *label = g_array_index(labels, size_t, choice);
  make_definite(walk, *label, *heap);
  choose_ints(walk, heap);
  check_embedding(walk, *label, *heap);
  return true;
}

// Puts a copy of the object beside it, for the methods that take another.
static void pair_up(const Proof *proof, Structure **heap) {
  g_autoptr(GPtrArray) one = structure_array_new();
  g_ptr_array_add(one, *heap);
  g_autoptr(GPtrArray) products = objects_products(proof, one);
  *heap = g_ptr_array_steal_index(products, 0);
}

size_t walk_concretely(const Proof *proof, size_t steps, GRand *random) {
  const Analysis *analysis = proof->analysis;
  const guint count = analysis->labels->len;
  g_autoptr(Stepper) stepper = stepper_new(analysis);
  const Walk walk = {proof, stepper, g_new(GPtrArray *, count), g_new0(GPtrArray *, count), random};
  for (guint i = 0; i < count; i++)
    walk.leaving[i] = g_ptr_array_new();
  FOR_EACH (Edge, edge, analysis->edges)
    g_ptr_array_add(walk.leaving[edge->source], edge);

  const InitialStructure *empty = analysis->initial->pdata[0];
  const size_t entry = ((const Edge *)analysis->edges->pdata[0])->source;
  size_t label = entry;
  g_autoptr(Structure) heap = structure_copy(empty->structure);
  g_autoptr(Structure) between_calls = NULL;
  size_t most_nodes = 0;
  for (size_t i = 0; i < steps; i++) {
    const bool goes_on = step(&walk, &label, &heap);
    const bool too_large = structure_node_count(heap) > MAX_NODES;
    most_nodes = MAX(most_nodes, structure_node_count(heap));
    if (too_large || (goes_on && label == proof->invariant)) {
      g_clear_pointer(&between_calls, structure_free);
      between_calls = too_large ? NULL : structure_copy(heap);
    }
    if (goes_on && !too_large && label == proof->invariant &&
        proof->model->problem->interface->passes_objects && g_rand_boolean(random)) {
      pair_up(proof, &heap);
      label = entry;
      make_definite(&walk, label, heap);
      continue;
    }
    // A call that leads nowhere is taken back.
    if (!goes_on || too_large) {
      structure_free(heap);
      heap = structure_copy(between_calls ? between_calls : empty->structure);
      label = between_calls ? proof->invariant : entry;
    }
  }
  for (guint i = 0; i < count; i++) {
    g_ptr_array_unref(walk.leaving[i]);
    g_clear_pointer(&walk.stored[i], g_ptr_array_unref);
  }
  g_free(walk.leaving);
  g_free(walk.stored);
  return most_nodes;
}
