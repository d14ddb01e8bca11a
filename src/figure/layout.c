// Chooses a layout for a scene, gives it more room until everything fits, and adds the notes.
#include "figure/layout.h"

#include "base/each.h"
#include "figure/draft.h"

#include <string.h>

// Beyond these, a drawing is a tangle that takes long to make and tells nothing.
enum { MOST_CELLS = 400, MOST_EDGES_A_CELL = 3, MOST_EXTRA_EDGES = 200 };
enum { MOST_LISTED = 24, FEWEST_IMPLIED = 7 };

// How many pointers a row could not draw as straight arrows.
static size_t count_long_arrows(const Topology *topology, const size_t *columns) {
  size_t count = 0;
  FOR_EACH_VALUE (const Arrow, arrow, topology->arrows) {
    size_t span = MAX(columns[arrow->from], columns[arrow->to]) -
                  MIN(columns[arrow->from], columns[arrow->to]);
    count += arrow->heading != HEADING_DERIVED && span > 1;
  }
  return count;
}

// How many pointers a tree would not account for.
static size_t count_shared(const Topology *topology) {
  size_t count = 0;
  FOR_EACH_VALUE (const Arrow, arrow, topology->arrows)
    count += arrow_leads_forward(arrow);
  return count > topology->cell_count ? count - topology->cell_count : 0;
}

static LayoutKind choose_layout(const Topology *topology, const size_t *columns) {
  bool is_pair = topology->scene->heap_count > 1;
  if (topology->is_tree)
    return is_pair || count_shared(topology) <= 4 ? LAYOUT_TREE : LAYOUT_GRAPH;
  return is_pair || count_long_arrows(topology, columns) <= 5 ? LAYOUT_LIST : LAYOUT_GRAPH;
}

// The centres that Graphviz's `dot` gives the cells, or NULL if it cannot be loaded.
static Vector *centres_from_dot(const Topology *topology, Graphviz *graphviz) {
  g_autoptr(Draft) sizes = draft_new(topology, 1);
  g_autoptr(Agraph_t) graph = agraph_new("heap");
  agraph_set(graph, "nodesep", "1.1");
  agraph_set(graph, "ranksep", "1.0");
  agraph_set(graph, "splines", "none");
  g_autofree Agnode_t **nodes = g_new0(Agnode_t *, topology->cell_count + 1);
  for (size_t i = 0; i < topology->cell_count; i++) {
    size_t cell = topology->order[i];
    double diameter = 2 * sizes->spots[cell].radius;
    nodes[cell] = agraph_add_blank_node(
        graph, MAX(diameter, draft_annotation_width(sizes, cell) - 40), diameter);
  }
  FOR_EACH_VALUE (const Arrow, arrow, topology->arrows)
    if (arrow_leads_forward(arrow))
      agedge(graph, nodes[arrow->from], nodes[arrow->to], NULL, 1);
  if (!graphviz_arrange(graphviz, graph, NULL))
    return NULL;
  Vector *centres = g_new0(Vector, topology->cell_count + 1);
  for (size_t cell = 0; cell < topology->cell_count; cell++)
    centres[cell] = agraph_read_point(agraph_get(nodes[cell], "pos"));
  Vector first = centres[topology->order[0]];
  for (size_t cell = 0; cell < topology->cell_count; cell++)
    centres[cell] = vector_subtract(centres[cell], first);
  return centres;
}

// In a dense graph, the label that more arrows have than there are cells, or NULL.
static const char *find_implied_label(const Topology *topology) {
  const char *implied = NULL;
  size_t most = MAX(topology->cell_count, FEWEST_IMPLIED - 1);
  FOR_EACH_VALUE (const Arrow, arrow, topology->arrows) {
    size_t count = 0;
    FOR_EACH_VALUE (const Arrow, other, topology->arrows)
      count += other->from != other->to && strcmp(other->label, arrow->label) == 0;
    implied = count > most ? arrow->label : implied;
    most = MAX(most, count);
  }
  return implied;
}

// Anything left out is worse than any clutter.
static double badness(const Draft *draft) {
  return 1000.0 * draft->left_out->len + draft->clutter + 25 * (draft->spread - 1);
}

// Tries ever roomier drafts, each eager and not, until more room cannot pay.
static Draft *best_draft(const Topology *topology, LayoutKind kind, Graphviz *graphviz) {
  static const double spreads[] = {1, 1.15, 1.35, 1.6, 2};
  g_autofree size_t *columns = topology_columns(topology);
  if (topology->cell_count == 0)
    kind = LAYOUT_LIST;
  else if (kind == LAYOUT_AUTOMATIC)
    kind = choose_layout(topology, columns);
  g_autofree Vector *centres = kind == LAYOUT_GRAPH ? centres_from_dot(topology, graphviz) : NULL;
  const char *implied = kind == LAYOUT_LIST ? NULL : find_implied_label(topology);
  Draft *best = NULL;
  for (size_t i = 0; i < 2 * G_N_ELEMENTS(spreads); i++) {
    bool has_all = best != NULL && best->left_out->len == 0;
    if (has_all && (best->clutter < 4 || spreads[i / 2] > best->spread + 0.3))
      break;
    Draft *draft = draft_new(topology, spreads[i / 2]);
    draft->eager = i % 2 == 1;
    draft->implied = implied;
    if (kind == LAYOUT_LIST)
      draft_rows(draft, columns);
    else if (centres == NULL)
      draft_trees(draft);
    else
      draft_freely(draft, centres);
    bool is_better = best == NULL || badness(draft) < badness(best);
    draft_free(is_better ? best : draft);
    best = is_better ? draft : best;
  }
  return best;
}

static void add_line_below(Picture *picture, const char *text, Font font, Ink ink, double gap) {
  if (*text == '\0')
    return;
  Box bounds = picture_bounds(picture);
  g_autofree char *wrapped = text_wrap(text, font, MAX(box_width(bounds), 0.55 * COLUMN_WIDTH));
  picture_add_paragraph(picture, (Vector){bounds.left, bounds.bottom + gap}, wrapped, font, ink);
}

// In a heap without nodes, it goes without saying that a pointer is null.
static bool is_obvious(const Scene *scene, const Note *note) {
  return note->mark == MARK_NONE && g_str_has_suffix(note->text, "= null") &&
         scene_count_cells(scene, note->heap) == 0;
}

// One line for each heap, and then another for its highlighted notes.
static void add_notes(Picture *picture, const Scene *scene) {
  double gap = 16;
  for (size_t line = 0; line < 2 * scene->heap_count; line++) {
    size_t heap = line % scene->heap_count;
    Mark highlight = line < scene->heap_count ? MARK_NONE : MARK_HIGHLIGHT;
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH_VALUE (const Note, note, scene->notes)
      if (note->heap == heap && (note->mark & MARK_HIGHLIGHT) == highlight &&
          !is_obvious(scene, note))
        text_append_item(text, note->text);
    if (text->len == 0)
      continue;
    if (scene->heap_names[heap] != NULL)
      g_string_prepend(g_string_prepend(text, ": "), scene->heap_names[heap]);
    add_line_below(picture, text->str, mark_font(FONT_LABEL, highlight), mark_ink(highlight), gap);
    gap = 5;
  }
  FOR_EACH_VALUE (const Note, note, scene->notes)
    if (note->heap == SCENE_MAX_HEAPS) {
      add_line_below(picture, note->text, FONT_LABEL, mark_ink(MARK_NONE), gap);
      gap = 5;
    }
}

// Objects of ints have no cells to draw, and a note on each says all there is.
static bool notes_say_all(const Scene *scene) {
  unsigned noted = 0;
  FOR_EACH_VALUE (const Note, note, scene->notes)
    if (note->mark == MARK_NONE && !is_obvious(scene, note))
      noted |= 1U << note->heap;
  return scene->cells->len == 0 && scene->heap_count == SCENE_MAX_HEAPS && noted == 3;
}

static void list_left_out(Picture *picture, const GPtrArray *left_out) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (size_t i = 0; i < MIN(left_out->len, MOST_LISTED); i++)
    g_string_append_printf(text, "%s%s", i == 0 ? "No room for: " : "; ",
                           (const char *)left_out->pdata[i]);
  if (left_out->len > MOST_LISTED)
    g_string_append_printf(text, "; and %u more", left_out->len - MOST_LISTED);
  add_line_below(picture, text->str, FONT_LABEL, INK_FAINT, 12);
}

static Convention conventions_of(const Draft *draft) {
  const Scene *scene = draft->scene;
  size_t link_count = draft->links_in_words == NULL ? scene->links->len : 0;
  Convention used = link_count > 0 ? CONVENTION_LINK : 0;
  Mark marks = MARK_NONE;
  FOR_EACH_VALUE (const SceneCell, cell, scene->cells) {
    used |= cell->kind == CELL_SUMMARY ? CONVENTION_SUMMARY : 0;
    used |= cell->branded ? CONVENTION_BRAND : 0;
    marks |= cell->mark;
  }
  FOR_EACH_VALUE (const SceneEdge, edge, scene->edges)
    marks |= edge->mark;
  for (size_t i = 0; i < link_count; i++)
    marks |= g_array_index(scene->links, Link, i).mark;
  FOR_EACH_VALUE (const Annotation, variable, scene->variables)
    marks |= variable->mark;
  used |= marks & MARK_MAYBE ? CONVENTION_MAYBE : 0;
  used |= marks & MARK_HIGHLIGHT ? CONVENTION_HIGHLIGHT : 0;
  return used;
}

Picture *layout_scene(const Scene *scene, LayoutKind kind, Graphviz *graphviz) {
  if (scene->cells->len > MOST_CELLS ||
      scene->edges->len > MOST_EDGES_A_CELL * scene->cells->len + MOST_EXTRA_EDGES) {
    Picture *picture = picture_new();
    g_autofree char *text = g_strdup_printf("Too large to draw: %u nodes and %u edges",
                                            scene->cells->len, scene->edges->len);
    add_line_below(picture, text, FONT_LABEL, INK_FAINT, 0);
    return picture;
  }
  if (notes_say_all(scene)) {
    Picture *picture = picture_new();
    add_notes(picture, scene);
    return picture;
  }
  g_autoptr(Topology) topology = topology_new(scene);
  g_autoptr(Draft) draft = best_draft(topology, kind, graphviz);
  g_autofree char *implied = draft->implied == NULL
                                 ? g_strdup("")
                                 : g_strconcat("Unlabelled arrows: ", draft->implied, NULL);
  add_line_below(draft->picture, implied, FONT_LABEL, INK_BLACK, 16);
  if (draft->links_in_words != NULL)
    add_line_below(draft->picture, draft->links_in_words, FONT_LABEL, INK_BLACK, 16);
  add_notes(draft->picture, scene);
  list_left_out(draft->picture, draft->left_out);
  draft->picture->conventions = conventions_of(draft);
  draft->picture->baseline = 0; // every layout starts there
  return g_steal_pointer(&draft->picture);
}
