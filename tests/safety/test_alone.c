// A C file without a reference: the verdicts under any client, and each command on such a file.
#include "c/cases.h"
#include "cli/scripts.h"

#include "decide/decide.h"
#include "front/c/load.h"
#include "ir/client_main.h"

#define EXAMPLES "cp -f \"$TOP\"/examples/{c,safety}/*.[ch] . && chmod u+w ./*.[ch] && "

// ---- Verdicts

// What the search and each of the two provers make of a file, each on its own.
typedef struct LoneVerdicts {
  bool is_refuted;
  bool is_proved;
  bool is_proved_with_main;
} LoneVerdicts;

// Returns all false if the text does not compile. A faulty one is given little effort.
static LoneVerdicts judge(const char *text, const char *define, Searches searches) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autoptr(GPtrArray) files = g_ptr_array_new();
  g_autofree char *path = scratch_file("lone.c", text), *headers = source_path("examples/c");
  g_ptr_array_add(files, (Source *)sources_add(sources, path, text));
  const COptions options = {.defines = (const char *const[]){define, NULL},
                            .search_path = (const char *const[]){headers, NULL}};
  g_autoptr(Program) program = program_load_c(sources, NULL, files, &options, diagnostics);
  if (!program)
    return (LoneVerdicts){0};
  const SubtypeClaim *claim = ((const Claim *)program->claims->pdata[0])->subtype;
  const ProverOptions limits = {.max_structures = 5000, .max_effort = 10000};
  g_autoptr(Outcome) searched =
      decide(program, claim, &(DecideOptions){.searches = searches, .provers = PROVERS_NONE});
  g_autoptr(Outcome) proved =
      decide(program, claim, &(DecideOptions){.searches = SEARCHES_NONE, .prover = limits});
  LoneVerdicts verdicts = {searched->verdict == VERDICT_REFUTED, proved->basis != BASIS_NONE,
                           proved->program_proof != NULL};
  if (proved->proof && proved->basis != BASIS_NONE) {
    g_autoptr(ProgramCopy) copy = program_copy_new(program, claim);
    const Function *main = client_write_main(copy->program, copy->claim->interface);
    g_autoptr(SafetyProof) proof = main ? safety_prove(copy->program, main, &limits) : NULL;
    verdicts.is_proved_with_main = proof && proof->is_complete;
  }
  return verdicts;
}

static char *read_source(const char *relative) {
  g_autofree char *path = source_path(relative);
  char *text = NULL;
  assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return text;
}

static void each_flaw_is_found_and_none_is_proved(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_autofree char *text = read_source("tests/safety/cases/library.c");
  const LoneVerdicts sound = judge(text, NULL, SEARCHES_QUICK);
  assert_true(!sound.is_refuted && sound.is_proved && sound.is_proved_with_main);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  size_t count = 0;
  for (char **line = lines; *line; line++) {
    const char *flaw = **line == '#' ? strstr(*line, "FLAW_") : NULL;
    if (!flaw || count++ % test_stride() != 0)
      continue;
    const LoneVerdicts verdicts = judge(text, flaw, SEARCHES_ALL);
    if (!verdicts.is_refuted || verdicts.is_proved)
      fail_msg("%s is %s", flaw, verdicts.is_proved ? "proved" : "not refuted");
  }
  assert_true(count >= 12);
}

// Each mutant lacks one simple statement.
static void no_faulty_mutant_is_proved(G_GNUC_UNUSED void **state) {
  skip_without_c();
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_setting("TVLA3_SEED", 1));
  const char *const examples[] = {"examples/c/sll.c", "examples/c/dll.c", "examples/c/numbers.c"};
  size_t refuted = 0;
  for (size_t round = 0; refuted < MAX(test_rounds(9) / test_stride(), 2); round++) {
    assert_true(round < 100 * (refuted + 1));
    const char *example = examples[round % G_N_ELEMENTS(examples)];
    g_autofree char *text = read_source(example);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const int number = g_rand_int_range(random, 0, (gint32)g_strv_length(lines));
    if (!g_regex_match_simple("^ +(free\\(|[\\w>*-]+ = ).*;$", lines[number], 0, 0))
      continue;
    g_strlcpy(lines[number], ";", sizeof ";");
    g_autofree char *mutant = g_strjoinv("\n", lines);
    const LoneVerdicts verdicts = judge(mutant, NULL, SEARCHES_QUICK);
    if (verdicts.is_refuted && verdicts.is_proved)
      fail_msg("%s is proved without line %d", example, number + 1);
    refuted += verdicts.is_refuted;
  }
}

static void allocations_may_fail(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect("cp -f \"$TOP/tests/safety/cases/library.c\" . && tvla3 check library.c --malloc-fails", 0,
         "stack_push(stack, value) [malloc fails]");
  expect("sed 's/if (!node)$/if (0)/' library.c >a.c && tvla3 check a.c --malloc-fails --method "
         "stack_new --method stack_push",
         1, "null dereference");
  expect("tvla3 check a.c --malloc-fails --method stack_new --method stack_push --prove-only", 3,
         "unknown");
  g_free(scratch_file("a.c", "#include <stdlib.h>\nint main(void) {\n  int *a = malloc(4), *b = "
                             "malloc(4);\n  if (!a) FAIL;\n  free(a);\n  free(b);\n}\n"));
  expect("tvla3 check a.c '-DFAIL=return 1'", 0, "malloc does not fail");
  expect("tvla3 check a.c '-DFAIL=return 1' --malloc-fails", 1, "a block is lost");
  expect("tvla3 check a.c '-DFAIL=exit(1)' --malloc-fails", 0,
         "assumes that the stack does not overflow.");
}

static void expect_of_text(const char *text, int status, const char *part) {
  g_free(scratch_file("lone.c", text));
  expect("tvla3 check lone.c --max-structures 2000", status, part);
}

#define BOX                                                                                        \
  "#include <stdlib.h>\n"                                                                          \
  "struct box { int users; void (*notify)(int); };\n"                                              \
  "struct box *box_new(void) { return calloc(1, sizeof(struct box)); }\n"

static void a_freed_handle_is_not_passed_again(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect_of_text(BOX "void drop(struct box *b) { if (b->users) exit(1); free(b); }\n", 0,
                 "drop(b), last");
  g_free(scratch_file("lone.c",
                      BOX "void drop(struct box *b, int really) { if (really) free(b); }\n"));
  expect("tvla3 test lone.c --runs 10", 0, "passed");
}

static void several_structures_may_share_a_global(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect_of_text("#include <assert.h>\n#include <stdlib.h>\n"
                 "struct box { int value; };\nstatic int made;\n"
                 "struct box *box_new(void) { assert(!made); made = 1; return malloc(4); }\n"
                 "void box_free(struct box *b) { free(b); }\n",
                 1, "failed assert");
}

#define CHAIN                                                                                      \
  "#include <stdlib.h>\n"                                                                          \
  "struct node { struct node *next; };\nstruct chain { struct node *first; };\n"                   \
  "void chain_init(struct chain *c) { c->first = NULL; }\n"                                        \
  "void add(struct chain *c) {\n"                                                                  \
  "  struct node *n = malloc(sizeof *n); n->next = c->first; c->first = n; }\n"                    \
  "struct node *take(struct chain *c) {\n  struct node *n = c->first;\n"

static void a_node_that_is_returned_is_not_lost(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect_of_text(CHAIN "  if (n) c->first = n->next; return n; }\n", 0, "that it is left with");
  expect_of_text(CHAIN "  if (n) { c->first = NULL; n->next = NULL; } return n; }\n", 1,
                 "has lost an allocated node");
}

static void a_node_that_is_returned_must_be_live(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect_of_text(CHAIN "  if (n) c->first = n->next; free(n); return n; }\n", 1, "use after free");
  expect("tvla3 check lone.c --prove-only", 3, "unknown");
  expect_of_text(CHAIN "  struct node *unset; return n ? n : unset; }\n", 1, "unset");
  expect("tvla3 check lone.c --prove-only", 3, "unknown");
}

// ---- Commands

static void the_report_has_the_users_calls_and_its_scope(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect(EXAMPLES "tvla3 check dll.c", 0, "The verdict assumes that the client calls");
  expect("eval \"$(tvla3 check dll.c -DBUG | sed -n 's/^ *replay: //p')\"", 1,
         "dll.c:55: link->back->forward = link->forward;");
  expect("eval \"$(tvla3 check reverse.c -DBUG | sed -n 's/^ *replay: //p')\"", 1, "freed at");
  expect_of_text("void f(int a) {\n  if (a == 1) __asm__(\"nop\");\n}\n", 3, "lone.c:2");
  expect_of_text("int main(void) {\n  __asm__(\"nop\");\n}\n", 3, "lone.c:2");
  expect_of_text("static int f(void) { return 0; }\n", 2, "there is nothing to check");
}

static void files_that_were_not_compared_draw_a_warning(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect(EXAMPLES "tvla3 check sll.c dll.c", 0, "run: tvla3 check --reference sll.c dll.c");
  expect("tvla3 test sll.c dll.c --runs 1", 0, "run: tvla3 test --reference sll.c dll.c");
  g_autoptr(CommandResult) unlike = run_shell("tvla3 check sll.c numbers.c reverse.c");
  assert_status(unlike, 0);
  assert_string_equal(unlike->err, "");
}

static void each_format_of_report_is_written(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect(EXAMPLES "tvla3 check -DBUG dll.c reverse.c --json | grep -c '\"kind\": \"safety\"'", 0,
         "2");
  expect("tvla3 check -DBUG sll.c reverse.c --junit -", 1, "failures=\"1\"");
  expect("tvla3 check dll.c --html -", 0, "link->back->forward = link->forward;");
  expect("tvla3 check reverse.c --html -", 0, "Invariants");
  expect("tvla3 check reverse.c -DBUG --html -", 1, "freed at line");
}

static void an_expansion_is_proved_again(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect(EXAMPLES "for f in dll reverse counted_queue; do\n"
                  "  tvla3 expand $f.c -o $f && tvla3 check $f.tvp $f.tvs || exit\n"
                  "done",
         0, "proved: counted_queue.tvp");
  expect("tvla3 expand reverse.c -DBUG -o bug && tvla3 check bug.tvp bug.tvs", 1, "alarm");
}

static void figures_show_the_users_code(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect(EXAMPLES "tvla3 draw dll.c -o - --format dot", 0, "forward");
  expect("tvla3 draw dll.c -DBUG -o - --format dot", 0, "list_remove_first(list, ");
  expect("tvla3 draw reverse.c -o - --format dot", 0, "Before line");
  expect("tvla3 draw reverse.c -DBUG -o - --format dot", 0, "freed at line");
  expect("tvla3 draw reverse.c --cfg -o - --format dot", 0, "main");
  expect("tvla3 draw reverse.c --counterexample -o - --format dot", 2, "nothing to draw");
}

static void a_command_that_cannot_apply_says_why(G_GNUC_UNUSED void **state) {
  skip_without_c();
  expect(EXAMPLES "tvla3 adapt dll.c Old New", 2, "it writes no adapter in C");
  expect("tvla3 draw reverse.c --encoding fused -o - --format dot", 2, "runs from its main");
  expect("tvla3 test reverse.c --run 'x'", 2, "--run:1:1");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_flaw_is_found_and_none_is_proved),
      cmocka_unit_test(no_faulty_mutant_is_proved),
      cmocka_unit_test(allocations_may_fail),
      cmocka_unit_test(a_freed_handle_is_not_passed_again),
      cmocka_unit_test(several_structures_may_share_a_global),
      cmocka_unit_test(a_node_that_is_returned_is_not_lost),
      cmocka_unit_test(a_node_that_is_returned_must_be_live),
      cmocka_unit_test(the_report_has_the_users_calls_and_its_scope),
      cmocka_unit_test(files_that_were_not_compared_draw_a_warning),
      cmocka_unit_test(each_format_of_report_is_written),
      cmocka_unit_test(an_expansion_is_proved_again),
      cmocka_unit_test(figures_show_the_users_code),
      cmocka_unit_test(a_command_that_cannot_apply_says_why),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
