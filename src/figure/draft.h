// One attempt at laying out a scene: what the layouts share.
//
// A layout places the cells and may draw some arrows in its own way. The remaining arrows, all
// labels, the loops and the variables are then put wherever there is room. What finds no room is
// not drawn but listed, and the attempt is repeated with the cells further apart.
#pragma once

#include "figure/canvas.h"
#include "figure/topology.h"

typedef struct Spot {
  Vector centre;
  Vector outward; // the side for its variables and loops
  double radius;
  size_t shape;
} Spot;

typedef struct Route {
  size_t shape;      // NO_SHAPE until it is drawn
  Vector label_side; // where its label would best go
  bool labelled;
  size_t twin; // an arrow that runs beside it the other way, or NO_SHAPE
} Route;

typedef struct Draft {
  const Scene *scene;
  const Topology *topology;
  double spread;       // 1, or more for a roomier attempt
  const char *implied; // NULL, or a label that so many arrows have that it is given only once
  const char *links_in_words; // NULL, or a sentence that is given instead of the links
  bool eager; // each arrow gets its label before the next is drawn, and so keeps others away
  bool small_names;
  double largest_radius;
  double label_margin; // how far an arrow's label would best stay from other curves
  Picture *picture;
  Canvas *canvas;
  Spot *spots;         // by cell
  Route *routes;       // by arrow
  double clutter;      // how much its curves bend and cross
  GPtrArray *left_out; // a few words for each thing that found no room
} Draft;

Draft *draft_new(const Topology *topology, double spread);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

// Adds the circles, once every spot has its centre.
void draft_draw_cells(Draft *draft);

Stroke mark_stroke(Mark mark);
Font mark_font(Font font, Mark mark);
Ink mark_ink(Mark mark);

// The point of a cell's circle that lies in this direction from its centre.
Vector spot_rim(const Spot *spot, Vector direction);

// An arrow's label, broken into lines. The caller frees it.
char *arrow_label_text(const Arrow *arrow);
void draft_draw_arrow(Draft *draft, size_t arrow, const Vector *points, size_t count,
                      Vector label_side);
void draft_leave_out_arrow(Draft *draft, const Arrow *arrow);

// Writes a line that ends at `right`, or as far left of it as it must. Returns where it starts.
double draft_write_leftward(Draft *draft, const char *text, Font font, Ink ink, Vector right);

// routes.c

// Draws up to two arrows between two cells as straight lines, unless something is in the way.
void draft_join_straight(Draft *draft, size_t first, size_t second);
// Draws each link, and each arrow between two cells that is not drawn yet, straight or bent.
void draft_route_links(Draft *draft, double pen);
void draft_route_arrows(Draft *draft);
// Labels those that are drawn and have no label yet.
void draft_label_arrows(Draft *draft);

// annotate.c

// About how wide the variables, loops and properties of a cell are, side by side.
double draft_annotation_width(const Draft *draft, size_t cell);
void draft_annotate_cells(Draft *draft);

// The layouts. Each draws everything but the notes.

void draft_rows(Draft *draft, const size_t *columns);
void draft_trees(Draft *draft);
// `centres` are by cell.
void draft_freely(Draft *draft, const Vector *centres);
