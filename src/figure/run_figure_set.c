// A concrete run, call by call.
//
// The fields of the client's objects are drawn as variables, and nodes as cells that hold their
// data.
#include "figure/run_figure_set.h"

#include "figure/outline.h"
#include "figure/suspects.h"
#include "figure/tidy.h"
#include "run/replay.h"

enum { MOST_CELLS = 2000, STATES_COMPARED = 3 };

typedef struct RunState {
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
} RunState;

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

static size_t find_cell(const RunState *moment, Value reference) {
  return GPOINTER_TO_SIZE(g_hash_table_lookup(moment->cells, GSIZE_TO_POINTER(reference))) - 1;
}

static size_t cell_for(RunState *moment, Side side, Value reference) {
  if (find_cell(moment, reference) != NO_CELL)
    return find_cell(moment, reference);
  const Cell *cell = heap_cell(moment->heap, reference);
  const Field *inner = cell->freed ? NULL : inner_field(cell);
  bool is_blank =
      inner == NULL || (inner->type.kind == TYPE_DATA && cell->fields[inner->slot] == 0);
  g_autofree char *label =
      is_blank ? g_strdup(" ") : value_text(inner->type, cell->fields[inner->slot]);
  size_t index = scene_add_cell(moment->scene, side, label, cell->freed ? CELL_FREED : CELL_SINGLE);
  g_hash_table_insert(moment->cells, GSIZE_TO_POINTER(reference), GSIZE_TO_POINTER(index + 1));
  g_array_append_val(moment->references, reference);
  if (cell->freed)
    scene_add_property(moment->scene, index, "freed", MARK_NONE);
  return index;
}

// Whether the broken %field line reads this field of this node or object.
static bool is_mismatched(const RunState *moment, Side side, Value holder, const Field *field) {
  const Mismatch *mismatch = &moment->mismatch;
  if (mismatch->kind == MISMATCH_NONE)
    return false;
  if (mismatch->field != NULL)
    return mismatch->holders.side[side] == holder && mismatch->field->field[side] == field;
  Path path = mismatch->root->path[side];
  if (path.length == 0 || path.fields[--path.length] != field)
    return false;
  Value object = mismatch->holders.side[side];
  return holder == (path.length == 0 ? object : heap_follow(moment->heap, object, &path));
}

// A pointer that should have been cleared usually fails a later call. It leads to a freed node, or
// from a node with a partner to one that has left the structure.
static bool looks_stale(const RunState *moment, Value holder, Value target) {
  if (!moment->seeks_cause)
    return false;
  const Cell *cell = heap_cell(moment->heap, target);
  size_t drawn = find_cell(moment, target);
  for (size_t i = 0; i < moment->scene->variables->len && !cell->freed; i++)
    if (g_array_index(moment->scene->variables, Annotation, i).cell == drawn)
      return false;
  return cell->freed || (pairing_partner(moment->pairing, holder) != 0 &&
                         pairing_partner(moment->pairing, target) == 0 &&
                         !pairing_is_null(moment->pairing, target));
}

static bool is_drawn(const RunState *moment, Side side, const Cell *cell, const Field *field) {
  const Record *class = moment->replay->problem->interface->classes[side];
  // A struct has the fields that any subclass adds, and a base class never uses those.
  bool is_foreign =
      cell->record->is_node && field->owner != class && class_extends(field->owner, class);
  return !is_foreign && !patterns_match(moment->selection.hide, field->name);
}

static void unfold_object(RunState *moment, Side side, Value object, const char *prefix) {
  const Cell *cell = heap_cell(moment->heap, object);
  g_hash_table_add(moment->unfolded, GSIZE_TO_POINTER(object));
  for (size_t i = 0; i < cell_fields(cell)->len; i++) {
    const Field *field = cell_fields(cell)->pdata[i];
    Value value = cell->fields[field->slot];
    g_autofree char *name = g_strconcat(prefix, field->name, NULL);
    Mark mark = is_mismatched(moment, side, object, field) ? MARK_HIGHLIGHT : MARK_NONE;
    if (!is_drawn(moment, side, cell, field))
      continue;
    if (!type_is_pointer(field->type) || value == 0) {
      g_autofree char *text = value_text(field->type, value);
      g_autofree char *note = g_strdup_printf("%s = %s", name, text);
      scene_add_note(moment->scene, side, note, mark);
    } else if (type_is_object(field->type) &&
               heap_cell(moment->heap, value)->record != cell->record &&
               !g_hash_table_contains(moment->unfolded, GSIZE_TO_POINTER(value))) {
      g_autofree char *inner = g_strconcat(name, ".", NULL);
      unfold_object(moment, side, value, inner);
    } else {
      mark |= looks_stale(moment, object, value) ? MARK_HIGHLIGHT : MARK_NONE;
      scene_add_variable(moment->scene, cell_for(moment, side, value), name, mark);
    }
  }
}

static void add_field(RunState *moment, size_t index, const Field *field) {
  Value holder = g_array_index(moment->references, Value, index);
  const Cell *cell = heap_cell(moment->heap, holder);
  Side side = scene_cell(moment->scene, index)->heap;
  Value value = cell->fields[field->slot];
  Mark mark = is_mismatched(moment, side, holder, field) ? MARK_HIGHLIGHT : MARK_NONE;
  if (!is_drawn(moment, side, cell, field))
    return;
  bool is_pointer = type_is_pointer(field->type);
  size_t name = is_pointer ? scene_field(moment->scene, field->name, FIELD_POINTER) : 0;
  if (is_pointer)
    g_array_index(moment->scene->fields, SceneField, name).declared_in[side] = true;
  if (is_pointer && value != 0) {
    mark |= looks_stale(moment, holder, value) ? MARK_HIGHLIGHT : MARK_NONE;
    scene_add_edge(moment->scene, index, cell_for(moment, side, value), name, mark);
  } else if (field == inner_field(cell)) {
    scene_cell(moment->scene, index)->mark |= mark;
  } else if (!is_pointer || mark != MARK_NONE) {
    g_autofree char *text = value_text(field->type, value);
    g_autofree char *property = g_strdup_printf("%s=%s", field->name, text);
    scene_add_property(moment->scene, index, property, mark);
    scene_cell(moment->scene, index)->mark |= mark;
  }
}

// Following a field may add a cell, which then has its turn. Returns false if there are too many.
static bool add_nodes(RunState *moment) {
  for (size_t index = 0; index < moment->references->len; index++) {
    if (index == MOST_CELLS)
      return false;
    const Cell *cell = heap_cell(moment->heap, g_array_index(moment->references, Value, index));
    for (size_t i = 0; i < cell_fields(cell)->len && !cell->freed; i++)
      add_field(moment, index, cell_fields(cell)->pdata[i]);
  }
  return true;
}

static bool passes_nodes(const Replay *replay) {
  for (size_t i = 0; i < replay->calls->len; i++)
    if (sequence_at(replay->calls, i)->operation->uses_nodes)
      return true;
  return false;
}

static void add_links(RunState *moment) {
  bool numbered = passes_nodes(moment->replay);
  for (size_t index = 0; index < moment->references->len; index++) {
    Value node = g_array_index(moment->references, Value, index);
    size_t partner = find_cell(moment, pairing_partner(moment->pairing, node));
    if (scene_cell(moment->scene, index)->heap != SIDE_SUPER || partner == NO_CELL)
      continue;
    scene_add_link(moment->scene, index, partner, MARK_NONE);
    size_t number = pairing_number(moment->pairing, node);
    g_autofree char *name = g_strdup_printf("#%zu", number);
    if (numbered && number != NO_INDEX)
      scene_add_property(moment->scene, index, name, MARK_NONE);
  }
}

static bool outcomes_differ(const ReplayStep *step) {
  return step->step.judgement != JUDGEMENT_AGREED &&
         g_strcmp0(step->outcome[SIDE_SUPER], step->outcome[SIDE_SUB]) != 0;
}

static void add_outcomes(const RunState *moment, size_t index) {
  const ReplayStep *step = replay_step(moment->replay, index);
  if (!outcomes_differ(step))
    return;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (step->outcome[side] != NULL)
      scene_add_note(moment->scene, side, step->outcome[side], MARK_HIGHLIGHT);
}

// Stale pointers are judged by the pairing of `chief`, the objects that the call is about.
static void add_objects(RunState *moment, const PairState *state, size_t chief) {
  const Correspondence *declared = moment->replay->problem->claim->declared;
  size_t count = state->objects->len;
  chief = chief < count ? chief : 0;
  if (count > 0)
    pairing_compute(moment->pairing, moment->heap, declared, pair_state_object(state, chief), NULL);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    for (size_t i = 0; i < count; i++) {
      g_autofree char *prefix = count > 1 ? g_strdup_printf("o%zu.", i) : g_strdup("");
      if (pair_state_object(state, i).side[side] != 0)
        unfold_object(moment, side, pair_state_object(state, i).side[side], prefix);
    }
  }
  if (!add_nodes(moment))
    scene_add_note(moment->scene, SIDE_SUB, "more nodes than are drawn", MARK_NONE);
  for (size_t i = 0; i < count; i++) {
    pairing_compute(moment->pairing, moment->heap, declared, pair_state_object(state, i), NULL);
    add_links(moment);
  }
}

static bool keeps_data_in_nodes(const Record *class) {
  for (size_t i = 0; i < class->nested->len; i++) {
    const GPtrArray *fields = ((const Record *)class->nested->pdata[i])->fields;
    for (size_t j = 0; j < fields->len; j++)
      if (((const Field *)fields->pdata[j])->type.kind == TYPE_DATA)
        return true;
  }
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
  RunState moment = {.replay = replay,
                     .selection = selection,
                     .heap = state->heap,
                     .pairing = pairing,
                     .cells = cells,
                     .references = references,
                     .unfolded = unfolded,
                     .scene = scene};
  const Step *last = replay_last(replay);
  moment.seeks_cause = last->judgement == JUDGEMENT_VIOLATED &&
                       step->violation != VIOLATION_FIELDS && index + 2 >= replay->steps->len;
  if (step->violation == VIOLATION_FIELDS)
    moment.mismatch = step->mismatch;
  add_objects(&moment, state, sequence_at(replay->calls, index)->receiver);
  // A call that faults or never ends leaves its work half done.
  bool is_finished = step->violation != VIOLATION_FAULT && step->violation != VIOLATION_ENDLESS;
  if (is_finished && compares_data(replay, index))
    mark_surplus_data(scene);
  if (moment.seeks_cause &&
      (step->judgement == JUDGEMENT_AGREED || step->violation == VIOLATION_INVARIANT))
    mark_broken_back_pointers(scene);
  add_outcomes(&moment, index);
  shade_targets(scene);
  return scene_abridged(scene);
}

static void add_call(FigureSet *figure_set, const Replay *replay, Selection selection,
                     size_t index) {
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
  group_add_scene(figure_set_add_group(figure_set, name, title),
                  scene_after(replay, selection, index), has_caption ? replay->summary : NULL);
}

FigureSet *figure_set_of_run(const Replay *replay, Selection selection, size_t most) {
  FigureSet *figure_set = figure_set_new(NULL);
  figure_set->is_sequence = true;
  figure_set->highlight = "what goes wrong";
  size_t count = replay->steps->len;
  size_t skipped = count > most ? count - most : 0;
  for (size_t index = 0; index < count; index++)
    if (index < most / 3 || index >= most / 3 + skipped)
      add_call(figure_set, replay, selection, index);
  if (skipped > 0)
    figure_set_remark(figure_set, "%zu of the %zu calls are left out.", skipped, count);
  return figure_set;
}
