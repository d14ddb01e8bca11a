// Canonical names and blur. Names are never written out: nodes are compared in place, four
// predicates to a word.
#include "engine/blur.h"

enum { WORD_LANES = sizeof(uint64_t) / sizeof(Lane) };

// Four rows that hold at least one abstraction predicate.
typedef struct NameWord {
  size_t first_row;
  uint64_t unary;    // the lowest bit of each lane of a unary one
  uint64_t rows[2];  // by plane: all lanes that count, the nullary ones too
} NameWord;

struct Naming {
  bool three_way;
  size_t count;
  NameWord words[];
};

static uint64_t word_at(const Lane *lanes) {
  uint64_t word = 0;
  memcpy(&word, lanes, sizeof word);
  return word;
}

Naming *naming_new(const Vocabulary *vocabulary, bool three_way) {
  const Layout *layout = vocabulary_layout(vocabulary);
  g_autofree Lane *unary = g_new0(Lane, layout->single_rows);
  g_autofree Lane *rows = g_new0(Lane, layout->single_rows);
  for (size_t p = 0; p < vocabulary_count(vocabulary); p++)
    if (predicate_is_abstraction(vocabulary_at(vocabulary, p))) {
      unary[layout->slots[p].position] = layout->slots[p].arity;
      rows[layout->slots[p].position] = FULL_LANE;
    }
  Naming *naming = g_malloc0(sizeof(Naming) + layout->single_rows / WORD_LANES * sizeof(NameWord));
  naming->three_way = three_way;
  for (size_t row = 0; row < layout->single_rows; row += WORD_LANES) {
    uint64_t counted = word_at(rows + row);
    if (counted)
      naming->words[naming->count++] =
          (NameWord){row, word_at(unary + row), {counted, three_way ? counted : 0}};
  }
  return naming;
}

void naming_free(Naming *naming) {
  g_free(naming);
}

// The values of a node on four predicates, one in each lane.
static uint64_t name_part(const NameWord *word, const Lane *must, size_t half, size_t bit) {
  return (word_at(must + word->first_row) >> bit & word->unary) +
         (word_at(must + half + word->first_row) >> bit & word->unary & word->rows[PLANE_MAY]);
}

int naming_compare(const Naming *naming, const Structure *a, size_t a_node, const Structure *b,
                   size_t b_node) {
  const Lane *a_lanes = structure_half(a, a_node / LANE_NODES, PLANE_MUST);
  const Lane *b_lanes = structure_half(b, b_node / LANE_NODES, PLANE_MUST);
  for (const NameWord *word = naming->words; word < naming->words + naming->count; word++) {
    uint64_t a_part = name_part(word, a_lanes, a->half, a_node % LANE_NODES);
    uint64_t b_part = name_part(word, b_lanes, b->half, b_node % LANE_NODES);
    if (a_part != b_part)
      return a_part < b_part ? -1 : 1;
  }
  return 0;
}

bool naming_equal(const Naming *naming, const Structure *a, const Structure *b) {
  if (a->node_count != b->node_count)
    return false;
  uint64_t difference = 0;
  for (size_t half = 0; half < 2 * a->blocks; half++) {
    const Lane *a_lanes = a->lanes + half * a->half;
    const Lane *b_lanes = b->lanes + half * a->half;
    for (const NameWord *word = naming->words; word < naming->words + naming->count; word++)
      difference |= (word_at(a_lanes + word->first_row) ^ word_at(b_lanes + word->first_row)) &
                    word->rows[half % 2];
  }
  return difference == 0;
}

uint64_t naming_hash(const Naming *naming, const Structure *structure) {
  uint64_t must_hash = structure->node_count;
  uint64_t may_hash = 0;
  for (size_t block = 0; block < structure->blocks; block++) {
    const Lane *must = structure_half(structure, block, PLANE_MUST);
    const Lane *may = must + structure->half;
    for (const NameWord *word = naming->words; word < naming->words + naming->count; word++) {
      must_hash = hash_step(must_hash, word_at(must + word->first_row) & word->rows[PLANE_MUST]);
      may_hash = hash_step(may_hash, word_at(may + word->first_row) & word->rows[PLANE_MAY]);
    }
  }
  return hash_step(hash_step(0, must_hash), may_hash);
}

Structure *blur(const Naming *naming, Structure *structure) {
  // An insertion sort, because an action leaves most nodes in the order of the last blur.
  size_t *sorted = g_newa(size_t, structure->node_count + 1);
  size_t count = 0;
  bool changed = false;
  for (size_t node = 0; node < structure->node_count; node++) {
    size_t position = count;
    int order = -1;
    while (position > 0 &&
           (order = naming_compare(naming, structure, sorted[position - 1], structure, node)) > 0)
      position--;
    changed = changed || position < count || order == 0;
    if (order == 0) {
      // The joined values give the same name again, so the order stays valid.
      structure_join_nodes(structure, sorted[position - 1], node);
      structure_set1(structure, PREDICATE_SM, sorted[position - 1], KLEENE_HALF);
      continue;
    }
    for (size_t i = count++; i > position; i--)
      sorted[i] = sorted[i - 1];
    sorted[position] = node;
  }
  if (!changed)
    return structure;
  Structure *blurred = structure_select(structure, sorted, count);
  structure_free(structure);
  return blurred;
}
