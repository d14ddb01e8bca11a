// The passes that turn the client's callbacks and strings (ir/client_values.h) into plain data.
//
// Unlike the others, some of them give the drivers further parameters or free choices. Each run
// that the program had is then kept for *some* values of those, and so is each way in which it
// breaks the claim. A proof covers all values.
#pragma once

#include "ir/claim.h"

// The calls of a destructor become a count of those with one arbitrary item.
void count_destructions(Program *program, SubtypeClaim *claim);
// A string becomes its characters as one datum, and a buffer says which string it holds.
void abstract_strings(Program *program, SubtypeClaim *claim);
// One arbitrary string of the replacement is followed from its allocation to its release.
void track_one_string(Program *program, SubtypeClaim *claim);
// An item gets a key, and a comparator compares keys.
void compare_keys(Program *program, SubtypeClaim *claim);
