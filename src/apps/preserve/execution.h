// One version of the program, run from one crossing of the boundary to the next.
//
// The boundary lies between the affected objects and the others. A node is on the side of the
// object that creates it, and a statement runs on the side of its `this`.
#pragma once

#include "apps/preserve/revision.h"
#include "search/steer.h"

typedef enum CrossingKind {
  CROSSING_CALL,   // values: the receiver, then the arguments
  CROSSING_RETURN, // the result, if there is one
  CROSSING_THROW,  // the exception
  CROSSING_READ,   // the cell and what it holds
  CROSSING_WRITE,  // the same
  CROSSING_FREE,   // the node
  // With each of the rest, the execution stands still.
  CROSSING_CHOICE, // it waits for a free choice, which counts as a call to the outside
  CROSSING_END,    // the entry method has returned or thrown
  CROSSING_HALT,   // there will be no more: a fault, a failed require, or a loop on one side
  CROSSING_LIMIT,  // nobody knows: too many steps, an overflow, or an unsupported statement
  CROSSING_MISFIT, // a new class lacks a method or field that the program uses
} CrossingKind;

typedef struct TypedValue {
  TypeKind kind;
  Value value;
} TypedValue;

typedef struct Crossing {
  CrossingKind kind;
  bool by_affected;           // the side whose statement this is
  const Statement *statement; // NULL at the end
  const Function *method;     // that is called or left
  Value party;                // the unaffected cell that takes part; 0 for the outside
  size_t first_value;         // in Execution.values
  size_t value_count;
} Crossing;

typedef struct Execution {
  const Revision *revision;
  Version version;
  Heap *heap;
  Machine *machine;
  Hooks hooks;
  // One statement can cross several times, as an exception does on its way out.
  GArray *crossings; // Crossing
  GArray *values;    // TypedValue
  size_t delivered;
  uint64_t silence;    // the statements that it ran to get to them
  GHashTable *origins; // if not NULL, gets each cell with the Statement that creates it
  GHashTable *calls;   // if not NULL, gets each call Statement that the unaffected side runs
  Steerer *steerer;    // or NULL
} Execution;

Execution *execution_new(const Revision *revision, Version version);
Execution *execution_copy(const Execution *execution);
// It keeps its own `calls` and `steerer`.
void execution_assign(Execution *execution, const Execution *from);
void execution_free(Execution *execution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Execution, execution_free)

// Runs to the next crossing. Its values hold until the next call.
Crossing execution_next(Execution *execution);

// Whether every crossing that has happened was delivered. Only then may it be copied.
static inline bool execution_is_drained(const Execution *execution) {
  return execution->delivered == execution->crossings->len;
}

static inline TypedValue execution_value(const Execution *execution, const Crossing *crossing,
                                         size_t index) {
  return g_array_index(execution->values, TypedValue, crossing->first_value + index);
}

// The type of the choice at which it stands.
TypeKind execution_choice_type(const Execution *execution);

// Null is the outside, and so unaffected.
static inline bool cell_is_affected(const Heap *heap, Value cell) {
  return cell != 0 && heap_cell(heap, cell)->tag != 0;
}

static inline bool kind_is_reference(TypeKind kind) {
  return type_is_pointer((Type){.kind = kind});
}
