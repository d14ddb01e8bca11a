// Follows one pointer along every path through a function.
#pragma once

#include "ir/function.h"

// A point on a path, and the locals that hold the pointer there.
typedef struct AliasPoint {
  const Function *function;
  size_t statement;
  const bool *holds; // by local
  bool is_null;      // otherwise the pointer is not
} AliasPoint;

static inline bool alias_held_by(AliasPoint point, Operand operand) {
  return operand.local != NO_INDEX && point.holds[operand.local];
}

typedef enum PathVerdict { PATH_GOES_ON, PATH_PASSES, PATH_FAILS } PathVerdict;

// Judges a path that has come to a statement, which has not run yet.
typedef PathVerdict PathTest(AliasPoint point, const Statement *statement, void *context);

// Whether no path from there fails before it passes or ends. If there are too many, it says no.
bool aliases_all_paths(AliasPoint start, PathTest *test, void *context);
// The same where one local holds the pointer, which is not null.
bool aliases_all_paths_from(const Function *function, size_t statement, size_t local,
                            PathTest *test, void *context);
