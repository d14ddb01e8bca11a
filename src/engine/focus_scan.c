// Finds the tuples that focus has to decide, by a depth-first search through the assignments that
// make the literals of a disjunct true.
#include "engine/focus_scan.h"

typedef struct Scan {
  const Structure *structure;
  const FocusLiteral *last; // the search goes no deeper
  GArray *tuples;           // collects the open tuples of `last`; NULL to stop at any open tuple
  size_t assignment[FOCUS_MOST_LITERALS * FOCUS_MOST_ARGUMENTS];
} Scan;

static bool has_maybe_active_node(const Structure *structure, const FocusTuple *tuple,
                                  size_t arity) {
  for (size_t i = 0; i < arity; i++)
    if (structure_get1(structure, PREDICATE_AC, tuple->nodes[i]) == KLEENE_HALF)
      return true;
  return false;
}

// Returns true to stop.
static bool search(Scan *scan, const FocusLiteral *literal) {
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
    FocusTuple tuple = {{0}};
    for (size_t i = 0; i < arity; i++)
      tuple.nodes[i] = scan->assignment[literal->slot[i]];
    Kleene value = structure_get(scan->structure, literal->predicate->index, tuple.nodes);
    bool open = value == KLEENE_HALF || (literal->settles_activity && value == literal->wanted &&
                                         has_maybe_active_node(scan->structure, &tuple, arity));
    if (open && !scan->tuples)
      return true;
    if (open && literal == scan->last)
      g_array_append_val(scan->tuples, tuple);
    if (descend && value == literal->wanted) {
      if (search(scan, literal + 1))
        return true;
      descend = literal->feeds_later; // otherwise one witness is as good as another
    }
  } while (tuple_next(fresh, fresh_count, node_count));
  return false;
}

static bool scan_up_to(const FocusDisjunct *disjunct, size_t last, const Structure *structure,
                       GArray *tuples) {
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
                        GArray *tuples) {
  scan_up_to(disjunct, literal, structure, tuples);
}
