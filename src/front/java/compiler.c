#include "front/java/compiler.h"

#include "base/each.h"
#include "front/java/descriptor.h"
#include "front/java/jvm.h"

#include <string.h>

struct JavaCompiler {
  char *jdk;
  double seconds;
  Jvm *jvm; // or NULL
};

typedef struct CompilerRequest {
  const CompilerPaths *paths; // NULL for the JDK's classes
  JavaOperand *operand;
  Diagnostics *diagnostics;
} CompilerRequest;

JavaCompiler *java_compiler_new(const char *jdk, double seconds) {
  JavaCompiler *compiler = g_new(JavaCompiler, 1);
  *compiler = (JavaCompiler){g_strdup(jdk), seconds, NULL};
  return compiler;
}

void java_compiler_free(JavaCompiler *compiler) {
  if (!compiler)
    return;
  jvm_free(compiler->jvm);
  g_free(compiler->jdk);
  g_free(compiler);
}

static const char *text_at(const GPtrArray *message, size_t index) {
  return index < message->len ? ((const GString *)message->pdata[index])->str : "";
}

static char *with_slashes(const char *name) {
  return g_strdelimit(g_strdup(name), ".", '/');
}

// ---- The driver's questions

static bool is_hidden(const CompilerPaths *paths, const char *class) {
  const char *hidden = paths->hidden_class;
  return hidden && g_str_has_prefix(class, hidden) && strchr("$", class[strlen(hidden)]);
}

static void list_classes(const CompilerPaths *paths, const char *package, GPtrArray *answer) {
  g_autofree char *folder = with_slashes(package);
  FOR_EACH (const ClassStore, store, paths->classes) {
    g_autoptr(GPtrArray) names = class_store_list(store, folder);
    FOR_EACH (char, name, names)
      if (!is_hidden(paths, name))
        message_add(answer, g_strdelimit(name, "/", '.'), -1);
  }
}

static void list_sources(const CompilerPaths *paths, const char *package, GPtrArray *answer) {
  g_autoptr(GPtrArray) names = source_path_list(paths->sources, package);
  FOR_EACH (const char, name, names)
    message_add(answer, name, -1);
}

static void read_class(const CompilerRequest *request, const char *class, GPtrArray *answer) {
  g_autofree char *name = with_slashes(class);
  g_autoptr(GError) error = NULL;
  const ClassFile *file = NULL;
  FOR_EACH (ClassStore, store, request->paths->classes)
    if (!file && !error && class_name_is_valid(name))
      file = class_store_find(store, name, &error);
  if (file)
    message_add(answer, g_bytes_get_data(file->bytes, NULL), (gssize)g_bytes_get_size(file->bytes));
  if (error)
    diagnostics_error(request->diagnostics, (Location){0}, "%s", error->message);
}

static GPtrArray *answer_question(const CompilerRequest *request, const GPtrArray *question) {
  const bool is_of_source = g_str_equal(text_at(question, 1), ".java");
  const char *name = text_at(question, 2);
  GPtrArray *answer = message_new();
  const Source *source = NULL;
  if (g_str_equal(text_at(question, 0), "list"))
    (is_of_source ? list_sources : list_classes)(request->paths, name, answer);
  else if (!is_of_source)
    read_class(request, name, answer);
  else if ((source = source_path_read(request->paths->sources, name)))
    message_add(answer, source->text, (gssize)source->length);
  return answer;
}

// ---- Its results

static const Source *source_at(const CompilerRequest *request, const GPtrArray *message,
                               size_t index) {
  return request->paths ? source_path_read(request->paths->sources, text_at(message, index)) : NULL;
}

// javac cannot know why it does not find such a class.
static void note_withheld(const CompilerRequest *request, Location location) {
  g_autofree char *line = location_line_text(location);
  if (location.column == 0 || location.column > g_utf8_strlen(line, -1))
    return;
  char *name = g_utf8_offset_to_pointer(line, location.column - 1);
  name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_$")] = '\0';
  const char *file = source_path_withheld(request->paths->sources, name);
  if (file)
    diagnostics_note(request->diagnostics, (Location){0},
                     "'%s' is on the other side of the comparison, so this one cannot use it",
                     file);
}

static Location location_in(const CompilerRequest *request, const GPtrArray *message) {
  return (Location){source_at(request, message, 1),
                    (uint32_t)g_ascii_strtoull(text_at(message, 2), NULL, 10),
                    (uint32_t)g_ascii_strtoull(text_at(message, 3), NULL, 10)};
}

static void take_operand(const CompilerRequest *request, const GPtrArray *message) {
  request->operand->declaration = location_in(request, message);
  request->operand->class = with_slashes(text_at(message, 4));
}

static void take_diagnostic(const CompilerRequest *request, const GPtrArray *message) {
  const Location location = location_in(request, message);
  if (g_str_equal(text_at(message, 0), "warning"))
    diagnostics_warning(request->diagnostics, location, "%s", text_at(message, 4));
  else
    diagnostics_error(request->diagnostics, location, "%s", text_at(message, 4));
  if (request->paths && g_str_has_prefix(text_at(message, 4), "cannot find symbol"))
    note_withheld(request, location);
}

static void take_class(const CompilerRequest *request, const GPtrArray *message) {
  char *name = with_slashes(text_at(message, 1));
  const GString *content = message->pdata[message->len - 1];
  g_autoptr(GBytes) bytes = g_bytes_new(content->str, content->len);
  class_store_add(request->operand->compiled, name, bytes);
  g_hash_table_insert(request->operand->sources, name, (gpointer)source_at(request, message, 2));
}

// Returns the answer, or NULL if the message needs none.
static GPtrArray *take_message(const CompilerRequest *request, const GPtrArray *message) {
  const char *kind = text_at(message, 0);
  if (g_str_equal(kind, "list") || g_str_equal(kind, "read"))
    return answer_question(request, message);
  if (g_str_equal(kind, "class"))
    take_class(request, message);
  else if (g_str_equal(kind, "operand"))
    take_operand(request, message);
  else
    take_diagnostic(request, message);
  return NULL;
}

// ---- Requests

static bool converse(JavaCompiler *compiler, const CompilerRequest *request, GPtrArray *first,
                     GError **error) {
  if (!compiler->jvm && !(compiler->jvm = jvm_new(compiler->jdk, error)))
    return false;
  jvm_allow(compiler->jvm, compiler->seconds);
  for (GPtrArray *next = g_ptr_array_ref(first);;) {
    g_autoptr(GPtrArray) sent = next;
    g_autoptr(GPtrArray) message = jvm_exchange(compiler->jvm, sent, error);
    if (!message || g_str_equal(text_at(message, 0), "done"))
      return message != NULL;
    next = take_message(request, message);
  }
}

static void run_request(JavaCompiler *compiler, const CompilerRequest *request, const char *kind,
                        const char *argument) {
  g_autoptr(GPtrArray) message = message_new();
  message_add(message, kind, -1);
  message_add(message, argument, -1);
  g_autoptr(GError) error = NULL;
  if (converse(compiler, request, message, &error))
    return;
  g_clear_pointer(&compiler->jvm, jvm_free);
  diagnostics_error(request->diagnostics, (Location){0}, "cannot %s '%s': %s",
                    request->paths ? "compile" : "read the classes of", request->operand->name,
                    error->message);
}

void java_compiler_compile(JavaCompiler *compiler, const CompilerPaths *paths, JavaOperand *operand,
                           Diagnostics *diagnostics) {
  g_autofree char *name = g_path_get_basename(operand->name);
  name[strcspn(name, ".")] = '\0';
  run_request(compiler, &(CompilerRequest){paths, operand, diagnostics}, "compile", name);
}

ClassStore *java_compiler_read_base(JavaCompiler *compiler, Diagnostics *diagnostics) {
  const size_t errors = diagnostics_error_count(diagnostics);
  g_autoptr(JavaOperand) base = java_operand_new(compiler->jdk);
  run_request(compiler, &(CompilerRequest){NULL, base, diagnostics}, "base", "");
  return diagnostics_error_count(diagnostics) == errors ? g_steal_pointer(&base->compiled) : NULL;
}
