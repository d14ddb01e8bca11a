// Limits and signals end every command, and what was decided before them is reported.
#include "cli/scripts.h"

#include "base/plugin.h"

static int write_files(G_GNUC_UNUSED void **state) {
  g_autofree char *endless = endless_analysis();
  g_free(scratch_file("endless.tvp", endless));
  g_free(scratch_file("endless.tvs", "%n = {} %p = {}\n"));
  g_free(scratch_file("right.tvp", RIGHT("Given") RIGHT("Mine") CLAIM));
  g_free(scratch_file("wrong.tvp", RIGHT("Given") WRONG("Mine") CLAIM));
  expect("cp \"$TOP\"/tests/cli/cases/* . && mkfifo stuck.tvp", 0, "");
  return 0;
}

static void need_z3(void) {
  if (!plugin_load("z3", "libz3-dev", NULL))
    skip();
}

// Starts a check, and waits until its child is deep in the second claim. That is measured in ticks
// of processor time, which a busy machine does not stretch.
#define IN_Z3(options)                                                                             \
  "tvla3 check -j1 refuted_then_fermat.tvp " options " & parent=$!\n"                              \
  "until status=$(grep -ls \"^PPid:.$parent$\" /proc/[0-9]*/status); [ \"$status\" ]; do\n"        \
  "  kill -0 $parent || exit 9\n"                                                                  \
  "done; child=${status//[^0-9]/}\n"                                                               \
  "while (($(cut -d' ' -f14 /proc/$child/stat) < 100)); do sleep 0.05; done\n"

static void ctrl_c_stops_z3(G_GNUC_UNUSED void **state) {
  need_z3();
  expect(IN_Z3("") "kill -INT $parent $child; wait $parent", 1,
         "no proof: stopped by an interrupt\nunknown: R\n");
}

static void a_refutation_outlives_a_kill_at_the_limit(G_GNUC_UNUSED void **state) {
  need_z3();
  // A stopped process is as deaf as Z3 can be.
  g_autoptr(CommandResult) outcome =
      run_shell(IN_Z3("--json --stats --junit out.xml") "kill -STOP $child; kill -INT $parent\n"
                                                        "wait $parent; s=$?; cat out.xml; exit $s");
  assert_status(outcome, 1);
  assert_contains(outcome->out, "\"name\": \"SlideStatements\", \"verdict\": \"refuted\"");
  assert_contains(outcome->out,
                  "\"name\": \"R\", \"verdict\": \"unknown\", \"summary\": \"stopped");
  assert_contains(outcome->out, "\"seconds\": ");
  assert_contains(outcome->out, "<failure type=\"refuted\"");
  assert_contains(outcome->out, "not decided: stopped by an interrupt\nunknown: R\n");
}

static void a_refutation_outlives_a_crash(G_GNUC_UNUSED void **state) {
  need_z3();
  expect(IN_Z3("") "kill -KILL $child; wait $parent", 2, "refuted: SlideStatements\n");
}

static void sigterm_reports_and_leaves_nothing(G_GNUC_UNUSED void **state) {
  need_z3();
  expect("mkdir out\n" IN_Z3("right.tvp --junit out/x") "kill -TERM $parent; wait $parent\n"
                                                        "echo $? $(ls -A out); ! kill -0 $child",
         0, "2 files: 1 unknown, 1 refuted\n143 x\n");
}

static void nohup_is_respected(G_GNUC_UNUSED void **state) {
  expect("mkfifo slow.tvp; (trap '' HUP; exec tvla3 check slow.tvp) &\n"
         "{ kill -HUP $!; cat right.tvp; } >slow.tvp; wait $!",
         0, "proved");
}

static void statistics_outlive_a_limit(G_GNUC_UNUSED void **state) {
  expect("tvla3 check --stats --timeout 0.3 endless.tvp", 3, "structures: ");
}

static void every_command_obeys_the_timeout(G_GNUC_UNUSED void **state) {
  static const char *const commands[] = {
      "draw slow_layout.tvs -o x.svg",
      "draw ten_flags.tvp -o x.svg",
      "expand ten_flags.tvp -o x",
      // Nobody writes to this pipe, so these cannot end by themselves.
      "expand stuck.tvp -o x",
      "adapt stuck.tvp A B",
      "test stuck.tvp",
      "check --reference stuck.tvp right.tvp wrong.tvp",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
    g_autofree char *script =
        g_strconcat("timeout -s KILL 20 tvla3 ", commands[i], " --timeout 0.1", NULL);
    expect(script, 3, "the time limit");
  }
}

static void a_report_that_a_limit_prevents_is_named(G_GNUC_UNUSED void **state) {
  expect("tvla3 check --timeout 0.1 stuck.tvp --html x.html", 3, "'x.html' is not written");
}

static void test_and_draw_take_cores(G_GNUC_UNUSED void **state) {
  expect("for j in 1 4; do\n"
         "  tvla3 test -j$j --depth 3 --runs 5 right.tvp absent.tvp wrong.tvp >$j 2>&1\n"
         "  tvla3 draw -j$j right.tvp --format dot -o - >>$j || exit\n"
         "done; cmp 1 4 && cat 1",
         0, "3 files: 1 passed, 1 refuted, 1 error");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ctrl_c_stops_z3),
      cmocka_unit_test(a_refutation_outlives_a_kill_at_the_limit),
      cmocka_unit_test(a_refutation_outlives_a_crash),
      cmocka_unit_test(sigterm_reports_and_leaves_nothing),
      cmocka_unit_test(nohup_is_respected),
      cmocka_unit_test(statistics_outlive_a_limit),
      cmocka_unit_test(every_command_obeys_the_timeout),
      cmocka_unit_test(a_report_that_a_limit_prevents_is_named),
      cmocka_unit_test(test_and_draw_take_cores),
  };
  return cmocka_run_group_tests(tests, write_files, NULL);
}
