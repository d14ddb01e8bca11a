// Gathers the figures of a claim while its proof or counterexample is still at hand.
#include "report/figures_private.h"

#include "engine/stages.h"
#include "figure/analysis_view.h"
#include "figure/run_figure_set.h"
#include "figure/write.h"
#include "prove/proof.h"
#include "run/replay.h"

#include <string.h>

// These keep a report to a few megabytes, however large the fixpoint is.
enum {
  MOST_IN_A_VIEW = 200,
  MOST_ON_ALL_LINES = 2400,
  FEWEST_ON_A_LINE = 4,
  MOST_LINES_WITH_STAGES = 200,
  MOST_ON_A_SHEET = 48,
  MOST_CALLS = 120,
};

static void listing_free(void *data) {
  SourceListing *listing = data;
  g_free(listing->title);
  g_free(listing->text);
  g_free(listing);
}

static void line_view_free(void *data) {
  LineView *view = data;
  figure_set_free(view->structures);
  figure_set_free(view->stages);
  g_free(view);
}

ReportData *report_data_new(bool explorable) {
  ReportData *report_data = g_new0(ReportData, 1);
  report_data->explorable = explorable;
  report_data->views = g_ptr_array_new_with_free_func((GDestroyNotify)figure_set_free);
  report_data->listings = g_ptr_array_new_with_free_func(listing_free);
  report_data->lines = g_ptr_array_new_with_free_func(line_view_free);
  return report_data;
}

void report_data_free(ReportData *report_data) {
  if (report_data == NULL)
    return;
  g_free(report_data->file);
  g_free(report_data->name);
  g_free(report_data->text);
  g_ptr_array_unref(report_data->views);
  g_ptr_array_unref(report_data->listings);
  g_ptr_array_unref(report_data->lines);
  g_free(report_data);
}

static void add_listing(ReportData *report_data, size_t pane, const char *title,
                        const Source *source, uint32_t first_line, uint32_t last_line) {
  const char *start = source->text;
  for (uint32_t line = 1; line < first_line && strchr(start, '\n') != NULL; line++)
    start = strchr(start, '\n') + 1;
  const char *end = start;
  for (uint32_t line = first_line; line <= last_line && *end != '\0'; line++) {
    end += strcspn(end, "\n");
    end += *end == '\n';
  }
  SourceListing *listing = g_new(SourceListing, 1);
  *listing = (SourceListing){pane,       g_strdup(title), g_strndup(start, end - start),
                             first_line, last_line,       source};
  g_ptr_array_add(report_data->listings, listing);
}

static bool find_listing(const ReportData *report_data, size_t pane, Location location,
                         size_t *index) {
  for (*index = 0; *index < report_data->listings->len; ++*index) {
    const SourceListing *listing = report_data->listings->pdata[*index];
    if (listing->pane == pane && listing->source == location.source &&
        listing->first_line <= location.line && location.line <= listing->last_line)
      return true;
  }
  return false;
}

static void list_class(ReportData *report_data, size_t pane, const Record *class) {
  size_t index = 0;
  const Source *source = class->location.source;
  if (source == NULL || find_listing(report_data, pane, class->location, &index))
    return;
  g_autofree char *file = g_path_get_basename(source->name);
  g_autofree char *title = g_strdup_printf("%s, in %s", class->name, file);
  add_listing(report_data, pane, title, source, class->location.line,
              class->end.source == source ? class->end.line : UINT32_MAX);
}

// A class, those that it extends, and those whose objects it holds.
static void list_family(ReportData *report_data, size_t pane, const Record *class) {
  for (const Record *member = class; member != NULL; member = member->base)
    list_class(report_data, pane, member);
  for (size_t i = 0; i < class->fields->len; i++) {
    const Field *field = class->fields->pdata[i];
    for (const Record *held = type_is_object(field->type) ? type_object(field->type) : NULL;
         held != NULL; held = held->base)
      list_class(report_data, pane, held);
  }
}

void report_data_list_classes(ReportData *report_data, const SubtypeClaim *claim) {
  for (size_t side = 0; side < SIDE_COUNT; side++)
    list_family(report_data, side, claim->interface->classes[side]);
}

void report_data_add_claim(ReportData *report_data, const Claim *claim) {
  if (report_data == NULL || claim->kind == CLAIM_REFACTORING)
    return;
  if (claim->kind == CLAIM_SUBTYPE) {
    report_data_list_classes(report_data, claim->subtype);
    return;
  }
  for (size_t i = 0; i < claim->preserve->changes->len; i++) {
    const ClassChange *change = &g_array_index(claim->preserve->changes, ClassChange, i);
    list_family(report_data, 0, change->before);
    list_family(report_data, 1, change->after);
  }
  list_family(report_data, 0, claim->preserve->driver);
}

// Lists the whole file if no listing of the pane has the line.
static LineView *line_view(ReportData *report_data, size_t pane, Location location) {
  size_t listing = 0;
  if (!find_listing(report_data, pane, location, &listing))
    add_listing(report_data, pane, location.source->name, location.source, 1, UINT32_MAX);
  for (size_t i = 0; i < report_data->lines->len; i++) {
    LineView *view = report_data->lines->pdata[i];
    if (view->listing == listing && view->line == location.line)
      return view;
  }
  LineView *view = g_new0(LineView, 1);
  *view = (LineView){.listing = listing, .line = location.line};
  g_ptr_array_add(report_data->lines, view);
  return view;
}

void report_data_blame(ReportData *report_data, size_t pane, Location location) {
  if (report_data->explorable && location.source != NULL)
    line_view(report_data, pane, location)->blamed = true;
}

static void add_view(ReportData *report_data, FigureSet *figure_set, const char *title) {
  if (figure_set->groups->len == 0) {
    figure_set_free(figure_set);
    return;
  }
  figure_set->title = g_strdup(title);
  figure_set_trim(figure_set, MOST_IN_A_VIEW);
  g_ptr_array_add(report_data->views, figure_set);
}

// Maps each line that starts somewhere to its LineStarts.
static GHashTable *starts_by_line(ReportData *report_data, const AnalysisView *analysis_view) {
  GHashTable *table = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  g_autoptr(GArray) starts = analysis_view_line_starts(analysis_view);
  for (size_t i = 0; i < starts->len; i++) {
    const LineStart *start = &g_array_index(starts, LineStart, i);
    if (start->location.source == NULL)
      continue;
    LineView *view = line_view(report_data, start->side, start->location);
    if (!g_hash_table_contains(table, view))
      g_hash_table_insert(table, view, g_array_new(FALSE, FALSE, sizeof(LineStart)));
    g_array_append_vals(g_hash_table_lookup(table, view), start, 1);
  }
  return table;
}

static void add_lines(ReportData *report_data, AnalysisView analysis_view) {
  g_autoptr(GHashTable) table = starts_by_line(report_data, &analysis_view);
  g_autoptr(Stepper) stepper = stepper_new(analysis_view.analysis);
  size_t share = MOST_ON_ALL_LINES / MAX(g_hash_table_size(table), 1);
  share = CLAMP(share, FEWEST_ON_A_LINE, MOST_IN_A_VIEW);
  for (size_t i = 0; i < report_data->lines->len; i++) {
    LineView *view = report_data->lines->pdata[i];
    const GArray *starts = g_hash_table_lookup(table, view);
    if (starts == NULL || view->structures != NULL)
      continue;
    g_autoptr(GArray) labels = line_start_labels(starts);
    analysis_view.most_per_label = MAX(8 * share / labels->len, 1);
    view->structures = analysis_view_figure_set_at(&analysis_view, labels);
    figure_set_trim(view->structures, share);
    g_autoptr(GPtrArray) edges = analysis_view_edges_of_line(&analysis_view, starts);
    if (i < MOST_LINES_WITH_STAGES)
      view->stages = analysis_view_figure_set_of_stages(&analysis_view, stepper, edges, 0);
    else
      figure_set_remark(view->structures, "The stages of this line are left out.");
    if (view->stages != NULL)
      figure_set_trim(view->stages, MOST_ON_A_SHEET);
  }
}

static void add_analysis_view(ReportData *report_data, AnalysisView analysis_view,
                              const char *main_title) {
  analysis_view.most_per_label = 8 * MOST_IN_A_VIEW;
  g_autoptr(GArray) labels = analysis_view_main_labels(&analysis_view);
  add_view(report_data, analysis_view_figure_set_of_alarms(&analysis_view),
           analysis_view.proof != NULL ? "Alarm" : "Messages");
  add_view(report_data, analysis_view_figure_set_at(&analysis_view, labels), main_title);
  if (report_data->explorable)
    add_lines(report_data, analysis_view);
}

static void add_initial_structures(ReportData *report_data, const Analysis *analysis) {
  g_autoptr(Reading) reading = reading_of_vocabulary(analysis->vocabulary, (Selection){0});
  for (size_t i = 0; i < MIN(analysis->initial->len, MOST_IN_A_VIEW); i++) {
    const InitialStructure *initial = analysis->initial->pdata[i];
    if (initial->location.source == NULL)
      continue;
    LineView *view = line_view(report_data, 1, initial->location);
    if (view->structures == NULL)
      view->structures = figure_set_new(NULL);
    group_add_scene(figure_set_group_titled(view->structures, "initial", "Initial structure"),
                    structure_scene(initial->structure, reading, (SceneOptions){0}), NULL);
  }
}

void report_data_add_analysis(ReportData *report_data, const Fixpoint *fixpoint) {
  if (report_data == NULL)
    return;
  AnalysisView analysis_view = analysis_view_of_analysis(fixpoint, (Selection){0});
  add_analysis_view(report_data, analysis_view, "Result");
  if (!report_data->explorable)
    return;
  add_view(report_data, analysis_view_figure_set_of_flow(&analysis_view), "Control flow");
  add_initial_structures(report_data, fixpoint->analysis);
  for (size_t i = 0; i < fixpoint->findings->len; i++)
    report_data_blame(report_data, 0, g_array_index(fixpoint->findings, Finding, i).edge->location);
}

void report_data_add_proof(ReportData *report_data, const Proof *proof) {
  if (report_data == NULL)
    return;
  report_data_list_classes(report_data, proof->model->problem->claim);
  if (proof->fixpoint == NULL)
    return;
  add_analysis_view(report_data, analysis_view_of_proof(proof, (Selection){0}),
                    proof->status == PROOF_COMPLETE ? "Invariant" : "States found between calls");
  if (proof->alarm == NULL)
    return;
  ProgramPoint place = proof_place(proof, proof->alarm->edge->source);
  if (place.kind == PLACE_BODY && place.at[place.turn] != NULL)
    report_data_blame(report_data, place.turn, place.at[place.turn]->location);
}

FigureSet *report_data_take_figures(ReportData *report_data) {
  FigureSet *figure_set = figure_set_new(NULL);
  while (report_data->views->len > 0)
    figure_set_append(figure_set, g_ptr_array_steal_index(report_data->views, 0));
  return figure_set;
}

void report_data_conclude(ReportData *report_data, const Source *source, const char *name,
                          Verdict verdict, const char *text) {
  if (report_data == NULL)
    return;
  report_data->file = g_strdup(source->name);
  report_data->name = g_strdup(name);
  report_data->verdict = verdict;
  report_data->text = g_strdup(text);
  if (report_data->listings->len == 0)
    add_listing(report_data, 0, source->name, source, 1, UINT32_MAX);
}

static Picture *evidence_sheet(const ReportData *report_data, Graphviz *graphviz) {
  g_autofree char *title =
      g_strdup_printf("%s: %s", report_data->name, verdict_name(report_data->verdict));
  if (report_data->views->len == 0) {
    g_autoptr(FigureSet) empty = figure_set_new(title);
    figure_set_remark(empty,
                      "No structures stand behind this verdict. See what tvla3 check prints.");
    return figure_set_sheet(empty, SHEET_STYLE_DEFAULT, graphviz);
  }
  FigureSet evidence = *(const FigureSet *)report_data->views->pdata[0];
  evidence.title = title;
  return figure_set_sheet(&evidence, SHEET_STYLE_DEFAULT, graphviz);
}

// One graph for all claims, because most viewers show only the first graph of a file.
void reports_data_format_dot(const GPtrArray *reports_data, GString *out) {
  g_autoptr(Graphviz) graphviz = graphviz_new();
  g_autoptr(Picture) page = picture_new();
  for (size_t i = 0; i < reports_data->len; i++) {
    g_autoptr(Picture) sheet = evidence_sheet(reports_data->pdata[i], graphviz);
    picture_add_picture(page, sheet, (Vector){0, i == 0 ? 0 : picture_bounds(page).bottom + 90});
  }
  picture_write_dot(page, PALETTE_GREY, out);
}

void report_data_add_counterexample(ReportData *report_data, const Replay *replay) {
  if (report_data == NULL)
    return;
  FigureSet *run = figure_set_of_run(replay, (Selection){0}, MOST_CALLS);
  run->title = g_strdup("Counterexample");
  g_ptr_array_insert(report_data->views, 0, run);
  report_data_list_classes(report_data, replay->problem->claim);
  for (size_t side = 0; side < SIDE_COUNT; side++)
    report_data_blame(report_data, side, replay->location[side]);
}
