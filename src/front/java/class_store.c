// libarchive reads an archive only from start to end. So a jar is unpacked into memory at once, and
// a module of the JDK, which is far larger, one package at a time.
#include "front/java/class_store.h"

#include "base/files_read.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>

enum { MAX_CLASS_BYTES = 16 << 20, MAX_UNPACKED_BYTES = 512 << 20, BLOCK_BYTES = 1 << 14 };

struct ClassStore {
  char *path;
  bool is_folder;
  bool is_module;
  GHashTable *packages; // those of a module that have been unpacked
  GHashTable *unpacked; // a name -> GBytes; or NULL if its package is still to be unpacked
  GHashTable *classes;  // a name -> ClassFile
};

static void bytes_free(gpointer bytes) {
  if (bytes)
    g_bytes_unref(bytes);
}

ClassStore *class_store_new_empty(const char *name) {
  ClassStore *store = g_new(ClassStore, 1);
  *store = (ClassStore){
      g_strdup(name),
      false,
      false,
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, bytes_free),
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)class_file_free)};
  return store;
}

void class_store_free(ClassStore *store) {
  if (!store)
    return;
  g_hash_table_unref(store->packages);
  g_hash_table_unref(store->unpacked);
  g_hash_table_unref(store->classes);
  g_free(store->path);
  g_free(store);
}

const char *class_store_path(const ClassStore *store) {
  return store->path;
}

void class_store_add(ClassStore *store, const char *name, GBytes *bytes) {
  g_hash_table_insert(store->unpacked, g_strdup(name), g_bytes_ref(bytes));
}

// ---- Archives

// The name of the class in an entry, or NULL.
static char *class_in(const ClassStore *store, const char *entry) {
  const char *prefix = store->is_module ? "classes/" : "", *suffix = ".class";
  if (!entry || !g_str_has_prefix(entry, prefix) || !g_str_has_suffix(entry, suffix))
    return NULL;
  return g_strndup(entry + strlen(prefix), strlen(entry) - strlen(prefix) - strlen(suffix));
}

static bool is_wanted(const ClassStore *store, const char *name) {
  g_autofree char *package = g_path_get_dirname(name);
  return !g_hash_table_lookup(store->unpacked, name) &&
         (!store->is_module || g_hash_table_contains(store->packages, package));
}

// Returns what is wrong, or NULL.
static const char *unpack_entry(struct archive *archive, GBytes **bytes, size_t *total) {
  g_autoptr(GByteArray) content = g_byte_array_new();
  uint8_t block[BLOCK_BYTES];
  for (la_ssize_t count; (count = archive_read_data(archive, block, sizeof block)) != 0;) {
    if (count < 0)
      return "a class in it cannot be unpacked";
    *total += (size_t)count;
    if (g_byte_array_append(content, block, (guint)count)->len > MAX_CLASS_BYTES ||
        *total > MAX_UNPACKED_BYTES)
      return "it has a class of more than 16 MB, or more than 512 MB of them";
  }
  *bytes = g_byte_array_free_to_bytes(g_steal_pointer(&content));
  return NULL;
}

static bool unpack(ClassStore *store, GError **error) {
  struct archive *archive = archive_read_new();
  archive_read_support_format_zip_seekable(archive);
  int status = archive_read_open_filename(archive, store->path, BLOCK_BYTES);
  const char *damage = NULL;
  size_t total = 0;
  struct archive_entry *entry = NULL;
  while (!damage && status >= ARCHIVE_WARN &&
         (status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF) {
    char *name = status >= ARCHIVE_WARN ? class_in(store, archive_entry_pathname(entry)) : NULL;
    GBytes *bytes = NULL;
    if (name && is_wanted(store, name))
      damage = unpack_entry(archive, &bytes, &total);
    if (name && (bytes || !g_hash_table_contains(store->unpacked, name)))
      g_hash_table_insert(store->unpacked, g_steal_pointer(&name), bytes);
    g_free(name);
  }
  if (!damage && status != ARCHIVE_EOF)
    damage = archive_error_string(archive) ? archive_error_string(archive) : "it is damaged";
  if (damage)
    g_set_error(error, CLASS_FILE_ERROR, 0, "cannot read '%s' as a jar: %s", store->path, damage);
  archive_read_free(archive);
  return damage == NULL;
}

ClassStore *class_store_open(const char *path, GError **error) {
  static const char *const usual[] = {"java/lang", "java/util", "java/util/function", "java/io"};
  g_autoptr(ClassStore) store = class_store_new_empty(path);
  store->is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
  store->is_module = g_str_has_suffix(path, ".jmod");
  if (store->is_folder)
    return g_steal_pointer(&store);
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
    g_set_error(error, CLASS_FILE_ERROR, 0, "there is no jar or folder '%s'", path);
    return NULL;
  }
  files_note_read(path);
  for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
    g_hash_table_add(store->packages, g_strdup(usual[i]));
  return unpack(store, error) ? g_steal_pointer(&store) : NULL;
}

static GBytes *read_from_archive(ClassStore *store, const char *name, GError **error) {
  if (class_store_has(store, name) && !g_hash_table_lookup(store->unpacked, name)) {
    g_hash_table_add(store->packages, g_path_get_dirname(name));
    if (!unpack(store, error))
      return NULL;
  }
  GBytes *bytes = g_hash_table_lookup(store->unpacked, name);
  return bytes ? g_bytes_ref(bytes) : NULL;
}

// ---- Classes

static char *path_in_folder(const ClassStore *store, const char *name) {
  return g_strdup_printf("%s/%s.class", store->path, name);
}

bool class_store_has(const ClassStore *store, const char *name) {
  g_autofree char *path = store->is_folder ? path_in_folder(store, name) : NULL;
  return path ? g_file_test(path, G_FILE_TEST_IS_REGULAR)
              : g_hash_table_contains(store->unpacked, name);
}

GPtrArray *class_store_list(const ClassStore *store, const char *package) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *prefix = g_strconcat(package, *package ? "/" : "", NULL);
  g_autofree char *folder = g_build_filename(store->path, package, NULL);
  g_autoptr(GDir) files = store->is_folder ? g_dir_open(folder, 0, NULL) : NULL;
  for (const char *file; files && (file = g_dir_read_name(files));) {
    g_autofree char *entry = g_strconcat(prefix, file, NULL), *name = class_in(store, entry);
    if (name)
      g_ptr_array_add(names, g_steal_pointer(&name));
  }
  GHashTableIter unpacked;
  g_hash_table_iter_init(&unpacked, store->unpacked);
  for (gpointer name; g_hash_table_iter_next(&unpacked, &name, NULL);)
    if (g_str_has_prefix(name, prefix) && !strchr((char *)name + strlen(prefix), '/'))
      g_ptr_array_add(names, g_strdup(name));
  return names;
}

static GBytes *read_from_folder(const ClassStore *store, const char *name, GError **error) {
  if (!class_store_has(store, name))
    return NULL;
  g_autofree char *path = path_in_folder(store, name);
  GBytes *bytes = files_read(path);
  if (!bytes)
    g_set_error(error, CLASS_FILE_ERROR, 0, "cannot read '%s': %s", path, g_strerror(errno));
  return bytes;
}

const ClassFile *class_store_find(ClassStore *store, const char *name, GError **error) {
  ClassFile *file = g_hash_table_lookup(store->classes, name);
  if (file)
    return file;
  g_autoptr(GBytes) bytes = store->is_folder ? read_from_folder(store, name, error)
                                             : read_from_archive(store, name, error);
  if (!bytes)
    return NULL;
  file = class_file_read(bytes, error);
  if (file && g_str_equal(file->name, name)) {
    g_hash_table_insert(store->classes, (char *)file->name, file);
    return file;
  }
  if (file)
    g_set_error_literal(error, CLASS_FILE_ERROR, 0, "it holds another class");
  g_prefix_error(error, "cannot read '%s.class' in '%s': ", name, store->path);
  class_file_free(file);
  return NULL;
}
