// Finds the tuples that focus has to decide, by a depth-first search through the assignments that
// make the literals of a disjunct true.
#include "engine/focus_scan.h"

#include "logic/planes.h"

typedef struct Scan {
  const Structure *structure;
  const FocusLiteral *last; // the search goes no deeper
  FocusTuples *tuples;      // collects the open tuples of `last`; NULL to stop at any open tuple
  size_t assignment[FOCUS_MOST_LITERALS * FOCUS_MOST_ARGUMENTS];
} Scan;

void focus_tuples_init(FocusTuples *tuples) {
  tuples->items = tuples->few;
  tuples->count = 0;
  tuples->capacity = G_N_ELEMENTS(tuples->few);
}

void focus_tuples_clear(FocusTuples *tuples) {
  if (tuples->items != tuples->few)
    g_free(tuples->items);
}

void focus_tuples_push(FocusTuples *tuples, FocusTuple tuple) {
  if (tuples->count == tuples->capacity) {
    tuples->capacity *= 4;
    FocusTuple *items = g_new(FocusTuple, tuples->capacity);
    memcpy(items, tuples->items, tuples->count * sizeof(FocusTuple));
    focus_tuples_clear(tuples);
    tuples->items = items;
  }
  tuples->items[tuples->count++] = tuple;
}

static bool has_maybe_active_node(const Structure *structure, const FocusTuple *tuple,
                                  size_t arity) {
  for (size_t i = 0; i < arity; i++)
    if (structure_get1(structure, PREDICATE_AC, tuple->nodes[i]) == KLEENE_HALF)
      return true;
  return false;
}

static FocusTuple current_tuple(const Scan *scan, const FocusLiteral *literal) {
  FocusTuple tuple = {{0}};
  for (size_t i = 0; i < literal->predicate->arity; i++)
    tuple.nodes[i] = scan->assignment[literal->slot[i]];
  return tuple;
}

// Each search returns true to stop.
static inline bool search(Scan *scan, const FocusLiteral *literal);

static bool search_tuple_by_tuple(Scan *scan, const FocusLiteral *literal) {
  size_t arity = literal->predicate->arity;
  size_t node_count = structure_node_count(scan->structure);
  size_t *fresh = scan->assignment + literal->first_new;
  size_t fresh_count = literal->end_new - literal->first_new;
  if (fresh_count > 0 && node_count == 0)
    return false;
  for (size_t i = 0; i < fresh_count; i++)
    fresh[i] = 0;

  bool descend = literal != scan->last;
  do {
    FocusTuple tuple = current_tuple(scan, literal);
    Kleene value = structure_get(scan->structure, literal->predicate->index, tuple.nodes);
    bool open = value == KLEENE_HALF || (literal->settles_activity && value == literal->wanted &&
                                         has_maybe_active_node(scan->structure, &tuple, arity));
    if (open && !scan->tuples)
      return true;
    if (open && literal == scan->last)
      focus_tuples_push(scan->tuples, tuple);
    if (descend && value == literal->wanted) {
      if (search(scan, literal + 1))
        return true;
      descend = literal->feeds_later; // otherwise one witness is as good as another
    }
  } while (tuple_next(fresh, fresh_count, node_count));
  return false;
}

// The nodes that are in the plane as values of the literal's one new variable.
static Lane candidates(const Scan *scan, const FocusLiteral *literal, Plane plane) {
  const Structure *structure = scan->structure;
  const Lane *rows = structure_half(structure, 0, plane) +
                     structure_first_row(structure, literal->predicate->index);
  if (literal->predicate->arity == 1)
    return rows[0];
  size_t bound = scan->assignment[literal->slot[1 - literal->lone_new]];
  if (literal->lone_new == 1)
    return rows[bound];
  Lane column = 0;
  for (size_t node = 0; node < structure->node_count; node++)
    column |= (rows[node] >> bound & 1) << node;
  return column;
}

// The same search, for the usual literal in a structure whose rows are single lanes.
static bool search_by_lane(Scan *scan, const FocusLiteral *literal) {
  Lane must = candidates(scan, literal, PLANE_MUST), may = candidates(scan, literal, PLANE_MAY);
  if (!scan->tuples && must != may)
    return true;
  size_t *node = &scan->assignment[literal->first_new];
  if (literal == scan->last) {
    for (Lane open = may & ~must; open != 0; open &= open - 1) {
      *node = bits_first(open);
      FocusTuple tuple = current_tuple(scan, literal);
      focus_tuples_push(scan->tuples, tuple);
    }
    return false;
  }
  Lane holds =
      literal->wanted == KLEENE_TRUE ? must : lane_of_nodes(scan->structure->node_count, 0) & ~may;
  for (; holds != 0; holds = literal->feeds_later ? holds & (holds - 1) : 0) {
    *node = bits_first(holds);
    if (search(scan, literal + 1))
      return true;
  }
  return false;
}

static inline bool search(Scan *scan, const FocusLiteral *literal) {
  return literal->lone_new != NO_POSITION && scan->structure->blocks == 1
             ? search_by_lane(scan, literal)
             : search_tuple_by_tuple(scan, literal);
}

static bool scan_up_to(const FocusDisjunct *disjunct, size_t last, const Structure *structure,
                       FocusTuples *tuples) {
  Scan scan; // the assignment is large, and each slot is written before it is read
  scan.structure = structure;
  scan.last = &disjunct->literals[last];
  scan.tuples = tuples;
  return search(&scan, disjunct->literals);
}

bool focus_scan_any(const FocusDisjunct *disjunct, const Structure *structure) {
  return scan_up_to(disjunct, disjunct->count - 1, structure, NULL);
}

void focus_scan_literal(const FocusDisjunct *disjunct, size_t literal, const Structure *structure,
                        FocusTuples *tuples) {
  scan_up_to(disjunct, literal, structure, tuples);
}
