// `tvla3 check` on small refactoring rules. The shipped examples have their own test.
#include "support/support.h"

enum { PROVED = 0, REFUTED = 1, ERROR = 2, UNKNOWN = 3 };

// `option` may be NULL.
static void expect_with(const char *option, const char *rule, int status, const char *part) {
  g_autofree char *text = g_strdup_printf("%%refactoring R {\n%s\n}\n", rule);
  g_autofree char *path = scratch_file("rule.tvp", text);
  g_autoptr(CommandResult) outcome = run_tvla3("check", path, option, NULL);
  assert_status(outcome, status);
  assert_contains(status == ERROR ? outcome->err : outcome->out, part);
}

static void expect(const char *rule, int status, const char *part) {
  expect_with(NULL, rule, status, part);
}

static void test_what_may_be_written_need_not_be(void **state) {
  (void)state;
#define DEAD_STORE " reads r %assume disjoint(f, r), normal(A) %before { A; B; } %after { B; }"
  expect("%statement A assigns f %statement B assigns f" DEAD_STORE, REFUTED, "of x1 differ");
  expect("%statement A assigns f %statement B assigns f!" DEAD_STORE, PROVED, "agree");
}

static void test_a_variable_may_lie_in_a_set_but_a_local_cannot(void **state) {
  (void)state;
  expect("int v; %statement A assigns f %before { v = 1; A; return v; }"
         "%after { v = 1; A; return 1; }",
         REFUTED, "f        {v}");
  expect("%statement A %before { int v = 1; A; return v; } %after { A; return 1; }", PROVED, "");
}

static void test_conditions_on_endings_and_postconditions(void **state) {
  (void)state;
  expect("int x; %statement A assigns x reads x\n"
         "%assume throws(A, Small) == (x < 7), normal(A) == (x >= 7)\n"
         "%assume after(A, x) == (x < 7 ? x : x + 3)\n"
         "%before { try { A; } catch (Small) {} } %after { if (x > 6) x += 3; }",
         PROVED, "agree");
  expect("%statement A assigns nothing %assume returns(A), result(A) == 2\n"
         "%before { A; } %after { return 1; }",
         REFUTED, "%before returns 2, but %after returns 1");
  expect(
      "%statement A %assume normal(A) || breaks(A) void m() { A; } %before { A; } %after { m(); }",
      REFUTED, "no loop to leave");
}

static void test_arithmetic_is_javas(void **state) {
  (void)state;
  expect("int x; %before { return -x / 2; } %after { return -(x / 2); }", PROVED, "");
  expect("int x; %before { return x % 2 == 1; } %after { return x % 2 != 0; }", REFUTED, "x = -1");
  expect("int x; %before { return 0 / x; } %after { return 0; }", REFUTED, "division by zero");
  expect("int x; %before { require(x > 0); return 0 / x; } %after { return 0; }", PROVED, "");
}

static void test_loops_need_induction(void **state) {
  (void)state;
#define DOUBLING "%before { for (int i = 0; i < n; i++) s += 2; } %after { if (n > 0) s += 2 * n; }"
  expect_with("--prove-only", "int n, s;" DOUBLING, UNKNOWN, "add an %invariant");
  expect("int n, s; %invariant s == old(s) + 2 * i, i <= n || i == 0 " DOUBLING, PROVED, "");
  expect_with("--prove-only",
              "int n, s; %couple before.s == after.s\n"
              "%before { for (int i = 0; i < n; i++) s++; }\n"
              "%after { for (int i = 0; i < n; i++) if (i != 4000) s++; }",
              UNKNOWN, "not proved of any pair of loops: before.s == after.s");
  expect("%expression bool g %statement B %before { while (g) B; }"
         "%after { while (true) { if (!g) break; B; } }",
         PROVED, "");
  expect_with("--prove-only",
              "%expression bool g %statement B %before { while (g) B; }"
              "%after { if (g) do B; while (g); }",
              PROVED, "");
}

static void test_loops_are_lined_up_and_related(void **state) {
  (void)state;
  expect("int n; %statement A assigns f %assume disjoint(f, n)\n"
         "%before { for (int i = 0; i < n; i++) A; } %after { for (int k = n; k > 0; k--) A; }",
         PROVED, "");
  expect("int i, n; %expression bool c %before { int at = -1; bool found = false;\n"
         "for (int i = 0; !found && i < n; i++) if (c) { at = i; found = true; } return at; }\n"
         "%after { for (int i = 0; i < n; i++) if (c) return i; return -1; }",
         PROVED, "");
  expect("int i; %assume i < 0 %before { while (i < 500) i++; } %after { i = 500; }", PROVED, "");
  expect("%expression bool g %statement A %statement B %assume normal(A), !continues(B)\n"
         "%before { while (true) { A; if (!g) break; B; } } %after { A; while (g) { B; A; } }",
         PROVED, "");
  // A rotated round stops following a run at such a `continue`, and must conclude nothing.
#define SKIP_TO(bound) "{ while (true) { x++; if (x < " bound ") continue; if (x > 0) break; } }"
  expect_with("--prove-only",
              "int x; %assume x < 0 %before " SKIP_TO("900") "%after " SKIP_TO("901"), UNKNOWN, "");
}

static void test_finally_keeps_the_ending_but_not_after_a_fault(void **state) {
  (void)state;
  expect(
      "int h() { return 7; } %before { try { return 1; } finally { h(); } } %after { return 7; }",
      REFUTED, "%before returns 1");
  expect("%before { try { throw E; } finally { try { throw F; } catch {} } } %after { throw F; }",
         REFUTED, "%before throws E");
  expect("%before { try { assert(false); } finally { return 0; } } %after { return 0; }", REFUTED,
         "%before faults");
}

static void test_a_proof_notes_where_it_says_little(void **state) {
  (void)state;
  expect("%statement A assigns a %statement B assigns b %assume independent(A, B), normal(A)\n"
         "%before { A; B; } %after { B; }",
         PROVED, "note: the assumptions leave a empty");
  expect("%statement A %assume normal(A) int m() { A; } %before { m(); } %after { A; m(); }",
         UNKNOWN, "agree only because both always fault");
  expect_with("--json",
              "int v; %statement A assigns f %before { int v, u, t = 1; A; } %after { int v; A; }",
              PROVED, "\"notes\": [\"the abstract code cannot read or write the locals t, u\"]");
}

static void test_an_endless_run_is_an_outcome(void **state) {
  (void)state;
#define COUNT_DOWN "%before { x = 0; } %after { while (x != 0) x--; }"
  expect("%before {} %after { while (true) {} }", REFUTED, "%after runs forever");
  expect_with("--prove-only", "int x;" COUNT_DOWN, UNKNOWN, "add '%assume terminates'");
  expect("int x; %assume terminates " COUNT_DOWN, PROVED, "whenever both end");
  expect("%assume terminates %before {} %after { while (true) {} }", UNKNOWN, "contradictory");
}

static void test_recursion_is_searched_but_never_proved(void **state) {
  (void)state;
#define COUNT "int n; int f(int k) { return k <= 0 ? 0 : 1 + f(k - 1); } %before { return f(n); }"
  expect(COUNT "%after { return n > 0 ? 1 : 0; }", REFUTED, "n = 2");
  expect_with("--prove-only", COUNT "%after { return n > 0 ? n : 0; }", UNKNOWN, "recursive");
}

static void test_contradictions_are_errors(void **state) {
  (void)state;
  expect("%statement A\n%assume throws(A), !breaks(A), normal(A) %before { A; } %after {}", ERROR,
         "3:32: note: the contradiction involves 'normal(A)'");
  expect("int x; %statement A reads nothing %assume throws(A) == (x < 0) %before { A; } %after {}",
         ERROR, "'throws(A) == (x < 0)' cannot be met");
  expect("int x; %before { require(x != x); } %after { x++; }", ERROR, "no run passes");
}

static void test_unneeded_and_suggested_assumptions(void **state) {
  (void)state;
#define SLIDE                                                                                      \
  "%statement A assigns a reads r %statement B assigns b reads s %before { A; B; } %after { B; "   \
  "A; }"
  expect_with("--json", SLIDE "%assume normal(A), normal(B), disjoint(r, s), independent(A, B)",
              PROVED, "\"unneeded\": [\"disjoint(r, s)\"]");
  expect_with("--suggest", SLIDE "%assume normal(A), normal(B)", REFUTED,
              "proved:\n    %assume disjoint(a, b)\n    %assume disjoint(a, s)\n"
              "    %assume disjoint(b, r)\nrefuted");
  expect_with("--suggest", SLIDE "%assume independent(A, B)", REFUTED,
              "proved:\n    %assume normal(A)\n    %assume normal(B)\nrefuted");
  expect_with("--suggest",
              "%expression bool g %statement B %before { while (g) B; }"
              "%after { if (g) { B; while (g) B; } }",
              REFUTED, "proved:\n    %assume !breaks(B)\n    %assume !continues(B)\nrefuted");
  expect_with("--suggest", "int x; %before { x = 1; } %after { x = 2; }", REFUTED, "no set of");
}

static void test_an_instance_avoids_the_names_of_the_rule(void **state) {
  (void)state;
  expect_with("--trace",
              "int x1, ending; void before() {} %statement A assigns f\n"
              "%assume disjoint(f, x1 + ending), normal(A) %before { A; } %after { before(); }",
              REFUTED, "x1_ = 0; // A");
}

// A copy of the program looks for its plug-ins beside itself.
static void test_without_z3_the_answer_is_unknown(void **state) {
  (void)state;
  g_autoptr(CommandResult) absent =
      run_shell("mkdir -p bare/plugins && cp \"$(command -v tvla3)\" bare &&"
                "bare/tvla3 check $TOP/examples/refactoring/split_loop.tvp");
  g_autoptr(CommandResult) broken = run_shell(
      "touch bare/plugins/z3.so && bare/tvla3 check $TOP/examples/refactoring/split_loop.tvp");
  const CommandResult *results[] = {absent, broken};
  for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
    assert_status(results[i], UNKNOWN);
    assert_contains(results[i]->out, "this needs Z3");
    assert_contains(results[i]->out, "libz3-dev");
  }
}

static void test_z3_is_loaded_only_when_needed(void **state) {
  (void)state;
  g_autoptr(CommandResult) result =
      run_shell("for file in dll_sll refactoring/split_loop; do"
                "  LD_DEBUG=files tvla3 check $TOP/examples/$file.tvp 2>&1 | grep -q file=libz3 &&"
                "  echo yes || echo no; done");
  assert_string_equal(result->out, "no\nyes\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_what_may_be_written_need_not_be),
      cmocka_unit_test(test_a_variable_may_lie_in_a_set_but_a_local_cannot),
      cmocka_unit_test(test_conditions_on_endings_and_postconditions),
      cmocka_unit_test(test_arithmetic_is_javas),
      cmocka_unit_test(test_loops_need_induction),
      cmocka_unit_test(test_loops_are_lined_up_and_related),
      cmocka_unit_test(test_finally_keeps_the_ending_but_not_after_a_fault),
      cmocka_unit_test(test_a_proof_notes_where_it_says_little),
      cmocka_unit_test(test_an_endless_run_is_an_outcome),
      cmocka_unit_test(test_recursion_is_searched_but_never_proved),
      cmocka_unit_test(test_contradictions_are_errors),
      cmocka_unit_test(test_unneeded_and_suggested_assumptions),
      cmocka_unit_test(test_an_instance_avoids_the_names_of_the_rule),
      cmocka_unit_test(test_without_z3_the_answer_is_unknown),
      cmocka_unit_test(test_z3_is_loaded_only_when_needed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
