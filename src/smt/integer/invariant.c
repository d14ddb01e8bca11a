// The invariant of one layout. It starts as false, and each state that Z3 finds outside it makes
// it weaker, as in Reps, Sagiv and Yorsh's symbolic abstraction. That ends, since each step adds
// one of finitely many regions, or takes an equation or a guess from one.
#include "base/each.h"
#include "smt/integer/induction.h"

static void region_free(StateRegion *region) {
  g_ptr_array_unref(region->equations);
  g_ptr_array_unref(region->guesses);
  g_free(region);
}

ObjectLayout *layout_new(IntegerInduction *induction, const SymbolicPair *pair) {
  ObjectLayout *layout = g_new(ObjectLayout, 1);
  *layout = (ObjectLayout){.integers = induction_keep(induction, g_ptr_array_new()),
                           .hints = induction_keep(induction, g_ptr_array_new()),
                           .tests = induction_keep(induction, g_ptr_array_new()),
                           .regions = g_ptr_array_new_with_free_func((GDestroyNotify)region_free),
                           .declared = quantity_truth(induction->pool, true)};
  SymbolicPair own = *pair;
  for (size_t side = 0; side < SIDE_COUNT; side++) {
    layout->graph[side] = pair->graph[side];
    layout->variables[side] = own.values[side] =
        induction_keep(induction, object_graph_variables(pair->graph[side], induction->pool, side));
    FOR_EACH (Quantity, variable, layout->variables[side])
      if (variable->type == TYPE_INT)
        g_ptr_array_add(layout->integers, variable);
  }
  g_autoptr(GArray) lines = declared_obligations(induction, &own);
  FOR_EACH_VALUE (const ProofObligation, line, lines)
    layout->declared = quantity_and(induction->pool, layout->declared, line->holds);
  return layout;
}

void layout_free(ObjectLayout *layout) {
  g_ptr_array_unref(layout->regions);
  g_free(layout);
}

ObjectLayout *layout_find(const IntegerInduction *induction, const SymbolicPair *pair) {
  FOR_EACH (ObjectLayout, layout, induction->layouts)
    if (layout->graph[SIDE_SUPER] == pair->graph[SIDE_SUPER] &&
        layout->graph[SIDE_SUB] == pair->graph[SIDE_SUB])
      return layout;
  return NULL;
}

static const Quantity *said_of(IntegerInduction *induction, const Quantity *fact,
                               const SymbolicPair *pair) {
  return quantity_substitute(induction->pool, fact, (const GPtrArray *const *)pair->values);
}

const Quantity *layout_admits(IntegerInduction *induction, const ObjectLayout *layout,
                              const SymbolicPair *pair) {
  g_assert(layout);
  return said_of(induction, quantity_and(induction->pool, layout->declared, layout->formula), pair);
}

const Quantity *region_key(IntegerInduction *induction, const ObjectLayout *layout,
                           const StateRegion *region) {
  Quantities *pool = induction->pool;
  const Quantity *key = quantity_truth(pool, true);
  for (size_t i = 0; i < layout->splitters->len; i++) {
    const Quantity *splitter = layout->splitters->pdata[i];
    key = quantity_and(pool, key, region->key >> i & 1 ? splitter : quantity_not(pool, splitter));
  }
  return key;
}

GPtrArray *region_facts(IntegerInduction *induction, const ObjectLayout *layout,
                        const StateRegion *region) {
  GPtrArray *facts = g_ptr_array_new();
  FOR_EACH (const int64_t, equation, region->equations)
    g_ptr_array_add(facts,
                    (gpointer)equation_quantity(induction->pool, equation, layout->integers));
  g_ptr_array_extend(facts, region->guesses, NULL, NULL);
  return facts;
}

void layout_refresh(IntegerInduction *induction, ObjectLayout *layout) {
  layout->formula = quantity_truth(induction->pool, false);
  FOR_EACH (const StateRegion, region, layout->regions) {
    const Quantity *all = region_key(induction, layout, region);
    g_autoptr(GPtrArray) facts = region_facts(induction, layout, region);
    FOR_EACH (const Quantity, fact, facts)
      all = quantity_and(induction->pool, all, fact);
    layout->formula = quantity_or(induction->pool, layout->formula, all);
  }
  layout->version++;
}

void layout_reset(IntegerInduction *induction, ObjectLayout *layout) {
  layout->splitters = induction_keep(induction, guesses_splitters(induction, layout));
  g_ptr_array_set_size(layout->regions, 0);
  layout_refresh(induction, layout);
}

static bool is_witnessed(IntegerInduction *induction, const Quantity *fact,
                         const SymbolicPair *pair) {
  int64_t value = 0;
  return decider_value(induction->decider, said_of(induction, fact, pair), &value) && value;
}

static StateRegion *find_region(const ObjectLayout *layout, uint64_t key) {
  FOR_EACH (StateRegion, region, layout->regions)
    if (region->key == key)
      return region;
  return NULL;
}

bool layout_widen(IntegerInduction *induction, ObjectLayout *layout, const SymbolicPair *pair) {
  size_t count = layout->integers->len;
  g_autofree int64_t *point = g_new0(int64_t, count + 1);
  for (size_t i = 0; i < count; i++)
    if (!decider_value(induction->decider, said_of(induction, layout->integers->pdata[i], pair),
                       &point[i]))
      point[i] = INT64_MAX; // too large for any equation
  uint64_t key = 0;
  for (size_t i = 0; i < layout->splitters->len; i++)
    key |= (uint64_t)is_witnessed(induction, layout->splitters->pdata[i], pair) << i;

  StateRegion *region = find_region(layout, key);
  bool changed = !region || equations_admit(region->equations, point, count);
  if (!region) {
    region = g_new(StateRegion, 1);
    *region = (StateRegion){key, equations_new(point, count), guesses_list(induction, layout)};
    g_ptr_array_add(layout->regions, region);
  }
  for (size_t i = region->guesses->len; i-- > 0;)
    if (!is_witnessed(induction, region->guesses->pdata[i], pair)) {
      g_ptr_array_remove_index(region->guesses, i);
      changed = true;
    }
  layout_refresh(induction, layout);
  return changed;
}

bool layout_simplify(IntegerInduction *induction, ObjectLayout *layout) {
  bool changed = false;
  FOR_EACH (StateRegion, region, layout->regions)
    for (size_t i = region->guesses->len; i-- > 0;)
      if (!((const Quantity *)region->guesses->pdata[i])->is_linear) {
        g_ptr_array_remove_index(region->guesses, i);
        changed = true;
      }
  layout_refresh(induction, layout);
  return changed;
}
