// A count of the nodes that calls remove, such as Java's modCount. This is a part of remove_widths.
//
// A total over many calls may overflow if it counts the same nodes again. So the program checks
// that it does not: a store marks the node that it unlinks, and each step must be paid for by a new
// mark, or be the first of its call.
#pragma once

#include "ir/passes/counters.h"
#include "ir/passes/rewrite.h"

typedef struct Removals Removals;

// The function gets further locals, and the nodes a field. `counters` must outlive the result.
Removals *removals_new(Program *program, Function *function, const Counters *counters);
void removals_free(Removals *removals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Removals, removals_free)

// Comes before the statement.
void removals_note(const Removals *removals, Rewriter *rewriter, const Statement *statement);
