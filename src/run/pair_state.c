// The state of a pair between two calls: copying it, making it canonical, and judging it.
#include "base/each.h"
#include "run/held_nodes.h"
#include "run/invariants.h"
#include "run/pair.h"

PairState *pair_state_new(void) {
  PairState *state = g_new0(PairState, 1);
  state->heap = heap_new();
  state->objects = g_array_new(FALSE, FALSE, sizeof(Couple));
  state->kept = g_array_new(FALSE, FALSE, sizeof(Couple));
  return state;
}

PairState *pair_state_copy(const PairState *state) {
  PairState *copy = pair_state_new();
  pair_state_assign(copy, state);
  return copy;
}

void pair_state_free(PairState *state) {
  if (!state)
    return;
  heap_free(state->heap);
  g_array_unref(state->objects);
  g_array_unref(state->kept);
  g_free(state);
}

static void assign_couples(GArray *couples, const GArray *from) {
  if (couples->len != from->len)
    g_array_set_size(couples, from->len);
  if (from->len > 0)
    memcpy(couples->data, from->data, from->len * sizeof(Couple));
}

void pair_state_assign(PairState *state, const PairState *from) {
  heap_assign(state->heap, from->heap);
  assign_couples(state->objects, from->objects);
  assign_couples(state->kept, from->kept);
  state->phase = from->phase;
  state->leaks = from->leaks;
}

static int compare_couples(gconstpointer left, gconstpointer right) {
  const Value *a = ((const Couple *)left)->side;
  const Value *b = ((const Couple *)right)->side;
  Side side = a[SIDE_SUPER] != b[SIDE_SUPER] ? SIDE_SUPER : SIDE_SUB;
  return (a[side] > b[side]) - (a[side] < b[side]);
}

// A kept node that no object reaches can never return to its structure, so null can stand for it.
static void move_kept_nodes(GArray *kept, const Collector *collector) {
  for (size_t i = kept->len; i-- > 0;) {
    Value *nodes = g_array_index(kept, Couple, i).side;
    for (size_t side = 0; side < SIDE_COUNT; side++)
      nodes[side] = collector_moved(collector, nodes[side]);
    if (nodes[SIDE_SUPER] == 0 && nodes[SIDE_SUB] == 0)
      g_array_remove_index_fast(kept, i);
  }
  if (kept->len > 1)
    g_array_sort(kept, compare_couples);
}

static void add_couples(Fingerprint *print, const GArray *couples) {
  fingerprint_add(print, couples->len);
  for (size_t i = 0; i < couples->len; i++)
    for (size_t side = 0; side < SIDE_COUNT; side++)
      fingerprint_add(print, (uint64_t)g_array_index(couples, Couple, i).side[side]);
}

Fingerprint pair_canonicalize(Pair *pair) {
  PairState *state = pair->state;
  collector_begin(pair->collector, state->heap);
  for (size_t i = 0; i < state->objects->len; i++) {
    Value *objects = g_array_index(state->objects, Couple, i).side;
    for (size_t side = 0; side < SIDE_COUNT; side++)
      objects[side] = collector_keep(pair->collector, objects[side]);
  }
  if (pair->super_records)
    leaks_note(&state->leaks, state->heap, pair->collector, pair->super_records);
  if (pair->problem->holds_nodes)
    held_nodes_collect(state, pair->collector);
  move_kept_nodes(state->kept, pair->collector);
  collector_finish(pair->collector, state->heap);
  pair->work += 10 + 2 * state->heap->length;

  Fingerprint print = {0};
  fingerprint_add(&print,
                  4 * state->phase + 2 * state->leaks.in_super + (state->leaks.in_sub != NULL));
  add_couples(&print, state->objects);
  add_couples(&print, state->kept);
  heap_fingerprint(state->heap, &print);
  return print;
}

bool pair_objects_are_as_claimed(const SubtypeClaim *claim, const Heap *heap, Couple objects) {
  for (size_t side = 0; side < SIDE_COUNT; side++)
    if (!class_extends(heap_cell(heap, objects.side[side])->record,
                       claim->interface->classes[side]))
      return false;
  return true;
}

// When Super runs alone its nodes are their own partners, so that they still have numbers.
static bool compute_pairing(Pair *pair, size_t object, Mismatch *mismatch) {
  Couple objects = pair_state_object(pair->state, object);
  const Correspondence *lines = pair->problem->claim->declared;
  if (pair->state->kept->len > 0 && pair->problem->holds_nodes) {
    g_autoptr(GArray) held = held_nodes_list(pair->state, objects);
    pair->work += 20 + pair->state->heap->length;
    return pairing_compute_from(pair->pairing, pair->state->heap, lines, held, mismatch);
  }
  if (pair->super_only) {
    objects.side[SIDE_SUB] = objects.side[SIDE_SUPER];
    lines = pair->mirror;
  }
  bool holds = pairing_compute(pair->pairing, pair->state->heap, lines, objects, mismatch);
  pair->work += 10 * pairing_count(pair->pairing);
  return holds;
}

const Pairing *pair_pairing(Pair *pair, size_t object) {
  compute_pairing(pair, object, NULL);
  return pair->pairing;
}

// A client in C may not even compare a pointer that is freed, so Sub may use its node again.
static bool is_given_up(const Pair *pair, Couple nodes) {
  return program_has_layouts(pair->problem->program) &&
         pairing_number(pair->pairing, nodes.side[SIDE_SUPER]) == NO_INDEX;
}

static bool kept_nodes_correspond(const Pair *pair, Step *step) {
  const GArray *kept = pair->state->kept;
  for (size_t i = 0; i < kept->len; i++) {
    Couple nodes = g_array_index(kept, Couple, i);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
      Value partner = pairing_partner(pair->pairing, nodes.side[side]);
      if (partner != 0 && partner != nodes.side[side_other(side)] && !is_given_up(pair, nodes)) {
        step->kept = nodes;
        return false;
      }
    }
  }
  return true;
}

// A relation that faults does not hold. One that overflows, or takes too long, says nothing.
static const Relation *first_broken_relation(Pair *pair, Couple objects) {
  const GArray *relations = pair->problem->claim->relations;
  for (size_t i = 0; i < relations->len; i++) {
    const Relation *relation = &g_array_index(relations, Relation, i);
    CallEnd ending = machine_call(pair->machine, pair->state->heap, relation->holds, 0,
                                  objects.side, PAIR_STEP_LIMIT);
    pair->work += pair->machine->steps;
    if (ending.status == STATUS_FAULTED || (ending.status == STATUS_RETURNED && !ending.value))
      return relation;
  }
  return NULL;
}

static Violation check_object(Pair *pair, size_t object, Step *step) {
  Couple objects = pair_state_object(pair->state, object);
  if (heap_cell(pair->state->heap, objects.side[SIDE_SUPER])->freed)
    return VIOLATION_NONE;
  if (!pair_objects_are_as_claimed(pair->problem->claim, pair->state->heap, objects))
    return VIOLATION_NONE;
  bool knows_super = pair->state->phase != PHASE_DETACHED;
  bool has_lines =
      knows_super && !pair->problem->guessed &&
      !(pair->problem->holds_nodes && pair->problem->claim->declared->fields->len == 0);
  if (has_lines && !compute_pairing(pair, object, &step->mismatch))
    return VIOLATION_FIELDS;
  if (has_lines && !kept_nodes_correspond(pair, step))
    return VIOLATION_KEPT_NODE;
  step->relation = knows_super ? first_broken_relation(pair, objects) : NULL;
  if (step->relation)
    return VIOLATION_RELATION;
  step->invariant = invariants_first_broken(pair->invariants, pair->state->heap, objects,
                                            has_lines ? pair->pairing : NULL, &pair->work);
  return step->invariant ? VIOLATION_INVARIANT : VIOLATION_NONE;
}

// The collector's copy is not used, so references stay as they are.
static void mark_from_objects(Pair *pair) {
  collector_begin(pair->collector, pair->state->heap);
  FOR_EACH_VALUE (const Couple, objects, pair->state->objects)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      collector_keep(pair->collector, objects->side[side]);
  pair->work += pair->state->heap->length;
}

void pair_hand_over(Pair *pair, Couple nodes) {
  if (nodes.side[SIDE_SUB] == 0)
    return;
  mark_from_objects(pair);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    leaks_forgive(pair->state->heap, pair->collector, nodes.side[side]);
}

static bool sub_has_leaked(Pair *pair) {
  PairState *state = pair->state;
  mark_from_objects(pair);
  leaks_note(&state->leaks, state->heap, pair->collector, pair->super_records);
  return state->leaks.in_sub != NULL;
}

Judgement pair_check_leaks(Pair *pair, Step *step) {
  if (!(pair->oracle & ORACLE_OUTPUT) || !pair->super_records || !sub_has_leaked(pair))
    return JUDGEMENT_AGREED;
  step->violation = VIOLATION_LEAK;
  step->oracle = ORACLE_OUTPUT;
  return JUDGEMENT_VIOLATED;
}

Judgement pair_check_state(Pair *pair, Step *step) {
  step->judgement = JUDGEMENT_AGREED;
  if (pair->super_only || !(pair->oracle & ORACLE_OUTPUT))
    return step->judgement;
  for (size_t object = 0; object < pair->state->objects->len; object++) {
    step->violation = check_object(pair, object, step);
    if (step->violation == VIOLATION_NONE && object == 0 && pair->super_records &&
        sub_has_leaked(pair))
      step->violation = VIOLATION_LEAK;
    if (step->violation != VIOLATION_NONE) {
      step->object = object;
      step->oracle = ORACLE_OUTPUT;
      step->judgement = JUDGEMENT_VIOLATED;
      break;
    }
  }
  return step->judgement;
}
