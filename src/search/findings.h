// The inside of a Search: a CallSystem that keeps what its calls show.
#pragma once

#include "search/call_system.h"
#include "search/search.h"
#include "search/strategies.h"

struct Search {
  CallSystem calls;
  const SubtypeProblem *problem;
  SearchOptions options;
  SearchResult *result;
  Steerer *steerer;
  Step last;            // of the last call
  GArray *found;        // a sequence that violates the claim, or NULL
  GPtrArray *failures;  // sequences on which Super fails, or Sub exceeds the step limit
  GPtrArray *failed_at; // the Statement of each
  Judgement wanted;     // of the sequence that is being shrunk
  uint64_t shrinking;   // the work for that
};

// Judges the state after calls that deferred that (Pair.defers_state). Returns whether it is right.
bool search_check_state(Search *search);

// Makes this the sequence that violates the claim, or none. It takes the sequence over.
void search_set_found(Search *search, GArray *calls);
