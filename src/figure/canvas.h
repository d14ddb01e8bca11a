// A picture in the making, which can say where there is still room.
#pragma once

#include "figure/picture.h"

typedef struct Canvas Canvas;

// Looks at the picture, which must outlive it. Shapes may be added to the picture at any time.
Canvas *canvas_new(const Picture *picture);
void canvas_free(Canvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Canvas, canvas_free)

// Whether text could stand in the box. It must be `margin` away from every curve but `own`.
bool canvas_has_room(Canvas *canvas, Box box, double margin, size_t own);

// How much a new curve between the shapes `tail` and `head` would disturb: INFINITY if it touches
// text or another cell, about 1 for each line that it crosses, and more for running along one.
double canvas_curve_cost(Canvas *canvas, const Vector *points, size_t count, size_t tail,
                         size_t head);

#define LABEL_MARGIN 9.0

// Finds room for a box beside a curve, near its middle, and if possible on the side that `side`
// points to and `margin` away from other curves. Returns false if there is none.
bool canvas_find_room_beside(Canvas *canvas, size_t curve, double width, double height, Vector side,
                             double margin, Vector *centre);

// The centre of a box that lies wholly beyond `from`, seen in `direction`.
Vector box_centre_beyond(Vector from, Vector direction, double width, double height);
