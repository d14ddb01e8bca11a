// Each technique of doc/java-proofs.md proves a true pair, and none of its flawed twins.
//
// The classes are in tests/java/proofs. A comment before one says what it is to another:
//
//   // replaces Pile                   it is proved
//   // differs from Pile               the search refutes it, and the prover does not prove it
//   // differs from Pile on push("")   it is not proved, and the search need not find that run
#include "base/each.h"
#include "decide/decide.h"
#include "ir/same_runs.h"
#include "java/pairs.h"
#include "prove/claims.h"

typedef struct ProofCase {
  char *reference;
  char *replacement;
  Verdict verdict; // with the search
} ProofCase;

// All is compiled at once, and then named by its class, which starts no further JVM.
typedef struct ProofCases {
  char *classes;
  GArray *cases; // ProofCase
} ProofCases;

static void add_cases(const char *path, GArray *cases) {
  g_autofree char *text = file_text(path);
  g_autoptr(GRegex) comment = g_regex_new(
      "^// (replaces|differs from) (\\w+)( on .*|)\\nclass (\\w+)", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(comment, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const ProofCase found = {g_strdup(parts[2]), g_strdup(parts[4]),
                             g_str_equal(parts[1], "replaces") ? VERDICT_PROVED
                             : *parts[3] == '\0'               ? VERDICT_REFUTED
                                                               : VERDICT_UNKNOWN};
    g_array_append_val(cases, found);
  }
}

static int compile_cases(void **state) {
  static const char *const files[] = {"Classes", "Clients", "Iterators", "Numbers", "Strings"};
  ProofCases *all = *state = g_new(ProofCases, 1);
  *all = (ProofCases){scratch_path("classes"), g_array_new(false, false, sizeof(ProofCase))};
  for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autofree char *name = g_strdup_printf("tests/java/proofs/%s.java", files[i]);
    g_autofree char *path = source_path(name);
    add_cases(path, all->cases);
  }
  if (!has_java())
    return 0;
  g_autoptr(CommandResult) result = run_shell(
      JAVAC " -d classes \"$TOP\"/tests/java/proofs/*.java \"$TOP\"/examples/java/jdk/Plain.java");
  assert_status(result, 0);
  return 0;
}

static int free_cases(void **state) {
  ProofCases *all = *state;
  FOR_EACH_VALUE (const ProofCase, pair, all->cases) {
    g_free(pair->reference);
    g_free(pair->replacement);
  }
  g_array_unref(all->cases);
  g_free(all->classes);
  g_free(all);
  return 0;
}

// ---- One pair

typedef struct LoadedPair {
  JavaBuild *build;
  Sources *sources;
  Program *program;
  const SubtypeClaim *claim;
} LoadedPair;

static LoadedPair load_pair(const ProofCases *all, const char *reference, const char *replacement) {
  LoadedPair pair = {.build = java_build_new(reference, (const char *[]){replacement, NULL},
                                             &(JavaOptions){.class_path = all->classes}),
                     .sources = sources_new()};
  pair.program = java_load(pair.build, replacement, pair.sources);
  pair.claim = ((const Claim *)pair.program->claims->pdata[0])->subtype;
  return pair;
}

static void loaded_pair_clear(LoadedPair *pair) {
  program_free(pair->program);
  sources_free(pair->sources);
  java_build_free(pair->build);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LoadedPair, loaded_pair_clear)

static Verdict verdict_of(const LoadedPair *pair, DecideOptions options) {
  g_autoptr(Outcome) outcome = decide(pair->program, pair->claim, &options);
  return outcome->verdict;
}

// Returns how many cases expect the verdict.
static size_t check_cases(const ProofCases *all, Verdict expected) {
  skip_without_java();
  size_t count = 0;
  FOR_EACH_VALUE (const ProofCase, one, all->cases) {
    if (one->verdict != expected)
      continue;
    g_auto(LoadedPair) pair = load_pair(all, one->reference, one->replacement);
    const Verdict proof = verdict_of(&pair, (DecideOptions){.searches = SEARCHES_NONE});
    if ((proof == VERDICT_PROVED) != (expected == VERDICT_PROVED))
      fail_msg("%s against %s is %s", one->replacement, one->reference, verdict_name(proof));
    const DecideOptions search = {.searches = SEARCHES_QUICK, .provers = PROVERS_NONE};
    if (expected != VERDICT_UNKNOWN &&
        (verdict_of(&pair, search) == VERDICT_REFUTED) != (expected == VERDICT_REFUTED))
      fail_msg("the search is wrong about %s", one->replacement);
    count++;
  }
  return count;
}

// ---- The tests

static void test_true_pairs_are_proved(void **state) {
  assert_true(check_cases(*state, VERDICT_PROVED) >= 19);
}

static void test_flawed_twins_are_not_proved(void **state) {
  assert_true(check_cases(*state, VERDICT_REFUTED) >= 35);
}

static void test_flaws_beyond_the_search_are_not_proved(void **state) {
  assert_true(check_cases(*state, VERDICT_UNKNOWN) >= 20);
}

static void test_the_linked_list_of_the_jdk_is_proved(void **state) {
  skip_without_java();
  g_auto(LoadedPair) pair = load_pair(*state, "Plain", "java.util.LinkedList");
  assert_int_equal(verdict_of(&pair, (DecideOptions){.searches = SEARCHES_NONE}), VERDICT_PROVED);
}

static void compare_object_passes(const ProofCases *all, const char *reference,
                                  const char *replacement, RunCounts *counts) {
  g_auto(LoadedPair) pair = load_pair(all, reference, replacement);
  g_autoptr(SubtypeProblem) problem = problem_new(pair.program, pair.claim, NULL);
  g_autoptr(ProgramCopy) copy = program_copy_new(pair.program, problem->claim);
  compare_passes(replacement, problem, object_passes, copy, counts);
}

// A flawed twin is often one that the passes give up on.
static void test_object_passes_keep_the_outcomes(void **state) {
  skip_without_java();
  const ProofCases *all = *state;
  RunCounts counts = {0}, of_twins = {0};
  FOR_EACH_VALUE (const ProofCase, one, all->cases)
    if (one->verdict != VERDICT_UNKNOWN)
      compare_object_passes(all, one->reference, one->replacement,
                            one->verdict == VERDICT_PROVED ? &counts : &of_twins);
  compare_object_passes(all, "Plain", "java.util.LinkedList", &counts);
  print_message("# %zu and %zu calls\n", counts.compared, of_twins.compared);
  assert_true(counts.compared > 10000);
  assert_int_equal(counts.unsupported, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_true_pairs_are_proved),
      cmocka_unit_test(test_flawed_twins_are_not_proved),
      cmocka_unit_test(test_flaws_beyond_the_search_are_not_proved),
      cmocka_unit_test(test_the_linked_list_of_the_jdk_is_proved),
      cmocka_unit_test(test_object_passes_keep_the_outcomes),
  };
  return cmocka_run_group_tests(tests, compile_cases, free_cases);
}
