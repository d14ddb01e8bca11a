// Interleaves the two sides of one call.
//
// The sides share no state, so every interleaving has the same outcome, and the choice matters only
// to precision: the closer the sides stay, the fewer nodes are out of step at any time.
#include "prove/events.h"
#include "prove/ranks.h"

// Each side's next statement, and whose turn it is.
typedef struct ProductState {
  const Statement *at[SIDE_COUNT];
  size_t matched[SIDE_COUNT]; // see events.h
  Side turn;
  Alarm fault; // Sub has faulted at its statement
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
  bool keeps_places; // see keeps_pointers
  bool is_check;     // a routine of the claim, and not of a class: no fault is excused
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
  return a->at[0] == b->at[0] && a->at[1] == b->at[1] && a->turn == b->turn &&
         a->matched[0] == b->matched[0] && a->matched[1] == b->matched[1] &&
         a->fault.text == b->fault.text;
}

static bool is_done(const ProductState *position, Side side) {
  const Statement *at = position->at[side];
  return !at || statement_ends(at) || (side == SIDE_SUB && position->fault.text);
}

// Whether the side stands at an event that the other has yet to match. There is nothing to match
// if it runs alone, or if Sub has faulted.
static bool awaits_event(const ProductState *position, Side side) {
  const Statement *other = position->at[side_other(side)];
  return event_is_pending(position->at[side], position->matched[side]) && other &&
         !position->fault.text && other->kind != STATEMENT_FAULT &&
         other->kind != STATEMENT_FAIL_REQUIRE;
}

// A fault or an endless run of Super ends the sequence, unless a new method may have led to it.
static bool excuses_faults(const Scheduler *scheduler, Side side) {
  const Lowering *lowering = scheduler->lowering;
  return side == SIDE_SUPER && !scheduler->is_check &&
         problem_excuses_faults(lowering->model->problem, lowering->call_case->operation);
}

// Then its calls need not end, and each require is the driver's: no client makes that call.
static bool is_alone(const Scheduler *scheduler) {
  return scheduler->lowering->model->problem->interface->is_alone;
}

// Super may hang, unless that is only because its ints have lost their width.
static bool must_end(const Scheduler *scheduler, const ProductState *position, Side side) {
  return !excuses_faults(scheduler, side) ||
         (position->at[side] &&
          routine_facts(scheduler->routines[side], position->at[side])->must_end);
}

static Point point_of(Scheduler *scheduler, ProductState position) {
  if (is_done(&position, position.turn))
    position.turn = is_done(&position, SIDE_SUPER) ? SIDE_SUB : SIDE_SUPER;
  const Side other = side_other(position.turn);
  if (awaits_event(&position, position.turn) && !awaits_event(&position, other) &&
      !is_done(&position, other))
    position.turn = other;
  const ProductState *known = g_hash_table_lookup(scheduler->known, &position);
  if (known)
    return known->point;

  // Such as remove.A3.b7: the capital letter has the turn.
  Script *script = scheduler->lowering->script;
  const char *name = scheduler->name;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (position.at[side])
      name = script_text(script, "%s.%c%zu", name, (side == position.turn ? "AB" : "ab")[side],
                         routine_index(scheduler->routines[side], position.at[side]));
  const ProgramPoint place = {POINT_BODY,
                              scheduler->lowering->call_case,
                              {scheduler->routines[0], scheduler->routines[1]},
                              {position.at[0], position.at[1]},
                              position.turn,
                              false,
                              must_end(scheduler, &position, position.turn) &&
                                  !is_alone(scheduler)};
  ProductState *added = g_new(ProductState, 1);
  *added = position;
  // The proof of termination looks for the heads of loops, so none may be skipped.
  added->point =
      (program_point_heads_loop(&place) ? script_landmark : script_point)(script, place, name);
  g_hash_table_add(scheduler->known, added);
  g_ptr_array_add(scheduler->pending, added);
  return added->point;
}

// ---- Ends

// A require may sort out the values for a `?` only if it leaves some, whatever Super's arguments.
// Where Sub's arguments do not depend on those, one run shows that (decide/decide.c demands it).
static bool sub_may_refuse(const Operation *operation, const Statement *require) {
  if (require->is_guarded)
    return true;
  for (size_t i = 0; operation->constructor && i < operation->method[SIDE_SUB]->parameter_count;
       i++)
    if (operation->constructor->arguments[i])
      return false;
  return operation_may_refuse(operation, SIDE_SUB, !require->is_in_entry);
}

// Of a STATEMENT_FAULT or a STATEMENT_FAIL_REQUIRE.
static const char *fault_text(const Scheduler *scheduler, const Statement *at) {
  if (at->kind == STATEMENT_FAIL_REQUIRE)
    return "a require may fail";
  if (at->text)
    return at->text;
  switch (at->fault) {
  case FAULT_NULL:
    return "a null object may be used";
  case FAULT_ASSERT:
    return "an assertion may fail";
  case FAULT_DIVISION:
    return "a divisor may be zero";
  case FAULT_NO_RESULT:
    return "a method may end without a value";
  default:
    return script_text(scheduler->lowering->script, "there may be a fault (%s)",
                       fault_describe(at->fault));
  }
}

static Alarm fault_alarm(const Scheduler *scheduler, const Statement *at) {
  return (Alarm){scheduler->is_check ? ALARM_INVARIANT : ALARM_FAULT, fault_text(scheduler, at)};
}

static bool super_may_give_up(const Scheduler *scheduler, const ProductState *position) {
  const Statement *super = position->at[SIDE_SUPER];
  return super && routine_facts(scheduler->routines[SIDE_SUPER], super)->may_give_up;
}

// Says in which class the fault lies.
static Alarm attribute(const Scheduler *scheduler, Side side, Alarm alarm) {
  const Lowering *lowering = scheduler->lowering;
  if (!scheduler->is_check)
    alarm.text = script_text(lowering->script, "in %s, %s",
                             lowering->model->problem->interface->classes[side]->name, alarm.text);
  return alarm;
}

// A Point after the position's, at which a report blames this side's statement.
static Point blame(const Scheduler *scheduler, const ProductState *position, Side side) {
  Script *script = scheduler->lowering->script;
  const char *name = script_name(script, position->point);
  ProgramPoint place = script_place(script, position->point);
  place.turn = side;
  const Point point = script_point(script, place, script_text(script, "%s.stop", name));
  script_link(script, position->point, point);
  return point;
}

static void raise_fault(const Scheduler *scheduler, const ProductState *position, Side side,
                        Alarm alarm) {
  script_alarm(scheduler->lowering->script, blame(scheduler, position, side),
               attribute(scheduler, side, alarm));
}

// Returns whether the call goes no further, because a side has stopped short.
static bool stops_short(const Scheduler *scheduler, const ProductState *position) {
  const Statement *super = position->at[SIDE_SUPER];
  const Statement *sub = position->at[SIDE_SUB];
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (position->at[side] && position->at[side]->kind == STATEMENT_UNSUPPORTED) {
      script_unmodelled(scheduler->lowering->script, blame(scheduler, position, side),
                        position->at[side]->text);
      return true;
    }
  if (super && (super->kind == STATEMENT_FAULT || super->kind == STATEMENT_FAIL_REQUIRE)) {
    if (scheduler->is_check ||
        (super->kind == STATEMENT_FAULT && !excuses_faults(scheduler, SIDE_SUPER)))
      raise_fault(scheduler, position, SIDE_SUPER, fault_alarm(scheduler, super));
    return true;
  }
  if (!sub || !(position->fault.text || sub->kind == STATEMENT_FAULT ||
                sub->kind == STATEMENT_FAIL_REQUIRE))
    return false;
  if (sub->kind == STATEMENT_FAIL_REQUIRE && !scheduler->is_check &&
      (is_alone(scheduler) || sub_may_refuse(scheduler->lowering->call_case->operation, sub)))
    return true;
  // If Super can still fail a require, Sub's fault may not count: Super runs on alone.
  if (super_may_give_up(scheduler, position))
    return false;
  raise_fault(scheduler, position, SIDE_SUB,
              position->fault.text ? position->fault : fault_alarm(scheduler, sub));
  return true;
}

// ---- Steps

// Whether the turn passes on when this side has come to its statement.
static bool pauses(const Scheduler *scheduler, const ProductState *position, Side side) {
  const Loop *loop = routine_facts(scheduler->routines[side], position->at[side])->loop;
  const SwitchPoint switches = scheduler->schedule.switches;
  return loop &&
         (switches == SWITCH_AT_LOOP || (switches == SWITCH_AT_OUTER_LOOP && loop->outermost));
}

// Whether it passes on after this statement.
static bool ends_turn(const Scheduler *scheduler, const Routine *routine, const Statement *done) {
  const SwitchPoint switches = scheduler->schedule.switches;
  return (switches == SWITCH_AT_COMPARISON && statement_compares_data(routine, done)) ||
         (switches == SWITCH_AT_ALLOCATION && statement_manages_node(routine, done));
}

// If Super has the next turn and need not end, a round of Sub is paid for by a round of Super.
static bool needs_rank(const Scheduler *scheduler, const ProductState *position, Side side) {
  return position->turn == side || is_done(position, SIDE_SUPER) ||
         awaits_event(position, SIDE_SUPER) || must_end(scheduler, position, SIDE_SUPER);
}

static bool heads_counting_loop(const Routine *routine, const Statement *at) {
  return routine_facts(routine, at)->loop && routine_facts(routine, at)->loop->counts;
}

// If both sides have loops and one of these counts, a side that is past its last keeps its dead
// pointers while the other runs. Otherwise the nodes before and after its place would merge, and no
// size would say where that was.
static bool keeps_pointers(const Scheduler *scheduler, const ProductState *position,
                           const Statement *next) {
  return scheduler->keeps_places && !is_done(position, side_other(position->turn)) &&
         !routine_facts(scheduler->routines[position->turn], next)->loop_ahead;
}

static Point forget_kept_pointers(const Scheduler *scheduler, const ProductState *position) {
  g_autoptr(GPtrArray) dead = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (Side side = SIDE_SUPER; scheduler->keeps_places && side <= SIDE_SUB; side++)
    FOR_EACH (ProgramVariable, x, scheduler->routines[side]->variables)
      if (x->kind == VARIABLE_LOCAL && x->sort == SORT_NODE && x->predicate &&
          !routine_uses_predicate(scheduler->routines[side], position->at[side], x->predicate) &&
          g_hash_table_add(seen, (gpointer)x->predicate))
        g_ptr_array_add(dead, x);
  Lowering *lowering = scheduler->lowering;
  return dead->len ? lowering->encoding->forget(lowering, position->point, dead) : position->point;
}

static Point forget_dead(Lowering *lowering, Point from, const Routine *routine,
                         const Statement *done, const Statement *next, bool keeps_pointers) {
  g_autoptr(GPtrArray) dead = g_ptr_array_new();
  ProgramVariable *target = routine_variable(routine, done->target);
  FOR_EACH (ProgramVariable, variable, routine_facts(routine, done)->live) {
    // The target may have taken over the predicate of an operand.
    const bool reused = target && g_str_equal(target->predicate, variable->predicate);
    if (!reused && !routine_is_live(routine, next, variable) &&
        !(keeps_pointers && variable->sort == SORT_NODE))
      g_ptr_array_add(dead, variable);
  }
  if (target && !routine_is_live(routine, next, target))
    g_ptr_array_add(dead, target);
  return dead->len ? lowering->encoding->forget(lowering, from, dead) : from;
}

static void advance(Scheduler *scheduler, ProductState position, Point from, size_t successor) {
  if (from == NO_POINT)
    return;
  Lowering *lowering = scheduler->lowering;
  const Side side = position.turn;
  const Routine *routine = scheduler->routines[side];
  const Statement *done = position.at[side], *next = routine_statement(routine, successor);
  from =
      forget_dead(lowering, from, routine, done, next, keeps_pointers(scheduler, &position, next));
  const Loop *loop = routine_facts(routine, next)->loop;
  if (loop) {
    const bool in_step = side != scheduler->schedule.first || is_done(&position, side_other(side));
    const Arrival arrival = {routine, loop, in_step};
    from = lowering->encoding->arrive(lowering, from, &arrival);
  }
  position.at[side] = next;
  position.matched[side] = 0;
  if (pauses(scheduler, &position, side) || ends_turn(scheduler, routine, done))
    position.turn = side_other(side);
  from = ranks_follow(lowering, from, routine, done, next, needs_rank(scheduler, &position, side));
  script_link(lowering->script, from, point_of(scheduler, position));
}

// The other side has an event pending too, or else it has ended. Matching moves neither side, but
// uses up a text, so it closes no cycle that lacks a step of each.
static void match_events(Scheduler *scheduler, const ProductState *position) {
  Lowering *lowering = scheduler->lowering;
  ProductState after = *position;
  Point from = awaits_event(position, side_other(position->turn))
                   ? events_match(lowering, position->point, scheduler->routines, position->at,
                                  after.matched)
                   : NO_POINT;
  if (from == NO_POINT) {
    from = position->point;
    after.fault = OUTPUT_ALARM;
  }
  script_link(lowering->script, from, point_of(scheduler, after));
}

static void step(Scheduler *scheduler, const ProductState *position) {
  Lowering *lowering = scheduler->lowering;
  const Encoding *encoding = lowering->encoding;
  const Side side = position->turn;
  const Routine *routine = scheduler->routines[side];
  const Statement *statement = position->at[side];
  if (statement->kind == STATEMENT_OUTPUT) {
    if (awaits_event(position, side))
      match_events(scheduler, position);
    else
      advance(scheduler, *position, position->point, statement->next);
    return;
  }
  if (statement->kind == STATEMENT_CHECK_PATH) {
    const Point checked = encoding->check_path
                              ? encoding->check_path(lowering, position->point, routine, statement)
                              : NO_POINT;
    if (checked == NO_POINT)
      script_unmodelled(lowering->script, position->point, "this recursion");
    advance(scheduler, *position, checked, statement->next);
    return;
  }
  // A fault at a ghost field is none of the program's, and excuses nothing.
  const bool is_ghost = statement->field && statement->field->is_ghost;
  const Successors after = encoding->execute(lowering, position->point, routine, statement,
                                             is_ghost || !excuses_faults(scheduler, side));
  if (after.fault != NO_POINT && is_ghost) {
    script_unmodelled(lowering->script, after.fault, "a recursion through a null or freed node");
  } else if (after.fault != NO_POINT && side == SIDE_SUB &&
             super_may_give_up(scheduler, position)) {
    ProductState faulted = *position;
    faulted.fault = after.alarm;
    script_link(lowering->script, after.fault, point_of(scheduler, faulted));
  } else if (after.fault != NO_POINT && !excuses_faults(scheduler, side)) {
    script_alarm(lowering->script, after.fault, attribute(scheduler, side, after.alarm));
  }
  advance(scheduler, *position, after.otherwise, statement->otherwise);
  advance(scheduler, *position, after.next, statement->next);
}

static void run(Scheduler *scheduler, Point from) {
  scheduler->known = g_hash_table_new_full(position_hash, position_equal, g_free, NULL);
  scheduler->pending = g_ptr_array_new();
  ProductState start = {.turn = scheduler->schedule.first};
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (scheduler->routines[side])
      start.at[side] = scheduler->routines[side]->function->statements;
  // A side that starts at the head of a loop has had its first turn.
  if (start.at[0] && start.at[1] && pauses(scheduler, &start, start.turn) &&
      !pauses(scheduler, &start, side_other(start.turn)))
    start.turn = side_other(start.turn);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (start.at[side])
      from = ranks_follow(scheduler->lowering, from, scheduler->routines[side], NULL,
                          start.at[side], needs_rank(scheduler, &start, side));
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
      scheduler->finish(scheduler->lowering, forget_kept_pointers(scheduler, position),
                        position->at, scheduler->end);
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
                         .schedule = plan_schedule(lowering->plan, lowering->call_case),
                         .name = lowering->call_case->label,
                         .finish = finish,
                         .end = end,
                         .keeps_places = routine_has(routines[SIDE_SUPER], statement_heads_loop) &&
                                         routine_has(routines[SIDE_SUB], statement_heads_loop) &&
                                         call_case_has(lowering->call_case, heads_counting_loop)};
  run(&scheduler, from);
}

static void finish_alone(Lowering *lowering, Point from, const Statement *const at[SIDE_COUNT],
                         Point end) {
  if ((at[SIDE_SUPER] ? at[SIDE_SUPER] : at[SIDE_SUB])->kind == STATEMENT_RETURN)
    script_link(lowering->script, from, end);
  else
    script_alarm(lowering->script, from, (Alarm){ALARM_INVARIANT, "a %relation may throw"});
}

Point schedule_alone(Lowering *lowering, Point from, Routine *routine) {
  Routine *routines[SIDE_COUNT] = {NULL, NULL};
  routines[routine->side] = routine;
  Scheduler scheduler = {.lowering = lowering,
                         .routines = routines,
                         .schedule = {.switches = SWITCH_AT_CALL, .first = routine->side},
                         .name = script_name(lowering->script, from),
                         .finish = finish_alone,
                         .end = script_meeting(lowering->script, from),
                         .is_check = true};
  run(&scheduler, from);
  return scheduler.end;
}
