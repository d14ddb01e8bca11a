// The interpreter: the meaning of the language, its hooks, and its canonical states.
#include "run/fixture.h"

#include "run/describe.h"

enum { STEP_LIMIT = 200000 };

static const char MEMBERS[] =
    "struct N { N next; data value; int count; } N root; int field; C other;\n"
    "int twice(int n) { return 2 * n; }\n"
    "int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
    "int loop(int n) { return loop(n); }\n"
    "synchronized int locked_loop() { return locked_loop(); }\n"
    "int deeper(int n) { return deeper(n + 1); }\n"
    "int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); }\n"
    "void raise() { throw Oops; }\n"
    "int kind() { return 1; }\n";

static Fixture *load_body(const char *body) {
  g_autofree char *text = g_strdup_printf(
      "%%class C { %s int run() { %s } }\n"
      "%%class D extends C { D() { field = 7; } int kind() { return 10 + super.kind(); } }\n"
      "%%class Stranger { int kind() { return 99; } }",
      MEMBERS, body);
  return fixture_new(text);
}

static void start_run(const Fixture *fixture, Machine *machine, Heap *heap) {
  const Record *class = program_find_class(fixture->program, "C");
  machine_start(machine, heap, class_find_method(class, "run"), heap_allocate(heap, class), NULL);
}

static void assert_runs(const char *body, const Hooks *hooks, const char *expected) {
  g_autoptr(Fixture) fixture = load_body(body);
  g_autoptr(Heap) heap = heap_new();
  g_autoptr(Machine) machine = machine_new();
  machine->hooks = hooks;
  start_run(fixture, machine, heap);
  machine_finish(machine, heap, STEP_LIMIT);
  g_autofree char *outcome =
      describe_ending(fixture->program, &machine->ending, (Type){.kind = TYPE_INT}, NULL, NULL);
  if (strcmp(outcome, expected) != 0)
    fail_msg("%s\n%s, but should have: %s", body, outcome, expected);
}

#define LEAST "int m = 0 - 9223372036854775807; m--; int one = -1; "

static void test_language(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"return fib(15);", "returns 610"},
      {"int a = -7, b = 2; return a / b * 10 + a % b;", "returns -31"},
      {"int i = 1; return i++ * 10 + twice(i) + i;", "returns 16"},
      {"return down(20000);", "returns 20000"},
      {"C c = new D(); return c.kind() + c.field;", "returns 18"},
      {"try { raise(); } catch (Other) { return 1; } catch (Oops) { return 2; } return 3;",
       "returns 2"},
      {"try { try { raise(); } finally { field = 5; } } catch { return field; } return 0;",
       "returns 5"},
      {"try { raise(); } finally { field = 5; } return 0;", "throws Oops"},
      {"try { return root.count; } catch { return 1; }", "faults (null dereference)"},
      {"return other.kind();", "faults (null dereference)"},
      {"synchronized (other) { return 1; }", "faults (null dereference)"},
      {"N n = new N; N m = n; free(n); free(root); return m == n ? 1 : 0;", "returns 1"},
      {"N n = new N; free(n); n.count = 1; return 0;", "faults (use after free)"},
      {"N n = new N; free(n); free(n); return 0;", "faults (double free)"},
      {"assert(field == 1); return 0;", "faults (failed assert)"},
      {"return 1 % field;", "faults (division by zero)"},
      {"if (field == 1) return 1;", "faults (no value to return)"},
      {"N n = new N; return n.value < n.value ? 1 : 0;", "faults (ordering of null data)"},
      {"require(field > 0); return 0;", "fails a require"},
      {"int n = 3; while (true) n *= n;", "overflows 64 bits"},
      {LEAST "return m / one;", "overflows 64 bits"},
      {LEAST "return m % one;", "returns 0"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_runs(cases[i][0], NULL, cases[i][1]);
}

static void test_only_a_repeated_state_is_endless(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"while (true) {}", "runs forever"},
      {"while (true) field = (twice(field) + 1) % 101;", "runs forever"},
      {"while (true) { root = new N; root.next = new N; }", "runs forever"},
      {"while (true) fib(6);", "runs forever"},
      {"while (true) try { raise(); } catch {}", "runs forever"},
      {"return loop(1);", "runs forever"},
      {"return locked_loop();", "runs forever"},
      {"while (true) field++;", "exceeds the step limit"},
      {"return deeper(0);", "exceeds the step limit"},
      {"while (true) { N n = new N; n.next = root; root = n; }", "exceeds the step limit"},
      // The same call again and again is no repetition, while its caller makes progress.
      {"for (int i = 0; i < 300; i++) fib(6); return 1;", "returns 1"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_runs(cases[i][0], NULL, cases[i][1]);
}

static void log_entry(void *log, const Machine *machine, Heap *heap) {
  (void)heap;
  g_string_append_printf(log, "(%s ", machine->frames[machine->depth - 1].method->name);
}

static void log_exit(void *log, const Machine *machine, Heap *heap, bool threw, Value value) {
  (void)machine, (void)heap;
  g_string_append_printf(log, threw ? "!) " : "%d) ", (int)value);
}

static void log_access(void *log, const Machine *machine, Heap *heap, const Statement *statement,
                       Value cell, Value value) {
  (void)machine;
  g_string_append_printf(log, "%d.%s%s%d ", heap_cell(heap, cell)->tag, statement->field->name,
                         statement->kind == STATEMENT_STORE ? "=" : ":", (int)value);
}

static void tag_cell(void *log, const Machine *machine, Heap *heap, Value cell) {
  (void)log, (void)machine;
  heap_cell(heap, cell)->tag = 3;
}

static void test_hooks_see_every_event(void **state) {
  (void)state;
  g_autoptr(GString) log = g_string_new(NULL);
  Hooks hooks = {.context = log,
                 .enter = log_entry,
                 .leave = log_exit,
                 .access = log_access,
                 .allocate = tag_cell};
  assert_runs("N n = new N; n.count = twice(2); try { raise(); } catch {} return field;", &hooks,
              "returns 0");
  assert_string_equal(log->str, "(run (twice 4) 3.count=4 (raise !) 0.field:0 0) ");
}

static const Record *always(void *substitute, const Record *class) {
  (void)class;
  return substitute;
}

static void test_classes_can_be_substituted(void **state) {
  (void)state;
  g_autoptr(Fixture) fixture = load_body("C c = new C(); return c.kind();");
  static const char *const names[] = {"D", "Stranger"};
  static const Value results[] = {11, 99};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autoptr(Heap) heap = heap_new();
    g_autoptr(Machine) machine = machine_new();
    Hooks hooks = {(void *)program_find_class(fixture->program, names[i]), .substitute = always};
    machine->hooks = &hooks;
    start_run(fixture, machine, heap);
    assert_int_equal(machine_finish(machine, heap, STEP_LIMIT), STATUS_RETURNED);
    assert_int_equal(machine->ending.value, results[i]);
  }
}

// Each choice goes on from a copy. The first two build one heap in two orders, with other garbage.
static void test_isomorphic_states_hash_alike(void **state) {
  (void)state;
  g_autoptr(Fixture) fixture =
      load_body("int way = choose_int(); N a = new N, b = new N;"
                "if (way == 1) { a = new N; } a.next = b; root = a; if (way == 2) b.next = a;"
                "way = 0; return choose_int();");
  g_autoptr(Heap) origin = heap_new();
  g_autoptr(Machine) chooser = machine_new();
  g_autoptr(Collector) collector = collector_new();
  start_run(fixture, chooser, origin);
  assert_int_equal(machine_finish(chooser, origin, STEP_LIMIT), STATUS_CHOOSING);
  Fingerprint prints[3] = {0};
  for (Value way = 0; way < 3; way++) {
    g_autoptr(Heap) heap = heap_copy(origin);
    g_autoptr(Machine) machine = machine_copy(chooser);
    machine_choose(machine, way);
    while (machine_run(machine, heap, 1) == STATUS_RUNNING)
      ;
    collector_begin(collector, heap);
    machine_collect(machine, collector);
    collector_finish(collector, heap);
    heap_fingerprint(heap, &prints[way]);
    machine_fingerprint(machine, &prints[way]);
    machine_choose(machine, 40 + way);
    assert_int_equal(machine_finish(machine, heap, STEP_LIMIT), STATUS_RETURNED);
    assert_int_equal(machine->ending.value, 40 + way);
  }
  assert_true(fingerprint_equal(prints[0], prints[1]));
  assert_false(fingerprint_equal(prints[0], prints[2]));
}

// Heaps differ in few small words, which is hard on a weak hash. Each half must stand alone.
static void test_fingerprints_of_similar_words_differ(void **state) {
  (void)state;
  enum { WORDS = 16 };
  g_autoptr(FingerprintSet) halves = fingerprint_set_new();
  for (size_t bits = 0; bits < 1 << WORDS; bits++) {
    Fingerprint print = {0};
    for (size_t i = 0; i < WORDS; i++)
      fingerprint_add(&print, bits >> i & 1);
    assert_true(fingerprint_set_add(halves, (Fingerprint){print.low, 0}, NULL));
    assert_true(fingerprint_set_add(halves, (Fingerprint){print.high, 1}, NULL));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_language),
      cmocka_unit_test(test_only_a_repeated_state_is_endless),
      cmocka_unit_test(test_hooks_see_every_event),
      cmocka_unit_test(test_classes_can_be_substituted),
      cmocka_unit_test(test_isomorphic_states_hash_alike),
      cmocka_unit_test(test_fingerprints_of_similar_words_differ),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
