// Rewrites a function statement by statement. This is the plumbing of most passes.
#pragma once

#include "ir/builder.h"

typedef struct Rewriter {
  Builder builder; // its location is that of the statement at hand
  size_t index;    // of that statement
  const JumpTarget *starts;
  void *context;
} Rewriter;

// Writes what takes the statement's place. If that leads on, it leads to the statement's `next`.
typedef void RewriteStatement(Rewriter *rewriter, const Statement *statement);

// Temporaries that are no longer used disappear, so only the parameters keep their numbers.
void function_rewrite(Function *function, RewriteStatement *rewrite, void *context);

// Where the replacement of a statement starts. NO_INDEX stays.
JumpTarget rewriter_target(const Rewriter *rewriter, size_t statement);

// Writes a copy of the statement, which goes on to whatever is written next. Its other jumps keep
// their meaning. The pointer is good until the next statement is written.
Statement *rewriter_keep(Rewriter *rewriter, const Statement *statement);
