// What every command does alike: failing, and writing its output.
#include "cli/command.h"

#include "base/files.h"
#include "base/verdict.h"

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

void command_print_diagnostics(const Invocation *invocation, const Diagnostics *diagnostics) {
  g_autoptr(GString) text = g_string_new(NULL);
  diagnostics_format(diagnostics, invocation->error_colour, text);
  fflush(stdout);
  fputs(text->str, stderr);
}

bool command_may_write(const Invocation *invocation, const char *path) {
  for (size_t i = 0; i < invocation->operand_count; i++) {
    if (files_same(path, invocation->operands[i])) {
      command_error(invocation, "writing '%s' would destroy the input", path);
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
  if (!command_may_write(invocation, path))
    return false;
  g_autoptr(GError) error = NULL;
  if (files_write(path, bytes, length, &error))
    return true;
  command_error(invocation, "%s", error->message);
  return false;
}
