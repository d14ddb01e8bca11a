// Formulas, structures and the bit-parallel evaluator, against the naive model.
#include "support/support.h"

#include "logic/evaluate.h"
#include "logic/evaluator.h"
#include "logic/model.h"

static Vocabulary *test_vocabulary(bool wide) {
  Vocabulary *vocabulary = vocabulary_new();
  model_declare(vocabulary, wide);
  return vocabulary;
}

static void assert_same_structure(const Structure *actual, const Structure *expected) {
  if (!structure_equal(actual, expected))
    fail_msg("got      %s\nexpected %s", structure_to_string(actual),
             structure_to_string(expected));
}

// Compares the value on some tuples. The variables before the last two are fixed.
static void compare_values(GRand *random, Evaluator *evaluator, const Formula *formula,
                           Compiled compiled, const Frame *frame, const Structure *structure) {
  size_t count = structure_node_count(structure);
  size_t arity = frame->arity;
  evaluator_load(evaluator, structure);
  for (size_t sample = 0; sample < (arity == 0 ? 1 : count == 0 ? 0 : 6); sample++) {
    size_t nodes[MODEL_VARIABLES] = {0};
    for (size_t i = 0; i < arity; i++) {
      nodes[i] = random_below(random, count);
      if (i + 2 < arity)
        evaluator_fix(evaluator, i + 1, nodes[i]);
    }
    Kleene expected = model_evaluate_on(formula, structure, frame->arguments, nodes, arity);
    Kleene actual = evaluator_value(evaluator, compiled, arity > 1 ? nodes[arity - 2] : 0,
                                    arity > 0 ? nodes[arity - 1] : 0);
    if (actual != expected)
      fail_msg("%s is %s, not %s, on %zu of (%zu,%zu,%zu,%zu) in %s",
               formula_to_string(structure_vocabulary(structure), formula), kleene_name(actual),
               kleene_name(expected), arity, nodes[0], nodes[1], nodes[2], nodes[3],
               structure_to_string(structure));
  }
}

// All formulas go into one circuit, as those of an analysis do, and both kernels evaluate it.
static void compare_with_model(size_t formulas, FormulaShape shape, size_t fewest, size_t most,
                               bool wide) {
  g_autoptr(GRand) random = g_rand_new_with_seed(most);
  g_autoptr(Vocabulary) vocabulary = test_vocabulary(wide);
  Compiler *compiler = compiler_new(vocabulary);
  Evaluator *evaluators[] = {evaluator_new(compiler_circuit(compiler), KERNEL_PORTABLE),
                             evaluator_new(compiler_circuit(compiler), kernel_best())};
  Variable variables[] = {model_variable(0), model_variable(1), model_variable(2),
                          model_variable(3)};
  for (size_t i = 0; i < test_rounds(formulas); i++) {
    Frame frame = {.arguments = variables, .arity = i % 5};
    const Formula *formula = random_formula(random, vocabulary, shape, variables, frame.arity);
    Compiled compiled = compile_formula(compiler, formula, &frame);
    for (StructureKind kind = CONCRETE; kind <= MAYBE_ACTIVE; kind++) {
      size_t nodes = fewest + random_below(random, most - fewest + 1);
      g_autoptr(Structure) structure = random_structure(random, vocabulary, nodes, kind);
      for (size_t e = 0; e < G_N_ELEMENTS(evaluators); e++)
        compare_values(random, evaluators[e], formula, compiled, &frame, structure);
    }
  }
  evaluator_free(evaluators[0]);
  evaluator_free(evaluators[1]);
  compiler_free(compiler);
}

static void evaluates_small_structures(void **state G_GNUC_UNUSED) {
  compare_with_model(3000, (FormulaShape){4, 4}, 0, 4, true);
  compare_with_model(3000, (FormulaShape){3, 5}, 0, 5, false);
}

static void evaluates_around_sixteen_nodes(void **state G_GNUC_UNUSED) {
  compare_with_model(400, (FormulaShape){3, 3}, 14, 18, false);
  compare_with_model(100, (FormulaShape){2, 2}, 15, 19, true);
}

static void evaluates_above_sixty_four_nodes(void **state G_GNUC_UNUSED) {
  compare_with_model(150, (FormulaShape){3, 2}, 30, 50, false);
  compare_with_model(100, (FormulaShape){3, 2}, 63, 82, false);
}

static void chooses_the_portable_kernel_on_request(void **state G_GNUC_UNUSED) {
  g_setenv("TVLA3_KERNEL", "portable", true);
  assert_int_equal(kernel_best(), KERNEL_PORTABLE);
  g_unsetenv("TVLA3_KERNEL");
}

static void stores_a_formula_in_a_predicate(void **state G_GNUC_UNUSED) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(Vocabulary) vocabulary = test_vocabulary(true);
  const Formula *same = formula_equal(vocabulary, model_variable(0), model_variable(1));
  for (size_t i = 0; i < test_rounds(400); i++) {
    size_t p = BUILT_IN_PREDICATES + i % 8;
    size_t arity = vocabulary_at(vocabulary, p)->arity;
    size_t nodes = i % 25 == 0 ? 17 : random_below(random, 5);
    Variable arguments[3];
    for (size_t a = 0; a < arity; a++)
      arguments[a] = model_variable(random_below(random, 3));
    const Formula *formula =
        random_formula(random, vocabulary, (FormulaShape){2, 1}, arguments, arity);
    g_autoptr(Structure) before = random_structure(random, vocabulary, nodes, MAYBE_ACTIVE);
    g_autoptr(Structure) expected = structure_copy(before);
    size_t tuple[3] = {0};
    for (bool more = nodes > 0 || arity == 0; more; more = tuple_next(tuple, arity, nodes)) {
      Kleene value = model_evaluate_on(formula, before, arguments, tuple, arity);
      for (size_t a = 0; a < arity * arity; a++)
        if (a / arity != a % arity && arguments[a / arity] == arguments[a % arity])
          value = kleene_and(value,
                             model_evaluate_on(same, before, same->free,
                                               (size_t[]){tuple[a / arity], tuple[a % arity]}, 2));
      structure_set(expected, p, tuple, value);
    }
    g_autoptr(Query) query = query_new(vocabulary, formula, arguments, arity);
    query_store(query, before, p);
    assert_same_structure(before, expected);
  }
}

static void renaming_avoids_capture(void **state G_GNUC_UNUSED) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  g_autoptr(Vocabulary) vocabulary = test_vocabulary(false);
  Variable from[] = {model_variable(0), model_variable(1)};
  for (size_t i = 0; i < test_rounds(1000); i++) {
    size_t first = random_below(random, MODEL_VARIABLES);
    Variable to[] = {model_variable(first),
                     model_variable((first + 1 + random_below(random, 4)) % MODEL_VARIABLES)};
    const Formula *formula = random_formula(random, vocabulary, (FormulaShape){3, 3}, from, 2);
    const Formula *renamed = formula_rename(vocabulary, formula, from, to, 2);
    g_autoptr(Structure) structure = random_structure(random, vocabulary, 3, ABSTRACT);
    size_t nodes[] = {i % 3, i / 3 % 3};
    assert_int_equal(model_evaluate_on(formula, structure, from, nodes, 2),
                     formula_evaluate(renamed, structure, to, nodes, 2));
  }
}

// Its text would have 2^200 atoms.
static void shared_parts_are_handled_once(void **state G_GNUC_UNUSED) {
  g_autoptr(Vocabulary) words = test_vocabulary(false);
  Variable v = variable_named("v");
  Variable w = variable_named("w");
  size_t m = vocabulary_find(words, "m");
  const Formula *formula = formula_binary(words, m, v, w);
  for (size_t i = 0; i < 200; i++)
    formula = (i / 50 % 2 ? formula_or : formula_and)(words, formula, formula);
  assert_false(formula_mentions(formula, PREDICATE_SM));
  formula = formula_rename(words, formula, (Variable[]){v, w}, (Variable[]){w, v}, 2);
  formula = formula_exists(
      words, w,
      formula_and(words, formula,
                  formula_forall(words, w, formula_not(words, formula_not(words, formula)))));
  g_autoptr(Structure) structure = structure_new(words, 2);
  structure_set2(structure, m, 0, 1, KLEENE_HALF);
  structure_set2(structure, m, 1, 1, KLEENE_TRUE);
  assert_int_equal(formula_evaluate(formula, structure, &v, (size_t[]){1}, 1), KLEENE_HALF);
}

// Each level has a disjunction over three variables, so splitting them all would never end.
static void deep_quantifiers_compile_quickly(void **state G_GNUC_UNUSED) {
  g_autoptr(Vocabulary) words = test_vocabulary(false);
  size_t m = vocabulary_find(words, "m");
  const Formula *formula = formula_constant(words, KLEENE_HALF);
  for (size_t i = 0; i < 300; i++) {
    Variable v = model_variable(i % 3);
    const Formula *linked =
        formula_or(words, formula_binary(words, m, model_variable((i + 1) % 3), v),
                   formula_binary(words, m, v, model_variable((i + 2) % 3)));
    formula = formula_exists(words, v, formula_and(words, linked, formula));
  }
  g_autoptr(Structure) structure = structure_new(words, 3);
  for (size_t node = 0; node < 3; node++)
    structure_set2(structure, m, node, (node + 1) % 3, KLEENE_TRUE);
  assert_int_equal(formula_evaluate(formula, structure, formula->free, (size_t[]){0, 1}, 2),
                   KLEENE_HALF);
}

static void assert_prints(const Vocabulary *vocabulary, const Formula *formula, const char *text) {
  g_autofree char *printed = formula_to_string(vocabulary, formula);
  assert_string_equal(printed, text);
}

static void prints_formulas_as_tvp(void **state G_GNUC_UNUSED) {
  g_autoptr(Vocabulary) words = test_vocabulary(false);
  Variable v = variable_named("v");
  Variable w = variable_named("w");
  size_t n = vocabulary_find(words, "n");
  const Formula *c = formula_unary(words, vocabulary_find(words, "c"), v);
  const Formula *edge = formula_binary(words, n, w, v);
  const Formula *either = formula_or(words, c, formula_unequal(words, v, w));
  assert_prints(words, formula_and(words, either, formula_not(words, either)),
                "(c(v) | v != w) & !(c(v) | v != w)");
  assert_prints(words,
                formula_or(words, formula_exists(words, w, edge), formula_star(words, n, v, w)),
                "(E(w) n(w,v)) | n*(v,w)");
  assert_prints(words,
                formula_forall(words, v, formula_forall(words, w, formula_iff(words, c, edge))),
                "A(v,w) (c(v) <-> n(w,v))");
  assert_prints(words, formula_tc(words, v, v, v, w, edge), "TC(v,v)(v,w) n(w,v)");
  assert_ptr_equal(either, formula_or(words, c, formula_not(words, formula_equal(words, v, w))));
  assert_int_equal(formula_exists(words, w, edge)->free_count, 1);
}

// Copying a node and removing the original only moves it to the end.
static void copies_adds_and_removes_nodes(void **state G_GNUC_UNUSED) {
  static const size_t sizes[] = {1, 2, 7, 15, 16, 17, 32, 33, 65};
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (size_t i = 0; i < 2 * G_N_ELEMENTS(sizes) - 1; i++) {
    size_t count = sizes[i / 2];
    g_autoptr(Vocabulary) vocabulary = test_vocabulary(i % 2);
    g_autoptr(Structure) original = random_structure(random, vocabulary, count, MAYBE_ACTIVE);
    g_autoptr(Structure) structure = structure_copy(original);
    assert_int_equal(structure_add_node(structure), count);
    assert_int_equal(structure_get1(structure, PREDICATE_AC, count), KLEENE_TRUE);
    structure_remove_node(structure, count);
    assert_same_structure(structure, original);

    size_t moved = random_below(random, count);
    g_autofree size_t *map = g_new(size_t, count);
    for (size_t node = 0; node < count; node++)
      map[node] = node == moved ? count - 1 : node - (node > moved);
    g_autoptr(Structure) expected = model_image(original, map, count);
    assert_int_equal(structure_copy_node(structure, moved), count);
    structure_remove_node(structure, moved);
    assert_same_structure(structure, expected);
  }
}

static bool covers_pointwise(const Structure *general, const Structure *image) {
  g_autoptr(Structure) joined = structure_copy(general);
  structure_join_values(joined, image);
  assert_int_equal(structure_covers(general, image), structure_equal(joined, general));
  return structure_equal(joined, general);
}

static bool embeds_by_some_map(const Structure *precise, const Structure *general) {
  size_t nodes = structure_node_count(precise);
  size_t images = structure_node_count(general);
  size_t map[4] = {0};
  do {
    unsigned hit = 0;
    for (size_t node = 0; node < nodes; node++)
      hit |= 1U << map[node];
    g_autoptr(Structure) image = hit + 1 == 1U << images ? model_image(precise, map, images) : NULL;
    if (image && covers_pointwise(general, image))
      return true;
  } while (tuple_next(map, nodes, images));
  return false;
}

static void finds_exactly_the_embeddings(void **state G_GNUC_UNUSED) {
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  g_autoptr(Vocabulary) vocabulary = test_vocabulary(true);
  size_t outcomes[2] = {0};
  for (size_t i = 0; i < test_rounds(500); i++) {
    g_autoptr(Structure) precise = random_structure(random, vocabulary, 4, CONCRETE);
    size_t map[] = {0, 1, random_below(random, 2), 2};
    g_autoptr(Structure) image = model_image(precise, map, 3);
    g_autoptr(Structure) general = random_renumbering(random, image);
    assert_true(structure_embeds(precise, general, NULL));
    size_t tuple[] = {random_below(random, 3), random_below(random, 3), random_below(random, 3)};
    structure_set(general, i % 9 == 8 ? PREDICATE_SM : BUILT_IN_PREDICATES + i % 9, tuple,
                  KLEENE_FALSE);
    bool expected = embeds_by_some_map(precise, general);
    assert_int_equal(structure_embeds(precise, general, NULL), expected);
    outcomes[expected]++;
  }
  assert_true(outcomes[false] > 100 && outcomes[true] > 100);
}

static void an_embedding_may_skip_only_maybe_active_nodes(void **state G_GNUC_UNUSED) {
  g_autoptr(Vocabulary) vocabulary = test_vocabulary(false);
  g_autoptr(Structure) one = structure_new(vocabulary, 1);
  g_autoptr(Structure) two = structure_new(vocabulary, 2);
  assert_false(structure_embeds(one, two, NULL));
  structure_set1(two, PREDICATE_AC, 0, KLEENE_HALF);
  size_t image = 0;
  assert_true(structure_embeds(one, two, &image));
  assert_int_equal(image, 1);
}

static void recognises_isomorphic_structures(void **state G_GNUC_UNUSED) {
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  g_autoptr(Vocabulary) vocabulary = test_vocabulary(false);
  size_t n = vocabulary_find(vocabulary, "n");
  g_autoptr(Structure) ring = structure_new(vocabulary, 40);
  g_autoptr(Structure) two_rings = structure_new(vocabulary, 40);
  for (size_t node = 0; node < 40; node++) {
    structure_set2(ring, n, node, (node + 1) % 40, KLEENE_TRUE);
    structure_set2(two_rings, n, node, (node + 2) % 40, KLEENE_TRUE);
  }
  g_autoptr(Structure) renumbered = random_renumbering(random, ring);
  assert_true(structure_isomorphic(ring, renumbered));
  assert_false(structure_isomorphic(two_rings, renumbered));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(evaluates_small_structures),
      cmocka_unit_test(evaluates_around_sixteen_nodes),
      cmocka_unit_test(evaluates_above_sixty_four_nodes),
      cmocka_unit_test(chooses_the_portable_kernel_on_request),
      cmocka_unit_test(stores_a_formula_in_a_predicate),
      cmocka_unit_test(renaming_avoids_capture),
      cmocka_unit_test(shared_parts_are_handled_once),
      cmocka_unit_test(deep_quantifiers_compile_quickly),
      cmocka_unit_test(prints_formulas_as_tvp),
      cmocka_unit_test(copies_adds_and_removes_nodes),
      cmocka_unit_test(finds_exactly_the_embeddings),
      cmocka_unit_test(an_embedding_may_skip_only_maybe_active_nodes),
      cmocka_unit_test(recognises_isomorphic_structures),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
