// Adds, copies, removes, reorders and merges the nodes of a structure.
//
// A node is a column of bits in every plane and a row in every binary plane. Columns are moved by
// shifting whole vectors of lanes. Predicates with more than two arguments are rare, and are
// treated tuple by tuple.
#include "logic/planes.h"

// Columns that come from the same block and travel the same distance move together.
typedef struct NodeMove {
  size_t block;
  Lane columns;
  int left; // at most one of the two shifts is not 0
  int right;
} NodeMove;

// Finds the moves that fill one block from up to 16 origins, and returns their number.
static size_t plan_moves(const size_t *origins, size_t count, NodeMove *moves) {
  size_t planned = 0;
  for (size_t to = 0; to < count; to++) {
    if (origins[to] == NO_NODE)
      continue;
    int distance = (int)to - (int)(origins[to] % LANE_NODES);
    NodeMove move = {origins[to] / LANE_NODES, 0, MAX(distance, 0), MAX(-distance, 0)};
    size_t i = 0;
    while (i < planned &&
           (moves[i].block != move.block || moves[i].left - moves[i].right != distance))
      i++;
    if (i == planned)
      moves[planned++] = move;
    moves[i].columns |= lane_bit(origins[to]);
  }
  return planned;
}

// Makes the moves on the first `rows` rows of one half.
static void move_columns(const Structure *source, Plane plane, const NodeMove *moves, size_t count,
                         size_t rows, Lane *out) {
  memset(out, 0, rows * sizeof(Lane));
  for (const NodeMove *move = moves; move < moves + count; move++) {
    const Lanes *from = (const Lanes *)structure_half(source, move->block, plane);
    NodeMove held = *move;
    for (size_t i = 0; i < rows / VECTOR_LANES; i++)
      ((Lanes *)out)[i] |= (from[i] & held.columns) << held.left >> held.right;
  }
}

static void select_wide(Structure *result, const Structure *source, size_t predicate,
                        const size_t *origins) {
  size_t arity = source->layout->slots[predicate].arity;
  g_autofree size_t *tuple = g_new0(size_t, 2 * arity);
  size_t *origin = tuple + arity;
  do {
    bool exists = true;
    for (size_t i = 0; i < arity; i++) {
      origin[i] = origins[tuple[i]];
      exists = exists && origin[i] != NO_NODE;
    }
    if (exists)
      structure_set(result, predicate, tuple, structure_get(source, predicate, origin));
  } while (tuple_next(tuple, arity, result->node_count));
}

// Fills half a block from rows whose columns are already in place.
static void select_rows(const Structure *result, const Structure *source, const Lane *moved,
                        const size_t *origins, Lane *out) {
  const Layout *layout = source->layout;
  size_t old_height = source->blocks * LANE_NODES;
  size_t new_height = result->blocks * LANE_NODES;
  memcpy(out, moved, layout->unary_count * sizeof(Lane));
  for (size_t node = 0; node < result->node_count; node++) {
    if (origins[node] == NO_NODE)
      continue;
    const Lane *from = moved + layout->single_rows + origins[node];
    Lane *to = out + layout->single_rows + node;
    for (size_t matrix = 0; matrix < layout->binary_count; matrix++)
      to[matrix * new_height] = from[matrix * old_height];
  }
}

Structure *structure_select(const Structure *structure, const size_t *origins, size_t count) {
  const Layout *layout = structure->layout;
  Structure *result = structure_blank(layout, count);
  size_t rows = layout->single_rows + layout->binary_count * structure->blocks * LANE_NODES;
  Lane small[2048];
  g_autofree Lane *large = rows > G_N_ELEMENTS(small) ? g_new(Lane, rows) : NULL;
  Lane *moved = large ? large : small;
  for (size_t block = 0; block < result->blocks; block++) {
    NodeMove moves[LANE_NODES];
    size_t first = block * LANE_NODES;
    size_t planned = count ? plan_moves(origins + first, MIN(count - first, LANE_NODES), moves) : 0;
    for (Plane plane = PLANE_MUST; plane <= PLANE_MAY; plane++) {
      Lane *out = structure_half(result, block, plane);
      move_columns(structure, plane, moves, planned, rows, moved);
      select_rows(result, structure, moved, origins, out);
      memcpy(out + layout->unary_count, structure_half(structure, 0, plane) + layout->unary_count,
             layout->nullary_count * sizeof(Lane));
    }
  }
  for (size_t i = 0; i < layout->wide_count && count > 0; i++)
    select_wide(result, structure, layout->wide[i], origins);
  result->numbers = structure->numbers;
  for (size_t node = 0; layout->domain && node < count; node++)
    if (origins[node] != NO_NODE)
      structure_size_origins(result)[node] = structure_size_origins(structure)[origins[node]];
  memcpy(result->changes, structure->changes, layout->change_words * sizeof(uint64_t));
  return result;
}

// MUST keeps what both have, MAY what either has.
static void join_column(Structure *structure, size_t node, size_t other) {
  size_t vectors = structure->half / VECTOR_LANES;
  Lanes *into = (Lanes *)structure_half(structure, node / LANE_NODES, PLANE_MUST);
  const Lanes *from = (const Lanes *)structure_half(structure, other / LANE_NODES, PLANE_MUST);
  int to_bit = (int)(node % LANE_NODES);
  int from_bit = (int)(other % LANE_NODES);
  for (size_t i = 0; i < vectors; i++) {
    into[i] &= ~((~from[i] >> from_bit & 1) << to_bit);
    into[vectors + i] |= (from[vectors + i] >> from_bit & 1) << to_bit;
  }
}

static void join_row(Structure *structure, size_t node, size_t other) {
  const Layout *layout = structure->layout;
  for (size_t block = 0; block < structure->blocks; block++) {
    Lane *must = structure_half(structure, block, PLANE_MUST) + layout->single_rows;
    for (size_t matrix = 0; matrix < layout->binary_count; matrix++) {
      must[node] &= must[other];
      must[structure->half + node] |= must[structure->half + other];
      must += structure->blocks * LANE_NODES;
    }
  }
}

static void join_wide(Structure *structure, size_t predicate, size_t node, size_t other) {
  size_t arity = structure->layout->slots[predicate].arity;
  g_autofree size_t *tuple = g_new0(size_t, 2 * arity);
  size_t *image = tuple + arity;
  do {
    for (size_t i = 0; i < arity; i++)
      image[i] = tuple[i] == other ? node : tuple[i];
    structure_set(structure, predicate, image,
                  kleene_join(structure_get(structure, predicate, image),
                              structure_get(structure, predicate, tuple)));
  } while (tuple_next(tuple, arity, structure->node_count));
}

void structure_join_nodes(Structure *structure, size_t node, size_t other) {
  join_column(structure, node, other);
  join_row(structure, node, other);
  for (size_t i = 0; i < structure->layout->wide_count; i++)
    join_wide(structure, structure->layout->wide[i], node, other);
}

// Gives a node that has only zeros the values of another.
static void fill_node(Structure *structure, size_t node, size_t origin) {
  const Layout *layout = structure->layout;
  Lanes *into = (Lanes *)structure_half(structure, node / LANE_NODES, PLANE_MUST);
  const Lanes *from = (const Lanes *)structure_half(structure, origin / LANE_NODES, PLANE_MUST);
  int to_bit = (int)(node % LANE_NODES);
  int from_bit = (int)(origin % LANE_NODES);
  for (size_t i = 0, vectors = 2 * structure->half / VECTOR_LANES; i < vectors; i++)
    into[i] |= (from[i] >> from_bit & 1) << to_bit;
  if (layout->domain)
    structure_size_origins(structure)[node] = structure_size_origins(structure)[origin];
  size_t height = structure->blocks * LANE_NODES;
  for (size_t half = 0; half < 2 * structure->blocks; half++) {
    Lane *rows = structure->lanes + half * structure->half + layout->single_rows;
    for (size_t matrix = 0; matrix < layout->binary_count; matrix++)
      rows[matrix * height + node] = rows[matrix * height + origin];
  }
}

// Appends a node with the values of `origin`, or with zeros.
static size_t append_node(Structure *structure, size_t origin) {
  size_t node = structure->node_count;
  if (node < structure->blocks * LANE_NODES && structure->layout->wide_count == 0) {
    structure->node_count++;
    if (origin != NO_NODE)
      fill_node(structure, node, origin);
    return node;
  }
  g_autofree size_t *origins = g_new(size_t, node + 1);
  for (size_t i = 0; i < node; i++)
    origins[i] = i;
  origins[node] = origin;
  structure_take(structure, structure_select(structure, origins, node + 1));
  return node;
}

size_t structure_add_node(Structure *structure) {
  size_t node = append_node(structure, NO_NODE);
  structure_set1(structure, PREDICATE_AC, node, KLEENE_TRUE);
  return node;
}

size_t structure_copy_node(Structure *structure, size_t node) {
  g_assert(node < structure->node_count);
  bits_add(structure->changes, CHANGE_NODE_COPIED);
  return append_node(structure, node);
}

void structure_remove_node(Structure *structure, size_t node) {
  g_assert(node < structure->node_count);
  // To every formula, a node that is gone is like one whose ac is 0.
  structure_set1(structure, PREDICATE_AC, node, KLEENE_FALSE);
  size_t count = structure->node_count - 1;
  size_t *origins = g_newa(size_t, count + 1);
  for (size_t i = 0; i < count; i++)
    origins[i] = i < node ? i : i + 1;
  structure_take(structure, structure_select(structure, origins, count));
}
