// Concurrent tests: the reduction against plain enumeration, and what counts as a race.
#include "run/fixture.h"

#include "report/parts.h"
#include "search/race_search.h"

enum { AMPLE_WORK = 400 * 1000 * 1000 };

static void append_statement(GRand *random, size_t nesting, GString *text) {
  static const char *const simple[] = {
      "r = x;",
      "r = r * 3 + y;",
      "x = r + 1;",
      "y = 2 - r;",
      "x++;",
      "r = x++ + y++;",
      "r = p.v++;",
      "p = new N;",
      "p = null;",
      "n = p;",
      "if (n != null) n.v = 1;",
      "if (n != null) r = n.v;",
      "free(n); n = null;",
      "if (x == 1) throw E;",
      "assert(x == y);",
      "synchronized (this) { synchronized (lock) {} }",
      "synchronized (lock) { synchronized (this) {} }",
  };
  static const char *const locks[] = {"this", "lock"};
  if (nesting < 2 && g_rand_int_range(random, 0, 3) == 0) {
    g_string_append_printf(text, "synchronized (%s) { ", locks[g_rand_int_range(random, 0, 2)]);
    for (gint32 count = g_rand_int_range(random, 0, 3); count > 0; count--)
      append_statement(random, nesting + 1, text);
    g_string_append(text, "} ");
  } else {
    g_string_append(text, simple[g_rand_int_range(random, 0, G_N_ELEMENTS(simple))]);
  }
}

static char *random_program(GRand *random, size_t statements) {
  GString *text = g_string_new("%class L {}\n"
                               "%class C { struct N { int v; } int x, y; N p = new N;\n"
                               "L lock = new L();\n");
  for (const char *name = "abc"; *name; name++) {
    g_string_append_printf(text, "int %c() { int r = 0; N n = null; ", *name);
    for (size_t i = 0; i < statements; i++)
      append_statement(random, 0, text);
    g_string_append(text, " return r; }\n");
  }
  return g_string_free(g_string_append(text, "}\n%class D extends C {}\n%subtype D <: C"), FALSE);
}

static void assert_same_final_states(const Behaviour *plain, const Behaviour *reduced) {
  assert_int_equal(plain->final_states->len, reduced->final_states->len);
  for (size_t i = 0; i < plain->final_states->len; i++) {
    const FinalState *wanted = &g_array_index(plain->final_states, FinalState, i);
    size_t matches = 0;
    for (size_t j = 0; j < reduced->final_states->len; j++) {
      const FinalState *final_state = &g_array_index(reduced->final_states, FinalState, j);
      matches += fingerprint_equal(final_state->state, wanted->state) &&
                 fingerprint_equal(final_state->observed, wanted->observed);
    }
    assert_int_equal(matches, 1);
  }
}

static void test_reduction_loses_no_behaviour(void **state) {
  (void)state;
  enum { PROGRAMS = 400, PLAIN_WORK = 1000 * 1000 };
  static const char *const shapes[] = {"{ a() || b() }", "{ a() || b() || c() }",
                                       "{ a(); b() || c() }", "{ a() || a() }"};
  g_autoptr(GRand) random = g_rand_new_with_seed(8);
  size_t compared = 0, racy = 0, failing[FAILURE_ENDLESS + 1] = {0}, saved = 0;
  for (size_t i = 0; i < PROGRAMS; i++) {
    size_t shape = i % G_N_ELEMENTS(shapes);
    g_autofree char *text = random_program(random, shape == 1 ? 1 : 2 + i % 8 / 4);
    g_autoptr(Fixture) fixture = fixture_new(text);
    g_autoptr(Scenario) scenario = fixture_scenario(fixture, shapes[shape]);
    g_autoptr(RaceChecker) checker =
        race_checker_new(fixture->problem, ORACLE_BOTH, PLAIN_WORK, NULL);
    assert_true(race_checker_run_prefix(checker, scenario->prefix));
    TestSide stage = {checker->pair, scenario, SIDE_SUB};
    const PairState *start = checker->pair->state;
    Interleaver *interleaver = checker->interleaver;
    g_autoptr(Behaviour) plain = interleave(interleaver, &stage, start, GRANULARITY_PLAIN, false);
    if (!plain->is_complete)
      continue;
    g_autoptr(Behaviour) reduced =
        interleave(interleaver, &stage, start, GRANULARITY_REDUCED, false);
    g_autoptr(Behaviour) serial = interleave(interleaver, &stage, start, GRANULARITY_CALLS, false);
    assert_same_final_states(plain, reduced);
    assert_int_equal(plain->failures, reduced->failures);
    compared++;
    racy += serial->final_states->len < plain->final_states->len;
    failing[plain->failure]++;
    saved += 4 * reduced->states < plain->states;
  }
  // The programs must be of every kind, or the comparison shows little.
  assert_true(compared > PROGRAMS / 2 && racy > 15 && saved > 50);
  assert_true(failing[FAILURE_FAULT] > 0 && failing[FAILURE_DEADLOCK] > 0);
}

#define COUNTER(modifier)                                                                          \
  "%class Lock {}\n%class Counter { int n;\n" modifier " void up() { n++; }\n" modifier            \
  " int get() { return n; } }\n"
#define LOCKED COUNTER("synchronized")
#define OVERRIDE(members) "%class Sub extends Counter {" members "}\n%subtype Sub <: Counter"

static void assert_judged(const char *text, const char *calls, RaceStatus expected,
                          const char *reason) {
  g_autoptr(Fixture) fixture = fixture_new(text);
  g_autoptr(Scenario) scenario = fixture_scenario(fixture, calls);
  g_autoptr(RaceChecker) checker =
      race_checker_new(fixture->problem, ORACLE_BOTH, AMPLE_WORK / 100, NULL);
  g_autoptr(Race) race = NULL;
  assert_int_equal(race_checker_judge(checker, scenario, &race), expected);
  if (race) {
    assert_string_equal(race_reason(race), reason);
    g_autoptr(Report) report = report_new((ReportOptions){.file = "race.tvp", .input_words = ""});
    g_autofree char *summary = report_race(race, "", "race", report->json, report);
    assert_non_null(summary);
  }
}

static void test_rulings(void **state) {
  (void)state;
  const char *two_ups = "{ up() || up() }; get()";
  assert_judged(LOCKED OVERRIDE("void up() { n++; }"), two_ups, RACE_FOUND, "result");
  assert_judged(LOCKED OVERRIDE("void up() { n++; }"), "{ up() || up() }", RACE_NONE, NULL);
  // The supertype has the same race.
  assert_judged(COUNTER("") OVERRIDE("void up() { int m = n; n = m + 1; }"), two_ups, RACE_NONE,
                NULL);
  assert_judged("%class Counter { int n; void up() { assert(n++ == 0); n--; } }" OVERRIDE(""),
                "{ up() || up() }", RACE_EXCUSED, NULL);
  // Locks are reentrant, and an exception releases them.
  assert_judged(
      LOCKED OVERRIDE("private synchronized void fail() { throw E; }"
                      "void up() { try { fail(); } catch {} synchronized (this) { super.up(); } }"),
      two_ups, RACE_NONE, NULL);
  assert_judged(
      LOCKED OVERRIDE(
          "bool busy; void up() { if (busy) throw Busy; busy = true; super.up(); busy = false; }"),
      two_ups, RACE_FOUND, "exception");
  assert_judged(
      LOCKED OVERRIDE(
          "int ups; void up() { ups++; super.up(); } int get() { assert(ups == n); return n; }"),
      two_ups, RACE_FOUND, "fault");
  assert_judged(LOCKED OVERRIDE("int spins; bool busy; void up() { while (busy) spins++; busy = "
                                "true; super.up(); busy = false; }"),
                two_ups, RACE_INCOMPLETE, NULL);
}

#define FLAGS(give_way)                                                                            \
  "%class Pair { int n; synchronized void a() { n++; } synchronized void b() { n++; }"             \
  "  int get() { return n; } }\n"                                                                  \
  "%class Sub extends Pair { bool wants_a, wants_b, a_waits;\n"                                    \
  "  void a() { wants_a = true; a_waits = true; while (wants_b" give_way "a_waits) {}\n"           \
  "    n++; wants_a = false; }\n"                                                                  \
  "  void b() { wants_b = true; a_waits = false; while (wants_a" give_way "!a_waits) {}\n"         \
  "    n++; wants_b = false; } }\n"                                                                \
  "%subtype Sub <: Pair"

// Peterson's algorithm spins but always gets through. Without giving way, both may spin for ever.
static void test_spinning_is_not_hanging(void **state) {
  (void)state;
  assert_judged(FLAGS(" && "), "{ a() || b() }; get()", RACE_NONE, NULL);
  assert_judged(FLAGS(" || false && "), "{ a() || b() }; get()", RACE_FOUND, "endless");
}

#define NODES(members)                                                                             \
  LIST_WITH("synchronized void cut(Node n) { n.next = null; last = n; }\n"                         \
            "synchronized data swap(Node n, data d) { data e = n.value; n.value = d; return e; }") \
  SUB(members, SAME_FIELDS)

static void test_threads_pass_nodes(void **state) {
  (void)state;
  const char *unlocked =
      NODES("data swap(Node n, data d) { data e = n.value; n.value = d; return e; }");
  assert_judged(unlocked, "add(d1); { swap(#0, d2) || swap(#0, d3) }", RACE_FOUND, "result");
  assert_judged(unlocked, "add(d1)*2; { swap(#0, d2) || swap(#1, d3); cut(#0) }", RACE_NONE, NULL);
  assert_judged(unlocked, "add(d1)*2; { swap(#1, d2) || swap(#1, d3); cut(#0) }", RACE_STRAY_NODE,
                NULL);
  assert_judged(unlocked, "add(d1); { swap(#0, d2) || swap(#5, d3) }", RACE_STRAY_NODE, NULL);
}

static void assert_race(const char *text, size_t threads, const char *expected) {
  g_autoptr(Fixture) fixture = fixture_new(text);
  RaceOptions options = {.threads = threads, .oracle = ORACLE_BOTH};
  g_autoptr(RaceResult) result = race_search(fixture->problem, &options, NULL);
  g_autoptr(GString) calls = g_string_new(NULL);
  if (result->race)
    scenario_format(fixture->problem, result->race->scenario, calls);
  assert_string_equal(calls->str, expected);
}

static void test_generated_races(void **state) {
  (void)state;
  assert_race(LOCKED OVERRIDE("void up() { n++; }"), 2, "{ up() || up() }; get()");
  assert_race(LOCKED OVERRIDE("void up() { if (get() < 70) super.up(); else n++; }"), 2,
              "up()*70; { up() || up() }; get()");
  assert_race(
      "%class A { int n; A(int k) { require(k > 8); } synchronized int up() { return ++n; } }"
      "%class B extends A { B(int k) { super(k); } int up() { return ++n; } } %subtype B <: A",
      2, "A(9); { up() || up() }");
  const char *crowd = LOCKED OVERRIDE(
      "int inside; void up() { synchronized (this) { assert(++inside < 3); } super.up();"
      "synchronized (this) { inside--; } }");
  assert_race(crowd, 2, "");
  assert_race(crowd, 3, "{ up() || up() || up() }");
  assert_race("%class A { int n; void give(A other) { synchronized (this) { n--; } "
              "synchronized (other) { other.n++; } } }\n"
              "%class B { int n; synchronized void give(B other) { n--; "
              "synchronized (other) { other.n++; } } } %subtype B <: A",
              2, "A(); A(); { give(o1) || o1.give(o0) }");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_reduction_loses_no_behaviour),
      cmocka_unit_test(test_rulings),
      cmocka_unit_test(test_spinning_is_not_hanging),
      cmocka_unit_test(test_threads_pass_nodes),
      cmocka_unit_test(test_generated_races),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
