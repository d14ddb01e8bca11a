// %preserve from the command line: verdicts, reports, JSON and errors.
#include "support/support.h"

#include <string.h>

#define CLAIM "\n%preserve Main.run { %change Old => New }\n"
#define VERSIONS(old, new) "%class Old {" old "}\n%class New {" new "}\n"
#define HEIR(old, new) "%class Old {" old "}\n%class New extends Old {" new "}\n"
#define MAIN(parameters, body) "%class Main { void run(" parameters ") {" body "} }" CLAIM
#define SINK "%class Sink { int n; void take(int k) { n += k; } }\n"
#define STACK                                                                                      \
  "struct Node { data value; Node next; } Node top;\n"                                             \
  "void push(data d) { Node n = new Node; n.value = d; n.next = top; top = n; }\n"
// A driver that gets to `rarely` for an argument that no search will guess.
#define SECRET(rarely)                                                                             \
  MAIN("int n", "Old o = new Old(); o.push(choose_data()); if (n * n == 1522756) {" rarely "}")

enum { PROVED, REFUTED, ERROR, UNKNOWN };

typedef struct Case {
  int status;
  const char *says;
  const char *text;
} Case;

static CommandResult *run_on(const char *text, const char *command, const char *option,
                             const char *value) {
  g_autofree char *path = scratch_file("change.tvp", text);
  return run_tvla3(command, path, option, value, NULL);
}

// Reports are wrapped, so any run of blanks counts as one.
static void assert_says(const CommandResult *outcome, int status, const char *words) {
  g_autoptr(GRegex) blanks = g_regex_new("\\s+", 0, 0, NULL);
  g_autofree char *all = g_strconcat(outcome->out, outcome->err, NULL);
  g_autofree char *flat = g_regex_replace_literal(blanks, all, -1, 0, " ", 0, NULL);
  assert_contains(flat, words);
  assert_status(outcome, status);
}

static void check_cases(const Case *cases, size_t count, const char *option) {
  for (size_t i = 0; i < count; i++) {
    g_autoptr(CommandResult) outcome = run_on(cases[i].text, "check", option, NULL);
    assert_says(outcome, cases[i].status, cases[i].says);
  }
}

static void test_each_kind_of_difference_refutes(void **state) {
  (void)state;
  static const Case cases[] = {
      {REFUTED, "Main.run(8)",
       VERSIONS("int f(int a) { return a; }", "int f(int a) { return a > 7 ? 0 : a; }")
           MAIN("int a", "new Old().f(a);")},
      {REFUTED, "Main.run(12345)",
       VERSIONS("int f(int a) { return a; }", "int f(int a) { return 3 * a + 7 == 37042 ? 0 : a; }")
           MAIN("int a", "new Old().f(a);")},
      {REFUTED, "f(-6)",
       VERSIONS("bool f(int a) { return false; }", "bool f(int a) { return a == -6; }")
           MAIN("int a", "new Old().f(a % 7);")},
      {REFUTED, "throw A throw B",
       VERSIONS("void f() { throw A; }", "void f() { throw B; }") MAIN("", "new Old().f();")},
      {REFUTED, "reaches Sink#2",
       SINK VERSIONS("void f(Sink s) { s.take(1); }", "void f(Sink s) { s.take(2); }")
           MAIN("", "new Old().f(new Sink());")},
      {REFUTED, "end this run alike",
       SINK VERSIONS("void f(Sink s) {}", "void f(Sink s) { s.take(0); }")
           MAIN("", "new Old().f(new Sink());")},
      // The first result is garbage in one version by the time the other returns it again.
      {REFUTED, "return Sink#3 return Sink#2",
       SINK VERSIONS("Sink f() { return new Sink(); }", "Sink s = new Sink(); Sink f() {return s;}")
           MAIN("", "Old o = new Old(); while (choose_bool()) o.f();")},
      {REFUTED, "faults (null dereference) return null",
       HEIR(STACK "data f() { return top.value; }", "data f() { return null; }")
           MAIN("", "new Old().f();")},
      {REFUTED, "return runs forever",
       VERSIONS("void f() {}", "void f() { while (true) {} }") MAIN("", "new Old().f();")},
      {REFUTED, "choose_bool()",
       VERSIONS("void f() {}", "void f() { choose_bool(); }") MAIN("", "new Old().f();")},
      {REFUTED, "f(d1, d3, d2)",
       VERSIONS("bool f(data a, data b, data c) { return false; }",
                "bool f(data a, data b, data c) { return a < c && c < b; }")
           MAIN("data a, data b, data c", "new Old().f(a, b, c);")},
      {REFUTED, "return free Node#3",
       "%class Box { struct Node { int v; } Node n = new Node; void drop(Box b) {}\n"
       "  Node node(Box b) { return b.n; } }\n"
       "%class Old extends Box { void drop(Box b) { node(b); } }\n"
       "%class New extends Box { void drop(Box b) { free(node(b)); } }\n" MAIN(
           "", "new Old().drop(new Box());")},
      {REFUTED, "> 86 return d",
       HEIR(STACK "data f() { return top == null ? null : top.value; }",
            "int n; void push(data d) { if (n++ < 40) super.push(d); }")
           MAIN("", "Old o = new Old(); while (choose_bool()) o.push(choose_data()); o.f();")},
      {REFUTED, "the caller of the entry method",
       "%class Main { int run() { return 1; } } %class New { int run() { return 2; } }\n"
       "%preserve Main.run { %change Main => New }"},
  };
  check_cases(cases, G_N_ELEMENTS(cases), NULL);
}

static void test_finite_programs_are_exhausted(void **state) {
  (void)state;
  static const Case cases[] = {
      {PROVED, "finite",
       "%class Bell { void ring() {} }\n" VERSIONS(
           "void f(Bell b) { b.ring(); }", "bool odd; void f(Bell b) { odd = !odd; b.ring(); }")
           MAIN("", "Old o = new Old(); while (true) o.f(new Bell());")},
      {PROVED, "finite",
       SINK VERSIONS("void f(Sink s, int n) { for (int i = 0; i < n; i++) s.take(i); }",
                     "void f(Sink s, int n) { int i = 0; while (n-- > 0) s.take(i++); }")
           MAIN("int n, int m", "require(0 <= n && n < 20); require(m >= 1 && 3 >= m);"
                                "new Old().f(new Sink(), n * m);")},
      {PROVED, "finite",
       VERSIONS("data m; data f(data d) { if (m == null || m < d) m = d; return m; }",
                "data m; data f(data d) { return m = m != null && d <= m ? m : d; }")
           MAIN("", "Old o = new Old(); while (choose_int() != 3) o.f(choose_data());")},
      {PROVED, "finite",
       VERSIONS("int f(int a) { return a; }", "int f(int a) { return a > 6 ? 0 : a; }")
           MAIN("", "new Old().f(choose_int() % 7);")},
      {PROVED, "warning: some run stops here",
       VERSIONS("void f() { assert(false); }", "void f() { require(false); }")
           MAIN("", "new Old().f();")},
      {PROVED, "warning: this changes nothing", VERSIONS("", "") MAIN("", "new New();")},
  };
  check_cases(cases, G_N_ELEMENTS(cases), NULL);
}

static void test_units_are_proved_for_any_client(void **state) {
  (void)state;
  static const Case cases[] = {
      {PROVED, "for any client (",
       VERSIONS(STACK "data pop() { require(top != null); data d = top.value; top = top.next;"
                      "return d; }",
                "Old old = new Old(); void push(data d) { old.push(d); }"
                "data pop() { return old.pop(); }") SECRET("o.pop();")},
      {PROVED, "calls only new Old, push, and passes no null",
       HEIR(STACK "bool f() { return true; }", "bool f() { return false; }") SECRET("")},
      {PROVED, "for any client (",
       VERSIONS(STACK "void swap(Old o) { Node t = top; top = o.top; o.top = t; }",
                STACK "void swap(New o) { Node t = o.top; o.top = top; top = t; }")
           SECRET("o.swap(new Old());")},
      // The changed class is a chain of objects, inside an affected one.
      {PROVED, "the two versions of Queue behave alike",
       VERSIONS(
           "Old next; void grow() { if (next == null) next = new Old(); else next.grow(); }"
           "Old rest() { return next; }",
           "New next; void grow() { New x = this; while (x.next != null) x = x.next;"
           "x.next = new New(); } New rest() { return next; }") "%class Queue { Old first = new "
                                                                "Old(); void grow() { "
                                                                "first.grow(); }\n"
                                                                "  bool shrink() { if "
                                                                "(first.rest() == null) return "
                                                                "false;\n"
                                                                "    first = first.rest(); return "
                                                                "true; } }\n"
                                                                "%class Main { void run() { Queue "
                                                                "q = new Queue();\n"
                                                                "  while (choose_bool()) if "
                                                                "(choose_bool()) q.grow(); else "
                                                                "q.shrink(); } }\n"
                                                                "%preserve Main.run { %change Old "
                                                                "=> New %affected Queue }"},
  };
  check_cases(cases, G_N_ELEMENTS(cases), NULL);
}

// Each claim is false, and only the proof's own care can keep it from being proved.
static void test_false_claims_are_not_proved(void **state) {
  (void)state;
  static const Case cases[] = {
      {UNKNOWN, "cannot show",
       HEIR(STACK "void f() { require(top == null); }", "void f() {}") SECRET("o.f();")},
      {UNKNOWN, "cannot show",
       HEIR(STACK "void f() { top.next.value = null; }", "void f() {}") SECRET("o.f();")},
      {UNKNOWN, "cannot show",
       HEIR(STACK "bool f() { return top != null; }",
            "bool f() { return top != null && top.value != null; }")
           SECRET("o.push(null); o.f();")},
      {UNKNOWN, "cannot show",
       SINK HEIR(STACK "void f(Sink s) {}", "void f(Sink s) { s.take(1); }")
           SECRET("o.f(new Sink());")},
      {UNKNOWN, "'f' returns a Sink, which may be a part of it",
       SINK HEIR(STACK "Sink f() { return new Sink(); }",
                 "Sink f() { Sink s = new Sink(); s.take(1); return s; }")
           SECRET("o.f().take(1);")},
      {UNKNOWN, "its field 'mark' is used from outside",
       HEIR(STACK "int mark;", "New() { mark = 1; }") "%class Spy extends Old {"
                                                      "int spy(Old o) { return o.mark; } }" SECRET(
                                                          "new Spy().spy(o);")},
      {UNKNOWN, "'hidden' is called from outside",
       HEIR(STACK "protected int hidden() { return 0; }",
            "protected int hidden() { return 1; }") "%class Spy extends Old { int spy(Old o) { "
                                                    "return o.hidden(); } }" SECRET("new "
                                                                                    "Spy().spy(o)"
                                                                                    ";")},
      {UNKNOWN, "cannot show",
       HEIR(STACK "void f() {}", "void f() { choose_bool(); }") SECRET("o.f();")},
      {UNKNOWN, "may be any int",
       SINK VERSIONS("void f(Sink s, int n) {}",
                     "void f(Sink s, int n) { if (n * n == 1522756) s.take(1); }")
           MAIN("int n", "require(n > 0); new Old().f(new Sink(), n);")},
  };
  check_cases(cases, G_N_ELEMENTS(cases), "--prove-only");
}

// The callee does `reply` before it returns, and the driver calls f for ever.
#define EAR(reply)                                                                                 \
  "%class Ear { int n; Ear hear(Old o, int k) { n += k;" reply "return null; } }\n" MAIN(          \
      "", "Ear e = new Ear(); Old o = new Old(e);"                                                 \
          "while (choose_bool()) try { o.f(e, new Ear()); } catch { o.get(); } o.get();")
#define HEARD(old, new)                                                                            \
  HEIR("int n; Old(Ear e) {} int get() { return n; } void f(Ear a, Ear b) {" old "}",              \
       "New(Ear e) { super(e); } void f(Ear a, Ear b) {" new "}")
#define EARLY_AND_LATE HEARD("n++; a.hear(this, 1);", "a.hear(this, 1); n++;")

static void test_units_may_call_out(void **state) {
  (void)state;
  static const Case cases[] = {
      {PROVED, "calls back or throws only where the program may", EARLY_AND_LATE EAR("")},
      {PROVED, "At every size",
       HEARD("a.hear(this, ++n);", "n = n + 1; a.hear(this, get());") EAR("o.get(); throw Deaf;")},
      {PROVED, "At every size",
       HEARD("if (choose_bool()) n++;", "n += choose_bool() ? 1 : 0;") EAR("")},
      // The new class wraps the old, whose constructor calls out too.
      {PROVED, "At every size",
       SINK VERSIONS("Sink s; Old(Sink t) { s = t; s.take(0); } void f(int k) { s.take(k); }",
                     "Old o; New(Sink t) { o = new Old(t); } void f(int k) { o.f(k); }")
           MAIN("", "Old o = new Old(new Sink()); while (true) o.f(choose_int());")},
      // The rest are false.
      {UNKNOWN, "get:", EARLY_AND_LATE EAR("o.get();")},
      {UNKNOWN, "get:", EARLY_AND_LATE EAR("throw Deaf;")},
      {UNKNOWN, "may come back to 'f'",
       EARLY_AND_LATE EAR("if (n == 1) o.f(this, this); o.get();")},
      {UNKNOWN, "no proof", HEARD("a.hear(this, 1);", "b.hear(this, 1);") EAR("")},
      {UNKNOWN, "no proof", HEARD("a.hear(this, 1);", "a.hear(this, 2);") EAR("")},
      {UNKNOWN, "no proof", HEARD("a.hear(this, n++);", "a.hear(this, ++n);") EAR("")},
      {UNKNOWN, "no proof", HEARD("a.hear(this, 1);", "if (a.hear(this, 1) == null) n++;") EAR("")},
      {UNKNOWN, "it passes a Old, which may be a part of it",
       HEARD("a.hear(new Old(a), 1);", "a.hear(this, 1);") EAR("")},
      {UNKNOWN, "is recursive",
       HEARD("a.hear(this, 1);", "if (n++ == 0) f(a, b); a.hear(this, 1);") EAR("")},
      // Only the callee calls `g`, and only the unit calls the callee.
      {UNKNOWN, "g:",
       "%class Ear { int n; void hear(Old o) { n += o.g(); } }\n" HEIR(
           "int g() { return 1; } void f(Ear e) { e.hear(this); }", "int g() { return 2; }")
           MAIN("", "new Old().f(new Ear());")},
  };
  check_cases(cases, G_N_ELEMENTS(cases), "--prove-only");
}

static void test_calls_that_may_not_end_leave_a_doubt(void **state) {
  (void)state;
  static const Case cases[] = {
      {UNKNOWN, "another client could tell them apart. It would call Old, push, f.",
       HEIR(STACK "void f() {}", "void f() { while (top != null) {} }") SECRET("o.f();")},
      {UNKNOWN, "exceeds the step limit",
       VERSIONS("void f() {}", "int n; void f() { while (n >= 0) n++; }")
           MAIN("", "new Old().f();")},
  };
  check_cases(cases, G_N_ELEMENTS(cases), NULL);
}

static void test_bad_claims_get_located_errors(void **state) {
  (void)state;
  static const Case cases[] = {
      {ERROR, "change.tvp:3:52: error: after the change, this meets an object",
       VERSIONS("int x;", "") "%class Spy extends Old { int spy(Old o) { return o.x; } }\n" MAIN(
           "", "new Spy().spy(new Old());")},
      {ERROR, "no such method 'f'",
       VERSIONS("protected void f(int n) {}",
                "protected void f(New o) { o.f(o); }") "%class Spy extends Old { void spy(Old o) { "
                                                       "o.f(77); } }\n" MAIN("",
                                                                             "new Spy().spy(new "
                                                                             "Old());")},
      {ERROR, "change.tvp:4:22: error: New has no public method",
       VERSIONS("void f() {}", "") MAIN("", "")},
      {ERROR, "change.tvp:4:16: error: an entry method", VERSIONS("", "") MAIN("Old o", "")},
      {ERROR, "change.tvp:3:37: error:", "%class Old {}\n" MAIN("", "")},
  };
  check_cases(cases, G_N_ELEMENTS(cases), NULL);
}

static const char prizes[] = "examples/preserve/prizes.tvp";
static const char stale[] = "examples/preserve/stale_last.tvp";

static void test_a_refutation_names_the_object_and_replays(void **state) {
  (void)state;
  g_autoptr(CommandResult) text = run_tvla3("check", prizes, NULL);
  assert_says(text, REFUTED, "> 6 call List#3.size() call List#3.sort_by_name()");
  assert_says(text, REFUTED, "The change reaches List#3");
  assert_says(text, REFUTED, "'has_prize' of the Student");
  assert_says(text, REFUTED, "--run 'd4, d3, d2, d1'");
  g_autoptr(CommandResult) again = run_tvla3("test", prizes, "--run", "d4, d3, d2, d1", NULL);
  assert_says(again, REFUTED, "The change reaches List#3");
  g_autoptr(CommandResult) json = run_tvla3("check", prizes, "--json", NULL);
  g_auto(GStrv) parts = g_strsplit(json->out, " ", -1);
  g_autofree char *tight = g_strjoinv("", parts);
  assert_contains(tight, "\"kind\":\"preserve\"");
  assert_contains(tight, "\"reason\":\"trace\"");
  assert_contains(tight, "{\"method\":\"log\",\"args\":[\"List#3\"]");
  assert_contains(tight, "\"reached\":{\"object\":\"List#3\"");
  g_autoptr(CommandResult) proof = run_tvla3("check", prizes, "--prove-only", NULL);
  assert_says(proof, UNKNOWN, "Logger and SortedLogger");
}

static void test_trace_shows_a_run_that_agrees(void **state) {
  (void)state;
  g_autoptr(CommandResult) plain = run_tvla3("check", stale, "-DREPAIRED", NULL);
  assert_says(plain, PROVED, "for any client (");
  assert_lacks(plain->out, "call Queue#1");
  g_autoptr(CommandResult) traced = run_tvla3("check", stale, "-DREPAIRED", "--trace", NULL);
  assert_says(traced, PROVED, "3 call Queue#1.add(d1) call FastQueue#1.add(d1) 4 return return");
}

static void test_the_test_command_only_searches(void **state) {
  (void)state;
  g_autoptr(CommandResult) found = run_tvla3("test", stale, NULL);
  assert_says(found, REFUTED, "return d2 return null");
  g_autoptr(CommandResult) clean =
      run_tvla3("test", stale, "-DREPAIRED", "--depth", "9", "--runs", "5", NULL);
  assert_says(clean, PROVED, "all runs of up to 9 free choices");
  assert_says(clean, PROVED, "5 random ones");
  assert_says(clean, PROVED, "passed: Main.run");
  g_autoptr(CommandResult) growing =
      run_on(HEIR("struct Node { Node a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p; } Node top;"
                  "void grow() { Node n = new Node; n.a = top; top = n; }",
                  "") MAIN("", "Old o = new Old(); while (true) o.grow();"),
             "test", NULL, NULL);
  assert_says(growing, PROVED, "hits a limit is given up");
  g_autoptr(CommandResult) waiting = run_tvla3("test", stale, "--run", "true true", NULL);
  assert_says(waiting, PROVED, "waits for another choice, of type data");
  g_autoptr(CommandResult) mistyped = run_tvla3("test", stale, "--run", "true, 3", NULL);
  assert_says(mistyped, ERROR, "--run:1:7: error: the program's next choice is of type bool");
  g_autoptr(CommandResult) garbled = run_tvla3("test", stale, "--run", "true, add(d1)", NULL);
  assert_says(garbled, ERROR, "--run:1:7: error: expected a free choice");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_each_kind_of_difference_refutes),
      cmocka_unit_test(test_finite_programs_are_exhausted),
      cmocka_unit_test(test_units_are_proved_for_any_client),
      cmocka_unit_test(test_false_claims_are_not_proved),
      cmocka_unit_test(test_units_may_call_out),
      cmocka_unit_test(test_calls_that_may_not_end_leave_a_doubt),
      cmocka_unit_test(test_bad_claims_get_located_errors),
      cmocka_unit_test(test_a_refutation_names_the_object_and_replays),
      cmocka_unit_test(test_trace_shows_a_run_that_agrees),
      cmocka_unit_test(test_the_test_command_only_searches),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
