// Each rule of %subtype on the concrete side, the reach of the search, and what it infers.
#include "run/fixture.h"

#include "base/each.h"
#include "report/parts.h"
#include "search/infer.h"
#include "search/search.h"

static char *calls_of(const Replay *replay) {
  GString *text = g_string_new(NULL);
  sequence_format(replay->problem, replay->calls, text);
  return g_string_free(text, FALSE);
}

// `expected` is "reason: calls", or NULL if nothing must be found. What is printed must replay.
static void assert_search(const char *text, SearchOptions options, const char *expected) {
  g_autoptr(Fixture) fixture = fixture_new(text);
  g_autoptr(SearchResult) result = search_run(fixture->problem, &options, NULL);
  const Replay *found = result->counterexample;
  g_autofree char *calls = found ? calls_of(found) : NULL;
  g_autofree char *finding =
      found ? g_strconcat(violation_reason(replay_last(found)->violation), ": ", calls, NULL)
            : NULL;
  if (g_strcmp0(finding, expected) != 0)
    fail_msg("%s\nfound %s\nexpected %s", text, finding ? finding : "nothing",
             expected ? expected : "nothing");
  assert_null(result->step_limit);
  if (!found) {
    assert_true(result->constructed && result->bounds.depth >= 5);
    return;
  }
  g_autoptr(Scenario) parsed = fixture_scenario(fixture, calls);
  g_autoptr(Replay) again = replay_new(fixture->problem, parsed->prefix, found->oracle, NULL);
  assert_string_equal(again->summary, found->summary);
}

static void assert_finds(const char *text, const char *expected) {
  assert_search(text, (SearchOptions){0}, expected);
}

static void test_outcomes(void **state) {
  (void)state;
  assert_finds(LIST SUB("", SAME_FIELDS), NULL);
  assert_finds(
      LIST SUB("data take() { data d = super.take(); return last == null ? d : last.value; }", ""),
      "result: add(d1); add(d2); take()");
  assert_finds(LIST SUB("data take() { if (first == null) throw Other; return super.take(); }", ""),
               "exception: take()");
  assert_finds(LIST SUB("bool threw; data take() { assert(!threw); try { return super.take(); }"
                        "catch { threw = true; throw Empty; } }",
                        ""),
               "fault: take(); take()");
  assert_finds(LIST SUB("void add(data d) { require(first == last); super.add(d); }", ""),
               "require: add(d1)*3");
  assert_finds(LIST SUB("data take() { while (first != last) {} return super.take(); }", ""),
               "endless: add(d1); add(d1); take()");
  assert_finds(LIST_WITH("data peek() { require(first != null); return first.value; }")
                   SUB("data peek() { return first.value; }", ""),
               NULL);
}

static void test_oracles_are_apart(void **state) {
  (void)state;
  const char *text =
      LIST SUB("int n; data take() { if (++n == 3) throw Tired; super.take(); return null; }", "");
  assert_search(text, (SearchOptions){.oracle = ORACLE_OUTPUT}, "result: add(d1); take()");
  assert_search(text, (SearchOptions){.oracle = ORACLE_CRASH},
                "exception: take(); take(); add(d1); take()");
}

static void test_failures_that_refute_nothing(void **state) {
  (void)state;
  g_autoptr(Fixture) fixture = fixture_new(
      LIST_WITH("data peek() { return first.value; }\n"
                "void never() { require(false); }\n"
                "int big() { int n = 2; while (true) n *= n; }\n")
          SUB("int n; void add(data d) { while (first != last) n++; super.add(d); }", ""));
  g_autoptr(SearchResult) result = search_run(fixture->problem, &(SearchOptions){.depth = 3}, NULL);
  assert_null(result->counterexample);
  assert_true(result->abandoned);
  assert_memory_equal(result->ended, ((bool[]){true, true, true, false, false}), 5 * sizeof(bool));
  g_autofree char *slow = calls_of(result->step_limit);
  assert_string_equal(slow, "add(d1)*3");
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  search_report_warnings(result, diagnostics);
  assert_int_equal(diagnostics_count(diagnostics), 1);
  assert_contains(diagnostics_at(diagnostics, 0)->text,
                  "List faults (null dereference) on 'peek()'");
  assert_int_equal(diagnostics_at(diagnostics, 0)->location.line, 6);
}

#define RING(take_more)                                                                            \
  "%class Ring { struct E { E after, before; data item; } E header = new E;\n"                     \
  "  Ring() { header.after = header.before = header; }\n"                                          \
  "  void add(data d) { E e = new E; e.item = d; e.after = header; e.before = header.before;\n"    \
  "    e.before.after = e; header.before = e; }\n"                                                 \
  "  data take() { E e = header.after; if (e == header) throw Empty; header.after = e.after;\n"    \
  "    " take_more " return e.item; }\n"
#define RING_FIELDS                                                                                \
  "%field header ~ null\n%field header.after ~ first\n%field header.before ~ last\n"               \
  "%field E.after ~ Node.next\n%field E.item ~ Node.value\n"
#define GOOD_RING RING("e.after.before = header;")

static void test_declared_lines(void **state) {
  (void)state;
  assert_finds(LIST GOOD_RING "} %subtype Ring <: List {" RING_FIELDS "}", NULL);
  assert_finds(LIST RING("") "} %subtype Ring <: List {" RING_FIELDS "}",
               "correspondence: add(d1); take()");
  const char *stale =
      LIST SUB("data take() { Node old = last; data d = super.take(); last = old; return d; }",
               "#if FIELDS\n" SAME_FIELDS "#endif");
  g_autofree char *with_lines = g_strconcat("#define FIELDS 1\n", stale, NULL);
  assert_finds(stale, NULL);
  assert_finds(with_lines, "correspondence: add(d1); take()");
  assert_finds(LIST_WITH("void drop() { free(first); }") SUB("void drop() {}", SAME_FIELDS),
               "correspondence: add(d1); drop()");
  assert_finds(LIST_WITH("int n; void tick() { n++; }") SUB(
                   "int m; void tick() { if (m < 6) m += 2; }", "%relation sub.m == 2 * super.n"),
               "correspondence: tick()*4");
}

#define ACYCLIC(next) "%invariant A(v) !" next "+(v, v)\n"
#define DISTINCT "%invariant A(v, w) (eq[value](v, w) -> v == w)\n"
#define TIE "void tie() { require(last != null); last.next = first; }"

static void test_invariants(void **state) {
  (void)state;
  assert_finds(
      LIST SUB("", SAME_FIELDS ACYCLIC("next") "%invariant A(v) E(f) (first(f) & sub.next*(f, v))"),
      NULL);
  assert_finds(LIST SUB("", SAME_FIELDS DISTINCT), "invariant: add(d1); add(d1)");
  assert_finds(LIST SUB("", "%invariant A(v, w) (next(v, w) -> le[value](v, w))"),
               "invariant: add(d2); add(d1)");
  // Sub's own invariant needs no correspondence, even after a new method.
  assert_finds(LIST SUB(TIE, ACYCLIC("sub.next")), "invariant: add(d1); tie()");
  assert_finds(LIST SUB(TIE, ""), NULL);
  const char *marks = LIST SUB(
      "struct Node { bool marked; } void mark() { require(last != null); last.marked = true; }",
      SAME_FIELDS "%invariant A(v) (marked(v) -> last(v))");
  assert_finds(marks, "invariant: add(d1); mark(); add(d1)");
}

#define BOX                                                                                        \
  "%class Box { int n; Box(int k) { if (k < 0) throw Bad; n = k; } int get() { return n; } }\n"

static void test_constructors(void **state) {
  (void)state;
  const char *wide = BOX "%class Wide { int a; Wide(int twice, int spare) { require(spare > 1);"
                         "if (twice < 0) throw Bad; a = twice / 2 + spare / LIMIT; }"
                         "int get() { return a; } }\n"
                         "%subtype Wide <: Box { %construct Wide(2 * k, ?) ~ Box(k) }";
  g_autofree char *limited = g_strconcat("#define LIMIT 70\n", wide, NULL);
  g_autofree char *unlimited = g_strconcat("#define LIMIT spare - 1\n", wide, NULL);
  assert_finds(limited, "result: Box(0, ?=70); get()");
  assert_finds(unlimited, NULL);
  assert_finds(
      BOX
      "%class Shy extends Box { Shy(int k) { super(k); require(k != 2); } } %subtype Shy <: Box",
      "require: Box(2)");
  assert_finds("%class A { int n; A(int k) { require(k >= 50); } int up() { return ++n; } }"
               "%class B extends A { B(int k) { super(k); } int up() { return ++n % 4; } }"
               "%subtype B <: A",
               "result: A(50); up()*4");
}

#define HANDING_OUT                                                                                \
  "Node head() { return first; }\n"                                                                \
  "data read(Node n) { return n.value; }\n"                                                        \
  "void reverse() { Node done = null; last = first; while (first != null) { Node n = first;\n"     \
  "  first = n.next; n.next = done; done = n; } first = done; }\n"
#define REVERSE_BY_VALUES                                                                          \
  "void reverse() { for (Node a = first; a != null; a = a.next)\n"                                 \
  "  for (Node b = a.next; b != null; b = b.next) { data d = a.value; a.value = b.value; "         \
  "b.value = d; } }"

static void test_nodes_that_are_handed_out(void **state) {
  (void)state;
  assert_finds(LIST_WITH(HANDING_OUT) SUB("", SAME_FIELDS), NULL);
  assert_finds(LIST_WITH("private " HANDING_OUT) SUB(REVERSE_BY_VALUES, SAME_FIELDS), NULL);
  assert_finds(LIST_WITH(HANDING_OUT) SUB(REVERSE_BY_VALUES, SAME_FIELDS),
               "correspondence: add(d1); add(d1); head(); reverse()");
  assert_finds(LIST_WITH(HANDING_OUT) SUB("Node head() { return last; }", SAME_FIELDS),
               "result: add(d1); add(d1); head()");
  assert_finds(LIST_WITH(HANDING_OUT) SUB("data read(Node n) { return first.value; }", SAME_FIELDS),
               "result: add(d1); add(d2); read(#1)");
  assert_finds(LIST_WITH("Node spare() { return new Node; }") SUB("", SAME_FIELDS), NULL);
}

#define MOVING(name, guard)                                                                        \
  "%class " name " { struct Node { Node next; data value; } Node first;\n"                         \
  "  void push(data d) { Node n = new Node; n.value = d; n.next = first; first = n; }\n"           \
  "  data pop() { if (first == null) throw Empty; Node n = first; first = n.next; "                \
  "return n.value; }\n"                                                                            \
  "  void move(" name " other) { " guard " first = other.first; other.first = null; }\n"
#define GUARD "if (other == this) return;"

static void test_objects_as_arguments_and_results(void **state) {
  (void)state;
  assert_finds(MOVING("A", GUARD) "}" MOVING("B", GUARD) "} %subtype B <: A", NULL);
  assert_finds(MOVING("A", GUARD) "}" MOVING("B", "") "} %subtype B <: A",
               "exception: A(); push(d1); move(o0); pop()");
  assert_finds(MOVING("A", GUARD) "}" MOVING(
                   "B", "if (other == this || first != null) return;") "} %subtype B <: A",
               "exception: A(); push(d1); A(); move(o1); pop()");
  assert_finds(MOVING("A", GUARD) "A self() { return this; } }" MOVING(
                   "B", GUARD) "B self() { return new B(); } } %subtype B <: A",
               "result: A(); self()");
}

#define SORTED                                                                                     \
  "%class List { struct Node { Node next; data value; } Node first; int count;\n"                  \
  "  void insert(data d) { Node n = new Node, before = null, at = first; n.value = d; count++;\n"  \
  "    while (at != null && at.value < d) { before = at; at = at.next; }\n"                        \
  "    n.next = at; if (before == null) first = n; else before.next = n; } }\n"
#define SORTED_FIELDS                                                                              \
  "%field first ~ first\n%field Node.next ~ Node.next\n%field Node.value ~ Node.value\n"
#define COUNT_FIELD "%field count ~ count\n"
#define PUSH                                                                                       \
  "void push(data d) { Node n = new Node; n.value = d; n.next = first; first = n; count++; }"

static void test_new_methods(void **state) {
  (void)state;
  assert_finds(SORTED SUB(PUSH, SORTED_FIELDS COUNT_FIELD), "invariant: insert(d1); push(d2)");
  assert_finds(SORTED SUB("void clear() { first = null; }", SORTED_FIELDS COUNT_FIELD),
               "invariant: insert(d1); clear()");
  assert_finds(SORTED SUB("void clear() { first = null; count = 0; }", SORTED_FIELDS COUNT_FIELD),
               NULL);
  assert_finds(LIST SUB(TIE, SAME_FIELDS), "invariant: add(d1); tie()");
  assert_finds(LIST SUB("data peek() { return first.value; }", ""), "fault: peek()");
  // Super faults on a state that keeps every fact.
  assert_finds(LIST_WITH("void check() { assert(first == null || first.value != null); }")
                   SUB("void blank() { require(first != null); first.value = null; }", SAME_FIELDS),
               "fault: add(d1); blank(); check()");
  // The state is read through a sentinel, on either side.
  assert_finds(LIST GOOD_RING "void clear() { header.after = header.before = header; } }"
                              "%subtype Ring <: List {" RING_FIELDS "}",
               NULL);
  assert_finds(
      LIST_WITH("void twice(data d) { add(d); add(d); } void clear() { first = last = null; }")
          GOOD_RING
      "}"
      "%subtype List <: Ring { %field null ~ header\n%field first ~ header.after\n"
      "%field last ~ header.before\n%field Node.next ~ E.after\n%field Node.value ~ E.item }",
      NULL);
}

// `clear` breaks the count, and `count_up` decides whether Super does too.
#define CLEARED(count_up)                                                                          \
  "%class List { struct Node { Node next; data value; } Node first; int count;\n"                  \
  "  void add(int k) { Node n = new Node; n.next = first; first = n;" count_up                     \
  "} }\n" SUB("void clear() { first = null; }", SORTED_FIELDS COUNT_FIELD)

static void assert_spared(const char *text) {
  g_autoptr(Fixture) fixture = fixture_new(text);
  g_autoptr(SearchResult) result = search_run(fixture->problem, &(SearchOptions){0}, NULL);
  assert_null(result->counterexample);
  assert_non_null(result->doubt);
}

static void test_only_a_proved_fact_refutes(void **state) {
  (void)state;
  assert_spared(CLEARED("if (count < 5000) count++;"));
  assert_spared(CLEARED("if (3 * k + 7 != 37042) count++;"));
  assert_spared(CLEARED("if (count < 1000000) count++;"));
  assert_spared(CLEARED("if (k * k != 1522756) count++;"));
  assert_finds(CLEARED("if (++count > 1000000) throw Full;"), "invariant: add(0); clear()");
}

static void test_ints_are_steered(void **state) {
  (void)state;
  assert_search("%class A { int f(int x, int y) { require(3 * x == 15231); return 0; } }\n"
                "%class B { int f(int x, int y) { return x > 0 && x - 2 * y == 4923 ? 1 : 0; } }"
                "%subtype B <: A",
                (SearchOptions){.effort = EFFORT_DEEP, .runs = 1}, "result: f(5077, 77)");
}

// Without a full correspondence nothing is known of Super, but a fault of Sub is still a fault.
static void test_new_methods_with_undetermined_fields(void **state) {
  (void)state;
  assert_finds(SORTED SUB(PUSH, SORTED_FIELDS), NULL);
  assert_finds(LIST SUB("void spoil() { last = null; }", ""), "fault: add(d1); spoil(); add(d1)");
  assert_finds(LIST_WITH("data end() { require(last != null); return last.value; }") SUB(
                   "data end() { return last.value; } void clear() { first = last = null; }", ""),
               NULL);
}

#define FULL_AT(size)                                                                              \
  LIST SUB("int n; void add(data d) { if (n == " size ") throw Full; n++; super.add(d); }"         \
           "data take() { data d = super.take(); n--; return d; }",                                \
           SAME_FIELDS)

static void test_large_structures(void **state) {
  (void)state;
  assert_finds(FULL_AT("40"), "exception: add(d1)*41");
  assert_finds(FULL_AT("300"), "exception: add(d1)*301");
  assert_finds(LIST_WITH("int at(int i) { return 0; }")
                   SUB("int at(int i) { return i == -4711 ? 1 : 0; }", ""),
               "result: at(-4711)");
  // No constant gives this size away.
  assert_search(LIST SUB("int n, two = 2; void add(data d) { n++; super.add(d); }"
                         "data take() { int t = two * two * two; if (n > t * t * t) return null; "
                         "data d = super.take(); n--; return d; }",
                         ""),
                (SearchOptions){.effort = EFFORT_DEEP}, "result: add(d1)*513; take()");
}

static void test_a_guide_leads_where_chance_does_not(void **state) {
  (void)state;
  enum { LOCKS = 12 };
  g_autoptr(GString) text = g_string_new("%class Safe { int at;\n");
  for (int i = 0; i < LOCKS; i++)
    g_string_append_printf(text, "int n%d; void turn%d() { n%d++; at = at == %d ? at + 1 : 0; }\n",
                           i, i, i, i);
  g_string_append(text, "bool open() { return at == 12; } }\n"
                        "%class Stuck extends Safe { bool open() { return false; } }\n"
                        "%subtype Stuck <: Safe");
  g_autoptr(Fixture) fixture = fixture_new(text->str);
  const Function *guide[LOCKS + 1];
  for (size_t i = 0; i <= LOCKS; i++)
    guide[i] = ((const Operation *)fixture->problem->claim->interface->methods->pdata[i])
                   ->method[SIDE_SUB];
  g_autoptr(SearchResult) blind = search_run(fixture->problem, &(SearchOptions){.depth = 2}, NULL);
  g_autoptr(SearchResult) guided = search_run(
      fixture->problem, &(SearchOptions){.guide = guide, .guide_length = LOCKS + 1}, NULL);
  assert_null(blind->counterexample);
  assert_int_equal(guided->counterexample->calls->len, 1 + LOCKS + 1);
}

static void test_stages_of_rising_effort(void **state) {
  (void)state;
  g_autoptr(Fixture) fixture = fixture_new(FULL_AT("300"));
  g_autoptr(Search) search = search_new(fixture->problem, &(SearchOptions){0}, NULL);
  assert_false(search_advance(search, EFFORT_QUICK, 1));
  assert_true(search_advance(search, EFFORT_QUICK, 100));
  g_autoptr(SearchResult) result = search_finish(search);
  assert_int_equal(result->counterexample->calls->len, 1 + 301);
}

// The paired language has no widths and no destructors, so these tests put them into the IR.

static Operation *last_method(const Fixture *fixture) {
  const GPtrArray *methods = fixture->problem->interface->methods;
  return methods->pdata[methods->len - 1];
}

static void assert_fixture_finds(const Fixture *fixture, const char *expected) {
  g_autoptr(SearchResult) result = search_run(fixture->problem, &(SearchOptions){0}, NULL);
  g_autofree char *calls = result->counterexample ? calls_of(result->counterexample) : NULL;
  assert_string_equal(calls ? calls : "", expected);
}

static void assert_finds_with_width(const char *condition, Type super, Type sub,
                                    const char *expected) {
  g_autofree char *text =
      g_strdup_printf("%%class A { bool f(int k) { return false; } }"
                      "%%class B { bool f(int k) { return %s; } } %%subtype B <: A",
                      condition);
  g_autoptr(Fixture) fixture = fixture_new(text);
  last_method(fixture)->method[SIDE_SUPER]->locals[1].type = super;
  last_method(fixture)->method[SIDE_SUB]->locals[1].type = sub;
  assert_fixture_finds(fixture, expected);
}

static void test_ints_with_a_width(void **state) {
  (void)state;
  const Type int8 = {.kind = TYPE_INT, .bits = 8};
  const Type int32 = {.kind = TYPE_INT, .bits = 32};
  const Type uint8 = {.kind = TYPE_INT, .bits = 8, .is_unsigned = true};
  assert_finds_with_width("k > 127 || k < -128", int8, int8, "");
  assert_finds_with_width("k > 255 || k < 0", uint8, uint8, "");
  assert_finds_with_width("k > 127 || k < 0", int8, uint8, "");
  assert_finds_with_width("k / 40000 > 40000", int32, int32, "f(1600040000)");
  assert_finds_with_width("k / 40000 < -40000", int32, int32, "f(-1600040000)");
}

static void assert_finds_in_destructor(const char *text, const char *expected) {
  g_autoptr(Fixture) fixture = fixture_new(text);
  last_method(fixture)->is_destructor = true;
  assert_fixture_finds(fixture, expected);
}

#define DESTROYED(fails)                                                                           \
  LIST_WITH("void destroy() {}")                                                                   \
  SUB("int n, two = 2; void add(data d) { n++; super.add(d); }"                                    \
      "void destroy() { assert(!(" fails ")); }",                                                  \
      "")

static void test_destructors_are_tried_at_many_sizes(void **state) {
  (void)state;
  assert_finds_in_destructor(DESTROYED("n == two * two * two * two * two"),
                             "add(d1)*32; destroy()");
  assert_finds_in_destructor(DESTROYED("n == two * two * two * two + 3"), "add(d1)*19; destroy()");
}

static void test_nodes_that_are_nested_in_no_class(void **state) {
  (void)state;
  g_autoptr(Fixture) fixture = fixture_new(LIST GOOD_RING "} %subtype Ring <: List");
  FOR_EACH (Record, record, fixture->program->records) {
    record->owner = NULL;
    if (record->nested)
      g_ptr_array_set_size(record->nested, 0);
  }
  FOR_EACH (Field, field, fixture->program->fields)
    field->owner = field->record;
  g_autoptr(GPtrArray) guesses = infer_correspondences(fixture->problem, NULL);
  g_autoptr(GString) lines = g_string_new(NULL);
  correspondence_format(guesses->pdata[0], "", lines);
  assert_string_equal(lines->str, RING_FIELDS);
}

static void count_filled_lists(void *most, const PairState *state) {
  guint count = 0;
  FOR_EACH_VALUE (const Couple, objects, state->objects)
    count += heap_cell(state->heap, objects->side[SIDE_SUPER])->fields[0] != 0;
  *(guint *)most = MAX(*(guint *)most, count);
}

static void test_objects_that_no_method_takes(void **state) {
  (void)state;
  g_autoptr(Fixture) fixture = fixture_new(LIST SUB("", ""));
  fixture->problem->claim->interface->passes_objects = true;
  guint most = 0;
  search_result_free(search_run(
      fixture->problem, &(SearchOptions){.observe = count_filled_lists, .context = &most}, NULL));
  assert_int_equal(most, 3);
}

// The best guess must be these lines, and must hold when pasted into the claim.
static void assert_infers(const char *classes, const char *claim, const char *expected) {
  g_autofree char *bare = g_strconcat(classes, claim, NULL);
  g_autoptr(Fixture) fixture = fixture_new(bare);
  g_autoptr(GPtrArray) guesses = infer_correspondences(fixture->problem, NULL);
  g_autoptr(GString) lines = g_string_new(NULL);
  if (guesses->len > 0)
    correspondence_format(guesses->pdata[0], "", lines);
  assert_string_equal(lines->str, expected);
  g_autofree char *pasted = g_strconcat(bare, " {\n", lines->str, "}", NULL);
  assert_finds(pasted, NULL);
}

#define QUEUE_OF(members, add, take)                                                               \
  "%class Q { " members "\n void add(data d) {" add "}\n data take() {" take "} }\n"

static void test_inference(void **state) {
  (void)state;
  assert_infers(LIST GOOD_RING "}", "%subtype Ring <: List", RING_FIELDS);
  assert_infers(LIST GOOD_RING "}", "%subtype List <: Ring",
                "%field null ~ header\n%field first ~ header.after\n%field last ~ header.before\n"
                "%field Node.next ~ E.after\n%field Node.value ~ E.item\n");
  // The same names, but the list runs the other way.
  assert_infers(
      LIST QUEUE_OF("struct Node { Node next, back; data value; } Node first, last;",
                    "Node n = new Node; n.value = d; n.next = first;"
                    "if (first == null) last = n; else first.back = n; first = n;",
                    "if (last == null) throw Empty; data d = last.value; last = last.back;"
                    "if (last == null) first = null; else last.next = null; return d;"),
      "%subtype Q <: List",
      "%field last ~ first\n%field first ~ last\n"
      "%field Node.back ~ Node.next\n%field Node.value ~ Node.value\n");
  assert_infers(LIST QUEUE_OF("List inner = new List();", "inner.add(d);", "return inner.take();"),
                "%subtype Q <: List",
                "%field inner.first ~ first\n%field inner.last ~ last\n"
                "%field Node.next ~ Node.next\n%field Node.value ~ Node.value\n");
  assert_infers(
      "%class A { struct N { N n; int k; } N x, y; int size, calls; bool odd;\n"
      "  void l(int k) { N a = new N; a.k = k; a.n = x; x = a; size++; calls++; odd = !odd; }\n"
      "  void r(int k) { N a = new N; a.k = k; a.n = y; y = a; size++; } }\n"
      "%class B { struct M { int key; M m; } bool flag; int count; M q, p;\n"
      "  void l(int k) { M a = new M; a.key = k; a.m = p; p = a; count++; flag = !flag; }\n"
      "  void r(int k) { M a = new M; a.key = k; a.m = q; q = a; count++; } }\n",
      "%subtype B <: A",
      "%field p ~ x\n%field q ~ y\n%field count ~ size\n%field flag ~ odd\n"
      "%field M.m ~ N.n\n%field M.key ~ N.k\n");
}

#define TREE(name, less)                                                                           \
  "%class " name " { struct N { N left, right; data key; } N root;\n"                              \
  "  private N put(N n, data d) { if (n == null) { n = new N; n.key = d; }\n"                      \
  "    else if (d " less " n.key) n.left = put(n.left, d);\n"                                      \
  "    else if (d != n.key) n.right = put(n.right, d); return n; }\n"                              \
  "  void insert(data d) { root = put(root, d); } }\n"

static void test_inference_of_a_mirrored_tree(void **state) {
  (void)state;
  assert_infers(TREE("A", "<") TREE("B", ">"), "%subtype B <: A",
                "%field root ~ root\n%field N.right ~ N.left\n%field N.left ~ N.right\n"
                "%field N.key ~ N.key\n");
}

static void assert_facts(const char *text, const char *expected) {
  g_autoptr(Fixture) fixture = fixture_new(text);
  g_autoptr(GArray) facts = infer_facts(fixture->problem, NULL);
  g_autoptr(GString) list = g_string_new(NULL);
  for (size_t i = 0; i < facts->len; i++)
    fact_format(&g_array_index(facts, Fact, i), g_string_append(list, i > 0 ? "; " : ""));
  assert_string_equal(list->str, expected);
}

static void test_facts(void **state) {
  (void)state;
  assert_facts(SORTED SUB("", ""),
               "there is no cycle along next; no node is shared along next; "
               "count counts the nodes from first along next; value ascends along next");
  assert_facts(LIST SUB("", ""),
               "there is no cycle along next; no node is shared along next; "
               "last is the last node from first along next; first and last are null together");
  assert_facts(LIST GOOD_RING "} %subtype List <: Ring",
               "no node is shared along after; before inverts after; "
               "no node is shared along before; after inverts before");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_outcomes),
      cmocka_unit_test(test_oracles_are_apart),
      cmocka_unit_test(test_failures_that_refute_nothing),
      cmocka_unit_test(test_declared_lines),
      cmocka_unit_test(test_invariants),
      cmocka_unit_test(test_only_a_proved_fact_refutes),
      cmocka_unit_test(test_ints_are_steered),
      cmocka_unit_test(test_constructors),
      cmocka_unit_test(test_nodes_that_are_handed_out),
      cmocka_unit_test(test_objects_as_arguments_and_results),
      cmocka_unit_test(test_new_methods),
      cmocka_unit_test(test_new_methods_with_undetermined_fields),
      cmocka_unit_test(test_large_structures),
      cmocka_unit_test(test_a_guide_leads_where_chance_does_not),
      cmocka_unit_test(test_stages_of_rising_effort),
      cmocka_unit_test(test_ints_with_a_width),
      cmocka_unit_test(test_destructors_are_tried_at_many_sizes),
      cmocka_unit_test(test_nodes_that_are_nested_in_no_class),
      cmocka_unit_test(test_objects_that_no_method_takes),
      cmocka_unit_test(test_inference),
      cmocka_unit_test(test_inference_of_a_mirrored_tree),
      cmocka_unit_test(test_facts),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
