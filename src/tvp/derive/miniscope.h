// The shape in which updates are kept: negations at the leaves, and each quantifier over as little
// as possible. Differencing recognises an update by its top node, so the shape decides how precise
// the updates derived from it are.
#pragma once

#include "logic/formula.h"

// Remembers its results.
typedef struct Miniscoper Miniscoper;

Miniscoper *miniscoper_new(Vocabulary *vocabulary);
void miniscoper_free(Miniscoper *miniscoper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Miniscoper, miniscoper_free)

// An equivalent formula in that shape. `inhabited` promises that there is a node whenever it is
// evaluated, as there is for the update of a predicate with arguments.
const Formula *miniscope(Miniscoper *miniscoper, const Formula *formula, bool inhabited);
