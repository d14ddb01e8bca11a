// --role: each guess about the interface can be replaced, and that changes the claim.
#include "c/cases.h"
#include "cli/scripts.h"

#define PRELUDE                                                                                    \
  "#include <stdlib.h>\n#include <string.h>\n"                                                     \
  "typedef struct n { struct n *next; int v; } N;\n"                                               \
  "typedef struct box { int count; } Box;\n"                                                       \
  "#ifdef NEW\n#define SIDE(old, new) new\n#else\n#define SIDE(old, new) old\n#endif\n"
#define PUSH                                                                                       \
  "N *push(N *h, int v) { N *n = malloc(sizeof *n); *n = (N){h, v}; return n; }\n"                 \
  "int top(N *h) { return h ? h->v : 0; }\n"
#define BOX "Box *make(void) { return calloc(1, sizeof(Box)); }\n"

enum { PASSED, REFUTED, ERROR, UNKNOWN };

typedef struct RoleCase {
  const char *code; // of both sides, which differ by SIDE
  const char *roles;
  int inferred; // the status of `tvla3 test` without the roles
  int status;
  const char *says; // with the roles, and only then
} RoleCase;

static CommandResult *run_with(const char *code, const char *roles) {
  g_autofree char *old = g_strconcat(PRELUDE, code, "\n", NULL);
  g_autofree char *new = g_strconcat("#define NEW\n", old, NULL);
  g_free(scratch_file("old.c", old));
  g_free(scratch_file("new.c", new));
  g_autofree char *script = g_strdup_printf(
      "for role in %s; do set -- \"$@\" --role \"$role\"; done\n"
      "tvla3 test --depth 3 --runs 1 --reference old.c new.c \"$@\" >report 2>&1; status=$?\n"
      "tr -s ' \\n' ' ' <report; exit $status",
      roles);
  return run_shell(script);
}

static void assert_cases(const RoleCase *cases, size_t count) {
  skip_without_c();
  for (size_t i = 0; i < count; i += test_stride()) {
    g_autoptr(CommandResult) inferred = run_with(cases[i].code, "");
    g_autoptr(CommandResult) given = run_with(cases[i].code, cases[i].roles);
    assert_contains(given->out, cases[i].says);
    assert_status(given, cases[i].status);
    assert_lacks(inferred->out, cases[i].says);
    assert_status(inferred, cases[i].inferred);
  }
}

static void roles_of_structs(G_GNUC_UNUSED void **state) {
  static const RoleCase cases[] = {
      {"void init(N *s) { s->next = s; }\nint empty(N *s) { return SIDE(s->next == s, 0); }",
       "n=struct", PASSED, REFUTED, "holds s, a struct n"},
      {BOX "int get(Box *b) { return b ? 1 : 0; }\n" PUSH, "box=handle", UNKNOWN, UNKNOWN,
       "holds b, a pointer to a struct box"},
      {"Box *make(int n) { return calloc(1, sizeof(Box)); }\n"
       "int get(Box *b) { return SIDE(0, b->count); }",
       "box=head", PASSED, REFUTED, "b = NULL"},
      {"N *push(N *h, int v) { N *n = malloc(sizeof *n); *n = (N){h, SIDE(v, 0)}; return n; }",
       "n=shown", PASSED, REFUTED, "the lists are compared"},
  };
  assert_cases(cases, G_N_ELEMENTS(cases));
  expect("cd \"$TOP/tests/c/cases\" && "
         "! tvla3 check --reference list.c list_dummy.c --role Node=hidden | grep 'are compared'",
         0, "");
}

static void roles_of_functions(G_GNUC_UNUSED void **state) {
  static const RoleCase cases[] = {
      {"static int x = SIDE(0, 1);\nvoid begin(void) { x = 5; }\nint get(void) { return x; }",
       "begin=constructor", REFUTED, PASSED, "variables. begin() get()"},
      {"void init(Box *b) { b->count = SIDE(0, 1); }\nvoid open(Box *b) { b->count = 2; }\n"
       "int get(Box *b) { return SIDE(2, b->count); }",
       "open=constructor", REFUTED, REFUTED, "--run 'open(&b); init(&b); get(&b)'"},
      {"void init(Box *b) { b->count = 1; }\nint get(Box *b) { return SIDE(b->count, 1); }",
       "init=method", PASSED, REFUTED, "b = {0}"},
      {BOX "void shut(Box *b) { b->count = SIDE(1, 2); }\nint get(Box *b) { return b->count; }",
       "shut=destructor", REFUTED, PASSED, "shut(b), last"},

  };
  assert_cases(cases, G_N_ELEMENTS(cases));
}

static void roles_of_results(G_GNUC_UNUSED void **state) {
  static const RoleCase cases[] = {
      {"int f(void) { return SIDE(1, 2); }", "f.return=ignored", REFUTED, PASSED, "passed"},
      {PUSH "N *rest(N *h) { return h ? h->next : h; }", "rest.return=assigned", PASSED, PASSED,
       "h = rest(h)"},
      {PUSH "N *bump(N *h) { if (h) h->v = 1; return h; }", "bump.return=compared", PASSED, PASSED,
       "top(h) bump(h)"},
      {PUSH "N *twin(N *h) { return h ? push(0, SIDE(h->v, h->v)) : 0; }", "twin.return=new",
       PASSED, PASSED, "top(h) twin(h)"},
      {"char *f(void) { static char s[2]; return SIDE(strdup(\"\"), s); }", "f.return=borrowed",
       REFUTED, PASSED, "only reads"},
      {"const char *f(void) { return SIDE(strdup(\"\"), \"\"); }", "f.return=owned", PASSED,
       REFUTED, "the client frees"},
  };
  assert_cases(cases, G_N_ELEMENTS(cases));
}

static void roles_of_pointers(G_GNUC_UNUSED void **state) {
  static const RoleCase cases[] = {
      {PUSH "int f(N *h, N *x) { return SIDE(0, h == x); }", "f.x=node", UNKNOWN, REFUTED,
       "refuted"},
      {PUSH "int f(N *h, N *x) { return SIDE(0, h && h == x); }", "f.x=structure", UNKNOWN, REFUTED,
       "f(h, h2)"},
      {BOX "int f(Box *a, Box *b) { return SIDE(0, a == b); }", "f.b=distinct", REFUTED, PASSED,
       "passed"},
      {BOX "int f(Box *a, Box *b) { a->count = 1; return SIDE(0, a == b); }", "f.b=aliased", PASSED,
       REFUTED, "f(a, a)"},
      {BOX "void f(Box *a, Box *b) { a->count = b->count; }", "f.b=consumed", PASSED, PASSED,
       "a2 = make()"},
      {"void f(int *p) { SIDE(, *p = *p); }\n", "f.p=inout f.p=nullable", PASSED, REFUTED,
       "f(NULL)"},
      {"void f(int *p) { if (SIDE(p, 1)) *p = 1; }", "f.p=nonnull", REFUTED, PASSED, "passed"},
      {"void f(int *p, int i) { p[i & 0] = SIDE(1, 2); }", "f.p=out", UNKNOWN, REFUTED, "p = 2"},
  };
  assert_cases(cases, G_N_ELEMENTS(cases));
}

static void roles_of_strings_and_callbacks(G_GNUC_UNUSED void **state) {
  static const char keeps[] = "static const char *last = \"\";\n"
                              "void put(const char *s) { SIDE(, last = s); }\n"
                              "int get(void) { return SIDE(0, *last & 0); }";
  static const RoleCase cases[] = {
      {keeps, "put.s=kept", REFUTED, PASSED, "lasts for ever"},
      {"void put(char *s) { SIDE(, free(s)); }", "put.s=given", REFUTED, PASSED, "gives away"},
      {"void f(char *to, int k) { if (k > 0) to[k - 1] = 0; }", "f.k=size", PASSED, PASSED,
       "a buffer of the given size"},
      {"int f(void *a, void *b, int (*g)(void *, void *)) { return g(a, b) SIDE(> 0, == 1); }",
       "f.g=comparator", UNKNOWN, REFUTED, "g is a comparator"},
      {"int f(void *a, void *b, int (*cmp)(void *, void *)) { return !cmp(a, b); }",
       "f.cmp=equality", PASSED, PASSED, "cmp is an equality"},
      {"int f(int a, int (*g)(int)) { return SIDE(g(a), 0); }", "f.g=predicate", UNKNOWN, REFUTED,
       "g is a predicate"},
      {"void f(void *a, void *b, void (*g)(void *)) { SIDE(g(a); g(b), g(b); g(a)); }",
       "f.g=destructor", REFUTED, PASSED, "g is a destructor"},
  };
  assert_cases(cases, G_N_ELEMENTS(cases));
}

static void a_role_that_does_not_fit_is_an_error(G_GNUC_UNUSED void **state) {
  skip_without_c();
  static const char *const cases[][2] = {
      {"get", "--role takes NAME=ROLE"},
      {"=head", "--role takes NAME=ROLE"},
      {"get.return=node", "must be one of: assigned, new, ignored, compared, owned, borrowed"},
      {"got=destructor", "no function of that name"},
      {"get.c=nullable", "no parameter of that name"},
      {"bag=head", "no struct of that name"},
      {"box=struct", "box=struct does not apply"},
      {"get.i=nullable", "old.c:11:5: error: --role get.i=nullable does not apply"},
      {"get.return=assigned", "leave no such choice"},
      {"get.b=nullable get.b=nonnull", "contradicts"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(CommandResult) result =
        run_with(BOX "int get(Box *b, int i) { return i; }", cases[i][0]);
    assert_contains(result->out, cases[i][1]);
    assert_status(result, ERROR);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(roles_of_structs),
      cmocka_unit_test(roles_of_functions),
      cmocka_unit_test(roles_of_results),
      cmocka_unit_test(roles_of_pointers),
      cmocka_unit_test(roles_of_strings_and_callbacks),
      cmocka_unit_test(a_role_that_does_not_fit_is_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
