// Searches for an embedding or an isomorphism between two structures (Sagiv, Reps and Wilhelm,
// TOPLAS 2002, on embedding into 3-valued structures).
//
// Each node keeps the set of images still open to it. Mapping one node narrows the sets of the
// others, and the node with the fewest images left goes next.
#include "logic/planes.h"

typedef struct EmbeddingSearch {
  const Structure *from;
  const Structure *to;
  bool exact;   // an isomorphism is wanted
  size_t *map;  // by node of `from`; NO_NODE while open
  size_t *uses; // by node of `to`: how many are mapped to it
  GArray *binary;
  EmbeddingTest *accepts; // or NULL
} EmbeddingSearch;

static bool fits(const EmbeddingSearch *search, Kleene value, Kleene image) {
  return search->exact ? value == image : kleene_embeds(value, image);
}

// Checks every predicate of arity 1 and 2 on the tuple that holds only this node.
static bool node_fits(const EmbeddingSearch *search, size_t node, size_t image) {
  const Vocabulary *vocabulary = structure_vocabulary(search->from);
  for (size_t p = 0; p < vocabulary_count(vocabulary); p++) {
    size_t arity = search->from->layout->slots[p].arity;
    if ((arity == 1 || arity == 2) &&
        !fits(search, structure_get(search->from, p, (size_t[]){node, node}),
              structure_get(search->to, p, (size_t[]){image, image})))
      return false;
  }
  return true;
}

// Whether `other` can go to `image`, given where `node` has gone.
static bool pair_fits(const EmbeddingSearch *search, size_t node, size_t other, size_t image) {
  size_t mapped = search->map[node];
  if (image == mapped && (search->exact || !structure_is_summary(search->to, image)))
    return false;
  for (size_t i = 0; i < search->binary->len; i++) {
    size_t p = g_array_index(search->binary, size_t, i);
    if (!fits(search, structure_get2(search->from, p, node, other),
              structure_get2(search->to, p, mapped, image)) ||
        !fits(search, structure_get2(search->from, p, other, node),
              structure_get2(search->to, p, image, mapped)))
      return false;
  }
  return true;
}

// Checks the tuples of a wide predicate whose nodes are all mapped.
static bool wide_fits(const EmbeddingSearch *search, size_t predicate) {
  size_t arity = search->from->layout->slots[predicate].arity;
  g_autofree size_t *tuple = g_new0(size_t, 2 * arity);
  size_t *image = tuple + arity;
  do {
    size_t mapped = 0;
    while (mapped < arity && (image[mapped] = search->map[tuple[mapped]]) != NO_NODE)
      mapped++;
    if (mapped == arity && !fits(search, structure_get(search->from, predicate, tuple),
                                 structure_get(search->to, predicate, image)))
      return false;
  } while (tuple_next(tuple, arity, search->from->node_count));
  return true;
}

// Whether each node that needs a preimage has one, or can still get one.
static bool can_cover(const EmbeddingSearch *search, const bool *open, size_t unmapped) {
  size_t images = search->to->node_count;
  size_t missing = 0;
  for (size_t image = 0; image < images; image++) {
    if (search->uses[image] > 0 || structure_get1(search->to, PREDICATE_AC, image) != KLEENE_TRUE)
      continue;
    bool possible = false;
    for (size_t node = 0; node < search->from->node_count && !possible; node++)
      possible = search->map[node] == NO_NODE && open[node * images + image];
    if (!possible || ++missing > unmapped)
      return false;
  }
  return true;
}

static size_t most_constrained(const EmbeddingSearch *search, const bool *open) {
  size_t images = search->to->node_count;
  size_t best = NO_NODE;
  size_t fewest = SIZE_MAX;
  for (size_t node = 0; node < search->from->node_count; node++) {
    if (search->map[node] != NO_NODE)
      continue;
    size_t count = 0;
    for (size_t image = 0; image < images; image++)
      count += open[node * images + image];
    if (count < fewest) {
      best = node;
      fewest = count;
    }
  }
  return best;
}

// Narrows the open images after `node` was mapped. False if its image cannot stand.
static bool narrow(const EmbeddingSearch *search, size_t node, const bool *open, bool *narrowed) {
  size_t images = search->to->node_count;
  for (size_t other = 0; other < search->from->node_count; other++)
    for (size_t image = 0; image < images; image++)
      narrowed[other * images + image] = search->map[other] == NO_NODE &&
                                         open[other * images + image] &&
                                         pair_fits(search, node, other, image);
  const Layout *layout = search->from->layout;
  for (size_t i = 0; i < layout->wide_count; i++)
    if (!wide_fits(search, layout->wide[i]))
      return false;
  return true;
}

static bool extend(EmbeddingSearch *search, const bool *open, size_t unmapped) {
  if (!can_cover(search, open, unmapped))
    return false;
  if (unmapped == 0)
    return !search->accepts || search->accepts(search->from, search->to, search->map);
  size_t images = search->to->node_count;
  size_t node = most_constrained(search, open);
  g_autofree bool *narrowed = g_new(bool, search->from->node_count *images);
  for (size_t image = 0; image < images; image++) {
    if (!open[node * images + image])
      continue;
    search->map[node] = image;
    search->uses[image]++;
    if (narrow(search, node, open, narrowed) && extend(search, narrowed, unmapped - 1))
      return true;
    search->uses[image]--;
    search->map[node] = NO_NODE;
  }
  return false;
}

static bool find_map(const Structure *from, const Structure *to, bool exact, EmbeddingTest *accepts,
                     size_t *result) {
  size_t nodes = from->node_count;
  size_t images = to->node_count;
  g_autofree size_t *map = g_new(size_t, nodes);
  g_autofree size_t *uses = g_new0(size_t, images);
  g_autoptr(GArray) binary = g_array_new(false, false, sizeof(size_t));
  EmbeddingSearch search = {from, to, exact, map, uses, binary, accepts};
  for (size_t p = 0; p < vocabulary_count(structure_vocabulary(from)); p++) {
    size_t arity = from->layout->slots[p].arity;
    if (arity == 0 && !fits(&search, structure_get0(from, p), structure_get0(to, p)))
      return false;
    if (arity == 2)
      g_array_append_val(binary, p);
  }
  g_autofree bool *open = g_new(bool, nodes *images);
  for (size_t node = 0; node < nodes; node++) {
    map[node] = NO_NODE;
    for (size_t image = 0; image < images; image++)
      open[node * images + image] = node_fits(&search, node, image);
  }
  if (!extend(&search, open, nodes))
    return false;
  for (size_t node = 0; result && node < nodes; node++)
    result[node] = map[node];
  return true;
}

bool structure_embeds(const Structure *precise, const Structure *general, size_t *map) {
  g_assert(structure_vocabulary(precise) == structure_vocabulary(general));
  return find_map(precise, general, false, NULL, map);
}

bool structure_embeds_if(const Structure *precise, const Structure *general,
                         EmbeddingTest *accepts) {
  g_assert(structure_vocabulary(precise) == structure_vocabulary(general));
  return find_map(precise, general, false, accepts, NULL);
}

bool structure_isomorphic(const Structure *a, const Structure *b) {
  return a->node_count == b->node_count &&
         (structure_equal(a, b) || find_map(a, b, true, NULL, NULL));
}
