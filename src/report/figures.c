// Gathers the figures of a claim while its proof or counterexample is still at hand.
#include "report/figures.h"

#include "base/each.h"
#include "engine/stages.h"
#include "figure/analysis_view.h"
#include "figure/failure_figure_set.h"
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
  LineView *line = data;
  figure_set_free(line->structures);
  figure_set_free(line->stages);
  g_free(line);
}

ClaimFigures *claim_figures_new(bool explorable) {
  ClaimFigures *figures = g_new0(ClaimFigures, 1);
  figures->explorable = explorable;
  figures->views = g_ptr_array_new_with_free_func((GDestroyNotify)figure_set_free);
  figures->listings = g_ptr_array_new_with_free_func(listing_free);
  figures->lines = g_ptr_array_new_with_free_func(line_view_free);
  return figures;
}

void claim_figures_free(ClaimFigures *figures) {
  if (figures == NULL)
    return;
  g_free(figures->file);
  g_free(figures->name);
  g_free(figures->text);
  g_ptr_array_unref(figures->views);
  g_ptr_array_unref(figures->listings);
  g_ptr_array_unref(figures->lines);
  g_free(figures);
}

static void add_listing(ClaimFigures *figures, size_t pane, const char *title, const Source *source,
                        uint32_t first_line, uint32_t last_line) {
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
  g_ptr_array_add(figures->listings, listing);
}

static bool find_listing(const ClaimFigures *figures, size_t pane, Location location,
                         size_t *index) {
  for (*index = 0; *index < figures->listings->len; ++*index) {
    const SourceListing *listing = figures->listings->pdata[*index];
    if (listing->pane == pane && listing->source == location.source &&
        listing->first_line <= location.line && location.line <= listing->last_line)
      return true;
  }
  return false;
}

// A class of a library has none.
static bool has_text(Location location) {
  return location.source != NULL && location.source->length > 0;
}

static void list_class(ClaimFigures *figures, size_t pane, const Record *class) {
  size_t index = 0;
  const Source *source = class->location.source;
  if (!has_text(class->location) || find_listing(figures, pane, class->location, &index))
    return;
  g_autofree char *file = g_path_get_basename(source->name);
  g_autofree char *title =
      class->end.source ? g_strdup_printf("%s, in %s", class->name, file) : g_strdup(class->name);
  add_listing(figures, pane, title, source, class->end.source ? class->location.line : 1,
              class->end.source == source ? class->end.line : UINT32_MAX);
}

// A class, those that it extends, and those whose objects it holds.
static void list_family(ClaimFigures *figures, size_t pane, const Record *class) {
  for (const Record *member = class; member != NULL; member = member->base)
    list_class(figures, pane, member);
  FOR_EACH (const Field, field, class->fields) {
    const Type type =
        type_is_array(field->type) ? array_element(field->type.record)->type : field->type;
    for (const Record *held = type_object(type); held != NULL; held = held->base)
      list_class(figures, pane, held);
  }
}

static size_t pane_of(const Interface *interface, Side side) {
  return side - interface_first_side(interface);
}

static void list_classes(ClaimFigures *figures, const SubtypeClaim *claim) {
  for (Side side = interface_first_side(claim->interface); side <= SIDE_SUB; side++)
    list_family(figures, pane_of(claim->interface, side), claim->interface->classes[side]);
}

void claim_figures_add_claim(ClaimFigures *figures, const Claim *claim) {
  if (figures == NULL || claim->kind == CLAIM_REFACTORING || claim->kind == CLAIM_SAFETY)
    return;
  if (claim->kind == CLAIM_SUBTYPE) {
    list_classes(figures, claim->subtype);
    return;
  }
  FOR_EACH_VALUE (const ClassChange, change, claim->preserve->changes) {
    list_family(figures, 0, change->before);
    list_family(figures, 1, change->after);
  }
  list_family(figures, 0, claim->preserve->driver);
}

// Lists the whole file if no listing of the pane has the line.
static LineView *line_view(ClaimFigures *figures, size_t pane, Location location) {
  size_t listing = 0;
  if (!find_listing(figures, pane, location, &listing))
    add_listing(figures, pane, location.source->name, location.source, 1, UINT32_MAX);
  FOR_EACH (LineView, line, figures->lines)
    if (line->listing == listing && line->line == location.line)
      return line;
  LineView *line = g_new0(LineView, 1);
  *line = (LineView){.listing = listing, .line = location.line};
  g_ptr_array_add(figures->lines, line);
  return line;
}

static void blame(ClaimFigures *figures, size_t pane, Location location) {
  if (figures->explorable && has_text(location))
    line_view(figures, pane, location)->blamed = true;
}

static void add_view(ClaimFigures *figures, FigureSet *figure_set, const char *title) {
  if (figure_set->groups->len == 0) {
    figure_set_free(figure_set);
    return;
  }
  figure_set->title = g_strdup(title);
  figure_set_trim(figure_set, MOST_IN_A_VIEW);
  g_ptr_array_add(figures->views, figure_set);
}

// Maps each line that starts somewhere to its LineStarts.
static GHashTable *starts_by_line(ClaimFigures *figures, const AnalysisView *view) {
  GHashTable *table = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  g_autoptr(GArray) starts = analysis_view_line_starts(view);
  FOR_EACH_VALUE (const LineStart, start, starts) {
    if (!has_text(start->location))
      continue;
    const size_t pane =
        view->proof != NULL ? pane_of(view->proof->model->problem->interface, start->side) : 0;
    LineView *line = line_view(figures, pane, start->location);
    if (!g_hash_table_contains(table, line))
      g_hash_table_insert(table, line, g_array_new(FALSE, FALSE, sizeof(LineStart)));
    g_array_append_vals(g_hash_table_lookup(table, line), start, 1);
  }
  return table;
}

static void add_lines(ClaimFigures *figures, AnalysisView view) {
  g_autoptr(GHashTable) table = starts_by_line(figures, &view);
  g_autoptr(Stepper) stepper = stepper_new(view.analysis);
  size_t share = MOST_ON_ALL_LINES / MAX(g_hash_table_size(table), 1);
  share = CLAMP(share, FEWEST_ON_A_LINE, MOST_IN_A_VIEW);
  for (size_t i = 0; i < figures->lines->len; i++) {
    LineView *line = figures->lines->pdata[i];
    const GArray *starts = g_hash_table_lookup(table, line);
    if (starts == NULL || line->structures != NULL)
      continue;
    g_autoptr(GArray) labels = line_start_labels(starts);
    view.most_per_label = MAX(8 * share / labels->len, 1);
    line->structures = figures_at_labels(&view, labels);
    figure_set_trim(line->structures, share);
    g_autoptr(GPtrArray) edges = analysis_view_edges_of_line(&view, starts);
    if (view.program != NULL) // its steps work on registers, which a reader does not know
      continue;
    if (i < MOST_LINES_WITH_STAGES)
      line->stages = figures_of_stages(&view, stepper, edges, 0);
    else
      figure_set_remark(line->structures, "The stages of this line are left out.");
    if (line->stages != NULL)
      figure_set_trim(line->stages, MOST_ON_A_SHEET);
  }
}

static void add_analysis_view(ClaimFigures *figures, AnalysisView view, const char *main_title) {
  view.most_per_label = 8 * MOST_IN_A_VIEW;
  g_autoptr(GArray) labels = analysis_view_main_labels(&view);
  add_view(figures, figures_of_alarms(&view),
           analysis_view_is_classic(&view) ? "Messages" : "Alarm");
  add_view(figures, figures_at_labels(&view, labels), main_title);
  if (figures->explorable)
    add_lines(figures, view);
}

static void add_initial_structures(ClaimFigures *figures, const Analysis *analysis) {
  g_autoptr(Reading) reading = reading_of_vocabulary(analysis->vocabulary, (Selection){0});
  for (size_t i = 0; i < MIN(analysis->initial->len, MOST_IN_A_VIEW); i++) {
    const InitialStructure *initial = analysis->initial->pdata[i];
    if (initial->location.source == NULL)
      continue;
    LineView *line = line_view(figures, 1, initial->location);
    if (line->structures == NULL)
      line->structures = figure_set_new(NULL);
    group_add_scene(figure_set_group_titled(line->structures, "initial", "Initial structure"),
                    structure_scene(initial->structure, reading, (SceneOptions){0}), NULL);
  }
}

void claim_figures_add_analysis(ClaimFigures *figures, const Fixpoint *fixpoint) {
  if (figures == NULL)
    return;
  AnalysisView view = analysis_view_of_analysis(fixpoint, (Selection){0});
  add_analysis_view(figures, view, "Result");
  if (!figures->explorable)
    return;
  add_view(figures, figures_of_flow(&view), "Control flow");
  add_initial_structures(figures, fixpoint->analysis);
  for (size_t i = 0; i < fixpoint->findings->len; i++)
    blame(figures, 0, g_array_index(fixpoint->findings, Finding, i).edge->location);
}

void claim_figures_add_proof(ClaimFigures *figures, const Proof *proof) {
  if (figures == NULL)
    return;
  list_classes(figures, proof->model->problem->claim);
  if (proof->fixpoint == NULL)
    return;
  add_analysis_view(figures, analysis_view_of_proof(proof, (Selection){0}),
                    proof->status == PROOF_COMPLETE ? "Invariant" : "States found between calls");
  if (proof->alarm == NULL)
    return;
  ProgramPoint place = proof_place(proof, proof->alarm->edge->source);
  if (place.kind == POINT_BODY && place.at[place.turn] != NULL)
    blame(figures, pane_of(proof->model->problem->interface, place.turn),
          place.at[place.turn]->location);
}

FigureSet *claim_figures_take(ClaimFigures *figures) {
  FigureSet *figure_set = figure_set_new(NULL);
  while (figures->views->len > 0)
    figure_set_append(figure_set, g_ptr_array_steal_index(figures->views, 0));
  return figure_set;
}

void claim_figures_conclude(ClaimFigures *figures, const Source *source, const char *name,
                            Verdict verdict, const char *text) {
  if (figures == NULL)
    return;
  figures->file = g_strdup(source->name);
  figures->name = g_strdup(name);
  figures->verdict = verdict;
  figures->text = g_strdup(text);
  if (figures->listings->len == 0)
    add_listing(figures, 0, source->name, source, 1, UINT32_MAX);
}

static Picture *evidence_sheet(const ClaimFigures *figures, Graphviz *graphviz) {
  g_autofree char *title = g_strdup_printf("%s: %s", figures->name, verdict_name(figures->verdict));
  if (figures->views->len == 0) {
    g_autoptr(FigureSet) empty = figure_set_new(title);
    figure_set_remark(empty,
                      "No structures stand behind this verdict. See what tvla3 check prints.");
    return figure_set_sheet(empty, SHEET_STYLE_DEFAULT, graphviz);
  }
  FigureSet evidence = *(const FigureSet *)figures->views->pdata[0];
  evidence.title = title;
  return figure_set_sheet(&evidence, SHEET_STYLE_DEFAULT, graphviz);
}

// One graph for all claims, because most viewers show only the first graph of a file.
void claim_figures_format_dot(const GPtrArray *claims, GString *out) {
  g_autoptr(Graphviz) graphviz = graphviz_new();
  g_autoptr(Picture) page = picture_new();
  for (size_t i = 0; i < claims->len; i++) {
    g_autoptr(Picture) sheet = evidence_sheet(claims->pdata[i], graphviz);
    picture_add_picture(page, sheet, (Vector){0, i == 0 ? 0 : picture_bounds(page).bottom + 90});
  }
  picture_write_dot(page, PALETTE_GREY, out);
}

void claim_figures_add_counterexample(ClaimFigures *figures, const Replay *replay) {
  if (figures == NULL)
    return;
  FigureSet *run = figure_set_of_run(replay, (Selection){0}, MOST_CALLS);
  run->title = g_strdup("Counterexample");
  g_ptr_array_insert(figures->views, 0, run);
  list_classes(figures, replay->problem->claim);
  for (Side side = interface_first_side(replay->problem->interface); side <= SIDE_SUB; side++)
    blame(figures, pane_of(replay->problem->interface, side), replay->location[side]);
}

void claim_figures_add_program_proof(ClaimFigures *figures, const SafetyProof *proof) {
  if (figures == NULL || proof->fixpoint == NULL)
    return;
  add_analysis_view(figures, analysis_view_of_program(proof, (Selection){0}),
                    proof->is_complete ? "Invariants" : "States found");
  blame(figures, 0, proof->location);
}

void claim_figures_add_failure(ClaimFigures *figures, const ProgramFailure *failure) {
  if (figures == NULL)
    return;
  add_view(figures, figure_set_of_failure(failure, (Selection){0}), "Counterexample");
  const Statement *marked[] = {stack_frame_statement(&g_array_index(failure->stack, StackFrame, 0)),
                               failure->allocated, failure->freed};
  for (size_t i = 0; i < G_N_ELEMENTS(marked); i++)
    if (marked[i] != NULL)
      blame(figures, 0, marked[i]->location);
}
