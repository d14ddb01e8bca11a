// One attempt to prove a %subtype claim: the classic analysis that the claim lowers to under a
// plan, its fixpoint, and how to read that in terms of the classes.
#pragma once

#include "base/diagnostics.h"
#include "engine/fixpoint.h"
#include "prove/alarm.h"
#include "prove/plan.h"

typedef enum ProofStatus {
  PROOF_COMPLETE,    // the fixpoint has no message, every operation ends in it, and no run hangs
  PROOF_ALARM,       // a message: the claim may be false, or the abstraction too coarse
  PROOF_UNMODELLED,  // a run reaches a construct that the prover does not model
  PROOF_NO_EXIT,     // some operation never returns or throws
  PROOF_MAY_NOT_END, // there is no message, but Sub may run for ever where Super ends
  PROOF_TOO_LARGE,   // the limit on structures was hit
  PROOF_STOPPED,     // the budget ran out, or the engine could not go on
} ProofStatus;

typedef enum ProgramPointKind {
  POINT_CLIENT, // between calls
  POINT_ENTRY,  // the arguments are being chosen
  POINT_BODY,   // side `turn` is about to run its statement
  POINT_EXIT,   // both sides are done; the checks run
} ProgramPointKind;

// What a location of the analysis stands for.
typedef struct ProgramPoint {
  ProgramPointKind kind;
  const CallCase *call_case;          // NULL between calls
  const Routine *routine[SIDE_COUNT]; // what each side is running, or NULL
  const Statement *at[SIDE_COUNT];    // each side's next statement (and source line), or NULL
  Side turn;
  bool minor;    // inside the actions of one statement: not worth showing
  bool must_end; // the claim is false if a run goes on for ever through such points alone
} ProgramPoint;

// Whether the side that has the turn starts a round of a loop here.
static inline bool program_point_heads_loop(const ProgramPoint *place) {
  return place->kind == POINT_BODY && !place->minor && place->at[place->turn] &&
         statement_heads_loop(place->routine[place->turn], place->at[place->turn]);
}

// What a predicate means to a reader of the classes.
typedef enum PredicateRole {
  ROLE_ROOT,     // p(v): a pointer field of the object
  ROLE_LOCAL,    // p(v): a pointer variable
  ROLE_LINK,     // p(v,w): a pointer field of a node
  ROLE_PIN_LINK, // p(v): that field points to the node where `target` holds (it closes a ring)
  ROLE_FLAG,     // p(v): a bool field of a node
  ROLE_FREED,    // p(v)
  ROLE_BRAND,    // p(v), for both sides; usually 1/2 on the nodes that nobody has looked at
  ROLE_HOLDS,    // p(v): this side stored the argument `name` in v during this call
  ROLE_REACH,    // p(v): this side reaches v, so v is one of its nodes
  ROLE_ON_SIDE,  // p(v), two heaps only: v is a node of this side
  ROLE_PARTNER,  // p(v,w), two heaps only: v and w correspond
  ROLE_VALUE,    // p(v): v is not a node but stands for the data argument `name`
} PredicateRole;

typedef struct PredicateMeaning {
  size_t predicate;
  PredicateRole role;
  Side side;
  const char *name; // as in the source
  size_t target;    // for ROLE_PIN_LINK. For ROLE_LOCAL, 0 or the predicate that says it is unset
  bool backbone;    // a link that gives the order of a list or the children in a tree
} PredicateMeaning;

typedef struct Script Script;
typedef struct Lowering Lowering;

typedef struct Proof {
  ProofStatus status;
  Plan plan;
  Correspondence *correspondence; // the plan's
  Model *model;
  Lowering *lowering;
  Analysis *analysis; // NULL, like the fixpoint, only with PROOF_STOPPED
  Fixpoint *fixpoint;
  size_t invariant; // the location between calls
  size_t effort;    // of all the attempts up to this one, in structures

  // Unless the proof is complete:
  char *reason;            // a phrase, such as "the results may differ"
  const CallCase *culprit; // or NULL
  const Finding *alarm;    // or NULL; it has the witness, and its edge leads from the place
  Location loop;           // with PROOF_MAY_NOT_END: the head of one that may not
  Side loop_side;
  AlarmKind alarm_kind;
} Proof;

void proof_free(Proof *proof);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proof, proof_free)

ProgramPoint proof_place(const Proof *proof, size_t label);

// The PredicateMeanings of the predicates at a location. The caller frees the array.
GArray *proof_meanings(const Proof *proof, size_t label);

// What the ints are called at a location, by Dimension: as in the source where they are live, with
// the class in front if both sides have that name. The caller frees them with g_strfreev.
char **proof_int_names(const Proof *proof, size_t label);

// How many structures the locations of one call case hold.
size_t proof_call_case_structures(const Proof *proof, const CallCase *call_case);

// For the prover. `any` is some model of the problem. `facts` (Fact) are what a new method must
// keep. The plan is copied. Termination is left to termination_demand.
Proof *proof_attempt(const Model *any, const Plan *plan, const GArray *facts,
                     const FixpointOptions *options);
