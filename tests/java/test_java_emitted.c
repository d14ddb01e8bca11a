// --emit-test for Java: each counterexample shows on the JVM, where the reference passes.
#include "base/each.h"
#include "cli/scripts.h"
#include "java/pairs.h"

// `shows ARGUMENT...` checks, and runs the command in the test's head comment.
#define SHOWS                                                                                      \
  "shows() {\n"                                                                                    \
  "  rm -f Shown.java; tvla3 check --emit-test Shown.java \"$@\" >&2\n"                            \
  "  eval \"set -- $(sed -n 's|^//     java ||p' Shown.java)\"; " JAVA " \"$@\"\n"                 \
  "}\n"

static void assert_script_shows(const char *script, const char *message) {
  g_autoptr(CommandResult) result = run_shell(script);
  assert_status(result, 1);
  assert_contains(result->out, " passes.\nThe replacement");
  assert_contains(result->out, message);
}

static void every_counterexample_of_the_examples_shows(G_GNUC_UNUSED void **state) {
  skip_without_java();
  g_autoptr(GPtrArray) cases = java_cases_list();
  size_t shown = 0;
  for (guint i = cases->len; i-- > 0;)
    if (((const JavaCase *)cases->pdata[i])->verdict != VERDICT_REFUTED)
      g_ptr_array_remove_index(cases, i);
  keep_sample(cases);
  FOR_EACH (const JavaCase, java_case, cases) {
    g_autofree char *reference = g_shell_quote(java_case->reference);
    g_autofree char *replacement = g_shell_quote(java_case->replacement);
    g_autofree char *script =
        g_strdup_printf(SHOWS "shows %s --reference %s %s", java_case->nulls ? "--nulls" : "",
                        reference, replacement);
    assert_script_shows(script, "but the reference");
    shown++;
  }
  assert_true(shown >= 8 / test_stride());
}

// The two classes have one name, and the file of the second has an odd one.
static void the_users_names_and_text_do_no_harm(G_GNUC_UNUSED void **state) {
  skip_without_java();
  g_free(scratch_file("List.java", "package a.b;\npublic class List { public void f() {\n"
                                   "  System.out.print(\"*/\\\"\\\\u000a\\n\\0\\u00e9\"); } }\n"));
  g_free(scratch_file("\\u000a \"x.java",
                      "package a.b;\nimport no.such.Library;\n// caf\xe9\n"
                      "public class List { public void f() {}\n"
                      "  public static void main(String[] words) { Library.run(); } }\n"));
  assert_script_shows(SHOWS "shows --reference List.java ?u000a*.java", "o0.f() returns\n");
  expect(JAVA " Shown.java List.java", 0, "The replacement List.java passes.");
}

static void a_fault_is_not_the_exception_that_was_promised(G_GNUC_UNUSED void **state) {
  skip_without_java();
  g_free(scratch_file("Old.java",
                      "class Old { public int f(int i) {\n"
                      "  if (i != 0) throw new IndexOutOfBoundsException(); return 0; } }\n"));
  g_free(
      scratch_file("New.java", "class New { public int f(int i) { return (new int[1])[i]; } }\n"));
  assert_script_shows(SHOWS "shows --reference Old.java New.java", "faults");
}

static void a_call_that_does_not_end_shows(G_GNUC_UNUSED void **state) {
  skip_without_java();
  g_free(scratch_file("Old.java", "class Old { public void f() {} }\n"));
  g_free(scratch_file("New.java", "class New { public void f() { for (;;) {} } }\n"));
  assert_script_shows(SHOWS "shows --reference Old.java New.java", "does not end");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_counterexample_of_the_examples_shows),
      cmocka_unit_test(the_users_names_and_text_do_no_harm),
      cmocka_unit_test(a_fault_is_not_the_exception_that_was_promised),
      cmocka_unit_test(a_call_that_does_not_end_shows),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
