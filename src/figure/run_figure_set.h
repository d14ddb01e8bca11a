// Figures of classes that need no analysis: a concrete run, and the control flow of methods.
#pragma once

#include "figure/figure_set.h"
#include "figure/reading.h"
#include "ir/claim.h"

typedef struct Replay Replay;

// Both heaps after each call, with what differs highlighted. Of a longer run than `most` calls, it
// keeps the start and the end.
FigureSet *figure_set_of_run(const Replay *replay, Selection selection, size_t most);

// Whether either side calls its method so.
bool operation_is_named(const Operation *pair, const char *name);

// The two sides of each method pair; or of those that either side calls `method`, if not NULL.
FigureSet *figure_set_of_method_flow(const Program *program, const SubtypeClaim *claim,
                                     const char *method);
// Each function that a whole program may run.
FigureSet *figure_set_of_program_flow(const Program *program, const Function *entry);
