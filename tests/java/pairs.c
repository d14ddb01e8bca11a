#include "java/pairs.h"

#include "prove/claims.h"

bool has_java(void) {
  g_autofree char *plugin = build_path("plugins/java.so");
  return g_file_test(plugin, G_FILE_TEST_EXISTS);
}

void skip_without_java(void) {
  if (!has_java())
    skip();
}

int javac_release(void) {
  g_autoptr(CommandResult) result = run_shell(JAVAC " --version");
  assert_true(g_str_has_prefix(result->out, "javac "));
  return (int)g_ascii_strtoll(result->out + strlen("javac "), NULL, 10);
}

// ---- The examples

static void java_case_free(JavaCase *java_case) {
  g_free(java_case->reference);
  g_free(java_case->replacement);
  g_free(java_case);
}

static void add_cases(const char *path, GPtrArray *cases) {
  g_autofree char *text = file_text(path), *folder = g_path_get_dirname(path);
  g_autoptr(GRegex) line =
      g_regex_new("^// expect: (proved|refuted|unknown) with --reference (\\S+\\.java)( --nulls)?$",
                  G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(line, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *verdict = g_match_info_fetch(match, 1),
                    *reference = g_match_info_fetch(match, 2);
    JavaCase *java_case = g_new(JavaCase, 1);
    *java_case = (JavaCase){g_build_filename(folder, reference, NULL), g_strdup(path),
                            g_match_info_get_match_count(match) > 3, VERDICT_PROVED};
    while (!g_str_equal(verdict_name(java_case->verdict), verdict))
      java_case->verdict++;
    g_ptr_array_add(cases, java_case);
  }
}

static void find_cases(const char *path, GPtrArray *cases) {
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *entry; folder && (entry = g_dir_read_name(folder));) {
    g_autofree char *inner = g_build_filename(path, entry, NULL);
    find_cases(inner, cases);
  }
  if (g_str_has_suffix(path, ".java"))
    add_cases(path, cases);
}

static int compare_cases(const void *a, const void *b) {
  return strcmp((*(JavaCase *const *)a)->replacement, (*(JavaCase *const *)b)->replacement);
}

GPtrArray *java_cases_list(void) {
  GPtrArray *cases = g_ptr_array_new_with_free_func((GDestroyNotify)java_case_free);
  g_autofree char *top = source_path("examples");
  find_cases(top, cases);
  g_ptr_array_sort(cases, compare_cases);
  return cases;
}

// ---- Loading

Program *java_load(const JavaBuild *build, const char *operand, Sources *sources) {
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  Program *program = program_load_java(build, operand, sources, diagnostics);
  if (!program) {
    g_autoptr(GString) text = g_string_new(NULL);
    diagnostics_format(diagnostics, false, text);
    fail_msg("%s does not load:\n%s", operand, text->str);
  }
  return program;
}
