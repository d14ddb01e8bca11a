// Gathers the figures of a claim while its proof or counterexample is still at hand.
#include "figure/exhibit_private.h"

#include "engine/stages.h"
#include "figure/study.h"
#include "figure/write.h"
#include "prove/proof.h"

#include <string.h>

// These keep a report to a few megabytes, however large the fixpoint is.
enum {
  MOST_IN_A_VIEW = 200,
  MOST_ON_ALL_LINES = 2400,
  FEWEST_ON_A_LINE = 4,
  MOST_LINES_WITH_STAGES = 200,
  MOST_ON_A_SHEET = 48,
};

static void listing_free(void *data) {
  Listing *listing = data;
  g_free(listing->title);
  g_free(listing->text);
  g_free(listing);
}

static void line_view_free(void *data) {
  LineView *view = data;
  album_free(view->structures);
  album_free(view->stages);
  g_free(view);
}

Exhibit *exhibit_new(bool explorable) {
  Exhibit *exhibit = g_new0(Exhibit, 1);
  exhibit->explorable = explorable;
  exhibit->views = g_ptr_array_new_with_free_func((GDestroyNotify)album_free);
  exhibit->listings = g_ptr_array_new_with_free_func(listing_free);
  exhibit->lines = g_ptr_array_new_with_free_func(line_view_free);
  return exhibit;
}

void exhibit_free(Exhibit *exhibit) {
  if (exhibit == NULL)
    return;
  g_free(exhibit->file);
  g_free(exhibit->name);
  g_free(exhibit->text);
  g_ptr_array_unref(exhibit->views);
  g_ptr_array_unref(exhibit->listings);
  g_ptr_array_unref(exhibit->lines);
  g_free(exhibit);
}

static void add_listing(Exhibit *exhibit, size_t pane, const char *title, const Source *source,
                        uint32_t first_line, uint32_t last_line) {
  const char *start = source->text;
  for (uint32_t line = 1; line < first_line && strchr(start, '\n') != NULL; line++)
    start = strchr(start, '\n') + 1;
  const char *end = start;
  for (uint32_t line = first_line; line <= last_line && *end != '\0'; line++) {
    end += strcspn(end, "\n");
    end += *end == '\n';
  }
  Listing *listing = g_new(Listing, 1);
  *listing = (Listing){pane,       g_strdup(title), g_strndup(start, end - start),
                       first_line, last_line,       source};
  g_ptr_array_add(exhibit->listings, listing);
}

static bool find_listing(const Exhibit *exhibit, size_t pane, Location location, size_t *index) {
  for (*index = 0; *index < exhibit->listings->len; ++*index) {
    const Listing *listing = exhibit->listings->pdata[*index];
    if (listing->pane == pane && listing->source == location.source &&
        listing->first_line <= location.line && location.line <= listing->last_line)
      return true;
  }
  return false;
}

static void list_class(Exhibit *exhibit, size_t pane, const Class *class) {
  size_t index = 0;
  const Source *source = class->location.source;
  if (source == NULL || find_listing(exhibit, pane, class->location, &index))
    return;
  g_autofree char *file = g_path_get_basename(source->name);
  g_autofree char *title = g_strdup_printf("%s, in %s", class->name, file);
  add_listing(exhibit, pane, title, source, class->location.line,
              class->end.source == source ? class->end.line : UINT32_MAX);
}

// A class, those that it extends, and those whose objects it holds.
static void list_family(Exhibit *exhibit, size_t pane, const Class *class) {
  for (const Class *member = class; member != NULL; member = member->base)
    list_class(exhibit, pane, member);
  for (size_t i = 0; i < class->fields->len; i++) {
    const Field *field = class->fields->pdata[i];
    for (const Class *held = field->type.kind == TYPE_OBJECT ? field->type.object : NULL;
         held != NULL; held = held->base)
      list_class(exhibit, pane, held);
  }
}

void exhibit_list_classes(Exhibit *exhibit, const SubtypeClaim *claim) {
  for (size_t side = 0; side < SIDE_COUNT; side++)
    list_family(exhibit, side, claim->classes[side]);
}

void exhibit_add_claim(Exhibit *exhibit, const Claim *claim) {
  if (exhibit == NULL || claim->kind == CLAIM_REFACTORING)
    return;
  if (claim->kind == CLAIM_SUBTYPE) {
    exhibit_list_classes(exhibit, claim->subtype);
    return;
  }
  for (size_t i = 0; i < claim->preserve->changes->len; i++) {
    const Change *change = &g_array_index(claim->preserve->changes, Change, i);
    list_family(exhibit, 0, change->before);
    list_family(exhibit, 1, change->after);
  }
  list_family(exhibit, 0, claim->preserve->driver);
}

// Lists the whole file if no listing of the pane has the line.
static LineView *line_view(Exhibit *exhibit, size_t pane, Location location) {
  size_t listing = 0;
  if (!find_listing(exhibit, pane, location, &listing))
    add_listing(exhibit, pane, location.source->name, location.source, 1, UINT32_MAX);
  for (size_t i = 0; i < exhibit->lines->len; i++) {
    LineView *view = exhibit->lines->pdata[i];
    if (view->listing == listing && view->line == location.line)
      return view;
  }
  LineView *view = g_new0(LineView, 1);
  *view = (LineView){.listing = listing, .line = location.line};
  g_ptr_array_add(exhibit->lines, view);
  return view;
}

void exhibit_blame(Exhibit *exhibit, size_t pane, Location location) {
  if (exhibit->explorable && location.source != NULL)
    line_view(exhibit, pane, location)->blamed = true;
}

static void add_view(Exhibit *exhibit, Album *album, const char *title) {
  if (album->groups->len == 0) {
    album_free(album);
    return;
  }
  album->title = g_strdup(title);
  album_trim(album, MOST_IN_A_VIEW);
  g_ptr_array_add(exhibit->views, album);
}

// Maps each line that starts somewhere to its LineStarts.
static GHashTable *starts_by_line(Exhibit *exhibit, const Study *study) {
  GHashTable *table = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  g_autoptr(GArray) starts = study_line_starts(study);
  for (size_t i = 0; i < starts->len; i++) {
    const LineStart *start = &g_array_index(starts, LineStart, i);
    if (start->location.source == NULL)
      continue;
    LineView *view = line_view(exhibit, start->side, start->location);
    if (!g_hash_table_contains(table, view))
      g_hash_table_insert(table, view, g_array_new(FALSE, FALSE, sizeof(LineStart)));
    g_array_append_vals(g_hash_table_lookup(table, view), start, 1);
  }
  return table;
}

static void add_lines(Exhibit *exhibit, Study study) {
  g_autoptr(GHashTable) table = starts_by_line(exhibit, &study);
  g_autoptr(Stepper) stepper = stepper_new(study.analysis);
  size_t share = MOST_ON_ALL_LINES / MAX(g_hash_table_size(table), 1);
  share = CLAMP(share, FEWEST_ON_A_LINE, MOST_IN_A_VIEW);
  for (size_t i = 0; i < exhibit->lines->len; i++) {
    LineView *view = exhibit->lines->pdata[i];
    const GArray *starts = g_hash_table_lookup(table, view);
    if (starts == NULL || view->structures != NULL)
      continue;
    g_autoptr(GArray) labels = line_start_labels(starts);
    study.most_per_label = MAX(8 * share / labels->len, 1);
    view->structures = study_album_at(&study, labels);
    album_trim(view->structures, share);
    g_autoptr(GPtrArray) edges = study_edges_of_line(&study, starts);
    if (i < MOST_LINES_WITH_STAGES)
      view->stages = study_album_of_stages(&study, stepper, edges, 0);
    else
      album_remark(view->structures, "The stages of this line are left out.");
    if (view->stages != NULL)
      album_trim(view->stages, MOST_ON_A_SHEET);
  }
}

static void add_study(Exhibit *exhibit, Study study, const char *main_title) {
  study.most_per_label = 8 * MOST_IN_A_VIEW;
  g_autoptr(GArray) labels = study_main_labels(&study);
  add_view(exhibit, study_album_of_alarms(&study), study.proof != NULL ? "Alarm" : "Messages");
  add_view(exhibit, study_album_at(&study, labels), main_title);
  if (exhibit->explorable)
    add_lines(exhibit, study);
}

static void add_initial_structures(Exhibit *exhibit, const Analysis *analysis) {
  g_autoptr(Reading) reading = reading_of_vocabulary(analysis->vocabulary, (Selection){0});
  for (size_t i = 0; i < MIN(analysis->initial->len, MOST_IN_A_VIEW); i++) {
    const InitialStructure *initial = analysis->initial->pdata[i];
    if (initial->location.source == NULL)
      continue;
    LineView *view = line_view(exhibit, 1, initial->location);
    if (view->structures == NULL)
      view->structures = album_new(NULL);
    group_add_scene(album_group_titled(view->structures, "initial", "Initial structure"),
                    structure_scene(initial->structure, reading, (SceneOptions){0}), NULL);
  }
}

void exhibit_add_analysis(Exhibit *exhibit, const Fixpoint *fixpoint) {
  if (exhibit == NULL)
    return;
  Study study = study_of_analysis(fixpoint, (Selection){0});
  add_study(exhibit, study, "Result");
  if (!exhibit->explorable)
    return;
  add_view(exhibit, study_album_of_flow(&study), "Control flow");
  add_initial_structures(exhibit, fixpoint->analysis);
  for (size_t i = 0; i < fixpoint->findings->len; i++)
    exhibit_blame(exhibit, 0, g_array_index(fixpoint->findings, Finding, i).edge->location);
}

void exhibit_add_proof(Exhibit *exhibit, const Proof *proof) {
  if (exhibit == NULL)
    return;
  exhibit_list_classes(exhibit, proof->model->subject->claim);
  if (proof->fixpoint == NULL)
    return;
  add_study(exhibit, study_of_proof(proof, (Selection){0}),
            proof->status == PROOF_COMPLETE ? "Invariant" : "States found between calls");
  if (proof->alarm == NULL)
    return;
  Place place = proof_place(proof, proof->alarm->edge->source);
  if (place.kind == PLACE_BODY && place.at[place.turn] != NULL)
    exhibit_blame(exhibit, place.turn, place.at[place.turn]->location);
}

Album *exhibit_take_figures(Exhibit *exhibit) {
  Album *album = album_new(NULL);
  while (exhibit->views->len > 0)
    album_append(album, g_ptr_array_steal_index(exhibit->views, 0));
  return album;
}

void exhibit_conclude(Exhibit *exhibit, const Source *source, const char *name, Verdict verdict,
                      const char *text) {
  if (exhibit == NULL)
    return;
  exhibit->file = g_strdup(source->name);
  exhibit->name = g_strdup(name);
  exhibit->verdict = verdict;
  exhibit->text = g_strdup(text);
  if (exhibit->listings->len == 0)
    add_listing(exhibit, 0, source->name, source, 1, UINT32_MAX);
}

static Picture *evidence_sheet(const Exhibit *exhibit, Graphviz *graphviz) {
  g_autofree char *title = g_strdup_printf("%s: %s", exhibit->name, verdict_name(exhibit->verdict));
  if (exhibit->views->len == 0) {
    g_autoptr(Album) empty = album_new(title);
    album_remark(empty, "No structures stand behind this verdict. See what tvla3 check prints.");
    return album_sheet(empty, SHEET_STYLE_DEFAULT, graphviz);
  }
  Album evidence = *(const Album *)exhibit->views->pdata[0];
  evidence.title = title;
  return album_sheet(&evidence, SHEET_STYLE_DEFAULT, graphviz);
}

// One graph for all claims, because most viewers show only the first graph of a file.
void exhibits_format_dot(const GPtrArray *exhibits, GString *out) {
  g_autoptr(Graphviz) graphviz = graphviz_new();
  g_autoptr(Picture) page = picture_new();
  for (size_t i = 0; i < exhibits->len; i++) {
    g_autoptr(Picture) sheet = evidence_sheet(exhibits->pdata[i], graphviz);
    picture_add_picture(page, sheet, (Point){0, i == 0 ? 0 : picture_bounds(page).bottom + 90});
  }
  picture_write(page, FORMAT_DOT, PALETTE_GREY, NULL, out, NULL);
}
