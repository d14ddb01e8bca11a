// The driver of `tvla3 check`: verdicts of several claims and files, limits, reports, and grading.
#include "cli/scripts.h"

static int write_files(G_GNUC_UNUSED void **state) {
  g_autofree char *endless = endless_analysis();
  const char *const files[][2] = {
      {"right.tvp", RIGHT("Given") RIGHT("Mine") CLAIM},
      {"wrong.tvp", RIGHT("Given") WRONG("Mine") CLAIM},
      {"both.tvp", RIGHT("Given") WRONG("Mine") RIGHT("Good") CLAIM "%subtype Good <: Given\n"},
      {"silent.tvp", RIGHT("Given")},
      {"broken.tvp", "%class Given {\n  void f() { x = ; }\n}\n"},
      {"endless.tvp", endless},
      {"flag.tvp", "%p b()\n%%\n%action Test() { %message b() -> \"set\" }\n%%\na Test() z\n"},
      {"empty.tvs", "%n = {} %p = {}\n"},
      {"set.tvs", "%n = {} %p = { b = 1 }\n"},
      {"task.tvp", RIGHT("Given") CLAIM},
      {"answer.tvp", RIGHT("Mine")},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
    g_free(scratch_file(files[i][0], files[i][1]));
  return 0;
}

static void the_worst_verdict_decides(G_GNUC_UNUSED void **state) {
  expect("tvla3 check right.tvp flag.tvp empty.tvs", 0, "2 files: 2 proved\n");
  expect("tvla3 check both.tvp", 1, "proved: Good <: Given\n\n2 claims: 1 proved, 1 refuted\n");
  expect("tvla3 check flag.tvp empty.tvs set.tvs", 1, "2 files: 1 proved, 1 alarm\n");
  expect("tvla3 check --input set.tvs flag.tvp flag.tvp empty.tvs", 1, "1 proved, 1 alarm\n");
  expect("tvla3 check --prove-only right.tvp wrong.tvp", 3, "1 proved, 1 unknown\n");
  expect("tvla3 check --prove-only flag.tvp set.tvs wrong.tvp", 1, "1 unknown, 1 alarm\n");
  expect("tvla3 check broken.tvp wrong.tvp", 2, "\nerror    broken.tvp  line 2: ");
}

static void nothing_to_check_is_an_error(G_GNUC_UNUSED void **state) {
  expect("tvla3 check silent.tvp", 2, "silent.tvp:1:1: error: there is no claim");
  expect("tvla3 check right.tvp empty.tvs", 2, "needs no initial structures");
  expect("tvla3 check absent.tvp", 2, "cannot read 'absent.tvp'");
  expect("tvla3 check .", 2, "directory");
  expect(": >blank.tvp; tvla3 check blank.tvp", 2, "blank.tvp:1:1: error: ");
}

static void json_has_a_line_for_each_file(G_GNUC_UNUSED void **state) {
  g_autoptr(CommandResult) outcome = run_shell("tvla3 check --json right.tvp wrong.tvp broken.tvp");
  g_auto(GStrv) lines = g_strsplit(outcome->out, "\n", -1);
  assert_int_equal(g_strv_length(lines), 4);
  assert_contains(lines[0], "{\"version\": 1, \"file\": \"right.tvp\", \"verdict\": \"proved\", "
                            "\"claims\": [{\"kind\": \"subtype\", \"name\": \"Mine <: Given\", "
                            "\"verdict\": \"proved\", ");
  assert_contains(lines[0], "\"termination\": \"");
  assert_contains(lines[1], "\"counterexample\": {\"reason\": \"exception\"");
  assert_contains(lines[2], "\"claims\": [], \"diagnostics\": [{\"severity\": \"error\", "
                            "\"file\": \"broken.tvp\", \"line\": 2, \"column\": 18, ");
}

static void output_does_not_depend_on_the_cores(G_GNUC_UNUSED void **state) {
  expect("for files in both.tvp 'both.tvp broken.tvp flag.tvp set.tvs right.tvp'; do\n"
         "  tvla3 check -j1 $files >one 2>&1; tvla3 check -j8 $files >eight 2>&1\n"
         "  diff one eight || exit\n"
         "done; cat one",
         0, "4 files: ");
}

static void an_endless_file_stops_no_other(G_GNUC_UNUSED void **state) {
  const char *limit = "the time limit";
  expect("tvla3 check --timeout 0.2 endless.tvp empty.tvs", 3, limit);
  // Nobody writes to this pipe, so the child cannot end by itself.
  expect("mkfifo stuck.tvp; tvla3 check -j2 --timeout 0.1 stuck.tvp absent.tvp", 2,
         "unknown  stuck.tvp   stopped by the time limit\nerror    absent.tvp  cannot read");
  expect("tvla3 check --memory 1M --timeout 60 endless.tvp empty.tvs", 3, "the memory limit");
}

// The program is read from a pipe, so the signal comes only when tvla3 is ready for it.
#define INTERRUPT(arguments)                                                                       \
  "rm -f pipe.tvp; mkfifo pipe.tvp; tvla3 check -j1 pipe.tvp empty.tvs " arguments " &\n"          \
  "cat endless.tvp >pipe.tvp; kill -INT $!; wait $!"

static void an_interrupt_ends_with_unknown(G_GNUC_UNUSED void **state) {
  expect(INTERRUPT(""), 3, "interrupt");
  expect(INTERRUPT("right.tvp"), 3, "2 files: 2 unknown");
}

static void colour_is_for_terminals(G_GNUC_UNUSED void **state) {
  expect("tvla3 check flag.tvp empty.tvs --color always", 0, "\033[1;32mproved\033[0m: ");
  expect("tvla3 check flag.tvp empty.tvs broken.tvp 2>&1 | grep -c $'\\e'", 1, "0");
  expect("export TERM=xterm NO_COLOR=\n"
         "coloured() { script -qc 'tvla3 check absent.tvp' /dev/null | grep -c $'\\e'; }\n"
         "echo $(coloured) $(NO_COLOR=1 coloured)",
         0, "1 0");
}

static void junit_has_a_case_for_each_file(G_GNUC_UNUSED void **state) {
  g_autoptr(CommandResult) outcome =
      run_shell("tvla3 check --prove-only --junit - right.tvp wrong.tvp $'<\\e\\xff&\".tvp'");
  g_autoptr(GMarkupParseContext) parser =
      g_markup_parse_context_new(&(const GMarkupParser){0}, 0, NULL, NULL);
  assert_true(g_markup_parse_context_parse(parser, outcome->out, -1, NULL));
  assert_true(g_markup_parse_context_end_parse(parser, NULL));
  assert_contains(outcome->out, "tests=\"3\" failures=\"1\" errors=\"1\"");
  assert_contains(outcome->out, "name=\"wrong.tvp\">\n      <failure type=\"unknown\"");
  assert_contains(outcome->out, "name=\"&lt;\uFFFD\uFFFD&amp;&quot;.tvp\">\n      <error ");
}

static void reports_overwrite_neither_each_other_nor_the_input(G_GNUC_UNUSED void **state) {
  expect("tvla3 check both.tvp --dot both.dot >/dev/null; grep -c Mine both.dot && "
         "grep -q Good both.dot && echo both",
         0, "both");
  expect("mkdir -p a b out; cp right.tvp a/x.tvp; cp wrong.tvp b/x.tvp\n"
         "tvla3 check a/x.tvp b/x.tvp a/x.tvp --html out/r.html >/dev/null; LC_ALL=C ls out",
         0, "r-a-x-2.html\nr-a-x.html\nr-b-x.html\n");
  expect("tvla3 check flag.tvp empty.tvs set.tvs --dot f.dot >/dev/null; ls f-*", 0,
         "f-empty.dot\nf-set.dot\n");
  expect("ln -sf right.tvp alias; tvla3 check right.tvp --dot alias", 2, "would destroy the input");
  expect("tvla3 check right.tvp --dot absent/x.dot", 2, "cannot write 'absent/x.dot'");
  expect("tvla3 check right.tvp --junit /dev/full", 2, "cannot write '/dev/full'");
  expect("tvla3 check right.tvp wrong.tvp >/dev/full", 2, "cannot write to standard output");
}

static void grade(const char *submission, int status, const char *part) {
  g_free(scratch_file("class/ann.tvp", submission));
  expect("tvla3 check --reference task.tvp class/ann.tvp", status, part);
}

static void a_submission_is_judged_by_the_reference(G_GNUC_UNUSED void **state) {
  grade(RIGHT("Mine"), 0, "proved: Mine <: Given");
  grade(RIGHT("Given") RIGHT("Mine") CLAIM, 0, "proved: Mine <: Given");
  grade(WRONG("Mine"), 1, "refuted: Mine <: Given");
  grade(WRONG("Given") WRONG("Mine") CLAIM, 1, "refuted: Mine <: Given");
  grade(WRONG("Mine") "%subtype Mine <: Mine\n", 1, "refuted: Mine <: Given");
  grade(WRONG("Mine") "#define Given Mine\n", 1, "refuted: Mine <: Given");
  grade(WRONG("Mine") "#if 0\n", 1, "refuted: Mine <: Given");
  grade(RIGHT("Other"), 2, "Mine");
  grade("", 2, "ann.tvp:1:1: error");
  grade("%%\n%action Skip() {}\n%%\na Skip() b\n", 2, "must be a paired file");
}

static void a_submission_reads_only_its_own_folder(G_GNUC_UNUSED void **state) {
  g_free(scratch_file("class/part.tvp", RIGHT("Mine")));
  grade("#include \"part.tvp\"\n", 0, "proved");
  grade("#include \"../answer.tvp\"\n", 2, "may be included");
  grade("#include <answer.tvp>\n", 2, "may be included");
  expect("tvla3 check --confine -I . class/ann.tvp", 2, "may be included");
  expect("ln -s ../answer.tvp class/link.tvp; tvla3 check --reference task.tvp class/link.tvp", 2,
         "a link out of its folder");
  grade("#include \"link.tvp\"\n", 2, "may be included");
  expect("echo '#include \"../empty.tvs\"' >class/bob.tvs; tvla3 check flag.tvp class/bob.tvs &&\n"
         "tvla3 check --confine flag.tvp class/bob.tvs",
         2, "may be included");
}

static void a_reference_that_tests_nothing_is_refused(G_GNUC_UNUSED void **state) {
  expect("tvla3 check --reference right.tvp wrong.tvp", 2, "every submission would pass");
  expect("tvla3 check --reference silent.tvp right.tvp", 2, "the reference makes no claim");
  expect("echo '" CLAIM "' >claim.tvp; tvla3 check --reference claim.tvp right.tvp", 2,
         "a submission could weaken it");
}

// In a copy of each lab, every command of the handout must work on the starter.
static void a_replay_reads_the_file_as_the_check_did(G_GNUC_UNUSED void **state) {
  g_free(scratch_file("macro.tvp", "#include \"given.inc\"\n" STACK("Mine", "LINK") CLAIM));
  expect("replay() { eval \"$(tvla3 check \"$@\" | sed -n 's/^ *replay: //p')\"; }\n"
         "mkdir -p 'a b' && cp silent.tvp 'a b/given.inc' && sed s/'n.next = top;'// answer.tvp "
         ">lossy.tvp\n"
         "replay --reference task.tvp lossy.tvp | grep -q 'Mine throws Empty' || exit 9\n"
         "replay -D 'LINK=n.next = null;' -I 'a b' macro.tvp",
         1, "refuted: Mine <: Given");
}

static void the_handouts_give_working_commands(G_GNUC_UNUSED void **state) {
  expect("cp -R \"$TOP/examples/labs\" . && chmod -R u+w labs && for lab in labs/*/; do (\n"
         "  [[ $lab != *java* ]] || command -v javac >/dev/null || exit 0\n"
         "  cd $lab && grep '^    *tvla3 ' README.md >commands || exit\n"
         "  while read -r line; do\n"
         "    eval \"${line//.svg/.dot}\" >/dev/null\n"
         "    case $? in 0 | 1 | 3) ;; *) echo \"failed: $line\"; exit 1;; esac\n"
         "  done <commands; echo $lab\n"
         ") || exit; done",
         0, "labs/6-planted-bug/");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_worst_verdict_decides),
      cmocka_unit_test(nothing_to_check_is_an_error),
      cmocka_unit_test(json_has_a_line_for_each_file),
      cmocka_unit_test(output_does_not_depend_on_the_cores),
      cmocka_unit_test(an_endless_file_stops_no_other),
      cmocka_unit_test(an_interrupt_ends_with_unknown),
      cmocka_unit_test(colour_is_for_terminals),
      cmocka_unit_test(junit_has_a_case_for_each_file),
      cmocka_unit_test(reports_overwrite_neither_each_other_nor_the_input),
      cmocka_unit_test(a_submission_is_judged_by_the_reference),
      cmocka_unit_test(a_submission_reads_only_its_own_folder),
      cmocka_unit_test(a_reference_that_tests_nothing_is_refused),
      cmocka_unit_test(a_replay_reads_the_file_as_the_check_did),
      cmocka_unit_test(the_handouts_give_working_commands),
  };
  return cmocka_run_group_tests(tests, write_files, NULL);
}
