// What the reference's callbacks, strings and buffers are for (ir/client_values.h).
#pragma once

#include "front/c/unit.h"
#include "ir/client.h"

// Parameters are numbered as locals, from 1. Each of these is about
// signature->function[SIDE_SUPER].

// Whether it is a pointer to a function, or to characters that are used as a string.
bool is_value_parameter(CUnit *unit, const Function *function, size_t parameter);
// Sets its Passing and its ArgumentDetail, or returns what it is instead. `operations` has the
// Functions of the interface.
const char *infer_value_parameter(CUnit *unit, const GPtrArray *operations, Client *client,
                                  Signature *signature, size_t parameter);

bool returns_string(CUnit *unit, const Function *function);
// Whether the client must free the string that is returned.
bool returns_owned_string(CUnit *unit, const GPtrArray *operations, const Function *function);

// Whether it is an item that is only handed on to a callback, and so may well be null.
bool is_context_parameter(CUnit *unit, const Signature *signature, size_t parameter);

// One callback for each parameter would hide that a side confuses two of them. So this adds a
// second way to call a function, with another visitor or destructor, wherever an earlier one may
// still be kept. The signatures must have both their functions.
void add_callback_variants(Program *program, Client *client);
