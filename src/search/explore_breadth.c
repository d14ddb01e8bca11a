// Breadth-first search over the states of a pair. The first violation has the fewest calls.
#include "search/explorer.h"

enum { STATE_COST = 150 }; // in statements, for storing one

// A state, and the call by which it was first reached.
typedef struct VisitedState {
  PairState *state; // NULL once expanded
  size_t parent;
  Call call;
} VisitedState;

typedef struct Breadth {
  Explorer *explorer;
  const Domain *domain;
  GArray *visits; // VisitedState; the first has no object yet
  FingerprintSet *seen;
  GArray *next_calls;
  bool is_complete; // no call has been left out
} Breadth;

static void clear_visit(gpointer visit) {
  pair_state_free(((VisitedState *)visit)->state);
}

static void trace_back(const Breadth *breadth, size_t index, const Call *last) {
  GArray *calls = breadth->explorer->calls;
  const VisitedState *visits = &g_array_index(breadth->visits, VisitedState, 0);
  size_t length = 1;
  for (size_t at = index; at > 0; at = visits[at].parent)
    length++;
  g_array_set_size(calls, length);
  *sequence_at(calls, --length) = *last;
  for (size_t at = index; at > 0; at = visits[at].parent)
    *sequence_at(calls, --length) = visits[at].call;
}

static void try_call(Breadth *breadth, size_t index, const Call *call) {
  Explorer *explorer = breadth->explorer;
  Pair *pair = explorer->pair;
  Step step;
  if (explorer_call(explorer, call, &step) == JUDGEMENT_AGREED) {
    if (!fingerprint_set_add(breadth->seen, pair_canonicalize(pair), NULL))
      return;
    VisitedState visit = {pair_state_copy(pair->state), index, *call};
    g_array_append_val(breadth->visits, visit);
    pair->work += STATE_COST;
  } else if (explorer_wants(explorer, &step)) {
    trace_back(breadth, index, call);
    explorer_record(explorer, &step);
  }
}

// Returns false if it had to stop.
static bool expand(Breadth *breadth, size_t index, uint64_t deadline) {
  Explorer *explorer = breadth->explorer;
  g_autoptr(PairState) state =
      g_steal_pointer(&g_array_index(breadth->visits, VisitedState, index).state);
  GArray *calls = g_array_set_size(breadth->next_calls, 0);
  pair_state_assign(explorer->pair->state, state);
  breadth->is_complete &=
      domain_list_next(breadth->domain, explorer->pair, explorer->methods, calls);
  for (size_t i = 0; i < calls->len; i++) {
    if (explorer_is_done(explorer, deadline))
      return false;
    pair_state_assign(explorer->pair->state, state);
    try_call(breadth, index, sequence_at(calls, i));
  }
  return !explorer->found;
}

SearchBounds explore_breadth(Explorer *explorer, const Domain *domain, BreadthLimits limits) {
  g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(VisitedState));
  g_autoptr(FingerprintSet) seen = fingerprint_set_new();
  g_autoptr(GArray) next_calls = sequence_new();
  g_array_set_clear_func(visits, clear_visit);
  Breadth breadth = {explorer, domain, visits, seen, next_calls, true};
  VisitedState origin = {.state = pair_state_new()};
  g_array_append_val(visits, origin);

  SearchBounds bounds = {.data_values = domain->data_values};
  uint64_t start = explorer->pair->work;
  bool is_going = true;
  size_t next = 0;
  // Round 0 runs the constructors.
  for (size_t depth = 0; is_going && !bounds.closed && depth <= limits.most_depth; depth++) {
    uint64_t deadline = start + (depth <= limits.least_depth ? limits.least_work : limits.work);
    for (size_t end = visits->len; is_going && next < end; next++)
      is_going = expand(&breadth, next, deadline);
    if (is_going && breadth.is_complete) {
      bounds.closed = next == visits->len;
      bounds.depth = bounds.closed ? MAX(depth, limits.least_depth) : depth;
    }
    is_going &= next < visits->len;
  }
  bounds.states = visits->len - 1;
  return bounds;
}
