// Gives both versions of a unit the same entry methods: all that the rest of the program can do to
// them.
//
// The %subtype provers know a client that calls, but none that is called. So a call to the outside
// is turned inside out (suspension.h): the unit ends its own call to say what it asks for, and the
// client may read the arguments, call back, and at last give any answer. Versions that no such
// client can tell apart make the same calls with the same arguments.
#pragma once

#include "apps/preserve/copier.h"

// The copiers, by Version, must have filled their methods. Returns whether the unit calls out.
bool facade_build(Copier *const *copiers, const Unit *unit);
