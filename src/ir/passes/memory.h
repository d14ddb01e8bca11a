// The passes that turn C's memory into records and references, and its ints into integers.
//
// Each keeps every run as it was, up to a STATEMENT_UNSUPPORTED. None makes a run fault that did
// not, since a fault of the reference would excuse the replacement.
#pragma once

#include "ir/claim.h"

// Makes a method of each function that the class may call, so that it can reach the client's
// object.
void class_give_receivers(const Record *class);

// Whether one of the client's objects may see what a call on another has done to a global.
bool globals_are_shared(const Program *program, const Interface *interface);

// Global variables become fields of the client's object. Shared ones are not supported.
void embed_globals(Program *program, SubtypeClaim *claim);
// The same for the shared ones too, which changes the runs (shared_globals.h).
void embed_all_globals(Program *program, SubtypeClaim *claim);
// Each use of a helper, or of a pointer variable, gets locals of its own.
void sharpen_drivers(Program *program, SubtypeClaim *claim);
// Addresses become references, and bools that choose among them.
void remove_addresses(Program *program, SubtypeClaim *claim);
// A variable that may be unset gets a bool that says so.
void flag_unset_values(Program *program, SubtypeClaim *claim);
// An unsigned subtraction comes only after the test that tells whether its result is needed.
void sink_decrements(Program *program, SubtypeClaim *claim);
// Ints lose their widths, where the arithmetic on them is exact.
void remove_widths(Program *program, SubtypeClaim *claim);
