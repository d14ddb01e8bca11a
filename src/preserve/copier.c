// Copies of declarations, with their types translated.
#include "preserve/copier.h"

#include "base/each.h"

bool copier_is_internal(const Copier *copier, const Class *type) {
  FOR_EACH_VALUE (const Instance, instance, copier->inside->instances)
    if (instance_fits(*instance, type))
      return true;
  return false;
}

const Class *copier_only_class(const Copier *copier, const Class *type) {
  const Class *only = NULL;
  FOR_EACH_VALUE (const Instance, instance, copier->inside->instances)
    if (instance_fits(*instance, type)) {
      if (only && only != instance->class)
        return NULL;
      only = instance->class;
    }
  return only;
}

bool copier_all_extend(const Copier *copier, const Class *type, const Class *base) {
  FOR_EACH_VALUE (const Instance, instance, copier->inside->instances)
    if (instance_fits(*instance, type) && !class_extends(instance->class, base))
      return false;
  return true;
}

bool copier_makes_node(const Copier *copier, const Class *class) {
  return g_ptr_array_find(copier->node_classes, class, NULL);
}

// An object is followed by name unless a node, or an object of its own class, can hold it. Without
// inheritance, nothing is lost if it is a node instead.
static void find_node_classes(Copier *copier) {
  guint known = 0;
  do {
    known = copier->node_classes->len;
    FOR_EACH (const Field, field, copier->inside->revision->program->fields) {
      const Class *held =
          field->type.kind == TYPE_OBJECT ? copier_only_class(copier, field->type.object) : NULL;
      if (held && held != copier->unit && !held->base && copier_only_class(copier, held) == held &&
          !copier_makes_node(copier, held) &&
          (field->node || field->owner == held || copier_makes_node(copier, field->owner)))
        g_ptr_array_add(copier->node_classes, (gpointer)held);
    }
  } while (known < copier->node_classes->len);
}

Copier *copier_new(const Census *inside, const Class *unit, Program *program, Obstacle *obstacle) {
  Copier *copier = g_new(Copier, 1);
  *copier =
      (Copier){inside, unit, program, g_hash_table_new(NULL, NULL), g_ptr_array_new(), obstacle};
  find_node_classes(copier);
  return copier;
}

void copier_free(Copier *copier) {
  if (!copier)
    return;
  g_hash_table_unref(copier->copies);
  g_ptr_array_unref(copier->node_classes);
  g_free(copier);
}

// A copy is registered before it is filled in, since declarations refer to each other.
static gpointer add_copy(Copier *copier, gconstpointer original, GPtrArray *owner, size_t size) {
  gpointer copy = g_malloc0(size);
  g_hash_table_insert(copier->copies, (gpointer)original, copy);
  g_ptr_array_add(owner, copy);
  return copy;
}

static void copy_fields(Copier *copier, const GPtrArray *fields, GPtrArray *copies) {
  FOR_EACH (const Field, field, fields)
    g_ptr_array_add(copies, (gpointer)copier_field(copier, field));
}

static void copy_methods(Copier *copier, const GPtrArray *methods, GPtrArray *copies) {
  FOR_EACH (const Method, method, methods)
    g_ptr_array_add(copies, copier_method(copier, method));
}

// `original` is a Struct or a Class, and `shape` says what to make of it.
static const Struct *copy_as_struct(Copier *copier, gconstpointer original, Struct shape) {
  Struct *copy = g_hash_table_lookup(copier->copies, original);
  if (copy)
    return copy;
  copy = add_copy(copier, original, copier->program->structs, sizeof(Struct));
  *copy = (Struct){.name = shape.name, .fields = g_ptr_array_new(), .location = shape.location};
  Class *owner = copier_class(copier, shape.owner);
  copy->owner = owner;
  if (copier_makes_node(copier, shape.owner))
    g_ptr_array_add(owner->structs, copy);
  copy_fields(copier, shape.fields, copy->fields);
  return copy;
}

static const Struct *copy_node_class(Copier *copier, const Class *class) {
  return copy_as_struct(copier, class,
                        (Struct){class->name, class, class->fields, class->location});
}

Class *copier_class(Copier *copier, const Class *class) {
  if (copier_makes_node(copier, class))
    return copier_class(copier, copier->unit);
  Class *copy = g_hash_table_lookup(copier->copies, class);
  if (copy)
    return copy;
  copy = add_copy(copier, class, copier->program->classes, sizeof(Class));
  *copy = (Class){.name = class->name,
                  .structs = g_ptr_array_new(),
                  .fields = g_ptr_array_new(),
                  .methods = g_ptr_array_new(),
                  .constructors = g_ptr_array_new(),
                  .location = class->location,
                  .end = class->end};
  copy->base = class->base ? copier_class(copier, class->base) : NULL;
  FOR_EACH (const Struct, node, class->structs)
    g_ptr_array_add(copy->structs, (gpointer)copy_as_struct(copier, node, *node));
  copy_fields(copier, class->fields, copy->fields);
  copy_methods(copier, class->methods, copy->methods);
  copy_methods(copier, class->constructors, copy->constructors);
  return copy;
}

const Field *copier_field(Copier *copier, const Field *field) {
  Field *copy = g_hash_table_lookup(copier->copies, field);
  if (copy)
    return copy;
  copy = add_copy(copier, field, copier->program->fields, sizeof(Field));
  *copy = *field;
  copy->owner = copier_class(copier, field->owner);
  copy->type = copier_type(copier, field->type, field->location);
  if (field->node)
    copy->node = copy_as_struct(copier, field->node, *field->node);
  else if (copier_makes_node(copier, field->owner))
    copy->node = copy_node_class(copier, field->owner);
  return copy;
}

const Field *copier_add_field(Copier *copier, const char *name, Type type, Location location) {
  Class *class = copier_class(copier, copier->unit);
  Field *field = g_new(Field, 1);
  *field = (Field){name, type, class, .slot = class->fields->len, .location = location};
  g_ptr_array_add(copier->program->fields, field);
  g_ptr_array_add(class->fields, field);
  return field;
}

// An object from outside can be assigned to a variable of a superclass, so that must be data too.
static Type opaque_type(Copier *copier, const Class *class, Location use) {
  for (const Class *base = class->base; base; base = base->base)
    if (copier_is_internal(copier, base))
      obstacle_set(copier->obstacle, use, "a %s may be one of its own objects or one from outside",
                   base->name);
  return (Type){.kind = TYPE_DATA};
}

Type copier_type(Copier *copier, Type type, Location use) {
  if (type.kind == TYPE_NODE)
    return (Type){.kind = TYPE_NODE, .node = copy_as_struct(copier, type.node, *type.node)};
  if (type.kind != TYPE_OBJECT)
    return type;
  if (!copier_is_internal(copier, type.object))
    return opaque_type(copier, type.object, use);
  const Class *class = copier_all_extend(copier, type.object, type.object)
                           ? type.object
                           : copier_only_class(copier, type.object);
  if (!class) {
    obstacle_set(copier->obstacle, use, "a %s may be of the old class or of the new",
                 type.object->name);
    class = type.object;
  }
  if (copier_makes_node(copier, class))
    return (Type){.kind = TYPE_NODE, .node = copy_node_class(copier, class)};
  return (Type){.kind = TYPE_OBJECT, .object = copier_class(copier, class)};
}

// In the method of a node, the caller's `this` stays local 0, and the node is a first parameter.
Method *copier_method(Copier *copier, const Method *method) {
  Method *copy = g_hash_table_lookup(copier->copies, method);
  if (copy)
    return copy;
  const size_t shift = copier_makes_node(copier, method->owner);
  copy = add_copy(copier, method, copier->program->methods, sizeof(Method));
  *copy = (Method){.name = method->name,
                   .visibility = VISIBILITY_PRIVATE,
                   .is_constructor = method->is_constructor && !shift,
                   .slot = shift ? NO_INDEX : method->slot,
                   .parameter_count = method->parameter_count + shift,
                   .locals = g_new0(Local, method->local_count + shift),
                   .local_count = method->local_count + shift,
                   .location = method->location,
                   .end = method->end};
  copy->owner = copier_class(copier, method->owner);
  copy->locals[0] = (Local){"this", {.kind = TYPE_OBJECT, .object = copy->owner}};
  if (shift)
    copy->locals[1] = (Local){"self", {TYPE_NODE, copy_node_class(copier, method->owner), NULL}};
  copy->result = copier_type(copier, method->result, method->location);
  for (size_t i = 1; i < method->local_count; i++)
    copy->locals[i + shift] = (Local){
        method->locals[i].name, copier_type(copier, method->locals[i].type, method->location)};
  return copy;
}
