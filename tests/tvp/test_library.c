// Analyses that C builds from templates, and analyses written back as TVP.
#include "support/support.h"

#include "base/each.h"
#include "engine/fixpoint.h"
#include "tvp/classic/library.h"
#include "tvp/classic/tvp_write.h"

static const char LIBRARY[] = "#define SET(x) (E(i) x(i))\n"
                              "%p n(v, w) function  foreach (z in Var_a) { %p z(v)  %p r[z](v) }\n"
                              "%int i, k\n"
                              "%% %action Copy_a(x, y) { { x(v) = y(v) } }  %action x(z) {}";

typedef struct OpenLibrary {
  Sources *sources;
  Diagnostics *diagnostics;
  Analysis *analysis;
  Library *library;
} OpenLibrary;

static int open_library(void **state) {
  OpenLibrary *open = *state = g_new(OpenLibrary, 1);
  *open = (OpenLibrary){sources_new(), diagnostics_new(), analysis_new(), NULL};
  open->library = library_new(open->analysis, open->sources, open->diagnostics);
  library_add_member(open->library, "Var_a", "x");
  library_add_member(open->library, "Var_a", "y1");
  library_add_member(open->library, "Var_b", NULL);
  return !library_read(open->library, LIBRARY);
}

static int close_library(void **state) {
  OpenLibrary *open = *state;
  library_free(open->library);
  analysis_free(open->analysis);
  diagnostics_free(open->diagnostics);
  sources_free(open->sources);
  g_free(open);
  return 0;
}

static void assert_formula(const OpenLibrary *open, const Template *template,
                           const char *expected) {
  g_autofree char *text =
      formula_to_string(open->analysis->vocabulary, library_formula(open->library, template));
  assert_string_equal(text, expected);
}

static void test_holes_are_filled_by_type(void **state) {
  const OpenLibrary *open = *state;
  const Formula *either = library_formula(open->library, TEMPLATE("x(v) | r[$1]($2)", "x", "w"));
  assert_formula(open, TEMPLATE("!@1 & y$2(v)", either, (size_t)1), "!(x(v) | r[x](w)) & y1(v)");
  assert_formula(open, TEMPLATE("E($1) @2", "w", either), "E(w) (x(v) | r[x](w))");
  assert_formula(open, TEMPLATE("SET($1)", "r[x]"), "E(i) r[x](i)");
  assert_formula(open, TEMPLATE("|/{z(v) : z in Var_$1}", "a"), "x(v) | y1(v)");
  assert_formula(open, TEMPLATE("|/{z(v) : z in Var_$1}", "b"), "0");
  // A name is not taken for the variable of a loop that is spelt the same.
  assert_formula(open, TEMPLATE("&/{x(v) & $1(v) : x in {y1}}", "x"), "y1(v) & x(v)");
}

static void test_calls_are_shared(void **state) {
  const OpenLibrary *open = *state;
  const Action *copy = library_call(open->library, TEMPLATE("Copy_$1($2, x)", "a", "y1"));
  assert_string_equal(copy->name, "Copy_a(y1,x)");
  assert_ptr_equal(copy, library_call(open->library, TEMPLATE("Copy_a(y1, $1)", "x")));
  assert_formula(open, TEMPLATE("$1($2)", "x", "v"), "x(v)");
  assert_string_equal(library_call(open->library, TEMPLATE("$1($2)", "x", "v"))->name, "x(v)");
}

static void test_clauses_add_up(void **state) {
  const OpenLibrary *open = *state;
  Action *action = analysis_add_action(open->analysis, "f()", library_location(open->library));
  const Affine sum = affine_add(affine_constant(3), -2, affine_of(0)), unknown = affine_unknown();
  library_add_clauses(open->library, action, TEMPLATE("%p x(u)  %numbers { k > $1 }", &sum));
  library_add_clauses(open->library, action,
                      TEMPLATE("%numbers { $1 = $2 } { x(v) = n(u, v) }", "k", &unknown));
  g_autoptr(GString) text = g_string_new(NULL);
  tvp_write_numbers(open->analysis->vocabulary, action, text);
  assert_string_equal(text->str, "2*i >= -k + 4, k = ?");
  assert_int_equal(action->updates->len, 1);
  assert_int_equal(diagnostics_count(open->diagnostics), 0);
}

static void assert_fails_with(const OpenLibrary *open, const char *expected) {
  const LoadOptions options = load_options_default();
  assert_false(library_finish(open->library, "%n = {} %p = {}", &options));
  g_autoptr(GString) errors = g_string_new(NULL);
  diagnostics_format(open->diagnostics, false, errors);
  assert_contains(errors->str, expected);
}

static void test_a_value_is_never_read_as_text(void **state) {
  library_formula(((OpenLibrary *)*state)->library, TEMPLATE("$1(v)", "x(v) | x"));
  assert_fails_with(*state, "unknown predicate 'x(v) | x'");
}

static void test_a_formula_cannot_smuggle_in_a_free_variable(void **state) {
  const OpenLibrary *open = *state;
  Action *action = analysis_add_action(open->analysis, "f()", library_location(open->library));
  const Formula *on_w = library_formula(open->library, TEMPLATE("x(w)"));
  library_add_clauses(open->library, action, TEMPLATE("{ x(v) = @1 }", on_w));
  assert_fails_with(open, "the variable 'w' is not bound");
}

// ---- Writing

static Analysis *load(Sources *sources, const char *program, const char *input) {
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  Analysis *analysis = classic_load_text(sources, "test", program, input, NULL, NULL, diagnostics);
  g_autoptr(GString) errors = g_string_new(NULL);
  diagnostics_format(diagnostics, false, errors);
  if (!analysis)
    fail_msg("%s", errors->str);
  return analysis;
}

static char *written(const Analysis *analysis) {
  GString *text = g_string_new(NULL);
  tvp_write(analysis, NULL, NULL, text);
  return g_string_free(text, false);
}

static void test_every_construct_is_written(G_GNUC_UNUSED void **state) {
  static const char text[] = "%p b() nonabs {0, 1}\n"
                             "%p n(v1,v2) function\n"
                             "%p x(v1) unique uniquePerCC(n)\n"
                             "%i on(v) = (E(u) (x(u) & n*(u,v)))\n"
                             "%int i\n%int k[a]\n%thresholds {-3}\n\n"
                             "%r x(v) ==> !b()\n\n%%\n\n"
                             "%action f() {\n  %t \"all\"\n  %f { x(v),\n       b() }\n  %p x(u)\n"
                             "  %numbers { i >= 1 & i <= 4 -> k[a] == 2, i = count(v) n(u,v), "
                             "k[a] = -i + 1, i = ?, |*| = ? }\n"
                             "  %message (b())\n    -> \"early\"\n  %new\n"
                             "  {\n    b() = 1/2\n  }\n  %retain x(v)\n"
                             "  %message (!b())\n    -> \"late\"\n}\n\n%%\n\n"
                             "\"1 a\" f() \"E\"\n\"E\" f() end\n\n%%\n\nend\n";
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Analysis) analysis = load(sources, text, NULL);
  g_autofree char *again = written(analysis);
  assert_string_equal(again, text);
}

static void test_written_examples_have_the_same_fixpoint(G_GNUC_UNUSED void **state) {
  static const char *const names[] = {"reverse", "length", "dll_remove", "bug_null_dereference"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autofree char *stem = source_path("examples/classic");
    g_autofree char *program = g_strdup_printf("#include \"%s/%s.tvp\"", stem, names[i]);
    g_autofree char *input = g_strdup_printf("#include \"%s/%s.tvs\"", stem, names[i]);
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Analysis) original = load(sources, program, input);
    g_autofree char *text = written(original);
    g_autoptr(Analysis) copy = load(sources, text, input);
    g_autoptr(Fixpoint) before = fixpoint_run(original, &(FixpointOptions){0});
    g_autoptr(Fixpoint) after = fixpoint_run(copy, &(FixpointOptions){0});
    assert_int_equal(copy->constraints->len, original->constraints->len);
    assert_int_equal(after->findings->len > 0, before->findings->len > 0);
    assert_true(before->statistics.changes > 0);
    FOR_EACH (const Label, label, original->labels)
      assert_int_equal(fixpoint_structure_count(after, label->index),
                       fixpoint_structure_count(before, label->index));
  }
}

#define WITH_LIBRARY(test) cmocka_unit_test_setup_teardown(test, open_library, close_library)

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_LIBRARY(test_holes_are_filled_by_type),
      WITH_LIBRARY(test_calls_are_shared),
      WITH_LIBRARY(test_clauses_add_up),
      WITH_LIBRARY(test_a_value_is_never_read_as_text),
      WITH_LIBRARY(test_a_formula_cannot_smuggle_in_a_free_variable),
      cmocka_unit_test(test_every_construct_is_written),
      cmocka_unit_test(test_written_examples_have_the_same_fixpoint),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
