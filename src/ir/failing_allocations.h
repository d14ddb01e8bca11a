// Calls in which every allocation fails.
//
// Such a call is an operation of its own, whose driver runs copies of the functions. In them each
// allocation gives null, and notes that it has *met* the failure. A side that has met none ends in
// an exception that is not compared: the other side may have needed memory where this one did not.
// Then the replacement must only have been safe, and no call follows.
#pragma once

#include "ir/client.h"

// Adds such a variant of each signature whose function may allocate, on either side.
void client_add_failing_signatures(Client *client);

// Rewrites the drivers of those signatures. All calls must have been resolved.
void interface_fail_allocations(Program *program, const Interface *interface);

// The text of the STATEMENT_CHOOSE of a whole program.
extern const char ALLOCATION_FAILS[];

// For a program without a client: each allocation may fail, by a free choice.
void program_let_allocations_fail(const Function *entry);
