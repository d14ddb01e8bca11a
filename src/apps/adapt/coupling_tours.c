// Couplings for linked structures: both hold the same values in the same order, or in the opposite
// one, or at least the same values. The first kind is what the shape prover can prove.
#include "apps/adapt/coupling.h"

#include "base/each.h"
#include "search/places.h"

enum { MAX_TOURS = 2, MAX_ROTATIONS = 3 };

static const Tour BAG = {.kind = TOUR_BAG};

static size_t count_values(const Tour *tour, const SampleState *specimen) {
  return tour_take(tour, specimen->heap, specimen->object).values;
}

static Tour with_sentinels(Tour tour, const GArray *specimens) {
  tour.sentinels = SIZE_MAX;
  FOR_EACH_VALUE (const SampleState, one, specimens)
    tour.sentinels = MIN(tour.sentinels, tour_take(&tour, one->heap, one->object).blanks);
  return tour;
}

static bool tours_agree(const Tour *a, const Tour *b, const GArray *specimens) {
  FOR_EACH_VALUE (const SampleState, one, specimens)
    if (tour_take(a, one->heap, one->object).hash != tour_take(b, one->heap, one->object).hash)
      return false;
  return true;
}

// Keeps a tour that meets every value, and in another order than those before it.
static void consider_tour(GArray *tours, const Tour *tour, const GArray *specimens) {
  FOR_EACH_VALUE (const SampleState, specimen, specimens)
    if (count_values(tour, specimen) != count_values(&BAG, specimen))
      return;
  FOR_EACH_VALUE (const Tour, known, tours)
    if (tours_agree(known, tour, specimens))
      return;
  if (tours->len < MAX_TOURS)
    g_array_append_vals(tours, tour, 1);
}

// A ring may start one step after its root.
static GArray *list_tours(const Places *places, const GArray *specimens) {
  GArray *tours = g_array_new(false, false, sizeof(Tour));
  for (size_t steps = 0; steps <= 1; steps++)
    FOR_EACH_VALUE (const Path, root, places->roots)
      FOR_EACH (const Field, link, places->fields) {
        if (!type_node(link->type) || field_node(link) != type_node(link->type) ||
            type_node(path_type(root)) != field_node(link) || root->length == PATH_MAX_LENGTH)
          continue;
        Tour tour = {TOUR_ALONG, *root, link, 0};
        if (steps > 0)
          tour.root.fields[tour.root.length++] = link;
        tour = with_sentinels(tour, specimens);
        consider_tour(tours, &tour, specimens);
      }
  return tours;
}

// A field that is constant, or counts the nodes, needs no tie.
static bool says_more_than_the_nodes(const Path *field, const GArray *specimens) {
  const SampleState *first = &g_array_index(specimens, SampleState, 0);
  Value start = heap_follow(first->heap, first->object, field);
  TraversalSummary at_start = tour_take(&BAG, first->heap, first->object);
  bool varies = false, strays = false;
  FOR_EACH_VALUE (const SampleState, specimen, specimens) {
    Value value = heap_follow(specimen->heap, specimen->object, field);
    TraversalSummary tally = tour_take(&BAG, specimen->heap, specimen->object);
    varies |= value != start;
    strays |= (uint64_t)value - tally.values - tally.blanks !=
              (uint64_t)start - at_start.values - at_start.blanks;
  }
  return varies && strays;
}

// Ties each such old field to the next free probe of its type, starting from probe `rotation`.
static void tie_in_order(Coupling *coupling, const GArray *fields, size_t rotation) {
  bool is_taken[COUPLING_MAX_PROBES] = {0};
  FOR_EACH_VALUE (const Path, field, fields)
    for (size_t i = 0; i < coupling->probe_count && coupling->tie_count < COUPLING_MAX_TIES; i++) {
      size_t probe = (i + rotation) % coupling->probe_count;
      TypeKind type = coupling->probes[probe].type;
      if (is_taken[probe] || type != path_type(field).kind)
        continue;
      is_taken[probe] = true;
      coupling->ties[coupling->tie_count++] =
          (FieldEquation){*field, {.type = type, .left = sum_of_variable(probe)}};
      break;
    }
}

static void add_with_ties(GArray *couplings, const Coupling *plain, const GArray *fields) {
  for (size_t rotation = 0; rotation < MIN(plain->probe_count, MAX_ROTATIONS); rotation++) {
    Coupling tied = *plain;
    tie_in_order(&tied, fields, rotation);
    if (tied.tie_count > 0)
      g_array_append_val(couplings, tied);
  }
  g_array_append_vals(couplings, plain, 1);
}

void couplings_add_tours(AdaptTask *task, const GArray *olds, const GArray *news,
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

  g_autoptr(GArray) old_tours = list_tours(old_places, olds);
  g_autoptr(GArray) new_tours = list_tours(new_places, news);
  FOR_EACH_VALUE (const Tour, old_tour, old_tours)
    FOR_EACH_VALUE (const Tour, new_tour, new_tours) {
      coupling.old_tour = *old_tour;
      coupling.new_tour = *new_tour;
      add_with_ties(couplings, &coupling, fields);
    }
  if (old_tours->len == 1 && new_tours->len == 1) {
    coupling.new_tour.kind = TOUR_AGAINST;
    add_with_ties(couplings, &coupling, fields);
  }
  coupling.old_tour = with_sentinels(BAG, olds);
  coupling.new_tour = with_sentinels(BAG, news);
  add_with_ties(couplings, &coupling, fields);
}
