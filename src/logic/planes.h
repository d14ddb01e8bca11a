// How a structure is stored: as planes of bits, so that one instruction treats many tuples.
//
// A predicate has two planes. MUST holds the tuples whose value is 1, MAY those whose value is not
// 0. A plane is a sequence of rows, one for each choice of all arguments but the last, with a bit
// for each node as the last argument. Rows are cut into 16-bit lanes. Block j of a structure holds
// lane j of every row, which covers the nodes 16j to 16j + 15; most structures have one block.
//
//   block: | MUST: unary, nullary, padding, binary, wider | MAY: the same |
//
// A binary plane has 16 rows for each block, so it is made of 16x16 tiles. A nullary row is all
// ones or all zeros. Apart from that, the bits and rows of nodes that do not exist are 0.
//
// Only the logic, the numbers and the engine use this header; other code goes through structure.h.
#pragma once

#include "logic/bits.h"
#include "logic/structure.h"

#include <stdatomic.h>
#include <string.h>

typedef uint16_t Lane;
enum { LANE_NODES = 16, FULL_LANE = 0xffff };

// Eight lanes, which every 64-bit processor handles at once.
typedef Lane Lanes __attribute__((vector_size(16), aligned(2), may_alias));
enum { VECTOR_LANES = sizeof(Lanes) / sizeof(Lane) };

typedef enum Plane { PLANE_MUST, PLANE_MAY } Plane;

typedef struct PlaneSlot {
  uint32_t arity;
  uint32_t position; // up to arity 1, its row; above, its number among the binary or wider ones
} PlaneSlot;

// What the structures over one vocabulary have in common.
typedef struct Layout {
  const Vocabulary *vocabulary;
  NumericDomain *domain; // NULL without ints
  PlaneSlot *slots;      // by predicate
  size_t unary_count;
  size_t nullary_count;
  size_t single_rows; // the two together, padded to whole vectors
  size_t binary_count;
  size_t wide_count; // of predicates with more than two arguments
  size_t *wide;      // their indices
  size_t change_words;
} Layout;

// From the first call on, the vocabulary cannot grow.
const Layout *vocabulary_layout(const Vocabulary *vocabulary);

typedef struct Polyhedron Polyhedron;

struct Structure {
  const Layout *layout;
  const Polyhedron *numbers; // see numeric/numbers.h; NULL if nothing is known of them
  Lane *lanes; // follows `changes` in the same allocation, unless the structure has been resized
  size_t half; // the number of lanes in half a block
  uint32_t node_count;
  uint32_t blocks;
  atomic_uint references;
  uint32_t hash;      // for the join to keep; 0 if unknown
  uint64_t changes[]; // the set of Changes since structure_forget_changes
};

// A plane gained or lost a tuple. Coerce reruns only the constraints that this could wake.
typedef size_t Change;
enum { CHANGES_PER_PREDICATE = 4 };

static inline Change change_of(size_t predicate, Plane plane, bool gained) {
  return predicate * CHANGES_PER_PREDICATE + (size_t)plane * 2 + gained;
}

// A node and its copy differ only in being two, which only an equality can tell. That change is
// filed under sm, as one that sm itself has no use for.
#define CHANGE_NODE_COPIED change_of(PREDICATE_SM, PLANE_MUST, true)

static inline void structure_note(Structure *structure, size_t predicate, Plane plane, bool gained,
                                  bool lost) {
  Change first = change_of(predicate, plane, false);
  structure->changes[first / 64] |= ((uint64_t)gained << 1 | lost) << first % 64;
}

static inline void structure_forget_changes(Structure *structure) {
  memset(structure->changes, 0, structure->layout->change_words * sizeof(uint64_t));
}

// Another reference to a structure, which must not change from now on. structure_free drops one.
static inline Structure *structure_share(const Structure *structure) {
  Structure *shared = (Structure *)structure;
  atomic_fetch_add_explicit(&shared->references, 1, memory_order_relaxed);
  return shared;
}

static inline size_t structure_lane_count(const Structure *structure) {
  return 2 * structure->half * structure->blocks;
}

// With ints, one more lane for each node follows the blocks. It names the node, plus 1, that this
// one was or was a part of when the numbers were last settled; 0 if that had no size, or for a node
// added since. It is copied with the node.
static inline Lane *structure_size_origins(const Structure *structure) {
  return structure->lanes + structure_lane_count(structure);
}

// Asks for a structure to be brought into the cache, guessing that it is as large as another.
static inline void structure_prefetch(const Structure *structure, const Structure *like) {
  size_t bytes = MIN(sizeof(Structure) + structure_lane_count(like) * sizeof(Lane), 2048);
  for (size_t offset = 0; offset <= bytes; offset += 64)
    __builtin_prefetch((const void *)((uintptr_t)structure + offset));
}

static inline Lane *structure_half(const Structure *structure, size_t block, Plane plane) {
  return structure->lanes + (2 * block + plane) * structure->half;
}

size_t structure_wide_row(const Structure *structure, size_t position);

// Where the rows of a predicate start in each half of a block.
static inline size_t structure_first_row(const Structure *structure, size_t predicate) {
  PlaneSlot slot = structure->layout->slots[predicate];
  if (slot.arity < 2)
    return slot.position;
  if (slot.arity == 2)
    return structure->layout->single_rows + (size_t)slot.position * LANE_NODES * structure->blocks;
  return structure_wide_row(structure, slot.position);
}

// Where the matrix starts that belongs to `prefix`, which is all arguments but the last two.
size_t structure_matrix_row(const Structure *structure, size_t predicate, const size_t *prefix);

// The nodes of a block, if there are `node_count` in all.
static inline Lane lane_of_nodes(size_t node_count, size_t block) {
  size_t first = block * LANE_NODES;
  if (node_count >= first + LANE_NODES)
    return FULL_LANE;
  return node_count > first ? (Lane)((1U << (node_count - first)) - 1) : 0;
}

static inline Lane lane_bit(size_t node) {
  return (Lane)(1U << node % LANE_NODES);
}

static inline bool lanes_any(Lanes lanes) {
  uint64_t words[2];
  memcpy(words, &lanes, sizeof words);
  return (words[0] | words[1]) != 0;
}

// A hash of many vectors, in two halves that the processor can work on side by side.
typedef struct LanesHash {
  uint64_t halves[2];
} LanesHash;

static inline void lanes_hash_add(LanesHash *hash, Lanes lanes) {
  uint64_t words[2];
  memcpy(words, &lanes, sizeof words);
  hash->halves[0] = hash_step(hash->halves[0], words[0]);
  hash->halves[1] = hash_step(hash->halves[1], words[1]);
}

static inline uint64_t lanes_hash_end(LanesHash hash) {
  return hash_step(hash_step(0, hash.halves[0]), hash.halves[1]);
}

// Every value is 0, even that of ac.
Structure *structure_blank(const Layout *layout, size_t node_count);

// Gives `structure` the nodes and values of `source`, and frees that.
void structure_take(Structure *structure, Structure *source);

#define NO_NODE SIZE_MAX

// A structure whose node i has the values of the node origins[i], or only zeros for NO_NODE. It
// inherits the changes, and adds none.
Structure *structure_select(const Structure *structure, const size_t *origins, size_t count);

// Joins the values of `other` into those of `node`, in every argument position.
void structure_join_nodes(Structure *structure, size_t node, size_t other);

// For two structures with the same nodes: whether each value of `precise` embeds in its
// counterpart, and the join of their values.
bool structure_covers(const Structure *general, const Structure *precise);
void structure_join_values(Structure *structure, const Structure *other);
