// `tvla3 tvla`, and `tvla3 check` on classic files, as a user runs them.
#include "support/support.h"

#include <string.h>

// Builds a list of any length, then walks it. With -DBUG the walk does not test for null.
static const char LIST[] =
    "// « naïve » list\n"
    "%p x(v) unique %p n(a, b) function\n"
    "%%\n"
    "%action Push() { %f {x(v)} %new { x(v) = isNew(v) n(a, b) = n(a, b) | isNew(a) & x(b) } }\n"
    "%action IsSet() { %f {x(v)} %p E(v) x(v) }\n"
    "%action Skip() {}\n"
    "%action Next() {\n"
    "\t%f {E(a) x(a) & n(a, v)}\n"
    "\t%message !(E(v) x(v)) -> \"déréférence\\nof \" + x\n"
    "\t{ x(v) = E(a) x(a) & n(a, v) } }\n"
    "%%\n"
    "build Push() build\n"
    "build Skip() walk\n"
    "#ifdef BUG\n"
    "walk Skip() body\n"
    "#else\n"
    "walk IsSet() body\n"
    "#endif\n"
    "body Next() walk\n"
    "%% walk";

static const char BREACH[] = "%p x(v) unique\n"
                             "%% %action Spread() { {x(v) = 1} } %action Skip() {}\n"
                             "%% a Spread() b\nb Skip() c";

static int write_inputs(void **state) {
  (void)state;
  g_free(scratch_file("list.tvp", LIST));
  g_free(scratch_file("list.tvs", "%n = {} %p = {}"));
  g_free(scratch_file("breach.tvp", BREACH));
  g_free(scratch_file("breach.tvs", "%n = {u, v} %p = {x = {u}}"));
  g_free(scratch_file("mixed.tvs", "%n = {} %p = {}\n%n = {u, v} %p = {x = {u, v}}"));
  g_free(scratch_file("none.tvs", "// no structure"));
  return 0;
}

// Runs the script, and looks for each part in all that it prints. A part after "!" must be absent.
static void expect(const char *script, int status, ...) G_GNUC_NULL_TERMINATED;
static void expect(const char *script, int status, ...) {
  g_autoptr(CommandResult) outcome = run_shell(script);
  g_autofree char *printed = g_strconcat(outcome->out, outcome->err, NULL);
  assert_status(outcome, status);
  va_list parts;
  va_start(parts, status);
  for (const char *part; (part = va_arg(parts, const char *));) {
    if (*part == '!')
      assert_lacks(printed, part + 1);
    else
      assert_contains(printed, part);
  }
  va_end(parts);
}

// check

static void check_proves_or_shows_the_message(void **state) {
  (void)state;
  expect("tvla3 check list.tvp", 0, "with no message", "proved", "!warning", NULL);
  // The location `body` is not printed, so TVLA's output would hide this message.
  expect("tvla3 check list.tvp list.tvs -DBUG", 1, "list.tvp:19:6: message: déréférence of x",
         "Next() from body to walk", "the message is at list.tvp:9", "alarm", "!path", NULL);
  expect("tvla3 check list.tvp -DBUG --trace", 1,
         "path:\n    build: 0 nodes:", "Skip()  at list.tvp:15\n    body: 0 nodes", "!Push()",
         NULL);
  expect("tvla3 check list.tvp -DBUG --trace --json", 1, "\"déréférence of x\"", "\"path\"",
         "\"Next()\"", NULL);
  expect("tvla3 check list.tvp -DBGU", 0, "warning: -DBGU has no effect", NULL);
}

static void check_names_why_silence_proves_nothing(void **state) {
  (void)state;
  expect("tvla3 check breach.tvp", 3, "breach.tvp:3:6: a constraint is breached",
         "Spread() from a to b", "constraint: x(", "`unique` of x, at breach.tvp:1", NULL);
  expect("echo tvla.engine.breakIfCoerceAfterUpdateFailed=false > go.properties\n"
         "tvla3 check breach.tvp --props go.properties",
         3, "such results were discarded", NULL);
  expect("echo tvla.engine.actionOrder=fcpub > late.properties\n"
         "tvla3 check breach.tvp --props late.properties",
         3, "a constraint is breached", NULL);
  expect("tvla3 check list.tvp mixed.tvs", 3, "mixed.tvs:2:1: this initial structure is incons",
         "`unique` of x", NULL);
  expect("tvla3 check list.tvp none.tvs", 3, "there is no initial structure", NULL);
  expect("tvla3 check list.tvp --max-structures 2", 3, "the limit on structures cut", NULL);
  expect("tvla3 check list.tvp --join conc --timeout 0.1", 3, "the time limit", NULL);
  expect("tvla3 check list.tvp --join conc --memory 32M", 3, "the memory limit", NULL);
  expect("echo '%% %action f() {%clone ac(v)} %% a f() a' > double.tvp\n"
         "echo \"%n = {$(seq -s, -f u%g 1500)} %p = {}\" > double.tvs\n"
         "tvla3 check double.tvp --join conc --json",
         3, "\"limit\"", "could give 3000 nodes", NULL);
  expect("sed 's/%p x(v)/%p c(v) &/; s/%new {/& c(v) = 1/' list.tvp > bounded.tvp\n"
         "printf 'tvla.joinType=conc\\ntvla.bmc=c:3' > bounded.properties\n"
         "tvla3 check bounded.tvp list.tvs",
         3, "tvla.bmc", NULL);
  expect("echo '%p m(a,b) %% %action f() {%f {m(a,b)}} %% a f() b' > f.tvp\n"
         "echo '%n = {u} %p = {sm = {u:1/2} m = {u->u:1/2}}' > f.tvs; tvla3 check f.tvp",
         3, "cannot focus on m(a,", NULL);
  expect("echo '%% %action f() {%message 1/2 -> \"1: bad\"} %% a f() b' > exact.tvp\n"
         "tvla3 check exact.tvp list.tvs",
         3, "\"1: bad\" is 1/2", NULL);
}

static void names_stay_text_in_dot_and_json(void **state) {
  (void)state;
  g_free(scratch_file("odd.tvp", "%% %action f() {%t \"<b>&\" %message 1 -> \"</td>\t\\\"}\n"
                                 "%% \"a -> b\\\" f() \"}\""));
  expect("tvla3 check odd.tvp list.tvs --json --dot odd.dot; dot -Tcanon odd.dot > /dev/null &&\n"
         "tvla3 tvla odd list && dot -Tcanon odd.dt > /dev/null",
         0, "/td>\\u0009\\\\\"", "\"a -> b\\\\\"", "!Error", "!Warning", NULL);
}

static void check_refuses_what_it_cannot_read(void **state) {
  (void)state;
  expect("cp list.tvp alone.tvp; tvla3 check alone.tvp", 2, "there is no 'alone.tvs'", NULL);
  expect("tvla3 check list.tvp absent.tvs", 2, "absent.tvs", NULL);
  expect("mkdir -p folder.tvs; tvla3 check list.tvp folder.tvs", 2, "folder.tvs", NULL);
  expect(": > empty.tvp; tvla3 check empty.tvp list.tvs", 2, "empty.tvp:1:1: error:", NULL);
  expect("head -c 4000 \"$(command -v tvla3)\" > binary.tvs; tvla3 check list.tvp binary.tvs", 2,
         "binary.tvs", NULL);
  expect(
      "echo '%p y(v) uniq' > inner.tvp; (echo '#include \"inner.tvp\"'; cat list.tvp) > outer.tvp\n"
      "tvla3 check outer.tvp list.tvs",
      2, "inner.tvp:1:9: error:", "outer.tvp:1", NULL);
}

static void a_confined_file_reads_no_outside_properties(void **state) {
  (void)state;
  expect("mkdir -p handed; echo tvla.joinType=secret > outside.properties; cp list.tvs handed\n"
         "(echo '// @properties \"../outside.properties\"'; cat list.tvp) > handed/list.tvp\n"
         "tvla3 check handed/list.tvp --confine",
         0, "cannot find the properties file", "!secret", NULL);
  expect("tvla3 check handed/list.tvp", 2, "secret", NULL);
}

static void encodings_make_no_difference(void **state) {
  (void)state;
  g_autoptr(CommandResult) clean = run_shell("tvla3 check list.tvp -DBUG");
  g_auto(GStrv) lines = g_strsplit(LIST, "\n", -1);
  const char *const forms[][3] = {{"", "\r\n", "UTF-8"},          {"", "\r", "UTF-8"},
                                  {"\uFEFF", "\n", "UTF-8"},      {"", "\r\n", "ISO-8859-1"},
                                  {"\uFEFF", "\r\n", "UTF-16LE"}, {"\uFEFF", "\n", "UTF-16BE"}};
  expect("mkdir -p 'mes données'; cp list.tvs 'mes données'", 0, NULL);
  g_autofree char *path = scratch_path("mes données/list.tvp");
  for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
    g_autofree char *body = g_strjoinv(forms[i][1], lines);
    g_autofree char *text = g_strconcat(forms[i][0], body, NULL);
    gsize length = 0;
    g_autofree char *bytes = g_convert(text, -1, forms[i][2], "UTF-8", NULL, &length, NULL);
    assert_true(g_file_set_contents(path, bytes, (gssize)length, NULL));
    g_autoptr(CommandResult) outcome = run_shell("cd 'mes données'; tvla3 check list.tvp -DBUG");
    assert_string_equal(outcome->out, clean->out);
  }
  expect("tvla3 check 'mes données/list.tvp'", 0, "proved", NULL);
}

// tvla

static void tvla_writes_its_files_and_lines(void **state) {
  (void)state;
  expect("mkdir -p out; cd out; tvla3 tvla ../list.tvp; cat list.out.tvs; head -n 3 list.dt", 0,
         "\nAnalysis finished.\n", "\nTotal number of messages   : 0\n",
         "\nbuild:\t3\tstructures\tmax graph=2\t0 messages\n",
         "%location walk = {\n  %n = {}\n  %p = {\n  }\n\n  %n = {_0}\n  %p = {\n    inac = {_0:1}",
         "!%location build", "digraph", NULL);
  expect(
      "ln -sf \"$(command -v tvla3)\" tvla; ./tvla list list.tvs -DBUG -tvs o.tvs -log o.log 2>&1 |"
      "grep -c finished; cat o.log o.tvs",
      0, "0\n", "Analysis finished.", "!messages   : 0", "%location walk", NULL);
  expect("tvla3 tvla list -tvs first.tvs && tvla3 tvla list first -tvs second.tvs", 0, "!error",
         "!warning", NULL);
}

// W17, W18
static void tvla_keeps_its_status_but_says_why(void **state) {
  (void)state;
  expect("tvla3 tvla breach", 0, "The analysis has stopped since a constraint was breached",
         "breach.tvp:3:6: warning:", NULL);
  expect("tvla3 tvla list -ms 2; cat list.out.tvs", 0, "warning: the limit on structures",
         "stopped before a fixpoint", NULL);
  expect("tvla3 tvla list -DBUG -mm 0", 0, "warning: the limit on messages", NULL);
  expect("tvla3 tvla list mixed", 0, "1 structures are inconsistent", "mixed.tvs:2:1: warn", NULL);
  expect("echo '%% %action f() {%message 1 -> \"postal\"} %% \"a b\" f() \"1\"' > post.tvp\n"
         "tvla3 tvla post list 2>/dev/null; sed -n 3,4p post.out.tvs\n"
         "tvla3 tvla post post.out -tvs again.tvs",
         0, "%location \"a b\" = {\n  %message \"postal\"", NULL);
  expect("tvla3 tvla list -jion rel", 0, "did you mean '-join'?", "!finished", NULL);
  expect("tvla3 tvla list -join real", 255, "-join cannot be 'real'", NULL);
  expect("tvla3 tvla list -ms", 255, "-ms needs a value", NULL);
  expect("tvla3 tvla absent", 255, "absent.tvp", NULL);
  expect("echo '%p m(a,b) %% %action f() {%f {m(a,b)}} %% a f() b' > g.tvp\n"
         "echo '%n = {u} %p = {sm = {u:1/2} m = {u->u:1/2}}' > g.tvs; tvla3 tvla g\n"
         "status=$?; cat g.out.tvs; exit $status",
         255, "error: cannot focus", "%location a", NULL);
}

static void tvla_refuses_other_engines(void **state) {
  (void)state;
  expect(": > threads.tvm; tvla3 tvla threads", 255, "(TVM), which is not supported", NULL);
  expect(": > calls.pts; tvla3 tvla calls list", 255, "(PTS), which is not supported", NULL);
  expect("tvla3 tvla list -td", 255, "termination analysis, which is not supported", NULL);
  expect("printf 'tvla.engine.type=dtvla\\ntvla.engine.autoResolveType=false' > d.properties\n"
         "tvla3 tvla list -props d.properties",
         255, "'dtvla' is not supported", NULL);
}

static void tvla_options_take_effect(void **state) {
  (void)state;
  expect("echo '%p p() nonabs %% %action f() {} %% a f() b b f() c %% c' > two.tvp\n"
         "echo '%n={} %p={p=1} %n={} %p={}' > two.tvs; tvla3 tvla two",
         0, "c:\t1\t", NULL);
  expect("tvla3 tvla two -join rel", 0, "b:\t2\t", NULL);
  expect("tvla3 tvla two -join rel -save back", 0, "b:\t0\t", "c:\t2\t", NULL);
  expect("tvla3 tvla two -backward", 0, "a:\t1\t", "!c:\t1\t", NULL);
  expect("tvla3 tvla breach -noautomatic", 0, "c:\t1\t", "!breached", NULL);
  expect("tvla3 tvla breach -action pub", 0, "c:\t1\t", "!breached", NULL);
  expect("mkdir -p lib; cp two.tvp lib/part.tvp; echo '#include \"part.tvp\"' > whole.tvp\n"
         "tvla3 tvla whole two -path 'none;lib'",
         0, "c:\t1\t", NULL);
  expect("echo '%n={} %p={p=VALUE}' > macro.tvs; tvla3 tvla two macro '-DVALUE(1/2)'\n"
         "cat two.out.tvs",
         0, "p = 1/2", "!no effect", NULL);
}

static void later_properties_win(void **state) {
  (void)state;
  static const char PARTIAL[] = "c:\t1\t";
  static const char RELATIONAL[] = "c:\t2\t";
  expect(
      "mkdir -p props/home; cd props; echo '%p p() nonabs %% %action f() {} %% a f() c' > p.tvp\n"
      "echo '%n={} %p={p=1} %n={} %p={}' > p.tvs; echo tvla.joinType=part > part\n"
      "echo tvla.joinType=rel | tee rel > home/user.properties; TVLA_HOME=home tvla3 tvla p",
      0, RELATIONAL, NULL);
  expect("cd props; cp part p.properties; TVLA_HOME=home tvla3 tvla p", 0, PARTIAL, NULL);
  expect("cd props; tvla3 tvla p -props part -props rel", 0, RELATIONAL, NULL);
  expect("cd props; tvla3 tvla p -join part -props rel", 0, PARTIAL, NULL);
  expect("cd props; echo tvla.cfg.backwardAnalysis=true >> rel; echo '// @properties \"rel\"' >> "
         "p.tvp; tvla3 tvla p -join part",
         0, RELATIONAL, "a:\t2\t", "rel:2:1: warning: tvla.cfg.backwardAnalysis keeps", NULL);
  expect("cd props; sed -i 's/\"rel\"/“rel”/' p.tvp; tvla3 tvla p -join part", 0, RELATIONAL, NULL);
  expect("cp list.tvp macros.tvp; echo tvla.parser.externalMacros=BUG > macros.properties\n"
         "tvla3 check macros.tvp list.tvs",
         1, "alarm", NULL);
}

static void a_failed_write_is_an_error(void **state) {
  (void)state;
  expect("tvla3 tvla list -tvs nowhere/o.tvs", 255, "nowhere/o.tvs", "!All tasks", NULL);
  expect("tvla3 tvla list -tvs list.tvs; cat list.tvs", 0, "would destroy the input",
         "%n = {} %p = {}", NULL);
  expect("echo old > kept.tvs; (ulimit -f 0; tvla3 tvla list -tvs kept.tvs; echo status $?) 2>&1 | "
         "cat; cat kept.tvs*",
         0, "status 255\nold\n", "!%location", NULL);
}

static void an_interrupt_keeps_what_is_known(void **state) {
  (void)state;
  expect("set -m; echo tvla.dot.enabled=false > quick.properties\n"
         "tvla3 tvla list -join conc -tvs cut.tvs -props quick.properties > started &\n"
         "until grep -q Starting started || ! kill -0 $!; do sleep 0.01; done\n"
         "kill -INT $!; wait $!\n"
         "echo status $?; head -n 2 cut.tvs",
         0, "status 255", "cut the analysis short", "stopped before a fixpoint", NULL);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(check_proves_or_shows_the_message),
      cmocka_unit_test(check_names_why_silence_proves_nothing),
      cmocka_unit_test(names_stay_text_in_dot_and_json),
      cmocka_unit_test(check_refuses_what_it_cannot_read),
      cmocka_unit_test(a_confined_file_reads_no_outside_properties),
      cmocka_unit_test(encodings_make_no_difference),
      cmocka_unit_test(tvla_writes_its_files_and_lines),
      cmocka_unit_test(tvla_keeps_its_status_but_says_why),
      cmocka_unit_test(tvla_refuses_other_engines),
      cmocka_unit_test(tvla_options_take_effect),
      cmocka_unit_test(later_properties_win),
      cmocka_unit_test(a_failed_write_is_an_error),
      cmocka_unit_test(an_interrupt_keeps_what_is_known),
  };
  return cmocka_run_group_tests(tests, write_inputs, NULL);
}
