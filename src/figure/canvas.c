// Keeps labels clear of everything else. Curves are approximated by short straight pieces.
#include "figure/canvas.h"

#include "base/each.h"

#define FLATNESS 1.0 // how far a piece may stray from its curve
#define TEXT_MARGIN 3.0
#define LABEL_GAP 5.0    // between a curve and its label
#define ASCENDER_GAP 2.5 // more below a curve, since tall letters fill the top of their box
#define SAMPLE_SPACING 7.0

typedef struct Piece {
  Vector from;
  Vector to;
  double reach; // half its width
  size_t shape;
} Piece;

struct Canvas {
  const Picture *picture;
  GArray *pieces;
  size_t shapes_seen;
};

Canvas *canvas_new(const Picture *picture) {
  Canvas *canvas = g_new0(Canvas, 1);
  canvas->picture = picture;
  canvas->pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
  return canvas;
}

void canvas_free(Canvas *canvas) {
  if (canvas == NULL)
    return;
  g_array_unref(canvas->pieces);
  g_free(canvas);
}

// With n pieces, a cubic curve strays by at most 3/4 of its largest second difference, over n².
static int count_pieces(const Vector *part) {
  if (segment_distance(part[0], part[3], part[1]) < FLATNESS &&
      segment_distance(part[0], part[3], part[2]) < FLATNESS)
    return 1;
  double bend = 2 * MAX(point_distance(point_between(part[0], part[2], 0.5), part[1]),
                        point_distance(point_between(part[1], part[3], 0.5), part[2]));
  return 1 + (int)sqrt(0.75 * bend / FLATNESS);
}

static void flatten(const Vector *points, size_t count, Piece piece, GArray *pieces) {
  for (const Vector *part = points; part + 3 < points + count; part += 3) {
    int steps = count_pieces(part);
    piece.to = part[0];
    for (int step = 1; step <= steps; step++) {
      piece.from = piece.to;
      piece.to = bezier_at(part, (double)step / steps);
      g_array_append_val(pieces, piece);
    }
  }
}

static void catch_up(Canvas *canvas) {
  for (; canvas->shapes_seen < canvas->picture->shapes->len; canvas->shapes_seen++) {
    const Shape *curve = picture_shape(canvas->picture, canvas->shapes_seen);
    if (curve->kind != SHAPE_CURVE)
      continue;
    const Vector *points = picture_curve_points(canvas->picture, curve);
    Piece piece = {.reach = curve->pen / 2, .shape = canvas->shapes_seen};
    flatten(points, curve->point_count, piece, canvas->pieces);
    if (curve->arrow) {
      piece = (Piece){points[curve->point_count - 1], curve->tip, 0.38 * arrow_length(curve->pen),
                      canvas->shapes_seen};
      g_array_append_val(canvas->pieces, piece);
    }
  }
}

static bool shape_blocks(const Shape *shape, Box box) {
  if (shape->kind == SHAPE_CURVE || !boxes_overlap(shape->bounds, box_grow(box, 2 * TEXT_MARGIN)))
    return false;
  if (shape->kind == SHAPE_CIRCLE)
    return box_distance(box, box_centre(shape->bounds)) <
           box_width(shape->bounds) / 2 + TEXT_MARGIN;
  // Words side by side need more space between them than lines of text do.
  Box wide = {box.left - 2 * TEXT_MARGIN, box.top - 1, box.right + 2 * TEXT_MARGIN, box.bottom + 1};
  return boxes_overlap(shape->bounds, wide);
}

bool canvas_has_room(Canvas *canvas, Box box, double margin, size_t own) {
  catch_up(canvas);
  FOR_EACH_VALUE (const Shape, shape, canvas->picture->shapes)
    if (shape_blocks(shape, box))
      return false;
  FOR_EACH_VALUE (const Piece, piece, canvas->pieces) {
    double reach = piece->reach + (piece->shape == own ? 0.5 : margin);
    if (segment_meets_box(piece->from, piece->to, box_grow(box, reach)))
      return false;
  }
  return true;
}

static bool piece_touches(const Piece *piece, const Shape *shape) {
  if (shape->kind != SHAPE_CIRCLE)
    return segment_meets_box(piece->from, piece->to, box_grow(shape->bounds, 2 * TEXT_MARGIN));
  return segment_distance(piece->from, piece->to, box_centre(shape->bounds)) <
         box_width(shape->bounds) / 2 + 3 * TEXT_MARGIN;
}

static Box piece_bounds(const Piece *piece) {
  return box_union(box_around(piece->from, 0, 0), box_around(piece->to, 0, 0));
}

// How far `piece` runs close to `other`, in units of what one crossing costs.
static double closeness(const Piece *piece, const Piece *other) {
  double limit = other->reach + 5;
  if (!boxes_overlap(box_grow(piece_bounds(piece), limit), piece_bounds(other)))
    return 0;
  double length = point_distance(piece->from, piece->to);
  int samples = 1 + (int)(length / SAMPLE_SPACING);
  int close = 0;
  for (int i = 0; i < samples; i++) {
    Vector sample = point_between(piece->from, piece->to, (i + 0.5) / samples);
    close += segment_distance(other->from, other->to, sample) < limit;
  }
  return close * length / samples / (2 * limit);
}

double canvas_curve_cost(Canvas *canvas, const Vector *points, size_t count, size_t tail,
                         size_t head) {
  catch_up(canvas);
  g_autoptr(GArray) flat = g_array_new(FALSE, FALSE, sizeof(Piece));
  flatten(points, count, (Piece){0}, flat);
  const Piece *pieces = (const Piece *)flat->data;
  Box near = box_empty();
  for (size_t i = 0; i < flat->len; i++)
    near = box_union(near, box_grow(piece_bounds(&pieces[i]), 12));

  for (size_t index = 0; index < canvas->picture->shapes->len; index++) {
    const Shape *shape = picture_shape(canvas->picture, index);
    if (shape->kind == SHAPE_CURVE || index == tail || index == head ||
        !boxes_overlap(shape->bounds, near))
      continue;
    for (size_t i = 0; i < flat->len; i++)
      if (piece_touches(&pieces[i], shape))
        return INFINITY;
  }
  double cost = 0;
  FOR_EACH_VALUE (const Piece, other, canvas->pieces)
    if (boxes_overlap(piece_bounds(other), near))
      for (size_t i = 0; i < flat->len; i++)
        cost += closeness(&pieces[i], other);
  return cost;
}

Vector box_centre_beyond(Vector from, Vector direction, double width, double height) {
  return point_step(from, direction, (fabs(direction.x) * width + fabs(direction.y) * height) / 2);
}

// The point after this share of a curve's length, and the direction there.
static Vector point_along(const Canvas *canvas, size_t curve, double share, Vector *direction) {
  const Piece *first = (const Piece *)canvas->pieces->data;
  const Piece *end = first + canvas->pieces->len;
  while (first->shape != curve)
    first++;
  double length = 0;
  for (const Piece *piece = first; piece < end && piece->shape == curve; piece++)
    length += point_distance(piece->from, piece->to);
  double left = length * share;
  const Piece *piece = first;
  for (; left > point_distance(piece->from, piece->to); piece++)
    left -= point_distance(piece->from, piece->to);
  *direction = vector_direction(piece->from, piece->to);
  return point_step(piece->from, *direction, left);
}

bool canvas_find_room_beside(Canvas *canvas, size_t curve, double width, double height, Vector side,
                             double margin, Vector *centre) {
  static const double shares[] = {0.5,  0.45, 0.55, 0.4,  0.6,  0.33,
                                  0.67, 0.26, 0.74, 0.18, 0.82, 0.1};
  // A label that is as close to another curve as to its own is a last resort.
  const double margins[] = {margin, LABEL_MARGIN, 2.5};
  catch_up(canvas);
  double gap = LABEL_GAP + picture_shape(canvas->picture, curve)->pen * 0.8;
  for (size_t attempt = margin > LABEL_MARGIN ? 0 : 2; attempt < 2 * G_N_ELEMENTS(margins);
       attempt++) {
    for (size_t i = 0; i < G_N_ELEMENTS(shares); i++) {
      Vector direction;
      Vector on_curve = point_along(canvas, curve, shares[i], &direction);
      Vector normal = vector_left_of(direction);
      bool is_preferred = normal.x * side.x + normal.y * side.y >= 0;
      if (is_preferred != (attempt % 2 == 0))
        normal = (Vector){-normal.x, -normal.y};
      double room = gap + ASCENDER_GAP * MAX(normal.y, 0);
      *centre = box_centre_beyond(point_step(on_curve, normal, room), normal, width, height);
      if (canvas_has_room(canvas, box_around(*centre, width, height), margins[attempt / 2], curve))
        return true;
    }
  }
  return false;
}
