// Soundness by mutation: each proved example is changed at random (plant.c), and the verdicts of
// `decide` on the mutant are held against what is known of it, and against second opinions
// (oracle.c).
//
// TVLA3_MUTANTS and TVLA3_SEED choose another run; `make check-mutants` is the long one.
#include "decide/decide.h"
#include "prove/oracle.h"
#include "prove/plant.h"

#include <stdio.h>

enum { DEFAULT_MUTANTS = 200, MAX_TRIES = 200, OTHER_SEED = 7 };

// In the short run, examples that take more effort than this to prove are left out.
enum { SHORT_RUN_EFFORT = 20000 };

typedef struct Original {
  const char *path;
  char *text;
  Loaded *loaded;
  size_t effort;
} Original;

typedef struct Mutant {
  const Original *original;
  const Planter *planter;
  const char *text;
  const Loaded *loaded;
} Mutant;

// The verdicts on the mutants of one planter.
typedef struct Tally {
  size_t proved;
  size_t refuted;
  size_t endless; // among those
  size_t unknown;
} Tally;

static void clear_original(void *element) {
  Original *original = element;
  g_free(original->text);
  loaded_free(original->loaded);
}

static GArray *read_originals(const GPtrArray *paths, size_t max_effort) {
  GArray *originals = g_array_new(false, false, sizeof(Original));
  g_array_set_clear_func(originals, clear_original);
  FOR_EACH (const char, path, paths) {
    g_autofree char *text = file_text(path);
    g_autoptr(Loaded) loaded = loaded_new(text);
    g_autoptr(Proof) proof = loaded_prove(loaded, ENCODING_FUSED, max_effort);
    if (proof->status != PROOF_COMPLETE)
      continue;
    const Original original = {path, g_steal_pointer(&text), g_steal_pointer(&loaded),
                               proof->effort};
    g_array_append_val(originals, original);
  }
  return originals;
}

// ---- Judging

static void reject(const Mutant *mutant, const char *verdict, const char *objection) {
  fputs(mutant->text, stderr);
  fail_msg("this mutant of %s (%s) was %s, but %s", mutant->original->path, mutant->planter->name,
           verdict, objection);
}

// The prover gets enough effort to reach the plan that proved the original, which is the likeliest
// to prove the mutant too.
static Outcome *decide_mutant(const Mutant *mutant, Searches searches) {
  const size_t effort = mutant->original->effort;
  const DecideOptions options = {.searches = searches,
                                 .prover = {.max_effort = effort + effort / 2, .threads = 1}};
  Outcome *outcome = decide(mutant->loaded->program, mutant->loaded->problem->claim, &options);
  if (outcome->proof && outcome->proof->status == PROOF_STOPPED)
    reject(mutant, "loaded", outcome->proof->reason);
  return outcome;
}

// `counterexample` may be NULL.
static void hold_against_proof(const Mutant *mutant, const Replay *counterexample) {
  if (counterexample)
    reject(mutant, "proved", counterexample->summary);
}

static void judge_proved(const Mutant *mutant) {
  const SubtypeProblem *problem = mutant->loaded->problem;
  if (mutant->planter->truth == TRUTH_UNPROVEN)
    reject(mutant, "proved", "a condition in it is contradictory");
  g_autoptr(SearchResult) search = search_run(problem, &(SearchOptions){.seed = OTHER_SEED}, NULL);
  hold_against_proof(mutant, search->counterexample);
  if (strstr(mutant->text, "  synchronized ") && oracle_finds_race(problem))
    reject(mutant, "proved", "two threads tell the classes apart");
}

static void judge_refuted(const Mutant *mutant, const Outcome *outcome) {
  const Replay *counterexample = outcome->search->counterexample;
  if (mutant->planter->truth == TRUTH_RIGHT)
    reject(mutant, "refuted", "the change does no harm");
  if (counterexample && oracle_rejects_counterexample(counterexample))
    reject(mutant, "refuted", "the calls show nothing when each class runs alone");
}

// Where the search comes first and settles the claim, the provers are also tried without it.
static void judge(const Mutant *mutant, Tally *tally) {
  g_autoptr(Outcome) outcome = decide_mutant(mutant, SEARCHES_QUICK);
  if (outcome->verdict == VERDICT_PROVED) {
    tally->proved++;
    judge_proved(mutant);
    return;
  }
  if (outcome->verdict == VERDICT_REFUTED) {
    tally->refuted++;
    tally->endless += outcome->cause == CAUSE_COUNTEREXAMPLE &&
                      replay_last(outcome->search->counterexample)->violation == VIOLATION_ENDLESS;
    judge_refuted(mutant, outcome);
  } else {
    tally->unknown++;
    if (mutant->planter->truth != TRUTH_UNPROVEN)
      return;
  }
  g_autoptr(Outcome) unsearched = decide_mutant(mutant, SEARCHES_NONE);
  assert_int_not_equal(unsearched->verdict, VERDICT_REFUTED);
  if (unsearched->verdict != VERDICT_PROVED)
    return;
  if (outcome->cause == CAUSE_RACE)
    reject(mutant, "proved", outcome->reason);
  hold_against_proof(mutant, outcome->search->counterexample);
  judge_proved(mutant);
}

// ---- Planting

// Returns false if it finds no new mutant that compiles.
static bool try_mutant(const Original *original, const Planter *planter, GHashTable *seen,
                       GRand *random, Tally *tally) {
  for (int tries = 0; tries < MAX_TRIES; tries++) {
    char *text = planter->plant(original->text, original->loaded->problem->interface, random);
    g_autoptr(Loaded) loaded = g_hash_table_add(seen, text) ? loaded_new(text) : NULL;
    if (loaded) {
      judge(&(Mutant){original, planter, text, loaded}, tally);
      return true;
    }
  }
  return false;
}

// It stops early if no example yields a new mutant.
static Tally run_planter(const Planter *planter, const GArray *originals, size_t wanted,
                         GRand *random) {
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  FOR_EACH_VALUE (const Original, original, originals)
    g_hash_table_add(seen, g_strdup(original->text));
  Tally tally = {0};
  size_t made = 0;
  guint next = (guint)g_rand_int_range(random, 0, (gint32)originals->len);
  for (size_t misses = 0; made < wanted && misses < originals->len; next++) {
    const bool is_made = try_mutant(&g_array_index(originals, Original, next % originals->len),
                                    planter, seen, random, &tally);
    made += is_made;
    misses = is_made ? 0 : misses + 1;
  }
  assert_true(made > 0);
  print_message("# %s: %zu mutants, %zu proved, %zu refuted (%zu endless), %zu unknown\n",
                planter->name, made, tally.proved, tally.refuted, tally.endless, tally.unknown);
  return tally;
}

static void test_no_mutant_gets_a_wrong_verdict(G_GNUC_UNUSED void **state) {
  const size_t wanted = test_setting("TVLA3_MUTANTS", DEFAULT_MUTANTS / test_stride());
  const bool is_long = wanted > DEFAULT_MUTANTS;
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_setting("TVLA3_SEED", 1));
  g_autoptr(GPtrArray) paths = files_that_expect("proved");
  g_autoptr(GArray) originals = read_originals(paths, is_long ? 0 : SHORT_RUN_EFFORT);
  print_message("# %u examples\n", originals->len);
  size_t weights = 0;
  for (const Planter *planter = planters; planter->name; planter++)
    weights += planter->weight;

  Tally all = {0};
  for (const Planter *planter = planters; planter->name; planter++) {
    const Tally tally =
        run_planter(planter, originals, MAX(1, wanted * planter->weight / weights), random);
    all.proved += tally.proved;
    all.refuted += tally.refuted;
    all.endless += tally.endless;
  }
  // The test would mean nothing if the mutants were all harmless, or the prover proved none.
  assert_true(all.refuted > wanted / 2);
  assert_true(all.endless > wanted / 20);
  assert_true(all.proved > wanted / 50);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_no_mutant_gets_a_wrong_verdict)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
