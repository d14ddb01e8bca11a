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

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_compares_c_files),       cmocka_unit_test(every_counterexample_replays),
      cmocka_unit_test(a_run_is_written_as_in_c),    cmocka_unit_test(an_expansion_is_proved_again),
      cmocka_unit_test(figures_show_the_users_code),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
