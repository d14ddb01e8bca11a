// Formats results: as text and JSON for one file, as a table and JUnit XML for many.
#include "report/results.h"

#include "base/json.h"
#include "base/terminal.h"

#include <math.h>
#include <string.h>

enum { WIDEST_PADDED_TITLE = 50, VERDICT_COLUMN = 9 };

typedef struct VerdictCounts {
  size_t of[VERDICT_ERROR + 1];
} VerdictCounts;

static void append_verdict(GString *out, Verdict verdict, bool colour) {
  terminal_append(out, verdict_name(verdict), verdict_style(verdict), colour);
}

// Such as "3 files: 2 proved, 1 refuted".
static void append_tally(GString *out, const VerdictCounts *tally, size_t total, const char *noun) {
  g_string_append_printf(out, "%zu %s%s", total, noun, total == 1 ? "" : "s");
  const char *separator = ": ";
  for (Verdict verdict = 0; verdict <= VERDICT_ERROR; verdict++) {
    if (tally->of[verdict] > 0) {
      g_string_append_printf(out, "%s%zu %s", separator, tally->of[verdict], verdict_name(verdict));
      separator = ", ";
    }
  }
  g_string_append_c(out, '\n');
}

static void append_verdict_line(GString *out, Verdict verdict, const char *subject, bool colour) {
  append_verdict(out, verdict, colour);
  g_string_append(out, ": ");
  terminal_append(out, subject, STYLE_PLAIN, colour);
  g_string_append_c(out, '\n');
}

void file_result_format_text(const FileResult *result, bool colour, GString *out) {
  VerdictCounts tally = {0};
  for (size_t i = 0; i < result->claims->len; i++) {
    const ClaimResult *claim = &g_array_index(result->claims, ClaimResult, i);
    if (i > 0)
      g_string_append_c(out, '\n');
    terminal_append(out, claim->text, STYLE_PLAIN, colour);
    if (*claim->text && !g_str_has_suffix(claim->text, "\n"))
      g_string_append_c(out, '\n');
    if (claim->verdict != VERDICT_ERROR)
      append_verdict_line(out, claim->verdict, claim->name, colour);
    tally.of[claim->verdict]++;
  }
  if (result->claims->len > 1) {
    g_string_append_c(out, '\n');
    append_tally(out, &tally, result->claims->len, "claim");
  } else if (result->claims->len == 0 && result->verdict != VERDICT_ERROR) {
    append_verdict_line(out, result->verdict, result->summary, colour);
  }
}

static void format_claim_json(const ClaimResult *claim, GString *out) {
  json_begin_object(out, NULL);
  json_string(out, "kind", claim->kind);
  json_string(out, "name", claim->name);
  json_string(out, "verdict", verdict_name(claim->verdict));
  if (*claim->summary)
    json_string(out, "summary", claim->summary);
  if (*claim->fields)
    json_raw(out, NULL, claim->fields);
  json_end_object(out);
}

void file_result_format_json(const FileResult *result, GString *out) {
  json_begin_object(out, NULL);
  json_integer(out, "version", JSON_VERSION);
  json_string(out, "file", result->file);
  if (*result->input)
    json_string(out, "input", result->input);
  json_string(out, "verdict", verdict_name(result->verdict));
  if (*result->summary)
    json_string(out, "summary", result->summary);
  json_begin_array(out, "claims");
  for (size_t i = 0; i < result->claims->len; i++)
    format_claim_json(&g_array_index(result->claims, ClaimResult, i), out);
  json_end_array(out);
  json_raw(out, "diagnostics", result->json_diagnostics);
  if (!isnan(result->seconds))
    json_number(out, "seconds", result->seconds);
  json_end_object(out);
  g_string_append_c(out, '\n');
}

// On one line, so that no file's name can pose as a row of the table.
char *file_result_title(const FileResult *result) {
  g_autofree char *title =
      g_strconcat(result->file, *result->input ? " " : "", result->input, NULL);
  GString *printable = g_string_new(NULL);
  terminal_append(printable, g_strdelimit(title, "\n\t", '?'), STYLE_PLAIN, false);
  return g_string_free(printable, FALSE);
}

static VerdictCounts tally_files(const GPtrArray *results) {
  VerdictCounts tally = {0};
  for (size_t i = 0; i < results->len; i++)
    tally.of[((const FileResult *)results->pdata[i])->verdict]++;
  return tally;
}

static void format_row(const FileResult *result, size_t width, bool colour, GString *out) {
  append_verdict(out, result->verdict, colour);
  g_string_append_printf(out, "%*s", (int)(VERDICT_COLUMN - strlen(verdict_name(result->verdict))),
                         "");
  if (!isnan(result->seconds))
    g_string_append_printf(out, "%7.2f s  ", result->seconds);
  g_autofree char *title = file_result_title(result);
  g_string_append(out, title);
  if (*result->summary) {
    g_string_append_printf(out, "%*s  ", (int)(width - MIN(width, terminal_width(title))), "");
    terminal_append(out, result->summary, STYLE_PLAIN, colour);
  }
  g_string_append_c(out, '\n');
}

void results_format_table(const GPtrArray *results, bool colour, GString *out) {
  size_t width = 0;
  for (size_t i = 0; i < results->len; i++) {
    g_autofree char *title = file_result_title(results->pdata[i]);
    width = MAX(width, MIN(terminal_width(title), WIDEST_PADDED_TITLE));
  }
  for (size_t i = 0; i < results->len; i++)
    format_row(results->pdata[i], width, colour, out);
  VerdictCounts tally = tally_files(results);
  append_tally(out, &tally, results->len, "file");
}

// XML 1.0 cannot hold control characters, U+FFFE or U+FFFF, even escaped.
static char *xml_text(const char *text) {
  g_autoptr(GString) clean = g_string_new(NULL);
  terminal_append(clean, text, STYLE_PLAIN, false);
  return g_markup_escape_text(clean->str, (gssize)clean->len);
}

static void append_element(GString *out, const char *name, const char *text) {
  g_autofree char *escaped = xml_text(text);
  if (*escaped)
    g_string_append_printf(out, "      <%s>%s</%s>\n", name, escaped, name);
}

// Unknown is a failure, not a skip: graders count a skipped case as no loss.
static void format_test_case(const FileResult *result, GString *out) {
  g_autofree char *title = file_result_title(result);
  g_autofree char *name = xml_text(title);
  g_string_append_printf(out, "    <testcase classname=\"tvla3.check\" name=\"%s\"", name);
  if (!isnan(result->seconds))
    g_string_append_printf(out, " time=\"%.3f\"", result->seconds);
  g_string_append(out, ">\n");
  if (verdict_exit_status(result->verdict) != 0) {
    g_autofree char *message = xml_text(result->summary);
    g_string_append_printf(out, "      <%s type=\"%s\" message=\"%s\"/>\n",
                           result->verdict == VERDICT_ERROR ? "error" : "failure",
                           verdict_name(result->verdict), message);
  }
  g_autoptr(GString) report = g_string_new(NULL);
  file_result_format_text(result, false, report);
  append_element(out, "system-out", report->str);
  append_element(out, "system-err", result->diagnostics);
  g_string_append(out, "    </testcase>\n");
}

void results_format_junit(const GPtrArray *results, GString *out) {
  VerdictCounts tally = tally_files(results);
  size_t failures = tally.of[VERDICT_UNKNOWN] + tally.of[VERDICT_ALARM] + tally.of[VERDICT_REFUTED];
  g_string_append_printf(
      out,
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"tvla3\" tests=\"%u\" failures=\"%zu\" errors=\"%zu\" skipped=\"0\">\n",
      results->len, failures, tally.of[VERDICT_ERROR]);
  for (size_t i = 0; i < results->len; i++)
    format_test_case(results->pdata[i], out);
  g_string_append(out, "  </testsuite>\n</testsuites>\n");
}
