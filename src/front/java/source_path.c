#include "front/java/source_path.h"

#include "base/each.h"
#include "base/files.h"

#include <string.h>

static const char SUFFIX[] = ".java";

struct SourcePath {
  GHashTable *hidden;
  Sources *sources;
  char *own; // the real path of the file itself, which is no neighbour whatever its name
  char *folder;
  GPtrArray *roots;     // their paths
  GHashTable *files;    // a class -> its path
  GHashTable *read;     // a class -> Source
  GHashTable *withheld; // a simple name -> a path
};

// ---- The package line

static const char *skip_layout(const char *text) {
  for (;;) {
    text += strspn(text, " \t\n\f");
    const char *closer = g_str_has_prefix(text, "//")   ? "\n"
                         : g_str_has_prefix(text, "/*") ? "*/"
                                                        : NULL;
    const char *end = closer ? strstr(text + 2, closer) : NULL;
    if (!end)
      return text;
    text = end + strlen(closer);
  }
}

static bool is_letter(char c) {
  return g_ascii_isalnum(c) || c == '_' || c == '$' || (c & 0x80);
}

// It is empty if there is none.
static char *package_of(const Source *source) {
  GString *name = g_string_new(NULL);
  const char *at = skip_layout(source->text);
  if (g_str_has_prefix(at, "package") && !is_letter(at[strlen("package")]))
    for (at += strlen("package"); at = skip_layout(at), is_letter(*at) || *at == '.'; at++)
      g_string_append_c(name, *at);
  return g_string_free(name, false);
}

// ---- Roots

static char *folder_of_package(const char *package) {
  return g_strdelimit(g_strdup(package), ".", '/');
}

// NULL if the folders are not named like the package.
static char *implied_root(const char *folder, const char *package) {
  g_autofree char *real = files_real_path(folder), *inner = folder_of_package(package);
  g_autofree char *ending = g_strconcat("/", inner, NULL);
  if (!real || !g_str_has_suffix(real, ending))
    return NULL;
  real[strlen(real) - strlen(inner)] = '\0';
  g_autofree char *typed =
      g_str_has_suffix(folder, ending) ? g_strndup(folder, strlen(folder) - strlen(inner)) : NULL;
  return typed ? g_steal_pointer(&typed) : g_steal_pointer(&real);
}

SourcePath *source_path_new(const Source *own, const JavaOptions *options, GHashTable *hidden,
                            Sources *sources) {
  SourcePath *path = g_new(SourcePath, 1);
  *path = (SourcePath){hidden,
                       sources,
                       files_real_path(own->name),
                       g_path_get_dirname(own->name),
                       g_ptr_array_new_with_free_func(g_free),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
  g_hash_table_insert(path->read, g_strdup(""), (gpointer)own);
  g_autofree char *package = package_of(own);
  char *root = options->confine ? NULL : implied_root(path->folder, package);
  if (root)
    g_ptr_array_add(path->roots, root);
  g_ptr_array_add(path->roots, g_strdup(path->folder));
  for (const char *const *given = options->source_roots; given && *given; given++)
    g_ptr_array_add(path->roots, g_strdup(*given));
  return path;
}

void source_path_free(SourcePath *path) {
  if (!path)
    return;
  g_free(path->own);
  g_free(path->folder);
  g_ptr_array_unref(path->roots);
  g_hash_table_unref(path->files);
  g_hash_table_unref(path->read);
  g_hash_table_unref(path->withheld);
  g_free(path);
}

// ---- Listing

// Such as Deque for Deque.java; NULL if no class can have that name, as for module-info.java.
static char *class_of_file(const char *name) {
  size_t length = 0;
  while (is_letter(name[length]))
    length++;
  return length > 0 && g_str_equal(name + length, SUFFIX) && g_utf8_validate(name, -1, NULL)
             ? g_strndup(name, length)
             : NULL;
}

static bool lies_in(const char *real, const char *root) {
  g_autofree char *real_root = files_real_path(root);
  g_autofree char *prefix = real_root ? g_build_filename(real_root, "/", NULL) : NULL;
  return prefix && g_str_has_prefix(real, prefix);
}

// Most neighbours are never used, so their text is not kept.
static bool declares(const char *file, const char *package) {
  g_autoptr(Sources) scratch = sources_new();
  const Source *source = sources_read(scratch, file, (Location){0}, NULL);
  g_autofree char *declared = source ? package_of(source) : NULL;
  return g_strcmp0(declared, package) == 0;
}

static void list_folder(SourcePath *path, const char *root, const char *inner, const char *package,
                        GPtrArray *classes) {
  g_autofree char *folder = g_build_filename(root, inner, NULL);
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    g_autofree char *simple = class_of_file(name);
    g_autofree char *file =
        g_str_equal(folder, ".") ? g_strdup(name) : g_build_filename(folder, name, NULL);
    g_autofree char *real = simple ? files_real_path(file) : NULL;
    if (!real || g_strcmp0(real, path->own) == 0 || !lies_in(real, root) ||
        !g_file_test(real, G_FILE_TEST_IS_REGULAR))
      continue;
    g_autofree char *class = g_strconcat(package, *package ? "." : "", simple, NULL);
    if (g_hash_table_contains(path->hidden, real)) {
      g_hash_table_insert(path->withheld, g_steal_pointer(&simple), g_steal_pointer(&file));
    } else if (!g_ptr_array_find_with_equal_func(classes, class, g_str_equal, NULL) &&
               declares(file, package)) {
      g_hash_table_insert(path->files, g_strdup(class), g_steal_pointer(&file));
      g_ptr_array_add(classes, g_steal_pointer(&class));
    }
  }
}

static gint compare_names(gconstpointer a, gconstpointer b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *source_path_list(SourcePath *path, const char *package) {
  GPtrArray *classes = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *inner = folder_of_package(package);
  list_folder(path, path->folder, "", package, classes);
  FOR_EACH (const char, root, path->roots)
    list_folder(path, root, inner, package, classes);
  g_ptr_array_sort(classes, compare_names);
  return classes;
}

const Source *source_path_read(SourcePath *path, const char *class) {
  const Source *source = g_hash_table_lookup(path->read, class);
  const char *file = g_hash_table_lookup(path->files, class);
  if (!source && file && (source = sources_read(path->sources, file, (Location){0}, NULL)))
    g_hash_table_insert(path->read, g_strdup(class), (gpointer)source);
  return source;
}

const char *source_path_withheld(const SourcePath *path, const char *name) {
  return g_hash_table_lookup(path->withheld, name);
}
