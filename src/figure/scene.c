// Builds scenes, and describes them as text so that equal ones can be recognised.
#include "figure/scene.h"

#include "base/each.h"

#include <string.h>

static const char *keep(Scene *scene, const char *text) {
  return text == NULL ? NULL : g_string_chunk_insert_const(scene->strings, text);
}

Scene *scene_new(void) {
  Scene *scene = g_new0(Scene, 1);
  scene->heap_count = 1;
  scene->fields = g_array_new(FALSE, FALSE, sizeof(SceneField));
  scene->cells = g_array_new(FALSE, FALSE, sizeof(SceneCell));
  scene->edges = g_array_new(FALSE, FALSE, sizeof(SceneEdge));
  scene->links = g_array_new(FALSE, FALSE, sizeof(Link));
  scene->variables = g_array_new(FALSE, FALSE, sizeof(Annotation));
  scene->properties = g_array_new(FALSE, FALSE, sizeof(Annotation));
  scene->notes = g_array_new(FALSE, FALSE, sizeof(Note));
  scene->strings = g_string_chunk_new(256);
  return scene;
}

Scene *scene_new_pair(const char *upper_name, const char *lower_name) {
  Scene *scene = scene_new();
  scene->heap_count = 2;
  scene->heap_names[0] = keep(scene, upper_name);
  scene->heap_names[1] = keep(scene, lower_name);
  return scene;
}

void scene_free(Scene *scene) {
  if (scene == NULL)
    return;
  g_array_unref(scene->fields);
  g_array_unref(scene->cells);
  g_array_unref(scene->edges);
  g_array_unref(scene->links);
  g_array_unref(scene->variables);
  g_array_unref(scene->properties);
  g_array_unref(scene->notes);
  g_string_chunk_free(scene->strings);
  g_free(scene);
}

size_t scene_field(Scene *scene, const char *name, FieldKind kind) {
  for (size_t i = 0; i < scene->fields->len; i++)
    if (strcmp(scene_field_at(scene, i)->name, name) == 0)
      return i;
  SceneField field = {.name = keep(scene, name), .kind = kind};
  g_array_append_val(scene->fields, field);
  return scene->fields->len - 1;
}

size_t scene_add_cell(Scene *scene, size_t heap, const char *label, CellKind kind) {
  g_assert(heap < scene->heap_count);
  SceneCell cell = {.heap = heap, .label = keep(scene, label), .kind = kind};
  g_array_append_val(scene->cells, cell);
  return scene->cells->len - 1;
}

void scene_add_edge(Scene *scene, size_t from, size_t to, size_t field, Mark mark) {
  SceneEdge edge = {from, to, field, mark};
  g_array_append_val(scene->edges, edge);
}

void scene_add_link(Scene *scene, size_t upper, size_t lower, Mark mark) {
  Link link = {{upper, lower}, mark};
  g_array_append_val(scene->links, link);
}

void scene_add_variable(Scene *scene, size_t cell, const char *name, Mark mark) {
  Annotation variable = {cell, keep(scene, name), mark};
  g_array_append_val(scene->variables, variable);
}

void scene_add_property(Scene *scene, size_t cell, const char *name, Mark mark) {
  Annotation property = {cell, keep(scene, name), mark};
  g_array_append_val(scene->properties, property);
}

void scene_add_note(Scene *scene, size_t heap, const char *text, Mark mark) {
  Note note = {heap, keep(scene, text), mark};
  g_array_append_val(scene->notes, note);
}

size_t scene_count_cells(const Scene *scene, size_t heap) {
  size_t count = 0;
  FOR_EACH_VALUE (const SceneCell, cell, scene->cells)
    count += cell->heap == heap;
  return count;
}

static const char *mark_suffix(Mark mark) {
  static const char *const suffixes[] = {"", " ?", " !", " ?!"};
  return suffixes[mark];
}

static void describe_annotations(const GArray *annotations, const char *kind, GString *out) {
  FOR_EACH_VALUE (const Annotation, annotation, annotations)
    g_string_append_printf(out, "%s %s %zu%s\n", kind, annotation->name, annotation->cell,
                           mark_suffix(annotation->mark));
}

char *scene_describe(const Scene *scene) {
  static const char *const kinds[] = {"cell", "summary", "freed", "ellipsis"};
  GString *out = g_string_new(scene->follows_labels ? "follows labels\n" : "");
  for (size_t heap = 0; heap < scene->heap_count; heap++)
    g_string_append_printf(out, "heap %s\n",
                           scene->heap_names[heap] ? scene->heap_names[heap] : "");
  FOR_EACH_VALUE (const SceneCell, cell, scene->cells)
    g_string_append_printf(out, "%s %s in %zu%s%s\n", kinds[cell->kind], cell->label, cell->heap,
                           cell->branded ? " branded" : "", mark_suffix(cell->mark));
  FOR_EACH_VALUE (const SceneEdge, edge, scene->edges)
    g_string_append_printf(out, "edge %s %zu %zu%s\n", scene_field_at(scene, edge->field)->name,
                           edge->from, edge->to, mark_suffix(edge->mark));
  FOR_EACH_VALUE (const Link, link, scene->links)
    g_string_append_printf(out, "link %zu %zu%s\n", link->cell[0], link->cell[1],
                           mark_suffix(link->mark));
  describe_annotations(scene->variables, "variable", out);
  describe_annotations(scene->properties, "property", out);
  FOR_EACH_VALUE (const Note, note, scene->notes)
    g_string_append_printf(out, "note %zu %s%s\n", note->heap, note->text, mark_suffix(note->mark));
  return g_string_free(out, FALSE);
}
