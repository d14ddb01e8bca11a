// Translates a three-valued structure into a scene, as a Reading says.
//
// The prover may keep a pair of corresponding nodes as one individual. It becomes two linked cells.
#include "base/each.h"
#include "figure/reading.h"
#include "figure/scene.h"
#include "figure/text.h"
#include "figure/topology.h"
#include "numeric/numbers.h"

#include <string.h>

enum { MOST_TUPLES_NOTED = 12, MOST_LOSSES_NOTED = 4 };

typedef struct SceneBuilder {
  const Structure *structure;
  const Reading *reading;
  SceneOptions options;
  size_t count;
  size_t *cells;                  // by node and heap, or NO_CELL
  size_t naming[SCENE_MAX_HEAPS]; // the predicate that gave a heap its name, or NO_PREDICATE
  Scene *scene;
} SceneBuilder;

static size_t cell_of(const SceneBuilder *builder, size_t node, size_t heap) {
  return builder->cells[node * SCENE_MAX_HEAPS + heap];
}

// The node's cell in the usage's heap, or in whichever heap has it.
static size_t cell_for(const SceneBuilder *builder, const Usage *usage, size_t node) {
  if (usage->heap != EVERY_HEAP && builder->reading->sides == SIDES_FUSED)
    return cell_of(builder, node, usage->heap);
  size_t upper = cell_of(builder, node, 0);
  size_t cell = upper != NO_CELL ? upper : cell_of(builder, node, 1);
  bool belongs = cell == NO_CELL || usage->heap == EVERY_HEAP ||
                 scene_cell(builder->scene, cell)->heap == usage->heap;
  return belongs ? cell : NO_CELL;
}

static const Predicate *predicate_of(const SceneBuilder *builder, size_t index) {
  return vocabulary_at(structure_vocabulary(builder->structure), index);
}

// A value on a new node counts as a change only if it is definite; the rest were inherited.
static bool has_changed(const SceneBuilder *builder, size_t predicate, const size_t *tuple) {
  const Structure *earlier = builder->options.earlier;
  if (earlier == NULL)
    return false;
  Kleene value = structure_get(builder->structure, predicate, tuple);
  for (size_t i = 0; i < predicate_of(builder, predicate)->arity; i++)
    if (tuple[i] >= structure_node_count(earlier))
      return value == KLEENE_TRUE;
  return value != structure_get(earlier, predicate, tuple);
}

// Returns false if the predicate is not to be drawn on this tuple.
static bool find_mark(const SceneBuilder *builder, const Usage *usage, const size_t *tuple,
                      Mark *mark) {
  size_t predicate = usage->predicate;
  Kleene value = structure_get(builder->structure, predicate, tuple);
  if (value == KLEENE_FALSE ||
      !(usage->requested || predicate_of(builder, predicate)->shown[value]))
    return false;
  *mark = (value == KLEENE_HALF ? MARK_MAYBE : MARK_NONE) |
          (has_changed(builder, predicate, tuple) ? MARK_HIGHLIGHT : MARK_NONE);
  return true;
}

static void add_cell(SceneBuilder *builder, size_t node, size_t heap) {
  const Structure *structure = builder->structure;
  const Structure *earlier = builder->options.earlier;
  const char *const *names = builder->options.node_names;
  g_autofree char *label = g_strdup(names == NULL ? "" : names[node]);
  if ((label[0] == 'u' || label[0] == 'v') && builder->reading->sides == SIDES_FUSED)
    label[0] = heap == 0 ? 'u' : 'v';
  size_t index = scene_add_cell(builder->scene, heap, label,
                                structure_is_summary(structure, node) ? CELL_SUMMARY : CELL_SINGLE);
  SceneCell *cell = scene_cell(builder->scene, index);
  if (structure_get1(structure, PREDICATE_AC, node) == KLEENE_HALF)
    cell->mark |= MARK_MAYBE;
  if (earlier != NULL &&
      (node >= structure_node_count(earlier) || has_changed(builder, PREDICATE_SM, &node)))
    cell->mark |= MARK_HIGHLIGHT;
  builder->cells[node * SCENE_MAX_HEAPS + heap] = index;
}

// A unary predicate that holds on exactly the nodes of one heap is that heap's name.
static const char *find_heap_name(SceneBuilder *builder, const unsigned *heaps, size_t heap) {
  FOR_EACH_VALUE (const Usage, usage, builder->reading->usages) {
    bool fits = usage->use == USE_EXTRA && predicate_of(builder, usage->predicate)->arity == 1 &&
                !structure_is_clear(builder->structure, usage->predicate);
    for (size_t node = 0; node < builder->count && fits; node++)
      fits = structure_get1(builder->structure, usage->predicate, node) ==
             kleene_from_bool(heaps[node] == 1U << heap);
    if (fits) {
      builder->naming[heap] = usage->predicate;
      return usage->name;
    }
  }
  return NULL;
}

static void add_cells(SceneBuilder *builder) {
  const Reading *reading = builder->reading;
  g_autofree unsigned *heaps = structure_heaps(builder->structure, reading);
  const char *names[SCENE_MAX_HEAPS];
  bool is_pair = reading->sides == SIDES_FUSED || reading->sides == SIDES_APART;
  for (size_t heap = 0; heap < SCENE_MAX_HEAPS; heap++) {
    builder->naming[heap] = NO_PREDICATE;
    names[heap] = reading->sides == SIDES_GUESSED ? find_heap_name(builder, heaps, heap)
                                                  : reading->heap_names[heap];
  }
  for (size_t node = 0; node < builder->count; node++)
    is_pair |= heaps[node] > 1;
  builder->scene = scene_new_pair(names[0], names[1]);
  builder->scene->heap_count = is_pair ? 2 : 1;
  for (size_t node = 0; node < builder->count; node++) {
    for (size_t heap = 0; heap < SCENE_MAX_HEAPS; heap++) {
      builder->cells[node * SCENE_MAX_HEAPS + heap] = NO_CELL;
      if (heaps[node] & (1U << heap))
        add_cell(builder, node, heap);
    }
    // Each node of a summary corresponds to one node opposite, not to all of them: hence 1/2.
    if (cell_of(builder, node, 0) != NO_CELL && cell_of(builder, node, 1) != NO_CELL)
      scene_add_link(builder->scene, cell_of(builder, node, 0), cell_of(builder, node, 1),
                     structure_is_summary(builder->structure, node) ? MARK_MAYBE : MARK_NONE);
  }
}

static void add_pinned_edges(const SceneBuilder *builder, const Usage *usage, size_t from,
                             Mark mark) {
  size_t field = scene_field(builder->scene, usage->name, FIELD_POINTER);
  // At most one node of a list closes its ring, so not every node of a summary can.
  if (scene_cell(builder->scene, from)->kind == CELL_SUMMARY)
    mark |= MARK_MAYBE;
  for (size_t node = 0; node < builder->count; node++) {
    Kleene value = structure_get1(builder->structure, usage->target, node);
    size_t to = cell_for(builder, usage, node);
    if (value != KLEENE_FALSE && to != NO_CELL)
      scene_add_edge(builder->scene, from, to, field,
                     value == KLEENE_HALF ? mark | MARK_MAYBE : mark);
  }
}

static bool has_property(const Scene *scene, size_t cell, const char *name) {
  FOR_EACH_VALUE (const Annotation, property, scene->properties)
    if (property->cell == cell && strcmp(property->name, name) == 0)
      return true;
  return false;
}

// Several brands may have one name, which is then written once.
static void add_brand(const SceneBuilder *builder, const Usage *usage, size_t node, Mark mark) {
  for (size_t heap = 0; heap < SCENE_MAX_HEAPS && !(mark & MARK_MAYBE); heap++) {
    size_t cell = cell_of(builder, node, heap);
    if (cell != NO_CELL && !has_property(builder->scene, cell, usage->name)) {
      scene_cell(builder->scene, cell)->branded = true;
      scene_add_property(builder->scene, cell, usage->name, mark);
    }
  }
}

static void add_unary(const SceneBuilder *builder, const Usage *usage, size_t node) {
  size_t cell = cell_for(builder, usage, node);
  Mark mark = MARK_NONE;
  if (cell == NO_CELL || !find_mark(builder, usage, &node, &mark))
    return;
  SceneCell *drawn = scene_cell(builder->scene, cell);
  if (usage->use == USE_FREED && !(mark & MARK_MAYBE) && drawn->kind == CELL_SINGLE)
    drawn->kind = CELL_FREED;
  if (usage->use == USE_VARIABLE)
    scene_add_variable(builder->scene, cell, usage->name, mark);
  else if (usage->use == USE_PINNED_FIELD)
    add_pinned_edges(builder, usage, cell, mark);
  else if (usage->use == USE_BRAND)
    add_brand(builder, usage, node, mark);
  else if (usage->use == USE_FREED)
    scene_add_property(builder->scene, cell, "freed", mark);
  else if (usage->use == USE_EXTRA && usage->predicate != builder->naming[drawn->heap])
    scene_add_property(builder->scene, cell, usage->name, mark);
}

// Several predicates may stand for one field.
static void add_edge_once(Scene *scene, SceneEdge edge) {
  FOR_EACH_VALUE (SceneEdge, known, scene->edges)
    if (known->from == edge.from && known->to == edge.to && known->field == edge.field) {
      known->mark =
          (known->mark & edge.mark & MARK_MAYBE) | ((known->mark | edge.mark) & MARK_HIGHLIGHT);
      return;
    }
  scene_add_edge(scene, edge.from, edge.to, edge.field, edge.mark);
}

static void add_binary(const SceneBuilder *builder, const Usage *usage, const size_t *pair) {
  Scene *scene = builder->scene;
  size_t from = cell_for(builder, usage, pair[0]);
  size_t to = cell_for(builder, usage, pair[1]);
  Mark mark = MARK_NONE;
  if (from == NO_CELL || to == NO_CELL || !find_mark(builder, usage, pair, &mark))
    return;
  bool crosses = scene_cell(scene, from)->heap != scene_cell(scene, to)->heap;
  if (usage->use != USE_PARTNER || !crosses) {
    FieldKind kind = usage->use == USE_FIELD ? FIELD_POINTER : FIELD_DERIVED;
    add_edge_once(scene, (SceneEdge){from, to, scene_field(scene, usage->name, kind), mark});
  } else if (scene_cell(scene, from)->heap == 0) {
    scene_add_link(scene, from, to, mark & MARK_MAYBE);
  } else if (structure_get2(builder->structure, usage->predicate, pair[1], pair[0]) ==
             KLEENE_FALSE) {
    scene_add_link(scene, to, from, mark & MARK_MAYBE);
  }
}

// Predicates without arguments, or with more than two, are written out below the figure.
static void add_notes(const SceneBuilder *builder, const Usage *usage, size_t arity) {
  g_autofree size_t *tuple = g_new0(size_t, arity + 1);
  size_t noted = 0;
  for (bool more = arity == 0 || builder->count > 0; more && noted <= MOST_TUPLES_NOTED;
       more = arity > 0 && tuple_next(tuple, arity, builder->count)) {
    Mark mark = MARK_NONE;
    if (!find_mark(builder, usage, tuple, &mark))
      continue;
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (size_t i = 0; i < arity; i++)
      text_append_item(arguments, builder->options.node_names[tuple[i]]);
    g_autofree char *text =
        g_strdup_printf("%s(%s) = %s", usage->name, arguments->str, mark & MARK_MAYBE ? "½" : "1");
    scene_add_note(builder->scene, 0, noted++ == MOST_TUPLES_NOTED ? "…" : text, mark);
  }
}

static void note_null(const SceneBuilder *builder, const Usage *usage) {
  const Structure *earlier = builder->options.earlier;
  bool changed = earlier != NULL && !structure_is_clear(earlier, usage->predicate);
  if (!structure_is_clear(builder->structure, usage->predicate) || !(usage->says_null || changed))
    return;
  const Kleene is_unset =
      usage->target ? structure_get(builder->structure, usage->target, NULL) : KLEENE_FALSE;
  g_autofree char *text = g_strdup_printf("%s = %s", usage->name,
                                          is_unset == KLEENE_FALSE  ? "null"
                                          : is_unset == KLEENE_TRUE ? "unset"
                                                                    : "null or unset");
  scene_add_note(builder->scene, usage->heap % SCENE_MAX_HEAPS, text,
                 changed ? MARK_HIGHLIGHT : MARK_NONE);
}

// An arrow that is gone cannot be highlighted, so it is named.
static void note_lost_edges(const SceneBuilder *builder, const Usage *usage) {
  const Structure *earlier = builder->options.earlier;
  size_t count =
      earlier == NULL || builder->options.node_names == NULL ? 0 : structure_node_count(earlier);
  size_t noted = 0;
  for (size_t i = 0; i < count * count && noted <= MOST_LOSSES_NOTED; i++) {
    size_t pair[] = {i / count, i % count};
    size_t from = cell_for(builder, usage, pair[0]);
    size_t to = cell_for(builder, usage, pair[1]);
    if (from == NO_CELL || to == NO_CELL || !has_changed(builder, usage->predicate, pair) ||
        structure_get(builder->structure, usage->predicate, pair) != KLEENE_FALSE)
      continue;
    const SceneCell *tail = scene_cell(builder->scene, from);
    g_autofree char *text = g_strdup_printf("%s(%s,%s)=0", usage->name, tail->label,
                                            scene_cell(builder->scene, to)->label);
    scene_add_note(builder->scene, tail->heap, noted++ == MOST_LOSSES_NOTED ? "…" : text,
                   MARK_HIGHLIGHT);
  }
}

static void add_usage(const SceneBuilder *builder, const Usage *usage) {
  size_t arity = predicate_of(builder, usage->predicate)->arity;
  if (usage->use == USE_FIELD) {
    scene_field(builder->scene, usage->name, FIELD_POINTER);
    note_lost_edges(builder, usage);
  }
  if (usage->use == USE_VARIABLE)
    note_null(builder, usage);
  if (arity == 0 || (arity > 2 && builder->options.node_names != NULL))
    add_notes(builder, usage, arity);
  for (size_t u = 0; u < builder->count; u++) {
    if (arity == 1)
      add_unary(builder, usage, u);
    for (size_t v = 0; v < builder->count && arity == 2; v++)
      add_binary(builder, usage, (size_t[]){u, v});
  }
}

// Leaves `builder->cells` pointing into the scene that it returns.
static Scene *translate(SceneBuilder *builder) {
  add_cells(builder);
  g_autoptr(Scene) scene = builder->scene;
  FOR_EACH_VALUE (const Usage, usage, builder->reading->usages)
    add_usage(builder, usage);
  g_autofree size_t *places = g_new0(size_t, scene->cells->len + 1);
  Scene *tidy = scene_tidied(scene, places);
  for (size_t i = 0; i < builder->count * SCENE_MAX_HEAPS; i++)
    if (builder->cells[i] != NO_CELL)
      builder->cells[i] = places[builder->cells[i]];
  return tidy;
}

char **structure_node_names(const Structure *structure, const Reading *reading) {
  size_t count = structure_node_count(structure);
  g_autofree size_t *cells = g_new0(size_t, count * SCENE_MAX_HEAPS + 1);
  SceneBuilder builder = {
      .structure = structure, .reading = reading, .count = count, .cells = cells};
  g_autoptr(Scene) scene = translate(&builder);
  char **names = g_new0(char *, count + 1);
  for (size_t node = 0; node < count; node++) {
    size_t cell = MIN(cell_of(&builder, node, 0), cell_of(&builder, node, 1));
    names[node] = cell == NO_CELL ? text_with_subscript("w", node + 1)
                                  : g_strdup(scene_cell(scene, cell)->label);
  }
  return names;
}

static void note_numbers(Scene *scene, const Structure *structure, const Reading *reading,
                         const char *const *node_names) {
  g_autoptr(GPtrArray) lines = numbers_describe(
      structure, (NumbersStyle){"=", NULL, node_names, (const char *const *)reading->int_names});
  FOR_EACH (const char, line, lines)
    scene_add_note(scene, SCENE_MAX_HEAPS, line, MARK_NONE);
}

static bool notes_name_nodes(const Structure *structure, const Reading *reading) {
  FOR_EACH_VALUE (const Usage, usage, reading->usages)
    if (vocabulary_at(structure_vocabulary(structure), usage->predicate)->arity > 2)
      return true;
  return ints_count(structure_vocabulary(structure)) > 0;
}

Scene *structure_scene(const Structure *structure, const Reading *reading, SceneOptions options) {
  g_auto(GStrv) names = NULL;
  if (options.node_names == NULL && notes_name_nodes(structure, reading)) {
    names = structure_node_names(structure, reading);
    options.node_names = (const char *const *)names;
  }
  size_t count = structure_node_count(structure);
  g_autofree size_t *cells = g_new0(size_t, count * SCENE_MAX_HEAPS + 1);
  SceneBuilder builder = {.structure = structure,
                          .reading = reading,
                          .options = options,
                          .count = count,
                          .cells = cells};
  Scene *scene = translate(&builder);
  if (!reading->hides_ints)
    note_numbers(scene, structure, reading, options.node_names);
  return scene;
}
