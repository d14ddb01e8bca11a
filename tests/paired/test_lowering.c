// The statements that methods lower to.
#include "front/paired/load.h"
#include "ir/liveness.h"
#include "ir/print.h"
#include "support/support.h"

static Program *load(Sources *sources, const char *text) {
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  Program *program = program_load_text(sources, "test.tvp", text, diagnostics);
  g_autoptr(GString) messages = g_string_new(NULL);
  diagnostics_format(diagnostics, false, messages);
  if (!program)
    fail_msg("%s", messages->str);
  return program;
}

static Program *load_members(Sources *sources, const char *members) {
  g_autofree char *text = g_strdup_printf(
      "%%class C { struct Node { Node next; data data; bool mark; } Node first; int count;\n"
      "int g(int a, int b) { return a; } %s }",
      members);
  return load(sources, text);
}

static void assert_method(const Program *program, const Function *method, const char *expected) {
  g_autoptr(GString) text = g_string_new(NULL);
  function_format(program, method, text);
  g_strdelimit(g_strchomp(text->str), "\n", '|');
  assert_string_equal(text->str, expected);
}

static void assert_lowers(const char *method_f, const char *expected) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Program) program = load_members(sources, method_f);
  assert_method(program, class_find_method(program->classes->pdata[0], "f"), expected);
}

static void test_values_go_straight_to_their_target(void **state) {
  (void)state;
  assert_lowers("void f() { Node n = first, m; n = n.next; m = new Node; m.next = n; }",
                "0: n = this.first|1: m = null|2: n = n.next|3: m = new Node|4: m.next = n|"
                "5: return");
  assert_lowers("bool f(Node n) { return n == null; }",
                "0: if (n == null) else 2|1: return true|2: return false");
  assert_lowers("void f(Node n) { n.mark = !n.mark; }",
                "0: $2 = n.mark|1: if ($2 != false) goto 3 else 2|2: n.mark = true goto 4|"
                "3: n.mark = false|4: return");
  assert_lowers("void f() { count++; }",
                "0: $1 = this.count|1: $2 = $1 + 1|2: this.count = $2|3: return");
}

static void test_constants_fold(void **state) {
  (void)state;
  assert_lowers("int f() { if (1 > 2 || !true) return 0; require(true); return -7 / 2 * 3 % 5; }",
                "0: return -4");
  assert_lowers("int f() { return 1 / 0; }", "0: $1 = 1 / 0|1: return $1");
  assert_lowers("int f() { return 9223372036854775807 + 1; }",
                "0: $1 = 9223372036854775807 + 1|1: return $1");
  assert_lowers("void f() { for (;;) {} }", "0: skip goto 0");
  assert_lowers("void f() { free(null); }", "0: return");
  assert_lowers("int f(int change) { return 5 %change; }", "0: $2 = 5 % change|1: return $2");
}

static void test_operands_are_saved_only_from_later_assignments(void **state) {
  (void)state;
  assert_lowers("int f(int x, int y) { return x + ++y; }",
                "0: y = y + 1|1: $3 = x + y|2: return $3");
  assert_lowers("int f(int x) { return x + ++x; }",
                "0: $2 = x|1: x = x + 1|2: $3 = $2 + x|3: return $3");
  assert_lowers("void f(Node n) { n.next = n = null; }",
                "0: $2 = n|1: n = null|2: $2.next = n|3: return");
  assert_lowers("void f(int x) { x = x++; }", "0: $2 = x|1: x = $2 + 1|2: x = $2|3: return");
  assert_lowers("void f(int x) { g(x, x = 1); }", "0: $2 = x|1: x = 1|2: this.g($2, x)|3: return");
  assert_lowers("C(C other) {} void f(C c) { c = new C(c); }",
                "0: $2 = new C|1: $2.C::C(c)|2: c = $2|3: return");
}

static void test_cleanup_is_copied_to_each_exit(void **state) {
  (void)state;
  assert_lowers("int f(int x) { try { return x; } finally { x = 2; } }",
                "0: $2 = x|1: x = 2|2: return $2");
  assert_lowers("synchronized void f() { g(1, 2); }",
                "0: lock(this)|1: this.g(1, 2) catch $1 at 3|2: unlock(this) goto 5|"
                "3: unlock(this)|4: throw $1|5: return");
  assert_lowers("int f() { try { g(1, 2); } catch (E) { return 1; } }",
                "0: this.g(1, 2) goto 4 catch $1 at 1|1: if ($1 == E) else 3|2: return 1|"
                "3: throw $1|4: no value to return");
}

static void test_constructors_run_super_then_initialisers(void **state) {
  (void)state;
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Program) program =
      load(sources, "%class B extends A { int m = 2; B(int m) { super(m); this.m += m; } B() {} }\n"
                    "%class A { int n; A(int k) { n = k; } A() {} }");
  const GPtrArray *constructors = program_find_class(program, "B")->constructors;
  assert_method(program, constructors->pdata[0],
                "0: this.A::A(m)|1: this.m = 2|2: $2 = this.m|3: $3 = $2 + m|4: this.m = $3|"
                "5: return");
  assert_method(program, constructors->pdata[1], "0: this.m = 2|1: return");
}

static void test_a_method_wins_over_a_choice(void **state) {
  (void)state;
  assert_lowers("int choose_int() { return 4; } data f() { choose_int(); return choose_data(); }",
                "0: this.choose_int()|1: $1 = choose_data()|2: return $1");
}

static void test_a_call_that_throws_keeps_its_target_live(void **state) {
  (void)state;
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Program) program = load_members(
      sources, "int f(int x, int y) { y = g(1, 2); try { x = g(y, 2); } catch {} return x; }");
  g_autoptr(Liveness) liveness = liveness_new(class_find_method(program->classes->pdata[0], "f"));
  enum { X = 1, Y = 2 };
  assert_true(liveness_is_live(liveness, 0, X));
  assert_false(liveness_is_live(liveness, 0, Y));
  assert_true(liveness_is_live(liveness, 1, Y));
  assert_false(liveness_is_live(liveness, 2, Y));
}

static void test_a_claim_is_resolved(void **state) {
  (void)state;
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Program) program =
      load(sources, "%class S { struct N { N next; } N first; int size; S(int n) {} S() {}\n"
                    "  void add() {} }\n"
                    "%class D { struct L { L fwd; } L head; }\n"
                    "%class W { D list; int n; W(int a, bool b) {} void put() {} void more() {} }\n"
                    "%subtype W <: S { %field list.head.fwd ~ first %field list.head ~ null\n"
                    "  %field L.fwd ~ S.N.next %method put ~ add %construct W(k + 1, ?) ~ S(k)\n"
                    "  %relation sub.n == super.size }");
  const SubtypeClaim *claim = ((const Claim *)program->claims->pdata[0])->subtype;
  g_autoptr(GString) lines = g_string_new(NULL);
  correspondence_format(claim->declared, "", lines);
  assert_string_equal(
      lines->str, "%field list.head.fwd ~ first\n%field list.head ~ null\n%field L.fwd ~ N.next\n");
  Operation **methods = (Operation **)claim->interface->methods->pdata;
  assert_int_equal(claim->interface->methods->len, 2);
  assert_string_equal(methods[0]->method[SIDE_SUB]->name, "put");
  assert_null(methods[1]->method[SIDE_SUPER]);
  Operation **constructors = (Operation **)claim->interface->constructors->pdata;
  assert_method(program, constructors[0]->constructor->arguments[0], "0: $2 = k + 1|1: return $2");
  assert_null(constructors[0]->constructor->arguments[1]);
  assert_string_equal(constructors[1]->constructor->text, "W(?, ?) ~ S()");
  assert_true(constructors[1]->constructor->assumed);
  assert_method(program, g_array_index(claim->relations, Relation, 0).holds,
                "0: $3 = sub.n|1: $4 = super.size|2: if ($3 == $4) else 4|3: return true|"
                "4: return false");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_values_go_straight_to_their_target),
      cmocka_unit_test(test_constants_fold),
      cmocka_unit_test(test_operands_are_saved_only_from_later_assignments),
      cmocka_unit_test(test_cleanup_is_copied_to_each_exit),
      cmocka_unit_test(test_constructors_run_super_then_initialisers),
      cmocka_unit_test(test_a_method_wins_over_a_choice),
      cmocka_unit_test(test_a_call_that_throws_keeps_its_target_live),
      cmocka_unit_test(test_a_claim_is_resolved),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
