// The interpreter against the C compiler, on random programs and random calls of them.
#include "c/cases.h"
#include "c/generate.h"
#include "run/pair.h"
#include "run/random.h"
#include "search/prepare.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum { PROGRAMS = 3, FUNCTIONS = 25, CALLS = 150 };

static Value random_int(GRand *random) {
  return g_rand_boolean(random) ? g_rand_int_range(random, -3, 9) : (int32_t)g_rand_int(random);
}

// Appends what the calls print and return, and writes a `main` that makes them.
static void interpret(const char *path, GRand *random, GString *out, GString *driver) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Program) program =
      c_case_load(&(CCase){.reference = (char *)path, .replacement = (char *)path}, sources);
  g_autoptr(SubtypeProblem) problem =
      problem_new(program, ((const Claim *)program->claims->pdata[0])->subtype, NULL);
  g_autoptr(Pair) pair = pair_new(problem);
  const GPtrArray *methods = problem->interface->methods;
  assert_int_equal(methods->len, FUNCTIONS);
  Call call = {.operation = problem->interface->constructors->pdata[0]};
  for (size_t i = 0; i <= CALLS; i++) {
    Step step;
    if (pair_call(pair, &call, &step) != JUDGEMENT_AGREED) {
      const CallEnd *end = &step.ending[step.culprit];
      fail_msg("%s (%s) at: %s", fault_describe(end->fault), end->statement->text ?: "",
               location_line_text(end->statement->location));
    }
    pair_canonicalize(pair);
    if (i > 0) {
      g_string_append_printf(out, "%s%s %" G_GINT64_FORMAT "\n", pair->output[SIDE_SUB]->str,
                             call.operation->name, step.ending[SIDE_SUB].value);
      g_string_append_printf(driver, "printf(\"%s %%ld\\n\", %s(%d, %d));\n", call.operation->name,
                             call.operation->name, (int)call.arguments[0], (int)call.arguments[1]);
    }
    call.operation = methods->pdata[g_rand_int_range(random, 0, FUNCTIONS)];
    call.arguments[0] = random_int(random);
    call.arguments[1] = random_int(random);
  }
}

static void assert_same_lines(const char *interpreted, const char *compiled, const char *program) {
  g_auto(GStrv) ours = g_strsplit(interpreted, "\n", -1);
  g_auto(GStrv) theirs = g_strsplit(compiled, "\n", -1);
  for (size_t i = 0; ours[i] || theirs[i]; i++)
    if (g_strcmp0(ours[i], theirs[i]) != 0) {
      fputs(program, stderr);
      fail_msg("line %zu is '%s', but '%s' when compiled; '%s' follows", i + 1, ours[i] ?: "",
               theirs[i] ?: "", ours[i] ? ours[i + 1] ?: "" : "");
    }
}

static void test_random_programs_run_as_compiled(G_GNUC_UNUSED void **state) {
  skip_without_c();
  for (guint32 seed = 0; seed < test_rounds(PROGRAMS); seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree char *text = generate_program(random, FUNCTIONS);
    g_autofree char *path = scratch_file("random.c", text);
    g_autoptr(GString) interpreted = g_string_new(NULL);
    g_autoptr(GString) driver = g_string_new("#include \"random.c\"\nint main(void) {\n");
    interpret(path, random, interpreted, driver);
    g_free(scratch_file("driver.c", g_string_append(driver, "}\n")->str));
    g_autoptr(CommandResult) compiled = run_shell("cc -w driver.c -o driver && ./driver");
    assert_status(compiled, 0);
    assert_same_lines(interpreted->str, compiled->out, text);
  }
}

static void test_rand_gives_what_the_library_does(G_GNUC_UNUSED void **state) {
#ifndef __GLIBC__
  skip();
#endif
  static const uint32_t seeds[] = {0, 1, 2, 1000, INT32_MAX, UINT32_C(1) << 31, UINT32_MAX};
  for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++) {
    RandomStream stream = random_stream_start(seeds[i]);
    srand(seeds[i]);
    for (size_t j = 0; j < 100; j++)
      assert_int_equal(random_stream_next(&stream), rand());
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_random_programs_run_as_compiled),
                                     cmocka_unit_test(test_rand_gives_what_the_library_does)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
