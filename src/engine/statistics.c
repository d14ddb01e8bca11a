// Formats progress and statistics, and finds the predicates behind a blow-up.
#include "engine/statistics.h"

#include "base/json.h"
#include "engine/store.h"

enum { MOST_LABELS = 5, MOST_CULPRITS = 6, MOST_EXAMINED = 20000 };

// How much one predicate adds to the number of structures at a location.
typedef struct Culprit {
  size_t predicate;
  size_t patterns;  // different counts of nodes on which it is 1 and 1/2, over the structures
  size_t remaining; // structures that would still differ if it were 0 everywhere
} Culprit;

static const char *phase_name(Phase phase) {
  static const char *const names[PHASE_COUNT] = {
      [PHASE_COMPILE] = "compile", [PHASE_FOCUS] = "focus",
      [PHASE_COERCE] = "coerce",   [PHASE_PRECONDITION] = "precondition",
      [PHASE_UPDATE] = "update",   [PHASE_BLUR] = "blur",
      [PHASE_JOIN] = "join",
  };
  return names[phase];
}

void progress_format(const Progress *progress, GString *out) {
  double rate = progress->seconds > 0 ? (double)progress->structures / progress->seconds : 0;
  g_string_append_printf(out, "%.1f s: %zu structures, %.0f a second", progress->seconds,
                         progress->structures, rate);
  if (progress->messages > 0)
    g_string_append_printf(out, ", %zu message%s", progress->messages,
                           progress->messages == 1 ? "" : "s");
  if (progress->busiest)
    g_string_append_printf(out, "; most at %s (%zu)", progress->busiest->name,
                           progress->busiest_structures);
}

// How many tuples are 1 and how many are not 0, in one number.
static size_t pattern_of(const Structure *structure, size_t predicate) {
  size_t arity = structure->layout->slots[predicate].arity;
  if (arity == 0)
    return structure_get0(structure, predicate);
  size_t first = structure_first_row(structure, predicate);
  size_t counts[2] = {0};
  for (size_t half = 0; half < 2 * structure->blocks; half++)
    for (size_t row = 0; row < (arity == 1 ? 1 : structure->node_count); row++)
      counts[half % 2] +=
          (size_t)__builtin_popcount(structure->lanes[half * structure->half + first + row]);
  return counts[PLANE_MUST] << 16 ^ counts[PLANE_MAY];
}

static Culprit examine(const Join *join, Structure *const *structures, size_t count,
                       size_t predicate) {
  g_autoptr(GHashTable) patterns = g_hash_table_new(NULL, NULL);
  for (size_t i = 0; i < count; i++)
    g_hash_table_add(patterns, GSIZE_TO_POINTER(pattern_of(structures[i], predicate)));
  Culprit culprit = {predicate, g_hash_table_size(patterns), count};
  if (culprit.patterns == 1 && structure_is_clear(structures[0], predicate))
    return culprit;
  Members without = {0};
  for (size_t i = 0, member = 0; i < count; i++) {
    Structure *structure = structure_copy(structures[i]);
    structure_clear(structure, predicate);
    join_into(join, &without, join_prepare(join, structure), APPROACH_PLAIN, &member);
  }
  culprit.remaining = without.count;
  members_clear(&without);
  return culprit;
}

// Predicates that always change together hide each other from `remaining`, but not from `patterns`.
static int compare_culprits(const void *left, const void *right) {
  const Culprit *a = left;
  const Culprit *b = right;
  if (a->remaining != b->remaining)
    return a->remaining < b->remaining ? -1 : 1;
  if (a->patterns != b->patterns)
    return a->patterns > b->patterns ? -1 : 1;
  return a->predicate < b->predicate ? -1 : 1;
}

// The predicates that tell the first `count` structures of a location apart, the worst first.
static GArray *statistics_culprits(const Fixpoint *fixpoint, size_t label, size_t count) {
  const Analysis *analysis = fixpoint->analysis;
  const Members *members = &fixpoint->store->sites[label].members;
  g_assert(count <= members->count);
  CanonicalNaming *naming = naming_new(analysis->vocabulary, analysis->settings.three_way_blur);
  Join join = {analysis->settings.join, naming, NULL};
  GArray *culprits = g_array_new(false, false, sizeof(Culprit));
  for (size_t p = BUILT_IN_PREDICATES; count > 1 && p < vocabulary_count(analysis->vocabulary);
       p++) {
    if (join.kind == JOIN_PARTIAL &&
        !predicate_is_abstraction(vocabulary_at(analysis->vocabulary, p)))
      continue;
    Culprit culprit = examine(&join, members->structures, count, p);
    if (culprit.patterns > 1 || culprit.remaining < count)
      g_array_append_val(culprits, culprit);
  }
  g_array_sort(culprits, compare_culprits);
  naming_free(naming);
  return culprits;
}

// What the text and the JSON both show.
typedef struct Summary {
  const Label *labels[MOST_LABELS]; // the busiest first
  size_t label_count;
  size_t examined; // structures of the busiest
  Culprit culprits[MOST_CULPRITS];
  size_t culprit_count;
  double timed_seconds;
} Summary;

static size_t count_at(const Fixpoint *fixpoint, const Label *label) {
  return fixpoint_structure_count(fixpoint, label->index);
}

static void rank_label(const Fixpoint *fixpoint, Summary *summary, const Label *label) {
  for (size_t i = 0; i < summary->label_count; i++)
    if (count_at(fixpoint, label) > count_at(fixpoint, summary->labels[i])) {
      for (; i < summary->label_count; i++) {
        const Label *displaced = summary->labels[i];
        summary->labels[i] = label;
        label = displaced;
      }
    }
  if (summary->label_count < MOST_LABELS && count_at(fixpoint, label) > 0)
    summary->labels[summary->label_count++] = label;
}

static Summary summarise(const Fixpoint *fixpoint) {
  Summary summary = {0};
  for (Phase phase = 0; phase < PHASE_COUNT; phase++)
    summary.timed_seconds += fixpoint->statistics.phase_seconds[phase];
  for (size_t i = 0; i < fixpoint->analysis->labels->len; i++)
    rank_label(fixpoint, &summary, fixpoint->analysis->labels->pdata[i]);
  if (summary.label_count == 0)
    return summary;
  summary.examined = MIN(count_at(fixpoint, summary.labels[0]), MOST_EXAMINED);
  g_autoptr(GArray) culprits =
      statistics_culprits(fixpoint, summary.labels[0]->index, summary.examined);
  for (; summary.culprit_count < MIN(culprits->len, MOST_CULPRITS); summary.culprit_count++)
    summary.culprits[summary.culprit_count] =
        g_array_index(culprits, Culprit, summary.culprit_count);
  return summary;
}

static const char *culprit_name(const Fixpoint *fixpoint, const Culprit *culprit) {
  return vocabulary_at(fixpoint->analysis->vocabulary, culprit->predicate)->name;
}

void statistics_format(const Fixpoint *fixpoint, GString *out) {
  const Statistics *counts = &fixpoint->statistics;
  Summary summary = summarise(fixpoint);
  g_string_append_printf(
      out,
      "structures: %zu stored, the largest with %zu nodes; %.3f s\n"
      "actions applied: %zu, to %zu focused structures, of which coerce dropped %zu\n"
      "joins: %zu, of which %zu added or changed a structure\n",
      counts->stored, counts->most_nodes, counts->seconds, counts->applications, counts->focused,
      counts->infeasible, counts->arrivals, counts->changes);
  if (summary.timed_seconds > 0)
    g_string_append(out, "time by phase, over all threads:\n");
  for (Phase phase = 0; summary.timed_seconds > 0 && phase < PHASE_COUNT; phase++)
    g_string_append_printf(out, "  %-12s %9.3f s %3.0f%%\n", phase_name(phase),
                           counts->phase_seconds[phase],
                           100 * counts->phase_seconds[phase] / summary.timed_seconds);
  if (summary.label_count > 0)
    g_string_append(out, "locations with the most structures:\n");
  for (size_t i = 0; i < summary.label_count; i++)
    g_string_append_printf(out, "  %8zu  %s\n", count_at(fixpoint, summary.labels[i]),
                           summary.labels[i]->name);
  if (summary.culprit_count > 0)
    g_string_append_printf(out, "predicates that tell %zu structures at %s apart:\n",
                           summary.examined, summary.labels[0]->name);
  for (size_t i = 0; i < summary.culprit_count; i++)
    g_string_append_printf(out, "  %-20s %zu would be left without it\n",
                           culprit_name(fixpoint, &summary.culprits[i]),
                           summary.culprits[i].remaining);
}

static void json_counts(const Statistics *counts, GString *json) {
  json_integer(json, "structures", (int64_t)counts->stored);
  json_integer(json, "most_nodes", (int64_t)counts->most_nodes);
  json_integer(json, "applications", (int64_t)counts->applications);
  json_integer(json, "focused", (int64_t)counts->focused);
  json_integer(json, "infeasible", (int64_t)counts->infeasible);
  json_integer(json, "joins", (int64_t)counts->arrivals);
  json_integer(json, "changes", (int64_t)counts->changes);
  json_number(json, "seconds", counts->seconds);
}

void statistics_json(const Fixpoint *fixpoint, GString *json, const char *key) {
  Summary summary = summarise(fixpoint);
  json_begin_object(json, key);
  json_counts(&fixpoint->statistics, json);
  json_begin_object(json, "phase_seconds");
  for (Phase phase = 0; summary.timed_seconds > 0 && phase < PHASE_COUNT; phase++)
    json_number(json, phase_name(phase), fixpoint->statistics.phase_seconds[phase]);
  json_end_object(json);
  json_begin_array(json, "locations");
  for (size_t i = 0; i < summary.label_count; i++) {
    json_begin_object(json, NULL);
    json_string(json, "name", summary.labels[i]->name);
    json_integer(json, "structures", (int64_t)count_at(fixpoint, summary.labels[i]));
    json_end_object(json);
  }
  json_end_array(json);
  json_begin_array(json, "predicates");
  for (size_t i = 0; i < summary.culprit_count; i++) {
    json_begin_object(json, NULL);
    json_string(json, "name", culprit_name(fixpoint, &summary.culprits[i]));
    json_integer(json, "structures_examined", (int64_t)summary.examined);
    json_integer(json, "structures_without", (int64_t)summary.culprits[i].remaining);
    json_end_object(json);
  }
  json_end_array(json);
  json_end_object(json);
}
