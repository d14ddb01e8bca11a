// Property tests on seeded random programs: the theorem behind %preserve, and the soundness of both
// ways to prove it.
#include "support/support.h"

#include "apps/preserve/equivalence.h"
#include "apps/preserve/trace_search.h"
#include "front/paired/load.h"

#define PICK(random, words) ((words)[g_rand_int_range(random, 0, G_N_ELEMENTS(words))])

static const char claim_text[] = "%preserve Main.run { %change Old => New }\n";

typedef struct Pattern {
  const char *opening; // of each class, after its name, which `$` stands for
  const char *const *methods;
  size_t method_count;
  const char *const *statements;
  size_t statement_count;
} Pattern;

// Writes Old, and New, in which one statement is replaced, added or left out.
static void write_versions(GRand *random, const Pattern *pattern, GString *text) {
  g_autoptr(GString) old = g_string_new("%class Old");
  g_autoptr(GString) new = g_string_new("%class New");
  g_auto(GStrv) parts = g_strsplit(pattern->opening, "$", -1);
  for (char **part = parts; *part; part++) {
    g_string_append_printf(old, "%s%s", part == parts ? "" : "Old", *part);
    g_string_append_printf(new, "%s%s", part == parts ? "" : "New", *part);
  }
  const size_t mutated = g_rand_int_range(random, 0, (gint32)pattern->method_count);
  for (size_t m = 0; m < pattern->method_count; m++) {
    g_auto(GStrv) around = g_strsplit(pattern->methods[m], "...", 2);
    g_string_append(old, around[0]);
    g_string_append(new, around[0]);
    const gint32 length = g_rand_int_range(random, 1, 4);
    const gint32 edited = m == mutated ? g_rand_int_range(random, 0, length) : -1;
    for (gint32 i = 0; i < length; i++) {
      const gint32 count = (gint32)pattern->statement_count;
      const char *statement = pattern->statements[g_rand_int_range(random, 0, count)];
      const gint32 edit = i == edited ? g_rand_int_range(random, 1, 4) : 0;
      g_string_append(old, statement);
      g_string_append(new, edit & 1 ? "" : statement);
      g_string_append(new, edit & 2 ? pattern->statements[g_rand_int_range(random, 0, count)] : "");
    }
    g_string_append_printf(old, "%s\n", around[1]);
    g_string_append_printf(new, "%s\n", around[1]);
  }
  g_string_append_printf(text, "%s}\n%s}\n", old->str, new->str);
}

static Program *load(Sources *sources, const char *text) {
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  Program *program = program_load_text(sources, "random.tvp", text, diagnostics);
  if (!program)
    fail_msg("%s in\n%s", diagnostics_at(diagnostics, 0)->text, text);
  return program;
}

static Revision *revision_of(const Program *program) {
  return revision_new(program, ((const Claim *)program->claims->pdata[0])->preserve);
}

// ---- Programs in which cells of both sides call each other and use each other's fields

static const char cell_text[] =
    "%class Cell { struct Bead { int weight; } int value; Cell link = this; Bead bead = new Bead;\n"
    "  Cell next() { return link; }  int get() { return value; }\n"
    "  void point(Cell c) { link = c; }  void add(int k) { value += k; }\n"
    "  void steal(Cell c) { value += c.value; c.link = this; }\n"
    "  void trade(Cell c) { Bead b = c.bead; c.bead = bead; bead = b; b.weight++; }\n"
    "  void refuse() { if (value % 2 == 1) throw Odd; }\n"
    "  Cell spawn() { Cell c = new Cell(); c.link = this; return c; }\n"
    "  void ring(Old o) { if (value++ == 0) o.second(this, 1); } }\n";

static char *random_open_program(GRand *random) {
  static const char *const methods[] = {"Cell first(Cell p, int k) { ... return a; }",
                                        "int second(Cell p, int k) { ... return n; }",
                                        "Cell third(Cell p, int k) { ... return p; }"};
  static const char *const inside[] = {
      "a = p;",           "b = a;",
      "a = b;",           "p = b;",
      "a = new Cell();",  "b = p.spawn();",
      "a = a.next();",    "n += k;",
      "n = b.get();",     "k = 2;",
      "a.add(k);",        "b.add(1);",
      "b.point(p);",      "p.point(b);",
      "b.steal(p);",      "p.steal(b);",
      "b.trade(a);",      "p.refuse();",
      "b = new Cell();",  "b.get();",
      "if (a == p) n++;", "try { a.refuse(); } catch (Odd) { n++; }"};
  static const char *const outside[] = {
      "x = o.first(y, 1);", "y = o.third(x, sum);", "sum += o.second(y, 2);",
      "y = o.first(x, 0);", "x.steal(y);",          "y.trade(x);",
      "x.ring(o);",         "y = x.next();",        "x = new Cell();",
      "if (x == y) sum++;", "sum += y.get();",      "y.point(x);"};
  const Pattern pattern = {" { Cell a = new Cell(), b = new Cell(); int n;\n", methods,
                           G_N_ELEMENTS(methods), inside, G_N_ELEMENTS(inside)};
  GString *text = g_string_new(cell_text);
  write_versions(random, &pattern, text);
  g_string_append(text, "%class Main { Cell x = new Cell(), y = new Cell(); int sum;\n"
                        "void run() { Old o = new Old();\n");
  for (size_t i = 0; i < 8; i++)
    g_string_append_printf(text, "try { %s %s } catch { sum--; }\n",
                           i % 2 ? "if (choose_bool())" : "", PICK(random, outside));
  return g_string_free(g_string_append(g_string_append(text, "} }\n"), claim_text), false);
}

enum { OPEN_CHOICES = 4 };

// A plain run of one version, which shares no code with the checker.
typedef struct Plain {
  const Record *old;
  const Record *created; // for `new Old`
  Heap *heap;
  GArray *unaffected; // Value, in order of creation
} Plain;

static void mark_side(void *context, const Machine *machine, Heap *heap, Value reference) {
  Plain *plain = context;
  const Value creator = machine_locals(machine, machine->depth - 1)[0];
  Cell *cell = heap_cell(heap, reference);
  cell->tag = (creator && heap_cell(heap, creator)->tag) ||
              (!cell->record->is_node && cell->record == plain->created);
  if (!cell->tag)
    g_array_append_val(plain->unaffected, reference);
}

static const Record *replace(void *context, const Record *class) {
  const Plain *plain = context;
  return class == plain->old ? plain->created : class;
}

static Plain run_plainly(const Revision *revision, const char *created, unsigned choices) {
  Plain plain = {program_find_class(revision->program, "Old"),
                 program_find_class(revision->program, created), heap_new(),
                 g_array_new(false, false, sizeof(Value))};
  const Hooks hooks = {.context = &plain, .allocate = mark_side, .substitute = replace};
  g_autoptr(Machine) machine = machine_new();
  machine->hooks = &hooks;
  machine_start(machine, plain.heap, revision->start, 0, NULL);
  for (; machine_run(machine, plain.heap, 100000) == STATUS_CHOOSING; choices /= 2)
    machine_choose(machine, choices % 2);
  assert_int_equal(machine->ending.status, STATUS_RETURNED);
  return plain;
}

typedef struct Bijection {
  Value *forth;
  Value *back;
} Bijection;

static bool maps_to(const Bijection *map, Value a, Value b) {
  if (a != 0 && b != 0 && map->forth[a] == 0 && map->back[b] == 0) {
    map->forth[a] = b;
    map->back[b] = a;
  }
  return map->forth[a] == b;
}

// Affected cells count by their identity alone.
static bool are_isomorphic(const Plain *before, const Plain *after) {
  g_autofree Value *forth = g_new0(Value, before->heap->length);
  g_autofree Value *back = g_new0(Value, after->heap->length);
  const Bijection map = {forth, back};
  bool same = before->unaffected->len == after->unaffected->len;
  for (guint i = 0; same && i < before->unaffected->len; i++)
    maps_to(&map, g_array_index(before->unaffected, Value, i),
            g_array_index(after->unaffected, Value, i));
  for (guint i = 0; same && i < before->unaffected->len; i++) {
    const Cell *a = heap_cell(before->heap, g_array_index(before->unaffected, Value, i));
    const Cell *b = heap_cell(after->heap, g_array_index(after->unaffected, Value, i));
    same = cell_fields(a) == cell_fields(b);
    for (guint slot = 0; same && slot < cell_fields(a)->len; slot++)
      same = type_is_pointer(((const Field *)cell_fields(a)->pdata[slot])->type)
                 ? maps_to(&map, a->fields[slot], b->fields[slot])
                 : a->fields[slot] == b->fields[slot];
  }
  return same;
}

static bool heaps_agree(const Revision *revision, unsigned choices) {
  Plain runs[] = {run_plainly(revision, "Old", choices), run_plainly(revision, "New", choices)};
  const bool same = are_isomorphic(&runs[0], &runs[1]);
  for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
    heap_free(runs[i].heap);
    g_array_unref(runs[i].unaffected);
  }
  return same;
}

static bool traces_agree(const Revision *revision, unsigned choices) {
  g_autoptr(Lockstep) lockstep = lockstep_new(revision);
  Stop stop = STOP_PAUSED;
  for (; (stop = lockstep_run(lockstep, 1000000)) == STOP_CHOICE; choices /= 2)
    lockstep_choose(lockstep, choices % 2);
  assert_true(stop == STOP_ENDED || stop == STOP_DIFFERENT);
  return stop == STOP_ENDED;
}

// The search merges states, so it is also checked against this plain enumeration of the runs.
static void test_equivalent_traces_leave_isomorphic_heaps(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(2014);
  size_t counts[2][2] = {{0}}; // by whether the traces agree, and the heaps
  for (size_t round = 0; round < 500; round++) {
    g_autofree char *text = random_open_program(random);
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Program) program = load(sources, text);
    g_autoptr(Revision) revision = revision_of(program);
    bool always = true;
    for (unsigned choices = 0; choices < 1U << OPEN_CHOICES; choices++) {
      const bool traces = traces_agree(revision, choices);
      const bool heaps = heaps_agree(revision, choices);
      if (traces && !heaps)
        fail_msg("the heaps differ with the choices %u of\n%s", choices, text);
      counts[traces][heaps]++;
      always &= traces;
    }
    g_autoptr(TraceSearch) search = trace_search_run(revision, &(TraceSearchOptions){0}, NULL);
    if (trace_search_is_exhaustive(search) != always || (search->difference == NULL) != always)
      fail_msg("the search disagrees with enumeration on\n%s", text);
  }
  assert_true(counts[true][true] > 1000);
  assert_true(counts[false][false] > 500);
  assert_true(counts[false][true] > 50); // the converse does not hold
}

// ---- Programs with a closed unit, which the provers can take on

static char *random_closed_program(GRand *random) {
  static const char *const methods[] = {"void put(Item p) { ... }",
                                        "Item get() { Item p = null; ... return p; }"};
  static const char *const inside[] = {
      "head = new Link(p, head);",
      "if (head != null) head = head.rest();",
      "if (head != null) p = head.item();",
      "p = head.item();",
      "require(head != null);",
      "if (head == null) throw Empty;",
      "if (p == null) flag = true;",
      "if (flag) p = null;",
      "flag = !flag;",
      "if (head != null && head.item() == p) head = null;",
      "if (head != null) head.set(p);",
      "head = null;",
  };
  const Pattern pattern = {" { Link head; bool flag;\n", methods, G_N_ELEMENTS(methods), inside,
                           G_N_ELEMENTS(inside)};
  GString *text = g_string_new(
      "%class Item {}\n"
      "%class Link { Item item; Link rest; Link(Item i, Link r) { item = i; rest = r; }\n"
      "  Item item() { return item; } Link rest() { return rest; } void set(Item i) { item = i; "
      "}}\n"
      "%class Main { void run() { Old o = new Old(); Item x = null; while (true) try {\n"
      "  if (choose_bool()) x = choose_bool() ? null : new Item();\n"
      "  if (choose_bool()) o.put(x); else x = o.get(); } catch {} } }\n");
  write_versions(random, &pattern, text);
  return g_string_free(g_string_append(text, claim_text), false);
}

// ---- Programs whose unit calls out, to an object that may answer anything, throw or call back

static char *random_calling_program(GRand *random) {
  static const char *const methods[] = {"void put(Item p) { ... }",
                                        "Item get() { Item p = null; ... return p; }",
                                        "private Item help(Item p) { ... return p; }"};
  static const char *const inside[] = {
      "{ Node n = new Node; n.item = p; n.next = head; head = n; }",
      "if (head != null) head = head.next;",
      "if (head != null) p = head.item;",
      "for (Node n = head; n != null; n = n.next) ear.hear(n.item, 7);",
      "flag = !flag;",
      "flag = true;",
      "flag = ear.ask();",
      "if (flag) ear.hear(p, 7);",
      "ear.hear(p, 8);",
      "{ flag = !flag; ear.ask(); flag = !flag; }",
      "ear.ask();",
      "p = ear.give();",
      "if (p == null) flag = false;",
      "try { ear.ask(); } catch (Deaf) { flag = true; }",
      "try { ear.ask(); } catch {}",
      "if (!flag) { flag = true; p = help(p); }",
      "if (flag) throw Full;",
  };
  static const char *const openings[] = {"ear = e;", "ear = e; flag = e.ask();"};
  static const char *const answers[] = {"", "if (choose_bool()) throw Deaf;",
                                        "if (o != null) o.peek();",
                                        "if (o != null && choose_bool()) o.toggle();"};
  g_autofree char *opening =
      g_strdup_printf(" { struct Node { Item item; Node next; } Node head; bool flag; Ear ear;\n"
                      "  $(Ear e) { %s } bool peek() { return flag; }\n"
                      "  void toggle() { flag = !flag; }\n",
                      PICK(random, openings));
  const Pattern pattern = {opening, methods, G_N_ELEMENTS(methods), inside, G_N_ELEMENTS(inside)};
  GString *text = g_string_new(NULL);
  g_string_printf(
      text,
      "%%class Item {}\n"
      "%%class Ear { Old o; void meet(Old old) { o = old; } void hear(Item i, int k) {}\n"
      "  bool ask() { %s return choose_bool(); }\n"
      "  Item give() { return choose_bool() ? null : new Item(); } }\n"
      "%%class Main { void run() { Ear e = new Ear(); Old o = new Old(e); e.meet(o);\n"
      "  while (choose_bool()) try { if (choose_bool()) o.put(new Item()); else o.get(); } catch "
      "{} } }\n",
      PICK(random, answers));
  write_versions(random, &pattern, text);
  return g_string_free(g_string_append(text, claim_text), false);
}

// The provers get no help from search here.
static void check_proofs(char *(*generate)(GRand *), size_t rounds) {
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  size_t proved = 0;
  size_t refuted = 0;
  for (size_t round = 0; round < rounds; round++) {
    g_autofree char *text = generate(random);
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Program) program = load(sources, text);
    g_autoptr(Revision) revision = revision_of(program);
    const DecideOptions options = {
        .searches = SEARCHES_NONE,
        .prover = {.threads = 1, .max_structures = 3000, .max_effort = 5000}};
    g_autoptr(Equivalence) proof = equivalence_prove(revision, &options);
    g_autoptr(TraceSearch) search =
        trace_search_run(revision, &(TraceSearchOptions){.depth = 12, .runs = 20}, NULL);
    if (proof->proved && search->difference)
      fail_msg("this is proved, but false:\n%s", text);
    proved += proof->proved;
    refuted += search->difference != NULL;
  }
  assert_true(proved >= 4);
  assert_true(refuted >= 4);
}

static void test_no_proved_change_has_a_difference(void **state) {
  (void)state;
  check_proofs(random_closed_program, 24);
}

static void test_nor_has_one_that_calls_out(void **state) {
  (void)state;
  check_proofs(random_calling_program, 24);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_equivalent_traces_leave_isomorphic_heaps),
      cmocka_unit_test(test_no_proved_change_has_a_difference),
      cmocka_unit_test(test_nor_has_one_that_calls_out),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
