// The report on a classic analysis. Places are written as file:line:col, which editors can follow.
#include "engine/incompleteness.h"
#include "engine/statistics.h"
#include "report/parts.h"
#include "tvp/classic/reporter.h"
#include "tvp/classic/tvs.h"
#include "tvp/derive/constraints.h"

// The findings of one message on one edge.
typedef struct ReportedFinding {
  GPtrArray *findings;
  bool definite; // the condition was not 1/2 in some structure
} ReportedFinding;

// Comparing the paths of more findings than this would cost more than a shorter path is worth.
enum { MOST_PATHS_COMPARED = 200, MOST_LOCATIONS_LISTED = 8 };

static const char *label_name(const Analysis *analysis, size_t label) {
  return ((const Label *)analysis->labels->pdata[label])->name;
}

static void append_place(GString *text, Location location) {
  if (location.source)
    g_string_append_printf(text, "%s:%u:%u: ", location.source->name, location.line,
                           location.column);
}

static void append_where(GString *text, const char *lead, Location location) {
  if (location.source)
    g_string_append_printf(text, "%s%s:%u", lead, location.source->name, location.line);
}

static void json_edge(GString *json, const Analysis *analysis, const Edge *edge) {
  json_string(json, "action", edge->action->name);
  json_string(json, "from", label_name(analysis, edge->source));
  json_string(json, "to", label_name(analysis, edge->target));
}

static char *describe_structure(const Structure *structure) {
  g_autofree char *values = structure_to_string(structure);
  g_autofree char *numbers = numbers_to_string(structure, (NumbersStyle){"=", .node_prefix = ""});
  return numbers ? g_strconcat(values, "; ", numbers, NULL) : g_steal_pointer(&values);
}

static void append_structure(GString *text, const char *lead, const Structure *structure) {
  g_autofree char *line = describe_structure(structure);
  g_string_append_printf(text, "%s%s\n", lead, line);
}

// Messages

static void alarm_free(void *data) {
  g_ptr_array_unref(((ReportedFinding *)data)->findings);
  g_free(data);
}

static const Finding *first_finding(const ReportedFinding *alarm) {
  return alarm->findings->pdata[0];
}

static guint hash_finding(const void *data) {
  const Finding *finding = data;
  return g_direct_hash(finding->message) ^ (guint)finding->edge->index;
}

static gboolean same_alarm(const void *left, const void *right) {
  const Finding *a = left;
  const Finding *b = right;
  return a->edge == b->edge && a->message == b->message;
}

static int compare_alarms(const void *left, const void *right) {
  const Finding *a = first_finding(*(ReportedFinding *const *)left);
  const Finding *b = first_finding(*(ReportedFinding *const *)right);
  if (a->edge != b->edge)
    return a->edge->index < b->edge->index ? -1 : 1;
  guint position_of_a = 0;
  guint position_of_b = 0;
  g_ptr_array_find(a->edge->action->messages, a->message, &position_of_a);
  g_ptr_array_find(b->edge->action->messages, b->message, &position_of_b);
  return (int)position_of_a - (int)position_of_b;
}

// In the order of the edges in the file.
static GPtrArray *gather_alarms(const Fixpoint *fixpoint) {
  GPtrArray *alarms = g_ptr_array_new_with_free_func(alarm_free);
  g_autoptr(GHashTable) index = g_hash_table_new(hash_finding, same_alarm);
  FOR_EACH_VALUE (Finding, finding, fixpoint->findings) {
    ReportedFinding *alarm = g_hash_table_lookup(index, finding);
    if (!alarm) {
      alarm = g_new(ReportedFinding, 1);
      *alarm = (ReportedFinding){.findings = g_ptr_array_new()};
      g_hash_table_insert(index, finding, alarm);
      g_ptr_array_add(alarms, alarm);
    }
    g_ptr_array_add(alarm->findings, finding);
    alarm->definite |= finding->value != KLEENE_HALF;
  }
  g_ptr_array_sort(alarms, compare_alarms);
  return alarms;
}

static GArray *shortest_path(const Fixpoint *fixpoint, const ReportedFinding *alarm,
                             const Finding **chosen) {
  GArray *shortest = NULL;
  for (guint i = 0; i < MIN(alarm->findings->len, MOST_PATHS_COMPARED); i++) {
    g_autoptr(GArray) path = fixpoint_path(fixpoint, alarm->findings->pdata[i]);
    if (!shortest || path->len < shortest->len) {
      g_clear_pointer(&shortest, g_array_unref);
      shortest = g_steal_pointer(&path);
      *chosen = alarm->findings->pdata[i];
    }
  }
  return shortest;
}

static void report_step(const Analysis *analysis, const PathStep *step, Report *report) {
  const Edge *edge = step->edge;
  const char *label =
      label_name(analysis, edge ? edge->target : ((const Edge *)analysis->edges->pdata[0])->source);
  if (edge) {
    g_string_append_printf(report->text, "      %s", edge->action->name);
    append_where(report->text, "  at ", edge->location);
    g_string_append_c(report->text, '\n');
  }
  g_autofree char *structure = describe_structure(step->structure);
  g_string_append_printf(report->text, "    %s: %s\n", label, structure);
  json_begin_object(report->json, NULL);
  json_string(report->json, "action", edge ? edge->action->name : NULL);
  json_string(report->json, "location", label);
  json_string(report->json, "structure", structure);
  json_end_object(report->json);
}

static void report_path(const Fixpoint *fixpoint, const ReportedFinding *alarm, Report *report) {
  const Finding *finding = first_finding(alarm);
  g_autoptr(GArray) path = shortest_path(fixpoint, alarm, &finding);
  g_string_append(report->text, "  a shortest abstract path:\n");
  json_begin_array(report->json, "path");
  for (guint i = 0; i < path->len; i++)
    report_step(fixpoint->analysis, &g_array_index(path, PathStep, i), report);
  json_end_array(report->json);
  append_structure(report->text, "  raised on ", finding->witness);
}

static void report_alarm(const Fixpoint *fixpoint, const ReportedFinding *alarm, Report *report) {
  const Edge *edge = first_finding(alarm)->edge;
  const Message *message = first_finding(alarm)->message;
  guint count = alarm->findings->len;
  g_autoptr(GString) words = g_string_new(NULL);
  tvs_write_message_text(message->text, words);
  g_strstrip(g_strdelimit(words->str, "\n", ' '));
  g_autofree char *step = edge_describe(fixpoint->analysis, edge);

  append_place(report->text, edge->location);
  g_string_append_printf(report->text, "message: %s\n", words->str);
  diagnostics_format_excerpt(edge->location, false, report->text);
  g_string_append_printf(report->text, "  in %s, on %u structure%s%s", step, count, plural_s(count),
                         alarm->definite ? "" : " where the condition is 1/2");
  append_where(report->text, "; the message is at ", message->location);
  g_string_append_c(report->text, '\n');

  json_begin_object(report->json, NULL);
  json_string(report->json, "text", words->str);
  json_edge(report->json, fixpoint->analysis, edge);
  location_format_json(edge->location, true, report->json);
  json_integer(report->json, "structures", count);
  json_bool(report->json, "definite", alarm->definite);
  if (report->options.trace)
    report_path(fixpoint, alarm, report);
  json_end_object(report->json);

  if (report->summary->len == 0)
    g_string_printf(report->summary, "%s: %s", label_name(fixpoint->analysis, edge->source),
                    words->str);
}

static void report_messages(const Fixpoint *fixpoint, Report *report) {
  g_autoptr(GPtrArray) alarms = gather_alarms(fixpoint);
  json_begin_array(report->json, "messages");
  for (guint i = 0; i < alarms->len; i++)
    report_alarm(fixpoint, alarms->pdata[i], report);
  json_end_array(report->json);
  if (alarms->len > 1)
    g_string_append_printf(report->summary, " (and %u more)", alarms->len - 1);
}

// Incompleteness

static void report_constraint(const Vocabulary *vocabulary, const Constraint *constraint,
                              Report *report) {
  g_autofree char *rule = constraint_to_string(vocabulary, constraint);
  g_autofree char *origin = constraint_describe_origin(vocabulary, constraint);
  g_string_append_printf(report->text, "  constraint: %s\n  it comes from %s", rule, origin);
  append_where(report->text, ", at ", constraint->location);
  g_string_append_c(report->text, '\n');
  if (constraint->location.source)
    diagnostics_format_excerpt(constraint->location, false, report->text);
  json_begin_object(report->json, "constraint");
  json_string(report->json, "text", rule);
  json_string(report->json, "origin", origin);
  location_format_json(constraint->location, true, report->json);
  json_end_object(report->json);
}

static void report_gap(const Fixpoint *fixpoint, const Incompleteness *gap, Report *report) {
  append_place(report->text, gap->location);
  g_string_append_printf(report->text, "%s\n", gap->text);
  if (gap->location.source)
    diagnostics_format_excerpt(gap->location, false, report->text);
  json_begin_object(report->json, NULL);
  json_string(report->json, "kind", incompleteness_kind_name(gap->kind));
  json_string(report->json, "text", gap->text);
  location_format_json(gap->location, true, report->json);
  if (gap->edge)
    json_edge(report->json, fixpoint->analysis, gap->edge);
  if (gap->constraint)
    report_constraint(fixpoint->analysis->vocabulary, gap->constraint, report);
  json_end_object(report->json);

  if (gap->kind == INCOMPLETE_INCONSISTENT_INPUT && gap->constraint &&
      gap->constraint->origin == CONSTRAINT_DEFINITION)
    g_string_append(report->text, "  an instrumentation predicate that the input leaves out is 0; "
                                  "give it its value, or 1/2\n");
  if (gap->kind == INCOMPLETE_BREACH && report->options.trace) {
    append_structure(report->text, "  before the update, ", fixpoint->breach.before);
    append_structure(report->text, "  after it, ", fixpoint->breach.after);
  }
  if (report->summary->len == 0)
    g_string_assign(report->summary, gap->text);
}

static void report_gaps(const Fixpoint *fixpoint, Report *report) {
  g_autoptr(GArray) gaps = fixpoint_incompleteness(fixpoint);
  json_begin_array(report->json, "causes");
  for (guint i = 0; i < gaps->len; i++)
    report_gap(fixpoint, &g_array_index(gaps, Incompleteness, i), report);
  json_end_array(report->json);
}

// Extent

static bool has_messages(const Analysis *analysis) {
  for (guint i = 0; i < analysis->actions->len; i++)
    if (((const Action *)analysis->actions->pdata[i])->messages->len > 0)
      return true;
  return false;
}

static void report_unreached(const Fixpoint *fixpoint, Report *report) {
  const Analysis *analysis = fixpoint->analysis;
  bool is_telling = fixpoint->ending == ENDED_AT_FIXPOINT && fixpoint->statistics.changes > 0;
  size_t count = 0;
  json_begin_array(report->json, "unreached");
  for (guint i = 0; i < analysis->labels->len; i++) {
    if (fixpoint_reached(fixpoint, i))
      continue;
    json_string(report->json, NULL, label_name(analysis, i));
    if (is_telling && ++count <= MOST_LOCATIONS_LISTED)
      g_string_append_printf(report->text, "%s%s", count == 1 ? "no structure reaches " : ", ",
                             label_name(analysis, i));
  }
  json_end_array(report->json);
  if (count > MOST_LOCATIONS_LISTED)
    g_string_append_printf(report->text, " and %zu more", count - MOST_LOCATIONS_LISTED);
  if (count > 0)
    g_string_append_c(report->text, '\n');
}

static void report_extent(const Fixpoint *fixpoint, Report *report) {
  const Analysis *analysis = fixpoint->analysis;
  size_t stored = fixpoint->statistics.stored;
  bool finished = fixpoint->ending == ENDED_AT_FIXPOINT;
  report_unreached(fixpoint, report);
  g_string_append_printf(report->text, "%s %zu structure%s at %u location%s",
                         finished ? "a fixpoint of" : "so far", stored, plural_s(stored),
                         analysis->labels->len, plural_s(analysis->labels->len));
  if (!has_messages(analysis))
    g_string_append(report->text, "; no action has a %message to check");
  else if (fixpoint->findings->len == 0)
    g_string_append(report->text, ", with no message");
  g_string_append_c(report->text, '\n');
  json_bool(report->json, "fixpoint", finished);
  json_integer(report->json, "structures", (int64_t)stored);
}

void report_analysis(const Fixpoint *fixpoint, Report *report) {
  report_messages(fixpoint, report);
  report_gaps(fixpoint, report);
  report_extent(fixpoint, report);
  claim_figures_add_analysis(report->figures, fixpoint);
}

void report_statistics(const Fixpoint *fixpoint, Report *report) {
  statistics_format(fixpoint, report->text);
  statistics_json(fixpoint, report->json, "statistics");
}
