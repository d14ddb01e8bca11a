// `tvla3 test` as a user sees it.
#include "run/fixture.h"

#define BOUNDED "examples/testing/bounded_set.tvp"
#define DROPPED "examples/testing/dropped_lock.tvp"

static void test_a_finding_names_its_oracle_and_replays(void **state) {
  (void)state;
  g_autoptr(CommandResult) found = run_tvla3("test", BOUNDED, NULL);
  assert_status(found, 1);
  assert_contains(found->out, "constructors: BoundedSet(?) ~ Set() (assumed");
  assert_contains(found->out, "crash oracle:\n");
  assert_contains(found->out, "output oracle: nothing found");
  assert_contains(found->out, ":39: if (count == capacity && !contains(d)) throw Full;");
  assert_contains(found->out, "--run 'Set(?=2); add(d1); add(d2); add(d3)'");
  // Without a constructor, each is tried.
  g_autoptr(CommandResult) replayed =
      run_tvla3("test", BOUNDED, "--run", "(add(d1); size())*2; add(d2); add(d3);", "--json", NULL);
  assert_status(replayed, 1);
  assert_contains(replayed->out, "\"reason\": \"exception\"");
  assert_contains(replayed->out, "{\"method\": \"add\", \"args\": [\"d3\"]}]");
  g_autoptr(CommandResult) roomy =
      run_tvla3("test", BOUNDED, "--run", "Set(?=9); add(d1)*40; size()", NULL);
  assert_status(roomy, 0);
  assert_contains(roomy->out, "size()       returns 1   returns 1");
}

static void test_a_clean_run_states_its_bounds(void **state) {
  (void)state;
  g_autoptr(CommandResult) outcome =
      run_tvla3("test", "examples/testing/two_meanings.tvp", "-DMAPPED", "--depth", "6", "--runs",
                "7", "--length", "80", "--seed", "5", NULL);
  assert_status(outcome, 0);
  assert_contains(outcome->out,
                  "all sequences of 6 calls with ints from -1 to 3, 7 random ones of 80 calls");
  assert_contains(outcome->out, "passed: Student <: Person");
  assert_lacks(outcome->out, "proved");
  g_autoptr(CommandResult) one_oracle = run_tvla3("test", BOUNDED, "--oracle", "output", NULL);
  assert_status(one_oracle, 0);
  assert_lacks(one_oracle->out, "crash");
}

static void test_a_schedule_is_two_columns(void **state) {
  (void)state;
  g_autoptr(CommandResult) outcome =
      run_tvla3("test", DROPPED, "--run", "{ push(d1) || push(d1) }; pop(); pop()", NULL);
  assert_status(outcome, 1);
  assert_contains(outcome->out, "    thread 1              thread 2\n");
  assert_contains(outcome->out, "      29: n.next = top;\n                          push(d1)\n");
  assert_contains(outcome->out, "then: pop() throws Empty");
  g_autoptr(CommandResult) deadlock = run_tvla3("test", "examples/testing/lock_order.tvp", "--run",
                                                "{ save(1) || spend(1) }", "--json", NULL);
  assert_status(deadlock, 1);
  assert_contains(deadlock->out, "\"reason\": \"deadlock\"");
  assert_contains(deadlock->out, "\"schedule\": [{\"thread\": 1");
}

static void test_bad_calls_are_located(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"push(d1); psh(d1)", "--run:1:11: error: 'psh' is not a public method or constructor of "
                            "Stack; did you mean 'push'?"},
      {"push()", "1:1: error: 'push' takes 1 argument, not 0"},
      {"push(3)", "1:6: error: 'push' takes a data value such as d1 here"},
      {"push(d0)", "1:7: error: expected the number of a data value"},
      {"push(d99999999999999999999)", "fits in 64 bits"},
      {"push(d1", "1:8: error: expected ',' or ')'"},
      {"pop() pop()", "1:7: error: expected ';'"},
      {"(pop()*1000)*1000", "at most 100000 calls"},
      {"{ pop() }", "a second thread"},
      {"{ pop()*5 || pop() }", "a thread makes 1 to 4 calls"},
      {"{ pop() || Stack() }", "must come before the threads"},
      {"o1.pop()", "1:1: error: the call o1.pop() cannot be made here"},
      {"{ o1.pop() || pop() }", "make no object o1"},
      {"\xff", "error:"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(CommandResult) outcome = run_tvla3("test", DROPPED, "--run", cases[i][0], NULL);
    assert_status(outcome, 2);
    assert_contains(outcome->err, cases[i][1]);
  }
}

static void assert_test_says(const char *text, int status, const char *part) {
  g_autofree char *path = scratch_file("case.tvp", text);
  g_autoptr(CommandResult) outcome = run_tvla3("test", path, "--depth", "2", NULL);
  assert_status(outcome, status);
  assert_contains(status == 2 ? outcome->err : outcome->out, part);
}

static void test_what_is_tested(void **state) {
  (void)state;
  assert_test_says("%class A {}", 2, "case.tvp:1:1: error: there is nothing to test");
  assert_test_says("%class A { int f() { return 1; } } %class B extends A {}"
                   "%class C extends B { int f() { return 2; } }",
                   1, "2 claims: 1 passed, 1 refuted");
  assert_test_says("%class A { A() { throw No; } } %class B extends A {}", 3,
                   "no pair of objects could be built");
  assert_test_says("%class A { void f() {} }"
                   "%class B extends A { void f() { for (int i = 0; true; i++) {} } }",
                   3, "exceeds the step limit");
}

static void test_calls_go_to_the_claims_that_know_them(void **state) {
  (void)state;
  g_autofree char *path = scratch_file(
      "two.tvp", "%class A { void a() {} } %class B extends A {}"
                 "%class C { void c() {} } %class D extends C { void c() { throw E; } }");
  g_autoptr(CommandResult) second = run_tvla3("test", path, "--run", "c()", NULL);
  assert_status(second, 1);
  assert_lacks(second->out, "B <: A");
  g_autoptr(CommandResult) named = run_tvla3("test", path, "--claim", "B", NULL);
  assert_status(named, 0);
  g_autoptr(CommandResult) unnamed = run_tvla3("test", path, "--claim", "A", NULL);
  assert_status(unnamed, 2);
  assert_contains(unnamed->err, "there are claims about B, D");
}

static void test_a_replay_keeps_the_macros(void **state) {
  (void)state;
  g_autoptr(CommandResult) found = run_tvla3("test", "-DBUG", "examples/tutorial.tvp", NULL);
  assert_status(found, 1);
  assert_contains(found->out, "replay: tvla3 test -DBUG examples/tutorial.tvp --run");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_a_finding_names_its_oracle_and_replays),
      cmocka_unit_test(test_a_clean_run_states_its_bounds),
      cmocka_unit_test(test_a_schedule_is_two_columns),
      cmocka_unit_test(test_bad_calls_are_located),
      cmocka_unit_test(test_what_is_tested),
      cmocka_unit_test(test_calls_go_to_the_claims_that_know_them),
      cmocka_unit_test(test_a_replay_keeps_the_macros),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
