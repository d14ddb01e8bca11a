#include "cli/job_outputs.h"

#include "cli/operand.h"
#include "cli/spool.h"
#include "report/test_build.h"

#include <stdio.h>

enum { MESSAGE_OUTPUT = MESSAGE_RESULT + 1 }; // plus the OutputKind

struct JobOutputs {
  const Invocation *invocation;
  size_t job_count;
  GPtrArray *paths;  // or NULL, for each job and kind
  bool *has_arrived; // likewise
  Spool *spool;
  bool has_failed; // one could not be written
  bool has_lost;   // the job of one was stopped
};

// ---- Names

// The length of the folders that all paths start with.
static size_t shared_folder_length(const GPtrArray *paths) {
  const char *first = paths->pdata[0];
  size_t length = strlen(first);
  for (size_t i = 0; i < paths->len; i++)
    while (length > 0 && (first[length - 1] != '/' || strncmp(first, paths->pdata[i], length) != 0))
      length--;
  return length;
}

static size_t stem_length(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
}

// A word for the job that no other has: "class/ann/list.tvp" among its like is "ann-list".
static char *job_label(const GPtrArray *paths, size_t index) {
  g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  size_t shared = shared_folder_length(paths);
  char *label = NULL;
  for (size_t i = 0; i <= index; i++) {
    const char *rest = (const char *)paths->pdata[i] + shared;
    const size_t length = stem_length(rest) - g_str_has_suffix(rest, "/");
    g_autofree char *word = g_strdelimit(g_strndup(rest, length), "/", '-');
    label = g_strdup(word);
    for (size_t copy = 2; g_hash_table_contains(taken, label); copy++) {
      g_free(label);
      label = g_strdup_printf("%s-%zu", word, copy);
    }
    g_hash_table_add(taken, label);
  }
  return g_strdup(label);
}

static char *output_path(const GPtrArray *job_paths, const char *path, size_t job) {
  if (!path || job_paths->len == 1)
    return g_strdup(path);
  size_t stem = stem_length(path);
  g_autofree char *label = job_label(job_paths, job);
  return g_strdup_printf("%.*s-%s%s", (int)stem, path, label, path + stem);
}

// In "--junit *.tvp" the first submission would be taken for the output.
static bool is_name_for_report(const Invocation *invocation, const char *path) {
  if (!path || !(g_str_has_suffix(path, ".tvp") || input_is_c(path) || java_is_source(path) ||
                 input_is_structures(path)))
    return true;
  command_error(invocation, "'%s' is no name for a report; is a name missing before it?", path);
  return false;
}

// Likewise in "--emit-test *.c". So a test takes the place only of an earlier one.
static bool is_place_for_test(const Invocation *invocation, const char *path) {
  if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return true;
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  const size_t length = file ? g_mapped_file_get_length(file) : 0;
  if (length == 0 || (length >= strlen(TEST_MARK) &&
                      memcmp(g_mapped_file_get_contents(file), TEST_MARK, strlen(TEST_MARK)) == 0))
    return true;
  command_error(invocation, "'%s' is not a test that tvla3 wrote, so it is not replaced", path);
  return false;
}

static bool is_usable(const JobOutputs *outputs, OutputKind kind, const char *wanted) {
  const Invocation *invocation = outputs->invocation;
  if (outputs->job_count > 1 && g_strcmp0(wanted, "-") == 0) {
    command_error(invocation, "the %s of several files cannot all go to '-'",
                  kind == OUTPUT_TEST ? "tests" : "figures");
    return false;
  }
  if (kind != OUTPUT_TEST)
    return is_name_for_report(invocation, wanted);
  for (const char *const *operand = invocation->operands; wanted && *operand; operand++)
    if (!operand_is_c(*operand, &invocation->input) &&
        !operand_is_java(*operand, &invocation->input)) {
      command_error(invocation, "--emit-test needs C or Java, which '%s' is not", *operand);
      return false;
    }
  bool is_free = is_place_for_test(invocation, wanted);
  for (size_t job = 0; is_free && job < outputs->job_count; job++)
    is_free = is_place_for_test(invocation, job_outputs_path(outputs, job, kind));
  return is_free;
}

JobOutputs *job_outputs_plan(const Invocation *invocation, const GPtrArray *job_paths,
                             const char *const wanted[OUTPUT_KIND_COUNT], const char *summary) {
  g_autoptr(JobOutputs) outputs = g_new(JobOutputs, 1);
  *outputs = (JobOutputs){invocation, job_paths->len, g_ptr_array_new_with_free_func(g_free),
                          g_new0(bool, (size_t)OUTPUT_KIND_COUNT * job_paths->len),
                          .spool = spool_new(invocation)};
  for (size_t job = 0; job < job_paths->len; job++)
    for (OutputKind kind = 0; kind < OUTPUT_KIND_COUNT; kind++)
      g_ptr_array_add(outputs->paths, output_path(job_paths, wanted[kind], job));
  for (OutputKind kind = 0; kind < OUTPUT_KIND_COUNT; kind++)
    if (!is_usable(outputs, kind, wanted[kind]))
      return NULL;
  g_ptr_array_add(outputs->paths, g_strdup(summary));
  return is_name_for_report(invocation, summary) &&
                 command_may_write(invocation, (const char *const *)outputs->paths->pdata,
                                   outputs->paths->len)
             ? g_steal_pointer(&outputs)
             : NULL;
}

void job_outputs_free(JobOutputs *outputs) {
  if (!outputs)
    return;
  spool_free(outputs->spool);
  g_ptr_array_unref(outputs->paths);
  g_free(outputs->has_arrived);
  g_free(outputs);
}

const char *job_outputs_path(const JobOutputs *outputs, size_t job, OutputKind kind) {
  return outputs->paths->pdata[job * OUTPUT_KIND_COUNT + kind];
}

// ---- Writing

void job_output_send(TaskChannel *channel, OutputKind kind, const GString *text) {
  task_send(channel, MESSAGE_OUTPUT + (int)kind, text);
}

// A new test in a folder that is an operand would be read as one of its C files.
void job_outputs_receive(JobOutputs *outputs, size_t job, int message, const GString *bytes) {
  const OutputKind kind = (OutputKind)(message - MESSAGE_OUTPUT);
  const char *path = job_outputs_path(outputs, job, kind);
  outputs->has_arrived[job * OUTPUT_KIND_COUNT + kind] = true;
  const bool may_yet_be_read =
      outputs->job_count > 1 && (kind == OUTPUT_TEST || g_file_test(path, G_FILE_TEST_IS_REGULAR));
  outputs->has_failed |= may_yet_be_read
                             ? !spool_add(outputs->spool, path, bytes)
                             : !command_write(outputs->invocation, path, bytes->str, bytes->len);
}

// A file from an earlier run may still lie there, and must not be taken for this one's.
void job_outputs_finish(JobOutputs *outputs, size_t job, const TaskEnding *ending) {
  for (OutputKind kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
    const char *path = job_outputs_path(outputs, job, kind);
    if (!path || outputs->has_arrived[job * OUTPUT_KIND_COUNT + kind])
      continue;
    if (ending->exhaustion != EXHAUSTED_NOTHING) {
      command_error(outputs->invocation, "'%s' is not written: stopped by %s", path,
                    exhaustion_describe(ending->exhaustion));
      outputs->has_lost = true;
    } else if (kind == OUTPUT_TEST &&
               (outputs->job_count == 1 || g_file_test(path, G_FILE_TEST_EXISTS))) {
      g_autoptr(Diagnostics) diagnostics = diagnostics_new();
      diagnostics_warning(diagnostics, (Location){0},
                          "'%s' is not written: there is no counterexample", path);
      command_print_diagnostics(outputs->invocation, diagnostics);
    }
  }
}

int job_outputs_close(JobOutputs *outputs, int status) {
  if (!spool_write_all(outputs->spool) || outputs->has_failed)
    return verdict_exit_status(VERDICT_ERROR);
  return status == 0 && outputs->has_lost ? verdict_exit_status(VERDICT_UNKNOWN) : status;
}
