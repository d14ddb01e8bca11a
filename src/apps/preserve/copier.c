// Copies of declarations, with their types translated.
#include "apps/preserve/copier.h"

#include "base/each.h"

bool copier_is_internal(const Copier *copier, const Record *type) {
  FOR_EACH_VALUE (const CreatedClass, instance, copier->inside->instances)
    if (instance_fits(*instance, type))
      return true;
  return false;
}

const Record *copier_only_class(const Copier *copier, const Record *type) {
  const Record *only = NULL;
  FOR_EACH_VALUE (const CreatedClass, instance, copier->inside->instances)
    if (instance_fits(*instance, type)) {
      if (only && only != instance->class)
        return NULL;
      only = instance->class;
    }
  return only;
}

bool copier_all_extend(const Copier *copier, const Record *type, const Record *base) {
  FOR_EACH_VALUE (const CreatedClass, instance, copier->inside->instances)
    if (instance_fits(*instance, type) && !class_extends(instance->class, base))
      return false;
  return true;
}

bool copier_makes_node(const Copier *copier, const Record *class) {
  return g_ptr_array_find(copier->node_classes, class, NULL);
}

// An object is followed by name unless a node, or an object of its own class, can hold it. Without
// inheritance, nothing is lost if it is a node instead.
static void find_node_classes(Copier *copier) {
  guint known = 0;
  do {
    known = copier->node_classes->len;
    FOR_EACH (const Field, field, copier->inside->revision->program->fields) {
      const Record *held =
          type_is_object(field->type) ? copier_only_class(copier, type_object(field->type)) : NULL;
      if (held && held != copier->unit && !held->base && copier_only_class(copier, held) == held &&
          !copier_makes_node(copier, held) &&
          (field_node(field) || field->owner == held || copier_makes_node(copier, field->owner)))
        g_ptr_array_add(copier->node_classes, (gpointer)held);
    }
  } while (known < copier->node_classes->len);
}

Copier *copier_new(const ReachableClasses *inside, const Record *unit, Program *program,
                   Obstacle *obstacle) {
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
  FOR_EACH (const Function, method, methods)
    g_ptr_array_add(copies, copier_method(copier, method));
}

// `original` is a node, or a class that becomes one.
static const Record *copy_as_node(Copier *copier, const Record *original) {
  Record *copy = g_hash_table_lookup(copier->copies, original);
  if (copy)
    return copy;
  copy = program_add_record(copier->program, original->name, original->location);
  copy->is_node = true;
  g_hash_table_insert(copier->copies, (gpointer)original, copy);
  const Record *declarer = original->is_node ? original->owner : original;
  Record *owner = copier_class(copier, declarer);
  copy->owner = owner;
  if (copier_makes_node(copier, declarer))
    g_ptr_array_add(owner->nested, copy);
  copy_fields(copier, original->fields, copy->fields);
  return copy;
}

const Record *copier_record(Copier *copier, const Record *record) {
  return record->is_node || copier_makes_node(copier, record) ? copy_as_node(copier, record)
                                                              : copier_class(copier, record);
}

Record *copier_class(Copier *copier, const Record *class) {
  if (copier_makes_node(copier, class))
    return copier_class(copier, copier->unit);
  Record *copy = g_hash_table_lookup(copier->copies, class);
  if (copy)
    return copy;
  copy = program_add_class(copier->program, class->name, class->location);
  copy->end = class->end;
  g_hash_table_insert(copier->copies, (gpointer) class, copy);
  copy->base = class->base ? copier_class(copier, class->base) : NULL;
  FOR_EACH (const Record, node, class->nested)
    g_ptr_array_add(copy->nested, (gpointer)copy_as_node(copier, node));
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
  copy->record = copier_record(copier, field->record);
  return copy;
}

const Field *copier_add_field(Copier *copier, const char *name, Type type, Location location) {
  return program_add_field(copier->program, copier_class(copier, copier->unit), name, type,
                           location);
}

// An object from outside can be assigned to a variable of a superclass, so that must be data too.
static Type opaque_type(Copier *copier, const Record *class, Location use) {
  for (const Record *base = class->base; base; base = base->base)
    if (copier_is_internal(copier, base))
      obstacle_set(copier->obstacle, use, "a %s may be one of its own objects or one from outside",
                   base->name);
  return (Type){.kind = TYPE_DATA};
}

Type copier_type(Copier *copier, Type type, Location use) {
  if (type_is_node(type))
    return type_reference_to(copy_as_node(copier, type.record));
  if (!type_is_object(type))
    return type;
  if (type_is_array(type))
    obstacle_set(copier->obstacle, use, "the prover does not model an array");
  if (!copier_is_internal(copier, type_object(type)))
    return opaque_type(copier, type_object(type), use);
  const Record *class = copier_all_extend(copier, type_object(type), type_object(type))
                            ? type_object(type)
                            : copier_only_class(copier, type_object(type));
  if (!class) {
    obstacle_set(copier->obstacle, use, "a %s may be of the old class or of the new",
                 type_object(type)->name);
    class = type_object(type);
  }
  return type_reference_to(copier_record(copier, class));
}

// In the method of a node, the caller's `this` stays local 0, and the node is a first parameter.
Function *copier_method(Copier *copier, const Function *method) {
  Function *copy = g_hash_table_lookup(copier->copies, method);
  if (copy)
    return copy;
  const size_t shift = copier_makes_node(copier, method->owner);
  copy = add_copy(copier, method, copier->program->functions, sizeof(Function));
  *copy = (Function){.name = method->name,
                     .visibility = VISIBILITY_PRIVATE,
                     .is_constructor = method->is_constructor && !shift,
                     .slot = shift ? NO_INDEX : method->slot,
                     .parameter_count = method->parameter_count + shift,
                     .locals = g_new0(Local, method->local_count + shift),
                     .local_count = method->local_count + shift,
                     .location = method->location,
                     .end = method->end};
  copy->owner = copier_class(copier, method->owner);
  copy->locals[0] = (Local){.name = "this", .type = type_reference_to(copy->owner)};
  if (shift)
    copy->locals[1] =
        (Local){.name = "self", .type = type_reference_to(copier_record(copier, method->owner))};
  copy->result = copier_type(copier, method->result, method->location);
  for (size_t i = 1; i < method->local_count; i++)
    copy->locals[i + shift] =
        (Local){.name = method->locals[i].name,
                .type = copier_type(copier, method->locals[i].type, method->location)};
  return copy;
}
