// Turns the options of `tvla3 draw` into locations and edges of a finished analysis.
#include "cli/draw.h"

#include "engine/stages.h"
#include "figure/study.h"

#include <string.h>

static Album *no_such_location(const Drawing *drawing, const Study *study, const char *what,
                               const char *name) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (size_t i = 0; i < study->analysis->labels->len; i++)
    g_ptr_array_add(names, ((const Label *)study->analysis->labels->pdata[i])->name);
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
static GArray *starts_of_line(const Drawing *drawing, const Study *study, const char *text) {
  g_autofree char *file = NULL;
  guint64 line = 0;
  if (!parse_line(text, &file, &line)) {
    command_error(drawing->invocation, "'%s' is not a line; write N or FILE:N", text);
    return NULL;
  }
  g_autoptr(GArray) all = study_line_starts(study);
  g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(LineStart));
  int64_t nearest = 0;
  for (size_t i = 0; i < all->len; i++) {
    const LineStart *start = &g_array_index(all, LineStart, i);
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

static Album *album_at_lines(const Drawing *drawing, const Study *study) {
  g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(LineStart));
  for (const char *const *line = drawing->settings->lines; *line != NULL; line++) {
    g_autoptr(GArray) own = starts_of_line(drawing, study, *line);
    if (own == NULL)
      return NULL;
    g_array_append_vals(starts, own->data, own->len);
  }
  g_autoptr(GArray) labels = line_start_labels(starts);
  return study_album_at(study, labels);
}

static Album *album_at_locations(const Drawing *drawing, const Study *study,
                                 const char *const *patterns) {
  g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(size_t));
  for (; *patterns != NULL; patterns++) {
    g_autoptr(GArray) own = study_labels_named(study, *patterns);
    if (own->len == 0)
      return no_such_location(drawing, study, "location", *patterns);
    g_array_append_vals(labels, own->data, own->len);
  }
  return study_album_at(study, labels);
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
static bool edge_is_named(const Study *study, const Edge *edge, const char *where) {
  const Action *action = edge->action;
  g_autofree char *bare = g_strndup(action->name, strcspn(action->name, "("));
  return strcmp(((const Label *)study->analysis->labels->pdata[edge->source])->name, where) == 0 ||
         strcmp(bare, where) == 0 || equal_but_for_spaces(action->name, where) ||
         equal_but_for_spaces(action->title, where);
}

// NULL after printing an error.
static GPtrArray *edges_to_step(const Drawing *drawing, const Study *study, const char *where) {
  g_autoptr(GPtrArray) edges = g_ptr_array_new();
  for (size_t i = 0; i < study->analysis->edges->len; i++)
    if (edge_is_named(study, study->analysis->edges->pdata[i], where))
      g_ptr_array_add(edges, study->analysis->edges->pdata[i]);
  if (edges->len > 0)
    return g_steal_pointer(&edges);
  g_autofree char *file = NULL;
  guint64 line = 0;
  if (parse_line(where, &file, &line)) {
    g_autoptr(GArray) starts = starts_of_line(drawing, study, where);
    return starts == NULL ? NULL : study_edges_of_line(study, starts);
  }
  if (analysis_find_label(study->analysis, where) != NULL)
    command_error(drawing->invocation, "no action leaves the location '%s'", where);
  else
    no_such_location(drawing, study, "action or location", where);
  return NULL;
}

static Album *album_of_step(const Drawing *drawing, const Study *study) {
  const DrawSettings *settings = drawing->settings;
  g_autoptr(GPtrArray) edges = edges_to_step(drawing, study, settings->step);
  if (edges == NULL)
    return NULL;
  g_autoptr(Stepper) stepper = stepper_new(study->analysis);
  Album *album = study_album_of_stages(study, stepper, edges, settings->structure);
  if (album == NULL && settings->structure > 0)
    command_error(drawing->invocation, "'%s' has no structure %zu that its action applies to",
                  settings->step, settings->structure);
  else if (album == NULL)
    command_error(drawing->invocation, "'%s' has no structure that its action applies to",
                  settings->step);
  return album;
}

static Album *album_of_loops(const Drawing *drawing, const Study *study) {
  g_autoptr(GArray) labels = study_loop_heads(study, drawing->settings->method);
  if (labels->len > 0)
    return study_album_at(study, labels);
  if (study->proof != NULL)
    command_error(drawing->invocation,
                  "the analysis did not get into '%s'; see what tvla3 check says",
                  drawing->settings->method);
  else
    command_error(drawing->invocation, "the program has no loop; choose locations with --at");
  return NULL;
}

Album *draw_study(Drawing *drawing, Study *study) {
  const DrawSettings *settings = drawing->settings;
  drawing->incomplete = study->fixpoint->ending == ENDED_BY_BUDGET;
  if (drawing->incomplete)
    diagnostics_warning(drawing->input->diagnostics, (Location){0}, "%s stopped the analysis",
                        exhaustion_describe(study->fixpoint->exhaustion));
  // One file for each structure, but one panel for those that a sheet would show alike.
  study->merges = !drawing->to_folder;
  study->most_per_label = MAX(drawing->limit, 2000);
  if (settings->at != NULL)
    return album_at_locations(drawing, study, settings->at);
  if (settings->lines != NULL)
    return album_at_lines(drawing, study);
  if (settings->step != NULL)
    return album_of_step(drawing, study);
  if (settings->cfg)
    return study_album_of_flow(study);
  if (settings->method != NULL || (settings->invariant && study->proof == NULL))
    return album_of_loops(drawing, study);
  if (settings->counterexample && study->fixpoint->findings->len == 0) {
    command_error(drawing->invocation, "there is nothing to draw: the analysis reports no message");
    return NULL;
  }
  g_autoptr(GArray) labels = drawing->to_folder && study->proof == NULL
                                 ? study_printed_labels(study)
                                 : study_main_labels(study);
  Album *album = settings->invariant ? album_new(NULL) : study_album_of_alarms(study);
  if (!settings->counterexample)
    album_append(album, study_album_at(study, labels));
  return album;
}
