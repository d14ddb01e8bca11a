// The types of class files (JVMS 4.3), such as `I`, `[Ljava/lang/Object;` and `(IZ)V`.
//
// A type is given as a pointer to its first character, and may be followed by others.
#pragma once

#include <glib.h>
#include <stdbool.h>

bool descriptor_is_of_field(const char *text);
bool descriptor_is_of_method(const char *text);
// Such as java/util/Map$Entry, or the type of an array.
bool class_name_is_valid(const char *name);

// What follows the type, or NULL if none starts there.
const char *descriptor_skip(const char *type);

#define FOR_EACH_PARAMETER(name, descriptor)                                                       \
  for (const char *name = (descriptor) + 1; *name != ')'; name = descriptor_skip(name))

const char *descriptor_result(const char *descriptor);

static inline bool descriptor_is_reference(const char *type) {
  return *type == 'L' || *type == '[';
}

// Whether the type is that class.
bool descriptor_names(const char *type, const char *class);

// The caller frees each of these.
// The name of the class of a reference type.
char *descriptor_class(const char *type);
// The type of a class.
char *descriptor_of_class(const char *class);
// As in the source, such as `int[]` or `java.util.Map.Entry`.
char *descriptor_spell(const char *type);

// Of a primitive type, the class of its boxes, such as java/lang/Integer; and the other way round,
// where it is 0 for any other class.
const char *descriptor_box_class(char primitive);
char descriptor_unboxed(const char *type);
