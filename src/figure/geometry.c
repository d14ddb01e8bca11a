// Distances and intersections, for keeping the parts of a figure apart.
#include "figure/geometry.h"

Vector vector_direction(Vector from, Vector to) {
  double length = point_distance(from, to);
  if (length < 1e-9)
    return (Vector){1, 0};
  return (Vector){(to.x - from.x) / length, (to.y - from.y) / length};
}

Vector vector_at_angle(double degrees) {
  return (Vector){cos(degrees * G_PI / 180), -sin(degrees * G_PI / 180)};
}

Vector vector_rotate(Vector direction, double degrees) {
  Vector turn = vector_at_angle(degrees);
  return (Vector){direction.x * turn.x - direction.y * turn.y,
                  direction.x * turn.y + direction.y * turn.x};
}

double segment_distance(Vector a, Vector b, Vector point) {
  Vector along = vector_subtract(b, a);
  double square = along.x * along.x + along.y * along.y;
  double share = square == 0 ? 0 : ((point.x - a.x) * along.x + (point.y - a.y) * along.y) / square;
  return point_distance(point, point_step(a, along, CLAMP(share, 0, 1)));
}

static bool lies_left(Vector a, Vector b, Vector point) {
  return (b.x - a.x) * (point.y - a.y) < (b.y - a.y) * (point.x - a.x);
}

// Their bounding boxes overlap, and the segment's line has corners of the box on both sides.
bool segment_meets_box(Vector a, Vector b, Box box) {
  if (MAX(a.x, b.x) <= box.left || MIN(a.x, b.x) >= box.right || MAX(a.y, b.y) <= box.top ||
      MIN(a.y, b.y) >= box.bottom)
    return false;
  int on_left = lies_left(a, b, (Vector){box.left, box.top}) +
                lies_left(a, b, (Vector){box.right, box.top}) +
                lies_left(a, b, (Vector){box.left, box.bottom}) +
                lies_left(a, b, (Vector){box.right, box.bottom});
  return on_left != 0 && on_left != 4;
}

double box_distance(Box box, Vector point) {
  Vector nearest = {CLAMP(point.x, box.left, box.right), CLAMP(point.y, box.top, box.bottom)};
  return point_distance(point, nearest);
}

// De Casteljau's construction.
Vector bezier_at(const Vector *controls, double t) {
  Vector a = point_between(controls[0], controls[1], t);
  Vector b = point_between(controls[1], controls[2], t);
  Vector c = point_between(controls[2], controls[3], t);
  return point_between(point_between(a, b, t), point_between(b, c, t), t);
}
