// Ints that the abstraction knows only as "the same on both sides". Each case has a subtype that is
// right, and a twin that differs from it in a way that such knowledge must not hide.
#include "prove/claims.h"

typedef struct Twins {
  const char *in_super;
  const char *right;
  const char *wrong;
} Twins;

static const char int_list[] =
    "struct Node { Node next; int key, value; } Node top;\n"
    "void push(int k, int v) {\n"
    "  Node n = new Node; n.key = k; n.value = v; n.next = top; top = n; }\n";

static const char sized_list[] =
    "struct Node { Node next; } Node top; int size;\n"
    "private void link() { Node n = new Node; n.next = top; top = n; size++; }\n"
    "private void unlink() { if (top == null) throw Empty; top = top.next; size--; }\n";

// Returns the effort that it took.
static size_t expect(const char *common, const char *in_super, const char *in_sub, bool proved,
                     size_t max_effort) {
  g_autofree char *text =
      g_strdup_printf("%%class A { %s %s }\n%%class B { %s %s }\n%%subtype B <: A", common,
                      in_super, common, in_sub);
  g_autoptr(Loaded) loaded = loaded_new(text);
  if (!loaded)
    fail_msg("does not load: %s", text);
  g_autoptr(Proof) proof = loaded_prove(loaded, ENCODING_FUSED, max_effort);
  if ((proof->status == PROOF_COMPLETE) != proved)
    fail_msg("%s: %s", proved ? proof->reason : "proved", text);
  return proof->effort;
}

// The wrong twin gets more than enough effort to reach the plan that proved the right one.
static void tell_apart(const char *common, const Twins *twins, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const size_t effort = expect(common, twins[i].in_super, twins[i].right, true, 0);
    expect(common, twins[i].in_super, twins[i].wrong, false, effort + effort / 2);
  }
}

static void test_ints_in_nodes(G_GNUC_UNUSED void **state) {
  static const Twins twins[] = {
      {"int f() { return top == null ? -1 : top.key; }",
       "int f() { if (top != null) return top.key; return -1; }",
       "int f() { if (top != null) return top.key; return -2; }"},
      {"int f(int i) { return top.key - i; }",
       "int f(int i) { int k = top.key; k -= i; return k; }",
       "int f(int i) { return i - top.key; }"},
      {"int f(int i) { return top.key * i; }", "int f(int i) { return i * top.key; }",
       "int f(int i) { return i + top.key; }"},
      // One individual has both operands, in different fields.
      {"int f() { return top.key + 1; }", "int f() { return 1 + top.key; }",
       "int f() { return 1 + top.value; }"},
      // A memo of the first call must not serve the second.
      {"void f() { top.key += 1; } int g() { return top.key + 1; }",
       "void f() { top.key++; } int g() { return top.key + 1; }",
       "void f() { top.key++; } int g() { return top.key; }"},
      // z is null while it is 0.
      {"bool f() { int z; if (top != null) z = top.key; return z <= 0; }",
       "bool f() { return top == null || !(top.key > 0); }",
       "bool f() { int z; if (top != null) z = top.key; return z < 0; }"},
      {"int f(int i) { if (top.key == 0) return 0; return i / top.key; }",
       "int f(int i) { return top.key != 0 ? i / top.key : 0; }",
       "int f(int i) { return i / top.key; }"},
  };
  tell_apart(int_list, twins, G_N_ELEMENTS(twins));
}

#define POP "void pop() { unlink(); }"
#define FULL_AT(test) "void push() { if (" test ") throw Full; link(); }"

static void test_limits_and_tallies(G_GNUC_UNUSED void **state) {
  static const Twins twins[] = {
      {FULL_AT("size >= 500") POP, FULL_AT("size > 499") POP, FULL_AT("size > 500") POP},
      {FULL_AT("size == 500") POP, FULL_AT("size >= 500") POP, FULL_AT("size >= 700") POP},
      {FULL_AT("size >= 500") POP,
       "int room = 500; void pop() { unlink(); room++; }" FULL_AT("room == 0 || --room < 0"),
       "int room = 500;" POP FULL_AT("room == 0 || --room < 0")},
      {"int most; A(int m) { most = m; }" FULL_AT("size >= most") POP,
       "int most; B(int m) { most = m; }" FULL_AT("!(size < most)") POP,
       "int most; B(int m) { most = m; }" FULL_AT("size == most") POP}, // m may be negative
      {"int n; void push() { link(); n++; } void pop() { unlink(); n++; } int f() { return n; }",
       "int n; void push() { n++; link(); } void pop() { unlink(); n++; } int f() { return n; }",
       "int n; void push() { n++; link(); } void pop() { n++; unlink(); } int f() { return n; }"},
  };
  tell_apart(sized_list, twins, G_N_ELEMENTS(twins));
}

#define PUSH "void push() { link(); }" POP

static void test_arithmetic(G_GNUC_UNUSED void **state) {
  static const Twins twins[] = {
      {"int f(int i) { return i / 2; }", "int f(int i) { return -(i / -2); }",
       "int f(int i) { return i < 0 ? (i - 1) / 2 : i / 2; }"},
      {"int f(int i) { return i % 3; }", "int f(int i) { return i - i / 3 * 3; }",
       "int f(int i) { return i % 3 < 0 ? i % 3 + 3 : i % 3; }"},
      {"int f(int i) { return i % -3; }", "int f(int i) { return i % 3; }",
       "int f(int i) { return -(i % 3); }"},
      {PUSH "int f(int i) { return size * i; }", PUSH "int f(int i) { return i * (size + 1 - 1); }",
       PUSH "int f(int i) { return i * (size + 1); }"},
      {PUSH "int f(int i) { require(i > 0); return size / i; }",
       PUSH "int f(int i) { return (2 * size - size) / i; }",
       PUSH "int f(int i) { return size == 0 ? 0 : i / size; }"},
      // A memo must not outlive the value of its operand.
      {"int f(int i) { int j = i * i; return j * j; }",
       "int f(int i) { int j = i * i; j *= j; return j; }",
       "int f(int i) { int j = i * i; return j * i; }"},
      {PUSH "bool f() { return size % 2 == 0; }",
       "int odd; void push() { link(); odd = odd == 0 ? 1 : 0; } bool f() { return odd == 0; }"
       "void pop() { unlink(); odd = odd == 0 ? 1 : 0; }",
       "int odd; void push() { link(); odd = odd == 0 ? 1 : 0; } bool f() { return odd == 0; }"
       "void pop() { unlink(); odd = 0; }"},
  };
  tell_apart(sized_list, twins, G_N_ELEMENTS(twins));
}

static void test_loops_on_ints_must_end(G_GNUC_UNUSED void **state) {
  static const Twins twins[] = {
      {"void f(int n) {}", "void f(int n) { while (n > 0) n -= 2; }",
       "void f(int n) { while (n != 0) n -= 2; }"},
      {PUSH "void f() {}", PUSH "void f() { for (int i = 0; i < size - 1; i++) {} }",
       PUSH "void f() { for (int i = 0; i != size - 1; i++) {} }"},
      {"void f(int n) {}",
       "void f(int n) { for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) {} }",
       "void f(int n) { for (int i = 0; i < n; i++) for (int j = 0; j < 1; j++) i--; }"},
      {"void f(int n) {}", "void f(int n) { int i = 0; while (i < n) { i += 2; n++; } }",
       "void f(int n) { int i = 0; while (i < n) { i++; n++; } }"},
  };
  tell_apart(sized_list, twins, G_N_ELEMENTS(twins));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_ints_in_nodes), cmocka_unit_test(test_limits_and_tallies),
      cmocka_unit_test(test_arithmetic), cmocka_unit_test(test_loops_on_ints_must_end)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
