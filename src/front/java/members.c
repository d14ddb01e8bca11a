// Finds the field or the method that a name stands for (JVMS 5.4.3).
#include "front/java/side.h"

#include "base/each.h"

// ---- Fields

static JavaField declared_field(JavaClass *class, const char *name, const char *descriptor) {
  const ClassMember *member =
      class->file ? members_find(class->file->fields, name, descriptor) : NULL;
  return (JavaField){member ? class : NULL, member};
}

// A class comes before its own interfaces, and those before its base.
JavaField class_resolve_field(JavaClass *class, const char *name, const char *descriptor) {
  JavaField found = {0};
  for (; class && !found.class; class = class->base) {
    found = declared_field(class, name, descriptor);
    FOR_EACH (JavaClass, interface, class->interfaces)
      if (!found.class && !(class->base && java_class_extends(class->base, interface)))
        found = declared_field(interface, name, descriptor);
  }
  return found;
}

const Global *side_statics(JavaSide *side, JavaClass *class) {
  if (class->statics)
    return class->statics;
  Program *program = side->program;
  const Location location = class->record->location;
  Record *record = program_add_record(program, class->record->name, location);
  record->owner = class->record;
  program_add_field(program, record, "initialized", JAVA_BOOLEAN, location);
  FOR_EACH_VALUE (const ClassMember, member, class->file->fields)
    if (member->flags & ACCESS_STATIC)
      g_hash_table_insert(class->fields, (gpointer)member,
                          program_add_field(program, record,
                                            program_name(program, "%s", member->name),
                                            side_type(side, member->descriptor), location));
  return class->statics = program_add_global(program, record->name, record, 1, location);
}

const Field *side_field(JavaSide *side, JavaField field) {
  if (field.member->flags & ACCESS_STATIC)
    side_statics(side, field.class);
  return g_hash_table_lookup(field.class->fields, field.member);
}

// ---- Methods

JavaMethod *side_add_method(JavaSide *side, JavaClass *class, ClassMember member,
                            WriteMethod *write) {
  JavaMethod *method = g_new(JavaMethod, 1);
  *method = (JavaMethod){class, class->file, member, write, NULL};
  g_ptr_array_add(side->owned, method);
  g_hash_table_insert(class->methods, g_strconcat(member.name, member.descriptor, NULL), method);
  return method;
}

// A model need not repeat the static methods of the JDK's class that work on it as they are.
JavaMethod *side_declared_method(JavaSide *side, JavaClass *class, const char *name,
                                 const char *descriptor) {
  g_autofree char *key = g_strconcat(name, descriptor, NULL);
  JavaMethod *method = g_hash_table_lookup(class->methods, key);
  const ClassFile *file = class->file;
  if (method || !file)
    return method;
  const ClassMember *member = members_find(file->methods, name, descriptor);
  if (!member && class->origin == ORIGIN_MODEL && *name != '<') {
    file = class_store_find(side->library->jdk, class->name, NULL);
    member = file ? members_find(file->methods, name, descriptor) : NULL;
    member = member && (member->flags & ACCESS_STATIC) ? member : NULL;
  }
  if (!member)
    return NULL;
  method = side_add_method(side, class, *member, write_bytecode);
  method->file = file;
  return method;
}

// A method is left out if another interface that extends its own has one too.
JavaMethod *side_interface_method(JavaSide *side, JavaClass *class, const char *name,
                                  const char *descriptor) {
  g_autoptr(GPtrArray) candidates = g_ptr_array_new();
  FOR_EACH (JavaClass, interface, class->interfaces) {
    JavaMethod *method = side_declared_method(side, interface, name, descriptor);
    if (method && !(method->member.flags & (ACCESS_PRIVATE | ACCESS_STATIC)))
      g_ptr_array_add(candidates, method);
  }
  JavaMethod *abstract = NULL, *concrete = NULL;
  size_t concrete_count = 0;
  FOR_EACH (JavaMethod, method, candidates) {
    bool is_overridden = false;
    FOR_EACH (const JavaMethod, other, candidates)
      is_overridden |= other != method && java_class_extends(other->class, method->class);
    if (is_overridden)
      continue;
    if (method->member.flags & ACCESS_ABSTRACT)
      abstract = method;
    else
      concrete = method, concrete_count++;
  }
  return concrete_count == 1 ? concrete : abstract;
}

JavaMethod *side_resolve_method(JavaSide *side, JavaClass *class, const char *name,
                                const char *descriptor) {
  for (JavaClass *owner = class; owner; owner = *name == '<' ? NULL : owner->base) {
    JavaMethod *method = side_declared_method(side, owner, name, descriptor);
    if (method)
      return method;
  }
  return side_interface_method(side, class, name, descriptor);
}

Function *side_declare(JavaSide *side, const JavaMethod *method) {
  const ClassMember *member = &method->member;
  const Record *record = method->class->record;
  const bool is_constructor = g_str_equal(member->name, "<init>");
  Function *function = program_add_function(
      side->program,
      is_constructor ? record->name : program_name(side->program, "%s", member->name),
      member->flags & ACCESS_STATIC ? NULL : record, record->location);
  function->is_constructor = is_constructor;
  function->origin = method->write == write_bytecode ? method->class->origin : ORIGIN_MODEL;
  function->result = side_type(side, descriptor_result(member->descriptor));
  if (function->owner)
    function->locals[0].type = side->reference;
  FOR_EACH_PARAMETER (type, member->descriptor)
    function->parameter_count = function_add_local(function, NULL, side_type(side, type));
  return function;
}

const Function *side_function(JavaSide *side, JavaMethod *method) {
  if (!method->function) {
    method->function = side_declare(side, method);
    g_ptr_array_add(side->called, method);
  }
  return method->function;
}
