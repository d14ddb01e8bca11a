// Picks the command, parses its options and runs it.
#include "config.h"

#include "base/signals.h"
#include "base/verdict.h"
#include "cli/help.h"
#include "cli/operand.h"
#include "cli/options.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

static void print_about_all(void (*format)(const Command *const *, GString *),
                            const Command *const *commands, FILE *stream) {
  g_autoptr(GString) text = g_string_new(NULL);
  format(commands, text);
  fputs(text->str, stream);
}

static int print_help(const Command *command) {
  g_autoptr(GString) text = g_string_new(NULL);
  help_format_command(command, text);
  fputs(text->str, stdout);
  return 0;
}

static int run_command(const Command *command, int argc, char **argv) {
  if (command->run_raw)
    return command->run_raw(argc, argv);
  g_autoptr(CommandLine) line = command_line_parse(command, argv + 1);
  if (!line)
    return verdict_exit_status(VERDICT_ERROR);
  if (line->help)
    return print_help(command);
  g_autoptr(JavaBuild) java = operands_compile_java(&line->invocation);
  line->invocation.input.java_build = java;
  return command->run(&line->invocation, line->settings);
}

static const Command *find_command(const Command *const *commands, const char *name) {
  while (*commands && strcmp((*commands)->name, name) != 0)
    commands++;
  return *commands;
}

static int refuse_command(const Command *const *commands, const char *word) {
  const Invocation plain = {0};
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (; *commands; commands++)
    g_ptr_array_add(names, (gpointer)(*commands)->name);
  const char *guess = diagnostics_nearest_name(word, (const char *const *)names->pdata, names->len);
  if (guess)
    return command_error(&plain, "unknown command '%s'; did you mean '%s'?", word, guess);
  if (g_str_has_suffix(word, ".tvp"))
    return command_error(&plain, "a command comes first; did you mean 'tvla3 check %s'?", word);
  return command_error(&plain, "unknown command '%s'; see 'tvla3 --help'", word);
}

static bool asks_for_help(const char *word) {
  static const char *const words[] = {"help", "--help", "-h", NULL};
  return g_strv_contains(words, word);
}

static bool print_information(const Command *const *commands, const char *request) {
  if (asks_for_help(request))
    print_about_all(help_format_overview, commands, stdout);
  else if (strcmp(request, "--help=roff") == 0) // the build makes the man page from this
    print_about_all(help_format_manual, commands, stdout);
  else if (strcmp(request, "--version") == 0)
    puts(PACKAGE_STRING);
  else
    return false;
  return true;
}

static int dispatch(const Command *const *commands, int argc, char **argv) {
  g_autofree char *program = g_path_get_basename(argv[0]);
  if (strcmp(program, "tvla") == 0)
    return run_command(&command_tvla, argc, argv);
  if (argc < 2) {
    print_about_all(help_format_overview, commands, stderr);
    return verdict_exit_status(VERDICT_ERROR);
  }
  if (argc == 2 && print_information(commands, argv[1]))
    return 0;
  bool wants_help = asks_for_help(argv[1]);
  const char *name = argv[wants_help ? 2 : 1];
  const Command *command = find_command(commands, name);
  if (!command)
    return refuse_command(commands, name);
  return wants_help ? print_help(command) : run_command(command, argc - 1, argv + 1);
}

int main(int argc, char **argv) {
  const Command *const commands[] = {
      &command_check, &command_test, &command_adapt, &command_expand, &command_draw,
      &command_tvla,  NULL};

  // A file that outgrows its quota is then a failed write, which is reported and cleaned up.
  signal(SIGXFSZ, SIG_IGN);
  signals_catch();
  const int status = command_flush(dispatch(commands, argc, argv));
  signals_finish();
  return status;
}
