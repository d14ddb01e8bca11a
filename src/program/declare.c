// Declares the classes: their bases, structs and fields, and the signatures of their methods.
//
// A class may be used before its definition, so all names come first and members afterwards.
#include "program/front.h"

static void report_repeat(Front *front, const char *what, Name name, Location earlier) {
  diagnostics_error(front->diagnostics, name.location, "%s '%s' is already declared", what,
                    name.text);
  diagnostics_note(front->diagnostics, earlier, "the earlier one is here");
}

static bool has_room(Front *front, const GPtrArray *list, size_t limit, const char *what,
                     Name name) {
  if (list->len >= limit)
    diagnostics_error(front->diagnostics, name.location, "too many %s: the limit is %zu", what,
                      limit);
  return list->len < limit;
}

static void check_type_name(Front *front, Name name) {
  for (TypeKind kind = TYPE_VOID; kind <= TYPE_DATA; kind++)
    if (g_str_equal(name.text, type_name((Type){.kind = kind})))
      diagnostics_error(front->diagnostics, name.location, "'%s' is a built-in type", name.text);
}

static Class *declare_class(Front *front, const ClassSyntax *syntax) {
  check_type_name(front, syntax->name);
  Class *class = g_new(Class, 1);
  *class = (Class){.name = front_keep_name(front, syntax->name.text),
                   .structs = g_ptr_array_new(),
                   .fields = g_ptr_array_new(),
                   .methods = g_ptr_array_new(),
                   .constructors = g_ptr_array_new(),
                   .location = syntax->name.location,
                   .end = syntax->end};
  g_ptr_array_add(front->program->classes, class);
  return class;
}

static void declare_base(Front *front, Class *class, Name name) {
  const Class *base = name.text ? resolve_class(front, name) : NULL;
  if (base && class_extends(base, class))
    diagnostics_error(front->diagnostics, name.location, "%s would extend itself", class->name);
  else
    class->base = base;
}

static void declare_structs(Front *front, Class *class, const GPtrArray *structs) {
  if (class->base)
    g_ptr_array_extend(class->structs, class->base->structs, NULL, NULL);
  for (size_t i = 0; i < structs->len; i++) {
    Name name = ((const StructSyntax *)structs->pdata[i])->name;
    check_type_name(front, name);
    const Struct *earlier = class_find_struct(class, name.text);
    if (earlier && earlier->owner == class)
      report_repeat(front, "struct", name, earlier->location);
    if (earlier)
      continue;
    if (!has_room(front, class->structs, MAX_MEMBERS, "structs", name))
      return;
    Struct *node = g_new(Struct, 1);
    *node = (Struct){front_keep_name(front, name.text), class, g_ptr_array_new(), name.location};
    g_ptr_array_add(front->program->structs, node);
    g_ptr_array_add(class->structs, node);
  }
}

// As in Java, a field of an object may hide an inherited one.
static bool may_declare_field(Front *front, const Class *class, const Struct *node, Name name) {
  const Field *earlier = class_find_field(class, node, name.text);
  if (earlier && (node || earlier->owner == class)) {
    report_repeat(front, "field", name, earlier->location);
    return false;
  }
  if (earlier)
    diagnostics_warning(front->diagnostics, name.location,
                        "this field hides %s's '%s', which inherited methods go on using",
                        earlier->owner->name, name.text);
  return true;
}

static void declare_fields(Front *front, const Class *class, const Struct *node,
                           const GPtrArray *variables) {
  GPtrArray *fields = node ? node->fields : class->fields;
  Type type = {0};
  const char *type_text = NULL; // the same pointer throughout `Node a, b;`
  for (size_t i = 0; i < variables->len; i++) {
    const Declarator *variable = variables->pdata[i];
    if (!has_room(front, fields, MAX_MEMBERS, "fields", variable->name))
      return;
    if (variable->type.text != type_text)
      type = resolve_type(front, class, variable->type);
    type_text = variable->type.text;
    if (node && variable->initialiser)
      diagnostics_error(front->diagnostics, variable->initialiser->location,
                        "a field of a struct takes no initialiser: it starts as null, 0 or false");
    if (!may_declare_field(front, class, node, variable->name))
      continue;
    Field *field = g_new(Field, 1);
    *field = (Field){front_keep_name(front, variable->name.text),
                     type,
                     class,
                     node,
                     fields->len,
                     variable->name.location};
    g_ptr_array_add(front->program->fields, field);
    g_ptr_array_add(fields, field);
  }
}

static Method *declare_signature(Front *front, const Class *class, const MethodSyntax *syntax) {
  Method *method =
      method_new(front_keep_name(front, syntax->name.text), class, syntax->name.location);
  g_ptr_array_add(front->program->methods, method);
  method->end = syntax->body->end;
  method->visibility = syntax->modifiers.is_private     ? VISIBILITY_PRIVATE
                       : syntax->modifiers.is_protected ? VISIBILITY_PROTECTED
                                                        : VISIBILITY_PUBLIC;
  method->is_constructor = !syntax->result.text;
  if (syntax->result.text && !g_str_equal(syntax->result.text, "void"))
    method->result = resolve_type(front, class, syntax->result);
  if (syntax->parameters->len > MAX_PARAMETERS)
    diagnostics_error(front->diagnostics, method->location, "too many parameters: the limit is %d",
                      MAX_PARAMETERS);
  method->parameter_count = MIN(syntax->parameters->len, MAX_PARAMETERS);
  for (size_t i = 0; i < method->parameter_count; i++) {
    const Declarator *parameter = syntax->parameters->pdata[i];
    method_add_local(method, front_keep_name(front, parameter->name.text),
                     resolve_type(front, class, parameter->type));
  }
  return method;
}

static void add_constructor(Front *front, Class *class, Method *method,
                            const MethodSyntax *syntax) {
  if (!g_str_equal(method->name, class->name)) {
    diagnostics_error(front->diagnostics, method->location,
                      "'%s' needs a result type, such as void; a constructor is named %s",
                      method->name, class->name);
    return;
  }
  if (syntax->modifiers.is_synchronized)
    diagnostics_error(front->diagnostics, method->location, "a constructor cannot be synchronized");
  for (size_t i = 0; i < class->constructors->len; i++) {
    const Method *earlier = class->constructors->pdata[i];
    if (earlier->parameter_count == method->parameter_count) {
      diagnostics_error(front->diagnostics, method->location,
                        "constructors must differ in their number of parameters");
      diagnostics_note(front->diagnostics, earlier->location, "the earlier one is here");
      return;
    }
  }
  g_ptr_array_add(class->constructors, method);
}

static bool can_override(const Method *method, const Method *inherited) {
  if (method->parameter_count != inherited->parameter_count)
    return false;
  for (size_t i = 1; i <= method->parameter_count; i++)
    if (!type_equal(method->locals[i].type, inherited->locals[i].type))
      return false;
  if (method->result.kind == TYPE_OBJECT && inherited->result.kind == TYPE_OBJECT)
    return class_extends(method->result.object, inherited->result.object);
  return type_equal(method->result, inherited->result);
}

static void check_override(Front *front, const Method *method, const Method *inherited) {
  g_autoptr(GString) signature = g_string_new(NULL);
  method_format_signature(inherited, signature);
  if (!can_override(method, inherited))
    diagnostics_error(front->diagnostics, method->location,
                      "'%s' must keep the inherited signature, %s: methods are not overloaded",
                      method->name, signature->str);
  else if (method->visibility > inherited->visibility)
    diagnostics_error(front->diagnostics, method->location,
                      "'%s' cannot be less visible than the method it overrides", method->name);
  else
    return;
  diagnostics_note(front->diagnostics, inherited->location, "%s declares it here",
                   inherited->owner->name);
}

static void add_method(Front *front, Class *class, Method *method, Name name) {
  Builtin builtin = builtin_named(name.text);
  const Method *earlier = class_find_method(class, name.text);
  if (builtin != BUILTIN_NONE && builtin != BUILTIN_CHOOSE) {
    diagnostics_error(front->diagnostics, name.location,
                      "'%s' is a built-in statement; give the method another name", name.text);
  } else if (earlier && earlier->owner == class) {
    report_repeat(front, "methods are not overloaded, and", name, earlier->location);
  } else if (earlier && earlier->visibility != VISIBILITY_PRIVATE) {
    check_override(front, method, earlier);
    method->slot = earlier->slot;
    class->methods->pdata[method->slot] = method;
  } else {
    if (g_str_equal(name.text, class->name))
      diagnostics_warning(front->diagnostics, name.location,
                          "with a result type, '%s' is a method and not a constructor", name.text);
    method->slot = class->methods->len;
    g_ptr_array_add(class->methods, method);
  }
}

static void declare_methods(Front *front, const Definition *definition) {
  Class *class = definition->class;
  for (size_t i = 0; i < definition->syntax->methods->len; i++) {
    const MethodSyntax *syntax = definition->syntax->methods->pdata[i];
    if (!has_room(front, class->methods, MAX_MEMBERS, "methods", syntax->name))
      return;
    Method *method = declare_signature(front, class, syntax);
    g_ptr_array_add(definition->methods, method);
    if (method->is_constructor)
      add_constructor(front, class, method, syntax);
    else
      add_method(front, class, method, syntax->name);
  }
  if (class->constructors->len == 0) {
    Method *constructor = method_new(class->name, class, class->location);
    constructor->is_constructor = true;
    g_ptr_array_add(front->program->methods, constructor);
    g_ptr_array_add(definition->methods, constructor);
    g_ptr_array_add(class->constructors, constructor);
  }
}

static void declare_members(Front *front, const Definition *definition) {
  Class *class = definition->class;
  if (class->base) {
    g_ptr_array_extend(class->fields, class->base->fields, NULL, NULL);
    g_ptr_array_extend(class->methods, class->base->methods, NULL, NULL);
  }
  for (size_t i = 0; i < definition->syntax->structs->len; i++) {
    const StructSyntax *syntax = definition->syntax->structs->pdata[i];
    const Struct *node = class_find_struct(class, syntax->name.text);
    if (node)
      declare_fields(front, class, node, syntax->fields);
  }
  declare_fields(front, class, NULL, definition->syntax->fields);
  declare_methods(front, definition);
}

static int count_bases(const Class *class) {
  int count = 0;
  while ((class = class->base))
    count++;
  return count;
}

static int compare_by_bases(const void *a, const void *b) {
  return count_bases(((const Definition *)a)->class) - count_bases(((const Definition *)b)->class);
}

void declare_classes(Front *front, const GPtrArray *classes) {
  for (size_t i = 0; i < classes->len; i++) {
    const ClassSyntax *syntax = classes->pdata[i];
    if (!has_room(front, front->program->classes, MAX_CLASSES, "classes", syntax->name))
      return;
    const Class *earlier = program_find_class(front->program, syntax->name.text);
    if (earlier) {
      report_repeat(front, "class", syntax->name, earlier->location);
      continue;
    }
    Definition definition = {declare_class(front, syntax), syntax, g_ptr_array_new()};
    g_array_append_val(front->definitions, definition);
  }
  Definition *definitions = (Definition *)front->definitions->data;
  size_t count = front->definitions->len;
  for (size_t i = 0; i < count; i++)
    declare_base(front, definitions[i].class, definitions[i].syntax->base);
  g_array_sort(front->definitions, compare_by_bases);
  for (size_t i = 0; i < count; i++)
    declare_structs(front, definitions[i].class, definitions[i].syntax->structs);
  for (size_t i = 0; i < count; i++)
    declare_members(front, &definitions[i]);
}
