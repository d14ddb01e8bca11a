// Couplings for linked structures: both hold the same values in the same order, or in the opposite
// one, or at least the same values. The first kind is what the shape prover can prove.
#include "apps/adapt/coupling.h"

#include "base/each.h"
#include "search/places.h"

enum { MAX_TRAVERSALS = 2, MAX_ROTATIONS = 3 };

static const Traversal BAG = {.kind = TRAVERSAL_BAG};

static size_t count_values(const Traversal *traversal, const SampleState *sampled) {
  return traversal_summarize(traversal, sampled->heap, sampled->object).values;
}

static Traversal with_sentinels(Traversal traversal, const GArray *sampled_states) {
  traversal.sentinels = SIZE_MAX;
  FOR_EACH_VALUE (const SampleState, one, sampled_states)
    traversal.sentinels =
        MIN(traversal.sentinels, traversal_summarize(&traversal, one->heap, one->object).blanks);
  return traversal;
}

static bool traversals_agree(const Traversal *a, const Traversal *b, const GArray *sampled_states) {
  FOR_EACH_VALUE (const SampleState, one, sampled_states)
    if (traversal_summarize(a, one->heap, one->object).hash !=
        traversal_summarize(b, one->heap, one->object).hash)
      return false;
  return true;
}

// Keeps a traversal that meets every value, and in another order than those before it.
static void consider_traversal(GArray *traversals, const Traversal *traversal,
                               const GArray *sampled_states) {
  FOR_EACH_VALUE (const SampleState, sampled, sampled_states)
    if (count_values(traversal, sampled) != count_values(&BAG, sampled))
      return;
  FOR_EACH_VALUE (const Traversal, known, traversals)
    if (traversals_agree(known, traversal, sampled_states))
      return;
  if (traversals->len < MAX_TRAVERSALS)
    g_array_append_vals(traversals, traversal, 1);
}

// A ring may start one step after its root.
static GArray *list_traversals(const Places *places, const GArray *sampled_states) {
  GArray *traversals = g_array_new(false, false, sizeof(Traversal));
  for (size_t steps = 0; steps <= 1; steps++)
    FOR_EACH_VALUE (const Path, root, places->roots)
      FOR_EACH (const Field, link, places->fields) {
        if (!type_node(link->type) || field_node(link) != type_node(link->type) ||
            type_node(path_type(root)) != field_node(link) || root->length == PATH_MAX_LENGTH)
          continue;
        Traversal traversal = {TRAVERSAL_ALONG, *root, link, 0};
        if (steps > 0)
          traversal.root.fields[traversal.root.length++] = link;
        traversal = with_sentinels(traversal, sampled_states);
        consider_traversal(traversals, &traversal, sampled_states);
      }
  return traversals;
}

// A field that is constant, or counts the nodes, needs no equation.
static bool says_more_than_the_nodes(const Path *field, const GArray *sampled_states) {
  const SampleState *first = &g_array_index(sampled_states, SampleState, 0);
  Value start = heap_follow(first->heap, first->object, field);
  TraversalSummary at_start = traversal_summarize(&BAG, first->heap, first->object);
  bool varies = false, strays = false;
  FOR_EACH_VALUE (const SampleState, sampled, sampled_states) {
    Value value = heap_follow(sampled->heap, sampled->object, field);
    TraversalSummary summary = traversal_summarize(&BAG, sampled->heap, sampled->object);
    varies |= value != start;
    strays |= (uint64_t)value - summary.values - summary.blanks !=
              (uint64_t)start - at_start.values - at_start.blanks;
  }
  return varies && strays;
}

// Equates each such old field to the next free probe of its type, starting from probe `rotation`.
static void equate_in_order(Coupling *coupling, const GArray *fields, size_t rotation) {
  bool is_taken[COUPLING_MAX_PROBES] = {0};
  FOR_EACH_VALUE (const Path, field, fields)
    for (size_t i = 0;
         i < coupling->probe_count && coupling->equation_count < COUPLING_MAX_EQUATIONS; i++) {
      size_t probe = (i + rotation) % coupling->probe_count;
      TypeKind type = coupling->probes[probe].type;
      if (is_taken[probe] || type != path_type(field).kind)
        continue;
      is_taken[probe] = true;
      coupling->equations[coupling->equation_count++] =
          (FieldEquation){*field, {.type = type, .left = sum_of_variable(probe)}};
      break;
    }
}

static void add_with_equations(GArray *couplings, const Coupling *plain, const GArray *fields) {
  for (size_t rotation = 0; rotation < MIN(plain->probe_count, MAX_ROTATIONS); rotation++) {
    Coupling related = *plain;
    equate_in_order(&related, fields, rotation);
    if (related.equation_count > 0)
      g_array_append_val(couplings, related);
  }
  g_array_append_vals(couplings, plain, 1);
}

void couplings_add_traversals(AdaptTask *task, const GArray *olds, const GArray *news,
                              GArray *couplings) {
  g_autoptr(Places) old_places = places_new(task->old);
  g_autoptr(Places) new_places = places_new(task->new);
  g_autoptr(GArray) fields = couplings_old_fields(task);
  for (size_t i = fields->len; i-- > 0;)
    if (!says_more_than_the_nodes(&g_array_index(fields, Path, i), olds))
      g_array_remove_index(fields, i);
  Coupling coupling = {0};
  FOR_EACH_VALUE (const Path, path, new_places->roots)
    if (type_is_plain(path_type(path)) && says_more_than_the_nodes(path, news) &&
        coupling.probe_count < COUPLING_MAX_PROBES)
      coupling.probes[coupling.probe_count++] = (Probe){*path, NULL, path_type(path).kind};

  g_autoptr(GArray) old_traversals = list_traversals(old_places, olds);
  g_autoptr(GArray) new_traversals = list_traversals(new_places, news);
  FOR_EACH_VALUE (const Traversal, old_traversal, old_traversals)
    FOR_EACH_VALUE (const Traversal, new_traversal, new_traversals) {
      coupling.old_traversal = *old_traversal;
      coupling.new_traversal = *new_traversal;
      add_with_equations(couplings, &coupling, fields);
    }
  if (old_traversals->len == 1 && new_traversals->len == 1) {
    coupling.new_traversal.kind = TRAVERSAL_AGAINST;
    add_with_equations(couplings, &coupling, fields);
  }
  coupling.old_traversal = with_sentinels(BAG, olds);
  coupling.new_traversal = with_sentinels(BAG, news);
  add_with_equations(couplings, &coupling, fields);
}
