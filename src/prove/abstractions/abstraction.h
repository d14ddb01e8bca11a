// The parts from which the fused encoding is put together (doc/proofs.md).
//
// An Abstraction follows one aspect of the state, such as what reaches what. It owns some
// predicates, whose definitions and actions are TVP in predicates/fused/ and tvp/fused/, and keeps
// them true by adding actions to the graph. Every hook may be NULL. A hook is called under every
// plan, and adds nothing if the plan or the program has no use for its module.
#pragma once

#include "prove/lowering.h"

// A statement that is being translated to actions, and the Point before it.
typedef struct Translation {
  Lowering *lowering;
  const Routine *routine;
  const Statement *at;
  Point from;
  bool faults; // whether a run that faults here must have a successor
} Translation;

// How the values of one Sort are kept. Each sort belongs to one abstraction.
typedef struct Representation {
  // The predicates that hold a variable, in the same order for like ones. The caller frees it.
  GPtrArray *(*predicates)(const Lowering *lowering, const ProgramVariable *variable);
  // Adds the updates that make a variable a copy of a value.
  void (*copy)(const Lowering *lowering, Action *draft, const ProgramVariable *variable,
               Rvalue value);
  // For a sort that lives in the numbers: adds the numeric statement that goes with that. Without a
  // value it forgets the variable. Such a sort has no `equal`.
  void (*assign)(const Lowering *lowering, Action *draft, const ProgramVariable *variable,
                 const Rvalue *value);
  // A closed formula that is 1 if the two are surely equal.
  const Formula *(*equal)(const Lowering *lowering, Rvalue left, Rvalue right);
  // A formula on v: the variable has a use for this individual. NULL if it never has.
  const Formula *(*keeps)(const Lowering *lowering, const ProgramVariable *variable);
  // Gives the parameter at this position of Sub's routine any value that a client may pass.
  Point (*pass)(Lowering *lowering, Point from, guint position);
  // Runs a statement whose operands, field or target have this sort.
  Successors (*execute)(const Translation *translation);
} Representation;

// x.link = y. The predicates x and y need not be variables of the program.
typedef struct LinkStore {
  const char *x;
  const HeapField *link;
  const char *y;
  Point done;
} LinkStore;

// The end of a call, in order. A call that writes nothing has only FORGETTING and DROPPED.
typedef enum ExitStage {
  EXIT_RETURNED,    // the results agree
  EXIT_COMMITTING,  // data in the objects has been compared
  EXIT_FORGETTING,  // the arguments are about to go
  EXIT_NORMALIZING, // only the objects' fields are left
  EXIT_DROPPED,     // unreachable nodes are gone
  EXIT_CHECKING,    // the correspondence is checked next
  EXIT_PARTING,     // of two objects, only the receiver of the next call still has roots
} ExitStage;

// Why a plan gave no proof.
typedef struct Setback {
  const Model *model;
  const GArray *facts; // Fact
  const Plan *plan;
  AlarmKind alarm;    // ALARM_NONE if the attempt grew too large or could not go on
  Side side;          // whose turn it was
  const Proof *proof; // for a cure: the attempt that raised the alarm
} Setback;

// Where a figure learns what the predicates at a place mean.
typedef struct Legend {
  const Lowering *lowering;
  const Vocabulary *vocabulary;
  const ProgramPoint *place;
  GArray *meanings; // PredicateMeaning
} Legend;

typedef struct Abstraction {
  // ---- Vocabulary
  // Fills the sets that the library ranges over, and includes its files.
  void (*declare)(Lowering *lowering);
  // Appends the names of its pins for one side of an object (pins.h).
  void (*add_pins)(const Lowering *lowering, Side side, Holder holder, GPtrArray *pins);
  void (*explain)(const Legend *legend);

  // ---- The graph
  // Before the constructors.
  Point (*start)(Lowering *lowering, Point from);
  // Around a statement that another module's Representation runs.
  Point (*before_statement)(const Translation *translation, Point from);
  Successors (*after_statement)(const Translation *translation, Successors after);
  // Leads the cases of a store that it handles to store->done, and returns the rest or NO_POINT.
  Point (*divert_store)(Lowering *lowering, Point from, const LinkStore *store);
  Point (*at_loop_head)(Lowering *lowering, Point from, const Arrival *arrival);
  // Before unreachable nodes are dropped.
  Point (*before_drop)(Lowering *lowering, Point from);
  // The client goes on with the first `holders` of its objects.
  Point (*at_exit)(Lowering *lowering, Point from, ExitStage stage, size_t holders);

  // ---- Refinement
  // Changes the features, and returns true, if this alarm has one known remedy.
  bool (*cure)(const Setback *setback, Features *features);
  // Appends the Features, each one step from the plan's, that might get past the setback.
  void (*suggest)(const Setback *setback, GArray *features);
} Abstraction;

extern const Abstraction reachability_abstraction, sentinels_abstraction, rings_abstraction,
    flags_abstraction, data_abstraction, order_abstraction, remembered_abstraction,
    distinct_abstraction, partners_abstraction, sizes_abstraction, storage_abstraction,
    garbage_abstraction, brands_abstraction, stale_abstraction;
extern const Representation node_representation, data_representation, count_representation,
    flag_representation;

// All of them, in the order in which their hooks are called, and then NULL.
extern const Abstraction *const abstractions[];

// Loops over the abstractions that have this hook.
#define FOR_EACH_ABSTRACTION_WITH(hook, abstraction)                                               \
  for (const Abstraction *const *slot = abstractions, *abstraction; (abstraction = *slot); slot++) \
    if (abstraction->hook)

const Representation *representation_of(Sort sort);

// Assignments to variables of any sorts, as two drafts.
typedef struct Assignments {
  Action *statements; // numeric ones, which run in order
  Action *updates;    // which happen at once
} Assignments;

Assignments assignments_new(Script *script, const char *title);

// Without a value, the variable is cleared.
void assignments_add(const Lowering *lowering, Assignments *assignments,
                     const ProgramVariable *variable, const Rvalue *value);
Point assignments_run(Script *script, Point from, Assignments assignments);

// ---- For the modules

static inline Successors goes_to(Point next) {
  return (Successors){.next = next, .otherwise = NO_POINT, .fault = NO_POINT};
}

// The predicates of the statement's target and operands.
const char *translation_target(const Translation *translation);
const char *translation_left(const Translation *translation);
const char *translation_right(const Translation *translation);

// A branch on == or !=, by two library actions that take both operands.
Successors branch_on_equality(const Translation *translation, const char *equal,
                              const char *unequal);

// For a Representation that keeps a variable in the one predicate that it is named for.
GPtrArray *own_predicate(const Lowering *lowering, const ProgramVariable *variable);

// Sets of VariableKinds.
typedef enum VariableKinds {
  LOCALS = 1 << VARIABLE_LOCAL,
  ROOTS = 1 << VARIABLE_ROOT,
  ARGUMENTS = 1 << VARIABLE_ARGUMENT,
  ALL_VARIABLES = LOCALS | ROOTS | ARGUMENTS,
} VariableKinds;

// Each adds predicates to a set of the library: those of one side, or with NULL those of both.
void declare_variables(const Lowering *lowering, const char *set, Sort sort, VariableKinds kinds,
                       const Side *side);
void declare_fields(const Lowering *lowering, const char *set, Sort sort, const Side *side);
// Such as Root_a.
const char *side_set(const Lowering *lowering, const char *stem, Side side);

// A predicate that this claim's vocabulary lacks is passed over.
void legend_add(const Legend *legend, const char *predicate, PredicateMeaning meaning);
