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
  assert_shell("echo 'const int c = 1;' > c.c && echo 'extern int c; main() { c = 2; }' > m.c && "
               "tvla3 check m.c --with c.c",
               1, "write to a constant");
  assert_shell("tvla3 check --reference one.c one.c --with none.c", 2, "cannot read 'none.c'");
}

// ---- Whole programs

enum { SAFE = 0, UNSAFE = 1, UNKNOWN = 3 };

typedef struct Snippet {
  const char *outside; // at file scope
  const char *body;    // of main
  int status;
  const char *says;
} Snippet;

static void assert_snippets(const Snippet *snippets, size_t count) {
  skip_without_c();
  for (const Snippet *snippet = snippets; snippet < snippets + count; snippet++) {
    g_autofree char *text = g_strdup_printf(
        "#include <assert.h>\n#include <ctype.h>\n#include <stdint.h>\n#include <stdio.h>\n"
        "#include <stdlib.h>\n#include <string.h>\n%s\nint main(void) {\n%s\n}\n",
        snippet->outside, snippet->body);
    write_file("a.c", text);
    g_autoptr(CommandResult) result = run_shell("tvla3 check a.c 2>&1 | tr -s '\\n ' ' '; "
                                                "exit ${PIPESTATUS[0]}");
    if (result->status != snippet->status || !strstr(result->out, snippet->says))
      fail_msg("%s\nhas status %d: %s", snippet->body, result->status, result->out);
  }
}

#define ASSERT_SNIPPETS(...)                                                                       \
  assert_snippets((Snippet[]){__VA_ARGS__}, G_N_ELEMENTS(((Snippet[]){__VA_ARGS__})))

static void test_blocks_of_any_size(G_GNUC_UNUSED void **state) {
  const char *text = "struct text { long length; char letters[]; };";
  ASSERT_SNIPPETS(
      {"",
       "free(malloc(0)); void *p = calloc(1, 119); ((void **)p)[13] = malloc(1); "
       "free(((void **)p)[13]); free(p);",
       SAFE, "proved"},
      {"", "void *p = calloc(1, 119); ((void **)p)[14] = 0; free(p);", UNSAFE, "out of bounds"},
      {"", "void *p = malloc(16); ((void **)p)[1] = malloc(1); free(p);", UNSAFE, "lost"},
      {"", "char *p = malloc(0); *p = 0;", UNSAFE, "out of bounds"},
      {text, "struct text *t = malloc(sizeof *t + 3); strcpy(t->letters, \"ab\"); free(t);", SAFE,
       "proved"},
      {text, "struct text *t = malloc(sizeof *t + 2); strcpy(t->letters, \"ab\"); free(t);", UNSAFE,
       "out of bounds"},
      {"",
       "int *p = malloc(4), *q; *p = 7; q = realloc(p, 8); assert(*q == 7); "
       "assert(!realloc(q, 0));",
       SAFE, "proved"},
      {"", "int *p = malloc(4), *q = realloc(p, 4); *p = 1;", UNSAFE, "use after free"},
      {"", "int *p = calloc(1, 4); p = realloc(p, 8); assert(p[1] == 0);", UNSAFE, "unset"},
      {"", "int x; free(realloc(&x, 8));", UNSAFE, "what malloc did not return"},
      {"", "for (int n = 1; n < 4; n++) { int a[n]; a[2 * n - 2] = 0; }", UNSAFE, "out of bounds"});
}

static void test_memory_by_the_byte(G_GNUC_UNUSED void **state) {
  const char *cell = "union cell { int *pointer; long number; char bytes[8]; };";
  ASSERT_SNIPPETS(
      {"", "int a[3] = {0}; memcpy(a, a + 1, 8);", UNSAFE, "overlapping"},
      {"", "int a[3]; memset(a, 0, 13);", UNSAFE, "out of bounds"},
      {"", "int a[2], b[2] = {0}; memcpy(b, a, 4); assert(b[1] == 0); return b[0] > 0;", UNSAFE,
       "unset"},
      {"", "char a[2] = {1}, b[2]; b[0] = 1; return memcmp(a, b, 2);", UNSAFE, "unset"},
      {"struct padded { char c; int i; } a, b;", "assert(memcmp(&a, &b, sizeof a) == 0);", UNKNOWN,
       "unknown"},
      {cell, "union cell c = {malloc(4)}, d = c; c.number = 0; free(d.pointer);", SAFE, "proved"},
      {cell, "union cell c = {malloc(4)}; c.number = 0; exit(0);", UNSAFE, "lost"},
      {cell, "int x; union cell c = {&x}; assert(c.number % 64 != 4);", UNKNOWN, "unknown"},
      {cell, "int x, y; union cell c = {&x}, d = {&y}; memcpy(&c, &d, 4); *c.pointer = 1;", UNKNOWN,
       "unknown"},
      {"struct bits { unsigned a : 1, b : 1; };", "struct bits s; s.a = 3; assert(s.a == 1);", SAFE,
       "proved"},
      {"struct bits { unsigned a : 1, b : 1; };", "struct bits s; s.a = 1; assert(s.b < 2);",
       UNSAFE, "unset"});
}

static void test_addresses_that_are_numbers(G_GNUC_UNUSED void **state) {
  ASSERT_SNIPPETS(
      {"int *one = (int *)NULL + 1;", "assert(one && (long)one == 4); *(void *)0;", SAFE, "proved"},
      {"", "int *p = (int *)0xdeadbeef; assert((uintptr_t)p == 0xdeadbeef); *p = 0;", UNSAFE,
       "null dereference"},
      {"", "int x; assert((uintptr_t)&x != 0);", SAFE, "proved"},
      {"", "int a[2]; union { char *c; int *i; } u = {.i = a}; u.i++; assert(u.i == a + 1);", SAFE,
       "proved"},
      {"", "int n = 2, a[n]; assert((char *)(&a + 1) - (char *)a == 8);", UNKNOWN, "unknown"},
      {"", "int n = 0, *p = NULL; assert(p + n == NULL);", SAFE, "proved"},
      {"",
       "int a[2]; assert((uintptr_t)&a[1] - (uintptr_t)a == 4); "
       "*(int *)((uintptr_t)a + 8) = 0;",
       UNSAFE, "out of bounds"},
      {"", "int x; assert((uintptr_t)&x % 64 != 4);", UNKNOWN, "unknown"});
}

static void test_the_lives_of_objects(G_GNUC_UNUSED void **state) {
  const char *box = "struct box { int *p; }; struct box same(struct box b) { return b; }";
  ASSERT_SNIPPETS(
      {"const int one = 1, *const to = &one;", "assert(*to == 1);", SAFE, "proved"},
      {"const int one = 1, *const to = &one;", "*(int *)to = 2;", UNSAFE, "write to a constant"},
      {"", "const char a[] = {1}; memset((char *)a, 0, 1);", UNSAFE, "write to a constant"},
      {"", "int *p; if (1) p = &(int){1}; return *p;", UNSAFE, "whose block has ended"},
      {box, "free(same((struct box){malloc(4)}).p);", SAFE, "proved"},
      {box, "same((struct box){malloc(4)}); exit(0);", UNSAFE, "lost"},
      {"extern int *outside;", "return *outside;", UNSAFE, "null dereference"},
      {"extern int outside;", "assert(outside != 77);", UNSAFE, "assert"});
}

static void test_floats_and_characters(G_GNUC_UNUSED void **state) {
  ASSERT_SNIPPETS(
      {"", "float f = 16777216; f++; assert(f == 16777216 && 0.1f != 0.1 && 1 / -0.0 < 0);", SAFE,
       "proved"},
      {"", "double d = 1e10; assert((int)d != 0);", UNKNOWN, "unknown"},
      {"", "assert(isdigit('7') && !isalpha('7') && isspace('\\n') && toupper('a') == 'A');", SAFE,
       "proved"});
}

static void test_input_is_a_free_choice(G_GNUC_UNUSED void **state) {
  ASSERT_SNIPPETS(
      {"", "int n; scanf(\"%d\", &n); printf(\"%d %p\", n, &n); fflush(stdin);", SAFE, "proved"},
      {"", "int n; scanf(\"%d\", &n); assert(n != 41);", UNSAFE, "assert"},
      {"", "int n; while (scanf(\"%d\", &n) == 1) continue; malloc(1);", UNSAFE, "lost"},
      {"", "int n = 0; scanf(\"%ld\", &n);", UNSAFE, "out of bounds"},
      {"", "while (getchar() != EOF) continue; abort();", SAFE, "proved"},
      {"", "assert(getchar() != EOF);", UNSAFE, "assert"});
}

static void test_lines_and_words_are_free_choices(G_GNUC_UNUSED void **state) {
  ASSERT_SNIPPETS(
      {"", "char s[4]; gets(s);", UNSAFE, "out of bounds"},
      {"", "char s[4]; scanf(\"%s\", s);", UNSAFE, "out of bounds"},
      {"", "char s[4]; scanf(\" %4[^\\n]\", s);", UNSAFE, "out of bounds"},
      {"", "char s[4]; scanf(\"%[^\\n]s\", s);", UNSAFE, "out of bounds"},
      {"", "char s[4]; fgets(s, 5, stdin);", UNSAFE, "out of bounds"},
      {"", "char s[4]; scanf(\"%3s\", s); assert(s[0] != ' ');", SAFE, "proved"},
      {"", "char s[4]; if (fgets(s, sizeof s, stdin)) return s[1] == 0;", SAFE, "proved"},
      {"", "char s[4]; if (!fgets(s, sizeof s, stdin)) return s[0] == 0;", UNSAFE, "unset"},
      {"#include <time.h>", "srand(time(NULL)); assert(rand() != 77);", UNSAFE, "assert"});
}

static void test_variadic_functions(G_GNUC_UNUSED void **state) {
  const char *last = "#include <stdarg.h>\nint last(int n, ...) { va_list rest; va_start(rest, n); "
                     "int v = 0; while (n--) v = va_arg(rest, int); va_end(rest); return v; }";
  ASSERT_SNIPPETS({last, "assert(last(2, 5, 6) == 6 && last(0) == 0);", SAFE, "proved"},
                  {last, "last(3, 5, 6);", UNSAFE, "out of bounds"},
                  {last, "assert(last(1, 0.0) == 0);", UNSAFE, "unset"},
                  {last, "int (*f)(int, ...) = last; f(1, 2);", UNKNOWN, "unknown"});
}

static void test_the_rule_on_types(G_GNUC_UNUSED void **state) {
  const char *two = "struct a { int x; }; struct b { int x; }; struct outer { struct a first; };";
  const char *says = "used as another type";
  ASSERT_SNIPPETS(
      {"", "float f = 0; assert(*(int *)&f == 0);", UNKNOWN, says},
      {"", "int i = 1; void *p = &i; assert(((short *)p)[1] == 0);", UNKNOWN, says},
      {"", "char bytes[4] = {0}; assert(*(int *)bytes == 0);", UNKNOWN, says},
      {"", "int *p = 0; assert(!*(long **)&p);", UNKNOWN, says},
      {two, "struct a a = {1}; void *p = &a; assert(((struct b *)p)->x == 1);", UNKNOWN, says},
      {two, "struct a a = {1}; void *p = &a; assert(((struct b *)p)->x == 2);", UNSAFE, "assert"},
      {two, "struct outer o = {{1}}; assert(((struct a *)&o)->x == *(int *)&o);", SAFE, "proved"},
      {"", "int i = 1, *p = &i; assert(*(unsigned *)&i == *(char *)&i && *(void **)&p);", SAFE,
       "proved"},
      {"", "union { float f; int i; } u = {0}; assert(u.i == 0);", SAFE, "proved"});
  const char *pun =
      "static struct a { struct a *n; int x; } a;\n"
      "int get(void) { struct b { struct b *n; int x; } *b = (void *)&a; return b->x; }\n";
  write_file("pun.c", pun);
  write_file("zero.c", "int get(void) { return 0; }\n");
  assert_shell("tvla3 check --reference zero.c pun.c", UNKNOWN, "unknown");
}

static void test_what_gcc_accepts(G_GNUC_UNUSED void **state) {
  skip_without_c();
  write_file("a.c", "char *__builtin_strchr(char *, int);\n"
                    "twice(n) { return 2 * n; }\n"
                    "void main() { int *p = malloc(4); *p = later(); if (twice(*p) != 2) *p /= 0;\n"
                    "  free(p); if (!__builtin_strchr(\"ab\", 'b')) free(p); }\n"
                    "later() { return 1; }\n");
  assert_shell("tvla3 check a.c", SAFE, "proved");
  ASSERT_SNIPPETS({"inline int one(void) { return 1; } int add(a, b) char a; { return a + b; }",
                   "assert(add(one(), 2) == 3);", SAFE, "proved"},
                  {"int f(void) { return; } void g(void) { return 1; }",
                   "int *p = 0, n = p; f(); g(); p = n;", SAFE, "proved"},
                  {"", "int n = 1;\nn++;\nsystem(\"clear\");", UNKNOWN, "a.c:11: system"},
                  {"", "assert(__func__[0] == 'm');", SAFE, "proved"},
                  {"",
                   "int n = 1; switch (n) { case 1: int m = 2; n = m; default: } assert(n == 2);",
                   SAFE, "proved"});
  assert_shell("echo '#include <conio.h>'  > a.c && tvla3 check a.c", 2,
               "'conio.h' file not found");
}

static void test_a_wrapper_of_malloc_is_proved(G_GNUC_UNUSED void **state) {
  skip_without_c();
  assert_shell(
      "{ echo '#include <stdlib.h>\nstatic void *take(int n, unsigned size) { "
      "void *p = calloc(n, size); if (!p) abort(); return p; }\n"
      "#define malloc(size) take(1, size)'; cat \"$TOP\"/tests/c/cases/queue.c; } > a.c && "
      "tvla3 check --reference \"$TOP\"/tests/c/cases/queue_tail.c a.c",
      0, "proved");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_the_files_of_a_side_are_linked),
      cmocka_unit_test(test_blocks_of_any_size),
      cmocka_unit_test(test_memory_by_the_byte),
      cmocka_unit_test(test_addresses_that_are_numbers),
      cmocka_unit_test(test_the_lives_of_objects),
      cmocka_unit_test(test_floats_and_characters),
      cmocka_unit_test(test_input_is_a_free_choice),
      cmocka_unit_test(test_lines_and_words_are_free_choices),
      cmocka_unit_test(test_variadic_functions),
      cmocka_unit_test(test_the_rule_on_types),
      cmocka_unit_test(test_what_gcc_accepts),
      cmocka_unit_test(test_a_wrapper_of_malloc_is_proved),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
