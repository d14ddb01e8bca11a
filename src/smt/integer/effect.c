// Runs a call symbolically, and takes the client's objects out of each final heap.
#include "smt/integer/effect.h"

#include "base/each.h"

static bool is_plain_value(const IntegerInduction *induction, SymbolicHeap heap,
                           const Quantity *object) {
  return object_graphs_is_plain_value(induction->graphs, symbolic_heap_class(heap, object));
}

static CallEffect effect_of_path(IntegerInduction *induction, const EndedPath *ended,
                                 const Quantity *const *parties, size_t count) {
  CallEffect effect = {ended->kind, ended->condition, ended->value,    NO_INDEX,
                       {0},         ended->why,       ended->location, ended->in_callee};
  if (ended->kind != PATH_RETURNS && ended->kind != PATH_THROWS)
    return effect;
  g_assert(count < MAX_CALL_OBJECTS); // a returned object may be one more
  const Quantity *references[MAX_CALL_OBJECTS];
  memcpy(references, parties, count * sizeof *references);
  if (ended->value && ended->value->type == TYPE_REFERENCE) {
    effect.value = NULL;
    for (size_t p = 0; p < count; p++)
      if (references[p] == ended->value && !is_plain_value(induction, ended->heap, ended->value))
        effect.party = p;
    if (effect.party == NO_INDEX && !quantity_is(ended->value, 0))
      references[effect.party = count++] = ended->value;
  }
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  for (size_t p = 0; p < count; p++) {
    effect.objects.values[p] = induction_keep(induction, g_ptr_array_new());
    effect.objects.graph[p] = object_graphs_capture(induction->graphs, ended->heap, references[p],
                                                    taken, effect.objects.values[p], &effect.why);
    if (!effect.objects.graph[p])
      return (CallEffect){PATH_ABANDONED, ended->condition, NULL, NO_INDEX, {0},
                          effect.why,     ended->location,  false};
  }
  effect.objects.count = count;
  return effect;
}

static bool end_alike(const CallEffect *a, const CallEffect *b) {
  bool alike = a->kind == b->kind && a->party == b->party && a->objects.count == b->objects.count &&
               (a->kind == PATH_RETURNS || a->value == b->value);
  if (a->kind != PATH_RETURNS && a->kind != PATH_THROWS)
    alike &=
        a->why == b->why && a->in_callee == b->in_callee && a->location.line == b->location.line;
  for (size_t p = 0; alike && p < a->objects.count; p++)
    alike = a->objects.graph[p] == b->objects.graph[p];
  return alike;
}

// The two conditions exclude each other, so one of them can choose between the values.
static void merge(Quantities *pool, CallEffect *into, const CallEffect *from) {
  if (into->value)
    into->value = quantity_choose(pool, from->condition, from->value, into->value);
  for (size_t p = 0; p < into->objects.count; p++) {
    gpointer *values = into->objects.values[p]->pdata;
    for (size_t i = 0; i < into->objects.values[p]->len; i++)
      values[i] = (gpointer)quantity_choose(pool, from->condition,
                                            from->objects.values[p]->pdata[i], values[i]);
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

GArray *effects_of_call(IntegerInduction *induction, const Function *method,
                        const CallObjects *objects, const size_t *parties,
                        const Quantity *const *arguments) {
  Quantities *pool = induction->pool;
  g_auto(SymbolicHeap) heap = symbolic_heap_new();
  const Quantity *references[MAX_CALL_OBJECTS];
  for (size_t p = 0; p < objects->count; p++)
    references[p] = object_graph_build(objects->graph[p], pool, objects->values[p], heap);
  g_autofree const Quantity **locals = g_new(const Quantity *, method->parameter_count + 1);
  for (size_t i = 0; i <= method->parameter_count; i++)
    locals[i] = parties && parties[i] != NO_INDEX ? references[parties[i]] : arguments[i];

  g_autoptr(GArray) ended_paths = execute_symbolically(pool, heap, method, locals);
  GArray *effects = g_array_new(false, false, sizeof(CallEffect));
  FOR_EACH_VALUE (const EndedPath, ended, ended_paths) {
    CallEffect effect = effect_of_path(induction, ended, references, objects->count);
    add_effect(pool, effects, &effect);
  }
  // Some path is always taken.
  g_assert(effects->len > 0);
  if (effects->len == 1)
    g_array_index(effects, CallEffect, 0).condition = quantity_truth(pool, true);
  return effects;
}
