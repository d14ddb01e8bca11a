// Runs the same random calls on each example before and after each pass, and compares what they do.
#include "base/each.h"
#include "c/cases.h"
#include "decide/decide.h"
#include "front/paired/load.h"
#include "ir/c_like.h"
#include "ir/copy.h"
#include "ir/passes/memory.h"
#include "ir/passes/passes.h"
#include "ir/passes/recursion.h"
#include "ir/passes/shared_globals.h"
#include "ir/same_runs.h"
#include "support/support.h"

// A recursion that relinks can become a loop in two ways, and both are tried.
static void compare_claim(const char *name, const Program *program, const SubtypeClaim *claim,
                          RunCounts *counts) {
  g_autoptr(SubtypeProblem) problem = problem_new(program, claim, NULL);
  for (int relinks = 0; relinks <= 1; relinks++) {
    g_autoptr(ProgramCopy) copy = program_copy_new(program, problem->claim);
    if (program_has_layouts(program))
      compare_passes(name, problem, memory_passes, copy, counts);
    if (relinks)
      recursion_mark_relinking(copy->program);
    compare_passes(name, problem, core_passes, copy, counts);
  }
}

// ---- The examples

static gint by_name(gconstpointer a, gconstpointer b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_files(const char *path, GPtrArray *files) {
  g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *inner = g_build_filename(path, name, NULL);
    add_files(inner, files);
  }
  if (g_str_has_suffix(path, ".tvp"))
    g_ptr_array_add(files, g_strdup(path));
}

// Passes over what is no whole paired program. Returns how many claims there were.
static size_t compare_folder(const char *folder, bool is_c_like, RunCounts *counts) {
  g_autofree char *top = source_path(folder);
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
  add_files(top, files);
  g_ptr_array_sort(files, by_name);
  size_t claims = 0;
  FOR_EACH (const char, path, files) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    if (!strstr(text, "\n%subtype"))
      continue;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Program) program = program_load_text(sources, path, text, diagnostics);
    if (!program)
      continue;
    FOR_EACH (const Claim, claim, program->claims) {
      if (claim->kind != CLAIM_SUBTYPE)
        continue;
      if (is_c_like)
        make_c_like(program, claim->subtype);
      compare_claim(path, program, claim->subtype, counts);
      claims++;
    }
  }
  return claims;
}

static void test_passes_keep_the_outcomes_of_the_examples(G_GNUC_UNUSED void **state) {
  RunCounts counts = {0};
  assert_true(compare_folder("examples", false, &counts) >= 70);
  assert_true(compare_folder("tests/prove/cases", false, &counts) >= 15);
  print_message("# %zu calls, %zu unsupported\n", counts.compared, counts.unsupported);
  assert_true(counts.compared > 100000);
  assert_true(counts.unsupported * 500 < counts.compared);
}

static void test_passes_keep_the_outcomes_of_the_core(G_GNUC_UNUSED void **state) {
  RunCounts counts = {0};
  assert_int_equal(compare_folder("tests/ir/cases", true, &counts), 3);
  assert_true(counts.compared > 2000);
  assert_int_equal(counts.unsupported, 0);
}

static void test_passes_keep_the_outcomes_of_c(G_GNUC_UNUSED void **state) {
  skip_without_c();
  RunCounts counts = {0};
  g_autoptr(GPtrArray) cases = c_cases_list();
  FOR_EACH (const CCase, c_case, cases) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Program) program = c_case_load(c_case, sources);
    const size_t unsupported = counts.unsupported;
    const SubtypeClaim *claim = ((const Claim *)program->claims->pdata[0])->subtype;
    // That changes the interface, so it is the original with which the passes are compared.
    g_autoptr(ProgramCopy) handed =
        globals_are_shared(program, claim->interface) ? program_copy_new(program, claim) : NULL;
    if (handed)
      hand_over_shared_globals(handed->program, handed->claim);
    compare_claim(c_case->title, handed ? handed->program : program, handed ? handed->claim : claim,
                  &counts);
    // Only a proof by the same code can get round what the passes give up on.
    if (counts.unsupported > unsupported && c_case->verdict == VERDICT_PROVED) {
      g_autoptr(Outcome) outcome =
          decide(program, claim, &(DecideOptions){.searches = SEARCHES_NONE});
      if (outcome->basis != BASIS_SAME_CODE)
        fail_msg("%s is proved, but a run after the passes is not supported", c_case->title);
    }
  }
  print_message("# %zu calls\n", counts.compared);
  assert_true(counts.compared > 10000);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_passes_keep_the_outcomes_of_the_examples),
      cmocka_unit_test(test_passes_keep_the_outcomes_of_the_core),
      cmocka_unit_test(test_passes_keep_the_outcomes_of_c),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
