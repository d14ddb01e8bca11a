// What the strategies of the search share. Only src/run uses it.
#pragma once

#include "run/domain.h"
#include "search/search.h"
#include "search/steer.h"

typedef struct Explorer {
  const SubtypeProblem *problem;
  const SearchOptions *options;
  Budget *budget;
  SearchResult *result;
  Pair *pair;
  GRand *random;
  GPtrArray *methods;   // Operation: those that may be called
  GArray *calls;        // the sequence that led to the pair's state
  GArray *found;        // a sequence that violates the claim, or NULL
  GPtrArray *failures;  // sequences on which Super fails, or Sub exceeds the step limit
  GPtrArray *failed_at; // the Statement of each
  Steerer *steerer;
} Explorer;

// It keeps its records in `result`.
Explorer *explorer_new(const SearchOptions *options, Budget *budget, SearchResult *result);
void explorer_free(Explorer *explorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explorer, explorer_free)

SearchResult *search_result_new(const SubtypeProblem *problem);

// Whether to stop: a violation is found, the budget is spent, or pair->work has reached `deadline`.
bool explorer_is_done(Explorer *explorer, uint64_t deadline);

// pair_call, and the records that the result keeps of every call.
Judgement explorer_call(Explorer *explorer, const Call *call, Step *step);

// Whether the step is news. If so, put its sequence in explorer->calls, and record it.
bool explorer_wants(const Explorer *explorer, const Step *step);
void explorer_record(Explorer *explorer, const Step *step);

void explorer_restart(Explorer *explorer);
// Adds a call to explorer->calls, runs it and records it. Returns whether the sides agree.
bool explorer_extend(Explorer *explorer, const Call *call);

typedef struct BreadthLimits {
  size_t least_depth;
  size_t most_depth;
  uint64_t work;       // to spend on going deeper than least_depth
  uint64_t least_work; // to spend on getting that far
} BreadthLimits;

// Returns the depth, data_values, closed and states of the bounds.
SearchBounds explore_breadth(Explorer *explorer, const Domain *domain, BreadthLimits limits);
void explore_random(Explorer *explorer, size_t runs, size_t length, uint64_t work);
void explore_steered(Explorer *explorer, size_t runs, uint64_t work);
void explore_guided(Explorer *explorer, const GPtrArray *path, size_t runs, uint64_t work);
void explore_long_runs(Explorer *explorer, Effort effort, uint64_t work);
// All of them, with the effort that the challenge of a fact gets.
void explore_super_alone(Explorer *explorer);

// Shortens and simplifies a sequence for as long as it keeps its judgement.
void shrink_sequence(Pair *pair, GArray *calls, uint64_t work, Budget *budget);
