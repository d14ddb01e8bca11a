// What every command does alike: failing, and writing its output.
#include "cli/command.h"

#include "base/files.h"
#include "base/verdict.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

int command_error(const Invocation *invocation, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  diagnostics_error(diagnostics, (Location){0}, "%s", text);
  command_print_diagnostics(invocation, diagnostics);
  return verdict_exit_status(VERDICT_ERROR);
}

int command_stopped(const Invocation *invocation, Exhaustion exhaustion) {
  command_error(invocation, "stopped by %s", exhaustion_describe(exhaustion));
  return verdict_exit_status(VERDICT_UNKNOWN);
}

int command_flush(int status) {
  errno = 0;
  if (fflush(stdout) == 0 && !ferror(stdout))
    return status;
  return command_error(&(Invocation){0}, "cannot write to standard output%s%s", errno ? ": " : "",
                       errno ? g_strerror(errno) : "");
}

void command_print_diagnostics(const Invocation *invocation, const Diagnostics *diagnostics) {
  g_autoptr(GString) text = g_string_new(NULL);
  diagnostics_format(diagnostics, invocation->error_colour, text);
  fflush(stdout);
  fputs(text->str, stderr);
}

bool command_may_write(const Invocation *invocation, const char *const *paths, size_t count) {
  g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < count; i++) {
    if (!paths[i])
      continue;
    bool is_file = strcmp(paths[i], "-") != 0;
    g_autoptr(GError) error = NULL;
    if (is_file && !files_can_write(paths[i], &error)) {
      command_error(invocation, "%s", error->message);
      return false;
    }
    char *destination = is_file ? files_destination(paths[i]) : g_strdup(paths[i]);
    if (destination && !g_hash_table_add(taken, destination)) {
      command_error(invocation, "two outputs cannot both go to '%s'", paths[i]);
      return false;
    }
  }
  return true;
}

bool command_write(const Invocation *invocation, const char *path, const char *bytes,
                   size_t length) {
  if (strcmp(path, "-") == 0) {
    fwrite(bytes, 1, length, stdout);
    return true;
  }
  g_autoptr(GError) error = NULL;
  if (files_write(path, bytes, length, &error))
    return true;
  command_error(invocation, "%s", error->message);
  return false;
}

// Flushes after each part, so that the two streams stay in order when they go to one file.
void command_print_result(const Invocation *invocation, const FileResult *result, bool with_title) {
  g_autoptr(GString) text = g_string_new(NULL);
  bool titled = with_title && !invocation->json;
  if (titled) {
    g_autofree char *title = file_result_title(result);
    terminal_append(text, title, STYLE_BOLD, invocation->colour);
    printf("== %s\n", text->str);
    fflush(stdout);
    g_string_truncate(text, 0);
  }
  fputs(invocation->error_colour ? result->coloured_diagnostics : result->diagnostics, stderr);
  if (invocation->json)
    file_result_format_json(result, text);
  else
    file_result_format_text(result, invocation->colour, text);
  printf("%s%s", text->str, titled ? "\n" : "");
  fflush(stdout);
}
