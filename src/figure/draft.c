// How cells and arrows look, whatever the layout.
#include "figure/draft.h"

#include "base/each.h"

#define ARROW_LABEL_WIDTH 170.0
#define CELL_LABEL_WIDTH 110.0

static bool has_long_name(const SceneCell *cell) {
  return text_width(cell->label, FONT_NAME) > 1.7 * CELL_RADIUS;
}

static bool long_names_are_common(const Scene *scene) {
  size_t count = 0;
  FOR_EACH_VALUE (const SceneCell, cell, scene->cells)
    count += has_long_name(cell);
  return count > 1 && 3 * count >= scene->cells->len;
}

// Long names are set smaller, to keep the cells alike in size. Where they are common, all are.
static Font cell_font(const Draft *draft, const SceneCell *cell) {
  return draft->small_names || has_long_name(cell) ? (Font){.size = 19} : FONT_NAME;
}

static double cell_radius(const SceneCell *cell, Font font) {
  g_autofree char *text = text_wrap(cell->label, font, CELL_LABEL_WIDTH);
  Vector corner = {text_width(text, font) / 2, text_height(text, font) / 2.6};
  double radius = MAX(CELL_RADIUS, ceil(point_distance((Vector){0, 0}, corner) + 2));
  return cell->kind == CELL_SUMMARY ? radius + SUMMARY_RING : radius;
}

Draft *draft_new(const Topology *topology, double spread) {
  Draft *draft = g_new0(Draft, 1);
  draft->scene = topology->scene;
  draft->topology = topology;
  draft->spread = spread;
  draft->label_margin = LABEL_MARGIN;
  draft->picture = picture_new();
  draft->canvas = canvas_new(draft->picture);
  draft->spots = g_new0(Spot, topology->cell_count + 1);
  draft->routes = g_new0(Route, topology->arrows->len + 1);
  draft->left_out = g_ptr_array_new_with_free_func(g_free);
  draft->small_names = long_names_are_common(draft->scene);
  draft->largest_radius = CELL_RADIUS;
  for (size_t i = 0; i < topology->cell_count; i++) {
    const SceneCell *cell = scene_cell(draft->scene, i);
    draft->spots[i] =
        (Spot){.outward = {0, -1}, .radius = cell_radius(cell, cell_font(draft, cell))};
    draft->largest_radius = MAX(draft->largest_radius, draft->spots[i].radius);
  }
  for (size_t i = 0; i < topology->arrows->len; i++)
    draft->routes[i].shape = NO_SHAPE;
  return draft;
}

void draft_free(Draft *draft) {
  if (draft == NULL)
    return;
  canvas_free(draft->canvas);
  picture_free(draft->picture);
  g_free(draft->spots);
  g_free(draft->routes);
  g_ptr_array_unref(draft->left_out);
  g_free(draft);
}

Ink mark_ink(Mark mark) {
  return mark & MARK_HIGHLIGHT ? INK_HIGHLIGHT : INK_BLACK;
}

Stroke mark_stroke(Mark mark) {
  return (Stroke){.ink = mark_ink(mark),
                  .pen = mark & MARK_HIGHLIGHT ? PEN_HIGHLIGHT : PEN_NORMAL,
                  .dashed = (mark & MARK_MAYBE) != 0,
                  .arrow = true};
}

Font mark_font(Font font, Mark mark) {
  font.bold |= (mark & MARK_HIGHLIGHT) != 0;
  return font;
}

static void style_cell(const SceneCell *cell, Shape *circle) {
  Stroke stroke = mark_stroke(cell->mark);
  circle->ink = stroke.ink;
  circle->pen = cell->kind == CELL_SUMMARY ? MIN(stroke.pen, 2.8) : stroke.pen;
  circle->dashed = stroke.dashed;
  circle->doubled = cell->kind == CELL_SUMMARY;
  if (cell->kind == CELL_FREED && cell->mark == MARK_NONE)
    circle->ink = circle->text_ink = INK_PALE;
  if (cell->kind == CELL_ELLIPSIS)
    circle->ink = INK_PAPER;
  if (cell->mark & MARK_HIGHLIGHT)
    circle->fill = INK_HIGHLIGHT_FILL;
  if (cell->branded) {
    circle->fill = INK_BRAND;
    circle->text_ink = INK_PAPER;
  }
}

void draft_draw_cells(Draft *draft) {
  for (size_t i = 0; i < draft->topology->cell_count; i++) {
    const SceneCell *cell = scene_cell(draft->scene, i);
    Spot *spot = &draft->spots[i];
    Font font = cell_font(draft, cell);
    g_autofree char *text = text_wrap(cell->label, font, CELL_LABEL_WIDTH);
    spot->shape = picture_add_circle(draft->picture, spot->centre, spot->radius, text, font);
    style_cell(cell, picture_shape(draft->picture, spot->shape));
  }
}

Vector spot_rim(const Spot *spot, Vector direction) {
  return point_step(spot->centre, direction, spot->radius + 1);
}

char *arrow_label_text(const Arrow *arrow) {
  return text_wrap(arrow->label, mark_font(FONT_LABEL, arrow->mark), ARROW_LABEL_WIDTH);
}

void draft_draw_arrow(Draft *draft, size_t arrow, const Vector *points, size_t count,
                      Vector label_side) {
  const Arrow *drawn = topology_arrow(draft->topology, arrow);
  Stroke stroke = mark_stroke(drawn->mark);
  if (drawn->heading == HEADING_DERIVED && stroke.ink == INK_BLACK)
    stroke.ink = INK_FAINT;
  size_t shape = picture_add_curve(draft->picture, points, count, stroke);
  picture_shape(draft->picture, shape)->tail = draft->spots[drawn->from].shape;
  picture_shape(draft->picture, shape)->head = draft->spots[drawn->to].shape;
  draft->routes[arrow] = (Route){.shape = shape, .label_side = label_side, .twin = NO_SHAPE};
}

void draft_leave_out_arrow(Draft *draft, const Arrow *arrow) {
  g_ptr_array_add(draft->left_out, g_strdup_printf("%s from %s to %s%s", arrow->label,
                                                   scene_cell(draft->scene, arrow->from)->label,
                                                   scene_cell(draft->scene, arrow->to)->label,
                                                   arrow->mark & MARK_MAYBE ? " (½)" : ""));
}

double draft_write_leftward(Draft *draft, const char *text, Font font, Ink ink, Vector right) {
  double width = text_width(text, font);
  Vector centre = {right.x - width / 2, right.y};
  while (!canvas_has_room(draft->canvas, box_around(centre, width, font.size), 10, NO_SHAPE))
    centre.x -= 8;
  picture_add_text(draft->picture, centre, text, font, ink);
  return centre.x - width / 2;
}
