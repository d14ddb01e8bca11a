// A run of a whole program that faults or loses a block, replayed so that it can be told.
#pragma once

#include "run/program_run.h"

typedef struct MadeChoice {
  Value value;
  Type type;
  Location location; // in the innermost function that does more than make it
  const Statement *statement;
} MadeChoice;

typedef struct ProgramFailure {
  GArray *choices;            // MadeChoice, up to the failure
  Fault fault;                // FAULT_NONE if a block is lost
  GArray *stack;              // StackFrame: the statement that fails, and then the calls around it
  ProgramRun *run;            // just before that statement
  Value block;                // in that run's heap, the block that the failure concerns; or 0
  const Statement *allocated; // where that was allocated and freed, or NULL
  const Statement *freed;
  // If not NULL, the run shows nothing: the block may only seem lost because of this statement.
  const Statement *unsupported;
} ProgramFailure;

// `values` (Value) are the choices. NULL unless the run fails with them, within so many statements.
ProgramFailure *failure_replay(ProgramRunner *runner, const GArray *values, uint64_t step_limit);
void failure_free(ProgramFailure *failure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramFailure, failure_free)

static inline const Statement *stack_frame_statement(const StackFrame *frame) {
  return &frame->method->statements[frame->statement];
}

// A phrase, such as "use after free" or "a block is lost".
const char *failure_describe(const ProgramFailure *failure);
