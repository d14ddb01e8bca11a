// The semantics of instances: a sketch whose choices are left to Z3.
#pragma once

#include "apps/refactor/semantics.h"
#include "apps/refactor/sketch.h"

typedef struct Holes {
  Semantics semantics;
  const Sketch *sketch;
  Store *start; // any state
  // By choice. It has value i if flag i is its first flag that holds, or its last value if none
  // does.
  Term **flags;
  Term repeats; // some loop that has been executed goes round twice, and then ends
  Term *acts;   // by element: one of its uses so far changes the state
} Holes;

void holes_init(Holes *holes, const Z3 *z3, const Sketch *sketch);
void holes_clear(Holes *holes);

// Whether the choice has the value at this index.
Term holes_picks(const Holes *holes, size_t choice, size_t index);

// Whether each element writes and reads only what it may, and writes what it has to.
Term holes_respect_frames(Holes *holes);
// Whether the choices that make no difference have their plainest value.
Term holes_are_tidy(const Holes *holes);
// Whether the assumptions about elements, or else the others, hold in the store.
Term holes_meet_assumptions(Holes *holes, const Store *store, bool about_elements);

// What the start state must lead to. A run must pass the `require`s of %before.
typedef enum SynthesisGoal {
  GOAL_DIFFERENCE, // the programs differ
  GOAL_END,        // both end within the sketch's rounds
  GOAL_ANY_RUN,
  GOAL_NONE, // the programs are not even run
} SynthesisGoal;

Term holes_reach_goal(Holes *holes, SynthesisGoal goal);

// An int that is the greater the more happens in the code executed so far.
Term holes_activity(const Holes *holes);

// A store of constants.
Store *holes_store(Holes *holes, const int64_t *values);

// The term with the instance's picks in its holes.
Term holes_fill(const Holes *holes, const Instance *instance, Term term);
