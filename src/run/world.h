// One side of a concurrent test in mid-run: a heap, and a machine for each thread.
#pragma once

#include "run/pair.h"
#include "run/scenario.h"

// What a client sees of a call. Of a reference it sees only whether it is null.
typedef struct Observation {
  Status status;
  Value value;
} Observation;

Observation observation_of(const CallEnd *ending, Type result);

typedef struct World {
  // Each Couple of its objects holds the one side twice. It keeps the nodes that threads have yet
  // to pass (thread_nodes.h).
  PairState *state;
  Machine *machines[SCENARIO_MAX_THREADS];
  size_t finished[SCENARIO_MAX_THREADS]; // how many calls
  Observation observations[SCENARIO_MAX_THREADS][SCENARIO_MAX_CALLS];
} World;

// What the worlds of one test and one side have in common.
typedef struct TestSide {
  Pair *pair; // lends its machine and collector, and counts the work
  const Scenario *scenario;
  Side side;
} TestSide;

// Takes one side of the state that the prefix left.
World *world_new(const TestSide *test, const PairState *start);
World *world_copy(const World *world);
void world_assign(World *world, const World *from);
void world_free(World *world);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

static inline bool world_thread_is_done(const TestSide *test, const World *world, size_t thread) {
  return world->finished[thread] == test->scenario->threads[thread]->len;
}

// Starts the thread's next call if it is between two. False if no client can make that call.
bool world_prepare(const TestSide *test, World *world, size_t thread);

// Runs one statement of a prepared thread. If that ends its call, the result is recorded and the
// status is STATUS_RETURNED or STATUS_THREW.
Status world_step(const TestSide *test, World *world, size_t thread);

// Whether the thread stands at a lock that another one holds.
bool world_is_blocked(const World *world, size_t thread);

// Makes a call once all threads are done. STATUS_REQUIRE if no client can make it.
CallEnd world_call(const TestSide *test, World *world, const Call *call);

// Collects garbage. The first hashes the heap and the threads; the second, what the client saw.
Fingerprint world_canonicalize(const TestSide *test, World *world);
Fingerprint world_observed(const TestSide *test, const World *world);
