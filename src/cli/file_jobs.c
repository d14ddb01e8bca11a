#include "cli/file_jobs.h"

#include "base/files_read.h"
#include "base/signals.h"
#include "cli/input.h"

#include <signal.h>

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
    diagnostics_error(diagnostics, (Location){0}, "the check of '%s' broke off: %s", result->file,
                      ending->failure);
    if (input_is_c(result->file) && g_str_equal(ending->failure, g_strsignal(SIGSEGV)))
      diagnostics_note(diagnostics, (Location){0},
                       "clang runs out of stack on code that is nested "
                       "thousands deep, such as a very long sum; if there is one, split it");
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
}
