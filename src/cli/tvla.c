// `tvla3 tvla`: TVLA's command line, output files, log and exit status, for existing scripts.
#include "config.h"

#include "base/each.h"
#include "base/files.h"
#include "base/files_read.h"
#include "base/terminal.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/tvla_options.h"
#include "engine/incompleteness.h"
#include "engine/statistics.h"
#include "figure/tvla_dot.h"
#include "report/tvla_log.h"
#include "tvp/classic/tvs.h"
#include "tvp/derive/constraints.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { STATUS_FAILURE = 255 };

typedef struct Session {
  const TvlaLine *line;
  Sources *sources;
  Diagnostics *diagnostics; // not yet printed
  Configuration *configuration;
  char *program;
  char *input;
  char *tvs_path; // NULL if that output is not wanted
  char *dot_path;
  const Fixpoint *fixpoint; // while the results are written
  GString *log;             // all of it, for -log
  bool failed;
} Session;

static void print_plainly(const char *text) {
  g_autoptr(GString) safe = g_string_new(NULL);
  terminal_append(safe, text, STYLE_PLAIN, false);
  fflush(stdout);
  fputs(safe->str, stderr);
}

static void log_text(const Session *session, const char *text) {
  g_string_append(session->log, text);
  if (!session->configuration->log_file)
    print_plainly(text);
}

// Errors and warnings are shown even when the log goes to a file.
static void flush_diagnostics(Session *session) {
  session->failed |= diagnostics_error_count(session->diagnostics) > 0;
  command_print_diagnostics(&(Invocation){.error_colour = terminal_wants_colour(STDERR_FILENO)},
                            session->diagnostics);
  diagnostics_format(session->diagnostics, false, session->log);
  diagnostics_clear(session->diagnostics);
}

// Output

// PROGRAM.SUFFIX in the current folder, unless a property names the file.
static char *output_path(const Session *session, const char *chosen, const char *suffix) {
  g_autofree char *stem = classic_stem(session->program);
  g_autofree char *name = g_path_get_basename(stem);
  return chosen ? g_strdup(chosen) : g_strconcat(name, ".", suffix ? suffix : "dt", NULL);
}

typedef void TvlaWriter(const Session *session, FileSink *sink, GString *text);

static void write_output(Session *session, const char *path, TvlaWriter *writer) {
  g_autoptr(GError) error = NULL;
  FileSink *sink = file_sink_open(path);
  g_autoptr(GString) text = g_string_new(NULL);
  writer(session, sink, text);
  if (!file_sink_close(sink, text, &error))
    diagnostics_error(session->diagnostics, (Location){0}, "%s", error->message);
  flush_diagnostics(session);
}

static void write_structures(const Session *session, FileSink *sink, GString *text) {
  g_string_append(text, "// " PACKAGE_STRING "\n");
  if (session->fixpoint->ending != ENDED_AT_FIXPOINT)
    g_string_append(text, "// The analysis stopped before a fixpoint.\n");
  tvs_write_fixpoint(session->fixpoint, sink, text);
}

// Arranging the figures takes time, which is spent only if they were asked for.
static void write_figures(const Session *session, FileSink *sink, GString *text) {
  tvla_dot_format(session->fixpoint, session->configuration->dot_file != NULL, sink, text);
}

static void write_log(const Session *session, FileSink *sink, GString *text) {
  (void)sink;
  g_string_append(text, session->log->str);
}

// Returns false after printing an error.
static bool plan_outputs(Session *session) {
  const Configuration *configuration = session->configuration;
  if (configuration->writes_tvs)
    session->tvs_path = output_path(session, configuration->tvs_file, "out.tvs");
  if (configuration->writes_dot)
    session->dot_path = output_path(session, configuration->dot_file, configuration->dot_suffix);
  const char *paths[] = {session->tvs_path, session->dot_path, configuration->log_file};
  return command_may_write(&(Invocation){.error_colour = terminal_wants_colour(STDERR_FILENO)},
                           paths, G_N_ELEMENTS(paths));
}

static void write_results(Session *session) {
  if (session->tvs_path)
    write_output(session, session->tvs_path, write_structures);
  if (session->dot_path)
    write_output(session, session->dot_path, write_figures);
}

// The run

// Where TVLA would only say "0 messages", this names the cause.
static void report_gaps(Session *session, const Fixpoint *fixpoint) {
  const Vocabulary *vocabulary = fixpoint->analysis->vocabulary;
  g_autoptr(GArray) gaps = fixpoint_incompleteness(fixpoint);
  FOR_EACH_VALUE (const Incompleteness, gap, gaps) {
    if (gap->kind == INCOMPLETE_REFUSAL)
      diagnostics_error(session->diagnostics, gap->location, "%s", gap->text);
    else
      diagnostics_warning(session->diagnostics, gap->location, "%s", gap->text);
    if (!gap->constraint)
      continue;
    g_autofree char *rule = constraint_to_string(vocabulary, gap->constraint);
    g_autofree char *origin = constraint_describe_origin(vocabulary, gap->constraint);
    diagnostics_note(session->diagnostics, gap->constraint->location,
                     "the constraint is %s, from %s", rule, origin);
  }
  session->failed |= fixpoint->ending == ENDED_BY_BUDGET || fixpoint->ending == ENDED_BY_REFUSAL;
  flush_diagnostics(session);
}

static void run_analysis(Session *session, const Analysis *analysis, double load_seconds) {
  puts("Starting analysis ...");
  fflush(stdout);
  g_autoptr(Budget) budget = budget_new(0, 0);
  FixpointOptions options = configuration_limits(session->configuration);
  options.budget = budget;
  options.threads = (size_t)session->line->threads;
  options.time_phases = session->line->statistics;
  bool terse = analysis->settings.focus_skips_equality;
  g_autoptr(Fixpoint) fixpoint =
      run_showing_progress(analysis, options, !terse && isatty(STDERR_FILENO));
  g_autoptr(GString) text = g_string_new(NULL);
  tvla_log_run(fixpoint, load_seconds, text);
  if (session->line->statistics)
    statistics_format(fixpoint, g_string_append_c(text, '\n'));
  log_text(session, text->str);
  report_gaps(session, fixpoint);
  session->fixpoint = fixpoint;
  write_results(session);
  session->fixpoint = NULL;
  if (!session->failed)
    puts("\nAll tasks completed");
}

static char *with_suffix(const char *name, const char *suffix) {
  size_t length = strlen(name);
  bool has_it =
      length >= strlen(suffix) && g_ascii_strcasecmp(name + length - strlen(suffix), suffix) == 0;
  return g_strconcat(name, has_it ? "" : suffix, NULL);
}

static Analysis *load(const Session *session) {
  const TvlaLine *line = session->line;
  const char *home = g_getenv("TVLA_HOME");
  ClassicJob job = {.program = session->program,
                    .input = session->input,
                    .preprocess = {.defines = (const char *const *)line->defines->pdata,
                                   .search_path = (const char *const *)line->folders->pdata,
                                   .current_folder_first = true},
                    .home = home && *home ? home : NULL,
                    .property_files = (const char *const *)line->property_files->pdata,
                    .overrides = (const void *)line->overrides->data,
                    .override_count = line->overrides->len};
  return classic_job_load(&job, session->configuration, session->sources, session->diagnostics);
}

static void run_session(Session *session) {
  const GPtrArray *names = session->line->names;
  g_autofree char *program = session->program = with_suffix(names->pdata[0], ".tvp");
  g_autofree char *stem = classic_stem(program);
  G_GNUC_UNUSED g_autofree char *input = session->input =
      with_suffix(names->len > 1 ? names->pdata[1] : stem, ".tvs");
  // The log is written even if loading stops before it gets to these.
  files_note_read(program);
  files_note_read(input);
  g_autoptr(GTimer) timer = g_timer_new();
  g_autoptr(Analysis) analysis = load(session);
  flush_diagnostics(session);
  if (analysis && !plan_outputs(session)) {
    session->failed = true;
    return;
  }
  if (analysis)
    run_analysis(session, analysis, g_timer_elapsed(timer, NULL));
  if (session->configuration->log_file)
    write_output(session, session->configuration->log_file, write_log);
}

static int run_tvla(int argc, char **argv) {
  (void)argc;
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autoptr(Configuration) configuration = configuration_new();
  g_autoptr(GString) log = g_string_new(NULL);
  g_autoptr(TvlaLine) line = tvla_line_parse(argv + 1, diagnostics);
  Session session = {line, sources, diagnostics, configuration, .log = log};
  flush_diagnostics(&session);
  // TVLA exits with 0 after an unknown option, and after printing its usage.
  if (session.failed)
    return line->has_unknown_option ? 0 : STATUS_FAILURE;
  if (line->help || line->names->len == 0) {
    tvla_format_usage(log);
    fputs(log->str, line->help ? stdout : stderr);
    return 0;
  }
  run_session(&session);
  g_free(session.tvs_path);
  g_free(session.dot_path);
  return session.failed ? STATUS_FAILURE : 0;
}

static const Example examples[] = {
    {"tvla3 tvla reverse list -join rel",
     "Run reverse.tvp from list.tvs, and write reverse.out.tvs and reverse.dt."},
    {0},
};

const Command command_tvla = {
    .name = "tvla",
    .operands = "PROGRAM [INPUT] [OPTIONS]",
    .summary = "run a classic analysis with TVLA's command line and outputs",
    .description =
        "Takes TVLA's options, writes its output files and log, and keeps its exit status: 255 "
        "after an error, otherwise 0, whatever the messages. A link to tvla3 named tvla behaves "
        "the same. 'tvla3 tvla --help' lists the options.",
    .examples = examples,
    .run_raw = run_tvla,
};
