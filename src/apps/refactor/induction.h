// Proves facts about loops by one induction over the rounds of all of them.
//
// Let every loop of both programs run from its own start, all in step, a loop that has stopped
// standing still. What holds at the start and survives a round holds after any number of rounds,
// and so after enough of them that each loop that ends has ended. A loop that still runs then is
// endless. This needs no pairing of loops, so one loop can be related to two that run in turn.
//
// The facts are found as in Houdini (Flanagan and Leino): guess many, and drop those that fail
// until the rest support each other.
#pragma once

#include "apps/refactor/execute.h"
#include "apps/refactor/opaque.h"

// How to line the loops up. Each way is sound: it changes only which facts can be guessed.
typedef struct Alignment {
  bool peel;        // start the induction after the first round
  bool two_rounds;  // take two rounds as one
  bool rotate;      // let a round go from the middle of the body to the middle, where there is one
  const Stmt *loop; // the one that `peel` and `two_rounds` are for; NULL for all
} Alignment;

// The loops that one level of code runs. Those in the rounds of its loops form the inner group.
typedef struct LoopGroup LoopGroup;

LoopGroup *loop_group_new(void);
void loop_group_free(LoopGroup *group);

typedef struct LoopInduction {
  Opaque opaque;
  Alignment alignment;
  LoopGroup *group; // where loops now go; NULL if nothing will be proved about them
} LoopInduction;

// For Semantics.run_loop, in a semantics that is a LoopInduction.
MergedState induction_run_loop(Semantics *semantics, Executor *executor, const Stmt *stmt,
                               MergedState start);

// Makes the guesses, once the programs have been executed.
void induction_prepare(Opaque *opaque, LoopGroup *group, Solver *solver);

// Adds to `literals` those that switch on what can be proved from them. It may stop once the
// literals of `failure`, which may be NULL, have become impossible. It returns false if Z3 gave up,
// or, after induction_narrow, as soon as they are sure to stay possible.
bool induction_prove(LoopGroup *group, Solver *solver, GPtrArray *literals,
                     const GPtrArray *failure);

// Forgets the guesses that the last call did not prove. With fewer assumptions they would fail too.
void induction_narrow(LoopGroup *group);

// Sets the flag of each hint that the last call proved of some loop.
void induction_proved_hints(const LoopGroup *group, bool *proved);
