// Runs a generated analysis on concrete heaps: a random walk along its graph, without blur.
#pragma once

#include "prove/proof.h"

// Fails the test unless, at every step of a walk through a complete proof:
// - every rule holds after the update, and with it every definition, since each derived predicate
//   has rules in both directions;
// - no message is raised;
// - the heap embeds in a structure that the fixpoint holds at that location;
// - some edge can be taken, unless the claim excuses the run.
// Returns the most nodes that a heap had.
size_t walk_concretely(const Proof *proof, size_t steps, GRand *random);
