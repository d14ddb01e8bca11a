// Loads a file, checks its claims side by side, and publishes each as soon as it is decided.
#include "base/each.h"
#include "cli/check.h"
#include "cli/operand.h"
#include "cli/submission.h"

#include <stdatomic.h>

// Figures and statistics are made even of an analysis that a limit has cut short.
enum { SECONDS_TO_REPORT = 30 };

typedef struct FileCheck {
  const CheckJob *job;
  CheckOptions options;
  Input *input;
  TestBuild *build; // NULL without --emit-test
  Budget *budget;
  ClaimTask *tasks;
  size_t task_count;
  atomic_size_t next_task;
  GPtrArray *figures; // ClaimFigures, by task; empty without --dot and --html
  TaskChannel *channel;
  GMutex lock; // for the result, and for the diagnostics of the tasks
  FileResult *result;
} FileCheck;

struct ClaimTask {
  FileCheck *check;
  const Claim *claim; // NULL for a classic analysis
  Report *report;
  Diagnostics *diagnostics; // those of the report when it was last published
};

static void publish(FileCheck *check) {
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  diagnostics_append(diagnostics, check->input->diagnostics);
  for (size_t i = 0; i < check->task_count; i++)
    diagnostics_append(diagnostics, check->tasks[i].diagnostics);
  file_result_set_diagnostics(check->result, diagnostics);
  file_job_publish(check->channel, check->result);
}

void claim_task_begin_report(ClaimTask *task) {
  if (task->report->figures || task->report->options.stats)
    task_ask_for_time(task->check->channel, SECONDS_TO_REPORT);
}

void claim_task_conclude(ClaimTask *task, Verdict verdict) {
  FileCheck *check = task->check;
  g_mutex_lock(&check->lock);
  file_result_set_claim(check->result, (size_t)(task - check->tasks),
                        report_result(task->report, task->claim, verdict));
  diagnostics_clear(task->diagnostics);
  diagnostics_append(task->diagnostics, task->report->diagnostics);
  publish(check);
  g_mutex_unlock(&check->lock);
}

static gpointer take_tasks(gpointer data) {
  FileCheck *check = data;
  for (size_t i; (i = atomic_fetch_add(&check->next_task, 1)) < check->task_count;) {
    ClaimTask *task = &check->tasks[i];
    check_claim(check->job, &check->options, check->input, task->claim, check->budget, task->report,
                task);
  }
  return NULL;
}

// The cores are split among the claims, and each may use its share.
static void run_tasks(FileCheck *check) {
  size_t workers = MIN(check->options.threads, check->task_count);
  check->options.threads /= workers;
  check->options.progress &= workers == 1;
  g_autoptr(GPtrArray) threads = g_ptr_array_new();
  for (size_t i = 1; i < workers; i++) {
    GThread *thread = g_thread_try_new("claims", take_tasks, check, NULL);
    if (thread)
      g_ptr_array_add(threads, thread);
  }
  take_tasks(check);
  for (size_t i = 0; i < threads->len; i++)
    g_thread_join(threads->pdata[i]);
}

static void prepare_tasks(FileCheck *check) {
  const Program *program = check->input->program;
  const CheckOptions *options = &check->options;
  check->task_count = program ? program->claims->len : 1;
  check->tasks = g_new0(ClaimTask, check->task_count);
  for (size_t i = 0; i < check->task_count; i++) {
    Report *report = report_new((ReportOptions){.file = check->job->file,
                                                .input_words = options->input.words,
                                                .build = check->build,
                                                .trace = options->trace,
                                                .stats = options->stats});
    if (options->outputs[OUTPUT_DOT] || options->outputs[OUTPUT_HTML]) {
      report->figures = claim_figures_new(options->outputs[OUTPUT_HTML] != NULL);
      g_ptr_array_add(check->figures, report->figures);
    }
    const Claim *claim = program ? program->claims->pdata[i] : NULL;
    check->tasks[i] = (ClaimTask){check, claim, report, diagnostics_new()};
    file_result_set_claim(check->result, i, report_pending(check->job->file, claim));
  }
}

static void free_tasks(FileCheck *check) {
  for (size_t i = 0; i < check->task_count; i++) {
    report_free(check->tasks[i].report);
    diagnostics_free(check->tasks[i].diagnostics);
  }
  g_free(check->tasks);
}

static void send_reports(const FileCheck *check) {
  static void (*const formats[])(const GPtrArray *, GString *) = {
      [OUTPUT_DOT] = claim_figures_format_dot, [OUTPUT_HTML] = claim_figures_format_html};
  FOR_EACH (ClaimFigures, figures, check->figures) {
    const ClaimResult *claim = &g_array_index(check->result->claims, ClaimResult, figures_index);
    if (check->tasks[figures_index].claim)
      claim_figures_add_claim(figures, check->tasks[figures_index].claim);
    claim_figures_conclude(figures, check->input->source, claim->name, claim->verdict, claim->text);
  }
  if (check->tasks[0].report->test->len > 0)
    job_output_send(check->channel, OUTPUT_TEST, check->tasks[0].report->test);
  for (OutputKind format = 0; format < G_N_ELEMENTS(formats); format++) {
    if (!check->options.outputs[format])
      continue;
    task_ask_for_time(check->channel, SECONDS_TO_REPORT);
    g_autoptr(GString) text = g_string_new(NULL);
    formats[format](check->figures, text);
    job_output_send(check->channel, format, text);
  }
}

// A file with nothing to check must not look proved.
static bool check_paired_input(const CheckJob *job, const Input *input) {
  Location start = {input->source, 1, 1};
  if (job->input) {
    diagnostics_error(input->diagnostics, start,
                      "a paired file needs no initial structures, but '%s' was given", job->input);
  } else if (input->program->claims->len == 0) {
    diagnostics_error(input->diagnostics, start,
                      "there is no claim to check; add one, such as '%%subtype New <: Old'");
  }
  return diagnostics_error_count(input->diagnostics) == 0;
}

static bool load(const FileCheck *check) {
  const CheckJob *job = check->job;
  const InputOptions *options = &check->options.input;
  if (options->confine && job->input && !submission_stays_home(check->input, job->input))
    return false;
  return operand_read(check->input, job->file, options) &&
         (!check->input->program || check_paired_input(job, check->input));
}

void check_file(const CheckJob *job, const CheckOptions *options, TaskChannel *channel) {
  g_autoptr(Budget) budget = budget_new(job->seconds, job->bytes);
  g_autoptr(Input) input = input_new();
  g_autoptr(FileResult) result = file_result_new(job->file, job->input);
  g_autoptr(GPtrArray) figures = g_ptr_array_new_with_free_func((GDestroyNotify)claim_figures_free);
  FileCheck check = {.job = job,
                     .options = *options,
                     .input = input,
                     .budget = budget,
                     .figures = figures,
                     .channel = channel,
                     .result = result};
  // The one file of the user's that is read after loading is the .tvs file.
  g_autofree char *input_folder = g_path_get_dirname(job->input ? job->input : job->file);
  if (!load(&check)) {
    file_result_set_verdict(result, VERDICT_ERROR, "");
    publish(&check);
    return;
  }
  check.options.input.preprocess.confine_to = options->input.confine ? input_folder : NULL;
  g_autoptr(TestBuild) build = check.build =
      operand_describe_build(job->file, &options->input, options->outputs[OUTPUT_TEST]);
  input_note_exports(input, result);
  g_mutex_init(&check.lock);
  prepare_tasks(&check);
  publish(&check);
  run_tasks(&check);
  send_reports(&check);
  free_tasks(&check);
  g_mutex_clear(&check.lock);
}
