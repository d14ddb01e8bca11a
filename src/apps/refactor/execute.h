// Symbolic execution of a rule's programs, after Steinhöfel and Hähnle's Abstract Execution.
//
// Paths are merged wherever they meet, so the terms grow with the program and not with its paths.
#pragma once

#include "apps/refactor/semantics.h"

struct Executor {
  Semantics *semantics;
  Version version;
  Store *now;
  Store *pending[COMPLETION_COUNT]; // paths that have ended abruptly, or NULL
  Names names;
  Term context;    // when the enclosing rounds of loops are run; `now->reached` is relative to it
  TypeKind result; // of the current method
  bool may_jump;   // a break or continue has a loop to go to
  const struct HelperCall *calls; // the helpers that are running
  size_t depth;                   // of nested statements, expressions and calls
};

MergedState execute_version(Semantics *semantics, Version version, const Store *start);

// The index of the first `if (...) break;` in the body of a while loop, if the body can be cut in
// two there; otherwise 0.
size_t loop_middle(const Stmt *loop);

typedef enum CodeSegment {
  SEGMENT_ROUND, // guard, body and step
  SEGMENT_BODY,  // the same without the guard
  SEGMENT_HEAD,  // from the guard to the middle; a `continue` on the way ends as COMPLETION_CUT
  SEGMENT_TAIL,  // from the middle to the end of the round
} CodeSegment;

// Takes the loop that much further, if it is still running.
MergedState execute_segment(const Executor *executor, const Stmt *loop, CodeSegment segment,
                            MergedState from);
