// Which locals a function may still read, so that a checker can forget the others.
#pragma once

#include "ir/program.h"

typedef struct Liveness Liveness;

Liveness *liveness_new(const Function *function);
void liveness_free(Liveness *liveness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Liveness, liveness_free)

// Whether some path from just before the statement reads the local before assigning it.
bool liveness_is_live(const Liveness *liveness, size_t statement, size_t local);
// Whether the value that the local has during this statement, such as a call, may be read after it.
bool liveness_outlasts(const Liveness *liveness, const Statement *statement, size_t local);
