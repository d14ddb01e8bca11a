// Figures of the structures that an analysis found.
#include "figure/analysis_view.h"

#include "base/each.h"
#include "prove/safety/meanings.h"
#include "tvp/derive/constraints.h"

AnalysisView analysis_view_of_analysis(const Fixpoint *fixpoint, Selection selection) {
  return (AnalysisView){fixpoint->analysis, fixpoint, NULL, NULL, selection, true, SIZE_MAX};
}

AnalysisView analysis_view_of_proof(const Proof *proof, Selection selection) {
  g_assert(proof->fixpoint);
  return (AnalysisView){proof->analysis, proof->fixpoint, proof, NULL, selection, true, SIZE_MAX};
}

AnalysisView analysis_view_of_program(const SafetyProof *proof, Selection selection) {
  g_assert(proof->fixpoint);
  return (AnalysisView){proof->analysis, proof->fixpoint, NULL, proof, selection, true, SIZE_MAX};
}

Reading *analysis_view_reading(const AnalysisView *view, size_t label) {
  if (view->program != NULL)
    return reading_of_program(view->program, label, view->selection);
  return view->proof != NULL ? reading_of_proof(view->proof, label, view->selection)
                             : reading_of_vocabulary(view->analysis->vocabulary, view->selection);
}

static const char *label_name(const AnalysisView *view, size_t label) {
  return ((const Label *)view->analysis->labels->pdata[label])->name;
}

static void add_structures(const AnalysisView *view, size_t label, FigureSet *figures) {
  g_autofree char *title = analysis_view_title(view, label);
  Group *group = figure_set_group_titled(
      figures, analysis_view_is_classic(view) ? label_name(view, label) : title, title);
  g_autoptr(Reading) reading = analysis_view_reading(view, label);
  size_t count = fixpoint_structure_count(view->fixpoint, label);
  size_t taken = MIN(count, view->most_per_label);
  group->omitted += count - taken;
  if (count == 0 && fixpoint_reached(view->fixpoint, label))
    figure_set_remark(figures, "Structures reach %s, but the analysis was set not to keep them.",
                      label_name(view, label));
  for (size_t i = 0; i < taken; i++) {
    g_autoptr(Structure) structure = fixpoint_structure(view->fixpoint, label, i * count / taken);
    Scene *scene = structure_scene(structure, reading, (SceneOptions){0});
    if (view->merges)
      group_merge_scene(group, scene);
    else
      group_add_scene(group, scene, NULL);
  }
}

FigureSet *figures_at_labels(const AnalysisView *view, const GArray *labels) {
  FigureSet *figures = figure_set_new(NULL);
  g_autofree bool *done = g_new0(bool, view->analysis->labels->len + 1);
  for (size_t i = 0; i < labels->len; i++) {
    size_t label = g_array_index(labels, size_t, i);
    // A proof has a location for each pair of places, and never reaches most of them.
    bool is_idle =
        !analysis_view_is_classic(view) && fixpoint_structure_count(view->fixpoint, label) == 0;
    if (!done[label] && !is_idle)
      add_structures(view, label, figures);
    done[label] = true;
  }
  FOR_EACH (Group, group, figures->groups)
    group_sort(group);
  if (view->fixpoint->ending != ENDED_AT_FIXPOINT)
    figure_set_remark(figures,
                      "The analysis stopped before its fixpoint, so there may be more structures.");
  return figures;
}

static void add_breach(const AnalysisView *view, FigureSet *figures) {
  const Breach *breach = &view->fixpoint->breach;
  g_autofree char *where = analysis_view_title(view, breach->edge->source);
  g_autofree char *rule = constraint_to_string(view->analysis->vocabulary, breach->constraint);
  g_autofree char *title =
      g_strdup_printf("%s: %s breaks %s", where, breach->edge->action->name, rule);
  Group *group = figure_set_add_group(figures, "breach", title);
  g_autoptr(Reading) reading = analysis_view_reading(view, breach->edge->source);
  group_add_scene(group, structure_scene(breach->before, reading, (SceneOptions){0}), "before");
  group_add_scene(group, structure_scene(breach->after, reading, (SceneOptions){0}), "after");
}

static void add_finding(const AnalysisView *view, const Finding *finding, FigureSet *figures) {
  size_t label = finding->edge->source;
  const char *text = view->proof != NULL && view->proof->reason != NULL ? view->proof->reason
                                                                        : finding->message->text;
  g_autofree char *where = analysis_view_title(view, label);
  g_autofree char *title = g_strdup_printf("%s: %s", where, text);
  g_autofree char *name = view->proof != NULL
                              ? g_strdup("alarm")
                              : g_strconcat("message-", label_name(view, label), NULL);
  Group *group = figure_set_group_titled(figures, name, title);
  if (group->panels->len >= view->most_per_label) {
    group->omitted++;
    return;
  }
  g_autoptr(Reading) reading = analysis_view_reading(view, label);
  // A proof's alarm is often about its own bookkeeping, which the pointers alone do not show.
  if (view->proof != NULL)
    reading_add_mentioned(reading, view->analysis->vocabulary, finding->message->condition,
                          view->selection);
  group_merge_scene(group, structure_scene(finding->witness, reading, (SceneOptions){0}));
}

// The witness itself lies among the steps of a statement, where the registers have no names.
static void add_program_alarm(const AnalysisView *view, const Finding *finding,
                              FigureSet *figures) {
  g_autoptr(GArray) path = fixpoint_path(view->fixpoint, finding);
  size_t label = finding->edge->source;
  const Structure *structure = finding->witness;
  const bool is_named = safety_proof_meeting(view->program, label) != NULL;
  FOR_EACH_VALUE (const PathStep, step, path)
    if (!is_named && step->edge && safety_proof_meeting(view->program, step->edge->target)) {
      label = step->edge->target;
      structure = step->structure;
    }
  g_autofree char *where = analysis_view_title(view, label);
  g_autofree char *title =
      g_strdup_printf("Line %u: %s", view->program->location.line, view->program->reason);
  g_autoptr(Reading) reading = analysis_view_reading(view, label);
  group_add_scene(figure_set_add_group(figures, "alarm", title),
                  structure_scene(structure, reading, (SceneOptions){0}), where);
}

FigureSet *figures_of_alarms(const AnalysisView *view) {
  FigureSet *figures = figure_set_new(NULL);
  const GArray *findings = view->fixpoint->findings;
  if (view->proof != NULL && view->proof->alarm != NULL)
    add_finding(view, view->proof->alarm, figures);
  if (view->program != NULL && findings->len > 0)
    add_program_alarm(view, &g_array_index(findings, Finding, 0), figures);
  for (size_t i = 0; analysis_view_is_classic(view) && i < findings->len; i++)
    add_finding(view, &g_array_index(findings, Finding, i), figures);
  FOR_EACH (Group, group, figures->groups)
    group_sort(group);
  if (view->fixpoint->breach.edge != NULL)
    add_breach(view, figures);
  return figures;
}

static bool edge_has_finding(const Fixpoint *fixpoint, const Edge *edge) {
  FOR_EACH_VALUE (const Finding, finding, fixpoint->findings)
    if (finding->edge == edge)
      return true;
  return false;
}

FigureSet *figures_of_flow(const AnalysisView *view) {
  Flowchart *flowchart = flowchart_new();
  for (size_t label = 0; label < view->analysis->labels->len; label++) {
    size_t count = fixpoint_structure_count(view->fixpoint, label);
    g_autofree char *text = g_strdup_printf("%s (%zu)", label_name(view, label), count);
    flowchart_add_box(flowchart, count > 0 ? text : label_name(view, label));
  }
  FOR_EACH (const Edge, edge, view->analysis->edges) {
    const Action *action = edge->action;
    flowchart_add_arrow(flowchart, edge->source, edge->target,
                        action->title != NULL ? action->title : action->name,
                        edge_has_finding(view->fixpoint, edge));
  }
  FigureSet *figures = figure_set_new(NULL);
  figures->highlight = "reports a message";
  bool counted = view->fixpoint->statistics.stored > 0;
  group_add_flowchart(figure_set_add_group(figures, "control-flow", "Control flow"), flowchart,
                      counted ? "In brackets: the number of structures." : NULL);
  return figures;
}
