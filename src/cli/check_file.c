// Loads a file, checks its claims side by side, and gathers their reports in order.
#include "base/files.h"
#include "cli/check.h"
#include "cli/submission.h"

#include <stdatomic.h>
#include <string.h>

typedef struct ClaimTask {
  const Claim *claim; // NULL for a classic analysis
  Report *report;
  Verdict verdict;
} ClaimTask;

typedef struct FileCheck {
  const CheckJob *job;
  CheckOptions options;
  Input *input;
  Budget *budget;
  ClaimTask *tasks;
  size_t task_count;
  atomic_size_t next_task;
  GPtrArray *figures; // ClaimFigures, by task; empty without --dot and --html
} FileCheck;

static gpointer take_tasks(gpointer data) {
  FileCheck *check = data;
  for (size_t i; (i = atomic_fetch_add(&check->next_task, 1)) < check->task_count;) {
    ClaimTask *task = &check->tasks[i];
    task->verdict = check_claim(check->job, &check->options, check->input, task->claim,
                                check->budget, task->report);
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
                                                .reference = check->job->reference,
                                                .preprocess = &options->preprocess,
                                                .trace = options->trace,
                                                .stats = options->stats});
    if (options->dot || options->html) {
      report->figures = claim_figures_new(options->html != NULL);
      g_ptr_array_add(check->figures, report->figures);
    }
    check->tasks[i] =
        (ClaimTask){program ? program->claims->pdata[i] : NULL, report, VERDICT_UNKNOWN};
  }
}

static void gather(const FileCheck *check, const ClaimTask *task, FileResult *result) {
  g_autoptr(Report) report = task->report;
  const ClaimResult claim = report_result(report, task->claim, task->verdict);
  if (task->claim)
    claim_figures_add_claim(report->figures, task->claim);
  claim_figures_conclude(report->figures, check->input->source, claim.name, claim.verdict,
                         claim.text);
  file_result_add_claim(result, claim);
  diagnostics_append(check->input->diagnostics, report->diagnostics);
}

static void write_figures(const FileCheck *check, const char *path,
                          void (*format)(const GPtrArray *, GString *)) {
  if (!path)
    return;
  g_autoptr(GString) text = g_string_new(NULL);
  format(check->figures, text);
  g_autoptr(GError) error = NULL;
  if (!files_write(strcmp(path, "-") == 0 ? "/dev/stdout" : path, text->str, text->len, &error))
    diagnostics_error(check->input->diagnostics, (Location){0}, "%s", error->message);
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

static bool load_program(const FileCheck *check) {
  const CheckJob *job = check->job;
  PreprocessOptions options = check->options.preprocess;
  if (job->reference && (input_is_c(job->reference) || input_is_c(job->file)))
    return submission_read_c(check->input, job->file, job->reference,
                             &(COptions){options.defines, options.search_path,
                                         check->options.standard, check->options.methods});
  g_autofree char *folder = g_path_get_dirname(job->file);
  options.confine_to = job->confine && !job->reference ? folder : NULL;
  return (job->reference ? submission_read(check->input, job->file, job->reference, &options)
                         : input_read(check->input, job->file, &options)) &&
         input_keep_methods(check->input, check->options.methods);
}

static bool load(const FileCheck *check) {
  const CheckJob *job = check->job;
  if (job->confine && (!submission_stays_home(check->input, job->file) ||
                       (job->input && !submission_stays_home(check->input, job->input))))
    return false;
  return load_program(check) && (!check->input->program || check_paired_input(job, check->input));
}

FileResult *check_file(const CheckJob *job, const CheckOptions *options) {
  g_autoptr(Budget) budget = budget_new(job->seconds, job->bytes);
  g_autoptr(Input) input = input_new();
  FileResult *result = file_result_new(job->file, job->input);
  g_autoptr(GPtrArray) figures = g_ptr_array_new_with_free_func((GDestroyNotify)claim_figures_free);
  FileCheck check = {
      .job = job, .options = *options, .input = input, .budget = budget, .figures = figures};
  // The one file of the user's that is read after loading is the .tvs file.
  g_autofree char *input_folder = g_path_get_dirname(job->input ? job->input : job->file);
  if (load(&check)) {
    check.options.preprocess.confine_to = job->confine ? input_folder : NULL;
    prepare_tasks(&check);
    run_tasks(&check);
    for (size_t i = 0; i < check.task_count; i++)
      gather(&check, &check.tasks[i], result);
    g_free(check.tasks);
    write_figures(&check, options->dot, claim_figures_format_dot);
    write_figures(&check, options->html, claim_figures_format_html);
  } else {
    file_result_set_verdict(result, VERDICT_ERROR, "");
  }
  file_result_set_diagnostics(result, input->diagnostics);
  return result;
}
