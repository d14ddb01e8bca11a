// The C language and library, each construct on a few lines of its own.
#include "c/cases.h"
#include "support/support.h"

static void write_file(const char *name, const char *text) {
  g_free(scratch_file(name, text));
}

static void assert_shell(const char *script, int status, const char *part) {
  g_autoptr(CommandResult) result = run_shell(script);
  assert_status(result, status);
  assert_contains(status == 2 ? result->err : result->out, part);
}

// ---- Several files

#define NODE "#include <stdlib.h>\nstruct node { struct node *next; int value; };\n"

static void test_the_files_of_a_side_are_linked(G_GNUC_UNUSED void **state) {
  skip_without_c();
  write_file("one.c", NODE "static struct node *top;\n"
                           "void push(int v) { struct node *n = malloc(sizeof *n);\n"
                           "  n->value = v; n->next = top; top = n; }\n"
                           "int peek(void) { return top ? top->value : 0; }\n");
  write_file("stack.c", NODE "extern struct node *top; struct node *make();\n"
                             "void push(int v) { note(\"push\", v, \"!\"); top = make(v); }\n"
                             "int peek(void) { return top ? top->value : nothing(); }\n"
                             "int main() {}\n");
  write_file("nodes.c", NODE "struct node *top; void *grab(void);\n"
                             "struct node *make(int v) { struct node *n = grab();\n"
                             "  n->value = v; n->next = top; return n; }\n"
                             "int nothing(void) { return NOTHING; }\nint main() {}\n");
  write_file("aid.c", NODE "void *grab(void) { return malloc(sizeof(struct node)); }\n"
                           "void note(const char *what, ...) {}\n");
  assert_shell("mkdir two && mv stack.c nodes.c two && "
               "tvla3 check --reference one.c two --with aid.c -DNOTHING=0",
               0, "proved: stack.c <: one.c");
  assert_shell("tvla3 check --reference one.c two --with aid.c -DNOTHING=1", 1, "refuted");
  assert_shell("tvla3 check --reference one.c two -DNOTHING=0", 3, "a call of note");
  assert_shell("tvla3 check --reference two one.c --with aid.c -DNOTHING=0 --method push "
               "--method peek",
               0, "proved");
  assert_shell("echo 'int top;' > two/z.c && tvla3 check --reference one.c two -DNOTHING=0", 2,
               "two/z.c:1:5: error: 'top' is defined twice");
  assert_shell("ln -sf ../one.c two/z.c && tvla3 check --reference one.c two", 2,
               "is a link out of its folder");
  assert_shell("tvla3 check --reference one.c one.c --with none.c", 2, "cannot read 'none.c'");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_the_files_of_a_side_are_linked),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
