#include "c/cases.h"

#include "front/c/load.h"
#include "support/support.h"

#include <glob.h>

bool has_c(void) {
  g_autofree char *plugin = build_path("plugins/c.so");
  return g_file_test(plugin, G_FILE_TEST_EXISTS);
}

void skip_without_c(void) {
  if (!has_c())
    skip();
}

static void c_case_free(CCase *c_case) {
  g_free(c_case->title);
  g_free(c_case->reference);
  g_free(c_case->replacement);
  g_strfreev(c_case->defines);
  g_strfreev(c_case->operations);
  g_free(c_case);
}

// The word after each `prefix`.
static char **words_after(const char *line, const char *prefix) {
  char **pieces = g_strsplit(line, prefix, -1);
  char **words = g_strdupv(pieces + 1);
  for (char **word = words; *word; word++)
    (*word)[strcspn(*word, " ")] = '\0';
  g_strfreev(pieces);
  return words;
}

static CCase *read_line(const char *path, const char *line) {
  g_autofree char *folder = g_path_get_dirname(path);
  g_auto(GStrv) verdict = words_after(line, "// expect: ");
  g_auto(GStrv) reference = words_after(line, "--reference ");
  CCase *c_case = g_new(CCase, 1);
  *c_case = (CCase){g_strconcat(path, ": ", line, NULL),
                    g_build_filename(folder, reference[0], NULL),
                    g_strdup(path),
                    words_after(line, " -D"),
                    words_after(line, "--method "),
                    strstr(line, "--malloc-fails") != NULL,
                    VERDICT_PROVED};
  while (!g_str_equal(verdict_name(c_case->verdict), verdict[0]))
    c_case->verdict++;
  return c_case;
}

GPtrArray *c_cases_list(void) {
  GPtrArray *cases = g_ptr_array_new_with_free_func((GDestroyNotify)c_case_free);
  g_autofree char *pattern = source_path("{examples/c,examples/c/*,tests/c/cases}/*.c");
  glob_t files;
  assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &files), 0);
  for (size_t i = 0; i < files.gl_pathc; i++) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(files.gl_pathv[i], &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
      if (g_str_has_prefix(*line, "// expect: "))
        g_ptr_array_add(cases, read_line(files.gl_pathv[i], *line));
  }
  globfree(&files);
  return cases;
}

static GPtrArray *read_side(Sources *sources, const char *path, const char *text) {
  GPtrArray *files = g_ptr_array_new();
  g_ptr_array_add(files, (Source *)(text ? sources_add(sources, path, text)
                                         : sources_read(sources, path, (Location){0}, NULL)));
  return files;
}

Program *c_case_load_texts(const CCase *c_case, const char *const texts[SIDE_COUNT],
                           Sources *sources, Diagnostics *diagnostics) {
  const COptions options = {.defines = (const char *const *)c_case->defines,
                            .operations = (const char *const *)c_case->operations,
                            .malloc_fails = c_case->malloc_fails};
  g_autoptr(GPtrArray) reference = read_side(sources, c_case->reference, texts[SIDE_SUPER]);
  g_autoptr(GPtrArray) replacement = read_side(sources, c_case->replacement, texts[SIDE_SUB]);
  return program_load_c(sources, reference, replacement, &options, diagnostics);
}

Program *c_case_load(const CCase *c_case, Sources *sources) {
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  Program *program = c_case_load_texts(c_case, (const char *[]){NULL, NULL}, sources, diagnostics);
  if (!program)
    fail_msg("%s: %s", c_case->replacement, diagnostics_at(diagnostics, 0)->text);
  return program;
}
