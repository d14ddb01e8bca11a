// Generated constraints hold on concrete heaps, and derived updates keep definitions true.
#include "derive/worlds.h"
#include "logic/evaluate.h"
#include "tvp/derive/constraints.h"
#include "tvp/derive/simplify.h"

#include <string.h>

static const char core[] = "%p p() %p a(v) %p b(v) %p x(v) unique %p y(v) unique %p z(v) unique\n"
                           "%p m(v,w) %p n(v,w) function acyclic %p d(v,w) acyclic\n";

static World *load(const char *definitions, const char *body, const char *input) {
  LoadOptions options = load_options_default();
  options.differencing.verify_acyclic = true;
  options.settings.coerce_after_focus = options.settings.coerce_after_update = false;
  g_autofree char *declarations = g_strconcat(core, definitions, NULL);
  return world_with_action(declarations, body, input, &options);
}

// Constraints

// The heads of those that come from the predicate q, without their arguments.
static void check_heads(const char *declarations, bool automatic, const char *expected) {
  LoadOptions options = load_options_default();
  options.automatic_constraints = automatic;
  g_autofree char *all = g_strconcat(core, declarations, NULL);
  g_autoptr(World) world = world_with_action(all, "", NULL, &options);
  g_autoptr(GString) heads = g_string_new(NULL);
  for (size_t i = 0; i < world->analysis->constraints->len; i++) {
    const Constraint *constraint = world->analysis->constraints->pdata[i];
    if (constraint->predicate != world_predicate(world, "q"))
      continue;
    g_autofree char *head = formula_to_string(world->analysis->vocabulary, constraint->head);
    g_string_append_printf(heads, " %s", strstr(head, "==") ? "==" : g_strdelimit(head, "(", '\0'));
  }
  assert_string_equal(g_strstrip(heads->str), expected);
}

static void test_definitions_give_tvlas_constraints(G_GNUC_UNUSED void **state) {
  check_heads("%i q(v) = E(w) n(v,w)", true, "q !q");
  check_heads("%i q(v) = E(i,j) i != j & n(i,v) & n(j,v)", true, "q !q == !n !n");
  check_heads("%i q(v) = x(v) | !y(v)", true, "q !q x !y");
  check_heads("%i q(v) = A(w) n(v,w) -> x(w)", true, "q !q x !n");
  check_heads("%i q(v) = A(w) m(v,w)", true, "q !q m");
  check_heads("%i q() = A(w) p()", true, "q !q"); // TVLA adds p, which is wrong without nodes
  check_heads("%p c() %i q() = E(w) p() & c()", true, "q !q");
  check_heads("%i q(v,w) = n*(v,w)", true, "q !q ==");
  check_heads("%i q(v) = E(w) x(w) & n+(w,v)", true, "q !q !x");
  check_heads("%i q(v) = E(w) x(w) & n*(w,v)", true, "q !q");
  check_heads("%i q(v) = x(v) <-> y(v)", true, "q !q");
  check_heads("%i q(v) = x(v) | !y(v)", false, "");
}

static void test_properties_give_tvlas_constraints(G_GNUC_UNUSED void **state) {
  check_heads("%p q(v) unique", true, "== !q");
  check_heads("%p q(v,w) acyclic", true, "0 ==");
  check_heads("%p q(v,w) acyclic function %i t(v,w) = q*(v,w)", false, "== !t");
  check_heads("%p q(v) uniquePerCC(n) %i t(v,w) = n*(v,w)", true, "== == !q !q !t");
  // A name does not outweigh a definition.
  check_heads("%p q(v,w) acyclic %i rtc[q](v,w) = m(v,w)", false, "==");
}

static void test_a_constraint_knows_its_origin(G_GNUC_UNUSED void **state) {
  g_autoptr(World) world = load("%i q(v) = a(v)\n%p g(v,w) invfunction", "", NULL);
  const GPtrArray *constraints = world->analysis->constraints;
  const Constraint *defined = constraints->pdata[constraints->len - 3];
  const Constraint *declared = constraints->pdata[constraints->len - 1];
  g_autofree char *first = constraint_describe_origin(world->analysis->vocabulary, defined);
  g_autofree char *second = constraint_describe_origin(world->analysis->vocabulary, declared);
  assert_string_equal(first, "the definition of q");
  assert_string_equal(second, "the property `invfunction` of g");
  assert_int_equal(defined->location.line, 3);
  assert_int_equal(declared->location.line, 4);
}

// Three layers of instrumentation predicates, O, U, R and then Q, V, S, over `core` and closures.
static char *random_definitions(GRand *random) {
  static const char *const closures[] = {"n*(v,w)", "n+(v,w)", "n*(w,v)", "d*(v,w)",
                                         "d+(w,v)", "m*(v,w)", "m+(v,w)", "TC(v,w)(i,j) d(j,i)"};
  static const Alphabet layers[] = {{"p", "abxy", "mndT"}, {"pO", "axUU", "mnTRR"}};
  GString *out = g_string_new(NULL);
  g_string_append_printf(out, "%%i T(v,w) = %s\n",
                         closures[g_rand_int_range(random, 0, G_N_ELEMENTS(closures))]);
  for (size_t layer = 0; layer < 2; layer++) {
    for (size_t arity = 0; arity < 3; arity++) {
      g_autofree char *definition = random_formula_text(
          random, layers[layer], (const char *[]){"", "v", "vw"}[arity], 3 - !!layer);
      g_string_append_printf(
          out, "%%i %c(%s) = %s\n", "OURQVS" [layer * 3 + arity],
          (const char *[]) { "", "v", "v,w" }[arity], definition);
    }
  }
  return g_string_free(out, false);
}

static void test_constraints_hold_on_heaps(G_GNUC_UNUSED void **state) {
  static const char properties[] =
      "%p g(v,w) invfunction antireflexive %p s(v,w) symmetric %p u(v) uniquePerCC(n)\n"
      "%p o(v,w) reflexive antisymmetric transitive %p c(v) uniquePerCC(m)\n";
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (size_t round = 0; round < test_rounds(150); round++) {
    g_autofree char *definitions = random_definitions(random);
    g_autofree char *declarations = g_strconcat(properties, definitions, NULL);
    g_autoptr(World) world = load(declarations, "", NULL);
    g_autoptr(Stepper) stepper = stepper_new(world->analysis);
    for (size_t size = 0; size < 6; size++) {
      g_autoptr(Structure) heap = random_heap(world->analysis->vocabulary, size, random);
      const Constraint *breached = stepper_coerce(stepper, heap);
      if (breached)
        fail_msg("%s\n%s", world->program,
                 constraint_to_string(world->analysis->vocabulary, breached));
    }
  }
}

// Derived updates

static bool has_cycle(const World *world, const Structure *heap, const char *name) {
  Predicate only_acyclic =
      *vocabulary_at(world->analysis->vocabulary, world_predicate(world, name));
  only_acyclic.properties = PROPERTY_ACYCLIC;
  return !heap_has_properties(heap, &only_acyclic);
}

// Every result of the action agrees with the definitions, and no cycle goes unreported.
static void check_on_heap(const World *world, Stepper *stepper, const Structure *heap) {
  g_autofree char *refusal = NULL;
  g_autoptr(GPtrArray) snapshots = stepper_apply(stepper, world_action(world), heap, &refusal);
  g_autofree char *before = structure_to_string(heap);
  g_autofree char *context = g_strdup_printf("%son       %s", world->program, before);
  bool cyclic = false, reported = false;
  for (size_t i = 0; i < snapshots->len; i++) {
    const Snapshot *snapshot = snapshots->pdata[i];
    reported |= snapshot->messages && snapshot->messages->len > 0;
    if (snapshot->stage != STAGE_UPDATE)
      continue;
    assert_definitions_hold(snapshot->structure, context);
    cyclic |=
        has_cycle(world, snapshot->structure, "n") || has_cycle(world, snapshot->structure, "d");
  }
  if (cyclic && !reported)
    fail_msg("%s\ncloses a cycle in silence", context);
}

static void check_on_random_heaps(const World *world, size_t count, GRand *random) {
  g_autoptr(Stepper) stepper = stepper_new(world->analysis);
  for (size_t i = 0; i < count; i++) {
    g_autoptr(Structure) heap = random_heap(world->analysis->vocabulary, i % 6, random);
    check_on_heap(world, stepper, heap);
  }
}

// Checks an action on many heaps. Its diagnostics must hold `warning`, or be empty for NULL.
static void check_action(const char *definitions, const char *body, const char *warning) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  g_autoptr(World) world = load(definitions, body, NULL);
  check_on_random_heaps(world, 300, random);
  g_autofree char *diagnostics = world_diagnostics(world);
  if (warning)
    assert_contains(diagnostics, warning);
  else
    assert_string_equal(diagnostics, "");
}

// The update derived for q is `expected`, which is read as that of a predicate with `arguments`.
static void check_update(const char *definitions, const char *update, const char *arguments,
                         const char *expected) {
  g_autofree char *declarations = g_strdup_printf("%s %%p expected(%s)", definitions, arguments);
  g_autofree char *body = g_strdup_printf("{ %s\nexpected(%s) = %s }", update, arguments, expected);
  g_autoptr(World) world = load(declarations, body, NULL);
  const Update *derived = action_find_update(world_action(world), world_predicate(world, "q"));
  const Update *wanted =
      action_find_update(world_action(world), world_predicate(world, "expected"));
  assert_non_null(derived);
  if (!formulas_alike(derived->value, wanted->value))
    fail_msg("derived %s", formula_to_string(world->analysis->vocabulary, derived->value));
}

static void test_updates_have_tvlas_shape(G_GNUC_UNUSED void **state) {
  const char *both = "%i q(v) = a(v) & b(v)";
  check_update(both, "a(v) = a(v) | x(v)", "v", "q(v) | x(v) & !a(v) & b(v)");
  check_update(both, "a(v) = x(v) | a(v)", "v",
               "(q(v) ? x(v) | a(v) | !a(v) | !b(v) : (x(v) | a(v)) & !a(v) & b(v))");
  check_update(both, "a(v) = 0", "v", "0");
  check_update(both, "a(v) = 0  q(v) = 1/2 auto", "v", "0");
  check_update(both, "a(v) = 0  q(v) = b(v)", "v", "b(v)");
  check_update("%i q(v) = E(w) n(v,w)", "n(v,w) = n(v,w) & !x(v)", "v",
               "q(v) & (!x(v) | (A(u) !n(v,u)) | !x(v) & (E(u) n(v,u)))");
  check_update("%i q(v,w) = n*(v,w)", "n(v,w) = n(v,w) | x(v) & y(w)", "v,w",
               "q(v,w) | (E(i) q(v,i) & (E(j) x(i) & y(j) & !n(i,j) & q(j,w)))");
}

static void test_unaffected_predicates_get_no_update(G_GNUC_UNUSED void **state) {
  g_autoptr(World) world = load("%i q(v) = E(w) n(w,v) & a(w)  %i s(v) = a(v)",
                                "%new { x(v) = isNew(v)  s(v) = 1/2 auto }", NULL);
  assert_int_equal(world_action(world)->updates->len, 1);
}

static void test_unlike_quantifiers_do_not_cross(G_GNUC_UNUSED void **state) {
  check_action("%i q() = A(v) a(v)", "{ a(v) = a(v) | (E(k) A(l) m(k,l)) }", NULL);
  check_action("%i q() = p()", "{ p() = (A(v) E(w) m(v,w)) & (E(u) x(u)) }", NULL);
}

static void test_a_heap_may_be_empty(G_GNUC_UNUSED void **state) {
  check_action("%p c() %i q() = p()", "{ p() = E(v) x(v) | c() }", NULL);
}

static void test_new_nodes_are_accounted_for(G_GNUC_UNUSED void **state) {
  const char *definitions = "%i t(v,w) = n*(v,w)  %i r(v) = E(w) x(w) & t(w,v)\n"
                            "%i last(v) = !E(w) n(v,w)  %i all() = A(v) a(v)";
  check_action(definitions, "%new { x(v) = isNew(v) }", NULL);
  check_action(definitions, "%clone a(v)", NULL);
}

static void test_removed_nodes_are_accounted_for(G_GNUC_UNUSED void **state) {
  const char *definitions = "%i t(v,w) = n*(v,w)  %i in(v) = E(w) n(w,v)  %i all() = A(v) a(v)";
  check_action(definitions, "%retain !x(v)", NULL);
  check_action(definitions, "%new %retain A(w) m(v,w) | b(w)", NULL);
  check_action("%i in(v) = E(w) n(w,v)  %i all() = A(v) a(v)", "{ ac(v) = !x(v) }", NULL);
}

static void test_several_edges_are_not_taken_for_one(G_GNUC_UNUSED void **state) {
  const char *paths = "%i t(v,w) = d*(v,w)";
  check_action(paths, "{ d(v,w) = d(v,w) | (x(v) & y(w) | y(v) & z(w)) }", "several edges of 'd'");
  check_action(paths, "{ d(v,w) = d(v,w) & !x(v) | x(v) & y(w) }", "several edges of 'd'");
  check_action(paths, "{ d(v,w) = d(v,w) | x(v) & (y(w) | z(w)) }", NULL);
  check_action(paths, "{ d(v,w) = d(v,w) & !(x(v) & (y(w) | z(w))) }", NULL);
}

static void check_one_edge(const char *definition) {
  check_action(definition, "{ n(v,w) = n(v,w) | x(v) & y(w) }", NULL);
  check_action(definition, "{ n(v,w) = n(v,w) & !x(v) }", NULL);
  check_action(definition, "{ n(v,w) = (x(v) ? y(w) : n(v,w)) }", NULL);
}

static void test_a_closure_may_run_backwards(G_GNUC_UNUSED void **state) {
  check_one_edge("%i t(v,w) = n*(w,v)");
}

static void test_a_closure_need_not_be_reflexive(G_GNUC_UNUSED void **state) {
  check_one_edge("%i t(v,w) = n+(v,w)");
}

static void test_a_cycle_through_a_new_node_is_reported(G_GNUC_UNUSED void **state) {
  check_action("", "%new { d(v,w) = d(v,w) | x(v) & isNew(w) | isNew(v) & y(w) }", "on a cycle");
}

static void test_a_verdict_does_not_trust_acyclic(G_GNUC_UNUSED void **state) {
  for (int verify = 0; verify < 2; verify++) {
    LoadOptions options = load_options_default();
    options.differencing.cycle_messages = false;
    options.differencing.verify_acyclic = verify;
    g_autoptr(World) world =
        world_with_action(core, "{ n(v,w) = n(v,w) | x(v) & y(w) }", NULL, &options);
    assert_int_equal(world_action(world)->messages->len, verify);
  }
}

static void test_precondition_variables_are_not_captured(G_GNUC_UNUSED void **state) {
  check_action("%i q(v) = E(w) m(v,w) & a(w)", "%p b(w) & x(v) { a(u) = u == w | m(u,v) }", NULL);
}

static void test_a_step_may_be_compound_or_constant(G_GNUC_UNUSED void **state) {
  const char *definition = "%i t(v,w) = TC(v,w)(i,j) a(i) & m(i,j)  %i s(v,w) = m*(v,w)";
  check_action(definition, "{ m(v,w) = m(v,w) & !x(v) }", NULL);
  check_action(definition, "{ m(v,w) = 1 }", NULL);
}

static void test_a_repeated_argument_clears_other_tuples(G_GNUC_UNUSED void **state) {
  check_action("%i q(v) = E(w) m(v,w)", "{ m(v,v) = m(v,v) }", NULL);
}

// Written out, these updates would have more than 2^60 atoms.
static void test_shared_parts_of_updates_stay_shared(G_GNUC_UNUSED void **state) {
  g_autoptr(GString) members = g_string_new("c0");
  for (size_t i = 1; i < 60; i++)
    g_string_append_printf(members, ", c%zu", i);
  g_autofree char *definitions =
      g_strdup_printf("%%s S {%s}  foreach (c in S) { %%p c(v) }\n"
                      "%%i all(v) = &/{ c(v) : c in S }  %%i q(v) = E(w) m(v,w) & all(w)",
                      members->str);
  check_action(definitions, "{ foreach (c in S) { c(v) = x(v) } }", NULL);
}

static void test_two_free_choices_are_independent(G_GNUC_UNUSED void **state) {
  g_autoptr(World) world = load("%p c() %i q() = p() & c()", "{ p() = 1/2  c() = !1/2 }", NULL);
  const Update *derived = action_find_update(world_action(world), world_predicate(world, "q"));
  g_autoptr(Structure) empty = structure_new(world->analysis->vocabulary, 0);
  assert_int_equal(formula_evaluate(derived->value, empty, NULL, NULL, 0), KLEENE_HALF);
}

// In the pattern, # is a random formula over `variables`.
static void append_clause(GString *out, GRand *random, const char *pattern, const char *variables,
                          const char *unary) {
  for (; *pattern; pattern++) {
    g_autofree char *formula =
        *pattern == '#' ? random_formula_text(random, (Alphabet){"p", unary, "mnd"}, variables, 2)
                        : NULL;
    g_string_append_len(out, formula ? formula : pattern, formula ? -1 : 1);
  }
  g_string_append_c(out, '\n');
}

static char *random_action(GRand *random) {
  static const char *const updates[][2] = {
      {"p() = #", ""},
      {"a(v) = #", "v"},
      {"a(v) = (# ? # : a(v))", "v"},
      {"b(v) = b(v) | #", "v"},
      {"b(v) = # & b(v)", "v"},
      {"x(v) = y(v)", ""},
      {"m(v,w) = #", "vw"},
      {"m(v,v) = #", "v"},
      {"m(v,w) = (m(v,w) ? # : #)", "vw"},
      {"n(v,w) = n(v,w) & !x(v)", ""},
      {"n(v,w) = n(v,w) | x(v) & y(w) & #", "v"},
      {"n(v,w) = n(v,w) | (E(u) x(u) & n(u,v) & y(w))", ""},
      {"d(v,w) = d(v,w) & !(x(v) & y(w) | z(v) & n(v,w))", ""},
      {"d(v,w) = d(v,w) & !(x(v) & (y(w) | n(v,w)))", ""},
      {"d(v,w) = d(v,w) | (x(v) | y(v)) & z(w)", ""},
      {"d(v,w) = #", "vw"},
  };
  GString *out = g_string_new(NULL);
  bool chooses = one_in(random, 5), creates = one_in(random, 4);
  g_string_append(out, chooses ? "%p a(e)\n" : "");
  if (creates)
    append_clause(out, random, g_rand_boolean(random) ? "%new" : "%new #", "v", "abx");
  if (one_in(random, 8))
    append_clause(out, random, "%clone #", "v", "abx");
  g_string_append_printf(out, "{ %s %s\n", creates ? "z(v) = isNew(v)  b(v) = b(v) | z(v)" : "",
                         chooses ? "y(v) = v == e" : "");
  for (int more = g_rand_int_range(random, 1, 4); more > 0; more--) {
    const char *const *update = updates[g_rand_int_range(random, 0, G_N_ELEMENTS(updates))];
    append_clause(out, random, update[0], update[1], creates ? "abxyN" : "abxy");
  }
  append_clause(out, random, one_in(random, 4) ? "} %retain #" : "}", "v", "abx");
  g_auto(GStrv) parts = g_strsplit(out->str, "N(", -1);
  g_string_free(out, true);
  return g_strjoinv("isNew(", parts);
}

static void test_derived_updates_equal_definitions(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  for (size_t round = 0; round < test_rounds(300); round++) {
    g_autofree char *definitions = random_definitions(random);
    g_autofree char *body = random_action(random);
    g_autoptr(World) world = load(definitions, body, NULL);
    check_on_random_heaps(world, 12, random);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_definitions_give_tvlas_constraints),
      cmocka_unit_test(test_properties_give_tvlas_constraints),
      cmocka_unit_test(test_a_constraint_knows_its_origin),
      cmocka_unit_test(test_constraints_hold_on_heaps),
      cmocka_unit_test(test_updates_have_tvlas_shape),
      cmocka_unit_test(test_unaffected_predicates_get_no_update),
      cmocka_unit_test(test_unlike_quantifiers_do_not_cross),
      cmocka_unit_test(test_a_heap_may_be_empty),
      cmocka_unit_test(test_new_nodes_are_accounted_for),
      cmocka_unit_test(test_removed_nodes_are_accounted_for),
      cmocka_unit_test(test_several_edges_are_not_taken_for_one),
      cmocka_unit_test(test_a_closure_may_run_backwards),
      cmocka_unit_test(test_a_closure_need_not_be_reflexive),
      cmocka_unit_test(test_a_cycle_through_a_new_node_is_reported),
      cmocka_unit_test(test_a_verdict_does_not_trust_acyclic),
      cmocka_unit_test(test_precondition_variables_are_not_captured),
      cmocka_unit_test(test_a_step_may_be_compound_or_constant),
      cmocka_unit_test(test_a_repeated_argument_clears_other_tuples),
      cmocka_unit_test(test_shared_parts_of_updates_stay_shared),
      cmocka_unit_test(test_two_free_choices_are_independent),
      cmocka_unit_test(test_derived_updates_equal_definitions),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
