// Loads a file, hands each claim to its checker, side by side, and gathers their reports in order.
#include "cli/check_file.h"

#include "base/files.h"
#include "base/json.h"
#include "cli/replay_hint.h"
#include "cli/submission.h"

#include <stdatomic.h>
#include <string.h>

typedef struct ClaimTask {
  const Claim *claim; // NULL for a classic analysis
  Report report;
  Verdict verdict;
} ClaimTask;

typedef struct Work {
  const CheckJob *job;
  CheckOptions options;
  Input *input;
  ClaimTask *tasks;
  size_t task_count;
  atomic_size_t next_task;
  GPtrArray *reports_data; // of the tasks that have been gathered
} Work;

static Verdict run_checker(const Work *work, const Claim *claim, Report *report) {
  if (!claim)
    return check_classic(&work->options, work->input->text, work->job->input, report);
  switch (claim->kind) {
  case CLAIM_SUBTYPE:
    return check_subtype(&work->options, work->input->program, claim, report);
  case CLAIM_PRESERVE:
    return check_preserve(&work->options, work->input->program, claim, report);
  case CLAIM_REFACTORING:
    return check_refactoring(&work->options, work->input->program, claim, report);
  }
  g_assert_not_reached();
}

static gpointer take_tasks(gpointer data) {
  Work *work = data;
  for (size_t i; (i = atomic_fetch_add(&work->next_task, 1)) < work->task_count;) {
    ClaimTask *task = &work->tasks[i];
    task->verdict = run_checker(work, task->claim, &task->report);
    if (diagnostics_error_count(task->report.diagnostics) > 0)
      task->verdict = VERDICT_ERROR;
  }
  return NULL;
}

// The cores are split among the claims, and each checker may use its share.
static void run_tasks(Work *work) {
  size_t workers = MIN(work->options.threads, work->task_count);
  work->options.threads /= workers;
  work->options.progress &= workers == 1;
  g_autoptr(GPtrArray) threads = g_ptr_array_new();
  for (size_t i = 1; i < workers; i++) {
    GThread *thread = g_thread_try_new("claims", take_tasks, work, NULL);
    if (thread)
      g_ptr_array_add(threads, thread);
  }
  take_tasks(work);
  for (size_t i = 0; i < threads->len; i++)
    g_thread_join(threads->pdata[i]);
}

static void prepare_tasks(Work *work, Budget *budget) {
  const Program *program = work->input->program;
  work->task_count = program ? program->claims->len : 1;
  work->tasks = g_new0(ClaimTask, work->task_count);
  for (size_t i = 0; i < work->task_count; i++) {
    work->tasks[i].claim = program ? program->claims->pdata[i] : NULL;
    work->tasks[i].report = (Report){.sources = work->input->sources,
                                     .diagnostics = diagnostics_new(),
                                     .budget = budget,
                                     .text = g_string_new(NULL),
                                     .summary = g_string_new(NULL),
                                     .json = g_string_new(NULL)};
    json_begin_object(work->tasks[i].report.json, NULL);
    if (work->options.dot || work->options.html)
      work->tasks[i].report.report_data = report_data_new(work->options.html != NULL);
  }
}

static void gather(Work *work, ClaimTask *task, FileResult *result) {
  Report *report = &task->report;
  g_string_erase(report->json, 0, 1); // the opening brace
  if (task->claim) {
    replay_hints_complete(report->text, work->job->reference, &work->options.preprocess,
                          task->claim->kind);
    report_data_add_claim(report->report_data, task->claim);
  }
  ClaimResult claim = {
      .kind = g_strdup(task->claim ? claim_kind_name(task->claim->kind) : "classic"),
      .name = g_strdup(task->claim ? task->claim->name : work->job->file),
      .verdict = task->verdict,
      .summary = g_string_free(report->summary, FALSE),
      .text = g_string_free(report->text, FALSE),
      .fields = g_string_free(report->json, FALSE),
  };
  if (report->report_data) {
    report_data_conclude(report->report_data, work->input->source, claim.name, claim.verdict,
                         claim.text);
    g_ptr_array_add(work->reports_data, report->report_data);
  }
  file_result_add_claim(result, claim);
  diagnostics_append(work->input->diagnostics, report->diagnostics);
  diagnostics_free(report->diagnostics);
}

static void write_reports_data(const Work *work, const char *path,
                               void (*format)(const GPtrArray *, GString *)) {
  if (!path)
    return;
  g_autoptr(GString) text = g_string_new(NULL);
  format(work->reports_data, text);
  g_autoptr(GError) error = NULL;
  if (!files_write(strcmp(path, "-") == 0 ? "/dev/stdout" : path, text->str, text->len, &error))
    diagnostics_error(work->input->diagnostics, (Location){0}, "%s", error->message);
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

static bool load_program(const Work *work) {
  const CheckJob *job = work->job;
  PreprocessOptions options = work->options.preprocess;
  if (job->reference)
    return submission_read(work->input, job->file, job->reference, &options);
  g_autofree char *folder = g_path_get_dirname(job->file);
  options.confine_to = job->confine ? folder : NULL;
  return input_read(work->input, job->file, &options);
}

static bool load(const Work *work) {
  const CheckJob *job = work->job;
  if (job->confine && (!submission_stays_home(work->input, job->file) ||
                       (job->input && !submission_stays_home(work->input, job->input))))
    return false;
  return load_program(work) && (!work->input->program || check_paired_input(job, work->input));
}

FileResult *check_file(const CheckJob *job, const CheckOptions *options) {
  g_autoptr(Budget) budget = budget_new(job->seconds, job->bytes);
  g_autoptr(Input) input = input_new();
  FileResult *result = file_result_new(job->file, job->input);
  g_autoptr(GPtrArray) reports_data =
      g_ptr_array_new_with_free_func((GDestroyNotify)report_data_free);
  Work work = {.job = job, .options = *options, .input = input, .reports_data = reports_data};
  // The one file of the user's that a checker reads itself is the .tvs file.
  g_autofree char *input_folder = g_path_get_dirname(job->input ? job->input : job->file);
  if (load(&work)) {
    work.options.preprocess.confine_to = job->confine ? input_folder : NULL;
    prepare_tasks(&work, budget);
    run_tasks(&work);
    for (size_t i = 0; i < work.task_count; i++)
      gather(&work, &work.tasks[i], result);
    g_free(work.tasks);
    write_reports_data(&work, options->dot, reports_data_format_dot);
    write_reports_data(&work, options->html, reports_data_format_html);
  } else {
    file_result_note(result, VERDICT_ERROR, "");
  }
  file_result_set_diagnostics(result, input->diagnostics);
  return result;
}
