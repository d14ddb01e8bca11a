// Decides in which of a figure's two heaps each individual of a structure is drawn.
#include "base/each.h"
#include "figure/reading.h"

enum { UPPER = 1 << 0, LOWER = 1 << 1, BOTH = UPPER | LOWER };

typedef struct HeapAssignment {
  const Structure *structure;
  const Reading *reading;
  size_t count;
  unsigned *heaps; // by node
} HeapAssignment;

static bool may_hold(const HeapAssignment *assignment, const Usage *usage, size_t node) {
  return structure_get1(assignment->structure, usage->predicate, node) != KLEENE_FALSE;
}

static bool may_join(const HeapAssignment *assignment, const Usage *usage, size_t from, size_t to) {
  return structure_get2(assignment->structure, usage->predicate, from, to) != KLEENE_FALSE;
}

static void claim_holders(const HeapAssignment *assignment, PredicateUse use) {
  FOR_EACH_VALUE (const Usage, usage, assignment->reading->usages)
    for (size_t node = 0; node < assignment->count && usage->use == use; node++)
      if (may_hold(assignment, usage, node))
        assignment->heaps[node] |= 1U << usage->heap;
}

// A side also has the nodes that its fields join.
static void claim_field_ends(const HeapAssignment *assignment) {
  FOR_EACH_VALUE (const Usage, usage, assignment->reading->usages) {
    for (size_t from = 0; from < assignment->count && usage->use == USE_FIELD; from++) {
      for (size_t to = 0; to < assignment->count; to++) {
        if (may_join(assignment, usage, from, to)) {
          assignment->heaps[from] |= 1U << usage->heap;
          assignment->heaps[to] |= 1U << usage->heap;
        }
      }
    }
  }
}

// Puts a node into a heap, with all that fields join to it, and their partners into the other.
static void spread_from(const HeapAssignment *assignment, size_t node, unsigned heap) {
  if (assignment->heaps[node] != 0)
    return;
  assignment->heaps[node] = heap;
  FOR_EACH_VALUE (const Usage, usage, assignment->reading->usages) {
    if (usage->use != USE_FIELD && usage->use != USE_PARTNER)
      continue;
    for (size_t other = 0; other < assignment->count; other++)
      if (may_join(assignment, usage, node, other) || may_join(assignment, usage, other, node))
        spread_from(assignment, other, usage->use == USE_FIELD ? heap : heap ^ BOTH);
  }
}

// The one heap whose nodes share a unary property with this node, or else the upper.
static unsigned heap_of_its_kind(const HeapAssignment *assignment, size_t node) {
  const Vocabulary *vocabulary = structure_vocabulary(assignment->structure);
  FOR_EACH_VALUE (const Usage, usage, assignment->reading->usages) {
    if (usage->use != USE_EXTRA || vocabulary_at(vocabulary, usage->predicate)->arity != 1 ||
        !may_hold(assignment, usage, node))
      continue;
    unsigned alike = 0;
    for (size_t other = 0; other < assignment->count; other++)
      alike |= may_hold(assignment, usage, other) ? assignment->heaps[other] : 0;
    if (alike == UPPER || alike == LOWER)
      return alike;
  }
  return UPPER;
}

// The first declared property, such as on[old], or else the first variable, names the upper heap.
static void guess_sides(const HeapAssignment *assignment) {
  const Vocabulary *vocabulary = structure_vocabulary(assignment->structure);
  static const PredicateUse leads[] = {USE_EXTRA, USE_VARIABLE};
  for (size_t lead = 0; lead < G_N_ELEMENTS(leads); lead++) {
    FOR_EACH_VALUE (const Usage, usage, assignment->reading->usages) {
      if (usage->use != leads[lead] || vocabulary_at(vocabulary, usage->predicate)->arity != 1)
        continue;
      for (size_t node = 0; node < assignment->count; node++)
        if (may_hold(assignment, usage, node))
          spread_from(assignment, node, heap_of_its_kind(assignment, node));
    }
  }
  for (size_t node = 0; node < assignment->count; node++)
    spread_from(assignment, node, UPPER);
}

static void drop_values(const HeapAssignment *assignment) {
  FOR_EACH_VALUE (const Usage, usage, assignment->reading->usages)
    for (size_t node = 0; node < assignment->count && usage->use == USE_NOT_A_NODE; node++)
      if (structure_get1(assignment->structure, usage->predicate, node) == KLEENE_TRUE)
        assignment->heaps[node] = 0;
}

unsigned *structure_heaps(const Structure *structure, const Reading *reading) {
  size_t count = structure_node_count(structure);
  HeapAssignment assignment = {structure, reading, count, g_new0(unsigned, count + 1)};
  if (reading->sides == SIDES_GUESSED)
    guess_sides(&assignment);
  if (reading->sides == SIDES_FUSED || reading->sides == SIDES_APART)
    claim_holders(&assignment, USE_MEMBER);
  if (reading->sides == SIDES_FUSED) {
    claim_holders(&assignment, USE_VARIABLE);
    claim_field_ends(&assignment);
  }
  for (size_t node = 0; node < count && reading->sides != SIDES_FUSED; node++)
    assignment.heaps[node] = assignment.heaps[node] == LOWER ? LOWER : UPPER;
  drop_values(&assignment);
  return assignment.heaps;
}
