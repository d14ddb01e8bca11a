// `tvla3 adapt`: finds an adapter, writes its file, and says how far each method got.
#include "apps/adapt/adapt.h"

#include "base/each.h"
#include "base/json.h"
#include "base/verdict.h"
#include "cli/input.h"
#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

enum { JSON_VERSION = 1, PROGRESS_WIDTH = 70 };

typedef struct AdaptSettings {
  const char *output;
  const char *name;
  size_t effort;
} AdaptSettings;

typedef struct Ticker {
  gint64 start;
  gint64 last;
  bool shown;
} Ticker;

static void tick(const char *line, void *data) {
  Ticker *ticker = data;
  gint64 now = g_get_monotonic_time();
  if (now - ticker->start < G_USEC_PER_SEC || now - ticker->last < G_USEC_PER_SEC / 10)
    return;
  progress_erase(ticker->shown);
  fprintf(stderr, "%d s: %.*s", (int)((now - ticker->start) / G_USEC_PER_SEC), PROGRESS_WIDTH,
          line);
  ticker->last = now;
  ticker->shown = true;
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

static Verdict verdict_of(const Adapter *adapter) {
  return adapter_standing(adapter) == STANDING_PROVED ? VERDICT_PROVED : VERDICT_UNKNOWN;
}

static char *signature_of(const Function *method) {
  GString *signature = g_string_new(NULL);
  function_format_signature(method, signature);
  return g_string_free(signature, false);
}

static void format_conclusion(const Adapter *adapter, GString *out) {
  size_t counts[STANDING_PROVED + 1] = {0};
  FOR_EACH_VALUE (const AdaptedMethod, method, adapter->methods)
    counts[method->standing]++;
  for (size_t standing = STANDING_PROVED + 1, shown = 0; standing-- > 0;)
    if (counts[standing] > 0)
      g_string_append_printf(out, "%s%zu %s", shown++ ? ", " : "", counts[standing],
                             standing_name(standing));
  if (adapter->exhaustion != EXHAUSTED_NOTHING)
    g_string_append_printf(out, "; stopped by %s", exhaustion_describe(adapter->exhaustion));
  if (counts[STANDING_PROVED] > 0)
    g_string_append(out, "; the proof is for clients that keep to the proved methods");
}

static void format_text(const Invocation *invocation, const Adapter *adapter, const char *path,
                        bool colour, GString *out) {
  static const Style styles[] = {STYLE_RED, STYLE_YELLOW, STYLE_GREEN};
  g_string_append_printf(out, "%s <: %s\n", adapter->name, invocation->operands[1]);
  FOR_EACH_VALUE (const AdaptedMethod, method, adapter->methods) {
    g_autofree char *standing = g_strdup_printf("  %-13s", standing_name(method->standing));
    g_autofree char *signature = signature_of(method->method);
    terminal_append(out, standing, styles[method->standing], colour);
    g_string_append_printf(out, "%s\n", signature);
    if (method->note)
      g_string_append_printf(out, "%17s%s\n", "", method->note);
  }
  g_string_append(out, adapter->lines ? adapter->lines : "");
  if (path) {
    g_string_append(out, "  written to ");
    terminal_append(out, path, STYLE_PLAIN, false);
    g_string_append_c(out, '\n');
  }
  Verdict verdict = verdict_of(adapter);
  terminal_append(out, verdict_name(verdict), verdict_style(verdict), colour);
  g_string_append(out, ": ");
  if (verdict == VERDICT_PROVED)
    g_string_append_printf(out, "%s can replace %s", adapter->name, invocation->operands[1]);
  else
    format_conclusion(adapter, out);
  g_string_append_c(out, '\n');
}

static void format_json(const Invocation *invocation, const Adapter *adapter, GString *json) {
  static const char *const statuses[] = {"not_found", "tested", "proved"};
  g_autofree char *claim = g_strdup_printf("%s <: %s", adapter->name, invocation->operands[1]);
  const char *verdict = verdict_name(verdict_of(adapter));
  json_begin_object(json, NULL);
  json_integer(json, "version", JSON_VERSION);
  json_string(json, "file", invocation->operands[0]);
  json_string(json, "verdict", verdict);
  json_begin_array(json, "claims");
  json_begin_object(json, NULL);
  json_string(json, "kind", claim_kind_name(CLAIM_SUBTYPE));
  json_string(json, "name", claim);
  json_string(json, "verdict", verdict);
  json_string(json, "termination",
              verdict_of(adapter) == VERDICT_PROVED && adapter->calls_end ? "proved" : "tested");
  json_begin_array(json, "methods");
  FOR_EACH_VALUE (const AdaptedMethod, method, adapter->methods) {
    g_autofree char *signature = signature_of(method->method);
    json_begin_object(json, NULL);
    json_string(json, "method", method->method->name);
    json_string(json, "signature", signature);
    json_string(json, "status", statuses[method->standing]);
    json_string(json, "note", method->note);
    json_end_object(json);
  }
  json_end_array(json);
  json_end_object(json);
  json_end_array(json);
  json_string(json, "adapter", adapter->text);
  json_end_object(json);
  g_string_append_c(json, '\n');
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
    format_json(invocation, adapter, report);
  else
    format_text(invocation, adapter, to_file ? settings->output : NULL,
                to_file ? invocation->colour : invocation->error_colour, report);
  fflush(stdout);
  fputs(report->str, to_file || invocation->json ? stdout : stderr);
  return verdict_exit_status(verdict_of(adapter));
}

static int run_adapt(const Invocation *invocation, const void *data) {
  const AdaptSettings *settings = data;
  const int error = verdict_exit_status(VERDICT_ERROR);
  if (settings->output && !command_may_write(invocation, settings->output))
    return error;
  g_autoptr(Budget) budget = budget_new(invocation->timeout, invocation->memory);
  g_autoptr(Input) input = input_load_paired(invocation, invocation->operands[0]);
  const Record *old =
      input ? class_named(invocation, input->program, invocation->operands[1]) : NULL;
  const Record *new = old ? class_named(invocation, input->program, invocation->operands[2]) : NULL;
  if (!new)
    return error;
  if (old == new)
    return command_error(invocation, "OLD and NEW are the same class");
  if (settings->name &&
      (!adapter_is_name(settings->name) || program_find_class(input->program, settings->name)))
    return command_error(invocation, "'%s' cannot name a new class", settings->name);

  Ticker ticker = {.start = g_get_monotonic_time()};
  const AdaptOptions options = {.name = settings->name,
                                .effort = settings->effort,
                                .threads = invocation->threads,
                                .budget = budget,
                                .progress = isatty(STDERR_FILENO) ? tick : NULL,
                                .progress_data = &ticker};
  g_autoptr(Adapter) adapter = adapter_find(input->program, input->text, old, new, &options);
  progress_erase(ticker.shown);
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
