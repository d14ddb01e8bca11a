// Arrays in paired files: what they mean, and that no prover claims more than it knows of them.
#include "apps/preserve/outcome.h"
#include "decide/decide.h"
#include "front/paired/load.h"
#include "prove/claims.h"
#include "run/machine.h"

// ---- Meaning

// Runs the body as `int f()`. `tick()` counts its calls, and `boom()` throws.
static CallEnd run_body(const char *body) {
  g_autofree char *text =
      g_strdup_printf("%%class C { struct Node { int length; int[] row; } int ticks; int[] held;\n"
                      "int tick() { return ++ticks; } int boom() { throw Boom; }\n"
                      "private int [ ] twice(int[] a) { a[0] *= 2; return a; }\n"
                      "int swap() { held = new int[1]; return 7; }\n"
                      "int f() { %s } }",
                      body);
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autoptr(Program) program = program_load_text(sources, "t", text, diagnostics);
  if (!program)
    fail_msg("this does not load: %s", body);
  const Record *class = program_find_class(program, "C");
  g_autoptr(Heap) heap = heap_new();
  g_autoptr(Machine) machine = machine_new();
  const Value object = heap_allocate(heap, class);
  return machine_call(machine, heap, class_find_method(class, "f"), object, NULL, 10000);
}

static void test_values_are_those_of_java(G_GNUC_UNUSED void **state) {
  static const struct {
    const char *body;
    Value value;
  } cases[] = {
      {"return new int[0].length + new bool[2].length;", 2},
      {"return (new int[3])[2];", 0},
      {"return !(new bool[1])[0] && (new data[1])[0] == null && (new C[1])[0] == null ? 1 : 0;", 1},
      {"int[] a = new int[1], b = a, c = new int[1]; b[0] = 5; return a == b && a != c ? a[0] : 0;",
       5},
      {"int[] a; return a == null && held == null ? 1 : 0;", 1},
      {"int[] a = new int[1]; a[0] = 20; a[0] += 3; a[0] -= 1; a[0] *= 3; a[0] /= 2; a[0] %= 7;"
       "return a[0];",
       5},
      {"int[] a = new int[1]; return 100 * a[0]++ + 10 * ++a[0] + a[0]--;", 22},
      {"int[] a = new int[3]; int i = 1; a[i] = i = 2; return 10 * a[1] + a[2];", 20},
      {"int[] a = new int[3]; int i; a[i++] = i++; a[i] += i--; return 10 * a[0] + a[2];", 12},
      {"int[] a = new int[2], b = new int[2], c = a; a[0] = 4; return a[(a = b)[0]] + c[0];", 8},
      {"int[] a = new int[1], b = a; a[0] = (a = new int[5]).length; return 10 * b[0] + a[0];", 50},
      {"int[] a = held = new int[1]; held[0] = swap(); return 10 * a[0] + held[0];", 70},
      {"int[] a = new int[1]; a[0] = 1; a[0] += a[0] = 5; return a[0];", 6},
      {"int[] a = new int[3]; a[tick()] += tick(); return 10 * a[1] + ticks;", 22},
      {"int[] a = new int[2]; a[1] = 9; int i = 1; i = a[i]; return i;", 9},
      {"int[] a = new int[2]; a = new int[a.length + 1]; return a.length;", 3},
      {"bool[] a = new bool[2]; int i; a[i] = ++i > 0; return a[0] && !a[1] ? 1 : 0;", 1},
      {"int[] a = new int[1]; a[0] = 3; return twice(twice(a))[0];", 12},
      {"Node[] n = new Node[2]; n[1] = new Node; n[1].row = new int[3]; n[1].length = 4;"
       "n[1].row[2] = 5; return 100 * n[1].length + 10 * n[1].row.length + n[1].row[2];",
       435},
      {"C[] c = new C[1]; c[0] = this; synchronized (c) { c[0].tick(); } return ticks;", 1},
      {"int[] a; try { a[-1] = boom(); } catch (Boom) { return 1; } return 0;", 1},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const CallEnd end = run_body(cases[i].body);
    if (end.status != STATUS_RETURNED || end.value != cases[i].value)
      fail_msg("status %d, value %d: %s", end.status, (int)end.value, cases[i].body);
  }
}

static void test_faults(G_GNUC_UNUSED void **state) {
  static const struct {
    const char *body;
    Fault fault;
  } cases[] = {
      {"return held.length;", FAULT_NULL},
      {"return held[-1];", FAULT_NULL},
      {"return (new int[0])[0];", FAULT_BOUNDS},
      {"int[] a = new int[2]; a[-1] = 0; return 0;", FAULT_BOUNDS},
      {"int[] a = new int[2]; try { a[2] += boom(); } catch {} return 0;", FAULT_BOUNDS},
      {"return new int[-1].length;", FAULT_NEGATIVE_LENGTH},
      {"try { held = new int[-tick()]; } catch {} return 0;", FAULT_NEGATIVE_LENGTH},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const CallEnd end = run_body(cases[i].body);
    if (end.status != STATUS_FAULTED || end.fault != cases[i].fault)
      fail_msg("status %d, %s: %s", end.status, fault_describe(end.fault), cases[i].body);
  }
  assert_int_equal(run_body("return new int[9000000000000000000].length;").status, STATUS_LIMIT);
}

// ---- Where an array may not stand

static void test_refusals(G_GNUC_UNUSED void **state) {
  static const char *const cases[][2] = {
      {"%class C { int[] f() { return null; } }", "1:12: error: a public method cannot take or"},
      {"%class C { void f(data[] a) {} }", "make 'f' private or protected"},
      {"%class C { C(int[] a) {} }", "a public constructor cannot take an array"},
      {"%class B {} %class C extends B { B[] b = new C[1]; }", "must have the very same type"},
      {"%class C { int[] a; } %subtype C <: C { %field a ~ a }", "'a' is an array"},
      {"%class C { int[] a; int n; } %subtype C <: C { %field a.length ~ n }", "a %relation can"},
      {"%class C { struct N { int[] a; } } %subtype C <: C { %field N.a ~ N.a }", "is an array"},
      {"%class C { int[] a; } %subtype C <: C { %invariant E(v) sub.a(v) }", "of type int[]"},
      {"%class C { int[] a; } %subtype C <: C { %relation sub.a == new int[1] }", "can only read"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    assert_null(program_load_text(sources, "t", cases[i][0], diagnostics));
    g_autoptr(GString) messages = g_string_new(NULL);
    diagnostics_format(diagnostics, false, messages);
    assert_contains(messages->str, cases[i][1]);
  }
}

// ---- Provers

// B is A after one change.
typedef struct ArrayEdit {
  const char *class;
  const char *from;
  const char *to;
  const char *lines;
} ArrayEdit;

#define INTS                                                                                       \
  "int[] a = new int[3], b = new int[3]; int i, j = 1, calls;\n"                                   \
  "void set(int x) { int[] c = a; int k = i, l = j; c[k] = x; c[l] = 2; }\n"                       \
  "void meet() { j = i; } int get() { return a[0]; } int room() { return a.length; }\n"            \
  "void step() { if (calls < 5) calls += 2; } int steps() { return calls; }\n"

#define TABLE                                                                                      \
  "struct N { bool m; } N last; N[] all = new N[1];\n"                                             \
  "void add() { N n = new N; all[0] = n; last = n; }\n"                                            \
  "void mark() { if (last != null) last.m = true; }\n"                                             \
  "bool marked() { return all[0] != null && all[0].m; }\n"

// No search stands between the provers and their verdict. The search is asked apart.
static void expect(const ArrayEdit *edit, Verdict by_provers, Verdict by_search) {
  g_auto(GStrv) halves = g_strsplit(edit->class, edit->from, 2);
  assert_non_null(halves[1]);
  g_autofree char *text =
      g_strdup_printf("%%class A {\n%s}\n%%class B {\n%s%s%s}\n%%subtype B <: A { %s }\n",
                      edit->class, halves[0], edit->to, halves[1], edit->lines ? edit->lines : "");
  g_autoptr(Loaded) loaded = loaded_new(text);
  assert_non_null(loaded);
  const DecideOptions proving = {.searches = SEARCHES_NONE,
                                 .provers = PROVERS_ALL,
                                 .prover = {.max_effort = 20000},
                                 .may_be_vacuous = true};
  const DecideOptions searching = {.searches = SEARCHES_QUICK, .provers = PROVERS_NONE};
  g_autoptr(Outcome) proof = decide(loaded->program, loaded->problem->claim, &proving);
  g_autoptr(Outcome) tests = decide(loaded->program, loaded->problem->claim, &searching);
  if (proof->verdict != by_provers || tests->verdict != by_search)
    fail_msg("%s and %s:\n%s", verdict_name(proof->verdict), verdict_name(tests->verdict), text);
}

static void test_the_same_code_is_proved(G_GNUC_UNUSED void **state) {
  static const ArrayEdit edits[] = {
      {INTS, "int k = i, l = j;", "int l = j, k = i;", NULL},
      {INTS, "calls += 2", "calls = calls + 1 + 1", NULL},
      {TABLE, "N last; N[] all = new N[1];", "N[] all = new N[1]; N last;", NULL},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(edits); i++)
    expect(&edits[i], VERDICT_PROVED, VERDICT_PASSED);
}

static void test_no_false_claim_is_proved(G_GNUC_UNUSED void **state) {
  static const ArrayEdit edits[] = {
      {INTS, "a = new int[3]", "a = new int[4]", NULL},
      {INTS, "return a[0]", "return a[1]", NULL},
      {INTS, "return a[0]", "return b[0]", NULL},
      {INTS, "c[k] = x; c[l] = 2;", "c[l] = 2; c[k] = x;", NULL},
      {INTS, "c[l] = 2;", "", NULL},
      {INTS, "return a.length", "return a.length + 1", NULL},
      {INTS, "j = i;", "j = i; a = b;", NULL},
      {INTS, "j = i;", "j = i; a = null;", NULL},
      {INTS, "j = i;", "j = 3;", NULL},
      {INTS, "calls += 2", "calls += b[3] * 0 + 2", NULL},
      {INTS, "{ return calls; }", "{ b = new int[3 - calls]; return calls; }", NULL},
      {INTS, "calls;", "calls; ", "%relation sub.a[0] == super.a[1]"},
      {INTS, "calls;", "calls; ", "%relation sub.a.length == 2"},
      {INTS, "calls;", "calls; ", "%relation sub.a[3] == sub.a[3]"},
      {INTS, "int get()", "void spoil() { i = a[3]; } int get()", NULL},
      {TABLE, "last.m = true;", "last.m = false;", NULL},
      {TABLE, "last = n;", "last = new N;", NULL},
      {TABLE, "last.m = true;", "{ last = new N; last.m = true; }", NULL},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(edits); i++)
    expect(&edits[i], VERDICT_UNKNOWN, VERDICT_REFUTED);
}

static void test_a_true_claim_about_an_array_is_unknown(G_GNUC_UNUSED void **state) {
  static const ArrayEdit edits[] = {
      {INTS, "return a.length", "return 3", NULL},
      {INTS, "calls;", "calls; ", "%relation sub.a[0] == super.a[0] && sub.b.length == 3"},
      {TABLE, "N last;", "N last; ", "%relation sub.all[0] == null || sub.all[0].m == sub.last.m"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(edits); i++)
    expect(&edits[i], VERDICT_UNKNOWN, VERDICT_PASSED);
}

// ---- %preserve

// The driver's array is unaffected, and the one that the classes create is affected.
static void expect_of_change(const char *before, const char *after, const char *use,
                             Verdict verdict) {
  g_autofree char *text =
      g_strdup_printf("%%class Base { int[] a; }\n"
                      "%%class Old extends Base { void act(Base b) { %s } }\n"
                      "%%class New extends Base { void act(Base b) { %s } }\n"
                      "%%class Main extends Base {\n"
                      "  void run() { a = new int[2]; Old o = new Old(); o.act(this); %s } }\n"
                      "%%preserve Main.run { %%change Old => New }",
                      before, after, use);
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autoptr(Program) program = program_load_text(sources, "t", text, diagnostics);
  assert_non_null(program);
  g_autoptr(Revision) revision =
      revision_new(program, ((const Claim *)program->claims->pdata[0])->preserve);
  g_autoptr(PreserveOutcome) outcome = preserve_decide(revision, &(DecideOptions){0});
  if (outcome->verdict != verdict)
    fail_msg("%s:\n%s", verdict_name(outcome->verdict), text);
}

static void test_elements_and_lengths_cross_the_boundary(G_GNUC_UNUSED void **state) {
  expect_of_change("b.a[0] = 1;", "b.a[1 - 1] = 1;", "", VERDICT_PROVED);
  expect_of_change("b.a[0] = 1;", "b.a[0] = 2;", "", VERDICT_REFUTED);
  expect_of_change("b.a[0] = 1;", "b.a[1] = 1;", "", VERDICT_REFUTED);
  expect_of_change("b.a = new int[1];", "b.a = new int[2];", "int n = a[0];", VERDICT_PROVED);
  expect_of_change("b.a = new int[1];", "b.a = new int[2];", "int n = a.length;", VERDICT_REFUTED);
  expect_of_change("int[] c = b.a = new int[1];", "int[] c = b.a = new int[1]; c[0] = 1;",
                   "int n = a[0];", VERDICT_REFUTED);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_values_are_those_of_java),
      cmocka_unit_test(test_faults),
      cmocka_unit_test(test_refusals),
      cmocka_unit_test(test_the_same_code_is_proved),
      cmocka_unit_test(test_no_false_claim_is_proved),
      cmocka_unit_test(test_a_true_claim_about_an_array_is_unknown),
      cmocka_unit_test(test_elements_and_lengths_cross_the_boundary),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
