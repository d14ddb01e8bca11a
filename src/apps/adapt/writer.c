// Puts the file together: the classes as the preprocessor left them, the adapter, and the claim.
#include "apps/adapt/writer.h"

#include "base/each.h"
#include "front/paired/load.h"
#include "ir/call_graph.h"

// The grammar knows best which words are reserved.
bool adapter_is_name(const char *name) {
  for (const char *at = name; *at; at++)
    if (!g_ascii_isalnum(*at) && *at != '_')
      return false;
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autofree char *text = g_strdup_printf("%%class %s {}\n", name);
  g_autoptr(Program) program = program_load_text(sources, name, text, diagnostics);
  return program != NULL;
}

static const char *skip_spaces(const char *text) {
  while (g_ascii_isspace(*text))
    text++;
  return text;
}

// Where `%class NAME` stands. Inside a class, those characters could be a remainder.
static const char *find_class(const char *text, const char *name) {
  for (int depth = 0; *text; text++) {
    depth += (*text == '{') - (*text == '}');
    if (depth > 0 || !g_str_has_prefix(text, "%class"))
      continue;
    const char *word = skip_spaces(text + strlen("%class"));
    if (g_str_has_prefix(word, name) && !g_ascii_isalnum(word[strlen(name)]) &&
        word[strlen(name)] != '_')
      return text;
  }
  return text;
}

// Comments and directives have left trailing blanks and runs of empty lines behind.
static void copy_class(const char *text, const Record *class, GString *out) {
  int depth = 0;
  for (const char *at = find_class(text, class->name); *at; at++) {
    while (*at == '\n' && (out->str[out->len - 1] == ' ' || out->str[out->len - 1] == '\t'))
      g_string_truncate(out, out->len - 1);
    if (*at != '\n' || !(g_str_has_suffix(out->str + out->len - 2, "\n\n") ||
                         g_str_has_suffix(out->str + out->len - 3, "{\n")))
      g_string_append_c(out, *at);
    depth += (*at == '{') - (*at == '}');
    if (*at == '}' && depth == 0)
      break;
  }
  g_string_append(out, "\n\n");
}

static bool is_declarable(const AdaptTask *task, const Function *goal) {
  return !task_obstacle(task, goal) || goal->parameter_count > ADAPT_MAX_PARAMETERS;
}

// Whether the adapter can declare every method, so that the claim can be stated.
static bool can_claim(const AdaptTask *task) {
  FOR_EACH (const Function, goal, task->goals)
    if (!is_declarable(task, goal))
      return false;
  return true;
}

static char *field_name(const AdaptTask *task) {
  GString *name = g_string_new("inner");
  for (bool is_taken = true; is_taken;) {
    is_taken = program_find_class(task->program, name->str) != NULL;
    FOR_EACH (const Function, goal, task->goals)
      for (size_t i = 0; i <= goal->parameter_count; i++)
        is_taken |= g_str_equal(i == 0 ? goal->name : goal->locals[i].name, name->str);
    g_string_append(name, is_taken ? "_" : "");
  }
  return g_string_free(name, false);
}

static size_t free_arity(const AdaptTask *task) {
  for (size_t arity = 1;; arity++) {
    bool is_free = true;
    FOR_EACH (const Function, goal, task->goals)
      is_free &= !goal->is_constructor || goal->parameter_count != arity;
    if (is_free)
      return arity;
  }
}

static const char *adapted_type(const AdapterNames *adapter_names, Type type) {
  return type_object(type) == adapter_names->task->old ? adapter_names->class : type_name(type);
}

// One lock around every method leaves threads only the orders of calls, which any class has.
static void write_signature(const AdapterNames *adapter_names, const Function *goal, GString *out) {
  if (goal->is_constructor)
    g_string_append_printf(out, "%s(", adapter_names->class);
  else
    g_string_append_printf(out, "%s%s %s(",
                           class_locks(adapter_names->task->old) ? "synchronized " : "",
                           adapted_type(adapter_names, goal->result), goal->name);
  for (size_t i = 1; i <= goal->parameter_count; i++)
    g_string_append_printf(out, "%s%s %s", i > 1 ? ", " : "",
                           adapted_type(adapter_names, goal->locals[i].type), goal->locals[i].name);
  g_string_append_c(out, ')');
}

static void write_method(const AdapterNames *adapter_names, const Function *goal,
                         const GArray *body, GString *out) {
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
  if (body)
    writer_body(adapter_names, goal, body, lines);
  else
    g_ptr_array_add(lines, g_strdup("throw NotAdapted;"));
  size_t start = out->len;
  g_string_append(out, is_declarable(adapter_names->task, goal) ? "  " : "  // ");
  write_signature(adapter_names, goal, out);
  if (lines->len == 0) {
    g_string_append(out, " {}\n");
  } else if (lines->len == 1 &&
             (!body || out->len - start + strlen(lines->pdata[0]) + 5 <= WRITER_WIDTH)) {
    g_string_append_printf(out, " { %s }\n", (const char *)lines->pdata[0]);
  } else {
    g_string_append(out, " {\n");
    FOR_EACH (const char, line, lines)
      g_string_append_printf(out, "    %s\n", line);
    g_string_append(out, "  }\n");
  }
}

static void write_wrapping_constructor(const AdapterNames *adapter_names, GString *out) {
  g_string_append_printf(out, "  private %s(%s %s", adapter_names->class,
                         adapter_names->task->new->name, adapter_names->field);
  for (size_t i = 1; i <= adapter_names->padding; i++)
    g_string_append_printf(out, ", bool unused%zu", i);
  g_string_append_printf(out, ") { this.%s = %s; }\n", adapter_names->field, adapter_names->field);
}

static void write_adapter(const Prototype *prototype, const Adapter *adapter, bool marked,
                          GString *out) {
  const AdaptTask *task = prototype->task;
  g_autofree char *field = field_name(task);
  const AdapterNames adapter_names = {task, adapter->name, field, free_arity(task) - 1};
  g_autoptr(GString) methods = g_string_new(NULL);
  for (size_t i = 0; i < prototype->part_count; i++) {
    const AdaptedMethod *method = &g_array_index(adapter->methods, AdaptedMethod, i);
    if (marked && method->status != METHOD_PROVED)
      g_string_append_printf(methods, "  // %s\n", method_status_name(method->status));
    write_method(&adapter_names, method->method,
                 prototype_has(prototype, i) ? prototype->parts[i].body : NULL, methods);
  }
  g_string_append_printf(out, "%%class %s {\n  %s %s;\n\n", adapter->name, task->new->name, field);
  g_autofree char *wrapping = g_strdup_printf("return new %s(", adapter->name);
  if (strstr(methods->str, wrapping))
    write_wrapping_constructor(&adapter_names, out);
  g_string_append_printf(out, "%s}\n\n", methods->str);
}

char *writer_file(const Prototype *prototype, const Preprocessed *source, const Adapter *adapter,
                  bool marked) {
  static const char *const remarks[] = {
      [METHOD_NOT_FOUND] = "It is INCOMPLETE: the methods that were not found throw NotAdapted.",
      [METHOD_TESTED] = "It has been tested, but is NOT PROVED.",
      [METHOD_PROVED] = "`tvla3 check` proves the claim at the end of this file.",
  };
  const AdaptTask *task = prototype->task;
  GString *out = g_string_new(NULL);
  g_string_append_printf(out, "// %s has the interface of %s, and is built on %s.\n// %s\n\n",
                         adapter->name, task->old->name, task->new->name,
                         remarks[adapter_status(adapter)]);
  g_autoptr(GPtrArray) classes = task_classes(task);
  FOR_EACH (const Record, class, classes)
    copy_class(preprocessed_text(source), class, out);
  write_adapter(prototype, adapter, marked, out);
  g_string_append_printf(out, "%s%%subtype %s <: %s", can_claim(task) ? "" : "// ", adapter->name,
                         task->old->name);
  if (adapter->lines && *adapter->lines)
    g_string_append_printf(out, " {\n%s}", adapter->lines);
  g_string_append_c(out, '\n');
  return g_string_free(out, false);
}
