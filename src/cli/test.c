// `tvla3 test`: finds the claims of each file, tests them, and prints the results.
#include "cli/test.h"

#include "base/json.h"
#include "cli/input.h"
#include "cli/replay_hint.h"
#include "cli/results.h"
#include "front/paired/load.h"
#include "run/scenario.h"
#include "search/prepare.h"

#include <stdio.h>

// With no claim to test in the file, each class is tested against the one that it extends.
static void claim_each_extends(const Input *input, GPtrArray *implied) {
  const Program *program = input->program;
  for (size_t i = 0; i < program->classes->len; i++) {
    const Record *class = program->classes->pdata[i];
    Claim *claim =
        class->base ? claim_new_subtype(program, class, class->base, input->diagnostics) : NULL;
    if (claim)
      g_ptr_array_add(implied, claim);
  }
}

static void keep_named_claims(const Input *input, const char *name, GPtrArray *claims) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (size_t i = claims->len; i-- > 0;) {
    const Claim *claim = claims->pdata[i];
    const char *sub = claim->kind == CLAIM_SUBTYPE
                          ? claim->subtype->interface->classes[SIDE_SUB]->name
                          : claim->name;
    g_string_prepend(g_string_prepend(names, sub), i > 0 ? ", " : "");
    if (strcmp(sub, name) != 0 && strcmp(claim->name, name) != 0)
      g_ptr_array_remove_index(claims, i);
  }
  if (claims->len == 0)
    diagnostics_error(input->diagnostics, (Location){input->source, 1, 1},
                      "no claim is about '%s'; there are claims about %s", name, names->str);
}

static bool subtype_reads(const Input *input, const Claim *claim, const Source *calls) {
  g_autoptr(SubtypeProblem) problem = problem_new(input->program, claim->subtype, NULL);
  g_autoptr(Diagnostics) ignored = diagnostics_new();
  g_autoptr(Scenario) scenario = scenario_parse(problem, calls, ignored);
  return scenario != NULL;
}

// The calls of --run are for the claims whose methods they name. If there is none, the first claim
// will say what is wrong with them.
static void keep_claims_that_read(const Input *input, const char *calls, GPtrArray *claims) {
  g_autofree char *text = g_utf8_make_valid(calls, -1);
  const Source *source = sources_add(input->sources, "--run", text);
  for (size_t i = claims->len; i-- > 0 && claims->len > 1;) {
    const Claim *claim = claims->pdata[i];
    if (claim->kind == CLAIM_SUBTYPE ? !subtype_reads(input, claim, source)
                                     : !test_preserve_reads(calls, input->sources))
      g_ptr_array_remove_index(claims, i);
  }
}

// The claims to test. `implied` owns those that the file does not state.
static GPtrArray *select_claims(const Input *input, const TestOptions *options,
                                GPtrArray *implied) {
  GPtrArray *claims = g_ptr_array_new();
  for (size_t i = 0; input->program && i < input->program->claims->len; i++)
    if (((const Claim *)input->program->claims->pdata[i])->kind != CLAIM_REFACTORING)
      g_ptr_array_add(claims, input->program->claims->pdata[i]);
  if (input->program && claims->len == 0) {
    claim_each_extends(input, implied);
    g_ptr_array_extend(claims, implied, NULL, NULL);
  }
  if (claims->len > 0 && options->claim)
    keep_named_claims(input, options->claim, claims);
  else if (claims->len == 0 && diagnostics_error_count(input->diagnostics) == 0)
    diagnostics_error(input->diagnostics, (Location){input->source, 1, 1},
                      "there is nothing to test: no '%%subtype New <: Old', and no class that "
                      "extends another; 'tvla3 check' decides other claims and classic analyses");
  if (options->run)
    keep_claims_that_read(input, options->run, claims);
  return claims;
}

// Constructors of one signature need not mean the same, so the reader has to see the pairing.
static void report_constructors(const SubtypeClaim *claim, Report *report) {
  json_begin_array(report->json, "constructors");
  for (size_t i = 0; i < claim->interface->constructors->len; i++) {
    const Operation *pair = claim->interface->constructors->pdata[i];
    bool takes_arguments = pair->method[SIDE_SUPER]->parameter_count > 0 ||
                           pair->method[SIDE_SUB]->parameter_count > 0;
    g_string_append_printf(report->text, "  constructors: %s%s\n", pair->constructor->text,
                           pair->constructor->assumed && takes_arguments
                               ? " (assumed; a %construct line can say otherwise)"
                               : "");
    json_begin_object(report->json, NULL);
    json_string(report->json, "pairing", pair->constructor->text);
    json_bool(report->json, "assumed", pair->constructor->assumed);
    json_end_object(report->json);
  }
  json_end_array(report->json);
}

static Verdict test_subtype(const TestOptions *options, const Program *program, const Claim *claim,
                            Report *report) {
  g_autoptr(SubtypeProblem) problem = problem_new(program, claim->subtype, report->budget);
  report_constructors(claim->subtype, report);
  return (options->run ? test_given : test_generated)(options, problem, report);
}

static ClaimResult test_claim(const Invocation *invocation, const Input *input, const Claim *claim,
                              const TestOptions *options, Budget *budget) {
  Report report = {.sources = input->sources,
                   .diagnostics = input->diagnostics,
                   .budget = budget,
                   .text = g_string_new(claim->name),
                   .summary = g_string_new(NULL),
                   .json = g_string_new(NULL)};
  g_string_append_c(report.text, '\n');
  json_begin_object(report.json, NULL);
  json_string(report.json, "termination", "tested");
  Verdict verdict = claim->kind == CLAIM_SUBTYPE
                        ? test_subtype(options, input->program, claim, &report)
                        : test_preserve(options, input->program, claim, &report);
  if (verdict == VERDICT_ERROR)
    g_string_truncate(report.text, 0);
  replay_hints_complete(report.text, NULL, &invocation->preprocess, claim->kind);
  g_string_erase(report.json, 0, 1); // the opening brace
  return (ClaimResult){.kind = g_strdup(claim_kind_name(claim->kind)),
                       .name = g_strdup(claim->name),
                       .verdict = verdict,
                       .summary = g_string_free(report.summary, FALSE),
                       .text = g_string_free(report.text, FALSE),
                       .fields = g_string_free(report.json, FALSE)};
}

static FileResult *test_file(const Invocation *invocation, const char *path,
                             const TestOptions *options) {
  g_autoptr(Budget) budget = budget_new(invocation->timeout, invocation->memory);
  g_autoptr(Input) input = input_new();
  g_autoptr(GPtrArray) implied = g_ptr_array_new_with_free_func((GDestroyNotify)claim_free);
  FileResult *result = file_result_new(path, NULL);
  if (input_read(input, path, &invocation->preprocess)) {
    g_autoptr(GPtrArray) claims = select_claims(input, options, implied);
    for (size_t i = 0; i < claims->len && diagnostics_error_count(input->diagnostics) == 0; i++)
      file_result_add_claim(result,
                            test_claim(invocation, input, claims->pdata[i], options, budget));
  }
  file_result_set_diagnostics(result, input->diagnostics);
  return result;
}

static int run_test(const Invocation *invocation, const void *settings) {
  const TestOptions *options = settings;
  if ((options->thread_calls || options->prefix) && options->threads < 2)
    return command_error(invocation, "--thread-calls and --prefix need --threads 2 or more");
  g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)file_result_free);
  g_autoptr(GString) text = g_string_new(NULL);
  bool has_titles = invocation->operand_count > 1 && !invocation->json;
  Verdict worst = VERDICT_PASSED;
  for (size_t i = 0; i < invocation->operand_count; i++) {
    FileResult *result = test_file(invocation, invocation->operands[i], options);
    g_ptr_array_add(results, result);
    worst = MAX(worst, result->verdict);
    file_result_print(result, invocation, has_titles);
  }
  if (has_titles)
    results_format_table(results, invocation->colour, text);
  fputs(text->str, stdout);
  return verdict_exit_status(worst);
}

static const char *const oracles[] = {"crash", "output", NULL};

static const Option option_table[] = {
    {OPTION("run", OPTION_TEXT, TestOptions, run), "CALLS",
     "replay these calls, or the free choices of a %preserve claim, instead of generating tests"},
    {OPTION("oracle", OPTION_CHOICE, TestOptions, oracle), NULL,
     "report only crashes, or only differences in output (default: both, apart)",
     .choices = oracles},
    {OPTION("claim", OPTION_TEXT, TestOptions, claim), "CLASS",
     "test only this subtype, or this entry method of a %preserve claim"},
    {OPTION("depth", OPTION_COUNT, TestOptions, depth), "N",
     "run all sequences of N calls (default: at least 5, more while it is cheap)", .minimum = 1,
     .maximum = SEQUENCE_MAX_LENGTH},
    {OPTION("runs", OPTION_COUNT, TestOptions, runs), "N",
     "run N random sequences (default: up to 2000)", .minimum = 1},
    {OPTION("length", OPTION_COUNT, TestOptions, length), "N",
     "make N calls in each random sequence (default: 50)", .minimum = 1,
     .maximum = SEQUENCE_MAX_LENGTH - 1},
    {OPTION("seed", OPTION_COUNT, TestOptions, seed), "N", "seed the random tests (default: 0)",
     .maximum = UINT32_MAX},
    {OPTION("threads", OPTION_COUNT, TestOptions, threads), "N",
     "also run calls in N threads, under all interleavings", .minimum = 1,
     .maximum = SCENARIO_MAX_THREADS},
    {OPTION("thread-calls", OPTION_COUNT, TestOptions, thread_calls), "N",
     "make up to N calls in each thread (default: 2)", .minimum = 1, .maximum = SCENARIO_MAX_CALLS},
    {OPTION("prefix", OPTION_COUNT, TestOptions, prefix), "N",
     "start the threads after every sequence of up to N calls (default: while it is cheap)",
     .minimum = 1, .maximum = 100},
    {OPTION("stats", OPTION_FLAG, TestOptions, stats), NULL, "show how fast the tests ran"},
    {0},
};

static const Example examples[] = {
    {"tvla3 test examples/testing/bounded_set.tvp",
     "Find the calls on which a bounded set cannot replace a set."},
    {"tvla3 test examples/testing/bounded_set.tvp --run 'add(d1); add(d2); size()'",
     "Show what each class does on these calls."},
    {"tvla3 test examples/testing/dropped_lock.tvp --threads 2",
     "Find a schedule on which an override without a lock goes wrong."},
    {0},
};

const Command command_test = {
    .name = "test",
    .operands = "FILE.tvp...",
    .summary = "run generated tests, sequential and concurrent, on both classes of a claim",
    .description =
        "Runs the same calls on both classes of each %subtype claim: all short sequences, then "
        "random and long ones. For a %preserve claim it runs both versions of the program on the "
        "same free choices. In a file with neither, every class is tested against the one that it "
        "extends.\n"
        "The answer is refuted, with a shrunk run that --run replays, or passed, with the bounds "
        "of the tests. It is never proved.",
    .examples = examples,
    .minimum_operands = 1,
    .maximum_operands = SIZE_MAX,
    .shared = SHARED_PREPROCESS | SHARED_LIMITS | SHARED_JSON,
    .options = option_table,
    .settings_size = sizeof(TestOptions),
    .run = run_test,
};
