// Decides a %subtype claim: a claim in, an outcome out. Only this module calls the provers.
#pragma once

#include "decide/evidence.h"
#include "decide/facts.h"
#include "ir/copy.h"
#include "prove/prover.h"
#include "prove/safety/safety_prover.h"
#include "same/remainder.h"
#include "search/race_search.h"
#include "search/search.h"
#include "smt/integer_prover.h"

typedef enum Searches {
  SEARCHES_ALL,   // a quick one first, and deep ones while the claim stays open
  SEARCHES_QUICK, // only the first
  SEARCHES_NONE,  // the verdict is never refuted
} Searches;

typedef enum Provers {
  PROVERS_ALL,    // Z3 for classes without nodes, and shape analysis unless that succeeds
  PROVERS_FIRST,  // whichever of those comes first, but not both
  PROVERS_SHAPES, // shape analysis, whatever the classes
  PROVERS_NONE,   // the verdict is at best passed
} Provers;

// What to make of code that is the same on both sides.
typedef enum Sameness {
  SAMENESS_USED,        // it needs no prover
  SAMENESS_ILLUSTRATED, // the same, but a quick shape proof is added for the sake of its structures
  SAMENESS_IGNORED,     // it is proved like any other
} Sameness;

// The work of a proof (base/interlude.h) after which a deep search gets its turn.
enum { SEARCH_TURN_WORK = 500000 };

// All zeros is what `tvla3 check` does.
typedef struct DecideOptions {
  Searches searches;
  Provers provers;
  ProverOptions prover; // its budget limits the searches too
  // A claim holds vacuously of a method that never ends, so that is a gap unless this is set. It
  // suits one half of an equivalence, whose other half says what happens in such a call.
  bool may_be_vacuous;
  Sameness sameness;
  bool one_thread;    // the client has no threads, even if Super synchronizes
  const Pass *passes; // if some of the memory passes have run, the rest of them
} DecideOptions;

// The part of an outcome that explains why the claim is refuted or unknown.
typedef enum Cause {
  CAUSE_NONE,
  CAUSE_COUNTEREXAMPLE, // search->counterexample
  CAUSE_RACE,           // races->race
  CAUSE_INTEGERS,       // `integers` failed; its reason says more than that of `proof`
  CAUSE_SHAPES,         // `proof` failed
  CAUSE_GAP,            // a search leaves open what no proof covers
} Cause;

// It owns all that it points to, and must not outlive the program.
typedef struct Outcome Outcome;
struct Outcome {
  Verdict verdict;
  Basis basis;
  TerminationStatus termination;
  Exhaustion exhaustion; // of the budget, at the end

  SubtypeProblem *problem; // as written
  // What the provers get instead, if the program has to go through the memory passes; or NULL.
  ProgramCopy *lowered;
  SubtypeProblem *lowered_problem;
  SearchResult *search; // the widest one, or the one that refutes; NULL if there was none
  SearchResult *ends;   // without one, that for a call of each operation that ends; or NULL
  RaceResult *races;    // NULL unless Super synchronizes, and two threads were tried
  // Each is NULL unless its prover ran. They may be about a transformed copy of the problem, so
  // their operations are to be read through outcome_operation.
  IntegerProof *integers;
  Proof *proof;
  // If Sub is alone: a complete proof about its client as a whole program, which is `driven`. Then
  // there is no `proof`.
  SafetyProof *program_proof;
  ProgramCopy *driven;
  // With BASIS_SAME_CODE. Unless that is whole, a smaller claim remained, and was proved.
  SameCode *same;
  Remainder *remainder;
  Outcome *remainder_outcome;

  Cause cause; // CAUSE_NONE just if the verdict is proved or passed
  // With any other cause:
  char *reason;             // a phrase, such as "the results may differ"
  char *summary;            // the same on one line, with the culprit
  const Operation *culprit; // of `problem`; or NULL
  Location location;        // or nowhere
};

Outcome *decide(const Program *program, const SubtypeClaim *claim, const DecideOptions *options);
void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

bool outcome_is_refuted(const Outcome *outcome);

// The search that tells which operations were seen to end, or NULL.
static inline const SearchResult *outcome_runs(const Outcome *outcome) {
  return outcome->search ? outcome->search : outcome->ends;
}

// The operation of outcome->problem that a prover's operation stands for. NULL gives NULL.
const Operation *outcome_operation(const Outcome *outcome, const Operation *operation);
