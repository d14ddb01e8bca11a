#include "prove/context.h"

#include <string.h>

Context *context_new(GArray *bindings) {
  Context *context = g_new0(Context, 1);
  context->activations = g_array_new(false, false, sizeof(Activation));
  context->bindings =
      bindings ? g_array_copy(bindings) : g_array_new(false, false, sizeof(StaticBinding));
  return context;
}

Context *context_copy(const Context *context) {
  Context *copy = g_new(Context, 1);
  *copy = *context;
  copy->activations = g_array_copy(context->activations);
  copy->bindings = g_array_copy(context->bindings);
  return copy;
}

void context_free(Context *context) {
  g_array_unref(context->activations);
  g_array_unref(context->bindings);
  g_free(context);
}

// The structs have no padding, and the bindings are sorted, so their bytes can be compared.
GBytes *context_key(const Context *context) {
  const int64_t head[] = {context->activations->len, (int64_t)context->created, context->resuming,
                          context->thrown};
  GByteArray *key = g_byte_array_new();
  g_byte_array_append(key, (const guint8 *)head, sizeof head);
  g_byte_array_append(key, (const guint8 *)context->activations->data,
                      context->activations->len * sizeof(Activation));
  if (context->bindings->len)
    g_byte_array_append(key, (const guint8 *)context->bindings->data,
                        context->bindings->len * sizeof(StaticBinding));
  return g_byte_array_free_to_bytes(key);
}

Activation *context_top(const Context *context) {
  return &g_array_index(context->activations, Activation, context->activations->len - 1);
}

void context_push(Context *context, const Function *method, size_t site) {
  const Activation activation = {method, 0, site};
  g_array_append_val(context->activations, activation);
}

void context_pop(Context *context) {
  const Function *method = context_top(context)->method;
  for (guint i = context->bindings->len; i-- > 0;)
    if (g_array_index(context->bindings, StaticBinding, i).owner == method)
      g_array_remove_index(context->bindings, i);
  g_array_set_size(context->activations, context->activations->len - 1);
}

StaticBinding bindings_find(const GArray *bindings, const void *owner, size_t key) {
  FOR_EACH_VALUE (const StaticBinding, binding, bindings)
    if (binding->owner == owner && binding->key == key)
      return *binding;
  return (StaticBinding){owner, key, NULL, 0};
}

static gint compare_places(gconstpointer left, gconstpointer right) {
  const StaticBinding *a = left;
  const StaticBinding *b = right;
  if (a->owner != b->owner)
    return (uintptr_t)a->owner < (uintptr_t)b->owner ? -1 : 1;
  return (a->key > b->key) - (a->key < b->key);
}

void context_bind(Context *context, StaticBinding binding) {
  for (guint i = context->bindings->len; i-- > 0;)
    if (compare_places(&g_array_index(context->bindings, StaticBinding, i), &binding) == 0)
      g_array_remove_index(context->bindings, i);
  if (binding.entity || binding.exception) {
    g_array_append_val(context->bindings, binding);
    g_array_sort(context->bindings, compare_places);
  }
}

// No activation is left, so every owner is an entity.
GArray *context_lasting_bindings(const Context *context) {
  g_assert(context->activations->len == 0);
  GArray *lasting = g_array_new(false, false, sizeof(StaticBinding));
  FOR_EACH_VALUE (const StaticBinding, binding, context->bindings)
    if (((const Entity *)binding->owner)->holder != NO_INDEX)
      g_array_append_vals(lasting, binding, 1);
  return lasting;
}

bool bindings_equal(const GArray *a, const GArray *b) {
  return a->len == b->len &&
         (!a->len || memcmp(a->data, b->data, a->len * sizeof(StaticBinding)) == 0);
}
