// Writes a proved invariant as %relation lines. Every line is true of every reachable pair; what
// the syntax cannot say is left out, and is found again when the lines are checked.
#include "base/each.h"
#include "smt/integer/induction.h"

enum { TRIMMING_QUERIES = 1500 };

static const char *const SIDE_NAMES[] = {[SIDE_SUPER] = "super.", [SIDE_SUB] = "sub."};

static bool follows(IntegerInduction *induction, const Quantity *known, const Quantity *fact) {
  Quantities *pool = induction->pool;
  return decider_is_possible(induction->decider,
                             quantity_and(pool, known, quantity_not(pool, fact))) == ANSWER_NO;
}

// The facts of the region, without those that the others and the declared lines imply.
static GPtrArray *independent_facts(IntegerInduction *induction, const ObjectLayout *layout,
                                    const StateRegion *region) {
  GPtrArray *facts = region_facts(induction, layout, region);
  const Quantity *given =
      quantity_and(induction->pool, layout->declared, region_key(induction, layout, region));
  for (size_t i = facts->len; i-- > 0;) {
    const Quantity *known = given;
    FOR_EACH (const Quantity, other, facts)
      if (other != facts->pdata[i])
        known = quantity_and(induction->pool, known, other);
    if (follows(induction, known, facts->pdata[i]))
      g_ptr_array_remove_index(facts, i);
  }
  return facts;
}

static bool equates_fields(const Quantity *fact) {
  return fact->kind == QUANTITY_OPERATION && fact->op == OPERATOR_EQUAL &&
         fact->parts[0]->kind == QUANTITY_VARIABLE && fact->parts[1]->kind == QUANTITY_VARIABLE;
}

static void drop_implied_guesses(IntegerInduction *induction, ObjectLayout *layout) {
  FOR_EACH (StateRegion, region, layout->regions) {
    g_autoptr(GPtrArray) facts = independent_facts(induction, layout, region);
    for (size_t i = region->guesses->len; i-- > 0;)
      if (!g_ptr_array_find(facts, region->guesses->pdata[i], NULL))
        g_ptr_array_remove_index(region->guesses, i);
  }
  layout_refresh(induction, layout);
}

// Takes the guesses out of every region, and puts them back if the proof needs them.
static void try_without(IntegerInduction *induction, ObjectLayout *layout,
                        const GPtrArray *guesses) {
  g_autoptr(GPtrArray) saved = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  FOR_EACH (StateRegion, region, layout->regions) {
    g_ptr_array_add(saved, region->guesses);
    const GPtrArray *before = region->guesses;
    region->guesses = g_ptr_array_new();
    FOR_EACH (Quantity, guess, before)
      if (!g_ptr_array_find((GPtrArray *)guesses, guess, NULL))
        g_ptr_array_add(region->guesses, guess);
  }
  layout_refresh(induction, layout);
  if (induction_holds(induction))
    return;
  for (size_t i = 0; i < saved->len; i++) {
    StateRegion *region = layout->regions->pdata[i];
    GPtrArray *without = region->guesses;
    region->guesses = saved->pdata[i];
    saved->pdata[i] = without;
  }
  layout_refresh(induction, layout);
}

static GPtrArray *dispensable_guesses(const ObjectLayout *layout) {
  GPtrArray *guesses = g_ptr_array_new();
  FOR_EACH (const StateRegion, region, layout->regions)
    FOR_EACH (Quantity, guess, region->guesses)
      if (!equates_fields(guess) && !g_ptr_array_find(guesses, guess, NULL))
        g_ptr_array_add(guesses, guess);
  return guesses;
}

// All at once first, since guesses may be needed only by each other.
static void drop_needless_guesses(IntegerInduction *induction, ObjectLayout *layout,
                                  size_t last_query) {
  g_autoptr(GPtrArray) all = dispensable_guesses(layout);
  if (all->len > 1)
    try_without(induction, layout, all);
  g_autoptr(GPtrArray) left = dispensable_guesses(layout);
  for (size_t i = left->len; i-- > 0 && decider_queries(induction->decider) < last_query;) {
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_add(one, left->pdata[i]);
    try_without(induction, layout, one);
  }
}

// The invariant as conditions that all hold: what every region says, what each says besides, and
// that some region applies.
static GPtrArray *conditions_of(IntegerInduction *induction, const ObjectLayout *layout) {
  Quantities *pool = induction->pool;
  GPtrArray *conditions = g_ptr_array_new();
  const Quantity *known = layout->declared, *some = quantity_truth(pool, false);
  const Quantity *invariant = quantity_and(pool, layout->declared, layout->formula);
  for (int common = true; common >= false; common--)
    FOR_EACH (const StateRegion, region, layout->regions) {
      const Quantity *key = region_key(induction, layout, region);
      g_autoptr(GPtrArray) facts = region_facts(induction, layout, region);
      FOR_EACH (const Quantity, fact, facts) {
        const Quantity *line = common ? fact : quantity_implies(pool, key, fact);
        if ((common && !follows(induction, invariant, line)) || follows(induction, known, line))
          continue;
        g_ptr_array_add(conditions, (gpointer)line);
        known = quantity_and(pool, known, line);
      }
      some = common ? quantity_or(pool, some, key) : some;
    }
  if (!follows(induction, known, some))
    g_ptr_array_add(conditions, (gpointer)some);
  return conditions;
}

static GPtrArray *lines_of(IntegerInduction *induction, const ObjectLayout *layout) {
  GPtrArray *names[SIDE_COUNT];
  for (size_t side = 0; side < SIDE_COUNT; side++) {
    const ObjectGraph *graph = layout->graph[side];
    const Record *claimed = induction->problem->interface->classes[side];
    names[side] = induction_keep(induction, g_ptr_array_new_with_free_func(g_free));
    for (size_t i = 0; i < graph->names->len; i++) {
      const char *name = graph->classes->pdata[0] == claimed ? graph->names->pdata[i] : NULL;
      g_ptr_array_add(names[side], name ? g_strconcat(SIDE_NAMES[side], name, NULL) : NULL);
    }
  }
  GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) conditions = conditions_of(induction, layout);
  FOR_EACH (const Quantity, condition, conditions) {
    char *line = quantity_text(condition, (const GPtrArray *const *)names);
    if (line)
      g_ptr_array_add(lines, line);
  }
  return lines;
}

static bool has_text(const GPtrArray *texts, const char *text) {
  return g_ptr_array_find_with_equal_func((GPtrArray *)texts, text, g_str_equal, NULL);
}

// The null tests that set the layout apart from some other.
static char *guard_of(const IntegerInduction *induction, const ObjectLayout *layout) {
  GString *guard = g_string_new(NULL);
  for (size_t side = 0; side < SIDE_COUNT; side++)
    FOR_EACH (const char, test, layout->graph[side]->nulls) {
      bool is_common = true;
      FOR_EACH (const ObjectLayout, other, induction->layouts)
        is_common &= other->regions->len == 0 || has_text(other->graph[side]->nulls, test);
      if (!is_common)
        g_string_append_printf(guard, "%s%s%s", guard->len ? " && " : "", SIDE_NAMES[side], test);
    }
  return g_string_free(guard, false);
}

// Whether each inhabited layout with this guard has the line; with a NULL guard, each at all.
static bool all_have(const IntegerInduction *induction, const GPtrArray *lines,
                     const GPtrArray *guards, const char *guard, const char *line) {
  for (size_t i = 0; i < lines->len; i++) {
    const ObjectLayout *layout = induction->layouts->pdata[i];
    if (layout->regions->len > 0 && (!guard || g_str_equal(guard, guards->pdata[i])) &&
        !has_text(lines->pdata[i], line))
      return false;
  }
  return true;
}

void induction_describe(IntegerInduction *induction) {
  size_t last_query = decider_queries(induction->decider) + TRIMMING_QUERIES;
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  g_autoptr(GPtrArray) guards = g_ptr_array_new_with_free_func(g_free);
  FOR_EACH (ObjectLayout, layout, induction->layouts) {
    drop_implied_guesses(induction, layout);
    drop_needless_guesses(induction, layout, last_query);
    g_ptr_array_add(lines, lines_of(induction, layout));
    g_ptr_array_add(guards, guard_of(induction, layout));
  }
  for (size_t i = 0; i < lines->len; i++) {
    const GPtrArray *own = lines->pdata[i];
    const char *guard = guards->pdata[i];
    FOR_EACH (const char, line, own) {
      g_autofree char *text = NULL;
      if (all_have(induction, lines, guards, NULL, line))
        text = g_strdup(line);
      else if (*guard && all_have(induction, lines, guards, guard, line))
        text = g_strdup_printf("!(%s) || (%s)", guard, line);
      if (text && !has_text(induction->proof->relation, text))
        g_ptr_array_add(induction->proof->relation, g_steal_pointer(&text));
    }
  }
}
