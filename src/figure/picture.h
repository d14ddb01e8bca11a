// A finished drawing: circles, boxes, curves and text, each with its position.
//
// Layouts make pictures and every writer paints them, so all formats show the same thing. One unit
// is a third of a printer's point. Graphviz's dashes have a fixed length, and at full size a short
// 1/2 edge would get a single dash and look definite.
#pragma once

#include "figure/geometry.h"
#include "figure/text.h"

#include <stdint.h>

#define UNITS_PER_POINT 3.0
#define COLUMN_WIDTH 700.0 // 3.33 inches, with the padding
#define PAGE_WIDTH 1500.0  // two columns
#define CELL_RADIUS 24.0
#define SUMMARY_RING 4.0 // how far a summary node's second circle lies outside the first
#define PEN_NORMAL 2.0
#define PEN_HIGHLIGHT 4.0
#define BOX_CORNER_RADIUS 9.0
#define PICTURE_PADDING 10.0
enum { DASH_LENGTH = 6, DASH_GAP = 5 };
#define NO_SHAPE SIZE_MAX

#define FONT_NAME ((Font){.size = 24})
#define FONT_LABEL ((Font){.size = 21})
#define FONT_ASIDE ((Font){.size = 21, .italic = true})
#define FONT_HEADING ((Font){.size = 24, .bold = true})

// Colours by purpose. A Palette gives them values.
typedef enum Ink {
  INK_BLACK,
  INK_PAPER,
  INK_LINK,
  INK_BRAND,
  INK_FAINT,
  INK_PALE,
  INK_HIGHLIGHT,
  INK_HIGHLIGHT_FILL,
} Ink;
enum { INK_COUNT = INK_HIGHLIGHT_FILL + 1 };

typedef enum Palette { PALETTE_GREY, PALETTE_COLOUR } Palette;

// Such as "#999999".
const char *palette_colour(Palette palette, Ink ink);

// The conventions that a picture uses, and that its legend must explain.
typedef enum Convention {
  CONVENTION_SUMMARY = 1 << 0,
  CONVENTION_BRAND = 1 << 1,
  CONVENTION_MAYBE = 1 << 2,
  CONVENTION_LINK = 1 << 3,
  CONVENTION_HIGHLIGHT = 1 << 4,
} Convention;

typedef enum ShapeKind { SHAPE_CIRCLE, SHAPE_BOX, SHAPE_TEXT, SHAPE_CURVE } ShapeKind;

typedef struct Shape {
  ShapeKind kind;
  Box bounds; // picture_add_* computes them
  Ink ink;
  double pen;
  bool dashed;

  // Circles, boxes and text.
  const char *text;
  Font font;
  Ink text_ink;
  Ink fill;
  bool doubled;    // a second circle inside the first
  bool flush_left; // one line of a paragraph

  // A curve is a chain of cubic pieces: 3n + 1 control points. An arrowhead continues it to `tip`.
  size_t first_point; // in Picture.points
  size_t point_count;
  bool arrow;
  Vector tip;
  size_t tail; // the shapes that it joins, or NO_SHAPE
  size_t head;
  size_t label; // the text that names it, or NO_SHAPE
} Shape;

// Curves are painted first, in order, and the other shapes over them.
typedef struct Picture {
  GArray *shapes; // Shape
  GArray *points; // Vector
  GStringChunk *strings;
  Convention conventions;
  double baseline; // the y of its first row of cells, or NAN; pictures side by side share it
} Picture;

Picture *picture_new(void);
void picture_free(Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, picture_free)

static inline Shape *picture_shape(const Picture *picture, size_t index) {
  return &g_array_index(picture->shapes, Shape, index);
}

static inline const Vector *picture_curve_points(const Picture *picture, const Shape *curve) {
  return &g_array_index(picture->points, Vector, curve->first_point);
}

typedef struct Stroke {
  Ink ink;
  double pen;
  bool dashed;
  bool arrow;
} Stroke;

// Each returns the index of the new shape, and copies the text.
size_t picture_add_circle(Picture *picture, Vector centre, double radius, const char *text,
                          Font font);
size_t picture_add_box(Picture *picture, Box box, const char *text, Font font);
size_t picture_add_text(Picture *picture, Vector centre, const char *text, Font font, Ink ink);
// The last point is where the curve ends, arrowhead included.
size_t picture_add_curve(Picture *picture, const Vector *points, size_t count, Stroke stroke);
size_t picture_add_line(Picture *picture, Vector from, Vector to, Stroke stroke);

// Adds left-aligned lines of text below `corner`, and returns the y below them.
double picture_add_paragraph(Picture *picture, Vector corner, const char *text, Font font, Ink ink);

// Copies `part` so that the top left corner of its bounds comes to `corner`. The first part that
// has a baseline gives the picture its own.
void picture_add_picture(Picture *picture, const Picture *part, Vector corner);

// An empty picture has a box of size zero at the origin.
Box picture_bounds(const Picture *picture);
// The same with white space around it.
Box picture_page(const Picture *picture);

// The bounds, or those of the second circle if there is one.
Box shape_inner_box(const Shape *shape);
// A circle is painted as a box that is all corners.
double shape_corner_radius(const Shape *shape, Box box);
// The middle of the baseline of a line of its text; the left end if the text is flush left.
Vector shape_line_anchor(const Shape *shape, size_t line);

// The length of the arrowhead on a line of this width, and its three corners.
double arrow_length(double pen);
void picture_arrow_corners(const Picture *picture, const Shape *curve, Vector corners[3]);
