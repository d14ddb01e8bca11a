// Reorders, names and abridges the cells of a scene.
#include "figure/scene.h"

#include "base/each.h"
#include "figure/text.h"
#include "figure/topology.h"

// Finding the topology takes time in the square of a scene's size.
enum { MOST_EDGES = 4000 };
enum { LONGEST_WHOLE_LIST = 8, SHORTEST_SKIPPED_STRETCH = 2 };

static Scene *copy_without_cells(const Scene *scene) {
  Scene *copy = scene_new_pair(scene->heap_names[0], scene->heap_names[1]);
  copy->heap_count = scene->heap_count;
  copy->follows_labels = scene->follows_labels;
  FOR_EACH_VALUE (const SceneField, field, scene->fields)
    scene_field(copy, field->name, field->kind);
  FOR_EACH_VALUE (const Note, note, scene->notes)
    scene_add_note(copy, note->heap, note->text, note->mark);
  return copy;
}

static size_t copy_cell(Scene *copy, const SceneCell *cell, const char *label) {
  size_t index = scene_add_cell(copy, cell->heap, label, cell->kind);
  scene_cell(copy, index)->branded = cell->branded;
  scene_cell(copy, index)->mark = cell->mark;
  return index;
}

static int compare_sizes(size_t a, size_t b) {
  return (a > b) - (a < b);
}

static int compare_edges(const void *left, const void *right) {
  const SceneEdge *a = left;
  const SceneEdge *b = right;
  if (a->field != b->field)
    return compare_sizes(a->field, b->field);
  return a->from != b->from ? compare_sizes(a->from, b->from) : compare_sizes(a->to, b->to);
}

static int compare_links(const void *left, const void *right) {
  const Link *a = left;
  const Link *b = right;
  size_t end = a->cell[0] != b->cell[0] ? 0 : 1;
  return compare_sizes(a->cell[end], b->cell[end]);
}

static bool is_skipped(const Scene *scene, size_t cell) {
  return scene_cell(scene, cell)->kind == CELL_ELLIPSIS;
}

// Copies what joins and names the cells. What lay inside an ellipsis goes.
static void copy_connections(Scene *copy, const Scene *scene, const size_t *places) {
  FOR_EACH_VALUE (const SceneEdge, edge, scene->edges)
    if (places[edge->from] != places[edge->to] || !is_skipped(copy, places[edge->to]))
      scene_add_edge(copy, places[edge->from], places[edge->to], edge->field, edge->mark);
  FOR_EACH_VALUE (const Link, link, scene->links)
    if (!is_skipped(copy, places[link->cell[0]]))
      scene_add_link(copy, places[link->cell[0]], places[link->cell[1]], link->mark);
  FOR_EACH_VALUE (const Annotation, variable, scene->variables)
    scene_add_variable(copy, places[variable->cell], variable->name, variable->mark);
  FOR_EACH_VALUE (const Annotation, property, scene->properties)
    if (is_skipped(scene, property->cell) || !is_skipped(copy, places[property->cell]))
      scene_add_property(copy, places[property->cell], property->name, property->mark);
  g_array_sort(copy->edges, compare_edges);
  g_array_sort(copy->links, compare_links);
}

// By cell, a number that grows in reading order and that partners share.
static size_t *reading_ranks(const Scene *scene) {
  size_t *ranks = g_new0(size_t, scene->cells->len + 1);
  for (size_t cell = 0; cell < scene->cells->len; cell++)
    ranks[cell] = cell;
  if (scene->edges->len > MOST_EDGES)
    return ranks;
  g_autoptr(Topology) topology = topology_new(scene);
  if (!topology->is_tree) {
    g_free(ranks);
    return topology_columns(topology);
  }
  size_t next = 0;
  for (size_t heap = 0; heap < scene->heap_count; heap++) {
    for (size_t i = 0; i < topology->cell_count; i++) {
      size_t cell = topology->order[i];
      if (topology_heap(topology, cell) == heap)
        ranks[cell] = heap > 0 && topology->partner[cell] != NO_CELL
                          ? ranks[topology->partner[cell]]
                          : next++;
    }
  }
  return ranks;
}

Scene *scene_tidied(const Scene *scene, size_t *places) {
  size_t count = scene->cells->len;
  g_autofree size_t *ranks = reading_ranks(scene);
  g_autofree size_t *own_places = g_new0(size_t, count + 1);
  places = places != NULL ? places : own_places;
  // A sentinel in front of the lower list is v₀.
  size_t first_number = 0;
  for (size_t i = 0; i < count; i++)
    first_number |= scene->links->len == 0 || (scene_cell(scene, i)->heap == 0 && ranks[i] == 0);
  Scene *copy = copy_without_cells(scene);
  for (size_t heap = 0; heap < scene->heap_count; heap++) {
    for (size_t rank = 0; rank < count; rank++) {
      for (size_t i = 0; i < count; i++) {
        const SceneCell *cell = scene_cell(scene, i);
        if (ranks[i] != rank || cell->heap != heap)
          continue;
        g_autofree char *name = text_with_subscript(heap == 0 ? "u" : "v", rank + first_number);
        places[i] = copy_cell(copy, cell, *cell->label == '\0' ? name : cell->label);
      }
    }
  }
  copy_connections(copy, scene, places);
  return copy;
}

// By column: whether it is more than one more step along the list, or next to one that is.
static bool *find_eventful_columns(const Scene *scene, const size_t *columns, size_t count) {
  g_autofree bool *eventful = g_new0(bool, count + 1);
  size_t ends[SCENE_MAX_HEAPS] = {0};
  FOR_EACH_VALUE (const SceneCell, cell, scene->cells) {
    eventful[columns[cell_index]] |= cell->mark != MARK_NONE;
    ends[cell->heap] = MAX(ends[cell->heap], columns[cell_index]);
  }
  FOR_EACH_VALUE (const Annotation, variable, scene->variables)
    eventful[columns[variable->cell]] = true;
  FOR_EACH_VALUE (const SceneEdge, edge, scene->edges) {
    size_t from = columns[edge->from];
    size_t to = columns[edge->to];
    if (edge->mark != MARK_NONE || (from + 1 != to && to + 1 != from))
      eventful[from] = eventful[to] = true;
  }
  bool *kept = g_new0(bool, count + 1);
  for (size_t column = 0; column < count; column++)
    kept[column] = column == 0 || column == ends[0] || column == ends[1] || eventful[column - 1] ||
                   eventful[column] || eventful[column + 1];
  return kept;
}

// Copies the cells of the columns from `first` up to `end`, or an ellipsis for them in each heap.
static void copy_columns(Scene *copy, const Scene *scene, const size_t *columns, size_t first,
                         size_t end, size_t *places) {
  for (size_t heap = 0; heap < scene->heap_count; heap++) {
    size_t skipped = 0;
    for (size_t i = 0; i < scene->cells->len; i++) {
      const SceneCell *cell = scene_cell(scene, i);
      if (cell->heap != heap || columns[i] < first || columns[i] >= end)
        continue;
      if (end - first < SHORTEST_SKIPPED_STRETCH)
        copy_cell(copy, cell, cell->label);
      else if (skipped++ == 0)
        scene_add_cell(copy, heap, "…", CELL_ELLIPSIS);
      places[i] = copy->cells->len - 1;
    }
    g_autofree char *words = g_strdup_printf("%zu more", skipped);
    if (skipped > 0)
      scene_add_property(copy, copy->cells->len - 1, words, MARK_NONE);
  }
}

Scene *scene_abridged(const Scene *scene) {
  g_autofree size_t *columns = reading_ranks(scene);
  size_t count = 0;
  for (size_t i = 0; i < scene->cells->len; i++)
    count = MAX(count, columns[i] + 1);
  g_autofree bool *kept = find_eventful_columns(scene, columns, count);
  g_autofree size_t *places = g_new0(size_t, scene->cells->len + 1);
  Scene *copy = copy_without_cells(scene);
  for (size_t first = 0, end = 0; first < count; first = end) {
    end = first + 1;
    while (count > LONGEST_WHOLE_LIST && !kept[first] && !kept[end])
      end++;
    copy_columns(copy, scene, columns, first, end, places);
  }
  copy_connections(copy, scene, places);
  return copy;
}
