// Seeded random tests of coerce, blur and whole runs, against the naive model.
#include "support/support.h"

#include "engine/coerce.h"
#include "engine/fixpoint.h"
#include "engine/stages.h"
#include "logic/model.h"

static const Formula *random_head(GRand *random, Vocabulary *vocabulary,
                                  const Variable *variables) {
  const Formula *head = random_formula(random, vocabulary, (FormulaShape){0}, variables, 3);
  return head->kind != FORMULA_CONSTANT && g_rand_boolean(random) ? formula_not(vocabulary, head)
                                                                  : head;
}

static Constraint random_constraint(GRand *random, Vocabulary *vocabulary) {
  Variable variables[] = {model_variable(0), model_variable(1), model_variable(2)};
  FormulaShape shape = {random_below(random, 3), 2};
  const Formula *body = random_formula(random, vocabulary, shape, variables, 2);
  body = formula_and(vocabulary, body, random_head(random, vocabulary, variables));
  return (Constraint){
      .body = body, .head = random_head(random, vocabulary, variables), .predicate = NO_PREDICATE};
}

typedef enum Repaired { NOTHING_TO_REPAIR, REPAIRED, BEYOND_REPAIR } Repaired;

static Repaired repair_head(const Formula *head, Structure *structure, const Formula *rule,
                            const size_t *nodes) {
  Kleene value = model_evaluate_on(head, structure, rule->free, nodes, rule->free_count);
  bool negated = head->kind == FORMULA_NOT;
  const Formula *atom = negated ? head->operands[0] : head;
  if (value == KLEENE_FALSE || (value == KLEENE_HALF && negated && atom->kind == FORMULA_EQUAL))
    return BEYOND_REPAIR;
  if (value == KLEENE_TRUE || atom->kind == FORMULA_CONSTANT)
    return NOTHING_TO_REPAIR;
  size_t tuple[3] = {0};
  for (size_t i = 0; i < atom->variable_count; i++)
    for (size_t j = 0; j < rule->free_count; j++)
      tuple[i] = rule->free[j] == atom->variables[i] ? nodes[j] : tuple[i];
  for (size_t i = 0; i < atom->variable_count; i++)
    for (size_t j = 0; j < i; j++)
      if (atom->variables[i] == atom->variables[j] && structure_is_summary(structure, tuple[i]))
        return NOTHING_TO_REPAIR;
  if (atom->kind == FORMULA_EQUAL)
    structure_set1(structure, PREDICATE_SM, tuple[0], KLEENE_FALSE);
  else
    structure_set(structure, atom->predicate, tuple, kleene_from_bool(!negated));
  return REPAIRED;
}

static Repaired model_enforce(Vocabulary *vocabulary, const Constraint *constraint,
                              Structure *structure) {
  const Formula *rule = formula_implies(vocabulary, constraint->body, constraint->head);
  size_t count = structure_node_count(structure);
  size_t nodes[3] = {0};
  Repaired worst = NOTHING_TO_REPAIR;
  for (bool more = count > 0 || rule->free_count == 0; more;
       more = tuple_next(nodes, rule->free_count, count)) {
    Kleene applies =
        model_evaluate_on(constraint->body, structure, rule->free, nodes, rule->free_count);
    for (size_t i = 0; i < rule->free_count; i++)
      applies = kleene_and(applies, structure_get1(structure, PREDICATE_AC, nodes[i]));
    Repaired repaired = applies == KLEENE_TRUE
                            ? repair_head(constraint->head, structure, rule, nodes)
                            : NOTHING_TO_REPAIR;
    worst = MAX(worst, repaired);
  }
  return worst;
}

// Coerce by its definition. Returns false on a breach.
static bool model_coerce(const Analysis *analysis, Structure *structure) {
  for (Repaired worst = REPAIRED; worst != NOTHING_TO_REPAIR;) {
    worst = NOTHING_TO_REPAIR;
    for (size_t i = 0; i < analysis->constraints->len; i++) {
      Repaired repaired =
          model_enforce(analysis->vocabulary, analysis->constraints->pdata[i], structure);
      worst = MAX(worst, repaired);
    }
    if (worst == BEYOND_REPAIR)
      return false;
  }
  return true;
}

// Random constraints that hold in the heap.
static Analysis *constrain(GRand *random, bool wide, size_t nodes, Structure **heap) {
  Analysis *analysis = analysis_new();
  model_declare(analysis->vocabulary, wide);
  *heap = random_structure(random, analysis->vocabulary, nodes, CONCRETE);
  while (analysis->constraints->len < 16) {
    Constraint constraint = random_constraint(random, analysis->vocabulary);
    if (model_enforce(analysis->vocabulary, &constraint, *heap) == NOTHING_TO_REPAIR)
      analysis_add_constraint(analysis, constraint);
  }
  return analysis;
}

static void set_random_value(GRand *random, Structure *structure, Kleene value) {
  size_t declared = vocabulary_count(structure_vocabulary(structure)) - BUILT_IN_PREDICATES;
  size_t tuple[3];
  for (size_t i = 0; i < G_N_ELEMENTS(tuple); i++)
    tuple[i] = random_below(random, structure_node_count(structure));
  structure_set(structure, BUILT_IN_PREDICATES + random_below(random, declared), tuple, value);
}

// Merges the last node with another, and forgets some values.
static Structure *abstract(GRand *random, const Structure *heap) {
  size_t count = structure_node_count(heap) - 1;
  g_autofree size_t *map = g_new(size_t, count + 1);
  for (size_t node = 0; node <= count; node++)
    map[node] = node < count ? node : random_below(random, count);
  Structure *structure = model_image(heap, map, count);
  for (size_t i = 0; i < 3 * count; i++)
    set_random_value(random, structure, KLEENE_HALF);
  size_t node = random_below(random, count);
  structure_set1(structure, g_rand_boolean(random) ? PREDICATE_SM : PREDICATE_AC, node,
                 KLEENE_HALF);
  return structure;
}

static void coerce_loses_no_heap(void **state G_GNUC_UNUSED) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  size_t sharpened = 0;
  for (size_t i = 0; i < test_rounds(500); i++) {
    Structure *concrete = NULL;
    g_autoptr(Analysis) analysis = constrain(random, i % 2, 2 + i % 3, &concrete);
    g_autoptr(Structure) heap = concrete;
    g_autoptr(Structure) vague = abstract(random, heap);
    g_autoptr(Structure) coerced = structure_copy(vague);
    g_autoptr(Stepper) stepper = stepper_new(analysis);
    assert_null(stepper_coerce(stepper, coerced));
    assert_true(structure_embeds(heap, coerced, NULL));
    sharpened += !structure_equal(coerced, vague);
  }
  assert_true(sharpened > 50);
}

static void change_at_random(GRand *random, Structure *structure) {
  size_t node = random_below(random, structure_node_count(structure));
  size_t choice = random_below(random, 10);
  if (choice == 0)
    structure_add_node(structure);
  else if (choice == 1)
    structure_copy_node(structure, node);
  else if (choice == 2 && node > 0)
    structure_remove_node(structure, node);
  else if (choice == 3)
    structure_set1(structure, PREDICATE_AC, node,
                   g_rand_boolean(random) ? KLEENE_TRUE : KLEENE_HALF);
  else if (choice == 4)
    structure_set1(structure, PREDICATE_SM, node,
                   g_rand_boolean(random) ? KLEENE_FALSE : KLEENE_HALF);
  else
    set_random_value(random, structure, (Kleene)random_below(random, 3));
}

// After each change, waking only some rules must give what the definition gives.
static void walk(GRand *random, const Analysis *analysis, Structure *structure, Kernel kernel,
                 size_t steps) {
  Compiler *compiler = compiler_new(analysis->vocabulary);
  Rules *rules = rules_new(compiler, analysis->constraints);
  Evaluator *evaluator = evaluator_new(compiler_circuit(compiler), kernel);
  for (size_t step = 0; step < steps; step++) {
    g_autoptr(Structure) actual = structure_copy(structure);
    if (step > 0)
      change_at_random(random, actual);
    g_autoptr(Structure) expected = structure_copy(actual);
    bool consistent = model_coerce(analysis, expected);
    assert_int_equal(!coerce(rules, evaluator, actual, step ? COERCE_CHANGES : COERCE_ALL, NULL),
                     consistent);
    if (!consistent)
      continue;
    assert_true(structure_equal(actual, expected));
    structure_take(structure, g_steal_pointer(&actual));
  }
  evaluator_free(evaluator);
  rules_free(rules);
  compiler_free(compiler);
}

static void incremental_coerce_equals_its_definition(void **state G_GNUC_UNUSED) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (size_t i = 0; i < test_rounds(300); i++) {
    bool large = i % 150 == 0;
    Structure *concrete = NULL;
    g_autoptr(Analysis) analysis =
        constrain(random, i % 2 && !large, large ? 18 : 2 + i % 3, &concrete);
    g_autoptr(Structure) heap = concrete;
    g_autoptr(Structure) structure = abstract(random, heap);
    walk(random, analysis, structure, i % 4 < 2 ? kernel_best() : KERNEL_PORTABLE, large ? 4 : 16);
  }
}

static bool same_name(const Structure *structure, size_t a, size_t b) {
  const Vocabulary *vocabulary = structure_vocabulary(structure);
  for (size_t p = 0; p < vocabulary_count(vocabulary); p++)
    if (vocabulary_at(vocabulary, p)->arity == 1 &&
        predicate_is_abstraction(vocabulary_at(vocabulary, p)) &&
        structure_get1(structure, p, a) != structure_get1(structure, p, b))
      return false;
  return true;
}

static Structure *model_blur(const Structure *structure) {
  g_autofree size_t *map = g_new0(size_t, structure_node_count(structure) + 1);
  size_t count = 0;
  for (size_t node = 0; node < structure_node_count(structure); node++) {
    size_t first = 0;
    while (!same_name(structure, first, node))
      first++;
    map[node] = first == node ? count++ : map[first];
  }
  return model_image(structure, map, count);
}

static void blur_is_canonical(void **state G_GNUC_UNUSED) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (size_t i = 0; i < test_rounds(200); i++) {
    g_autoptr(Analysis) analysis = analysis_new();
    size_t nodes = random_below(random, i % 5 == 0 ? 70 : 8);
    model_declare(analysis->vocabulary, nodes < 20);
    for (size_t extra = 0; extra < i % 7; extra++) {
      Predicate *predicate = vocabulary_add(
          analysis->vocabulary, (char[]){'e', (char)('0' + extra), 0}, 1, (Location){0});
      predicate->properties = extra % 2 ? PROPERTY_ABSTRACTION : 0;
    }
    g_autoptr(Stepper) stepper = stepper_new(analysis);
    g_autoptr(Structure) structure =
        random_structure(random, analysis->vocabulary, nodes, MAYBE_ACTIVE);
    g_autoptr(Structure) renumbered = random_renumbering(random, structure);
    g_autoptr(Structure) expected = model_blur(structure);
    stepper_blur(stepper, structure);
    stepper_blur(stepper, renumbered);
    assert_true(structure_equal(structure, renumbered));
    assert_true(structure_isomorphic(structure, expected));
  }
}

// A formula without the constant 1/2, so that it keeps concrete structures concrete.
static const Formula *definite_formula(GRand *random, Vocabulary *vocabulary,
                                       const Variable *variables, size_t count) {
  while (true) {
    const Formula *formula =
        random_formula(random, vocabulary, (FormulaShape){2, 1}, variables, count);
    g_autofree char *text = formula_to_string(vocabulary, formula);
    if (!strstr(text, "1/2"))
      return formula;
  }
}

static Action *random_action(GRand *random, Analysis *analysis) {
  Vocabulary *vocabulary = analysis->vocabulary;
  Variable variables[] = {model_variable(0), model_variable(1)};
  Action *action = analysis_add_action(analysis, "random()", (Location){0});
  action_add_focus(action,
                   formula_unary(vocabulary, vocabulary_find(vocabulary, "c"), variables[0]));
  if (random_below(random, 3) == 0)
    action->precondition = definite_formula(random, vocabulary, NULL, 0);
  if (random_below(random, 4) == 0)
    action->new_formula = formula_constant(vocabulary, KLEENE_TRUE);
  if (random_below(random, 4) == 0)
    action->retain_formula =
        formula_unary(vocabulary, vocabulary_find(vocabulary, "k"), variables[0]);
  for (size_t i = 0; i < 2; i++) {
    const Predicate *predicate =
        vocabulary_at(vocabulary, BUILT_IN_PREDICATES + random_below(random, 7));
    action_set_update(action, predicate, variables,
                      definite_formula(random, vocabulary, variables, predicate->arity),
                      (Location){0});
  }
  action_add_message(action, definite_formula(random, vocabulary, NULL, 0), "message", false,
                     (Location){0});
  return action;
}

enum { MODEL_INTS = 2 };

static Affine random_sum(GRand *random) {
  Affine sum = affine_constant(g_rand_int_range(random, -2, 3));
  for (Dimension x = 0; x < MODEL_INTS; x++)
    sum = affine_add(sum, g_rand_int_range(random, -1, 2), affine_of(x));
  return sum;
}

static void add_random_statement(GRand *random, Vocabulary *vocabulary, Action *action) {
  Dimension x = random_below(random, MODEL_INTS);
  size_t kind = random_below(random, 8);
  if (kind < 2)
    action_assume(action, (LinearConstraint){random_sum(random), random_below(random, 6) == 0});
  else if (kind < 5)
    action_assign(action, x, random_sum(random));
  else
    action_count(action, x,
                 definite_formula(random, vocabulary, &(Variable){model_variable(0)}, 1));
}

// A ring of three locations, with two edges from each to the next.
static Analysis *random_program(GRand *random, JoinKind join, bool has_ints) {
  Analysis *analysis = analysis_new();
  model_declare(analysis->vocabulary, false);
  // Fewer names keep down the number of cases that focus makes.
  ((Predicate *)vocabulary_at(analysis->vocabulary, vocabulary_find(analysis->vocabulary, "x")))
      ->properties = 0;
  analysis->settings.join = join;
  for (size_t i = 0; i < 3; i++)
    analysis_label(analysis, (char[]){(char)('a' + i), 0}, (Location){0});
  for (size_t i = 0; i < 6; i++)
    analysis_add_edge(analysis, i / 2, random_action(random, analysis), (i / 2 + 1) % 3,
                      (Location){0});
  for (size_t x = 0; has_ints && x < MODEL_INTS; x++)
    ints_declare(analysis->vocabulary, (char[]){(char)('i' + x), 0});
  for (size_t i = 0; has_ints && i < 6; i++)
    add_random_statement(random, analysis->vocabulary, analysis->actions->pdata[i]);
  Structure *initial = random_structure(random, analysis->vocabulary, 3, CONCRETE);
  for (Dimension x = 0; has_ints && x < MODEL_INTS; x++)
    numbers_assign(initial, x, &(Affine){0});
  analysis_add_initial(analysis, initial, (Location){0});
  return analysis;
}

// The action on a concrete heap, by the definitions. NULL if its precondition is false.
static Structure *model_apply(const Action *action, const Structure *heap) {
  if (action->precondition && model_evaluate(action->precondition, heap, NULL) != KLEENE_TRUE)
    return NULL;
  g_autoptr(Structure) grown = structure_copy(heap);
  if (action->new_formula)
    structure_add_node(grown);
  Structure *result = structure_copy(grown);
  size_t count = structure_node_count(grown);
  for (size_t i = 0; i < action->updates->len; i++) {
    const Update *update = action->updates->pdata[i];
    size_t arity = vocabulary_at(structure_vocabulary(heap), update->predicate)->arity;
    size_t tuple[2] = {0};
    for (bool more = count > 0 || arity == 0; more; more = tuple_next(tuple, arity, count))
      structure_set(result, update->predicate, tuple,
                    model_evaluate_on(update->value, grown, update->arguments, tuple, arity));
  }
  const Formula *retain = action->retain_formula;
  for (size_t node = structure_node_count(heap); retain && node-- > 0;)
    if (model_evaluate_on(retain, heap, retain->free, &node, 1) == KLEENE_FALSE)
      structure_remove_node(result, node);
  return result;
}

static int64_t model_sum(const Affine *sum, const int64_t *ints) {
  int64_t value = sum->constant;
  for (size_t i = 0; i < sum->count; i++)
    value += sum->terms[i].coefficient * ints[sum->terms[i].dimension];
  return value;
}

// False if the statement does not let the run go on.
static bool model_compute(const NumericStatement *statement, const Structure *heap, int64_t *ints) {
  if (statement->kind == NUMERIC_ASSUME) {
    int64_t value = model_sum(&statement->condition.expression, ints);
    return statement->condition.is_equality ? value == 0 : value >= 0;
  }
  int64_t value = statement->kind == NUMERIC_ASSIGN ? model_sum(&statement->value, ints) : 0;
  for (size_t u = 0; statement->kind == NUMERIC_COUNT && u < structure_node_count(heap); u++)
    value += model_evaluate_on(statement->members, heap, &(Variable){model_variable(0)}, &u, 1) ==
             KLEENE_TRUE;
  ints[statement->variable] = value;
  return true;
}

static bool was_found(const Fixpoint *fixpoint, const Edge *edge) {
  for (size_t i = 0; i < fixpoint->findings->len; i++)
    if (g_array_index(fixpoint->findings, Finding, i).edge == edge)
      return true;
  return false;
}

static void follow_concrete_run(GRand *random, const Fixpoint *fixpoint) {
  const Analysis *analysis = fixpoint->analysis;
  g_autoptr(Structure) heap =
      structure_copy(((InitialStructure *)analysis->initial->pdata[0])->structure);
  int64_t ints[MODEL_INTS] = {0};
  for (size_t step = 0, label = 0; step < 12; step++) {
    const Edge *edge = analysis->edges->pdata[2 * label + random_below(random, 2)];
    g_autoptr(Structure) next = model_apply(edge->action, heap);
    const GArray *statements = edge->action->statements;
    if (!next ||
        (statements && !model_compute(&g_array_index(statements, NumericStatement, 0), heap, ints)))
      continue;
    for (Dimension x = 0; statements && x < MODEL_INTS; x++)
      numbers_assign(next, x, &(Affine){.constant = ints[x]});
    const Message *message = edge->action->messages->pdata[0];
    assert_true(model_evaluate(message->condition, heap, NULL) == KLEENE_FALSE ||
                was_found(fixpoint, edge));
    structure_take(heap, g_steal_pointer(&next));
    label = edge->target;
    assert_true(model_is_covered(fixpoint, label, heap));
  }
}

static void a_fixpoint_covers_every_concrete_run(void **state G_GNUC_UNUSED) {
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  size_t finished[JOIN_CONCRETE + 1] = {0};
  for (size_t i = 0; i < test_rounds(300); i++) {
    JoinKind join = (JoinKind)(i % G_N_ELEMENTS(finished));
    g_autoptr(Analysis) analysis = random_program(random, join, i % 11 < 4);
    analysis->settings.three_way_blur = i % 3 != 0;
    analysis->settings.post_order = i % 4 == 0;
    analysis->settings.skip_replaced = i % 7 < 3;
    g_autoptr(Fixpoint) fixpoint = fixpoint_run(
        analysis, &(FixpointOptions){.limit_structures = true,
                                     .max_structures = join == JOIN_CONCRETE ? 60 : 500});
    if (fixpoint->ending != ENDED_AT_FIXPOINT)
      continue;
    finished[join]++;
    for (size_t attempt = 0; attempt < 3; attempt++)
      follow_concrete_run(random, fixpoint);
  }
  for (size_t join = 0; join < G_N_ELEMENTS(finished); join++)
    assert_true(finished[join] >= 10);
}

static void assert_same_result(const Fixpoint *a, const Fixpoint *b) {
  assert_int_equal(a->ending, b->ending);
  assert_memory_equal(&a->statistics, &b->statistics, offsetof(Statistics, seconds));
  for (size_t label = 0; label < a->analysis->labels->len; label++) {
    assert_int_equal(fixpoint_structure_count(a, label), fixpoint_structure_count(b, label));
    for (size_t i = 0; i < fixpoint_structure_count(a, label); i++) {
      assert_true(structure_equal(fixpoint_peek(a, label, i), fixpoint_peek(b, label, i)));
      assert_true(numbers_contain(fixpoint_peek(a, label, i), fixpoint_peek(b, label, i)));
      assert_true(numbers_contain(fixpoint_peek(b, label, i), fixpoint_peek(a, label, i)));
    }
  }
  assert_int_equal(a->findings->len, b->findings->len);
  for (size_t i = 0; i < a->findings->len; i++) {
    const Finding *left = &g_array_index(a->findings, Finding, i);
    const Finding *right = &g_array_index(b->findings, Finding, i);
    assert_ptr_equal(left->edge, right->edge);
    assert_true(structure_equal(left->witness, right->witness));
  }
}

static void threads_change_no_result(void **state G_GNUC_UNUSED) {
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  for (size_t i = 0; i < test_rounds(12); i++) {
    g_autoptr(Analysis) analysis =
        random_program(random, (JoinKind)(i % JOIN_CONCRETE), i % 3 == 1);
    for (size_t input = 0; input < 200; input++)
      analysis_add_initial(analysis, random_structure(random, analysis->vocabulary, 3, CONCRETE),
                           (Location){0});
    FixpointOptions options = {
        .limit_structures = true, .max_structures = 1000, .record_paths = true};
    // The threads go first, so that they compute the polyhedra and do not just look them up.
    options.threads = 2 + i % 3;
    g_autoptr(Fixpoint) together = fixpoint_run(analysis, &options);
    options.threads = 1;
    g_autoptr(Fixpoint) alone = fixpoint_run(analysis, &options);
    assert_same_result(alone, together);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(coerce_loses_no_heap),
      cmocka_unit_test(incremental_coerce_equals_its_definition),
      cmocka_unit_test(blur_is_canonical),
      cmocka_unit_test(a_fixpoint_covers_every_concrete_run),
      cmocka_unit_test(threads_change_no_result),
  };
  if (test_setting("TVLA3_ONLY_THREADS", 0))
    cmocka_set_test_filter("threads_*");
  return cmocka_run_group_tests(tests, NULL, NULL);
}
