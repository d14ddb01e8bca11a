// Finds the form of a scene's graph. These are guesses that only decide how it is laid out.
#include "figure/topology.h"

#include "base/each.h"

#include <string.h>

static bool name_starts_with(const char *name, const char *const *prefixes) {
  const char *dot = strrchr(name, '.');
  const char *last_part = dot == NULL ? name : dot + 1;
  for (; *prefixes != NULL; prefixes++)
    if (g_ascii_strncasecmp(last_part, *prefixes, strlen(*prefixes)) == 0)
      return true;
  return false;
}

static bool sounds_backward(const char *name) {
  static const char *const prefixes[] = {"prev", "pred", "back", "parent", "up", NULL};
  return name_starts_with(name, prefixes);
}

static int lean_of_name(const char *name) {
  static const char *const left[] = {"left", NULL};
  static const char *const right[] = {"right", NULL};
  return (int)name_starts_with(name, right) - (int)name_starts_with(name, left);
}

// Whether at least half of a field's edges go back along edges of earlier forward fields.
static bool inverts_earlier_fields(const Scene *scene, const Heading *headings, size_t field) {
  size_t count = 0;
  size_t inverted = 0;
  FOR_EACH_VALUE (const SceneEdge, edge, scene->edges) {
    if (edge->field != field || edge->from == edge->to)
      continue;
    bool found = false;
    for (size_t j = 0; j < scene->edges->len && !found; j++) {
      const SceneEdge *other = scene_edge(scene, j);
      found = other->from == edge->to && other->to == edge->from && other->field < field &&
              headings[other->field] == HEADING_FORWARD;
    }
    count++;
    inverted += found;
  }
  return count > 0 && 2 * inverted >= count;
}

static Heading *find_headings(const Scene *scene) {
  Heading *headings = g_new0(Heading, scene->fields->len + 1);
  bool has_children = false;
  for (size_t i = 0; i < scene->fields->len; i++) {
    const SceneField *field = scene_field_at(scene, i);
    // Around summary nodes, the 1/2 edges of `right` often run against those of `left`.
    bool is_child = lean_of_name(field->name) != 0 && has_children;
    has_children |= lean_of_name(field->name) != 0;
    if (field->kind == FIELD_DERIVED)
      headings[i] = HEADING_DERIVED;
    else if (sounds_backward(field->name) ||
             (!is_child && inverts_earlier_fields(scene, headings, i)))
      headings[i] = HEADING_BACKWARD;
  }
  return headings;
}

// The first forward field that a heap uses leans left, and the others right.
static int lean_of_edge(const Scene *scene, const Heading *headings, const SceneEdge *edge) {
  if (headings[edge->field] != HEADING_FORWARD)
    return 0;
  int named = lean_of_name(scene_field_at(scene, edge->field)->name);
  if (named != 0)
    return named;
  int lean = 0;
  for (size_t i = 0; i < scene->edges->len && lean <= 0; i++) {
    const SceneEdge *other = scene_edge(scene, i);
    if (other->field != edge->field && headings[other->field] == HEADING_FORWARD &&
        scene_cell(scene, other->from)->heap == scene_cell(scene, edge->from)->heap)
      lean = other->field < edge->field ? 1 : -1;
  }
  return lean;
}

static Arrow *find_arrow(Topology *topology, const SceneEdge *edge, Heading heading) {
  FOR_EACH_VALUE (Arrow, arrow, topology->arrows)
    if (arrow->from == edge->from && arrow->to == edge->to && arrow->mark == edge->mark)
      return arrow;
  Arrow added = {.from = edge->from, .to = edge->to, .mark = edge->mark, .heading = heading};
  g_array_append_val(topology->arrows, added);
  return &g_array_index(topology->arrows, Arrow, topology->arrows->len - 1);
}

static void bundle_edges(Topology *topology, const Heading *headings) {
  const Scene *scene = topology->scene;
  topology->arrows = g_array_sized_new(FALSE, FALSE, sizeof(Arrow), scene->edges->len);
  for (Heading heading = HEADING_FORWARD; heading <= HEADING_DERIVED; heading++) {
    FOR_EACH_VALUE (const SceneEdge, edge, scene->edges) {
      if (headings[edge->field] != heading)
        continue;
      Arrow *arrow = find_arrow(topology, edge, heading);
      g_autofree char *earlier = arrow->label;
      const char *name = scene_field_at(scene, edge->field)->name;
      arrow->label = earlier == NULL ? g_strdup(name) : g_strconcat(earlier, ", ", name, NULL);
      arrow->lean += lean_of_edge(scene, headings, edge);
    }
  }
}

// Whether one field strings all the cells of a heap together, as in a skip list.
static bool has_spine(const Scene *scene, size_t heap) {
  size_t count = scene_count_cells(scene, heap);
  for (size_t field = 0; field < scene->fields->len; field++) {
    g_autofree bool *leads = g_new0(bool, scene->cells->len);
    g_autofree bool *follows = g_new0(bool, scene->cells->len);
    size_t steps = 0;
    bool forks = scene_field_at(scene, field)->kind == FIELD_DERIVED;
    for (size_t i = 0; i < scene->edges->len && !forks; i++) {
      const SceneEdge *edge = scene_edge(scene, i);
      if (edge->field != field || edge->from == edge->to ||
          scene_cell(scene, edge->from)->heap != heap)
        continue;
      forks = leads[edge->from] || follows[edge->to];
      leads[edge->from] = follows[edge->to] = true;
      steps++;
    }
    if (!forks && steps + 1 >= count)
      return true;
  }
  return false;
}

// A tree has fields named for its children, or no spine and a cell whose forward fields part ways.
static bool looks_like_tree(const Scene *scene, const Heading *headings) {
  for (size_t i = 0; i < scene->fields->len; i++)
    if (headings[i] == HEADING_FORWARD && lean_of_name(scene_field_at(scene, i)->name) != 0)
      return true;
  const bool is_list[SCENE_MAX_HEAPS] = {has_spine(scene, 0), has_spine(scene, 1)};
  for (size_t i = 0; i < scene->edges->len; i++) {
    const SceneEdge *edge = scene_edge(scene, i);
    if (headings[edge->field] != HEADING_FORWARD || edge->from == edge->to ||
        is_list[scene_cell(scene, edge->from)->heap])
      continue;
    for (size_t j = 0; j < i; j++) {
      const SceneEdge *other = scene_edge(scene, j);
      if (headings[other->field] == HEADING_FORWARD && other->from == edge->from &&
          other->field != edge->field && other->to != edge->to && other->to != other->from)
        return true;
    }
  }
  return false;
}

// A cell may have several 1/2 links. Definite links choose first.
static void find_partners(Topology *topology) {
  const GArray *links = topology->scene->links;
  topology->partner = g_new(size_t, topology->cell_count + 1);
  for (size_t cell = 0; cell < topology->cell_count; cell++)
    topology->partner[cell] = NO_CELL;
  for (size_t i = 0; i < 2 * (size_t)links->len; i++) {
    const Link *link = &g_array_index(links, Link, i % links->len);
    bool has_turn = i >= links->len || (link->mark & MARK_MAYBE) == 0;
    if (has_turn && topology->partner[link->cell[0]] == NO_CELL &&
        topology->partner[link->cell[1]] == NO_CELL) {
      topology->partner[link->cell[0]] = link->cell[1];
      topology->partner[link->cell[1]] = link->cell[0];
    }
  }
}

// Depth first; each cell goes in front of all that were finished since `start` was.
static void visit(const Topology *topology, size_t cell, size_t start, bool *seen, GArray *order) {
  if (seen[cell])
    return;
  seen[cell] = true;
  for (size_t i = topology->arrows->len; i-- > 0;) {
    const Arrow *arrow = topology_arrow(topology, i);
    if (arrow->from == cell && arrow_leads_forward(arrow))
      visit(topology, arrow->to, start, seen, order);
  }
  g_array_insert_val(order, start, cell);
}

// Starts from the cells that nothing leads to, then breaks into cycles; each time at variables
// first.
static void order_cells(Topology *topology) {
  const GArray *variables = topology->scene->variables;
  g_autofree bool *seen = g_new0(bool, topology->cell_count + 1);
  g_autofree bool *is_target = g_new0(bool, topology->cell_count + 1);
  FOR_EACH_VALUE (const Arrow, arrow, topology->arrows)
    is_target[arrow->to] |= arrow_leads_forward(arrow);
  GArray *order = g_array_sized_new(FALSE, FALSE, sizeof(size_t), topology->cell_count + 1);
  for (int round = 0; round < 2; round++) {
    for (size_t i = 0; i < variables->len + topology->cell_count; i++) {
      size_t cell =
          i < variables->len ? g_array_index(variables, Annotation, i).cell : i - variables->len;
      if (round == 1 || !is_target[cell])
        visit(topology, cell, order->len, seen, order);
    }
  }
  topology->order = (size_t *)g_array_free(order, FALSE);
}

Topology *topology_new(const Scene *scene) {
  Topology *topology = g_new0(Topology, 1);
  topology->scene = scene;
  topology->cell_count = scene->cells->len;
  topology->headings = find_headings(scene);
  bundle_edges(topology, topology->headings);
  topology->is_tree = looks_like_tree(scene, topology->headings);
  find_partners(topology);
  order_cells(topology);
  return topology;
}

void topology_free(Topology *topology) {
  if (topology == NULL)
    return;
  FOR_EACH_VALUE (Arrow, arrow, topology->arrows)
    g_free(arrow->label);
  g_array_unref(topology->arrows);
  g_free(topology->headings);
  g_free(topology->partner);
  g_free(topology->order);
  g_free(topology);
}
