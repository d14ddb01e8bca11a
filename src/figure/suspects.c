// Looks for the usual causes of a failure in the scene of a concrete state.
#include "figure/scene.h"

#include "base/each.h"
#include "figure/topology.h"

#include <string.h>

static bool has_edge(const Topology *topology, size_t from, size_t to, Heading heading) {
  FOR_EACH_VALUE (const SceneEdge, edge, topology->scene->edges)
    if ((from == NO_CELL || edge->from == from) && (to == NO_CELL || edge->to == to) &&
        topology->headings[edge->field] == heading)
      return true;
  return false;
}

// The name of the one backward field that the cells of a heap have, or NULL.
static const char *back_field(const Topology *topology, size_t heap) {
  const char *name = NULL;
  for (size_t i = 0; i < topology->scene->fields->len; i++) {
    const SceneField *field = scene_field_at(topology->scene, i);
    if (topology->headings[i] != HEADING_BACKWARD || !field->declared_in[heap])
      continue;
    if (name != NULL)
      return NULL;
    name = field->name;
  }
  return name;
}

static void mark_missing_back_pointer(Scene *scene, const Topology *topology, size_t cell) {
  const char *name = back_field(topology, topology_heap(topology, cell));
  if (name == NULL || scene_cell(scene, cell)->kind != CELL_SINGLE ||
      !has_edge(topology, NO_CELL, cell, HEADING_FORWARD) ||
      has_edge(topology, cell, NO_CELL, HEADING_BACKWARD))
    return;
  g_autofree char *property = g_strdup_printf("%s=null", name);
  scene_add_property(scene, cell, property, MARK_HIGHLIGHT);
  scene_cell(scene, cell)->mark |= MARK_HIGHLIGHT;
}

void mark_broken_back_pointers(Scene *scene) {
  g_autoptr(Topology) topology = topology_new(scene);
  bool found = false;
  FOR_EACH_VALUE (SceneEdge, edge, scene->edges) {
    if (topology->headings[edge->field] == HEADING_BACKWARD &&
        !has_edge(topology, edge->to, edge->from, HEADING_FORWARD))
      edge->mark |= MARK_HIGHLIGHT;
    found |= edge->mark != MARK_NONE;
  }
  // A stale pointer keeps removed nodes in view, and what points from those means nothing.
  for (size_t cell = 0; cell < scene->cells->len && !found; cell++)
    mark_missing_back_pointer(scene, topology, cell);
}

// In a cell, in a further field of one, or in a field of the object.
static bool holds_data(const Scene *scene, size_t heap, const char *data) {
  FOR_EACH_VALUE (const SceneCell, cell, scene->cells)
    if (cell->heap == heap && strcmp(cell->label, data) == 0)
      return true;
  FOR_EACH_VALUE (const Annotation, property, scene->properties)
    if (scene_cell(scene, property->cell)->heap == heap && g_str_has_suffix(property->name, data))
      return true;
  FOR_EACH_VALUE (const Note, note, scene->notes)
    if (note->heap == heap && g_str_has_suffix(note->text, data))
      return true;
  return false;
}

void mark_surplus_data(Scene *scene) {
  for (size_t i = 0; i < scene->cells->len; i++) {
    SceneCell *cell = scene_cell(scene, i);
    if (cell->label[0] != 'd' || holds_data(scene, 1 - cell->heap, cell->label))
      continue;
    cell->mark |= MARK_HIGHLIGHT;
    FOR_EACH_VALUE (Annotation, variable, scene->variables)
      variable->mark |= variable->cell == i ? MARK_HIGHLIGHT : MARK_NONE;
  }
}

void shade_targets(Scene *scene) {
  FOR_EACH_VALUE (const SceneEdge, edge, scene->edges)
    scene_cell(scene, edge->to)->mark |= edge->mark;
  FOR_EACH_VALUE (const Annotation, variable, scene->variables)
    scene_cell(scene, variable->cell)->mark |= variable->mark;
}
