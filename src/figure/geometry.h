// Points, boxes and Bézier curves in the plane. The y axis points down.
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Vector {
  double x;
  double y;
} Vector;

typedef struct Box {
  double left;
  double top;
  double right;
  double bottom;
} Box;

static inline Vector vector_add(Vector a, Vector b) {
  return (Vector){a.x + b.x, a.y + b.y};
}

static inline Vector vector_subtract(Vector a, Vector b) {
  return (Vector){a.x - b.x, a.y - b.y};
}

// The point reached from `from` after `steps` times `direction`.
static inline Vector point_step(Vector from, Vector direction, double steps) {
  return (Vector){from.x + direction.x * steps, from.y + direction.y * steps};
}

static inline Vector point_between(Vector a, Vector b, double share) {
  return point_step(a, vector_subtract(b, a), share);
}

static inline double point_distance(Vector a, Vector b) {
  return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

// The left-hand side of someone who walks in this direction.
static inline Vector vector_left_of(Vector direction) {
  return (Vector){direction.y, -direction.x};
}

// Unit vectors. Degrees run counterclockwise on the page: 0 is right and 90 is up.
Vector vector_direction(Vector from, Vector to);
Vector vector_at_angle(double degrees);
Vector vector_rotate(Vector direction, double degrees);

double segment_distance(Vector a, Vector b, Vector point);
bool segment_meets_box(Vector a, Vector b, Box box);

static inline Box box_around(Vector centre, double width, double height) {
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

double box_distance(Box box, Vector point);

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

static inline Vector box_centre(Box box) {
  return (Vector){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

// The point of the cubic curve with these four control points at time t, from 0 to 1.
Vector bezier_at(const Vector *controls, double t);
