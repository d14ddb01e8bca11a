// Makes, copies and compares structures, and reads and writes their values. planes.h has the
// layout.
#include "logic/planes.h"

static size_t checked_product(size_t a, size_t b) {
  size_t product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product > SIZE_MAX / 1024)
    g_error("a structure does not fit in memory");
  return product;
}

static size_t block_count(size_t node_count) {
  return MAX(1, (node_count + LANE_NODES - 1) / LANE_NODES);
}

static size_t row_count(size_t arity, size_t node_count) {
  if (arity < 2)
    return 1;
  size_t rows = block_count(node_count) * LANE_NODES;
  for (size_t i = 2; i < arity; i++)
    rows = checked_product(rows, node_count);
  return rows;
}

// The number of rows that come before the wide predicate at `position`.
static size_t rows_before(const Layout *layout, size_t position, size_t node_count) {
  size_t rows = layout->single_rows + layout->binary_count * row_count(2, node_count);
  for (size_t i = 0; i < position; i++)
    rows += row_count(layout->slots[layout->wide[i]].arity, node_count);
  return rows;
}

size_t structure_wide_row(const Structure *structure, size_t position) {
  return rows_before(structure->layout, position, structure->node_count);
}

size_t structure_matrix_row(const Structure *structure, size_t predicate, const size_t *prefix) {
  size_t matrix = 0;
  for (size_t i = 2; i < structure->layout->slots[predicate].arity; i++)
    matrix = matrix * structure->node_count + prefix[i - 2];
  return structure_first_row(structure, predicate) + matrix * structure->blocks * LANE_NODES;
}

static Lane *inline_lanes(Structure *structure) {
  return (Lane *)(structure->changes + structure->layout->change_words);
}

static size_t origin_lanes(const Layout *layout, size_t blocks) {
  return layout->domain ? blocks * LANE_NODES : 0;
}

static size_t all_lanes(const Structure *structure) {
  return structure_lane_count(structure) + origin_lanes(structure->layout, structure->blocks);
}

static Structure *allocate(const Layout *layout, size_t node_count, size_t half) {
  size_t blocks = block_count(node_count);
  size_t lanes = checked_product(2 * half, blocks) + origin_lanes(layout, blocks);
  Structure *structure =
      g_malloc(sizeof(Structure) + layout->change_words * sizeof(uint64_t) + lanes * sizeof(Lane));
  structure->layout = layout;
  structure->lanes = inline_lanes(structure);
  structure->half = half;
  structure->node_count = node_count;
  structure->blocks = blocks;
  structure->hash = 0;
  atomic_init(&structure->references, 1);
  return structure;
}

Structure *structure_blank(const Layout *layout, size_t node_count) {
  Structure *structure =
      allocate(layout, node_count, rows_before(layout, layout->wide_count, node_count));
  structure_forget_changes(structure);
  structure->numbers = NULL;
  memset(structure->lanes, 0, all_lanes(structure) * sizeof(Lane));
  return structure;
}

Structure *structure_new(const Vocabulary *vocabulary, size_t node_count) {
  Structure *structure = structure_blank(vocabulary_layout(vocabulary), node_count);
  for (size_t node = 0; node < node_count; node++)
    structure_set1(structure, PREDICATE_AC, node, KLEENE_TRUE);
  return structure;
}

static void copy_contents(Structure *copy, const Structure *original) {
  memcpy(copy->changes, original->changes, original->layout->change_words * sizeof(uint64_t));
  copy->numbers = original->numbers;
  memcpy(copy->lanes, original->lanes, all_lanes(original) * sizeof(Lane));
}

Structure *structure_copy(const Structure *structure) {
  Structure *copy = allocate(structure->layout, structure->node_count, structure->half);
  copy_contents(copy, structure);
  return copy;
}

static void free_outside_lanes(Structure *structure) {
  if (structure->lanes != inline_lanes(structure))
    g_free(structure->lanes);
}

void structure_take(Structure *structure, Structure *source) {
  if (all_lanes(source) > all_lanes(structure)) {
    free_outside_lanes(structure);
    structure->lanes = g_new(Lane, all_lanes(source));
  }
  structure->half = source->half;
  structure->node_count = source->node_count;
  structure->blocks = source->blocks;
  copy_contents(structure, source);
  structure_free(source);
}

void structure_free(Structure *structure) {
  if (!structure)
    return;
  // The only holder need not pay for an atomic write.
  if (atomic_load_explicit(&structure->references, memory_order_acquire) > 1 &&
      atomic_fetch_sub_explicit(&structure->references, 1, memory_order_acq_rel) > 1)
    return;
  free_outside_lanes(structure);
  g_free(structure);
}

static void free_element(void *structure) {
  structure_free(structure);
}

GPtrArray *structure_array_new(void) {
  return g_ptr_array_new_with_free_func(free_element);
}

const Vocabulary *structure_vocabulary(const Structure *structure) {
  return structure->layout->vocabulary;
}

size_t structure_node_count(const Structure *structure) {
  return structure->node_count;
}

static Kleene get_bit(const Structure *structure, size_t row, size_t node) {
  const Lane *must = structure_half(structure, node / LANE_NODES, PLANE_MUST) + row;
  size_t bit = node % LANE_NODES;
  return (Kleene)((must[0] >> bit & 1) + (must[structure->half] >> bit & 1));
}

static void set_bits(Structure *structure, size_t predicate, size_t row, size_t block, Lane bits,
                     Kleene value) {
  for (Plane plane = PLANE_MUST; plane <= PLANE_MAY; plane++) {
    Lane *lane = structure_half(structure, block, plane) + row;
    Lane old = *lane;
    bool member = plane == PLANE_MUST ? value == KLEENE_TRUE : value != KLEENE_FALSE;
    *lane = member ? old | bits : old & ~bits;
    structure_note(structure, predicate, plane, *lane > old, *lane < old);
  }
}

static size_t arity_of(const Structure *structure, size_t predicate) {
  return structure->layout->slots[predicate].arity;
}

// The row of a tuple that is not empty.
static inline size_t tuple_row(const Structure *structure, size_t predicate, const size_t *tuple,
                               size_t arity) {
  g_assert(arity == arity_of(structure, predicate));
  for (size_t i = 0; i < arity; i++)
    g_assert(tuple[i] < structure->node_count);
  size_t first = arity > 2 ? structure_matrix_row(structure, predicate, tuple)
                           : structure_first_row(structure, predicate);
  return arity == 1 ? first : first + tuple[arity - 2];
}

static inline Kleene get_tuple(const Structure *structure, size_t predicate, const size_t *tuple,
                               size_t arity) {
  return get_bit(structure, tuple_row(structure, predicate, tuple, arity), tuple[arity - 1]);
}

static inline void set_tuple(Structure *structure, size_t predicate, const size_t *tuple,
                             size_t arity, Kleene value) {
  size_t last = tuple[arity - 1];
  set_bits(structure, predicate, tuple_row(structure, predicate, tuple, arity), last / LANE_NODES,
           lane_bit(last), value);
}

Kleene structure_get0(const Structure *structure, size_t predicate) {
  g_assert(arity_of(structure, predicate) == 0);
  return get_bit(structure, structure_first_row(structure, predicate), 0);
}

Kleene structure_get1(const Structure *structure, size_t predicate, size_t node) {
  return get_tuple(structure, predicate, &node, 1);
}

Kleene structure_get2(const Structure *structure, size_t predicate, size_t from, size_t to) {
  return get_tuple(structure, predicate, (size_t[]){from, to}, 2);
}

Kleene structure_get(const Structure *structure, size_t predicate, const size_t *tuple) {
  size_t arity = arity_of(structure, predicate);
  return arity ? get_tuple(structure, predicate, tuple, arity)
               : structure_get0(structure, predicate);
}

void structure_set0(Structure *structure, size_t predicate, Kleene value) {
  g_assert(arity_of(structure, predicate) == 0);
  for (size_t block = 0; block < structure->blocks; block++)
    set_bits(structure, predicate, structure_first_row(structure, predicate), block, FULL_LANE,
             value);
}

void structure_set1(Structure *structure, size_t predicate, size_t node, Kleene value) {
  set_tuple(structure, predicate, &node, 1, value);
}

void structure_set2(Structure *structure, size_t predicate, size_t from, size_t to, Kleene value) {
  set_tuple(structure, predicate, (size_t[]){from, to}, 2, value);
}

void structure_set(Structure *structure, size_t predicate, const size_t *tuple, Kleene value) {
  size_t arity = arity_of(structure, predicate);
  if (arity)
    set_tuple(structure, predicate, tuple, arity, value);
  else
    structure_set0(structure, predicate, value);
}

void structure_clear(Structure *structure, size_t predicate) {
  size_t first = structure_first_row(structure, predicate);
  size_t rows = row_count(arity_of(structure, predicate), structure->node_count);
  for (size_t block = 0; block < structure->blocks; block++)
    for (size_t row = first; row < first + rows; row++)
      if (structure_half(structure, block, PLANE_MAY)[row])
        set_bits(structure, predicate, row, block, FULL_LANE, KLEENE_FALSE);
}

bool structure_is_clear(const Structure *structure, size_t predicate) {
  size_t first = structure_first_row(structure, predicate);
  size_t rows = row_count(arity_of(structure, predicate), structure->node_count);
  for (size_t block = 0; block < structure->blocks; block++)
    for (size_t row = first; row < first + rows; row++)
      if (structure_half(structure, block, PLANE_MAY)[row])
        return false;
  return true;
}

static inline void list_row(const Structure *structure, size_t row, size_t *tuple, size_t arity,
                            TupleVisitor *visit, void *data) {
  for (size_t block = 0; block < structure->blocks; block++) {
    const Lane *must = structure_half(structure, block, PLANE_MUST) + row;
    for (unsigned nodes = must[structure->half]; nodes; nodes &= nodes - 1) {
      size_t bit = bits_first(nodes);
      tuple[arity - 1] = LANE_NODES * block + bit;
      visit(tuple, *must >> bit & 1 ? KLEENE_TRUE : KLEENE_HALF, data);
    }
  }
}

static void list_matrices(const Structure *structure, size_t predicate, size_t arity,
                          TupleVisitor *visit, void *data) {
  size_t *tuple = g_newa(size_t, arity);
  memset(tuple, 0, arity * sizeof(size_t));
  do {
    size_t first = structure_matrix_row(structure, predicate, tuple);
    for (size_t node = 0; node < structure->node_count; node++) {
      tuple[arity - 2] = node;
      list_row(structure, first + node, tuple, arity, visit, data);
    }
  } while (tuple_next(tuple, arity - 2, structure->node_count));
}

void structure_list_tuples(const Structure *structure, size_t predicate, TupleVisitor *visit,
                           void *data) {
  size_t arity = arity_of(structure, predicate);
  size_t node = 0;
  if (arity == 1)
    list_row(structure, structure_first_row(structure, predicate), &node, 1, visit, data);
  else if (arity > 1 && structure->node_count > 0)
    list_matrices(structure, predicate, arity, visit, data);
  else if (arity == 0 && structure_get0(structure, predicate) != KLEENE_FALSE)
    visit(NULL, structure_get0(structure, predicate), data);
}

bool structure_is_summary(const Structure *structure, size_t node) {
  return structure_get1(structure, PREDICATE_SM, node) != KLEENE_FALSE;
}

bool structure_equal(const Structure *a, const Structure *b) {
  return a->node_count == b->node_count &&
         memcmp(a->lanes, b->lanes, structure_lane_count(a) * sizeof(Lane)) == 0;
}

bool structure_covers(const Structure *general, const Structure *precise) {
  size_t vectors = general->half / VECTOR_LANES;
  Lanes excess = {0};
  for (size_t block = 0; block < general->blocks; block++) {
    const Lanes *wide = (const Lanes *)structure_half(general, block, PLANE_MUST);
    const Lanes *narrow = (const Lanes *)structure_half(precise, block, PLANE_MUST);
    for (size_t i = 0; i < vectors; i++)
      excess |= (wide[i] & ~narrow[i]) | (narrow[vectors + i] & ~wide[vectors + i]);
  }
  return !lanes_any(excess);
}

void structure_join_values(Structure *structure, const Structure *other) {
  size_t vectors = structure->half / VECTOR_LANES;
  for (size_t block = 0; block < structure->blocks; block++) {
    Lanes *into = (Lanes *)structure_half(structure, block, PLANE_MUST);
    const Lanes *from = (const Lanes *)structure_half(other, block, PLANE_MUST);
    for (size_t i = 0; i < vectors; i++) {
      into[i] &= from[i];
      into[vectors + i] |= from[vectors + i];
    }
  }
}

bool tuple_next(size_t *tuple, size_t arity, size_t node_count) {
  for (size_t i = arity; i-- > 0;) {
    if (++tuple[i] < node_count)
      return true;
    tuple[i] = 0;
  }
  return false;
}

typedef struct StructurePrinter {
  GString *out;
  size_t arity;
  const char *separator;
} StructurePrinter;

static void print_tuple(const size_t *tuple, Kleene value, void *data) {
  StructurePrinter *printer = data;
  for (size_t i = 0; i < printer->arity; i++)
    g_string_append_printf(printer->out, "%s%zu", i ? "->" : printer->separator, tuple[i]);
  if (printer->arity == 0)
    g_string_append(printer->out, kleene_name(value));
  else if (value == KLEENE_HALF)
    g_string_append(printer->out, ":1/2");
  printer->separator = ",";
}

static bool all_nodes_exist(const Structure *structure) {
  for (size_t node = 0; node < structure->node_count; node++)
    if (structure_get1(structure, PREDICATE_AC, node) != KLEENE_TRUE)
      return false;
  return true;
}

char *structure_to_string(const Structure *structure) {
  const Vocabulary *vocabulary = structure_vocabulary(structure);
  GString *out = g_string_new(NULL);
  g_string_printf(out, "%u node%s:", structure->node_count, structure->node_count == 1 ? "" : "s");
  for (size_t p = 0; p < vocabulary_count(vocabulary); p++) {
    const Predicate *predicate = vocabulary_at(vocabulary, p);
    if (p == PREDICATE_AC ? all_nodes_exist(structure) : structure_is_clear(structure, p))
      continue;
    g_string_append_printf(out, " %s=%s", predicate->name, predicate->arity ? "{" : "");
    structure_list_tuples(structure, p, print_tuple,
                          &(StructurePrinter){out, predicate->arity, ""});
    g_string_append(out, predicate->arity ? "}" : "");
  }
  return g_string_free(out, false);
}
