// Looks for free choices on which the two traces differ: breadth first, then steered, then at
// random.
//
// If the first stage runs out of new states, it has seen every run, and that is a proof. Effort is
// counted in statements and words, never in time, so the result is the same on every machine.
#pragma once

#include "apps/preserve/lockstep.h"
#include "search/search.h"

// All zeros but for `effort` is a good choice.
typedef struct TraceSearchOptions {
  Effort effort;
  uint32_t seed;
  size_t depth;       // the choices in each run of the first stage; 0: as many as are cheap
  size_t runs;        // random ones; 0: by effort
  size_t length;      // the most choices in each; 0: by effort
  bool only_to_prove; // leave out the stages that can only find a difference
} TraceSearchOptions;

// A run is given by its free choices (TypedValue), the arguments of the entry method first.
typedef struct TraceSearch {
  const Revision *revision;
  GArray *difference;   // a short run on which the traces differ, or NULL
  GArray *sample;       // a run that shows a typical trace
  size_t sample_length; // of that trace

  const Statement *misfit;     // uses what a new class lacks; or NULL
  const Statement *step_limit; // an affected object may never get past it; or NULL
  CallEnd halt;                // of the version before, if both can halt at a fault or in a loop
  const Statement *cut_off;    // a call that no run made, in a method in which runs halt; or NULL

  bool closed;              // the first stage ran out of new states
  const Statement *sampled; // the first choice of an int that was not tried with every value
  bool abandoned;           // some run overflowed or hit a limit
  size_t states;
  size_t depth; // every run was followed through this many choices
  size_t random_runs;
  size_t random_length;
  Exhaustion exhaustion;
} TraceSearch;

TraceSearch *trace_search_run(const Revision *revision, const TraceSearchOptions *options,
                              Budget *budget);
void trace_search_free(TraceSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceSearch, trace_search_free)

// Whether it has seen every run, and found no difference.
bool trace_search_is_exhaustive(const TraceSearch *search);

// Whether it is exhaustive, and the traces do not just agree because the runs halt too early.
bool trace_search_is_proof(const TraceSearch *search);

// Whether more effort would be wasted.
bool trace_search_is_conclusive(const TraceSearch *search);
