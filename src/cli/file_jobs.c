#include "cli/file_jobs.h"

#include "base/files_read.h"
#include "base/signals.h"
#include "cli/operand.h"

#include <signal.h>
#include <stdio.h>

void file_job_publish(TaskChannel *channel, const FileResult *result) {
  g_autoptr(GString) bytes = file_result_pack(result);
  task_send(channel, MESSAGE_RESULT, bytes);
}

void file_jobs_plan_reads(const Invocation *invocation, const char *const *paths) {
  g_autoptr(Watchdog) watchdog = NULL;
  for (; *paths; paths++) {
    // A pipe that is read now may never end.
    if (!watchdog && (g_str_equal(*paths, "-") || !g_file_test(*paths, G_FILE_TEST_IS_REGULAR)))
      watchdog = watchdog_new(invocation);
    files_plan_read(*paths);
  }
}

static size_t count_workers(const FileJobs *jobs) {
  return MIN(jobs->invocation->threads, jobs->results->len);
}

static void run(void *context, size_t job, TaskChannel *channel) {
  const FileJobs *jobs = context;
  jobs->run(jobs->context, job, jobs->invocation->threads / count_workers(jobs), channel);
}

static void receive(void *context, size_t job, int kind, const GString *bytes) {
  const FileJobs *jobs = context;
  if (kind != MESSAGE_RESULT) {
    jobs->receive(jobs->context, job, kind, bytes);
    return;
  }
  file_result_free(jobs->results->pdata[job]);
  jobs->results->pdata[job] = file_result_unpack(bytes);
}

static void describe_failure(const Invocation *invocation, const char *file,
                             const TaskEnding *ending, bool was_loaded, Diagnostics *diagnostics) {
  diagnostics_error(diagnostics, (Location){0}, "the check of '%s' broke off: %s", file,
                    ending->failure);
  if (!was_loaded && ending->signal == SIGSEGV && operand_is_c(file, &invocation->input))
    diagnostics_note(diagnostics, (Location){0},
                     "clang runs out of stack on code that is nested thousands deep, such as a "
                     "very long sum; if there is one, split it");
}

// After a crash the decided claims are still shown, but the file's verdict is error.
static void finish(void *context, size_t job, const TaskEnding *ending) {
  const FileJobs *jobs = context;
  FileResult *result = jobs->results->pdata[job];
  if (ending->exhaustion != EXHAUSTED_NOTHING) {
    g_autofree char *why =
        g_strconcat("stopped by ", exhaustion_describe(ending->exhaustion), NULL);
    file_result_cut_short(result, why);
  } else if (ending->failure) {
    file_result_cut_short(result, "the check broke off");
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    describe_failure(jobs->invocation, result->file, ending, result->claims->len > 0, diagnostics);
    file_result_set_diagnostics(result, diagnostics);
  }
  jobs->finish(jobs->context, job, ending);
}

void file_jobs_run(const FileJobs *jobs) {
  signals_defer_termination(true);
  isolation_run(&(Isolation){.task_count = jobs->results->len,
                             .workers = count_workers(jobs),
                             .limits = hard_limits_of(jobs->invocation),
                             .context = (void *)jobs,
                             .run = run,
                             .receive = receive,
                             .finish = finish});
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  results_note_uncompared(jobs->results, jobs->invocation->command->name, diagnostics);
  command_print_diagnostics(jobs->invocation, diagnostics);
}

// ---- A command with one operand

typedef struct LoneJob {
  const Invocation *invocation;
  CommandRun *run;
  const void *settings;
  int status;
} LoneJob;

static void run_lone_job(void *context, G_GNUC_UNUSED size_t task, TaskChannel *channel) {
  const LoneJob *job = context;
  const int status = command_flush(job->run(job->invocation, job->settings));
  g_autoptr(GString) bytes = g_string_append_c(g_string_new(NULL), (char)status);
  task_send(channel, MESSAGE_RESULT, bytes);
}

static void receive_status(void *context, G_GNUC_UNUSED size_t task, G_GNUC_UNUSED int kind,
                           const GString *bytes) {
  ((LoneJob *)context)->status = (unsigned char)bytes->str[0];
}

// A job that exits with the status of unknown was ended by its own watchdog, which has said why.
static void finish_lone_job(void *context, G_GNUC_UNUSED size_t task, const TaskEnding *ending) {
  LoneJob *job = context;
  if (ending->exhaustion != EXHAUSTED_NOTHING) {
    job->status = command_stopped(job->invocation, ending->exhaustion);
  } else if (ending->failure && ending->exit_status != verdict_exit_status(VERDICT_UNKNOWN)) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    describe_failure(job->invocation, job->invocation->operands[0], ending, false, diagnostics);
    command_print_diagnostics(job->invocation, diagnostics);
    job->status = verdict_exit_status(VERDICT_ERROR);
  }
}

int file_job_run_alone(const Invocation *invocation, CommandRun *run_command,
                       const void *settings) {
  if (!operand_is_c(invocation->operands[0], &invocation->input))
    return run_command(invocation, settings);
  LoneJob job = {invocation, run_command, settings, verdict_exit_status(VERDICT_UNKNOWN)};
  isolation_run(&(Isolation){.task_count = 1,
                             .workers = 1,
                             .context = &job,
                             .run = run_lone_job,
                             .receive = receive_status,
                             .finish = finish_lone_job});
  return job.status;
}
