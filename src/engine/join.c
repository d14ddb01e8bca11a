// The joins. Each has a key, and a structure meets only members with the same key, which a hash
// table finds.
#include "engine/join.h"

typedef struct Bucket {
  uint32_t hash;
  uint32_t member; // its position plus 1, or 0 in a free bucket
} Bucket;

void members_clear(Members *set) {
  for (size_t i = 0; i < set->count; i++)
    structure_free(set->structures[i]);
  g_free(set->structures);
  g_free(set->buckets);
  *set = (Members){0};
}

static uint64_t hash_all_values(const Structure *structure) {
  LanesHash hash = {{structure->node_count, 0}};
  for (size_t i = 0; i < structure_lane_count(structure) / VECTOR_LANES; i++)
    lanes_hash_add(&hash, ((const Lanes *)structure->lanes)[i]);
  return lanes_hash_end(hash);
}

static const Lane *nullary_rows(const Structure *structure, Plane plane) {
  return structure_half(structure, 0, plane) + structure->layout->unary_count;
}

static uint64_t hash_nullary_values(const Structure *structure) {
  uint64_t hash = 1;
  for (size_t i = 0; i < structure->layout->nullary_count; i++)
    hash = hash_step(hash, (uint64_t)nullary_rows(structure, PLANE_MUST)[i] +
                               nullary_rows(structure, PLANE_MAY)[i]);
  return hash;
}

static bool same_nullary_values(const Structure *a, const Structure *b) {
  size_t bytes = a->layout->nullary_count * sizeof(Lane);
  return memcmp(nullary_rows(a, PLANE_MUST), nullary_rows(b, PLANE_MUST), bytes) == 0 &&
         memcmp(nullary_rows(a, PLANE_MAY), nullary_rows(b, PLANE_MAY), bytes) == 0;
}

// Colours each node by its unary values, then a few times over by the colours of its neighbours.
// Sums do not depend on the order of the nodes.
static uint64_t hash_shape(const Structure *structure) {
  enum { ROUNDS = 3 };
  size_t nodes = structure->node_count;
  g_autofree uint64_t *colours = g_new0(uint64_t, 2 * nodes + 1);
  uint64_t *next = colours + nodes;
  uint64_t hash = hash_nullary_values(structure);
  for (size_t round = 0; round < ROUNDS; round++) {
    for (size_t p = 0; p < vocabulary_count(structure_vocabulary(structure)); p++) {
      size_t arity = structure->layout->slots[p].arity;
      if (arity != (round == 0 ? 1 : 2) || structure_is_clear(structure, p))
        continue;
      for (size_t u = 0; u < nodes; u++)
        for (size_t v = 0; v < (arity == 1 ? 1 : nodes); v++)
          next[u] += hash_step(colours[v], 3 * p + structure_get(structure, p, (size_t[]){u, v}));
    }
    for (size_t u = 0; u < nodes; u++)
      hash += colours[u] = hash_step(round, next[u]);
  }
  return hash;
}

static uint64_t hash_key(const Join *join, const Structure *structure) {
  switch (join->kind) {
  case JOIN_RELATIONAL:
    return hash_all_values(structure);
  case JOIN_INDEPENDENT:
    return hash_nullary_values(structure);
  case JOIN_CONCRETE:
    return hash_shape(structure);
  default:
    return naming_hash(join->naming, structure);
  }
}

Structure *join_prepare(const Join *join, Structure *structure) {
  if (join->kind != JOIN_CONCRETE)
    structure = blur(join->naming, structure);
  else
    numbers_settle(structure);
  structure_forget_changes(structure);
  structure->hash = (uint32_t)hash_key(join, structure);
  return structure;
}

static bool values_meet(const Join *join, const Structure *member, const Structure *structure) {
  switch (join->kind) {
  case JOIN_RELATIONAL:
    return structure_equal(member, structure);
  case JOIN_PARTIAL:
    return naming_equal(join->naming, member, structure);
  case JOIN_PARTIAL_EMBEDDING:
    return naming_equal(join->naming, member, structure) &&
           (structure_covers(member, structure) || structure_covers(structure, member));
  case JOIN_INDEPENDENT:
    return same_nullary_values(member, structure);
  default:
    return structure_isomorphic(member, structure);
  }
}

// Merges the two sorted lists of names. origins[0] and origins[1] get the nodes of each side, and
// origins[2] gets 0 where both have one. Returns the number of names.
static size_t unite_names(const CanonicalNaming *naming, const Structure *a, const Structure *b,
                          size_t *const origins[3]) {
  size_t words = naming_words(naming);
  g_autofree uint64_t *a_names = g_new(uint64_t, words * a->node_count);
  g_autofree uint64_t *b_names = g_new(uint64_t, words * b->node_count);
  naming_write(naming, a, a_names);
  naming_write(naming, b, b_names);
  size_t count = 0;
  for (size_t u = 0, v = 0; u < a->node_count || v < b->node_count; count++) {
    int order = u == a->node_count ? 1
                : v == b->node_count
                    ? -1
                    : naming_compare(naming, a_names + words * u, b_names + words * v);
    origins[0][count] = order <= 0 ? u++ : NO_NODE;
    origins[1][count] = order >= 0 ? v++ : NO_NODE;
    origins[2][count] = order == 0 ? 0 : NO_NODE;
  }
  return count;
}

// A node that only one side has becomes maybe-active, and its tuples keep that side's values.
static Structure *unite(const CanonicalNaming *naming, const Structure *a, const Structure *b) {
  size_t most = a->node_count + b->node_count + 1;
  g_autofree size_t *storage = g_new(size_t, 3 * most);
  size_t *const origins[3] = {storage, storage + most, storage + 2 * most};
  size_t count = unite_names(naming, a, b, origins);

  g_autoptr(Structure) all_true = structure_blank(a->layout, 1);
  memset(all_true->lanes, 0xff, structure_lane_count(all_true) * sizeof(Lane));
  g_autoptr(Structure) shared = structure_select(all_true, origins[2], count);
  g_autoptr(Structure) other = structure_select(b, origins[1], count);
  Structure *united = structure_select(a, origins[0], count);
  for (size_t i = 0; i < structure_lane_count(united); i++) {
    bool must = i / united->half % 2 == PLANE_MUST;
    Lane disputed = must ? (united->lanes[i] ^ other->lanes[i]) & shared->lanes[i] : 0;
    united->lanes[i] = (united->lanes[i] | other->lanes[i]) & ~disputed;
  }
  for (size_t node = 0; node < count; node++)
    if (origins[2][node] == NO_NODE)
      structure_set1(united, PREDICATE_AC, node, KLEENE_HALF);
  structure_forget_changes(united);
  return united;
}

// What replaces a member that the structure has met, or NULL if the member covers it already.
static Structure *widen_values(const Join *join, const Structure *member,
                               const Structure *structure) {
  if (member == structure || join->kind == JOIN_RELATIONAL || join->kind == JOIN_CONCRETE)
    return NULL;
  if (join->kind == JOIN_INDEPENDENT) {
    g_autoptr(Structure) united = unite(join->naming, member, structure);
    return structure_equal(united, member) ? NULL : g_steal_pointer(&united);
  }
  if (structure_covers(member, structure))
    return NULL;
  if (structure_covers(structure, member))
    return structure_share(structure);
  Structure *joined = structure_copy(member);
  structure_join_values(joined, structure);
  return joined;
}

// The numbers of one side of a join, over the nodes of its result.
static Structure *with_numbers_of(const Join *join, const Structure *side,
                                  const Structure *joined) {
  Structure *copy = structure_copy(joined);
  if (side->node_count == joined->node_count)
    numbers_align(side, copy);
  else
    blur_carry_numbers(join->naming, side, copy);
  return copy;
}

static bool numbers_meet(const Join *join, const Structure *member, const Structure *structure,
                         Approach approach) {
  if (join->kind == JOIN_CONCRETE)
    return numbers_embed(structure, member);
  if (approach != APPROACH_PLAIN || join->kind == JOIN_INDEPENDENT || member == structure)
    return true;
  g_autoptr(Structure) joined = widen_values(join, member, structure);
  g_autoptr(Structure) old = with_numbers_of(join, member, joined ? joined : member);
  g_autoptr(Structure) added = with_numbers_of(join, structure, old);
  return numbers_contain(old, added) || numbers_contain(added, old);
}

static bool meets(const Join *join, const Structure *member, const Structure *structure,
                  Approach approach) {
  return values_meet(join, member, structure) &&
         (!member->numbers || numbers_meet(join, member, structure, approach));
}

// As widen_values, with the numbers. Every cycle of the program has an edge that closes a loop, and
// widening there ends the growth of the numbers.
static Structure *widen(const Join *join, const Structure *member, const Structure *structure,
                        Approach approach) {
  g_autoptr(Structure) joined = widen_values(join, member, structure);
  if (!member->numbers || member == structure || join->kind == JOIN_CONCRETE)
    return g_steal_pointer(&joined);
  g_autoptr(Structure) wider = with_numbers_of(join, member, joined ? joined : member);
  g_autoptr(Structure) added = with_numbers_of(join, structure, wider);
  numbers_join(wider, added, approach == APPROACH_CLOSING_LOOP ? join->thresholds : NULL);
  return joined || wider->numbers != member->numbers ? g_steal_pointer(&wider) : NULL;
}

static Bucket *next_bucket(const Members *set, size_t *probe) {
  return &set->buckets[(*probe)++ & (set->bucket_count - 1)];
}

// Members go back in their order, so that among equal keys the oldest is always met first.
static void grow(Members *set) {
  set->bucket_count = MAX(8, 2 * set->bucket_count);
  set->structures = g_renew(Structure *, set->structures, set->bucket_count / 2);
  g_free(set->buckets);
  set->buckets = g_new0(Bucket, set->bucket_count);
  for (size_t i = 0; i < set->count; i++) {
    size_t probe = set->structures[i]->hash;
    Bucket *bucket = next_bucket(set, &probe);
    while (bucket->member)
      bucket = next_bucket(set, &probe);
    *bucket = (Bucket){set->structures[i]->hash, i + 1};
  }
}

bool join_into(const Join *join, Members *set, Structure *structure, Approach approach,
               size_t *member) {
  if (2 * set->count == set->bucket_count)
    grow(set);
  size_t probe = structure->hash;
  Bucket *bucket = next_bucket(set, &probe);
  while (bucket->member && (bucket->hash != structure->hash ||
                            !meets(join, set->structures[bucket->member - 1], structure, approach)))
    bucket = next_bucket(set, &probe);
  if (!bucket->member) {
    *member = set->count++;
    set->structures[*member] = structure;
    *bucket = (Bucket){structure->hash, set->count};
    return true;
  }

  *member = bucket->member - 1;
  Structure *wider = widen(join, set->structures[*member], structure, approach);
  if (wider && wider != structure)
    wider->hash = structure->hash;
  structure_free(structure);
  if (!wider)
    return false;
  structure_free(set->structures[*member]);
  set->structures[*member] = wider;
  return true;
}
