// Tests facts on a concrete object.
#include "run/facts.h"

typedef struct ObjectView {
  const Heap *heap;
  Value object;
  GArray *cells;    // Value: all that the object reaches
  uint32_t *counts; // scratch, by reference
  Value *stack;     // scratch, with room for every cell
} ObjectView;

// Null where the node lacks the field, or the field is NULL.
static Value follow(const ObjectView *view, Value node, const Field *field) {
  bool has_it = node != 0 && field && cell_has_field(heap_cell(view->heap, node), field);
  return has_it ? heap_get(view->heap, node, field) : 0;
}

static Value cell_at(const ObjectView *view, size_t index) {
  return g_array_index(view->cells, Value, index);
}

static void clear_counts(const ObjectView *view) {
  for (size_t i = 0; i < view->cells->len; i++)
    view->counts[cell_at(view, i)] = 0;
}

// Counts the edges into each node, and returns the highest count.
static size_t count_edges(const ObjectView *view, const Field *const links[2]) {
  size_t highest = 0;
  clear_counts(view);
  for (size_t i = 0; i < view->cells->len; i++)
    for (size_t l = 0; l < 2; l++) {
      Value target = follow(view, cell_at(view, i), links[l]);
      size_t count = target != 0 ? ++view->counts[target] : 0;
      highest = MAX(highest, count);
    }
  return highest;
}

// Without a cycle, removing nodes that no edge enters removes them all.
static bool is_acyclic(const ObjectView *view, const Field *const links[2]) {
  size_t height = 0;
  size_t removed = 0;
  count_edges(view, links);
  for (size_t i = 0; i < view->cells->len; i++)
    if (view->counts[cell_at(view, i)] == 0)
      view->stack[height++] = cell_at(view, i);
  for (; height > 0; removed++) {
    Value node = view->stack[--height];
    for (size_t l = 0; l < 2; l++) {
      Value target = follow(view, node, links[l]);
      if (target != 0 && --view->counts[target] == 0)
        view->stack[height++] = target;
    }
  }
  return removed == view->cells->len;
}

static Value count_nodes(const ObjectView *view, Value root, const Field *const links[2]) {
  size_t count = 0;
  clear_counts(view);
  if (root != 0)
    view->counts[view->stack[count++] = root] = 1;
  for (size_t i = 0; i < count; i++)
    for (size_t l = 0; l < 2; l++) {
      Value target = follow(view, view->stack[i], links[l]);
      if (target != 0 && view->counts[target]++ == 0)
        view->stack[count++] = target;
    }
  return (Value)count;
}

// In a ring, the last node is the one before the first.
static bool is_last(const ObjectView *view, Value first, Value last, const Field *link) {
  Value node = first;
  for (size_t steps = 0; steps < view->cells->len; steps++) {
    Value next = follow(view, node, link);
    if (next == 0 || next == first)
      return node == last;
    node = next;
  }
  return false;
}

static bool in_order(const ObjectView *view, Value lower, Value upper, const Field *field) {
  Value a = follow(view, lower, field);
  Value b = follow(view, upper, field);
  bool is_missing = lower == 0 || upper == 0 || (field->type.kind == TYPE_DATA && (!a || !b));
  return is_missing || a <= b;
}

static bool is_search_tree(const ObjectView *view, Value node, const Fact *fact) {
  size_t height = 0;
  Value previous = 0;
  clear_counts(view);
  while (node != 0 || height > 0) {
    for (; node != 0; node = follow(view, node, fact->link)) {
      if (view->counts[node]++ > 0)
        return false;
      view->stack[height++] = node;
    }
    node = view->stack[--height];
    if (!in_order(view, previous, node, fact->value))
      return false;
    previous = node;
    node = follow(view, node, fact->second);
  }
  return true;
}

static bool holds_on_each_edge(const ObjectView *view, const Fact *fact) {
  for (size_t i = 0; i < view->cells->len; i++) {
    Value node = cell_at(view, i);
    Value next = follow(view, node, fact->link);
    if (next == 0)
      continue;
    if (fact->kind == FACT_INVERSE     ? follow(view, next, fact->second) != node
        : fact->kind == FACT_ASCENDING ? !in_order(view, node, next, fact->value)
                                       : !in_order(view, next, node, fact->value))
      return false;
  }
  return true;
}

static bool holds(const ObjectView *view, const Fact *fact) {
  const Field *const links[2] = {fact->link, fact->second};
  Value root = heap_follow(view->heap, view->object, &fact->root);
  Value other = heap_follow(view->heap, view->object, &fact->other);
  switch (fact->kind) {
  case FACT_ACYCLIC:
    return is_acyclic(view, links);
  case FACT_UNSHARED:
    return count_edges(view, links) <= 1;
  case FACT_LAST:
    return root == 0 || is_last(view, root, other, fact->link);
  case FACT_NULL_TOGETHER:
    return (root == 0) == (other == 0);
  case FACT_SEARCH_TREE:
    return is_search_tree(view, root, fact);
  case FACT_COUNT:
    return count_nodes(view, root, links) - fact->offset == other;
  default:
    return holds_on_each_edge(view, fact);
  }
}

size_t facts_first_broken(const GArray *facts, size_t start, const Heap *heap, Value object) {
  g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Value));
  heap_reach(heap, object, cells);
  g_autofree uint32_t *counts = g_new(uint32_t, heap->length);
  g_autofree Value *stack = g_new(Value, cells->len);
  ObjectView view = {heap, object, cells, counts, stack};
  for (size_t i = start; i < facts->len; i++)
    if (!holds(&view, &g_array_index(facts, Fact, i)))
      return i;
  return NO_INDEX;
}

void fact_format(const Fact *fact, GString *out) {
  g_autoptr(GString) root = g_string_new(NULL);
  g_autoptr(GString) other = g_string_new(NULL);
  g_autoptr(GString) links = g_string_new(fact->link ? fact->link->name : "");
  path_format(&fact->root, root);
  path_format(&fact->other, other);
  if (fact->second)
    g_string_append_printf(links, " and %s", fact->second->name);
  switch (fact->kind) {
  case FACT_ACYCLIC:
    g_string_append_printf(out, "there is no cycle along %s", links->str);
    break;
  case FACT_UNSHARED:
    g_string_append_printf(out, "no node is shared along %s", links->str);
    break;
  case FACT_LAST:
    g_string_append_printf(out, "%s is the last node from %s along %s", other->str, root->str,
                           links->str);
    break;
  case FACT_NULL_TOGETHER:
    g_string_append_printf(out, "%s and %s are null together", root->str, other->str);
    break;
  case FACT_INVERSE:
    g_string_append_printf(out, "%s inverts %s", fact->second->name, fact->link->name);
    break;
  case FACT_ASCENDING:
  case FACT_DESCENDING:
    g_string_append_printf(out, "%s %s along %s", fact->value->name,
                           fact->kind == FACT_ASCENDING ? "ascends" : "descends", links->str);
    break;
  case FACT_SEARCH_TREE:
    g_string_append_printf(out, "the tree at %s along %s is sorted by %s", root->str, links->str,
                           fact->value->name);
    break;
  case FACT_COUNT:
    g_string_append_printf(out, "%s counts the nodes %s %s along %s", other->str,
                           fact->offset ? "after" : "from", root->str, links->str);
    break;
  case FACT_TOTAL:
    g_string_append_printf(out, "%s never faults or runs for ever", fact->method->name);
    break;
  }
}
