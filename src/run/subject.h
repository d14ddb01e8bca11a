// A %subtype claim made ready for concrete runs: what a client can call, and with what.
#pragma once

#include "base/budget.h"
#include "run/heap.h"

typedef enum ParameterKind {
  PARAMETER_BOOL,
  PARAMETER_INT,
  PARAMETER_DATA,
  PARAMETER_NODE,    // given as its number in the receiver's Pairing
  PARAMETER_OBJECT,  // of the class under test; given as its number among those the client holds
  PARAMETER_FOREIGN, // of another class; each side gets a new one
} ParameterKind;

// A method pair or a constructor pair, as the client sees it.
typedef struct Operation {
  const char *name;                   // Super's, if it has one
  const Method *method[SIDE_COUNT];   // Super's is NULL for a new method
  const ConstructorPair *constructor; // NULL for a method
  size_t index;                       // in SubtypeClaim.methods or SubtypeClaim.constructors
  size_t arity;                       // a constructor takes Super's arguments, then each `?`
  ParameterKind parameters[OPERATION_MAX_ARITY];
  bool uses_nodes;        // as a parameter or result
  bool super_may_require; // Super's method can reach a `require`
} Operation;

static inline bool operation_is_new(const Operation *operation) {
  return operation->method[SIDE_SUPER] == NULL;
}

static inline size_t operation_node_count(const Operation *operation) {
  size_t count = 0;
  for (size_t i = 0; i < operation->arity; i++)
    count += operation->parameters[i] == PARAMETER_NODE;
  return count;
}

// Whether this argument is for a `?`.
static inline bool operation_is_free_choice(const Operation *operation, size_t index) {
  return operation->constructor && index >= operation->method[SIDE_SUPER]->parameter_count;
}

typedef struct Subject {
  const Program *program;
  const SubtypeClaim *claim;
  GPtrArray *constructors; // Operation
  GPtrArray *methods;      // Operation
  GArray *constants;       // Value: the ints that the classes mention, by rising magnitude
  bool has_new_methods;
  bool passes_objects; // the client may hold several pairs of objects
  bool orders_data;
  bool adoptable; // the %field lines determine all of Super's state
  // Fact (run/facts.h): what a new method must keep; empty if there is none. A search may remove
  // one that turns out not to hold of Super (run/challenge.h).
  GArray *facts;
  Budget *budget; // for that
} Subject;

// The subject must outlive every sequence, replay and result made from it. If the claim has new
// methods and %field lines, this runs Super for a moment to learn its facts.
Subject *subject_new(const Program *program, const SubtypeClaim *claim, Budget *budget);
void subject_free(Subject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subject, subject_free)

// Whether a parameter or result of this type on this side is an object of the class under test.
bool subject_owns_type(const Subject *subject, Side side, Type type);

// Whether some constructor or method has a parameter of this kind.
bool subject_takes(const Subject *subject, ParameterKind kind);
