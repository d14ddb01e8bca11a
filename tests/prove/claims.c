#include "prove/claims.h"

#include "decide/facts.h"
#include "front/paired/load.h"

Loaded *loaded_new(const char *text) {
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autoptr(Sources) sources = sources_new();
  Program *program = program_load_text(sources, "case.tvp", text, diagnostics);
  if (!program)
    return NULL;
  const Claim *claim = program->claims->pdata[0];
  assert_int_equal(claim->kind, CLAIM_SUBTYPE);
  Loaded *loaded = g_new(Loaded, 1);
  *loaded = (Loaded){g_steal_pointer(&sources), program,
                     problem_new_with_prover(program, claim->subtype, NULL)};
  return loaded;
}

void loaded_free(Loaded *loaded) {
  problem_free(loaded->problem);
  program_free(loaded->program);
  sources_free(loaded->sources);
  g_free(loaded);
}

Proof *loaded_prove(const Loaded *loaded, EncodingKind encoding, size_t max_effort) {
  const ProverOptions options = {.encoding = encoding, .max_effort = max_effort, .threads = 1};
  return prover_prove(loaded->problem, &options);
}

char *file_text(const char *path) {
  char *text = NULL;
  assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return text;
}

static gint by_name(gconstpointer a, gconstpointer b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *files_that_expect(const char *verdict) {
  static const char *const folders[] = {"examples", "examples/lists", "examples/shapes",
                                        "tests/prove/cases"};
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *first_line = g_strdup_printf("// expect: %s\n", verdict);
  for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
    g_autofree char *folder = source_path(folders[i]);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    assert_non_null(listing);
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing)) {
      g_autofree char *path = g_build_filename(folder, name, NULL);
      g_autofree char *text = g_str_has_suffix(name, ".tvp") ? file_text(path) : NULL;
      if (text && g_str_has_prefix(text, first_line))
        g_ptr_array_add(paths, g_steal_pointer(&path));
    }
  }
  g_ptr_array_sort(paths, by_name);
  keep_sample(paths);
  assert_true(paths->len > 0);
  return paths;
}
