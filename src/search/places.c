// Lists the roots and node fields of a class.
#include "search/places.h"

// Room for two more fields, through a sentinel; and a bound for classes that hold many objects.
enum { MAX_HOLDING_DEPTH = PATH_MAX_LENGTH - 4, MAX_ROOTS = 48 };

static void add_struct(Places *places, const Record *user, const Record *node) {
  for (size_t i = 0; i < node->fields->len; i++) {
    Field *field = node->fields->pdata[i];
    if (!class_sees(user, field) || g_ptr_array_find(places->fields, field, NULL))
      continue;
    g_ptr_array_add(places->fields, field);
    if (type_is_node(field->type))
      add_struct(places, user, type_node(field->type));
  }
}

// An object that holds one of its own class, directly or not, is a node in all but name.
static bool leads_back(const Path *path, const Record *held) {
  for (size_t i = 0; i < path->length; i++)
    if (class_extends(held, path->fields[i]->owner))
      return true;
  return false;
}

static void add_object(Places *places, const Record *class, Path path) {
  path.length++;
  for (size_t i = 0; i < class->fields->len && places->roots->len < MAX_ROOTS; i++) {
    Type type = (path.fields[path.length - 1] = class->fields->pdata[i])->type;
    if (path.fields[path.length - 1]->is_ghost || path.fields[path.length - 1]->is_per_call ||
        path.fields[path.length - 1]->leads_back || type.kind == TYPE_TEXT || type_is_array(type))
      continue;
    if (!type_is_object(type))
      g_array_append_val(places->roots, path);
    else if (path.length < MAX_HOLDING_DEPTH && !leads_back(&path, type_object(type)))
      add_object(places, type_object(type), path);
    if (type_is_node(type))
      add_struct(places, class, type_node(type));
  }
}

Places *places_new(const Record *class) {
  Places *places = g_new(Places, 1);
  places->roots = g_array_new(FALSE, FALSE, sizeof(Path));
  places->fields = g_ptr_array_new();
  add_object(places, class, (Path){0});
  return places;
}

void places_free(Places *places) {
  if (!places)
    return;
  g_array_unref(places->roots);
  g_ptr_array_unref(places->fields);
  g_free(places);
}
