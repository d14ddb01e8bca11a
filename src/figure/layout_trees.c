// Trees grow downward, left children to the left. Two heaps stand side by side.
//
// An abstract tree is rarely a tree, since many cells may lead to one summary node. Each cell hangs
// below the deepest cell that leads to it, and its other arrows are bent around what is in the way.
#include "base/each.h"
#include "figure/draft.h"

#include <string.h>

#define LEVEL_DISTANCE 124.0
#define SIBLING_DISTANCE 116.0
#define HEAP_DISTANCE 70.0
#define TWIN_WIDTH 84.0 // of two arrows side by side, and the space around their label
#define LINK_PEN 5.0

typedef struct Branch {
  size_t parent; // NO_CELL for a root
  size_t depth;
  int lean;
  double offset; // from its parent
  double left;   // how far its subtree reaches to either side of it
  double right;
  bool is_leaf;
} Branch;

static void choose_parents(const Topology *topology, Branch *branches) {
  g_autofree bool *done = g_new0(bool, topology->cell_count + 1);
  for (size_t i = 0; i < topology->cell_count; i++) {
    size_t cell = topology->order[i];
    Branch *branch = &branches[cell];
    branch->parent = NO_CELL;
    FOR_EACH_VALUE (const Arrow, arrow, topology->arrows) {
      if (arrow->to != cell || !arrow_leads_forward(arrow) || !done[arrow->from] ||
          topology_heap(topology, arrow->from) != topology_heap(topology, cell))
        continue;
      if (arrow->from == branch->parent)
        branch->lean += arrow->lean;
      else if (branches[arrow->from].depth >= branch->depth)
        *branch = (Branch){
            .parent = arrow->from, .depth = branches[arrow->from].depth + 1, .lean = arrow->lean};
    }
    done[cell] = true;
  }
}

static int sign(int number) {
  return (number > 0) - (number < 0);
}

// A cell that points back at its parent has a label of two lines beside the two arrows.
static double width_for_twin_label(const Draft *draft, size_t cell, size_t parent) {
  const Topology *topology = draft->topology;
  double width = 0;
  bool points_back = false;
  FOR_EACH_VALUE (const Arrow, arrow, topology->arrows) {
    bool goes_up = arrow->from == cell && arrow->to == parent;
    points_back |= goes_up;
    if (goes_up || (arrow->from == parent && arrow->to == cell)) {
      g_autofree char *text = arrow_label_text(arrow);
      width = MAX(width, text_width(text, FONT_LABEL));
    }
  }
  return points_back ? width + TWIN_WIDTH : 0;
}

// Puts the finished subtrees of a cell's children side by side, and the cell over their middle.
static void arrange_children(const Draft *draft, size_t cell, Branch *branches) {
  const Topology *topology = draft->topology;
  double own = MAX(SIBLING_DISTANCE,
                   MAX(2 * draft->spots[cell].radius + 50, draft_annotation_width(draft, cell)));
  own = MAX(own, width_for_twin_label(draft, cell, branches[cell].parent));
  Branch *last = NULL;
  size_t count = 0;
  for (int lean = -1; lean <= 1; lean++) {
    for (size_t i = 0; i < topology->cell_count; i++) {
      Branch *child = &branches[topology->order[i]];
      if (child->parent != cell || sign(child->lean) != lean)
        continue;
      child->offset = last == NULL ? 0 : last->offset + last->right + child->left;
      last = child;
      count++;
    }
  }
  Branch *branch = &branches[cell];
  branch->left = branch->right = own * draft->spread / 2;
  branch->is_leaf = last == NULL;
  if (branch->is_leaf)
    return;
  double middle =
      count == 1 ? -sign(last->lean) * SIBLING_DISTANCE * draft->spread / 2 : last->offset / 2;
  for (Branch *child = branches; child < branches + topology->cell_count; child++) {
    if (child->parent != cell)
      continue;
    child->offset -= middle;
    branch->left = MAX(branch->left, child->left - child->offset);
    branch->right = MAX(branch->right, child->right + child->offset);
  }
}

// Returns where the heap's trees end on the right.
static double place_heap(Draft *draft, size_t heap, const Branch *branches, double x) {
  const Topology *topology = draft->topology;
  double level = MAX(LEVEL_DISTANCE, 2 * draft->largest_radius + 50) * draft->spread;
  for (size_t i = 0; i < topology->cell_count; i++) {
    size_t cell = topology->order[i];
    const Branch *branch = &branches[cell];
    if (topology_heap(topology, cell) != heap)
      continue;
    Spot *spot = &draft->spots[cell];
    spot->centre.y = level * (double)branch->depth;
    if (branch->parent == NO_CELL) {
      spot->centre.x = x + branch->left;
      x += branch->left + branch->right;
    } else {
      spot->centre.x = draft->spots[branch->parent].centre.x + branch->offset;
      spot->outward = branch->is_leaf ? (Vector){0, 1} : (Vector){branch->offset <= 0 ? -1 : 1, 0};
    }
  }
  return x;
}

// Arrows from one level to the next go first, before any label can get in their way. Longer ones
// are straight only if no bend disturbs less.
static void join_levels(Draft *draft) {
  const Topology *topology = draft->topology;
  double level = INFINITY;
  for (size_t cell = 0; cell < topology->cell_count; cell++)
    if (draft->spots[cell].centre.y > 1)
      level = MIN(level, draft->spots[cell].centre.y);
  FOR_EACH_VALUE (const Arrow, arrow, topology->arrows) {
    double rise = fabs(draft->spots[arrow->from].centre.y - draft->spots[arrow->to].centre.y);
    if (rise < 1.5 * level && arrow->from != arrow->to && arrow->heading != HEADING_DERIVED)
      draft_join_straight(draft, arrow->from, arrow->to);
  }
  if (draft->eager)
    draft_label_arrows(draft);
}

// Names each heap above its first cell, or above `fallback` if it has none.
static void name_heaps(Draft *draft, const double *fallback) {
  const Topology *topology = draft->topology;
  double y = picture_bounds(draft->picture).top - FONT_HEADING.size;
  for (size_t heap = 0; heap < draft->scene->heap_count; heap++) {
    if (draft->scene->heap_names[heap] == NULL)
      continue;
    Vector centre = {fallback[heap], y};
    bool is_empty = true;
    for (size_t i = 0; i < topology->cell_count && is_empty; i++) {
      is_empty = topology_heap(topology, topology->order[i]) != heap;
      centre.x = is_empty ? centre.x : draft->spots[topology->order[i]].centre.x;
    }
    g_autofree char *name = text_clean(draft->scene->heap_names[heap]);
    double width = text_width(name, FONT_HEADING);
    while (
        !canvas_has_room(draft->canvas, box_around(centre, width, FONT_HEADING.size), 0, NO_SHAPE))
      centre.x += 8;
    picture_add_text(draft->picture, centre, name, FONT_HEADING, INK_BLACK);
    if (is_empty)
      draft_write_leftward(draft, "no nodes", FONT_ASIDE, INK_FAINT,
                           (Vector){centre.x + text_width("no nodes", FONT_ASIDE) / 2, y + 36});
  }
}

static bool has_branches(const Draft *draft) {
  for (size_t a = 0; a < draft->topology->cell_count; a++)
    for (size_t b = 0; b < a; b++)
      if (topology_heap(draft->topology, a) == topology_heap(draft->topology, b) &&
          draft->spots[a].centre.y == draft->spots[b].centre.y)
        return true;
  return false;
}

// Whether the links are just what the labels suggest: u₃ and v₃, or with `letters` NULL, d₃ and d₃.
static bool labels_tell_links(const Scene *scene, const char *letters) {
  size_t skip = letters != NULL;
  size_t alike = 0;
  for (size_t a = 0; a < scene->cells->len; a++) {
    const SceneCell *upper = scene_cell(scene, a);
    if (letters != NULL && upper->label[0] != letters[upper->heap])
      return false;
    for (size_t b = 0; b < a; b++)
      alike += strcmp(upper->label + skip, scene_cell(scene, b)->label + skip) == 0;
  }
  FOR_EACH_VALUE (const Link, link, scene->links) {
    const SceneCell *upper = scene_cell(scene, link->cell[0]);
    if (strcmp(upper->label + skip, scene_cell(scene, link->cell[1])->label + skip) != 0 ||
        (upper->kind == CELL_SUMMARY) != ((link->mark & MARK_MAYBE) != 0))
      return false;
  }
  return alike == scene->links->len;
}

// Links between trees that branch would have to wind through both.
static void add_links(Draft *draft) {
  bool would_wind = draft->scene->links->len > 1 && has_branches(draft);
  if (would_wind && labels_tell_links(draft->scene, "uv"))
    draft->links_in_words = "Nodes with the same number correspond.";
  else if (would_wind && labels_tell_links(draft->scene, NULL))
    draft->links_in_words = "Nodes with the same label correspond.";
  else
    draft_route_links(draft, LINK_PEN);
}

static void draw_between_placed_cells(Draft *draft, const double *heap_x) {
  draft->label_margin = 16; // these arrows cross, and a label near a crossing could be either's
  draft_draw_cells(draft);
  join_levels(draft);
  if (draft->eager)
    draft_annotate_cells(draft);
  draft_route_arrows(draft);
  draft_label_arrows(draft);
  if (!draft->eager)
    draft_annotate_cells(draft);
  add_links(draft);
  name_heaps(draft, heap_x);
}

void draft_trees(Draft *draft) {
  const Topology *topology = draft->topology;
  g_autofree Branch *branches = g_new0(Branch, topology->cell_count + 1);
  choose_parents(topology, branches);
  for (size_t i = topology->cell_count; i-- > 0;)
    arrange_children(draft, topology->order[i], branches);
  double heap_x[SCENE_MAX_HEAPS] = {0};
  double x = 0;
  for (size_t heap = 0; heap < draft->scene->heap_count; heap++) {
    heap_x[heap] = x;
    x = MAX(place_heap(draft, heap, branches, x), x + 60) + HEAP_DISTANCE * draft->spread;
  }
  draw_between_placed_cells(draft, heap_x);
}

void draft_freely(Draft *draft, const Vector *centres) {
  for (size_t cell = 0; cell < draft->topology->cell_count; cell++)
    draft->spots[cell].centre = point_step((Vector){0, 0}, centres[cell], draft->spread);
  const double heap_x[SCENE_MAX_HEAPS] = {0};
  draw_between_placed_cells(draft, heap_x);
}
