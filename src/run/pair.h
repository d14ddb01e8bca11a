// Runs calls on a Super and a Sub side by side, and judges each by the %subtype claim.
#pragma once

#include "run/facts.h"
#include "run/leaks.h"
#include "run/machine.h"
#include "run/pairing.h"
#include "run/sequence.h"

typedef enum Judgement {
  JUDGEMENT_AGREED,      // the sequence goes on
  JUDGEMENT_EXCLUDED,    // no client makes this call, or nothing can follow it; it shows nothing
  JUDGEMENT_ABANDONED,   // an int overflowed, or the code makes a free choice or is not supported
  JUDGEMENT_SUPER_FAILS, // Super faults, runs forever or exceeds the step limit: a warning
  JUDGEMENT_STEP_LIMIT,  // Sub exceeds the step limit
  JUDGEMENT_VIOLATED,
} Judgement;

typedef enum Violation {
  VIOLATION_NONE,
  VIOLATION_RESULT,
  VIOLATION_EXCEPTION,
  VIOLATION_OUTPUT,
  VIOLATION_DESTRUCTOR,

  VIOLATION_FAULT, // of Sub; or of Super, after a new method, where it never faults alone
  VIOLATION_REQUIRE,
  VIOLATION_ENDLESS,
  // From here on, the state after the call is wrong.
  VIOLATION_FIELDS,    // see `mismatch`
  VIOLATION_LEAK,      // see PairState.leaks
  VIOLATION_KEPT_NODE, // see `kept`
  VIOLATION_RELATION,  // see `relation`
  VIOLATION_INVARIANT, // see `invariant`
  VIOLATION_FACT,      // see `fact`
} Violation;

// The `reason` of a counterexample in JSON.
const char *violation_reason(Violation violation);

// Crash: Sub faults, throws or hangs where Super does not. Output: every other difference.
typedef enum Oracle { ORACLE_CRASH = 1, ORACLE_OUTPUT = 2, ORACLE_BOTH = 3 } Oracle;

// "crash" or "output"; NULL for neither or both.
static inline const char *oracle_name(Oracle oracle) {
  return oracle == ORACLE_CRASH ? "crash" : oracle == ORACLE_OUTPUT ? "output" : NULL;
}

// What one call did.
typedef struct Step {
  Judgement judgement;
  Violation violation;
  Oracle oracle; // the one that objects
  Side culprit;  // of a fault or an endless run
  bool ran[SIDE_COUNT];
  CallEnd ending[SIDE_COUNT]; // where `ran`
  bool had_low_limit;         // the step limit was lower than a heap of this size deserves
  size_t object;              // the pair of objects whose state is wrong

  Mismatch mismatch;
  Couple kept; // nodes returned together that no longer correspond
  const Relation *relation;
  const ClaimFormula *invariant;
  const Fact *fact;
  const Fact *doubt; // with any judgement: a fact that is broken, but not proved of Super; or NULL
} Step;

// Whether a side has ended in an exception that Exception.is_incomparable.
bool step_is_incomparable(const Program *program, const Step *step);

typedef enum PairPhase {
  PHASE_PLAIN,
  PHASE_ADOPTED,  // Super has taken over a state that a new method changed
  PHASE_DETACHED, // it could not: Sub goes on alone, and only its faults and invariants count
} PairPhase;

// Both sides live in one heap, and share no cell.
typedef struct PairState {
  Heap *heap;
  GArray *objects; // Couple: o0, o1, ...
  GArray *kept;    // Couple: nodes that were returned together
  PairPhase phase;
  Leaks leaks;
} PairState;

PairState *pair_state_new(void);
PairState *pair_state_copy(const PairState *state);
void pair_state_free(PairState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PairState, pair_state_free)
void pair_state_assign(PairState *state, const PairState *from);

static inline Couple pair_state_object(const PairState *state, size_t number) {
  return g_array_index(state->objects, Couple, number);
}

// An inherited method may return an object of the base class, of which the claim's lines say
// nothing.
bool pair_objects_are_as_claimed(const SubtypeClaim *claim, const Heap *heap, Couple objects);

// A call may take this many steps, and more on a large heap.
enum { PAIR_STEP_LIMIT = 1000000 };

typedef struct Invariants Invariants;

typedef struct Pair {
  const SubtypeProblem *problem;
  PairState *state;
  Oracle oracle;                  // differences that the other oracle reports are passed over
  bool super_only;                // run Super alone; it then stands on both sides of each Couple
  bool defers_state;              // leave pair_check_state to the caller where possible
  bool has_low_limit[SIDE_COUNT]; // use a much lower step limit on this side
  GPtrArray *slow_on_huge_ints;   // Operation: and on these, when they get a huge int
  uint64_t work; // statements run and words visited: a clock that every machine agrees on
  uint64_t calls;
  GHashTable *super_records; // see leaks_find_super_records
  // Of the last call:
  GString *output[SIDE_COUNT];
  GArray *destroyed[SIDE_COUNT]; // Destruction, sorted
  Value further_results[SIDE_COUNT][FUNCTION_MAX_FURTHER_RESULTS];
  Machine *machine;
  Pairing *pairing;
  Collector *collector;
  Invariants *invariants;
  Correspondence *mirror; // pairs Super with itself
  size_t collect_at;      // the heap length at which garbage is next collected
} Pair;

// It holds no object yet.
Pair *pair_new(const SubtypeProblem *problem);
void pair_free(Pair *pair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pair, pair_free)
void pair_reset(Pair *pair);

// A call as one side sees it.
typedef struct BoundCall {
  const Function *method;
  Value receiver;
  Value arguments[OPERATION_MAX_ARITY];
} BoundCall;

// False if no client can make the call now. `nodes` has one for each node argument; if it is NULL,
// they are taken from the last pair_pairing.
bool pair_bind(Pair *pair, const Call *call, Side side, Value receiver, const Couple *nodes,
               BoundCall *binding);

// Unless the judgement is JUDGEMENT_AGREED, the state can be looked at but not continued from.
Judgement pair_call(Pair *pair, const Call *call, Step *step);

// Under guessed lines, the client passes only nodes that surely belong together (run/handles.h).
// pair_pairing must have numbered the receiver's nodes.
bool pair_may_pass_nodes(Pair *pair, const Call *call);

// Checks %field, %relation and %invariant lines and kept nodes, as pair_call does.
Judgement pair_check_state(Pair *pair, Step *step);

// The same for leaks alone.
Judgement pair_check_leaks(Pair *pair, Step *step);

// Makes the client responsible for the blocks that these nodes lead to, and no object does.
void pair_hand_over(Pair *pair, Couple nodes);

// The declared pairing of one pair of objects, valid until the pair is next used.
const Pairing *pair_pairing(Pair *pair, size_t object);

// Collects garbage, which renumbers references. Equal results mean equal futures.
Fingerprint pair_canonicalize(Pair *pair);
