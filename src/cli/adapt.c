// `tvla3 adapt`: finds an adapter, writes its file, and says how far each method got.
#include "base/each.h"
#include "cli/hard_limits.h"
#include "cli/operand.h"
#include "cli/progress.h"
#include "report/adapter.h"

#include <stdio.h>
#include <unistd.h>

enum { PROGRESS_WIDTH = 70 };

typedef struct AdaptSettings {
  const char *output;
  const char *name;
  size_t effort;
} AdaptSettings;

typedef struct ProgressLine {
  gint64 start;
  gint64 last;
  bool shown;
} ProgressLine;

static void show_progress(const char *line, void *data) {
  ProgressLine *progress = data;
  gint64 now = g_get_monotonic_time();
  if (now - progress->start < G_USEC_PER_SEC || now - progress->last < G_USEC_PER_SEC / 10)
    return;
  progress_erase(progress->shown);
  fprintf(stderr, "%d s: %.*s", (int)((now - progress->start) / G_USEC_PER_SEC), PROGRESS_WIDTH,
          line);
  progress->last = now;
  progress->shown = true;
}

static bool has_public_constructor(const Record *class) {
  FOR_EACH (const Function, constructor, class->constructors)
    if (constructor->visibility == VISIBILITY_PUBLIC)
      return true;
  return false;
}

// NULL after printing an error.
static const Record *class_named(const Invocation *invocation, const Program *program,
                                 const char *name) {
  const Record *class = program_find_class(program, name);
  if (class && has_public_constructor(class))
    return class;
  g_autoptr(GString) names = g_string_new(NULL);
  FOR_EACH (const Record, other, program->classes)
    g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "; its classes are ",
                           other->name);
  if (class)
    command_error(invocation, "%s has no public constructor", name);
  else
    command_error(invocation, "'%s' has no class '%s'%s", invocation->operands[0], name,
                  names->str);
  return NULL;
}

// If the file goes to standard output, the report goes to standard error.
static int deliver(const Invocation *invocation, const AdaptSettings *settings,
                   const Adapter *adapter) {
  bool to_file = settings->output && !g_str_equal(settings->output, "-");
  if ((to_file || !invocation->json) && !command_write(invocation, to_file ? settings->output : "-",
                                                       adapter->text, strlen(adapter->text)))
    return verdict_exit_status(VERDICT_ERROR);
  g_autoptr(GString) report = g_string_new(NULL);
  if (invocation->json)
    adapter_format_json(adapter, invocation->operands[1], invocation->operands[0], report);
  else
    adapter_format(adapter, invocation->operands[1], to_file ? settings->output : NULL,
                   to_file ? invocation->colour : invocation->error_colour, report);
  fflush(stdout);
  fputs(report->str, to_file || invocation->json ? stdout : stderr);
  return verdict_exit_status(adapter->verdict);
}

static int run_adapt(const Invocation *invocation, const void *data) {
  const AdaptSettings *settings = data;
  const int error = verdict_exit_status(VERDICT_ERROR);
  const bool is_java = operand_is_java(invocation->operands[0], &invocation->input);
  if (is_java || input_is_c(invocation->operands[0]))
    return command_error(invocation,
                         "'tvla3 adapt' needs a paired file; it writes no adapter in %s",
                         is_java ? "Java" : "C");
  g_autoptr(Watchdog) watchdog = watchdog_new(invocation);
  g_autoptr(Budget) budget = budget_new(invocation->timeout, invocation->memory);
  g_autoptr(Input) input = operand_load_program(invocation);
  const Record *old =
      input ? class_named(invocation, input->program, invocation->operands[1]) : NULL;
  const Record *new = old ? class_named(invocation, input->program, invocation->operands[2]) : NULL;
  if (!new || !command_may_write(invocation, &settings->output, 1))
    return error;
  if (old == new)
    return command_error(invocation, "OLD and NEW are the same class");
  if (settings->name &&
      (!adapter_is_name(settings->name) || program_find_class(input->program, settings->name)))
    return command_error(invocation, "'%s' cannot name a new class", settings->name);

  ProgressLine progress = {.start = g_get_monotonic_time()};
  const AdaptOptions options = {.name = settings->name,
                                .effort = settings->effort,
                                .threads = invocation->threads,
                                .budget = budget,
                                .progress = isatty(STDERR_FILENO) ? show_progress : NULL,
                                .progress_data = &progress};
  g_autoptr(Adapter) adapter = adapter_find(input->program, input->text, old, new, &options);
  watchdog_set_armed(watchdog, false);
  progress_erase(progress.shown);
  return deliver(invocation, settings, adapter);
}

static const Option option_table[] = {
    {OPTION("output", OPTION_PATH, AdaptSettings, output), "OUT.tvp",
     "where to write the file (default: standard output)", .letter = 'o'},
    {OPTION("name", OPTION_TEXT, AdaptSettings, name), "CLASS",
     "what to call the adapter (default: such as BoxOnRect)"},
    {OPTION("effort", OPTION_COUNT, AdaptSettings, effort), "N",
     "search N times as long for methods that are hard to find", .minimum = 1, .maximum = 100000},
    {0},
};

static const Example examples[] = {
    {"tvla3 adapt shapes.tvp Box Rect -o box_on_rect.tvp", "build Box's interface on Rect"},
    {"tvla3 check box_on_rect.tvp", "prove the adapter again"},
    {0},
};

const Command command_adapt = {
    .name = "adapt",
    .operands = "FILE.tvp OLD NEW",
    .summary = "write and prove an adapter that lets one class replace another",
    .description =
        "Searches for a class that has exactly OLD's public interface and calls only NEW's public "
        "methods. It writes a file with both classes, the adapter, and the claim that the adapter "
        "can replace OLD.\n"
        "The status is 0 if every method is found and proved. Otherwise it is 3, and each method "
        "is marked as proved, only tested, or not found.",
    .examples = examples,
    .minimum_operands = 3,
    .maximum_operands = 3,
    .shared = SHARED_PREPROCESS | SHARED_LIMITS | SHARED_JSON | SHARED_JOBS,
    .options = option_table,
    .defaults = &(const AdaptSettings){.effort = 1},
    .settings_size = sizeof(AdaptSettings),
    .run = run_adapt,
};
