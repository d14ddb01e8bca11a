// `tvla3 test`: finds the claims of each file, tests them, and prints the results.
#include "apps/preserve/choices.h"
#include "base/each.h"
#include "cli/job_outputs.h"
#include "cli/operand.h"
#include "front/paired/load.h"
#include "report/report.h"
#include "search/prepare.h"

#include <stdio.h>

typedef struct TestOptions {
  const char *run;    // the calls to replay, or NULL to generate tests
  const char *oracle; // "crash", "output", or NULL for both
  const char *claim;  // only claims of this subtype, or NULL
  const char *outputs[OUTPUT_KIND_COUNT];
  size_t threads;
  size_t seed;
  size_t depth; // for this and the rest, 0 is the default
  size_t runs;
  size_t length;
  size_t thread_calls;
  size_t prefix;
  bool stats;
} TestOptions;

// With no claim to test in the file, each class is tested against the one that it extends.
static void claim_each_extends(const Input *input, GPtrArray *implied) {
  const Program *program = input->program;
  FOR_EACH (const Record, class, program->classes) {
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

static const Source *run_source(const Input *input, const char *run) {
  g_autofree char *text = g_utf8_make_valid(run, -1);
  return sources_add(input->sources, "--run", text);
}

static bool claim_reads(const Input *input, const Claim *claim, const Source *run) {
  g_autoptr(Diagnostics) ignored = diagnostics_new();
  if (claim->kind == CLAIM_SUBTYPE) {
    g_autoptr(SubtypeProblem) problem = problem_new(input->program, claim->subtype, NULL);
    g_autoptr(Scenario) scenario = scenario_parse(problem, run, ignored);
    return scenario != NULL;
  }
  g_autoptr(GArray) locations = g_array_new(false, false, sizeof(Location));
  g_autoptr(GArray) choices = choices_read(run, locations, ignored);
  return choices != NULL;
}

// The calls of --run are for the claims whose methods they name. If there is none, the first claim
// will say what is wrong with them.
static void keep_claims_that_read(const Input *input, const char *calls, GPtrArray *claims) {
  const Source *run = run_source(input, calls);
  for (size_t i = claims->len; i-- > 0 && claims->len > 1;)
    if (!claim_reads(input, claims->pdata[i], run))
      g_ptr_array_remove_index(claims, i);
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

static Oracle oracle_named(const char *name) {
  if (!name)
    return ORACLE_BOTH;
  return g_str_equal(name, oracle_name(ORACLE_CRASH)) ? ORACLE_CRASH : ORACLE_OUTPUT;
}

static Verdict test_subtype(const TestOptions *options, const Input *input, const Claim *claim,
                            Budget *budget, Report *report) {
  const Oracle oracle = oracle_named(options->oracle);
  g_autoptr(SubtypeProblem) problem =
      problem_new_with_prover(input->program, claim->subtype, budget);
  if (interface_has_client(problem->interface))
    report_interface_with_calls(problem->claim, report);
  else
    report_constructors(problem->interface, report);
  report_guessed_lines(problem, report);
  if (options->run) {
    g_autoptr(Scenario) scenario =
        scenario_parse(problem, run_source(input, options->run), report->diagnostics);
    g_autoptr(ScenarioOutcome) outcome =
        scenario ? decide_by_scenario(problem, scenario, oracle, budget, report->diagnostics)
                 : NULL;
    if (!outcome)
      return VERDICT_ERROR;
    report_scenario(outcome, report);
    report_scope(problem->interface, outcome->verdict, report);
    return outcome->verdict;
  }
  const SearchOptions sequential = {.effort = EFFORT_DEEP,
                                    .oracle = oracle,
                                    .seed = (uint32_t)options->seed,
                                    .depth = options->depth,
                                    .runs = options->runs,
                                    .length = options->length};
  const RaceOptions concurrent = {options->threads, options->thread_calls, options->prefix, oracle,
                                  (uint32_t)options->seed};
  g_autoptr(TestOutcome) outcome = decide_by_tests(problem, sequential, concurrent, budget);
  report_tests(outcome, &sequential, options->threads, report);
  report_scope(problem->interface, outcome->verdict, report);
  return outcome->verdict;
}

// Here --run lists free choices.
static Verdict test_preserve(const TestOptions *options, const Input *input, const Claim *claim,
                             Budget *budget, Report *report) {
  if (options->threads > 1 || options->oracle)
    diagnostics_warning(report->diagnostics, claim->location,
                        "--threads and --oracle do not apply to a %%preserve claim");
  g_autoptr(Revision) revision = revision_new(input->program, claim->preserve);
  report_changes(revision, claim, report);
  if (options->run) {
    g_autoptr(GArray) locations = g_array_new(false, false, sizeof(Location));
    g_autoptr(GArray) choices =
        choices_read(run_source(input, options->run), locations, report->diagnostics);
    if (!choices)
      return VERDICT_ERROR;
    g_autoptr(PreserveOutcome) outcome = preserve_replay(revision, choices);
    report_preserve_replay(outcome, locations, report);
    return outcome->verdict;
  }
  const TraceSearchOptions bounds = {.effort = EFFORT_DEEP,
                                     .seed = (uint32_t)options->seed,
                                     .depth = options->depth,
                                     .runs = options->runs,
                                     .length = options->length};
  g_autoptr(PreserveOutcome) outcome = preserve_test(revision, &bounds, budget);
  report_preserve_tests(outcome, report);
  return outcome->verdict;
}

// Here too. The search of a whole program has no settings.
static Verdict test_program(const TestOptions *options, const Input *input, const Claim *claim,
                            Budget *budget, Report *report) {
  if (options->oracle || options->seed || options->depth || options->runs || options->length)
    diagnostics_warning(report->diagnostics, claim->location,
                        "--oracle, --seed, --depth, --runs and --length do not apply to a program "
                        "that runs from its main");
  g_autoptr(GArray) values =
      options->run ? input_read_choices(input, options->run, report->diagnostics) : NULL;
  if (options->run && !values)
    return VERDICT_ERROR;
  g_autoptr(SafetyOutcome) outcome =
      options->run
          ? decide_safety_by_run(input->program, claim->safety, values)
          : decide_safety(input->program, claim->safety,
                          &(DecideOptions){.provers = PROVERS_NONE, .prover.budget = budget});
  report_safety(outcome, report);
  return outcome->verdict;
}

static ClaimResult test_claim(const Invocation *invocation, const Input *input, const Claim *claim,
                              const TestOptions *options, const TestBuild *build, Budget *budget,
                              TaskChannel *channel) {
  g_autoptr(Report) report = report_new((ReportOptions){.build = build,
                                                        .file = input->source->name,
                                                        .input_words = invocation->input.words,
                                                        .stats = options->stats});
  g_string_printf(report->text, "%s\n", claim->name);
  if (claim->kind != CLAIM_SAFETY)
    report_termination(claim_is_of_safety(claim) ? TERMINATION_UNCHECKED : TERMINATION_TESTED,
                       report);
  const Verdict verdict =
      claim->kind == CLAIM_SUBTYPE  ? test_subtype(options, input, claim, budget, report)
      : claim->kind == CLAIM_SAFETY ? test_program(options, input, claim, budget, report)
                                    : test_preserve(options, input, claim, budget, report);
  if (diagnostics_error_count(report->diagnostics) > 0)
    g_string_truncate(report->text, 0);
  if (report->test->len > 0)
    job_output_send(channel, OUTPUT_TEST, report->test);
  diagnostics_append(input->diagnostics, report->diagnostics);
  return report_result(report, claim, verdict);
}

typedef struct TestBatch {
  const Invocation *invocation;
  const TestOptions *options;
  GPtrArray *results; // FileResult, by operand
  JobOutputs *outputs;
} TestBatch;

static void publish(const Input *input, FileResult *result, TaskChannel *channel) {
  file_result_set_diagnostics(result, input->diagnostics);
  file_job_publish(channel, result);
}

static void test_file(void *context, size_t job, G_GNUC_UNUSED size_t threads,
                      TaskChannel *channel) {
  const TestBatch *batch = context;
  const Invocation *invocation = batch->invocation;
  const char *path = invocation->operands[job];
  g_autoptr(Budget) budget = budget_new(invocation->timeout, invocation->memory);
  g_autoptr(Input) input = input_new();
  g_autoptr(GPtrArray) implied = g_ptr_array_new_with_free_func((GDestroyNotify)claim_free);
  g_autoptr(FileResult) result = file_result_new(path, NULL);
  g_autoptr(GPtrArray) claims = operand_read(input, path, &invocation->input)
                                    ? select_claims(input, batch->options, implied)
                                    : g_ptr_array_new();
  input_note_exports(input, result);
  FOR_EACH (const Claim, claim, claims)
    file_result_set_claim(result, claim_index, report_pending(path, claim));
  g_autoptr(TestBuild) build = operand_describe_build(
      path, &invocation->input, job_outputs_path(batch->outputs, job, OUTPUT_TEST));
  guint tested = 0;
  for (; tested < claims->len && diagnostics_error_count(input->diagnostics) == 0; tested++) {
    publish(input, result, channel);
    file_result_set_claim(result, tested,
                          test_claim(invocation, input, claims->pdata[tested], batch->options,
                                     build, budget, channel));
  }
  g_array_set_size(result->claims, tested);
  publish(input, result, channel);
}

static void receive_output(void *context, size_t job, int kind, const GString *bytes) {
  job_outputs_receive(((const TestBatch *)context)->outputs, job, kind, bytes);
}

// A test that goes to standard output has it to itself.
static void print_result(void *context, size_t job, const TaskEnding *ending) {
  const TestBatch *batch = context;
  const FileResult *result = batch->results->pdata[job];
  if (g_strcmp0(batch->options->outputs[OUTPUT_TEST], "-") == 0)
    fputs(result->diagnostics, stderr);
  else
    command_print_result(batch->invocation, result, batch->results->len > 1);
  job_outputs_finish(batch->outputs, job, ending);
}

static int run_test(const Invocation *invocation, const void *settings) {
  const TestOptions *options = settings;
  if ((options->thread_calls || options->prefix) && options->threads < 2)
    return command_error(invocation, "--thread-calls and --prefix need --threads 2 or more");
  g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)file_result_free);
  g_autoptr(GPtrArray) reads = g_ptr_array_new(), job_paths = g_ptr_array_new();
  for (const char *const *path = invocation->operands; *path; path++) {
    const bool is_java = operand_is_java(*path, &invocation->input);
    if (options->threads > 1 && (is_java || operand_is_c(*path, &invocation->input)))
      return command_error(invocation, "--threads does not apply to %s", is_java ? "Java" : "C");
    g_ptr_array_add(results, file_result_new(*path, NULL));
    g_ptr_array_add(job_paths, (gpointer)*path);
    operand_list_files(*path, &invocation->input, reads);
  }
  g_ptr_array_add(reads, NULL);
  file_jobs_plan_reads(invocation, (const char *const *)reads->pdata);
  g_autoptr(JobOutputs) outputs = job_outputs_plan(invocation, job_paths, options->outputs, NULL);
  if (!outputs)
    return verdict_exit_status(VERDICT_ERROR);
  TestBatch batch = {invocation, options, results, outputs};
  file_jobs_run(&(FileJobs){invocation, results, &batch, test_file, receive_output, print_result});
  g_autoptr(GString) text = g_string_new(NULL);
  if (results->len > 1 && !invocation->json)
    results_format_table(results, invocation->colour, text);
  fputs(text->str, stdout);
  return job_outputs_close(outputs, results_exit_status(results));
}

static const char *const oracles[] = {"crash", "output", NULL};

static const Option option_table[] = {
    {OPTION("run", OPTION_TEXT, TestOptions, run), "CALLS",
     "replay these calls, or the free choices of a %preserve claim or a C program, instead of "
     "generating tests"},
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
    OPTION_EMIT_TEST(TestOptions, outputs[OUTPUT_TEST]),
    {OPTION("stats", OPTION_FLAG, TestOptions, stats), NULL, "show how fast the tests ran"},
    {0},
};

static const Example examples[] = {
    {"tvla3 test examples/testing/bounded_set.tvp",
     "Find the calls on which a bounded set cannot replace a set."},
    {"tvla3 test examples/testing/bounded_set.tvp --run 'add(d1); add(d2); size()'",
     "Show what each class does on these calls."},
    {"tvla3 test --reference examples/c/sll.c examples/c/dll.c -DBUG", "Test two C files."},
    {"tvla3 test examples/testing/dropped_lock.tvp --threads 2",
     "Find a schedule on which an override without a lock goes wrong."},
    {0},
};

const Command command_test = {
    .name = "test",
    .operands = "FILE...",
    .summary = "run generated tests, sequential and concurrent, on both sides of a claim",
    .description =
        "Runs the same calls on a C file and its reference, or on both classes of each %subtype "
        "claim: all short sequences, then "
        "random and long ones. For a %preserve claim it runs both versions of the program on the "
        "same free choices. In a file with neither, every class is tested against the one that it "
        "extends. A C file without --reference is searched for a fault or a leak.\n"
        "The answer is refuted, with a shrunk run that --run replays, or passed, with the bounds "
        "of the tests. It is never proved.",
    .examples = examples,
    .minimum_operands = 1,
    .maximum_operands = SIZE_MAX,
    .shared = SHARED_PREPROCESS | SHARED_INPUT | SHARED_LIMITS | SHARED_JSON | SHARED_JOBS,
    .options = option_table,
    .settings_size = sizeof(TestOptions),
    .run = run_test,
};
