#include "front/java/compiler.h"

#include "base/each.h"
#include "base/files.h"

#include <glib/gstdio.h>
#include <string.h>

JavaLibrary *java_library_new(const JavaOptions *options, Diagnostics *diagnostics) {
  g_autofree char *javac = g_find_program_in_path("javac");
  g_autofree char *real = javac ? files_real_path(javac) : NULL;
  if (!real) {
    diagnostics_error(diagnostics, (Location){0},
                      "Java needs a JDK; install default-jdk-headless (the name on Debian)");
    return NULL;
  }
  g_autofree char *bin = g_path_get_dirname(real), *plugins = files_plugin_dir();
  g_autofree char *module = g_canonicalize_filename("../jmods/java.base.jmod", bin);
  g_autofree char *models = g_build_filename(plugins, "java-models.jar", NULL);
  JavaLibrary *library = g_new(JavaLibrary, 1);
  *library = (JavaLibrary){class_store_new(models), class_store_new(module),
                           g_ptr_array_new_with_free_func((GDestroyNotify)class_store_free)};
  g_auto(GStrv) paths = g_strsplit(options->class_path ? options->class_path : "", ":", -1);
  for (char **path = paths; *path; path++)
    g_ptr_array_add(library->class_path, class_store_new(*path));
  return library;
}

void java_library_free(JavaLibrary *library) {
  if (!library)
    return;
  class_store_free(library->models);
  class_store_free(library->jdk);
  g_ptr_array_unref(library->class_path);
  g_free(library);
}

static void remove_tree(const char *path) {
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *inner = g_build_filename(path, name, NULL);
    remove_tree(inner);
  }
  g_remove(path);
}

JavaOperand *java_operand_new(JavaInput input, const JavaOptions *options,
                              Diagnostics *diagnostics) {
  g_autoptr(JavaOperand) operand = g_new(JavaOperand, 1);
  *operand = (JavaOperand){.source = input.source, .roots = g_ptr_array_new_with_free_func(g_free)};
  if (!input.source) {
    operand->class = g_strdelimit(g_strdup(input.name), ".", '/');
    return g_steal_pointer(&operand);
  }
  g_autoptr(GRegex) line =
      g_regex_new("^\\s*package\\s+([\\w.]+)\\s*;", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  g_autofree char *package = g_regex_match(line, input.source->text, 0, &match)
                                 ? g_strdelimit(g_match_info_fetch(match, 1), ".", '/')
                                 : NULL;
  g_autofree char *name = g_path_get_basename(input.name);
  name[strlen(name) - strlen(".java")] = '\0';
  operand->class = package ? g_build_filename(package, name, NULL) : g_strdup(name);
  char *root = g_path_get_dirname(input.name);
  if (package && g_str_has_suffix(root, package))
    root[strlen(root) - strlen(package)] = '\0';
  g_ptr_array_add(operand->roots, root);
  g_autofree char *out = g_dir_make_tmp("tvla3-XXXXXX", NULL), *errors = NULL;
  operand->compiled = class_store_new(out);
  const char *command[] = {"javac",
                           "-J-XX:TieredStopAtLevel=1",
                           "-J-XX:+UseSerialGC",
                           "-g",
                           "-proc:none",
                           "-nowarn",
                           "-encoding",
                           "UTF-8",
                           "-d",
                           out,
                           "-sourcepath",
                           *root ? root : ".",
                           "-cp",
                           options->class_path ? options->class_path : out,
                           input.name,
                           NULL};
  int status = 1;
  g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &errors,
               &status, NULL);
  if (status == 0)
    return g_steal_pointer(&operand);
  diagnostics_error(diagnostics, (Location){input.source, 1, 1}, "%s", errors ? errors : "");
  return NULL;
}

void java_operand_free(JavaOperand *operand) {
  if (!operand)
    return;
  if (operand->compiled)
    remove_tree(class_store_path(operand->compiled));
  class_store_free(operand->compiled);
  g_ptr_array_unref(operand->roots);
  g_free(operand->class);
  g_free(operand);
}
