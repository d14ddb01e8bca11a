// Declares the classes: their bases, structs and fields, and the signatures of their methods.
//
// A class may be used before its definition, so all names come first and members afterwards.
#include "base/each.h"
#include "front/paired/front.h"

static void report_repeat(Front *front, const char *what, Name name, Location earlier) {
  front_error(front, name.location, "%s '%s' is already declared", what, name.text);
  diagnostics_note(front->diagnostics, earlier, "the earlier one is here");
}

static bool has_room(Front *front, const GPtrArray *list, size_t limit, const char *what,
                     Name name) {
  return list->len < limit ||
         front_error(front, name.location, "too many %s: the limit is %zu", what, limit);
}

static void check_type_name(Front *front, Name name) {
  for (TypeKind kind = TYPE_VOID; kind <= TYPE_DATA; kind++)
    if (g_str_equal(name.text, type_name((Type){.kind = kind})))
      front_error(front, name.location, "'%s' is a built-in type", name.text);
}

static Record *declare_class(Front *front, const ClassSyntax *syntax) {
  check_type_name(front, syntax->name);
  Record *class = program_add_class(front->program, front_keep_name(front, syntax->name.text),
                                    syntax->name.location);
  class->end = syntax->end;
  return class;
}

static void declare_base(Front *front, Record *class, Name name) {
  const Record *base = name.text ? resolve_class(front, name) : NULL;
  if (base && class_extends(base, class))
    front_error(front, name.location, "%s would extend itself", class->name);
  else
    class->base = base;
}

static void declare_structs(Front *front, Record *class, const GPtrArray *structs) {
  if (class->base)
    g_ptr_array_extend(class->nested, class->base->nested, NULL, NULL);
  FOR_EACH (const StructSyntax, syntax, structs) {
    Name name = syntax->name;
    check_type_name(front, name);
    const Record *earlier = class_find_struct(class, name.text);
    if (earlier && earlier->owner == class)
      report_repeat(front, "struct", name, earlier->location);
    if (earlier)
      continue;
    if (!has_room(front, class->nested, MAX_MEMBERS, "structs", name))
      return;
    Record *node =
        program_add_record(front->program, front_keep_name(front, name.text), name.location);
    node->owner = class;
    node->is_node = true;
    g_ptr_array_add(class->nested, node);
  }
}

// As in Java, a field of an object may hide an inherited one.
static bool may_declare_field(Front *front, const Record *class, const Record *node, Name name) {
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

static void declare_fields(Front *front, const Record *class, const Record *node,
                           const GPtrArray *variables) {
  GPtrArray *fields = node ? node->fields : class->fields;
  Type type = {0};
  const char *type_text = NULL; // the same pointer throughout `Node a, b;`
  FOR_EACH (const Declarator, variable, variables) {
    if (!has_room(front, fields, MAX_MEMBERS, "fields", variable->name))
      return;
    if (variable->type.text != type_text)
      type = resolve_type(front, class, variable->type);
    type_text = variable->type.text;
    if (node && variable->initialiser)
      front_error(front, variable->initialiser->location,
                  "a field of a struct takes no initialiser: it starts as null, 0 or false");
    if (!may_declare_field(front, class, node, variable->name))
      continue;
    Field *field = program_add_field(front->program, (Record *)(node ? node : class),
                                     front_keep_name(front, variable->name.text), type,
                                     variable->name.location);
    field->owner = class;
  }
}

// A client has no arrays, so no claim has to say when two of them correspond.
static Type resolve_signature_type(Front *front, const Function *method, Name name) {
  const Type type = resolve_type(front, method->owner, name);
  if (type_is_array(type) && method->visibility == VISIBILITY_PUBLIC)
    front_error(front, name.location, "a public %s an array; make '%s' private or protected",
                method->is_constructor ? "constructor cannot take" : "method cannot take or return",
                method->name);
  return type;
}

static Function *declare_signature(Front *front, const Record *class, const MethodSyntax *syntax) {
  Function *method = program_add_function(front->program, front_keep_name(front, syntax->name.text),
                                          class, syntax->name.location);
  method->end = syntax->body->end;
  method->visibility = syntax->modifiers.is_private     ? VISIBILITY_PRIVATE
                       : syntax->modifiers.is_protected ? VISIBILITY_PROTECTED
                                                        : VISIBILITY_PUBLIC;
  method->is_constructor = !syntax->result.text;
  if (syntax->result.text && !g_str_equal(syntax->result.text, "void"))
    method->result = resolve_signature_type(front, method, syntax->result);
  if (syntax->parameters->len > MAX_PARAMETERS)
    front_error(front, method->location, "too many parameters: the limit is %d", MAX_PARAMETERS);
  method->parameter_count = MIN(syntax->parameters->len, MAX_PARAMETERS);
  for (size_t i = 0; i < method->parameter_count; i++) {
    const Declarator *parameter = syntax->parameters->pdata[i];
    function_add_local(method, front_keep_name(front, parameter->name.text),
                       resolve_signature_type(front, method, parameter->type));
  }
  return method;
}

static void add_constructor(Front *front, Record *class, Function *method,
                            const MethodSyntax *syntax) {
  if (!g_str_equal(method->name, class->name)) {
    front_error(front, method->location,
                "'%s' needs a result type, such as void; a constructor is named %s", method->name,
                class->name);
    return;
  }
  if (syntax->modifiers.is_synchronized)
    front_error(front, method->location, "a constructor cannot be synchronized");
  FOR_EACH (const Function, earlier, class->constructors) {
    if (earlier->parameter_count == method->parameter_count) {
      front_error(front, method->location,
                  "constructors must differ in their number of parameters");
      diagnostics_note(front->diagnostics, earlier->location, "the earlier one is here");
      return;
    }
  }
  g_ptr_array_add(class->constructors, method);
}

static bool can_override(const Function *method, const Function *inherited) {
  if (method->parameter_count != inherited->parameter_count)
    return false;
  for (size_t i = 1; i <= method->parameter_count; i++)
    if (!type_equal(method->locals[i].type, inherited->locals[i].type))
      return false;
  if (type_is_object(method->result) && type_is_object(inherited->result))
    return class_extends(type_object(method->result), type_object(inherited->result));
  return type_equal(method->result, inherited->result);
}

static void check_override(Front *front, const Function *method, const Function *inherited) {
  g_autoptr(GString) signature = g_string_new(NULL);
  function_format_signature(inherited, signature);
  if (!can_override(method, inherited))
    front_error(front, method->location,
                "'%s' must keep the inherited signature, %s: methods are not overloaded",
                method->name, signature->str);
  else if (method->visibility > inherited->visibility)
    front_error(front, method->location, "'%s' cannot be less visible than the method it overrides",
                method->name);
  else
    return;
  diagnostics_note(front->diagnostics, inherited->location, "%s declares it here",
                   inherited->owner->name);
}

static void add_method(Front *front, Record *class, Function *method, Name name) {
  Builtin builtin = builtin_named(name.text);
  const Function *earlier = class_find_method(class, name.text);
  if (builtin != BUILTIN_NONE && builtin != BUILTIN_CHOOSE) {
    front_error(front, name.location, "'%s' is a built-in statement; give the method another name",
                name.text);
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

static void declare_methods(Front *front, const ClassDefinition *definition) {
  Record *class = definition->class;
  FOR_EACH (const MethodSyntax, syntax, definition->syntax->methods) {
    if (!has_room(front, class->methods, MAX_MEMBERS, "methods", syntax->name))
      return;
    Function *method = declare_signature(front, class, syntax);
    g_ptr_array_add(definition->methods, method);
    if (method->is_constructor)
      add_constructor(front, class, method, syntax);
    else
      add_method(front, class, method, syntax->name);
  }
  if (class->constructors->len == 0) {
    Function *constructor =
        program_add_function(front->program, class->name, class, class->location);
    constructor->is_constructor = true;
    g_ptr_array_add(definition->methods, constructor);
    g_ptr_array_add(class->constructors, constructor);
  }
}

static void declare_members(Front *front, const ClassDefinition *definition) {
  Record *class = definition->class;
  if (class->base) {
    g_ptr_array_extend(class->fields, class->base->fields, NULL, NULL);
    g_ptr_array_extend(class->methods, class->base->methods, NULL, NULL);
  }
  FOR_EACH (const StructSyntax, syntax, definition->syntax->structs) {
    const Record *node = class_find_struct(class, syntax->name.text);
    if (node)
      declare_fields(front, class, node, syntax->fields);
  }
  declare_fields(front, class, NULL, definition->syntax->fields);
  declare_methods(front, definition);
}

static int count_bases(const Record *class) {
  int count = 0;
  while ((class = class->base))
    count++;
  return count;
}

static int compare_by_bases(const void *a, const void *b) {
  return count_bases(((const ClassDefinition *)a)->class) -
         count_bases(((const ClassDefinition *)b)->class);
}

void declare_classes(Front *front, const GPtrArray *classes) {
  FOR_EACH (const ClassSyntax, syntax, classes) {
    if (!has_room(front, front->program->classes, MAX_CLASSES, "classes", syntax->name))
      return;
    const Record *earlier = program_find_class(front->program, syntax->name.text);
    if (earlier) {
      report_repeat(front, "class", syntax->name, earlier->location);
      continue;
    }
    ClassDefinition definition = {declare_class(front, syntax), syntax, g_ptr_array_new()};
    g_array_append_val(front->definitions, definition);
  }
  FOR_EACH_VALUE (const ClassDefinition, definition, front->definitions)
    declare_base(front, definition->class, definition->syntax->base);
  g_array_sort(front->definitions, compare_by_bases);
  FOR_EACH_VALUE (const ClassDefinition, definition, front->definitions)
    declare_structs(front, definition->class, definition->syntax->structs);
  FOR_EACH_VALUE (const ClassDefinition, definition, front->definitions)
    declare_members(front, definition);
}
