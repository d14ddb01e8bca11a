// The one parser of options. It accepts --name VALUE, --name=VALUE, -x VALUE and -xVALUE, anywhere
// among the operands, and "--" before operands that start with a dash.
#include "cli/options.h"

#include "base/each.h"
#include "base/terminal.h"
#include "report/format.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static const char *const colour_choices[] = {"auto", "always", "never", NULL};

// Their offsets are into the CommandLine. A group of 0 means every command.
static const struct {
  SharedOptions group;
  Option option;
} shared_options[] = {
    {SHARED_INPUT,
     {OPTION("reference", OPTION_PATH, CommandLine, invocation.input.reference), "FILE",
      "the C file, Java file or class that each operand is to replace; or the paired file with the "
      "claims and the reference classes, whatever each operand says; implies --confine"}},
    {SHARED_PREPROCESS,
     {OPTION("define", OPTION_LIST, CommandLine, invocation.input.preprocess.defines),
      "NAME[=VALUE]", "define a macro", .letter = 'D'}},
    {SHARED_PREPROCESS,
     {OPTION("include-dir", OPTION_LIST, CommandLine, invocation.input.preprocess.search_path),
      "DIR", "look for included files, or for Java's packages, in DIR too", .letter = 'I'}},
    {SHARED_INPUT,
     {OPTION("with", OPTION_LIST, CommandLine, invocation.input.c.with), "FILE.c",
      "link one more C file with each side, such as an allocator"}},
    {SHARED_INPUT,
     {OPTION("std", OPTION_TEXT, CommandLine, invocation.input.c.standard), "STANDARD",
      "read C as the compiler's -std does (default: gnu17)"}},
    {SHARED_INPUT,
     {OPTION("method", OPTION_LIST, CommandLine, invocation.input.methods), "NAME",
      "let the client call only the operations that are named so"}},
    {SHARED_INPUT,
     {OPTION("role", OPTION_LIST, CommandLine, invocation.input.c.roles), "NAME=ROLE",
      "correct what is inferred of a C interface, as in list=struct, clear=destructor, "
      "pop.out=nullable or find.return=compared"}},
    {SHARED_INPUT,
     {OPTION("malloc-fails", OPTION_FLAG, CommandLine, invocation.input.c.malloc_fails), NULL,
      "let the allocations of C fail too"}},
    {SHARED_INPUT,
     {OPTION("class-path", OPTION_TEXT, CommandLine, invocation.input.java.class_path), "PATH",
      "find Java classes in these jars and folders too, with colons between them"}},
    {SHARED_INPUT,
     {OPTION("nulls", OPTION_FLAG, CommandLine, invocation.input.java.nulls), NULL,
      "let a client in Java pass null elements too"}},
    {SHARED_INPUT,
     {OPTION("confine", OPTION_FLAG, CommandLine, invocation.input.confine), NULL,
      "let a file include only from its own folder and the libraries"}},
    {SHARED_LIMITS,
     {OPTION("timeout", OPTION_NUMBER, CommandLine, invocation.timeout), "SECONDS",
      "give up on a file after this long, with the verdict unknown; 0 means never"}},
    {SHARED_LIMITS,
     {OPTION("memory", OPTION_BYTES, CommandLine, invocation.memory), "SIZE",
      "give up on a file that needs more memory, such as 500M or 2G (default: three quarters of "
      "the machine's)"}},
    {SHARED_JOBS,
     {OPTION("jobs", OPTION_COUNT, CommandLine, invocation.threads), "N",
      "use N cores (default: all); the output does not depend on N", .letter = 'j', .minimum = 1,
      .maximum = 1024}},
    {SHARED_JSON,
     {OPTION("json", OPTION_FLAG, CommandLine, invocation.json), NULL,
      "print one line of JSON for each file"}},
    {0,
     {OPTION("color", OPTION_CHOICE, CommandLine, invocation.colour_choice), NULL,
      "when to use colour; auto means on a terminal, unless NO_COLOR is set",
      .choices = colour_choices}},
    {0, {OPTION("help", OPTION_FLAG, CommandLine, help), NULL, "show this help", .letter = 'h'}},
};

static bool has_own_option(const Command *command, const char *name) {
  for (const Option *option = command->options; option && option->name; option++)
    if (g_str_equal(option->name, name))
      return true;
  return false;
}

GPtrArray *options_of(const Command *command) {
  GPtrArray *options = g_ptr_array_new();
  for (const Option *option = command->options; option && option->name; option++)
    g_ptr_array_add(options, (gpointer)option);
  for (size_t i = 0; i < G_N_ELEMENTS(shared_options) && !command->run_raw; i++)
    if ((shared_options[i].group & command->shared) == shared_options[i].group &&
        !has_own_option(command, shared_options[i].option.name))
      g_ptr_array_add(options, (gpointer)&shared_options[i].option);
  return options;
}

char *option_value_name(const Option *option) {
  if (option->kind == OPTION_CHOICE)
    return g_strjoinv("|", (char **)option->choices);
  return option->kind == OPTION_FLAG ? NULL : g_strdup(option->value);
}

static void *field_of(CommandLine *line, const Option *option) {
  for (size_t i = 0; i < G_N_ELEMENTS(shared_options); i++)
    if (option == &shared_options[i].option)
      return (char *)line + option->offset;
  return (char *)line->settings + option->offset;
}

static void append_to_list(CommandLine *line, const char *const **field, const char *value) {
  GPtrArray *list = g_hash_table_lookup(line->lists, field);
  if (!list) {
    list = g_ptr_array_new();
    g_ptr_array_add(list, NULL);
    g_hash_table_insert(line->lists, field, list);
  }
  g_ptr_array_insert(list, (gint)list->len - 1, (gpointer)value);
  *field = (const char *const *)list->pdata;
}

static bool in_range(const Option *option, double value) {
  return isfinite(value) && value >= option->minimum &&
         (option->maximum == 0 || value <= option->maximum);
}

static bool parse_count(const Option *option, const char *text, size_t *count) {
  guint64 value = 0;
  bool valid = g_ascii_string_to_unsigned(text, 10, 0, SIZE_MAX, &value, NULL);
  *count = value;
  return valid && in_range(option, (double)value);
}

static bool parse_number(const Option *option, const char *text, double *number) {
  char *end = NULL;
  *number = g_ascii_strtod(text, &end);
  return end != text && *end == '\0' && in_range(option, *number);
}

// A bare number counts mebibytes.
static bool parse_bytes(const char *text, size_t *bytes) {
  static const char units[] = "KMGT";
  char *unit = NULL;
  double value = g_ascii_strtod(text, &unit);
  const char *power = strchr(units, *unit ? g_ascii_toupper(*unit) : 'M');
  const char *rest = *unit ? unit + 1 : unit;
  if (!power || (*rest && g_ascii_strcasecmp(rest, "B") && g_ascii_strcasecmp(rest, "iB")))
    return false;
  value *= pow(1024, (double)(power - units + 1));
  bool valid = value >= 1 && value < (double)(SIZE_MAX / 4);
  *bytes = valid ? (size_t)value : 0;
  return valid;
}

static bool store(CommandLine *line, const Option *option, const char *value) {
  void *field = field_of(line, option);
  switch (option->kind) {
  case OPTION_FLAG:
    *(bool *)field = true;
    return true;
  case OPTION_COUNT:
    return parse_count(option, value, field);
  case OPTION_NUMBER:
    return parse_number(option, value, field);
  case OPTION_BYTES:
    return parse_bytes(value, field);
  case OPTION_TEXT:
  case OPTION_PATH:
  case OPTION_CHOICE:
    *(const char **)field = value;
    return option->choices ? g_strv_contains(option->choices, value)
                           : *value || option->kind == OPTION_TEXT;
  case OPTION_LIST:
    append_to_list(line, field, value);
    return *value;
  }
  g_assert_not_reached();
}

static char *describe_expected(const Option *option) {
  const char *number = option->kind == OPTION_COUNT ? "a whole number" : "a number";
  if (option->kind == OPTION_BYTES)
    return g_strdup("a size such as 500M or 2G");
  if (option->kind != OPTION_COUNT && option->kind != OPTION_NUMBER)
    return option_value_name(option);
  if (option->maximum == 0)
    return g_strdup_printf("%s, at least %.15g", number, option->minimum);
  return g_strdup_printf("%s from %.15g to %.15g", number, option->minimum, option->maximum);
}

static void report_unknown(const CommandLine *line, const GPtrArray *options, const char *word) {
  g_autofree const char **names = g_new(const char *, options->len);
  const char *name = word + strspn(word, "-");
  const char *guess = NULL;
  for (size_t i = 0; i < options->len; i++) {
    names[i] = ((const Option *)options->pdata[i])->name;
    if (!guess && strlen(name) > 1 && g_str_has_prefix(names[i], name))
      guess = names[i];
  }
  if (!guess)
    guess = diagnostics_nearest_name(name, names, options->len);
  const Invocation *invocation = &line->invocation;
  if (guess)
    command_error(invocation, "unknown option '%s'; did you mean '--%s'?", word, guess);
  else
    command_error(invocation, "unknown option '%s'; see 'tvla3 %s --help'", word,
                  invocation->command->name);
}

// Finds the option that an argument names, and the value that is attached to it, if any.
static const Option *find_option(const CommandLine *line, const GPtrArray *options,
                                 const char *argument, const char **value) {
  bool is_long = argument[1] == '-';
  g_autofree char *word = g_strndup(argument, strcspn(argument, "="));
  const Option *found = NULL;
  FOR_EACH (const Option, option, options) {
    if (!is_long && strcmp(word + 1, option->name) == 0 && word[2]) {
      found = NULL; // "-json" is a slip for "--json", not "-j son"
      break;
    }
    if (is_long ? strcmp(word + 2, option->name) == 0 : option->letter == argument[1])
      found = option;
  }
  if (!found)
    report_unknown(line, options, word);
  else if (is_long)
    *value = argument[strlen(word)] ? argument + strlen(word) + 1 : NULL;
  else
    *value = argument[2] ? argument + 2 : NULL;
  return found;
}

// Reads the option at *next, and moves *next to the last argument that it used.
static const Option *read_option(CommandLine *line, const GPtrArray *options, char *const **next) {
  const char *value = NULL;
  const Option *option = find_option(line, options, **next, &value);
  if (!option)
    return NULL;
  bool is_flag = option->kind == OPTION_FLAG;
  const char *following = (*next)[1];
  if (!is_flag && !value && following && !g_str_has_prefix(following, "--"))
    value = *++*next;
  if (is_flag == !value && store(line, option, value))
    return option;

  g_autofree char *expected = describe_expected(option);
  if (is_flag)
    command_error(&line->invocation, "--%s takes no value", option->name);
  else if (value)
    command_error(&line->invocation, "--%s takes %s, not '%s'", option->name, expected, value);
  else
    command_error(&line->invocation, "--%s needs a value: %s", option->name, expected);
  return NULL;
}

static void choose_colour(Invocation *invocation) {
  bool automatic = strcmp(invocation->colour_choice, "auto") == 0;
  bool always = strcmp(invocation->colour_choice, "always") == 0;
  invocation->colour = automatic ? terminal_wants_colour(STDOUT_FILENO) : always;
  invocation->error_colour = automatic ? terminal_wants_colour(STDERR_FILENO) : always;
}

static bool is_complete(const Invocation *invocation, const GPtrArray *options, GPtrArray *given) {
  const Command *command = invocation->command;
  bool too_few = invocation->operand_count < command->minimum_operands;
  if (too_few || invocation->operand_count > command->maximum_operands) {
    command_error(invocation, "too %s arguments; usage: tvla3 %s [OPTION]... %s",
                  too_few ? "few" : "many", command->name, command->operands);
    return false;
  }
  FOR_EACH (const Option, option, options) {
    if (option->required && !g_ptr_array_find(given, option, NULL)) {
      command_error(invocation, "'tvla3 %s' needs --%s %s", command->name, option->name,
                    option->value);
      return false;
    }
  }
  return true;
}

static void append_word(const Option *option, const char *value, GString *out) {
  if (option->letter)
    g_string_append_printf(out, " -%c%s", option->letter, option->letter == 'D' ? "" : " ");
  else
    g_string_append_printf(out, " --%s%s", option->name, value ? " " : "");
  if (value)
    shell_word_format(value, out);
}

// A command that repeats a run has to read its operand in the same way.
static char *spell_input_options(CommandLine *line) {
  GString *words = g_string_new(NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(shared_options); i++) {
    const Option *option = &shared_options[i].option;
    const void *field = field_of(line, option);
    if (!(shared_options[i].group & (SHARED_PREPROCESS | SHARED_INPUT)))
      continue;
    if (option->kind == OPTION_LIST) {
      for (const char *const *value = *(const char *const *const *)field; value && *value; value++)
        append_word(option, *value, words);
    } else if (option->kind == OPTION_FLAG ? *(const bool *)field : *(char *const *)field != NULL) {
      append_word(option, option->kind == OPTION_FLAG ? NULL : *(char *const *)field, words);
    }
  }
  return g_string_free(words, FALSE);
}

static CommandLine *command_line_new(const Command *command) {
  CommandLine *line = g_new0(CommandLine, 1);
  line->invocation = (Invocation){
      .command = command, .threads = g_get_num_processors(), .colour_choice = colour_choices[0]};
  choose_colour(&line->invocation);
  line->settings = g_malloc0(command->settings_size);
  if (command->defaults)
    memcpy(line->settings, command->defaults, command->settings_size);
  line->lists = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  return line;
}

CommandLine *command_line_parse(const Command *command, char *const *arguments) {
  g_autoptr(CommandLine) line = command_line_new(command);
  Invocation *invocation = &line->invocation;
  g_autoptr(GPtrArray) options = options_of(command);
  g_autoptr(GPtrArray) given = g_ptr_array_new();
  bool only_operands = false;
  for (char *const *next = arguments; *next && !line->help; next++) {
    if (only_operands || (*next)[0] != '-' || (*next)[1] == '\0') {
      append_to_list(line, &invocation->operands, *next);
      invocation->operand_count++;
    } else if (strcmp(*next, "--") == 0) {
      only_operands = true;
    } else {
      const Option *option = read_option(line, options, &next);
      if (!option)
        return NULL;
      g_ptr_array_add(given, (gpointer)option);
      choose_colour(invocation);
    }
  }
  invocation->input.words = spell_input_options(line);
  invocation->input.java.confine = invocation->input.confine;
  invocation->input.confine |= invocation->input.reference != NULL;
  return line->help || is_complete(invocation, options, given) ? g_steal_pointer(&line) : NULL;
}

void command_line_free(CommandLine *line) {
  if (!line)
    return;
  g_hash_table_unref(line->lists);
  g_free(line->invocation.input.words);
  g_free(line->settings);
  g_free(line);
}
