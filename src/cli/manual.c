// The commands and their options, as the man page shows them.
#include "cli/help.h"

#include "cli/options.h"

static void append_escaped(GString *out, const char *text) {
  for (; *text; text++) {
    if (*text == '\\')
      g_string_append(out, "\\e");
    else if (*text == '-')
      g_string_append(out, "\\-");
    else if (*text == '\'')
      g_string_append(out, "\\(aq");
    else if (*text == '~')
      g_string_append(out, "\\(ti");
    else if (*text == '\n')
      g_string_append(out, "\n.PP\n\\&");
    else
      g_string_append_c(out, *text);
  }
}

// The markup before and after the text is taken as it is.
static void append(GString *out, const char *before, const char *text, const char *after) {
  g_string_append(out, before);
  append_escaped(out, text);
  g_string_append(out, after);
}

static void format_option(const Option *option, GString *out) {
  g_autofree char *value = option_value_name(option);
  g_string_append(out, ".TP\n");
  if (option->letter)
    g_string_append_printf(out, "\\fB\\-%c\\fR, ", option->letter);
  append(out, "\\fB\\-\\-", option->name, "\\fR");
  if (value)
    append(out, " \\fI", value, "\\fR");
  append(out, "\n\\&", option->help, "\n");
}

static void format_command(const Command *command, GString *out) {
  append(out, ".SS tvla3 ", command->name, " [OPTION]... ");
  append(out, "", command->operands, "\n");
  append(out, "\\&", command->description, "\n");
  g_autoptr(GPtrArray) options = options_of(command);
  for (size_t i = 0; i < options->len; i++)
    format_option(options->pdata[i], out);
  g_string_append(out, ".PP\nExamples:\n");
  for (const Example *example = command->examples; example && example->line; example++) {
    append(out, ".TP\n\\fB", example->line, "\\fR\n");
    append(out, "\\&", example->effect, "\n");
  }
}

void help_format_manual(const Command *const *commands, GString *out) {
  for (; *commands; commands++)
    format_command(*commands, out);
}
