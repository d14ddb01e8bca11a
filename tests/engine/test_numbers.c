// Ints and sizes on small analyses, and their syntax. test_properties.c has the random tests.
#include "support/support.h"

#include "tvp/classic/load.h"
#include "tvp/classic/tvs.h"

#define DECLARATIONS "%p c(v) %p k(v) nonabs %p x(v) unique %int i, j\n"
#define EMPTY_HEAP "%n = {} %p = {} "
#define SUMMARY "%n = {u} %p = {sm = {u:1/2} x = {u:1/2} k = {u:1/2}} "

// The constraints of each structure at the location "end", or the errors.
static char *analyse(const char *program, const char *input) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autoptr(Analysis) analysis =
      classic_load_text(sources, "test", program, input, NULL, NULL, diagnostics);
  GString *out = g_string_new(NULL);
  if (!analysis) {
    diagnostics_format(diagnostics, false, out);
    return g_string_free(out, false);
  }
  g_autoptr(Fixpoint) fixpoint = fixpoint_run(analysis, NULL);
  assert_int_equal(fixpoint->ending, ENDED_AT_FIXPOINT);
  size_t end = analysis_find_label(analysis, "end")->index;
  for (size_t i = 0; i < fixpoint_structure_count(fixpoint, end); i++) {
    g_autofree char *numbers =
        numbers_to_string(fixpoint_peek(fixpoint, end, i), (NumbersStyle){"=", .node_prefix = "u"});
    g_string_append_printf(out, "{%s}", numbers ? numbers : "");
  }
  g_string_append(out, fixpoint->findings->len > 0 ? " message" : "");
  return g_string_free(out, false);
}

static char *apply(const char *body, const char *input) {
  g_autofree char *program =
      g_strconcat(DECLARATIONS "%% %action act() {", body, "} %% start act() end", NULL);
  return analyse(program, input);
}

static void assert_gives(const char *body, const char *input, const char *expected) {
  g_autofree char *found = apply(body, input);
  assert_string_equal(found, expected);
}

static void statements_run_in_order(void **state G_GNUC_UNUSED) {
  assert_gives("%numbers {i = 3, j = 2*i - 1, i = ?}", EMPTY_HEAP, "{j = 5}");
  assert_gives("%numbers {i > j, i = i - j, j = ?}", EMPTY_HEAP, "{i >= 1}");
  assert_gives("%numbers {2*i == 2*j + 1}", EMPTY_HEAP, "");
  assert_gives("%numbers {i = 0, foreach (z in {i, j}) {z = i + 1}}", EMPTY_HEAP, "{i = 1, j = 2}");
}

static void an_implication_needs_sure_premises(void **state G_GNUC_UNUSED) {
  const char *body = "%numbers {i >= 0 & i == j -> i > 7}";
  assert_gives(body, EMPTY_HEAP "%numbers = {i == j, j > 0}", "{i = j, j >= 8}");
  assert_gives(body, EMPTY_HEAP "%numbers = {i == j}", "{i = j}");
  assert_gives(body, EMPTY_HEAP "%numbers = {i >= j, j >= 0}", "{i >= j, j >= 0}");
  assert_gives("%numbers {i > 0 -> j == 1, j == 2}", EMPTY_HEAP, "{j = 2}");
}

static void a_message_waits_for_the_statements(void **state G_GNUC_UNUSED) {
  const char *body = "%numbers {i < 0} %message 1 -> \"negative\"";
  assert_gives(body, EMPTY_HEAP "%numbers = {i >= 0}", "");
  assert_gives(body, EMPTY_HEAP "%numbers = {i >= -1}", "{i = -1} message");
}

static void focus_splits_a_size(void **state G_GNUC_UNUSED) {
  assert_gives("%f {x(v)} %p E(v) x(v)", SUMMARY "%numbers = {i == |u|}", "{i = 1}{i = |u0| + 1}");
  assert_gives("%f {x(v)} %p E(v) x(v)", SUMMARY "%numbers = {|u| == 3}", "{|u0| = 2}");
}

static void blur_adds_sizes(void **state G_GNUC_UNUSED) {
  assert_gives("%new {x(v) = 0}", SUMMARY "%numbers = {i == |u|}", "{i = |u0| - 1, |u0| >= 2}");
}

static void a_count_is_between_two_sums(void **state G_GNUC_UNUSED) {
  assert_gives("%numbers {i = count(v) !c(v)}", SUMMARY, "{i = |u0|}");
  assert_gives("%numbers {i = count(v) 1}", SUMMARY, "{i = |u0|}");
  assert_gives("%numbers {i = count(v) k(v)}", SUMMARY, "{i >= 0, i <= |u0|}");
}

static void a_node_that_may_lose_cells_loses_its_size(void **state G_GNUC_UNUSED) {
  assert_gives("%numbers {|*| = ?}", SUMMARY "%numbers = {i == |u|, |u| > 2}", "{i >= 3}");
  assert_gives("%retain k(v)", SUMMARY "%numbers = {i == |u|}", "{i >= 1}");
  assert_gives("%retain c(v)", SUMMARY "%numbers = {i == |u|}", "{i >= 1}");
  assert_gives("{sm(v) = 0}", SUMMARY "%numbers = {i == |u|}", "{i >= 1}");
}

#define LOOP(step)                                                                                 \
  "%% %action zero() {%numbers {i = 0, j = 0}} %action step() {%numbers {" step "}}"               \
  "%% start zero() end  end step() end"

static void loops_are_widened_up_to_thresholds(void **state G_GNUC_UNUSED) {
  g_autofree char *free = analyse(DECLARATIONS LOOP("i = i + 2, j = j + 1"), EMPTY_HEAP);
  assert_string_equal(free, "{i = 2*j, j >= 0}");
  g_autofree char *compared = analyse(DECLARATIONS LOOP("i < 100, i = i + 1"), EMPTY_HEAP);
  assert_string_equal(compared, "{j = 0, i >= 0, i <= 100}");
  g_autofree char *declared =
      analyse(DECLARATIONS "%thresholds {-5, 50}" LOOP("i + j < 50, i = i + 1"), EMPTY_HEAP);
  assert_string_equal(declared, "{j = 0, i >= 0, i <= 50}");
}

static void branches_stay_apart_unless_one_contains_the_other(void **state G_GNUC_UNUSED) {
  assert_gives("", EMPTY_HEAP "%numbers = {i < 0}" EMPTY_HEAP "%numbers = {i > 0}",
               "{i <= -1}{i >= 1}");
  assert_gives("", EMPTY_HEAP "%numbers = {i == 1}" EMPTY_HEAP "%numbers = {i > 0}", "{i >= 1}");
}

static void mistakes_are_located(void **state G_GNUC_UNUSED) {
  static const char *const CASES[][3] = {
      {"%numbers {n = 0}", EMPTY_HEAP, "test.tvp:2:29: error: unknown int 'n'"},
      {"%numbers {i != j}", EMPTY_HEAP, "one edge with '<' and one with '>'"},
      {"%numbers {i = |u|}", EMPTY_HEAP, "only a structure has sizes"},
      {"%numbers {i = sum(v) c(v)}", EMPTY_HEAP, "expected 'count'"},
      {"%numbers {i = count(v) c(w)}", EMPTY_HEAP, "'w'"},
      {"%p x(v) %numbers {i = count(v) c(v)}", EMPTY_HEAP, "count with another"},
      {"%numbers {i = 9223372036854775808}", EMPTY_HEAP, "does not fit in 64 bits"},
      {"%numbers {i = 9223372036854775807 + 1}", EMPTY_HEAP, "does not fit in 64 bits"},
      {"%new %numbers {i = 0}", EMPTY_HEAP, "%numbers must come before %new"},
      {"", SUMMARY "%numbers = {|u| < 1}", "this cannot hold"},
      {"", SUMMARY "%numbers = {|w| > 1}", "unknown node 'w'"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *errors = apply(CASES[i][0], CASES[i][1]);
    assert_contains(errors, CASES[i][2]);
  }
  g_autofree char *twice = analyse("%int i, i %% %action a() {} %% s a() end", EMPTY_HEAP);
  assert_contains(twice, "the int 'i' is already declared");
  g_autofree char *none = analyse("%% %action a() {%numbers {1 > 0}} %% s a() end", EMPTY_HEAP);
  assert_contains(none, "declare one with %int");
}

static TvsFile *read_structures(Sources *sources, const char *text, const Vocabulary *vocabulary) {
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autoptr(Preprocessed) preprocessed =
      preprocess(sources, sources_add(sources, "input", text), NULL, diagnostics);
  TvsFile *file = tvs_read(preprocessed, vocabulary, diagnostics);
  assert_non_null(file);
  return file;
}

static Structure *structure_at(const TvsFile *file, size_t index) {
  return ((TvsStructure *)file->structures->pdata[index])->structure;
}

static void what_is_written_is_read_again(void **state G_GNUC_UNUSED) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(TvsFile) file =
      read_structures(sources, SUMMARY "%numbers = {n[a] == 2*|u| - 7, -m > 3*|u|}", NULL);
  g_autoptr(GString) text = g_string_new(NULL);
  tvs_write_structure(structure_at(file, 0), 0, text);
  assert_contains(text->str, "%numbers = {n[a] == 2*|_0| - 7, m <= -3*|_0| - 1}\n");
  g_autoptr(TvsFile) again = read_structures(sources, text->str, file->inferred);
  assert_true(numbers_embed(structure_at(file, 0), structure_at(again, 0)));
  assert_true(numbers_embed(structure_at(again, 0), structure_at(file, 0)));
}

static void an_embedding_must_fit_the_sizes(void **state G_GNUC_UNUSED) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(TvsFile) file = read_structures(
      sources,
      "%n = {u, w} %p = {sm = {u:1/2, w:1/2}} %numbers = {i == |u|, |w| == 1}"
      "%n = {a, b, c} %p = {} %numbers = {i == 2}  %n = {a, b, c} %p = {} %numbers = {i == 1}",
      NULL);
  assert_true(numbers_embed(structure_at(file, 1), structure_at(file, 0)));
  assert_false(numbers_embed(structure_at(file, 2), structure_at(file, 0)));
}

static void a_product_has_the_numbers_of_both(void **state G_GNUC_UNUSED) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(TvsFile) file = read_structures(sources,
                                            "%n = {u} %p = {sm = {u:1/2}} %numbers = {i == |u|}"
                                            "%n = {u, w} %p = {sm = {u:1/2, w:1/2}} "
                                            "%numbers = {j > 1}",
                                            NULL);
  Structure *whole = structure_at(file, 1);
  numbers_include(whole, structure_at(file, 0), 0, (Dimension[]){0, NO_DIMENSION});
  numbers_include(whole, structure_at(file, 0), 1, (Dimension[]){1, NO_DIMENSION});
  g_autofree char *numbers = numbers_to_string(whole, (NumbersStyle){"=", .node_prefix = "u"});
  assert_string_equal(numbers, "i = |u0|, j = |u1|, |u1| >= 2");
}

static void an_expanded_proof_has_numbers_only_if_it_needs_them(void **state G_GNUC_UNUSED) {
  g_autoptr(CommandResult) outcome =
      run_shell("tvla3 expand \"$TOP/examples/dll_sll.tvp\" -o plain && "
                "! grep -E '%int|%numbers' plain.tvp plain.tvs && "
                "tvla3 expand \"$TOP/tests/prove/cases/merge_sizes.tvp\" -o sized && "
                "grep -q 'TVLA cannot run it' sized.tvp && grep -q %numbers sized.tvs && "
                "tvla3 check sized.tvp");
  assert_status(outcome, 0);
  assert_contains(outcome->out, "proved: sized.tvp");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(statements_run_in_order),
      cmocka_unit_test(an_implication_needs_sure_premises),
      cmocka_unit_test(a_message_waits_for_the_statements),
      cmocka_unit_test(focus_splits_a_size),
      cmocka_unit_test(blur_adds_sizes),
      cmocka_unit_test(a_count_is_between_two_sums),
      cmocka_unit_test(a_node_that_may_lose_cells_loses_its_size),
      cmocka_unit_test(loops_are_widened_up_to_thresholds),
      cmocka_unit_test(branches_stay_apart_unless_one_contains_the_other),
      cmocka_unit_test(mistakes_are_located),
      cmocka_unit_test(what_is_written_is_read_again),
      cmocka_unit_test(an_embedding_must_fit_the_sizes),
      cmocka_unit_test(a_product_has_the_numbers_of_both),
      cmocka_unit_test(an_expanded_proof_has_numbers_only_if_it_needs_them),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
