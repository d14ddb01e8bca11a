// `tvla3 check`: turns the operands into jobs, runs them, and prints their results in order.
#include "cli/check.h"

#include "base/each.h"
#include "cli/operand.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct CheckSettings {
  CheckOptions check;
  const char *input;
  const char *junit;
  bool summary;
} CheckSettings;

typedef struct FileBatch {
  const Invocation *invocation;
  const CheckSettings *settings;
  GArray *jobs;       // CheckJob
  GPtrArray *results; // FileResult, by job
  JobOutputs *outputs;
} FileBatch;

static bool is_standard_output(const char *path) {
  return g_strcmp0(path, "-") == 0;
}

// A report that goes to standard output has it to itself, so that it can be piped.
static bool output_is_taken(const CheckSettings *settings) {
  bool is_taken = is_standard_output(settings->junit);
  for (OutputKind kind = 0; kind < OUTPUT_KIND_COUNT; kind++)
    is_taken |= is_standard_output(settings->check.outputs[kind]);
  return is_taken;
}

// Each .tvs operand is an input of the last program before it.
static bool plan_jobs(FileBatch *batch) {
  const Invocation *invocation = batch->invocation;
  const CheckSettings *settings = batch->settings;
  CheckJob job = {.seconds = invocation->timeout, .bytes = invocation->memory};
  for (const char *const *operand = invocation->operands; *operand; operand++) {
    bool is_input = input_is_structures(*operand);
    if (is_input && !job.file) {
      command_error(invocation,
                    "'%s' holds structures; name the program first, as in 'tvla3 "
                    "check PROGRAM.tvp %s'",
                    *operand, *operand);
      return false;
    }
    job.file = is_input ? job.file : *operand;
    job.input = is_input ? *operand : settings->input;
    if (is_input || !operand[1] || !input_is_structures(operand[1]))
      g_array_append_val(batch->jobs, job);
  }
  return true;
}

// The paths that tell the jobs apart: their programs, or the inputs if there is one program.
static GPtrArray *distinguishing_paths(const GArray *jobs) {
  const CheckJob *first = &g_array_index(jobs, CheckJob, 0);
  bool by_input = true;
  for (size_t i = 0; i < jobs->len; i++)
    by_input &= first[i].input && strcmp(first[i].file, first->file) == 0;
  GPtrArray *paths = g_ptr_array_new();
  for (size_t i = 0; i < jobs->len; i++)
    g_ptr_array_add(paths, (gpointer)(by_input ? first[i].input : first[i].file));
  return paths;
}

static void plan_reads(const FileBatch *batch) {
  g_autoptr(GPtrArray) paths = g_ptr_array_new();
  FOR_EACH_VALUE (const CheckJob, job, batch->jobs) {
    operand_list_files(job->file, &batch->invocation->input, paths);
    if (job->input)
      g_ptr_array_add(paths, (gpointer)job->input);
    for (const char *const *path = batch->settings->check.properties; path && *path; path++)
      g_ptr_array_add(paths, (gpointer)*path);
  }
  g_ptr_array_add(paths, NULL);
  file_jobs_plan_reads(batch->invocation, (const char *const *)paths->pdata);
}

static void run_job(void *context, size_t job, size_t threads, TaskChannel *channel) {
  const FileBatch *batch = context;
  CheckOptions options = batch->settings->check;
  options.input = batch->invocation->input;
  options.outputs[OUTPUT_TEST] = job_outputs_path(batch->outputs, job, OUTPUT_TEST);
  options.threads = threads;
  options.progress = batch->jobs->len == 1 && isatty(STDERR_FILENO);
  check_file(&g_array_index(batch->jobs, CheckJob, job), &options, channel);
}

static void receive_output(void *context, size_t job, int kind, const GString *bytes) {
  job_outputs_receive(((FileBatch *)context)->outputs, job, kind, bytes);
}

static void finish_job(void *context, size_t job, const TaskEnding *ending) {
  FileBatch *batch = context;
  FileResult *result = batch->results->pdata[job];
  if (batch->settings->check.stats)
    result->seconds = ending->seconds;
  if (output_is_taken(batch->settings))
    fputs(result->diagnostics, stderr);
  else if (!batch->settings->summary)
    command_print_result(batch->invocation, result, batch->jobs->len > 1);
  job_outputs_finish(batch->outputs, job, ending);
}

static bool write_summaries(const FileBatch *batch) {
  const Invocation *invocation = batch->invocation;
  g_autoptr(GString) text = g_string_new(NULL);
  bool has_table = batch->jobs->len > 1 || batch->settings->summary;
  if (has_table && !invocation->json && !output_is_taken(batch->settings))
    results_format_table(batch->results, invocation->colour, text);
  fputs(text->str, stdout);
  if (!batch->settings->junit)
    return true;
  results_format_junit(batch->results, g_string_truncate(text, 0));
  return command_write(invocation, batch->settings->junit, text->str, text->len);
}

static int run_check(const Invocation *invocation, const void *data) {
  const CheckSettings *settings = data;
  if (settings->summary + invocation->json + output_is_taken(settings) > 1)
    return command_error(invocation, "--summary, --json and a report to '-' cannot be combined");
  g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(CheckJob));
  g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)file_result_free);
  FileBatch batch = {invocation, settings, jobs, results, NULL};
  if (!plan_jobs(&batch))
    return verdict_exit_status(VERDICT_ERROR);
  plan_reads(&batch);
  g_autoptr(GPtrArray) job_paths = distinguishing_paths(jobs);
  g_autoptr(JobOutputs) outputs = batch.outputs =
      job_outputs_plan(invocation, job_paths, settings->check.outputs, settings->junit);
  if (!outputs)
    return verdict_exit_status(VERDICT_ERROR);

  FOR_EACH_VALUE (const CheckJob, job, jobs)
    g_ptr_array_add(results, file_result_new(job->file, job->input));
  file_jobs_run(&(FileJobs){invocation, results, &batch, run_job, receive_output, finish_job});
  return job_outputs_close(outputs, write_summaries(&batch) ? results_exit_status(results)
                                                            : verdict_exit_status(VERDICT_ERROR));
}

static const char *const encodings[] = {"fused", "two-heap", NULL};

static const char *const joins[] = {"rel", "part", "part_embedding", "ind", "conc", NULL};

static const Option options[] = {
    {OPTION("prove-only", OPTION_FLAG, CheckSettings, check.prove_only), NULL,
     "skip the concrete search, so that the answer is proved or unknown"},
    {OPTION("encoding", OPTION_CHOICE, CheckSettings, check.encoding), NULL,
     "how a proof represents the two heaps (default: fused)", .choices = encodings},
    {OPTION("input", OPTION_PATH, CheckSettings, input), "FILE.tvs",
     "the initial structures of every program that no .tvs operand follows"},
    {OPTION("join", OPTION_CHOICE, CheckSettings, check.join), NULL,
     "how a classic analysis merges structures (default: part)", .choices = joins},
    {OPTION("props", OPTION_LIST, CheckSettings, check.properties), "FILE",
     "read TVLA properties for a classic analysis"},
    {OPTION("max-structures", OPTION_COUNT, CheckSettings, check.max_structures), "N",
     "give up on an analysis that holds more than N structures", .minimum = 1},
    {OPTION("trace", OPTION_FLAG, CheckSettings, check.trace), NULL,
     "show a shortest abstract path to each message, or the calls that a %preserve claim compares"},
    {OPTION("suggest", OPTION_FLAG, CheckSettings, check.suggest), NULL,
     "look for conditions that repair a wrong %refactoring"},
    {OPTION("stats", OPTION_FLAG, CheckSettings, check.stats), NULL,
     "show where the time and the structures went"},
    {OPTION("dot", OPTION_PATH, CheckSettings, check.outputs[OUTPUT_DOT]), "OUT.dot",
     "write the structures behind the verdict, for Graphviz"},
    {OPTION("html", OPTION_PATH, CheckSettings, check.outputs[OUTPUT_HTML]), "OUT.html",
     "write a report to explore in a browser"},
    OPTION_EMIT_TEST(CheckSettings, check.outputs[OUTPUT_TEST]),
    {OPTION("summary", OPTION_FLAG, CheckSettings, summary), NULL,
     "print only the table, with a line for each file"},
    {OPTION("junit", OPTION_PATH, CheckSettings, junit), "OUT.xml",
     "write a JUnit report, with a test case for each file"},
    {0},
};

static const Example examples[] = {
    {"tvla3 check examples/dll_sll.tvp",
     "Prove that a doubly linked list can replace a singly linked one."},
    {"tvla3 check --reference examples/c/sll.c examples/c/dll.c",
     "The same for two C files, as they are written."},
    {"tvla3 check --reference Old.java students/*/New.java",
     "The same for Java, for a whole class of students."},
    {"tvla3 check examples/c/dll.c", "Prove that one file is memory safe under any client."},
    {"tvla3 check list.tvp --html list.html", "Also write a report to explore in a browser."},
    {"tvla3 check reverse.tvp list.tvs --trace",
     "Run a classic analysis, and show how each message is reached."},
    {"tvla3 check --reference task.tvp --timeout 60 --summary submissions/*.tvp", "Grade a class."},
    {0},
};

const Command command_check = {
    .name = "check",
    .operands = "FILE [INPUT.tvs]...",
    .summary = "compare C or Java files, check C, decide paired claims, or run a classic analysis",
    .description =
        "Decides whether a C or Java file can replace the reference; without one, whether C is "
        "memory "
        "safe and fails no assertion; or every claim of a paired file: "
        "proved for all sizes, refuted by a run that is shown, or unknown. On a classic file it "
        "runs the analysis from the structures of "
        "INPUT.tvs, and answers proved, alarm or unknown.\n"
        "Several files are checked apart, each within the limits, and a table follows. The exit "
        "status is that of the worst verdict.",
    .examples = examples,
    .minimum_operands = 1,
    .maximum_operands = SIZE_MAX,
    .shared = SHARED_PREPROCESS | SHARED_INPUT | SHARED_LIMITS | SHARED_JSON | SHARED_JOBS,
    .options = options,
    .defaults = &(const CheckSettings){.check.encoding = "fused"},
    .settings_size = sizeof(CheckSettings),
    .run = run_check,
};
