// What holds the state of the two sides: variables, and the fields of nodes.
//
// Every Field here is one of the problem's program, and not of the copy that the passes change. So
// a correspondence, a plan or a fact means the same in each model.
#pragma once

#include "ir/claim.h"

// How the abstraction represents a value.
typedef enum Sort {
  SORT_NODE,  // a pointer
  SORT_DATA,  // data, or an int that meets those in nodes or is only copied and compared
  SORT_COUNT, // any other int
  SORT_FLAG,  // a bool
} Sort;

static inline Sort sort_of(Type type, bool counts) {
  if (type.kind == TYPE_INT || type.kind == TYPE_DATA)
    return type.kind == TYPE_INT && counts ? SORT_COUNT : SORT_DATA;
  return type.kind == TYPE_BOOL ? SORT_FLAG : SORT_NODE;
}

// Data is followed by *class*: the data fields that correspond form one class.
#define DATA_CLASS_ANY SIZE_MAX         // an argument or null
#define DATA_CLASS_MIXED (SIZE_MAX - 1) // from fields of several classes

typedef enum VariableKind {
  VARIABLE_LOCAL,
  VARIABLE_ROOT,     // a field of an object that outlives the call
  VARIABLE_ARGUMENT, // chosen by the client, read by both sides and written by neither
} VariableKind;

typedef struct ProgramVariable {
  size_t index;     // in Model.variables
  const char *name; // as in the source; NULL for a temporary
  VariableKind kind;
  Sort sort;
  Side side;
  const char *predicate; // or the int, for a count; locals that are never live together share one
  const StaticObject *object; // of a root
  const Field *field;         // of a root
  size_t data_class;
  bool is_enumeration; // a count that is set to constants and never calculated, such as a C bool
  bool is_constant;    // an argument that stands for the constant `value` (constants.h)
  int64_t value;
} ProgramVariable;

// A variable or a constant.
typedef struct Rvalue {
  ProgramVariable *variable; // NULL for a constant
  int64_t constant;
} Rvalue;

static inline bool rvalue_is_argument(Rvalue value) {
  return value.variable && value.variable->kind == VARIABLE_ARGUMENT;
}

// A field of one side's nodes.
typedef struct HeapField {
  const Field *declared; // NULL for a ghost field
  const Field *lowered;  // the one that statements name
  const char *name;
  Sort sort;
  Side side;
  const char *predicate;
  size_t data_class;
} HeapField;

static inline bool is_link(const HeapField *field) {
  return field->sort == SORT_NODE;
}
