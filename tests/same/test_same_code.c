// Near copies: what may differ in the same code, and what may not.
#include "c/cases.h"
#include "decide/decide.h"
#include "prove/claims.h"

// B is A after one change. Each calls itself Self.
typedef struct NearCopy {
  const char *class;
  const char *from;
  const char *to;
  const char *lines;
} NearCopy;

// The shape prover does not model the constant in half, so only the same code can prove that.
#define STACK                                                                                      \
  "struct N { N next, other; data v, w; bool m; } N top; int a, b;\n"                              \
  "void push(data d) { N n = new N; n.v = d; n.next = top; top = n; a += 8; }\n"                   \
  "data pop() { if (top == null) throw Empty; data d = top.v; top = top.next; return d; }\n"       \
  "int half() { if (a == 9000000000000000000) throw Full; return a / 2 - b; }\n"

#define MARKS                                                                                      \
  "struct N { N next; data v; bool m; } N top;\n"                                                  \
  "void push(data d) { N n = new N; n.v = d; n.next = top; top = n; }\n"                           \
  "void mark() { if (top != null) top.m = true; }\n"                                               \
  "bool marked() { return top != null && top.m; }\n"                                               \
  "bool holds(data d) { for (N n = top; n != null; n = n.next) if (n.v == d) return true;\n"       \
  "  return false; }\n"

#define UNLINK "top = top.next;"
#define DROP "void drop() { if (top == null || top.next == null) return; " UNLINK " }\n"

static const char HELPERS[] =
    "%class H { int get() { return 1; } int twice() { return 2 * get(); } }\n"
    "%class I extends H { int get() { return 2; } }\n"
    "%class Counter { int n; int next() { n++; return n; } }\n";

static char *text_of(const NearCopy *copy) {
  g_auto(GStrv) halves = g_strsplit(copy->class, copy->from, 2);
  assert_non_null(halves[1]);
  return g_strdup_printf("%s#define Self A\n%%class A {\n%s}\n#undef Self\n"
                         "#define Self B\n%%class B {\n%s%s%s}\n%%subtype B <: A { %s }\n",
                         HELPERS, copy->class, halves[0], copy->to, halves[1],
                         copy->lines ? copy->lines : "");
}

// A vacuous claim is allowed, so that no search at all stands between the proof and the verdict.
static void expect_of_text(const char *text, Verdict verdict, bool is_whole) {
  g_autoptr(Loaded) loaded = loaded_new(text);
  if (!loaded)
    fail_msg("this does not load:\n%s", text);
  const bool is_true = verdict == VERDICT_PROVED;
  const DecideOptions unsearched = {.searches = SEARCHES_NONE,
                                    .prover = {.max_effort = 20000, .max_structures = 3000},
                                    .may_be_vacuous = true};
  g_autoptr(Outcome) proof = decide(loaded->program, loaded->problem->claim, &unsearched);
  g_autoptr(Outcome) tests =
      decide(loaded->program, loaded->problem->claim, &(DecideOptions){.provers = PROVERS_NONE});
  if ((proof->verdict == VERDICT_PROVED) != is_true || proof->same->is_whole != is_whole ||
      (is_true && proof->basis != BASIS_SAME_CODE) ||
      (tests->verdict == VERDICT_REFUTED) == is_true)
    fail_msg("%s and %s:\n%s", verdict_name(proof->verdict), verdict_name(tests->verdict), text);
}

static void expect(const NearCopy *copy, Verdict verdict, bool is_whole) {
  g_autofree char *text = text_of(copy);
  expect_of_text(text, verdict, is_whole);
}

static void test_names_and_independent_statements_may_differ(G_GNUC_UNUSED void **state) {
  static const NearCopy copies[] = {
      {STACK, "n.v = d; n.next = top;", "n.next = top; n.v = d;", NULL},
      {STACK, "int a, b;", "int b, unused, a;", "%field top ~ top %field N.other ~ N.other"},
      {"int n; void add(H h, Counter c) { n += h.twice() * c.next(); } int f() { return n; }\n"
       "H make() { return new I(); }",
       "int n;", "int n; ", NULL},
      {"Counter x = new Counter(); Counter y = new Counter(); int k = 3;\n"
       "int f() { return x.next() * y.next() * x.next() * k; }",
       "Counter x = new Counter(); Counter y = new Counter(); int k = 3;",
       "int k = 3; Counter y = new Counter(); Counter x = new Counter();", NULL},
      {"int n; Self twin() { Self t = new Self(); t.n = n * n + 2; return t; } int f() { return n; "
       "}",
       "int n;", "int n; ", NULL},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(copies); i++)
    expect(&copies[i], VERDICT_PROVED, true);
}

static void test_one_difference_in_the_code_is_no_copy(G_GNUC_UNUSED void **state) {
  static const NearCopy copies[] = {
      {STACK, "a += 8", "a += 9", NULL},
      {STACK, "a += 8", "a -= 8", NULL},
      {STACK, "a += 8", "b += 8", NULL},
      {STACK, "n.v = d", "n.w = d", NULL},
      {STACK, "top = top.next", "top = top.other", NULL},
      {STACK, "n.next = top; top = n;", "top = n; n.next = top;", NULL},
      {STACK, "throw Empty", "throw Missing", NULL},
      {STACK, "throw Empty", "require(false)", NULL},
      {STACK, "int a, b;", "int a, b = 1;", NULL},
      {STACK, "top = top.next;", "free(top); top = top.next;", NULL},
      {"int f(int x, int y) { return x - y; }", "int x, int y", "int y, int x", NULL},
      {"int f(int x) { if (x < 1) return 1; else return 2; }", "return 1; else return 2",
       "return 2; else return 1", NULL},
      {"int f(int x) { require(x > 0); return x; }", "x > 0", "x > 1", NULL},
      {"int f(H h) { return h.get(); }", "get", "twice", NULL},
      {"H h = new H(); int f() { return h.twice(); }", "new H", "new I", NULL},
      {"int n; private int g() { n++; return n; } int f() { int x = g(); int y = n; return x + y; "
       "}",
       "int x = g(); int y = n;", "int y = n; int x = g();", NULL},
      {"int n; private void g() { throw Stop; } int get() { return n; } void f() { n = 1; g(); }",
       "n = 1; g();", "g(); n = 1;", NULL},
      {"int f() { try { g(); } catch (One) { return 1; } return 0; } private void g() { throw One; "
       "}",
       "catch (One)", "catch (Two)", NULL},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(copies); i++)
    expect(&copies[i], VERDICT_REFUTED, false);
}

// B has its methods in other slots than the objects that it returns.
static void test_a_returned_object_of_the_old_kind_is_called_too(G_GNUC_UNUSED void **state) {
  static const char FORMAT[] =
      "%%class A { int get() { return 0; } A copy() { return new One(); } }\n"
      "%%class One extends A { int get() { return 1; } }\n"
      "%%class Other extends A { int get() { return %d; } }\n"
      "%%class B { A copy() { return new Other(); } int get() { return 0; } }\n"
      "%%subtype B <: A\n";
  for (int result = 1; result <= 2; result++) {
    g_autofree char *text = g_strdup_printf(FORMAT, result);
    expect_of_text(text, result == 1 ? VERDICT_PROVED : VERDICT_REFUTED, result == 1);
  }
}

// Only through an object that another method has made does the edit come to the same code.
static void test_an_edit_may_call_any_class(G_GNUC_UNUSED void **state) {
#define HOLDER                                                                                     \
  "Counter c = new Counter(); void clear() { c = null; } bool has() { return c != null; }\n"       \
  "int get() { return c == null ? 0 : c.get(); }\n"
  expect_of_text("%class Counter { int n; int get() { return n; } }\n"
                 "%class Hook { void run(B b) {} }\n"
                 "%class Clearing extends Hook { void run(B b) { b.clear(); } }\n"
                 "%class A { " HOLDER "void prepare() {} void poke() { get(); } }\n"
                 "%class B { " HOLDER "Hook hook; void prepare() { hook = new Clearing(); }\n"
                 "  void poke() { if (hook != null) hook.run(this); } }\n"
                 "%subtype B <: A\n",
                 VERDICT_REFUTED, false);
}

static void test_a_claim_may_ask_for_more_than_a_copy_gives(G_GNUC_UNUSED void **state) {
  static const NearCopy copies[] = {
      {STACK, "N top;", "N top;", "%field a ~ b"},
      {STACK, "N top;", "N top;", "%field top ~ top %field N.v ~ N.w"},
      {STACK, "N top;", "N top;", "%field top.next ~ top"},
      {STACK, "N top;", "N top;", "%relation sub.a < 16"},
      {STACK, "N top;", "N top;", "%invariant !E(u) sub.top(u)"},
      {STACK, "N top;", "N top; void crash() { top.m = true; }", NULL},
      {"int n; Self(int k) { n = k; } int f() { return n; }", "int n;", "int n;",
       "%construct B(k + 1) ~ A(k)"},
      {"int n; Self(int k) { n = k; } int f() { return n; }", "int n;", "int n;",
       "%construct B(?) ~ A(k)"},
      {"int n; Self(int j, int k) { n = j - k; } int f() { return n; }", "int n;", "int n;",
       "%construct B(k, j) ~ A(j, k)"},
      {"int f() { return 1; } int g() { return 2; }", "int f", "int f", "%method g ~ f"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(copies); i++)
    expect(&copies[i], VERDICT_REFUTED, false);
}

static void test_an_edit_needs_no_proof_of_the_rest(G_GNUC_UNUSED void **state) {
  static const NearCopy copies[] = {
      {STACK, "data d = top.v; top = top.next;", "N n = top; top = n.next; data d = n.v; free(n);",
       NULL},
      {STACK "int size() { return count(top); }\n"
             "private int count(N n) { return n == null ? 0 : 1 + 3 * count(n.next); }",
       "top == null) throw", "null == top) throw", NULL},
      {STACK "Counter calls = new Counter(); int tick() { return calls.next() * a; }",
       "top == null) throw", "null == top) throw", NULL},
      {STACK, "N top;", "N top;", "%relation sub.b == 0"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(copies); i++)
    expect(&copies[i], VERDICT_PROVED, false);
}

// In each, the edited method returns what it did, and only the same code shows the damage.
static void test_an_edit_must_keep_what_the_same_code_sees(G_GNUC_UNUSED void **state) {
  static const NearCopy copies[] = {
      // The mark stays on the wrong node.
      {MARKS DROP, UNLINK, "top.v = top.next.v; top.next = top.next.next;", NULL},
      {MARKS "void renew() { if (top != null) top.v = top.v; }", "top.v = top.v;",
       "{ N n = new N; n.v = top.v; n.next = top.next; top = n; }", NULL},
      // Only a method that changes nothing reads the link.
      {MARKS DROP, UNLINK, UNLINK " top.next = null;", NULL},
      // Only the same code has a pointer to the node that was dropped.
      {MARKS DROP "N seen; void look() { seen = top; }\n"
                  "bool f() { return seen != null && seen.next != null; }",
       UNLINK, "N n = top; " UNLINK " n.next = null;", NULL},
      {MARKS DROP "N seen; void look() { seen = top; } bool f() { return seen != null && seen.m; }",
       UNLINK, "N n = top; " UNLINK " free(n);", NULL},
      {MARKS DROP
       "Self other; void look() { Self s = new Self(); s.top = top; other = s; }\n"
       "bool f() { return other != null && other.top != null && other.top.next != null; }",
       UNLINK, "N n = top; " UNLINK " n.next = null;", NULL},
      // The state in which the edit is wrong comes only from arithmetic, a loop or a handler.
      {"int n; bool on; void tick() { n++; if (n * n > 8) on = true; } bool f() { return false; }",
       "return false", "return on", NULL},
      {"bool on; void set(int k) { for (int i = 0; i < k && i < 9; i++) if (i == 2) on = true; }\n"
       "bool f() { return false; }",
       "return false", "return on", NULL},
      {"int n; bool on; private void g() { n++; if (n > 2) throw Full; }\n"
       "void tick() { try { g(); } catch (Full) { on = true; } } bool f() { return false; }",
       "return false", "return on", NULL},
      {"int n; bool on; private bool g() { n++; return n > 2; } void tick() { on = g(); }\n"
       "bool f() { return false; }",
       "return false", "return on", NULL},
      // The statement that is left out would fault without a method that is left out too.
      {"int x, d, q; void enable() { d = 1; } void set(int n) { x = n; if (n > 2) q = 6 / d; }\n"
       "bool f() { return false; }",
       "return false", "return x > 2", NULL},
      // A mark comes back with a node that is used again.
      {MARKS "N spare; void drop() { if (top != null) { spare = top; " UNLINK " } }\n"
             "void add(data d) { N n = new N; n.v = d; n.next = top; top = n; }",
       "void add(data d) { N n = new N;",
       "void add(data d) { N n = spare == null || spare == top ? new N : spare; spare = null;",
       NULL},
      {"int a, b; void f() { a++; } int g() { return a * b; } void h() { b = 1; }", "b = 1",
       "b = 2", NULL},
      // A held object is out of step.
      {"Counter c = new Counter(); int f() { return c.next(); } void g() { /*g*/ }", "/*g*/",
       "c.next();", NULL},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(copies); i++)
    expect(&copies[i], VERDICT_REFUTED, false);
}

// No prover models the constant, so each method that has it needs the same code around its edit.
#define TOO_WIDE "9000000000000000000"
#define LEDGER                                                                                     \
  "struct N { N next; data v; int stamp; } N top; int clock, hash, last;\n"                        \
  "private int scramble(int k) { return (k * k + " TOO_WIDE " % 7) % 101; }\n"                     \
  "void push(data d) { N n = new N; n.v = d; n.next = top; top = n; clock++; }\n"                  \
  "void stamp() { if (top != null) top.stamp = scramble(clock); }\n"                               \
  "int stamped() { return top == null ? -1 : top.stamp; }\n"                                       \
  "data peek() { if (top == null) throw Empty; return top.v; }\n"                                  \
  "int digest() { return hash * 1000 + last; }\n"
#define SCRAMBLE " hash = scramble(hash + clock); "
#define SKIP "if (top != null) top = top.next;"

static void test_an_edit_needs_no_proof_of_the_stretches_around_it(G_GNUC_UNUSED void **state) {
  static const NearCopy copies[] = {
      {LEDGER "void f() {" SCRAMBLE SKIP "}", SKIP, "N n = top; top = n == null ? n : n.next;",
       NULL},
      {LEDGER "void f() {" SKIP SCRAMBLE "}", SKIP, "N n = top; top = n == null ? n : n.next;",
       NULL},
      // A value passes the edit, and another comes out of it.
      {LEDGER
       "int f() { int h = scramble(hash); int k = 0; if (top != null) { k = 1; top = top.next; }\n"
       "  hash = scramble(h + k); return hash; }",
       "int k = 0; if (top != null) { k = 1; top = top.next; }",
       "int k = 1; if (top == null) k--; else top = top.next;", NULL},
      // The edit is in a helper, and clears a node that the rest is done with.
      {LEDGER "private N unlink() { N n = top; top = n.next; return n; }\n"
              "data f() { if (top == null) throw Empty;" SCRAMBLE "N n = unlink(); data d = n.v;\n"
              "  last = scramble(last + 1); return d; }",
       "top = n.next; return", "top = top.next; n.next = null; return", NULL},
      // The rest walks the list that the edit leaves.
      {LEDGER "void f() {" SKIP
              "for (N n = top; n != null; n = n.next) hash = scramble(hash + n.stamp); }",
       SKIP, "N m = top; top = m == null ? m : m.next;", NULL},
      // Code has only moved into a helper.
      {LEDGER "void f() { clock++;" SCRAMBLE "}", "void f() { clock++;" SCRAMBLE "}",
       "void f() { clock++; g(); } private void g() {" SCRAMBLE "}", NULL},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(copies); i++)
    expect(&copies[i], VERDICT_PROVED, false);
}

// In each, what the edit itself returns and leaves is right, but for what the stretches make of it.
static void test_an_edit_must_keep_what_the_stretches_see(G_GNUC_UNUSED void **state) {
  static const NearCopy copies[] = {
      // A local differs after the edit, or is another one.
      {LEDGER "void f() { int k = 0; if (top != null) k = 1; hash = scramble(k); }", "k = 1",
       "k = 2", NULL},
      {LEDGER "void f(int i, int j) { top = null; hash = scramble(i + 1); }",
       "top = null; hash = scramble(i + 1)", SKIP "top = null; hash = scramble(j + 1)", NULL},
      {LEDGER "void f() { int h = scramble(clock); /*e*/ hash = scramble(h); }", "/*e*/",
       "if (top != null) h = 0;", NULL},
      {LEDGER "void f() { N n = top; if (n == null) return; /*e*/ hash = scramble(hash); last = "
              "n.stamp; }",
       "/*e*/", "if (n.next != null) n = n.next;", NULL},
      // One side leaves before the rest, or goes through it twice.
      {LEDGER "void f() { /*e*/" SCRAMBLE "}", "/*e*/", "if (top == null) return;", NULL},
      {LEDGER "void f() { while (top != null) { top = top.next;" SCRAMBLE "} }", "top = top.next;",
       "top = null;", NULL},
      {LEDGER "void f() { for (N n = top; n != null; n = n.next) {" SCRAMBLE "/*e*/ } }", "/*e*/",
       "break;", NULL},
      // The states differ where the rest begins, and are alike again at its end.
      {LEDGER "void f() { /*e*/ hash = scramble(hash); if (top != null) last++; top = null; }",
       "/*e*/", "top = null;", NULL},
      // A node that only a local has differs, or is freed.
      {LEDGER
       "void f() { N n = top; if (n == null) return; top = n.next; /*e*/ hash = scramble(hash);\n"
       "  if (n.next != null) last++; }",
       "/*e*/", "n.next = null;", NULL},
      {LEDGER
       "void f() { N n = top; if (n == null) return; top = n.next; /*e*/ hash = scramble(hash);\n"
       "  last = n.stamp; }",
       "/*e*/", "free(n);", NULL},
      // The node that the first stretch has filled is exchanged for a blank one.
      {LEDGER "void f(data d) { N n = new N; n.stamp = 3; hash = scramble(hash); /*e*/ n.v = d; "
              "n.next = top; top = n; }",
       "/*e*/", "n = new N;", NULL},
      // The stretches differ too.
      {LEDGER "void f() {" SCRAMBLE SKIP "last = scramble(1); }", SKIP "last = scramble(1);",
       "N n = top; top = n == null ? n : n.next; last = scramble(2);", NULL},
      // An exception leaves the edit for a handler that is the same code.
      {LEDGER "private void g() { if (top == null) throw Empty; }\n"
              "void f() { try { g(); } catch (Empty) { last++; }" SCRAMBLE "}",
       "if (top == null) throw Empty; }\nvoid f", "}\nvoid f", NULL},
      // The rest gets another object.
      {LEDGER "Counter c = new Counter(); int count() { return c.next(); }\n"
              "void f() { Counter d = c; /*e*/ hash = scramble(hash); d.next(); }",
       "/*e*/", "d = new Counter();", NULL},
      {LEDGER "Counter c = new Counter(); int count() { return c.next(); } void f() { /*e*/ }",
       "/*e*/", "c = new Counter();", NULL},
      // The edit never ends.
      {LEDGER "void f() {" SCRAMBLE "/*e*/ last = scramble(last); }", "/*e*/",
       "while (top != null) top = top;", NULL},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(copies); i++)
    expect(&copies[i], VERDICT_REFUTED, false);
}

static void test_a_copy_of_a_method_that_never_ends_is_unknown(G_GNUC_UNUSED void **state) {
  g_autofree char *text =
      text_of(&(NearCopy){STACK "void f() { require(a == 4); }", "N top;", "N top;", NULL});
  g_autoptr(Loaded) loaded = loaded_new(text);
  for (Searches searches = SEARCHES_QUICK; searches <= SEARCHES_NONE; searches++) {
    g_autoptr(Outcome) outcome =
        decide(loaded->program, loaded->problem->claim,
               &(DecideOptions){.searches = searches, .prover.max_effort = 1});
    assert_int_equal(outcome->verdict, VERDICT_UNKNOWN);
  }
}

static void expect_in_c(const char *reference, const char *replacement, const char *macro,
                        int status) {
  g_autofree char *old = g_build_filename("tests/same/cases", reference, NULL);
  g_autofree char *new = g_build_filename("tests/same/cases", replacement, NULL);
  g_autoptr(CommandResult) result = run_tvla3("check", "--prove-only", "--max-structures=100", "-D",
                                              macro, "--reference", old, new, NULL);
  assert_status(result, status);
}

static void test_copies_in_c(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect_in_c("tally.c", "tally.c", "NOTHING", 0);
  expect_in_c("tally.c", "tally_copy.c", "NOTHING", 0);
  expect_in_c("address_bits.c", "address_bits.c", "NOTHING", 3);
  static const char *const differences[] = {"WIDER", "SWAPPED", "TEXT", "UNSET"};
  for (size_t i = 0; i < G_N_ELEMENTS(differences); i++)
    expect_in_c("tally.c", "tally_copy.c", differences[i], 3);
}

static void test_copies_that_use_memory_by_the_byte(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect_in_c("samples.c", "samples.c", "NOTHING", 0);
  static const char *const leaks[] = {"COPIES_BYTES", "COMPARES_BYTES", "CUTS_POINTER",
                                      "HIDES_TYPE"};
  for (size_t i = 0; i < G_N_ELEMENTS(leaks); i++)
    expect_in_c("samples.c", "samples.c", leaks[i], 3);
}

static void expect_of_edit(const char *macro, const char *option, int status) {
  g_autoptr(CommandResult) result =
      run_tvla3("check", option, "-D", macro, "--reference", "tests/same/cases/journal.c",
                "tests/same/cases/journal_edited.c", NULL);
  assert_status(result, status);
  if (status == 0)
    assert_contains(result->out, "same code");
}

static void test_edits_in_c(G_GNUC_UNUSED void **state) {
  skip_without_c();
  static const char *const right[] = {"APPEND", "TAKE", "DESTROY"};
  for (size_t i = 0; i < G_N_ELEMENTS(right); i++)
    expect_of_edit(right[i], "--prove-only", 0);
  static const char *const wrong[] = {"LEAK", "UNSET",  "EARLY_FREE",  "STALE_TAIL",
                                      "COPY", "SILENT", "FREE_HANDLE", "SCRATCH"};
  for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
    expect_of_edit(wrong[i], "--prove-only", 3);
    expect_of_edit(wrong[i], "--timeout=60", 1);
  }
}

static void test_a_leak_in_the_same_code_excuses_no_other(G_GNUC_UNUSED void **state) {
  skip_without_c();
  static const struct {
    const char *macro;
    int status;
  } edits[] = {{"RIGHT", 0}, {"LEAK", 3}, {"KEEPS", 3}};
  for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
    g_autoptr(CommandResult) result =
        run_tvla3("check", "--prove-only", "-D", edits[i].macro, "--reference",
                  "tests/same/cases/careless.c", "tests/same/cases/careless_edited.c", NULL);
    assert_status(result, edits[i].status);
  }
}

// The file is both sides, and EDITED is 1 in the replacement. Each flaw is one that search can
// find.
static void expect_of_variant(const char *text, const char *option, bool is_right) {
  char *paths[SIDE_COUNT];
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    g_autofree char *variant = g_strdup_printf("#define EDITED %d\n#define RIGHT %d\n%s",
                                               side == SIDE_SUB, is_right, text);
    paths[side] = scratch_file(side == SIDE_SUB ? "new.c" : "old.c", variant);
  }
  g_autofree char *old = paths[SIDE_SUPER], *new = paths[SIDE_SUB];
  g_autoptr(CommandResult) proof =
      run_tvla3("check", "--prove-only", option, "--reference", old, new, NULL);
  assert_status(proof, is_right ? 0 : 3);
  g_autoptr(CommandResult) tests = run_tvla3("check", option, "--reference", old, new, NULL);
  assert_status(tests, is_right ? 0 : 1);
}

// Only the reference needs the result of the first call, which prints on both sides.
static void test_output_before_an_edit_makes_up_for_none_in_it(G_GNUC_UNUSED void **state) {
  skip_without_c();
  static const char text[] =
      "#include <stdio.h>\n"
      "static unsigned hash;\n"
      "static int beep(int k) { if (k) return beep(0); printf(\"x\"); return 1; }\n"
      "void show(void) { hash = hash * 31u ^ 7u; int k = beep(1);\n"
      "#if EDITED\n"
      "  beep(1); if (!RIGHT) beep(1);\n"
      "#else\n"
      "  if (k) beep(1);\n"
      "#endif\n"
      "}\n";
  expect_of_variant(text, "--timeout=60", true);
  expect_of_variant(text, "--timeout=60", false);
}

static void test_a_destructor_that_frees_nothing_still_loses_blocks(G_GNUC_UNUSED void **state) {
  skip_without_c();
  static const char text[] =
      "#include <stdlib.h>\n"
      "struct node { struct node *next; };\n"
      "struct s { unsigned hash; int on; struct node *cache; };\n"
      "int mix(struct s *s) { s->hash = s->hash * 31u ^ 7u; return s->on; }\n"
      "int get(struct s *s) {\n"
      "#if EDITED\n"
      "  if (!s->cache) s->cache = calloc(1, sizeof(struct node));\n"
      "  if (RIGHT) { free(s->cache); s->cache = NULL; }\n"
      "#endif\n"
      "  return s->on; }\n"
      "void finish(struct s *s) { s->hash = 0; }\n";
  expect_of_variant(text, "--role=finish=destructor", true);
  expect_of_variant(text, "--role=finish=destructor", false);
}

static void test_reports_say_why_and_keep_their_figures(G_GNUC_UNUSED void **state) {
  g_autofree char *text = text_of(&(NearCopy){MARKS, "N top;", "N top;", NULL});
  g_autofree char *path = scratch_file("copy.tvp", text);
  g_autoptr(CommandResult) json = run_tvla3("check", "--json", path, NULL);
  assert_contains(json->out, "\"same code\"");
  g_autoptr(CommandResult) figures = run_tvla3("check", "--dot", "-", path, NULL);
  assert_contains(figures->out, "digraph");
  g_autoptr(CommandResult) again =
      run_shell("tvla3 expand copy.tvp -o classic && tvla3 check classic.tvp");
  assert_status(again, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_names_and_independent_statements_may_differ),
      cmocka_unit_test(test_one_difference_in_the_code_is_no_copy),
      cmocka_unit_test(test_a_returned_object_of_the_old_kind_is_called_too),
      cmocka_unit_test(test_an_edit_may_call_any_class),
      cmocka_unit_test(test_a_claim_may_ask_for_more_than_a_copy_gives),
      cmocka_unit_test(test_an_edit_needs_no_proof_of_the_rest),
      cmocka_unit_test(test_an_edit_must_keep_what_the_same_code_sees),
      cmocka_unit_test(test_an_edit_needs_no_proof_of_the_stretches_around_it),
      cmocka_unit_test(test_an_edit_must_keep_what_the_stretches_see),
      cmocka_unit_test(test_a_copy_of_a_method_that_never_ends_is_unknown),
      cmocka_unit_test(test_copies_in_c),
      cmocka_unit_test(test_copies_that_use_memory_by_the_byte),
      cmocka_unit_test(test_edits_in_c),
      cmocka_unit_test(test_a_leak_in_the_same_code_excuses_no_other),
      cmocka_unit_test(test_output_before_an_edit_makes_up_for_none_in_it),
      cmocka_unit_test(test_a_destructor_that_frees_nothing_still_loses_blocks),
      cmocka_unit_test(test_reports_say_why_and_keep_their_figures),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
