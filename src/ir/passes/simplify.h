// Removes the copies, repeated loads and decided branches that other passes leave behind.
//
// Fewer variables mean fewer structures. Reusing a loaded pointer also adds precision: after
// `p.next.next != null`, the node stays in its temporary and blur cannot merge it into a summary.
#pragma once

#include "ir/claim.h"

// Takes any function that one thread runs. The locals keep their numbers, a parameter that was
// never assigned stays so, and the statements end up as function_reorder leaves them.
void function_simplify(Function *function);

// The pass: does that to the claim's entry functions.
void simplify_entries(Program *program, SubtypeClaim *claim);
