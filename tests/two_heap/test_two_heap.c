// The two-heap encoding: what it proves, that it proves nothing false, and that its predicates and
// rules hold on concrete heaps.
#include "prove/claims.h"
#include "prove/mutate.h"
#include "prove/walk.h"
#include "search/search.h"

// Enough for a few attempts; see Proof.effort.
enum { EFFORT = 12000, BUGS = 16 };

static const char *const provable[] = {
    "examples/dll_sll.tvp",
    "examples/lists/node_params.tvp",
    "examples/lists/no_field_lines.tvp",
    "examples/shapes/brand.tvp",
    "tests/prove/cases/both_links_paired.tvp",
    "tests/prove/cases/int_elements.tvp",
    "tests/prove/cases/maximum.tvp",
    "tests/two_heap/planted_bugs.tvp",
};

// The file, after some directives. The caller frees the text.
static char *text_of(const char *relative, const char *directives) {
  g_autofree char *path = source_path(relative);
  g_autofree char *text = file_text(path);
  return g_strconcat(directives, text, NULL);
}

static Loaded *load(const char *relative, const char *directives) {
  g_autofree char *text = text_of(relative, directives);
  Loaded *loaded = loaded_new(text);
  assert_non_null(loaded);
  return loaded;
}

static bool is_refuted(const Loaded *loaded) {
  const SearchOptions options = {.effort = EFFORT_QUICK};
  g_autoptr(SearchResult) search = search_run(loaded->problem, &options, NULL);
  return search->counterexample != NULL;
}

static void test_proofs_hold_on_concrete_heaps(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (size_t i = 0; i < G_N_ELEMENTS(provable); i++) {
    g_autoptr(Loaded) loaded = load(provable[i], "");
    g_autoptr(Proof) proof = loaded_prove(loaded, ENCODING_TWO_HEAP, 0);
    if (proof->status != PROOF_COMPLETE)
      fail_msg("%s: %s", provable[i], proof->reason);
    assert_true(vocabulary_find(proof->analysis->vocabulary, "sync") != NO_PREDICATE);
    assert_true(walk_concretely(proof, test_rounds(4000), random) >= 6);
  }
}

static void test_no_planted_bug_is_proved(G_GNUC_UNUSED void **state) {
  for (int bug = 1; bug <= BUGS; bug++) {
    g_autofree char *directive = g_strdup_printf("#define BUG %d\n", bug);
    g_autoptr(Loaded) loaded = load("tests/two_heap/planted_bugs.tvp", directive);
    assert_true(is_refuted(loaded));
    g_autoptr(Proof) proof = loaded_prove(loaded, ENCODING_TWO_HEAP, 1);
    assert_int_equal(proof->status, PROOF_ALARM);
  }
}

// Returns whether the mutant is refuted.
static bool judge_mutant(const char *text, const Loaded *mutant) {
  if (!is_refuted(mutant))
    return false;
  g_autoptr(Proof) proof = loaded_prove(mutant, ENCODING_TWO_HEAP, 1);
  if (proof->status == PROOF_COMPLETE || proof->status == PROOF_STOPPED)
    fail_msg("%s\n%s", proof->reason ? proof->reason : "proved, but refuted", text);
  return true;
}

static void test_no_refuted_mutant_is_proved(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (size_t i = 0; i < G_N_ELEMENTS(provable) - 1; i++) { // the last is full of dead text
    g_autofree char *original = text_of(provable[i], "");
    g_autoptr(Loaded) loaded = loaded_new(original);
    const Record *sub = loaded->problem->interface->classes[SIDE_SUB];
    size_t refuted = 0;
    for (size_t tries = 0; refuted < test_rounds(2); tries++) {
      assert_true(tries < test_rounds(500));
      g_autofree char *text = mutate(original, sub->location.line, sub->end.line, random);
      g_autoptr(Loaded) mutant = loaded_new(text);
      refuted += mutant && judge_mutant(text, mutant);
    }
  }
}

static void check_unproved(const char *relative, const char *directives, ProofStatus status,
                           const char *reason) {
  g_autoptr(Loaded) loaded = load(relative, directives);
  g_autoptr(Proof) proof = loaded_prove(loaded, ENCODING_TWO_HEAP, EFFORT);
  assert_int_equal(proof->status, status);
  assert_contains(proof->reason, reason);
}

static void test_partners_must_hold_equal_data(G_GNUC_UNUSED void **state) {
  g_autoptr(Loaded) loaded = loaded_new(
      "%class A { struct N { N next; data value; } N first;\n"
      "  void push(data d, data e) { N n = new N; n.value = d; n.next = first; first = n; } }\n"
      "%class B { struct N { N next; data value; } N first;\n"
      "  void push(data d, data e) { N n = new N; n.value = e; n.next = first; first = n; } }\n"
      "%subtype B <: A { %field first ~ first %field N.next ~ N.next %field N.value ~ N.value }");
  g_autoptr(Proof) proof = loaded_prove(loaded, ENCODING_TWO_HEAP, EFFORT);
  assert_string_equal(proof->reason, "N.value ~ N.value may not hold");
}

static void test_a_brand_can_be_needed(G_GNUC_UNUSED void **state) {
  check_unproved("examples/shapes/brand.tvp", "#define NO_BRANDS\n", PROOF_ALARM, "null or freed");
}

static void test_what_is_not_modelled_is_named(G_GNUC_UNUSED void **state) {
  check_unproved("examples/lists/new_method_rotate.tvp", "", PROOF_UNMODELLED, "a new method");
  check_unproved("tests/prove/cases/map.tvp", "", PROOF_UNMODELLED, "a second data field");
  check_unproved("tests/prove/cases/modification_counter.tvp", "", PROOF_UNMODELLED, "ints");
  g_autoptr(Loaded) loaded =
      loaded_new("%class A { struct N { N next; } N first; void skip() {} }\n"
                 "%class B extends A {}  %subtype B <: A { %invariant E(v) A.first(v) }");
  g_autoptr(Proof) proof = loaded_prove(loaded, ENCODING_TWO_HEAP, EFFORT);
  assert_contains(proof->reason, "does not model an %invariant");
}

// The table in doc/encodings.md.
static void test_each_ingredient_is_needed(G_GNUC_UNUSED void **state) {
  static const char *const methods[] = {"-DADD_LAST", "-DREMOVE_LAST", "-DINSERT_AFTER",
                                        "-DTRAVERSE"};
  static const char *const rows[][2] = {
      {"-DNO_PARTNER", "----"}, {"-DNO_STEP_RULE", "+---"}, {"-DNO_BRANDS", "-+--"}};
  for (size_t row = 0; row < G_N_ELEMENTS(rows); row++) {
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
      g_autoptr(CommandResult) outcome =
          run_tvla3("check", "examples/two_heap/lists.tvp", rows[row][0], methods[i], NULL);
      assert_status(outcome, rows[row][1][i] == '+' ? 0 : 1);
    }
  }
}

static void test_the_unguarded_rule_hides_a_bug(G_GNUC_UNUSED void **state) {
  g_autoptr(CommandResult) guarded = run_shell(
      "cp \"$TOP\"/examples/two_heap/* . && tvla3 tvla one_place_late lists && cat *late.out.tvs");
  assert_contains(guarded->out, "the lists differ in their nodes or their order");
  g_autoptr(CommandResult) unguarded =
      run_shell("cp -f \"$TOP\"/examples/two_heap/* . && tvla3 tvla unguarded_rule lists 2>&1");
  assert_contains(unguarded->out, "Analysis finished.");
  assert_contains(unguarded->out, "Total number of messages   : 0");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_proofs_hold_on_concrete_heaps),
      cmocka_unit_test(test_no_planted_bug_is_proved),
      cmocka_unit_test(test_no_refuted_mutant_is_proved),
      cmocka_unit_test(test_partners_must_hold_equal_data),
      cmocka_unit_test(test_a_brand_can_be_needed),
      cmocka_unit_test(test_what_is_not_modelled_is_named),
      cmocka_unit_test(test_each_ingredient_is_needed),
      cmocka_unit_test(test_the_unguarded_rule_hides_a_bug),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
