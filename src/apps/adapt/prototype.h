// An adapter in the making, under one coupling.
//
// Scripts are run on the old class and on the prototype. A call that the prototype gets wrong
// becomes a sample for that method, whose body is then searched for again.
#pragma once

#include "apps/adapt/sample.h"

// Of the random scripts, a prototype runs only the first few until it is polished. Those that
// follow them are counterexamples, and are always run.
enum { PROTOTYPE_FIRST_SCRIPTS = 160, PROTOTYPE_RANDOM_SCRIPTS = 1600 };

// One method of the prototype.
typedef struct PrototypePart {
  MethodGoal goal;
  GArray *body;        // or NULL
  GArray *stand_in;    // for a missing body, so that scripts reach the states behind it; or NULL
  bool is_missing;     // the search has given up
  const Field *unkept; // an old field that it changes, and that has no equation; or NULL
  bool changes_state;  // of an old object, in some call
  GPtrArray *pool;     // Sample: calls from the last run of the scripts
  GPtrArray *samples;  // Sample: those that the finder works with
  size_t refutations;
  unsigned bound; // no cheaper body passes the samples
} PrototypePart;

typedef void PrototypeProgress(const Function *goal, unsigned bound, void *data);

typedef struct Prototype {
  AdaptTask *task;
  const Coupling *coupling;
  const GPtrArray *scripts; // for AdaptTask.goals
  PrototypePart *parts;     // by AdaptTask.goals
  size_t part_count;
  GArray *unrelated; // Path
  bool is_polished;
  PrototypeProgress *progress;
  void *progress_data;
} Prototype;

Prototype *prototype_new(AdaptTask *task, const Coupling *coupling, const GPtrArray *scripts);
void prototype_free(Prototype *prototype);

// Searches until every script passes, spending up to `effort` on each search. Missing parts are
// tried again if `retry` is set.
void prototype_complete(Prototype *prototype, uint64_t effort, bool retry);

// The same for the constructors alone. Returns whether all are found.
bool prototype_construct(Prototype *prototype, uint64_t effort);

// Spends what only a finalist is worth: a longer search for shorter bodies, and all the scripts.
void prototype_polish(Prototype *prototype, uint64_t effort);

// While some part is missing, one that ignores the object may work only because no client can show
// the difference. It does not count as found.
bool prototype_has(const Prototype *prototype, size_t part);
size_t prototype_count_missing(const Prototype *prototype);

// failure_reason.c

// The single call that passes most samples of the pool but not all, or NULL. `witness` gets the
// earliest that it fails.
GArray *part_near_miss(const PrototypePart *part, const Sample **witness);

// Why the method was not found, as a phrase for the user. The caller frees it.
char *failure_reason_for(Prototype *prototype, size_t part);

// prototype_run.c

// Fills the pools. Returns whether some part that is not missing has no body, or a wrong one.
bool prototype_run_scripts(Prototype *prototype);

// The calls that lead to a sample and include it, as `--run` writes them.
void prototype_format_calls(Prototype *prototype, const Sample *sample, GString *out);
