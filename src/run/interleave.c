// Explores the interleavings of a test, with sequentially consistent memory.
//
// Two things keep the number of states small. States are hashed in canonical form, without their
// dead locals. And a turn is as long as Lipton's reduction allows ("Reduction: a method of proving
// properties of parallel programs", CACM 1975): taking a lock can always be delayed past another
// thread's step, releasing one can always be brought forward, and a local statement can be moved
// either way. So "take a lock, touch one field, release locks" may run as one. A turn ends before
// a second lock, since a thread that holds one and waits for another is part of a deadlock.
#include "run/interleave.h"

#include "ir/liveness.h"

enum { LONGEST_TURN = 1000, STATE_COST = 150 };

struct Interleaver {
  uint64_t work;
  Budget *budget;
  GHashTable *liveness; // Function -> Liveness
};

Interleaver *interleaver_new(uint64_t work, Budget *budget) {
  Interleaver *interleaver = g_new(Interleaver, 1);
  *interleaver = (Interleaver){
      work, budget, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)liveness_free)};
  return interleaver;
}

void interleaver_free(Interleaver *interleaver) {
  if (!interleaver)
    return;
  g_hash_table_unref(interleaver->liveness);
  g_free(interleaver);
}

// A state, and the turn by which it was first reached.
typedef struct VisitedWorld {
  World *world; // NULL once every thread has had its turn from here
  size_t pending;
  size_t parent;
  Turn turn;
  bool can_end;
} VisitedWorld;

typedef struct ScheduleEdge {
  size_t from;
  size_t to;
} ScheduleEdge;

// A turn that is still to be taken.
typedef struct PendingSchedule {
  size_t visit;
  size_t thread;
} PendingSchedule;

typedef struct Exploration {
  Interleaver *interleaver;
  const TestSide *test;
  Granularity granularity;
  Behaviour *behaviour;
  GArray *visits; // VisitedWorld
  GArray *edges;  // ScheduleEdge
  GArray *tasks;  // PendingSchedule: a stack of those with the fewest preemptions
  GArray *later;  // PendingSchedule: those with one more
  FingerprintSet *seen;
  World *world; // the one that runs
  uint64_t deadline;
} Exploration;

static VisitedWorld *visit_at(const Exploration *exploration, size_t index) {
  return &g_array_index(exploration->visits, VisitedWorld, index);
}

// Turns

static bool touches_field(const Statement *statement) {
  return statement->kind == STATEMENT_LOAD || statement->kind == STATEMENT_STORE ||
         statement->kind == STATEMENT_FREE;
}

// How far a turn has come in the pattern: lock, field, unlocks.
typedef enum ThreadProgress { PROGRESS_NONE, PROGRESS_LOCKED, PROGRESS_COMMITTED } ThreadProgress;

static bool may_run(Granularity granularity, const Statement *next, ThreadProgress *progress) {
  bool is_lock = next->kind == STATEMENT_LOCK;
  bool is_unlock = next->kind == STATEMENT_UNLOCK;
  if (granularity == GRANULARITY_CALLS || !(is_lock || is_unlock || touches_field(next)))
    return true;
  bool fits = *progress == PROGRESS_NONE;
  if (granularity == GRANULARITY_REDUCED)
    fits |= is_unlock || (!is_lock && *progress == PROGRESS_LOCKED);
  *progress = is_lock ? PROGRESS_LOCKED : PROGRESS_COMMITTED;
  return fits;
}

// Returns STATUS_RUNNING unless the thread has failed.
static Status take_turn(const Exploration *exploration, Turn *turn) {
  const TestSide *test = exploration->test;
  World *world = exploration->world;
  ThreadProgress progress = PROGRESS_NONE;
  while (!world_thread_is_done(test, world, turn->thread)) {
    if (!world_prepare(test, world, turn->thread))
      return STATUS_REQUIRE;
    if (world_is_blocked(world, turn->thread) ||
        !may_run(exploration->granularity, machine_next(world->machines[turn->thread]), &progress))
      break;
    turn->statements++;
    Status status = world_step(test, world, turn->thread);
    bool ends_call = status == STATUS_RETURNED || status == STATUS_THREW;
    if (!ends_call && status != STATUS_RUNNING)
      return status;
    if (exploration->granularity == GRANULARITY_CALLS) {
      if (ends_call || turn->statements == PAIR_STEP_LIMIT / 10)
        return ends_call ? STATUS_RUNNING : STATUS_LIMIT;
    } else if (turn->statements == LONGEST_TURN) {
      break;
    }
  }
  return STATUS_RUNNING;
}

static void forget_dead_locals(const Interleaver *interleaver, Machine *machine) {
  for (size_t f = 0; f < machine->depth; f++) {
    const StackFrame *frame = &machine->frames[f];
    Liveness *liveness = g_hash_table_lookup(interleaver->liveness, frame->method);
    if (!liveness) {
      liveness = liveness_new(frame->method);
      g_hash_table_insert(interleaver->liveness, (gpointer)frame->method, liveness);
    }
    for (size_t local = 0; local < frame->method->local_count; local++)
      if (!liveness_is_live(liveness, frame->statement, local))
        machine_locals(machine, f)[local] = 0;
  }
}

// States

static GArray *trace_schedule(const Exploration *exploration, size_t index) {
  GArray *schedule = g_array_new(FALSE, FALSE, sizeof(Turn));
  for (; index > 0; index = visit_at(exploration, index)->parent)
    g_array_prepend_val(schedule, visit_at(exploration, index)->turn);
  return schedule;
}

static void note_failure(const Exploration *exploration, Failure failure, size_t index,
                         const Turn *last) {
  Behaviour *behaviour = exploration->behaviour;
  visit_at(exploration, index)->can_end = true;
  behaviour->failures |= 1U << failure;
  if (behaviour->failure != FAILURE_NONE)
    return;
  behaviour->failure = failure;
  behaviour->failing_schedule = trace_schedule(exploration, index);
  if (last)
    g_array_append_vals(behaviour->failing_schedule, last, 1);
}

static void note_final_state(const Exploration *exploration, size_t index, Fingerprint state,
                             Fingerprint observed) {
  GArray *final_states = exploration->behaviour->final_states;
  visit_at(exploration, index)->can_end = true;
  for (size_t i = 0; exploration->granularity == GRANULARITY_PLAIN && i < final_states->len; i++)
    if (fingerprint_equal(g_array_index(final_states, FinalState, i).state, state) &&
        fingerprint_equal(g_array_index(final_states, FinalState, i).observed, observed))
      return;
  FinalState final_state = {world_copy(exploration->world), state, observed,
                            trace_schedule(exploration, index)};
  g_array_append_val(final_states, final_state);
}

// Switching away from a thread that could go on is a preemption, and is put off. Returns whether
// some thread is not done.
static bool plan_turns(const Exploration *exploration, size_t index) {
  const TestSide *test = exploration->test;
  const World *world = exploration->world;
  VisitedWorld *visit = visit_at(exploration, index);
  size_t last = visit->turn.thread;
  bool goes_on =
      index > 0 && !world_thread_is_done(test, world, last) && !world_is_blocked(world, last);
  bool is_open = false;
  for (size_t thread = test->scenario->thread_count; thread-- > 0;) {
    if (world_thread_is_done(test, world, thread))
      continue;
    is_open = true;
    if (world_is_blocked(world, thread))
      continue;
    PendingSchedule task = {index, thread};
    g_array_append_val(goes_on && thread != last ? exploration->later : exploration->tasks, task);
    visit->pending++;
  }
  return is_open;
}

// Returns the number of the running world's state.
static size_t arrive(const Exploration *exploration, size_t parent, Turn turn) {
  Fingerprint state = world_canonicalize(exploration->test, exploration->world);
  Fingerprint observed = world_observed(exploration->test, exploration->world);
  Fingerprint whole = state;
  fingerprint_add(&whole, observed.low);
  fingerprint_add(&whole, observed.high);
  size_t index = exploration->visits->len;
  if (exploration->granularity != GRANULARITY_PLAIN &&
      !fingerprint_set_add(exploration->seen, whole, &index))
    return index;
  VisitedWorld visit = {.parent = parent, .turn = turn};
  g_array_append_val(exploration->visits, visit);
  exploration->test->pair->work += STATE_COST;
  if (!plan_turns(exploration, index))
    note_final_state(exploration, index, state, observed);
  else if (visit_at(exploration, index)->pending == 0)
    note_failure(exploration, FAILURE_DEADLOCK, index, NULL);
  else
    visit_at(exploration, index)->world = world_copy(exploration->world);
  return index;
}

static void run_task(const Exploration *exploration, PendingSchedule task) {
  VisitedWorld *visit = visit_at(exploration, task.visit);
  world_assign(exploration->world, visit->world);
  if (--visit->pending == 0)
    g_clear_pointer(&visit->world, world_free);
  Turn turn = {task.thread, 0};
  Status status = take_turn(exploration, &turn);
  if (status == STATUS_FAULTED || status == STATUS_REQUIRE) {
    note_failure(exploration, status == STATUS_FAULTED ? FAILURE_FAULT : FAILURE_REQUIRE,
                 task.visit, &turn);
  } else if (status != STATUS_RUNNING) {
    exploration->behaviour->is_complete = false;
  } else {
    if (exploration->granularity == GRANULARITY_REDUCED)
      forget_dead_locals(exploration->interleaver, exploration->world->machines[task.thread]);
    ScheduleEdge edge = {task.visit, arrive(exploration, task.visit, turn)};
    g_array_append_val(exploration->edges, edge);
  }
}

// A thread that spins until another one acts is fine. A state from which no schedule ends is not.
static void look_for_livelock(const Exploration *exploration) {
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = exploration->edges->len; i-- > 0;) {
      ScheduleEdge edge = g_array_index(exploration->edges, ScheduleEdge, i);
      if (visit_at(exploration, edge.to)->can_end && !visit_at(exploration, edge.from)->can_end)
        changed = visit_at(exploration, edge.from)->can_end = true;
    }
  }
  // The first turn that leads back among the doomed states closes a loop, which is worth showing.
  for (size_t i = 0; i < exploration->edges->len; i++) {
    ScheduleEdge edge = g_array_index(exploration->edges, ScheduleEdge, i);
    if (edge.to <= edge.from && !visit_at(exploration, edge.from)->can_end) {
      note_failure(exploration, FAILURE_ENDLESS, edge.from, NULL);
      return;
    }
  }
}

static bool is_over(const Exploration *exploration, bool stops_at_failure) {
  const Interleaver *interleaver = exploration->interleaver;
  Behaviour *behaviour = exploration->behaviour;
  if (exploration->test->pair->work >= exploration->deadline ||
      budget_check(interleaver->budget) != EXHAUSTED_NOTHING)
    behaviour->is_complete = false;
  return !behaviour->is_complete || (stops_at_failure && behaviour->failure != FAILURE_NONE);
}

static void clear_visit(gpointer visit) {
  world_free(((VisitedWorld *)visit)->world);
}

static void clear_final_state(gpointer element) {
  FinalState *final_state = element;
  world_free(final_state->world);
  g_array_unref(final_state->schedule);
}

Behaviour *interleave(Interleaver *interleaver, const TestSide *test, const PairState *start,
                      Granularity granularity, bool stops_at_failure) {
  Behaviour *behaviour = g_new(Behaviour, 1);
  *behaviour = (Behaviour){g_array_new(FALSE, FALSE, sizeof(FinalState)), .is_complete = true};
  g_array_set_clear_func(behaviour->final_states, clear_final_state);
  g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(VisitedWorld));
  g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(ScheduleEdge));
  g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(PendingSchedule));
  g_autoptr(GArray) later = g_array_new(FALSE, FALSE, sizeof(PendingSchedule));
  g_autoptr(FingerprintSet) seen = fingerprint_set_new();
  g_autoptr(World) world = world_new(test, start);
  g_array_set_clear_func(visits, clear_visit);
  Exploration exploration = {interleaver,
                             test,
                             granularity,
                             behaviour,
                             visits,
                             edges,
                             tasks,
                             later,
                             seen,
                             world,
                             test->pair->work + interleaver->work};
  arrive(&exploration, 0, (Turn){0});
  while (tasks->len > 0 && !is_over(&exploration, stops_at_failure)) {
    PendingSchedule task = g_array_index(tasks, PendingSchedule, tasks->len - 1);
    g_array_set_size(tasks, tasks->len - 1);
    run_task(&exploration, task);
    if (tasks->len == 0) {
      for (size_t i = later->len; i-- > 0;)
        g_array_append_val(tasks, g_array_index(later, PendingSchedule, i));
      g_array_set_size(later, 0);
    }
  }
  if (behaviour->is_complete && behaviour->failure == FAILURE_NONE)
    look_for_livelock(&exploration);
  behaviour->states = visits->len;
  return behaviour;
}

void behaviour_free(Behaviour *behaviour) {
  if (!behaviour)
    return;
  g_array_unref(behaviour->final_states);
  g_clear_pointer(&behaviour->failing_schedule, g_array_unref);
  g_free(behaviour);
}
