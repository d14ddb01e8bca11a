#include "report/parts.h"

Report *report_new(ReportOptions options) {
  Report *report = g_new(Report, 1);
  *report = (Report){.options = options,
                     .text = g_string_new(NULL),
                     .summary = g_string_new(NULL),
                     .json = g_string_new("{"),
                     .test = g_string_new(NULL),
                     .attempts = options.stats ? g_string_new(NULL) : NULL,
                     .diagnostics = diagnostics_new()};
  return report;
}

void report_free(Report *report) {
  g_string_free(report->text, true);
  g_string_free(report->summary, true);
  g_string_free(report->json, true);
  g_string_free(report->test, true);
  if (report->attempts)
    g_string_free(report->attempts, true);
  diagnostics_free(report->diagnostics);
  g_free(report);
}

ClaimResult report_result(const Report *report, const Claim *claim, Verdict verdict) {
  const char *kind =
      claim ? claim_kind_name(claim_is_of_safety(claim) ? CLAIM_SAFETY : claim->kind) : "classic";
  return (ClaimResult){.kind = g_strdup(kind),
                       .name = g_strdup(claim ? claim->name : report->options.file),
                       .verdict = diagnostics_error_count(report->diagnostics) > 0 ? VERDICT_ERROR
                                                                                   : verdict,
                       .summary = g_strdup(report->summary->str),
                       .text = g_strdup(report->text->str),
                       .fields = g_strdup(report->json->str + strlen("{"))};
}

ClaimResult report_pending(const char *file, const Claim *claim) {
  g_autoptr(Report) report = report_new((ReportOptions){.file = file});
  report_termination(TERMINATION_UNCHECKED, report);
  ClaimResult result = report_result(report, claim, VERDICT_UNKNOWN);
  result.pending = true;
  return result;
}

const char *termination_name(TerminationStatus termination) {
  static const char *const names[] = {[TERMINATION_UNCHECKED] = "unchecked",
                                      [TERMINATION_TESTED] = "tested",
                                      [TERMINATION_PROVED] = "proved"};
  return names[termination];
}

void report_termination(TerminationStatus termination, Report *report) {
  json_string(report->json, "termination", termination_name(termination));
}

void report_paragraph(Report *report, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  wrap_text(report->text, text, 2, REPORT_WIDTH);
}

void report_source_line(Location location, Report *report) {
  if (!location.source)
    return;
  source_line_format(location, g_string_append(report->text, "    "));
  g_string_append_c(report->text, '\n');
}

void report_attempts(Report *report) {
  g_auto(GStrv) lines = g_strsplit(report->attempts ? report->attempts->str : "", "\n", -1);
  for (char **line = lines; *line && **line; line++)
    g_string_append_printf(report->text, "%s    %s\n", line == lines ? "\n  Attempts:\n" : "",
                           *line);
}

void report_replay_command(const char *run, Oracle oracle, const char *indent, Report *report) {
  GString *out = report->text;
  g_string_append_printf(out, "%sreplay: tvla3 test%s ", indent, report->options.input_words);
  shell_word_format(report->options.file, out);
  g_autofree char *calls = g_shell_quote(run);
  g_string_append_printf(out, " --run %s", calls);
  if (oracle != ORACLE_BOTH)
    g_string_append_printf(out, " --oracle %s", oracle_name(oracle));
  g_string_append_c(out, '\n');
}

void report_test(const char *indent, Report *report) {
  shell_word_format(report->options.build->output,
                    g_string_append(g_string_append(report->text, indent), "test: "));
  g_string_append(report->text, ", whose first lines say how to run it\n");
}
