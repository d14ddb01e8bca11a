// Resolving names, and saying what was probably meant when that fails.
#include "front/paired/front.h"

#include "base/each.h"
#include "front/paired/syntax_hints.h"

#include <string.h>

// Past so many errors nobody reads the suggestions, and finding them takes time.
enum { MAX_SUGGESTIONS = 100 };

static void definition_clear(ClassDefinition *definition) {
  g_ptr_array_unref(definition->methods);
}

Front front_make(Tree *tree, Diagnostics *diagnostics) {
  Front front = {.tree = tree,
                 .program = program_new(),
                 .diagnostics = diagnostics,
                 .expr_infos = g_new0(ExprInfo, tree->expr_count),
                 .definitions = g_array_new(false, false, sizeof(ClassDefinition)),
                 .exceptions = g_hash_table_new(g_str_hash, g_str_equal),
                 .arrays = g_hash_table_new(NULL, NULL)};
  g_array_set_clear_func(front.definitions, (GDestroyNotify)definition_clear);
  return front;
}

void front_clear(Front *front) {
  program_free(front->program);
  g_free(front->expr_infos);
  g_array_unref(front->definitions);
  g_hash_table_unref(front->exceptions);
  g_hash_table_unref(front->arrays);
}

const char *front_keep_name(Front *front, const char *name) {
  return g_string_chunk_insert_const(front->program->names, name);
}

size_t front_exception(Front *front, const char *name) {
  size_t index = GPOINTER_TO_SIZE(g_hash_table_lookup(front->exceptions, name));
  if (index == 0) {
    char *kept = (char *)front_keep_name(front, name);
    index = program_add_exception(front->program, (Exception){.name = kept});
    g_hash_table_insert(front->exceptions, kept, GSIZE_TO_POINTER(index));
  }
  return index;
}

bool front_error(const Front *front, Location location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  diagnostics_error(front->diagnostics, location, "%s", text);
  return false;
}

void report_unknown(Diagnostics *diagnostics, Name name, GPtrArray *candidates, const char *format,
                    ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  const char *nearest = NULL;
  if (diagnostics_error_count(diagnostics) < MAX_SUGGESTIONS)
    nearest = diagnostics_nearest_name(name.text, (const char *const *)candidates->pdata,
                                       candidates->len);
  const char *advice = syntax_hint_for_name(name.text);
  if (advice)
    diagnostics_error(diagnostics, name.location, "%s; %s", text, advice);
  else if (nearest && !g_str_equal(nearest, name.text))
    diagnostics_error(diagnostics, name.location, "%s; did you mean '%s'?", text, nearest);
  else
    diagnostics_error(diagnostics, name.location, "%s", text);
  g_ptr_array_unref(candidates);
}

static GPtrArray *add_class_names(GPtrArray *names, const Program *program) {
  FOR_EACH (const Record, class, program->classes)
    g_ptr_array_add(names, (char *)class->name);
  return names;
}

GPtrArray *add_field_names(GPtrArray *names, const Record *class, const Record *node) {
  const GPtrArray *fields = node ? node->fields : class->fields;
  FOR_EACH (const Field, field, fields)
    if (class_sees(class, field))
      g_ptr_array_add(names, (char *)field->name);
  return names;
}

GPtrArray *add_method_names(GPtrArray *names, const Record *class) {
  FOR_EACH (const Function, method, class->methods)
    g_ptr_array_add(names, (char *)method->name);
  return names;
}

GPtrArray *add_struct_names(GPtrArray *names, const Record *class) {
  FOR_EACH (const Record, node, class->nested)
    g_ptr_array_add(names, (char *)node->name);
  return names;
}

const Record *resolve_class(Front *front, Name name) {
  const Record *class = program_find_class(front->program, name.text);
  if (!class)
    report_unknown(front->diagnostics, name, add_class_names(g_ptr_array_new(), front->program),
                   "unknown class '%s'", name.text);
  return class;
}

const Function *resolve_method(Front *front, const Record *class, Name name) {
  const Function *method = class_find_method(class, name.text);
  if (!method && class_find_field(class, NULL, name.text))
    front_error(front, name.location, "%s has no method '%s'; that is a field", class->name,
                name.text);
  else if (!method)
    report_unknown(front->diagnostics, name, add_method_names(g_ptr_array_new(), class),
                   "%s has no method '%s'", class->name, name.text);
  return method;
}

const Function *resolve_constructor(Front *front, const Record *class, size_t arity, Location use) {
  FOR_EACH (const Function, constructor, class->constructors)
    if (constructor->parameter_count == arity)
      return constructor;
  front_error(front, use, "%s has no constructor with %zu parameter%s", class->name, arity,
              arity == 1 ? "" : "s");
  return NULL;
}

static void report_unknown_type(Front *front, const Record *class, Name name) {
  FOR_EACH (const Record, node, front->program->records) {
    if (node->is_node && g_str_equal(node->name, name.text)) {
      front_error(front, name.location, "struct %s is visible only in %s and its subclasses",
                  name.text, node->owner->name);
      return;
    }
  }
  GPtrArray *names = add_class_names(add_struct_names(g_ptr_array_new(), class), front->program);
  for (TypeKind kind = TYPE_VOID; kind <= TYPE_DATA; kind++)
    g_ptr_array_add(names, (char *)type_name((Type){.kind = kind}));
  report_unknown(front->diagnostics, name, names, "unknown type '%s'", name.text);
}

Type front_array_type(Front *front, Type element) {
  void *key = element.record ? (void *)element.record : GINT_TO_POINTER(element.kind);
  Record *array = g_hash_table_lookup(front->arrays, key);
  if (!array) {
    const char *name = program_name(front->program, "%s" ARRAY_SUFFIX, type_name(element));
    array = program_add_record(front->program, name, (Location){0});
    array->is_array = true;
    program_add_field(front->program, array, "element", element, (Location){0});
    g_hash_table_insert(front->arrays, key, array);
  }
  return type_reference_to(array);
}

static Type resolve_array_type(Front *front, const Record *class, Name name) {
  g_autofree char *text = g_strndup(name.text, strlen(name.text) - strlen(ARRAY_SUFFIX));
  const Type element = resolve_type(front, class, (Name){text, name.location});
  return element.kind == TYPE_VOID ? element : front_array_type(front, element);
}

Type resolve_type(Front *front, const Record *class, Name name) {
  if (g_str_has_suffix(name.text, ARRAY_SUFFIX))
    return resolve_array_type(front, class, name);
  for (TypeKind kind = TYPE_BOOL; kind <= TYPE_DATA; kind++)
    if (g_str_equal(name.text, type_name((Type){.kind = kind})))
      return (Type){.kind = kind};
  const Record *record = class_find_struct(class, name.text);
  if (!record)
    record = program_find_class(front->program, name.text);
  if (record)
    return type_reference_to(record);
  if (g_str_equal(name.text, "void"))
    front_error(front, name.location, "only a method can be void");
  else
    report_unknown_type(front, class, name);
  return (Type){.kind = TYPE_VOID};
}

Builtin builtin_named(const char *name) {
  static const struct {
    const char *name;
    Builtin builtin;
  } builtins[] = {{"free", BUILTIN_FREE},         {"assert", BUILTIN_ASSERT},
                  {"require", BUILTIN_REQUIRE},   {"choose_bool", BUILTIN_CHOOSE},
                  {"choose_int", BUILTIN_CHOOSE}, {"choose_data", BUILTIN_CHOOSE}};
  for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++)
    if (g_str_equal(name, builtins[i].name))
      return builtins[i].builtin;
  return BUILTIN_NONE;
}
