// Globals that any number of structures share, such as a pool of nodes or a total.
//
// A proof follows one of the client's objects at a time, and two where one is passed to the other.
// So the globals become fields that just one object has at a time, and that are handed on:
//
// - An operation needs them in its receiver.
// - A new operation moves them from the other object to the receiver.
// - For each constructor, a new operation builds a further object, and gives it the globals.
// - After a destructor the receiver gets a new structure, and keeps the globals until they are
//   needed elsewhere.
//
// Any run of the client is a run of these operations, in which the globals move before each call.
// The prover checks that two objects share no node, so the globals may not point into a structure.
// It forgets how they relate to one, but not how those of the two sides relate to each other.
//
// The interface changes, so this is no Pass. The new operations come last, and each has the name of
// a constructor.
#pragma once

#include "ir/claim.h"

// Does nothing unless the globals are shared. It comes before the memory passes.
void hand_over_shared_globals(Program *program, SubtypeClaim *claim);
