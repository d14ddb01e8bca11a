// Looks for a sequence of calls that refutes a %subtype claim.
//
// Effort is counted in statements run, never in time, so the result is the same on every machine.
#pragma once

#include "base/diagnostics.h"
#include "run/replay.h"
#include "search/prepare.h"

typedef enum Effort {
  EFFORT_QUICK, // hundredths of a second: before a proof is tried
  EFFORT_DEEP,  // about a second: after a proof has failed, and for `tvla3 test`
} Effort;

// All zeros but for `effort` is a good choice.
typedef struct SearchOptions {
  Effort effort;
  Oracle oracle; // 0: both
  uint32_t seed;
  size_t depth;  // of the exhaustive search; 0: at least 5 calls, and more while it is cheap
  size_t runs;   // random sequences; 0: by effort
  size_t length; // of each; 0: by effort
  // Methods of either side, in the order of an abstract error path. If there are any, the search
  // keeps to sequences like that path: run an unguided one as well.
  const Function *const *guide;
  size_t guide_length;
  // If not NULL, sees each state in which the sides agree.
  void (*observe)(void *context, const PairState *state);
  void *context;
  bool super_only; // run Super alone, for an observer
  bool only_ends;  // look for no violation, and stop once a call of each operation has ended
} SearchOptions;

typedef struct SearchBounds {
  size_t depth;       // every sequence of this many calls was run,
  size_t data_values; // with this many data values and the ints from -1 to 3
  bool closed;        // and longer ones with those values reach no new state
  size_t states;
  size_t random_runs;
  size_t random_length;
  size_t longest_run; // of one call or a short pattern
  uint64_t calls;     // in all, counting each side
} SearchBounds;

typedef struct SearchResult {
  const SubtypeProblem *problem;
  Replay *counterexample; // shrunk and replayed; NULL if none was found
  Replay *step_limit;     // a run on which Sub exceeded the step limit, or NULL
  GPtrArray *warnings;    // Replay: Super faults or does not end; one per source line
  bool constructed;       // some pair of objects was built
  bool *ended;            // for search_saw_end
  const Fact *doubt;      // one that a new method broke, but that is not proved of Super; or NULL
  bool abandoned;         // some run overflowed an int, or could not go on for another reason
  const Statement *unsupported; // the first such construct that a call came to, or NULL
  Exhaustion exhaustion;        // of the Budget
  SearchBounds bounds;
  // The calls and the processor time of the exhaustive and random sequences, without the long runs.
  uint64_t short_calls;
  double short_seconds;
} SearchResult;

// A search in stages of rising effort, between which the caller may do other work. A stage keeps
// what the earlier ones have learnt, and makes other random runs.
typedef struct Search Search;

Search *search_new(const SubtypeProblem *problem, const SearchOptions *options, Budget *budget);
// One stage: each strategy of that effort, with this share of its work. Returns whether a violation
// was found.
bool search_advance(Search *search, Effort effort, unsigned percent);
// Shrinks and replays the findings. No stage may follow.
SearchResult *search_finish(Search *search);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

// A search of one stage, with all the work of options->effort.
SearchResult *search_run(const SubtypeProblem *problem, const SearchOptions *options,
                         Budget *budget);
void search_result_free(SearchResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SearchResult, search_result_free)

// Whether some call of it returned or threw on both sides.
bool search_saw_end(const SearchResult *result, const Operation *operation);
// The first constructor or method of which that is not so, or NULL.
const Operation *search_idle_operation(const SearchResult *result);
