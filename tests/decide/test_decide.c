// The one path to a verdict: its rule, its options, and that no other path exists.
#include "apps/preserve/outcome.h"
#include "decide/decide.h"
#include "front/paired/load.h"
#include "support/support.h"

#include <string.h>

// ---- The sources

// Adds each line of code below `name` that matches, except in src/decide.
static void find_lines(const char *name, const GRegex *pattern, GString *found) {
  if (g_str_equal(name, "src/decide"))
    return;
  g_autofree char *path = source_path(name);
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *entry; folder && (entry = g_dir_read_name(folder));) {
    g_autofree char *inner = g_build_filename(name, entry, NULL);
    find_lines(inner, pattern, found);
  }
  if (!g_str_has_suffix(name, ".c") && !g_str_has_suffix(name, ".h"))
    return;
  g_autofree char *text = NULL;
  assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line; line++) {
    char *comment = strstr(*line, "//");
    if (comment)
      *comment = '\0';
    if (g_regex_match(pattern, *line, 0, NULL))
      g_string_append_printf(found, "%s: %s\n", name, g_strstrip(*line));
  }
}

static char *lines_outside_decide(const char *pattern) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
  GString *found = g_string_new(NULL);
  find_lines("src", regex, found);
  return g_string_free(found, false);
}

// Others may compare with it, and index a table by it. That leaves its definition.
static void test_only_decide_says_proved(void **state) {
  (void)state;
  g_autofree char *found = lines_outside_decide("(?<![=!]= |\\[)\\bVERDICT_PROVED\\b");
  assert_string_equal(found, "src/base/verdict.h: VERDICT_PROVED = 1,\n");
}

// Declarations and definitions start in the first column.
static void test_only_decide_calls_the_provers(void **state) {
  (void)state;
  g_autofree char *found = lines_outside_decide("^ .*\\b(prover_prove|integer_prove)\\b");
  assert_string_equal(found, "");
}

// ---- The rule

static void test_proved_needs_a_proof_and_nothing_against_it(void **state) {
  (void)state;
  assert_int_equal(decide_from_evidence((Evidence){0}), VERDICT_UNKNOWN);
  assert_int_equal(decide_from_evidence((Evidence){.basis = BASIS_TESTS}), VERDICT_PASSED);
  for (Basis basis = BASIS_NONE; basis <= BASIS_PARTS; basis++) {
    assert_int_equal(decide_from_evidence((Evidence){.basis = basis}) == VERDICT_PROVED,
                     basis != BASIS_NONE && basis != BASIS_TESTS);
    assert_int_equal(decide_from_evidence((Evidence){.basis = basis, .has_gap = true}),
                     VERDICT_UNKNOWN);
    assert_int_equal(decide_from_evidence((Evidence){.basis = basis, .alarm = true}),
                     VERDICT_ALARM);
    assert_int_equal(decide_from_evidence((Evidence){.basis = basis, .counterexample = true}),
                     VERDICT_REFUTED);
  }
}

// ---- The options

typedef struct DecidedClaim {
  Sources *sources;
  Program *program;
  Outcome *outcome;
} DecidedClaim;

static void decided_claim_clear(DecidedClaim *decided) {
  outcome_free(decided->outcome);
  program_free(decided->program);
  sources_free(decided->sources);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DecidedClaim, decided_claim_clear)

// Two stacks, each with one more method.
static DecidedClaim decide_stacks(const char *in_super, const char *in_sub, DecideOptions options) {
  static const char stack[] =
      "struct Node { Node next; data value; } Node top;\n"
      "void push(data d) { Node n = new Node; n.value = d; n.next = top; top = n; }\n";
  g_autofree char *text = g_strdup_printf(
      "%%class A { %s%s }\n%%class B { %s%s }\n%%subtype B <: A\n", stack, in_super, stack, in_sub);
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  Sources *sources = sources_new();
  Program *program = program_load_text(sources, "stacks.tvp", text, diagnostics);
  assert_non_null(program);
  const Claim *claim = program->claims->pdata[0];
  return (DecidedClaim){sources, program, decide(program, claim->subtype, &options)};
}

static const char EMPTY[] = "bool f() { return top == null; }";
static const char SHORT[] = "bool f() { return top == null || top.next == null; }";

static void test_a_true_claim_is_proved_only_by_a_prover(void **state) {
  (void)state;
  g_auto(DecidedClaim) whole =
      decide_stacks(EMPTY, EMPTY, (DecideOptions){.sameness = SAMENESS_IGNORED});
  assert_int_equal(whole.outcome->verdict, VERDICT_PROVED);
  assert_int_equal(whole.outcome->basis, BASIS_FIXPOINT);
  assert_int_equal(whole.outcome->termination, TERMINATION_PROVED);
  assert_int_equal(whole.outcome->cause, CAUSE_NONE);

  g_auto(DecidedClaim) tested = decide_stacks(
      EMPTY, EMPTY, (DecideOptions){.searches = SEARCHES_QUICK, .provers = PROVERS_NONE});
  assert_int_equal(tested.outcome->verdict, VERDICT_PASSED);
  assert_int_equal(tested.outcome->termination, TERMINATION_TESTED);
  assert_null(tested.outcome->proof);
}

static void test_a_false_claim_is_refuted_only_by_a_search(void **state) {
  (void)state;
  g_auto(DecidedClaim) whole = decide_stacks(EMPTY, SHORT, (DecideOptions){0});
  assert_int_equal(whole.outcome->verdict, VERDICT_REFUTED);
  assert_string_equal(whole.outcome->culprit->name, "f");
  assert_null(whole.outcome->proof);

  g_auto(DecidedClaim) unsearched =
      decide_stacks(EMPTY, SHORT, (DecideOptions){.searches = SEARCHES_NONE});
  const Outcome *outcome = unsearched.outcome;
  assert_int_equal(outcome->verdict, VERDICT_UNKNOWN);
  assert_int_equal(outcome->cause, CAUSE_SHAPES);
  assert_int_equal(outcome->termination, TERMINATION_UNCHECKED);
  assert_ptr_equal(outcome->culprit, outcome->problem->interface->methods->pdata[1]);
  assert_null(outcome->search);
}

static void test_a_method_that_never_ends_is_a_gap_unless_allowed(void **state) {
  (void)state;
  static const char never[] = "void f() { require(top != top); }";
  const DecideOptions halves[] = {{.searches = SEARCHES_NONE},
                                  {.searches = SEARCHES_QUICK, .provers = PROVERS_NONE}};
  for (size_t i = 0; i < G_N_ELEMENTS(halves); i++) {
    DecideOptions options = halves[i];
    g_auto(DecidedClaim) strict = decide_stacks(never, never, options);
    assert_int_equal(strict.outcome->verdict, VERDICT_UNKNOWN);
    options.may_be_vacuous = true;
    g_auto(DecidedClaim) lenient = decide_stacks(never, never, options);
    assert_int_equal(lenient.outcome->verdict, i == 0 ? VERDICT_PROVED : VERDICT_PASSED);
  }
}

static void test_an_exhausted_budget_gives_unknown(void **state) {
  (void)state;
  g_autoptr(Budget) budget = budget_new(1e-9, 0);
  while (budget_check(budget) == EXHAUSTED_NOTHING)
    g_usleep(100);
  g_auto(DecidedClaim) decided =
      decide_stacks(EMPTY, EMPTY, (DecideOptions){.prover.budget = budget});
  assert_int_equal(decided.outcome->verdict, VERDICT_UNKNOWN);
  assert_int_equal(decided.outcome->exhaustion, EXHAUSTED_TIME);
}

static char *attempts_with_effort(size_t max_effort) {
  GString *log = g_string_new(NULL);
  const DecideOptions options = {.searches = SEARCHES_NONE,
                                 .prover = {.max_effort = max_effort, .log = log}};
  g_auto(DecidedClaim) decided = decide_stacks(EMPTY, SHORT, options);
  return g_string_free(log, false);
}

// `adapt` gives a proof less effort than `check` does. If that changed which attempts are made, it
// could call a claim proved that `check` then leaves unknown.
static void test_less_effort_only_cuts_the_attempts_short(void **state) {
  (void)state;
  g_autofree char *all = attempts_with_effort(0);
  bool was_cut = false;
  for (size_t effort = 1; effort < 100000; effort *= 8) {
    g_autofree char *some = attempts_with_effort(effort);
    assert_true(*some && g_str_has_prefix(all, some));
    was_cut |= !g_str_equal(all, some);
  }
  assert_true(was_cut);
}

static void test_a_proof_that_threads_refute_is_not_drawn(void **state) {
  (void)state;
  g_autofree char *figure = scratch_path("race.svg");
  g_autoptr(CommandResult) result = run_tvla3("draw", "tests/decide/cases/threads_dropped_lock.tvp",
                                              "-DNODES", "-o", figure, NULL);
  assert_status(result, 2);
  assert_contains(result->err, "refuted by a run with threads");
}

// ---- Sharing the effort

// The prover's log on the claim with this index, which must be refuted.
static char *attempts_before_refutation(guint index, size_t threads) {
  g_autofree char *path = source_path("tests/decide/cases/effort_avl_deletion.tvp");
  g_autofree char *text = NULL;
  assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Program) program = program_load_text(sources, "avl.tvp", text, diagnostics);
  const Claim *claim = program->claims->pdata[index];
  GString *log = g_string_new(NULL);
  const DecideOptions options = {.prover = {.threads = threads, .log = log}};
  if (claim->kind == CLAIM_SUBTYPE) {
    g_autoptr(Outcome) outcome = decide(program, claim->subtype, &options);
    assert_int_equal(outcome->verdict, VERDICT_REFUTED);
  } else {
    g_autoptr(Revision) revision = revision_new(program, claim->preserve);
    g_autoptr(PreserveOutcome) outcome = preserve_decide(revision, &options);
    assert_int_equal(outcome->verdict, VERDICT_REFUTED);
  }
  return g_string_free(log, false);
}

static void test_a_long_proof_gives_the_search_its_turn(void **state) {
  (void)state;
  for (guint claim = 0; claim < 2; claim++) {
    g_autofree char *alone = attempts_before_refutation(claim, 1);
    g_autofree char *shared = attempts_before_refutation(claim, 2);
    g_auto(GStrv) attempts = g_strsplit(alone, "\n", -1);
    assert_in_range(g_strv_length(attempts), 2, 10);
    assert_string_equal(alone, shared);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_only_decide_says_proved),
      cmocka_unit_test(test_only_decide_calls_the_provers),
      cmocka_unit_test(test_proved_needs_a_proof_and_nothing_against_it),
      cmocka_unit_test(test_a_true_claim_is_proved_only_by_a_prover),
      cmocka_unit_test(test_a_false_claim_is_refuted_only_by_a_search),
      cmocka_unit_test(test_a_method_that_never_ends_is_a_gap_unless_allowed),
      cmocka_unit_test(test_an_exhausted_budget_gives_unknown),
      cmocka_unit_test(test_less_effort_only_cuts_the_attempts_short),
      cmocka_unit_test(test_a_proof_that_threads_refute_is_not_drawn),
      cmocka_unit_test(test_a_long_proof_gives_the_search_its_turn),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
