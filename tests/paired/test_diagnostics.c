// What the reader of paired files says about bad input, and that no input brings it down.
#include "front/paired/load.h"
#include "support/support.h"

static char *messages_for(const char *text) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autoptr(Program) program = program_load_text(sources, "t", text, diagnostics);
  assert_true((program == NULL) == (diagnostics_error_count(diagnostics) > 0));
  GString *messages = g_string_new(NULL);
  diagnostics_format(diagnostics, false, messages);
  return g_string_free(messages, false);
}

typedef struct Flaw {
  const char *text;
  const char *message;
} Flaw;

// Each text replaces the "@" of the frame.
static void expect_flaws(const char *frame, const Flaw *flaws, size_t count) {
  g_auto(GStrv) halves = g_strsplit(frame, "@", 2);
  for (size_t i = 0; i < count; i++) {
    g_autofree char *text = g_strjoinv(flaws[i].text, halves);
    g_autofree char *messages = messages_for(text);
    assert_contains(messages, flaws[i].message);
  }
}

static void test_flaws_in_statements(void **state) {
  (void)state;
  static const Flaw flaws[] = {
      {"frist = null;", "t:2:1: error: unknown name 'frist'; did you mean 'first'?"},
      {"first.nxt = null;", "2:7: error: Node has no field 'nxt'; did you mean 'next'?"},
      {"Nod n;", "unknown type 'Nod'; did you mean 'Node'?"},
      {"boolean b;", "did you mean 'bool'?"},
      {"first = null\nfirst = null;", "2:13: error: expected ';' after 'null'"},
      {"first = ;", "expected an expression before ';'"},
      {"first->next = null;", "fields are reached with '.'"},
      {"throw new Empty();", "an exception is just a name"},
      {"throw \u201CEmpty\u201D;", "is a curly quote; type \" instead"},
      {"int k = 1 \u2212 2;", "type - instead"},
      {"int k = 010;", "without leading zeros"},
      {"int k = 9223372036854775808;", "does not fit in 64 bits"},
      {"int[][] k;", "2:6: error: there are no arrays of arrays"},
      {"int[] k = new int[2][3];", "2:21: error: there are no arrays of arrays"},
      {"int[] k = new int[2][];", "there are no arrays of arrays"},
      {"int k[];", "2:6: error: the brackets belong to the type"},
      {"int k[3];", "the brackets belong to the type"},
      {"int[] k = {1, 2};", "2:11: error: an array has no list of initial values"},
      {"int[] k = new int[] {1, 2};", "an array has no list of initial values"},
      {"int[] k; k[0 = 1;", "expected ']' before ';'"},
      {"void[] k;", "only a method can be void"},
      {"Nod[] k;", "unknown type 'Nod'; did you mean 'Node'?"},
      {"int[] k = new int[d];", "expected int, found data"},
      {"int[] k = new bool[1];", "expected int[], found bool[]"},
      {"int[] k; k[true] = 1;", "expected int, found bool"},
      {"int[] k; k[0] = d;", "expected int, found data"},
      {"data[] k; k[0]++;", "data can only be copied and compared"},
      {"first[0] = null;", "2:6: error: Node is not an array"},
      {"d = null[0];", "null is not an array"},
      {"int[] k; k.length = 1;", "2:12: error: the length of an array cannot change"},
      {"int[] k; k.length++;", "the length of an array cannot change"},
      {"int[] k; k.element = 1;", "an array has no field 'element', only 'length'"},
      {"int[] k; k.length();", "int[] has no methods, only elements and 'length'"},
      {"int[] k; free(k);", "free takes a struct, not int[]"},
      {"int[] k; if (k < k) {}", "int[] has no order"},
      {"int[] k; bool[] b; if (k == b) {}", "cannot compare int[] with bool[]"},
      {"int[] k; k[0];", "warning: this value is not used"},
      {"if (first) {}", "expected bool, found Node; compare it with null"},
      {"if (first = null) {}", "did you mean '=='?"},
      {"d = d + 1;", "data can only be copied and compared"},
      {"if (first < first) {}", "Node has no order"},
      {"if (first == d) {}", "cannot compare Node with data"},
      {"first = true ? first : 1;", "different types, Node and int"},
      {"int k = null;", "expected int, found null"},
      {"int d;", "variable 'd' is already declared"},
      {"{ int k; } k = 1;", "unknown name 'k'"},
      {"Node first = first.next;", "used in its own initialiser"},
      {"1 = 2;", "only a variable, a field or an element can be assigned"},
      {"f();", "'f' takes 1 argument, not 0"},
      {"d = f(d);", "'f' returns no value"},
      {"return 1;", "'f' returns no value"},
      {"break;", "'break' is outside any loop"},
      {"free(this);", "free takes a struct, not C"},
      {"synchronized (d) {}", "takes an object or a struct"},
      {"first = new Node();", "a struct has no constructor"},
      {"C c = new C;", "write 'new C()'"},
      {"super.f(d);", "C extends no class"},
      {"super();", "must be the first statement of a constructor"},
      {"return; first = null;", "2:9: warning: unreachable code"},
      {"first == null;", "warning: this value is not used; did you mean '='?"},
      {"try {} catch {} catch (E) {}", "an earlier 'catch' takes"},
      {"for (Node n : first) {}", "2:13: error: there is no for-each loop"},
      {"switch (1) { case 0: break; }", "2:1: error: there is no 'switch'"},
      {"try {} catch (Exception e) {}", "write 'catch (Empty)'"},
      {"assert first != null;", "needs parentheses"},
      {"outer: while (true) {}", "there are no labels"},
      {"while (true) break outer;", "there are no labels"},
      {"first = (Node) first;", "there are no casts"},
      {"if (first instanceof Node) {}", "there is no 'instanceof'"},
      {"first = new List<>();", "there are no generics"},
      {"List<Node> all;", "there are no generics"},
      {"final int k = 1;", "no such modifier"},
      {"int k = 1 << 2;", "there are no shifts"},
      {"if (true) {} elseif (true) {}", "write 'else if'"},
      {"if (true and true) {}", "the logical operators are"},
      {"if (d === d) {}", "the comparisons are"},
      {"if (1) {}", "compare it with 0"},
      {"long k;", "the only type of numbers is 'int'"},
      {"System.out.println(d);", "there is no library"},
      {"d.equals(d);", "data has no methods; compare it with operators"},
      {"first();", "that is a field"},
      {"if (true) { void g() {}", "2:19: error: a method or constructor cannot stand in a method"},
      {"} } void g() {", "is there a '}' too many above?"},
      {"while (first != null); {}", "2:22: warning: this ';' is the whole body of the loop"},
      {"for (;;); {}", "this ';' is the whole body of the loop"},
      {"d = d;", "warning: 'd' is assigned to itself"},
      {"try { throw Empty; } catch (Emtpy) {}", "nothing throws 'Emtpy'; did you mean 'Empty'?"},
      {"try { f(d); } catch (Exception) {}", "a 'catch' without a name takes every exception"},
  };
  expect_flaws("%class C { struct Node { Node next; } Node first; void f(data d) {\n@\n} }", flaws,
               G_N_ELEMENTS(flaws));
}

static void test_flaws_in_classes(void **state) {
  (void)state;
  static const Flaw flaws[] = {
      {"%class A {}", "class 'A' is already declared"},
      {"%clas B {}", "unknown keyword '%clas'; did you mean '%class'?"},
      {"%class B { void f() {}\n%class C {}", "expected '}' before '%class'"},
      {"%class B extends C {} %class C extends B {}", "would extend itself"},
      {"%class B { public void f() {} }", "leave out 'public'"},
      {"%class B { public B() {} }", "leave out 'public'"},
      {"public class B {}", "2:1: error: a class starts with '%class'"},
      {"import java.util.List;", "there are no packages"},
      {"%class B implements A {}", "there are no interfaces"},
      {"%class B { enum E { X } }", "there is no 'enum'"},
      {"%class B { static void f() {} }", "there is no 'static'"},
      {"%class B { @Override void f() {} }", "leave out '@Override'"},
      {"%class B { void f() throws E {} }", "leave out 'throws'"},
      {"%class B { void f(int a, b) {} }", "each parameter needs a type and a name"},
      {"%class B { B() { this(1); } }", "a constructor cannot call another"},
      {"%class B { int n; n = 0; }", "a statement must stand in a method"},
      {"%class B { private struct S {} }", "a struct takes no modifier"},
      {"%class B { struct S { S *next; } }", "without '*'"},
      {"%class B { int f() { if (true) return 1; } }", "2:42: warning: 'f' may get here without"},
      {"%class B { private int n; }", "a field takes no modifier"},
      {"%class B { f() {} }", "'f' needs a result type"},
      {"%class B { void f() {} void f(int k) {} }", "not overloaded"},
      {"%class B { B(int k) {} B(bool b) {} }", "must differ in their number"},
      {"%class B { void require() {} }", "built-in statement"},
      {"%class B { struct S { int n = 1; } }", "takes no initialiser"},
      {"%class B { Node n; }", "struct Node is visible only in A and its subclasses"},
      {"%class B { int f(A a) { return a.n; } }", "field 'n' is visible only in A"},
      {"%class B { void f(A a) { a.p(); } }", "method 'p' is private in A"},
      {"%class B extends A { int f() { return 0; } }", "must keep the inherited signature"},
      {"%class B extends A { private void f() {} }", "cannot be less visible"},
      {"%class B extends A { struct Node { int next; } }", "field 'next' is already declared"},
      {"%class B extends A { int n; }", "warning: this field hides A's 'n'"},
      {"%class B { B(int k) {} } %class C extends B {}", "B has no constructor with 0 parameters"},
      {"%class B { B(int k) {} } %class C extends B { int m; C() { super(m); } }",
       "cannot use the object being built"},
      {"%preserve A.g { %change A => A }", "A has no method 'g'"},
      {"%preserve A.f { %affected A }", "needs a line such as '%change"},
      {"%class B {} %preserve A.f { %change A => B }", "B has no public method to replace"},
      {"%class B { void f() { choose_bool(); } } %class C { void f() { new B(); } } %subtype C <: "
       "A",
       "must be deterministic"},
      {"%class B {} %subtype B <: A", "B has no public method to replace A's 'f'"},
      {"%class B { void f(int k) {} } %subtype B <: A", "have different signatures"},
      {"%class B extends A { void g(Node n) {} } %subtype B <: A { %invariant 1 }",
       "needs %field lines"},
      {"%class B extends A { B(A a) {} } %subtype B <: A", "only int, bool and data"},
  };
  expect_flaws("%class A { struct Node { Node next; } int n; void f() {} private void p() {} }\n@",
               flaws, G_N_ELEMENTS(flaws));
}

static void test_flaws_in_subtype_claims(void **state) {
  (void)state;
  static const Flaw flaws[] = {
      {"%field haed ~ first", "did you mean 'head'?"},
      {"%field first ~ head", "the subtype's side comes before the '~'"},
      {"%field n ~ first", "'n' has type int, but 'first' has type N"},
      {"%field head ~ first %field tail ~ first", "'first' already has a partner"},
      {"%field L.next ~ N.next %field L.back ~ N.next", "'next' already has a partner"},
      {"%field head ~ first %field M.next ~ N.next", "with both L and M"},
      {"%field head ~ N.next", "only be paired with a field of a struct"},
      {"%field n ~ null", "only a sentinel node"},
      {"%field null ~ null", "only a sentinel node"},
      {"%field held ~ first", "pair a path through it"},
      {"%field n.next ~ first", "int has no fields"},
      {"%field head.next.next.next.next.next.next.next.next ~ first", "at most 8 fields"},
      {"%field L.next ~ N.next", "warning: this line says nothing"},
      {"%feild head ~ first", "did you mean '%field'?"},
      {"%method put ~ add", "S has no method 'add'"},
      {"%construct S() ~ D()", "expected D here"},
      {"%construct D(1) ~ S()", "D has no constructor with 1 parameter"},
      {"%relation sub.n", "expected bool, found int"},
      {"%relation sub.n++ == 0", "a claim can only read"},
      {"%invariant A(v) !next(v, v)", "write 'super.N.next' or 'sub.L.next'"},
      {"%invariant E(v) S.frist(v)", "did you mean 'S.first'?"},
      {"%invariant E(v) value(v)", "write eq[value](v, w)"},
      {"%invariant E(v, w) le[back](v, w)", "take a struct's data field"},
      {"%invariant D.n()", "use %relation"},
      {"%invariant", "expected a formula"},
      {"%brand b(v) = E(w) head(w)", "must say something about 'v'"},
      {"%brand b(v) = head(v) %brand b(v) = tail(v)", "brand 'b' is already declared"},
  };
  expect_flaws("%class S { struct N { N next; data value; } N first; }\n"
               "%class D { struct L { L next, back; } struct M { M next; } L head, tail; int n;\n"
               "  S held; void put() {} }\n"
               "%subtype D <: S { @ }",
               flaws, G_N_ELEMENTS(flaws));
}

static void test_flaws_in_rules(void **state) {
  (void)state;
  static const Flaw flaws[] = {
      {"%before {}", "a rule has only one %before"},
      {"%statement A", "'A' already means something else"},
      {"%statement B reads r!", "'!' belongs only after 'assigns'"},
      {"%expression e", "2:13: error: an abstract expression has a type and a name"},
      {"%statement B writes f", "2:14: error: after its name, an element takes lists"},
      {"%statement B assigns f g", "2:24: error: after its name, an element takes lists"},
      {"%assume throws(A) -> v > 0", "'implies(a, b)'"},
      {"data d;", "expected int or bool"},
      {"int w = 1;", "starts with any value"},
      {"%assume disjoint(frame, fram)", "did you mean 'frame'?"},
      {"%assume !disjoint(frame, v)", "cannot be negated"},
      {"%assume implies(disjoint(frame, v), normal(A))", "cannot be negated"},
      {"%assume !thorws(A)", "did you mean 'throws'?"},
      {"%assume exclusive(A, A)", "did you mean abrupt(A)?"},
      {"%assume after(A, v) == old(v)", "old(...) is for loops"},
      {"%assume v", "expected bool, found int"},
      {"%assume v++ > 0", "can only read"},
      {"%invariant before.v == 0", "only a %couple line has dots"},
      {"void m(int frame) {}", "also declare 'int frame;'"},
      {"void m(bool v) {}", "must have the same type"},
      {"void m() { this.m(); }", "no objects, arrays, locks or choices"},
      {"int m() { return new int[1][0] + 1; }", "no arrays of arrays"},
      {"int m() { return (new int[1])[0]; }", "no objects, arrays, locks or choices"},
      {"void m() { int[] a; }", "expected int or bool"},
      {"int m() { return A; }", "'A' returns no value"},
      {"%statement B", "warning: 'B' occurs in neither program"},
  };
  expect_flaws("%refactoring R { int v; %statement A assigns frame\n@\n%before { A; } %after {} }",
               flaws, G_N_ELEMENTS(flaws));
}

static void test_one_run_reports_several_errors(void **state) {
  (void)state;
  g_autofree char *syntax = messages_for("%class C {\nint 1;\nvoid f() {\nx = = 1;\ng(;\n} }");
  assert_contains(syntax, "t:2:5: error");
  assert_contains(syntax, "t:4:5: error");
  assert_contains(syntax, "t:5:3: error");
  g_autofree char *types =
      messages_for("%class C { void f() {\nx = 1;\ny = 2; } }\n%subtype C <: D");
  assert_contains(types, "t:2:1: error");
  assert_contains(types, "t:3:1: error");
  assert_contains(types, "t:4:15: error");
}

static void test_words_that_are_not_reserved(void **state) {
  (void)state;
  g_autofree char *messages = messages_for(
      "%class A { struct E { E free; data data; bool ready; } E TC; int field, reads;\n"
      "  int assigns() { free(TC.free); return reads %field; } }\n"
      "%subtype A <: A { %invariant A(v) A.ready(v) -> ready(v) }");
  assert_string_equal(messages, "");
}

static void test_sound_code_draws_no_warning(void **state) {
  (void)state;
  g_autofree char *messages = messages_for(
      "%class A { int n; int f(int n) { this.n = n; for (; n > 0; n--); while (n < 0) {} {}\n"
      "  try { return new B().g(); } catch (Late) { while (true) {} } } }\n"
      "%class B { int g() { throw Late; } }\n"
      "%refactoring R { %statement S int m() { S; } %before { try { m(); } catch (E) {} }\n"
      "  %after {} }");
  assert_string_equal(messages, "");
}

static void expect_repeated(const char *open, const char *middle, const char *close, size_t times,
                            const char *message) {
  g_autoptr(GString) text = g_string_new("%class C { int n; void g() {} void f() { ");
  for (size_t i = 0; i <= 2 * times; i++)
    g_string_append(text, i < times ? open : i == times ? middle : close);
  g_autofree char *messages = messages_for(g_string_append(text, "; } }")->str);
  if (message)
    assert_contains(messages, message);
  else
    assert_string_equal(messages, "");
}

static void test_limits(void **state) {
  (void)state;
  expect_repeated("if (n == 1) n++; else ", "n--", "", 900, NULL);
  expect_repeated("n += ", "1", "", 900, NULL);
  expect_repeated("", "n = 1", " + 1", 5000, "nested more than 1000 levels");
  expect_repeated("(", "n", ")", 20000, "nested more than 1000 levels");
  expect_repeated("{", "", "}", 2000, "nested more than 1000 levels");
  expect_repeated("try { g(); } finally { ", "", "}", 60, "makes the code too large");
  expect_repeated("{ int k; } ", "", "", 1100, "too many variables");
}

// Cuts, doubles and swaps the words of a valid file at random.
static void test_damaged_files_are_survived(void **state) {
  (void)state;
  g_auto(GStrv) words = g_strsplit(
      "%class A { struct N { N next , back ; data v ; } N first ; int n = 1 ; A ( int k ) { n = k "
      "; "
      "} synchronized data f ( data d ) { for ( N p = first ; p != null ; p = p . next ) try { if "
      "( "
      "p . v < d && ! ( n ++ > 0 ) ) return n == 0 ? d : null ; else continue ; } catch ( E ) { "
      "break ; } finally { free ( p ) ; } throw E ; } } \n %class B extends A { B ( ) { super ( 2 "
      ") "
      "; } void g ( ) { super . f ( first . v ) ; new A ( n ) ; } } \n %subtype B <: A { %field "
      "first ~ first %field N . next ~ N . next %construct B ( ) ~ A ( k ) %relation sub . n == "
      "super . n %brand b ( v ) = first ( v ) } \n %preserve B . g { %change B => A } \n "
      "%refactoring R { int v ; %statement S assigns v ! , s %expression bool e reads s %assume "
      "implies ( e , after ( S , v ) == 1 ) , disjoint ( s , v ) %couple before . v == old ( v ) "
      "int m ( int v ) { S ; return v ; } %before { while ( e ) v = m ( v ) ; } %after { } }",
      " ", 0);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int count = (int)g_strv_length(words);
  for (size_t round = 0; round < 3000; round++) {
    g_autoptr(GString) text = g_string_new(NULL);
    int damaged = g_rand_int_range(random, 0, count), cut = g_rand_int_range(random, 0, 3);
    for (int i = 0; i < count; i++) {
      if (i == damaged && g_rand_int_range(random, 0, 4) > 0)
        g_string_append_printf(text, "%s ", words[g_rand_int_range(random, 0, count)]);
      if (i < damaged || i >= damaged + cut)
        g_string_append_printf(text, "%s ", words[i]);
    }
    g_autofree char *messages = messages_for(text->str);
    assert_true(*messages == '\0' || g_str_has_prefix(messages, "t:"));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_flaws_in_statements),
      cmocka_unit_test(test_flaws_in_classes),
      cmocka_unit_test(test_flaws_in_subtype_claims),
      cmocka_unit_test(test_flaws_in_rules),
      cmocka_unit_test(test_one_run_reports_several_errors),
      cmocka_unit_test(test_words_that_are_not_reserved),
      cmocka_unit_test(test_sound_code_draws_no_warning),
      cmocka_unit_test(test_limits),
      cmocka_unit_test(test_damaged_files_are_survived),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
