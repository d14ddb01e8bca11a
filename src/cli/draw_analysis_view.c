// Turns the options of `tvla3 draw` into locations and edges of a finished analysis.
#include "cli/draw.h"

#include "base/each.h"
#include "engine/stages.h"
#include "figure/analysis_view.h"

#include <string.h>

static FigureSet *no_such_location(const Drawing *drawing, const AnalysisView *view,
                                   const char *what, const char *name) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (size_t i = 0; i < view->analysis->labels->len; i++)
    g_ptr_array_add(names, ((const Label *)view->analysis->labels->pdata[i])->name);
  return draw_no_such(drawing, what, name, names);
}

// Reads "N" or "FILE:N". The caller frees the file's name, which is NULL for the former.
static bool parse_line(const char *text, char **file, guint64 *line) {
  const char *colon = strrchr(text, ':');
  *file = colon == NULL ? NULL : g_strndup(text, colon - text);
  return g_ascii_string_to_unsigned(colon == NULL ? text : colon + 1, 10, 1, UINT32_MAX, line,
                                    NULL);
}

static bool is_in_file(const Drawing *drawing, const Source *source, const char *file) {
  if (source == NULL || file == NULL)
    return source == drawing->input->source;
  g_autofree char *tail = g_strconcat("/", file, NULL);
  return strcmp(source->name, file) == 0 || g_str_has_suffix(source->name, tail);
}

// The LineStarts of one line, or NULL after printing an error.
static GArray *starts_of_line(const Drawing *drawing, const AnalysisView *view, const char *text) {
  g_autofree char *file = NULL;
  guint64 line = 0;
  if (!parse_line(text, &file, &line)) {
    command_error(drawing->invocation, "'%s' is not a line; write N or FILE:N", text);
    return NULL;
  }
  g_autoptr(GArray) all = analysis_view_line_starts(view);
  g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(LineStart));
  int64_t nearest = 0;
  FOR_EACH_VALUE (const LineStart, start, all) {
    int64_t own = start->location.line;
    if (!is_in_file(drawing, start->location.source, file))
      continue;
    if (own == (int64_t)line)
      g_array_append_vals(starts, start, 1);
    if (nearest == 0 || ABS(own - (int64_t)line) < ABS(nearest - (int64_t)line))
      nearest = own;
  }
  if (starts->len > 0)
    return g_steal_pointer(&starts);
  g_autofree char *hint = g_strdup_printf("; the nearest is on line %d", (int)nearest);
  command_error(drawing->invocation, "the analysis runs no statement on line %u of %s%s",
                (unsigned)line, file != NULL ? file : drawing->input->source->name,
                nearest > 0 ? hint : "");
  return NULL;
}

static FigureSet *figure_set_at_lines(const Drawing *drawing, const AnalysisView *view) {
  g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(LineStart));
  for (const char *const *line = drawing->settings->lines; *line != NULL; line++) {
    g_autoptr(GArray) own = starts_of_line(drawing, view, *line);
    if (own == NULL)
      return NULL;
    g_array_append_vals(starts, own->data, own->len);
  }
  g_autoptr(GArray) labels = line_start_labels(starts);
  return figures_at_labels(view, labels);
}

static FigureSet *figure_set_at_locations(const Drawing *drawing, const AnalysisView *view,
                                          const char *const *patterns) {
  g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(size_t));
  for (; *patterns != NULL; patterns++) {
    g_autoptr(GArray) own = analysis_view_labels_named(view, *patterns);
    if (own->len == 0)
      return no_such_location(drawing, view, "location", *patterns);
    g_array_append_vals(labels, own->data, own->len);
  }
  return figures_at_labels(view, labels);
}

static bool equal_but_for_spaces(const char *a, const char *b) {
  for (; a != NULL; a++, b++) {
    a += strspn(a, " ");
    b += strspn(b, " ");
    if (*a != *b || *a == '\0')
      return *a == *b;
  }
  return false;
}

// A location stands for the edges that leave it, and an action's bare name for all its uses.
static bool edge_is_named(const AnalysisView *view, const Edge *edge, const char *where) {
  const Action *action = edge->action;
  g_autofree char *bare = g_strndup(action->name, strcspn(action->name, "("));
  return strcmp(((const Label *)view->analysis->labels->pdata[edge->source])->name, where) == 0 ||
         strcmp(bare, where) == 0 || equal_but_for_spaces(action->name, where) ||
         equal_but_for_spaces(action->title, where);
}

// NULL after printing an error.
static GPtrArray *edges_to_step(const Drawing *drawing, const AnalysisView *view,
                                const char *where) {
  g_autoptr(GPtrArray) edges = g_ptr_array_new();
  for (size_t i = 0; i < view->analysis->edges->len; i++)
    if (edge_is_named(view, view->analysis->edges->pdata[i], where))
      g_ptr_array_add(edges, view->analysis->edges->pdata[i]);
  if (edges->len > 0)
    return g_steal_pointer(&edges);
  g_autofree char *file = NULL;
  guint64 line = 0;
  if (parse_line(where, &file, &line)) {
    g_autoptr(GArray) starts = starts_of_line(drawing, view, where);
    return starts == NULL ? NULL : analysis_view_edges_of_line(view, starts);
  }
  if (analysis_find_label(view->analysis, where) != NULL)
    command_error(drawing->invocation, "no action leaves the location '%s'", where);
  else
    no_such_location(drawing, view, "action or location", where);
  return NULL;
}

static FigureSet *figure_set_of_step(const Drawing *drawing, const AnalysisView *view) {
  const DrawSettings *settings = drawing->settings;
  g_autoptr(GPtrArray) edges = edges_to_step(drawing, view, settings->step);
  if (edges == NULL)
    return NULL;
  g_autoptr(Stepper) stepper = stepper_new(view->analysis);
  FigureSet *figures = figures_of_stages(view, stepper, edges, settings->structure);
  if (figures == NULL && settings->structure > 0)
    command_error(drawing->invocation, "'%s' has no structure %zu that its action applies to",
                  settings->step, settings->structure);
  else if (figures == NULL)
    command_error(drawing->invocation, "'%s' has no structure that its action applies to",
                  settings->step);
  return figures;
}

static FigureSet *figure_set_of_loops(const Drawing *drawing, const AnalysisView *view) {
  g_autoptr(GArray) labels = analysis_view_loop_heads(view, drawing->method);
  if (labels->len > 0)
    return figures_at_labels(view, labels);
  if (view->proof != NULL)
    command_error(drawing->invocation,
                  "the analysis did not get into '%s'; see what tvla3 check says", drawing->method);
  else
    command_error(drawing->invocation, "the program has no loop; choose %s",
                  view->program != NULL ? "lines with --line" : "locations with --at");
  return NULL;
}

FigureSet *draw_analysis_view(Drawing *drawing, AnalysisView *view) {
  const DrawSettings *settings = drawing->settings;
  drawing->incomplete |= view->fixpoint->ending == ENDED_BY_BUDGET;
  if (drawing->incomplete)
    diagnostics_warning(drawing->input->diagnostics, (Location){0}, "%s stopped the analysis",
                        exhaustion_describe(budget_check(drawing->budget)));
  // One file for each structure, but one panel for those that a sheet would show alike.
  view->merges = !drawing->to_folder;
  view->most_per_label = MAX(drawing->limit, 2000);
  if (settings->at != NULL)
    return figure_set_at_locations(drawing, view, settings->at);
  if (settings->lines != NULL)
    return figure_set_at_lines(drawing, view);
  if (settings->step != NULL)
    return figure_set_of_step(drawing, view);
  if (settings->cfg)
    return figures_of_flow(view);
  if (drawing->method != NULL || (settings->invariant && view->proof == NULL))
    return figure_set_of_loops(drawing, view);
  if (settings->counterexample && view->fixpoint->findings->len == 0) {
    command_error(drawing->invocation, "there is nothing to draw: the analysis reports no message");
    return NULL;
  }
  g_autoptr(GArray) labels = drawing->to_folder && analysis_view_is_classic(view)
                                 ? analysis_view_printed_labels(view)
                                 : analysis_view_main_labels(view);
  FigureSet *figures = settings->invariant ? figure_set_new(NULL) : figures_of_alarms(view);
  if (!settings->counterexample)
    figure_set_append(figures, figures_at_labels(view, labels));
  return figures;
}
