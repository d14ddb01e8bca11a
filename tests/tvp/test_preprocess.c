// The preprocessor: macros, conditions, includes, locations and limits.
#include "support/support.h"

#include "tvp/preprocessor/preprocess.h"

#include <string.h>
#include <sys/stat.h>

typedef struct Case {
  const char *text;
  const char *expected;
} Case;

// The output with its white space reduced to single blanks, followed by the diagnostics.
static char *outcome_of(const char *path, const char *text, const PreprocessOptions *options) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autoptr(Preprocessed) result =
      preprocess(sources, sources_add(sources, path, text), options, diagnostics);
  assert_int_equal(result == NULL, diagnostics_error_count(diagnostics) > 0);
  GString *out = g_string_new(NULL);
  g_auto(GStrv) words = g_strsplit_set(result ? preprocessed_text(result) : "", " \n", -1);
  for (char **word = words; *word; word++)
    if (**word)
      g_string_append_printf(out, "%s%s", out->len ? " " : "", *word);
  if (result && options)
    preprocess_warn_unread_defines(options, result, NULL, diagnostics);
  diagnostics_format(diagnostics, false, out);
  return g_string_free(out, false);
}

static void assert_outputs(const Case *cases, const PreprocessOptions *options) {
  for (; cases->text; cases++) {
    g_autofree char *outcome = outcome_of("t", cases->text, options);
    assert_string_equal(outcome, cases->expected);
  }
}

static void assert_reports(const char *path, const Case *cases, const PreprocessOptions *options) {
  for (; cases->text; cases++) {
    g_autofree char *outcome = outcome_of(path, cases->text, options);
    assert_contains(outcome, cases->expected);
  }
}

static void macros_expand_as_in_c(void **state) {
  (void)state;
  assert_outputs((const Case[]){{"#define A 1\n#define B A A\n#define A 2\nB", "2 2"},
                                {"  # define F(a, b) a+b\nF(f(1,2),\n 3)", "f(1,2)+3"},
                                {"#define F(a) a \\\n a\nF(x)", "x x"},
                                {"#define G(a, b) a ## b\n#define xy z\nG(x, y) G(,y)", "z y"},
                                {"#define S(a) #a\nS( p(v)  q )", "\"p(v) q\""},
                                {"#define F(a) [a]\nF(F(1))", "[[1]]"},
                                {"#define F(a) [a]\n#define G F\nG(1)", "[1]"},
                                {"#define M 1\n\"M\" /* M */ a.M aM // M", "\"M\" a.1 aM"},
                                {"#define P(p) %p p() 7%p\nP(q)", "%p q() 7%q"},
                                {"/*\n#error no\n*/ a # b", "a # b"},
                                {0}},
                 NULL);
}

// TVLA's preprocessor misreads each of these, or hangs on it.
static void macros_that_tvla_gets_wrong(void **state) {
  (void)state;
  assert_outputs((const Case[]){{"#define A B\n#define B A\nA B", "A B"},
                                {"#define M(v) m(v)\nx&M(w)|{M(w)}", "x&m(w)|{m(w)}"},
                                {"#define F(a) <a>\nF(r[x,y])", "<r[x,y]>"},
                                {"#define F(S) z in S\nF(T)", "z in T"},
                                {"#define Z() k\nZ() Z", "k Z"},
                                {"#define G(a) a##1\n#define H(a) G(a)\n#define M m\nH(M)", "m1"},
                                {"#define A 1\n#undef A\nA", "A"},
                                {0}},
                 NULL);
}

static void conditions_choose_a_branch(void **state) {
  (void)state;
  assert_outputs(
      (const Case[]){{"#if 0\na\n#elif 1\nb\n#elif 1\nc\n#else\nd\n#endif", "b"},
                     {"#if 1\na\n#elif 1\nb\n#endif", "a"},
                     {"#define X\n#if defined X && !defined(Y)\na\n#endif", "a"},
                     {"#define N 3\n#if(1<N) && 2+N*2 == 8 && -N < 0 && (N&1)\na\n#endif", "a"},
                     {"#if U || 0 && 1/0\na\n#else\nb\n#endif", "b"},
                     {"#if 7-2-1 == 4 ? 1 : 0\na\n#endif", "a"},
                     {"#if 0\n#if 1\na\n#else\nb\n#endif\n#nonsense \"\n#elseif\nc\n#endif", "c"},
                     {0}},
      NULL);
}

static void defines_come_in_three_forms(void **state) {
  (void)state;
  const PreprocessOptions options = {.defines = (const char *[]){"A", "B=2", "C(x(v))", NULL}};
  assert_outputs((const Case[]){{"#if A && B == 2\n[A] C\n#endif", "[] x(v)"}, {0}}, &options);
  assert_reports("t", (const Case[]){{"#ifdef A\nC\n#endif", "-DB=2 has no effect"}, {0}},
                 &options);
  assert_reports("t", (const Case[]){{"", "-D3x: expected NAME"}, {0}},
                 &(PreprocessOptions){.defines = (const char *[]){"3x", NULL}});
}

static void mistakes_are_located(void **state) {
  (void)state;
  assert_reports(
      "t",
      (const Case[]){{"a\n #inclde \"x\"", "t:2:3: error: unknown directive '#inclde'; did you"},
                     {"#endif", "t:1:1: error: this #endif has no #if"},
                     {"#if 1\n#else\n#else\n#endif", "t:3:1: error: this branch comes after"},
                     {"#if 1\na", "t:1:1: warning: this conditional has no #endif"},
                     {"#if 0\n#elseif 0\n#endif", "t:2:1: warning: #elseif is read as #elif"},
                     {"#if 1 +\n#endif", "a number or macro is missing"},
                     {"#if 1 / 0\n#endif", "a division has no result"},
                     {"#if 1 = 1\n#endif", "an operator is missing"},
                     {"#error stop here", "t:1:1: error: #error stop here"},
                     {"é /* a", "t:1:3: error: this comment is never closed"},
                     {"a \"b", "t:1:3: error: this string is never closed"},
                     {"#define F(a,) a", "parameter names"},
                     {"#define F(a) a\nF(1, 2)", "t:2:1: error: the macro 'F' takes 1 argument"},
                     {"#define F(a) a\nF(1", "t:2:1: error: this call of the macro 'F' has no"},
                     {"#include “a.tvp”", "straight quotes"},
                     {0}},
      NULL);
}

static void includes_are_found_and_checked(void **state) {
  (void)state;
  g_autofree char *folder = scratch_path("é sub");
  g_autofree char *pipe = scratch_path("pipe.tvp");
  assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
  assert_int_equal(mkfifo(pipe, 0600), 0);
  g_free(scratch_file("é sub/outer.tvp", "#include \"inner.tvp\"\nouter"));
  g_free(scratch_file("é sub/inner.tvp", "#pragma once\ninner"));
  g_free(scratch_file("guarded.tvp", "#ifndef G\n#define G\n#include \"guarded.tvp\"\ng\n#endif"));
  g_free(scratch_file("ping.tvp", "#include \"pong.tvp\"\n#include \"pong.tvp\""));
  g_free(scratch_file("pong.tvp", "\n#include \"ping.tvp\""));
  g_autofree char *main_file = scratch_path("main.tvp");
  assert_reports(main_file,
                 (const Case[]){{"#include \"é sub/outer.tvp\"\n#include \"é sub\\inner.tvp\"\nend",
                                 "inner outer end"},
                                {"#include \"guarded.tvp\"\nend", "g end"},
                                {"#include \"ping.tvp\"", "pong.tvp:2:10: error: include cycle"},
                                {"#include \"ping.tvp\"", "main.tvp:1"},
                                {"#include \"pnig.tvp\"", "'pnig.tvp'; did you mean 'ping.tvp'?"},
                                {"#include \"é sub\"", "main.tvp:1:10: error:"},
                                {"#include \"pipe.tvp\"", "is not a regular file"},
                                {0}},
                 NULL);
  assert_reports("t", (const Case[]){{"#include <inner.tvp>\nend", "inner end"}, {0}},
                 &(PreprocessOptions){.search_path = (const char *[]){folder, NULL}});
  g_autofree char *confined = scratch_path("é sub/main.tvp");
  assert_reports(confined,
                 (const Case[]){{"#include \"../guarded.tvp\"", "may be included"},
                                {"#include \"inner.tvp\"\nend", "inner end"},
                                {0}},
                 &(PreprocessOptions){.confine_to = folder});
}

static void growth_is_limited(void **state) {
  (void)state;
  g_autoptr(GString) doubling = g_string_new("#define M0 x\n");
  for (int i = 1; i < 60; i++)
    g_string_append_printf(doubling, "#define M%d M%d M%d\n", i, i - 1, i - 1);
  g_string_append(doubling, "M59");
  g_autoptr(GString) nested = g_string_new("#define F(a) a\n");
  for (int i = 0; i < 600; i++)
    g_string_append(nested, i < 300 ? "F(" : ")");
  g_autofree char *brackets = g_strnfill(100000, '(');
  g_autofree char *condition = g_strconcat("#if ", brackets, "\n#endif", NULL);
  assert_reports("t",
                 (const Case[]){{doubling->str, "t:61:1: error: expanding the macro"},
                                {nested->str, "limit of 200 nested calls"},
                                {condition, "nested too deeply"},
                                {0}},
                 NULL);
}

static void output_maps_back_to_the_source(void **state) {
  (void)state;
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  const char *text = "#define F(a) body a\n/* é\n é */\t\tfirst  F(\n  argument) last\n"
                     "#if 0\n// @properties \"no\"\n#endif\n/* @properties \"yes\" */";
  g_autoptr(Preprocessed) result =
      preprocess(sources, sources_add(sources, "t", text), NULL, diagnostics);
  const struct {
    const char *word;
    Location place;
  } words[] = {{"first", {NULL, 3, 8}},
               {"body", {NULL, 3, 15}},
               {"argument", {NULL, 4, 3}},
               {"last", {NULL, 4, 13}}};
  for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
    const char *output = preprocessed_text(result);
    Location found = preprocessed_locate(result, (size_t)(strstr(output, words[i].word) - output));
    assert_int_equal(found.line, words[i].place.line);
    assert_int_equal(found.column, words[i].place.column);
  }
  size_t count = 0;
  assert_string_equal(preprocessed_properties(result, &count)->path, "yes");
  assert_int_equal(count, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(macros_expand_as_in_c),
      cmocka_unit_test(macros_that_tvla_gets_wrong),
      cmocka_unit_test(conditions_choose_a_branch),
      cmocka_unit_test(defines_come_in_three_forms),
      cmocka_unit_test(mistakes_are_located),
      cmocka_unit_test(includes_are_found_and_checked),
      cmocka_unit_test(growth_is_limited),
      cmocka_unit_test(output_maps_back_to_the_source),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
