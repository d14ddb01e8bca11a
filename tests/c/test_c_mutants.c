// Soundness by mutation, for C: one line of either side of a proved pair is changed at random.
//
// TVLA3_MUTANTS and TVLA3_SEED choose another run; `make check-mutants` is the long one.
#include "base/each.h"
#include "c/cases.h"

#include "ir/call_graph.h"
#include "ir/client.h"
#include "prove/mutant_judge.h"
#include "prove/mutate.h"
#include "support/support.h"

#include <stdio.h>

enum { DEFAULT_MUTANTS = 60, MAX_TRIES = 200 };

// In the short run, pairs that take more effort than this to prove are left out.
enum { SHORT_RUN_EFFORT = 20000 };

typedef struct ProvedPair {
  const CCase *c_case;
  char *text[SIDE_COUNT];
  GArray *lines[SIDE_COUNT]; // MutableLine: one for each statement that a call can reach
  size_t effort;
} ProvedPair;

// ---- The originals

static void clear_original(void *element) {
  ProvedPair *original = element;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    g_free(original->text[side]);
    g_array_unref(original->lines[side]);
  }
}

// So no change is wasted on what the preprocessor skips.
static GArray *list_lines(const Record *class, const char *path) {
  GArray *lines = g_array_new(false, false, sizeof(MutableLine));
  g_autoptr(GPtrArray) functions = call_graph_of_class(class);
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, statement, function) {
      const MutableLine line = {statement->location.line, function->location.line,
                                function->end.line};
      if (statement->location.source && g_str_equal(statement->location.source->name, path) &&
          line.first <= line.line && line.line <= line.last && !function->is_driver)
        g_array_append_val(lines, line);
    }
  return lines;
}

static void add_original(const CCase *c_case, size_t max_effort, GArray *originals) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Program) program = c_case_load(c_case, sources);
  ProvedPair original = {.c_case = c_case, .effort = mutant_effort(program, max_effort)};
  if (original.effort == 0)
    return;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const char *path = side == SIDE_SUPER ? c_case->reference : c_case->replacement;
    assert_true(g_file_get_contents(path, &original.text[side], NULL, NULL));
    original.lines[side] = list_lines(first_subtype_claim(program)->interface->classes[side], path);
  }
  g_array_append_val(originals, original);
}

// ---- Judging

static void judge(const ProvedPair *original, const Program *program, const char *text,
                  MutantTally *tally) {
  g_autofree char *failure = mutant_judge(program, original->effort, tally);
  if (failure) {
    fputs(text, stderr);
    fail_msg("this mutant of %s%s %s", original->c_case->title,
             first_subtype_claim(program)->interface->client->malloc_fails
                 ? ", with --malloc-fails,"
                 : "",
             failure);
  }
}

// Returns false if it finds no new mutant that compiles.
static bool try_mutant(const ProvedPair *original, Side side, GHashTable *seen, GRand *random,
                       MutantTally *tally) {
  const GArray *lines = original->lines[side];
  CCase c_case = *original->c_case;
  c_case.malloc_fails |= g_rand_int_range(random, 0, 4) == 0;
  for (int tries = 0; lines->len > 0 && tries < MAX_TRIES; tries++) {
    const MutableLine line =
        g_array_index(lines, MutableLine, g_rand_int_range(random, 0, (gint32)lines->len));
    g_autofree char *text = mutate_c(original->text[side], line, random);
    if (g_str_equal(text, original->text[side]) ||
        !g_hash_table_add(seen, g_strconcat(original->c_case->title, text, NULL)))
      continue;
    const char *texts[] = {original->text[SIDE_SUPER], original->text[SIDE_SUB]};
    texts[side] = text;
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program = c_case_load_texts(&c_case, texts, sources, diagnostics);
    if (program) {
      judge(original, program, text, tally);
      return true;
    }
  }
  return false;
}

static void test_no_mutant_of_c_is_wrongly_proved(G_GNUC_UNUSED void **state) {
  skip_without_c();
  const size_t wanted = test_setting("TVLA3_MUTANTS", DEFAULT_MUTANTS / test_stride());
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_setting("TVLA3_SEED", 1));
  g_autoptr(GPtrArray) cases = c_cases_list();
  g_autoptr(GArray) originals = g_array_new(false, false, sizeof(ProvedPair));
  g_array_set_clear_func(originals, clear_original);
  const bool is_long = wanted > DEFAULT_MUTANTS;
  keep_sample(cases);
  // A file with many variants would crowd out the others, so the short run takes only its first.
  const char *previous = "";
  FOR_EACH (const CCase, c_case, cases)
    if (c_case->verdict == VERDICT_PROVED &&
        (is_long || !g_str_equal(c_case->replacement, previous))) {
      add_original(c_case, is_long ? 0 : SHORT_RUN_EFFORT, originals);
      previous = c_case->replacement;
    }
  assert_true(originals->len > 0);

  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  MutantTally tallies[SIDE_COUNT] = {{0}};
  for (size_t made = 0, next = 0; made < wanted && next < 2 * wanted; next++) {
    const Side side = g_rand_int_range(random, 0, 3) == 0 ? SIDE_SUPER : SIDE_SUB;
    made += try_mutant(&g_array_index(originals, ProvedPair, next % originals->len), side, seen,
                       random, &tallies[side]);
  }
  assert_mutants_vary(tallies, originals->len, wanted);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_no_mutant_of_c_is_wrongly_proved)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
