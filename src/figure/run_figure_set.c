// A concrete run, call by call. The fields of the client's objects are drawn as variables.
#include "figure/run_figure_set.h"

#include "base/each.h"
#include "figure/heap_scene.h"
#include "figure/topology.h"
#include "ir/call_graph.h"
#include "ir/client.h"
#include "run/replay.h"

enum { STATES_COMPARED = 3 };

typedef struct StateSceneBuilder {
  const Replay *replay;
  const Heap *heap;
  Pairing *pairing;
  Mismatch mismatch; // MISMATCH_NONE unless this call ends in one
  bool has_lost;     // this call has lost a block
  bool seeks_cause;  // the run is about to fail, or does
  HeapScene *drawing;
  Scene *scene;
} StateSceneBuilder;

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
  size_t drawn = heap_scene_find(builder->drawing, target);
  for (size_t i = 0; i < builder->scene->variables->len && !cell->freed; i++)
    if (g_array_index(builder->scene->variables, Annotation, i).cell == drawn)
      return false;
  return cell->freed || (pairing_partner(builder->pairing, holder) != 0 &&
                         pairing_partner(builder->pairing, target) == 0 &&
                         !pairing_is_null(builder->pairing, target));
}

static Mark mark_field(const HeapScene *drawing, Side side, Value holder, const Field *field,
                       Value target) {
  const StateSceneBuilder *builder = drawing->context;
  return is_mismatched(builder, side, holder, field) ||
                 (target != 0 && looks_stale(builder, holder, target))
             ? MARK_HIGHLIGHT
             : MARK_NONE;
}

static bool passes_nodes(const Replay *replay) {
  for (size_t i = 0; i < replay->calls->len; i++)
    if (sequence_at(replay->calls, i)->operation->uses_nodes)
      return true;
  return false;
}

static void add_links(StateSceneBuilder *builder) {
  bool numbered = passes_nodes(builder->replay);
  for (size_t index = 0; index < builder->drawing->references->len; index++) {
    Value node = g_array_index(builder->drawing->references, Value, index);
    size_t partner = heap_scene_find(builder->drawing, pairing_partner(builder->pairing, node));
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
  if (builder->replay->problem->interface->is_alone && step->step.violation == VIOLATION_FAULT)
    scene_add_note(builder->scene, 0, step->outcome[SIDE_SUB], MARK_HIGHLIGHT);
  if (!outcomes_differ(step) || builder->replay->problem->interface->is_alone)
    return;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (step->outcome[side] != NULL)
      scene_add_note(builder->scene, side, step->outcome[side], MARK_HIGHLIGHT);
}

// The holder's first field is the object, and its second the iterator, if it may have one.
static void add_held_object(const StateSceneBuilder *builder, Side side, Value holder,
                            size_t number, size_t count) {
  const Cell *cell = heap_cell(builder->heap, holder);
  g_autofree char *object = count > 1 ? g_strdup_printf("o%zu.", number) : g_strdup("");
  g_autofree char *iterator = count > 1 ? g_strdup_printf("it%zu.", number) : g_strdup("it.");
  for (size_t slot = 0; slot < MIN(cell->length, 2); slot++)
    if (address_cell(cell->fields[slot]) != 0)
      heap_scene_unfold_once(builder->drawing, side, cell->fields[slot], slot ? iterator : object);
}

// In C the client's variables are called as in its calls: list, list2, and so on.
static void add_object(const StateSceneBuilder *builder, Side side, Value object, size_t number,
                       size_t count) {
  const Client *client = builder->replay->problem->interface->client;
  if (object == 0 || heap_cell(builder->heap, object)->freed)
    return;
  if (builder->replay->problem->interface->object_client) {
    add_held_object(builder, side, object, number, count);
  } else if (!client || number == 0) {
    g_autofree char *prefix =
        count > 1 && !client ? g_strdup_printf("o%zu.", number) : g_strdup("");
    heap_scene_unfold(builder->drawing, side, object, prefix);
  } else if (client->holding != HOLDING_NOTHING) {
    const Field *variable = client_variable(heap_cell(builder->heap, object)->record);
    g_autofree char *name = g_strdup_printf("%s%zu", variable->name, number + 1);
    heap_scene_add_variable(builder->drawing, side, name, variable->type,
                            heap_get(builder->heap, object, variable), MARK_NONE);
  }
}

// These are Sub's blocks that nothing drawn so far leads to.
static void add_lost_blocks(const StateSceneBuilder *builder) {
  const Heap *heap = builder->heap;
  g_autoptr(GHashTable) records =
      leaks_find_records(builder->replay->problem->interface->classes[SIDE_SUB]);
  for (Value at = 1; at < (Value)heap->length; at = heap_next(heap, at)) {
    const Cell *cell = heap_cell(heap, at);
    if (cell->storage != STORAGE_MALLOC || cell->freed ||
        !g_hash_table_contains(records, cell->record) ||
        heap_scene_find(builder->drawing, at) != NO_CELL)
      continue;
    const size_t index = heap_scene_cell(builder->drawing, SIDE_SUB, at);
    scene_cell(builder->scene, index)->mark |= MARK_HIGHLIGHT;
    scene_add_property(builder->scene, index, "lost", MARK_HIGHLIGHT);
  }
  heap_scene_follow(builder->drawing);
}

// Stale pointers are judged by the pairing of `receiver`, the objects that the call is about.
static void add_objects(StateSceneBuilder *builder, const PairState *state, size_t receiver) {
  const Correspondence *declared = builder->replay->problem->claim->declared;
  size_t count = state->objects->len;
  receiver = receiver < count ? receiver : 0;
  if (count > 0)
    pairing_compute(builder->pairing, builder->heap, declared, pair_state_object(state, receiver),
                    NULL);
  const Interface *interface = builder->replay->problem->interface;
  for (Side side = interface_first_side(interface); side <= SIDE_SUB; side++) {
    g_autoptr(GPtrArray) functions = call_graph_of_class(interface->classes[side]);
    heap_scene_add_globals(builder->drawing, side, functions);
    for (size_t i = 0; i < count; i++)
      add_object(builder, side, pair_state_object(state, i).side[side], i, count);
  }
  heap_scene_follow(builder->drawing);
  if (builder->has_lost)
    add_lost_blocks(builder);
  for (size_t i = 0; i < count && !interface->is_alone; i++) {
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
  g_autoptr(Scene) scene = replay->problem->interface->is_alone
                               ? scene_new()
                               : scene_new_pair(classes[SIDE_SUPER]->name, classes[SIDE_SUB]->name);
  g_autoptr(HeapScene) drawing = heap_scene_new(scene, state->heap, selection);
  StateSceneBuilder builder = {.replay = replay,
                               .heap = state->heap,
                               .pairing = pairing,
                               .has_lost = step->violation == VIOLATION_LEAK && !selection.hide,
                               .drawing = drawing,
                               .scene = scene};
  memcpy(drawing->classes, classes, sizeof drawing->classes);
  drawing->program =
      replay->problem->program->is_dynamically_typed ? replay->problem->program : NULL;
  drawing->marker = mark_field;
  drawing->context = &builder;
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
