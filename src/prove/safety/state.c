#include "prove/safety/state.h"

#include "base/each.h"

G_STATIC_ASSERT(sizeof(KnownBinding) == 24 && sizeof(KnownFrame) == 2 * sizeof(size_t));

KnownState *known_state_new(void) {
  KnownState *state = g_new0(KnownState, 1);
  state->frames = g_array_new(false, false, sizeof(KnownFrame));
  state->bindings = g_array_new(false, false, sizeof(KnownBinding));
  return state;
}

KnownState *known_state_copy(const KnownState *state) {
  KnownState *copy = g_new(KnownState, 1);
  *copy = *state;
  copy->frames = g_array_copy(state->frames);
  copy->bindings = g_array_copy(state->bindings);
  return copy;
}

void known_state_free(KnownState *state) {
  if (!state)
    return;
  g_array_unref(state->frames);
  g_array_unref(state->bindings);
  g_free(state);
}

static KnownBinding *binding_at(const KnownState *state, guint position) {
  return &g_array_index(state->bindings, KnownBinding, position);
}

static uint64_t rank(KnownName name) {
  return (uint64_t)name.scope << 32 | name.index;
}

// The position of the first binding that does not come before the name.
static guint lower_bound(const KnownState *state, KnownName name) {
  guint low = 0, high = state->bindings->len;
  while (low < high) {
    const guint middle = (low + high) / 2;
    if (rank(binding_at(state, middle)->name) < rank(name))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool binds(const KnownState *state, guint position, KnownName name) {
  return position < state->bindings->len && rank(binding_at(state, position)->name) == rank(name);
}

KnownValue state_get(const KnownState *state, KnownName name) {
  const guint position = lower_bound(state, name);
  return binds(state, position, name) ? binding_at(state, position)->value : known_constant(0);
}

void state_set(KnownState *state, KnownName name, KnownValue value) {
  const guint position = lower_bound(state, name);
  if (binds(state, position, name))
    binding_at(state, position)->value = value;
  else
    g_array_insert_vals(state->bindings, position, &(KnownBinding){name, value}, 1);
}

void state_clear_scope(KnownState *state, uint32_t scope) {
  const guint first = lower_bound(state, (KnownName){scope, 0});
  const guint end = lower_bound(state, (KnownName){scope + 1, 0});
  if (first < end)
    g_array_remove_range(state->bindings, first, end - first);
}

KnownValue state_evaluate(const KnownState *state, Operand operand) {
  if (operand.local != NO_INDEX)
    return state_get(state, state_local(state, operand.local));
  return operand.constant == VALUE_UNSET ? known_junk() : known_constant(operand.constant);
}

static bool is_held(const KnownState *state, KnownValueKind kind, size_t holder) {
  FOR_EACH_VALUE (const KnownBinding, binding, state->bindings)
    if (binding->value.kind == kind && binding->value.holder == holder)
      return true;
  return false;
}

size_t state_free_holder(const KnownState *state, KnownValueKind kind, size_t first) {
  while (is_held(state, kind, first))
    first++;
  return first;
}

GBytes *state_key(const KnownState *state) {
  GByteArray *key = g_byte_array_new();
  g_byte_array_append(key, (const guint8 *)&state->frames->len, sizeof state->frames->len);
  g_byte_array_append(key, (const guint8 *)state->frames->data,
                      state->frames->len * sizeof(KnownFrame));
  g_byte_array_append(key, (const guint8 *)state->bindings->data,
                      state->bindings->len * sizeof(KnownBinding));
  return g_byte_array_free_to_bytes(key);
}
