// What the files of the specializer share:
//
//   specialize.c   passes over the program, until one learns nothing new; calls and returns
//   meeting.c      where paths meet
//   accesses.c     blocks and pointers
//   integers.c     ints
//   recursion.c    calls of a function by itself
//
// A function that handles a statement takes the state. It may split it, and passes each part to
// specializer_go_on or specializer_give_up.
#pragma once

#include "ir/liveness.h"
#include "prove/safety/specialize.h"
#include "prove/safety/state.h"

// The dimensions below this are ghosts, for the one assumption of a proof (integers.c).
enum { DIMENSION_ALLOCATIONS, DIMENSION_SPARE, FIRST_DIMENSION };

typedef struct FunctionFacts {
  Liveness *liveness;
  bool *is_meeting; // by statement: it has several predecessors
  bool *heads_loop;
  bool is_recursive;
} FunctionFacts;

typedef struct Specializer {
  const Program *program;
  Specialization options;
  GHashTable *facts; // Function -> FunctionFacts

  // What has been learned. A pass that adds to it is repeated.
  GArray *repeated_types; // BlockType: those that get no fixed block
  GHashTable *widened;    // the keys of the ints that may have any value at a loop head
  GHashTable *targets;    // the key of a variable -> KnownValue: the first heap pointer it held
  bool has_learned;
  bool is_outdated; // the layout has constants that the next pass will not make

  // Of this pass:
  HeapProgram *code;
  GHashTable *met;       // the key of a state -> its node + 1
  GHashTable *constants; // the key of an int at a loop head -> GArray of the values it has had
  GQueue pending;        // KnownState
} Specializer;

// ---- specialize.c

const FunctionFacts *specializer_facts(Specializer *specializer, const Function *function);

// Adds a step from the state's node to a new one, where the state then is.
void specializer_emit(Specializer *specializer, KnownState *state, HeapStep step);
// Goes on at this statement of the top frame. `has_forked` if other parts of the state do too.
void specializer_go_on(Specializer *specializer, KnownState *state, size_t statement,
                       bool has_forked);
// The same after giving the statement at hand its result.
void specializer_complete(Specializer *specializer, KnownState *state, KnownValue result,
                          bool has_forked);
// Ends the path with an alarm. The text must outlive the heap program.
void specializer_give_up(Specializer *specializer, KnownState *state, AlarmKind kind,
                         const char *text);
void specializer_fault(Specializer *specializer, KnownState *state, Fault fault);

// ---- meeting.c

// Forgets the top frame's ints and temporaries that are dead.
void meeting_drop_dead(Specializer *specializer, KnownState *state);
// Brings the state into a normal form, and queues it unless it has been met before.
void meeting_arrive(Specializer *specializer, KnownState *state, bool heads_loop);
// Ends a run, in which no block may have been lost.
void meeting_end(Specializer *specializer, KnownState *state);

// ---- accesses.c

void access_add_globals(Specializer *specializer, KnownState *state);
void access_global(Specializer *specializer, KnownState *state);
void access_protect(Specializer *specializer, KnownState *state);
void access_allocate(Specializer *specializer, KnownState *state);
void access_free(Specializer *specializer, KnownState *state);
void access_place(Specializer *specializer, KnownState *state); // a load, a store or an address
void access_convert(Specializer *specializer, KnownState *state, Type to);
void access_compare(Specializer *specializer, KnownState *state);

// Returns a KnownState for each value that the slot of this block may have, which `target` then
// holds. It takes the state, and the caller takes the array and its states.
GPtrArray *access_load_slot(Specializer *specializer, KnownState *state, KnownValue block,
                            Slot *slot, KnownName target);
void access_store_slot(Specializer *specializer, KnownState *state, KnownValue block, Slot *slot,
                       KnownValue value);
// Notes that blocks of this type are to be on the heap, from the next pass on.
void access_repeat_type(Specializer *specializer, BlockType type);
// Whether a fixed block exists, and has not been freed.
bool access_is_live(const KnownState *state, size_t block);

// ---- integers.c

void integers_start(Specializer *specializer, KnownState *state);
void integers_note_allocation(Specializer *specializer, KnownState *state);
// A new int of any value.
KnownValue integers_unknown(Specializer *specializer, KnownState *state);
void integers_convert(Specializer *specializer, KnownState *state);
void integers_compute(Specializer *specializer, KnownState *state);
void integers_compare(Specializer *specializer, KnownState *state);
// Gives dimension FIRST_DIMENSION + i the value of sources[i] (KnownValue), and forgets the rest.
void integers_move(Specializer *specializer, KnownState *state, GArray *sources);

// ---- recursion.c

// The top frame calls its own function.
void recursion_descend(Specializer *specializer, KnownState *state);
// The top frame returns `result`. Goes on with the paths on which it does so to an activation of
// its own function, and returns the state for the other path, or NULL.
KnownState *recursion_ascend(Specializer *specializer, KnownState *state, KnownName result);
