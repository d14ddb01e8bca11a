// Draws arrows and links between cells that already have their places.
#include "base/each.h"
#include "figure/draft.h"

#include <string.h>

#define LANE_OFFSET 5.5    // of each of two parallel arrows from the line between the centres
#define TWIN_DISTANCE 16.0 // between two bent arrows

static void straight_points(const Spot *from, const Spot *to, Vector shift, Vector points[4]) {
  Vector direction = vector_direction(from->centre, to->centre);
  double square = shift.x * shift.x + shift.y * shift.y;
  points[0] = point_step(vector_add(from->centre, shift), direction,
                         sqrt(from->radius * from->radius - square));
  points[3] = point_step(vector_add(to->centre, shift), direction,
                         -1 - sqrt(to->radius * to->radius - square));
  points[1] = point_between(points[0], points[3], 1.0 / 3);
  points[2] = point_between(points[0], points[3], 2.0 / 3);
}

// Labels go above a level line, and on the outer side of a slanting one.
static Vector upper_side(Vector from, Vector to) {
  Vector side = vector_left_of(vector_direction(from, to));
  bool is_upper = fabs(side.y) > 0.01 ? side.y < 0 : side.x < 0;
  return is_upper ? side : (Vector){-side.x, -side.y};
}

void draft_join_straight(Draft *draft, size_t first, size_t second) {
  const Topology *topology = draft->topology;
  size_t lanes[2];
  size_t count = 0;
  for (size_t i = 0; i < topology->arrows->len; i++) {
    const Arrow *arrow = topology_arrow(topology, i);
    if (MIN(arrow->from, arrow->to) != MIN(first, second) ||
        MAX(arrow->from, arrow->to) != MAX(first, second))
      continue;
    if (draft->routes[i].shape != NO_SHAPE)
      return;
    if (count < G_N_ELEMENTS(lanes))
      lanes[count++] = i;
  }
  Vector points[G_N_ELEMENTS(lanes)][4];
  Vector sides[G_N_ELEMENTS(lanes)];
  double cost = 0;
  for (size_t lane = 0; lane < count; lane++) {
    const Arrow *arrow = topology_arrow(topology, lanes[lane]);
    const Spot *from = &draft->spots[arrow->from];
    const Spot *to = &draft->spots[arrow->to];
    double offset = count == 1 ? 0 : LANE_OFFSET + mark_stroke(arrow->mark).pen;
    sides[lane] = vector_rotate(upper_side(from->centre, to->centre), 180.0 * (double)lane);
    straight_points(from, to, point_step((Vector){0, 0}, sides[lane], offset), points[lane]);
    cost += canvas_curve_cost(draft->canvas, points[lane], 4, from->shape, to->shape);
  }
  if (isinf(cost))
    return;
  draft->clutter += cost;
  for (size_t lane = 0; lane < count; lane++)
    draft_draw_arrow(draft, lanes[lane], points[lane], 4, sides[lane]);
  if (count == 2 &&
      topology_arrow(topology, lanes[0])->from == topology_arrow(topology, lanes[1])->to)
    draft->routes[lanes[0]].twin = lanes[1];
}

typedef struct Bend {
  double leaving; // degrees to the left of the straight line, at each end
  double arriving;
  double reach; // how long it keeps to those directions, as a share of its length
} Bend;

typedef struct RouteSearch {
  Draft *draft;
  const Spot *from;
  const Spot *to;
  int lean; // the side on which it should leave, if any
  double least;
  Vector *best; // four control points
} RouteSearch;

static void try_bend(RouteSearch *search, Bend bend, double cost) {
  cost += (fabs(bend.leaving) + fabs(bend.arriving)) / 60;
  if (cost >= search->least)
    return;
  Vector direction = vector_direction(search->from->centre, search->to->centre);
  Vector leaving = vector_rotate(direction, bend.leaving);
  Vector arriving = vector_rotate(direction, 180 - bend.arriving);
  Vector points[4] = {[0] = spot_rim(search->from, leaving), [3] = spot_rim(search->to, arriving)};
  double handle = point_distance(points[0], points[3]) * bend.reach;
  points[1] = point_step(points[0], leaving, handle);
  points[2] = point_step(points[3], arriving, handle);
  cost += search->lean * leaving.x < 0 ? 1.5 : 0;
  cost +=
      canvas_curve_cost(search->draft->canvas, points, 4, search->from->shape, search->to->shape);
  if (cost < search->least) {
    search->least = cost;
    memcpy(search->best, points, sizeof points);
  }
}

// The least disturbing curve from one cell to another. Returns false if all of them hit something.
static bool find_curve(Draft *draft, const Spot *from, const Spot *to, int lean, Vector best[4]) {
  static const double angles[] = {0,  -14, 14, -28, 28, -42,  42, -58,
                                  58, -76, 76, -95, 95, -115, 115};
  static const double reaches[] = {0.33, 0.18, 0.6};
  RouteSearch search = {draft, from, to, lean, INFINITY, best};
  for (size_t i = 0; i < G_N_ELEMENTS(angles); i++)
    for (size_t j = 0; j < G_N_ELEMENTS(reaches); j++)
      try_bend(&search, (Bend){angles[i], angles[i], reaches[j]}, 0.6 * (double)j);
  // Lopsided curves are less pleasing, and there are many of them.
  for (size_t i = 0; i < G_N_ELEMENTS(angles) && isinf(search.least); i++)
    for (size_t j = 0; j < G_N_ELEMENTS(angles); j++)
      try_bend(&search, (Bend){angles[i], angles[j], 0.3}, 1.5);
  draft->clutter += isinf(search.least) ? 0 : search.least;
  return !isinf(search.least);
}

void draft_route_links(Draft *draft, double pen) {
  FOR_EACH_VALUE (const Link, link, draft->scene->links) {
    const Spot *upper = &draft->spots[link->cell[0]];
    const Spot *lower = &draft->spots[link->cell[1]];
    Vector points[4];
    if (!find_curve(draft, upper, lower, 0, points)) {
      g_ptr_array_add(draft->left_out,
                      g_strdup_printf("%s corresponds to %s",
                                      scene_cell(draft->scene, link->cell[0])->label,
                                      scene_cell(draft->scene, link->cell[1])->label));
      continue;
    }
    Stroke stroke = {.ink = INK_LINK, .pen = pen, .dashed = (link->mark & MARK_MAYBE) != 0};
    Shape *curve =
        picture_shape(draft->picture, picture_add_curve(draft->picture, points, 4, stroke));
    curve->tail = upper->shape;
    curve->head = lower->shape;
  }
}

// An arrow that runs the other way and is not drawn yet, or NO_SHAPE.
static size_t find_opposite(const Draft *draft, const Arrow *arrow) {
  for (size_t i = 0; i < draft->topology->arrows->len; i++) {
    const Arrow *other = topology_arrow(draft->topology, i);
    if (other->from == arrow->to && other->to == arrow->from && draft->routes[i].shape == NO_SHAPE)
      return i;
  }
  return NO_SHAPE;
}

// Two bent arrows that found their ways apart would often cross. So the opposite arrow takes the
// curve, and this one runs beside it on `side`. Returns false if there is no room for that.
static bool bend_side_by_side(Draft *draft, size_t index, const Vector inner[4], Vector side) {
  const Arrow *arrow = topology_arrow(draft->topology, index);
  const Spot *from = &draft->spots[arrow->from];
  const Spot *to = &draft->spots[arrow->to];
  size_t opposite = find_opposite(draft, arrow);
  if (opposite == NO_SHAPE)
    return false;
  Vector left = vector_left_of(vector_direction(inner[0], inner[3]));
  double gap = left.x * side.x + left.y * side.y > 0 ? TWIN_DISTANCE : -TWIN_DISTANCE;
  Vector start = vector_left_of(vector_direction(inner[0], inner[1]));
  Vector end = vector_left_of(vector_direction(inner[2], inner[3]));
  const Vector outer[4] = {
      spot_rim(from, vector_direction(from->centre, point_step(inner[0], start, gap))),
      point_step(point_step(inner[1], start, 0.7 * gap), left, 0.7 * gap),
      point_step(point_step(inner[2], end, 0.7 * gap), left, 0.7 * gap),
      spot_rim(to, vector_direction(to->centre, point_step(inner[3], end, gap)))};
  double cost = canvas_curve_cost(draft->canvas, outer, 4, from->shape, to->shape);
  if (isinf(cost))
    return false;
  draft->clutter += cost;
  draft_draw_arrow(draft, index, outer, 4, side);
  draft_draw_arrow(draft, opposite, (Vector[]){inner[3], inner[2], inner[1], inner[0]}, 4,
                   (Vector){-side.x, -side.y});
  draft->routes[index].twin = opposite;
  return true;
}

void draft_route_arrows(Draft *draft) {
  const Topology *topology = draft->topology;
  for (size_t i = 0; i < topology->arrows->len; i++) {
    const Arrow *arrow = topology_arrow(topology, i);
    if (arrow->from == arrow->to || draft->routes[i].shape != NO_SHAPE)
      continue;
    Vector points[4];
    if (!find_curve(draft, &draft->spots[arrow->from], &draft->spots[arrow->to],
                    topology->is_tree ? arrow->lean : 0, points)) {
      draft_leave_out_arrow(draft, arrow);
      continue;
    }
    Vector chord = point_between(points[0], points[3], 0.5);
    Vector apex = bezier_at(points, 0.5);
    Vector side = point_distance(chord, apex) > 1 ? vector_direction(chord, apex)
                                                  : upper_side(points[0], points[3]);
    if (!bend_side_by_side(draft, i, points, side))
      draft_draw_arrow(draft, i, points, 4, side);
    if (draft->eager)
      draft_label_arrows(draft);
  }
}

static bool place_label(Draft *draft, size_t index, const char *text) {
  const Route *route = &draft->routes[index];
  Font font = mark_font(FONT_LABEL, topology_arrow(draft->topology, index)->mark);
  Vector centre;
  if (!canvas_find_room_beside(draft->canvas, route->shape, text_width(text, font),
                               text_height(text, font), route->label_side, draft->label_margin,
                               &centre))
    return false;
  Ink ink = picture_shape(draft->picture, route->shape)->ink;
  size_t label = picture_add_text(draft->picture, centre, text, font, ink);
  picture_shape(draft->picture, route->shape)->label = label;
  return true;
}

// Between a tree node's two children there is no room for a label. So an arrow down and its twin
// up share one, on the outside: "left ↓" over "parent ↑".
static bool place_shared_label(Draft *draft, size_t index) {
  if (draft->routes[index].twin == NO_SHAPE)
    return false;
  const Arrow *arrow = topology_arrow(draft->topology, index);
  const Arrow *twin = topology_arrow(draft->topology, draft->routes[index].twin);
  bool descends = draft->spots[arrow->to].centre.y > draft->spots[arrow->from].centre.y;
  if (!descends || ((arrow->mark ^ twin->mark) & MARK_HIGHLIGHT) != 0)
    return false;
  g_autofree char *down = arrow_label_text(arrow);
  g_autofree char *up = arrow_label_text(twin);
  g_autofree char *text = g_strconcat(down, " ↓\n", up, " ↑", NULL);
  return place_label(draft, index, text);
}

// Several names may also stand one above the other.
static bool place_own_label(Draft *draft, size_t index) {
  const Arrow *arrow = topology_arrow(draft->topology, index);
  g_autofree char *text = arrow_label_text(arrow);
  return place_label(draft, index, text) ||
         place_label(draft, index, g_strdelimit(text, " ", '\n'));
}

void draft_label_arrows(Draft *draft) {
  for (size_t i = 0; i < draft->topology->arrows->len; i++) {
    Route *route = &draft->routes[i];
    if (route->shape == NO_SHAPE || route->labelled)
      continue;
    route->labelled = true;
    if (g_strcmp0(topology_arrow(draft->topology, i)->label, draft->implied) == 0)
      continue;
    if (place_shared_label(draft, i))
      draft->routes[route->twin].labelled = true;
    else if (!place_own_label(draft, i))
      draft_leave_out_arrow(draft, topology_arrow(draft->topology, i));
  }
}
