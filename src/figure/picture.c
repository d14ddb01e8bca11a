// Collects shapes into pictures, and pictures into larger ones.
#include "figure/picture.h"

#include "base/each.h"

#include <string.h>

// The colours are those of Okabe and Ito, which colour-blind readers can tell apart.
const char *palette_colour(Palette palette, Ink ink) {
  static const char *const colours[INK_COUNT][2] = {
      [INK_BLACK] = {"#000000", "#000000"},     [INK_PAPER] = {"#ffffff", "#ffffff"},
      [INK_LINK] = {"#a6a6a6", "#56b4e9"},      [INK_BRAND] = {"#333333", "#0072b2"},
      [INK_FAINT] = {"#555555", "#555555"},     [INK_PALE] = {"#a6a6a6", "#a6a6a6"},
      [INK_HIGHLIGHT] = {"#000000", "#d55e00"}, [INK_HIGHLIGHT_FILL] = {"#d9d9d9", "#fbe0cc"},
  };
  return colours[ink][palette];
}

Picture *picture_new(void) {
  Picture *picture = g_new0(Picture, 1);
  picture->shapes = g_array_new(FALSE, FALSE, sizeof(Shape));
  picture->points = g_array_new(FALSE, FALSE, sizeof(Vector));
  picture->strings = g_string_chunk_new(256);
  picture->baseline = NAN;
  return picture;
}

void picture_free(Picture *picture) {
  if (picture == NULL)
    return;
  g_array_unref(picture->shapes);
  g_array_unref(picture->points);
  g_string_chunk_free(picture->strings);
  g_free(picture);
}

static size_t add_shape(Picture *picture, Shape shape) {
  if (shape.text != NULL)
    shape.text = g_string_chunk_insert(picture->strings, shape.text);
  g_array_append_val(picture->shapes, shape);
  return picture->shapes->len - 1;
}

static size_t add_outline(Picture *picture, ShapeKind kind, Box box, const char *text, Font font) {
  return add_shape(picture, (Shape){.kind = kind,
                                    .bounds = box,
                                    .pen = PEN_NORMAL,
                                    .text = text,
                                    .font = font,
                                    .fill = INK_PAPER});
}

size_t picture_add_circle(Picture *picture, Vector centre, double radius, const char *text,
                          Font font) {
  return add_outline(picture, SHAPE_CIRCLE, box_around(centre, 2 * radius, 2 * radius), text, font);
}

size_t picture_add_box(Picture *picture, Box box, const char *text, Font font) {
  return add_outline(picture, SHAPE_BOX, box, text, font);
}

size_t picture_add_text(Picture *picture, Vector centre, const char *text, Font font, Ink ink) {
  Box bounds = box_around(centre, text_width(text, font), text_height(text, font));
  return add_shape(
      picture,
      (Shape){.kind = SHAPE_TEXT, .bounds = bounds, .text = text, .font = font, .text_ink = ink});
}

double arrow_length(double pen) {
  return pen > PEN_NORMAL ? 15 : 12;
}

void picture_arrow_corners(const Picture *picture, const Shape *curve, Vector corners[3]) {
  Vector base = picture_curve_points(picture, curve)[curve->point_count - 1];
  Vector side = vector_left_of(vector_subtract(curve->tip, base));
  corners[0] = curve->tip;
  corners[1] = point_step(base, side, 0.38);
  corners[2] = point_step(base, side, -0.38);
}

// Cuts the last piece of a curve where it is `length` away from its end.
static void make_room_for_arrow(Vector *piece, double length) {
  double before = 0;
  double after = 1;
  for (int i = 0; i < 16; i++) {
    double middle = (before + after) / 2;
    if (point_distance(bezier_at(piece, middle), piece[3]) > length)
      before = middle;
    else
      after = middle;
  }
  Vector end = bezier_at(piece, after);
  Vector first = point_between(piece[0], piece[1], after);
  piece[2] = point_between(first, point_between(piece[1], piece[2], after), after);
  piece[1] = first;
  piece[3] = end;
}

static Box curve_bounds(const Vector *points, size_t count) {
  Box bounds = box_empty();
  for (size_t piece = 0; piece + 3 < count; piece += 3)
    for (int step = 0; step <= 8; step++)
      bounds = box_union(bounds, box_around(bezier_at(points + piece, step / 8.0), 0, 0));
  return bounds;
}

size_t picture_add_curve(Picture *picture, const Vector *points, size_t count, Stroke stroke) {
  g_assert(count >= 4 && count % 3 == 1);
  Shape curve = {.kind = SHAPE_CURVE,
                 .bounds = box_grow(curve_bounds(points, count), stroke.pen / 2),
                 .ink = stroke.ink,
                 .pen = stroke.pen,
                 .dashed = stroke.dashed,
                 .first_point = picture->points->len,
                 .point_count = count,
                 .arrow = stroke.arrow,
                 .tip = points[count - 1],
                 .tail = NO_SHAPE,
                 .head = NO_SHAPE,
                 .label = NO_SHAPE};
  g_array_append_vals(picture->points, points, count);
  if (stroke.arrow)
    make_room_for_arrow(&g_array_index(picture->points, Vector, picture->points->len - 4),
                        arrow_length(stroke.pen));
  return add_shape(picture, curve);
}

size_t picture_add_line(Picture *picture, Vector from, Vector to, Stroke stroke) {
  Vector points[] = {from, point_between(from, to, 1.0 / 3), point_between(from, to, 2.0 / 3), to};
  return picture_add_curve(picture, points, G_N_ELEMENTS(points), stroke);
}

double picture_add_paragraph(Picture *picture, Vector corner, const char *text, Font font,
                             Ink ink) {
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line != NULL; line++) {
    Vector centre = {corner.x + text_width(*line, font) / 2, corner.y + font.size / 2};
    if (**line != '\0')
      picture_shape(picture, picture_add_text(picture, centre, *line, font, ink))->flush_left =
          true;
    corner.y += font.size * 1.25;
  }
  return corner.y;
}

static size_t renumber(size_t shape, size_t first) {
  return shape == NO_SHAPE ? NO_SHAPE : shape + first;
}

void picture_add_picture(Picture *picture, const Picture *part, Vector corner) {
  Box bounds = picture_bounds(part);
  Vector shift = {corner.x - bounds.left, corner.y - bounds.top};
  size_t first_shape = picture->shapes->len;
  for (size_t i = 0; i < part->shapes->len; i++) {
    Shape shape = *picture_shape(part, i);
    shape.bounds = box_around(vector_add(box_centre(shape.bounds), shift), box_width(shape.bounds),
                              box_height(shape.bounds));
    shape.tip = vector_add(shape.tip, shift);
    shape.first_point += picture->points->len;
    shape.tail = renumber(shape.tail, first_shape);
    shape.head = renumber(shape.head, first_shape);
    shape.label = renumber(shape.label, first_shape);
    add_shape(picture, shape);
  }
  for (size_t i = 0; i < part->points->len; i++) {
    Vector point = vector_add(g_array_index(part->points, Vector, i), shift);
    g_array_append_val(picture->points, point);
  }
  picture->conventions |= part->conventions;
  if (isnan(picture->baseline))
    picture->baseline = part->baseline + shift.y;
}

Box picture_bounds(const Picture *picture) {
  if (picture->shapes->len == 0)
    return (Box){0, 0, 0, 0};
  Box bounds = box_empty();
  FOR_EACH_VALUE (const Shape, shape, picture->shapes)
    bounds = box_union(bounds, shape->bounds);
  return bounds;
}

Box picture_page(const Picture *picture) {
  return box_grow(picture_bounds(picture), PICTURE_PADDING);
}

Box shape_inner_box(const Shape *shape) {
  return box_grow(shape->bounds, shape->doubled ? -SUMMARY_RING : 0);
}

double shape_corner_radius(const Shape *shape, Box box) {
  return shape->kind == SHAPE_CIRCLE ? box_width(box) / 2 : BOX_CORNER_RADIUS;
}

Vector shape_line_anchor(const Shape *shape, size_t line) {
  Vector centre = box_centre(shape->bounds);
  double top = centre.y - text_height(shape->text, shape->font) / 2;
  return (Vector){shape->flush_left ? shape->bounds.left : centre.x,
                  top + (0.8 + LINE_SPACING * (double)line) * shape->font.size};
}
