// The client of a side that is alone, as a whole program: it builds one structure, and then makes
// calls by free choices for as long as it likes.
#pragma once

#include "ir/claim.h"

// Adds that program's entry, and returns it. NULL if the client has to pass something other than
// ints and bools, or if it matters that it may hold several structures.
const Function *client_write_main(Program *program, const Interface *interface);
