// The passes that give a dynamically typed program static types. Like those on memory, each keeps
// every run as it was, up to a STATEMENT_UNSUPPORTED.
#pragma once

#include "ir/claim.h"

// Gives up where a client could show more than the one that is run: with elements of other classes,
// or with several comparators or consumers.
void allow_for_real_clients(Program *program, SubtypeClaim *claim);

// Gives the client an iterator of each class for good, and a flag that says whether it is open. A
// call that only looks now closes it, which leaves out runs but no state. If another holds the
// iterator too, runs change, and scalarize_objects gives up.
void keep_iterators_in_place(Program *program, SubtypeClaim *claim);

// Writes each function once for each way in which class_flow.h finds it called, with the types of
// representation.h. No call is dispatched afterwards, and there are no boxes and no globals.
void monomorphize(Program *program, SubtypeClaim *claim);

// An index that is counted down to zero along the nodes stops moving once it is negative. This one
// rests on the assumption of counters.h.
void stop_countdowns(Program *program, SubtypeClaim *claim);

// On a ring, a counter that is assumed not to overflow does so in the end, and may then stop a loop
// that looks endless. So this sets Statement.may_wrap where a loop tests a counter.
void demand_ends_of_counting_loops(Program *program, SubtypeClaim *claim);

// A foreign value is kept as an unset one. Once those have flags, this makes its use no fault.
void excuse_foreign_values(Program *program, SubtypeClaim *claim);
