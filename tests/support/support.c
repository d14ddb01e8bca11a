#include "support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// make check sets both variables; the defaults suit a test started by hand in build/.
static char *path_below(const char *variable, const char *fallback, const char *relative) {
  const char *folder = g_getenv(variable);
  g_autofree char *path = g_build_filename(folder ? folder : fallback, relative, NULL);
  return g_canonicalize_filename(path, NULL);
}

size_t test_setting(const char *variable, size_t otherwise) {
  const char *text = g_getenv(variable);
  return text ? g_ascii_strtoull(text, NULL, 10) : otherwise;
}

size_t test_rounds(size_t usual) {
  return usual * test_setting("TVLA3_TEST_ROUNDS", 1);
}

size_t test_stride(void) {
  return MAX(test_setting("TVLA3_TEST_STRIDE", 1), 1);
}

void keep_sample(GPtrArray *files) {
  for (guint i = files->len; i-- > 0;)
    if (i % test_stride() != 0)
      g_ptr_array_remove_index(files, i);
}

char *source_path(const char *relative) {
  return path_below("TVLA3_SOURCE_DIR", "..", relative);
}

static char *scratch_folder;
static pid_t scratch_owner; // a forked child must leave the folder alone

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk) {
  return remove(path);
}

static void remove_scratch_folder(void) {
  if (getpid() == scratch_owner)
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  g_free(scratch_folder);
}

char *scratch_path(const char *name) {
  if (!scratch_folder) {
    scratch_folder = g_dir_make_tmp("tvla3-test-XXXXXX", NULL);
    assert_non_null(scratch_folder);
    scratch_owner = getpid();
    atexit(remove_scratch_folder);
  }
  return g_build_filename(scratch_folder, name, NULL);
}

char *scratch_file(const char *name, const char *text) {
  char *path = scratch_path(name);
  g_autofree char *folder = g_path_get_dirname(path);
  assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
  assert_true(g_file_set_contents(path, text, -1, NULL));
  return path;
}

char *build_path(const char *relative) {
  return path_below("TVLA3_BUILD_DIR", ".", relative);
}

static CommandResult *spawn(const char *folder, char **command, char **environment) {
  CommandResult *outcome = g_new0(CommandResult, 1);
  int ending = 0;
  g_autoptr(GError) error = NULL;
  if (g_spawn_sync(folder, command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &outcome->out,
                   &outcome->err, &ending, &error))
    outcome->status = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
  else
    *outcome = (CommandResult){.status = 127, .out = g_strdup(""), .err = g_strdup(error->message)};
  return outcome;
}

CommandResult *spawn_tvla3(const char *folder, const char *const *arguments) {
  g_autoptr(GPtrArray) command = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(command, build_path("tvla3"));
  for (; *arguments; arguments++)
    g_ptr_array_add(command, g_strdup(*arguments));
  g_ptr_array_add(command, NULL);
  return spawn(folder, (char **)command->pdata, NULL);
}

void assert_sound(const CommandResult *outcome) {
  assert_lacks(outcome->err, "Sanitizer");
  assert_lacks(outcome->err, ": runtime error: ");
  assert_lacks(outcome->err, "-CRITICAL **");
}

CommandResult *run_tvla3_argv(const char *const *arguments) {
  g_autofree char *top = source_path(".");
  CommandResult *outcome = spawn_tvla3(top, arguments);
  assert_sound(outcome);
  return outcome;
}

CommandResult *run_program_script(const char *script) {
  g_autofree char *build = build_path(".");
  g_autofree char *top = source_path(".");
  g_autofree char *path = g_strconcat(build, ":", g_getenv("PATH"), NULL);
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PATH", path, TRUE);
  environment = g_environ_setenv(environment, "TOP", top, TRUE);
  g_autofree char *folder = scratch_path(".");
  const char *command[] = {"bash", "-c", script, NULL};
  return spawn(folder, (char **)command, environment);
}

CommandResult *run_shell(const char *script) {
  CommandResult *outcome = run_program_script(script);
  assert_sound(outcome);
  return outcome;
}

CommandResult *run_tvla3(const char *argument, ...) {
  g_autoptr(GPtrArray) arguments = g_ptr_array_new();
  va_list rest;
  va_start(rest, argument);
  for (; argument; argument = va_arg(rest, const char *))
    g_ptr_array_add(arguments, (gpointer)argument);
  va_end(rest);
  g_ptr_array_add(arguments, NULL);
  return run_tvla3_argv((const char *const *)arguments->pdata);
}

void command_result_free(CommandResult *outcome) {
  g_free(outcome->out);
  g_free(outcome->err);
  g_free(outcome);
}

void assert_status(const CommandResult *outcome, int status) {
  if (outcome->status == status)
    return;
  fprintf(stderr, "%s%s", outcome->out, outcome->err);
  fail_msg("exit status %d, expected %d", outcome->status, status);
}

void assert_contains(const char *text, const char *part) {
  if (strstr(text, part))
    return;
  fprintf(stderr, "%s\n", text);
  fail_msg("the text above lacks \"%s\"", part);
}

void assert_lacks(const char *text, const char *part) {
  if (!strstr(text, part))
    return;
  fprintf(stderr, "%s\n", text);
  fail_msg("the text above contains \"%s\"", part);
}
