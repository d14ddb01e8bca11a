// Focus loses no heap, adds none, and makes its formula definite.
#include "derive/worlds.h"
#include "engine/focus.h"
#include "logic/evaluate.h"

#include <string.h>

static const char declarations[] =
    "%p p() %p c(v) %p k(v) %p x(v) unique %p y(v) unique %p m(a,b) %p n(a,b) function\n"
    "%p g(a,b) invfunction %p h(a,b) function invfunction %p r(a,b) reflexive %p t(a,b,c)";

static World *load_focus(const char *formula, const char *input, Settings settings) {
  LoadOptions options = load_options_default();
  options.settings = settings;
  g_autofree char *body = g_strdup_printf("%%f { %s }", formula);
  return world_with_action(declarations, body, input, &options);
}

static const Formula *focus_formula(const World *world) {
  return world_action(world)->focus->pdata[0];
}

// NULL after a refusal, whose text goes to `*refusal`.
static GPtrArray *run_focus(const World *world, const Structure *structure, char **refusal) {
  g_autoptr(FocusPlan) plan =
      focus_plan_new(world->analysis->vocabulary, focus_formula(world), &world->analysis->settings);
  g_autoptr(GPtrArray) results = structure_array_new();
  bool done = focus_apply(plan, structure, results, refusal);
  if (!focus_is_needed(plan, structure))
    assert_true(done && results->len == 1 && structure_equal(results->pdata[0], structure));
  return done ? g_steal_pointer(&results) : NULL;
}

static bool some_result_covers(const GPtrArray *results, const Structure *heap) {
  for (size_t i = 0; i < results->len; i++)
    if (structure_embeds(heap, results->pdata[i], NULL))
      return true;
  return false;
}

static void assert_definite(const World *world, const GPtrArray *results) {
  const Formula *formula = focus_formula(world);
  g_autoptr(Query) query =
      query_new(world->analysis->vocabulary, formula, formula->free, formula->free_count);
  for (size_t i = 0; i < results->len; i++) {
    size_t nodes[3] = {0}, count = structure_node_count(results->pdata[i]);
    for (bool more = count > 0; more; more = tuple_next(nodes, formula->free_count, count))
      if (query_value(query, results->pdata[i], nodes) == KLEENE_HALF)
        fail_msg("%s\nis 1/2 in %s", world->program, structure_to_string(results->pdata[i]));
  }
}

// Focuses the first structure of the input into so many, which must cover all the others.
static void check_with(Settings settings, const char *formula, const char *input, size_t count) {
  g_autoptr(World) world = load_focus(formula, input, settings);
  g_autofree char *refusal = NULL;
  g_autoptr(GPtrArray) results = run_focus(world, world_input(world, 0), &refusal);
  assert_non_null(results);
  assert_int_equal(results->len, count);
  for (size_t i = 1; i < world->analysis->initial->len; i++)
    assert_true(some_result_covers(results, world_input(world, i)));
  if (!settings.lenient_focus)
    assert_definite(world, results);
}

static void check(const char *formula, const char *input, size_t count) {
  check_with(settings_default(), formula, input, count);
}

static void check_refusal(const char *formula, const char *input, const char *reason) {
  g_autoptr(World) world = load_focus(formula, input, settings_default());
  g_autofree char *refusal = NULL;
  assert_null(run_focus(world, world_input(world, 0), &refusal));
  assert_contains(refusal, reason);
}

static void test_materialises_the_next_node(G_GNUC_UNUSED void **state) {
  check("x(v) & n(v,w)",
        "%n={a,s} %p={x={a} sm={s:1/2} n={a->s:1/2, s->s:1/2}}"
        "%n={a,b} %p={x={a}}  %n={a,b} %p={x={a} n={a->b}}  %n={a,b,c} %p={x={a} n={a->b, b->c}}",
        3);
}

// W3
static void test_bound_unique_literal_spares_other_nodes(G_GNUC_UNUSED void **state) {
  check("x(v) & y(v)", "%n={a,b} %p={x={a} y={a:1/2, b:1/2}}  %n={a,b} %p={x={a} y={b}}", 2);
}

// W4
static void test_bound_invfunction_literal_spares_other_edges(G_GNUC_UNUSED void **state) {
  check("x(v) & y(w) & g(v,w)",
        "%n={a,b,d} %p={x={a} y={b} g={a->b:1/2, d->b:1/2}}  %n={a,b,d} %p={x={a} y={b} g={d->b}}",
        2);
}

// W5
static void test_members_of_a_summary_may_point_apart(G_GNUC_UNUSED void **state) {
  check("c(v) & n(v,w)",
        "%n={s,a,b} %p={c={s} sm={s:1/2} x={a} y={b} n={s->a:1/2, s->b:1/2}}"
        "%n={s,u,a,b} %p={c={s,u} x={a} y={b} n={s->a, u->b}}",
        7);
}

// W6
static void test_lenient_focus_keeps_what_it_cannot_split(G_GNUC_UNUSED void **state) {
  Settings settings = settings_default();
  settings.lenient_focus = true;
  check_with(settings, "n(v,w)", "%n={a} %p={sm={a:1/2} n={a->a:1/2}}  %n={a,b} %p={n={a->b}}", 1);
}

// W7
static void test_later_literals_are_not_skipped(G_GNUC_UNUSED void **state) {
  check("x(v) & c(w)", "%n={a} %p={x={a:1/2} c={a:1/2}}", 3);
  check("!p() & c(w)", "%n={a} %p={p=1/2 c={a:1/2}}", 3);
}

// W8
static void test_all_sources_are_focused_together(G_GNUC_UNUSED void **state) {
  check("c(v) & n(v,w)", "%n={a,b} %p={c={a,b} k={a} n={a->a:1/2, b->b:1/2}}", 4);
}

static void test_a_node_that_may_not_exist_excludes_nothing(G_GNUC_UNUSED void **state) {
  const char *input = "%n={a,b} %p={ac={a:1/2} x={a, b:1/2} k={b}}  %n={b} %p={x={b} k={b}}";
  check("x(v)", input, 2);
  Settings settings = settings_default();
  settings.join = JOIN_INDEPENDENT;
  check_with(settings, "x(v)",
             "%n={a,b} %p={ac={a:1/2, b:1/2} x={a:1/2, b:1/2} k={b}}  %n={a,b} %p={x={b} k={b}}",
             8);
}

static void test_a_unique_node_that_exists_is_no_summary(G_GNUC_UNUSED void **state) {
  Settings settings = settings_default();
  settings.join = JOIN_INDEPENDENT;
  check_with(settings, "x(v) & n(v,w)",
             "%n={a,s} %p={ac={a:1/2} sm={a:1/2, s:1/2} x={a} n={a->s:1/2}}"
             "%n={s} %p={}  %n={a,b,c} %p={x={a} n={a->b}}",
             4);
}

static void test_refusals_name_their_cause(G_GNUC_UNUSED void **state) {
  const char *list = "%n={s} %p={sm={s:1/2} n={s->s:1/2}}";
  check_refusal("n(v,w)", list, "n is 1/2 between summary nodes");
  check_refusal("m(v,w)", list, "m(v");
  check_refusal("x(v) & n*(v,w)", list, "holds an equality");
  check_refusal("1/2", list, "never definite");
  check_refusal("sm(v)", list, "summary node");
  check_refusal("TC(v,w)(i,j) c(i) & n(i,j)", list, "not a single literal");
}

static void test_explosions_are_refused(G_GNUC_UNUSED void **state) {
  g_autoptr(GString) formula = g_string_new("p()");
  for (size_t i = 0; i < 40; i++)
    g_string_append(formula, " <-> p()");
  check_refusal(formula->str, "%n={} %p={}", "too large");

  g_autoptr(World) world = load_focus("c(v)", NULL, settings_default());
  g_autoptr(Structure) wide = structure_new(world->analysis->vocabulary, 20);
  for (size_t node = 0; node < 20; node++)
    structure_set1(wide, world_predicate(world, "c"), node, KLEENE_HALF);
  g_autofree char *refusal = NULL;
  assert_null(run_focus(world, wide, &refusal));
  assert_contains(refusal, "too many");
}

// Random formulas on random abstractions of random heaps

static void append_literal(GString *out, GRand *random) {
  char v = random_letter(random, "uvw"), w = random_letter(random, "uvw");
  g_string_append(out, one_in(random, 4) ? "!" : "");
  if (one_in(random, 12))
    g_string_append(out, "p()");
  else if (one_in(random, 20))
    g_string_append_printf(out, "t(%c,u,%c)", v, w);
  else if (g_rand_boolean(random))
    g_string_append_printf(out, "%c(%c)", random_letter(random, "ckxxy"), v);
  else
    g_string_append_printf(out, "%c(%c,%c)", random_letter(random, "mnnghr"), v, w);
}

static char *random_focus_formula(GRand *random) {
  GString *out = g_string_new(g_rand_boolean(random) ? "x(u) & " : "");
  append_literal(out, random);
  for (int more = g_rand_int_range(random, 0, 3); more > 0; more--) {
    g_string_append(out, one_in(random, 5) ? " | " : " & ");
    append_literal(out, random);
  }
  return g_string_free(out, false);
}

// The value of an abstract tuple: the join over its members, or anything if it has none.
static void abstract_predicate(Structure *abstract, const Structure *heap, const size_t *image,
                               const Predicate *predicate, GRand *random) {
  size_t count = structure_node_count(abstract), tuple[3] = {0}, mapped[3] = {0};
  do
    structure_set(abstract, predicate->index, tuple, kleene_from_bool(one_in(random, 3)));
  while (tuple_next(tuple, predicate->arity, count));
  for (int joining = 0; joining < 2; joining++) {
    memset(tuple, 0, sizeof tuple);
    do {
      for (size_t i = 0; i < predicate->arity; i++)
        mapped[i] = image[tuple[i]];
      Kleene value = structure_get(heap, predicate->index, tuple);
      if (joining)
        value = one_in(random, 8)
                    ? KLEENE_HALF
                    : kleene_join(value, structure_get(abstract, predicate->index, mapped));
      structure_set(abstract, predicate->index, mapped, value);
    } while (tuple_next(tuple, predicate->arity, structure_node_count(heap)));
  }
}

static Structure *random_abstraction(const Structure *heap, GRand *random) {
  enum { NODES = 3 };
  const Vocabulary *vocabulary = structure_vocabulary(heap);
  Structure *abstract = structure_new(vocabulary, NODES);
  size_t image[8] = {0}, members[NODES] = {0};
  for (size_t node = 0; node < structure_node_count(heap); node++) {
    image[node] = g_rand_int_range(random, 0, NODES);
    members[image[node]]++;
  }
  for (size_t node = 0; node < NODES; node++) {
    if (members[node] > 1 || one_in(random, 10))
      structure_set1(abstract, PREDICATE_SM, node, KLEENE_HALF);
    if (members[node] == 0 || one_in(random, 10))
      structure_set1(abstract, PREDICATE_AC, node, KLEENE_HALF);
  }
  for (size_t i = BUILT_IN_PREDICATES; i < vocabulary_count(vocabulary); i++)
    abstract_predicate(abstract, heap, image, vocabulary_at(vocabulary, i), random);
  return abstract;
}

// The 1/2 values that focus might decide. The number of results is exponential in them.
static size_t count_unknowns(const World *world, const Structure *structure) {
  size_t count = 0;
  for (size_t i = BUILT_IN_PREDICATES; i < vocabulary_count(world->analysis->vocabulary); i++) {
    size_t tuple[3] = {0}, arity = vocabulary_at(world->analysis->vocabulary, i)->arity;
    for (bool more = formula_mentions(focus_formula(world), i); more;
         more = tuple_next(tuple, arity, structure_node_count(structure)))
      count += structure_get(structure, i, tuple) == KLEENE_HALF;
  }
  return count;
}

// Returns whether focus split the structure.
static bool check_random_heap(const World *world, GRand *random) {
  g_autoptr(Structure) heap =
      random_heap(world->analysis->vocabulary, g_rand_int_range(random, 2, 6), random);
  g_autoptr(Structure) abstract = random_abstraction(heap, random);
  assert_true(structure_embeds(heap, abstract, NULL));
  if (count_unknowns(world, abstract) > (world->analysis->settings.lenient_focus ? 3U : 6U))
    return false;
  g_autofree char *refusal = NULL;
  g_autoptr(GPtrArray) results = run_focus(world, abstract, &refusal);
  if (!results)
    return false;
  if (!some_result_covers(results, heap))
    fail_msg("%s\non %s\nlost %s", world->program, structure_to_string(abstract),
             structure_to_string(heap));
  g_ptr_array_set_size(results, MIN(results->len, 20));
  for (size_t i = 0; i < results->len; i++)
    assert_true(structure_embeds(results->pdata[i], abstract, NULL));
  if (!world->analysis->settings.lenient_focus)
    assert_definite(world, results);
  return results->len > 1;
}

static void test_focus_loses_no_heap(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  size_t splits = 0;
  for (size_t round = 0; round < test_rounds(600); round++) {
    Settings settings = settings_default();
    settings.lenient_focus = one_in(random, 3);
    settings.join = one_in(random, 4) ? JOIN_INDEPENDENT : JOIN_PARTIAL;
    g_autofree char *formula = random_focus_formula(random);
    g_autoptr(World) world = load_focus(formula, NULL, settings);
    for (size_t i = 0; i < 10; i++)
      splits += check_random_heap(world, random);
  }
  assert_true(splits > 500);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_materialises_the_next_node),
      cmocka_unit_test(test_bound_unique_literal_spares_other_nodes),
      cmocka_unit_test(test_bound_invfunction_literal_spares_other_edges),
      cmocka_unit_test(test_members_of_a_summary_may_point_apart),
      cmocka_unit_test(test_lenient_focus_keeps_what_it_cannot_split),
      cmocka_unit_test(test_later_literals_are_not_skipped),
      cmocka_unit_test(test_all_sources_are_focused_together),
      cmocka_unit_test(test_a_node_that_may_not_exist_excludes_nothing),
      cmocka_unit_test(test_a_unique_node_that_exists_is_no_summary),
      cmocka_unit_test(test_refusals_name_their_cause),
      cmocka_unit_test(test_explosions_are_refused),
      cmocka_unit_test(test_focus_loses_no_heap),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
