// `tvla3 adapt` as a command. test_examples.c runs it on the files of examples/adapt.
#include "support/support.h"

#include <string.h>

#define PAIRS "tests/adapt/pairs/adapt.tvp"

typedef struct Adapted {
  CommandResult *outcome;
  char *path;
  char *text;
} Adapted;

static void adapted_clear(Adapted *adapted) {
  command_result_free(adapted->outcome);
  g_free(adapted->path);
  g_free(adapted->text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Adapted, adapted_clear)

// `option` may be NULL.
static Adapted adapt(const char *old, const char *new, const char *option, int status) {
  g_autofree char *name = g_strconcat(old, "_", new, ".tvp", NULL);
  Adapted adapted = {.path = scratch_path(name)};
  adapted.outcome = run_tvla3("adapt", PAIRS, old, new, "-o", adapted.path, option, NULL);
  assert_status(adapted.outcome, status);
  assert_true(g_file_get_contents(adapted.path, &adapted.text, NULL, NULL));
  return adapted;
}

static void assert_checks(const Adapted *adapted, int status) {
  g_autoptr(CommandResult) outcome = run_tvla3("check", "--prove-only", adapted->path, NULL);
  assert_status(outcome, status);
}

static void assert_passes_tests(const Adapted *adapted) {
  g_autoptr(CommandResult) outcome =
      run_tvla3("test", "--depth=3", "--runs=30", adapted->path, NULL);
  assert_status(outcome, 0);
}

static void test_aliasing_and_an_offset_are_kept(void **state) {
  (void)state;
  g_auto(Adapted) adapted = adapt("Interval", "Extent", NULL, 0);
  assert_contains(adapted.text, "Extent made = inner.twin();\n    made.slide(by);\n"
                                "    return new IntervalOnExtent(made);\n");
  assert_contains(adapted.text, "inner.slide(by);\n    return this;\n");
  assert_contains(adapted.text, "%relation super.hi == sub.inner.offset + sub.inner.count - 1\n");
  assert_lacks(adapted.text, "Ledger");
  assert_checks(&adapted, 0);
}

static void test_guards_and_handlers_are_found(void **state) {
  (void)state;
  g_auto(Adapted) adapted = adapt("Account", "Ledger", "--name=Bridge", 0);
  assert_contains(adapted.outcome->out, "proved: Bridge can replace Account\n");
  assert_contains(adapted.text, "if (n <= 0) throw Illegal;");
  assert_contains(adapted.text, "catch (Overdrawn) { return false; }");
  assert_contains(adapted.text, "catch (Overdrawn) { throw Poor; }\n    to.inner.credit(n);");
  g_autoptr(CommandResult) checked = run_tvla3("check", adapted.path, NULL);
  assert_status(checked, 0);
  assert_passes_tests(&adapted);
}

static void test_an_argument_of_a_third_class_is_read(void **state) {
  (void)state;
  g_auto(Adapted) adapted = adapt("Limit", "Cell", NULL, 0);
  assert_contains(adapted.text, "m.where()");
  assert_checks(&adapted, 0);
}

static void test_a_linked_adapter_keeps_its_object(void **state) {
  (void)state;
  g_auto(Adapted) adapted = adapt("Bin", "Pile", NULL, 0);
  assert_contains(adapted.text, "void wipe() { inner.clear(); }");
  assert_contains(adapted.text, "%field inner.head ~ top\n");
  assert_passes_tests(&adapted);
  assert_checks(&adapted, 0);
}

static void test_a_late_bug_in_a_writer_leaves_nothing_proved(void **state) {
  (void)state;
  g_auto(Adapted) adapted = adapt("Tally", "Late", NULL, 3);
  assert_contains(adapted.outcome->out, "unknown: 3 only tested\n");
  assert_contains(adapted.text, "NOT PROVED");
  assert_contains(adapted.text, "// only tested\n  void up()");
  assert_checks(&adapted, 3);
}

static void test_a_late_bug_in_a_reader_is_its_own(void **state) {
  (void)state;
  g_auto(Adapted) adapted = adapt("Meter", "Worn", "--json", 3);
  const char *json = adapted.outcome->out;
  assert_ptr_equal(strchr(json, '\n'), json + strlen(json) - 1);
  assert_contains(json, "\"verdict\": \"unknown\"");
  assert_contains(json, "\"signature\": \"void up()\", \"status\": \"proved\"");
  assert_contains(json, "\"signature\": \"int thirds()\", \"status\": \"tested\"");
  assert_checks(&adapted, 3);
}

static void test_missing_methods_are_marked(void **state) {
  (void)state;
  g_auto(Adapted) adapted = adapt("Tally", "Nothing", NULL, 3);
  assert_contains(adapted.outcome->out, "not found    void up()\n");
  assert_contains(adapted.outcome->out, "no place for 'n' was found in Nothing");
  assert_contains(adapted.text, "INCOMPLETE");
  assert_contains(adapted.text, "// not found\n  int get() { throw NotAdapted; }");
  g_autoptr(CommandResult) checked = run_tvla3("check", adapted.path, NULL);
  assert_status(checked, 1);

  g_auto(Adapted) nodes = adapt("Handles", "Nothing", NULL, 3);
  assert_contains(nodes.outcome->out, "it takes or returns a node");
  assert_contains(nodes.text, "// %subtype");
}

static void test_a_timeout_leaves_an_honest_file(void **state) {
  (void)state;
  g_auto(Adapted) adapted = adapt("Interval", "Extent", "--timeout=0.000001", 3);
  assert_contains(adapted.outcome->out, "unknown: 5 not found; stopped by the time limit\n");
  assert_contains(adapted.text, "INCOMPLETE");
}

static void test_without_a_path_the_file_is_printed(void **state) {
  (void)state;
  g_autoptr(CommandResult) plain = run_tvla3("adapt", PAIRS, "Cell", "Cell2", NULL);
  assert_status(plain, 0);
  assert_true(g_str_has_prefix(plain->out, "// CellOnCell2 has the interface of Cell"));
  assert_contains(plain->err, "proved: CellOnCell2 can replace Cell\n");

  g_autoptr(CommandResult) json = run_tvla3("adapt", PAIRS, "Cell", "Cell2", "--json", NULL);
  assert_status(json, 0);
  assert_contains(json->out, "\"verdict\": \"proved\", \"termination\": \"proved\"");
  assert_contains(json->out, "\"adapter\": \"// CellOnCell2 has");
}

static char *first_match(const char *pattern, const char *text) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  assert_true(g_regex_match(regex, text, 0, &match));
  return g_match_info_fetch(match, 0);
}

// `check` must find the proof again, also without the lines that `adapt` puts into the claim.
static void test_check_agrees_with_adapt(void **state) {
  (void)state;
  static const struct {
    const char *old;
    const char *new;
    int status;
  } pairs[] = {{"Bin", "Pile", 0}, {"Cell", "Cell2", 0}, {"Meter", "Worn", 3}};
  static const char *const members[] = {"\"verdict\": \"\\w+\"", "\"termination\": \"\\w+\""};
  g_autoptr(GRegex) lines = g_regex_new("^ *%(field|relation) .*\n", G_REGEX_MULTILINE, 0, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
    g_auto(Adapted) adapted = adapt(pairs[i].old, pairs[i].new, "--json", pairs[i].status);
    g_autofree char *text = g_regex_replace(lines, adapted.text, -1, 0, "", 0, NULL);
    g_autofree char *bare = scratch_file("bare.tvp", text);
    const char *const paths[] = {adapted.path, bare};
    for (size_t p = 0; p < (g_str_equal(text, adapted.text) ? 1 : 2); p++) {
      g_autoptr(CommandResult) checked = run_tvla3("check", "--json", paths[p], NULL);
      assert_status(checked, pairs[i].status);
      for (size_t m = 0; m < G_N_ELEMENTS(members); m++) {
        g_autofree char *claimed = first_match(members[m], adapted.outcome->out);
        g_autofree char *found = first_match(members[m], checked->out);
        assert_string_equal(claimed, found);
      }
    }
  }
}

static void test_bad_input_is_an_error(void **state) {
  (void)state;
  g_autofree char *broken = scratch_file("broken.tvp", "%class A { int f() { return x; } }\n");
  g_autofree char *own = scratch_file("own.tvp", "%class A {}\n%class B {}\n");
  const struct {
    const char *arguments[7];
    const char *message;
  } cases[] = {
      {{"adapt", PAIRS, "Cell"}, "adapt"},
      {{"adapt", "missing.tvp", "A", "B"}, "cannot read 'missing.tvp'"},
      {{"adapt", broken, "A", "B"}, "broken.tvp:1:29: error:"},
      {{"adapt", own, "A", "C"}, "has no class 'C'; its classes are A, B"},
      {{"adapt", own, "A", "A"}, "the same class"},
      {{"adapt", PAIRS, "Cell", "Hidden"}, "Hidden has no public constructor"},
      {{"adapt", own, "A", "B", "--name=B"}, "'B' cannot name a new class"},
      {{"adapt", own, "A", "B", "--name=while"}, "'while' cannot name a new class"},
      {{"adapt", own, "A", "B", "--effort=0"}, "--effort"},
      {{"adapt", own, "A", "B", "-o", own}, "would destroy the input"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(CommandResult) outcome = run_tvla3_argv(cases[i].arguments);
    assert_status(outcome, 2);
    assert_contains(outcome->err, cases[i].message);
    assert_string_equal(outcome->out, "");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_aliasing_and_an_offset_are_kept),
      cmocka_unit_test(test_guards_and_handlers_are_found),
      cmocka_unit_test(test_an_argument_of_a_third_class_is_read),
      cmocka_unit_test(test_a_linked_adapter_keeps_its_object),
      cmocka_unit_test(test_a_late_bug_in_a_writer_leaves_nothing_proved),
      cmocka_unit_test(test_a_late_bug_in_a_reader_is_its_own),
      cmocka_unit_test(test_missing_methods_are_marked),
      cmocka_unit_test(test_a_timeout_leaves_an_honest_file),
      cmocka_unit_test(test_without_a_path_the_file_is_printed),
      cmocka_unit_test(test_check_agrees_with_adapt),
      cmocka_unit_test(test_bad_input_is_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
