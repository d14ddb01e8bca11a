// Loops over the elements of GLib arrays.
#pragma once

#include <glib.h>

// Loops over a GPtrArray, skipping NULLs: FOR_EACH (const Slot, slot, model->slots) { ... }
// The array may grow meanwhile. `break` is not for this loop.
#define FOR_EACH(Type, name, array)                                                                \
  for (guint name##_index = 0; name##_index < (array)->len; name##_index++)                        \
    for (Type *name = (array)->pdata[name##_index]; name; name = NULL)

// The same for the elements of a GArray, by address.
#define FOR_EACH_VALUE(Type, name, array)                                                          \
  for (guint name##_index = 0; name##_index < (array)->len; name##_index++)                        \
    for (Type *name = &g_array_index(array, Type, name##_index); name; name = NULL)
