// The exhaustive stage: every state of both versions together, visited once.
//
// A state is taken at each free choice. One is also taken after a long stretch without any, so
// that a program that crosses the boundary for ever closes a cycle too.
#include "apps/preserve/trace_search.h"

#include "apps/preserve/canonical.h"
#include "apps/preserve/choices.h"

// In statements run and words copied. The last limits the words that wait in the queue.
enum { QUICK_WORK = 1 << 21, DEEP_WORK = 1 << 27, STATE_COST = 128, MAX_QUEUED = 1 << 24 };
enum { STRETCH = 1024, SAMPLE_LENGTH = 10 };

// How a state was first reached.
typedef struct Arrival {
  size_t parent; // NO_INDEX for the start
  Choice choice; // of TYPE_VOID after a pause
  size_t depth;  // in choices
} Arrival;

typedef struct Waiting {
  Lockstep *lockstep;
  size_t arrival;
  bool chooses;
} Waiting;

typedef struct TraceBreadth {
  TraceSearch *hunt;
  GArray *arrivals; // Arrival
  GQueue queue;     // Waiting
  FingerprintSet *seen;
  Collector *collector;
  uint64_t work;
  size_t queued;
  bool sample_ends;
} TraceBreadth;

static void waiting_free(gpointer data) {
  Waiting *waiting = data;
  lockstep_free(waiting->lockstep);
  g_free(waiting);
}

static GArray *choices_along(const TraceBreadth *breadth, Arrival last) {
  g_autoptr(GArray) reversed = g_array_new(false, false, sizeof(Choice));
  for (Arrival at = last; at.parent != NO_INDEX;
       at = g_array_index(breadth->arrivals, Arrival, at.parent))
    if (at.choice.typed.kind != TYPE_VOID)
      g_array_append_val(reversed, at.choice);
  GArray *values = g_array_new(false, false, sizeof(TypedValue));
  for (guint i = reversed->len; i-- > 0;)
    choice_record(g_array_index(reversed, Choice, i), values);
  return values;
}

// The first run that is long enough to show something, and by preference one that ends.
static void consider_sample(TraceBreadth *breadth, const Lockstep *lockstep, Arrival arrival) {
  TraceSearch *hunt = breadth->hunt;
  const bool ends = lockstep->last[VERSION_BEFORE].kind == CROSSING_END;
  const bool longer = hunt->sample_length < SAMPLE_LENGTH && lockstep->length > hunt->sample_length;
  if (hunt->sample && !(ends == breadth->sample_ends ? longer : ends && lockstep->length > 0))
    return;
  g_clear_pointer(&hunt->sample, g_array_unref);
  hunt->sample = choices_along(breadth, arrival);
  hunt->sample_length = lockstep->length;
  breadth->sample_ends = ends && lockstep->length > 0;
}

// Runs the state, which it takes, to its next stop, and queues it if that is new.
static void advance(TraceBreadth *breadth, Lockstep *taken, Arrival arrival) {
  g_autoptr(Lockstep) lockstep = taken;
  const uint64_t steps = lockstep_steps(lockstep);
  const Stop stop = lockstep_run(lockstep, STRETCH + 4 * lockstep_size(lockstep));
  breadth->work += lockstep_steps(lockstep) - steps + lockstep_size(lockstep) + STATE_COST +
                   (uint64_t)lockstep->greatest_data / 8;
  hunt_note(breadth->hunt, lockstep, stop);
  consider_sample(breadth, lockstep, arrival);
  if (stop == STOP_DIFFERENT)
    breadth->hunt->difference = choices_along(breadth, arrival);
  if (stop != STOP_CHOICE && stop != STOP_PAUSED)
    return;
  canonical_tidy(lockstep, breadth->collector);
  if (!fingerprint_set_add(breadth->seen, canonical_fingerprint(lockstep), NULL))
    return;
  breadth->queued += lockstep_size(lockstep) + STATE_COST;
  Waiting *waiting = g_new(Waiting, 1);
  *waiting = (Waiting){g_steal_pointer(&lockstep), breadth->arrivals->len, stop == STOP_CHOICE};
  g_array_append_val(breadth->arrivals, arrival);
  // A pause is no choice, so the state after it is as shallow as any in the queue.
  if (waiting->chooses)
    g_queue_push_tail(&breadth->queue, waiting);
  else
    g_queue_push_head(&breadth->queue, waiting);
}

static bool may_go_on(TraceBreadth *breadth, uint64_t limit, Budget *budget) {
  TraceSearch *hunt = breadth->hunt;
  hunt->exhaustion = budget_check(budget);
  return !trace_search_is_conclusive(hunt) && breadth->work < limit &&
         (limit == UINT64_MAX || breadth->queued < MAX_QUEUED);
}

// Returns whether it got through all the successors.
static bool expand(TraceBreadth *breadth, Waiting *waiting, uint64_t limit, Budget *budget) {
  const size_t depth = g_array_index(breadth->arrivals, Arrival, waiting->arrival).depth;
  breadth->queued -= lockstep_size(waiting->lockstep) + STATE_COST;
  if (!waiting->chooses) {
    advance(breadth, g_steal_pointer(&waiting->lockstep),
            (Arrival){.parent = waiting->arrival, .depth = depth});
    return true;
  }
  breadth->hunt->depth = depth;
  g_autoptr(GArray) choices = g_array_new(false, false, sizeof(Choice));
  if (!choices_list(waiting->lockstep, choices) && !breadth->hunt->sampled)
    breadth->hunt->sampled = waiting->lockstep->last[VERSION_BEFORE].statement;
  for (guint i = 0; i < choices->len; i++) {
    if (!may_go_on(breadth, limit, budget))
      return false;
    Lockstep *next = lockstep_copy(waiting->lockstep);
    choice_take(next, g_array_index(choices, Choice, i));
    advance(breadth, next,
            (Arrival){waiting->arrival, g_array_index(choices, Choice, i), depth + 1});
  }
  return true;
}

static bool is_deep_enough(TraceBreadth *breadth, const TraceSearchOptions *options) {
  const Waiting *next = g_queue_peek_head(&breadth->queue);
  const size_t depth = g_array_index(breadth->arrivals, Arrival, next->arrival).depth;
  if (options->depth == 0 || !next->chooses || depth < options->depth)
    return false;
  breadth->hunt->depth = depth;
  return true;
}

void hunt_breadth_first(TraceSearch *hunt, const TraceSearchOptions *options, Budget *budget) {
  g_autoptr(GArray) arrivals = g_array_new(false, false, sizeof(Arrival));
  g_autoptr(FingerprintSet) seen = fingerprint_set_new();
  g_autoptr(Collector) collector = collector_new();
  TraceBreadth breadth = {.hunt = hunt, .arrivals = arrivals, .seen = seen, .collector = collector};
  const uint64_t by_effort = options->effort == EFFORT_QUICK ? QUICK_WORK : DEEP_WORK;

  advance(&breadth, lockstep_new(hunt->revision), (Arrival){.parent = NO_INDEX});
  bool complete = true;
  while (complete && breadth.queue.length > 0 && !is_deep_enough(&breadth, options)) {
    Waiting *waiting = g_queue_pop_head(&breadth.queue);
    // A depth that the user sets is reached whatever it costs, but a run may pause for ever.
    const uint64_t limit = options->depth && waiting->chooses ? UINT64_MAX : by_effort;
    complete = may_go_on(&breadth, limit, budget) && expand(&breadth, waiting, limit, budget);
    waiting_free(waiting);
  }
  hunt->closed = complete && breadth.queue.length == 0;
  hunt->states = fingerprint_set_size(seen) + 1;
  g_queue_clear_full(&breadth.queue, waiting_free);
}
