// FigureSets of the structures that an analysis found.
#include "figure/analysis_view.h"

#include "prove/proof.h"
#include "tvp/derive/constraints.h"

AnalysisView analysis_view_of_analysis(const Fixpoint *fixpoint, Selection selection) {
  return (AnalysisView){fixpoint->analysis, fixpoint, NULL, selection, true, SIZE_MAX};
}

AnalysisView analysis_view_of_proof(const Proof *proof, Selection selection) {
  return (AnalysisView){proof->analysis, proof->fixpoint, proof, selection, true, SIZE_MAX};
}

Reading *analysis_view_reading(const AnalysisView *analysis_view, size_t label) {
  return analysis_view->proof != NULL
             ? reading_of_proof(analysis_view->proof, label, analysis_view->selection)
             : reading_of_vocabulary(analysis_view->analysis->vocabulary, analysis_view->selection);
}

static const char *label_name(const AnalysisView *analysis_view, size_t label) {
  return ((const Label *)analysis_view->analysis->labels->pdata[label])->name;
}

static void add_structures(const AnalysisView *analysis_view, size_t label, FigureSet *figure_set) {
  g_autofree char *title = analysis_view_title(analysis_view, label);
  Group *group = figure_set_group_titled(
      figure_set, analysis_view->proof != NULL ? title : label_name(analysis_view, label), title);
  g_autoptr(Reading) reading = analysis_view_reading(analysis_view, label);
  size_t count = fixpoint_structure_count(analysis_view->fixpoint, label);
  size_t taken = MIN(count, analysis_view->most_per_label);
  group->omitted += count - taken;
  if (count == 0 && fixpoint_reached(analysis_view->fixpoint, label))
    figure_set_remark(figure_set, "Structures reach %s, but the analysis was set not to keep them.",
                      label_name(analysis_view, label));
  for (size_t i = 0; i < taken; i++) {
    g_autoptr(Structure) structure =
        fixpoint_structure(analysis_view->fixpoint, label, i * count / taken);
    Scene *scene = structure_scene(structure, reading, (SceneOptions){0});
    if (analysis_view->merges)
      group_merge_scene(group, scene);
    else
      group_add_scene(group, scene, NULL);
  }
}

FigureSet *analysis_view_figure_set_at(const AnalysisView *analysis_view, const GArray *labels) {
  FigureSet *figure_set = figure_set_new(NULL);
  g_autofree bool *done = g_new0(bool, analysis_view->analysis->labels->len + 1);
  for (size_t i = 0; i < labels->len; i++) {
    size_t label = g_array_index(labels, size_t, i);
    // A proof has a location for each pair of places, and never reaches most of them.
    bool is_idle = analysis_view->proof != NULL &&
                   fixpoint_structure_count(analysis_view->fixpoint, label) == 0;
    if (!done[label] && !is_idle)
      add_structures(analysis_view, label, figure_set);
    done[label] = true;
  }
  for (size_t i = 0; i < figure_set->groups->len; i++)
    group_sort(figure_set_group(figure_set, i));
  if (analysis_view->fixpoint->ending != ENDED_AT_FIXPOINT)
    figure_set_remark(figure_set,
                      "The analysis stopped before its fixpoint, so there may be more structures.");
  return figure_set;
}

static void add_breach(const AnalysisView *analysis_view, FigureSet *figure_set) {
  const Breach *breach = &analysis_view->fixpoint->breach;
  g_autofree char *where = analysis_view_title(analysis_view, breach->edge->source);
  g_autofree char *rule =
      constraint_to_string(analysis_view->analysis->vocabulary, breach->constraint);
  g_autofree char *title =
      g_strdup_printf("%s: %s breaks %s", where, breach->edge->action->name, rule);
  Group *group = figure_set_add_group(figure_set, "breach", title);
  g_autoptr(Reading) reading = analysis_view_reading(analysis_view, breach->edge->source);
  group_add_scene(group, structure_scene(breach->before, reading, (SceneOptions){0}), "before");
  group_add_scene(group, structure_scene(breach->after, reading, (SceneOptions){0}), "after");
}

static void add_finding(const AnalysisView *analysis_view, const Finding *finding,
                        FigureSet *figure_set) {
  size_t label = finding->edge->source;
  const char *text = analysis_view->proof != NULL && analysis_view->proof->reason != NULL
                         ? analysis_view->proof->reason
                         : finding->message->text;
  g_autofree char *where = analysis_view_title(analysis_view, label);
  g_autofree char *title = g_strdup_printf("%s: %s", where, text);
  g_autofree char *name = analysis_view->proof != NULL
                              ? g_strdup("alarm")
                              : g_strconcat("message-", label_name(analysis_view, label), NULL);
  Group *group = figure_set_group_titled(figure_set, name, title);
  if (group->panels->len >= analysis_view->most_per_label) {
    group->omitted++;
    return;
  }
  g_autoptr(Reading) reading = analysis_view_reading(analysis_view, label);
  // A proof's alarm is often about its own bookkeeping, which the pointers alone do not show.
  if (analysis_view->proof != NULL)
    reading_add_mentioned(reading, analysis_view->analysis->vocabulary, finding->message->condition,
                          analysis_view->selection);
  group_merge_scene(group, structure_scene(finding->witness, reading, (SceneOptions){0}));
}

FigureSet *analysis_view_figure_set_of_alarms(const AnalysisView *analysis_view) {
  FigureSet *figure_set = figure_set_new(NULL);
  const GArray *findings = analysis_view->fixpoint->findings;
  if (analysis_view->proof != NULL && analysis_view->proof->alarm != NULL)
    add_finding(analysis_view, analysis_view->proof->alarm, figure_set);
  for (size_t i = 0; analysis_view->proof == NULL && i < findings->len; i++)
    add_finding(analysis_view, &g_array_index(findings, Finding, i), figure_set);
  for (size_t i = 0; i < figure_set->groups->len; i++)
    group_sort(figure_set_group(figure_set, i));
  if (analysis_view->fixpoint->breach.edge != NULL)
    add_breach(analysis_view, figure_set);
  return figure_set;
}

static bool edge_has_finding(const Fixpoint *fixpoint, const Edge *edge) {
  for (size_t i = 0; i < fixpoint->findings->len; i++)
    if (g_array_index(fixpoint->findings, Finding, i).edge == edge)
      return true;
  return false;
}

FigureSet *analysis_view_figure_set_of_flow(const AnalysisView *analysis_view) {
  Flowchart *flowchart = flowchart_new();
  for (size_t label = 0; label < analysis_view->analysis->labels->len; label++) {
    size_t count = fixpoint_structure_count(analysis_view->fixpoint, label);
    g_autofree char *text = g_strdup_printf("%s (%zu)", label_name(analysis_view, label), count);
    flowchart_add_box(flowchart, count > 0 ? text : label_name(analysis_view, label));
  }
  for (size_t i = 0; i < analysis_view->analysis->edges->len; i++) {
    const Edge *edge = analysis_view->analysis->edges->pdata[i];
    const Action *action = edge->action;
    flowchart_add_arrow(flowchart, edge->source, edge->target,
                        action->title != NULL ? action->title : action->name,
                        edge_has_finding(analysis_view->fixpoint, edge));
  }
  FigureSet *figure_set = figure_set_new(NULL);
  figure_set->highlight = "reports a message";
  bool counted = analysis_view->fixpoint->statistics.stored > 0;
  group_add_flowchart(figure_set_add_group(figure_set, "control-flow", "Control flow"), flowchart,
                      counted ? "In brackets: the number of structures." : NULL);
  return figure_set;
}
