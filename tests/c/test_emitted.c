// --emit-test: each counterexample shows under the C compiler, and no user's file comes to harm.
#include "base/each.h"
#include "c/cases.h"
#include "cli/scripts.h"

// `shows TEST.c` runs the commands of its head comment: one must fail, but not in the compiler, and
// that for the reference must pass. Where the test asks for clang, and that or its sanitizers are
// not installed, nothing can be said.
#define SHOWS                                                                                      \
  "shows() {\n"                                                                                    \
  "  local line shown=no\n"                                                                        \
  "  while IFS= read -r line; do\n"                                                                \
  "    case $shown$line in yesclang*) continue;; esac\n"                                           \
  "    if ! eval \"${line%% && *}\" -g0; then\n"                                                   \
  "      case $line in clang*) shown=yes;; *) return 9;; esac\n"                                   \
  "    elif [[ $line == *-DREFERENCE* ]]; then ./counterexample || return 8\n"                     \
  "    else ./counterexample || shown=yes\n"                                                       \
  "    fi </dev/null\n"                                                                            \
  "  done < <(sed -n 's|^//     ||p' \"$1\")\n"                                                    \
  "  [ $shown = yes ]\n"                                                                           \
  "}\n"                                                                                            \
  "unset ASAN_OPTIONS LSAN_OPTIONS UBSAN_OPTIONS\n"
#define EXAMPLES "cp \"$TOP\"/examples/c/*.[ch] . && chmod u+w ./*.[ch] && "

static void append_options(const char *option, char **words, GString *out) {
  for (; *words; words++)
    g_string_append_printf(out, " %s'%s'", option, *words);
}

// No sanitizer sees these two uses of an unset value. One is only handed to fprintf, and the other
// is set in the order in which GCC and clang run an initializer, although C does not promise that.
static bool is_beyond_sanitizers(const CCase *c_case) {
  const char *const *defines = (const char *const *)c_case->defines;
  return g_strv_contains(defines, "LOGS_UNSET") || g_strv_contains(defines, "READS_ITSELF");
}

static void every_counterexample_of_the_examples_shows(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_autoptr(GPtrArray) cases = c_cases_list();
  size_t shown = 0, missed = 0;
  keep_sample(cases);
  FOR_EACH (const CCase, c_case, cases) {
    if (c_case->verdict != VERDICT_REFUTED || is_beyond_sanitizers(c_case))
      continue;
    g_autofree char *reference = g_shell_quote(c_case->reference);
    g_autofree char *replacement = g_shell_quote(c_case->replacement);
    g_autoptr(GString) script = g_string_new(SHOWS "rm -f t.c; tvla3 check --emit-test t.c");
    append_options("-D", c_case->defines, script);
    append_options("--method ", c_case->operations, script);
    g_string_append(script, c_case->malloc_fails ? " --malloc-fails" : "");
    g_string_append_printf(script, " --reference %s %s; shows t.c", reference, replacement);
    g_autoptr(CommandResult) result = run_program_script(script->str);
    if (result->status != 0)
      print_error("%s: status %d\n%s", c_case->title, result->status, result->err);
    shown += result->status == 0;
    missed += result->status != 0;
  }
  assert_int_equal(missed, 0);
  assert_true(shown >= 25 / test_stride());
}

// The test for these two files must fail with `message`.
static void assert_shows(const char *reference, const char *replacement, const char *message) {
  g_free(scratch_file("old.c", reference));
  g_free(scratch_file("new.c", replacement));
  g_autoptr(CommandResult) result = run_program_script(
      SHOWS "rm -f t.c; tvla3 check --reference old.c new.c --emit-test t.c; shows t.c");
  assert_status(result, 0);
  assert_contains(result->err, message);
}

static void the_users_names_and_text_do_no_harm(G_GNUC_UNUSED void **state) {
  skip_without_c();
  assert_shows("#include <stdio.h>\n"
               "static int tvla3_test;\n"
               "void link(int *link) { printf(\"*/ \\\"?\\?/\\\\\\n\\0011\"); *link = 1; }\n"
               "int main(void) { return 0; }\n",
               "#include <stdio.h>\n"
               "void link(int *link) { printf(\"*/ \\\"?\\?/\\\\\\n\\11\"); *link = 1; }\n"
               "int main(void) { return 0; }\n",
               "the call prints");
  g_autoptr(CommandResult) result = run_program_script(
      SHOWS EXAMPLES
      "name=$'-a \"\\n#error \\\\\\n.c' && cp dll.c \"./$name\" && "
      "tvla3 check -DBUG --emit-test odd.c --reference sll.c -- \"$name\"; shows odd.c");
  assert_status(result, 0);
  assert_contains(result->err, "heap-use-after-free");
}

static void a_name_in_capitals_is_c_too(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_autoptr(CommandResult) result = run_program_script(
      SHOWS EXAMPLES "mkdir -p dos && cp dll.c dos/DLL.C && cp sll.c OLD.C && "
                     "tvla3 check -DBUG --reference OLD.C dos --emit-test dos.c; shows dos.c");
  assert_status(result, 0);
  assert_contains(result->err, "heap-use-after-free");
}

static void an_exit_is_an_outcome(G_GNUC_UNUSED void **state) {
  skip_without_c();
  const char *returns = "int f(int a) { return a; }\n";
  assert_shows(returns, "#include <stdlib.h>\nint f(int a) { exit(0); }\n", "a call exits");
  assert_shows("#include <stdlib.h>\nint f(int a) { abort(); }\n", returns, "the call returns");
  assert_shows("#include <stdlib.h>\nint f(int a) { abort(); }\n",
               "#include <assert.h>\nint f(int a) { assert(0); }\n", "Assertion");
}

static void every_kind_of_value_is_passed_and_compared(G_GNUC_UNUSED void **state) {
  skip_without_c();
  static const char *const cases[][3] = {
      {"float f(float x) { return x * 0; }", "float f(float x) { return 0; }", "is 0, but -0"},
      {"void f(double *x) { *x = 0.1; }", "void f(double *x) { *x = 0.1f; }", "but 0.1000"},
      {"void f(int a, void (*visit)(int)) { visit(a); visit(2); }",
       "void f(int a, void (*visit)(int)) { visit(2); visit(a); }", "the call prints"},
      {"int f(void *a, void *b, int (*cmp)(void *, void *)) { return cmp(a, b) > 0; }",
       "int f(void *a, void *b, int (*cmp)(void *, void *)) { return cmp(a, b) >= 0; }",
       "is 1, but 0"},
      {"void f(const char *s, char *out) { while ((*out++ = *s++)); }",
       "void f(const char *s, char *out) { while (*s) *out++ = *s++; }", "with the reference"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_shows(cases[i][0], cases[i][1], cases[i][2]);
}

// The test for this file alone must fail with `message`.
static void assert_lone_file_shows(const char *text, const char *options, const char *message) {
  g_autofree char *whole =
      g_strconcat("#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n", text, NULL);
  g_autofree char *script =
      g_strdup_printf(SHOWS "rm -f t.c; tvla3 check lone.c %s --emit-test t.c; shows t.c", options);
  g_free(scratch_file("lone.c", whole));
  g_autoptr(CommandResult) result = run_program_script(script);
  assert_status(result, 0);
  assert_contains(result->err, message);
}

static void a_lone_file_shows_its_failure(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_autoptr(CommandResult) result = run_program_script(
      SHOWS "for file in \"$TOP\"/examples/safety/*.c \"$TOP/examples/c/dll.c\"; do\n"
            "  grep -q BUG \"$file\" || continue\n"
            "  rm -f t.c; tvla3 check -DBUG \"$file\" --emit-test t.c; shows t.c || exit\n"
            "done");
  assert_status(result, 0);
  assert_contains(result->err, "heap-use-after-free");
  assert_lone_file_shows("int f(int a) { assert(a != 3); return 7; }", "", "a != 3");
}

static void a_program_gets_each_kind_of_choice(G_GNUC_UNUSED void **state) {
  skip_without_c();
  static const char *const cases[][3] = {
      {"char __VERIFIER_nondet_char(void);\nlong __VERIFIER_nondet_long(void);\n"
       "void reach_error(void) {}\nextern int level;\n"
       "long unused(void) { return __VERIFIER_nondet_long(); }\n"
       "int main(void) {\n  char c = __VERIFIER_nondet_char();\n"
       "  if (c == -1 && rand() == 2 && level == 3) reach_error(); }",
       "", "reaches its error"},
      {"int main(void) {\n  int a, b;\n  char c;\n"
       "  if (scanf(\"%d %c \", &a, &c) == 2 && a == 3 && c == 'y' && scanf(\"%d\", &b) == 0)\n"
       "    assert(!\"read\"); }",
       "", "\"read\""},
      {"int main(void) { if (getchar() == 'a' && getchar() == EOF) assert(!\"end\"); }", "",
       "\"end\""},
      {"int main(void) { int *a = malloc(4), *b = malloc(4); if (a) *b = 1; free(a); free(b); }",
       "--malloc-fails", "null pointer"},
      {"int main(void) { for (;;) if (rand() == 1) malloc(1); }", "", "leaked"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_lone_file_shows(cases[i][0], cases[i][1], cases[i][2]);
}

static void a_test_replaces_only_a_test(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect(EXAMPLES "cp dll.c a.c && tvla3 check -DBUG --reference sll.c --emit-test a.c dll.c; "
                  "cmp a.c dll.c",
         0, "'a.c' is not a test that tvla3 wrote");
  expect("tvla3 test -DBUG --reference sll.c dll.c --emit-test list.h", 2, "not replaced");
  expect("for i in 1 2; do tvla3 check -DBUG --reference sll.c dll.c --emit-test again.c; done", 1,
         "test: again.c");
  expect("tvla3 check --reference sll.c dll.c --emit-test again.c", 0,
         "'again.c' is not written: there is no counterexample");
  expect("tvla3 check \"$TOP/examples/dll_sll.tvp\" --emit-test again.c", 2, "needs C or Java");
}

static void each_operand_gets_its_own_test(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_autoptr(CommandResult) result = run_program_script(
      SHOWS EXAMPLES "mkdir -p ann bob && cp dll.c ann && cp sll.c bob && "
                     "echo 'int main() {}' >ann/main.c && "
                     "tvla3 check -DBUG --reference sll.c ann/ bob/ --emit-test out.c; "
                     "[ ! -e out-bob.c ] && shows out-ann.c");
  assert_status(result, 0);
  expect("tvla3 test -DBUG --reference sll.c dll.c --emit-test - "
         "--run 'list_add_first(list, 7)*40; list_remove_first(list, &value)*2'",
         1, "tvla3_i < 40");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_counterexample_of_the_examples_shows),
      cmocka_unit_test(the_users_names_and_text_do_no_harm),
      cmocka_unit_test(a_name_in_capitals_is_c_too),
      cmocka_unit_test(an_exit_is_an_outcome),
      cmocka_unit_test(every_kind_of_value_is_passed_and_compared),
      cmocka_unit_test(a_lone_file_shows_its_failure),
      cmocka_unit_test(a_program_gets_each_kind_of_choice),
      cmocka_unit_test(a_test_replaces_only_a_test),
      cmocka_unit_test(each_operand_gets_its_own_test),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
