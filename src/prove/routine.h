// What one side runs in one call: a function of the intermediate form, with tables beside it.
//
// The function is in the core (ir/passes/restrict.h), and makes no calls. It touches no object: the
// fields of those are variables. Only a return may still name one.
#pragma once

#include "base/each.h"
#include "prove/variables.h"

typedef struct Loop {
  bool *contains; // by statement
  bool outermost;
  bool followed;                 // by another loop
  const ProgramVariable *cursor; // the pointer that the loop advances, or NULL
  bool counts;                   // it changes a count that is live at its head
} Loop;

// Where a statement lies in its graph (flow.h).
typedef struct ControlFacts {
  GPtrArray *live; // the locals (ProgramVariable) that may still be read, before it
  Loop *loop;      // if it is the head of one
  bool in_loop;
  bool must_end;    // it is in a loop with a step that may wrap (Statement.may_wrap)
  bool loop_ahead;  // it is in a loop, or one can follow
  bool may_give_up; // a failed require or a STATEMENT_FAULT can follow
} ControlFacts;

typedef struct Routine {
  Side side;
  Function *function;
  GPtrArray *variables;    // ProgramVariable by local; NULL for an object or an exception
  GPtrArray *parameters;   // those that the client fills, in order; constants come last
  const GPtrArray *fields; // the model's HeapFields
  Sort result_sorts[1 + FUNCTION_MAX_FURTHER_RESULTS];
  ControlFacts *facts; // by statement
} Routine;

// Takes the function. The tables are still empty.
Routine *routine_new(Side side, Function *function);
void routine_free(Routine *routine);

static inline const Statement *routine_statement(const Routine *routine, size_t index) {
  return index == NO_INDEX ? NULL : &routine->function->statements[index];
}

static inline size_t routine_index(const Routine *routine, const Statement *at) {
  const size_t index = (size_t)(at - routine->function->statements);
  g_assert(index < routine->function->statement_count);
  return index;
}

static inline ControlFacts *routine_facts(const Routine *routine, const Statement *at) {
  return &routine->facts[routine_index(routine, at)];
}

// ---- What a statement names

// NULL for NO_INDEX.
ProgramVariable *routine_variable(const Routine *routine, size_t local);
Rvalue routine_value(const Routine *routine, Operand operand);
// The field of a load, a store or a STATEMENT_CHECK_PATH; otherwise NULL.
const HeapField *routine_field(const Routine *routine, const Statement *at);
// Of one of the statement's own operands. An int constant has the sort of what it meets.
Sort routine_sort(const Routine *routine, const Statement *at, const Operand *operand);

// The predicate of a variable, or of a constant pointer, datum or flag.
const char *rvalue_predicate(Rvalue term, Sort sort);
// The same for one of a statement's own operands.
const char *routine_predicate(const Routine *routine, const Statement *at, const Operand *operand);

bool routine_is_live(const Routine *routine, const Statement *at, const ProgramVariable *variable);
// Whether a local that is live before the statement has this predicate.
bool routine_uses_predicate(const Routine *routine, const Statement *at, const char *predicate);

// Which object a statement returns.
typedef enum Returned {
  RETURNED_NO_OBJECT,
  RETURNED_RECEIVER,
  RETURNED_ARGUMENT,
  RETURNED_NEW, // its fields are now the roots of HOLDER_OTHER
} Returned;

Returned routine_returned(const Routine *routine, const Statement *at);

// ---- Kinds of statement

typedef bool StatementTest(const Routine *routine, const Statement *at);

// Whether some statement passes the test. The routine may be NULL.
bool routine_has(const Routine *routine, StatementTest *test);

StatementTest statement_heads_loop;
StatementTest statement_heads_followed_loop;
StatementTest statement_compares_data; // of two variables
StatementTest statement_compares_order;
StatementTest statement_stores_data;
StatementTest statement_writes;          // it changes a node or an object
StatementTest statement_relinks_in_loop; // it can leave garbage in each round
StatementTest statement_allocates;       // a node that can outlast the call
StatementTest statement_mallocs;
StatementTest statement_manages_node; // it allocates or frees one
StatementTest statement_uses_stack;   // it starts or ends the life of a node with STORAGE_STACK

// How many allocations lie outside all loops.
size_t routine_straight_allocations(const Routine *routine);
