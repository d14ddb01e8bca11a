// Albums of the structures that an analysis found.
#include "figure/study.h"

#include "derive/constraints.h"
#include "prove/proof.h"

Study study_of_analysis(const Fixpoint *fixpoint, Selection selection) {
  return (Study){fixpoint->analysis, fixpoint, NULL, selection, true, SIZE_MAX};
}

Study study_of_proof(const Proof *proof, Selection selection) {
  return (Study){proof->analysis, proof->fixpoint, proof, selection, true, SIZE_MAX};
}

Reading *study_reading(const Study *study, size_t label) {
  return study->proof != NULL
             ? reading_of_proof(study->proof, label, study->selection)
             : reading_of_vocabulary(study->analysis->vocabulary, study->selection);
}

static const char *label_name(const Study *study, size_t label) {
  return ((const Label *)study->analysis->labels->pdata[label])->name;
}

static void add_structures(const Study *study, size_t label, Album *album) {
  g_autofree char *title = study_title(study, label);
  Group *group =
      album_group_titled(album, study->proof != NULL ? title : label_name(study, label), title);
  g_autoptr(Reading) reading = study_reading(study, label);
  size_t count = fixpoint_structure_count(study->fixpoint, label);
  size_t taken = MIN(count, study->most_per_label);
  group->omitted += count - taken;
  if (count == 0 && fixpoint_reached(study->fixpoint, label))
    album_remark(album, "Structures reach %s, but the analysis was set not to keep them.",
                 label_name(study, label));
  for (size_t i = 0; i < taken; i++) {
    g_autoptr(Structure) structure = fixpoint_structure(study->fixpoint, label, i * count / taken);
    Scene *scene = structure_scene(structure, reading, (SceneOptions){0});
    if (study->merges)
      group_merge_scene(group, scene);
    else
      group_add_scene(group, scene, NULL);
  }
}

Album *study_album_at(const Study *study, const GArray *labels) {
  Album *album = album_new(NULL);
  g_autofree bool *done = g_new0(bool, study->analysis->labels->len + 1);
  for (size_t i = 0; i < labels->len; i++) {
    size_t label = g_array_index(labels, size_t, i);
    // A proof has a location for each pair of places, and never reaches most of them.
    bool is_idle = study->proof != NULL && fixpoint_structure_count(study->fixpoint, label) == 0;
    if (!done[label] && !is_idle)
      add_structures(study, label, album);
    done[label] = true;
  }
  for (size_t i = 0; i < album->groups->len; i++)
    group_sort(album_group(album, i));
  if (study->fixpoint->ending != ENDED_AT_FIXPOINT)
    album_remark(album,
                 "The analysis stopped before its fixpoint, so there may be more structures.");
  return album;
}

static void add_breach(const Study *study, Album *album) {
  const Breach *breach = &study->fixpoint->breach;
  g_autofree char *where = study_title(study, breach->edge->source);
  g_autofree char *rule = constraint_to_string(study->analysis->vocabulary, breach->constraint);
  g_autofree char *title =
      g_strdup_printf("%s: %s breaks %s", where, breach->edge->action->name, rule);
  Group *group = album_add_group(album, "breach", title);
  g_autoptr(Reading) reading = study_reading(study, breach->edge->source);
  group_add_scene(group, structure_scene(breach->before, reading, (SceneOptions){0}), "before");
  group_add_scene(group, structure_scene(breach->after, reading, (SceneOptions){0}), "after");
}

static void add_finding(const Study *study, const Finding *finding, Album *album) {
  size_t label = finding->edge->source;
  const char *text = study->proof != NULL && study->proof->reason != NULL ? study->proof->reason
                                                                          : finding->message->text;
  g_autofree char *where = study_title(study, label);
  g_autofree char *title = g_strdup_printf("%s: %s", where, text);
  g_autofree char *name = study->proof != NULL
                              ? g_strdup("alarm")
                              : g_strconcat("message-", label_name(study, label), NULL);
  Group *group = album_group_titled(album, name, title);
  if (group->panels->len >= study->most_per_label) {
    group->omitted++;
    return;
  }
  g_autoptr(Reading) reading = study_reading(study, label);
  // A proof's alarm is often about its own bookkeeping, which the pointers alone do not show.
  if (study->proof != NULL)
    reading_add_mentioned(reading, study->analysis->vocabulary, finding->message->condition,
                          study->selection);
  group_merge_scene(group, structure_scene(finding->witness, reading, (SceneOptions){0}));
}

Album *study_album_of_alarms(const Study *study) {
  Album *album = album_new(NULL);
  const GArray *findings = study->fixpoint->findings;
  if (study->proof != NULL && study->proof->alarm != NULL)
    add_finding(study, study->proof->alarm, album);
  for (size_t i = 0; study->proof == NULL && i < findings->len; i++)
    add_finding(study, &g_array_index(findings, Finding, i), album);
  for (size_t i = 0; i < album->groups->len; i++)
    group_sort(album_group(album, i));
  if (study->fixpoint->breach.edge != NULL)
    add_breach(study, album);
  return album;
}

static bool edge_has_finding(const Fixpoint *fixpoint, const Edge *edge) {
  for (size_t i = 0; i < fixpoint->findings->len; i++)
    if (g_array_index(fixpoint->findings, Finding, i).edge == edge)
      return true;
  return false;
}

Album *study_album_of_flow(const Study *study) {
  Flowchart *flowchart = flowchart_new();
  for (size_t label = 0; label < study->analysis->labels->len; label++) {
    size_t count = fixpoint_structure_count(study->fixpoint, label);
    g_autofree char *text = g_strdup_printf("%s (%zu)", label_name(study, label), count);
    flowchart_add_box(flowchart, count > 0 ? text : label_name(study, label));
  }
  for (size_t i = 0; i < study->analysis->edges->len; i++) {
    const Edge *edge = study->analysis->edges->pdata[i];
    const Action *action = edge->action;
    flowchart_add_arrow(flowchart, edge->source, edge->target,
                        action->title != NULL ? action->title : action->name,
                        edge_has_finding(study->fixpoint, edge));
  }
  Album *album = album_new(NULL);
  album->highlight = "reports a message";
  bool counted = study->fixpoint->statistics.stored > 0;
  group_add_flowchart(album_add_group(album, "control-flow", "Control flow"), flowchart,
                      counted ? "In brackets: the number of structures." : NULL);
  return album;
}
