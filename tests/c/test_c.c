// The C front end: its meaning against the C compiler's, its errors, and the prover's own rigour.
// test_examples.c runs the verdicts that the files in cases/ state.
#include "base/each.h"
#include "c/cases.h"
#include "decide/decide.h"
#include "search/prepare.h"
#include "support/support.h"

enum { LEAST_INT = -3, GREATEST_INT = 6 };

static void assert_shell(const char *script, int status, const char *part) {
  g_autoptr(CommandResult) result = run_shell(script);
  assert_status(result, status);
  assert_contains(status == 2 ? result->err : result->out, part);
}

// ---- Meaning

static void interpret(Pair *pair, Call call, GString *out) {
  Step step;
  assert_int_equal(pair_call(pair, &call, &step), JUDGEMENT_AGREED);
  g_string_append_printf(out, "%s%s %" G_GINT64_FORMAT "\n", pair->output[SIDE_SUB]->str,
                         call.operation->name, step.ending[SIDE_SUB].value);
}

static void test_the_interpreter_agrees_with_the_compiler(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_autofree char *path = source_path("tests/c/cases/semantics.c");
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Program) program =
      c_case_load(&(CCase){.reference = path, .replacement = path}, sources);
  g_autoptr(SubtypeProblem) problem =
      problem_new(program, ((const Claim *)program->claims->pdata[0])->subtype, NULL);
  g_autoptr(Pair) pair = pair_new(problem);
  g_autoptr(GString) interpreted = g_string_new(NULL);
  g_autoptr(GString) driver = g_string_new("#include \"semantics.c\"\nint main(void) {\n");
  Step step;
  pair_call(pair, &(Call){.operation = problem->interface->constructors->pdata[0]}, &step);
  FOR_EACH (const Operation, operation, problem->interface->methods)
    for (Value a = LEAST_INT; a <= GREATEST_INT; a++)
      for (Value b = LEAST_INT; b <= GREATEST_INT; b++) {
        interpret(pair, (Call){.operation = operation, .arguments = {a, b}}, interpreted);
        g_string_append_printf(driver, "printf(\"%s %%ld\\n\", %s(%d, %d));\n", operation->name,
                               operation->name, (int)a, (int)b);
      }
  g_free(scratch_file("driver.c", g_string_append(driver, "}\n")->str));
  g_autoptr(CommandResult) compiled =
      run_shell("cc -w -I \"$TOP/tests/c/cases\" driver.c -o driver && ./driver");
  assert_status(compiled, 0);
  assert_int_equal(problem->interface->methods->len, 10);
  assert_string_equal(interpreted->str, compiled->out);
}

// The search finds these flaws first, and would hide a prover that overlooks them.
static void test_no_flaw_is_proved_without_the_search(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_autoptr(GPtrArray) cases = c_cases_list();
  size_t flaws = 0;
  keep_sample(cases);
  FOR_EACH (const CCase, c_case, cases) {
    if (c_case->verdict != VERDICT_REFUTED)
      continue;
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Program) program = c_case_load(c_case, sources);
    g_autoptr(Outcome) outcome =
        decide(program, ((const Claim *)program->claims->pdata[0])->subtype,
               &(DecideOptions){.searches = SEARCHES_NONE, .prover.max_effort = 30000});
    if (outcome->verdict != VERDICT_UNKNOWN)
      fail_msg("%s is %s", c_case->title, verdict_name(outcome->verdict));
    flaws++;
  }
  assert_true(flaws >= 25 / test_stride());
}

// ---- The command

#define CASES "cp \"$TOP\"/tests/c/cases/* . && chmod u+w * && "

static void test_a_file_that_does_not_compile_stops_no_other(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_autoptr(CommandResult) result =
      run_shell(CASES "printf 'int f(void) {\\n  /* é */ return x;\\n}\\n' > bad.c && "
                      "tvla3 check --reference queue.c bad.c queue_tail.c");
  assert_status(result, 2);
  assert_contains(result->err, "bad.c:2:18: error: use of undeclared identifier 'x'");
  assert_contains(result->out, "proved: queue_tail.c <: queue.c");
}

static void test_the_interface_must_match(G_GNUC_UNUSED void **state) {
  skip_without_c();
  assert_shell(CASES
               "sed s/dequeue/dequeu/ queue_tail.c > a.c && tvla3 check --reference queue.c a.c",
               2, "no function 'dequeue' that other files can call; did you mean 'dequeu'?");
  assert_shell(
      CASES
      "sed 's/enqueue(int/enqueue(char/' queue_tail.c > a.c && tvla3 check --reference queue.c a.c",
      2, "'enqueue' has other parameters, or another result");
  assert_shell(CASES "tvla3 check --reference queue.c queue_tail.c --method peek", 2,
               "no function 'peek'");
  assert_shell(CASES "echo 'int main() {}' > a.c && tvla3 check --reference a.c queue.c", 2,
               "no function to compare");
  assert_shell(CASES "tvla3 check --reference queue.c \"$TOP/examples/dll_sll.tvp\"", 2,
               "must be in one language");
  assert_shell(CASES "cp queue.c a.cpp && tvla3 check --reference queue.c a.cpp", 2,
               "must end in '.c'");
}

static void test_a_replacement_is_confined(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_autoptr(CommandResult) result =
      run_shell(CASES "mkdir -p ann other && echo 'the answers' > other/secret.h && "
                      "echo '#include \"../other/secret.h\"' > ann/list.c && tvla3 check "
                      "--reference list.c ann/list.c");
  assert_status(result, 2);
  assert_contains(result->err, "ann/list.c:1:10: error: a replacement may not include");
  assert_lacks(result->err, "answers");
  assert_shell(CASES "echo '#include \"list.c\"' > a.c && tvla3 check --reference list.c a.c", 2,
               "may not include");
  assert_shell(CASES
               "printf 'enum { A =\\n%%: /**/ embed \"other/secret.h\" limit(1)\\n};' > a.c && "
               "tvla3 check --reference list.c a.c",
               2, "a.c:2:9: error: a replacement may not use #embed");
  assert_shell(
      CASES
      "mkdir -p bob && cp list_dummy.c bob/list.c && tvla3 check --reference list.c bob/list.c",
      0, "proved: bob/list.c <: list.c");
}

#define IDENTITY "echo 'int f(int a) { return a; }' > f.c && "

// Checks a replacement of this text, which may include ann/own.h.
static void assert_replacement(const char *header, const char *text, int status, const char *part) {
  g_free(scratch_file("own.h", header));
  g_free(scratch_file("a.c", text));
  assert_shell(IDENTITY "mkdir -p ann other/include && mv own.h a.c ann && "
                        "touch other/include/secret.h && sed -i \"s|HERE|$PWD|\" ann/a.c && "
                        "tvla3 check --reference f.c ann/a.c",
               status, part);
}

static void test_no_file_can_pose_as_a_system_header(G_GNUC_UNUSED void **state) {
  skip_without_c();
  const char *frees = "#include \"own.h\"\nint f(int a) { free(0); return a; }\n";
  assert_replacement("#pragma GCC system_header\n#include \"../other/include/secret.h\"\n", frees,
                     2, "may not include");
  assert_replacement("", "#include <../../../../../../../..HERE/other/include/secret.h>\n", 2,
                     "may not include");
  assert_replacement("#pragma GCC system_header\nvoid free(void *) __asm__(\"abort\");\n", frees, 3,
                     "assembly code");
  assert_replacement("# 1 \"x\" 3\nvoid free(void *) __asm__(\"abort\");\n", frees, 3,
                     "assembly code");
  assert_replacement("#pragma redefine_extname free abort\nvoid free(void *);\n", frees, 3,
                     "unknown");
}

static void test_code_that_asks_for_its_compiler_is_not_proved(G_GNUC_UNUSED void **state) {
  skip_without_c();
  const char *text = "#include <stdlib.h>\n#include \"own.h\"\n"
                     "int f(int a) {\n#if TEST\n  return a;\n#endif\n  return 0;\n}\n";
  assert_replacement("#define TEST __GNUC__ < 5\n", text, 3,
                     "`__GNUC__`, which depends on the compiler");
  assert_replacement("#ifdef __has_feature\n#define TEST 1\n#endif\n", text, 3, "`__has_feature`");
  assert_replacement("#define TEST !__clang__\n", text, 3, "`__clang__`");
  assert_replacement("#define TEST __cl##ang__\n", text, 1, "refuted");
  assert_replacement("#define TEST __GN##UC__ < 5\n", text, 3, "`__GNUC`, which `##` may make");
  assert_replacement("#define TEST 0##1\n", text, 0, "proved");
  assert_shell("tvla3 check --reference f.c f.c '-DOLD=(__GNUC__<5)'", 3, "which -D brings in");
  assert_replacement("#if defined(__GNUC__) // not __clang__\n#define TEST 1\n#endif\n", text, 0,
                     "proved");
}

static void test_no_proof_trusts_a_promise_to_the_compiler(G_GNUC_UNUSED void **state) {
  skip_without_c();
  static const char *const cases[][2] = {
      {"#define free(p) int *re##strict q = p", "`restrict`"},
      {"static void free(int p[restrict]) {}", "`restrict`"},
      {"__attribute__((__const__)) int f(int);", "`const`"},
      {"static void free(int *p __attribute__((nonnull))) {}", "`nonnull`"},
      {"struct __attribute__((scalar_storage_order(\"big-endian\"))) s { int x; };",
       "`scalar_storage_order`"},
      {"#pragma weak free = abort", "`weak`"},
      {"static void free(void *) __attribute__((weakref(\"abort\")));", "a call of free"},
      {"int abs(int a) { return a; }", "`abs`, which the C library defines too"},
      {"#include <stdlib.h>\nvoid free(void *p) {}", "`free`, which the C library defines too"},
  };
  const char *frees = "#include \"own.h\"\nint f(int a) { free(0); return a; }\n";
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_replacement(cases[i][0], frees, 3, cases[i][1]);
  assert_replacement(
      "__attribute__((pure)) int unused(int *restrict p) { return 0; }\n"
      "void *malloc();\nint index(int a) { return a; }\nextern int g(void) { return 0; }",
      frees, 0, "proved");
}

static void test_a_large_file_meets_a_stated_limit(G_GNUC_UNUSED void **state) {
  skip_without_c();
  assert_shell("printf 'void f%s(void) {}\\n' $(seq 1001) > a.c && tvla3 check --reference a.c a.c",
               2, "a.c:1001:6: error: an interface has at most 1000 functions");
  assert_shell(
      IDENTITY
      "for i in $(seq 1100); do echo \"int g$i(int a) { return g$((i + 1))(a); }\"; done > a.c && "
      "echo 'int f(int a) { return g1(a); }' >> a.c && tvla3 check --reference f.c a.c",
      3, "more than 1000 functions");
  assert_shell(
      IDENTITY
      "{ printf 'int g%s;' $(seq 501); echo 'int f(int a) {'; printf 'g%s = 0;' $(seq 501); "
      "echo 'return a; }'; } > a.c && tvla3 check --reference f.c a.c",
      3, "more than 500 global variables");
  assert_shell(IDENTITY
               "{ printf 'int g%s;' $(seq 65); echo 'int f(int a) {'; printf 'g%s++;' $(seq 65); "
               "echo 'return a; }'; } > a.c && tvla3 check --prove-only --reference f.c a.c",
               3, "at most 64 ints");
  assert_shell(
      IDENTITY
      "for i in $(seq 1100); do echo \"struct s$i { struct s$((i + 1)) *next; };\"; done > a.c && "
      "echo 'int f(int a) { struct s1 *p; return a; }' >> a.c && tvla3 check --reference f.c a.c",
      2, "a.c:500:28: error: types hold or point to each other more than 1000 deep");
}

static void test_names_stay_text(G_GNUC_UNUSED void **state) {
  skip_without_c();
  assert_shell(
      CASES "name='%% \"a\" /* <b>.c' && name=${name/\\//} && sed 's/next/nächste/g; s/front/E/g' "
            "queue_tail.c > \"$name\" && "
            "tvla3 check --reference queue.c \"$name\" --html page.html",
      0, "proved");
}

static void test_code_that_is_too_deep_is_no_crash(G_GNUC_UNUSED void **state) {
  skip_without_c();
  assert_shell(
      "{ printf 'int f(int a) { return a'; printf '+0%.0s' $(seq 1000); echo '; }'; } > deep.c && "
      "tvla3 check --reference deep.c deep.c",
      3, "nested more than 400 deep");
}

static void test_a_paired_file_does_not_load_clang(G_GNUC_UNUSED void **state) {
  skip_without_c();
  assert_shell(
      CASES
      "LD_DEBUG=files tvla3 check --reference queue.c queue_tail.c 2>&1 | grep -q libclang && "
      "! LD_DEBUG=files tvla3 check \"$TOP/examples/dll_sll.tvp\" 2>&1 | grep libclang && echo "
      "fine",
      0, "fine");
}

static void test_method_narrows_a_paired_claim(G_GNUC_UNUSED void **state) {
  assert_shell("tvla3 check \"$TOP/examples/dll_sll_bug.tvp\" --method is_empty --method add_last",
               0, "proved");
  assert_shell("tvla3 check \"$TOP/examples/dll_sll.tvp\" --method nothing", 2,
               "no %subtype claim has a method 'nothing'");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_the_interpreter_agrees_with_the_compiler),
      cmocka_unit_test(test_no_flaw_is_proved_without_the_search),
      cmocka_unit_test(test_a_file_that_does_not_compile_stops_no_other),
      cmocka_unit_test(test_the_interface_must_match),
      cmocka_unit_test(test_a_replacement_is_confined),
      cmocka_unit_test(test_no_file_can_pose_as_a_system_header),
      cmocka_unit_test(test_code_that_asks_for_its_compiler_is_not_proved),
      cmocka_unit_test(test_no_proof_trusts_a_promise_to_the_compiler),
      cmocka_unit_test(test_a_large_file_meets_a_stated_limit),
      cmocka_unit_test(test_names_stay_text),
      cmocka_unit_test(test_code_that_is_too_deep_is_no_crash),
      cmocka_unit_test(test_a_paired_file_does_not_load_clang),
      cmocka_unit_test(test_method_narrows_a_paired_claim),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
