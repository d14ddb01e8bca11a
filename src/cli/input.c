#include "cli/input.h"

#include "apps/preserve/choices.h"
#include "base/each.h"
#include "front/paired/load.h"

Input *input_new(void) {
  Input *input = g_new0(Input, 1);
  input->sources = sources_new();
  input->diagnostics = diagnostics_new();
  return input;
}

void input_free(Input *input) {
  if (!input)
    return;
  g_clear_pointer(&input->program, program_free);
  g_clear_pointer(&input->text, preprocessed_free);
  diagnostics_free(input->diagnostics);
  sources_free(input->sources);
  g_free(input);
}

static gint compare_paths(gconstpointer a, gconstpointer b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// Windows keeps no case apart, so LIST.C is C, although GCC would take it for C++.
static bool has_suffix(const char *path, const char *suffix) {
  const char *own = strrchr(path, '.');
  return own && g_ascii_strcasecmp(own, suffix) == 0;
}

GPtrArray *input_list_c_files(const char *path) {
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));)
    if (name[0] != '.' && has_suffix(name, ".c"))
      g_ptr_array_add(paths, g_build_filename(path, name, NULL));
  g_ptr_array_sort(paths, compare_paths);
  return paths;
}

bool input_is_c(const char *path) {
  g_autoptr(GPtrArray) files = input_list_c_files(path);
  return has_suffix(path, ".c") || files->len > 0;
}

bool input_is_structures(const char *path) {
  return has_suffix(path, ".tvs");
}

const Source *input_read_source(Input *input, const char *path) {
  g_autoptr(GError) error = NULL;
  const Source *source = sources_read(input->sources, path, (Location){0}, &error);
  if (source)
    input->source = source;
  else
    diagnostics_error(input->diagnostics, (Location){0}, "%s", error->message);
  return source;
}

Preprocessed *input_preprocess(Input *input, const char *path, const PreprocessOptions *options) {
  const Source *source = input_read_source(input, path);
  if (source && input_is_c(path)) {
    diagnostics_error(
        input->diagnostics, (Location){source, 1, 1},
        "a C file is compared with another, as in 'tvla3 check --reference old.c new.c'");
    return NULL;
  }
  return source ? preprocess(input->sources, source, options, input->diagnostics) : NULL;
}

bool input_read(Input *input, const char *path, const PreprocessOptions *options) {
  input->text = input_preprocess(input, path, options);
  if (!input->text)
    return false;
  if (!preprocessed_is_paired(input->text))
    return true;
  preprocess_warn_unread_defines(options, input->text, NULL, input->diagnostics);
  const Preprocessed *files[] = {input->text};
  input->program = program_load(files, 1, input->diagnostics);
  return input->program != NULL;
}

static void keep_methods(Interface *interface, const char *const *names, GHashTable *found) {
  for (guint i = interface->methods->len; i-- > 0;) {
    const Operation *operation = interface->methods->pdata[i];
    if (g_strv_contains(names, operation->name))
      g_hash_table_add(found, (char *)operation->name);
    else
      interface_remove(interface, operation);
  }
}

bool input_keep_methods(Input *input, const char *const *names) {
  if (!names || !names[0])
    return true;
  g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
  if (input->program)
    FOR_EACH (const Claim, claim, input->program->claims)
      if (claim->kind == CLAIM_SUBTYPE)
        keep_methods(claim->subtype->interface, names, found);
  for (; *names; names++)
    if (!g_hash_table_contains(found, *names))
      diagnostics_error(input->diagnostics, (Location){input->source, 1, 1},
                        "no %%subtype claim has a method '%s'", *names);
  return diagnostics_error_count(input->diagnostics) == 0;
}

GArray *input_read_choices(const Input *input, const char *text, Diagnostics *diagnostics) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autoptr(GArray) locations = g_array_new(false, false, sizeof(Location));
  g_autoptr(GArray) choices =
      choices_read(sources_add(input->sources, "--run", valid), locations, diagnostics);
  if (!choices)
    return NULL;
  GArray *values = g_array_new(false, false, sizeof(Value));
  FOR_EACH_VALUE (const TypedValue, choice, choices)
    g_array_append_val(values, choice->value);
  return values;
}

void input_note_exports(const Input *input, FileResult *result) {
  const Claim *claim =
      input->program && input->program->claims->len > 0 ? input->program->claims->pdata[0] : NULL;
  if (!claim || !claim->exports)
    return;
  g_free(result->exports);
  result->exports = g_strdup(claim->exports);
}

void input_print_diagnostics(const Invocation *invocation, Input *input) {
  command_print_diagnostics(invocation, input->diagnostics);
  diagnostics_clear(input->diagnostics);
}
