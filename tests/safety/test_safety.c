// The prover for whole programs must prove nothing that a run refutes, and its library must agree
// with its own definitions on concrete heaps.
#include "support/support.h"

#include "base/each.h"
#include "c/cases.h"
#include "decide/safety.h"
#include "front/c/load.h"
#include "ir/call_graph.h"

#include <glob.h>

typedef struct LoadedProgram {
  Sources *sources;
  Program *program;
  const SafetyClaim *claim;
} LoadedProgram;

static void loaded_program_clear(LoadedProgram *loaded) {
  program_free(loaded->program);
  sources_free(loaded->sources);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LoadedProgram, loaded_program_clear)

static LoadedProgram load(const char *text, const char *define) {
  LoadedProgram loaded = {.sources = sources_new()};
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autoptr(GPtrArray) files = g_ptr_array_new();
  g_autofree char *path = scratch_file("program.c", text);
  g_ptr_array_add(files, (Source *)sources_add(loaded.sources, path, text));
  const COptions options = {.defines = (const char *const[]){define, NULL}};
  loaded.program = program_load_c(loaded.sources, NULL, files, &options, diagnostics);
  if (!loaded.program)
    fail_msg("%s", diagnostics_at(diagnostics, 0)->text);
  else
    loaded.claim = ((const Claim *)loaded.program->claims->pdata[0])->safety;
  return loaded;
}

static char *read_text(const char *path) {
  char *text = NULL;
  assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return text;
}

static bool is_proved(const LoadedProgram *loaded, size_t max_structures) {
  g_autoptr(SafetyProof) proof = safety_prove(loaded->program, loaded->claim->entry,
                                              &(ProverOptions){.max_structures = max_structures});
  return proof->is_complete;
}

static bool is_refuted(const LoadedProgram *loaded, Effort effort) {
  g_autoptr(ProgramSearch) search =
      program_search_run(loaded->program, loaded->claim->entry, effort, NULL);
  return search->failure != NULL;
}

// ---- Traps

static void test_each_trap_gets_its_verdict(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_autofree char *path = source_path("tests/safety/cases/traps.c");
  g_autofree char *text = read_text(path);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  size_t count = 0;
  for (char **line = lines; *line; line++) {
    const bool is_bad = g_str_has_prefix(*line, "void bad_");
    if ((!is_bad && !g_str_has_prefix(*line, "void good_")) || count++ % test_stride() != 0)
      continue;
    const char *name = *line + strlen("void ");
    g_autofree char *define = g_strdup_printf("TRAP=%.*s", (int)strcspn(name, "("), name);
    g_auto(LoadedProgram) loaded = load(text, define);
    if (is_proved(&loaded, 0) == is_bad)
      fail_msg("%s is %s", define, is_bad ? "proved" : "not proved");
    if (is_refuted(&loaded, is_bad ? EFFORT_DEEP : EFFORT_QUICK) != is_bad)
      fail_msg("%s is %s", define, is_bad ? "not refuted" : "refuted");
  }
  assert_true(count > 30);
}

// ---- Neither verdict

static SafetyOutcome *decide_text(const LoadedProgram *loaded) {
  return decide_safety(loaded->program, loaded->claim,
                       &(DecideOptions){.searches = SEARCHES_QUICK});
}

static void test_what_is_not_modelled_stays_unknown(G_GNUC_UNUSED void **state) {
  skip_without_c();
  static const char *const BODIES[] = {
      // The block has room for the fields, but not for the padding after them.
      "Pair *p = malloc(9); memset(p, 0, sizeof *p); free(p);",
      "Pair *p = malloc(9), q; p->a = p->b = 1; q = *p; free(p);",
      "for (int i = 0; i < 2; i++) { Pair *p = malloc(9); *p = (Pair){0}; free(p); }",
      "void (*fail)(void) = reach_error; fail();",
      "struct __attribute__((packed)) { char a; int b; } s; int *p = &s.b; *p = 1;",
      "char *bytes = malloc(8); *(int *)(bytes + 1) = 1; free(bytes);",
      // Only an overflow leads to the null dereference, or to the leak.
      "void **all = NULL; for (unsigned i = 1; i; i++) all = push(all); all = NULL; *all = NULL;",
      "void **all = NULL; for (int i = 1; i > 0; i++) all = push(all);",
      // The first argument is not lost when the run gives up in the second.
      "release(malloc(1), calloc(__VERIFIER_nondet_ulong(), 1));",
      "release(malloc(1), calloc(1UL << 40, 1));",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(BODIES); i++) {
    g_autofree char *text =
        g_strconcat("#include <stdlib.h>\n#include <string.h>\n"
                    "typedef struct { long a; char b; } Pair;\n"
                    "unsigned long __VERIFIER_nondet_ulong(void);\n"
                    "void reach_error(void) {}\n"
                    "void **push(void **a) { void **p = malloc(8); *p = a; return p; }\n"
                    "void release(void *a, void *b) { free(a); free(b); }\n"
                    "int main(void) {",
                    BODIES[i], "}\n", NULL);
    g_auto(LoadedProgram) loaded = load(text, NULL);
    g_autoptr(SafetyOutcome) outcome = decide_text(&loaded);
    if (outcome->verdict != VERDICT_UNKNOWN || is_proved(&loaded, 0))
      fail_msg("%s is decided", BODIES[i]);
  }
}

static void test_an_alarm_names_its_own_line(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_auto(LoadedProgram) loaded = load("#include <stdlib.h>\n"
                                      "struct node { struct node *next; } *list, *at;\n"
                                      "int main(void) {\n"
                                      "  for (int i = 0; i < 2; i++)\n"
                                      "    at = malloc(sizeof *at), at->next = list, list = at;\n"
                                      "  at = list->next->next;\n"
                                      "  at->next = list;\n"
                                      "}\n",
                                      NULL);
  g_autoptr(SafetyProof) proof =
      safety_prove(loaded.program, loaded.claim->entry, &(ProverOptions){0});
  assert_int_equal(proof->alarm, ALARM_BAD_POINTER);
  assert_int_equal(proof->location.line, 7);
}

// ---- Mutants

static size_t below(GRand *random, size_t count) {
  return (size_t)g_rand_int_range(random, 0, (gint32)count);
}

static bool change_operand(GRand *random, const Function *function, Operand *operand) {
  const size_t local = below(random, function->local_count);
  if (!operand_exists(*operand))
    return false;
  if (function->locals[local].name && type_equal(function->locals[local].type, operand->type))
    *operand = operand_local(function, local);
  else if (operand->type.kind == TYPE_INT && operand->local == NO_INDEX &&
           operand->constant != VALUE_UNSET)
    operand->constant = type_wrap(operand->type, operand->constant + 1);
  else if (below(random, 4) == 0)
    *operand = operand_constant(operand->type, 0);
  else
    return false;
  return true;
}

// Returns false if the edit that it draws does not apply.
static bool mutate(GRand *random, const Function *function, Statement *at) {
  const size_t next = at->next;
  const Field *field =
      at->field ? at->field->record->fields->pdata[below(random, at->field->record->fields->len)]
                : NULL;
  switch (below(random, 5)) {
  case 0:
    if (at->kind != STATEMENT_STORE && at->kind != STATEMENT_COPY && at->kind != STATEMENT_FREE)
      return false;
    *at = statement_make(STATEMENT_SKIP, at->location);
    at->next = next;
    return true;
  case 1:
    if (at->kind != STATEMENT_BRANCH)
      return false;
    at->next = at->otherwise;
    at->otherwise = below(random, 2) ? next : at->otherwise;
    return true;
  case 2:
    if (!field || field == at->field || !type_equal(field->type, at->field->type))
      return false;
    at->field = field;
    return true;
  default:
    return at->kind != STATEMENT_NEW &&
           change_operand(random, function, below(random, 2) ? &at->left : &at->right);
  }
}

// Returns how many of them a run refutes.
static size_t try_mutants(GRand *random, const char *path, size_t count) {
  enum { MAX_STRUCTURES = 12000 };
  g_autofree char *text = read_text(path);
  g_auto(LoadedProgram) loaded = load(text, NULL);
  g_autoptr(GPtrArray) functions = call_graph_from(loaded.claim->entry);
  size_t refuted = 0;
  while (count > 0) {
    const Function *function = functions->pdata[below(random, functions->len)];
    Statement *at = &function->statements[below(random, function->statement_count)];
    const Statement original = *at;
    if (function != loaded.claim->entry && mutate(random, function, at)) {
      const bool fails = is_refuted(&loaded, EFFORT_QUICK);
      if (fails && is_proved(&loaded, MAX_STRUCTURES))
        fail_msg("a faulty mutant of %s:%u is proved", path, at->location.line);
      refuted += fails;
      count--;
    }
    *at = original;
  }
  return refuted;
}

// TVLA3_PROGRAMS may name other files, as a pattern.
static void test_no_faulty_mutant_is_proved(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_setting("TVLA3_SEED", 1));
  g_autofree char *pattern = source_path("examples/safety/*.c");
  glob_t files;
  const char *chosen = g_getenv("TVLA3_PROGRAMS");
  assert_int_equal(glob(chosen ? chosen : pattern, 0, NULL, &files), 0);
  const size_t each = MAX(test_rounds(10) / test_stride(), 3);
  size_t refuted = 0;
  for (size_t i = 0; i < files.gl_pathc; i++)
    refuted += try_mutants(random, files.gl_pathv[i], each);
  print_message("%zu of %zu mutants fail, and none of those is proved\n", refuted,
                each * files.gl_pathc);
  assert_true(4 * refuted > each * files.gl_pathc);
  globfree(&files);
}

// ---- The library on concrete heaps

enum { MODEL_VARIABLES = 5, MODEL_FIELDS = 3, MODEL_BLOCKS = 9, MODEL_STATEMENTS = 70 };

// Enough of a heap to write a program that never faults. Block 0 is null.
typedef struct ModelHeap {
  size_t variables[MODEL_VARIABLES];
  size_t fields[MODEL_BLOCKS + 1][MODEL_FIELDS];
  bool is_live[MODEL_BLOCKS + 1];
  size_t blocks;
} ModelHeap;

// Blocks of two sizes are two types to the prover.
static void write_statement(GRand *random, ModelHeap *heap, GString *out) {
  const size_t x = below(random, MODEL_VARIABLES), y = below(random, MODEL_VARIABLES);
  const size_t field = below(random, MODEL_FIELDS), kind = below(random, 20);
  const size_t at = heap->variables[x], target = heap->fields[at][field];
  if (!heap->is_live[at] || kind < 2) {
    if (heap->blocks == MODEL_BLOCKS)
      return;
    heap->is_live[heap->variables[x] = ++heap->blocks] = true;
    g_string_append_printf(out, "x%zu = calloc(%zu, sizeof *x0);\n", x, 1 + heap->blocks % 3 / 2);
  } else if (kind < 14) {
    heap->fields[at][field] = heap->variables[y];
    g_string_append_printf(out, "x%zu->f%zu = x%zu;\n", x, field, y);
  } else if (kind < 19 && (target == 0 || heap->is_live[target])) {
    heap->variables[y] = target;
    g_string_append_printf(out, "x%zu = x%zu->f%zu;\n", y, x, field);
  } else if (kind == 19) {
    heap->is_live[at] = false;
    g_string_append_printf(out, "free(x%zu);\n", x);
  }
}

// Paths meet after a call, so the registers are moved after each statement.
static char *write_program(GRand *random) {
  ModelHeap heap = {0};
  GString *out =
      g_string_new("#include <stdlib.h>\n"
                   "struct block { struct block *f0, *f1, *f2; } *x0, *x1, *x2, *x3, *x4;\n"
                   "static void meet(void) {}\n"
                   "int main(void) {\n");
  for (size_t i = 0; i < MODEL_STATEMENTS; i++) {
    write_statement(random, &heap, out);
    g_string_append(out, "meet();\n");
  }
  return g_string_free(g_string_append(out, "}\n"), FALSE);
}

// Without blur a structure is one heap, on which the rules are the predicates' definitions. So a
// wrong update or rule shows as a breach, or as a run that does not get to its end.
static void check_library(GRand *random, const LoadedProgram *loaded, const HeapProgram *code,
                          const HeapSamples *samples) {
  g_autoptr(GArray) links = backbone_guess(samples, code->layout, BACKBONE_LIKELIEST);
  FOR_EACH_VALUE (HeapLink, link, links) {
    link->owns = below(random, 3) > 0;
    for (EdgeTrait trait = EDGE_UP; trait < EDGE_TRAIT_COUNT; trait++)
      link->traits[trait] = below(random, 2);
  }
  HeapEncoding encoding = {code, links, .sharpness = SHARPNESS_USUAL};
  Analysis *analysis = encode_heap_program(&encoding);
  assert_non_null(analysis);
  analysis->settings.join = JOIN_CONCRETE;
  Fixpoint *fixpoint = fixpoint_run(analysis, NULL);
  if (fixpoint->breach.edge)
    fail_msg("%s breaks %s", fixpoint->breach.edge->action->name,
             constraint_to_string(analysis->vocabulary, fixpoint->breach.constraint));
  assert_int_equal(fixpoint->ending, ENDED_AT_FIXPOINT);
  assert_int_equal(fixpoint->statistics.infeasible, 0);
  bool ends = false;
  FOR_EACH_VALUE (const HeapStep, step, code->steps) {
    const size_t label = script_label(encoding.script, encoding.points[step->from]);
    ends |= step->kind == HEAP_CHECK_LEAKS && fixpoint_reached(fixpoint, label);
  }
  assert_true(ends);
  FOR_EACH_VALUE (const Finding, finding, fixpoint->findings)
    assert_int_equal(
        script_read_alarm(encoding.script, finding->edge->action, finding->message).kind,
        ALARM_LEAK);
  assert_true(fixpoint->findings->len > 0 || !is_refuted(loaded, EFFORT_QUICK));
  fixpoint_free(fixpoint);
  analysis_free(analysis);
  script_free(encoding.script);
  g_free(encoding.points);
}

static void test_the_library_keeps_its_definitions(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_setting("TVLA3_SEED", 1));
  for (size_t round = 0; round < MAX(test_rounds(6) / test_stride(), 1); round++) {
    g_autofree char *text = write_program(random);
    g_auto(LoadedProgram) loaded = load(text, NULL);
    g_autoptr(HeapProgram) code =
        specialize(loaded.program, loaded.claim->entry, (Specialization){.unrolling = 1}, NULL);
    g_autoptr(HeapSamples) samples = samples_new(loaded.program, loaded.claim->entry);
    assert_non_null(code);
    check_library(random, &loaded, code, samples);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_each_trap_gets_its_verdict),
      cmocka_unit_test(test_what_is_not_modelled_stays_unknown),
      cmocka_unit_test(test_an_alarm_names_its_own_line),
      cmocka_unit_test(test_the_library_keeps_its_definitions),
      cmocka_unit_test(test_no_faulty_mutant_is_proved),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
