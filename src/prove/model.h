// A %subtype claim as the prover sees it: each operation is one graph of instructions per side,
// with no calls, no objects and no exceptions left in it.
//
// Calls are inlined, an object becomes the variables that hold its fields, and a caught exception
// becomes a jump. What cannot be flattened becomes an instruction that stops the proof if it is
// ever reached, so a model never misrepresents the classes.
#pragma once

#include "base/each.h"
#include "run/problem.h"

// How the abstraction represents a value.
typedef enum Sort {
  SORT_NODE,  // a pointer
  SORT_DATA,  // data, or an int that meets those in nodes or is only copied and compared
  SORT_COUNT, // any other int
  SORT_FLAG,  // a bool
  SORT_COUNT_OF_SORTS,
} Sort;

// Data is followed by *class*: the data fields that correspond form one class.
#define DATA_CLASS_ANY SIZE_MAX         // an argument or null
#define DATA_CLASS_MIXED (SIZE_MAX - 1) // from fields of several classes

// An object whose identity is known while flattening.
typedef struct Entity {
  const Record *class;
  Side side;
  const char *name; // the path to it, ending in a dot; empty for the receiver
  size_t holder;    // which of the client's objects it is or belongs to; NO_INDEX for a temporary
  size_t serial;    // 0 for the client's object itself, then in order of creation
} Entity;

// The client's objects in one call: the receiver, and one that is passed in or returned.
enum { HOLDER_RECEIVER, HOLDER_OTHER, HOLDER_COUNT };

typedef enum SlotKind {
  SLOT_LOCAL,
  SLOT_ROOT,     // a field of an object that outlives the call
  SLOT_ARGUMENT, // chosen by the client, read by both sides and written by neither
} SlotKind;

// What the value of a count may have gone through. It guides the choice of what the count counts.
typedef struct History {
  bool computed; // arithmetic
  bool lowered;  // a subtraction
  bool given;    // it comes from an argument or a large constant
} History;

// A variable.
typedef struct Slot {
  size_t index;
  const char *name; // as in the source; NULL for a temporary
  SlotKind kind;
  Sort sort;
  Side side;
  const char *predicate; // locals that are never live together share one
  const Entity *entity;  // of a root
  const Field *field;    // of a root
  size_t data_class;
  History history;
  bool is_constant; // an argument that stands for the constant `value` (constants.h)
  int64_t value;
} Slot;

// A field of one side's nodes.
typedef struct Column {
  const Field *field; // NULL for the bookkeeping of a recursion
  const char *name;
  Sort sort;
  Side side;
  const char *predicate;
  size_t data_class;
} Column;

typedef struct FlatOperand {
  Slot *slot; // NULL for a constant
  int64_t constant;
} FlatOperand;

typedef enum InstructionKind {
  INSTRUCTION_SKIP,
  INSTRUCTION_COPY,       // target = left
  INSTRUCTION_LOAD,       // target = left.column
  INSTRUCTION_STORE,      // left.column = right
  INSTRUCTION_ARITHMETIC, // target = left op right, with a divisor that is not 0
  INSTRUCTION_BRANCH,     // if (left op right) goto next; else goto otherwise
  INSTRUCTION_NEW,        // target = new node
  INSTRUCTION_FREE,       // free(left)
  INSTRUCTION_CHOOSE,     // target = any value
  // In a recursion that relinks, `right` is the last of a chain of nodes whose field `guarded` was
  // stored early. The proof stops unless right is usable and `left` is not an earlier one of them.
  INSTRUCTION_GUARD,
  // The rest end the routine.
  INSTRUCTION_RETURN,     // with the value `left` if `has_value`
  INSTRUCTION_THROW,      // the exception left.constant
  INSTRUCTION_FAULT,      // a failed assert, for one; `text` says which fault
  INSTRUCTION_UNMET,      // a failed require
  INSTRUCTION_UNMODELLED, // `text` names the construct
} InstructionKind;

// Which object a routine returns, if its result is one.
typedef enum Returned {
  RETURNED_NO_OBJECT,
  RETURNED_RECEIVER,
  RETURNED_ARGUMENT,
  RETURNED_NEW, // its fields are now the roots of HOLDER_OTHER
} Returned;

typedef struct Loop Loop;

typedef struct Instruction {
  size_t index;
  InstructionKind kind;
  Location location;
  Slot *target;
  FlatOperand left;
  FlatOperand right;
  Operator op;
  Sort sort;       // of the operands of a branch, or of a returned value
  bool is_integer; // a branch on ints of SORT_DATA, for which null stands for 0
  bool has_value;
  bool avoidable; // not modelled, but another plan may never come here
  const Column *column;
  const Column *guarded;
  const char *text;
  Returned returned;
  struct Instruction *next;
  struct Instruction *otherwise;

  GPtrArray *live; // the locals (Slot) that may still be read, before this instruction
  Loop *loop;      // if this is the head of a loop
  bool in_loop;
  bool may_give_up; // a failed require or assert can follow
} Instruction;

struct Loop {
  bool *contains; // by instruction index
  bool outermost;
  bool followed;       // by another loop
  const Slot *cursor;  // the pointer that the loop advances, or NULL
  GPtrArray *counters; // the Slots of SORT_COUNT that it changes
};

typedef struct Routine {
  Side side;
  const Function *method;
  GPtrArray *instructions; // Instruction; the first is the entry
  GPtrArray *slots;        // its locals
  GPtrArray *parameters;   // the Slots that the client fills, in order; constants come last
} Routine;

// One way for the client to call an operation.
typedef struct CallCase {
  size_t index;
  const Operation *operation;
  const char *name;
  const char *label;            // the start of the names of its locations
  Routine *routine[SIDE_COUNT]; // Super's is NULL for a new method
  bool passes_other;            // an object parameter is not the receiver
} CallCase;

// What a plan can change about the model.
typedef struct Modelling {
  bool suspends;     // a recursion that relinks is treated like any other
  bool names_limits; // a large constant that meets a count is a variable (constants.h)
} Modelling;

typedef struct Model {
  const SubtypeProblem *problem;
  const Correspondence *correspondence;
  Modelling modelling;
  GPtrArray *scenarios; // CallCase: the constructors, then the methods
  GPtrArray *relations; // Routine, by SubtypeClaim.relations; each returns a flag
  GPtrArray *routines;  // all Routines
  GPtrArray *slots;     // Slot
  GPtrArray *columns;   // Column
  GPtrArray *entities;  // Entity
  GArray *held;         // Binding (context.h): the objects that the constructors leave in fields
  bool constructed[SIDE_COUNT]; // some constructor returns, so `held` is known
  size_t data_classes;          // at least 1
  GHashTable *counts;           // the Locals, Fields and Functions (results) of SORT_COUNT
  GStringChunk *strings;
} Model;

// `correspondence` decides which data fields form a class. It must outlive the model.
Model *model_new(const SubtypeProblem *problem, const Correspondence *correspondence,
                 Modelling modelling);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

// A string that lives as long as the model.
const char *model_string(const Model *model, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Each finds its result, or adds it.
Entity *model_entity(Model *model, Side side, const Record *class, size_t holder, size_t serial);
Slot *model_root(Model *model, const Entity *entity, const Field *field);
Slot *model_argument(Model *model, Sort sort, size_t number);
Slot *model_constant(Model *model, Sort sort, int64_t value);
Column *model_column(Model *model, Side side, const Field *field);
Column *model_bookkeeping_column(Model *model, Side side, Sort sort, const char *name);

Routine *model_add_routine(Model *model, Side side, const Function *method);
Slot *model_add_local(Model *model, Routine *routine, Sort sort, const char *name);

// The root at which a path from one of the client's objects leaves the objects, and in `used` how
// many fields lead there. NULL if the path ends at an object or passes a null one.
Slot *model_path_root(Model *model, Side side, size_t holder, const Path *path, size_t *used);

// The column of the other side in the same data class, or NULL.
const Column *model_data_partner(const Model *model, const Column *column);

// Whether any scenario has an instruction that passes the test.
typedef bool InstructionTest(const Instruction *instruction);
bool routine_has(const Routine *routine, InstructionTest *test);
bool scenario_has(const CallCase *scenario, InstructionTest *test);
bool model_has(const Model *model, InstructionTest *test);

// As Super's method names it, if the scenario is not NULL and has this argument.
const char *scenario_argument_name(const CallCase *scenario, const Slot *argument);

// How many allocations lie outside all loops.
size_t routine_straight_allocations(const Routine *routine);

static inline bool slot_only_rises(const Slot *slot) {
  return slot->history.computed && !slot->history.lowered;
}

bool comparison_holds(Operator op, int64_t left, int64_t right);

bool instruction_ends(const Instruction *instruction);
bool instruction_heads_loop(const Instruction *instruction);
bool instruction_heads_followed_loop(const Instruction *instruction);
bool instruction_compares_data(const Instruction *instruction);
bool instruction_orders_data(const Instruction *instruction);
bool instruction_stores_data(const Instruction *instruction);
// Whether it changes a node or an object; whether it can leave garbage in each round of a loop.
bool instruction_writes(const Instruction *instruction);
bool instruction_relinks_in_loop(const Instruction *instruction);
bool instruction_allocates(const Instruction *instruction);
bool instruction_is_live(const Instruction *instruction, const Slot *slot);

// "a" for Super and "b" for Sub: the prefix of that side's predicates.
const char *side_letter(Side side);
