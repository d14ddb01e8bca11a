// Canonical names and blur.
#include "engine/blur.h"

#include "numeric/numbers.h"

// Eight rows, of which at least one belongs to an abstraction predicate.
typedef struct NameRows {
  Lanes unary[2];   // by plane: 1 in each lane that counts towards a node's name
  Lanes counted[2]; // by plane: all ones in those lanes, and in those of nullary predicates
  size_t first;
} NameRows;

// A value takes two bits, so the lanes of one vector hold the values from eight NameRows.
enum { ROWS_PER_VECTOR = LANE_NODES / 2, VECTOR_WORDS = sizeof(Lanes) / sizeof(uint64_t) };

struct CanonicalNaming {
  size_t count;
  size_t name_words;
  NameRows rows[];
};

CanonicalNaming *naming_new(const Vocabulary *vocabulary, bool three_way) {
  const Layout *layout = vocabulary_layout(vocabulary);
  size_t vectors = layout->single_rows / VECTOR_LANES;
  CanonicalNaming *naming = g_malloc0(sizeof(CanonicalNaming) + vectors * sizeof(NameRows));
  for (size_t p = 0; p < vocabulary_count(vocabulary); p++) {
    PlaneSlot slot = layout->slots[p];
    if (!predicate_is_abstraction(vocabulary_at(vocabulary, p)))
      continue;
    NameRows *rows = &naming->rows[slot.position / VECTOR_LANES];
    rows->first = slot.position - slot.position % VECTOR_LANES;
    for (Plane plane = PLANE_MUST; plane <= (three_way ? PLANE_MAY : PLANE_MUST); plane++) {
      rows->unary[plane][slot.position % VECTOR_LANES] = slot.arity;
      rows->counted[plane][slot.position % VECTOR_LANES] = FULL_LANE;
    }
  }
  for (size_t i = 0; i < vectors; i++)
    if (lanes_any(naming->rows[i].counted[PLANE_MUST]))
      naming->rows[naming->count++] = naming->rows[i];
  naming->name_words =
      VECTOR_WORDS * MAX(1, (naming->count + ROWS_PER_VECTOR - 1) / ROWS_PER_VECTOR);
  return naming;
}

void naming_free(CanonicalNaming *naming) {
  g_free(naming);
}

size_t naming_words(const CanonicalNaming *naming) {
  return naming->name_words;
}

static Lanes lanes_at(const Lane *half, const NameRows *rows) {
  return *(const Lanes *)(half + rows->first);
}

void naming_write(const CanonicalNaming *naming, const Structure *structure, uint64_t *names) {
  Lanes *out = (Lanes *)names;
  for (size_t node = 0; node < structure->node_count; node++) {
    const Lane *must = structure_half(structure, node / LANE_NODES, PLANE_MUST);
    const Lane *may = must + structure->half;
    int bit = (int)(node % LANE_NODES);
    const NameRows *rows = naming->rows;
    const NameRows *end = rows + naming->count;
    do {
      Lanes name = {0};
      for (const NameRows *full = rows + MIN(ROWS_PER_VECTOR, end - rows); rows < full; rows++)
        name = (name << 2) + (lanes_at(must, rows) >> bit & rows->unary[PLANE_MUST]) +
               (lanes_at(may, rows) >> bit & rows->unary[PLANE_MAY]);
      *out++ = name;
    } while (rows < end);
  }
}

int naming_compare(const CanonicalNaming *naming, const uint64_t *a, const uint64_t *b) {
  for (size_t i = 0; i < naming->name_words; i++)
    if (a[i] != b[i])
      return a[i] < b[i] ? -1 : 1;
  return 0;
}

bool naming_equal(const CanonicalNaming *naming, const Structure *a, const Structure *b) {
  if (a->node_count != b->node_count)
    return false;
  Lanes difference = {0};
  for (size_t half = 0; half < 2 * (size_t)a->blocks; half++) {
    const Lane *a_lanes = a->lanes + half * a->half;
    const Lane *b_lanes = b->lanes + half * a->half;
    for (const NameRows *rows = naming->rows; rows < naming->rows + naming->count; rows++)
      difference |= (lanes_at(a_lanes, rows) ^ lanes_at(b_lanes, rows)) & rows->counted[half % 2];
  }
  return !lanes_any(difference);
}

uint64_t naming_hash(const CanonicalNaming *naming, const Structure *structure) {
  LanesHash hash = {{structure->node_count, 0}};
  for (size_t half = 0; half < 2 * (size_t)structure->blocks; half++) {
    const Lane *lanes = structure->lanes + half * structure->half;
    for (const NameRows *rows = naming->rows; rows < naming->rows + naming->count; rows++)
      lanes_hash_add(&hash, lanes_at(lanes, rows) & rows->counted[half % 2]);
  }
  return lanes_hash_end(hash);
}

static Structure *merge_nodes(const CanonicalNaming *naming, Structure *structure) {
  size_t words = naming->name_words;
  uint64_t few[512];
  g_autofree uint64_t *many = words * structure->node_count > G_N_ELEMENTS(few)
                                  ? g_new(uint64_t, words * structure->node_count)
                                  : NULL;
  uint64_t *names = many ? many : few;
  naming_write(naming, structure, names);

  // An insertion sort, because an action leaves most nodes in the order of the last blur.
  size_t *sorted = g_newa(size_t, structure->node_count + 1);
  size_t count = 0;
  bool changed = false;
  for (size_t node = 0; node < structure->node_count; node++) {
    size_t position = count;
    int order = -1;
    while (position > 0 && (order = naming_compare(naming, names + words * sorted[position - 1],
                                                   names + words * node)) > 0)
      position--;
    changed = changed || position < count || order == 0;
    if (order == 0) {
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

void blur_carry_numbers(const CanonicalNaming *naming, const Structure *from, Structure *to) {
  size_t words = naming->name_words;
  g_autofree uint64_t *names = g_new(uint64_t, words * (from->node_count + to->node_count + 1));
  uint64_t *targets = names + words * from->node_count;
  naming_write(naming, from, names);
  naming_write(naming, to, targets);
  size_t *map = g_newa(size_t, from->node_count + 1);
  for (size_t node = 0; node < from->node_count; node++) {
    map[node] = 0;
    while (naming_compare(naming, names + words * node, targets + words * map[node]) != 0)
      map[node]++;
  }
  numbers_carry(from, map, to);
}

Structure *blur(const CanonicalNaming *naming, Structure *structure) {
  g_autoptr(Structure) before = structure->layout->domain ? structure_copy(structure) : NULL;
  Structure *blurred = merge_nodes(naming, structure);
  if (before)
    blur_carry_numbers(naming, before, blurred);
  return blurred;
}
