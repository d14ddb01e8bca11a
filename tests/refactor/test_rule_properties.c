// Seeded property tests of %refactoring. The interpreter is the judge throughout.
//
// TVLA3_RULES=N tries N random rules, half of them deeper, instead of the usual few.
#include "apps/refactor/attempt.h"
#include "apps/refactor/instance_program.h"
#include "apps/refactor/synthesis.h"
#include "apps/refactor/verifier.h"
#include "front/paired/load.h"
#include "support/support.h"

enum { MAX_MUTATIONS = 60, RANDOM_RULES = 20 };

static const SketchSize size = {.cells = 3, .cases = 2, .coefficients = 3, .rounds = 3};

static Program *load(Sources *sources, const char *text) {
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  Program *program = program_load_text(sources, "rule.tvp", text, diagnostics);
  if (!program)
    fail_msg("%s in\n%s", diagnostics_at(diagnostics, 0)->text, text);
  return program;
}

static const Rule *rule_at(const Program *program, size_t index) {
  return ((const Claim *)program->claims->pdata[index])->refactoring;
}

typedef struct Tally {
  size_t runs; // that count for the rule
  size_t differences;
} Tally;

// Wanders at random among the instances that meet the assumptions, and runs each.
static Tally sample_instances(const Z3 *z3, const Rule *rule, size_t steps, GRand *random) {
  Tally tally = {0};
  g_autoptr(Instance) at = instance_find(z3, rule, size, GOAL_NONE, NULL);
  if (!at)
    return tally;
  g_autoptr(InstanceVerifier) verifier = verifier_new(z3, at->sketch, NULL);
  g_autoptr(Instance) next = instance_copy(at);
  for (size_t step = 0; step < steps; step++) {
    instance_assign(next, at);
    for (int i = g_rand_int_range(random, 0, step % 2 ? MAX_MUTATIONS : 4); i >= 0; i--)
      instance_mutate(next, random);
    instance_fit_frames(next);
    if (!verifier_accepts(verifier, next))
      continue;
    instance_assign(at, next);
    g_autoptr(InstanceReplay) replay = instance_replay(at);
    assert_non_null(replay);
    tally.runs += replay->counts;
    tally.differences += replay->reason != NULL;
  }
  return tally;
}

static Tally sample_example(const char *name, size_t steps) {
  g_autofree char *relative = g_strdup_printf("examples/refactoring/%s.tvp", name);
  g_autofree char *path = source_path(relative);
  g_autofree char *text = NULL;
  assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Program) program = load(sources, text);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(Z3) z3 = z3_open(NULL);
  assert_non_null(z3);
  Tally total = {0};
  for (size_t i = 0; i < program->claims->len; i++) {
    Tally tally = sample_instances(z3, rule_at(program, i), steps, random);
    total.runs += tally.runs;
    total.differences += tally.differences;
  }
  return total;
}

static void test_no_instance_of_a_proved_rule_differs(void **state) {
  (void)state;
  static const char *const names[] = {
      "consolidate_postfix",   "consolidate_prefix", "consolidate_after_try", "consolidate_finally",
      "decompose_conditional", "extract_method",     "replace_exception",     "move_to_callers",
      "slide_statements",      "split_loop",         "split_loop_unobserved", "remove_control_flag",
      "strength_reduction"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    Tally tally = sample_example(names[i], 150);
    assert_true(tally.runs >= 25);
    assert_int_equal(tally.differences, 0);
  }
}

static void test_the_same_sampling_exposes_wrong_rules(void **state) {
  (void)state;
  assert_true(sample_example("move_to_callers_returns", 200).differences > 0);
  assert_true(sample_example("consolidate_finally_returns", 200).differences > 0);
}

// Random rules. A piece of code is a function of its seed, so the two programs can be the same
// except at the piece numbered `changed`.

typedef struct Writer {
  GString *out;
  size_t pieces;
  size_t changed;
} Writer;

static uint32_t mix(uint32_t seed, uint32_t salt) {
  seed = (seed ^ salt) * 2654435761U;
  return (seed ^ (seed >> 15)) * 2246822519U >> 3;
}

// In a form, $1 and $2 are statements and $c is a condition.
static void write_piece(Writer *writer, uint32_t seed, size_t depth) {
  static const char *const leaves[] = {"A;",     "B;",       "C;",        "A;",
                                       "B;",     "v++;",     ";",         "v = m(v);",
                                       "break;", "throw E;", "return v;", "continue;"};
  static const char *const forms[] = {"{ $1 $2 }",
                                      "{ $1 $2 }",
                                      "while (true) { $1 if ($c) break; $2 }",
                                      "if ($c) { $1 } else { $2 }",
                                      "while ($c) { $1 $2 }",
                                      "do { $1 } while ($c);",
                                      "try { $1 } catch (E) { $2 }",
                                      "try { $1 } catch { $2 }",
                                      "try { $1 } finally { $2 }",
                                      "for (; $c; C) { $1 }"};
  static const char *const conditions[] = {"e", "f", "!e", "e && f", "v < 2", "v != 0 || f"};
  bool changes = writer->pieces++ == writer->changed;
  bool swaps = changes && depth > 0 && seed % 4 != 0;
  seed = changes && !swaps ? mix(seed, 9) : seed;
  const char *form = depth == 0 ? leaves[mix(seed, 0) % G_N_ELEMENTS(leaves)]
                                : forms[mix(seed, 0) % G_N_ELEMENTS(forms)];
  for (; *form; form++) {
    if (*form != '$')
      g_string_append_c(writer->out, *form);
    else if (*++form == 'c')
      g_string_append(writer->out, conditions[mix(seed, 3) % G_N_ELEMENTS(conditions)]);
    else
      write_piece(writer, mix(seed, 1 + ((*form == '1') == swaps)), depth - 1);
  }
}

static char *random_rule(uint32_t seed, size_t depth) {
  static const char *const assumptions[] = {"normal(A)",
                                            "normal(B)",
                                            "normal(C)",
                                            "!throws(e)",
                                            "!throws(f)",
                                            "independent(A, B)",
                                            "independent(A, C)",
                                            "independent(B, C)",
                                            "disjoint(fa + fb, re + v)",
                                            "disjoint(fa, ra)",
                                            "exclusive(abrupt(A), abrupt(B))",
                                            "implies(abrupt(A), disjoint(fb, obs))",
                                            "disjoint(fc, obs)",
                                            "implies(e, unchanged(B, everything))",
                                            "terminates"};
  Writer writer = {.out = g_string_new("%refactoring R { int v;\n"
                                       "%statement A assigns fa reads ra\n"
                                       "%statement B assigns fb reads rb, v\n"
                                       "%statement C assigns fc! reads rc\n"
                                       "%expression bool e reads re\n"
                                       "%expression bool f assigns fc\n"
                                       "%observe obs\n"
                                       "int m(int v) { B; return v; }\n")};
  for (size_t i = 0; i < G_N_ELEMENTS(assumptions); i++)
    if (mix(seed, 10 + i) % 3 != 0)
      g_string_append_printf(writer.out, "%%assume %s\n", assumptions[i]);
  for (Version version = VERSION_BEFORE; version <= VERSION_AFTER; version++) {
    writer.changed = version == VERSION_BEFORE ? NO_INDEX : mix(seed, 6) % writer.pieces;
    writer.pieces = 0;
    g_string_append(writer.out, version == VERSION_BEFORE ? "%before { " : "%after { ");
    write_piece(&writer, seed, depth);
    g_string_append(writer.out, " }\n");
  }
  return g_string_free(g_string_append(writer.out, "}\n"), false);
}

static bool is_proved(const Z3 *z3, const Rule *rule, uint32_t seed) {
  g_autofree bool *assumed = g_new(bool, rule->assumptions->len);
  for (size_t i = 0; i < rule->assumptions->len; i++)
    assumed[i] = true;
  Alignment alignment;
  if (!attempt_alignment(rule, seed % 5, &alignment))
    attempt_alignment(rule, 0, &alignment);
  g_autoptr(Attempt) attempt = attempt_new(z3, rule, alignment, NULL);
  return attempt_prove(attempt, assumed) == PROGRESS_PROVED;
}

// A difference that symbolic execution finds must show in the interpreter too.
static bool is_refuted(const Z3 *z3, const Rule *rule, const char *text) {
  SketchSize small = {.cells = 1, .cases = 1, .coefficients = 2, .rounds = 2};
  g_autoptr(Instance) instance = instance_find(z3, rule, small, GOAL_DIFFERENCE, NULL);
  g_autoptr(InstanceReplay) replay = instance ? instance_replay(instance) : NULL;
  if (instance && !(replay && replay->reason))
    fail_msg("a counterexample does not replay:\n%s\n%s", text, instance_program(instance));
  return instance != NULL;
}

static void test_random_rules_are_never_both_proved_and_refuted(void **state) {
  (void)state;
  const char *wanted = g_getenv("TVLA3_RULES");
  size_t count = wanted ? g_ascii_strtoull(wanted, NULL, 10) : RANDOM_RULES;
  size_t proved = 0, refuted = 0;
  for (uint32_t seed = 0; seed < count; seed++) {
    g_autofree char *text = random_rule(mix(seed, 7), wanted ? 1 + seed % 2 : 1);
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Program) program = load(sources, text);
    g_autoptr(Z3) z3 = z3_open(NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const Rule *rule = rule_at(program, 0);
    bool has_proof = is_proved(z3, rule, seed);
    bool has_instance = is_refuted(z3, rule, text);
    if (has_proof && (has_instance || sample_instances(z3, rule, 30, random).differences > 0))
      fail_msg("a wrong rule is proved:\n%s", text);
    proved += has_proof;
    refuted += has_instance;
  }
  print_message("%zu rules: %zu proved, %zu refuted\n", count, proved, refuted);
  assert_true(proved >= count / 8 && refuted >= count / 8);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_no_instance_of_a_proved_rule_differs),
      cmocka_unit_test(test_the_same_sampling_exposes_wrong_rules),
      cmocka_unit_test(test_random_rules_are_never_both_proved_and_refuted),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
