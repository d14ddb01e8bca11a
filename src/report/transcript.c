// A transcript as a table for a person, and as JSON.
#include "report/parts.h"

enum { SHORT_TABLE = 24, MAX_NESTING = 8, MAX_LISTED_CHOICES = 30 };

static const char *const version_names[] = {"before", "after"};

static const TraceRow *row_at(const Transcript *transcript, guint index) {
  return &g_array_index(transcript->rows, TraceRow, index);
}

static void append_values(const GArray *values, guint from, guint to, GString *out) {
  for (guint i = from; i < MIN(to, values->len); i++) {
    g_autofree char *text = plain_value_text(g_array_index(values, TypedValue, i));
    g_string_append_printf(out, "%s%s", i > from ? ", " : "", text);
  }
}

static void format_heading(const Transcript *transcript, GString *out) {
  const PreserveClaim *claim = transcript->revision->claim;
  const GArray *choices = transcript->choices;
  const guint arity = claim->entry->parameter_count;
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "The boundary trace of %s.%s(", claim->driver->name, claim->entry->name);
  append_values(choices, 0, arity, text);
  g_string_append_c(text, ')');
  if (choices->len > arity + MAX_LISTED_CHOICES) {
    g_string_append_printf(text, ", with %u free choices", choices->len - arity);
  } else if (choices->len > arity) {
    g_string_append(text, choices->len > arity + 1 ? ", with the free choices "
                                                   : ", with the free choice ");
    append_values(choices, arity, choices->len, text);
  }
  wrap_text(out, g_string_append_c(text, ':')->str, 2, REPORT_WIDTH);
}

static void add_cells(GPtrArray *cells, const char *first, const char *second, const char *third) {
  g_ptr_array_add(cells, g_strdup(first));
  g_ptr_array_add(cells, g_strdup(second));
  g_ptr_array_add(cells, g_strdup(third));
}

static void format_table(const Transcript *transcript, bool whole, GString *out) {
  const guint count = transcript->rows->len;
  const guint first = whole || count <= SHORT_TABLE ? 0 : count - SHORT_TABLE;
  g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
  add_cells(cells, "", version_names[VERSION_BEFORE], version_names[VERSION_AFTER]);
  if (count > 0 && row_at(transcript, first)->number > 1)
    add_cells(cells, "", "...", "...");
  for (guint i = first; i < count; i++) {
    const TraceRow *row = row_at(transcript, i);
    const bool differs = i + 1 == count && transcript->stop == STOP_DIFFERENT;
    g_ptr_array_add(cells, g_strdup_printf("%c %3zu", differs ? '>' : ' ', row->number));
    for (size_t version = 0; version < VERSION_COUNT; version++)
      g_ptr_array_add(cells, g_strdup_printf("%*s%s", 2 * (int)MIN(row->nesting, MAX_NESTING), "",
                                             row->entry[version].text));
  }
  if (transcript->stop == STOP_PAUSED || transcript->stop == STOP_CHOICE)
    add_cells(cells, "", "...", "...");
  table_format(cells, 3, TABLE_GAP, "  ", out);
}

static void format_place(const char *label, Location location, GString *out) {
  if (!location.source)
    return;
  g_string_append_printf(out, "    %-7s  ", label);
  source_line_format(location, out);
  g_string_append_c(out, '\n');
}

static void report_difference(const Transcript *transcript, Report *report) {
  GString *out = report->text;
  const TraceRow *row = row_at(transcript, transcript->rows->len - 1);
  g_string_append_printf(out, "\n  The change reaches %s, which should be unaffected.\n",
                         transcript->reached);
  format_place("created", transcript->reached_origin, out);
  for (size_t version = 0; version < VERSION_COUNT; version++)
    format_place(version_names[version], row->entry[version].location, out);
  if (transcript->divergence)
    wrap_text(out, transcript->divergence, 2, REPORT_WIDTH);
  g_autoptr(GString) choices = g_string_new(NULL);
  append_values(transcript->choices, 0, transcript->choices->len, choices);
  report_replay_command(choices->str, ORACLE_BOTH, "  ", report);
}

// ---- JSON

static void json_words(GString *json, const char *key, const GPtrArray *words, guint first) {
  json_begin_array(json, key);
  for (guint i = first; i < words->len; i++)
    json_string(json, NULL, words->pdata[i]);
  json_end_array(json);
}

static void json_trace(const Transcript *transcript, Version version, GString *json) {
  static const char *const kinds[] = {
      [CROSSING_CALL] = "call",     [CROSSING_RETURN] = "return", [CROSSING_THROW] = "throw",
      [CROSSING_READ] = "read",     [CROSSING_WRITE] = "write",   [CROSSING_FREE] = "free",
      [CROSSING_CHOICE] = "choice", [CROSSING_END] = "end",       [CROSSING_HALT] = "halt",
      [CROSSING_LIMIT] = "limit",   [CROSSING_MISFIT] = "halt"};
  json_begin_array(json, version_names[version]);
  for (guint i = 0; i < transcript->rows->len; i++) {
    const TraceEntry *entry = &row_at(transcript, i)->entry[version];
    json_begin_object(json, NULL);
    json_integer(json, "number", (int64_t)row_at(transcript, i)->number);
    json_string(json, "event", kinds[entry->kind]);
    json_string(json, "by", entry->by_affected ? "affected" : "unaffected");
    if (entry->member)
      json_string(json, "member", entry->member);
    json_words(json, "values", entry->values, 0);
    json_string(json, "text", entry->text);
    location_format_json(entry->location, false, json);
    json_end_object(json);
  }
  json_end_array(json);
}

static void json_difference(const Transcript *transcript, GString *json) {
  json_string(json, "reason", "trace");
  json_begin_array(json, "calls");
  for (guint i = 0; i < transcript->rows->len; i++) {
    const TraceEntry *entry = &row_at(transcript, i)->entry[VERSION_BEFORE];
    if (entry->kind != CROSSING_CALL)
      continue;
    json_begin_object(json, NULL);
    json_string(json, "method", entry->member);
    json_words(json, "args", entry->values, 1);
    json_string(json, "receiver", entry->values->pdata[0]);
    json_end_object(json);
  }
  json_end_array(json);
  json_begin_object(json, "reached");
  json_string(json, "object", transcript->reached);
  location_format_json(transcript->reached_origin, false, json);
  json_end_object(json);
}

void report_transcript(const Transcript *transcript, bool whole, Report *report) {
  const bool differs = transcript->stop == STOP_DIFFERENT;
  GString *json = report->json;
  format_heading(transcript, g_string_append_c(report->text, '\n'));
  format_table(transcript, whole, report->text);
  json_begin_object(json, differs ? "counterexample" : "trace");
  if (differs) {
    report_difference(transcript, report);
    json_difference(transcript, json);
    g_string_assign(report->summary, transcript->summary);
  }
  json_begin_array(json, "choices");
  for (guint i = 0; i < transcript->choices->len; i++) {
    g_autofree char *text = plain_value_text(g_array_index(transcript->choices, TypedValue, i));
    json_string(json, NULL, text);
  }
  json_end_array(json);
  json_trace(transcript, VERSION_BEFORE, json);
  json_trace(transcript, VERSION_AFTER, json);
  json_end_object(json);
}
