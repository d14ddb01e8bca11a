// Proves every true claim among the examples, and runs each proof's analysis on concrete heaps.
// Between them the examples reach large heaps and use every part of the vocabulary, which the last
// assertions check unless only a sample was run.
#include "prove/claims.h"
#include "prove/walk.h"

enum { STEPS = 1500 };

static void test_generated_analyses_hold_on_concrete_heaps(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GPtrArray) paths = files_that_expect("proved");
  g_autoptr(GString) predicates = g_string_new(NULL);
  size_t most_nodes = 0;
  FOR_EACH (const char, path, paths) {
    g_autofree char *text = file_text(path);
    g_autoptr(Loaded) loaded = loaded_new(text);
    assert_non_null(loaded);
    g_autoptr(Proof) proof = loaded_prove(loaded, ENCODING_FUSED, 0);
    if (proof->status != PROOF_COMPLETE)
      fail_msg("%s: %s", path, proof->reason);
    print_message("# %s\n", path);
    const size_t nodes = walk_concretely(proof, test_rounds(STEPS), random);
    most_nodes = MAX(most_nodes, nodes);
    for (size_t i = 0; i < vocabulary_count(proof->analysis->vocabulary); i++)
      g_string_append_printf(predicates, " %s",
                             vocabulary_at(proof->analysis->vocabulary, i)->name);
    for (Dimension x = 0; x < ints_count(proof->analysis->vocabulary); x++)
      g_string_append_printf(predicates, " %s", ints_name(proof->analysis->vocabulary, x));
    g_string_append(predicates, proof->plan.features.rematch_nodes ? " rematch_nodes" : "");
  }
  if (test_stride() > 1)
    return;
  assert_true(most_nodes >= 10);
  static const char *const parts[] = {
      " same[",         " inv[",      " parent[", " sorted[",  " a_size", " sentinel1_",
      " loop1_",        " pivot_",    " copy1_",  " brand_",   " paired", "_caller1",
      " rematch_nodes", " quotient[", " result[", " plus1",    " memo1_", " other_sentinel1_",
      " other_loop1_",  " loop2_",    " last_",   " distinct["};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    assert_non_null(strstr(predicates->str, parts[i]));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_generated_analyses_hold_on_concrete_heaps)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
