// Breadth-first search over the states of a system.
//
// If it closes, it has applied every listed move in every reachable state. A %preserve claim can be
// proved by that, so `closed` is set only if nothing at all was left out.
#include "search/strategies.h"

enum { STATE_COST = 128 }; // in statements or words, for storing one

// A state, and how it was first reached.
typedef struct Visit {
  void *state; // NULL once expanded
  size_t parent;
  size_t depth;
  bool is_paused;
} Visit;

typedef struct Breadth {
  System *system;
  BreadthLimits limits;
  StateVisitor *visit;
  GArray *visits;   // Visit; the first is the initial state
  GArray *arrivals; // for each later one, the move from its parent
  GQueue queue;     // the numbers of those to expand
  size_t queued;    // their words
  FingerprintSet *seen;
  GArray *moves;    // of the state being expanded
  bool is_complete; // no list of moves was cut short
} Breadth;

static Visit *visit_at(const Breadth *breadth, size_t number) {
  return &g_array_index(breadth->visits, Visit, number);
}

static size_t room_for(const Breadth *breadth, const void *state) {
  return breadth->limits.room ? breadth->system->state_size(state) + STATE_COST : 0;
}

static void trace_back(const Breadth *breadth, size_t parent, const void *last) {
  System *system = breadth->system;
  size_t length = last != NULL;
  for (size_t at = parent; at > 0; at = visit_at(breadth, at)->parent)
    length++;
  g_array_set_size(system->run, length);
  for (size_t at = parent; length > 0; at = visit_at(breadth, at)->parent) {
    memcpy(system_move_at(system, system->run, --length), last, system->move_size);
    last = at > 0 ? system_move_at(system, breadth->arrivals, at - 1) : NULL;
  }
}

// Takes in the state that `move` has led to; the initial one if that is NULL.
static void arrive(Breadth *breadth, size_t parent, const void *move, size_t depth,
                   RunStatus status) {
  System *system = breadth->system;
  g_assert(status != RUN_REFUSED);
  if (system->has_news) {
    trace_back(breadth, parent, move);
    system->record(system, system->run);
    system->has_news = false;
  }
  if (status == RUN_OVER || !fingerprint_set_add(breadth->seen, system->canonicalize(system), NULL))
    return;
  const Visit visit = {system->copy_state(system->state), parent, depth, status == RUN_PAUSED};
  // What follows a pause belongs to the same move, so it comes before all that is in the queue.
  (visit.is_paused ? g_queue_push_head : g_queue_push_tail)(&breadth->queue,
                                                            GUINT_TO_POINTER(breadth->visits->len));
  g_array_append_val(breadth->visits, visit);
  g_array_append_vals(breadth->arrivals, move, move != NULL);
  breadth->queued += room_for(breadth, visit.state);
  *system->work += STATE_COST;
  if (breadth->visit) {
    trace_back(breadth, parent, move);
    breadth->visit(system);
  }
}

// Returns false if it had to stop.
static bool expand(Breadth *breadth, size_t number, uint64_t start) {
  System *system = breadth->system;
  const BreadthLimits *limits = &breadth->limits;
  const Visit from = *visit_at(breadth, number);
  // A run may pause for ever, so the work for the least depth is not for pauses.
  const bool is_owed = from.depth < limits->least_depth && !from.is_paused;
  breadth->queued -= room_for(breadth, from.state);
  system->assign_state(system->state, from.state);
  breadth->is_complete &= system->list_moves(system, g_array_set_size(breadth->moves, 0));
  for (size_t i = 0; i < breadth->moves->len; i++) {
    if (system_is_done(system, start + (is_owed ? limits->least_work : limits->work)) ||
        (!is_owed && breadth->queued > limits->room))
      return false;
    if (i > 0)
      system->assign_state(system->state, from.state);
    const void *move = system_move_at(system, breadth->moves, i);
    arrive(breadth, number, move, from.depth + !from.is_paused, system->apply(system, move));
  }
  g_clear_pointer(&visit_at(breadth, number)->state, system->free_state);
  return !system->is_settled;
}

Coverage explore_breadth_first(System *system, BreadthLimits limits, StateVisitor *visit) {
  g_autoptr(GArray) visits = g_array_new(false, false, sizeof(Visit));
  g_autoptr(GArray) arrivals = system_new_run(system);
  g_autoptr(GArray) moves = system_new_run(system);
  g_autoptr(FingerprintSet) seen = fingerprint_set_new();
  Breadth breadth = {system, limits, visit, visits, arrivals, G_QUEUE_INIT, 0, seen, moves, true};
  const uint64_t start = *system->work;
  Coverage coverage = {0};
  arrive(&breadth, 0, NULL, 0, system->start(system));
  bool is_going = !system->is_settled;
  while (is_going && breadth.queue.length > 0) {
    const size_t number = GPOINTER_TO_UINT(g_queue_pop_head(&breadth.queue));
    const Visit *next = visit_at(&breadth, number);
    if (!next->is_paused && breadth.is_complete)
      coverage.depth = next->depth;
    is_going =
        (next->is_paused || next->depth < limits.most_depth) && expand(&breadth, number, start);
  }
  coverage.closed = is_going && breadth.is_complete;
  coverage.states = visits->len;
  for (size_t i = 0; i < visits->len; i++)
    g_clear_pointer(&visit_at(&breadth, i)->state, system->free_state);
  g_queue_clear(&breadth.queue);
  return coverage;
}
