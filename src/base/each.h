// Loops over the elements of GLib arrays. `break` and `continue` work as in any loop.
#pragma once

#include <glib.h>

// Loops over a GPtrArray, skipping NULLs: FOR_EACH (const Field, field, record->fields) { ... }
// The array may grow meanwhile. The position is `field_index`.
#define FOR_EACH(Type, name, array) FOR_EACH_AT(Type, name, array, (array)->pdata[name##_index])

// The same for the elements of a GArray, by address.
#define FOR_EACH_VALUE(Type, name, array)                                                          \
  FOR_EACH_AT(Type, name, array, &g_array_index(array, Type, name##_index))

// One `for` cannot declare two types, so an inner one declares the element, and runs once. A
// `break` skips its last clause, which leaves `name_inside` set and so ends the outer one too.
#define FOR_EACH_AT(Type, name, array, element)                                                    \
  for (guint name##_index = 0, name##_inside = 0; !name##_inside && name##_index < (array)->len;   \
       name##_index++)                                                                             \
    for (Type *name = (element); name && (name##_inside = 1); name = NULL, name##_inside = 0)
