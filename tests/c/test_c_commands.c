// The commands on C operands, and what they promise about files that cannot be read.
#include "c/cases.h"
#include "cli/scripts.h"

#define EXAMPLES "cp \"$TOP\"/examples/c/*.[ch] . && chmod u+w *.[ch] && "
#define CASES "cp \"$TOP\"/tests/c/cases/*.[ch] . && chmod u+w *.[ch] && "
#define LISTS " --reference sll.c dll.c "

static void test_compares_c_files(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect(EXAMPLES "tvla3 test" LISTS "--runs 10", 0, "    list_remove_first(list, &value)\n");
  expect("tvla3 test" LISTS "--runs 10 -DBUG", 1, "dll.c:55: link->back->forward = link->forward;");
  expect("tvla3 test" LISTS "--threads 2", 2, "does not apply to C");
}

static void every_counterexample_replays(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect(CASES
         "for pair in 'list.c list_dummy.c' 'queue.c queue_tail.c' 'stack.c stack_idioms.c'; do\n"
         "  set -- $pair; tvla3 test --reference $1 $2 --run '' >/dev/null || exit\n"
         "done; " EXAMPLES "eval \"$(tvla3 check" LISTS
         "-DBUG --std c11 | sed -n 's/^ *replay: //p')\"",
         1, "dll.c faults (use after free)");
}

static void a_run_is_written_as_in_c(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect(EXAMPLES "tvla3 test" LISTS
                  "--run 'list_add_last( list,-2147483648 )*3; list2 = list_new();"
                  "list_size(list2); list_remove_last(list, &value)'",
         0, "returns true, value = -2147483648");
  expect("tvla3 test" LISTS "--run 'list_size(list); list_add_last(list)'", 2,
         "--run:1:18: error: expected a call of the form list_add_last(list, value)");
  expect("tvla3 test" LISTS "--run 'list_add_last(list, 2147483648)'", 2, "expected a call");
  expect("tvla3 test" LISTS "--run 'list_sise(list)'", 2, "did you mean 'list_size'?");
}

static void an_expansion_is_proved_again(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect(EXAMPLES "tvla3 expand" LISTS "-o lists && grep -q 'line 72: link = link->forward;' "
                  "lists.tvp && tvla3 check lists.tvp lists.tvs",
         0, "proved: lists.tvp");
}

static void figures_show_the_users_code(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect(EXAMPLES "tvla3 draw" LISTS "-DBUG -o - --format dot", 0, "list_remove_first(list, ");
  expect("tvla3 draw" LISTS "--method list_remove -o - --format dot", 0, "dll.c at line 71");
  expect("tvla3 draw" LISTS "-o list.h --format dot", 2, "list.h");
}

static void a_variable_that_no_file_defines_holds_any_value(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_free(scratch_file("outside.c", "#include <assert.h>\nextern int level;\n"
                                   "int main(void) { assert(level != 3); }\n"));
  expect("tvla3 check outside.c", 1, "failed assert");
}

// ---- Files that cannot be read

static void a_file_that_does_not_compile_is_an_error_in_each_command(G_GNUC_UNUSED void **state) {
  skip_without_c();
  static const char *const commands[] = {"check", "test", "draw -o - --format dot", "expand -o x"};
  g_free(scratch_file("bad.c", "int f(void) {\n  return 1\n}\n"));
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    for (int is_reference = 0; is_reference <= 1; is_reference++) {
      g_autofree char *script = g_strdup_printf(EXAMPLES "tvla3 %s --reference %s", commands[i],
                                                is_reference ? "bad.c dll.c" : "sll.c bad.c");
      expect(script, 2, "bad.c:2:11: error: expected ';' after return statement");
    }
}

static void what_gcc_only_warns_of_is_accepted(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_free(scratch_file("plain.c", "int f(int a) { return a; }\n"));
  g_free(scratch_file("lax.c",
                      "static count;\n"
                      "void unused(void) { int *p = 1; void (*g)(int) = unused; return 1; }\n"
                      "f(a) { return same(a); }\n"
                      "same(a) int a; { return a; }\n"));
  expect("tvla3 check --reference plain.c lax.c", 0, "proved");
}

// clang recurses once for each term.
static void a_file_that_kills_the_parser_stops_no_other(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect(EXAMPLES "{ printf 'int f(int a) { return a'; printf '+a%.0s' $(seq 200000); echo '; }'; "
                  "} > sum.c && tvla3 check --reference sll.c sum.c dll.c",
         2, "2 files: 1 proved, 1 error");
  expect("tvla3 test --runs 1 --reference sll.c sum.c dll.c", 2, "2 files: 1 passed, 1 error");
  expect("tvla3 draw --reference sll.c sum.c -o sum.dot", 2, "clang runs out of stack");
}

static void confine_governs_the_includes_of_a_lone_file(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect("mkdir -p ann given && echo 'enum { ANSWER };' > given/answer.h && "
         "printf '#include <stdlib.h>\\n#include \"../given/answer.h\"\\n"
         "int main(void) { return ANSWER; }\\n' > ann/a.c && tvla3 check ann/a.c",
         0, "proved");
  expect("tvla3 check --confine ann/a.c", 2,
         "a.c:2:10: error: with --confine, a file may not include");
  expect("tvla3 check --confine -I given ann/a.c", 0, "proved");
}

static void an_unreadable_construct_costs_only_its_operations(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_free(scratch_file("old.c", "int f(int a) { return a; }\nint g(int a) { return a; }\n"));
  g_free(scratch_file("new.c", "static void never_called(void) { __asm__(\"nop\"); }\n"
                               "static void helper(void) { __asm__(\"nop\"); }\n"
                               "int f(int a) { helper(); return a; }\n"
                               "int g(int a) { return a ^ FLAW; }\n"));
  expect("tvla3 check --reference old.c new.c -DFLAW=0", 3, "new.c:2: assembly code");
  expect("tvla3 check --reference old.c new.c -DFLAW=0 | grep -c new.c:1", 1, "0");
  expect("tvla3 test --reference old.c new.c -DFLAW=0", 3, "new.c:2: assembly code");
  expect("tvla3 check --reference old.c new.c -DFLAW=1", 1, "In g(0)");
  expect("sed -i 's/ ^ FLAW//' new.c && tvla3 check --reference old.c new.c --method g", 0,
         "proved");
}

static void a_submission_is_never_run_natively(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_free(scratch_file("old.c", "int f(int a) { return a; }\n"));
  g_free(scratch_file("new.c", "#include <stdio.h>\n"
                               "int f(int a) { fclose(fopen(\"ran\", \"w\")); return a; }\n"));
  expect("tvla3 check --reference old.c new.c --emit-test t.c; tvla3 test --reference old.c new.c; "
         "[ ! -e ran ]",
         0, "a call of f");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_compares_c_files),
      cmocka_unit_test(every_counterexample_replays),
      cmocka_unit_test(a_run_is_written_as_in_c),
      cmocka_unit_test(an_expansion_is_proved_again),
      cmocka_unit_test(figures_show_the_users_code),
      cmocka_unit_test(a_variable_that_no_file_defines_holds_any_value),
      cmocka_unit_test(a_file_that_does_not_compile_is_an_error_in_each_command),
      cmocka_unit_test(what_gcc_only_warns_of_is_accepted),
      cmocka_unit_test(a_file_that_kills_the_parser_stops_no_other),
      cmocka_unit_test(confine_governs_the_includes_of_a_lone_file),
      cmocka_unit_test(an_unreadable_construct_costs_only_its_operations),
      cmocka_unit_test(a_submission_is_never_run_natively),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
