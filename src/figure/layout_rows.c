// Lists and rings: each heap is a row, and corresponding cells stand one above the other.
//
// Neighbours are joined by straight arrows. Longer arrows, such as the one that closes a ring, run
// in lanes between the rows, so that the outer sides stay free for variables and loops.
#include "base/each.h"
#include "figure/draft.h"

#define COLUMN_DISTANCE 112.0
#define ROW_DISTANCE 124.0
#define FIRST_LANE 58.0 // from the middle of the row
#define LANE_DISTANCE 39.0
#define LINK_PEN 7.0

typedef struct Rows {
  Draft *draft;
  const size_t *columns; // by cell
  size_t column_count;
  size_t *cells;                 // by heap and column, or NO_CELL
  size_t *lanes;                 // by arrow: 0 if it needs none
  double depth[SCENE_MAX_HEAPS]; // how far the lanes of a row reach, labels included
} Rows;

static size_t cell_at(const Rows *rows, size_t heap, size_t column) {
  return rows->cells[heap * rows->column_count + column];
}

static size_t left_column(const Rows *rows, const Arrow *arrow) {
  return MIN(rows->columns[arrow->from], rows->columns[arrow->to]);
}

static size_t right_column(const Rows *rows, const Arrow *arrow) {
  return MAX(rows->columns[arrow->from], rows->columns[arrow->to]);
}

static bool stays_in_row(const Topology *topology, const Arrow *arrow) {
  return arrow->from != arrow->to &&
         topology_heap(topology, arrow->from) == topology_heap(topology, arrow->to);
}

// Two straight arrows fit between neighbours.
static bool needs_lane(const Rows *rows, size_t index) {
  const Topology *topology = rows->draft->topology;
  const Arrow *arrow = topology_arrow(topology, index);
  if (!stays_in_row(topology, arrow))
    return false;
  for (size_t column = left_column(rows, arrow) + 1; column < right_column(rows, arrow); column++)
    if (cell_at(rows, topology_heap(topology, arrow->from), column) != NO_CELL)
      return true;
  size_t earlier = 0;
  for (const Arrow *other = topology_arrow(topology, 0); other < arrow; other++)
    earlier += (other->from == arrow->from && other->to == arrow->to) ||
               (other->from == arrow->to && other->to == arrow->from);
  return earlier >= 2;
}

static double lane_depth(const Rows *rows, size_t lane) {
  return (FIRST_LANE + LANE_DISTANCE * (double)(lane - 1)) * sqrt(rows->draft->spread);
}

// Short arrows go first, so that they nest inside the long ones.
static void assign_lanes(Rows *rows) {
  const Topology *topology = rows->draft->topology;
  for (size_t span = 1; span < rows->column_count; span++) {
    for (size_t i = 0; i < topology->arrows->len; i++) {
      const Arrow *arrow = topology_arrow(topology, i);
      if (right_column(rows, arrow) - left_column(rows, arrow) != span || !needs_lane(rows, i))
        continue;
      size_t heap = topology_heap(topology, arrow->from);
      size_t deepest = 0;
      for (size_t j = 0; j < topology->arrows->len; j++) {
        const Arrow *other = topology_arrow(topology, j);
        if (topology_heap(topology, other->from) == heap &&
            left_column(rows, other) < right_column(rows, arrow) &&
            left_column(rows, arrow) < right_column(rows, other))
          deepest = MAX(deepest, rows->lanes[j]);
      }
      rows->lanes[i] = deepest + 1;
      rows->depth[heap] = MAX(rows->depth[heap], lane_depth(rows, deepest + 1) + 26);
    }
  }
}

// The least distance between the centres of two neighbours in a row.
static double distance_needed(const Rows *rows, size_t left, size_t right) {
  const Draft *draft = rows->draft;
  double label = 0;
  FOR_EACH_VALUE (const Arrow, arrow, draft->topology->arrows) {
    if ((arrow->from == left && arrow->to == right) ||
        (arrow->from == right && arrow->to == left)) {
      g_autofree char *text = arrow_label_text(arrow);
      double head = arrow->mark & MARK_HIGHLIGHT ? 12 : 0;
      label = MAX(label, text_width(text, mark_font(FONT_LABEL, arrow->mark)) + head);
    }
  }
  double for_arrows = draft->spots[left].radius + draft->spots[right].radius + MAX(label + 20, 56);
  double for_captions =
      (draft_annotation_width(draft, left) + draft_annotation_width(draft, right)) / 2 + 18;
  return MAX(for_arrows, for_captions) * draft->spread;
}

static void place_cells(const Rows *rows, const double *row_y) {
  Draft *draft = rows->draft;
  size_t previous[SCENE_MAX_HEAPS] = {NO_CELL, NO_CELL};
  double x = -COLUMN_DISTANCE;
  for (size_t column = 0; column < rows->column_count; column++) {
    x += COLUMN_DISTANCE;
    for (size_t heap = 0; heap < draft->scene->heap_count; heap++) {
      size_t cell = cell_at(rows, heap, column);
      if (cell != NO_CELL && previous[heap] != NO_CELL)
        x = MAX(x, ceil(draft->spots[previous[heap]].centre.x +
                        distance_needed(rows, previous[heap], cell)));
    }
    for (size_t heap = 0; heap < draft->scene->heap_count; heap++) {
      size_t cell = cell_at(rows, heap, column);
      if (cell == NO_CELL)
        continue;
      draft->spots[cell].centre = (Vector){x, row_y[heap]};
      draft->spots[cell].outward = (Vector){0, heap == 0 ? -1 : 1};
      previous[heap] = cell;
    }
  }
}

// The curve from a cell down into a lane. Deeper lanes leave more steeply.
static void enter_lane(const Rows *rows, size_t index, size_t cell, size_t other,
                       Vector points[4]) {
  const Topology *topology = rows->draft->topology;
  const Spot *spot = &rows->draft->spots[cell];
  bool rightward = rows->columns[other] > rows->columns[cell];
  double shallower = 0;
  double deeper = 0;
  for (size_t i = 0; i < topology->arrows->len; i++) {
    const Arrow *arrow = topology_arrow(topology, i);
    size_t far_end = arrow->from == cell ? arrow->to : arrow->to == cell ? arrow->from : NO_CELL;
    if (rows->lanes[i] == 0 || far_end == NO_CELL ||
        (rows->columns[far_end] > rows->columns[cell]) != rightward)
      continue;
    shallower += rows->lanes[i] < rows->lanes[index];
    deeper += rows->lanes[i] > rows->lanes[index];
  }
  double steepness = shallower + deeper == 0 ? 0.45 : shallower / (shallower + deeper);
  Vector slope = vector_at_angle(48 + 20 * steepness);
  Vector direction = {rightward ? slope.x : -slope.x, slope.y * spot->outward.y};
  double lane_y = spot->centre.y - spot->outward.y * lane_depth(rows, rows->lanes[index]);
  points[0] = spot_rim(spot, direction);
  points[1] = point_step(points[0], direction, fabs(lane_y - points[0].y) * 0.7);
  points[1].x = spot->centre.x + CLAMP(points[1].x - spot->centre.x, -30, 30);
  points[2] = (Vector){points[1].x + (rightward ? 6 : -6), lane_y};
  points[3] = (Vector){spot->centre.x + (rightward ? 54 : -54), lane_y};
}

static void draw_lane(const Rows *rows, size_t index) {
  Draft *draft = rows->draft;
  const Arrow *arrow = topology_arrow(draft->topology, index);
  const Spot *from = &draft->spots[arrow->from];
  Vector points[10];
  Vector arrival[4];
  enter_lane(rows, index, arrow->from, arrow->to, points);
  enter_lane(rows, index, arrow->to, arrow->from, arrival);
  for (size_t i = 0; i < 4; i++)
    points[9 - i] = arrival[i];
  points[4] = point_between(points[3], points[6], 1.0 / 3);
  points[5] = point_between(points[3], points[6], 2.0 / 3);
  // A large cell may stand in the lane. The arrow is then bent around it later.
  if (!isinf(canvas_curve_cost(draft->canvas, points, G_N_ELEMENTS(points), from->shape,
                               draft->spots[arrow->to].shape)))
    draft_draw_arrow(draft, index, points, G_N_ELEMENTS(points), (Vector){0, -from->outward.y});
}

static void draw_arrows(const Rows *rows) {
  Draft *draft = rows->draft;
  for (size_t i = 0; i < draft->topology->arrows->len; i++) {
    const Arrow *arrow = topology_arrow(draft->topology, i);
    if (stays_in_row(draft->topology, arrow) && rows->lanes[i] == 0)
      draft_join_straight(draft, arrow->from, arrow->to);
  }
  for (size_t i = 0; i < draft->topology->arrows->len; i++)
    if (rows->lanes[i] > 0 && draft->routes[i].shape == NO_SHAPE)
      draw_lane(rows, i);
  if (draft->eager)
    draft_label_arrows(draft);
  draft_route_arrows(draft);
}

static void name_rows(Draft *draft, const double *row_y) {
  for (size_t heap = 0; heap < draft->scene->heap_count; heap++) {
    double right = -CELL_RADIUS - 16;
    if (scene_count_cells(draft->scene, heap) == 0) {
      double left =
          draft_write_leftward(draft, "no nodes", FONT_ASIDE, INK_FAINT, (Vector){64, row_y[heap]});
      right = MIN(right, left - 16);
    }
    if (draft->scene->heap_names[heap] != NULL) {
      g_autofree char *name = text_clean(draft->scene->heap_names[heap]);
      draft_write_leftward(draft, name, FONT_HEADING, INK_BLACK, (Vector){right, row_y[heap]});
    }
  }
}

void draft_rows(Draft *draft, const size_t *columns) {
  const Topology *topology = draft->topology;
  Rows rows = {.draft = draft, .columns = columns};
  for (size_t cell = 0; cell < topology->cell_count; cell++)
    rows.column_count = MAX(rows.column_count, columns[cell] + 1);
  g_autofree size_t *cells = g_new(size_t, SCENE_MAX_HEAPS * rows.column_count + 1);
  g_autofree size_t *lanes = g_new0(size_t, topology->arrows->len + 1);
  rows.cells = cells;
  rows.lanes = lanes;
  for (size_t i = 0; i < SCENE_MAX_HEAPS * rows.column_count; i++)
    cells[i] = NO_CELL;
  for (size_t cell = 0; cell < topology->cell_count; cell++)
    cells[topology_heap(topology, cell) * rows.column_count + columns[cell]] = cell;

  assign_lanes(&rows);
  double distance = MAX(MAX(ROW_DISTANCE, 2 * draft->largest_radius + 60) * draft->spread,
                        MAX(rows.depth[0], 42) + MAX(rows.depth[1], 42) + 12);
  double row_y[SCENE_MAX_HEAPS] = {0, ceil(distance)};
  place_cells(&rows, row_y);
  draft_draw_cells(draft);
  draft_route_links(draft, LINK_PEN);
  draw_arrows(&rows);
  draft_label_arrows(draft);
  draft_annotate_cells(draft);
  name_rows(draft, row_y);
}
