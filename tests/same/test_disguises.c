// Names and the order of declarations decide no verdict. TVLA3_SEED chooses other disguises.
#include "decide/decide.h"
#include "front/paired/load.h"
#include "prove/claims.h"
#include "prove/mutate.h"
#include "same/disguise.h"
#include "same/remainder.h"

// Pairs that take more effort are left out, unless TVLA3_MAX_EFFORT says otherwise; 0 takes all.
enum { SHORT_RUN_EFFORT = 20000 };
enum { MUTANTS_PER_CLASS = 2 };

static GRand *seeded_random(void) {
  return g_rand_new_with_seed((guint32)test_setting("TVLA3_SEED", 1));
}

// ---- A class and its copy

static void write_field_lines(const Disguise *disguise, const Record *class, GString *out) {
  FOR_EACH (const Field, field, class->fields)
    if (!type_is_object(field->type))
      g_string_append_printf(out, "%%field %s ~ %s\n", disguise_name(disguise, field->name),
                             field->name);
  FOR_EACH (const Record, node, class->nested)
    FOR_EACH (const Field, field, node->fields)
      if (class_sees(class, field) && !type_is_object(field->type))
        g_string_append_printf(out, "%%field %s.%s ~ %s.%s\n", disguise_name(disguise, node->name),
                               disguise_name(disguise, field->name), node->name, field->name);
}

// The disguised classes come first, so that the line numbers of a mutation are easy to find.
static char *copy_claim_text(const Disguise *disguise, const Record *class, bool has_lines) {
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s%s%%subtype %s <: %s {\n", disguise_classes(disguise),
                  disguise_original_classes(disguise), disguise_name(disguise, class->name),
                  class->name);
  FOR_EACH (const Function, method, class->methods)
    if (method->visibility == VISIBILITY_PUBLIC)
      g_string_append_printf(text, "%%method %s ~ %s\n", disguise_name(disguise, method->name),
                             method->name);
  if (has_lines)
    write_field_lines(disguise, class, text);
  return g_string_free(g_string_append(text, "}\n"), false);
}

typedef void CopyCheck(const char *text, const Loaded *loaded, GRand *random, size_t *count);

// Adds up what the checks count. A class that passes nodes needs %field lines.
static size_t check_copies(CopyCheck *check) {
  g_autoptr(GRand) random = seeded_random();
  g_autoptr(GPtrArray) paths = files_that_expect("proved");
  size_t count = 0;
  FOR_EACH (const char, path, paths) {
    g_autoptr(Disguise) disguise = disguise_new(path, random);
    g_autofree char *whole = file_text(path);
    g_autoptr(Loaded) original = loaded_new(whole);
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
      const Record *class = original->problem->interface->classes[side];
      bool has_lines = g_rand_boolean(random);
      FOR_EACH (const Operation, operation, original->problem->interface->methods)
        has_lines |= operation->uses_nodes;
      g_autofree char *text = copy_claim_text(disguise, class, has_lines);
      g_autoptr(Loaded) loaded = loaded_new(text);
      if (!loaded)
        fail_msg("the copy of %s in %s does not load:\n%s", class->name, path, text);
      check(text, loaded, random, &count);
    }
  }
  return count;
}

static void expect_same_code(const char *text, const Loaded *loaded, G_GNUC_UNUSED GRand *random,
                             size_t *count) {
  g_autoptr(Outcome) outcome =
      decide(loaded->program, loaded->problem->claim, &(DecideOptions){.searches = SEARCHES_QUICK});
  if (outcome->verdict != VERDICT_PROVED || outcome->basis != BASIS_SAME_CODE ||
      !outcome->same->is_whole)
    fail_msg("this copy is %s, or not as the same code:\n%s", verdict_name(outcome->verdict), text);
  ++*count;
}

static void test_each_class_replaces_a_disguised_copy(G_GNUC_UNUSED void **state) {
  print_message("# %zu classes\n", check_copies(expect_same_code));
}

// Without any search, which would hide a wrong answer.
static bool sameness_proves(const Loaded *loaded) {
  const SubtypeClaim *claim = loaded->problem->claim;
  g_autoptr(SameCode) same = same_code_find(loaded->program, claim);
  if (same->is_whole)
    return true;
  const DecideOptions options = {.searches = SEARCHES_NONE,
                                 .prover = {.max_effort = 1, .max_structures = 3000},
                                 .sameness = SAMENESS_IGNORED};
  for (Stretches stretches = STRETCHES_NONE; stretches <= STRETCHES_AROUND; stretches++) {
    g_autoptr(Remainder) remainder = remainder_new(loaded->program, claim, stretches);
    g_autoptr(Outcome) outcome =
        remainder ? decide(remainder->copy->program, remainder->copy->claim, &options) : NULL;
    if (outcome && outcome->verdict == VERDICT_PROVED)
      return true;
  }
  return false;
}

static void expect_no_wrong_mutant(const char *text, const Loaded *loaded, GRand *random,
                                   size_t *proved) {
  const Record *sub = loaded->problem->interface->classes[SIDE_SUB];
  for (size_t i = 0; i < test_rounds(MUTANTS_PER_CLASS); i++) {
    g_autofree char *changed = mutate(text, sub->location.line, sub->end.line, random);
    g_autoptr(Loaded) mutant = g_str_equal(changed, text) ? NULL : loaded_new(changed);
    if (!mutant || !sameness_proves(mutant))
      continue;
    g_autoptr(SearchResult) search =
        search_run(mutant->problem, &(SearchOptions){.effort = EFFORT_QUICK}, NULL);
    if (search->counterexample)
      fail_msg("this mutant was proved, but %s:\n%s", search->counterexample->summary, changed);
    ++*proved;
  }
}

static void test_no_refuted_mutant_of_a_copy_is_proved(G_GNUC_UNUSED void **state) {
  print_message("# %zu mutants were proved\n", check_copies(expect_no_wrong_mutant));
}

// ---- A pair

static Verdict verdict_of(const char *text, size_t max_effort) {
  g_autoptr(Loaded) loaded = loaded_new(text);
  if (!loaded)
    fail_msg("this does not load:\n%s", text);
  const DecideOptions options = {.searches = SEARCHES_NONE, .prover.max_effort = max_effort};
  g_autoptr(Outcome) outcome = decide(loaded->program, loaded->problem->claim, &options);
  return outcome->verdict;
}

static void test_each_proved_pair_is_proved_in_disguise(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = seeded_random();
  g_autoptr(GPtrArray) paths = files_that_expect("proved");
  g_autoptr(GString) changed = g_string_new(NULL);
  size_t count = 0;
  FOR_EACH (const char, path, paths) {
    g_autofree char *text = file_text(path);
    g_autoptr(Disguise) disguise = disguise_new(path, random);
    g_autofree char *disguised =
        g_strconcat(disguise_classes(disguise), disguise_claims(disguise), NULL);
    if (verdict_of(text, test_setting("TVLA3_MAX_EFFORT", SHORT_RUN_EFFORT)) != VERDICT_PROVED)
      continue;
    count++;
    if (verdict_of(disguised, 0) != VERDICT_PROVED)
      g_string_append_printf(changed, "%s\n", path);
  }
  print_message("# %zu pairs\n", count);
  assert_string_equal(changed->str, "");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_each_class_replaces_a_disguised_copy),
      cmocka_unit_test(test_no_refuted_mutant_of_a_copy_is_proved),
      cmocka_unit_test(test_each_proved_pair_is_proved_in_disguise),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
