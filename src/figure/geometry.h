// Points, boxes and Bézier curves in the plane. The y axis points down.
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Point {
  double x;
  double y;
} Point;

typedef struct Box {
  double left;
  double top;
  double right;
  double bottom;
} Box;

static inline Point point_add(Point a, Point b) {
  return (Point){a.x + b.x, a.y + b.y};
}

static inline Point point_subtract(Point a, Point b) {
  return (Point){a.x - b.x, a.y - b.y};
}

// The point reached from `from` after `steps` times `direction`.
static inline Point point_step(Point from, Point direction, double steps) {
  return (Point){from.x + direction.x * steps, from.y + direction.y * steps};
}

static inline Point point_between(Point a, Point b, double share) {
  return point_step(a, point_subtract(b, a), share);
}

static inline double point_distance(Point a, Point b) {
  return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

// The left-hand side of someone who walks in this direction.
static inline Point point_left_of(Point direction) {
  return (Point){direction.y, -direction.x};
}

// Unit vectors. Degrees run counterclockwise on the page: 0 is right and 90 is up.
Point point_direction(Point from, Point to);
Point point_at_angle(double degrees);
Point point_rotate(Point direction, double degrees);

double segment_distance(Point a, Point b, Point point);
bool segments_cross(Point a, Point b, Point c, Point d);
bool segment_meets_box(Point a, Point b, Box box);

static inline Box box_around(Point centre, double width, double height) {
  return (Box){centre.x - width / 2, centre.y - height / 2, centre.x + width / 2,
               centre.y + height / 2};
}

static inline Box box_grow(Box box, double margin) {
  return (Box){box.left - margin, box.top - margin, box.right + margin, box.bottom + margin};
}

static inline Box box_union(Box a, Box b) {
  return (Box){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
               MAX(a.bottom, b.bottom)};
}

double box_distance(Box box, Point point);

// The union of no boxes.
static inline Box box_empty(void) {
  return (Box){INFINITY, INFINITY, -INFINITY, -INFINITY};
}

static inline bool boxes_overlap(Box a, Box b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static inline double box_width(Box box) {
  return box.right - box.left;
}

static inline double box_height(Box box) {
  return box.bottom - box.top;
}

static inline Point box_centre(Box box) {
  return (Point){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

// The point of the cubic curve with these four control points at time t, from 0 to 1.
Point bezier_at(const Point *controls, double t);
