// The commands on Java operands. Each start of javac takes a second, so a command has many
// operands.
#include "cli/scripts.h"
#include "java/pairs.h"

// `submit PATH SED-ARGUMENTS...` writes a changed copy of Mine.java. A proof is not tried.
#define PRELUDE                                                                                    \
  "CASES=\"$TOP/tests/java/commands\"; cat \"$CASES/Given.java\" > Given.java\n"                   \
  "submit() { mkdir -p \"$(dirname \"$1\")\"; sed -e '' \"${@:2}\" \"$CASES/Mine.java\" > "        \
  "\"$1\"; }\n"                                                                                    \
  "write() { mkdir -p \"$(dirname \"$1\")\"; printf \"$2\\n\" > \"$1\"; }\n"                       \
  "try() { tvla3 test --run 'push(d1); push(d2); pop(); size()' \"$@\" 2>&1; }\n"
#define GIVEN " --reference Given.java "

// Runs the script. Each part must be in what it prints; one that starts with ! must not.
static void expect_all(const char *script, int status, const char *const *parts) {
  skip_without_java();
  g_autofree char *whole = g_strconcat(PRELUDE, script, NULL);
  g_autoptr(CommandResult) outcome = run_shell(whole);
  g_autofree char *printed = g_strconcat(outcome->out, outcome->err, NULL);
  for (; *parts; parts++)
    (**parts == '!' ? assert_lacks : assert_contains)(printed, *parts + (**parts == '!'));
  assert_status(outcome, status);
}

#define EXPECT(script, status, ...)                                                                \
  expect_all(script, status, (const char *const[]){__VA_ARGS__, NULL})

// ---- Compiling

static void submissions_load_as_they_are_handed_in(G_GNUC_UNUSED void **state) {
  EXPECT(
      "submit ok/plain/Mine.java\n"
      "write ok/plain/MineTest.java 'import org.junit.Test; class MineTest { @Test void f() {} }'\n"
      "write ok/plain/module-info.java 'module m { requires junit; }'\n"
      "submit ok/misnamed/alice-lab2.java -e '$a class Extra {}'\n"
      "submit ok/quiet/bob.JAVA -e 's/^public class/interface Extra {} class/'\n"
      "submit 'ok/odd/@-é \"x.java'\n"
      "uses='s|return count.0.;|return Help.same(count[0]);|'\n"
      "help='class Help { static int same(int x) { return x; } }'\n"
      "submit ok/astray/Mine.java -e '1i /* package no; */ package a . b;' -e \"$uses\"\n"
      "write ok/astray/Help.java \"\\xef\\xbb\\xbfpackage a.b;\\r\\n// \\xc4\\xe3\\xba\\xc3 "
      "caf\\xe9\\r\\n$help\"\n"
      "write ok/astray/String.java 'package other; public class String {}'\n"
      "submit ok/deque/Mine.java -e '1i package deque; import util.Help;' -e \"$uses\"\n"
      "write ok/util/Help.java \"package util; public ${help/static/public static}\"\n"
      "submit ok/rooted/Mine.java -e '1i import course.Help;' -e \"$uses\"\n"
      "write given/course/Help.java \"package course; public ${help/static/public static}\"\n"
      "submit ok/wide/Mine.java -e 's/$/\\r/' && iconv -t UTF-16 ok/wide/Mine.java > wide && "
      "mv wide ok/wide/Mine.java\n"
      "submit ok/unused/Mine.java -e '1i import algs4.Queue; import static junit.Assert.*;'\n"
      "submit ok/main/Mine.java -e '1i import algs4.StdIn;' "
      "-e 's|// MORE|public static void main(String[] a) { StdIn.read(); }|'\n"
      "try -I given" GIVEN "ok/*/Mine.java ok/{misnamed,quiet,odd}/*",
      0, "10 files: 10 passed",
      "ok/unused/Mine.java:1:13: warning: package algs4 does not exist, so this import is left "
      "out");
}

static void a_file_that_does_not_compile_stops_no_other(G_GNUC_UNUSED void **state) {
  EXPECT("submit no/typo/Mine.java -e 's/^ *top = node;/\\t\\/*é*\\/ top = nod;/'\n"
         "submit no/neighbour/Mine.java -e 's|// MORE|Help help;|'\n"
         "write no/neighbour/Help.java 'class Help {\\n  int x = \"\"; }'\n"
         "submit no/shadow/Mine.java -e '1i import java.util.*; import algs4.Stack;' "
         "-e 's|// MORE|Stack<T> stack;|'\n"
         "write no/two/Mine.java 'class A {} class B {}'\n"
         "write no/empty/Mine.java ''\n"
         "write no/abstract/Mine.java '\\n abstract class Mine {}'\n"
         "submit no/lacking/Mine.java -e 's/T pop/T take/'\n"
         "submit no/model/Mine.java -e '1i package tvla3;' -e '$a class Natives {}'\n"
         "write no/deep/Mine.java \"class Mine { int x = $(printf '(%.0s' {1..90000}); }\"\n"
         "submit no/right/Mine.java\n"
         "try" GIVEN "no/*/Mine.java no/absent.java Given.txt",
         2, "no/typo/Mine.java:17:14: error: cannot find symbol",
         "no/neighbour/Help.java:2:11: error: incompatible types",
         "no/shadow/Mine.java:1:33: error: package algs4 does not exist",
         "none of the classes A, B is named like the file", "there is no class in this file",
         "no/abstract/Mine.java:2:2: error: Mine is abstract",
         "no/lacking/Mine.java:3:1: error: Mine has no method java.lang.Object pop()",
         "has a class tvla3/Natives of its own", "no/deep/Mine.java:1:1: error: javac gave up",
         "cannot read 'no/absent.java'", "'Given.txt' must be Java",
         "12 files: 1 passed, 11 error");
}

static void neither_side_sees_the_other(G_GNUC_UNUSED void **state) {
  EXPECT("mkdir both && cp Given.java both && write both/Heir.java 'class Heir extends Given {}'\n"
         "submit both/String.java -e 's/Mine/Other/g; s/String/java.lang.String/g'\n"
         "write linked/Heir.java 'class Heir extends Given {}' && ln -s ../Given.java linked\n"
         "write secret/Help.java 'class Help {}' && submit out/Mine.java -e 's|// MORE|Help h;|'\n"
         "ln -s ../secret/Help.java out\n"
         "submit up/a/Mine.java -e '1i package a;' -e 's|// MORE|b.Help h;|'\n"
         "write up/b/Help.java 'package b; public class Help {}'\n"
         "try --confine --reference both/Given.java both/{Heir,String}.java linked/Heir.java "
         "{out,up/a}/Mine.java",
         2, "'both/Given.java' is on the other side of the comparison", "passed: Other <: Given",
         "linked/Heir.java:1:20: error: cannot find symbol",
         "out/Mine.java:53:5: error: cannot find symbol", "package b does not exist",
         "5 files: 1 passed, 4 error");
}

// Each of these would leave the file `ran`.
static void no_code_of_the_user_runs(G_GNUC_UNUSED void **state) {
  EXPECT(
      "mark=\"static { try { new java.io.File(\\\"$PWD/ran\\\").createNewFile(); } "
      "catch (Exception e) {} }\"\n"
      "write hooks/Hook.java \"public class Hook implements com.sun.source.util.Plugin { $mark\n"
      "  public String getName() { return null; } public boolean autoStart() { return true; }\n"
      "  public void init(com.sun.source.util.JavacTask task, String... words) {} }\"\n"
      "write hooks/Maker.java \"public class Maker extends "
      "javax.annotation.processing.AbstractProcessor { $mark\n"
      "  public boolean process(java.util.Set s, javax.annotation.processing.RoundEnvironment r) "
      "{ return true; } }\"\n" JAVAC " hooks/*.java\n"
      "write hooks/META-INF/services/com.sun.source.util.Plugin Hook\n"
      "write hooks/META-INF/services/javax.annotation.processing.Processor Maker\n"
      "submit hooks/Mine.java -e \"s|// MORE|$mark|\"\n"
      "mkdir temporary && export TMPDIR=$PWD/temporary CLASSPATH=$PWD/hooks "
      "JAVA_TOOL_OPTIONS=-XX:NoSuchOption\n"
      "try --class-path hooks" GIVEN "hooks/Mine.java; test ! -e ran && rmdir temporary",
      0, "unknown: Mine <: Given");
}

static void classes_come_from_jars_and_folders(G_GNUC_UNUSED void **state) {
  EXPECT("submit src/Mine.java -e '1i package lib;'\n"
         "write src/Outer.java 'package lib; public class Outer { public static class In<T> "
         "extends Mine<T> {} }'\n" JAVAC " -d classes Given.java src/*.java\n"
         "mkdir jars && jar cf jars/lib.jar -C classes lib && rm -r classes/lib\n"
         "write user/Heir.java 'class Heir<T> extends lib.Mine<T> {}'\n"
         "write user/Cheat.java 'class Cheat<T> extends Given<T> {}'\n"
         "try --class-path 'classes:jars/*' --reference Given lib.{Mine,Outer.In,Mien} user/*\n"
         "try --class-path none.jar" GIVEN "lib.Mine\n"
         "head -c 300 jars/lib.jar > cut.jar; try --class-path cut.jar" GIVEN "lib.Mine\n"
         "truncate -s 200 classes/Given.class; try --class-path classes --reference Given Given\n"
         "tvla3 test --reference java.util.LinkedList java.util.ArrayDeque --method pop "
         "--method push --run 'LinkedList(); push(d1); pop()'",
         0, "passed: Mine <: Given", "passed: In <: Given", "passed: Heir <: Given",
         "'lib.Mien' is no Java file", "user/Cheat.java:1:24: error: cannot find symbol",
         "there is no jar or folder 'none.jar'", "cannot read 'cut.jar' as a jar",
         "cannot read 'Given.class' in 'classes': it ends too soon",
         "passed: ArrayDeque <: LinkedList");
}

static void any_jdk_will_do_and_none_is_an_error(G_GNUC_UNUSED void **state) {
  EXPECT("submit Mine.java; program=$(type -P tvla3)\n"
         "mkdir -p bare/bin && ln -s \"$(type -P java)\" \"$(type -P javac)\" bare/bin\n"
         "JAVA_HOME=$PWD/bare try" GIVEN "Mine.java\n"
         "rm bare/bin/java && write bare/bin/java '#!/bin/sh\\necho no heap >&2' && "
         "chmod +x bare/bin/java && JAVA_HOME=$PWD/bare try" GIVEN "Mine.java\n"
         "JAVA_HOME= PATH=/none \"$program\" check" GIVEN "Mine.java",
         2, "passed: Mine <: Given", "the JVM that runs javac has ended: no heap",
         "install default-jdk-headless");
}

// The stand-in for a JVM never answers.
static void a_signal_or_a_limit_ends_the_compiler(G_GNUC_UNUSED void **state) {
  EXPECT("submit Mine.java; mkdir -p slow/bin && mkfifo started\n"
         "write slow/bin/java \"#!/bin/sh\\necho \\$\\$ > $PWD/started; exec sleep 100\"\n"
         "chmod +x slow/bin/java && ln -s java slow/bin/javac\n"
         "JAVA_HOME=$PWD/slow tvla3 check" GIVEN "Mine.java & read jvm < started\n"
         "kill -INT $!; wait $!; echo \"status $?\"; kill -0 $jvm\n"
         "rm started; JAVA_HOME=$PWD/slow tvla3 check --timeout 0.5" GIVEN "Mine.java",
         2, "status 3", "No such process", "javac did not finish within 5.5 s");
}

// ---- Reports and figures

static void each_counterexample_replays(G_GNUC_UNUSED void **state) {
  EXPECT("submit bugs/a/Mine.java -e 's/this.name.equals(name)/& \\&\\& "
         "(this.name == name || name.isEmpty())/'\n"
         "submit bugs/b/Mine.java -e 's/: node.next;/: null;/'\n"
         "submit bugs/c/Mine.java -e 's/size() == size()/size() <= size()/'\n"
         "submit bugs/d/Mine.java -e 's/return 2/return 1/'\n"
         "submit bugs/e/Mine.java -e 's/node.item = item;/& item.hashCode();/'\n"
         "tvla3 check --nulls" GIVEN "bugs/*/Mine.java --junit r.xml --html r.html > report\n"
         "cat report r.xml; grep -l 'private Node top' r-*.html | wc -l\n"
         "sed -n 's/^ *replay: //p' report | while read -r line; do\n"
         "  eval \"$line --json\" | grep -c '\"verdict\": *\"refuted\"'; done | tr -d '\\n'",
         0, "new String(\"a\")", "it0.next()", ".equals(o", "scale((long) ", "push(null)",
         "5 files: 5 refuted", "failures=\"5\"", "\n5\n11111", "!tvla3/");
}

static void a_run_is_written_as_in_java(G_GNUC_UNUSED void **state) {
  EXPECT("submit Mine.java; " JAVAC " -d built Given.java Mine.java\n"
         "run() { tvla3 test --class-path built --reference Given Mine --run \"$1\"; }\n"
         "run 'push( d1 )*2; iterator(); it.next(); Given(); o1.equals(o0); rename(\"w40\"); "
         "isNamed(new String(\"w40\"))'\n"
         "run 'size(); it.nxet()'; run 'push(3)'",
         2, "it0.next()", "o1.equals(o0)", "returns true", "passed: Mine <: Given",
         "--run:1:9: error: the interface has no method 'nxet'; did you mean 'next'?",
         "expected a call of the form push(Object)");
}

static void an_unsupported_part_of_a_library_is_shown_at_its_call(G_GNUC_UNUSED void **state) {
  EXPECT("submit Mine.java -e 's/top = node;/& name = \"\" + node;/'\n"
         "tvla3 test" GIVEN "Mine.java --method push --depth 2 --runs 1\n"
         "try" GIVEN "Mine.java",
         3, "!passed", "the toString of Object", "Mine.java:17: top = node;", "!Object.java");
}

static void figures_show_java(G_GNUC_UNUSED void **state) {
  EXPECT("submit Mine.java; draw() { tvla3 draw" GIVEN "Mine.java -o - --format dot \"$@\"; }\n"
         "draw --run 'push(d3); rename(\"ab\"); iterator()'; draw --cfg --method pop",
         0, "count = [1 7]", "it.ahead", "ab", "top = this.top.next", "!this$0", "!0x",
         "!classify");
}

static void an_expansion_is_proved_again(G_GNUC_UNUSED void **state) {
  EXPECT("cat \"$TOP\"/examples/cs61b/LinkedListDeque.java > LinkedListDeque.java\n"
         "sed s/LinkedListDeque/Copy/g LinkedListDeque.java > Copy.java\n"
         "tvla3 expand --reference LinkedListDeque.java Copy.java --method addLast "
         "--method removeFirst -o deque && grep 'line [0-9]*:' deque.tvp && "
         "tvla3 check deque.tvp deque.tvs",
         0, ": first = node.after;", "!: \n", "proved: deque.tvp");
}

static void the_references_for_a_course_agree(G_GNUC_UNUSED void **state) {
  EXPECT("cd \"$TOP\"/examples/cs61b\n"
         "tvla3 test --reference ArrayDeque.java LinkedListDeque.java --depth 3 --runs 100 &&\n"
         "tvla3 test --reference BSTMap.java BSTMap.java --run "
         "'put(d3, d1); put(d1, d2); put(d4, d5); remove(d1, d3); get(d3); keySet()'",
         0, "passed: LinkedListDeque <: ArrayDeque", "returns d5", "returns {d1, d3}");
}

// Both are wrong only when a ring shrinks: one from a certain position, and one the second time.
static void the_search_reaches_rare_resizes(G_GNUC_UNUSED void **state) {
  EXPECT("ring() { mkdir -p $1; sed \"s/BUG/$2/\" \"$CASES/Ring.java\" > $1/Ring.java; }\n"
         "ring wrapped 'capacity == 16 \\&\\& items.length == 32 \\&\\& first == 22'\n"
         "ring again 'capacity == 8 \\&\\& ++shrinks == 2'\n"
         "tvla3 test --reference \"$TOP\"/examples/cs61b/ArrayDeque.java --method addLast "
         "--method removeFirst --method size --oracle output {wrapped,again}/Ring.java",
         1, "2 files: 2 refuted");
}

static void other_commands_say_why_they_do_not_apply(G_GNUC_UNUSED void **state) {
  expect("tvla3 check Lone.java", 2, "as in 'tvla3 check --reference Old.java New.java'");
  expect("tvla3 adapt Lone.java A B", 2, "it writes no adapter in Java");
  expect("tvla3 check --reference old.c New.java", 2, "'old.c' must be Java");
  expect("tvla3 test --reference Old.java New.java --threads 2", 2, "does not apply to Java");
  expect("tvla3 check --reference Old.java --junit A.java B.java", 2, "is no name for a report");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(submissions_load_as_they_are_handed_in),
      cmocka_unit_test(a_file_that_does_not_compile_stops_no_other),
      cmocka_unit_test(neither_side_sees_the_other),
      cmocka_unit_test(no_code_of_the_user_runs),
      cmocka_unit_test(classes_come_from_jars_and_folders),
      cmocka_unit_test(any_jdk_will_do_and_none_is_an_error),
      cmocka_unit_test(a_signal_or_a_limit_ends_the_compiler),
      cmocka_unit_test(each_counterexample_replays),
      cmocka_unit_test(a_run_is_written_as_in_java),
      cmocka_unit_test(an_unsupported_part_of_a_library_is_shown_at_its_call),
      cmocka_unit_test(figures_show_java),
      cmocka_unit_test(an_expansion_is_proved_again),
      cmocka_unit_test(the_references_for_a_course_agree),
      cmocka_unit_test(the_search_reaches_rare_resizes),
      cmocka_unit_test(other_commands_say_why_they_do_not_apply),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
