// Runs each file under examples/, and in the cases of tests/c, tests/decide and tests/java, whose
// first line states its verdict:
//
//   // expect: VERDICT [by COMMAND] [with ARGUMENTS]
//
// as `tvla3 COMMAND FILE ARGUMENTS`, in the file's folder. The command is `test` for the verdict
// passed, and otherwise `check`. For a .tvs file the arguments, which name the program, come first.
// More such lines may follow the first, and after each, lines with what its output must contain:
//
//   // says: TEXT
//
// The file that `adapt` writes must get the same verdict from `check --prove-only`. If the variable
// TVLA3_TEST_ADAPTERS is set, a proved one must also pass `test`, which takes seconds.
#include "support/support.h"

#include "c/cases.h"
#include "java/pairs.h"

#include <string.h>

static const char SAYS[] = "// says: ";

typedef struct ExampleFile {
  char *name; // below the top of the source tree
  char *line;
  char *verdict;
  GPtrArray *says;
  char *output;           // where `adapt` writes
  CommandResult *outcome; // NULL if the line is malformed
  CommandResult *checked; // of the output, if there is one
  CommandResult *tested;
} ExampleFile;

static void example_free(gpointer data) {
  ExampleFile *example = data;
  g_free(example->name);
  g_free(example->line);
  g_free(example->verdict);
  g_clear_pointer(&example->outcome, command_result_free);
  g_ptr_array_unref(example->says);
  g_free(example->output);
  g_clear_pointer(&example->checked, command_result_free);
  g_clear_pointer(&example->tested, command_result_free);
  g_free(example);
}

static void add_expectations(const char *name, const char *path, GPtrArray *examples) {
  g_autofree char *text = NULL;
  assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (size_t i = 0; lines[i] && g_str_has_prefix(lines[i], "// expect"); i++) {
    ExampleFile *example = g_new0(ExampleFile, 1);
    example->name = g_strdup(name);
    example->line = g_strdup(g_strchomp(lines[i]));
    example->says = g_ptr_array_new_with_free_func(g_free);
    for (; lines[i + 1] && g_str_has_prefix(lines[i + 1], SAYS); i++)
      g_ptr_array_add(example->says, g_strdup(g_strchomp(lines[i + 1] + strlen(SAYS))));
    g_autofree char *output = g_strdup_printf("output%u.tvp", examples->len);
    example->output = scratch_path(output);
    g_ptr_array_add(examples, example);
  }
}

static void find_examples(const char *name, GPtrArray *examples) {
  g_autofree char *path = source_path(name);
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *entry; folder && (entry = g_dir_read_name(folder));) {
    g_autofree char *inner = g_build_filename(name, entry, NULL);
    find_examples(inner, examples);
  }
  if (g_str_has_suffix(name, ".tvp") || g_str_has_suffix(name, ".tvs") ||
      (g_str_has_suffix(name, ".c") && has_c()) || (g_str_has_suffix(name, ".java") && has_java()))
    add_expectations(name, path, examples);
}

static int compare_names(const void *a, const void *b) {
  return strcmp((*(ExampleFile *const *)a)->name, (*(ExampleFile *const *)b)->name);
}

static void run_adapt(ExampleFile *example, const char *folder, char **arguments) {
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  for (; *arguments; arguments++)
    g_ptr_array_add(all, *arguments);
  g_ptr_array_add(all, (gpointer) "-o");
  g_ptr_array_add(all, example->output);
  g_ptr_array_add(all, NULL);
  example->outcome = spawn_tvla3(folder, (const char *const *)all->pdata);
  example->checked =
      spawn_tvla3(folder, (const char *[]){"check", "--prove-only", example->output, NULL});
  if (example->outcome->status == 0 && g_getenv("TVLA3_TEST_ADAPTERS"))
    example->tested = spawn_tvla3(folder, (const char *[]){"test", example->output, NULL});
}

static void run_example(gpointer data, gpointer pattern) {
  ExampleFile *example = data;
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(pattern, example->line, 0, &match))
    return;
  example->verdict = g_match_info_fetch(match, 1);
  g_autofree char *path = source_path(example->name);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *file = g_path_get_basename(path);
  g_autofree char *command = g_match_info_fetch(match, 2);
  g_autofree char *extra = g_match_info_fetch(match, 3);
  const char *usual = strcmp(example->verdict, "passed") == 0 ? "test" : "check";
  bool is_input = g_str_has_suffix(file, ".tvs") && extra;
  g_autofree char *line = g_strjoin(" ", command && *command ? command : usual,
                                    is_input ? extra : file, is_input ? file : extra, NULL);
  g_auto(GStrv) arguments = NULL;
  if (!g_shell_parse_argv(line, NULL, &arguments, NULL))
    return;
  if (g_str_equal(arguments[0], "adapt"))
    run_adapt(example, folder, arguments);
  else
    example->outcome = spawn_tvla3(folder, (const char *const *)arguments);
}

static void run_side_by_side(const GPtrArray *examples) {
  g_autoptr(GRegex) pattern =
      g_regex_new("^// expect: (\\w+)(?: by (\\w+))?(?: with (.+))?\\s*$", 0, 0, NULL);
  GThreadPool *pool =
      g_thread_pool_new(run_example, pattern, (gint)g_get_num_processors(), TRUE, NULL);
  for (size_t i = 0; i < examples->len; i++)
    g_thread_pool_push(pool, examples->pdata[i], NULL);
  g_thread_pool_free(pool, FALSE, TRUE);
}

static void gets_its_verdict(void **state) {
  const ExampleFile *example = *state;
  if (!example->outcome) {
    fail_msg("malformed line: %s", example->line);
    return;
  }
  Verdict expected = VERDICT_PROVED;
  while (expected < VERDICT_ERROR && strcmp(verdict_name(expected), example->verdict) != 0)
    expected++;
  assert_string_equal(verdict_name(expected), example->verdict);
  assert_sound(example->outcome);
  assert_status(example->outcome, verdict_exit_status(expected));
  assert_contains(expected == VERDICT_ERROR ? example->outcome->err : example->outcome->out,
                  example->verdict);
  for (size_t i = 0; i < example->says->len; i++)
    assert_contains(example->outcome->out, example->says->pdata[i]);
  if (example->checked) {
    assert_sound(example->checked);
    assert_status(example->checked, verdict_exit_status(expected));
  }
  if (example->tested) {
    assert_sound(example->tested);
    assert_status(example->tested, 0);
  }
}

int main(void) {
  g_autoptr(GPtrArray) examples = g_ptr_array_new_with_free_func(example_free);
  find_examples("examples", examples);
  find_examples("tests/c/cases", examples);
  find_examples("tests/decide/cases", examples);
  find_examples("tests/java/cases", examples);
  g_ptr_array_sort(examples, compare_names);
  keep_sample(examples);
  run_side_by_side(examples);

  g_autofree struct CMUnitTest *tests = g_new0(struct CMUnitTest, examples->len);
  for (size_t i = 0; i < examples->len; i++) {
    ExampleFile *example = examples->pdata[i];
    tests[i] = (struct CMUnitTest){
        .name = example->name, .test_func = gets_its_verdict, .initial_state = example};
  }
  return examples->len == 0 ||
         _cmocka_run_group_tests("examples", tests, examples->len, NULL, NULL);
}
