// A concrete run, call by call.
//
// The fields of the client's objects are drawn as variables, and nodes as cells that hold their
// data.
#include "figure/run_figure_set.h"

#include "base/each.h"
#include "figure/scene.h"
#include "figure/topology.h"
#include "run/replay.h"

enum { MOST_CELLS = 2000, STATES_COMPARED = 3 };

typedef struct StateSceneBuilder {
  const Replay *replay;
  Selection selection;
  const Heap *heap;
  Pairing *pairing;
  Mismatch mismatch;    // MISMATCH_NONE unless this call ends in one
  bool seeks_cause;     // the run is about to fail, or does
  GHashTable *cells;    // reference -> index of its cell + 1
  GArray *references;   // Value, by cell
  GHashTable *unfolded; // the objects whose fields are drawn as variables
  Scene *scene;
} StateSceneBuilder;

static char *value_text(Type type, Value value) {
  if (type.kind == TYPE_BOOL)
    return g_strdup(value != 0 ? "true" : "false");
  if (type.kind == TYPE_INT)
    return g_strdup_printf("%" G_GINT64_FORMAT, value);
  return value == 0 ? g_strdup("null") : text_with_subscript("d", (size_t)value);
}

// The field that is written inside a cell: its first data, or else its first int.
static const Field *inner_field(const Cell *cell) {
  const Field *found = NULL;
  for (size_t i = cell_fields(cell)->len; i-- > 0;) {
    const Field *field = cell_fields(cell)->pdata[i];
    if (field->type.kind == TYPE_DATA ||
        (field->type.kind == TYPE_INT && (found == NULL || found->type.kind == TYPE_INT)))
      found = field;
  }
  return found;
}

static size_t find_cell(const StateSceneBuilder *builder, Value reference) {
  return GPOINTER_TO_SIZE(g_hash_table_lookup(builder->cells, GSIZE_TO_POINTER(reference))) - 1;
}

static size_t cell_for(StateSceneBuilder *builder, Side side, Value reference) {
  if (find_cell(builder, reference) != NO_CELL)
    return find_cell(builder, reference);
  const Cell *cell = heap_cell(builder->heap, reference);
  const Field *inner = cell->freed ? NULL : inner_field(cell);
  bool is_blank =
      inner == NULL || (inner->type.kind == TYPE_DATA && cell->fields[inner->slot] == 0);
  g_autofree char *label =
      is_blank ? g_strdup(" ") : value_text(inner->type, cell->fields[inner->slot]);
  size_t index =
      scene_add_cell(builder->scene, side, label, cell->freed ? CELL_FREED : CELL_SINGLE);
  g_hash_table_insert(builder->cells, GSIZE_TO_POINTER(reference), GSIZE_TO_POINTER(index + 1));
  g_array_append_val(builder->references, reference);
  if (cell->freed)
    scene_add_property(builder->scene, index, "freed", MARK_NONE);
  return index;
}

// Whether the broken %field line reads this field of this node or object.
static bool is_mismatched(const StateSceneBuilder *builder, Side side, Value holder,
                          const Field *field) {
  const Mismatch *mismatch = &builder->mismatch;
  if (mismatch->kind == MISMATCH_NONE)
    return false;
  if (mismatch->field != NULL)
    return mismatch->holders.side[side] == holder && mismatch->field->field[side] == field;
  Path path = mismatch->root->path[side];
  if (path.length == 0 || path.fields[--path.length] != field)
    return false;
  Value object = mismatch->holders.side[side];
  return holder == (path.length == 0 ? object : heap_follow(builder->heap, object, &path));
}

// A pointer that should have been cleared usually fails a later call. It leads to a freed node, or
// from a node with a partner to one that has left the structure.
static bool looks_stale(const StateSceneBuilder *builder, Value holder, Value target) {
  if (!builder->seeks_cause)
    return false;
  const Cell *cell = heap_cell(builder->heap, target);
  size_t drawn = find_cell(builder, target);
  for (size_t i = 0; i < builder->scene->variables->len && !cell->freed; i++)
    if (g_array_index(builder->scene->variables, Annotation, i).cell == drawn)
      return false;
  return cell->freed || (pairing_partner(builder->pairing, holder) != 0 &&
                         pairing_partner(builder->pairing, target) == 0 &&
                         !pairing_is_null(builder->pairing, target));
}

static bool is_drawn(const StateSceneBuilder *builder, Side side, const Cell *cell,
                     const Field *field) {
  const Record *class = builder->replay->problem->interface->classes[side];
  // A struct has the fields that any subclass adds, and a base class never uses those.
  bool is_foreign =
      cell->record->is_node && field->owner != class && class_extends(field->owner, class);
  return !is_foreign && !patterns_match(builder->selection.hide, field->name);
}

static void unfold_object(StateSceneBuilder *builder, Side side, Value object, const char *prefix) {
  const Cell *cell = heap_cell(builder->heap, object);
  g_hash_table_add(builder->unfolded, GSIZE_TO_POINTER(object));
  FOR_EACH (const Field, field, cell_fields(cell)) {
    Value value = cell->fields[field->slot];
    g_autofree char *name = g_strconcat(prefix, field->name, NULL);
    Mark mark = is_mismatched(builder, side, object, field) ? MARK_HIGHLIGHT : MARK_NONE;
    if (!is_drawn(builder, side, cell, field))
      continue;
    if (!type_is_pointer(field->type) || value == 0) {
      g_autofree char *text = value_text(field->type, value);
      g_autofree char *note = g_strdup_printf("%s = %s", name, text);
      scene_add_note(builder->scene, side, note, mark);
    } else if (type_is_object(field->type) &&
               heap_cell(builder->heap, value)->record != cell->record &&
               !g_hash_table_contains(builder->unfolded, GSIZE_TO_POINTER(value))) {
      g_autofree char *inner = g_strconcat(name, ".", NULL);
      unfold_object(builder, side, value, inner);
    } else {
      mark |= looks_stale(builder, object, value) ? MARK_HIGHLIGHT : MARK_NONE;
      scene_add_variable(builder->scene, cell_for(builder, side, value), name, mark);
    }
  }
}

static void add_field(StateSceneBuilder *builder, size_t index, const Field *field) {
  Value holder = g_array_index(builder->references, Value, index);
  const Cell *cell = heap_cell(builder->heap, holder);
  Side side = scene_cell(builder->scene, index)->heap;
  Value value = cell->fields[field->slot];
  Mark mark = is_mismatched(builder, side, holder, field) ? MARK_HIGHLIGHT : MARK_NONE;
  if (!is_drawn(builder, side, cell, field))
    return;
  bool is_pointer = type_is_pointer(field->type);
  size_t name = is_pointer ? scene_field(builder->scene, field->name, FIELD_POINTER) : 0;
  if (is_pointer)
    g_array_index(builder->scene->fields, SceneField, name).declared_in[side] = true;
  if (is_pointer && value != 0) {
    mark |= looks_stale(builder, holder, value) ? MARK_HIGHLIGHT : MARK_NONE;
    scene_add_edge(builder->scene, index, cell_for(builder, side, value), name, mark);
  } else if (field == inner_field(cell)) {
    scene_cell(builder->scene, index)->mark |= mark;
  } else if (!is_pointer || mark != MARK_NONE) {
    g_autofree char *text = value_text(field->type, value);
    g_autofree char *property = g_strdup_printf("%s=%s", field->name, text);
    scene_add_property(builder->scene, index, property, mark);
    scene_cell(builder->scene, index)->mark |= mark;
  }
}

// Following a field may add a cell, which then has its turn. Returns false if there are too many.
static bool add_nodes(StateSceneBuilder *builder) {
  for (size_t index = 0; index < builder->references->len; index++) {
    if (index == MOST_CELLS)
      return false;
    const Cell *cell = heap_cell(builder->heap, g_array_index(builder->references, Value, index));
    for (size_t i = 0; i < cell_fields(cell)->len && !cell->freed; i++)
      add_field(builder, index, cell_fields(cell)->pdata[i]);
  }
  return true;
}

static bool passes_nodes(const Replay *replay) {
  for (size_t i = 0; i < replay->calls->len; i++)
    if (sequence_at(replay->calls, i)->operation->uses_nodes)
      return true;
  return false;
}

static void add_links(StateSceneBuilder *builder) {
  bool numbered = passes_nodes(builder->replay);
  for (size_t index = 0; index < builder->references->len; index++) {
    Value node = g_array_index(builder->references, Value, index);
    size_t partner = find_cell(builder, pairing_partner(builder->pairing, node));
    if (scene_cell(builder->scene, index)->heap != SIDE_SUPER || partner == NO_CELL)
      continue;
    scene_add_link(builder->scene, index, partner, MARK_NONE);
    size_t number = pairing_number(builder->pairing, node);
    g_autofree char *name = g_strdup_printf("#%zu", number);
    if (numbered && number != NO_INDEX)
      scene_add_property(builder->scene, index, name, MARK_NONE);
  }
}

static bool outcomes_differ(const ReplayStep *step) {
  return step->step.judgement != JUDGEMENT_AGREED &&
         g_strcmp0(step->outcome[SIDE_SUPER], step->outcome[SIDE_SUB]) != 0;
}

static void add_outcomes(const StateSceneBuilder *builder, size_t index) {
  const ReplayStep *step = replay_step(builder->replay, index);
  if (!outcomes_differ(step))
    return;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (step->outcome[side] != NULL)
      scene_add_note(builder->scene, side, step->outcome[side], MARK_HIGHLIGHT);
}

// Stale pointers are judged by the pairing of `receiver`, the objects that the call is about.
static void add_objects(StateSceneBuilder *builder, const PairState *state, size_t receiver) {
  const Correspondence *declared = builder->replay->problem->claim->declared;
  size_t count = state->objects->len;
  receiver = receiver < count ? receiver : 0;
  if (count > 0)
    pairing_compute(builder->pairing, builder->heap, declared, pair_state_object(state, receiver),
                    NULL);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    for (size_t i = 0; i < count; i++) {
      g_autofree char *prefix = count > 1 ? g_strdup_printf("o%zu.", i) : g_strdup("");
      if (pair_state_object(state, i).side[side] != 0)
        unfold_object(builder, side, pair_state_object(state, i).side[side], prefix);
    }
  }
  if (!add_nodes(builder))
    scene_add_note(builder->scene, SIDE_SUB, "more nodes than are drawn", MARK_NONE);
  for (size_t i = 0; i < count; i++) {
    pairing_compute(builder->pairing, builder->heap, declared, pair_state_object(state, i), NULL);
    add_links(builder);
  }
}

static bool keeps_data_in_nodes(const Record *class) {
  FOR_EACH (const Record, node, class->nested)
    FOR_EACH (const Field, field, node->fields)
      if (field->type.kind == TYPE_DATA)
        return true;
  return false;
}

// Without %field lines the heaps may differ for some calls before a result does.
static bool compares_data(const Replay *replay, size_t index) {
  const SubtypeClaim *claim = replay->problem->claim;
  return replay_last(replay)->judgement == JUDGEMENT_VIOLATED &&
         index + STATES_COMPARED >= replay->steps->len &&
         correspondence_is_empty(claim->declared) &&
         keeps_data_in_nodes(claim->interface->classes[SIDE_SUPER]) &&
         keeps_data_in_nodes(claim->interface->classes[SIDE_SUB]);
}

static Scene *scene_after(const Replay *replay, Selection selection, size_t index) {
  const Record *const *classes = replay->problem->interface->classes;
  const Step *step = &replay_step(replay, index)->step;
  g_autoptr(PairState) state = replay_state_after(replay, index);
  g_autoptr(Pairing) pairing = pairing_new();
  g_autoptr(GHashTable) cells = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) unfolded = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) references = g_array_new(FALSE, FALSE, sizeof(Value));
  g_autoptr(Scene) scene = scene_new_pair(classes[SIDE_SUPER]->name, classes[SIDE_SUB]->name);
  StateSceneBuilder builder = {.replay = replay,
                               .selection = selection,
                               .heap = state->heap,
                               .pairing = pairing,
                               .cells = cells,
                               .references = references,
                               .unfolded = unfolded,
                               .scene = scene};
  const Step *last = replay_last(replay);
  builder.seeks_cause = last->judgement == JUDGEMENT_VIOLATED &&
                        step->violation != VIOLATION_FIELDS && index + 2 >= replay->steps->len;
  if (step->violation == VIOLATION_FIELDS)
    builder.mismatch = step->mismatch;
  add_objects(&builder, state, sequence_at(replay->calls, index)->receiver);
  // A call that faults or never ends leaves its work half done.
  bool is_finished = step->violation != VIOLATION_FAULT && step->violation != VIOLATION_ENDLESS;
  if (is_finished && compares_data(replay, index))
    mark_surplus_data(scene);
  if (builder.seeks_cause &&
      (step->judgement == JUDGEMENT_AGREED || step->violation == VIOLATION_INVARIANT))
    mark_broken_back_pointers(scene);
  add_outcomes(&builder, index);
  shade_targets(scene);
  return scene_abridged(scene);
}

static void add_call(FigureSet *figures, const Replay *replay, Selection selection, size_t index) {
  const ReplayStep *step = replay_step(replay, index);
  const char *outcome = step->outcome[SIDE_SUB];
  bool says_outcome = outcome != NULL && g_strcmp0(outcome, step->outcome[SIDE_SUPER]) == 0 &&
                      g_strcmp0(outcome, "returns") != 0 && index > 0;
  g_autofree char *title = g_strdup_printf("%zu. %s%s%s", index, step->call,
                                           says_outcome ? " " : "", says_outcome ? outcome : "");
  int digits = g_snprintf(NULL, 0, "%u", replay->steps->len - 1);
  g_autofree char *name = g_strdup_printf("call-%0*zu-%s", digits, index,
                                          sequence_at(replay->calls, index)->operation->name);
  bool notes_say_it = outcomes_differ(step) && step->step.violation < VIOLATION_FIELDS &&
                      outcome != NULL && step->outcome[SIDE_SUPER] != NULL;
  bool has_caption = index + 1 == replay->steps->len && !notes_say_it;
  group_add_scene(figure_set_add_group(figures, name, title), scene_after(replay, selection, index),
                  has_caption ? replay->summary : NULL);
}

FigureSet *figure_set_of_run(const Replay *replay, Selection selection, size_t most) {
  FigureSet *figures = figure_set_new(NULL);
  figures->is_sequence = true;
  figures->highlight = "what goes wrong";
  size_t count = replay->steps->len;
  size_t skipped = count > most ? count - most : 0;
  for (size_t index = 0; index < count; index++)
    if (index < most / 3 || index >= most / 3 + skipped)
      add_call(figures, replay, selection, index);
  if (skipped > 0)
    figure_set_remark(figures, "%zu of the %zu calls are left out.", skipped, count);
  return figures;
}
