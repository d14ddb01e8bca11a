// Symbolic execution of a rule's programs, after Steinhöfel and Hähnle's Abstract Execution.
//
// Paths are merged wherever they meet, so the terms grow with the program and not with its paths.
#pragma once

#include "symbolic/rules/semantics.h"

struct Executor {
  Semantics *semantics;
  Version version;
  Store *now;
  Store *pending[COMPLETION_COUNT]; // paths that have ended abruptly, or NULL
  Names names;
  Term context;    // when the enclosing rounds of loops are run; `now->reached` is relative to it
  TypeKind result; // of the current method
  bool may_jump;   // a break or continue has a loop to go to
  const struct Call *calls; // the helpers that are running
  size_t depth;             // of nested statements, expressions and calls
};

Finish execute_version(Semantics *semantics, Version version, const Store *start);

// One more round, guard first, if the loop is still running.
Finish execute_round(const Executor *executor, const Stmt *loop, Finish from);
