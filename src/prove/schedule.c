// Interleaves the two sides of one call.
//
// The sides share no state, so every interleaving has the same outcome, and the choice matters only
// to precision: the closer the sides stay, the fewer nodes are out of step at any time.
#include "prove/lowering.h"

// Each side's next instruction, and whose turn it is.
typedef struct ProductState {
  const Instruction *at[SIDE_COUNT];
  Side turn;
  const char *fault; // Sub has faulted at its instruction
  Point point;
} ProductState;

typedef struct Scheduler {
  Lowering *lowering;
  Routine *const *routines;
  Schedule schedule;
  const char *name;
  GHashTable *known; // ProductState
  GPtrArray *pending;
  FinishCall *finish;
  Point end;
  bool is_check; // a routine of the claim, and not of a class: no fault is excused
} Scheduler;

// Beyond this many positions a call is refused.
enum { MAX_POSITIONS = 30000 };

static guint position_hash(gconstpointer data) {
  const ProductState *position = data;
  return g_direct_hash(position->at[0]) * 31 + g_direct_hash(position->at[1]) * 2 + position->turn;
}

static gboolean position_equal(gconstpointer left, gconstpointer right) {
  const ProductState *a = left;
  const ProductState *b = right;
  return a->at[0] == b->at[0] && a->at[1] == b->at[1] && a->turn == b->turn && a->fault == b->fault;
}

static bool is_done(const ProductState *position, Side side) {
  const Instruction *at = position->at[side];
  return !at || instruction_ends(at) || (side == SIDE_SUB && position->fault);
}

static Point point_of(Scheduler *scheduler, ProductState position) {
  if (is_done(&position, position.turn))
    position.turn = is_done(&position, SIDE_SUPER) ? SIDE_SUB : SIDE_SUPER;
  const ProductState *known = g_hash_table_lookup(scheduler->known, &position);
  if (known)
    return known->point;

  // Such as remove.A3.b7: the capital letter has the turn.
  Script *script = scheduler->lowering->script;
  const char *name = scheduler->name;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (position.at[side])
      name = script_text(script, "%s.%c%zu", name, (side == position.turn ? "AB" : "ab")[side],
                         position.at[side]->index);
  const ProgramPoint place = {PLACE_BODY,
                              scheduler->lowering->scenario,
                              {position.at[0], position.at[1]},
                              position.turn,
                              false};
  ProductState *added = g_new(ProductState, 1);
  *added = position;
  added->point = script_point(script, place, name);
  g_hash_table_add(scheduler->known, added);
  g_ptr_array_add(scheduler->pending, added);
  return added->point;
}

// ---- Ends

// The client may try any value for a `?`, and a require of the constructor sorts them out.
static bool sub_may_refuse(const Operation *operation) {
  if (!operation->constructor)
    return operation_is_new(operation);
  const size_t count = operation->method[SIDE_SUB]->parameter_count;
  for (size_t i = 0; i < count; i++)
    if (operation->constructor->arguments[i])
      return false;
  return count > 0;
}

// A fault of Super ends the sequence, unless a new method may have led to it.
static bool excuses_faults(const Scheduler *scheduler, Side side) {
  const Lowering *lowering = scheduler->lowering;
  return side == SIDE_SUPER && !scheduler->is_check &&
         (!lowering->model->problem->interface->has_new_methods ||
          lowering->scenario->operation->constructor);
}

static const char *describe_fault(const Scheduler *scheduler, Side side, const char *text) {
  const Lowering *lowering = scheduler->lowering;
  if (scheduler->is_check)
    return text;
  return script_text(lowering->script, "in %s, %s",
                     lowering->model->problem->interface->classes[side]->name, text);
}

// A Point after the position's, at which a report blames this side's instruction.
static Point blame(const Scheduler *scheduler, const ProductState *position, Side side) {
  Script *script = scheduler->lowering->script;
  const char *name = script_name(script, position->point);
  ProgramPoint place = script_place(script, name);
  place.turn = side;
  const Point point = script_point(script, place, script_text(script, "%s.stop", name));
  script_link(script, position->point, point);
  return point;
}

static void raise_fault(const Scheduler *scheduler, const ProductState *position, Side side,
                        const char *text) {
  script_alarm(scheduler->lowering->script, blame(scheduler, position, side),
               describe_fault(scheduler, side, text));
}

// Returns whether the call goes no further, because a side has stopped short.
static bool stops_short(const Scheduler *scheduler, const ProductState *position) {
  const Instruction *super = position->at[SIDE_SUPER];
  const Instruction *sub = position->at[SIDE_SUB];
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (position->at[side] && position->at[side]->kind == INSTRUCTION_UNMODELLED) {
      script_unmodelled(scheduler->lowering->script, blame(scheduler, position, side),
                        position->at[side]->text);
      return true;
    }
  if (super && (super->kind == INSTRUCTION_FAULT || super->kind == INSTRUCTION_UNMET)) {
    if (scheduler->is_check ||
        (super->kind == INSTRUCTION_FAULT && !excuses_faults(scheduler, SIDE_SUPER)))
      raise_fault(scheduler, position, SIDE_SUPER, super->text);
    return true;
  }
  if (!sub ||
      !(position->fault || sub->kind == INSTRUCTION_FAULT || sub->kind == INSTRUCTION_UNMET))
    return false;
  if (sub->kind == INSTRUCTION_UNMET && !scheduler->is_check &&
      sub_may_refuse(scheduler->lowering->scenario->operation))
    return true;
  // If Super can still fail a require, Sub's fault may not count: Super runs on alone.
  if (super && super->may_give_up)
    return false;
  raise_fault(scheduler, position, SIDE_SUB, position->fault ? position->fault : sub->text);
  return true;
}

// ---- Steps

static bool pauses_at(SwitchPoint pace, const Instruction *instruction) {
  return instruction->loop &&
         (pace == PACE_LOOP || (pace == PACE_OUTER_LOOP && instruction->loop->outermost));
}

static Point forget_dead(Lowering *lowering, Point from, const Instruction *done,
                         const Instruction *next) {
  g_autoptr(GPtrArray) dead = g_ptr_array_new();
  FOR_EACH (Slot, slot, done->live) {
    // The target may have taken over the predicate of an operand.
    const bool reused = done->target && g_str_equal(done->target->predicate, slot->predicate);
    if (!reused && !instruction_is_live(next, slot))
      g_ptr_array_add(dead, slot);
  }
  if (done->target && !instruction_is_live(next, done->target))
    g_ptr_array_add(dead, done->target);
  return dead->len ? lowering->encoding->forget(lowering, from, dead) : from;
}

static void advance(Scheduler *scheduler, ProductState position, Point from,
                    const Instruction *next) {
  if (from == NO_POINT)
    return;
  Lowering *lowering = scheduler->lowering;
  const Side side = position.turn;
  const Instruction *done = position.at[side];
  from = forget_dead(lowering, from, done, next);
  if (next->loop) {
    const bool in_step = side != scheduler->schedule.first || is_done(&position, side_other(side));
    from = lowering->encoding->arrive(lowering, from, next, side, next->loop->contains[done->index],
                                      in_step);
  }
  position.at[side] = next;
  const SwitchPoint pace = scheduler->schedule.pace;
  if (pauses_at(pace, next) || (pace == PACE_COMPARISON && instruction_compares_data(done)))
    position.turn = side_other(side);
  script_link(lowering->script, from, point_of(scheduler, position));
}

static void step(Scheduler *scheduler, const ProductState *position) {
  Lowering *lowering = scheduler->lowering;
  const Side side = position->turn;
  const Instruction *instruction = position->at[side];
  if (instruction->kind == INSTRUCTION_GUARD) {
    const Encoding *encoding = lowering->encoding;
    const Point checked =
        encoding->guard ? encoding->guard(lowering, position->point, instruction) : NO_POINT;
    if (checked == NO_POINT)
      script_unmodelled(lowering->script, position->point, "this recursion");
    advance(scheduler, *position, checked, instruction->next);
    return;
  }
  // A fault in the bookkeeping of a recursion is none of the program's, and excuses nothing.
  const bool bookkeeping = instruction->column && !instruction->column->field;
  const Successors after =
      lowering->encoding->execute(lowering, position->point, scheduler->routines[side], instruction,
                                  bookkeeping || !excuses_faults(scheduler, side));
  if (after.fault != NO_POINT && bookkeeping) {
    script_unmodelled(lowering->script, after.fault, "a recursion through a null or freed node");
  } else if (after.fault != NO_POINT && side == SIDE_SUB && position->at[SIDE_SUPER] &&
             position->at[SIDE_SUPER]->may_give_up) {
    ProductState faulted = *position;
    faulted.fault = after.fault_text;
    script_link(lowering->script, after.fault, point_of(scheduler, faulted));
  } else if (after.fault != NO_POINT && !excuses_faults(scheduler, side)) {
    script_alarm(lowering->script, after.fault, describe_fault(scheduler, side, after.fault_text));
  }
  advance(scheduler, *position, after.otherwise, instruction->otherwise);
  advance(scheduler, *position, after.next, instruction->next);
}

static void run(Scheduler *scheduler, Point from) {
  scheduler->known = g_hash_table_new_full(position_hash, position_equal, g_free, NULL);
  scheduler->pending = g_ptr_array_new();
  ProductState start = {.turn = scheduler->schedule.first};
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (scheduler->routines[side])
      start.at[side] = scheduler->routines[side]->instructions->pdata[0];
  // A side that starts at the head of a loop has had its first turn.
  const SwitchPoint pace = scheduler->schedule.pace;
  if (start.at[0] && start.at[1] && pauses_at(pace, start.at[start.turn]) &&
      !pauses_at(pace, start.at[side_other(start.turn)]))
    start.turn = side_other(start.turn);
  script_link(scheduler->lowering->script, from, point_of(scheduler, start));

  while (scheduler->pending->len) {
    const ProductState *position =
        g_ptr_array_steal_index(scheduler->pending, scheduler->pending->len - 1);
    if (g_hash_table_size(scheduler->known) > MAX_POSITIONS)
      script_unmodelled(scheduler->lowering->script, position->point,
                        "a pair of methods this long");
    else if (stops_short(scheduler, position))
      continue;
    else if (is_done(position, position->turn))
      scheduler->finish(scheduler->lowering, position->point, position->at, scheduler->end);
    else
      step(scheduler, position);
  }
  g_hash_table_unref(scheduler->known);
  g_ptr_array_unref(scheduler->pending);
}

void schedule_call(Lowering *lowering, Point from, Routine *const routines[SIDE_COUNT],
                   FinishCall *finish, Point end) {
  Scheduler scheduler = {.lowering = lowering,
                         .routines = routines,
                         .schedule = plan_schedule(lowering->plan, lowering->scenario),
                         .name = lowering->scenario->label,
                         .finish = finish,
                         .end = end};
  run(&scheduler, from);
}

static void finish_alone(Lowering *lowering, Point from, const Instruction *const at[SIDE_COUNT],
                         Point end) {
  if ((at[SIDE_SUPER] ? at[SIDE_SUPER] : at[SIDE_SUB])->kind == INSTRUCTION_RETURN)
    script_link(lowering->script, from, end);
  else
    script_alarm(lowering->script, from, "a %relation may throw");
}

Point schedule_alone(Lowering *lowering, Point from, Routine *routine) {
  Routine *routines[SIDE_COUNT] = {NULL, NULL};
  routines[routine->side] = routine;
  Scheduler scheduler = {.lowering = lowering,
                         .routines = routines,
                         .schedule = {.pace = PACE_CALL, .first = routine->side},
                         .name = script_name(lowering->script, from),
                         .finish = finish_alone,
                         .end = script_meeting(lowering->script, from),
                         .is_check = true};
  run(&scheduler, from);
  return scheduler.end;
}
