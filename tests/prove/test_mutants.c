// Soundness by mutation: the subtype of each proved example is changed at random, and whenever
// concrete search finds a difference or an endless run, the prover must not prove the mutant.
//
// TVLA3_MUTANTS and TVLA3_SEED choose another run; `make check-mutants` is the long one.
#include "prove/claims.h"
#include "prove/mutate.h"
#include "search/search.h"

#include <stdio.h>

enum { DEFAULT_MUTANTS = 200, MAX_TRIES = 200 };

// In the short run, examples that take more effort than this to prove are left out.
enum { SHORT_RUN_EFFORT = 20000 };

typedef struct Original {
  const char *path;
  char *text;
  size_t first_line;
  size_t last_line;
  size_t effort;
} Original;

typedef struct Tally {
  size_t refuted; // by a run that ends, and not proved
  size_t endless; // and not proved
  size_t proved;  // and no difference found
  size_t unknown;
} Tally;

static GArray *read_originals(const GPtrArray *paths, size_t max_effort) {
  GArray *originals = g_array_new(false, false, sizeof(Original));
  FOR_EACH (const char, path, paths) {
    g_autofree char *text = file_text(path);
    g_autoptr(Loaded) loaded = loaded_new(text);
    g_autoptr(Proof) proof = loaded_prove(loaded, ENCODING_FUSED, max_effort);
    const Record *sub = loaded->problem->interface->classes[SIDE_SUB];
    if (proof->status != PROOF_COMPLETE)
      continue;
    const Original original = {path, g_steal_pointer(&text), sub->location.line, sub->end.line,
                               proof->effort};
    g_array_append_val(originals, original);
  }
  return originals;
}

static bool differs_in_a_run_that_ends(const SearchResult *search) {
  return search->counterexample &&
         replay_last(search->counterexample)->violation != VIOLATION_ENDLESS;
}

// The prover gets enough effort to reach the plan that proved the original, which is the likeliest
// to prove the mutant too.
static void judge(const Original *original, const char *text, const Loaded *mutant, Tally *tally) {
  g_autoptr(Proof) proof =
      loaded_prove(mutant, ENCODING_FUSED, original->effort + original->effort / 2);
  const bool proved = proof->status == PROOF_COMPLETE;
  if (proof->status == PROOF_STOPPED)
    fail_msg("a mutant of %s: %s\n%s", original->path, proof->reason, text);
  const SearchOptions options = {.effort = EFFORT_QUICK};
  g_autoptr(SearchResult) search = search_run(mutant->problem, &options, NULL);
  if (proved && search->counterexample) {
    fputs(text, stderr);
    fail_msg("this mutant of %s was proved, but %s", original->path,
             search->counterexample->summary);
  }
  if (differs_in_a_run_that_ends(search))
    tally->refuted++;
  else if (search->counterexample)
    tally->endless++;
  else if (proved)
    tally->proved++;
  else
    tally->unknown++;
}

static void try_mutant(const Original *original, GHashTable *seen, GRand *random, Tally *tally) {
  for (int tries = 0; tries < MAX_TRIES; tries++) {
    char *text = mutate(original->text, original->first_line, original->last_line, random);
    g_autoptr(Loaded) mutant = g_hash_table_add(seen, text) ? loaded_new(text) : NULL;
    if (mutant) {
      judge(original, text, mutant, tally);
      return;
    }
  }
}

static void test_no_refuted_mutant_is_proved(G_GNUC_UNUSED void **state) {
  const size_t wanted = test_setting("TVLA3_MUTANTS", DEFAULT_MUTANTS / test_stride());
  const bool is_long = wanted > DEFAULT_MUTANTS;
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_setting("TVLA3_SEED", 1));
  g_autoptr(GPtrArray) paths = files_that_expect("proved");
  g_autoptr(GArray) originals = read_originals(paths, is_long ? 0 : SHORT_RUN_EFFORT);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  FOR_EACH_VALUE (const Original, original, originals)
    g_hash_table_add(seen, g_strdup(original->text));

  Tally tally = {0};
  for (size_t i = 0; tally.refuted + tally.endless + tally.proved + tally.unknown < wanted; i++) {
    assert_true(i < 2 * wanted);
    try_mutant(&g_array_index(originals, Original, i % originals->len), seen, random, &tally);
  }
  print_message("# %zu mutants of %u examples: %zu refuted and not proved, %zu endless, %zu proved "
                "with no difference found, %zu unknown\n",
                wanted, originals->len, tally.refuted, tally.endless, tally.proved, tally.unknown);
  // The test would mean nothing if the mutants were all harmless, or the prover proved none.
  assert_true(tally.refuted > wanted / 2);
  assert_true(tally.endless > wanted / 20);
  assert_true(tally.proved > wanted / 50);
  FOR_EACH_VALUE (Original, original, originals)
    g_free(original->text);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_no_refuted_mutant_is_proved)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
