// Gathers the evidence on a %preserve claim, and has it judged.
#pragma once

#include "apps/preserve/equivalence.h"
#include "apps/preserve/trace_search.h"
#include "apps/preserve/transcript.h"

// It owns all that it points to, and must not outlive the revision.
typedef struct PreserveOutcome {
  Verdict verdict; // VERDICT_ERROR just if there is a misfit
  Basis basis;
  TerminationStatus termination;
  bool proves_only;         // the search served only as a proof, and what it found does not count
  TraceSearch *search;      // NULL for a given run
  Equivalence *equivalence; // NULL if no proof was tried
  Transcript *transcript;   // of the given run, or of the one on which the search saw a difference
  const Statement *misfit;  // uses what a new class lacks; or NULL
  char *gap;                // what the runs leave open; or NULL
} PreserveOutcome;

// A quick search, then a proof for any client, and if that fails or takes long a deep search.
// Proved comes from a search that has seen every run, or from proofs about every unit.
PreserveOutcome *preserve_decide(const Revision *revision, const DecideOptions *options);

// The search alone.
PreserveOutcome *preserve_test(const Revision *revision, const TraceSearchOptions *options,
                               Budget *budget);

// The one run that makes these choices (TypedValue).
PreserveOutcome *preserve_replay(const Revision *revision, const GArray *choices);

void preserve_outcome_free(PreserveOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PreserveOutcome, preserve_outcome_free)
