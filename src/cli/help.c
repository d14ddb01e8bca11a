// The text of --help.
#include "cli/help.h"

#include "cli/options.h"
#include "report/format.h"

enum { LINE_WIDTH = 80, HELP_COLUMN = 26 };

static void format_option(const Option *option, GString *out) {
  g_autofree char *value = option_value_name(option);
  if (option->letter)
    g_string_append_printf(out, "  -%c, --%s", option->letter, option->name);
  else
    g_string_append_printf(out, "      --%s", option->name);
  if (value)
    g_string_append_printf(out, " %s", value);
  wrap_text(out, option->help, HELP_COLUMN, LINE_WIDTH);
}

void help_format_command(const Command *command, GString *out) {
  g_string_append_printf(out, "Usage: tvla3 %s [OPTION]... %s\n", command->name, command->operands);
  g_auto(GStrv) paragraphs = g_strsplit(command->description, "\n", -1);
  for (char **paragraph = paragraphs; *paragraph; paragraph++) {
    g_string_append_c(out, '\n');
    wrap_text(out, *paragraph, 0, LINE_WIDTH);
  }

  g_autoptr(GPtrArray) options = options_of(command);
  g_string_append(out, "\nOptions:\n");
  for (size_t i = 0; i < options->len; i++)
    format_option(options->pdata[i], out);

  g_string_append(out, "\nExamples:\n");
  for (const Example *example = command->examples; example && example->line; example++) {
    g_string_append_printf(out, "  %s\n", example->line);
    wrap_text(out, example->effect, 6, LINE_WIDTH);
  }
}

void help_format_overview(const Command *const *commands, GString *out) {
  g_string_append(out, "Usage: tvla3 COMMAND [OPTION]... FILE...\n\n"
                       "Decides whether one linked structure can replace another, by three-valued\n"
                       "shape analysis. Also runs analyses that were written for TVLA.\n\n"
                       "Commands:\n");
  for (; *commands; commands++) {
    g_string_append_printf(out, "  %s", (*commands)->name);
    wrap_text(out, (*commands)->summary, 11, LINE_WIDTH);
  }
  g_string_append(out,
                  "\nExit status:\n"
                  "  0        proved, or passed\n"
                  "  1        refuted, or alarm\n"
                  "  2        error: bad input or usage\n"
                  "  3        unknown\n\n"
                  "Start with 'tvla3 check examples/dll_sll.tvp'. 'tvla3 COMMAND --help' lists a\n"
                  "command's options and examples; 'tvla3 --version' shows the version.\n");
}
