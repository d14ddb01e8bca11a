// Keeps the sizes of nodes right while nodes are split and merged.
//
// One operation, reshape, does both. The cells of a heap fall into parts, one for each node. Each
// old size is the sum of the parts that it was split into, and each new size is the sum of the
// parts that are merged into it. Those equations are added, and all but the new sizes and the ints
// are projected away.
#include "numeric/domain.h"

#include "base/each.h"

// The cells of one node. It consists of words, to be an argument of an operation.
typedef struct HeapPart {
  int64_t source; // the old size that it is a part of, or NO_DIMENSION
  int64_t target; // the new one
  int64_t is_summary;
  int64_t least; // 1, or 0 if it may not exist
} HeapPart;

enum { PART_WORDS = sizeof(HeapPart) / sizeof(int64_t) };

static HeapPart part_of(const Structure *structure, size_t node) {
  Lane origin = structure_size_origins(structure)[node];
  return (HeapPart){origin ? FIRST_SIZE + origin - 1 : NO_DIMENSION, NO_DIMENSION,
                    structure_is_summary(structure, node),
                    structure_get1(structure, PREDICATE_AC, node) == KLEENE_TRUE};
}

static bool is_one_cell(HeapPart part) {
  return !part.is_summary && part.least == 1;
}

static Dimension size_dimension(const Structure *structure, size_t node) {
  return is_one_cell(part_of(structure, node)) ? NO_DIMENSION : FIRST_SIZE + node;
}

Affine numbers_size(const Structure *structure, size_t node) {
  Dimension size = size_dimension(structure, node);
  return size == NO_DIMENSION ? affine_constant(1) : affine_of(size);
}

// The size of part i is a temporary, and so is the new size that it is the first to go into.
static Affine part_size(const HeapPart *parts, size_t i) {
  return is_one_cell(parts[i]) ? affine_constant(1) : affine_of(FIRST_TEMPORARY + 2 * i);
}

// Equates a dimension with the sum of the parts that have the same source, or target, as the part
// `first`. False, with nothing done, if that has none or is not the first of them.
static bool add_sum(GArray *system, Dimension total, const HeapPart *parts, size_t count,
                    size_t first, bool by_target) {
  int64_t group = by_target ? parts[first].target : parts[first].source;
  Affine sum = {0};
  for (size_t i = 0; i < count && group != NO_DIMENSION; i++) {
    if ((by_target ? parts[i].target : parts[i].source) != group)
      continue;
    if (i < first)
      return false;
    sum = affine_add(sum, 1, part_size(parts, i));
  }
  if (group != NO_DIMENSION)
    linear_system_add(system, linear_equal(affine_of(total), sum));
  return group != NO_DIMENSION;
}

static void add_change(GArray *changes, Dimension from, Dimension to) {
  g_array_append_vals(changes, &(DimensionChange){from, to}, 1);
}

// Old sizes go, even those whose nodes are gone.
static Polyhedron *reshape(const Polyhedron *operand, const int64_t *words, size_t word_count) {
  const HeapPart *parts = (const HeapPart *)words;
  size_t count = word_count / PART_WORDS;
  g_autoptr(GArray) system = polyhedron_constraints(operand);
  g_autoptr(GArray) changes = g_array_new(false, false, sizeof(DimensionChange));
  for (size_t i = 0; i < count; i++) {
    Dimension merged = FIRST_TEMPORARY + 2 * i + 1;
    if (!is_one_cell(parts[i]))
      linear_system_add(system,
                        linear_at_least(part_size(parts, i), affine_constant(parts[i].least)));
    if (!is_one_cell(parts[i]) && !parts[i].is_summary)
      linear_system_add(system, linear_at_least(affine_constant(1), part_size(parts, i)));
    add_sum(system, parts[i].source, parts, count, i, false);
    if (add_sum(system, merged, parts, count, i, true))
      add_change(changes, merged, parts[i].target);
    add_change(changes, merged - 1, NO_DIMENSION);
  }
  FOR_EACH_VALUE (const Dimension, dimension, polyhedron_dimensions(operand))
    if (*dimension >= FIRST_SIZE)
      add_change(changes, *dimension, NO_DIMENSION);
  return polyhedron_new(system, (const DimensionChange *)(void *)changes->data, changes->len);
}

static bool is_target(const HeapPart *parts, size_t count, Dimension size) {
  for (size_t i = 0; i < count; i++)
    if (parts[i].target == size)
      return true;
  return false;
}

// A node into which nothing goes has no cells. A NULL map is the identity, and then the two
// structures may be one.
void numbers_carry(const Structure *from, const size_t *map, Structure *to) {
  if (!from->layout->domain)
    return;
  HeapPart *parts = g_newa(HeapPart, from->node_count + 1);
  size_t count = 0;
  for (size_t node = 0; node < from->node_count; node++) {
    parts[count] = part_of(from, node);
    parts[count].target = size_dimension(to, map ? map[node] : node);
    count += parts[count].source != NO_DIMENSION || parts[count].target != NO_DIMENSION;
  }
  to->numbers = domain_apply(from->layout->domain, reshape, stored_numbers(from),
                             (const int64_t *)parts, count * PART_WORDS);
  for (size_t node = 0; node < to->node_count; node++) {
    HeapPart part = part_of(to, node);
    structure_size_origins(to)[node] = is_one_cell(part) ? 0 : node + 1;
    if (part.least == 0 && !is_target(parts, count, FIRST_SIZE + node))
      numbers_assume(to, &(LinearConstraint){affine_of(FIRST_SIZE + node), true});
  }
}

void numbers_settle(Structure *structure) {
  numbers_carry(structure, NULL, structure);
}

void numbers_forget_sizes(Structure *structure) {
  memset(structure_size_origins(structure), 0, structure->node_count * sizeof(Lane));
  numbers_settle(structure);
}

// Reshape also rounds. That must not happen at every join, or it could undo widening for ever.
void numbers_align(const Structure *from, Structure *to) {
  to->numbers = from->numbers;
  for (size_t node = 0; node < to->node_count; node++) {
    structure_size_origins(to)[node] = structure_size_origins(from)[node];
    if (size_dimension(from, node) != size_dimension(to, node)) {
      numbers_carry(from, NULL, to);
      return;
    }
  }
}

bool numbers_are_empty(const Structure *structure) {
  return structure->numbers && polyhedron_is_empty(structure->numbers);
}

static bool numbers_fit(const Structure *precise, const Structure *general, const size_t *map) {
  g_autoptr(Structure) image = structure_copy(general);
  g_autoptr(Structure) settled = structure_copy(general);
  numbers_settle(settled);
  numbers_carry(precise, map, image);
  return numbers_contain(settled, image);
}

bool numbers_embed(const Structure *precise, const Structure *general) {
  return structure_embeds_if(precise, general, precise->layout->domain ? numbers_fit : NULL);
}

void numbers_include(Structure *whole, const Structure *part, size_t offset,
                     const Dimension *renamed) {
  if (!whole->layout->domain)
    return;
  g_autoptr(GArray) changes = g_array_new(false, false, sizeof(DimensionChange));
  for (Dimension x = 0; x < ints_count(structure_vocabulary(part)); x++)
    add_change(changes, x, renamed[x]);
  for (size_t node = 0; node < part->node_count; node++)
    add_change(changes, FIRST_SIZE + node, FIRST_SIZE + offset + node);
  g_autoptr(Structure) settled = structure_copy(part);
  numbers_settle(settled);
  g_autoptr(GArray) before = polyhedron_constraints(settled->numbers);
  g_autoptr(Polyhedron) moved =
      polyhedron_new(before, (const DimensionChange *)(void *)changes->data, changes->len);
  g_autoptr(GArray) after = polyhedron_constraints(moved);
  numbers_settle(whole);
  FOR_EACH_VALUE (const LinearConstraint, constraint, after)
    numbers_assume(whole, constraint);
}
