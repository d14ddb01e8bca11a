// Analyses from text, and random formulas and heaps: see worlds.h.
#include "derive/worlds.h"

#include "logic/evaluate.h"

#include <string.h>

char *world_diagnostics(const World *world) {
  GString *text = g_string_new(NULL);
  diagnostics_format(world->diagnostics, false, text);
  return g_string_free(text, false);
}

World *world_load(const char *program, const char *input, const LoadOptions *options) {
  World *world = g_new(World, 1);
  world->sources = sources_new();
  world->diagnostics = diagnostics_new();
  world->program = g_strdup(program);
  world->analysis =
      classic_load_text(world->sources, "test", program, input, NULL, options, world->diagnostics);
  if (!world->analysis)
    fail_msg("%s\n%s", program, world_diagnostics(world));
  return world;
}

World *world_with_action(const char *declarations, const char *body, const char *input,
                         const LoadOptions *options) {
  g_autofree char *program = g_strdup_printf(
      "%s\n%%%%\n%%action Act() {\n%s\n}\n%%%%\nin Act() out\n", declarations, body);
  return world_load(program, input, options);
}

void world_free(World *world) {
  analysis_free(world->analysis);
  diagnostics_free(world->diagnostics);
  sources_free(world->sources);
  g_free(world->program);
  g_free(world);
}

const Action *world_action(const World *world) {
  return world->analysis->actions->pdata[0];
}

const Structure *world_input(const World *world, size_t index) {
  return ((const InitialStructure *)world->analysis->initial->pdata[index])->structure;
}

size_t world_predicate(const World *world, const char *name) {
  size_t index = vocabulary_find(world->analysis->vocabulary, name);
  assert_true(index != NO_PREDICATE);
  return index;
}

bool one_in(GRand *random, int count) {
  return g_rand_int_range(random, 0, count) == 0;
}

char random_letter(GRand *random, const char *letters) {
  return letters[g_rand_int_range(random, 0, (int)strlen(letters))];
}

// Heaps

static bool has_edge(const Structure *heap, size_t predicate, size_t from, size_t to) {
  return structure_get2(heap, predicate, from, to) == KLEENE_TRUE;
}

// The nodes that one or more steps lead to, as bits.
static unsigned reachable(const Structure *heap, size_t predicate, size_t start) {
  size_t count = structure_node_count(heap);
  unsigned found = 0, before;
  do {
    before = found;
    for (size_t from = 0; from < count; from++)
      for (size_t to = 0; to < count && (from == start || found >> from & 1); to++)
        found |= (unsigned)has_edge(heap, predicate, from, to) << to;
  } while (found != before);
  return found;
}

static bool pair_is_allowed(const Structure *heap, const Predicate *predicate, size_t a, size_t b) {
  size_t p = predicate->index;
  if (a == b || structure_get1(heap, p, a) != KLEENE_TRUE ||
      structure_get1(heap, p, b) != KLEENE_TRUE)
    return true;
  size_t edges = predicate->unique_per_component;
  return !predicate_has(predicate, PROPERTY_UNIQUE) &&
         (edges == NO_PREDICATE || !(reachable(heap, edges, a) >> b & 1));
}

static bool edge_is_allowed(const Structure *heap, const Predicate *predicate, size_t a, size_t b) {
  size_t p = predicate->index;
  if (!has_edge(heap, p, a, b))
    return a != b || !predicate_has(predicate, PROPERTY_REFLEXIVE);
  for (size_t c = 0; c < structure_node_count(heap); c++)
    if ((predicate_has(predicate, PROPERTY_FUNCTION) && c != b && has_edge(heap, p, a, c)) ||
        (predicate_has(predicate, PROPERTY_INVFUNCTION) && c != a && has_edge(heap, p, c, b)) ||
        (predicate_has(predicate, PROPERTY_TRANSITIVE) && has_edge(heap, p, b, c) &&
         !has_edge(heap, p, a, c)))
      return false;
  bool back = has_edge(heap, p, b, a);
  return !(predicate_has(predicate, PROPERTY_ANTIREFLEXIVE) && a == b) &&
         !(predicate_has(predicate, PROPERTY_SYMMETRIC) && !back) &&
         !(predicate_has(predicate, PROPERTY_ANTISYMMETRIC) && back && a != b) &&
         !(predicate_has(predicate, PROPERTY_ACYCLIC) && reachable(heap, p, a) >> a & 1);
}

bool heap_has_properties(const Structure *heap, const Predicate *predicate) {
  size_t count = structure_node_count(heap);
  for (size_t a = 0; a < count; a++)
    for (size_t b = 0; b < count; b++)
      if ((predicate->arity == 1 && !pair_is_allowed(heap, predicate, a, b)) ||
          (predicate->arity == 2 && !edge_is_allowed(heap, predicate, a, b)))
        return false;
  return true;
}

// Sets random tuples, and takes back each that breaks a property.
static void fill(Structure *heap, const Predicate *predicate, GRand *random) {
  size_t count = structure_node_count(heap);
  for (size_t node = 0; node < count && predicate_has(predicate, PROPERTY_REFLEXIVE); node++)
    structure_set2(heap, predicate->index, node, node, KLEENE_TRUE);
  if (predicate->arity == 0)
    structure_set0(heap, predicate->index, kleene_from_bool(g_rand_boolean(random)));
  int most = (int)(count * predicate->arity * predicate->arity);
  for (int tries = g_rand_int_range(random, 0, most + 1); tries > 0; tries--) {
    size_t tuple[3];
    for (size_t i = 0; i < G_N_ELEMENTS(tuple); i++)
      tuple[i] = g_rand_int_range(random, 0, (int)count);
    Kleene before = structure_get(heap, predicate->index, tuple);
    structure_set(heap, predicate->index, tuple, KLEENE_TRUE);
    if (predicate_has(predicate, PROPERTY_SYMMETRIC))
      structure_set2(heap, predicate->index, tuple[1], tuple[0], KLEENE_TRUE);
    if (!heap_has_properties(heap, predicate))
      structure_set(heap, predicate->index, tuple, before);
  }
}

Structure *random_heap(const Vocabulary *vocabulary, size_t node_count, GRand *random) {
  Structure *heap = structure_new(vocabulary, node_count);
  for (size_t i = BUILT_IN_PREDICATES; i < vocabulary_count(vocabulary); i++)
    if (!vocabulary_at(vocabulary, i)->definition)
      fill(heap, vocabulary_at(vocabulary, i), random);
  structure_evaluate_definitions(heap);
  return heap;
}

void assert_definitions_hold(const Structure *heap, const char *context) {
  g_autoptr(Structure) expected = structure_copy(heap);
  structure_evaluate_definitions(expected);
  if (!structure_equal(heap, expected))
    fail_msg("%s\ngave     %s\nexpected %s", context, structure_to_string(heap),
             structure_to_string(expected));
}

// Formulas

typedef struct Writer {
  GRand *random;
  Alphabet alphabet;
  GString *out;
} Writer;

static void write_atom(const Writer *writer, const char *variables) {
  GRand *random = writer->random;
  if (!*variables || one_in(random, 12)) {
    g_string_append_printf(writer->out, "%c()", random_letter(random, writer->alphabet.nullary));
    return;
  }
  char v = random_letter(random, variables), w = random_letter(random, variables);
  if (one_in(random, 10))
    g_string_append_printf(writer->out, "%c == %c", v, w);
  else if (g_rand_boolean(random))
    g_string_append_printf(writer->out, "%c(%c)", random_letter(random, writer->alphabet.unary), v);
  else
    g_string_append_printf(writer->out, "%c(%c,%c)", random_letter(random, writer->alphabet.binary),
                           v, w);
}

static void write_formula(const Writer *writer, const char *variables, int depth);

// In the pattern, # is a subformula.
static void write_pattern(const Writer *writer, const char *pattern, const char *variables,
                          int depth) {
  for (; *pattern; pattern++) {
    if (*pattern == '#')
      write_formula(writer, variables, depth - 1);
    else
      g_string_append_c(writer->out, *pattern);
  }
}

static void write_closure(const Writer *writer, const char *variables, int depth) {
  GRand *random = writer->random;
  char from = random_letter(random, variables), to = random_letter(random, variables);
  char edges = random_letter(random, writer->alphabet.binary);
  if (!one_in(random, 3)) {
    g_string_append_printf(writer->out, "%c%c(%c,%c)", edges, random_letter(random, "*+"), from,
                           to);
    return;
  }
  g_autofree char *pattern = g_strdup_printf("(TC(%c,%c)(i,j) (%c(i,j) %c #))", from, to, edges,
                                             random_letter(random, "&&|"));
  g_autofree char *inner = g_strconcat(variables, "ijij", NULL);
  write_pattern(writer, pattern, inner, depth - 1);
}

static void write_formula(const Writer *writer, const char *variables, int depth) {
  static const char *const connectives[] = {"!(#)",       "(# & #)",   "(# & #)",    "(# | #)",
                                            "(# & !(#))", "(# <-> #)", "(# ? # : #)"};
  GRand *random = writer->random;
  if (depth <= 0 || one_in(random, 5)) {
    write_atom(writer, variables);
  } else if (*variables && one_in(random, 10)) {
    write_closure(writer, variables, depth);
  } else if (one_in(random, 3)) {
    char bound = random_letter(random, "efg"); // few names, so that some are shadowed
    g_autofree char *pattern = g_strdup_printf("(%c(%c) #)", random_letter(random, "EEA"), bound);
    g_autofree char *inner = g_strdup_printf("%s%c%c", variables, bound, bound);
    write_pattern(writer, pattern, inner, depth);
  } else {
    write_pattern(writer, connectives[g_rand_int_range(random, 0, G_N_ELEMENTS(connectives))],
                  variables, depth);
  }
}

char *random_formula_text(GRand *random, Alphabet alphabet, const char *variables, int depth) {
  for (;;) {
    Writer writer = {random, alphabet, g_string_new(NULL)};
    write_formula(&writer, variables, depth);
    g_autofree char *text = g_string_free(writer.out, false);
    if (strspn(variables, text) == strlen(variables))
      return g_steal_pointer(&text);
  }
}
