// Runs a call symbolically, and takes the client's objects out of each final depot.
#include "smt/integer/effect.h"

#include "base/each.h"

static bool is_plain_value(const IntegerInduction *induction, Depot depot, const Quantity *object) {
  return outlines_is_plain_value(induction->outlines, depot_class(depot, object));
}

static CallEffect effect_of_way(IntegerInduction *induction, const Way *way,
                                const Quantity *const *parties, size_t count) {
  CallEffect effect = {way->kind, way->condition, way->value,   NO_INDEX,
                       {0},       way->why,       way->location};
  if (way->kind != WAY_RETURNS && way->kind != WAY_THROWS)
    return effect;
  const Quantity *objects[MAX_PARTIES];
  memcpy(objects, parties, count * sizeof *objects);
  if (way->value && way->value->type == TYPE_REFERENCE) {
    effect.value = NULL;
    for (size_t p = 0; p < count; p++)
      if (objects[p] == way->value && !is_plain_value(induction, way->depot, way->value))
        effect.party = p;
    if (effect.party == NO_INDEX && !quantity_is(way->value, 0))
      objects[effect.party = count++] = way->value;
  }
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  for (size_t p = 0; p < count; p++) {
    effect.cast.values[p] = induction_keep(induction, g_ptr_array_new());
    effect.cast.outline[p] = outlines_capture(induction->outlines, way->depot, objects[p], taken,
                                              effect.cast.values[p], &effect.why);
    if (!effect.cast.outline[p])
      return (CallEffect){WAY_LOST, way->condition, NULL, NO_INDEX, {0}, effect.why, way->location};
  }
  effect.cast.count = count;
  return effect;
}

static bool end_alike(const CallEffect *a, const CallEffect *b) {
  bool alike = a->kind == b->kind && a->party == b->party && a->cast.count == b->cast.count &&
               (a->kind == WAY_RETURNS || a->value == b->value);
  if (a->kind != WAY_RETURNS && a->kind != WAY_THROWS)
    alike &= a->why == b->why && a->location.line == b->location.line;
  for (size_t p = 0; alike && p < a->cast.count; p++)
    alike = a->cast.outline[p] == b->cast.outline[p];
  return alike;
}

// The two conditions exclude each other, so one of them can choose between the values.
static void merge(Quantities *pool, CallEffect *into, const CallEffect *from) {
  if (into->value)
    into->value = quantity_choose(pool, from->condition, from->value, into->value);
  for (size_t p = 0; p < into->cast.count; p++) {
    gpointer *values = into->cast.values[p]->pdata;
    for (size_t i = 0; i < into->cast.values[p]->len; i++)
      values[i] = (gpointer)quantity_choose(pool, from->condition, from->cast.values[p]->pdata[i],
                                            values[i]);
  }
  into->condition = quantity_or(pool, into->condition, from->condition);
}

static void add_effect(Quantities *pool, GArray *effects, const CallEffect *effect) {
  FOR_EACH_VALUE (CallEffect, known, effects)
    if (end_alike(known, effect)) {
      merge(pool, known, effect);
      return;
    }
  g_array_append_vals(effects, effect, 1);
}

GArray *effects_of_call(IntegerInduction *induction, const Function *method, const Cast *cast,
                        const size_t *parties, const Quantity *const *arguments) {
  Quantities *pool = induction->pool;
  g_auto(Depot) depot = depot_new();
  const Quantity *objects[MAX_PARTIES];
  for (size_t p = 0; p < cast->count; p++)
    objects[p] = outline_build(cast->outline[p], pool, cast->values[p], depot);
  g_autofree const Quantity **locals = g_new(const Quantity *, method->parameter_count + 1);
  for (size_t i = 0; i <= method->parameter_count; i++)
    locals[i] = parties && parties[i] != NO_INDEX ? objects[parties[i]] : arguments[i];

  g_autoptr(GArray) ways = walk_method(pool, depot, method, locals);
  GArray *effects = g_array_new(false, false, sizeof(CallEffect));
  FOR_EACH_VALUE (const Way, way, ways) {
    CallEffect effect = effect_of_way(induction, way, objects, cast->count);
    add_effect(pool, effects, &effect);
  }
  // Some way is always taken.
  if (effects->len == 1)
    g_array_index(effects, CallEffect, 0).condition = quantity_truth(pool, true);
  return effects;
}
