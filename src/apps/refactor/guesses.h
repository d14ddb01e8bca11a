// Guesses at what loops keep true, alone and in pairs. Induction sorts out the wrong ones.
#pragma once

#include "apps/refactor/semantics.h"

// The four states of a loop that an induction over rounds speaks of.
typedef enum LoopPoint {
  LOOP_START, // before the first round
  LOOP_SOME,  // after any number of rounds
  LOOP_NEXT,  // one round later
  LOOP_FINAL, // after so many rounds that each loop that ends has ended
} LoopPoint;
enum { LOOP_POINT_COUNT = 4 };

// One execution of a loop statement.
typedef struct RuleLoop {
  const Stmt *stmt;
  Version version;
  Names names;
  Term reached;
  const Store *entry; // LOOP_START may be a round later than this
  MergedState at[LOOP_POINT_COUNT];
} RuleLoop;

typedef struct Guess {
  Term at[LOOP_POINT_COUNT];
  size_t hint; // the index of the hint that it comes from, or NO_INDEX
} Guess;

// `loops` holds RuleLoop. A guess holds at LOOP_FINAL if it holds at LOOP_START, and at
// LOOP_NEXT whenever all that are kept hold at LOOP_SOME.
GArray *guess_invariants(Semantics *semantics, const GArray *loops);
