// Decides in which of a figure's two heaps each individual of a structure is drawn.
#include "figure/reading.h"

enum { UPPER = 1 << 0, LOWER = 1 << 1, BOTH = UPPER | LOWER };

typedef struct Sorting {
  const Structure *structure;
  const Reading *reading;
  size_t count;
  unsigned *heaps; // by node
} Sorting;

static const Usage *usage_at(const Sorting *sorting, size_t index) {
  return &g_array_index(sorting->reading->usages, Usage, index);
}

static bool may_hold(const Sorting *sorting, const Usage *usage, size_t node) {
  return structure_get1(sorting->structure, usage->predicate, node) != KLEENE_FALSE;
}

static bool may_join(const Sorting *sorting, const Usage *usage, size_t from, size_t to) {
  return structure_get2(sorting->structure, usage->predicate, from, to) != KLEENE_FALSE;
}

static void claim_holders(const Sorting *sorting, PredicateUse use) {
  for (size_t i = 0; i < sorting->reading->usages->len; i++) {
    const Usage *usage = usage_at(sorting, i);
    for (size_t node = 0; node < sorting->count && usage->use == use; node++)
      if (may_hold(sorting, usage, node))
        sorting->heaps[node] |= 1U << usage->heap;
  }
}

// A side also has the nodes that its fields join.
static void claim_field_ends(const Sorting *sorting) {
  for (size_t i = 0; i < sorting->reading->usages->len; i++) {
    const Usage *usage = usage_at(sorting, i);
    for (size_t from = 0; from < sorting->count && usage->use == USE_FIELD; from++) {
      for (size_t to = 0; to < sorting->count; to++) {
        if (may_join(sorting, usage, from, to)) {
          sorting->heaps[from] |= 1U << usage->heap;
          sorting->heaps[to] |= 1U << usage->heap;
        }
      }
    }
  }
}

// Puts a node into a heap, with all that fields join to it, and their partners into the other.
static void spread_from(const Sorting *sorting, size_t node, unsigned heap) {
  if (sorting->heaps[node] != 0)
    return;
  sorting->heaps[node] = heap;
  for (size_t i = 0; i < sorting->reading->usages->len; i++) {
    const Usage *usage = usage_at(sorting, i);
    if (usage->use != USE_FIELD && usage->use != USE_PARTNER)
      continue;
    for (size_t other = 0; other < sorting->count; other++)
      if (may_join(sorting, usage, node, other) || may_join(sorting, usage, other, node))
        spread_from(sorting, other, usage->use == USE_FIELD ? heap : heap ^ BOTH);
  }
}

// The one heap whose nodes share a unary property with this node, or else the upper.
static unsigned heap_of_its_kind(const Sorting *sorting, size_t node) {
  const Vocabulary *vocabulary = structure_vocabulary(sorting->structure);
  for (size_t i = 0; i < sorting->reading->usages->len; i++) {
    const Usage *usage = usage_at(sorting, i);
    if (usage->use != USE_EXTRA || vocabulary_at(vocabulary, usage->predicate)->arity != 1 ||
        !may_hold(sorting, usage, node))
      continue;
    unsigned alike = 0;
    for (size_t other = 0; other < sorting->count; other++)
      alike |= may_hold(sorting, usage, other) ? sorting->heaps[other] : 0;
    if (alike == UPPER || alike == LOWER)
      return alike;
  }
  return UPPER;
}

// The first declared property, such as on[old], or else the first variable, names the upper heap.
static void guess_sides(const Sorting *sorting) {
  const Vocabulary *vocabulary = structure_vocabulary(sorting->structure);
  static const PredicateUse leads[] = {USE_EXTRA, USE_VARIABLE};
  for (size_t lead = 0; lead < G_N_ELEMENTS(leads); lead++) {
    for (size_t i = 0; i < sorting->reading->usages->len; i++) {
      const Usage *usage = usage_at(sorting, i);
      if (usage->use != leads[lead] || vocabulary_at(vocabulary, usage->predicate)->arity != 1)
        continue;
      for (size_t node = 0; node < sorting->count; node++)
        if (may_hold(sorting, usage, node))
          spread_from(sorting, node, heap_of_its_kind(sorting, node));
    }
  }
  for (size_t node = 0; node < sorting->count; node++)
    spread_from(sorting, node, UPPER);
}

static void drop_values(const Sorting *sorting) {
  for (size_t i = 0; i < sorting->reading->usages->len; i++) {
    const Usage *usage = usage_at(sorting, i);
    for (size_t node = 0; node < sorting->count && usage->use == USE_NOT_A_NODE; node++)
      if (structure_get1(sorting->structure, usage->predicate, node) == KLEENE_TRUE)
        sorting->heaps[node] = 0;
  }
}

unsigned *structure_heaps(const Structure *structure, const Reading *reading) {
  size_t count = structure_node_count(structure);
  Sorting sorting = {structure, reading, count, g_new0(unsigned, count + 1)};
  if (reading->sides == SIDES_GUESSED)
    guess_sides(&sorting);
  if (reading->sides == SIDES_FUSED || reading->sides == SIDES_APART)
    claim_holders(&sorting, USE_MEMBER);
  if (reading->sides == SIDES_FUSED) {
    claim_holders(&sorting, USE_VARIABLE);
    claim_field_ends(&sorting);
  }
  for (size_t node = 0; node < count && reading->sides != SIDES_FUSED; node++)
    sorting.heaps[node] = sorting.heaps[node] == LOWER ? LOWER : UPPER;
  drop_values(&sorting);
  return sorting.heaps;
}
