// Distances and intersections, for keeping the parts of a figure apart.
#include "figure/geometry.h"

Point point_direction(Point from, Point to) {
  double length = point_distance(from, to);
  if (length < 1e-9)
    return (Point){1, 0};
  return (Point){(to.x - from.x) / length, (to.y - from.y) / length};
}

Point point_at_angle(double degrees) {
  return (Point){cos(degrees * G_PI / 180), -sin(degrees * G_PI / 180)};
}

Point point_rotate(Point direction, double degrees) {
  Point turn = point_at_angle(degrees);
  return (Point){direction.x * turn.x - direction.y * turn.y,
                 direction.x * turn.y + direction.y * turn.x};
}

double segment_distance(Point a, Point b, Point point) {
  Point along = point_subtract(b, a);
  double square = along.x * along.x + along.y * along.y;
  double share = square == 0 ? 0 : ((point.x - a.x) * along.x + (point.y - a.y) * along.y) / square;
  return point_distance(point, point_step(a, along, CLAMP(share, 0, 1)));
}

static bool lies_left(Point a, Point b, Point point) {
  return (b.x - a.x) * (point.y - a.y) < (b.y - a.y) * (point.x - a.x);
}

bool segments_cross(Point a, Point b, Point c, Point d) {
  return lies_left(a, b, c) != lies_left(a, b, d) && lies_left(c, d, a) != lies_left(c, d, b);
}

// Their bounding boxes overlap, and the segment's line has corners of the box on both sides.
bool segment_meets_box(Point a, Point b, Box box) {
  if (MAX(a.x, b.x) <= box.left || MIN(a.x, b.x) >= box.right || MAX(a.y, b.y) <= box.top ||
      MIN(a.y, b.y) >= box.bottom)
    return false;
  int on_left = lies_left(a, b, (Point){box.left, box.top}) +
                lies_left(a, b, (Point){box.right, box.top}) +
                lies_left(a, b, (Point){box.left, box.bottom}) +
                lies_left(a, b, (Point){box.right, box.bottom});
  return on_left != 0 && on_left != 4;
}

double box_distance(Box box, Point point) {
  Point nearest = {CLAMP(point.x, box.left, box.right), CLAMP(point.y, box.top, box.bottom)};
  return point_distance(point, nearest);
}

// De Casteljau's construction.
Point bezier_at(const Point *controls, double t) {
  Point a = point_between(controls[0], controls[1], t);
  Point b = point_between(controls[1], controls[2], t);
  Point c = point_between(controls[2], controls[3], t);
  return point_between(point_between(a, b, t), point_between(b, c, t), t);
}
