// Guesses at what loops keep true, alone and in pairs. Induction sorts out the wrong ones.
#pragma once

#include "apps/refactor/semantics.h"

// The four states of a loop that an induction over rounds speaks of.
typedef enum LoopPoint {
  MOMENT_START, // before the first round
  MOMENT_SOME,  // after any number of rounds
  MOMENT_NEXT,  // one round later
  MOMENT_FINAL, // after so many rounds that each loop that ends has ended
} LoopPoint;
enum { MOMENT_COUNT = 4 };

// One execution of a loop statement.
typedef struct RuleLoop {
  const Stmt *stmt;
  Version version;
  Names names;
  Term reached;
  const Store *entry; // MOMENT_START may be a round later than this
  Termination at[MOMENT_COUNT];
} RuleLoop;

typedef struct Guess {
  Term at[MOMENT_COUNT];
  size_t hint; // the index of the hint that it comes from, or NO_INDEX
} Guess;

// `loops` holds RuleLoop. A guess holds at MOMENT_FINAL if it holds at MOMENT_START, and at
// MOMENT_NEXT whenever all that are kept hold at MOMENT_SOME.
GArray *guess_invariants(Semantics *semantics, const GArray *loops);
