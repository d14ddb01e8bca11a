// No command loses a file: what it reads stays as it was, and a pipe serves all who read it.
#include "cli/scripts.h"

#include "base/plugin.h"

#define FLAG "%p b()\n%%\n%action Test() { %message b() -> \"set\" }\n%%\na Test() z\n"

static int write_files(G_GNUC_UNUSED void **state) {
  const char *const files[][2] = {
      {"lib.tvp", RIGHT("Given") RIGHT("Mine")},
      {"top.tvp", "#include \"lib.tvp\"\n" CLAIM},
      {"task.txt", RIGHT("Given") CLAIM},
      {"ann.tvp", RIGHT("Mine")},
      {"bob.tvp", WRONG("Mine")},
      {"r-top.dot", RIGHT("Given") RIGHT("Mine")},
      {"late.tvp", "#include \"r-top.dot\"\n" CLAIM},
      {"flag.tvp", FLAG},
      {"flag.tvs", "%n = {} %p = { b = 1 }\n"},
      {"flag.properties", "tvla.joinType = rel\n"},
      {"own.txt", "tvla.joinType = rel\n"},
      {"figures/structure-1.dot", "%n = {u} %p = { x = {u} }\n"},
      {"one.tvs", "#include \"figures/structure-1.dot\"\n"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
    g_free(scratch_file(files[i][0], files[i][1]));
  return 0;
}

static void expect_kept(const char *file, const char *command, int status) {
  g_autofree char *script = g_strdup_printf(
      "cp %s before; %s; status=$?; cmp before %s && exit $status", file, command, file);
  expect(script, status, "would destroy the input");
}

static void no_output_replaces_a_file_that_was_read(G_GNUC_UNUSED void **state) {
  expect_kept("lib.tvp", "tvla3 expand top.tvp -o lib", 2);
  expect_kept("lib.tvp", "tvla3 adapt top.tvp Given Mine -o ./lib.tvp", 2);
  expect_kept("lib.tvp", "ln -s lib.tvp soft.svg; tvla3 draw top.tvp -o soft.svg", 2);
  expect_kept("lib.tvp", "ln lib.tvp hard.tvs; tvla3 expand top.tvp -o hard", 2);
  expect("test -e hard.tvp", 1, "");
  expect_kept("task.txt", "tvla3 check --reference task.txt ann.tvp --junit task.txt", 2);
  expect_kept("task.txt", "tvla3 check --reference - ann.tvp --junit task.txt <task.txt", 2);
  expect_kept("own.txt", "tvla3 check flag.tvp --props own.txt --html own.txt", 2);
  expect_kept("flag.properties", "tvla3 check flag.tvp --dot flag.properties", 2);
  expect_kept("flag.tvs", "tvla3 draw flag.tvp --format dot -o flag.tvs", 2);
  expect_kept("figures/structure-1.dot", "tvla3 draw one.tvs --format dot -o figures", 2);
}

static void nor_one_that_another_job_reads(G_GNUC_UNUSED void **state) {
  expect_kept("r-top.dot", "tvla3 check late.tvp top.tvp --junit r-top.dot", 2);
  expect_kept("r-top.dot", "tvla3 check -j1 top.tvp late.tvp --dot r.dot", 2);
  expect("echo old >r-late.dot; tvla3 check -j1 top.tvp late.tvp --dot r.dot\n"
         "grep -q digraph r-late.dot && ! ls .tvla3*",
         0, "2 files: 2 proved");
}

static void c_files_are_treated_alike(G_GNUC_UNUSED void **state) {
  if (!plugin_load("c", "libclang-dev", NULL))
    skip();
  expect("cp \"$TOP\"/examples/c/{sll.c,dll.c,list.h} . && chmod u+w list.h", 0, "");
  expect_kept("list.h", "tvla3 check --reference sll.c dll.c --junit list.h", 2);
  expect("tvla3 check --reference sll.c - <dll.c", 0, "proved: ");
  expect("tvla3 check --reference - dll.c dll.c <sll.c", 0, "2 files: 2 proved");
}

static void tvla_keeps_its_inputs_too(G_GNUC_UNUSED void **state) {
  expect_kept("own.txt", "tvla3 tvla flag -props own.txt -dot own.txt", 255);
  expect_kept("flag.properties", "tvla3 tvla flag -log flag.properties", 255);
  expect_kept("flag.tvs", "tvla3 tvla absent flag -log flag.tvs", 255);
  expect("cp flag.tvs flag.out.tvs", 0, "");
  expect_kept("flag.out.tvs", "tvla3 tvla flag flag.out", 255);
}

static void two_outputs_need_two_files(G_GNUC_UNUSED void **state) {
  expect("tvla3 check top.tvp --dot x --html ./x", 2, "cannot both go to './x'");
  expect("tvla3 check top.tvp flag.tvp --html x --junit x-flag", 2, "cannot both go to 'x-flag'");
  expect("tvla3 tvla flag -tvs x -dot x", 255, "cannot both go to 'x'");
  expect("tvla3 tvla flag -tvs /dev/null -dot /dev/null", 0, "All tasks completed");
}

static void a_pipe_serves_all_files(G_GNUC_UNUSED void **state) {
  const char *grades = "2 files: 1 proved, 1 refuted";
  expect("tvla3 check --reference <(cat task.txt) ann.tvp bob.tvp", 1, grades);
  expect("cat task.txt | tvla3 check --reference - ann.tvp bob.tvp", 1, grades);
  expect("mkfifo named; cat task.txt >named &\n"
         "tvla3 check --timeout 60 --reference named ann.tvp bob.tvp",
         1, grades);
  expect("tvla3 check --input <(cat flag.tvs) flag.tvp flag.tvp", 1, "2 files: 2 alarm");
  expect("tvla3 check --props <(echo tvla.joinType=no) flag.tvp flag.tvp", 2, "2 files: 2 error");
  expect("tvla3 check <(cat flag.tvp) flag.tvs flag.tvs", 1, "2 files: 2 alarm");
}

static void a_dash_is_standard_input(G_GNUC_UNUSED void **state) {
  expect("cat top.tvp | tvla3 check -", 0, "proved: Mine <: Given");
  expect("tvla3 check --reference task.txt - <bob.tvp", 1, "refuted: Mine <: Given");
  expect("tvla3 check - flag.tvs flag.tvs <flag.tvp", 1, "2 files: 2 alarm");
  expect("cat top.tvp | tvla3 test --depth 2 --runs 1 - -", 0, "2 files: 2 passed");
  expect("cat top.tvp | tvla3 expand - -o piped", 0, "wrote piped.tvp");
}

// Each analysis would run for hours.
static void a_missing_folder_is_found_before_the_work(G_GNUC_UNUSED void **state) {
  g_autofree char *endless = endless_analysis();
  g_free(scratch_file("endless.tvp", endless));
  g_free(scratch_file("endless.tvs", "%n = {} %p = {}\n"));
  static const char *const commands[] = {
      "check endless.tvp --junit absent/x",
      "check endless.tvp --html absent/x",
      "check endless.tvp endless.tvp --dot absent/x",
      "check endless.tvp --dot figures",
      "draw endless.tvp -o absent/x.svg",
      "draw endless.tvp -o own.txt/x/",
      "tvla endless -tvs absent/x",
      "tvla endless -log absent/x",
      // These would fail at their next step, with another message.
      "adapt top.tvp Given Given -o absent/x",
      "expand top.tvp --claim None -o absent/x",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
    g_autofree char *script = g_strconcat("timeout -s KILL 20 tvla3 ", commands[i], NULL);
    g_autoptr(CommandResult) outcome = run_shell(script);
    assert_status(outcome, g_str_has_prefix(commands[i], "tvla") ? 255 : 2);
    assert_contains(outcome->err, "error: cannot ");
    assert_string_equal(outcome->out, "");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_output_replaces_a_file_that_was_read),
      cmocka_unit_test(nor_one_that_another_job_reads),
      cmocka_unit_test(c_files_are_treated_alike),
      cmocka_unit_test(tvla_keeps_its_inputs_too),
      cmocka_unit_test(two_outputs_need_two_files),
      cmocka_unit_test(a_pipe_serves_all_files),
      cmocka_unit_test(a_dash_is_standard_input),
      cmocka_unit_test(a_missing_folder_is_found_before_the_work),
  };
  return cmocka_run_group_tests(tests, write_files, NULL);
}
