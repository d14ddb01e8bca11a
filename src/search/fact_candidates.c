// Lists the facts that a class might have, from its types alone.
#include "search/fact_candidates.h"

#include "search/places.h"

static void propose(GArray *facts, Fact fact) {
  g_array_append_val(facts, fact);
}

static bool is_link(const Field *field) {
  return field_node(field) && type_is_node(field->type) &&
         type_node(field->type) == field_node(field);
}

static bool is_ordered(const Field *field) {
  return field->type.kind == TYPE_DATA || field->type.kind == TYPE_INT;
}

// The facts about what lies along `link` and `second` from each root.
static void propose_from_roots(const Places *places, const Field *link, const Field *second,
                               GArray *facts) {
  for (size_t r = 0; r < places->roots->len; r++) {
    Fact fact = {.root = g_array_index(places->roots, Path, r), .link = link, .second = second};
    if (!type_equal(path_type(&fact.root), link->type))
      continue;
    for (size_t o = 0; o < places->roots->len; o++) {
      fact.other = g_array_index(places->roots, Path, o);
      fact.kind = FACT_LAST;
      fact.offset = 0;
      if (!second && o != r && type_equal(path_type(&fact.other), link->type))
        propose(facts, fact);
      fact.kind = FACT_COUNT;
      for (; path_type(&fact.other).kind == TYPE_INT && fact.offset <= 1; fact.offset++)
        propose(facts, fact);
    }
  }
}

static void propose_orders(const Places *places, const Field *link, const Field *value,
                           GArray *facts) {
  propose(facts, (Fact){FACT_ASCENDING, .link = link, .value = value});
  propose(facts, (Fact){FACT_DESCENDING, .link = link, .value = value});
  for (size_t i = 0; i < places->fields->len; i++) {
    const Field *second = places->fields->pdata[i];
    if (second == link || field_node(second) != field_node(link) || !is_link(second))
      continue;
    for (size_t r = 0; r < places->roots->len; r++) {
      Path root = g_array_index(places->roots, Path, r);
      if (type_equal(path_type(&root), link->type))
        propose(facts,
                (Fact){FACT_SEARCH_TREE, root, .link = link, .second = second, .value = value});
    }
  }
}

static void propose_for_link(const Places *places, const Field *link, GArray *facts) {
  propose(facts, (Fact){FACT_ACYCLIC, .link = link});
  propose(facts, (Fact){FACT_UNSHARED, .link = link});
  propose_from_roots(places, link, NULL, facts);
  for (size_t i = 0; i < places->fields->len; i++) {
    const Field *field = places->fields->pdata[i];
    if (field_node(field) != field_node(link) || field == link)
      continue;
    if (is_ordered(field))
      propose_orders(places, link, field, facts);
    if (is_link(field))
      propose(facts, (Fact){FACT_INVERSE, .link = link, .second = field});
    if (is_link(field) && field->slot > link->slot) {
      propose(facts, (Fact){FACT_ACYCLIC, .link = link, .second = field});
      propose(facts, (Fact){FACT_UNSHARED, .link = link, .second = field});
      propose_from_roots(places, link, field, facts);
    }
  }
}

GArray *fact_candidates_new(const Record *class) {
  g_autoptr(Places) places = places_new(class);
  GArray *facts = g_array_new(FALSE, FALSE, sizeof(Fact));
  for (size_t i = 0; i < places->fields->len; i++)
    if (is_link(places->fields->pdata[i]))
      propose_for_link(places, places->fields->pdata[i], facts);
  for (size_t r = 0; r < places->roots->len; r++)
    for (size_t o = r + 1; o < places->roots->len; o++) {
      Fact fact = {FACT_NULL_TOGETHER, .root = g_array_index(places->roots, Path, r),
                   .other = g_array_index(places->roots, Path, o)};
      if (type_is_node(path_type(&fact.root)) && type_is_node(path_type(&fact.other)))
        propose(facts, fact);
    }
  return facts;
}
