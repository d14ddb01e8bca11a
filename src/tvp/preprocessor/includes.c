// The search for included files, and the checks that keep inclusion finite.
#include "tvp/preprocessor/includes.h"

#include "base/files.h"
#include "tvp/preprocessor/input_limits.h"

#include <string.h>

struct Includes {
  Sources *sources;
  const Source *main_file;
  const PreprocessOptions *options;
  Diagnostics *diagnostics;
  char *library;    // found on first use
  GHashTable *once; // the real paths of files that said #pragma once
  size_t count;
  size_t bytes;
};

Includes *includes_new(Sources *sources, const Source *main_file, const PreprocessOptions *options,
                       Diagnostics *diagnostics) {
  Includes *includes = g_new(Includes, 1);
  *includes = (Includes){.sources = sources,
                         .main_file = main_file,
                         .options = options,
                         .diagnostics = diagnostics,
                         .once = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  return includes;
}

void includes_free(Includes *includes) {
  g_free(includes->library);
  g_hash_table_unref(includes->once);
  g_free(includes);
}

// The path without links, or the path as it is if there is no such file.
static char *real_path(const char *path) {
  char *resolved = files_real_path(path);
  return resolved ? resolved : g_strdup(path);
}

static bool lies_in(const char *path, const char *folder) {
  g_autofree char *inner = files_real_path(path);
  g_autofree char *outer = real_path(folder);
  size_t length = strcmp(outer, "/") == 0 ? 0 : strlen(outer);
  return inner && strncmp(inner, outer, length) == 0 && inner[length] == '/';
}

static bool is_library_file(const char *library, const char *path) {
  g_autofree char *predicates = g_build_filename(library, "predicates", NULL);
  g_autofree char *actions = g_build_filename(library, "tvp", NULL);
  return lies_in(path, predicates) || lies_in(path, actions);
}

static void add_search_path(const Includes *includes, GPtrArray *folders) {
  for (const char *const *folder = includes->options->search_path; folder && *folder; folder++)
    g_ptr_array_add(folders, g_strdup(*folder));
}

static GPtrArray *folders_to_search(const Includes *includes, const Source *includer, bool angled) {
  GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
  if (angled || is_library_file(includes->library, includer->name)) {
    add_search_path(includes, folders);
    g_ptr_array_add(folders, g_strdup(includes->library));
  } else if (includes->options->current_folder_first) {
    g_ptr_array_add(folders, g_strdup("."));
    add_search_path(includes, folders);
  }
  g_ptr_array_add(folders, g_path_get_dirname(includes->main_file->name));
  g_ptr_array_add(folders, g_path_get_dirname(includer->name));
  add_search_path(includes, folders);
  g_ptr_array_add(folders, g_strdup("."));
  g_ptr_array_add(folders, g_strdup(includes->library));
  return folders;
}

static char *path_in(const char *folder, const char *name) {
  bool as_written = g_path_is_absolute(name) || strcmp(folder, ".") == 0;
  return as_written ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

bool preprocess_may_read(const PreprocessOptions *options, const char *path) {
  if (!options->confine_to || lies_in(path, options->confine_to))
    return true;
  g_autofree char *library = files_library_dir();
  return is_library_file(library, path);
}

static char *find_file(const Includes *includes, const GPtrArray *folders, const char *name) {
  for (guint i = 0; i < folders->len; i++) {
    g_autofree char *path = path_in(folders->pdata[i], name);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && preprocess_may_read(includes->options, path))
      return g_steal_pointer(&path);
  }
  return NULL;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

// What else could be included with the folder part of `name`, sorted.
static GPtrArray *neighbours(const Includes *includes, const GPtrArray *folders, const char *name) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *prefix = g_path_get_dirname(name);
  for (guint i = 0; i < folders->len; i++) {
    g_autofree char *folder = path_in(folders->pdata[i], prefix);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
      g_autofree char *path = path_in(folder, entry);
      if (strstr(entry, ".tv") && preprocess_may_read(includes->options, path))
        g_ptr_array_add(names, path_in(prefix, entry));
    }
  }
  g_ptr_array_sort(names, compare_names);
  return names;
}

static void report_missing(const Includes *includes, const GPtrArray *folders, const char *name,
                           Location location) {
  g_autoptr(GPtrArray) names = neighbours(includes, folders, name);
  const char *nearest =
      diagnostics_nearest_name(name, (const char *const *)names->pdata, names->len);
  g_autofree char *hint = nearest ? g_strdup_printf("; did you mean '%s'?", nearest) : NULL;
  diagnostics_error(includes->diagnostics, location, "cannot find the included file '%s'%s", name,
                    hint ? hint : "");
  if (includes->options->confine_to)
    diagnostics_note(includes->diagnostics, (Location){0},
                     "only files in '%s' and the libraries may be included",
                     includes->options->confine_to);
}

// A file may include itself once, since a guard may then hide its text. Twice is a cycle.
static bool check_chain(const Includes *includes, const char *real, Location location) {
  const Source *repetition = NULL;
  size_t depth = 0;
  for (const Source *open = location.source; open; open = open->included_from.source) {
    g_autofree char *open_path = real_path(open->name);
    if (strcmp(open_path, real) == 0) {
      if (repetition) {
        diagnostics_error(includes->diagnostics, repetition->included_from,
                          "include cycle: '%s' includes itself", open->name);
        return false;
      }
      repetition = open;
    }
    depth++;
  }
  if (depth > LIMIT_INCLUDE_DEPTH)
    diagnostics_error(includes->diagnostics, location, "includes are nested more than %d deep",
                      LIMIT_INCLUDE_DEPTH);
  return depth <= LIMIT_INCLUDE_DEPTH;
}

static const Source *read_file(Includes *includes, const char *path, Location location) {
  if (++includes->count > LIMIT_INCLUDES || includes->bytes > LIMIT_PREPROCESSED_BYTES) {
    diagnostics_error(includes->diagnostics, location,
                      "the includes pass the limit of %d files or %d MiB", LIMIT_INCLUDES,
                      LIMIT_PREPROCESSED_BYTES >> 20);
    return NULL;
  }
  // Reading a pipe or a terminal could wait for ever.
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR)) {
    diagnostics_error(includes->diagnostics, location, "'%s' is not a regular file", path);
    return NULL;
  }
  g_autoptr(GError) error = NULL;
  const Source *source = sources_read(includes->sources, path, location, &error);
  if (source)
    includes->bytes += source->length;
  else
    diagnostics_error(includes->diagnostics, location, "%s", error->message);
  return source;
}

const Source *includes_open(Includes *includes, const char *name, bool angled, Location location) {
  if (!includes->library)
    includes->library = files_library_dir();
  g_autoptr(GPtrArray) folders = folders_to_search(includes, location.source, angled);
  // Files written on Windows separate folders by backslashes.
  g_autofree char *portable = g_strdelimit(g_strdup(name), "\\", '/');
  g_autofree char *path = find_file(includes, folders, portable);
  if (!path) {
    report_missing(includes, folders, portable, location);
    return NULL;
  }
  g_autofree char *real = real_path(path);
  if (g_hash_table_contains(includes->once, real) || !check_chain(includes, real, location))
    return NULL;
  return read_file(includes, path, location);
}

void includes_only_once(Includes *includes, const Source *source) {
  g_hash_table_add(includes->once, real_path(source->name));
}
