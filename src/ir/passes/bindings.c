// An object's lifetime is kept like one more field, under the key NO_INDEX.
#include "ir/passes/bindings.h"

#include "base/each.h"

// Where the binding is, or would be.
static guint position(const StaticBindings *bindings, const StaticObject *owner, size_t key,
                      bool *found) {
  FOR_EACH_VALUE (const StaticBinding, binding, bindings)
    if ((uintptr_t)binding->owner > (uintptr_t)owner ||
        (binding->owner == owner && binding->key >= key)) {
      *found = binding->owner == owner && binding->key == key;
      return binding_index;
    }
  *found = false;
  return bindings->len;
}

StaticValue bindings_get(const StaticBindings *bindings, const StaticObject *owner, size_t key) {
  bool found = false;
  const guint at = position(bindings, owner, key, &found);
  return found ? g_array_index(bindings, StaticBinding, at).value : (StaticValue){0};
}

void bindings_set(StaticBindings *bindings, const StaticObject *owner, size_t key,
                  StaticValue value) {
  bool found = false;
  const guint at = position(bindings, owner, key, &found);
  if (found)
    g_array_remove_index(bindings, at);
  if (value.object || value.number)
    g_array_insert_vals(bindings, at, &(StaticBinding){owner, key, value}, 1);
}

Lifetime bindings_lifetime(const StaticBindings *bindings, const StaticObject *object) {
  return (Lifetime)bindings_get(bindings, object, NO_INDEX).number;
}

void bindings_set_lifetime(StaticBindings *bindings, const StaticObject *object,
                           Lifetime lifetime) {
  for (size_t slot = 0; slot < object->record->fields->len; slot++)
    bindings_set(bindings, object, slot, (StaticValue){0});
  bindings_set(bindings, object, NO_INDEX, (StaticValue){.number = lifetime});
}

void bindings_reach(const StaticBindings *bindings, GPtrArray *objects) {
  FOR_EACH (const StaticObject, owner, objects)
    FOR_EACH_VALUE (const StaticBinding, binding, bindings)
      if (binding->owner == owner && binding->value.object &&
          !g_ptr_array_find(objects, binding->value.object, NULL))
        g_ptr_array_add(objects, (gpointer)binding->value.object);
}
