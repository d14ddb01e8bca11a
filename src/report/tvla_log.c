// The wording and the columns of these lines are TVLA's, because scripts match them.
#include "report/tvla_log.h"

#include "tvp/classic/tvs.h"

static void log_dropped(const Fixpoint *fixpoint, GString *log) {
  if (fixpoint->dropped->len == 0)
    return;
  g_string_append_printf(
      log, "\nThe following %u structures are inconsistent with the instrumentation constraints:\n",
      fixpoint->dropped->len);
  for (guint i = 0; i < fixpoint->dropped->len; i++)
    tvs_write_structure(g_array_index(fixpoint->dropped, DroppedStructure, i).initial->structure, 2,
                        log);
}

static void log_breach(const Fixpoint *fixpoint, GString *log) {
  const Edge *edge = fixpoint->breach.edge;
  const Label *label = fixpoint->analysis->labels->pdata[edge->source];
  g_string_append_printf(log,
                         "\nThe analysis has stopped since a constraint was breached during the "
                         "operation of Coerce, after Update was applied!\n"
                         "Action = %s\nProgram location = %s\n",
                         edge->action->title ? edge->action->title : edge->action->name,
                         label->name);
}

static size_t most_nodes_at(const Fixpoint *fixpoint, size_t label) {
  size_t most = 0;
  for (size_t i = 0; i < fixpoint_structure_count(fixpoint, label); i++)
    most = MAX(most, structure_node_count(fixpoint_peek(fixpoint, label, i)));
  return most;
}

static guint witness_count(const GPtrArray *findings) {
  g_autoptr(GHashTable) witnesses = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < findings->len; i++)
    g_hash_table_add(witnesses, (Structure *)((const Finding *)findings->pdata[i])->witness);
  return g_hash_table_size(witnesses);
}

// Returns the number of messages. As in TVLA, the line of a location counts the structures that
// raised any, and the total counts each text.
static size_t log_locations(const Fixpoint *fixpoint, const bool *failed, GString *log) {
  const GPtrArray *labels = fixpoint->analysis->labels;
  g_autoptr(GPtrArray) entries = tvs_message_entries(fixpoint);
  size_t total = 0;
  for (guint i = 0; i < labels->len; i++) {
    const GPtrArray *findings = entries->pdata[i];
    total += findings->len;
    if (fixpoint_reached(fixpoint, i))
      g_string_append_printf(log, "%s:\t%zu\tstructures\tmax graph=%zu\t%u messages%s\n",
                             ((const Label *)labels->pdata[i])->name,
                             fixpoint_structure_count(fixpoint, i), most_nodes_at(fixpoint, i),
                             witness_count(findings), failed[i] ? " PROPERTY FAILED" : "");
  }
  return total;
}

static void log_count(GString *log, const char *title, size_t count) {
  g_string_append_printf(log, "%-27s: %zu\n", title, count);
}

static void log_seconds(GString *log, const char *title, double seconds) {
  g_string_append_printf(log, "%-29s: %.3f\tseconds\n", title, seconds);
}

static void log_failed_properties(const GPtrArray *labels, const bool *failed, GString *log) {
  size_t count = 0;
  for (guint i = 0; i < labels->len; i++)
    count += failed[i];
  g_string_append_printf(log, "#locations where property failed  : %zu\n", count);
  for (guint i = 0; i < labels->len; i++)
    if (failed[i])
      g_string_append_printf(log, "PROPERTY FAILED at %s\n",
                             ((const Label *)labels->pdata[i])->name);
}

void tvla_log_run(const Fixpoint *fixpoint, double load_seconds, GString *log) {
  const Analysis *analysis = fixpoint->analysis;
  const Statistics *statistics = &fixpoint->statistics;
  log_dropped(fixpoint, log);
  if (fixpoint->ending == ENDED_BY_BREACH)
    log_breach(fixpoint, log);
  bool broke_off = fixpoint->ending == ENDED_BY_REFUSAL || fixpoint->ending == ENDED_BY_BUDGET;
  g_string_append(log, broke_off ? "\nAnalysis aborted.\n\n" : "\nAnalysis finished.\n\n");
  g_autofree bool *failed = g_new0(bool, analysis->labels->len);
  for (guint i = 0; i < fixpoint->failed_properties->len; i++)
    failed[g_array_index(fixpoint->failed_properties, Finding, i).edge->source] = true;
  size_t messages = log_locations(fixpoint, failed, log);
  g_string_append_printf(log, "\n%-39s: %zu\n%-39s: %zu\n\n", "number of structures in graph",
                         statistics->stored, "maximal node set", statistics->most_nodes);
  log_count(log, "#locations", analysis->labels->len);
  log_count(log, "#actions", analysis->edges->len);
  log_count(log, "#predicates", vocabulary_count(analysis->vocabulary));
  log_count(log, "#constraints", analysis->constraints->len);
  g_string_append_c(log, '\n');
  log_seconds(log, "Load time", load_seconds);
  log_seconds(log, "Total analysis time", statistics->seconds);
  log_count(log, "Total number of structures", statistics->changes);
  log_count(log, "Num of constraint breaches", statistics->infeasible + statistics->breaches);
  log_count(log, "Total number of messages", messages);
  log_failed_properties(analysis->labels, failed, log);
}
