// Places what belongs to a single cell: its variables, its loops and its properties.
//
// Each tries a range of directions and distances, and takes the cheapest that has room.
#include "base/each.h"
#include "figure/draft.h"

#define ANNOTATION_WIDTH 150.0
#define VARIABLE_ARROW 32.0
#define LOOP_HEIGHT 44.0
#define GAP 5.0
#define CLEARANCE 4.0

// Degrees away from a cell's outward side, and what that costs.
static const struct {
  double angle;
  double cost;
} turns[] = {{0, 0},     {180, 1.4},  {35, 1.5},  {-35, 1.5},  {50, 1.8},  {-50, 1.8},
             {70, 2},    {-70, 2},    {90, 1.9},  {-90, 1.9},  {20, 2.2},  {-20, 2.2},
             {115, 2.6}, {-115, 2.6}, {140, 2.6}, {-140, 2.6}, {160, 2.8}, {-160, 2.8}};

typedef struct Caption {
  char *text; // NULL if there is nothing to say
  Font font;
  Ink ink;
  double width;
  double height;
} Caption;

static void caption_clear(Caption *caption) {
  g_free(caption->text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Caption, caption_clear)

static Caption caption_new(const char *text, Font font, Mark mark) {
  if (*text == '\0')
    return (Caption){0};
  Caption caption = {.font = mark_font(font, mark), .ink = mark_ink(mark)};
  caption.text = text_wrap(text, caption.font, ANNOTATION_WIDTH);
  caption.width = text_width(caption.text, caption.font);
  caption.height = text_height(caption.text, caption.font);
  return caption;
}

// Variables with the same mark share one arrow.
static Caption variable_caption(const Scene *scene, size_t cell, Mark mark) {
  g_autoptr(GString) names = g_string_new(NULL);
  FOR_EACH_VALUE (const Annotation, variable, scene->variables)
    if (variable->cell == cell && variable->mark == mark)
      text_append_item(names, variable->name);
  return caption_new(names->str, FONT_NAME, mark);
}

// `highlight` is MARK_HIGHLIGHT or MARK_NONE.
static Caption property_caption(const Scene *scene, size_t cell, Mark highlight) {
  g_autoptr(GString) names = g_string_new(NULL);
  FOR_EACH_VALUE (const Annotation, property, scene->properties) {
    if (property->cell != cell || (property->mark & MARK_HIGHLIGHT) != highlight)
      continue;
    text_append_item(names, property->name);
    if (property->mark & MARK_MAYBE)
      g_string_append(names, "=½");
  }
  return caption_new(names->str, FONT_ASIDE, highlight);
}

double draft_annotation_width(const Draft *draft, size_t cell) {
  double side_by_side = 0;
  double stacked = 0;
  for (Mark mark = MARK_NONE; mark <= (MARK_MAYBE | MARK_HIGHLIGHT); mark++) {
    g_auto(Caption) variables = variable_caption(draft->scene, cell, mark);
    g_auto(Caption) properties = property_caption(draft->scene, cell, mark);
    side_by_side += variables.width;
    stacked = MAX(stacked, properties.width);
  }
  FOR_EACH_VALUE (const Arrow, arrow, draft->topology->arrows) {
    if (arrow->from == cell && arrow->to == cell) {
      g_auto(Caption) loop = caption_new(arrow->label, FONT_LABEL, arrow->mark);
      side_by_side += loop.width;
    }
  }
  return MAX(side_by_side, stacked);
}

// A curve at a cell with a caption at its far end.
typedef struct Placement {
  Vector points[4];
  Vector centre; // of the caption
  double cost;
} Placement;

typedef Placement Propose(const Spot *spot, Vector direction, double extra, const Caption *caption);

// The arrow points at the middle of the caption.
static Placement propose_variable(const Spot *spot, Vector direction, double extra,
                                  const Caption *caption) {
  Vector tip = spot_rim(spot, direction);
  Vector tail = point_step(tip, direction, VARIABLE_ARROW + extra);
  double to_edge = MIN((caption->width / 2 + GAP) / MAX(fabs(direction.x), 1e-6),
                       (caption->height / 2 + GAP) / MAX(fabs(direction.y), 1e-6));
  return (Placement){
      .points = {tail, point_between(tail, tip, 1.0 / 3), point_between(tail, tip, 2.0 / 3), tip},
      .centre = point_step(tail, direction, to_edge)};
}

static Placement propose_loop(const Spot *spot, Vector direction, double extra,
                              const Caption *caption) {
  // Above and below a cell alike, a loop runs from left to right.
  double turn = direction.y <= 0 ? 27 : -27;
  Vector leaving = vector_rotate(direction, turn);
  Vector arriving = vector_rotate(direction, -turn);
  Placement loop = {.points = {[0] = spot_rim(spot, leaving), [3] = spot_rim(spot, arriving)}};
  loop.points[1] = point_step(loop.points[0], leaving, LOOP_HEIGHT + 4 + extra);
  loop.points[2] = point_step(loop.points[3], arriving, LOOP_HEIGHT + 4 + extra);
  loop.centre = box_centre_beyond(point_step(bezier_at(loop.points, 0.5), direction, GAP + 1),
                                  direction, caption->width, caption->height);
  return loop;
}

static Placement find_placement(Draft *draft, const Spot *spot, const Caption *caption,
                                Propose *propose) {
  static const double extras[] = {0, 18, 40, 70};
  Placement best = {.cost = INFINITY};
  for (size_t i = 0; i < G_N_ELEMENTS(turns); i++) {
    for (size_t j = 0; j < G_N_ELEMENTS(extras); j++) {
      double cost = turns[i].cost + extras[j] / 25;
      if (cost >= best.cost)
        break;
      Placement next =
          propose(spot, vector_rotate(spot->outward, turns[i].angle), extras[j], caption);
      Box box = box_around(next.centre, caption->width, caption->height);
      if (!canvas_has_room(draft->canvas, box, CLEARANCE, NO_SHAPE))
        continue;
      next.cost =
          cost + 2 * canvas_curve_cost(draft->canvas, next.points, 4, spot->shape, NO_SHAPE);
      best = next.cost < best.cost ? next : best;
    }
  }
  draft->clutter += isinf(best.cost) ? 0 : best.cost;
  return best;
}

// Returns its shape, and adds its box to `taken`.
static size_t draw_caption(Draft *draft, const Caption *caption, Vector centre, GArray *taken) {
  size_t shape =
      picture_add_text(draft->picture, centre, caption->text, caption->font, caption->ink);
  g_array_append_val(taken, picture_shape(draft->picture, shape)->bounds);
  return shape;
}

static void leave_out(Draft *draft, const Caption *caption, size_t cell, Mark mark) {
  char *words = g_strdup_printf("%s at %s%s", caption->text, scene_cell(draft->scene, cell)->label,
                                mark & MARK_MAYBE ? " (½)" : "");
  g_ptr_array_add(draft->left_out, g_strdelimit(words, "\n", ' '));
}

static void place_variables(Draft *draft, size_t cell, Mark mark, GArray *captions) {
  g_auto(Caption) caption = variable_caption(draft->scene, cell, mark);
  if (caption.text == NULL)
    return;
  Placement best = find_placement(draft, &draft->spots[cell], &caption, propose_variable);
  if (isinf(best.cost)) {
    leave_out(draft, &caption, cell, mark);
    return;
  }
  size_t name = draw_caption(draft, &caption, best.centre, captions);
  size_t arrow = picture_add_curve(draft->picture, best.points, 4, mark_stroke(mark));
  picture_shape(draft->picture, arrow)->tail = name;
  picture_shape(draft->picture, arrow)->head = draft->spots[cell].shape;
}

static void place_loop(Draft *draft, size_t index, GArray *captions) {
  const Arrow *arrow = topology_arrow(draft->topology, index);
  g_auto(Caption) caption = caption_new(arrow->label, FONT_LABEL, arrow->mark);
  Placement best = find_placement(draft, &draft->spots[arrow->from], &caption, propose_loop);
  if (caption.text == NULL || isinf(best.cost)) {
    draft_leave_out_arrow(draft, arrow);
    return;
  }
  draft_draw_arrow(draft, index, best.points, 4, (Vector){0, 0});
  draft->routes[index].labelled = true;
  caption.ink = picture_shape(draft->picture, draft->routes[index].shape)->ink;
  size_t label = draw_caption(draft, &caption, best.centre, captions);
  picture_shape(draft->picture, draft->routes[index].shape)->label = label;
}

static void consider(Draft *draft, const Caption *caption, Vector centre, double cost,
                     Placement *best) {
  Box box = box_around(centre, caption->width, caption->height);
  if (cost < best->cost && canvas_has_room(draft->canvas, box, CLEARANCE, NO_SHAPE))
    *best = (Placement){.centre = centre, .cost = cost};
}

// Properties have no arrow, so they must touch the cell or stand on one of its other captions.
static void place_properties(Draft *draft, size_t cell, Mark highlight, GArray *captions) {
  g_auto(Caption) caption = property_caption(draft->scene, cell, highlight);
  if (caption.text == NULL)
    return;
  const Spot *spot = &draft->spots[cell];
  Placement best = {.cost = INFINITY};
  for (size_t i = 0; i < G_N_ELEMENTS(turns); i++) {
    Vector direction = vector_rotate(spot->outward, turns[i].angle);
    for (int step = 2; step <= 4; step++) {
      Vector near = point_step(spot->centre, direction, spot->radius + step * GAP);
      consider(draft, &caption, box_centre_beyond(near, direction, caption.width, caption.height),
               turns[i].cost + step / 8.0, &best);
    }
  }
  for (size_t i = 0; i < captions->len; i++) {
    Box other = g_array_index(captions, Box, i);
    Vector away = {0, box_centre(other).y <= spot->centre.y ? -1 : 1};
    double distance = (box_height(other) + caption.height) / 2 + 4;
    consider(draft, &caption, point_step(box_centre(other), away, distance), 1.7, &best);
  }
  if (isinf(best.cost))
    leave_out(draft, &caption, cell, MARK_NONE);
  else
    draw_caption(draft, &caption, best.centre, captions);
}

// The most important kind goes first, at every cell, and so gets the best places.
void draft_annotate_cells(Draft *draft) {
  const Topology *topology = draft->topology;
  g_autoptr(GPtrArray) captions = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (size_t cell = 0; cell < topology->cell_count; cell++) {
    g_ptr_array_add(captions, g_array_new(FALSE, FALSE, sizeof(Box)));
    place_variables(draft, cell, MARK_HIGHLIGHT, captions->pdata[cell]);
    place_variables(draft, cell, MARK_NONE, captions->pdata[cell]);
  }
  FOR_EACH_VALUE (const Arrow, arrow, topology->arrows)
    if (arrow->from == arrow->to)
      place_loop(draft, arrow_index, captions->pdata[arrow->from]);
  for (size_t cell = 0; cell < topology->cell_count; cell++) {
    place_variables(draft, cell, MARK_MAYBE | MARK_HIGHLIGHT, captions->pdata[cell]);
    place_variables(draft, cell, MARK_MAYBE, captions->pdata[cell]);
  }
  for (size_t cell = 0; cell < topology->cell_count; cell++) {
    place_properties(draft, cell, MARK_HIGHLIGHT, captions->pdata[cell]);
    place_properties(draft, cell, MARK_NONE, captions->pdata[cell]);
  }
}
