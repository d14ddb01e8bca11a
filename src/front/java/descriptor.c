#include "front/java/descriptor.h"

#include <string.h>

enum { MAX_DIMENSIONS = 255, MAX_PARAMETERS = 255 };

static const struct {
  char letter;
  const char *name;
  const char *box;
} PRIMITIVES[] = {
    {'Z', "boolean", "java/lang/Boolean"}, {'B', "byte", "java/lang/Byte"},
    {'C', "char", "java/lang/Character"},  {'S', "short", "java/lang/Short"},
    {'I', "int", "java/lang/Integer"},     {'J', "long", "java/lang/Long"},
    {'F', "float", "java/lang/Float"},     {'D', "double", "java/lang/Double"},
};

static size_t primitive_index(char letter) {
  size_t i = 0;
  while (i < G_N_ELEMENTS(PRIMITIVES) && PRIMITIVES[i].letter != letter)
    i++;
  return i;
}

// A name has no dot, so it cannot lead out of a folder of classes.
static size_t name_length(const char *name) {
  return *name == '/' ? 0 : strcspn(name, ".;[");
}

const char *descriptor_skip(const char *type) {
  const size_t dimensions = strspn(type, "[");
  type += dimensions;
  if (dimensions > MAX_DIMENSIONS)
    return NULL;
  if (*type != 'L')
    return primitive_index(*type) < G_N_ELEMENTS(PRIMITIVES) ? type + 1 : NULL;
  const size_t length = name_length(type + 1);
  return length > 0 && type[1 + length] == ';' ? type + length + 2 : NULL;
}

bool descriptor_is_of_field(const char *text) {
  const char *end = descriptor_skip(text);
  return end && *end == '\0';
}

bool descriptor_is_of_method(const char *text) {
  if (*text++ != '(')
    return false;
  for (size_t count = 0; text && *text != ')'; count++)
    text = count < MAX_PARAMETERS ? descriptor_skip(text) : NULL;
  return text && (g_str_equal(text, ")V") || descriptor_is_of_field(text + 1));
}

bool class_name_is_valid(const char *name) {
  return *name == '[' ? descriptor_is_of_field(name)
                      : *name != '\0' && name[name_length(name)] == '\0';
}

const char *descriptor_result(const char *descriptor) {
  const char *at = descriptor + 1;
  while (*at != ')')
    at = descriptor_skip(at);
  return at + 1;
}

bool descriptor_names(const char *type, const char *class) {
  return *type == 'L' && g_str_has_prefix(type + 1, class) && type[1 + strlen(class)] == ';';
}

char *descriptor_class(const char *type) {
  const size_t length = (size_t)(descriptor_skip(type) - type);
  return *type == 'L' ? g_strndup(type + 1, length - 2) : g_strndup(type, length);
}

char *descriptor_of_class(const char *class) {
  return *class == '[' ? g_strdup(class) : g_strconcat("L", class, ";", NULL);
}

char *descriptor_spell(const char *type) {
  if (*type == '[') {
    g_autofree char *component = descriptor_spell(type + 1);
    return g_strconcat(component, "[]", NULL);
  }
  if (*type == 'L')
    return g_strdelimit(descriptor_class(type), "/$", '.');
  return g_strdup(*type == 'V' ? "void" : PRIMITIVES[primitive_index(*type)].name);
}

const char *descriptor_box_class(char primitive) {
  return PRIMITIVES[primitive_index(primitive)].box;
}

char descriptor_unboxed(const char *type) {
  for (size_t i = 0; i < G_N_ELEMENTS(PRIMITIVES); i++)
    if (descriptor_names(type, PRIMITIVES[i].box))
      return PRIMITIVES[i].letter;
  return 0;
}
