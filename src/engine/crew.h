// A queue of jobs, each of which applies one action to a few structures. Any thread may do a job,
// but their events come back in the order of submission, so the number of threads changes nothing.
//
// All functions are for the thread that made the crew, which does jobs itself while it waits.
#pragma once

#include "engine/transformer.h"

// A structure that waits at a location.
typedef struct Pending {
  Structure *structure;
  size_t member; // its position in the location's set
  size_t state;  // in the trail, if there is one
} Pending;

typedef struct Job {
  const Edge *edge;
  const ActionCode *action;
  const Pending *inputs;
  size_t count;
} Job;

typedef struct Crew Crew;

// Of the `threads`, one is the caller's; the others start when a job is first worth handing over.
Crew *crew_new(Transformer *own, size_t threads);
// Adds the other threads' time in each phase to `phase_seconds`.
void crew_free(Crew *crew, double *phase_seconds);

// From now on jobs are left undone. They still have to be collected.
void crew_dismiss(Crew *crew);

bool crew_is_full(const Crew *crew);
bool crew_is_idle(const Crew *crew);

// With `shared`, other threads are called to help.
void crew_submit(Crew *crew, Job job, bool shared);

// The oldest job and its events, which are the caller's to use until crew_release.
Events *crew_collect(Crew *crew, Job *job);
void crew_release(Crew *crew);
