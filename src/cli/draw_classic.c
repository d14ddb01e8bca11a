// `tvla3 draw` on a classic analysis, and on a file of structures.
#include "cli/draw.h"

#include "base/each.h"
#include "figure/analysis_view.h"
#include "tvp/classic/job.h"
#include "tvp/classic/tvs.h"

static void check_selection(const Drawing *drawing, const Vocabulary *vocabulary) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  append_predicate_names(vocabulary, names);
  draw_check_selection(drawing, names);
}

// Names such as _0, which TVLA makes up, say less than numbers in reading order.
static const char *const *own_names(const TvsStructure *entry) {
  for (char **name = entry->node_names; *name != NULL; name++)
    if (**name != '_')
      return (const char *const *)entry->node_names;
  return NULL;
}

static Group *group_for(FigureSet *figures, const char *label) {
  g_autofree char *title = label == NULL ? NULL : g_strconcat("At ", label, NULL);
  return figure_set_group_titled(figures, label == NULL ? "structure" : label, title);
}

static FigureSet *figure_set_of_file(const Drawing *drawing, const TvsFile *file,
                                     const Reading *reading) {
  const char *const *at = drawing->settings->at;
  for (const char *const *pattern = at; pattern != NULL && *pattern != NULL; pattern++) {
    bool matches = false;
    for (size_t i = 0; i < file->labels->len; i++)
      matches |= g_pattern_match_simple(*pattern, file->labels->pdata[i]);
    if (!matches)
      return draw_no_such(drawing, "location", *pattern, file->labels);
  }
  FigureSet *figures = figure_set_new(NULL);
  FOR_EACH (const TvsStructure, entry, file->structures) {
    if (at != NULL && (entry->label == NULL || !patterns_match(at, entry->label)))
      continue;
    SceneOptions options = {.node_names = own_names(entry)};
    group_add_scene(group_for(figures, entry->label),
                    structure_scene(entry->structure, reading, options), entry->text);
  }
  return figures;
}

FigureSet *draw_structures(Drawing *drawing) {
  g_autoptr(TvsFile) file = tvs_read(drawing->input->text, NULL, drawing->input->diagnostics);
  if (file == NULL)
    return NULL;
  check_selection(drawing, file->inferred);
  g_autoptr(GPtrArray) structures = g_ptr_array_new();
  for (size_t i = 0; i < file->structures->len; i++)
    g_ptr_array_add(structures, ((const TvsStructure *)file->structures->pdata[i])->structure);
  g_autoptr(Reading) reading =
      reading_of_examples(file->inferred, structures, drawing->settings->selection);
  return figure_set_of_file(drawing, file, reading);
}

// The analysis has not kept the names of the nodes, so its input is read once more.
static FigureSet *figure_set_of_input(const Drawing *drawing, const Analysis *analysis) {
  if (analysis->initial->len == 0)
    return figure_set_new(NULL);
  const Source *source = ((const InitialStructure *)analysis->initial->pdata[0])->location.source;
  while (source->included_from.source != NULL)
    source = source->included_from.source;
  Input *input = drawing->input;
  g_autoptr(Preprocessed) text = preprocess(
      input->sources, source, &drawing->invocation->input.preprocess, input->diagnostics);
  g_autoptr(TvsFile) file =
      text == NULL ? NULL : tvs_read(text, analysis->vocabulary, input->diagnostics);
  g_autoptr(Reading) reading =
      reading_of_vocabulary(analysis->vocabulary, drawing->settings->selection);
  return file == NULL ? NULL : figure_set_of_file(drawing, file, reading);
}

FigureSet *draw_classic(Drawing *drawing) {
  const Invocation *invocation = drawing->invocation;
  Input *input = drawing->input;
  ClassicJob job = {.program = invocation->operands[0],
                    .program_text = input->text,
                    .input = invocation->operands[1],
                    .preprocess = invocation->input.preprocess,
                    .property_files = drawing->settings->properties,
                    .for_verdict = true};
  g_autoptr(Configuration) configuration = configuration_new();
  g_autoptr(Analysis) analysis =
      classic_job_load(&job, configuration, input->sources, input->diagnostics);
  if (analysis == NULL)
    return NULL;
  check_selection(drawing, analysis->vocabulary);
  if (drawing->settings->initial)
    return figure_set_of_input(drawing, analysis);
  analysis->settings.save = SAVE_ALL;
  FixpointOptions options = configuration_limits(configuration);
  options.budget = drawing->budget;
  options.threads = invocation->threads;
  g_autoptr(Fixpoint) fixpoint = fixpoint_run(analysis, &options);
  AnalysisView view = analysis_view_of_analysis(fixpoint, drawing->settings->selection);
  return draw_analysis_view(drawing, &view);
}
