// A queue of jobs, each of which applies one action to a few structures. Any thread may do a job,
// but their events come back in the order of submission, so the number of threads changes nothing.
//
// All functions are for the thread that made the worker pool, which does jobs itself while it
// waits.
#pragma once

#include "engine/transformer.h"

// A structure that waits at a location.
typedef struct Pending {
  Structure *structure;
  size_t member; // its position in the location's set
  size_t state;  // in the transition graph, if there is one
} Pending;

typedef struct Job {
  const Edge *edge;
  const ActionCode *action;
  const Pending *inputs;
  size_t count;
} Job;

typedef struct WorkerPool WorkerPool;

// Of the `threads`, one is the caller's; the others start when a job is first worth handing over.
WorkerPool *worker_pool_new(Transformer *own, size_t threads);
// Adds the other threads' time in each phase to `phase_seconds`.
void worker_pool_free(WorkerPool *pool, double *phase_seconds);

// From now on jobs are left undone. They still have to be collected.
void worker_pool_cancel(WorkerPool *pool);

bool worker_pool_is_full(const WorkerPool *pool);
bool worker_pool_is_idle(const WorkerPool *pool);

// With `shared`, other threads are called to help.
void worker_pool_submit(WorkerPool *pool, Job job, bool shared);

// The oldest job and its events, which are the caller's to use until worker_pool_release.
Events *worker_pool_collect(WorkerPool *pool, Job *job);
void worker_pool_release(WorkerPool *pool);
