// What the plug-in exports: finds the libraries, and compiles the reference and each operand.
#include "base/plugin.h"
#include "base/each.h"
#include "base/files.h"
#include "base/signals.h"
#include "front/java/compiler.h"
#include "front/java/descriptor.h"
#include "front/java/jvm.h"
#include "front/java/translate.h"

#include <string.h>

enum { MAX_COMPILE_SECONDS = 60, SECONDS_TO_START_JVM = 5 };

typedef struct CompiledOperand {
  JavaOperand *operand;
  Diagnostics *diagnostics;
} CompiledOperand;

struct JavaProject {
  JavaOptions options;
  Sources *sources;
  JavaLibrary library;
  CompiledOperand *reference; // its diagnostics include those about the libraries
  GHashTable *operands;       // a name -> CompiledOperand
};

static CompiledOperand *compiled_operand_new(const char *name) {
  CompiledOperand *compiled = g_new(CompiledOperand, 1);
  *compiled = (CompiledOperand){java_operand_new(name), diagnostics_new()};
  return compiled;
}

static void compiled_operand_free(CompiledOperand *compiled) {
  java_operand_free(compiled->operand);
  diagnostics_free(compiled->diagnostics);
  g_free(compiled);
}

static bool has_failed(const CompiledOperand *compiled) {
  return diagnostics_error_count(compiled->diagnostics) > 0;
}

// ---- The libraries

static ClassStore *open_store(const char *path, Diagnostics *diagnostics) {
  g_autoptr(GError) error = NULL;
  ClassStore *store = class_store_open(path, &error);
  if (!store)
    diagnostics_error(diagnostics, (Location){0}, "%s", error->message);
  return store;
}

static gint compare_paths(gconstpointer a, gconstpointer b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// As for java, lib/* stands for the jars in lib.
static GPtrArray *expand_entry(const char *entry) {
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *folder = g_path_get_dirname(entry), *last = g_path_get_basename(entry);
  g_autoptr(GDir) jars = g_str_equal(last, "*") ? g_dir_open(folder, 0, NULL) : NULL;
  if (!jars && *entry)
    g_ptr_array_add(paths, g_strdup(entry));
  for (const char *name; jars && (name = g_dir_read_name(jars));)
    if (g_str_has_suffix(name, ".jar") || g_str_has_suffix(name, ".JAR"))
      g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
  g_ptr_array_sort(paths, compare_paths);
  return paths;
}

static void open_libraries(JavaProject *project, const char *jdk, JavaCompiler *compiler) {
  Diagnostics *diagnostics = project->reference->diagnostics;
  JavaLibrary *library = &project->library;
  g_auto(GStrv) entries = g_strsplit(project->options.class_path ?: "", ":", -1);
  for (char **entry = entries; *entry; entry++) {
    g_autoptr(GPtrArray) paths = expand_entry(*entry);
    FOR_EACH (const char, path, paths)
      g_ptr_array_add(library->class_path, open_store(path, diagnostics));
  }
  g_autofree char *plugins = files_plugin_dir();
  g_autofree char *models = g_build_filename(plugins, "java-models.jar", NULL);
  g_autofree char *module = g_build_filename(jdk, "jmods", "java.base.jmod", NULL);
  library->models = open_store(models, diagnostics);
  library->jdk = g_file_test(module, G_FILE_TEST_EXISTS)
                     ? open_store(module, diagnostics)
                     : java_compiler_read_base(compiler, diagnostics);
}

// ---- Operands

static bool is_built_in(const JavaLibrary *library, const char *class) {
  return class_store_has(library->models, class) || class_store_has(library->jdk, class);
}

static bool is_in_library(const JavaLibrary *library, const char *class) {
  FOR_EACH (const ClassStore, store, library->class_path)
    if (class_store_has(store, class))
      return true;
  return is_built_in(library, class);
}

// In a.b.Outer.Inner only a search tells where the package ends.
static void find_named_class(const JavaLibrary *library, const CompiledOperand *compiled) {
  const char *name = compiled->operand->name;
  char *class = compiled->operand->class = g_strdelimit(g_strdup(name), ".", '/');
  while (*class != '[' && class_name_is_valid(class)) {
    if (is_in_library(library, class))
      return;
    if (!strchr(class, '/'))
      break;
    *strrchr(class, '/') = '$';
  }
  diagnostics_error(compiled->diagnostics, (Location){0},
                    "'%s' is no Java file, and no class of that name is in the JDK's module "
                    "java.base or on the --class-path",
                    name);
}

// The translation would take the built-in class, and javac has checked the calls of another.
static void refuse_built_in_names(const JavaLibrary *library, const CompiledOperand *compiled) {
  const JavaOperand *operand = compiled->operand;
  g_autoptr(GList) names =
      g_list_sort(g_hash_table_get_keys(operand->sources), (GCompareFunc)strcmp);
  for (const GList *name = names; name; name = name->next)
    if (is_built_in(library, name->data))
      diagnostics_error(compiled->diagnostics,
                        (Location){g_hash_table_lookup(operand->sources, name->data), 1, 1},
                        "the JDK or tvla3 has a class %s of its own", (const char *)name->data);
}

// Neither side may use the other: a submission could pass by extending the reference, or change it
// by standing in for one of its neighbours.
static GHashTable *real_paths(const char *const *names) {
  GHashTable *paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (; *names; names++) {
    char *real = files_real_path(*names);
    if (real)
      g_hash_table_add(paths, real);
  }
  return paths;
}

static void compile_operand(JavaProject *project, JavaCompiler *compiler,
                            const CompiledOperand *compiled, const char *const *others) {
  JavaOperand *operand = compiled->operand;
  if (!java_is_source(operand->name)) {
    find_named_class(&project->library, compiled);
    return;
  }
  g_autoptr(GError) error = NULL;
  if (!(operand->source = sources_read(project->sources, operand->name, (Location){0}, &error))) {
    diagnostics_error(compiled->diagnostics, (Location){0}, "%s", error->message);
    return;
  }
  JavaOptions options = project->options;
  options.confine &= compiled != project->reference;
  g_autoptr(GHashTable) hidden = real_paths(others);
  g_autoptr(SourcePath) sources =
      source_path_new(operand->source, &options, hidden, project->sources);
  const CompilerPaths paths = {sources, project->library.class_path,
                               project->reference->operand->class};
  java_compiler_compile(compiler, &paths, operand, compiled->diagnostics);
  refuse_built_in_names(&project->library, compiled);
}

static void compile_all(JavaProject *project, const char *jdk, const char *const *operands) {
  const double limit = project->options.seconds;
  g_autoptr(JavaCompiler) compiler =
      java_compiler_new(jdk, limit > 0 ? MIN(limit + SECONDS_TO_START_JVM, MAX_COMPILE_SECONDS)
                                       : MAX_COMPILE_SECONDS);
  open_libraries(project, jdk, compiler);
  if (!has_failed(project->reference))
    compile_operand(project, compiler, project->reference, operands);
  const char *const reference[] = {project->reference->operand->name, NULL};
  for (; *operands && !has_failed(project->reference) && !signals_interrupted(); operands++) {
    if (g_hash_table_contains(project->operands, *operands))
      continue;
    CompiledOperand *compiled = compiled_operand_new(*operands);
    g_hash_table_insert(project->operands, compiled->operand->name, compiled);
    compile_operand(project, compiler, compiled, reference);
  }
}

// ---- The front end

static JavaProject *compile(const char *reference, const char *const *operands,
                            const JavaOptions *options) {
  JavaProject *project = g_new(JavaProject, 1);
  *project = (JavaProject){
      *options, sources_new(),
      (JavaLibrary){.class_path = g_ptr_array_new_with_free_func((GDestroyNotify)class_store_free)},
      compiled_operand_new(reference),
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)compiled_operand_free)};
  g_autofree char *jdk = jdk_find();
  if (jdk)
    compile_all(project, jdk, operands);
  else
    diagnostics_error(project->reference->diagnostics, (Location){0},
                      "Java needs a JDK, and there is no javac on the PATH or under JAVA_HOME; "
                      "install default-jdk-headless (the name on Debian)");
  return project;
}

static void project_free(JavaProject *project) {
  g_hash_table_unref(project->operands);
  compiled_operand_free(project->reference);
  class_store_free(project->library.models);
  class_store_free(project->library.jdk);
  g_ptr_array_unref(project->library.class_path);
  sources_free(project->sources);
  g_free(project);
}

static Program *load(const JavaProject *project, const char *name, Sources *sources,
                     Diagnostics *diagnostics) {
  const CompiledOperand *compiled = g_hash_table_lookup(project->operands, name);
  diagnostics_append(diagnostics, project->reference->diagnostics);
  if (compiled)
    diagnostics_append(diagnostics, compiled->diagnostics);
  else if (!has_failed(project->reference))
    diagnostics_error(diagnostics, (Location){0}, "javac was interrupted before '%s'", name);
  if (!compiled || has_failed(compiled))
    return NULL;
  const JavaOperand *operands[] = {
      [SIDE_SUPER] = project->reference->operand, [SIDE_SUB] = compiled->operand};
  return java_translate(&project->library, operands, &project->options, sources, diagnostics);
}

static const Source *source_of(const JavaProject *project, const char *name) {
  const CompiledOperand *compiled = g_hash_table_lookup(project->operands, name);
  return compiled ? compiled->operand->source : NULL;
}

PLUGIN_EXPORT const JavaFrontEnd java_plugin = {compile, load, source_of, project_free};
