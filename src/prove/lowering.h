// Lowers a model to a classic analysis. client.c writes the most general client, schedule.c
// interleaves the two sides of each call, and an Encoding says what each statement does to a
// structure.
#pragma once

#include "prove/script.h"

typedef struct Encoding Encoding;

// Where both sides have returned or thrown alike.
typedef struct CallEnds {
  Point goes_on; // and the client may make another call
  Point last;    // and it may not: after a destructor or a final exception
} CallEnds;

struct Lowering {
  Model *model;
  const Plan *plan;
  const GArray *facts; // Fact: what a new method must keep
  const Encoding *encoding;
  Script *script;
  const CallCase *call_case; // the one at hand
  Point invariant;           // between calls
  GArray *ends;              // CallEnds, by call case
};

// Where control is after a statement. What cannot happen is NO_POINT.
typedef struct Successors {
  Point next;
  Point otherwise;
  Point fault;
  Alarm alarm; // for the fault
} Successors;

// A side comes to the head of a loop.
typedef struct Arrival {
  const Routine *routine;
  const Loop *loop;
  bool in_step; // the other side has had its turn, or is done
} Arrival;

// Each function continues the graph from a Point, and most return where that leads.
struct Encoding {
  // Fills the library's sets, and includes its files.
  void (*declare)(Lowering *lowering);
  // The .tvs text of the heap before any object exists.
  const char *empty_input;
  // Sets the fields of a new pair of objects to zero.
  Point (*start)(Lowering *lowering, Point from);
  // Chooses the arguments of the call case.
  Point (*enter)(Lowering *lowering, Point from);
  // Unless `faults`, a run that faults here may simply have no successor.
  Successors (*execute)(Lowering *lowering, Point from, const Routine *routine,
                        const Statement *statement, bool faults);
  // For STATEMENT_CHECK_PATH. It may be NULL, or return NO_POINT, if the encoding cannot check
  // that.
  Point (*check_path)(Lowering *lowering, Point from, const Routine *routine,
                      const Statement *check);
  // Clears the locals (ProgramVariable) that have died.
  Point (*forget)(Lowering *lowering, Point from, const GPtrArray *dead);
  Point (*arrive)(Lowering *lowering, Point from, const Arrival *arrival);
  // Checks that Super and Sub return the same, or emit it (events.h).
  Point (*compare_results)(Lowering *lowering, Point from, Sort sort, Rvalue a, Rvalue b,
                           Alarm alarm);
  // Sub is alone, and returns this node to the client. Only the fused encoding can do that.
  Point (*give_node)(Lowering *lowering, Point from, Rvalue node);
  // Ends the call, and checks the correspondence. `two_objects`: HOLDER_OTHER is in use.
  Point (*leave)(Lowering *lowering, Point from, bool two_objects);
  // Ends the last call, and checks that Sub has freed all but what so many holders lead to.
  Point (*drop_object)(Lowering *lowering, Point from, size_t holders);
  // Checks the %invariants, and after a new method the facts.
  void (*check_invariants)(Lowering *lowering, Point from);
  // Keeps one of two objects, as the receiver of the next call.
  Point (*keep_object)(Lowering *lowering, Point from, Holder holder);
  // Appends the PredicateMeanings of the predicates at a place.
  void (*explain)(const Lowering *lowering, const Vocabulary *vocabulary, const ProgramPoint *place,
                  GArray *meanings);
  // For a root, the predicates that hold its value, in the same order for like roots.
  GPtrArray *(*root_predicates)(const Lowering *lowering, const ProgramVariable *root);
  // An atom of a %brand over the variables v and w. NULL for the fused vocabulary.
  const Formula *(*claim_atom)(const Lowering *lowering, const Atom *atom, const char *v,
                               const char *w);
};

extern const Encoding fused_encoding;
extern const Encoding two_heap_encoding;

// Builds the whole script, short of finishing it. False if the library cannot be read.
bool lowering_write(Lowering *lowering);

// Interleaves two routines, of which the first may be NULL, from `from` to `end`. `finish` is
// called for each way in which both can return or throw.
typedef void FinishCall(Lowering *lowering, Point from, const Statement *const at[SIDE_COUNT],
                        Point end);
void schedule_call(Lowering *lowering, Point from, Routine *const routines[SIDE_COUNT],
                   FinishCall *finish, Point end);
// The same for a routine that runs alone, and must neither fault nor throw.
Point schedule_alone(Lowering *lowering, Point from, Routine *routine);
