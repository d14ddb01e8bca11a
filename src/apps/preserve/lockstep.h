// Both versions side by side, compared crossing by crossing.
//
// Two traces are equivalent if one bijection of addresses fits all their crossings. It is built on
// the way: two cells become partners when both cross for the first time.
#pragma once

#include "apps/preserve/execution.h"

typedef enum Stop {
  STOP_PAUSED,    // it can go on
  STOP_CHOICE,    // both wait for a value of one type: call lockstep_choose
  STOP_ENDED,     // both traces are over
  STOP_DIFFERENT, // the last crossings differ
  STOP_LIMIT,     // it is not known how one of the traces goes on
  STOP_MISFIT,
} Stop;

// In Lockstep.partners: the cell has crossed, but its partner is garbage.
#define PARTNER_GONE UINT32_MAX

typedef struct Lockstep {
  Execution *execution[VERSION_COUNT];
  GArray *partners[VERSION_COUNT]; // uint32_t by reference; 0 for a cell that has not crossed
  Crossing last[VERSION_COUNT];
  size_t length;       // of the common trace so far
  Value greatest_data; // of all that were ever chosen
} Lockstep;

Lockstep *lockstep_new(const Revision *revision);
// Only a new one can be copied, or one for which lockstep_run has given STOP_PAUSED or STOP_CHOICE.
Lockstep *lockstep_copy(const Lockstep *lockstep);
void lockstep_assign(Lockstep *lockstep, const Lockstep *from);
void lockstep_free(Lockstep *lockstep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lockstep, lockstep_free)

// Compares the next crossing of each version.
Stop lockstep_step(Lockstep *lockstep);

// Goes on until there is another reason to stop, or for about `steps` statements.
Stop lockstep_run(Lockstep *lockstep, uint64_t steps);

void lockstep_choose(Lockstep *lockstep, Value value);

// The statements that both versions have run, and the words that they hold.
uint64_t lockstep_steps(const Lockstep *lockstep);
size_t lockstep_size(const Lockstep *lockstep);
